/* A sample is a spike if a square ring around it lies wholly far below it, or wholly far above. Any
 * cliff or ridge crosses every such ring, and so is left alone. */
#include <relief/repair.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/voids.h"

#include <math.h>
#include <stdatomic.h>

enum { WIDEST_RING = 3, PASSES = 3, PROBED_ROWS = 128, WORD = 64 };

/* A spike stands out by this many times the span of its ring, and of the terrain's usual change
 * from one sample to the next. */
#define RING_SPANS 2.0F
#define USUAL_CHANGES 8.0

typedef struct search {
    const relief_field *field;
    float least, low, high;
    uint64_t *marks; /* A bit a sample; each row starts a word. */
    size_t row_words;
    atomic_size_t count;
} search;

relief_despike_options relief_despike_defaults(void)
{
    return (relief_despike_options){.limits = {-INFINITY, INFINITY}};
}

static bool is_ground(const search *all, float height)
{
    return height > all->low && height < all->high;
}

static double usual_change(const search *all)
{
    const relief_field *field = all->field;
    double sum = 0;
    double count = 0;
    for (int j = 1; j < field->height; j += field->height / PROBED_ROWS + 1) {
        const float *row = relief_field_row(field, j);
        const float *south = relief_field_row(field, j - 1);
        for (int i = 1; i < field->width; i++) {
            if (is_ground(all, row[i]) && is_ground(all, row[i - 1]) && is_ground(all, south[i])) {
                sum += sqrtf(fabsf(row[i] - row[i - 1]) + fabsf(row[i] - south[i]));
                count++;
            }
        }
    }
    /* Square roots keep the spikes themselves from counting for much. */
    return count > 0 ? (sum / count) * (sum / count) / 2 : 0;
}

typedef struct ring {
    float low, high; /* Of the heights times a sign. */
    int count;
} ring;

static ring measure_ring(const search *all, int i, int j, int radius, float sign)
{
    const relief_field *field = all->field;
    ring found = {INFINITY, -INFINITY, 0};
    for (int y = relief_maxi(j - radius, 0); y <= j + radius && y < field->height; y++) {
        const float *row = relief_field_row(field, y);
        for (int x = i - radius; x <= i + radius; x += abs(y - j) == radius ? 1 : 2 * radius) {
            if (x >= 0 && x < field->width && is_ground(all, row[x])) {
                found.low = relief_minf(row[x] * sign, found.low);
                found.high = relief_maxf(row[x] * sign, found.high);
                found.count++;
            }
        }
    }
    return found;
}

static bool stands_out(const search *all, int i, int j, int radius, float sign)
{
    ring inner = measure_ring(all, i, j, radius, sign);
    float excess = relief_field_row(all->field, j)[i] * sign - inner.high;
    float spans = RING_SPANS * (float)radius;
    if (inner.count <= 2 * radius ||
        !(excess > all->least && excess > spans * (inner.high - inner.low)))
        return false;
    /* The ground under a sharp summit goes on falling. A ring that voids or an edge break may hide
     * a slope, so then all of the next one counts. */
    ring outer = measure_ring(all, i, j, radius + 1, sign);
    float fall = inner.high - (inner.count < 8 * radius ? outer.low : outer.high);
    return outer.count == 0 || excess > spans * fall;
}

static bool is_spike(const search *all, const float *row, int i, int j)
{
    if (!is_ground(all, row[i]))
        return !isnan(row[i]);
    for (int radius = 1; radius <= WIDEST_RING; radius++) {
        float west = i >= radius ? row[i] - row[i - radius] : NAN;
        float east = i + radius < all->field->width ? row[i] - row[i + radius] : NAN;
        if (!(west <= all->least || east <= all->least) && stands_out(all, i, j, radius, 1))
            return true;
        if (!(west >= -all->least || east >= -all->least) && stands_out(all, i, j, radius, -1))
            return true;
    }
    return false;
}

