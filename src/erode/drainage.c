#include "erode/drainage.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "erode/window.h"
#include "field/check.h"

#include <math.h>
#include <string.h>

enum { WINDOW_WIDTH = 256, WINDOW_HEIGHT = 16, FEWEST_BANDS = 8, MOST_BAND_ROWS = 128 };
enum { LEAST_BAND = 1 << 14 }; /* Samples that are worth a thread. */
enum { PLACED = 255 };         /* In place of a count of donors. */

static float lowest_edge(const relief_field *field)
{
    float lowest = INFINITY;
    for (int y = 0; y < field->height; y++) {
        int step = y == 0 || y == field->height - 1 ? 1 : field->width - 1;
        for (int x = 0; x < field->width; x += step)
            lowest = relief_minf(relief_field_row(field, y)[x], lowest);
    }
    return lowest;
}

static int compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

double relief_base_level(const relief_field *field, bool wrap)
{
    enum { SIDE = 64, LOW_SHARE = 50 };
    float heights[SIDE * SIDE];
    for (int k = 0; k < SIDE * SIDE; k++)
        heights[k] = relief_field_row(
            field, (2 * (k / SIDE) + 1) * field->height /
                       (2 * SIDE))[(2 * (k % SIDE) + 1) * field->width / (2 * SIDE)];
    qsort(heights, RELIEF_COUNT_OF(heights), sizeof *heights, compare_floats);
    return relief_minf(heights[SIDE * SIDE / LOW_SHARE], wrap ? INFINITY : lowest_edge(field));
}

bool relief_check_heights(relief_field_stats stats, relief_error *error)
{
    double farthest = -stats.min > stats.max ? stats.min : stats.max;
    return !(fabs(farthest) > 1e12) ||
           relief_fail(error, RELIEF_ERROR_LIMIT,
                       "a height of %g m is past the limit of 1e12; does it mark voids?", farthest);
}

bool relief_drainage_fits(const relief_field *field, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    return relief_field_samples(field) <= INT32_MAX ||
           relief_fail(error, RELIEF_ERROR_LIMIT,
                       "%dx%d samples is past the limit of 2^31 for running water", field->width,
                       field->height);
}

static bool check_field(const relief_field *field, const relief_job *job, relief_error *error)
{
    if (!relief_drainage_fits(field, error))
        return false;
    relief_field_stats stats = relief_field_measure(field, job);
    if (stats.voids)
        return relief_fail(error, RELIEF_ERROR_DATA, "rivers cannot cross voids: fill them first");
    return relief_check_heights(stats, error);
}

relief_drainage *relief_drainage_create(const relief_field *field, bool wrap, double sea,
                                        const relief_job *job, relief_error *error)
{
    size_t samples = relief_field_samples(field);
    relief_drainage *all =
        check_field(field, job, error) ? relief_job_allocate(job, 1, sizeof *all, error) : NULL;
    if (!all)
        return NULL;
    if (isnan(sea))
        sea = relief_base_level(field, wrap);
    else if (wrap) /* There is no way out but the sea, so there must be some. */
        sea = fmax(sea, relief_field_measure(field, job).min);
    int band_rows = relief_maxi(relief_clampi(field->height / FEWEST_BANDS + 1, 16, MOST_BAND_ROWS),
                                LEAST_BAND / field->width);
    *all = (relief_drainage){.field = field,
                             .job = job,
                             .wrap = wrap,
                             .sea = (float)sea,
                             .stage = "tracing streams",
                             .band_rows = band_rows,
                             .band_count = (field->height + band_rows - 1) / band_rows};
    for (int course = 0; course < RELIEF_PIT; course++) {
        int x = relief_heading_x(course) * (course & RELIEF_WRAPS_X ? 1 - field->width : 1);
        int y = relief_heading_y(course) * (course & RELIEF_WRAPS_Y ? 1 - field->height : 1);
        all->steps[course] = (uint32_t)y * (uint32_t)field->width + (uint32_t)x;
    }
    all->courses = relief_job_allocate(job, samples, sizeof *all->courses, error);
    all->donors = relief_job_allocate(job, samples, sizeof *all->donors, error);
    all->areas = relief_job_allocate(job, samples, sizeof *all->areas, error);
    all->order =
        relief_job_allocate(job, samples + (size_t)all->band_count, sizeof *all->order, error);
    all->bands = relief_job_allocate(job, (size_t)all->band_count, sizeof *all->bands, error);
    if (all->courses && all->donors && all->areas && all->order && all->bands)
        return all;
    relief_drainage_destroy(all);
    return NULL;
}

