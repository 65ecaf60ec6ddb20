#include "io/dataset/index.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "io/dataset/packing.h"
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

typedef struct family {
    relief_terrain_tile parent, children[4];
} family;

typedef struct joining {
    const relief_index *index;
    relief_entry *entry;
    int level;
    family *scratch; /* One for each worker. */
    const relief_job *job;
} joining;

static bool join_tile(void *context, int item, int worker, relief_error *error)
{
    const joining *all = context;
    family *scratch = &all->scratch[worker];
    div_t at = div(item, relief_tiles_along(all->index->width, all->level));
    const relief_terrain_tile *children[4] = {0};
    bool has_ground = false;
    for (int k = 0; k < 4; k++) {
        int column = 2 * at.rem + k % 2;
        int row = 2 * at.quot + k / 2;
        if (!has_tile(all->index, all->level - 1, column, row))
            continue;
        children[k] = &scratch->children[k];
        if (!relief_index_read(all->index, all->entry, all->level - 1, column, row,
                               &scratch->children[k], error))
            return false;
        has_ground |= !is_all_voids(children[k]);
    }
    if (!has_ground)
        return true;
    relief_terrain_tile_join(&scratch->parent, children, all->job);
    return put_tile(all->index, all->entry, all->level, at.rem, at.quot, &scratch->parent, error);
}

bool relief_index_finish(const relief_index *index, relief_entry *entry, const relief_job *job,
                         relief_error *error)
{
    relief_job pinned = relief_job_pin(job);
    joining all = {index, entry, RELIEF_INDEXED_LEVEL + 1,
                   relief_job_allocate(job, (size_t)pinned.threads, sizeof *all.scratch, error),
                   job};
    bool done = all.scratch != NULL;
    for (; done && all.level <= top_level(index); all.level++) {
        /* The first level is three quarters of the work. */
        const char *stage = all.level == RELIEF_INDEXED_LEVEL + 1 ? "finishing the index" : NULL;
        done = relief_parallel_try(&pinned, stage, (int)tiles_of(index, all.level), join_tile, &all,
                                   error);
    }
    relief_free(all.scratch);
    return done;
}
