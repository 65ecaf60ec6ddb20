#include "field/regrid.h"

#include <relief/resample.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "field/create.h"

#include <math.h>

relief_field *relief_regrid_coarser(const relief_field *like, double cell, bool wrap,
                                    const relief_job *job, relief_error *error)
{
    int last = wrap ? 0 : 1;
    double across = (like->width - last) * like->cell_x;
    double up = (like->height - last) * like->cell_y;
    int width = (int)fmin(fmax(round(across / cell), 2) + last, like->width);
    int height = (int)fmin(fmax(round(up / cell), 2) + last, like->height);
    return relief_job_create_field(job, width, height, across / (width - last),
                                   up / (height - last), error);
}

bool relief_regrid(const relief_field *source, relief_field *target, bool wrap,
                   const relief_job *job, relief_error *error)
{
    double last = wrap ? 0 : 1;
    relief_sampling sampling = {0, 0, (source->width - last) / (target->width - last),
                                (source->height - last) / (target->height - last), wrap};
    return relief_field_resample_into(source, target, sampling, job, error);
}

typedef struct softening {
    const relief_field *field;
    relief_field across; /* Softened along its rows. */
    bool wrap;
} softening;

/* The weights of a cubic B-spline, in a form that leaves level ground exactly as it is. */
static inline float soft(float before, float own, float after)
{
    return own + ((before - own) + (after - own)) * (1.0F / 6);
}

static void soften_across(void *context, int first, int end, int worker)
{
    (void)worker;
    const softening *all = context;
    int last = all->field->width - 1;
    for (int y = first; y < end; y++) {
        const float *row = relief_field_row(all->field, y);
        float *out = relief_field_row(&all->across, y);
#pragma omp simd
        for (int x = 1; x < last; x++)
            out[x] = soft(row[x - 1], row[x], row[x + 1]);
        out[0] = all->wrap ? soft(row[last], row[0], row[1]) : row[0];
        out[last] = all->wrap ? soft(row[last - 1], row[last], row[0]) : row[last];
    }
}

static void soften_up(void *context, int first, int end, int worker)
{
    (void)worker;
    const softening *all = context;
    int height = all->field->height;
    for (int y = first; y < end; y++) {
        int step = all->wrap || (y > 0 && y < height - 1);
        const float *south = relief_field_row(&all->across, (y - step + height) % height);
        const float *row = relief_field_row(&all->across, y);
        const float *north = relief_field_row(&all->across, (y + step) % height);
        float *out = relief_field_row(all->field, y);
#pragma omp simd
        for (int x = 0; x < all->field->width; x++)
            out[x] = soft(south[x], row[x], north[x]);
    }
}

bool relief_soften(relief_field *field, bool wrap, const relief_job *job, relief_error *error)
{
    softening all = {field, *field, wrap};
    all.across.heights =
        relief_job_allocate(job, relief_field_samples(field), sizeof(float), error);
    if (!all.across.heights)
        return false;
    relief_parallel_rows(job, NULL, field->width, field->height, soften_across, &all, NULL);
    relief_parallel_rows(job, NULL, field->width, field->height, soften_up, &all, NULL);
    relief_free(all.across.heights);
    return true;
}
