/* A tile's bounds on the ground below it, from the tiles below it or from its own points. */
#ifndef RELIEF_TERRAIN_SUMMARY_H
#define RELIEF_TERRAIN_SUMMARY_H

#include "base/scalar.h"
#include "base/simd.h"

#include <relief/terrain.h>

/* Repeats the last of the first `columns` × `rows` of a square of points to its borders. */
void relief_points_pad(float *heights, int columns, int rows, int side);

RELIEF_BEGIN_API

/* The same for rows that are packed, as a source gives them. */
void relief_points_spread(float *heights, int columns, int rows, int side);

RELIEF_END_API

/* Sets a quarter's points and bounds from the tile below it. */
void relief_tile_take_quarter(relief_terrain_tile *tile, const relief_terrain_tile *child,
                              int quarter, const relief_job *job);

/* Multiplies its heights and bounds by a positive factor. */
void relief_tile_scale(relief_terrain_tile *tile, double factor);

/* As relief_terrain_tile_subsample. */
RELIEF_DECLARE_KERNEL(void, relief_tile_subsample,
                      (relief_terrain_tile * tile, int level, const float *samples,
                       ptrdiff_t stride));

/* Sets each block's span to that of its own points. */
RELIEF_DECLARE_KERNEL(void, relief_tile_find_spans, (relief_terrain_tile * tile));

/* For each block, the most metres by which its points lie off the next level's cells. */
RELIEF_DECLARE_KERNEL(void, relief_tile_find_lifts,
                      (const relief_terrain_tile *tile,
                       float lifts[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS]));

/* No error passes the span of the ground that it is measured on. */
static inline float relief_error_within(relief_span span, float error)
{
    return relief_minf(error, relief_maxf(span.high - span.low, 0));
}

#endif
