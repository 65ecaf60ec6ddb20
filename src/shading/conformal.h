/* Shadows and the open sky where the cell changes from row to row, as it does in degrees.
 *
 * A line of one azimuth curves across such a grid. So the rows are first spaced as Mercator's are,
 * which gives all cells one shape: the line is then straight, and only its steps differ in length.
 */
#ifndef RELIEF_SHADING_CONFORMAL_H
#define RELIEF_SHADING_CONFORMAL_H

#include "shading/horizon.h"

/* Row j of `terrain` is row j << its level of `field`, and its steps change as that row's cell
 * does. */
typedef struct relief_placed_grid {
    relief_terrain_grid terrain;
    const relief_field *field; /* NULL to take the steps as they are. */
} relief_placed_grid;

/* The grid that is swept in place of a placed one. */
typedef struct relief_conformal {
    relief_terrain_grid terrain; /* If its rows are spaced anew, it has no heights. */
    float *scales;
    int source_rows;

    /* Only if the rows are spaced anew. */
    double *places;  /* Of each of the source's rows, among the new ones, */
    double *origins; /* and the reverse. */
} relief_conformal;

/* It reads no heights. Release it, also on failure. */
bool relief_conformal_plan(relief_conformal *plan, const relief_placed_grid *source,
                           const relief_job *job, relief_error *error);
void relief_conformal_release(relief_conformal *plan);

/* The swept samples that give a box of the source its light; and the source's samples that give a
 * box of the swept grid its heights. */
relief_subgrid relief_conformal_swept_box(const relief_conformal *plan, relief_subgrid box);
relief_subgrid relief_conformal_source_box(const relief_conformal *plan, relief_subgrid box);

/* A box of either grid. Each array has the southern row first. */
typedef struct relief_lit_box {
    relief_subgrid box;
    float *heights, *casters; /* As in relief_terrain_grid. */
    void *light;
    size_t light_size; /* Bytes a sample: 1 or 2. */
} relief_lit_box;

/* For rows that are spaced anew: gives `swept` new heights and casters, from a box of the source
 * with the same columns. The caller frees them, also on failure. */
bool relief_conformal_stretch(const relief_conformal *plan, const relief_lit_box *source,
                              relief_lit_box *swept, const relief_job *job, relief_error *error);

/* Sets the light of a part of `source`, from a box of the swept grid. */
void relief_conformal_restore(const relief_conformal *plan, const relief_lit_box *swept,
                              const relief_lit_box *source, relief_subgrid part,
                              const relief_job *job);

/* Runs the whole of relief_sweep_shadows. */
bool relief_placed_shadows(const relief_placed_grid *grid, relief_vec3 sun, double water,
                           uint8_t *clearance, const relief_job *job, relief_error *error);

/* As relief_open_sky. */
bool relief_placed_open_sky(const relief_placed_grid *grid, double water, uint16_t *open,
                            const relief_job *job, relief_error *error);

#endif
