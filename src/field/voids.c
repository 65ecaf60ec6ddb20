#include "field/voids.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/fill_near.h"

#include <math.h>
#include <stdatomic.h>

typedef struct search {
    const relief_field *field;
    relief_row_runs *voids;
    atomic_size_t samples;
} search;

static void count_runs(void *context, int first, int end, int worker)
{
    (void)worker;
    search *all = context;
    int width = all->field->width;
    for (int j = first; j < end; j++) {
        const float *row = relief_field_row(all->field, j);
        int runs = isnan(row[0]) ? 1 : 0;
        int samples = runs;
#pragma omp simd reduction(+ : runs, samples)
        for (int i = 1; i < width; i++) {
            runs += (isnan(row[i]) != 0) & !isnan(row[i - 1]);
            samples += isnan(row[i]) != 0;
        }
        all->voids->starts[j + 1] = (size_t)runs;
        all->samples += (size_t)samples;
    }
}

static void list_runs(void *context, int first, int end, int worker)
{
    (void)worker;
    const search *all = context;
    for (int j = first; j < end; j++) {
        const float *row = relief_field_row(all->field, j);
        int i = 0;
        for (size_t k = all->voids->starts[j]; k < all->voids->starts[j + 1]; k++) {
            while (!isnan(row[i]))
                i++;
            all->voids->runs[k].first = i;
            while (i < all->field->width && isnan(row[i]))
                i++;
            all->voids->runs[k].end = i;
        }
    }
}

bool relief_void_runs_find(relief_row_runs *voids, const relief_field *field, const relief_job *job,
                           relief_error *error)
{
    *voids = (relief_row_runs){.starts = relief_job_allocate_zeroed(job, (size_t)field->height + 1,
                                                                    sizeof(size_t), error)};
    if (!voids->starts)
        return false;
    search all = {field, voids, 0};
    relief_parallel_rows(job, NULL, field->width, field->height, count_runs, &all, NULL);
    voids->samples = all.samples;
    for (int j = 0; j < field->height; j++)
        voids->starts[j + 1] += voids->starts[j];
    voids->runs =
        relief_job_allocate(job, voids->starts[field->height], sizeof *voids->runs, error);
    if (voids->runs && voids->samples > 0)
        relief_parallel_rows(job, NULL, field->width, field->height, list_runs, &all, NULL);
    return voids->runs != NULL;
}

static void level_regions(relief_field *field, const relief_row_runs *voids, const size_t *roots,
                          const float *values, float *least)
{
    for (size_t k = 0; k < voids->starts[field->height]; k++)
        least[k] = INFINITY;
    for (int j = 0; j < field->height; j++, values += field->width)
        for (size_t k = voids->starts[j]; k < voids->starts[j + 1]; k++)
            for (int i = voids->runs[k].first; i < voids->runs[k].end; i++)
                least[roots[k]] = relief_minf(values[i], least[roots[k]]);
    for (int j = 0; j < field->height; j++)
        for (size_t k = voids->starts[j]; k < voids->starts[j + 1]; k++)
            for (int i = voids->runs[k].first; i < voids->runs[k].end; i++)
                relief_field_row(field, j)[i] = least[roots[k]];
}

bool relief_field_level_voids(relief_field *field, const float *values, const relief_job *job,
                              relief_error *error)
{
    relief_row_runs voids;
    size_t *roots = relief_void_runs_find(&voids, field, job, error)
                        ? relief_row_runs_join(&voids, field, false, job, error)
                        : NULL;
    float *least =
        roots ? relief_job_allocate(job, voids.starts[field->height], sizeof *least, error) : NULL;
    bool done = least != NULL;
    if (done)
        level_regions(field, &voids, roots, values, least);
    relief_free(least);
    relief_free(roots);
    relief_row_runs_release(&voids);
    return done;
}
