/* The adaptive mesh: split each triangle whose error would show, every frame anew.
 *
 * Whether a vertex is added depends on that vertex alone, and its diamond's bounds hold those of
 * its descendants, so neighbors always agree and the mesh has no cracks or T-junctions.
 *
 * A new vertex slides in from its parents' edge while its projected error grows from 1 - MORPH to
 * 1 + MORPH times the tolerance. The surface drawn is then the mean of the unmorphed meshes for all
 * thresholds in that band, so its error is at most their mean: the tolerance itself. */
#include "lod/methods.h"

#define MORPH 0.03F
/* Makes each parent's reach strictly more than its children's, whatever the rounding. */
#define REACH_MARGIN 1.03

/* A vertex of level l has the rank 2l if it is an edge's middle, and 2l + 1 if a center. */
enum { RANKS = 2 * RELIEF_DIAMOND_LEVELS };

typedef struct refinement {
    relief_builder *builder;
    const relief_diamonds *diamonds;
    float error_unit, height_range;
    float depth_per_error; /* The depth at which one unit of error projects to the tolerance. */
    /* The least depth of a diamond's descendants is its vertex's, on the level of the eye, less
     * their reach toward the eye, plus the depth that their nearest height adds. */
    float depth_per_column, depth_per_row, eye_column, eye_row;
    float reach[RANKS];
    float height_depths[RELIEF_DIAMOND_STEPS + 1];
    bool looks_down;
    int dry_step; /* A diamond whose top is lower is all under water. */
} refinement;

/* How far the vertex has come in, from 0 (not at all) to 1. */
static inline float find_morph_weight(const refinement *refine, relief_diamond diamond, int rank,
                                      int i, int j)
{
    int nearest = refine->looks_down ? relief_diamond_high(diamond) : relief_diamond_low(diamond);
    float depth = ((float)i - refine->eye_column) * refine->depth_per_column +
                  ((float)j - refine->eye_row) * refine->depth_per_row - refine->reach[rank] +
                  refine->height_depths[nearest];
    depth = relief_maxf(depth, 1e-9F);
    float error = relief_diamond_error(diamond);
    float needed_within = error * refine->depth_per_error;
    if (needed_within <= (1 - MORPH) * depth ||
        (relief_diamond_high(diamond) < refine->dry_step && error < INFINITY))
        return 0;
    return relief_minf((needed_within / depth - (1 - MORPH)) * (1 / (2 * MORPH)), 1);
}

/* Drawing empties the caches between frames, so ask early for what the vertex between two corners
 * will need. Unless it is inlined first, GCC drops it as having no effect. */
__attribute__((always_inline)) static inline void
prefetch(const refinement *refine, int rank, const relief_lod_corner *a, const relief_lod_corner *b)
{
    int i = (a->i + b->i) >> 1;
    int j = (a->j + b->j) >> 1;
    if (rank >= 0 && i <= refine->builder->last_i && j <= refine->builder->last_j) {
        __builtin_prefetch(relief_diamond_at(refine->diamonds, rank >> 1, i, j));
        __builtin_prefetch(relief_field_row(refine->builder->field, j) + i);
    }
}

static inline bool is_off_map(const relief_builder *builder, const relief_lod_corner *apex,
                              const relief_lod_corner *right, const relief_lod_corner *left)
{
    return (apex->flags | right->flags | left->flags) & RELIEF_CORNER_OUTSIDE &&
           (relief_mini(relief_mini(apex->i, right->i), left->i) >= builder->last_i ||
            relief_mini(relief_mini(apex->j, right->j), left->j) >= builder->last_j);
}

/* The triangle's long edge runs from `right` to `left`, as seen from its apex. `rank` is that of
 * the vertex that would split it; -1 for half a cell. */
