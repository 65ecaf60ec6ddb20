#include "terrain/tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "field/rows.h"
#include "terrain/summary.h"

#include <stdatomic.h>
#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, SIDE = CELLS + 1, POINTS = SIDE * SIDE };

static bool has_own_room(const relief_pyramid *pyramid, int level, int column, int row)
{
    const relief_field *field = pyramid->field;
    return level > 0 || !field->heights || (column + 1) * CELLS >= field->width ||
           (row + 1) * CELLS >= field->height;
}

/* Hands out `room`, unless that is NULL. Returns how many tiles take some. */
static size_t deal_room(relief_pyramid *pyramid, float *room)
{
    size_t count = 0;
    for (int level = 0; level <= pyramid->top; level++) {
        relief_pyramid_level *tiles = &pyramid->levels[level];
        for (int row = 0; row < tiles->rows; row++) {
            for (int column = 0; column < tiles->columns; column++) {
                if (!has_own_room(pyramid, level, column, row))
                    continue;
                if (room)
                    tiles->tiles[relief_tile_index(tiles, column, row)] =
                        (relief_tile_points){room + count * POINTS, SIDE};
                count++;
            }
        }
    }
    return count;
}

float *relief_tiles_allocate(relief_pyramid *pyramid, const relief_job *job, relief_error *error)
{
    /* A map of a tile or less may need none, and an allocator need not give nothing. */
    size_t count = deal_room(pyramid, NULL) + 1;
    float *room = relief_job_allocate(job, count, POINTS * sizeof *room, error);
    if (room)
        deal_room(pyramid, room);
    return room;
}

static float *own_heights(const relief_pyramid_level *level, int column, int row)
{
    return level->tiles[relief_tile_index(level, column, row)].heights;
}

/* The part of an area of a level's points that is in one tile. */
static relief_subgrid in_tile(relief_subgrid points, int column, int row)
{
    return relief_subgrid_within(points, column * CELLS, row * CELLS, SIDE, SIDE);
}

/* The tiles that have any of those points. */
static relief_subgrid tiles_with(const relief_pyramid_level *level, relief_subgrid points)
{
    relief_subgrid cells = {points.west - 1, points.south - 1, points.east, points.north};
    cells = relief_subgrid_within(cells, 0, 0, level->columns * CELLS, level->rows * CELLS);
    return relief_subgrid_coarsen(cells, RELIEF_TILE_SHIFT);
}

static relief_subgrid all_samples(const relief_pyramid *pyramid)
{
    return (relief_subgrid){0, 0, pyramid->field->width, pyramid->field->height};
}

void relief_tiles_store(relief_pyramid *pyramid, relief_subgrid samples, const float *heights,
                        ptrdiff_t stride)
{
    relief_subgrid tiles = tiles_with(pyramid->levels, samples);
    for (int row = tiles.south; row < tiles.north; row++) {
        for (int column = tiles.west; column < tiles.east; column++) {
            if (!has_own_room(pyramid, 0, column, row))
                continue;
            float *tile = own_heights(pyramid->levels, column, row);
            relief_subgrid part = in_tile(samples, column, row);
            int west = column * CELLS + part.west - samples.west;
            for (int b = part.south; b < part.north; b++)
                memcpy(tile + (ptrdiff_t)b * SIDE + part.west,
                       heights + (row * CELLS + b - samples.south) * stride + west,
                       (size_t)(part.east - part.west) * sizeof *tile);
            relief_subgrid on_map = in_tile(all_samples(pyramid), column, row);
            relief_points_pad(tile, on_map.east, on_map.north, SIDE);
        }
    }
}

typedef struct loading {
    relief_pyramid *pyramid;
    const relief_terrain_source *source;
    atomic_bool failed;
    relief_error error; /* Of the tile that set `failed`. */
} loading;

static void load_tile(void *context, int index, int worker)
{
    (void)worker;
    loading *load = context;
    if (atomic_load(&load->failed))
        return;
    const relief_pyramid_level *finest = load->pyramid->levels;
    int column = index % finest->columns;
    int row = index / finest->columns;
    relief_subgrid on_map = in_tile(all_samples(load->pyramid), column, row);
    relief_rect rect = {column * CELLS, row * CELLS, on_map.east, on_map.north};
    float *heights = own_heights(finest, column, row);
    relief_error error = {.status = RELIEF_ERROR_DATA, .message = "the terrain's source failed"};
    if (!load->source->read(load->source->context, 0, rect, heights, &error)) {
        if (!atomic_exchange(&load->failed, true))
            load->error = error;
        return;
    }
    relief_points_spread(heights, rect.width, rect.height, SIDE);
}

