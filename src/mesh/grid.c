/* A coarser copy of a terrain, whose samples lie on its surface. */
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/create.h"
#include "mesh/stages.h"

#include <math.h>

typedef struct coarsening {
    const relief_terrain_source *source;
    relief_field *grid;
    relief_source_window window;
    relief_subgrid corners; /* Of the grid, in the box in hand. */
} coarsening;

static void sample_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const coarsening *work = context;
    const relief_field *grid = work->grid;
    const relief_field *field = &work->window.field;
    double west = work->window.column * field->cell_x;
    double south = work->window.row * field->cell_y;
    for (int j = work->corners.south + first; j < work->corners.south + end; j++) {
        float *row = relief_field_row(grid, j);
        for (int i = work->corners.west; i < work->corners.east; i++)
            if (!isnan(row[i]))
                row[i] = (float)relief_field_height(field, i * grid->cell_x - west,
                                                    j * grid->cell_y - south);
    }
}

static void copy_voids(const coarsening *work, relief_subgrid box)
{
    const relief_field *grid = work->grid;
    const relief_field *field = &work->window.field;
    for (int j = box.south; j < box.north; j++) {
        const float *heights = relief_field_row(field, j - work->window.row);
        float *row = relief_field_row(grid, (int)lround(j * field->cell_y / grid->cell_y));
        for (int i = box.west; i < box.east; i++)
            if (isnan(heights[i - work->window.column]))
                row[lround(i * field->cell_x / grid->cell_x)] = NAN;
    }
}

/* The first of a side's `corners` that is not before that one of its `samples`. */
static int first_corner(int sample, int samples, int corners)
{
    int64_t first = ((int64_t)sample * (corners - 1) + samples - 2) / (samples - 1);
    return relief_mini((int)first, corners);
}

static bool sample_box(void *context, relief_subgrid box, const relief_job *job,
                       relief_error *error)
{
    coarsening *work = context;
    int width = work->source->width, height = work->source->height;
    const relief_field *grid = work->grid;
    relief_subgrid corners = work->corners = (relief_subgrid){
        first_corner(box.west, width, grid->width), first_corner(box.south, height, grid->height),
        first_corner(box.east, width, grid->width), first_corner(box.north, height, grid->height)};
    bool done = relief_source_window_open(&work->window, work->source,
                                          relief_subgrid_widen(box, 2, width, height), job, error);
    if (done && !relief_subgrid_is_empty(corners))
        relief_parallel_rows(job, NULL, corners.east - corners.west, corners.north - corners.south,
                             sample_rows, work, NULL);
    if (done && (!work->window.owned || relief_field_measure(&work->window.field, job).voids > 0))
        copy_voids(work, box);
    relief_source_window_release(&work->window);
    return done;
}

relief_field *relief_grid_over(const relief_field *field, const int cells[2], const relief_job *job,
                               relief_error *error)
{
    return relief_job_create_field(job, cells[0] + 1, cells[1] + 1,
                                   relief_field_extent_x(field) / cells[0],
                                   relief_field_extent_y(field) / cells[1], error);
}

relief_field *relief_grid_coarsen(const relief_terrain_source *source, const int cells[2],
                                  int window_side, const relief_job *job, relief_error *error)
{
    relief_field whole = relief_terrain_source_grid(source);
    coarsening work = {source, .grid = relief_grid_over(&whole, cells, job, error)};
    if (!work.grid)
        return NULL;
    /* A corner that a neighboring box has made a void stays one. */
    for (size_t k = 0; k < relief_field_samples(work.grid); k++)
        work.grid->heights[k] = 0;
    if (relief_visit_boxes(relief_source_whole(source), window_side, "sampling", sample_box, &work,
                           job, error))
        return work.grid;
    relief_field_destroy(work.grid);
    return NULL;
}
