/* Framing a whole terrain. */
#include <relief/camera.h>
#include <relief/lod.h>
#include <relief/vec3.h>

#include "field/pyramid.h"

/* The outline is sampled on a grid of this many steps a side, at its top and its foot. */
enum { STEPS = 24, MOST_POINTS = 2 * (STEPS + 1) * (STEPS + 1), CENTERING_ROUNDS = 24 };
enum { CURVING_ROUNDS = 12, NARROWING_ROUNDS = 5 };
#define SETTLED 1e-3 /* A move of the eye, as a share of its distance. */
#define FILL 0.95    /* The share of the picture that it spans. */

typedef struct outline {
    relief_vec3 points[MOST_POINTS];
    int count;
} outline;

relief_overview relief_overview_defaults(void)
{
    return (relief_overview){
        .azimuth = 160, .altitude = 27, .fov = 60, .aspect = 16.0 / 9, .water = NAN};
}

/* The ground above `water`, or all of it for NaN, in a part of the map. Returns whether any of it
 * is on the part's border, or some of the part is missing. */
static bool trace_part(outline *shape, const relief_pyramid *pyramid, relief_box part, double water)
{
    double step_x = (part.high.x - part.low.x) / STEPS;
    double step_y = (part.high.y - part.low.y) / STEPS;
    relief_span span = relief_pyramid_span(pyramid);
    double foot = fmax(span.low, water);
    bool on_border = false;
    shape->count = 0;
    for (int row = 0; row <= STEPS; row++) {
        for (int column = 0; column <= STEPS; column++) {
            double x = part.low.x + column * step_x;
            double y = part.low.y + row * step_y;
            double top = relief_pyramid_bounds(pyramid, x - step_x / 2, y - step_y / 2,
                                               x + step_x / 2, y + step_y / 2)
                             .high;
            bool missing = !isfinite(top) && isfinite(span.high);
            on_border |= missing;
            if (missing || top <= water)
                continue;
            on_border |= row % STEPS == 0 || column % STEPS == 0;
            shape->points[shape->count++] = (relief_vec3){x, y, isfinite(foot) ? foot : 0};
            if (isfinite(top))
                shape->points[shape->count++] = (relief_vec3){x, y, top};
        }
    }
    return on_border;
}

/* Narrows a part to the land that was traced in it. Returns whether that halves it. */
static bool narrow(relief_box *part, const outline *shape)
{
    relief_vec3 size = relief_vec3_sub(part->high, part->low);
    relief_box land = {part->high, part->low};
    for (int k = 0; k < shape->count; k++) {
        relief_vec3 at = shape->points[k];
        land.low.x = fmin(land.low.x, fmax(at.x - size.x / STEPS / 2, part->low.x));
        land.low.y = fmin(land.low.y, fmax(at.y - size.y / STEPS / 2, part->low.y));
        land.high.x = fmax(land.high.x, fmin(at.x + size.x / STEPS / 2, part->high.x));
        land.high.y = fmax(land.high.y, fmin(at.y + size.y / STEPS / 2, part->high.y));
    }
    *part = land;
    return shape->count > 0 &&
           (land.high.x - land.low.x < size.x / 2 || land.high.y - land.low.y < size.y / 2);
}

static void trace_outline(outline *shape, const relief_pyramid *pyramid, double water)
{
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_box part = {{0, 0, 0}, {relief_field_extent_x(field), relief_field_extent_y(field), 0}};
    if (!trace_part(shape, pyramid, part, water) && shape->count >= STEPS)
        return;
    trace_part(shape, pyramid, part, NAN);
    for (int round = 0; round < NARROWING_ROUNDS && narrow(&part, shape); round++)
        trace_part(shape, pyramid, part, NAN);
}

/* Where the eye stands, along `across` and `forward`, when two opposite sides of its frustum touch
 * the outline. `spread` is the tangent of half the angle between them. */
typedef struct stance {
    double aside, width; /* The sides are this far apart at the origin's depth. */
} stance;

static stance touch(const outline *shape, relief_vec3 across, relief_vec3 forward, double spread)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (int k = 0; k < shape->count; k++) {
        double aside = relief_vec3_dot(shape->points[k], across);
        double widening = spread * relief_vec3_dot(shape->points[k], forward);
        least = fmin(least, aside + widening);
        most = fmax(most, aside - widening);
    }
    return (stance){(least + most) / 2, most - least};
}

/* From `back` behind the origin, the outline is centered where the narrowest frustum holds it. */
static double center(const outline *shape, relief_vec3 across, relief_vec3 forward, double spread,
                     double back)
{
    double tight = 0;
    for (int round = 0; round < CENTERING_ROUNDS; round++) {
        double middle = (tight + spread) / 2;
        *(touch(shape, across, forward, middle).width > 2 * middle * back ? &tight : &spread) =
            middle;
    }
    return touch(shape, across, forward, spread).aside;
}

