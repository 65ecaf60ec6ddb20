/* The tiles of a streamed terrain that were used last, and all that were edited. Any thread may
 * call these at any time, and each waits for the source if it must. */
#ifndef RELIEF_TERRAIN_STORE_H
#define RELIEF_TERRAIN_STORE_H

#include "field/pyramid.h"
#include "field/tile_map.h"

#include <pthread.h>
#include <relief/terrain.h>
#include <stdatomic.h>

typedef struct relief_stored_tile {
    relief_node node;
    struct relief_stored_tile *newer, *older; /* An edited tile is in no such list. */
    bool edited;
    bool failed; /* The source could not give it, so it is all voids. */
    relief_terrain_tile tile;
} relief_stored_tile;

typedef struct relief_store {
    relief_terrain_source source;
    relief_job job;
    relief_subgrid samples; /* All that there are. */
    int top;                /* The coarsest level. */

    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t loaded;
    relief_tile_map tiles;
    relief_stored_tile *newest, *oldest;
    size_t listed, capacity;
    struct relief_load *loads; /* Those under way. */
    double scale;              /* Of the source's heights. */
    relief_lines faults;       /* Each that the source has had since the last retry, once. */
    size_t earlier_faults;     /* How many it had before. */
    relief_status first_fault;
    atomic_ullong starvings;    /* How often memory has run out. */
    uint64_t earlier_starvings; /* That count at the last retry. */
} relief_store;

/* Keeps `job` for its allocator. */
void relief_store_init(relief_store *store, const relief_terrain_source *source, int top,
                       double bytes, const relief_job *job);
void relief_store_release(relief_store *store);

/* The tiles of a level that have any of the map's cells. */
relief_subgrid relief_store_tiles(const relief_store *store, int level);

/* Returns one of those, or NULL if memory ran out. Call it with the lock held, which it may give up
 * meanwhile. The tile lasts until the lock is next given up. */
relief_stored_tile *relief_store_fetch(relief_store *store, relief_node node);

/* With the lock held: keeps a tile for good. */
void relief_store_keep(relief_store *store, relief_stored_tile *stored);

/* Copies any of a level's points, the southern row first; past the map they repeat the border's.
 * What could not be read is NaN, and the result is then false. */
bool relief_store_read(relief_store *store, int level, relief_subgrid points, float *heights);

/* The same for the spans and errors of a level's blocks. Those off the map are empty. */
bool relief_store_read_bounds(relief_store *store, int level, relief_subgrid blocks,
                              relief_span *spans, float *errors);

/* Sets `error` to the fault after the `seen` first, and counts it; false if there is none. */
bool relief_store_next_fault(relief_store *store, size_t *seen, relief_error *error);

/* Drops the tiles that the source failed to give, and forgets why. Returns whether it had failed.
 */
bool relief_store_retry(relief_store *store);

/* Drops the tiles that were edited. */
void relief_store_revert(relief_store *store);

/* store_edits.c */

/* Replaces samples on the map, whose rows lie `stride` apart. After a failure none has changed. */
bool relief_store_write(relief_store *store, relief_subgrid samples, const float *heights,
                        ptrdiff_t stride, relief_error *error);

void relief_store_scale(relief_store *store, double factor);

#endif
