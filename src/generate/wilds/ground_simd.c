/* A block's points, a batch at a time, from their places to their metres. */
#include "generate/wilds/ground.h"

#include <math.h>

#define FLOOR_EDGE 0.008F /* The height over which a valley's floor rounds into its sides. */
#define APRON 0.12F       /* The same for sediment, as a share of its depth. */
#define IMPRINT 0.07F     /* The share of the buried landscape that a plain still shows. */
/* The landscape is scaled by this at its foot, and by more higher up, so that peaks are steepest.
 */
#define FOOT_SCALE 0.85F
#define SCALE_GAIN 0.16F

/* What the ends of the range stand for. Heights are eased from EASED of the way to them. */
#define HIGHEST 3.5F
#define DEEPEST 0.5F
#define EASED 0.8F

static void place_points(relief_wilds_block *block, int first_row, int rows)
{
    const int dropped = 32 - RELIEF_WILDS_PLACE_BITS;
    relief_wilds_batch *batch = &block->batch;
    int width = block->columns.count;
    int count = relief_wilds_padded(width);
    for (int row = 0; row < rows; row++) {
        uint32_t y = (uint32_t)(block->rows.places[first_row + row] >> dropped);
#pragma omp simd
        for (int k = 0; k < count; k++) {
            batch->x[row * width + k] = (uint32_t)(block->columns.places[k] >> dropped);
            batch->y[row * width + k] = y;
        }
    }
}

/* How far `height` is above `level`, rounded by `edge` and never quite 0. */
static inline float rise_over(float height, float level, float edge)
{
    float over = height - level;
    return 0.5F * (over + sqrtf(over * over + edge * edge));
}

static void set_in_regions(relief_wilds_batch *batch, int count)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float sediment = batch->region[RELIEF_REGION_SEDIMENT][k];
        float filled = batch->floor[k] + rise_over(batch->height[k], batch->floor[k], FLOOR_EDGE);
        float exposed = rise_over(filled, sediment, FLOOR_EDGE + APRON * fabsf(sediment));
        exposed += relief_minf(sediment, 0);
        float shown = relief_mixf(exposed * (FOOT_SCALE + SCALE_GAIN * exposed), filled, IMPRINT);
        batch->height[k] = batch->region[RELIEF_REGION_BASE][k] + batch->swell[k] +
                           batch->region[RELIEF_REGION_UPLIFT][k] * shown;
    }
}

static void bring_to_metres(const relief_wilds_ground *ground, float *heights, int count)
{
    float low = ground->low;
    float shore = ground->shore;
    float high = ground->high;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        bool dry = heights[k] > 0;
        float share = heights[k] * (dry ? 1 / HIGHEST : -1 / DEEPEST);
        float excess = relief_maxf(share - EASED, 0);
        float eased = share - excess * excess / (excess + (1 - EASED));
        heights[k] = relief_clampf(relief_mixf(shore, dry ? high : low, eased), low, high);
    }
}

void RELIEF_KERNEL(relief_wilds_shape)(const relief_wilds_ground *ground, relief_wilds_block *block,
                                       float *heights, size_t stride)
{
    for (int k = 0; k < RELIEF_WILDS_WINDOW; k++)
        block->reaches[k].row = -1;
    relief_wilds_batch *batch = &block->batch;
    memset(batch, 0, sizeof *batch); /* For the lanes past the last point. */
    int width = block->columns.count;
    int most_rows = RELIEF_WILDS_BATCH / width;
    for (int first = 0; first < block->rows.count; first += most_rows) {
        int rows = relief_mini(block->rows.count - first, most_rows);
        int count = relief_wilds_padded(rows * width);
        place_points(block, first, rows);
        RELIEF_KERNEL(relief_wilds_bend)(ground, batch, count);
        for (int row = 0; row < rows; row++)
            RELIEF_KERNEL(relief_wilds_raise_valleys)(block, first + row, row * width);
        RELIEF_KERNEL(relief_wilds_cut_gullies)(ground, batch, count);
        set_in_regions(batch, count);
        bring_to_metres(ground, batch->height, count);
        for (int row = 0; row < rows; row++)
            memcpy(heights + (size_t)(first + row) * stride, batch->height + (ptrdiff_t)row * width,
                   (size_t)width * sizeof *heights);
    }
}
