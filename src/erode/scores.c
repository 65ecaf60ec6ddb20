/* The scores of Olsen, "Realtime Procedural Terrain Generation" (2004). */
#include <relief/survey.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "erode/window.h"
#include "field/check.h"
#include "field/create.h"
#include "field/runs.h"

#include <math.h>
#include <string.h>

/* Slopes, in the span of heights over N. */
#define UNIT_SLOPE 8
#define BUILDING_SLOPE 2

enum { SITE_REACH = 4 }; /* Samples from the middle of a 9x9 square to its side. */
enum { GENTLE = 1, LEVEL = 2, JOINED = 4 }; /* Marks on a sample. */
enum { PIECE = 1024 };

typedef struct row_sums {
    double count, slopes, squares, sites;
} row_sums;

typedef struct survey {
    const relief_field *field;
    bool wrap;
    bool by_row_cell; /* Otherwise every row's samples count as equally far apart. */
    float step;       /* The span of heights over N. */
    uint8_t *marks, *squares;
    row_sums *sums;
    size_t joined;
} survey;

static uint8_t *row_of(const survey *all, uint8_t *map, int y)
{
    return map + (size_t)y * (size_t)all->field->width;
}

static void mark_slopes(void *context, int first, int end, int worker)
{
    (void)worker;
    const survey *all = context;
    float h[3][PIECE + 2];
    float slopes[PIECE];
    for (int y = first; y < end; y++) {
        row_sums sums = {0};
        double cell[2];
        relief_field_row_cell(all->field, y, cell);
        float across = all->by_row_cell ? (float)(all->field->cell_x / cell[0]) : 1;
        float along = all->by_row_cell ? (float)(all->field->cell_y / cell[1]) : 1;
        for (int x = 0; x < all->field->width; x += PIECE) {
            int count = relief_mini(all->field->width - x, PIECE);
            relief_erosion_window_read(
                all->field, (relief_erosion_window){x - 1, y - 1, count + 2, 3, PIECE + 2},
                all->wrap ? RELIEF_BEYOND_WRAP : RELIEF_BEYOND_LEVEL, (float *)h);
            uint8_t *marks = row_of(all, all->marks, y) + x;
            float step = all->step;
#pragma omp simd
            for (int k = 0; k < count; k++) {
                float own = h[1][k + 1];
                float slope =
                    relief_maxf(across * fabsf(own - h[1][k]), own - own); /* NaN in a void. */
                slope = relief_maxf(across * fabsf(own - h[1][k + 2]), slope);
                slope = relief_maxf(along * fabsf(own - h[0][k + 1]), slope);
                slopes[k] = relief_maxf(along * fabsf(own - h[2][k + 1]), slope);
                marks[k] = (slopes[k] < UNIT_SLOPE * step ? GENTLE : 0) |
                           (slopes[k] < BUILDING_SLOPE * step ? LEVEL : 0);
            }
            for (int k = 0; k < count; k++) {
                double slope = relief_maxf(slopes[k], 0);
                sums.count += !isnan(slopes[k]);
                sums.slopes += slope;
                sums.squares += slope * slope;
            }
        }
        all->sums[y] = sums;
    }
}

/* Release them afterwards, also on failure. */
static bool find_gentle_runs(const survey *all, relief_row_runs *gentle, const relief_job *job,
                             relief_error *error)
{
    int width = all->field->width;
    size_t count = 0;
    size_t capacity = 0;
    gentle->starts =
        relief_job_allocate_zeroed(job, (size_t)all->field->height + 1, sizeof(size_t), error);
    if (!gentle->starts)
        return false;
    for (int y = 0; y < all->field->height; y++) {
        if (!relief_job_reserve(job, &gentle->runs, &capacity, count + (size_t)width,
                                sizeof *gentle->runs, error))
            return false;
        const uint8_t *marks = row_of(all, all->marks, y);
        for (int x = 0; x < width; x++) {
            if (!marks[x])
                continue;
            const uint8_t *steep = memchr(marks + x, 0, (size_t)(width - x));
            int end = steep ? (int)(steep - marks) : width;
            gentle->runs[count++] = (relief_row_run){x, end};
            gentle->samples += (size_t)(end - x);
            x = end;
        }
        gentle->starts[y + 1] = count;
    }
    return gentle->runs != NULL;
}

static bool mark_largest_of(survey *all, const relief_row_runs *gentle, const size_t *roots,
                            const relief_job *job, relief_error *error)
{
    size_t count = gentle->starts[all->field->height];
    size_t *sizes = relief_job_allocate_zeroed(job, count + 1, sizeof *sizes, error);
    if (!sizes)
        return false;
    for (size_t k = 0; k < count; k++)
        sizes[roots[k]] += (size_t)(gentle->runs[k].end - gentle->runs[k].first);
    size_t largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = sizes[k] > sizes[largest] ? k : largest;
    all->joined = sizes[largest];
    relief_free(sizes);
    for (int y = 0; y < all->field->height; y++) {
        uint8_t *marks = row_of(all, all->marks, y);
        for (size_t k = gentle->starts[y]; k < gentle->starts[y + 1]; k++) {
            relief_row_run run = gentle->runs[k];
            for (int x = roots[k] == largest ? run.first : run.end; x < run.end; x++)
                marks[x] |= JOINED;
        }
    }
    return true;
}

