/* The earth's curve, as a view shows it. */
#include <relief/camera.h>
#include <relief/vec3.h>

#include "base/scalar.h"

#define EARTH_RADIUS 6371000.0
#define UNREFRACTED 0.87 /* The air bends light around the rest of the curve. */

/* Metres from the map. From beyond a low orbit, a parabola is a poor globe, and hides most of a
 * continent. So the ground unrolls between this distance and twice it. */
#define LOW_ORBIT 1e6

/* A bent ray is cast as chords, which stray from it by this share of their distance. */
#define CHORD_ERROR 1e-5

double relief_view_curvature(const relief_view *view, const relief_field *field)
{
    if (view->ortho || !field->place.crs)
        return 0;
    relief_vec3 nearest = {relief_clamp(view->eye.x, 0, relief_field_extent_x(field)),
                           relief_clamp(view->eye.y, 0, relief_field_extent_y(field)), 0};
    double beyond = relief_vec3_distance(view->eye, nearest) / LOW_ORBIT - 1;
    double unrolled = relief_smoothstepf((float)relief_clamp(beyond, 0, 1));
    return (1 - unrolled) * UNREFRACTED / (2 * EARTH_RADIUS);
}

relief_vec3 relief_view_lower(const relief_view *view, double curvature, relief_vec3 point)
{
    relief_vec3 from_eye = relief_vec3_sub(point, view->eye);
    point.z -= curvature * (from_eye.x * from_eye.x + from_eye.y * from_eye.y);
    return point;
}

bool relief_view_pick(const relief_view *view, double curvature, const relief_pyramid *pyramid,
                      double x, double y, relief_hit *hit)
{
    relief_vec3 origin;
    relief_vec3 direction;
    relief_view_ray(view, x, y, &origin, &direction);
    double level = hypot(direction.x, direction.y);
    if (!(curvature * level > 0))
        return relief_ray_cast(pyramid, origin, direction, INFINITY, hit);
    const relief_field *field = relief_pyramid_field(pyramid);
    double farthest = hypot(fmax(origin.x, relief_field_extent_x(field) - origin.x),
                            fmax(origin.y, relief_field_extent_y(field) - origin.y));
    /* Over ground that has not fallen, the ray rises instead. */
    relief_vec3 from = origin;
    for (double depth = 0; depth * level < farthest;) {
        double step = 2 * sqrt(CHORD_ERROR * fmax(depth, 1) / curvature) / level;
        relief_vec3 to =
            relief_view_lower(view, -curvature, relief_vec3_along(origin, direction, depth + step));
        if (relief_ray_cast(pyramid, from, relief_vec3_sub(to, from), 1, hit)) {
            if (hit)
                hit->distance = depth + step * hit->distance;
            return true;
        }
        from = to;
        depth += step;
    }
    return false;
}
