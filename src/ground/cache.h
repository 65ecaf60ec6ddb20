/* The cache of painted tiles: Barrett, "Sparse Virtual Textures" (2008), with the needed tiles
 * found from the mesh and not read back from the picture. */
#ifndef RELIEF_GROUND_CACHE_H
#define RELIEF_GROUND_CACHE_H

#include "ground/pages.h"
#include "shading/texture_window.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    TILE_BYTES = 4 * RELIEF_TILE_SIDE * RELIEF_TILE_SIDE,
    BATCH = 256 /* Tiles painted between two rounds of storing. */
};

typedef struct slot {
    int page;          /* The last to have it. It is free if that one names another slot. */
    uint32_t revision; /* Of the look that it was painted in; 0 before it is. */
    bool edited;       /* It shows ground that has changed since. */
} slot;

/* Some tiles to paint and some bands to sweep. Between frames it runs on a thread of its own, and
 * so fills the time in which other cores wait for the thread that draws. */
typedef struct background_job {
    relief_job job;
    int tiles[BATCH], tile_count; /* Indices of pages. */
    bool sweeps;
    pthread_t thread;
    bool running;
    atomic_bool starved; /* A tile lacks its streamed texture, for want of memory. */
    relief_canvas *canvases;
    int canvas_count;
    uint8_t pixels[BATCH][TILE_BYTES];
} background_job;

typedef struct relief_tile_cache {
    relief_painter *painter;
    uint32_t revision; /* Raised to have all tiles painted again, a few in each frame. */
    bool edited;       /* Some slot is. */

    relief_pages pages;
    int shown[MOST_SLOTS]; /* The pages whose entries the renderer has. */
    int shown_count;
    slot slots[MOST_SLOTS];
    int slot_count, next_slot;

    /* During an update that must not wait: the streamed texture's tiles that are missing. */
    relief_texture_wishes *wishes;

    background_job background;
} relief_tile_cache;

/* Waits for the background job, and stores its tiles. */
void relief_tile_cache_collect(relief_tile_cache *cache, const relief_ground_frame *frame);

/* The next three are called while reading the painter. */

/* Has the next update paint again each tile that shows a box of values at a level of the heights.
 * If they are new `heights`, they show farther. */
void relief_tile_cache_edit(relief_tile_cache *cache, relief_subgrid box, int level, bool heights);

/* Has updates paint again, a few at a time, each tile that shows a box of samples and is painted
 * from one of those levels. */
void relief_tile_cache_age(relief_tile_cache *cache, relief_subgrid box, int finest_level,
                           int coarsest_level);

/* As relief_ground_update. If it `sweeps`, the background job also advances the shadow update. */
bool relief_tile_cache_update(relief_tile_cache *cache, const relief_ground_frame *frame,
                              bool sweeps, bool *settled, const relief_job *job,
                              relief_error *error);

void relief_tile_cache_release(relief_tile_cache *cache);

#endif