static bool mark_largest_region(survey *all, const relief_job *job, relief_error *error)
{
    relief_row_runs gentle = {0};
    size_t *roots = find_gentle_runs(all, &gentle, job, error)
                        ? relief_row_runs_join(&gentle, all->field, all->wrap, job, error)
                        : NULL;
    bool done = roots && mark_largest_of(all, &gentle, roots, job, error);
    relief_free(roots);
    relief_row_runs_release(&gentle);
    return done;
}

/* Counts the samples of `map` with all the `wanted` marks, in the square around each of a row. */
static void count_around(const survey *all, uint8_t *map, int wanted, int x, int y, int count,
                         uint8_t *totals)
{
    int width = all->field->width;
    uint8_t columns[PIECE + 2 * SITE_REACH] = {0};
    for (int north = y - SITE_REACH; north <= y + SITE_REACH; north++) {
        int source = relief_wrap_index(north, all->field->height);
        for (int k = 0, run = 0; k < count + 2 * SITE_REACH; k += run) {
            int from = relief_wrap_index(x + k - SITE_REACH, width);
            run = relief_mini(count + 2 * SITE_REACH - k, width - from);
            if (!all->wrap && (source != north || from != x + k - SITE_REACH))
                continue;
            const uint8_t *marks = row_of(all, map, source) + from;
#pragma omp simd
            for (int i = 0; i < run; i++)
                columns[k + i] += (marks[i] & (uint8_t)wanted) == (uint8_t)wanted;
        }
    }
    memset(totals, 0, (size_t)count);
    for (int i = 0; i <= 2 * SITE_REACH; i++) {
#pragma omp simd
        for (int k = 0; k < count; k++)
            totals[k] += columns[k + i];
    }
}

static void find_squares(void *context, int first, int end, int worker)
{
    (void)worker;
    const survey *all = context;
    for (int y = first; y < end; y++) {
        for (int x = 0; x < all->field->width; x += PIECE) {
            int count = relief_mini(all->field->width - x, PIECE);
            uint8_t *middles = row_of(all, all->squares, y) + x;
            count_around(all, all->marks, LEVEL | JOINED, x, y, count, middles);
            for (int k = 0; k < count; k++)
                middles[k] = middles[k] == (2 * SITE_REACH + 1) * (2 * SITE_REACH + 1);
        }
    }
}

static void count_sites(void *context, int first, int end, int worker)
{
    (void)worker;
    const survey *all = context;
    for (int y = first; y < end; y++) {
        int sites = 0;
        for (int x = 0; x < all->field->width; x += PIECE) {
            int count = relief_mini(all->field->width - x, PIECE);
            uint8_t middles[PIECE];
            count_around(all, all->squares, 1, x, y, count, middles);
            for (int k = 0; k < count; k++)
                sites += middles[k] > 0;
        }
        all->sums[y].sites = sites;
    }
}

/* Marks the gentle, level and joined samples. The caller frees the marks and sums in any case. */
static bool begin_survey(survey *all, const relief_job *job, relief_error *error)
{
    const relief_field *field = all->field;
    relief_field_stats stats = relief_field_measure(field, job);
    double span = stats.max > stats.min ? stats.max - stats.min : 1;
    all->step = (float)(span / relief_maxi(field->width, field->height));
    all->marks = relief_job_allocate(job, relief_field_samples(field), 1, error);
    all->sums = relief_job_allocate(job, (size_t)field->height, sizeof *all->sums, error);
    return all->marks && all->sums &&
           relief_parallel_rows(job, "scoring", field->width, field->height, mark_slopes, all,
                                error) &&
           mark_largest_region(all, job, error);
}

static relief_scores add_up(const survey *all)
{
    row_sums total = {0};
    for (int y = 0; y < all->field->height; y++) {
        total.count += all->sums[y].count;
        total.slopes += all->sums[y].slopes;
        total.squares += all->sums[y].squares;
        total.sites += all->sums[y].sites;
    }
    relief_scores scores = {.unit = (double)all->joined / fmax(total.count, 1),
                            .building = total.sites / fmax(total.count, 1)};
    if (total.slopes > 0)
        scores.erosion =
            sqrt(fmax(total.squares * total.count / (total.slopes * total.slopes) - 1, 0));
    scores.game = scores.erosion * scores.unit * scores.building;
    return scores;
}

bool relief_score(const relief_field *field, bool wrap, relief_scores *scores,
                  const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    survey all = {field, wrap,
                  .squares = relief_job_allocate(job, relief_field_samples(field), 1, error)};
    bool done =
        all.squares && begin_survey(&all, job, error) &&
        relief_parallel_rows(job, "scoring", field->width, field->height, find_squares, &all,
                             error) &&
        relief_parallel_rows(job, "scoring", field->width, field->height, count_sites, &all, error);
    if (done)
        *scores = add_up(&all);
    relief_free(all.squares);
    relief_free(all.marks);
    relief_free(all.sums);
    return done;
}

relief_field *relief_walkable_map(const relief_field *field, bool wrap, const relief_job *job,
                                  relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    survey all = {.field = field, .wrap = wrap, .by_row_cell = true};
    relief_field *map =
        begin_survey(&all, job, error) ? relief_job_copy_field(job, field, error) : NULL;
    for (size_t k = 0; map && k < relief_field_samples(map); k++)
        map->heights[k] = isnan(map->heights[k]) ? NAN : all.marks[k] & JOINED ? 1 : 0;
    relief_free(all.marks);
    relief_free(all.sums);
    return map;
}
