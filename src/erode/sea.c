#include "erode/sea.h"

#include "base/scalar.h"

/* Voids stay: relief_maxf gives its second argument if either is NaN. */
void relief_sea_flood(relief_field *field, float sea)
{
    float *heights = field->heights;
    size_t count = relief_field_samples(field);
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        heights[k] = relief_maxf(sea, heights[k]);
}

void relief_sea_restore_bed(relief_field *field, const relief_field *before, float sea)
{
    float *heights = field->heights;
    const float *bed = before->heights;
    size_t count = relief_field_samples(field);
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        float surface = relief_maxf(sea, heights[k]);
        heights[k] = bed[k] < sea ? bed[k] + (surface - sea) : surface;
    }
}
