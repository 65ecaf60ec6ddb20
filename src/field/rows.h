/* Vector kernels over runs of heights. */
#ifndef RELIEF_FIELD_ROWS_H
#define RELIEF_FIELD_ROWS_H

#include "base/simd.h"

#include <relief/ray.h>

typedef struct relief_tally {
    float min, max; /* Of the valid heights, as is the sum. */
    double sum;
    size_t voids;
} relief_tally;

RELIEF_DECLARE_KERNEL(relief_tally, relief_heights_tally, (const float *heights, size_t count));

RELIEF_DECLARE_KERNEL(void, relief_heights_scale,
                      (float *heights, size_t count, double factor, double offset));

/* The lowest and highest valid height in each of a row of a pyramid's blocks, from a window of at
 * most one tile's `columns`, whose rows lie `stride` apart. */
RELIEF_DECLARE_KERNEL(void, relief_blocks_span,
                      (const float *heights, ptrdiff_t stride, int columns, int rows,
                       relief_span *spans));

#endif
