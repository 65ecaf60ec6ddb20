/* What the kernels that paint a canvas share. */
#ifndef RELIEF_SHADING_CANVAS_H
#define RELIEF_SHADING_CANVAS_H

#include "shading/placing.h"

#include <math.h>

static inline void relief_canvas_sample(relief_canvas *canvas, const relief_mipmap *mipmap,
                                        float zero, float *out)
{
    RELIEF_KERNEL(relief_mipmap_sample)(mipmap, &canvas->patch, zero, &canvas->window, out);
}

/* The same from no finer a level than this. */
static inline void relief_canvas_blur(relief_canvas *canvas, const relief_mipmap *mipmap, int level,
                                      float zero, float *out)
{
    relief_mipmap coarse = *mipmap;
    level = relief_mini(level, mipmap->level_count - 1);
    coarse.level_count -= level;
    for (int k = 0; k < coarse.level_count; k++)
        coarse.levels[k] = mipmap->levels[level + k];
    coarse.step_x *= 1 << level;
    coarse.step_y *= 1 << level;
    relief_canvas_sample(canvas, &coarse, zero, out);
}

/* The larger of a patch's steps. */
static inline double relief_canvas_step(const relief_canvas *canvas)
{
    return fmax(canvas->patch.step_x, canvas->patch.step_y);
}

/* Central differences. The outermost points take their neighbors'. */
static inline void relief_canvas_slopes(const relief_canvas *canvas, const float *restrict heights,
                                        float *restrict east, float *restrict north)
{
    float per_x = (float)(0.5 / canvas->patch.step_x);
    float per_y = (float)(0.5 / canvas->patch.step_y);
#pragma omp simd
    for (int k = PATCH_SIDE; k < PATCH_AREA - PATCH_SIDE; k++) {
        east[k] = (heights[k + 1] - heights[k - 1]) * per_x;
        north[k] = (heights[k + PATCH_SIDE] - heights[k - PATCH_SIDE]) * per_y;
    }
    for (int k = 0; k < PATCH_AREA; k += PATCH_SIDE) {
        east[k] = east[k + 1];
        east[k + PATCH_SIDE - 1] = east[k + PATCH_SIDE - 2];
    }
    enum { LAST_ROW = PATCH_AREA - PATCH_SIDE };
    FOR_LANES (k, PATCH_SIDE) {
        east[k] = east[k + PATCH_SIDE];
        north[k] = north[k + PATCH_SIDE];
        east[LAST_ROW + k] = east[LAST_ROW - PATCH_SIDE + k];
        north[LAST_ROW + k] = north[LAST_ROW - PATCH_SIDE + k];
    }
}

/* `start` plus the mask inputs at point k, each times its weight. */
static inline float relief_canvas_weigh_inputs(const relief_canvas *canvas, const float *weights,
                                               float start, int k)
{
    for (int d = 0; d < INPUT_COUNT; d++)
        start += weights[d] * canvas->mask_inputs[d][k];
    return start;
}

#endif
