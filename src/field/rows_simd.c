#include "field/rows.h"

#include "base/scalar.h"
#include "field/pyramid.h"

#include <math.h>

enum { LANES = 32 }; /* Fixed, so that every instruction set adds in the same order. */

typedef struct lanes {
    float min[LANES], max[LANES];
    double sum[LANES];
    uint32_t voids[LANES];
} lanes;

static inline void tally_lanes(lanes *all, const float *heights, size_t count)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        float height = heights[k];
        all->min[k] = relief_minf(height, all->min[k]);
        all->max[k] = relief_maxf(height, all->max[k]);
        all->sum[k] += isnan(height) ? 0.0F : height;
        all->voids[k] += isnan(height) ? 1 : 0;
    }
}

relief_tally RELIEF_KERNEL(relief_heights_tally)(const float *heights, size_t count)
{
    lanes all = {0};
    for (int k = 0; k < LANES; k++) {
        all.min[k] = INFINITY;
        all.max[k] = -INFINITY;
    }
    size_t at = 0;
    for (; at + LANES <= count; at += LANES)
        tally_lanes(&all, heights + at, LANES);
    tally_lanes(&all, heights + at, count - at);

    relief_tally total = {INFINITY, -INFINITY, 0, 0};
    for (int k = 0; k < LANES; k++) {
        total.min = relief_minf(all.min[k], total.min);
        total.max = relief_maxf(all.max[k], total.max);
        total.sum += all.sum[k];
        total.voids += all.voids[k];
    }
    return total;
}

void RELIEF_KERNEL(relief_heights_scale)(float *heights, size_t count, double factor, double offset)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        heights[k] = (float)(heights[k] * factor + offset);
}

static inline void widen_columns(float *low, float *high, const float *heights, ptrdiff_t stride,
                                 int columns, int rows)
{
    for (int row = 0; row < rows; row++) {
#pragma omp simd
        for (int k = 0; k < columns; k++) {
            low[k] = relief_minf(heights[row * stride + k], low[k]);
            high[k] = relief_maxf(heights[row * stride + k], high[k]);
        }
    }
}

void RELIEF_KERNEL(relief_blocks_span)(const float *heights, ptrdiff_t stride, int columns,
                                       int rows, relief_span *spans)
{
    enum { BLOCK = 1 << RELIEF_BLOCK_SHIFT, SIDE = RELIEF_TILE_CELLS + 1 };
    float low[SIDE];
    float high[SIDE];
    for (int k = 0; k < SIDE; k++) {
        low[k] = INFINITY;
        high[k] = -INFINITY;
    }
    /* The usual width is worth a loop of fixed length. */
    if (columns == SIDE)
        widen_columns(low, high, heights, stride, SIDE, rows);
    else
        widen_columns(low, high, heights, stride, columns, rows);
    for (int first = 0; first < columns - 1; first += BLOCK) {
        relief_span span = {low[first], high[first]};
        for (int k = first + 1; k <= first + BLOCK; k++)
            span = relief_span_join(span, (relief_span){low[k], high[k]});
        *spans = span;
        spans += RELIEF_TILE_BLOCKS;
    }
}
