#include "gl/high/height_levels.h"

#include "base/memory.h"
#include "terrain/terrain.h"

/* Texels. The border serves the cubic filter. */
enum { BORDER = 2, STEP = TILE_TEXELS - 2 * BORDER };

typedef struct walk {
    relief_height_levels *levels;
    const relief_painter *painter;
    const relief_frame *frame;
    relief_terrain_shape shape;
    float texels_per_depth; /* Of level 0, across the widest texel that a pixel may read. */
} walk;

static walk begin_walk(relief_height_levels *levels, const relief_frame *frame)
{
    return (walk){.levels = levels,
                  .painter = relief_terrain_painter(frame->terrain),
                  .frame = frame,
                  .shape = relief_terrain_get_shape(frame->terrain)};
}

static relief_height_tile *tile_at(const relief_height_levels *levels, int level, int column,
                                   int row)
{
    return &levels->tiles[levels->starts[level] + row * levels->columns[level] + column];
}

static int tiles_along(int samples, int level)
{
    return (int)(ldexp(samples - 0.5, -level) + 0.501) / STEP + 1;
}

bool relief_height_levels_lay_out(relief_height_levels *levels, const relief_frame *frame,
                                  relief_error *error)
{
    walk work = begin_walk(levels, frame);
    levels->level_count = work.painter->heights.level_count;
    for (int level = 0; level < levels->level_count; level++) {
        levels->columns[level] = tiles_along(work.shape.width, level);
        levels->rows[level] = tiles_along(work.shape.height, level);
        levels->starts[level + 1] =
            levels->starts[level] + levels->columns[level] * levels->rows[level];
    }
    size_t count = (size_t)levels->starts[levels->level_count];
    levels->tiles = relief_job_allocate(frame->job, count, sizeof *levels->tiles, error);
    levels->needed = relief_job_allocate(frame->job, count, sizeof *levels->needed, error);
    if (!levels->tiles || !levels->needed)
        return false;
    for (int level = 0; level < levels->level_count; level++)
        for (int row = 0; row < levels->rows[level]; row++)
            for (int column = 0; column < levels->columns[level]; column++)
                *tile_at(levels, level, column, row) = (relief_height_tile){
                    .level = level, .column = column, .row = row, .slots = {NO_SLOT, NO_SLOT}};
    return true;
}

void relief_height_levels_release(relief_height_levels *levels)
{
    relief_free(levels->tiles);
    relief_free(levels->needed);
}

relief_patch relief_height_tile_patch(const relief_height_tile *tile, int index,
                                      const relief_frame *frame)
{
    const relief_mipmap *heights = &relief_terrain_painter(frame->terrain)->heights;
    double step_x = heights->step_x * (1 << tile->level);
    double step_y = heights->step_y * (1 << tile->level);
    int column = tile->column * STEP - BORDER + index % TILE_PATCHES * PATCH_SIDE;
    int row = tile->row * STEP - BORDER + index / TILE_PATCHES * PATCH_SIDE;
    return (relief_patch){heights->west + (column + 0.5) * step_x,
                          heights->south + (row + 0.5) * step_y, step_x, step_y};
}

/* A bit for each of a tile's patches that has a texel in a box of its level. */
static uint16_t patches_in(const relief_height_tile *tile, relief_subgrid box)
{
    int mask = 0;
    for (int index = 0; index < TILE_PATCHES * TILE_PATCHES; index++) {
        int west = tile->column * STEP - BORDER + index % TILE_PATCHES * PATCH_SIDE;
        int south = tile->row * STEP - BORDER + index / TILE_PATCHES * PATCH_SIDE;
        if (west < box.east && west + PATCH_SIDE > box.west && south < box.north &&
            south + PATCH_SIDE > box.south)
            mask |= 1 << index;
    }
    return (uint16_t)mask;
}

/* The texels of a level that lie within `reach` metres of some samples, or of the map's border. */
static relief_subgrid texels_near(const walk *work, relief_rect rect, double reach, int level)
{
    int across = (int)ceil(reach / work->shape.cell_x);
    int along = (int)ceil(reach / work->shape.cell_y);
    int east = relief_mini(rect.column + rect.width + across, work->shape.width);
    int north = relief_mini(rect.row + rect.height + along, work->shape.height);
    return (relief_subgrid){(relief_maxi(rect.column - across, 0) >> level) - BORDER,
                            (relief_maxi(rect.row - along, 0) >> level) - BORDER,
                            (east >> level) + BORDER + 1, (north >> level) + BORDER + 1};
}

uint16_t relief_height_tile_patches(const relief_height_tile *tile, const relief_frame *frame)
{
    walk work = begin_walk(NULL, frame);
    relief_rect map = {0, 0, work.shape.width, work.shape.height};
    return patches_in(tile, texels_near(&work, map, 0, tile->level));
}

static void mark_stale(const walk *work, relief_change change)
{
    relief_height_levels *levels = work->levels;
    relief_tile_part part = change.heights ? PART_GROUND : PART_PAINT;
    for (int level = 0; level < levels->level_count; level++) {
        double step = fmax(work->shape.cell_x, work->shape.cell_y) * (1 << level);
        double reach = change.heights ? relief_painter_reach(work->painter, step) : 0;
        relief_subgrid box = texels_near(work, change.rect, reach, level);
        int last_column = relief_mini((box.east + BORDER) / STEP, levels->columns[level] - 1);
        int last_row = relief_mini((box.north + BORDER) / STEP, levels->rows[level] - 1);
        for (int row = relief_maxi(box.south - BORDER, 0) / STEP; row <= last_row; row++) {
            for (int column = relief_maxi(box.west - BORDER, 0) / STEP; column <= last_column;
                 column++) {
                relief_height_tile *tile = tile_at(levels, level, column, row);
                tile->stale[part] |= patches_in(tile, box);
                tile->measured = false;
            }
        }
    }
}