bool relief_tiles_load(relief_pyramid *pyramid, const relief_terrain_source *source,
                       const relief_job *job, relief_error *error)
{
    loading load = {.pyramid = pyramid, .source = source};
    int count = pyramid->levels[0].columns * pyramid->levels[0].rows;
    if (!relief_parallel_stage(job, "reading tiles", count, load_tile, &load, error))
        return false;
    if (atomic_load(&load.failed))
        return relief_fail(error, load.error.status, "%s", load.error.message);
    return true;
}

typedef struct scaling {
    relief_pyramid *pyramid;
    const relief_job *job;
    double factor;
} scaling;

static void scale_row(void *context, int row, int worker)
{
    (void)worker;
    const scaling *scale = context;
    for (int column = 0; column < scale->pyramid->levels[0].columns; column++) {
        if (!has_own_room(scale->pyramid, 0, column, row))
            continue;
        RELIEF_PICK_KERNEL(scale->job, relief_heights_scale)
        (own_heights(scale->pyramid->levels, column, row), POINTS, scale->factor, 0);
    }
}

void relief_tiles_scale(relief_pyramid *pyramid, double factor, const relief_job *job)
{
    scaling scale = {pyramid, job, factor};
    relief_parallel_for(job, pyramid->levels[0].rows, scale_row, &scale);
}

/* Sets the points from `first` up to `end` in row `b` of a coarse level. `points` is the first. */
static void subsample_run(const relief_pyramid *pyramid, int level, int first, int end, int b,
                          float *points)
{
    const relief_pyramid_level *finest = pyramid->levels;
    int j = relief_mini(b << level, finest->cells_y);
    int on_map_end = relief_clampi((finest->cells_x >> level) + 1, first, end);
    /* The map's last row is in the next level only if it falls on this one. */
    int source = j == b << level ? level - 1 : 0;
    int step = level - source;
    for (int a = first; a < on_map_end;) {
        const float *finer = relief_level_point(&pyramid->levels[source], a << step, j >> source);
        int per_tile = relief_maxi(CELLS >> step, 1);
        int count = relief_mini(per_tile - (a & (per_tile - 1)), on_map_end - a);
        for (ptrdiff_t k = 0; k < count; k++)
            points[a - first + k] = finer[k << step];
        a += count;
    }
    float border = on_map_end < end ? *relief_level_point(finest, finest->cells_x, j) : 0;
    for (int a = on_map_end; a < end; a++)
        points[a - first] = border;
}

typedef struct subsampling {
    relief_pyramid *pyramid;
    int level;
    relief_subgrid points, tiles;
} subsampling;

static void subsample_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const subsampling *all = context;
    const relief_pyramid_level *level = &all->pyramid->levels[all->level];
    for (int row = all->tiles.south + first; row < all->tiles.south + end; row++) {
        relief_subgrid rows = in_tile(all->points, all->tiles.west, row);
        for (int b = rows.south; b < rows.north; b++) {
            for (int column = all->tiles.west; column < all->tiles.east; column++) {
                relief_subgrid part = in_tile(all->points, column, row);
                subsample_run(all->pyramid, all->level, column * CELLS + part.west,
                              column * CELLS + part.east, row * CELLS + b,
                              own_heights(level, column, row) + (ptrdiff_t)b * SIDE + part.west);
            }
        }
    }
}

/* The first point of a level that is at or after a sample. */
static int point_from(int sample, int level)
{
    return (sample + (1 << level) - 1) >> level;
}

void relief_tiles_subsample(relief_pyramid *pyramid, relief_subgrid samples, const relief_job *job)
{
    for (int level = 1; level <= pyramid->top; level++) {
        const relief_pyramid_level *tiles = &pyramid->levels[level];
        relief_subgrid points = {point_from(samples.west, level), point_from(samples.south, level),
                                 point_from(samples.east, level), point_from(samples.north, level)};
        if (samples.east == pyramid->field->width)
            points.east = tiles->columns * CELLS + 1;
        if (samples.north == pyramid->field->height)
            points.north = tiles->rows * CELLS + 1;
        if (points.west == points.east || points.south == points.north)
            return;
        subsampling all = {pyramid, level, points, tiles_with(tiles, points)};
        relief_parallel_rows(job, NULL, (points.east - points.west) * CELLS,
                             all.tiles.north - all.tiles.south, subsample_rows, &all, NULL);
    }
}
