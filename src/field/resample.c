/* Resampling, one axis at a time and in blocks of the new grid. A block reads an array of heights
 * where it lies, and any other source through a window. */
#include "field/resampler.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/resample_axis.h"
#include "field/resample_rows.h"
#include "field/size.h"
#include "field/source.h"

#include <math.h>
#include <string.h>

enum { BAND_ROWS = 32, LEAST_WINDOW = 1 << 12, LARGEST_WINDOW = 1 << 22 }; /* Windows' samples. */

struct relief_resampler {
    relief_terrain_source source;
    const relief_field *field; /* The source's, or NULL. */
    relief_field grid;         /* The new one, with no heights. */
    relief_job job;
    relief_axis x, y;
    int block[2];   /* Samples of the new grid. */
    size_t window;  /* Samples that a worker may hold of the source. */
    float *nothing; /* A source's row of NaN. */
};

typedef struct worker {
    const relief_resampler *all;
    float *row;  /* A source's row, with margins. */
    float *ring; /* Four rows of a block. */
    float *window;
    relief_rect held;   /* By the window. */
    const float **taps; /* A row for each of y's. */
} worker;

/* The source's samples that some outputs take. */
typedef struct reach {
    int first, count;
} reach;

static reach reach_of(const relief_axis *line, int first, int count)
{
    if (line->wrap)
        return (reach){0, line->sources};
    int start = relief_maxi(line->firsts[first], 0);
    int end = relief_mini(line->firsts[first + count - 1] + line->taps, line->sources);
    return (reach){start, end - start};
}

static bool hold(worker *own, reach columns, reach rows, relief_error *error)
{
    const relief_terrain_source *source = &own->all->source;
    relief_rect wanted = {columns.first, rows.first, columns.count, rows.count};
    if (memcmp(&wanted, &own->held, sizeof wanted) == 0)
        return true;
    own->held = wanted;
    return own->all->field || source->read(source->context, 0, wanted, own->window, error);
}

/* From the first column that is held. */
static const float *held_row(const worker *own, int tap)
{
    const relief_resampler *all = own->all;
    int j = relief_axis_source(&all->y, tap);
    if (j < 0)
        return all->nothing;
    if (all->field)
        return relief_field_row(all->field, j) + own->held.column;
    return own->window + (size_t)(j - own->held.row) * (size_t)own->held.width;
}

static void resample_along(const worker *own, relief_rect block, float *out)
{
    const relief_axis *x = &own->all->x;
    const relief_job *job = &own->all->job;
    float *row = own->row;
    for (int k = 1; k <= x->taps; k++) {
        row[-k] = x->wrap ? row[relief_axis_source(x, -k)] : NAN;
        row[x->sources - 1 + k] = x->wrap ? row[relief_axis_source(x, k - 1)] : NAN;
    }
    const int *firsts = x->firsts + block.column;
    const float *weights = x->weights + block.column;
    if (x->shrinks) {
        RELIEF_PICK_KERNEL(job, relief_average_along)
        (row, firsts, weights, (size_t)x->count, x->taps, block.width, out);
    } else {
        RELIEF_PICK_KERNEL(job, relief_interpolate_along)(row, firsts, weights, block.width, out);
    }
}

/* Work along a row needs gathers, so it is done on whichever side has fewer rows: here the new. A
 * block that passes the window has one row, and is averaged a strip of columns at a time. */
static bool shrink_block(worker *own, relief_rect block, float *out, size_t pitch,
                         relief_error *error)
{
    const relief_resampler *all = own->all;
    const relief_axis *y = &all->y;
    reach columns = reach_of(&all->x, block.column, block.width);
    reach rows = reach_of(y, block.row, block.height);
    int most = all->field ? columns.count : (int)(all->window / (size_t)rows.count);
    for (int j = block.row; j < block.row + block.height; j++, out += pitch) {
        for (int done = 0; done < columns.count; done += most) {
            reach strip = {columns.first + done, relief_mini(most, columns.count - done)};
            if (!hold(own, strip, rows, error))
                return false;
            for (int tap = 0; tap < y->taps; tap++)
                own->taps[tap] = held_row(own, y->firsts[j] + tap);
            RELIEF_PICK_KERNEL(&all->job, relief_average_rows)
            (own->taps, y->weights + j, (size_t)y->count, y->taps, strip.count,
             own->row + strip.first);
        }
        resample_along(own, block, out);
    }
    return true;
}

