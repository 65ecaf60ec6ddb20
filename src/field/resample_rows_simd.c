/* The cubic is Catmull-Rom's with its slopes limited as in Fritsch and Carlson, "Monotone Piecewise
 * Cubic Interpolation" (1980), so that it stays between the two samples that it joins. */
#include "field/resample_rows.h"

#include "base/scalar.h"

#include <math.h>

enum { RUN = 256 };

static inline float limited_slope(float outer, float inner)
{
    outer = isnan(outer) ? inner : outer;
    float low = 3 * relief_minf(relief_maxf(outer, inner), 0);
    float high = 3 * relief_maxf(relief_minf(outer, inner), 0);
    return relief_clampf(0.5F * (outer + inner), low, high);
}

static inline float interpolate(float before, float from, float to, float after, float share)
{
    float rise = to - from;
    float start = limited_slope(from - before, rise);
    float end = limited_slope(after - to, rise);
    float curve =
        from +
        share * (start + share * (3 * rise - 2 * start - end + share * (start + end - 2 * rise)));
    curve = relief_clampf(curve, relief_minf(from, to), relief_maxf(from, to));
    float nearest = share < 0.5F ? from : to;
    return isnan(rise) ? nearest : curve;
}

void RELIEF_KERNEL(relief_interpolate_rows)(const float *const rows[4], float share, int count,
                                            float *out)
{
    const float *before = rows[0];
    const float *from = rows[1];
    const float *to = rows[2];
    const float *after = rows[3];
#pragma omp simd
    for (int k = 0; k < count; k++)
        out[k] = interpolate(before[k], from[k], to[k], after[k], share);
}

void RELIEF_KERNEL(relief_interpolate_along)(const float *row, const int *firsts,
                                             const float *shares, int count, float *out)
{
#pragma omp simd
    for (int k = 0; k < count; k++)
        out[k] = interpolate(row[firsts[k]], row[firsts[k] + 1], row[firsts[k] + 2],
                             row[firsts[k] + 3], shares[k]);
}

typedef struct means {
    float sum[RUN], weight[RUN], low[RUN], high[RUN];
} means;

static inline void clear(means *all)
{
    for (int k = 0; k < RUN; k++) {
        all->sum[k] = all->weight[k] = 0;
        all->low[k] = INFINITY;
        all->high[k] = -INFINITY;
    }
}

static inline void add(means *all, int k, float height, float weight)
{
    bool counts = !isnan(height) & (weight != 0);
    all->sum[k] += counts ? height * weight : 0;
    all->weight[k] += counts ? weight : 0;
    all->low[k] = relief_minf(counts ? height : INFINITY, all->low[k]);
    all->high[k] = relief_maxf(counts ? height : -INFINITY, all->high[k]);
}

static inline void finish(const means *all, int count, float *out)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float mean = relief_clampf(all->sum[k] / all->weight[k], all->low[k], all->high[k]);
        out[k] = all->weight[k] >= 0.5F ? mean : NAN;
    }
}

void RELIEF_KERNEL(relief_average_rows)(const float *const *rows, const float *weights,
                                        size_t pitch, int taps, int count, float *out)
{
    for (int first = 0; first < count; first += RUN) {
        int length = relief_mini(RUN, count - first);
        means all;
        clear(&all);
        for (int tap = 0; tap < taps; tap++) {
            const float *heights = rows[tap] + first;
            float weight = weights[(size_t)tap * pitch];
            if (weight == 0)
                continue;
#pragma omp simd
            for (int k = 0; k < length; k++)
                add(&all, k, heights[k], weight);
        }
        finish(&all, length, out + first);
    }
}

void RELIEF_KERNEL(relief_average_along)(const float *row, const int *firsts, const float *weights,
                                         size_t pitch, int taps, int count, float *out)
{
    for (int first = 0; first < count; first += RUN) {
        int length = relief_mini(RUN, count - first);
        const int *starts = firsts + first;
        means all;
        clear(&all);
        for (int tap = 0; tap < taps; tap++) {
            const float *shares = weights + (size_t)tap * pitch + first;
#pragma omp simd
            for (int k = 0; k < length; k++)
                add(&all, k, row[starts[k] + tap], shares[k]);
        }
        finish(&all, length, out + first);
    }
}
