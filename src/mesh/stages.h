/* The stages of making a mesh. Between them, a position is (column, row, height). */
#ifndef RELIEF_MESH_STAGES_H
#define RELIEF_MESH_STAGES_H

#include "field/windows.h"
#include "mesh/tiling.h"

/* How a terrain's pieces get their triangles. */
typedef struct relief_mesh_plan {
    relief_terrain_source grid; /* The vertices are its samples. */
    relief_field_stats stats;   /* Its own. */
    const relief_mesh_options *options;
    relief_tiling_frame frame;
    int window_side;       /* Samples that are read at once. */
    double held_megabytes; /* What is not the mesh's. */
    double most_triangles; /* Of a piece. */

    relief_tile_rules rules; /* With no field. */
    relief_tiling tiling;    /* Its tiles may have their triangles already. */
} relief_mesh_plan;

/* What a triangle takes, at the worst moment of making a mesh. */
#define RELIEF_TRIANGLE_MEGABYTES 56e-6
#define RELIEF_DEFAULT_MOST_TRIANGLES 2e6

/* Fails with RELIEF_ERROR_LIMIT if a piece cannot have so many triangles. */
bool relief_mesh_check_size(const relief_mesh_plan *plan, double triangles, const relief_job *job,
                            relief_error *error);

/* Sets the rules and the tiling for the options' error or number of triangles. Without an error, it
 * meshes all of the grid, maybe several times. If the coarsest mesh that it may make has too many
 * triangles, or with `only_outline`, it sets `excess` to how many that has; else to 0. */
bool relief_mesh_simplify(relief_mesh_plan *plan, bool only_outline, double *excess,
                          const relief_job *job, relief_error *error);

/* The field of these rules holds the range's samples. */
typedef bool relief_range_fn(void *context, relief_subgrid range, const relief_tile_rules *rules,
                             relief_error *error);

/* Visits a tiling of the plan's grid over a box of cells, a window at a time. */
bool relief_mesh_visit_tiles(const relief_mesh_plan *plan, const relief_tiling *tiling,
                             relief_subgrid cells, const relief_tile_rules *rules,
                             relief_range_fn *visit, void *context, relief_error *error);

/* The surface of the plan's grid over a box of cells. Sets `holes` if it meets a void. */
bool relief_mesh_surface(relief_mesh *mesh, relief_mesh_plan *plan, relief_subgrid cells,
                         bool *holes, const relief_job *job, relief_error *error);

/* A field of that many cells over the same ground, with no heights yet. */
relief_field *relief_grid_over(const relief_field *field, const int cells[2], const relief_job *job,
                               relief_error *error);

/* The field on fewer `cells`, of which those that are mostly ground stay whole. */
relief_field *relief_outline_coarsen(const relief_field *field, const int cells[2],
                                     const relief_job *job, relief_error *error);

/* The source's surface at the corners of `cells`, which are fewer than its own. The corner nearest
 * to each void is a void. */
relief_field *relief_grid_coarsen(const relief_terrain_source *source, const int cells[2],
                                  int window_side, const relief_job *job, relief_error *error);

/* Sets the error of a surface of the plan's grid to the largest at the source's samples under it.
 */
bool relief_mesh_measure(relief_mesh *mesh, const relief_mesh_plan *plan, relief_subgrid cells,
                         const relief_terrain_source *source, const relief_job *job,
                         relief_error *error);

/* Adds walls and a bottom to the surface over those cells. Their lowest vertices have NaN for a
 * height. */
bool relief_mesh_close(relief_mesh *mesh, relief_subgrid cells, bool holes, const relief_job *job,
                       relief_error *error);

/* How many triangles that makes of a surface. */
static inline size_t relief_solid_triangles(size_t surface, size_t open_edges, bool holes)
{
    return surface + 2 * open_edges + (holes ? surface : open_edges);
}

/* Closes the surface if the options say so, and gives it its units, axes, normals and texture
 * coordinates. `stats` are the whole terrain's. */
bool relief_mesh_finish(relief_mesh *mesh, const relief_mesh_plan *plan, relief_subgrid cells,
                        bool holes, relief_field_stats stats, const relief_job *job,
                        relief_error *error);

/* Gives a finished piece's vertices on its cuts the normals of the ground there, which the next
 * piece finds too. */
bool relief_mesh_match_normals(relief_mesh *mesh, const relief_mesh_plan *plan,
                               relief_subgrid cells, const relief_job *job, relief_error *error);

#endif
