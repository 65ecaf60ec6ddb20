/* The earth's curve, for those who choose triangles. Corners fall and triangles stay flat, so a
 * triangle sags under the curved surface: by at most the curvature × the square of the radius of a
 * circle around it. */
#ifndef RELIEF_LOD_CURVE_H
#define RELIEF_LOD_CURVE_H

#include <math.h>

/* A sag counts as this many times its height. Nothing hides a change in it, and a horizon of a few
 * long chords would show its corners. */
#define RELIEF_SAG_WEIGHT 8

/* The error, in metres, that the curve adds to the two triangles that a vertex would split. Its
 * rank is 2l for an edge's middle on level l, and 2l + 1 for a center. */
static inline float relief_sag_error(double curvature, double cell_x, double cell_y, int rank)
{
    double radius = ldexp(rank % 2 ? hypot(cell_x, cell_y) : fmax(cell_x, cell_y), rank / 2);
    return (float)(RELIEF_SAG_WEIGHT * curvature * radius * radius);
}

#endif
