/* Shadows or the open sky, for any box of a terrain that need not fit in memory.
 *
 * Each band of a sweep over the whole terrain is run for just the steps that reach the box. What it
 * carries in from farther away is found exactly for the sun, by reading along the band, and for the
 * sky from a small copy of the terrain. */
#ifndef RELIEF_SHADING_LIGHTING_H
#define RELIEF_SHADING_LIGHTING_H

#include "field/windows.h"
#include "shading/conformal.h"

/* Set the members up to `water`, and leave the rest zero. */
typedef struct relief_lighting {
    relief_terrain_source source;
    relief_field_stats stats;
    double megabytes;
    bool sky;
    relief_vec3 sun; /* For shadows. */
    double widening; /* For the sky: the cells are taken as this many times larger. */
    double water;

    relief_conformal plan;
    relief_sweep sweeps[SKY_AZIMUTHS];
    int sweep_count;
    int side;          /* Of a box that is lit at once. */
    float least_scale; /* Of the plan's rows. */
    relief_field *overview;
} relief_lighting;

/* Release it, also on failure. */
bool relief_lighting_prepare(relief_lighting *lighting, const relief_job *job, relief_error *error);
void relief_lighting_release(relief_lighting *lighting);

/* Sets `light`, the southern row first, to a box's clearances or shares of OPEN_SKY. */
bool relief_lighting_read(const relief_lighting *lighting, relief_subgrid box, void *light,
                          const relief_job *job, relief_error *error);

#endif
