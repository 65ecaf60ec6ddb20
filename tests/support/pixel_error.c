#include "support/pixel_error.h"

enum { MOST_STRAYS = 15, STEPS_UNDERGROUND = 24 };

typedef struct pixel {
    double off, buried;
} pixel;

/* How many pixels the ray's point at that depth lies under the surface; NaN off the map. */
static double pixels_under(pixel_surface_fn *surface, const relief_field *field,
                           const relief_view *view, relief_vec3 origin, relief_vec3 direction,
                           double depth)
{
    relief_vec3 point = relief_vec3_along(origin, direction, depth);
    return (surface(field, point.x, point.y) - point.z) * view->focal / (view->ortho ? 1 : depth);
}

double pixel_error_at(pixel_surface_fn *surface, const relief_field *field, const relief_view *view,
                      int x, int y, double depth)
{
    relief_vec3 origin;
    relief_vec3 direction;
    relief_view_ray(view, x + 0.5, y + 0.5, &origin, &direction);
    double under = pixels_under(surface, field, view, origin, direction, depth);
    return isnan(under) ? 0 : fabs(under);
}

static pixel measure_pixel(const relief_pyramid *pyramid, const relief_view *view, int x, int y,
                           double shown)
{
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_vec3 origin;
    relief_vec3 direction;
    relief_view_ray(view, x + 0.5, y + 0.5, &origin, &direction);
    pixel found = {shown > 0 ? pixel_error_at(relief_field_height, field, view, x, y, shown) : 0,
                   0};
    /* The ray is underground between each meeting with the surface and the next. */
    double end =
        shown > 0 ? shown : 1e3 * (relief_field_extent_x(field) + relief_field_extent_y(field));
    double from = 0;
    for (bool more = true; more && from < end;) {
        relief_hit hit = {.distance = end - from};
        more = relief_ray_cast(pyramid, relief_vec3_along(origin, direction, from), direction,
                               end - from, &hit);
        for (int k = 0; from > 0 && k < STEPS_UNDERGROUND; k++) {
            /* Dense at the start, for a ray that leaves the map without coming up again. */
            double share = more || shown > 0 ? (k + 0.5) / STEPS_UNDERGROUND : ldexp(1, -k);
            found.buried = fmax(found.buried, pixels_under(relief_field_height, field, view, origin,
                                                           direction, from + share * hit.distance));
        }
        from += hit.distance + 1e-3 * fmin(field->cell_x, field->cell_y);
    }
    return found;
}

pixel_error pixel_error_measure(const relief_pyramid *pyramid, const relief_view *view,
                                const float *depth, int strays)
{
    pixel_error total = {0};
    pixel furthest[MOST_STRAYS + 1] = {{0}}; /* In falling order. */
    strays = strays < MOST_STRAYS ? strays : MOST_STRAYS;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++, depth++) {
            pixel found = measure_pixel(pyramid, view, x, y, *depth);
            total.mean += found.off;
            total.cover += *depth > 0;
            for (int k = 0; k < strays; k++) {
                if (found.off > furthest[k].off) {
                    pixel displaced = furthest[k];
                    furthest[k] = found;
                    found = displaced;
                }
            }
            total.worst = fmax(total.worst, found.off);
            total.buried = fmax(total.buried, found.buried);
        }
    }
    total.mean /= fmax(total.cover, 1);
    total.cover /= (double)view->width * view->height;
    return total;
}
