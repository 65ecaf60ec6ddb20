/* A mesh's options, and its last stage: its units, axes, normals and texture coordinates. */
#include <relief/mesh.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "mesh/check.h"
#include "mesh/stages.h"

#define DEFAULT_WIDTH_MM 150.0
#define DEFAULT_BASE_MM 3.0

relief_mesh_options relief_mesh_defaults(void)
{
    return (relief_mesh_options){.max_error = NAN,
                                 .width_mm = NAN,
                                 .print_scale = NAN,
                                 .base_mm = NAN,
                                 .datum = NAN,
                                 .water = NAN,
                                 .normals = true,
                                 .texcoords = true};
}

void relief_mesh_destroy(relief_mesh *mesh)
{
    if (!mesh)
        return;
    relief_free(mesh->positions);
    relief_free(mesh->normals);
    relief_free(mesh->texcoords);
    relief_free(mesh->indices);
    relief_free(mesh->place.crs);
    relief_free(mesh);
}

bool relief_mesh_check(const relief_mesh_options *options, const relief_job *job,
                       relief_error *error)
{
    const char *fault = NULL;
    bool grid = options->grid[0] || options->grid[1];
    if (!isnan(options->max_error) + (options->triangles != 0) + grid > 1)
        fault = "give only one of `max_error`, `triangles` and `grid`";
    else if (!isnan(options->width_mm) && !isnan(options->print_scale))
        fault = "give only one of `width_mm` and `print_scale`";
    else if (options->max_error < 0 || options->triangles < 0)
        fault = "`max_error` and `triangles` cannot be negative";
    else if (grid && (options->grid[0] < 1 || options->grid[1] < 1))
        fault = "`grid`: needs at least one cell each way";
    else if (options->width_mm <= 0 || options->print_scale <= 0 || options->base_mm <= 0)
        fault = "`width_mm`, `print_scale` and `base_mm` must be above zero";
    return !fault || relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s", RELIEF_NAMED(job, fault));
}

/* A position becomes (column × scale x, row × scale y, (height - datum) × scale z + base). */
typedef struct units {
    relief_vec3 scale;
    double datum, base;
} units;

/* The cells from west to east that a print's width stands for. A piece cannot tell where the ground
 * of the others ends. */
static double printed_cells(const relief_mesh *mesh, const relief_tiling_frame *frame)
{
    if (frame->pieces[0] * frame->pieces[1] > 1)
        return frame->cells[0];
    float west = INFINITY, east = 0;
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        west = relief_minf(mesh->positions[3 * k], west);
        east = relief_maxf(mesh->positions[3 * k], east);
    }
    return east - west;
}

static bool choose_print_units(relief_mesh *mesh, const relief_mesh_plan *plan,
                               relief_field_stats stats, units *print, const relief_job *job,
                               relief_error *error)
{
    const relief_terrain_source *grid = &plan->grid;
    const relief_mesh_options *options = plan->options;
    double lowest = stats.min;
    double width = printed_cells(mesh, &plan->frame) * grid->cell_x;
    double width_mm = isnan(options->width_mm) ? DEFAULT_WIDTH_MM : options->width_mm;
    mesh->solid = true;
    mesh->print_scale =
        isnan(options->print_scale) ? width * 1000 / width_mm : options->print_scale;
    mesh->datum = isnan(options->datum) ? lowest : options->datum;
    double mm = 1000 / mesh->print_scale;
    mesh->relief_mm = (stats.max - lowest) * mm;
    *print = (units){{grid->cell_x * mm, grid->cell_y * mm, mm},
                     mesh->datum,
                     isnan(options->base_mm) ? DEFAULT_BASE_MM : options->base_mm};
    double depth = (mesh->datum - lowest) * mm;
    return depth < print->base ||
           relief_fail(
               error, RELIEF_ERROR_ARGUMENT,
               RELIEF_NAMED(
                   job, "`datum`: ground at %g m would break through the base; lower the datum, or "
                        "make `base_mm` more than %.3g"),
               lowest, depth);
}

