#include "gl/cover.h"

#include <relief/vec3.h>

#include "terrain/terrain.h"

#include <math.h>

/* The least rise, up to 0, among the rays on the outer side of a plane through the eye. It is found
 * at a corner of the picture, or where the plane crosses its edge. */
static double least_rise_outside(const relief_vec3 corners[4], relief_vec3 outward)
{
    double least = 0;
    for (int k = 0; k < 4; k++) {
        relief_vec3 from = corners[k];
        relief_vec3 to = corners[(k + 1) % 4];
        double from_out = relief_vec3_dot(from, outward);
        double to_out = relief_vec3_dot(to, outward);
        if (from_out > 0)
            least = fmin(least, from.z);
        if ((from_out > 0) != (to_out > 0))
            least = fmin(least, from.z + (to.z - from.z) * from_out / (from_out - to_out));
    }
    return least;
}

/* The same for those that miss a level rectangle from `start` to `corner`, under the eye. */
static double least_rise_past(const relief_view *view, relief_vec3 start, relief_vec3 corner)
{
    static const int around[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    relief_vec3 rays[4];
    for (int k = 0; k < 4; k++) {
        relief_vec3 origin;
        relief_view_ray(view, around[k][0] * view->width, around[k][1] * view->height, &origin,
                        &rays[k]);
    }
    relief_vec3 eye = view->eye;
    double drop = eye.z - corner.z;
    const relief_vec3 through_borders[4] = {{-drop, 0, eye.x - start.x},
                                            {drop, 0, corner.x - eye.x},
                                            {0, -drop, eye.y - start.y},
                                            {0, drop, corner.y - eye.y}};
    double least = 0;
    for (int k = 0; k < 4; k++)
        least = fmin(least, least_rise_outside(rays, through_borders[k]));
    return least;
}

/* Narrows that rectangle to ground that is surely drawn, and lowers it by the most that this falls.
 * Returns whether the eye is over it. */
static bool keep_near(const relief_frame *frame, relief_vec3 *start, relief_vec3 *corner)
{
    relief_vec3 eye = frame->view->eye;
    double horizon = sqrt((eye.z - corner->z) / frame->curvature);
    double reach = fmin(horizon, frame->frustum.farthest) / sqrt(2);
    *start = (relief_vec3){fmax(start->x, eye.x - reach), fmax(start->y, eye.y - reach), 0};
    corner->x = fmin(corner->x, eye.x + reach);
    corner->y = fmin(corner->y, eye.y + reach);
    double x = fmax(eye.x - start->x, corner->x - eye.x);
    double y = fmax(eye.y - start->y, corner->y - eye.y);
    corner->z -= frame->curvature * (x * x + y * y);
    return start->x < eye.x && eye.x < corner->x && start->y < eye.y && eye.y < corner->y;
}

float relief_least_open_rise(const relief_frame *frame)
{
    const float none = -1e9F;
    const float margin = 0.01F;
    const relief_view *view = frame->view;
    if (frame->in_scene || view->ortho || frame->options->detail_view ||
        frame->options->lod.method != RELIEF_LOD_ADAPTIVE ||
        relief_terrain_has_holes(frame->terrain))
        return none;
    const relief_pyramid *pyramid = relief_terrain_pyramid(frame->terrain);
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_vec3 corner = {relief_field_extent_x(field), relief_field_extent_y(field),
                          fmax(relief_pyramid_span(pyramid).low, frame->look->water)};
    if (view->eye.z <= fmax(corner.z, relief_field_height(field, view->eye.x, view->eye.y)))
        return none;
    relief_vec3 start = {0, 0, 0};
    if (relief_frame_is_distant(frame) && !keep_near(frame, &start, &corner))
        return none;
    return (float)least_rise_past(view, start, corner) - margin;
}
