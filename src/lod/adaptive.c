/* The adaptive mesh: split each triangle whose error would show, every frame anew.
 *
 * Whether a vertex is added depends on that vertex alone, and its diamond's error and box hold
 * those of its descendants, so neighbors always agree and the mesh has no cracks or T-junctions.
 *
 * A new vertex slides in from its parents' edge while its projected error grows from 1 - MORPH to
 * 1 + MORPH times the tolerance. The surface drawn is then the mean of the unmorphed meshes for all
 * thresholds in that band, so its error is at most their mean: the tolerance itself. */
#include "lod/methods.h"

#include "lod/curve.h"
#include "terrain/detail_tile.h"

#define MORPH 0.03F
/* Makes each parent's reach strictly more than its children's, whatever the rounding. */
#define REACH_MARGIN 1.03

/* A vertex of level l has the rank 2l if it is an edge's middle, and 2l + 1 if a center. */
enum { RANKS = 2 * RELIEF_PYRAMID_LEVELS };

typedef struct refinement {
    relief_builder *builder;
    const relief_diamonds *diamonds;
    const relief_pyramid *pyramid;
    float height_range;
    float depth_per_error; /* The depth at which a metre of error projects to the tolerance. */
    /* The least depth of a diamond's descendants is its vertex's, on the level of the eye, less
     * their reach toward the eye, plus the depth that their nearest height adds. */
    float depth_per_column, depth_per_row, depth_per_metre;
    float eye_column, eye_row, eye_height, eye_depth;
    float reach[RANKS];
    float water; /* Its level, or -INFINITY. */
    /* The earth's curve: each rank's error, and the depth that a metre of fall takes away. */
    bool is_curved;
    float sag[RANKS];
    float nearing[2], curve_eye[2]; /* For a column, or a row, squared; and the eye in those. */
} refinement;

/* A vertex that a triangle may be split at. */
typedef struct vertex {
    const relief_diamond *diamond; /* NULL for half a cell of the finest tile that is there. */
    const float *height;
} vertex;

static inline int cells_reach(int rank)
{
    return ((2 + rank % 2) << rank / 2) - 1;
}

/* The map's cells under a diamond and its descendants, and some more. They lie within its parents'.
 */
static inline relief_subgrid cells_around(const refinement *refine, int rank, int i, int j)
{
    int reach = cells_reach(rank);
    int columns = refine->builder->last_i;
    int rows = refine->builder->last_j;
    return (relief_subgrid){relief_clampi(i - reach, 0, columns - 1),
                            relief_clampi(j - reach, 0, rows - 1), relief_mini(i + reach, columns),
                            relief_mini(j + reach, rows)};
}

/* The level of the blocks from which a diamond's heights are taken: up to three a side. */
static int block_level(int rank)
{
    return relief_maxi(rank / 2 - 1, 0);
}

static inline relief_span span_over(const refinement *refine, int rank, relief_subgrid cells)
{
    int level = block_level(rank);
    return relief_pyramid_join(refine->pyramid, level,
                               relief_subgrid_coarsen(cells, level + RELIEF_BLOCK_SHIFT));
}

/* The least depth of a diamond and its descendants, were they as high as the eye. */
static inline float find_level_depth(const refinement *refine, int rank, int i, int j)
{
    float depth = ((float)i - refine->eye_column) * refine->depth_per_column +
                  ((float)j - refine->eye_row) * refine->depth_per_row + refine->eye_depth -
                  refine->reach[rank];
    if (!refine->is_curved)
        return depth;
    /* Looking up, the most fall is the nearest; looking down, the least. */
    int reach = refine->depth_per_metre > 0 ? cells_reach(rank) : -cells_reach(rank);
    for (int axis = 0; axis < 2; axis++) {
        int at = axis ? j : i;
        float eye = refine->curve_eye[axis];
        float cells =
            relief_maxf(relief_maxf((float)(at + reach) - eye, eye - (float)(at - reach)), 0);
        depth -= refine->nearing[axis] * cells * cells;
    }
    return depth;
}

