/* The tiles of a streamed texture that were used last. Any threads may share them.
 *
 * Whoever holds a tile waits for it. A view that must not wait holds only those that the store has,
 * and asks for the rest. */
#ifndef RELIEF_SHADING_TEXTURE_STORE_H
#define RELIEF_SHADING_TEXTURE_STORE_H

#include <relief/texture.h>

#include "field/pixels.h"
#include "field/tile_loader.h"
#include "shading/mipmap.h"

/* A tile has a border of one pixel, for a GPU's filter. At the image's edge it repeats the last. */
enum { TEXTURE_TILE_SIDE = 128, TEXTURE_TILE_STEP = TEXTURE_TILE_SIDE - 2 };

typedef struct relief_texture_tile {
    relief_tree_tile tree; /* For the loader. */
    enum { TILE_EMPTY, TILE_READING, TILE_READY } state;
    int holders;
    struct relief_texture_tile *older, *newer;
    uint8_t pixels[TEXTURE_TILE_SIDE][TEXTURE_TILE_SIDE][4];
} relief_texture_tile;

struct relief_streamed_texture {
    relief_texture_source source;
    relief_job job; /* For its allocator, on any thread. */
    int level_count;
    int top; /* The first level with one tile. That and the coarser ones are always held. */
    size_t most_tiles;       /* Of its own. */
    double view_bytes;       /* For a view's copy of tiles. */
    relief_tile_tree levels; /* Tells the loader what tiles there are. It holds none. */

    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t read;
    const relief_texture_tile *overview; /* The one tile of level `top`, which stays. */
    relief_tile_loader loader;
    relief_tile_map tiles;
    relief_texture_tile *oldest, *newest;
    relief_error fault; /* The source's first. */
    bool noted;
};

/* What one frame lacks, the most urgent first. Starts zeroed. */
typedef struct relief_texture_wishes {
    relief_split splits[RELIEF_LOADER_SLOTS];
    size_t count;
} relief_texture_wishes;

static inline int relief_texture_tiles_along(int side, int level)
{
    return (relief_level_side(side, level) - 1) / TEXTURE_TILE_STEP + 1;
}

/* The tiles along an axis that some pixels read. They come in two runs where the image repeats. */
typedef struct relief_tile_runs {
    int count;
    int first[2], last[2];
} relief_tile_runs;

RELIEF_BEGIN_API

/* For the pixels from `first` to `last`, which may lie past the edges of a level with that side. */
relief_tile_runs relief_texture_runs(relief_mipmap_edge edge, int64_t first, int64_t last,
                                     int side);

/* NULL if memory runs out. */
const relief_texture_tile *relief_texture_hold(relief_streamed_texture *texture, relief_node node);
void relief_texture_let_go(relief_streamed_texture *texture, const relief_texture_tile *tile);

/* Starts a frame: takes in the tiles that have been loaded. */
bool relief_texture_collect(relief_streamed_texture *texture, relief_error *error);

/* Whether the tile can be held with no wait. If not, it is wished for. */
bool relief_texture_has(relief_streamed_texture *texture, relief_node node,
                        relief_texture_wishes *wishes);

/* Ends the frame: has its wishes loaded, and tells the job's notes of a fault of the source. */
bool relief_texture_ask(relief_streamed_texture *texture, relief_texture_wishes *wishes,
                        const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