void relief_height_levels_follow(relief_height_levels *levels, const relief_frame *frame)
{
    walk work = begin_walk(levels, frame);
    relief_change change = {{0, 0, work.shape.width, work.shape.height}, .heights = true};
    if (levels->survey_count != work.painter->survey_count)
        mark_stale(&work, change);
    levels->survey_count = work.painter->survey_count;
    while (relief_terrain_next_change(frame->terrain, &levels->seen_changes, &change)) {
        mark_stale(&work, change);
        /* A view that fell behind has missed paint too. */
        if (change.rect.width == work.shape.width && change.rect.height == work.shape.height)
            mark_stale(&work, (relief_change){change.rect, .heights = !change.heights});
    }
}

/* Holds all that reads the tile or those under it. */
static relief_box outline_of(const walk *work, const relief_height_tile *tile)
{
    const relief_terrain_shape *shape = &work->shape;
    int step = STEP << tile->level;
    int west = tile->column * step - (2 << tile->level);
    int south = tile->row * step - (2 << tile->level);
    int side = step + (3 << tile->level);
    return (relief_box){
        {relief_maxi(west, 0) * shape->cell_x, relief_maxi(south, 0) * shape->cell_y, 0},
        {relief_mini(west + side, shape->width - 1) * shape->cell_x,
         relief_mini(south + side, shape->height - 1) * shape->cell_y, 0}};
}

static void measure(const walk *work, relief_height_tile *tile)
{
    relief_box box = outline_of(work, tile);
    tile->span = relief_pyramid_bounds(relief_lod_pyramid(work->frame->lod), box.low.x, box.low.y,
                                       box.high.x, box.high.y);
    tile->painted =
        relief_painter_is_painted(work->painter, box.low.x, box.low.y, box.high.x, box.high.y);
    tile->measured = true;
}

static void need(relief_height_levels *levels, relief_height_tile *tile)
{
    tile->frame = levels->frame;
    levels->needed[levels->needed_count++] = (int)(tile - levels->tiles);
}

static void visit(const walk *work, relief_height_tile *tile, int planes)
{
    const relief_height_levels *levels = work->levels;
    const relief_frame *frame = work->frame;
    if (!tile->measured)
        measure(work, tile);
    if (tile->span.low > tile->span.high)
        return;
    relief_box box = outline_of(work, tile);
    box.low.z = tile->span.low;
    box.high.z = frame->look->water > tile->span.high ? frame->look->water : tile->span.high;
    relief_bounds bounds = relief_bounds_fallen(box, frame->view->eye, frame->frustum.curvature);
    /* The mesh may lie above or below the ground. */
    bounds.half[2] +=
        (float)frame->tolerance * relief_frustum_depths(&frame->frustum, &bounds).high;
    planes = relief_frustum_clip(&frame->frustum, &bounds, planes);
    if (planes == RELIEF_HIDDEN || relief_bounds_are_beyond(&bounds, frame->frustum.farthest))
        return;
    relief_span depths = relief_frustum_depths(&frame->frustum, &bounds);
    float texel = (float)(1 << tile->level) / work->texels_per_depth;
    bool is_read = tile->level == 0 || depths.high > (0.99F - LEVEL_BLEND) * texel;
    if (is_read && depths.low < 2.01F * texel && tile->frame != levels->frame)
        need(work->levels, tile);
    for (int k = 0; k < 4 && tile->level > 0 && depths.low < 1.01F * texel; k++) {
        int column = 2 * tile->column + k % 2;
        int row = 2 * tile->row + k / 2;
        if (column < levels->columns[tile->level - 1] && row < levels->rows[tile->level - 1])
            visit(work, tile_at(levels, tile->level - 1, column, row), planes);
    }
}

void relief_height_levels_find(relief_height_levels *levels, const relief_frame *frame,
                               float coarsening)
{
    walk work = begin_walk(levels, frame);
    work.texels_per_depth =
        coarsening * WIDEST_TEXEL /
        (float)(frame->view->focal * sqrt(work.shape.cell_x * work.shape.cell_y));
    levels->frame++;
    levels->needed_count = 0;
    relief_height_tile *top = tile_at(levels, levels->level_count - 1, 0, 0);
    need(levels, top);
    visit(&work, top, RELIEF_ALL_PLANES);
}

void relief_height_levels_stock(relief_height_levels *levels, int most)
{
    int end = levels->starts[levels->level_count];
    for (int level = levels->level_count - 1; level >= 0; level--) {
        int lacking = 0;
        for (int k = levels->starts[level]; k < end; k++)
            lacking += levels->tiles[k].frame != levels->frame;
        if (levels->needed_count + lacking > most)
            return;
        for (int k = levels->starts[level]; k < end; k++)
            if (levels->tiles[k].frame != levels->frame)
                need(levels, &levels->tiles[k]);
    }
}

int relief_height_levels_count_painted(const relief_height_levels *levels)
{
    int count = 0;
    for (int k = 0; k < levels->needed_count; k++)
        count += levels->tiles[levels->needed[k]].painted;
    return count;
}