bool relief_drainage_report(const relief_drainage *drainage, relief_error *error)
{
    return relief_job_progress(drainage->job, drainage->stage, drainage->done, error);
}

void relief_drainage_destroy(relief_drainage *drainage)
{
    if (!drainage)
        return;
    relief_free(drainage->courses);
    relief_free(drainage->donors);
    relief_free(drainage->areas);
    relief_free(drainage->order);
    relief_free(drainage->bands);
    relief_free(drainage->trunk.samples);
    relief_free(drainage);
}

int relief_drainage_course(const relief_drainage *drainage, int x, int y, int heading)
{
    x += relief_heading_x(heading);
    y += relief_heading_y(heading);
    int wraps = (x < 0 || x >= drainage->field->width ? RELIEF_WRAPS_X : 0) |
                (y < 0 || y >= drainage->field->height ? RELIEF_WRAPS_Y : 0);
    return wraps && !drainage->wrap ? RELIEF_OFF_MAP : heading | wraps;
}

/* A band's rows, and its samples' indices. */
typedef struct span {
    int first_row, end_row;
    uint32_t first, count;
} span;

static span band_span(const relief_drainage *all, int band)
{
    int first = band * all->band_rows;
    int end = relief_mini(first + all->band_rows, all->field->height);
    uint32_t width = (uint32_t)all->field->width;
    return (span){first, end, (uint32_t)first * width, (uint32_t)(end - first) * width};
}

typedef struct choosing {
    relief_drainage *all;
    uint32_t seed;
} choosing;

static void choose_band(void *context, int band, int worker)
{
    (void)worker;
    const choosing *choice = context;
    relief_drainage *all = choice->all;
    const relief_field *field = all->field;
    span own = band_span(all, band);
    enum { STRIDE = WINDOW_WIDTH + 2 };
    float heights[STRIDE * (WINDOW_HEIGHT + 2)];
    for (int y = own.first_row; y < own.end_row; y += WINDOW_HEIGHT) {
        int rows = relief_mini(own.end_row - y, WINDOW_HEIGHT);
        for (int x = 0; x < field->width; x += WINDOW_WIDTH) {
            int count = relief_mini(field->width - x, WINDOW_WIDTH);
            relief_erosion_window_read(
                field, (relief_erosion_window){x - 1, y - 1, count + 2, rows + 2, STRIDE},
                all->wrap ? RELIEF_BEYOND_WRAP : RELIEF_BEYOND_SLOPE, heights);
            for (int row = 0; row < rows; row++)
                RELIEF_PICK_KERNEL(all->job, relief_choose_courses)
            (all, &heights[(row + 1) * STRIDE + 1], STRIDE, x, y + row, count, choice->seed);
        }
    }
    for (int y = own.first_row; y < own.end_row; y++) {
        uint8_t *courses = all->courses + (size_t)y * (size_t)field->width;
        int step = y == 0 || y == field->height - 1 ? 1 : field->width - 1;
        for (int x = 0; x < field->width; x += step)
            if (courses[x] < RELIEF_HEADINGS)
                courses[x] = (uint8_t)relief_drainage_course(all, x, y, courses[x]);
    }
}

/* Counts, for the band's samples, the donors among `count` samples from `first`. */
static void count_donors(const relief_drainage *all, span own, uint32_t first, uint32_t count)
{
    const uint8_t *restrict courses = all->courses;
    uint8_t *restrict donors = all->donors;
    for (uint32_t sample = first; sample < first + count; sample++) {
        uint32_t next = sample + all->steps[courses[sample]];
        if (next - own.first < own.count)
            donors[next] += next != sample;
    }
}

/* Kahn's topological sort, a row of springs at a time. It stores first and counts after, because
 * whether a sample is ready cannot be predicted. */
static void order_band(void *context, int band, int worker)
{
    (void)worker;
    const relief_drainage *all = context;
    span own = band_span(all, band);
    uint32_t width = (uint32_t)all->field->width;
    const uint8_t *restrict courses = all->courses;
    uint8_t *restrict donors = all->donors;
    memset(donors + own.first, 0, own.count);
    count_donors(all, own, own.first, own.count);
    int south = relief_wrap_index(own.first_row - 1, all->field->height);
    int north = relief_wrap_index(own.end_row, all->field->height);
    if (all->band_count > 1)
        count_donors(all, own, (uint32_t)south * width, width);
    if (all->band_count > 1 && north != south)
        count_donors(all, own, (uint32_t)north * width, width);

    uint32_t *restrict run = all->order + own.first + band;
    size_t count = 0;
    size_t passed = 0;
    for (uint32_t row = own.first; row < own.first + own.count; row += width) {
        for (uint32_t sample = row; sample < row + width; sample++) {
            run[count] = sample;
            count += donors[sample] == 0;
        }
        for (; passed < count; passed++) {
            uint32_t sample = run[passed];
            uint32_t next = sample + all->steps[courses[sample]];
            donors[sample] = PLACED;
            if (next - own.first < own.count) {
                uint8_t waiting = donors[next] - (next != sample);
                donors[next] = waiting;
                run[count] = next;
                count += waiting == 0;
            }
        }
    }
    all->bands[band] = (relief_basin_run){run, count};
}