/* `azimuth` is from the grid's north. */
static relief_camera fit(const outline *shape, const relief_overview *overview, double azimuth,
                         double altitude)
{
    relief_camera camera = {
        relief_vec3_from_angles(azimuth, altitude), {0, 0, 0}, overview->fov, overview->ortho};
    relief_view view = relief_camera_view(&camera, 1, 1);
    relief_vec3 axes[] = {view.right, view.up};
    double spreads[] = {overview->aspect, 1};
    double back = -INFINITY;
    for (int k = 0; k < 2; k++) {
        spreads[k] *= FILL * tan(relief_radians(overview->fov) / 2);
        back = fmax(back, touch(shape, axes[k], view.forward, camera.ortho ? 0 : spreads[k]).width /
                              2 / spreads[k]);
    }
    relief_vec3 axis = {0, 0, 0};
    for (int k = 0; k < 2; k++)
        axis = relief_vec3_along(
            axis, axes[k],
            center(shape, axes[k], view.forward, camera.ortho ? 0 : spreads[k], back));
    camera.look =
        relief_vec3_along(axis, view.forward, touch(shape, view.forward, view.forward, 0).aside);
    camera.eye = relief_vec3_along(camera.ortho ? camera.look : axis, view.forward, -back);
    return camera;
}

relief_camera relief_camera_overview(const relief_pyramid *pyramid, const relief_overview *overview)
{
    outline shape;
    trace_outline(&shape, pyramid, overview->water);
    const relief_field *field = relief_pyramid_field(pyramid);
    double azimuth = overview->azimuth + field->place.north;
    relief_camera camera = fit(&shape, overview, azimuth, overview->altitude);
    /* How the terrain falls depends on the eye, and the eye on that. Where the map unrolls, the
     * curvature would swing from round to round, so it is the mean of them all. */
    double curvature = 0;
    for (int round = 0; round < CURVING_ROUNDS && !overview->flat_earth; round++) {
        relief_view view = relief_camera_view(&camera, 1, 1);
        curvature += (relief_view_curvature(&view, field) - curvature) / (round + 1);
        if (curvature == 0)
            break;
        outline fallen = {.count = shape.count};
        double most_fall = 0;
        for (int k = 0; k < shape.count; k++) {
            fallen.points[k] = relief_view_lower(&view, curvature, shape.points[k]);
            most_fall = fmax(most_fall, shape.points[k].z - fallen.points[k].z);
        }
        /* The far side leans away. The eye climbs by twice that, since it comes nearer too. */
        double lean = relief_degrees(atan(2 * sqrt(curvature * most_fall)));
        relief_vec3 before = camera.eye;
        camera = fit(&fallen, overview, azimuth, fmin(overview->altitude + 2 * lean, 90));
        if (relief_vec3_distance(before, camera.eye) <
            SETTLED * relief_vec3_distance(camera.look, camera.eye))
            break;
    }
    return relief_field_is_endless(field) ? relief_camera_unclip(&camera, pyramid) : camera;
}

#define NARROWEST_FOV 0.01
#define FLATTEST_GAZE                                                                              \
    0.1 /* The sine below which a camera backs no further from endless ground.                     \
         */

/* Metres that a parallel camera must back off by. */
static double find_overlap(const relief_camera *camera, const relief_pyramid *pyramid,
                           relief_vec3 forward, double half_height)
{
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_span span = relief_pyramid_span(pyramid);
    if (relief_field_is_endless(field)) {
        double lowest = camera->eye.z - half_height * hypot(forward.x, forward.y);
        return forward.z < 0 ? (span.high - lowest) / fmax(-forward.z, FLATTEST_GAZE) : 0;
    }
    relief_vec3 nearest = {forward.x < 0 ? relief_field_extent_x(field) : 0,
                           forward.y < 0 ? relief_field_extent_y(field) : 0,
                           forward.z < 0 ? span.high : span.low};
    return relief_vec3_dot(relief_vec3_sub(camera->eye, nearest), forward);
}

relief_camera relief_camera_unclip(const relief_camera *camera, const relief_pyramid *pyramid)
{
    relief_vec3 forward = relief_vec3_unit(relief_vec3_sub(camera->look, camera->eye));
    double reach = relief_vec3_distance(camera->eye, camera->look);
    double half_height = reach * tan(relief_radians(camera->fov) / 2);
    double behind = camera->ortho ? find_overlap(camera, pyramid, forward, half_height) : 0;
    relief_camera backed = *camera;
    if (behind > 0) {
        backed.fov = fmax(2 * relief_degrees(atan(half_height / (reach + behind))), NARROWEST_FOV);
        backed.eye = relief_vec3_along(camera->look, forward,
                                       -half_height / tan(relief_radians(backed.fov) / 2));
    }
    return backed;
}
