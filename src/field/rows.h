/* Vector kernels over runs of heights. */
#ifndef RELIEF_FIELD_ROWS_H
#define RELIEF_FIELD_ROWS_H

#include "base/scalar.h"
#include "base/simd.h"

#include <relief/ray.h>

#include <math.h>

typedef struct relief_tally {
    float min, max; /* Of the valid heights, as is the sum. */
    double sum;
    size_t voids;
} relief_tally;

static inline relief_tally relief_tally_join(relief_tally a, relief_tally b)
{
    return (relief_tally){relief_minf(b.min, a.min), relief_maxf(b.max, a.max), a.sum + b.sum,
                          a.voids + b.voids};
}

/* Of no heights. */
#define RELIEF_NO_TALLY ((relief_tally){INFINITY, -INFINITY, 0, 0})

static inline relief_field_stats relief_tally_stats(relief_tally total, size_t samples)
{
    if (total.voids == samples)
        return (relief_field_stats){NAN, NAN, NAN, samples};
    return (relief_field_stats){total.min, total.max, total.sum / (double)(samples - total.voids),
                                total.voids};
}

RELIEF_BEGIN_API

RELIEF_DECLARE_KERNEL(relief_tally, relief_heights_tally, (const float *heights, size_t count));

RELIEF_DECLARE_KERNEL(void, relief_heights_scale,
                      (float *heights, size_t count, double factor, double offset));

RELIEF_END_API

/* The lowest and highest valid height in each of a row of a pyramid's blocks, from a window of at
 * most one tile's `columns`, whose rows lie `stride` apart. */
RELIEF_DECLARE_KERNEL(void, relief_blocks_span,
                      (const float *heights, ptrdiff_t stride, int columns, int rows,
                       relief_span *spans));

#endif
