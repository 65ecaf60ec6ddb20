/* Measuring a depth picture against the pixel-error bound. Tests and benchmarks share this. */
#ifndef TESTS_PIXEL_ERROR_H
#define TESTS_PIXEL_ERROR_H

#include <relief/relief.h>

typedef struct pixel_error {
    double worst, mean; /* Pixels between the shown points and the surface. */
    double buried;      /* The most pixels by which a ray passes under the surface. */
    double cover;       /* The share of pixels that show terrain. */
} pixel_error;

/* `depth` is metres along the view axis, the top row first, and 0 for the sky. The `strays` pixels
 * furthest from the surface are left out: a rasterizer misplaces a triangle that it sees edge-on.
 */
pixel_error pixel_error_measure(const relief_pyramid *pyramid, const relief_view *view,
                                const float *depth, int strays);

/* The height of a field's surface, such as relief_field_height. */
typedef double pixel_surface_fn(const relief_field *field, double x, double y);

/* Pixels between a surface and the point that one pixel shows, `depth` metres along the view axis.
 */
double pixel_error_at(pixel_surface_fn *surface, const relief_field *field, const relief_view *view,
                      int x, int y, double depth);

#endif
