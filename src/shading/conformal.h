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

/* Runs the whole of relief_sweep_shadows. */
bool relief_placed_shadows(const relief_placed_grid *grid, relief_vec3 sun, double water,
                           uint8_t *clearance, const relief_job *job, relief_error *error);

/* As relief_open_sky. */
bool relief_placed_open_sky(const relief_placed_grid *grid, double water, uint16_t *open,
                            const relief_job *job, relief_error *error);

#endif