/* `level_depth` is the least on the level of the eye. */
static inline float least_depth(const refinement *refine, float level_depth, relief_span span)
{
    float nearest = refine->depth_per_metre < 0 ? span.high : span.low;
    return relief_maxf(level_depth + (nearest - refine->eye_height) * refine->depth_per_metre,
                       1e-9F);
}

/* How far the vertex has come in, from 0 (not at all) to 1. `span` holds the diamond's heights, and
 * may come back narrower. Mostly it settles the matter as it is, or the vertex's own height does,
 * with the same answer as the diamond's own span would give. */
static inline float find_morph_weight(const refinement *refine, vertex middle, int rank, int i,
                                      int j, relief_span *span)
{
    float error = relief_diamond_error(*middle.diamond);
    float needed_within = (error + refine->sag[rank]) * refine->depth_per_error;
    float level_depth = find_level_depth(refine, rank, i, j);
    if (needed_within <= (1 - MORPH) * least_depth(refine, level_depth, *span))
        return 0;
    if (isinf(error))
        return 1;
    relief_span own = {*middle.height, *middle.height};
    if (own.high >= refine->water &&
        needed_within >= (1 + MORPH) * least_depth(refine, level_depth, own))
        return 1;
    relief_subgrid cells = cells_around(refine, rank, i, j);
    *span = span_over(refine, rank, cells);
    float depth = least_depth(refine, level_depth, *span);
    if (needed_within <= (1 - MORPH) * depth || span->high < refine->water)
        return 0;
    if (own.high < refine->water && !refine->pyramid->pager &&
        relief_pyramid_is_below(refine->pyramid, block_level(rank), cells, refine->water))
        return 0;
    if (needed_within >= (1 + MORPH) * depth)
        return 1;
    return relief_minf((needed_within / depth - (1 - MORPH)) * (1 / (2 * MORPH)), 1);
}

/* Whether the water over a diamond, whatever its bed, sags too much. */
static bool water_sags(const refinement *refine, int rank, int i, int j, relief_span span)
{
    if (span.low >= refine->water)
        return false;
    float depth = least_depth(refine, find_level_depth(refine, rank, i, j),
                              (relief_span){refine->water, refine->water});
    return refine->sag[rank] * refine->depth_per_error > depth &&
           span_over(refine, rank, cells_around(refine, rank, i, j)).low < refine->water;
}

/* The tile of one level that a triangle lies in, and its south-west sample. */
typedef struct home_tile {
    const relief_tile_errors *errors;
    relief_tile_points points;
    int level, i, j;
} home_tile;

/* (i, j) is a sample in the tile, and not on its eastern or northern border. */
static inline home_tile find_tile(const refinement *refine, int level, int i, int j)
{
    int shift = level + RELIEF_TILE_SHIFT;
    relief_tile_detail tile =
        relief_diamonds_find(refine->diamonds, (relief_node){level, i >> shift, j >> shift});
    return (home_tile){tile.errors, tile.points, level, i >> shift << shift, j >> shift << shift};
}

/* The vertex between two corners. Drawing empties the caches between frames, so this asks early
 * for its memory. Unless it is inlined first, GCC drops that as having no effect. */
__attribute__((always_inline)) static inline vertex
find_vertex(const home_tile *tile, const relief_lod_corner *from, const relief_lod_corner *to)
{
    int a = (((from->i + to->i) >> 1) - tile->i) >> tile->level;
    int b = (((from->j + to->j) >> 1) - tile->j) >> tile->level;
    vertex middle = {relief_diamond_at(tile->errors, a, b),
                     tile->points.heights + b * tile->points.stride + a};
    __builtin_prefetch(middle.diamond);
    __builtin_prefetch(middle.height);
    return middle;
}