static void split(const refinement *refine, int rank, relief_lod_corner *apex,
                  relief_lod_corner *right, relief_lod_corner *left, int planes)
{
    relief_builder *builder = refine->builder;
    if (is_off_map(builder, apex, right, left))
        return;
    prefetch(refine, rank - 1, apex, right);
    prefetch(refine, rank - 1, apex, left);
    int i = (right->i + left->i) >> 1;
    int j = (right->j + left->j) >> 1;
    relief_diamond diamond = rank < 0 ? 0 : *relief_diamond_at(refine->diamonds, rank >> 1, i, j);
    float morph_weight = rank < 0 ? 0 : find_morph_weight(refine, diamond, rank, i, j);
    float slack = morph_weight > 0 ? relief_minf(relief_diamond_error(diamond) * refine->error_unit,
                                                 refine->height_range)
                                   : 0;
    bool by_hole = builder->has_holes && (rank < 0 || isinf(relief_diamond_error(diamond)));
    planes = relief_builder_cull(builder, apex, right, left, slack, by_hole, planes);
    if (planes == RELIEF_HIDDEN)
        return;
    if (!(morph_weight > 0)) {
        relief_builder_add(builder, apex, right, left);
        return;
    }
    float height = relief_builder_height(builder, i, j);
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
        split(refine, rank - 1, &middle, left, apex, planes);
        split(refine, rank - 1, &middle, apex, right, planes);
    } else {
        split(refine, rank - 1, &middle, apex, right, planes);
        split(refine, rank - 1, &middle, left, apex, planes);
    }
}

static void measure_depths(refinement *refine, const relief_view *view)
{
    const relief_diamonds *diamonds = refine->diamonds;
    const relief_field *field = diamonds->field;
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
    refine->looks_down = forward.z < 0;
    double start = view->ortho + refine->eye_column * per_column + refine->eye_row * per_row -
                   view->eye.x * forward.x - view->eye.y * forward.y;
    for (int step = 0; step <= RELIEF_DIAMOND_STEPS; step++)
        refine->height_depths[step] =
            (float)(start + (diamonds->low + step * diamonds->step - view->eye.z) * forward.z);

    double straight = REACH_MARGIN * fmax(fabs(per_column), fabs(per_row));
    double slanted = REACH_MARGIN * (fabs(per_column) + fabs(per_row));
    double reach = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        double half = 1 << rank / 2;
        reach += rank == 0 || rank % 2 ? half * straight : half / 2 * slanted;
        refine->reach[rank] = (float)reach;
    }
}

void relief_select_adaptive(const relief_selection *selection)
{
    relief_builder *builder = selection->builder;
    const relief_diamonds *diamonds = selection->diamonds;
    double water = builder->culling.water + selection->view->eye.z;
    refinement refine = {.builder = builder,
                         .diamonds = diamonds,
                         .error_unit = (float)diamonds->error_unit,
                         .height_range = (float)(diamonds->step * RELIEF_DIAMOND_STEPS),
                         .depth_per_error = (float)(diamonds->error_unit / selection->tolerance),
                         .dry_step =
                             (int)fmin(fmax(ceil((water - diamonds->low) / diamonds->step), 0),
                                       RELIEF_DIAMOND_STEPS + 1)};
    measure_depths(&refine, selection->view);

    int side = 2 << diamonds->top;
    relief_lod_corner corners[4]; /* South-west, south-east, north-west, north-east. */
    for (int k = 0; k < 4; k++)
        corners[k] = relief_builder_corner(
            builder, k % 2 * side, k / 2 * side,
            relief_builder_height(builder, k % 2 * side, k / 2 * side), (float)diamonds->top + 1);
    bool northern_first = relief_culling_left_of(&builder->culling, &corners[0].at, &corners[3].at);
    for (int k = 0; k < 2; k++) {
        bool northern = northern_first == (k == 0);
        split(&refine, 2 * diamonds->top + 1, &corners[northern ? 2 : 1],
              &corners[northern ? 0 : 3], &corners[northern ? 3 : 0], RELIEF_ALL_PLANES);
    }
}