/* A quick test that rules out nearly every run of samples, for those not near a row's ends. */
static bool may_hold_spike(const search *all, const float *row, int first, int end)
{
    float least = all->least;
    float low = all->low;
    float high = all->high;
    int suspects = 0;
    for (int radius = 1; radius <= WIDEST_RING; radius++) {
#pragma omp simd reduction(| : suspects)
        for (int i = first; i < end; i++)
            suspects |= (!(fabsf(row[i] - row[i - radius]) <= least) &
                         !(fabsf(row[i] - row[i + radius]) <= least)) |
                        (row[i] <= low) | (row[i] >= high);
    }
    return suspects;
}

static void mark_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    search *all = context;
    int width = all->field->width;
    size_t count = 0;
    for (int j = first; j < end; j++) {
        const float *row = relief_field_row(all->field, j);
        for (int start = 0; start < width; start += WORD) {
            uint64_t word = 0;
            int stop = relief_mini(start + WORD, width);
            int inner[2] = {relief_maxi(start, WIDEST_RING),
                            relief_mini(stop, width - WIDEST_RING)};
            bool clear = inner[0] < inner[1] && !may_hold_spike(all, row, inner[0], inner[1]);
            for (int i = start; i < stop; i++) {
                if (clear && i == inner[0])
                    i = inner[1] - 1;
                else
                    word |= (uint64_t)is_spike(all, row, i, j) << (i - start);
            }
            count += (size_t)__builtin_popcountll(word);
            if (all->marks)
                all->marks[(size_t)j * all->row_words + (size_t)(start / WORD)] = word;
        }
    }
    all->count += count;
}

static void begin_search(search *all, const relief_field *field,
                         const relief_despike_options *options)
{
    relief_despike_options chosen = options ? *options : relief_despike_defaults();
    *all = (search){.field = field,
                    .low = (float)chosen.limits[0],
                    .high = (float)chosen.limits[1],
                    .row_words = ((size_t)field->width + WORD - 1) / WORD};
    all->least = (float)fmax(chosen.least, USUAL_CHANGES * usual_change(all));
}

static bool mark(search *all, const relief_job *job, relief_error *error)
{
    return relief_parallel_rows(job, "finding spikes", all->field->width, all->field->height,
                                mark_rows, all, error);
}

bool relief_field_count_spikes(const relief_field *field, const relief_despike_options *options,
                               size_t *count, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    search all;
    begin_search(&all, field, options);
    bool done = mark(&all, job, error);
    *count = all.count;
    return done;
}

/* Spikes that lie close together hide one another, until some are gone. */
static bool turn_into_voids(search *all, const relief_job *job, relief_error *error)
{
    for (int pass = 0; pass < PASSES; pass++) {
        size_t before = all->count;
        if (!mark(all, job, error))
            return false;
        if (all->count == before)
            break;
        for (size_t k = 0; k < all->row_words * (size_t)all->field->height; k++)
            for (uint64_t word = all->marks[k]; word; word &= word - 1)
                relief_field_row(all->field,
                                 (int)(k / all->row_words))[k % all->row_words * WORD +
                                                            (size_t)__builtin_ctzll(word)] = NAN;
    }
    return true;
}

bool relief_field_despike(relief_field *field, const relief_despike_options *options,
                          size_t *removed, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    search all;
    begin_search(&all, field, options);
    all.marks =
        relief_job_allocate(job, all.row_words * (size_t)field->height, sizeof *all.marks, error);
    relief_row_runs voids = {0};
    bool done = all.marks && relief_void_runs_find(&voids, field, job, error) &&
                turn_into_voids(&all, job, error) &&
                (all.count == 0 || relief_field_fill_voids(field, NULL, job, error));
    for (int j = 0; done && j < field->height; j++)
        for (size_t k = voids.starts[j]; k < voids.starts[j + 1]; k++)
            for (int i = voids.runs[k].first; i < voids.runs[k].end; i++)
                relief_field_row(field, j)[i] = NAN;
    if (removed)
        *removed = all.count;
    relief_row_runs_release(&voids);
    relief_free(all.marks);
    return done;
}
