/* Resampling, one axis at a time. An axis that shrinks fits a line to the samples under a tent as
 * wide as two new cells: in the open that is their weighted mean, and at an edge, where the tent is
 * cut off, it still keeps a slope from creeping. */
#include <relief/resample.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/resample_rows.h"
#include "field/size.h"

#include <math.h>
#include <string.h>

enum { CUBIC_TAPS = 4, BAND_ROWS = 32 };

relief_field *relief_job_crop_field(const relief_job *job, const relief_field *field, int i, int j,
                                    int width, int height, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    if (i < 0 || j < 0 || width > field->width - i || height > field->height - j) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT,
                    "a window of %dx%d at %d,%d is not within %dx%d samples", width, height, i, j,
                    field->width, field->height);
        return NULL;
    }
    relief_field *part =
        relief_job_create_field(job, width, height, field->cell_x, field->cell_y, error);
    relief_place local = {.step_x = field->cell_x, .step_y = field->cell_y};
    if (!part ||
        !relief_place_copy(&part->place, field->place.step_x > 0 ? &field->place : &local, error)) {
        relief_field_destroy(part);
        return NULL;
    }
    part->place.x += i * part->place.step_x;
    part->place.y += j * part->place.step_y;
    for (int row = 0; row < height; row++)
        memcpy(relief_field_row(part, row), relief_field_row(field, j + row) + i,
               (size_t)width * sizeof(float));
    return part;
}

relief_field *relief_field_crop(const relief_field *field, int i, int j, int width, int height,
                                relief_error *error)
{
    return relief_job_crop_field(NULL, field, i, j, width, height, error);
}

typedef struct axis {
    int sources, count;
    bool wrap, shrinks;
    int taps;       /* No tap lies more than this many samples off either end. */
    int *firsts;    /* Of each output's taps. */
    float *weights; /* taps × count if it shrinks; otherwise each output's share of its cell. */
} axis;

static double tent(const axis *line, int tap, double at, double radius)
{
    bool exists = line->wrap || (tap >= 0 && tap < line->sources);
    return exists ? fmax(1 - fabs(tap - at) / radius, 0) : 0;
}

static void weigh(axis *line, int k, double at, double radius)
{
    int first = line->firsts[k] = (int)floor(at - radius) + 1;
    double moments[3] = {0};
    for (int tap = first; tap < first + line->taps; tap++) {
        double weight = tent(line, tap, at, radius);
        moments[0] += weight;
        moments[1] += weight * (tap - at);
        moments[2] += weight * (tap - at) * (tap - at);
    }
    double determinant = moments[0] * moments[2] - moments[1] * moments[1];
    for (int tap = first; tap < first + line->taps; tap++) {
        double fit = determinant > 1e-12 ? (moments[2] - moments[1] * (tap - at)) / determinant
                                         : 1 / moments[0];
        line->weights[(size_t)(tap - first) * (size_t)line->count + (size_t)k] =
            (float)(tent(line, tap, at, radius) * fit);
    }
}