static bool enlarge_block(worker *own, relief_rect block, float *out, size_t pitch,
                          relief_error *error)
{
    const relief_resampler *all = own->all;
    const relief_axis *y = &all->y;
    reach columns = reach_of(&all->x, block.column, block.width);
    if (!hold(own, columns, reach_of(y, block.row, block.height), error))
        return false;
    int in_ring[RELIEF_CUBIC_TAPS] = {-2, -2, -2, -2};
    for (int j = block.row; j < block.row + block.height; j++, out += pitch) {
        for (int tap = y->firsts[j]; tap < y->firsts[j] + RELIEF_CUBIC_TAPS; tap++) {
            int slot = (tap + RELIEF_CUBIC_TAPS) % RELIEF_CUBIC_TAPS;
            float *kept = own->ring + (size_t)slot * (size_t)block.width;
            if (in_ring[slot] != tap) {
                memcpy(own->row + columns.first, held_row(own, tap),
                       (size_t)columns.count * sizeof(float));
                resample_along(own, block, kept);
            }
            in_ring[slot] = tap;
            own->taps[tap - y->firsts[j]] = kept;
        }
        RELIEF_PICK_KERNEL(&all->job, relief_interpolate_rows)
        (own->taps, y->weights[j], block.width, out);
    }
    return true;
}

typedef struct blocks {
    const relief_resampler *all;
    relief_rect rect;
    float *heights;
    int across;
    float *floats; /* Each worker's row, ring and window. */
    size_t row_floats, floats_each;
    const float **taps;
} blocks;

static bool resample_block(void *context, int item, int index, relief_error *error)
{
    const blocks *work = context;
    const relief_resampler *all = work->all;
    float *floats = work->floats + (size_t)index * work->floats_each;
    worker own = {.all = all,
                  .row = floats + all->x.taps,
                  .ring = floats + work->row_floats,
                  .window = floats + work->floats_each - all->window,
                  .taps = work->taps + (size_t)index * (size_t)all->y.taps};
    int i = item % work->across * all->block[0];
    int j = item / work->across * all->block[1];
    relief_rect block = {work->rect.column + i, work->rect.row + j,
                         relief_mini(all->block[0], work->rect.width - i),
                         relief_mini(all->block[1], work->rect.height - j)};
    size_t pitch = (size_t)work->rect.width;
    float *out = work->heights + (size_t)j * pitch + i;
    return all->y.shrinks ? shrink_block(&own, block, out, pitch, error)
                          : enlarge_block(&own, block, out, pitch, error);
}

/* The job's threads must be pinned. */
static bool resample_rect(const relief_resampler *all, relief_rect rect, float *heights,
                          const char *stage, const relief_job *job, relief_error *error)
{
    blocks work = {all, rect, heights, .across = (rect.width - 1) / all->block[0] + 1,
                   .row_floats = (size_t)all->x.sources + 2 * (size_t)all->x.taps};
    int count = work.across * ((rect.height - 1) / all->block[1] + 1);
    size_t workers = (size_t)relief_mini(job->threads, count);
    work.floats_each = work.row_floats + RELIEF_CUBIC_TAPS * (size_t)all->block[0] + all->window;
    work.floats = relief_job_allocate(job, workers * work.floats_each, sizeof(float), error);
    work.taps = relief_job_allocate(job, workers * (size_t)all->y.taps, sizeof(float *), error);
    bool done = work.floats && work.taps &&
                relief_parallel_try(job, stage, count, resample_block, &work, error);
    relief_free(work.floats);
    relief_free(work.taps);
    return done;
}

/* The most samples that `outputs` take, wherever they lie. */
static size_t widest_reach(const relief_axis *line, int outputs)
{
    return (size_t)fmin(ceil((outputs - 1) * line->step) + 1 + line->taps, line->sources);
}

static int outputs_within(const relief_axis *line, double samples)
{
    return (int)relief_clamp((samples - 2 - line->taps) / line->step + 1, 1,
                             fmin(line->count, samples));
}

/* Neighboring blocks read some samples twice, the fewest if their windows are square. */
static void choose_blocks(relief_resampler *all, double megabytes)
{
    all->block[0] = all->x.count;
    all->block[1] = BAND_ROWS;
    if (all->field)
        return;
    double share = megabytes * 1e6 / sizeof(float) / all->job.threads - all->x.sources;
    double side = floor(sqrt(fmin(fmax(share, LEAST_WINDOW), LARGEST_WINDOW)));
    all->block[0] = outputs_within(&all->x, side);
    all->block[1] = outputs_within(&all->y, side);
    size_t columns = widest_reach(&all->x, all->block[0]);
    size_t rows = widest_reach(&all->y, all->block[1]);
    if (columns * rows > (size_t)(side * side)) {
        all->block[1] = 1;
        rows = widest_reach(&all->y, 1);
        if (all->y.shrinks) {
            all->block[0] = all->x.count;
            columns = (size_t)ceil(side * side / (double)rows);
        }
    }
    all->window = columns * rows;
}

relief_sampling relief_sampling_to_size(const relief_field *grid, int width, int height)
{
    return (relief_sampling){.step_x = (grid->width - 1) / fmax(width - 1.0, 1),
                             .step_y = (grid->height - 1) / fmax(height - 1.0, 1)};
}

