/* The plain grid: two triangles for each cell of the field, or of a coarser copy. */
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/create.h"
#include "mesh/stages.h"
#include "mesh/tiling.h"

#include <math.h>

typedef struct grid_pair {
    const relief_field *field, *grid;
    float errors[RELIEF_MAX_THREADS];
} grid_pair;

static void sample_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const grid_pair *pair = context;
    const relief_field *grid = pair->grid;
    for (int j = first; j < end; j++)
        for (int i = 0; i < grid->width; i++)
            relief_field_row(grid, j)[i] =
                (float)relief_field_height(pair->field, i * grid->cell_x, j * grid->cell_y);
}

static void copy_voids(const relief_field *field, relief_field *grid)
{
    for (int j = 0; j < field->height; j++) {
        const float *heights = relief_field_row(field, j);
        float *row = relief_field_row(grid, (int)lround(j * field->cell_y / grid->cell_y));
        for (int i = 0; i < field->width; i++)
            if (isnan(heights[i]))
                row[lround(i * field->cell_x / grid->cell_x)] = NAN;
    }
}

relief_field *relief_grid_over(const relief_field *field, const int cells[2], const relief_job *job,
                               relief_error *error)
{
    return relief_job_create_field(job, cells[0] + 1, cells[1] + 1,
                                   relief_field_extent_x(field) / cells[0],
                                   relief_field_extent_y(field) / cells[1], error);
}

relief_field *relief_grid_coarsen(const relief_field *field, const int cells[2],
                                  const relief_job *job, relief_error *error)
{
    relief_field *grid = relief_grid_over(field, cells, job, error);
    grid_pair pair = {.field = field, .grid = grid};
    if (!grid || !relief_parallel_rows(job, "sampling", grid->width, grid->height, sample_rows,
                                       &pair, error)) {
        relief_field_destroy(grid);
        return NULL;
    }
    copy_voids(field, grid);
    return grid;
}

static void measure_rows(void *context, int first, int end, int worker)
{
    grid_pair *pair = context;
    const relief_field *field = pair->field;
    float most = pair->errors[worker];
    for (int j = first; j < end; j++) {
        const float *heights = relief_field_row(field, j);
        for (int i = 0; i < field->width; i++) {
            double meshed = relief_field_height(pair->grid, i * field->cell_x, j * field->cell_y);
            most = relief_maxf((float)fabs(meshed - heights[i]), most);
        }
    }
    pair->errors[worker] = most;
}

bool relief_mesh_grid(relief_mesh *mesh, const relief_field *grid, const relief_field *field,
                      const relief_job *job, relief_error *error)
{
    relief_tile_rules rules = {grid, job, .every_cell = true};
    double triangles = 2.0 * (grid->width - 1) * (grid->height - 1);
    relief_tiling tiling = {0};
    grid_pair pair = {.field = field, .grid = grid};
    bool done = relief_mesh_check_size(triangles, job, error) &&
                relief_tiling_create(&tiling, &rules, triangles, error) &&
                relief_tiling_weld(&tiling, &rules, mesh, error) &&
                (grid == field || relief_parallel_rows(job, "measuring the error", field->width,
                                                       field->height, measure_rows, &pair, error));
    relief_tiling_release(&tiling);
    float most = 0; /* Not by fmax, a loop of which crashes GCC 12 for Arm. */
    for (int worker = 0; worker < RELIEF_MAX_THREADS; worker++)
        most = relief_maxf(pair.errors[worker], most);
    mesh->error = fmax(mesh->error, most);
    return done;
}
