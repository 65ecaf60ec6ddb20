#include "mesh/tiling.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <math.h>
#include <stdatomic.h>

/* A tile this size stays in the nearest caches, and its straight sides cost no extra triangles. */
enum { TRIANGLES_PER_TILE = 1500, LEAST_TILE_SIDE = 32 };

typedef struct tile_run {
    relief_tiling *tiling;
    const relief_tile_rules *rules;
    relief_tile_scratch *scratch; /* One a worker. */
    atomic_size_t triangle_count;
    atomic_bool out_of_memory;
} tile_run;

static void mesh_tile(void *context, int item, int worker)
{
    tile_run *run = context;
    if (run->out_of_memory || run->triangle_count > RELIEF_MESH_MAX_TRIANGLES)
        return;
    relief_tile tile = run->tiling->tiles[item]; /* Its neighbors share its cache line. */
    if (!relief_tile_mesh(&tile, run->rules, &run->scratch[worker]))
        run->out_of_memory = true;
    run->tiling->tiles[item] = tile;
    run->triangle_count += tile.triangle_count;
}

static int count_tiles(int cells, double side)
{
    return relief_maxi((int)lround(cells / side), (cells - 1) / RELIEF_DELAUNAY_MAX_SIDE + 1);
}

static bool lay_out(relief_tiling *tiling, const relief_tile_rules *rules, double expected,
                    relief_error *error)
{
    int64_t width = rules->field->width - 1;
    int64_t height = rules->field->height - 1;
    double area = (double)(width * height) * TRIANGLES_PER_TILE / fmax(expected, 1);
    double side =
        fmax(fmax(sqrt(area), area / (double)(width < height ? width : height)), LEAST_TILE_SIDE);
    int columns = count_tiles((int)width, side);
    int rows = count_tiles((int)height, side);
    int count = columns * rows;
    tiling->tiles = relief_job_allocate(rules->job, (size_t)count, sizeof *tiling->tiles, error);
    if (!tiling->tiles)
        return false;
    tiling->columns = columns;
    tiling->rows = rows;
    for (int k = 0; k < count; k++) {
        int x = k % columns, y = k / columns;
        int column = (int)(width * x / columns);
        int row = (int)(height * y / rows);
        tiling->tiles[k] = (relief_tile){column, row, (int)(width * (x + 1) / columns) - column,
                                         (int)(height * (y + 1) / rows) - row, .corners = NULL};
    }
    return true;
}

static bool mesh_tiles(relief_tiling *tiling, const relief_tile_rules *rules, relief_error *error)
{
    int workers = relief_job_threads(rules->job);
    tile_run run = {tiling, rules,
                    .scratch = relief_job_allocate_zeroed(rules->job, (size_t)workers,
                                                          sizeof *run.scratch, error)};
    if (!run.scratch)
        return false;
    int count = tiling->columns * tiling->rows;
    bool done = relief_parallel_stage(rules->job, "meshing", count, mesh_tile, &run, error);
    for (int worker = 0; worker < workers; worker++)
        relief_tile_scratch_release(&run.scratch[worker]);
    relief_free(run.scratch);
    tiling->triangle_count = run.triangle_count;
    for (int k = 0; k < count; k++) {
        tiling->open_edges += tiling->tiles[k].open_edges;
        tiling->error = relief_maxf(tiling->tiles[k].error, tiling->error);
    }
    if (done && run.out_of_memory)
        return relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for the mesh");
    return done && relief_mesh_check_size((double)tiling->triangle_count, rules->job, error);
}

bool relief_mesh_check_size(double triangles, const relief_job *job, relief_error *error)
{
    return triangles <= RELIEF_MESH_MAX_TRIANGLES ||
           relief_fail(
               error, RELIEF_ERROR_LIMIT,
               RELIEF_NAMED(
                   job,
                   "the mesh would pass the limit of %d triangles; allow a larger `max_error`"),
               RELIEF_MESH_MAX_TRIANGLES);
}

bool relief_tiling_create(relief_tiling *tiling, const relief_tile_rules *rules, double expected,
                          relief_error *error)
{
    *tiling = (relief_tiling){0};
    if (lay_out(tiling, rules, expected, error) && mesh_tiles(tiling, rules, error))
        return true;
    relief_tiling_release(tiling);
    return false;
}

void relief_tiling_release(relief_tiling *tiling)
{
    for (int k = 0; k < tiling->columns * tiling->rows; k++)
        relief_free(tiling->tiles[k].corners);
    relief_free(tiling->tiles);
    *tiling = (relief_tiling){0};
}
