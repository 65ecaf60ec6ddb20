#include "generate/sampler.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

enum { BAND_ROWS = 128 };

typedef struct filling {
    const relief_sampler *sampler;
    relief_field *field;
    char *scratch; /* The sampler's, for each worker. */
} filling;

static void fill_band(void *context, int band, int worker)
{
    const filling *all = context;
    int first = band * BAND_ROWS;
    int rows = relief_mini(all->field->height - first, BAND_ROWS);
    relief_patch patch = {
        0, {0, first, all->field->width, rows}, relief_field_row(all->field, first)};
    all->sampler->fill(all->sampler->plan, &patch,
                       all->scratch + (size_t)worker * all->sampler->scratch_bytes);
}

bool relief_sampler_fill(const relief_sampler *sampler, relief_field *field, const char *stage,
                         const relief_job *job, relief_error *error)
{
    filling all = {
        sampler, field,
        relief_job_allocate(job, (size_t)relief_job_threads(job), sampler->scratch_bytes, error)};
    int bands = (field->height + BAND_ROWS - 1) / BAND_ROWS;
    bool done = all.scratch && relief_parallel_stage(job, stage, bands, fill_band, &all, error);
    relief_free(all.scratch);
    return done;
}
