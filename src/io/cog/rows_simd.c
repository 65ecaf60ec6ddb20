#include "io/cog/rows.h"

#include "base/scalar.h"
#include "io/cog/cog.h"

#include <math.h>
#include <string.h>

enum { SIDE = RELIEF_COG_SIDE };

bool RELIEF_KERNEL(relief_cog_predict_integers)(const float *heights, int count, uint8_t *stored)
{
    uint16_t levels[1 + SIDE];
    levels[0] = 0;
    int changed = 0;
#pragma omp simd reduction(| : changed)
    for (int k = 0; k < count; k++) {
        bool missing = isnan(heights[k]);
        float height = missing ? 0 : heights[k];
        int level = (int)rintf(relief_clampf(height, -INT16_MAX, INT16_MAX));
        changed |= (float)level != height;
        levels[1 + k] = (uint16_t)(missing ? INT16_MIN : level);
    }
    uint16_t *rises = (uint16_t *)stored;
#pragma omp simd
    for (int k = 0; k < count; k++)
        rises[k] = (uint16_t)(levels[1 + k] - levels[k]);
    memset(rises + count, 0, (size_t)(SIDE - count) * sizeof *rises);
    return !changed;
}

/* The floats' most significant bytes, then their next, and so on, each less the byte before it. */
void RELIEF_KERNEL(relief_cog_predict_floats)(const float *heights, int count, uint8_t *stored)
{
    uint32_t bits[SIDE] = {0};
    memcpy(bits, heights, (size_t)count * sizeof *bits);
    uint8_t bytes[1 + sizeof bits];
    bytes[0] = 0;
    for (int plane = 0; plane < 4; plane++) {
#pragma omp simd
        for (int k = 0; k < SIDE; k++)
            bytes[1 + plane * SIDE + k] = (uint8_t)(bits[k] >> (24 - 8 * plane));
    }
#pragma omp simd
    for (size_t k = 0; k < sizeof bits; k++)
        stored[k] = (uint8_t)(bytes[1 + k] - bytes[k]);
}

static inline float or_zero(float height)
{
    return isnan(height) ? 0 : height;
}

static inline float valid_mean(float a, float b, float c, float d)
{
    int valid = !isnan(a) + !isnan(b) + !isnan(c) + !isnan(d);
    float mean = ((or_zero(a) + or_zero(b)) + (or_zero(c) + or_zero(d))) / (float)valid;
    return valid > 0 ? mean : NAN;
}

void RELIEF_KERNEL(relief_cog_halve)(const float *north, const float *south, int count,
                                     float *halved)
{
    size_t pairs = (size_t)count / 2;
#pragma omp simd
    for (size_t k = 0; k < pairs; k++)
        halved[k] = valid_mean(north[2 * k], north[2 * k + 1], south[2 * k], south[2 * k + 1]);
    if (count % 2 == 1)
        halved[pairs] = valid_mean(north[count - 1], NAN, south[count - 1], NAN);
}
