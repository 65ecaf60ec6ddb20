/* Vector kernels of resampling. A tap that is NaN, a void or off the map, is left out. */
#ifndef RELIEF_FIELD_RESAMPLE_ROWS_H
#define RELIEF_FIELD_RESAMPLE_ROWS_H

#include "base/simd.h"

/* Between rows[1] and rows[2], `share` of the way. */
RELIEF_DECLARE_KERNEL(void, relief_interpolate_rows,
                      (const float *const rows[4], float share, int count, float *out));

/* Output k lies shares[k] of the way from row[firsts[k] + 1] to the next. */
RELIEF_DECLARE_KERNEL(void, relief_interpolate_along,
                      (const float *row, const int *firsts, const float *shares, int count,
                       float *out));

/* The mean of `taps` rows, under weights that are `pitch` apart. */
RELIEF_DECLARE_KERNEL(void, relief_average_rows,
                      (const float *const *rows, const float *weights, size_t pitch, int taps,
                       int count, float *out));

/* Output k is the mean of row[firsts[k] + t] under weights[t × pitch + k]. */
RELIEF_DECLARE_KERNEL(void, relief_average_along,
                      (const float *row, const int *firsts, const float *weights, size_t pitch,
                       int taps, int count, float *out));

#endif
