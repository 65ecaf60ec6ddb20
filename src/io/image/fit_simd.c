#include "io/image/fit.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

/* Gathering the corners is apart from blending them, which then takes whole vectors. */
void RELIEF_KERNEL(relief_image_blend)(const relief_image *image, const double *x, const double *y,
                                       int count, uint8_t *out)
{
    enum { RUN = RELIEF_FIT_RUN };
    int columns[RUN], rows[RUN];
    float across[RUN], down[RUN];
    int last_column = image->width - 1;
    int last_row = image->height - 1;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        double column = x[k] > 0 ? x[k] : 0;
        double row = y[k] > 0 ? y[k] : 0;
        column = column < last_column ? column : last_column;
        row = row < last_row ? row : last_row;
        columns[k] = (int)column;
        rows[k] = (int)row;
        across[k] = (float)(column - columns[k]);
        down[k] = (float)(row - rows[k]);
    }
    uint32_t corners[4][RUN];
    size_t stride = 4 * (size_t)image->width;
    for (int k = 0; k < count; k++) {
        const uint8_t *top =
            (const uint8_t *)image->pixels + (size_t)rows[k] * stride + 4 * (size_t)columns[k];
        const uint8_t *bottom = top + (rows[k] < last_row ? stride : 0);
        int next = columns[k] < last_column ? 4 : 0;
        memcpy(&corners[0][k], top, 4);
        memcpy(&corners[1][k], top + next, 4);
        memcpy(&corners[2][k], bottom, 4);
        memcpy(&corners[3][k], bottom + next, 4);
    }
    uint32_t blended[RUN] = {0};
    for (int shift = 0; shift < 32; shift += 8) {
#pragma omp simd
        for (int k = 0; k < count; k++) {
            float upper = relief_mixf((float)(int)(corners[0][k] >> shift & 255),
                                      (float)(int)(corners[1][k] >> shift & 255), across[k]);
            float lower = relief_mixf((float)(int)(corners[2][k] >> shift & 255),
                                      (float)(int)(corners[3][k] >> shift & 255), across[k]);
            blended[k] |= (uint32_t)(int)rintf(relief_mixf(upper, lower, down[k])) << shift;
        }
    }
    memcpy(out, blended, 4 * (size_t)count);
}