relief_field relief_sampled_grid(const relief_terrain_source *source, int width, int height,
                                 relief_sampling sampling)
{
    relief_field grid = relief_terrain_source_grid(source);
    grid.width = width;
    grid.height = height;
    grid.cell_x *= sampling.step_x;
    grid.cell_y *= sampling.step_y;
    grid.place.x += sampling.x * grid.place.step_x;
    grid.place.y += sampling.y * grid.place.step_y;
    grid.place.step_x *= sampling.step_x;
    grid.place.step_y *= sampling.step_y;
    return grid;
}

relief_resampler *relief_resampler_create(const relief_terrain_source *source, int width,
                                          int height, relief_sampling sampling, double megabytes,
                                          const relief_job *job, relief_error *error)
{
    relief_resampler *all = relief_job_allocate(job, 1, sizeof *all, error);
    if (!all)
        return NULL;
    *all = (relief_resampler){
        .source = *source,
        .field = relief_terrain_source_field(source),
        .grid = relief_sampled_grid(source, width, height, sampling),
        .job = relief_job_pin(job),
        .x = {.sources = source->width, .count = width, .wrap = sampling.wrap},
        .y = {.sources = source->height, .count = height, .wrap = sampling.wrap}};
    all->nothing = relief_job_allocate(job, (size_t)source->width, sizeof(float), error);
    if (!all->nothing || !relief_axis_plan(&all->x, sampling.x, sampling.step_x, job, error) ||
        !relief_axis_plan(&all->y, sampling.y, sampling.step_y, job, error)) {
        relief_resampler_destroy(all);
        return NULL;
    }
    for (int i = 0; i < source->width; i++)
        all->nothing[i] = NAN;
    choose_blocks(all, megabytes);
    return all;
}

void relief_resampler_destroy(relief_resampler *resampler)
{
    if (!resampler)
        return;
    relief_axis_release(&resampler->x);
    relief_axis_release(&resampler->y);
    relief_free(resampler->nothing);
    relief_free(resampler);
}

static bool read_resampled(void *context, int level, relief_rect rect, float *heights,
                           relief_error *error)
{
    (void)level;
    const relief_resampler *all = context;
    relief_job alone = all->job;
    alone.threads = 1;
    return resample_rect(all, rect, heights, NULL, &alone, error);
}

relief_terrain_source relief_resampler_source(relief_resampler *resampler)
{
    relief_terrain_source source = relief_field_as_source(&resampler->grid);
    source.read = read_resampled;
    source.context = resampler;
    return source;
}

bool relief_terrain_source_resample_into(const relief_terrain_source *source, relief_field *target,
                                         relief_sampling sampling, double megabytes,
                                         const relief_job *job, relief_error *error)
{
    relief_rect whole = {0, 0, target->width, target->height};
    relief_resampler *all =
        relief_resampler_create(source, whole.width, whole.height, sampling, megabytes, job, error);
    bool done = all && resample_rect(all, whole, target->heights, "resampling", &all->job, error);
    relief_resampler_destroy(all);
    return done;
}

bool relief_field_resample_into(const relief_field *source, relief_field *target,
                                relief_sampling sampling, const relief_job *job,
                                relief_error *error)
{
    relief_terrain_source heights = relief_field_as_source(source);
    return relief_field_check(source, error) && relief_field_check(target, error) &&
           relief_terrain_source_resample_into(&heights, target, sampling, 0, job, error);
}

relief_field *relief_terrain_source_resample(const relief_terrain_source *source, int width,
                                             int height, double megabytes, const relief_job *job,
                                             relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return NULL;
    relief_field old = relief_terrain_source_grid(source);
    relief_sampling sampling = relief_sampling_to_size(&old, width, height);
    relief_field grid = relief_sampled_grid(source, width, height, sampling);
    relief_field *result =
        relief_job_create_field(job, width, height, grid.cell_x, grid.cell_y, error);
    if (result && relief_place_copy(&result->place, &grid.place, error) &&
        relief_terrain_source_resample_into(source, result, sampling, megabytes, job, error))
        return result;
    relief_field_destroy(result);
    return NULL;
}

relief_field *relief_field_resample(const relief_field *field, int width, int height,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_terrain_source source = relief_field_as_source(field);
    return relief_terrain_source_resample(&source, width, height, 0, job, error);
}

void relief_field_fit_size(const relief_field *field, const int size[2], int *width, int *height)
{
    double scale =
        size[0] > 0 ? (size[0] - 1.0) / (relief_maxi(field->width, field->height) - 1) : 1;
    *width = size[1] > 0 ? size[0] : relief_maxi((int)lround((field->width - 1) * scale) + 1, 2);
    *height = size[1] > 0 ? size[1] : relief_maxi((int)lround((field->height - 1) * scale) + 1, 2);
}
