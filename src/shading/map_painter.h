/* Paints a color or splat map a part at a time, with one fit of the layers for all of it. */
#ifndef RELIEF_SHADING_MAP_PAINTER_H
#define RELIEF_SHADING_MAP_PAINTER_H

#include "field/resampler.h"
#include "shading/lighting.h"
#include "shading/map_parts.h"
#include "shading/windowed_heights.h"

/* It must not be moved. */
typedef struct relief_map_painter {
    const relief_map_order *order;
    relief_painter *painter;
    relief_field grid;
    relief_field *held; /* The heights, if they fit and had to be read. */
    relief_windowed_heights windowed;
    int level; /* Of the heights: the one that suits the map's pixels. */
    int side;  /* Pixels of a part that is painted at once. */

    /* If that level is not held, light is found for each box, on a grid no finer than the map. */
    relief_field *copy;          /* That grid, if it fits; */
    relief_resampler *resampler; /* or else what makes it. */
    relief_lighting sun, sky;
} relief_map_painter;

/* Borrows the order. With `all_fits` it holds every height, whatever the `megabytes`. Release the
 * painter, which must start zeroed, also on failure. */
bool relief_map_painter_prepare(relief_map_painter *painting, const relief_map_order *order,
                                const relief_terrain_source *source, relief_field_stats stats,
                                double megabytes, bool all_fits, const relief_job *job,
                                relief_error *error);
void relief_map_painter_release(relief_map_painter *painting);

/* Finds the light for a box of pixels, within which parts may then be painted. Sweeps reach far
 * past a box, so it should have the sun's side, even if parts are smaller. */
bool relief_map_painter_light(relief_map_painter *painting, relief_subgrid pixels,
                              const relief_job *job, relief_error *error);
bool relief_map_painter_paint(relief_map_painter *painting, const relief_map_part *part,
                              const relief_job *job, relief_error *error);

/* What a painter takes for a field of so many samples, beside that. */
double relief_painter_megabytes(double samples, bool voids, bool lit);

#endif
