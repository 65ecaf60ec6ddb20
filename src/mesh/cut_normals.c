/* A piece has the faces on only one side of a cut, so normals from those would show it as a crease.
 */
#include <relief/vec3.h>

#include "base/memory.h"
#include "mesh/stages.h"

/* About so many vertices lie along the side of a tile. */
enum { VERTICES_PER_SIDE = 27 };

enum { WEST, EAST, SOUTH, NORTH, PROBES };

static relief_vec3 position_of(const relief_mesh *mesh, size_t vertex)
{
    const float *at = mesh->positions + 3 * vertex;
    return relief_vec3_from_axes((relief_vec3){at[0], at[1], at[2]}, mesh->axes);
}

static bool is_on_cut(const relief_mesh_plan *plan, relief_subgrid cells, relief_vec3 at)
{
    long column = lrint(at.x / plan->grid.cell_x);
    long row = lrint(at.y / plan->grid.cell_y);
    return ((column == cells.west || column == cells.east) && column % plan->frame.cells[0] != 0) ||
           ((row == cells.south || row == cells.north) && row % plan->frame.cells[1] != 0);
}

/* From the heights `step` before and beyond, of which either may be missing. */
static double find_slope(double before, double here, double beyond, double step)
{
    int sides = !isnan(before) + !isnan(beyond);
    double rise = (isnan(beyond) ? here : beyond) - (isnan(before) ? here : before);
    return sides > 0 ? rise / (sides * step) : 0;
}

bool relief_mesh_match_normals(relief_mesh *mesh, const relief_mesh_plan *plan,
                               relief_subgrid cells, const relief_job *job, relief_error *error)
{
    const relief_tile *tile = plan->tiling.tiles;
    int spacing = relief_maxi(relief_mini(tile->width, tile->height) / VERTICES_PER_SIDE, 1);
    double step_x = spacing * plan->grid.cell_x;
    double step_y = spacing * plan->grid.cell_y;
    size_t count = 0;
    for (size_t k = 0; k < mesh->vertex_count; k++)
        count += is_on_cut(plan, cells, position_of(mesh, k)) ? PROBES : 0;
    double *x = relief_job_allocate(job, 2 * count, sizeof *x, error);
    if (!x)
        return false;
    double *y = x + count;
    for (size_t k = 0, probe = 0; k < mesh->vertex_count; k++) {
        relief_vec3 at = position_of(mesh, k);
        for (int side = 0; side < PROBES && is_on_cut(plan, cells, at); side++, probe++) {
            x[probe] = at.x + step_x * ((side == EAST) - (side == WEST));
            y[probe] = at.y + step_y * ((side == NORTH) - (side == SOUTH));
        }
    }
    const double *around = x;
    bool done = relief_terrain_source_heights(&plan->grid, x, y, count, x, job, error);
    for (size_t k = 0; done && k < mesh->vertex_count; k++) {
        relief_vec3 at = position_of(mesh, k);
        if (!is_on_cut(plan, cells, at))
            continue;
        relief_vec3 up = {-find_slope(around[WEST], at.z, around[EAST], step_x),
                          -find_slope(around[SOUTH], at.z, around[NORTH], step_y), 1};
        up = relief_vec3_to_axes(relief_vec3_unit(up), mesh->axes);
        mesh->normals[3 * k] = (float)up.x;
        mesh->normals[3 * k + 1] = (float)up.y;
        mesh->normals[3 * k + 2] = (float)up.z;
        around += PROBES;
    }
    relief_free(x);
    return done;
}
