/* Vector kernels over a row of a COG's tile. It has `count` heights, and padding after them. */
#ifndef RELIEF_IO_COG_ROWS_H
#define RELIEF_IO_COG_ROWS_H

#include "base/simd.h"

/* TIFF's predictor 2, on heights rounded to 16 bits. Returns whether the rounding changed none. */
RELIEF_DECLARE_KERNEL(bool, relief_cog_predict_integers,
                      (const float *heights, int count, uint8_t *stored));

/* Its predictor 3. */
RELIEF_DECLARE_KERNEL(void, relief_cog_predict_floats,
                      (const float *heights, int count, uint8_t *stored));

/* The mean of the valid heights in each 2×2. An odd last column stands alone. */
RELIEF_DECLARE_KERNEL(void, relief_cog_halve,
                      (const float *north, const float *south, int count, float *halved));

#endif
