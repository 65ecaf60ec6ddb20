/* Heights at scattered points of a source, which are answered a block of the map at a time. */
#include "base/memory.h"
#include "base/parallel.h"
#include "field/windows.h"

#include <limits.h>
#include <math.h>

enum { BLOCK_SHIFT = 10 };

/* What one more read costs, in samples: a file decodes a whole tile, and a generator does not. */
enum { FILE_READ_SAMPLES = 1 << 16, ENDLESS_READ_SAMPLES = 64 };

typedef struct point {
    uint64_t block;
    size_t index;
} point;

typedef struct sampling {
    const relief_terrain_source *source;
    relief_subgrid map;
    const double *x, *y;
    double *heights;
    point *points;  /* Those that may be on the map, by block. */
    size_t *starts; /* Of each block's, and the end of the last. */
    const relief_job *job;
} sampling;

/* The samples that a point's height can depend on, from an even one; empty off the map. */
static relief_subgrid samples_around(const sampling *work, size_t index)
{
    double u = floor(work->x[index] / work->source->cell_x);
    double v = floor(work->y[index] / work->source->cell_y);
    relief_subgrid map = work->map;
    if (!(u >= map.west - 1 && u < map.east && v >= map.south - 1 && v < map.north))
        return (relief_subgrid){0};
    int i = (int)u, j = (int)v;
    return relief_subgrid_meet((relief_subgrid){(i - 1) & ~1, (j - 1) & ~1, i + 3, j + 3}, map);
}

static bool answer_from(const sampling *work, relief_subgrid box, const point *first,
                        const point *end, relief_error *error)
{
    const relief_terrain_source *source = work->source;
    relief_rect rect = relief_rect_of(box);
    relief_field window = {rect.width, rect.height, 1, 1, .heights = NULL};
    window.heights =
        relief_job_allocate(work->job, relief_field_samples(&window), sizeof(float), error);
    bool done = window.heights && source->read(source->context, 0, rect, window.heights, error);
    for (const point *at = first; done && at < end; at++)
        work->heights[at->index] =
            relief_field_height(&window, work->x[at->index] / source->cell_x - box.west,
                                work->y[at->index] / source->cell_y - box.south);
    relief_free(window.heights);
    return done;
}

static bool answer_block(void *context, int block, int worker, relief_error *error)
{
    (void)worker;
    const sampling *work = context;
    const point *first = work->points + work->starts[block];
    const point *end = work->points + work->starts[block + 1];
    relief_subgrid box = {0};
    for (const point *at = first; at < end; at++)
        box = relief_subgrid_join(box, samples_around(work, at->index));
    double each = work->source->endless ? ENDLESS_READ_SAMPLES : FILE_READ_SAMPLES;
    if (relief_subgrid_area(box) <= each * (double)(end - first))
        return answer_from(work, box, first, end, error);
    for (const point *at = first; at < end; at++)
        if (!answer_from(work, samples_around(work, at->index), at, at + 1, error))
            return false;
    return true;
}

static int compare_points(const void *first, const void *second)
{
    const point *a = first, *b = second;
    return (a->block > b->block) - (a->block < b->block);
}

/* Answers the points that are far off the map, and returns how many are left. */
static size_t sort_points(const sampling *work, size_t count)
{
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        relief_subgrid around = samples_around(work, k);
        uint64_t column = (uint32_t)(around.west - work->map.west) >> BLOCK_SHIFT;
        uint64_t row = (uint32_t)(work->map.north - around.north) >> BLOCK_SHIFT;
        if (relief_subgrid_is_empty(around))
            work->heights[k] = NAN;
        else
            work->points[kept++] = (point){row << 32 | column, k};
    }
    qsort(work->points, kept, sizeof *work->points, compare_points);
    return kept;
}

static bool answer_all(sampling *work, size_t count, relief_error *error)
{
    size_t kept = sort_points(work, count);
    int blocks = 0;
    for (size_t k = 0; k < kept; k++)
        if (k == 0 || work->points[k].block != work->points[k - 1].block)
            work->starts[blocks++] = k;
    work->starts[blocks] = kept;
    return relief_parallel_try(work->job, "sampling", blocks, answer_block, work, error);
}

bool relief_terrain_source_heights(const relief_terrain_source *source, const double *x,
                                   const double *y, size_t count, double *heights,
                                   const relief_job *job, relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return false;
    const relief_field *field = relief_terrain_source_field(source);
    for (size_t k = 0; field && k < count; k++)
        heights[k] = relief_field_height(field, x[k], y[k]);
    if (field || count == 0)
        return true;
    if (count > INT_MAX)
        return relief_fail(error, RELIEF_ERROR_LIMIT, "at most %d points at once", INT_MAX);
    sampling work = {source,
                     relief_source_samples(source),
                     x,
                     y,
                     heights,
                     relief_job_allocate(job, count, sizeof *work.points, error),
                     relief_job_allocate(job, count + 1, sizeof *work.starts, error),
                     job};
    bool done = work.points && work.starts && answer_all(&work, count, error);
    relief_free(work.points);
    relief_free(work.starts);
    return done;
}