static inline bool is_off_map(const relief_builder *builder, const relief_lod_corner *apex,
                              const relief_lod_corner *right, const relief_lod_corner *left)
{
    return (apex->flags | right->flags | left->flags) & RELIEF_CORNER_OUTSIDE &&
           (relief_mini(relief_mini(apex->i, right->i), left->i) >= builder->last_i ||
            relief_mini(relief_mini(apex->j, right->j), left->j) >= builder->last_j);
}

/* The vertices that would split the two halves of a triangle, whose own is of `rank`. */
static inline void find_children(const refinement *refine, int rank, const relief_lod_corner *apex,
                                 const relief_lod_corner *right, const relief_lod_corner *left,
                                 vertex *on_right, vertex *on_left)
{
    home_tile tile = {0};
    if (rank > 0)
        tile =
            find_tile(refine, (rank - 1) / 2, relief_mini(relief_mini(apex->i, right->i), left->i),
                      relief_mini(relief_mini(apex->j, right->j), left->j));
    if (!tile.errors) {
        *on_right = *on_left = (vertex){NULL, NULL};
        return;
    }
    *on_right = find_vertex(&tile, apex, right);
    *on_left = find_vertex(&tile, apex, left);
}

/* The triangle's long edge runs from `right` to `left`, as seen from its apex. `rank` is that of
 * the vertex that would split it; -1 for half a cell. `span` holds all the heights below it. */
static void split(const refinement *refine, int rank, relief_lod_corner *apex,
                  relief_lod_corner *right, relief_lod_corner *left, int planes,
                  const vertex *splitting, relief_span span)
{
    relief_builder *builder = refine->builder;
    if (is_off_map(builder, apex, right, left))
        return;
    int i = (right->i + left->i) >> 1;
    int j = (right->j + left->j) >> 1;
    bool is_half_cell = !splitting->diamond || *splitting->diamond == RELIEF_LONE_EDGE;
    float morph_weight =
        is_half_cell ? 0 : find_morph_weight(refine, *splitting, rank, i, j, &span);
    if (refine->is_curved && !is_half_cell && morph_weight < 1 &&
        water_sags(refine, rank, i, j, span))
        morph_weight = 1;
    if (is_half_cell || !(morph_weight > 0)) {
        /* A diamond that borders on a hole is always split. */
        bool by_hole = builder->has_holes && is_half_cell;
        builder->cell_step = by_hole ? 1 << (rank + 1) / 2 : 1;
        if (relief_builder_cull(builder, apex, right, left, 0, by_hole, planes) != RELIEF_HIDDEN)
            relief_builder_add(builder, apex, right, left);
        return;
    }
    vertex on_right;
    vertex on_left;
    find_children(refine, rank, apex, right, left, &on_right, &on_left);
    float error = relief_diamond_error(*splitting->diamond);
    planes = relief_builder_cull(builder, apex, right, left,
                                 relief_minf(error, refine->height_range), isinf(error), planes);
    if (planes == RELIEF_HIDDEN)
        return;
    float height = (float)(*splitting->height - builder->culling.origin.z);
    float morph_offset = 0;
    if (morph_weight < 1) {
        float lift =
            height - ((right->at.z - right->morph_offset) + (left->at.z - left->morph_offset)) / 2;
        morph_offset = (right->morph_offset + left->morph_offset) / 2 - (1 - morph_weight) * lift;
    }
    relief_lod_corner middle =
        relief_builder_corner(builder, i, j, height + morph_offset, (float)rank / 2);
    middle.morph_offset = morph_offset;
    if (relief_culling_left_of(&builder->culling, &apex->at, &middle.at)) {
        split(refine, rank - 1, &middle, left, apex, planes, &on_left, span);
        split(refine, rank - 1, &middle, apex, right, planes, &on_right, span);
    } else {
        split(refine, rank - 1, &middle, apex, right, planes, &on_right, span);
        split(refine, rank - 1, &middle, left, apex, planes, &on_left, span);
    }
}

