#include "io/dataset/index.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "io/dataset/packing.h"
#include "terrain/sheet.h"
#include "terrain/summary.h"

enum { POINTS = RELIEF_TERRAIN_TILE_POINTS, BLOCKS = RELIEF_TERRAIN_TILE_BLOCKS };

static uint64_t tiles_of(const relief_index *index, int level)
{
    return (uint64_t)relief_tiles_along(index->width, level) *
           (uint64_t)relief_tiles_along(index->height, level);
}

static int top_level(const relief_index *index)
{
    int level = RELIEF_INDEXED_LEVEL;
    while (tiles_of(index, level) > 1)
        level++;
    return level;
}

static bool has_tile(const relief_index *index, int level, int column, int row)
{
    return column >= 0 && column < relief_tiles_along(index->width, level) && row >= 0 &&
           row < relief_tiles_along(index->height, level);
}

/* The table has the levels one after another, each by rows. */
static uint64_t piece_of(const relief_index *index, int level, int column, int row)
{
    uint64_t piece =
        (uint64_t)row * (uint64_t)relief_tiles_along(index->width, level) + (uint64_t)column;
    for (int below = RELIEF_INDEXED_LEVEL; below < level; below++)
        piece += tiles_of(index, below);
    return piece;
}

bool relief_index_start(relief_index *index, relief_entry *entry, int width, int height,
                        relief_error *error)
{
    if (index->table && !relief_entry_drop_table(entry, index->table, error))
        return false;
    *index = (relief_index){.width = width, .height = height};
    return relief_entry_add_table(entry, piece_of(index, top_level(index), 0, 0) + 1, &index->table,
                                  error);
}

static bool is_all_voids(const relief_terrain_tile *tile)
{
    for (int k = 0; k < BLOCKS * BLOCKS; k++)
        if (tile->spans[k / BLOCKS][k % BLOCKS].low <= tile->spans[k / BLOCKS][k % BLOCKS].high)
            return false;
    return true;
}

static void make_level(relief_terrain_tile *tile, float height)
{
    for (int b = 0; b < POINTS; b++)
        relief_heights_set(tile->heights[b], POINTS, height);
    relief_terrain_tile_measure(tile, NULL);
}

static bool put_tile(const relief_index *index, relief_entry *entry, int level, int column, int row,
                     const relief_terrain_tile *tile, relief_error *error)
{
    if (is_all_voids(tile))
        return true;
    relief_packed_tile packed;
    size_t size = relief_tile_pack(tile, &packed);
    return relief_entry_put(entry, index->table, piece_of(index, level, column, row), &packed, size,
                            error);
}

bool relief_index_read(const relief_index *index, relief_entry *entry, int level, int column,
                       int row, relief_terrain_tile *tile, relief_error *error)
{
    if (level < RELIEF_INDEXED_LEVEL || level > top_level(index) ||
        !has_tile(index, level, column, row))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the index has no tile %d,%d of level %d",
                           column, row, level);
    relief_packed_tile packed;
    size_t size = sizeof packed;
    if (!relief_entry_get(entry, index->table, piece_of(index, level, column, row), &packed, &size,
                          error))
        return false;
    if (size == 0)
        make_level(tile, NAN);
    else
        relief_tile_unpack(&packed, tile);
    return true;
}

bool relief_index_add(const relief_index *index, relief_entry *entry, relief_rect chunk,
                      float *heights, const relief_job *job, relief_error *error)
{
    enum { SIDE = RELIEF_CHUNK_CELLS + 1 };
    relief_terrain_tile tile;
    relief_points_spread(heights, chunk.width, chunk.height, SIDE);
    relief_terrain_tile_subsample(&tile, RELIEF_INDEXED_LEVEL, heights, SIDE, job);
    return put_tile(index, entry, RELIEF_INDEXED_LEVEL, chunk.column / RELIEF_CHUNK_CELLS,
                    chunk.row / RELIEF_CHUNK_CELLS, &tile, error);
}

