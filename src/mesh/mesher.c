/* A mesher, and the pieces that it gives. */
#include "mesh/mesher.h"

#include "base/memory.h"
#include "base/naming.h"
#include "field/check.h"
#include "mesh/check.h"

#include <math.h>

void relief_mesher_destroy(relief_mesher *mesher)
{
    if (!mesher)
        return;
    relief_tiling_release(&mesher->plan.tiling);
    relief_field_destroy(mesher->held);
    relief_free(mesher->place.crs);
    relief_free(mesher);
}

static bool read_flooded(void *context, int level, relief_rect rect, float *heights,
                         relief_error *error)
{
    const relief_mesher *mesher = context;
    if (!mesher->given.read(mesher->given.context, level, rect, heights, error))
        return false;
    float sea = (float)mesher->options.water;
    for (size_t k = 0; k < (size_t)rect.width * (size_t)rect.height; k++)
        heights[k] = heights[k] < sea ? sea : heights[k]; /* A void stays one. */
    return true;
}

static void flood(relief_mesher *mesher)
{
    float sea = (float)mesher->options.water;
    mesher->ground.read = read_flooded;
    mesher->ground.context = mesher;
    mesher->stats.min = mesher->stats.min < sea ? sea : mesher->stats.min;
    mesher->stats.max = mesher->stats.max < sea ? sea : mesher->stats.max;
}

static bool is_coarse(const relief_mesher *mesher)
{
    const relief_terrain_source *grid = &mesher->plan.grid;
    return grid->width != mesher->ground.width || grid->height != mesher->ground.height;
}

relief_mesher *relief_mesher_create(const relief_terrain_source *source, relief_field_stats stats,
                                    const int tiles[2], double megabytes,
                                    const relief_mesh_options *options, const relief_job *job,
                                    relief_error *error)
{
    relief_mesh_options chosen = options ? *options : relief_mesh_defaults();
    chosen.solid |= !isnan(chosen.width_mm) || !isnan(chosen.print_scale) ||
                    !isnan(chosen.base_mm) || !isnan(chosen.datum);
    if (!relief_terrain_source_check(source, error) || !relief_mesh_check(&chosen, job, error))
        return NULL;
    relief_mesher *mesher = relief_job_allocate(job, 1, sizeof *mesher, error);
    if (!mesher)
        return NULL;
    *mesher = (relief_mesher){*source, *source, .stats = stats, chosen, megabytes};
    mesher->ground.place = &mesher->place;
    if (!isnan(chosen.water))
        flood(mesher);
    if ((!source->place || relief_place_copy(&mesher->place, source->place, error)) &&
        relief_mesher_plan(mesher, tiles, job, error))
        return mesher;
    relief_mesher_destroy(mesher);
    return NULL;
}

static bool build_piece(relief_mesh *mesh, relief_mesher *mesher, relief_subgrid cells,
                        const relief_job *job, relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    bool holes = false;
    if (!relief_mesh_surface(mesh, plan, cells, &holes, job, error))
        return false;
    bool alone = plan->frame.pieces[0] * plan->frame.pieces[1] == 1;
    if (mesh->triangle_count == 0 && !alone && !isnan(mesher->stats.min))
        return true;
    if (mesh->triangle_count == 0)
        return relief_fail(
            error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(
                job, "every cell touches a void, so there is nothing to mesh; try `voids = fill`"));
    return (!is_coarse(mesher) ||
            relief_mesh_measure(mesh, plan, cells, &mesher->ground, job, error)) &&
           relief_mesh_finish(mesh, plan, cells, holes, mesher->stats, job, error) &&
           (alone || !mesh->normals || relief_mesh_match_normals(mesh, plan, cells, job, error)) &&
           relief_place_copy(&mesh->place, &mesher->place, error);
}

relief_mesh *relief_mesher_piece(relief_mesher *mesher, int column, int row, const relief_job *job,
                                 relief_error *error)
{
    const relief_tiling_frame *frame = &mesher->plan.frame;
    if (column < 0 || row < 0 || column >= frame->pieces[0] || row >= frame->pieces[1]) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "there is no piece %d,%d among %dx%d", column,
                    row, frame->pieces[0], frame->pieces[1]);
        return NULL;
    }
    relief_mesh *mesh = relief_job_allocate_zeroed(job, 1, sizeof *mesh, error);
    if (mesh && build_piece(mesh, mesher, relief_piece_cells(frame, column, row), job, error))
        return mesh;
    relief_mesh_destroy(mesh);
    return NULL;
}

relief_mesh *relief_mesh_create(const relief_field *field, const relief_mesh_options *options,
                                const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_terrain_source source = relief_field_as_source(field);
    relief_mesher *mesher = relief_mesher_create(&source, relief_field_measure(field, job),
                                                 (int[]){1, 1}, INFINITY, options, job, error);
    relief_mesh *mesh = mesher ? relief_mesher_piece(mesher, 0, 0, job, error) : NULL;
    relief_mesher_destroy(mesher);
    return mesh;
}