static bool add_texcoords(relief_mesh *mesh, const relief_terrain_source *grid,
                          const relief_job *job, relief_error *error)
{
    mesh->texcoords =
        relief_job_allocate(job, mesh->vertex_count, 2 * sizeof *mesh->texcoords, error);
    for (size_t k = 0; mesh->texcoords && k < mesh->vertex_count; k++) {
        const float *at = mesh->positions + 3 * k;
        mesh->texcoords[2 * k] = at[0] / (float)(grid->width - 1);
        mesh->texcoords[2 * k + 1] = 1 - at[1] / (float)(grid->height - 1);
    }
    return mesh->texcoords;
}

static bool convert_positions(relief_mesh *mesh, units to, relief_error *error)
{
    float min[3] = {INFINITY, INFINITY, INFINITY};
    float max[3] = {-INFINITY, -INFINITY, -INFINITY};
    bool y_up = mesh->axes == RELIEF_Y_UP;
    for (float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count; at += 3) {
        float north = (float)(at[1] * to.scale.y);
        float up = isnan(at[2]) ? 0 : (float)((at[2] - to.datum) * to.scale.z + to.base);
        float point[3] = {(float)(at[0] * to.scale.x), y_up ? up : north, y_up ? 0 - north : up};
        for (int k = 0; k < 3; k++) {
            at[k] = point[k];
            min[k] = relief_minf(point[k], min[k]);
            max[k] = relief_maxf(point[k], max[k]);
        }
    }
    bool finite = true;
    for (int k = 0; k < 3; k++) {
        mesh->min[k] = min[k];
        mesh->max[k] = max[k];
        finite &= isfinite(max[k] - min[k]);
    }
    return finite ||
           relief_fail(error, RELIEF_ERROR_LIMIT, "the mesh is too large for single precision");
}

static relief_vec3 vector_at(const float *values, size_t index)
{
    return (relief_vec3){values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

/* Faces count by their area. The field's own slope at a vertex would shade a large face with the
 * tilt of one small bump. */
static bool add_normals(relief_mesh *mesh, const relief_job *job, relief_error *error)
{
    float *normals =
        relief_job_allocate_zeroed(job, mesh->vertex_count, 3 * sizeof *normals, error);
    if (!normals)
        return false;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        relief_vec3 a = vector_at(mesh->positions, corners[0]);
        relief_vec3 face =
            relief_vec3_cross(relief_vec3_sub(vector_at(mesh->positions, corners[1]), a),
                              relief_vec3_sub(vector_at(mesh->positions, corners[2]), a));
        for (int k = 0; k < 3; k++) {
            float *sum = normals + 3 * (size_t)corners[k];
            sum[0] += (float)face.x;
            sum[1] += (float)face.y;
            sum[2] += (float)face.z;
        }
    }
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        relief_vec3 unit = relief_vec3_unit(vector_at(normals, k));
        normals[3 * k] = (float)unit.x;
        normals[3 * k + 1] = (float)unit.y;
        normals[3 * k + 2] = (float)unit.z;
    }
    mesh->normals = normals;
    return true;
}

bool relief_mesh_finish(relief_mesh *mesh, const relief_mesh_plan *plan, relief_subgrid cells,
                        bool holes, relief_field_stats stats, const relief_job *job,
                        relief_error *error)
{
    const relief_mesh_options *options = plan->options;
    units to = {{plan->grid.cell_x, plan->grid.cell_y, 1}, 0, 0};
    if (options->solid && !(choose_print_units(mesh, plan, stats, &to, job, error) &&
                            relief_mesh_close(mesh, cells, holes, job, error)))
        return false;
    mesh->axes = options->axes;
    return (!options->texcoords || add_texcoords(mesh, &plan->grid, job, error)) &&
           convert_positions(mesh, to, error) &&
           (!options->normals || options->solid || add_normals(mesh, job, error));
}
