#include "gl/high/height_levels.h"

#include "base/memory.h"
#include "terrain/terrain.h"

/* Texels. The border serves the cubic filter. */
enum { BORDER = 2, STEP = TILE_TEXELS - 2 * BORDER };

/* Past this many tiles, those with no slot are forgotten. */
enum { KEPT_TILES = 4096 };

typedef struct walk {
    relief_height_levels *levels;
    const relief_painter *painter;
    const relief_frame *frame;
    relief_terrain_shape shape;
    float texels_per_depth; /* Of level 0, across the widest texel that a pixel may read. */
    relief_subgrid needed[MIPMAP_LEVELS];
    bool failed;
    relief_error *error;
} walk;

static walk begin_walk(relief_height_levels *levels, const relief_frame *frame)
{
    return (walk){.levels = levels,
                  .painter = relief_terrain_painter(frame->terrain),
                  .frame = frame,
                  .shape = relief_terrain_get_shape(frame->terrain)};
}

/* NULL if memory runs out. */
static relief_height_tile *tile_at(walk *work, int level, int column, int row)
{
    relief_tile_map *tiles = &work->levels->tiles;
    const relief_job *job = work->frame->job;
    relief_node node = {level, column, row};
    relief_height_tile *tile = relief_tile_map_find(tiles, node);
    if (tile || work->failed)
        return tile;
    if (relief_tile_map_reserve(tiles, 1, job, work->error) &&
        relief_job_reserve(job, (void *)&work->levels->needed, &work->levels->needed_capacity,
                           tiles->count + 1, sizeof(relief_height_tile *), work->error))
        tile = relief_job_allocate(job, 1, sizeof *tile, work->error);
    work->failed = !tile;
    if (!tile)
        return NULL;
    *tile = (relief_height_tile){level, column, row, .slots = {NO_SLOT, NO_SLOT}};
    relief_tile_map_add(tiles, node, tile);
    return tile;
}

static int tiles_along(int samples, int level)
{
    return (int)(ldexp(samples - 0.5, -level) + 0.501) / STEP + 1;
}

void relief_height_levels_lay_out(relief_height_levels *levels, const relief_frame *frame)
{
    walk work = begin_walk(levels, frame);
    levels->level_count = work.painter->heights.level_count;
    for (int level = 0; level < levels->level_count; level++) {
        levels->columns[level] = tiles_along(work.shape.width, level);
        levels->rows[level] = tiles_along(work.shape.height, level);
        levels->tile_count += (double)levels->columns[level] * levels->rows[level];
    }
}

void relief_height_levels_release(relief_height_levels *levels)
{
    relief_tile_map_release_all(&levels->tiles);
    relief_free((void *)levels->needed);
}

static void forget_unused(relief_tile_map *tiles)
{
    for (size_t k = 0; k < tiles->capacity; k++) {
        relief_height_tile *tile = tiles->slots[k].value;
        if (!tile || tile->slots[PART_GROUND] != NO_SLOT || tile->slots[PART_PAINT] != NO_SLOT)
            continue;
        relief_tile_map_remove(tiles, (relief_node){tile->level, tile->column, tile->row});
        relief_free(tile);
    }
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
    const relief_height_levels *levels = work->levels;
    bool is_paint = change.kind == RELIEF_CHANGE_EDIT && !change.heights;
    bool is_light = change.kind == RELIEF_CHANGE_LIGHT;
    double cell = fmax(work->shape.cell_x, work->shape.cell_y);
    relief_subgrid boxes[MIPMAP_LEVELS] = {0};
    for (int level = 0; level < levels->level_count; level++) {
        double step = ldexp(cell, level);
        double reach = is_paint ? 0
                       : is_light
                           ? relief_painter_filter_reach(work->painter, change.coarsest_level, step)
                           : relief_painter_reach(work->painter, step);
        if (!is_light || (level >= change.finest_level && level <= change.coarsest_level))
            boxes[level] = texels_near(work, change.rect, reach, level);
    }
    for (size_t k = 0; k < levels->tiles.capacity; k++) {
        relief_height_tile *tile = levels->tiles.slots[k].value;
        if (!tile)
            continue;
        int west = tile->column * STEP - BORDER;
        int south = tile->row * STEP - BORDER;
        relief_subgrid box = boxes[tile->level];
        if (relief_subgrid_is_empty(
                relief_subgrid_within(box, west, south, TILE_TEXELS, TILE_TEXELS)))
            continue;
        if (change.kind != RELIEF_CHANGE_DETAIL)
            tile->stale[is_paint ? PART_PAINT : PART_GROUND] |= patches_in(tile, box);
        tile->measured = false;
    }
}

