/* A coarser copy of a field with holes, for when their rims alone take too many triangles. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "mesh/stages.h"

#include <math.h>

/* Of the field's samples in one cell of the grid. */
typedef struct tally {
    double sum, valid, all;
} tally;

typedef struct coarsening {
    const relief_field *field, *grid;
    tally *cells;
} coarsening;

/* The first of `samples` that lies in that one of `cells`. */
static int first_sample(int cell, int cells, int samples)
{
    return (int)((int64_t)cell * samples / cells);
}

static void tally_row(void *context, int row, int worker)
{
    (void)worker;
    const coarsening *work = context;
    const relief_field *field = work->field;
    int columns = work->grid->width - 1, rows = work->grid->height - 1;
    int north = first_sample(row + 1, rows, field->height);
    for (int j = first_sample(row, rows, field->height); j < north; j++) {
        const float *heights = relief_field_row(field, j);
        for (int i = 0, column = 0; column < columns; column++) {
            tally *cell = &work->cells[(size_t)row * (size_t)columns + (size_t)column];
            for (int east = first_sample(column + 1, columns, field->width); i < east; i++) {
                cell->sum += isnan(heights[i]) ? 0 : heights[i];
                cell->valid += !isnan(heights[i]);
                cell->all++;
            }
        }
    }
}

/* A void, unless ground covers `least_share` of a cell that meets there. */
static float corner_height(const coarsening *work, int i, int j, double least_share)
{
    const relief_field *grid = work->grid;
    tally around = {0};
    bool ground = false;
    for (int row = relief_maxi(j - 1, 0); row <= relief_mini(j, grid->height - 2); row++) {
        const tally *cells = work->cells + (size_t)row * (size_t)(grid->width - 1);
        for (int k = relief_maxi(i - 1, 0); k <= relief_mini(i, grid->width - 2); k++) {
            ground |= cells[k].valid / cells[k].all >= least_share;
            around.sum += cells[k].sum;
            around.valid += cells[k].valid;
        }
    }
    if (!ground)
        return NAN;
    double height = relief_field_height(work->field, i * grid->cell_x, j * grid->cell_y);
    return (float)(isnan(height) ? around.sum / around.valid : height);
}

relief_field *relief_outline_coarsen(const relief_field *field, const int cells[2],
                                     const relief_job *job, relief_error *error)
{
    size_t count = (size_t)cells[0] * (size_t)cells[1];
    relief_field *grid = relief_grid_over(field, cells, job, error);
    coarsening work = {field, grid,
                       grid ? relief_job_allocate_zeroed(job, count, sizeof *work.cells, error)
                            : NULL};
    bool done =
        work.cells && relief_parallel_stage(job, "sampling", cells[1], tally_row, &work, error);
    float fullest = 0; /* That cell stays, however thin the ground is. */
    for (size_t k = 0; done && k < count; k++)
        fullest = relief_maxf((float)(work.cells[k].valid / work.cells[k].all), fullest);
    for (int j = 0; done && j < grid->height; j++)
        for (int i = 0; i < grid->width; i++)
            relief_field_row(grid, j)[i] = corner_height(&work, i, j, fullest / 2);
    relief_free(work.cells);
    if (done)
        return grid;
    relief_field_destroy(grid);
    return NULL;
}
