/* The error of a mesh that was made from a coarser copy of its terrain. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "mesh/stages.h"

#include <math.h>

enum { TRIANGLES_PER_ITEM = 16 };

typedef struct measuring {
    const relief_mesh *mesh;
    const relief_terrain_source *source, *grid;
    relief_subgrid box; /* The samples in hand. */
    relief_source_window window;
    uint32_t *crossing; /* The triangles that reach the box's rows. */
    size_t crossing_count;
    float errors[RELIEF_MAX_THREADS];
} measuring;

/* Widens `span` to where the edge crosses a row. Each of its ends is a column and a height. */
static void cross_row(const double from[3], const double to[3], int row, double span[2][2])
{
    double share = (row - from[1]) / (to[1] - from[1]);
    if (!(share >= 0 && share <= 1))
        return;
    double column = from[0] + share * (to[0] - from[0]);
    for (int end = 0; end < 2; end++) {
        if (end == 0 ? column < span[0][0] : column > span[1][0]) {
            span[end][0] = column;
            span[end][1] = from[2] + share * (to[2] - from[2]);
        }
    }
}

/* A coordinate of a triangle's corner, among the source's samples. */
static double corner_at(const measuring *work, size_t triangle, size_t corner, int axis)
{
    double at =
        work->mesh->positions[3 * (size_t)work->mesh->indices[3 * triangle + corner] + axis];
    if (axis == 0)
        return at * (work->source->width - 1) / (work->grid->width - 1);
    return axis == 1 ? at * (work->source->height - 1) / (work->grid->height - 1) : at;
}

/* Whether it reaches any of the samples from `first` up to `end` along an axis. */
static bool reaches(const measuring *work, size_t triangle, int axis, int first, int end)
{
    int before = 0;
    int beyond = 0;
    for (size_t k = 0; k < 3; k++) {
        double at = corner_at(work, triangle, k, axis);
        before += at < first;
        beyond += at > end - 1;
    }
    return before < 3 && beyond < 3;
}

static float measure_triangle(const measuring *work, size_t triangle)
{
    const relief_source_window *window = &work->window;
    relief_subgrid box = work->box;
    double at[3][3];
    for (size_t k = 0; k < 9; k++)
        at[k / 3][k % 3] = corner_at(work, triangle, k / 3, (int)(k % 3));
    float most = 0;
    int south = relief_maxi((int)ceil(fmin(fmin(at[0][1], at[1][1]), at[2][1])), box.south);
    int north = relief_mini((int)fmax(fmax(at[0][1], at[1][1]), at[2][1]) + 1, box.north);
    for (int j = south; j < north; j++) {
        double span[2][2] = {{work->source->width, 0}, {-1, 0}};
        for (int k = 0; k < 3; k++)
            cross_row(at[k], at[(k + 1) % 3], j, span);
        double length = span[1][0] - span[0][0];
        double slope = length > 0 ? (span[1][1] - span[0][1]) / length : 0;
        const float *heights = relief_field_row(&window->field, j - window->row);
        int east = relief_mini((int)span[1][0] + 1, box.east);
        for (int i = relief_maxi((int)ceil(span[0][0]), box.west); i < east; i++) {
            double meshed = span[0][1] + slope * (i - span[0][0]);
            most = relief_maxf((float)fabs(meshed - heights[i - window->column]), most);
        }
    }
    return most;
}

static void measure_triangles(void *context, int item, int worker)
{
    measuring *work = context;
    float most = work->errors[worker];
    size_t first = (size_t)item * TRIANGLES_PER_ITEM;
    for (size_t k = first; k < first + TRIANGLES_PER_ITEM && k < work->crossing_count; k++)
        if (reaches(work, work->crossing[k], 0, work->box.west, work->box.east))
            most = relief_maxf(measure_triangle(work, work->crossing[k]), most);
    work->errors[worker] = most;
}

static bool measure_box(void *context, relief_subgrid box, const relief_job *job,
                        relief_error *error)
{
    measuring *work = context;
    if (box.north != work->box.north) {
        work->crossing_count = 0;
        for (size_t k = 0; k < work->mesh->triangle_count; k++)
            if (reaches(work, k, 1, box.south, box.north))
                work->crossing[work->crossing_count++] = (uint32_t)k;
    }
    work->box = box;
    int items = (int)((work->crossing_count + TRIANGLES_PER_ITEM - 1) / TRIANGLES_PER_ITEM);
    bool done = relief_source_window_open(&work->window, work->source, box, job, error) &&
                relief_parallel_stage(job, "measuring", items, measure_triangles, work, error);
    relief_source_window_release(&work->window);
    return done;
}

bool relief_mesh_measure(relief_mesh *mesh, const relief_mesh_plan *plan, relief_subgrid cells,
                         const relief_terrain_source *source, const relief_job *job,
                         relief_error *error)
{
    int64_t across = source->width - 1;
    int64_t along = source->height - 1;
    const int *all = plan->frame.cells;
    relief_subgrid samples = {
        (int)(cells.west * across / all[0]), (int)(cells.south * along / all[1]),
        (int)(cells.east * across / all[0]) + 1, (int)(cells.north * along / all[1]) + 1};
    measuring work = {
        mesh, source, &plan->grid,
        .crossing = relief_job_allocate(job, mesh->triangle_count, sizeof *work.crossing, error)};
    bool done =
        work.crossing && relief_visit_boxes(samples, plan->window_side, "measuring the error",
                                            measure_box, &work, job, error);
    relief_free(work.crossing);
    float most = 0; /* Not by fmax, a loop of which crashes GCC 12 for Arm. */
    for (int worker = 0; worker < RELIEF_MAX_THREADS; worker++)
        most = relief_maxf(work.errors[worker], most);
    mesh->error = most;
    return done;
}