void relief_height_levels_follow(relief_height_levels *levels, const relief_frame *frame)
{
    if (levels->tiles.count > KEPT_TILES)
        forget_unused(&levels->tiles);
    walk work = begin_walk(levels, frame);
    relief_change change = {{0, 0, work.shape.width, work.shape.height}, .heights = true};
    if (levels->survey_count != work.painter->survey_count)
        mark_stale(&work, change);
    levels->survey_count = work.painter->survey_count;
    while (relief_terrain_next_change(frame->terrain, &levels->seen_changes, &change)) {
        mark_stale(&work, change);
        /* A view that fell behind has missed paint too. */
        if (change.kind == RELIEF_CHANGE_EDIT && change.rect.width == work.shape.width &&
            change.rect.height == work.shape.height)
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
    tile->span = relief_pyramid_bounds(relief_terrain_pyramid(work->frame->terrain), box.low.x,
                                       box.low.y, box.high.x, box.high.y);
    tile->painted =
        relief_painter_is_painted(work->painter, box.low.x, box.low.y, box.high.x, box.high.y);
    tile->measured = true;
}

static void need(walk *work, relief_height_tile *tile)
{
    relief_height_levels *levels = work->levels;
    if (!tile || tile->frame == levels->frame)
        return;
    tile->frame = levels->frame;
    levels->needed[levels->needed_count++] = tile;
    relief_subgrid *all = &work->needed[tile->level];
    *all = relief_subgrid_join(
        *all, (relief_subgrid){tile->column, tile->row, tile->column + 1, tile->row + 1});
    levels->wraps |= relief_maxi(all->east - all->west, all->north - all->south) > PAGE_SIDE;
}

static void visit(walk *work, relief_height_tile *tile, int planes)
{
    if (!tile)
        return;
    const relief_height_levels *levels = work->levels;
    const relief_frame *frame = work->frame;
    if (!tile->measured)
        measure(work, tile);
    relief_span depths;
    planes = relief_frame_clip_ground(frame, outline_of(work, tile), tile->span, planes, &depths);
    if (planes == RELIEF_HIDDEN)
        return;
    float texel = (float)(1 << tile->level) / work->texels_per_depth;
    bool is_read = tile->level == 0 || depths.high > (0.99F - LEVEL_BLEND) * texel;
    if (is_read && depths.low < 2.01F * texel)
        need(work, tile);
    for (int k = 0; k < 4 && tile->level > 0 && depths.low < 1.01F * texel; k++) {
        int column = 2 * tile->column + k % 2;
        int row = 2 * tile->row + k / 2;
        if (column < levels->columns[tile->level - 1] && row < levels->rows[tile->level - 1])
            visit(work, tile_at(work, tile->level - 1, column, row), planes);
    }
}

bool relief_height_levels_find(relief_height_levels *levels, const relief_frame *frame,
                               float coarsening, relief_error *error)
{
    walk work = begin_walk(levels, frame);
    work.error = error;
    work.texels_per_depth =
        coarsening * WIDEST_TEXEL /
        (float)(frame->view->focal * sqrt(work.shape.cell_x * work.shape.cell_y));
    levels->frame++;
    levels->needed_count = 0;
    levels->wraps = false;
    relief_height_tile *top = tile_at(&work, levels->level_count - 1, 0, 0);
    need(&work, top);
    visit(&work, top, RELIEF_ALL_PLANES);
    return !work.failed;
}

bool relief_height_levels_stock(relief_height_levels *levels, const relief_frame *frame, int most,
                                relief_error *error)
{
    walk work = begin_walk(levels, frame);
    work.error = error;
    for (int level = levels->level_count - 1; level >= 0; level--) {
        int count = levels->columns[level] * levels->rows[level];
        int lacking = count;
        for (int k = 0; k < levels->needed_count; k++)
            lacking -= levels->needed[k]->level == level;
        if (levels->needed_count + lacking > most ||
            relief_maxi(levels->columns[level], levels->rows[level]) > PAGE_SIDE)
            break;
        for (int k = 0; k < count; k++)
            need(&work,
                 tile_at(&work, level, k % levels->columns[level], k / levels->columns[level]));
    }
    return !work.failed;
}

int relief_height_levels_count_painted(const relief_height_levels *levels)
{
    int count = 0;
    for (int k = 0; k < levels->needed_count; k++)
        count += levels->needed[k]->painted;
    return count;
}
