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

enum { MOST_COLUMNS = (CELLS << 4) + 1 };

/* For each column of samples in a row of cells: the planes of the two triangles that it crosses,
 * and what it has met so far in its block. */
typedef struct columns {
    float south[MOST_COLUMNS], south_rise[MOST_COLUMNS];
    float north[MOST_COLUMNS], north_rise[MOST_COLUMNS];
    float crossing[MOST_COLUMNS]; /* The share of the way north at which it meets the diagonal. */
    float low[MOST_COLUMNS], high[MOST_COLUMNS], error[MOST_COLUMNS];
} columns;

/* It is inlined for each level, so that its inner loop has a fixed length. */
__attribute__((always_inline)) static inline void
lay_columns(columns *run, const relief_terrain_tile *tile, int b, int step)
{
    for (int a = 0; a < CELLS; a++) {
        float sw = tile->heights[b][a];
        float se = tile->heights[b][a + 1];
        float nw = tile->heights[b + 1][a];
        float ne = tile->heights[b + 1][a + 1];
        bool northeast = ((a + b) & 1) == 0;
#pragma omp simd
        for (int k = 0; k < step; k++) {
            float u = (float)k / (float)step;
            run->south[a * step + k] = relief_mixf(sw, se, u);
            run->north[a * step + k] = relief_mixf(nw, ne, u);
            run->south_rise[a * step + k] = northeast ? ne - se : nw - sw;
            run->north_rise[a * step + k] = northeast ? nw - sw : ne - se;
            run->crossing[a * step + k] = northeast ? u : 1 - u;
        }
    }
    int last = CELLS * step;
    run->south[last] = tile->heights[b][CELLS];
    run->north[last] = tile->heights[b + 1][CELLS];
    run->south_rise[last] = run->north_rise[last] = run->north[last] - run->south[last];
    run->crossing[last] = 0;
}

static inline void meet_row(columns *run, const float *samples, int count, float v)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float on_south = run->south[k] + v * run->south_rise[k];
        float on_north = run->north[k] - (1 - v) * run->north_rise[k];
        float gap = samples[k] - (v < run->crossing[k] ? on_south : on_north);
        run->error[k] = relief_maxf(fabsf(gap), run->error[k]);
        run->low[k] = relief_minf(samples[k], run->low[k]);
        run->high[k] = relief_maxf(samples[k], run->high[k]);
    }
}

static inline void end_blocks(relief_terrain_tile *tile, int y, const columns *run, int step)
{
    for (int x = 0; x < BLOCKS; x++) {
        relief_span span = {INFINITY, -INFINITY};
        float error = 0;
        for (int k = x * BLOCK * step; k <= (x + 1) * BLOCK * step; k++) {
            span.low = relief_minf(run->low[k], span.low);
            span.high = relief_maxf(run->high[k], span.high);
            error = relief_maxf(run->error[k], error);
        }
        tile->spans[y][x] = span;
        tile->errors[y][x] = error;
    }
}

__attribute__((always_inline)) static inline void subsample(relief_terrain_tile *tile, int step,
                                                            const float *samples, ptrdiff_t stride)
{
    for (ptrdiff_t b = 0; b <= CELLS; b++)
        for (ptrdiff_t a = 0; a <= CELLS; a++)
            tile->heights[b][a] = samples[(b * stride + a) * step];
    columns run;
    int count = CELLS * step + 1;
    for (int y = 0; y < BLOCKS; y++) {
        for (int k = 0; k < count; k++) {
            run.low[k] = INFINITY;
            run.high[k] = -INFINITY;
            run.error[k] = 0;
        }
        for (int b = y * BLOCK; b < (y + 1) * BLOCK; b++) {
            lay_columns(&run, tile, b, step);
            int rows = step + (b == (y + 1) * BLOCK - 1);
            for (int j = 0; j < rows; j++)
                meet_row(&run, samples + (b * step + j) * stride, count, (float)j / (float)step);
        }
        end_blocks(tile, y, &run, step);
    }
}

void RELIEF_KERNEL(relief_tile_subsample)(relief_terrain_tile *tile, int level,
                                          const float *samples, ptrdiff_t stride)
{
    if (level == 1)
        subsample(tile, 2, samples, stride);
    else if (level == 2)
        subsample(tile, 4, samples, stride);
    else if (level == 3)
        subsample(tile, 8, samples, stride);
    else
        subsample(tile, 16, samples, stride);
}