bool relief_index_add_level(const relief_index *index, relief_entry *entry, relief_rect chunk,
                            float height, relief_error *error)
{
    relief_terrain_tile tile;
    make_level(&tile, height);
    return put_tile(index, entry, RELIEF_INDEXED_LEVEL, chunk.column / RELIEF_CHUNK_CELLS,
                    chunk.row / RELIEF_CHUNK_CELLS, &tile, error);
}

/* Levels are made four at a time, each from the same finer one, so that errors add up only once. */
enum { LEAP = RELIEF_SHEET_LEVELS, MOST_LEAPERS = 8 /* Each takes 4.4 MB. */ };

typedef struct leaping {
    const relief_index *index;
    relief_entry *entry;
    int base;
    relief_tile_sheet *scratch; /* One for each worker. */
    const relief_job *job;
} leaping;

/* The tiles of a level under one of the level `base` + LEAP. */
static relief_subgrid tiles_under(const leaping *all, div_t at, int level)
{
    int count = 1 << (all->base + LEAP - level);
    return relief_subgrid_meet((relief_subgrid){at.rem * count, at.quot * count,
                                                (at.rem + 1) * count, (at.quot + 1) * count},
                               (relief_subgrid){0, 0, relief_tiles_along(all->index->width, level),
                                                relief_tiles_along(all->index->height, level)});
}

static bool read_sheet(const leaping *all, div_t at, relief_tile_sheet *sheet, relief_error *error)
{
    relief_subgrid tiles = tiles_under(all, at, all->base);
    relief_terrain_tile tile;
    sheet->columns = tiles.east - tiles.west;
    sheet->rows = tiles.north - tiles.south;
    for (int row = 0; row < sheet->rows; row++) {
        for (int column = 0; column < sheet->columns; column++) {
            if (!relief_index_read(all->index, all->entry, all->base, tiles.west + column,
                                   tiles.south + row, &tile, error))
                return false;
            relief_sheet_put(sheet, column, row, &tile);
        }
    }
    return true;
}

static bool leap(void *context, int item, int worker, relief_error *error)
{
    const leaping *all = context;
    relief_tile_sheet *sheet = &all->scratch[worker];
    div_t at = div(item, relief_tiles_along(all->index->width, all->base + LEAP));
    if (!read_sheet(all, at, sheet, error))
        return false;
    for (int up = 1; up <= relief_mini(LEAP, top_level(all->index) - all->base); up++) {
        relief_subgrid tiles = tiles_under(all, at, all->base + up);
        for (int row = tiles.south; row < tiles.north; row++) {
            for (int column = tiles.west; column < tiles.east; column++) {
                relief_terrain_tile tile;
                relief_sheet_summarize(sheet,
                                       (relief_node){up, column - tiles.west, row - tiles.south},
                                       &tile, all->job);
                if (!put_tile(all->index, all->entry, all->base + up, column, row, &tile, error))
                    return false;
            }
        }
    }
    return true;
}

bool relief_index_finish(const relief_index *index, relief_entry *entry, const relief_job *job,
                         relief_error *error)
{
    relief_job pinned = relief_job_pin(job);
    pinned.threads = (int)fmin(relief_mini(pinned.threads, MOST_LEAPERS),
                               (double)tiles_of(index, RELIEF_INDEXED_LEVEL + LEAP));
    leaping all = {index, entry, RELIEF_INDEXED_LEVEL,
                   relief_job_allocate(job, (size_t)pinned.threads, sizeof *all.scratch, error),
                   job};
    bool done = all.scratch != NULL;
    for (; done && all.base < top_level(index); all.base += LEAP) {
        const char *stage = all.base == RELIEF_INDEXED_LEVEL ? "finishing the index" : NULL;
        done = relief_parallel_try(&pinned, stage, (int)tiles_of(index, all.base + LEAP), leap,
                                   &all, error);
    }
    relief_free(all.scratch);
    return done;
}