static void measure_depths(refinement *refine, const relief_view *view)
{
    const relief_field *field = refine->pyramid->field;
    /* A parallel view shows every error as at a depth of one. */
    relief_vec3 forward = view->ortho ? (relief_vec3){0, 0, 0} : view->forward;
    double per_column = forward.x * field->cell_x;
    double per_row = forward.y * field->cell_y;
    /* Counted from the nearest place on the map, which keeps the floats fine. */
    refine->eye_column =
        relief_clampf((float)(view->eye.x / field->cell_x), 0, (float)field->width);
    refine->eye_row = relief_clampf((float)(view->eye.y / field->cell_y), 0, (float)field->height);
    refine->depth_per_column = (float)per_column;
    refine->depth_per_row = (float)per_row;
    refine->eye_height = (float)view->eye.z;
    refine->depth_per_metre = (float)forward.z;
    refine->eye_depth =
        (float)(view->ortho + refine->eye_column * per_column + refine->eye_row * per_row -
                view->eye.x * forward.x - view->eye.y * forward.y +
                (refine->eye_height - view->eye.z) * forward.z);

    double straight = REACH_MARGIN * fmax(fabs(per_column), fabs(per_row));
    double slanted = REACH_MARGIN * (fabs(per_column) + fabs(per_row));
    double reach = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        double half = 1 << rank / 2;
        reach += rank == 0 || rank % 2 ? half * straight : half / 2 * slanted;
        refine->reach[rank] = (float)reach;
    }
}

static void measure_curve(refinement *refine, const relief_view *view)
{
    const relief_field *field = refine->pyramid->field;
    double curvature = refine->builder->culling.curvature;
    refine->is_curved = curvature > 0;
    for (int rank = 0; refine->is_curved && rank < RANKS; rank++)
        refine->sag[rank] = relief_sag_error(curvature, field->cell_x, field->cell_y, rank);
    refine->nearing[0] = (float)(view->forward.z * curvature * field->cell_x * field->cell_x);
    refine->nearing[1] = (float)(view->forward.z * curvature * field->cell_y * field->cell_y);
    refine->curve_eye[0] = (float)(view->eye.x / field->cell_x);
    refine->curve_eye[1] = (float)(view->eye.y / field->cell_y);
}

void relief_select_adaptive(const relief_selection *selection)
{
    relief_builder *builder = selection->builder;
    int top = selection->pyramid->top;
    /* It must hold every block's, or neighbors would disagree. Estimates pass the terrain's own. */
    relief_span span = relief_pyramid_join(selection->pyramid, selection->pyramid->top,
                                           (relief_subgrid){0, 0, 1, 1});
    if (span.low > span.high)
        return;
    refinement refine = {.builder = builder,
                         .diamonds = selection->diamonds,
                         .pyramid = selection->pyramid,
                         .height_range = span.high - span.low,
                         .depth_per_error = (float)(1 / selection->tolerance),
                         .water = (float)(builder->culling.water + selection->view->eye.z)};
    measure_depths(&refine, selection->view);
    measure_curve(&refine, selection->view);

    int side = 2 << top;
    relief_lod_corner corners[4]; /* South-west, south-east, north-west, north-east. */
    home_tile tile = find_tile(&refine, top, 0, 0);
    if (!tile.errors) /* A window that has loaded nothing. */
        return;
    for (ptrdiff_t k = 0; k < 4; k++) {
        float height = tile.points.heights[k / 2 * 2 * tile.points.stride + k % 2 * 2];
        corners[k] =
            relief_builder_corner(builder, (int)k % 2 * side, (int)k / 2 * side,
                                  (float)(height - builder->culling.origin.z), (float)top + 1);
    }
    vertex center = find_vertex(&tile, &corners[0], &corners[3]);
    bool northern_first = relief_culling_left_of(&builder->culling, &corners[0].at, &corners[3].at);
    for (int k = 0; k < 2; k++) {
        bool northern = northern_first == (k == 0);
        split(&refine, 2 * top + 1, &corners[northern ? 2 : 1], &corners[northern ? 0 : 3],
              &corners[northern ? 3 : 0], RELIEF_ALL_PLANES, &center, span);
    }
}
