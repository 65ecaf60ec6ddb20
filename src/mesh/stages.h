/* The stages of relief_mesh_create. Between them, a position is (column, row, height). */
#ifndef RELIEF_MESH_STAGES_H
#define RELIEF_MESH_STAGES_H

#include <relief/mesh.h>

/* The surface within the options' error or number of triangles. If the border and rims alone take
 * more than that number, or `mesh` is NULL, it only sets `outline` to how many they take; else to
 * 0. */
bool relief_mesh_simplify(relief_mesh *mesh, const relief_field *field, relief_field_stats stats,
                          const relief_mesh_options *options, double *outline,
                          const relief_job *job, relief_error *error);

/* A field of that many cells over the same ground, with no heights yet. */
relief_field *relief_grid_over(const relief_field *field, const int cells[2], const relief_job *job,
                               relief_error *error);

/* The field on fewer `cells`, of which those that are mostly ground stay whole. */
relief_field *relief_outline_coarsen(const relief_field *field, const int cells[2],
                                     const relief_job *job, relief_error *error);

/* Sets the error of a surface of `grid` to the largest at the samples of `field` under it. */
bool relief_mesh_measure(relief_mesh *mesh, const relief_field *grid, const relief_field *field,
                         const relief_job *job, relief_error *error);

/* The field's surface at the corners of `cells`, which are fewer than its own. The corner nearest
 * to each void is a void. */
relief_field *relief_grid_coarsen(const relief_field *field, const int cells[2],
                                  const relief_job *job, relief_error *error);

/* Every cell of `grid`, with the error measured against `field`, which may be the same. */
bool relief_mesh_grid(relief_mesh *mesh, const relief_field *grid, const relief_field *field,
                      const relief_job *job, relief_error *error);

/* Adds walls and a bottom to a surface of `field`. Their lowest vertices have NaN for a height. */
bool relief_mesh_close(relief_mesh *mesh, const relief_field *field, bool holes,
                       const relief_job *job, relief_error *error);

/* How many triangles that makes of a surface. */
static inline size_t relief_solid_triangles(size_t surface, size_t open_edges, bool holes)
{
    return surface + 2 * open_edges + (holes ? surface : open_edges);
}

#endif
