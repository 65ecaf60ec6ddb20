/* The regular methods: an implicit quadtree, culled on the way down to blocks of 16×16 cells, each
 * drawn with cells of one size (de Boer, "Fast Terrain Rendering Using Geometrical MipMapping").
 *
 * A block is stitched to a finer neighbor by splitting its border triangles at the neighbor's
 * vertices. That can move them by the block's error again, so blocks get half of the tolerance. */
#include "lod/methods.h"

#include "field/facet.h"
#include "lod/curve.h"

#include <relief/vec3.h>

#include <stdlib.h>

enum { BLOCK_LEVEL = 4, BLOCK = 1 << BLOCK_LEVEL };

/* A square of the lattice, 2^level cells a side, by its south-west corner. */
typedef struct square {
    int i, j, level;
} square;

typedef struct block {
    const relief_selection *selection;
    square area;
    int level;        /* Of the cells that it is drawn with. */
    int beside[2][2]; /* The same for its neighbors: west, east; south, north. */
    relief_lod_corner corners[BLOCK + 1][BLOCK + 1];
} block;

static relief_box box_of(const relief_selection *selection, square area)
{
    const relief_builder *builder = selection->builder;
    int side = 1 << area.level;
    relief_box box = {{area.i * builder->spacing_x, area.j * builder->spacing_y, 0},
                      {relief_mini(area.i + side, builder->last_i) * builder->spacing_x,
                       relief_mini(area.j + side, builder->last_j) * builder->spacing_y, 0}};
    /* A hair inside, so that the blocks beyond its edges do not count. */
    double hair = 1e-6 * fmin(builder->field->cell_x, builder->field->cell_y);
    relief_span span = relief_pyramid_bounds(selection->pyramid, box.low.x + hair, box.low.y + hair,
                                             box.high.x - hair, box.high.y - hair);
    box.low.z = span.low;
    box.high.z = span.high;
    return box;
}

static double least_depth(const relief_view *view, relief_box box, float curvature)
{
    relief_bounds bounds = relief_bounds_from_eye(box, view->eye);
    box.low.z -= curvature * relief_bounds_level_square(&bounds, 1);
    relief_vec3 nearest = {view->forward.x > 0 ? box.low.x : box.high.x,
                           view->forward.y > 0 ? box.low.y : box.high.y,
                           view->forward.z > 0 ? box.low.z : box.high.z};
    return view->ortho
               ? 1
               : fmax(0, relief_vec3_dot(relief_vec3_sub(nearest, view->eye), view->forward));
}

static bool cells_are_within(const relief_diamonds *diamonds, square area, int level,
                             double allowed)
{
    int finer = level - 1;
    const relief_tile_errors *tile =
        relief_diamonds_tile(diamonds, finer, area.i >> finer >> RELIEF_TILE_SHIFT,
                             area.j >> finer >> RELIEF_TILE_SHIFT);
    int west = (area.i >> finer) % RELIEF_TILE_CELLS;
    int south = (area.j >> finer) % RELIEF_TILE_CELLS;
    for (int b = south + 1; b < south + (BLOCK >> finer); b += 2)
        for (int a = west + 1; a < west + (BLOCK >> finer); a += 2)
            if (relief_diamond_error(*relief_diamond_at(tile, a, b)) > allowed)
                return false;
    return true;
}

/* The level of the cells that a block is drawn with. One that is not on the map asks for none. */
static int choose_level(const relief_selection *selection, int i, int j)
{
    const relief_builder *builder = selection->builder;
    if (i < 0 || j < 0 || i >= builder->last_i || j >= builder->last_j)
        return BLOCK_LEVEL;
    if (selection->options->method != RELIEF_LOD_BLOCKS || i + BLOCK > builder->last_i ||
        j + BLOCK > builder->last_j)
        return 0;
    square area = {i, j, BLOCK_LEVEL};
    float curvature = builder->culling.curvature;
    double allowed =
        selection->tolerance / 2 * least_depth(selection->view, box_of(selection, area), curvature);
    int level = BLOCK_LEVEL;
    for (; level > 0; level--) {
        float sag = curvature > 0 ? relief_sag_error(curvature, builder->spacing_x,
                                                     builder->spacing_y, 2 * level - 1)
                                  : 0;
        if (cells_are_within(selection->diamonds, area, level, allowed - sag))
            break;
    }
    return level;
}

static relief_lod_corner *corner_at(block *drawn, int i, int j)
{
    const relief_builder *builder = drawn->selection->builder;
    relief_lod_corner *corner = &drawn->corners[j - drawn->area.j][i - drawn->area.i];
    if (corner->i < 0) {
        bool on_grid = drawn->selection->options->method == RELIEF_LOD_GRID;
        float height = on_grid ? (float)(relief_field_height(builder->field, i * builder->spacing_x,
                                                             j * builder->spacing_y) -
                                         builder->culling.origin.z)
                               : relief_builder_height(builder, i, j);
        float level = on_grid ? log2f((float)(builder->spacing_x / builder->field->cell_x))
                              : (float)drawn->level;
        *corner = relief_builder_corner(builder, i, j, height, level);
    }
    return corner;
}

/* Whether an edge lies on the block's border, and the neighbor there has a vertex within it. */
static bool needs_stitch(const block *drawn, const relief_lod_corner *a, const relief_lod_corner *b)
{
    int from[] = {a->i - drawn->area.i, a->j - drawn->area.j};
    int to[] = {b->i - drawn->area.i, b->j - drawn->area.j};
    for (int axis = 0; axis < 2; axis++)
        if (from[axis] == to[axis] && from[axis] % BLOCK == 0)
            return abs(to[!axis] - from[!axis]) > 1 << drawn->beside[axis][from[axis] / BLOCK];
    return false;
}

