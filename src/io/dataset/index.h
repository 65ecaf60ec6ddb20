/* A terrain's tiles from RELIEF_INDEXED_LEVEL up, in the cache's entry. */
#ifndef RELIEF_IO_DATASET_INDEX_H
#define RELIEF_IO_DATASET_INDEX_H

#include "io/dataset/entry.h"
#include "io/windows.h"

enum {
    RELIEF_INDEXED_LEVEL = 3,
    /* A chunk is the samples under one tile of that level, which it shares at its edges. */
    RELIEF_CHUNK_CELLS = (RELIEF_TERRAIN_TILE_POINTS - 1) << RELIEF_INDEXED_LEVEL
};

typedef struct relief_index {
    int width, height; /* Samples. */
    uint64_t table;    /* Of the entry; 0 if there is no index. */
} relief_index;

static inline int relief_tiles_along(int samples, int level)
{
    return ((samples - 2) >> level) / (RELIEF_TERRAIN_TILE_POINTS - 1) + 1;
}

/* With every tile all voids. It replaces any that `index` had. */
bool relief_index_start(relief_index *index, relief_entry *entry, int width, int height,
                        relief_error *error);

/* Makes the tile of a chunk, whose `heights` it pads to those of a whole one. Any threads may add
 * different ones at once. */
bool relief_index_add(const relief_index *index, relief_entry *entry, relief_rect chunk,
                      float *heights, const relief_job *job, relief_error *error);

/* The same for one whose samples are all `height`. */
bool relief_index_add_level(const relief_index *index, relief_entry *entry, relief_rect chunk,
                            float height, relief_error *error);

/* Makes the levels above the chunks'. */
bool relief_index_finish(const relief_index *index, relief_entry *entry, const relief_job *job,
                         relief_error *error);

bool relief_index_read(const relief_index *index, relief_entry *entry, int level, int column,
                       int row, relief_terrain_tile *tile, relief_error *error);

#endif