static bool plan_axis(axis *line, double start, double step, const relief_job *job,
                      relief_error *error)
{
    if (!(step > 0 && isfinite(start + step * line->count)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a sampling's steps must be above zero");
    double radius = fmin(step, line->sources);
    line->shrinks = step > 1 + 1e-9;
    line->taps = line->shrinks ? (int)ceil(2 * radius) : CUBIC_TAPS;
    line->firsts = relief_job_allocate(job, (size_t)line->count, sizeof(int), error);
    line->weights = relief_job_allocate(
        job, (size_t)line->count, (line->shrinks ? (size_t)line->taps : 1) * sizeof(float), error);
    if (!line->firsts || !line->weights)
        return false;
    for (int k = 0; k < line->count; k++) {
        double at = start + k * step;
        at = fabs(at - round(at)) < 1e-9 ? round(at) : at;
        at = line->wrap ? at - floor(at / line->sources) * line->sources : at;
        at = fmin(fmax(at, 0), line->sources - !line->wrap);
        if (line->shrinks) {
            weigh(line, k, at, radius);
        } else {
            line->firsts[k] = (int)at - 1;
            line->weights[k] = (float)(at - floor(at));
        }
    }
    return true;
}

/* The sample that a tap stands for, or -1. */
static int source_of(const axis *line, int tap)
{
    if (line->wrap)
        return relief_wrap_index(tap, line->sources);
    return tap >= 0 && tap < line->sources ? tap : -1;
}

typedef struct resampling {
    const relief_field *source;
    relief_field *target;
    const relief_job *job;
    axis x, y;
    float *nothing; /* A source's row of NaN. */
    float *floats;  /* For each worker: a source's row with margins, then four of the target's. */
    size_t floats_each;
    const float **pointers; /* For each worker: y.taps. */
} resampling;

static const float *source_row(const resampling *all, int tap)
{
    int j = source_of(&all->y, tap);
    return j < 0 ? all->nothing : relief_field_row(all->source, j);
}

/* `row` has margins, which this fills. */
static void resample_along(const resampling *all, float *row, float *out)
{
    const axis *x = &all->x;
    for (int k = 1; k <= x->taps; k++) {
        row[-k] = x->wrap ? row[source_of(x, -k)] : NAN;
        row[x->sources - 1 + k] = x->wrap ? row[source_of(x, k - 1)] : NAN;
    }
    if (x->shrinks)
        RELIEF_PICK_KERNEL(all->job, relief_average_along)
    (row, x->firsts, x->weights, x->taps, x->count, out);
    else RELIEF_PICK_KERNEL(all->job, relief_interpolate_along)(row, x->firsts, x->weights,
                                                                x->count, out);
}

/* Work along a row needs gathers, so it is done on whichever side has fewer rows. */
static void resample_band(void *context, int band, int worker)
{
    const resampling *all = context;
    const axis *y = &all->y;
    int width = all->target->width;
    float *row = all->floats + (size_t)worker * all->floats_each + all->x.taps;
    float *ring = row + all->x.sources + all->x.taps;
    const float **rows = all->pointers + (size_t)worker * (size_t)y->taps;
    int held[CUBIC_TAPS] = {-2, -2, -2, -2};
    for (int j = band * BAND_ROWS; j < relief_mini((band + 1) * BAND_ROWS, y->count); j++) {
        float *out = relief_field_row(all->target, j);
        if (y->shrinks) {
            for (int tap = 0; tap < y->taps; tap++)
                rows[tap] = source_row(all, y->firsts[j] + tap);
            RELIEF_PICK_KERNEL(all->job, relief_average_rows)
            (rows, y->weights + j, (size_t)y->count, y->taps, all->x.sources, row);
            resample_along(all, row, out);
            continue;
        }
        for (int tap = y->firsts[j]; tap < y->firsts[j] + CUBIC_TAPS; tap++) {
            int slot = (tap + CUBIC_TAPS) % CUBIC_TAPS;
            float *kept = ring + (size_t)slot * (size_t)width;
            if (held[slot] != tap) {
                memcpy(row, source_row(all, tap), (size_t)all->x.sources * sizeof(float));
                resample_along(all, row, kept);
            }
            held[slot] = tap;
            rows[tap - y->firsts[j]] = kept;
        }
        RELIEF_PICK_KERNEL(all->job, relief_interpolate_rows)(rows, y->weights[j], width, out);
    }
}

static bool allocate_scratch(resampling *all, relief_error *error)
{
    size_t threads = (size_t)relief_job_threads(all->job);
    all->floats_each =
        (size_t)all->x.sources + 2 * (size_t)all->x.taps + CUBIC_TAPS * (size_t)all->x.count;
    all->floats = relief_job_allocate(all->job, threads * all->floats_each, sizeof(float), error);
    all->pointers =
        relief_job_allocate(all->job, threads * (size_t)all->y.taps, sizeof(float *), error);
    all->nothing = relief_job_allocate(all->job, (size_t)all->x.sources, sizeof(float), error);
    for (int i = 0; all->nothing && i < all->x.sources; i++)
        all->nothing[i] = NAN;
    return all->floats && all->pointers && all->nothing;
}

bool relief_field_resample_into(const relief_field *source, relief_field *target,
                                relief_sampling sampling, const relief_job *job,
                                relief_error *error)
{
    if (!relief_field_check(source, error) || !relief_field_check(target, error))
        return false;
    relief_job pinned = relief_job_pin(job);
    resampling all = {
        .source = source,
        .target = target,
        .job = &pinned,
        .x = {.sources = source->width, .count = target->width, .wrap = sampling.wrap},
        .y = {.sources = source->height, .count = target->height, .wrap = sampling.wrap}};
    bool done =
        plan_axis(&all.x, sampling.x, sampling.step_x, job, error) &&
        plan_axis(&all.y, sampling.y, sampling.step_y, job, error) &&
        allocate_scratch(&all, error) &&
        relief_parallel_stage(&pinned, "resampling", (target->height + BAND_ROWS - 1) / BAND_ROWS,
                              resample_band, &all, error);
    relief_free(all.x.firsts);
    relief_free(all.x.weights);
    relief_free(all.y.firsts);
    relief_free(all.y.weights);
    relief_free(all.nothing);
    relief_free(all.floats);
    relief_free(all.pointers);
    return done;
}

relief_field *relief_field_resample(const relief_field *field, int width, int height,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_sampling sampling = {.step_x = (field->width - 1) / fmax(width - 1.0, 1),
                                .step_y = (field->height - 1) / fmax(height - 1.0, 1)};
    relief_field *result =
        relief_job_create_field(job, width, height, field->cell_x * sampling.step_x,
                                field->cell_y * sampling.step_y, error);
    if (!result || !relief_place_copy(&result->place, &field->place, error) ||
        !relief_field_resample_into(field, result, sampling, job, error)) {
        relief_field_destroy(result);
        return NULL;
    }
    result->place.step_x *= sampling.step_x;
    result->place.step_y *= sampling.step_y;
    return result;
}

void relief_field_fit_size(const relief_field *field, const int size[2], int *width, int *height)
{
    double scale =
        size[0] > 0 ? (size[0] - 1.0) / (relief_maxi(field->width, field->height) - 1) : 1;
    *width = size[1] > 0 ? size[0] : relief_maxi((int)lround((field->width - 1) * scale) + 1, 2);
    *height = size[1] > 0 ? size[1] : relief_maxi((int)lround((field->height - 1) * scale) + 1, 2);
}