static void add_stitched(block *drawn, relief_lod_corner *a, relief_lod_corner *b,
                         relief_lod_corner *c, int planes)
{
    relief_builder *builder = drawn->selection->builder;
    relief_lod_corner *corners[] = {a, b, c, a, b};
    for (int k = 0; drawn->level > 0 && k < 3; k++) {
        relief_lod_corner *apex = corners[k];
        relief_lod_corner *right = corners[k + 1];
        relief_lod_corner *left = corners[k + 2];
        if (!needs_stitch(drawn, right, left))
            continue;
        relief_lod_corner *middle =
            corner_at(drawn, (right->i + left->i) / 2, (right->j + left->j) / 2);
        bool left_first = relief_culling_left_of(&builder->culling, &apex->at, &middle->at);
        add_stitched(drawn, apex, left_first ? middle : right, left_first ? left : middle, planes);
        add_stitched(drawn, apex, left_first ? right : middle, left_first ? middle : left, planes);
        return;
    }
    if (relief_builder_cull(builder, a, b, c, 0, builder->has_holes, planes) != RELIEF_HIDDEN)
        relief_builder_add(builder, a, b, c);
}

static void add_cell(block *drawn, square cell, int planes)
{
    int side = 1 << cell.level;
    relief_lod_corner *around[] = {
        corner_at(drawn, cell.i, cell.j), corner_at(drawn, cell.i + side, cell.j),
        corner_at(drawn, cell.i + side, cell.j + side), corner_at(drawn, cell.i, cell.j + side)};
    /* The diagonal runs from around[start] to the opposite corner. */
    int start = !relief_cell_splits_northeast(cell.i >> cell.level, cell.j >> cell.level);
    if (relief_culling_left_of(&drawn->selection->builder->culling, &around[start]->at,
                               &around[start + 2]->at))
        start += 2;
    for (int k = start; k < start + 4; k += 2)
        add_stitched(drawn, around[k % 4], around[(k + 1) % 4], around[(k + 2) % 4], planes);
}

static void begin_block(block *drawn, square area)
{
    const relief_selection *selection = drawn->selection;
    relief_builder_report(selection->builder);
    drawn->area = area;
    drawn->level = choose_level(selection, area.i, area.j);
    bool stitched = selection->options->stitch && drawn->level > 0;
    for (int side = 0; side < 2; side++) {
        int offset = side ? BLOCK : -BLOCK;
        drawn->beside[0][side] =
            stitched ? choose_level(selection, area.i + offset, area.j) : BLOCK_LEVEL;
        drawn->beside[1][side] =
            stitched ? choose_level(selection, area.i, area.j + offset) : BLOCK_LEVEL;
    }
    for (int j = 0; j <= BLOCK; j++)
        for (int i = 0; i <= BLOCK; i++)
            drawn->corners[j][i].i = -1;
}

/* Which `planes` the square's box still crosses, or RELIEF_HIDDEN. */
static int cull_square(const relief_selection *selection, square area, int planes)
{
    relief_builder *builder = selection->builder;
    relief_box box = box_of(selection, area);
    if (box.low.z > box.high.z)
        return RELIEF_HIDDEN;
    relief_lod_corner corners[4];
    relief_prism prism = {.count = 4,
                          .slack = (float)(box.high.z - box.low.z) / 2,
                          .floor = builder->has_holes ? builder->base : INFINITY};
    for (int k = 0; k < 4; k++) {
        corners[k] = relief_builder_corner(
            builder, relief_mini(area.i + (k % 2 << area.level), builder->last_i),
            relief_mini(area.j + (k / 2 << area.level), builder->last_j),
            (float)((box.low.z + box.high.z) / 2 - builder->culling.origin.z), 0);
        prism.corners[k] = &corners[k].at;
        prism.floor = corners[k].flags & RELIEF_CORNER_RIM ? builder->base : prism.floor;
    }
    planes = relief_culling_cull(&builder->culling, &prism, planes);
    if (planes != RELIEF_HIDDEN && selection->options->method == RELIEF_LOD_BLOCKS)
        relief_builder_add_box(builder, box);
    return planes;
}

static void descend(block *drawn, square area, int planes)
{
    const relief_builder *builder = drawn->selection->builder;
    if (area.i >= builder->last_i || area.j >= builder->last_j || builder->failed)
        return;
    if (area.level >= BLOCK_LEVEL &&
        (planes = cull_square(drawn->selection, area, planes)) == RELIEF_HIDDEN)
        return;
    if (area.level == BLOCK_LEVEL)
        begin_block(drawn, area);
    if (area.level <= BLOCK_LEVEL && area.level == drawn->level) {
        add_cell(drawn, area, planes);
        return;
    }
    const relief_culling *culling = &builder->culling;
    int half = 1 << (area.level - 1);
    relief_point center = relief_builder_corner(builder, area.i + half, area.j + half, 0, 0).at;
    int nearest = (culling->eye[0] > culling->eye[3] * center.x) |
                  (culling->eye[1] > culling->eye[3] * center.y) << 1;
    for (int k = 0; k < 4; k++) {
        int quarter = nearest ^ k;
        descend(drawn,
                (square){area.i + quarter % 2 * half, area.j + quarter / 2 * half, area.level - 1},
                planes);
    }
}

void relief_select_quadtree(const relief_selection *selection)
{
    block drawn = {.selection = selection};
    square root = {0, 0, BLOCK_LEVEL};
    while (1 << root.level < relief_maxi(selection->builder->last_i, selection->builder->last_j))
        root.level++;
    descend(&drawn, root, RELIEF_ALL_PLANES);
}