/* Calls `cross` for each sample of a band's run whose water goes to another band. */
static void each_crossing(relief_drainage *all,
                          void (*cross)(relief_drainage *, uint32_t sample, uint32_t next))
{
    uint32_t width = (uint32_t)all->field->width;
    for (int band = 0; band < all->band_count; band++) {
        span own = band_span(all, band);
        uint32_t last_row = own.first + own.count - width;
        for (uint32_t k = 0; k < (own.count > width ? 2 * width : width); k++) {
            uint32_t sample = k < width ? own.first + k : last_row + (k - width);
            uint32_t next = relief_drainage_next(all, sample);
            if (all->donors[sample] == PLACED && next - own.first >= own.count)
                cross(all, sample, next);
        }
    }
}

static void join_trunk(relief_drainage *all, uint32_t sample, uint32_t next)
{
    uint8_t waiting = all->donors[next] - (next != sample);
    all->donors[next] = waiting;
    all->trunk.samples[all->trunk.count] = next;
    all->trunk.count += waiting == 0 && next != sample;
}

static bool put_in_order(relief_drainage *all, relief_error *error)
{
    if (!relief_drainage_report(all, error))
        return false;
    relief_parallel_for(all->job, all->band_count, order_band, all);
    size_t left = relief_field_samples(all->field);
    for (int band = 0; band < all->band_count; band++)
        left -= all->bands[band].count;
    if (!relief_job_reserve(all->job, &all->trunk.samples, &all->trunk_capacity, left + 1,
                            sizeof(uint32_t), error))
        return false;
    all->trunk.count = 0;
    each_crossing(all, join_trunk);
    for (size_t passed = 0; passed < all->trunk.count; passed++) {
        uint32_t sample = all->trunk.samples[passed];
        join_trunk(all, sample, relief_drainage_next(all, sample));
    }
    return relief_drainage_report(all, error);
}

static void pass_area(relief_drainage *all, uint32_t sample, uint32_t next)
{
    all->areas[next] += all->areas[sample];
}

/* Passes areas down a run, as far as they stay among `within`. */
static void gather_run(const relief_drainage *all, relief_basin_run run, span within)
{
    float *restrict areas = all->areas;
    for (size_t k = 0; k < run.count; k++) {
        uint32_t sample = run.samples[k];
        uint32_t next = relief_drainage_next(all, sample);
        if (next - within.first < within.count && next != sample)
            areas[next] += areas[sample];
    }
}

static void gather_band(void *context, int band, int worker)
{
    (void)worker;
    const relief_drainage *all = context;
    span own = band_span(all, band);
    for (size_t k = 0; k < own.count; k++)
        all->areas[own.first + k] = 1;
    gather_run(all, all->bands[band], own);
}

bool relief_drainage_route(relief_drainage *drainage, uint32_t seed, relief_error *error)
{
    choosing choice = {drainage, seed};
    relief_parallel_for(drainage->job, drainage->band_count, choose_band, &choice);
    bool changed = false;
    if (!put_in_order(drainage, error) || !relief_drainage_open_pits(drainage, &changed, error) ||
        (changed && !put_in_order(drainage, error)))
        return false;
    relief_parallel_for(drainage->job, drainage->band_count, gather_band, drainage);
    each_crossing(drainage, pass_area);
    gather_run(drainage, drainage->trunk, (span){.count = UINT32_MAX});
    return true;
}

typedef struct climbing {
    const relief_basin_run *bands;
    relief_run_fn *visit;
    void *context;
} climbing;

static void climb_band(void *context, int band, int worker)
{
    (void)worker;
    const climbing *climb = context;
    climb->visit(climb->context, climb->bands[band]);
}

void relief_drainage_climb(const relief_drainage *drainage, relief_run_fn *visit, void *context)
{
    visit(context, drainage->trunk);
    climbing climb = {drainage->bands, visit, context};
    relief_parallel_for(drainage->job, drainage->band_count, climb_band, &climb);
}
