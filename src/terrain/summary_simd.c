#include "terrain/summary.h"

#include "base/scalar.h"

#include <math.h>

enum {
    CELLS = RELIEF_TERRAIN_TILE_POINTS - 1,
    SQUARES = CELLS / 2,
    BLOCKS = RELIEF_TERRAIN_TILE_BLOCKS,
    BLOCK = CELLS / BLOCKS
};

void RELIEF_KERNEL(relief_tile_find_spans)(relief_terrain_tile *tile)
{
    for (int y = 0; y < BLOCKS; y++) {
        float low[CELLS + 1];
        float high[CELLS + 1];
#pragma omp simd
        for (int a = 0; a <= CELLS; a++) {
            float least = INFINITY;
            float most = -INFINITY;
#pragma GCC unroll 9
            for (int b = 0; b <= BLOCK; b++) {
                least = relief_minf(tile->heights[y * BLOCK + b][a], least);
                most = relief_maxf(tile->heights[y * BLOCK + b][a], most);
            }
            low[a] = least;
            high[a] = most;
        }
        for (int x = 0; x < BLOCKS; x++) {
            relief_span span = {INFINITY, -INFINITY};
            for (int a = x * BLOCK; a <= (x + 1) * BLOCK; a++)
                span =
                    (relief_span){relief_minf(low[a], span.low), relief_maxf(high[a], span.high)};
            tile->spans[y][x] = span;
        }
    }
}

/* A void at any of the three adds nothing. */
static inline float widen(float most, float end, float middle, float other_end)
{
    return relief_maxf(fabsf(middle - (end + other_end) / 2), most);
}

void RELIEF_KERNEL(relief_tile_find_lifts)(const relief_terrain_tile *tile,
                                           float lifts[BLOCKS][BLOCKS])
{
    for (int y = 0; y < BLOCKS; y++) {
        float most[SQUARES] = {0};
        for (int b = y * BLOCK; b < (y + 1) * BLOCK; b += 2) {
            const float *south = tile->heights[b];
            const float *middle = tile->heights[b + 1];
            const float *north = tile->heights[b + 2];
#pragma omp simd
            for (ptrdiff_t k = 0; k < SQUARES; k++) {
                float sw = south[2 * k];
                float se = south[2 * k + 2];
                float nw = north[2 * k];
                float ne = north[2 * k + 2];
                bool northeast = ((k + b / 2) & 1) == 0;
                float lift = widen(most[k], sw, south[2 * k + 1], se);
                lift = widen(lift, nw, north[2 * k + 1], ne);
                lift = widen(lift, sw, middle[2 * k], nw);
                lift = widen(lift, se, middle[2 * k + 2], ne);
                most[k] = widen(lift, northeast ? sw : se, middle[2 * k + 1], northeast ? ne : nw);
            }
        }
        for (ptrdiff_t x = 0; x < BLOCKS; x++)
            lifts[y][x] = relief_maxf(relief_maxf(most[4 * x], most[4 * x + 1]),
                                      relief_maxf(most[4 * x + 2], most[4 * x + 3]));
    }
}
