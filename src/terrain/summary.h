/* A tile's bounds on the ground below it, from the tiles below it or from its own points. */
#ifndef RELIEF_TERRAIN_SUMMARY_H
#define RELIEF_TERRAIN_SUMMARY_H

#include "base/simd.h"

#include <relief/terrain.h>

/* Sets each block's span to that of its own points. */
RELIEF_DECLARE_KERNEL(void, relief_tile_find_spans, (relief_terrain_tile * tile));

/* For each block, the most metres by which its points lie off the next level's cells. */
RELIEF_DECLARE_KERNEL(void, relief_tile_find_lifts,
                      (const relief_terrain_tile *tile,
                       float lifts[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS]));

#endif
