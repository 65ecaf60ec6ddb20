/* Camera paths that need no keys from the caller. */
#include <relief/controls.h>
#include <relief/path.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/pyramid.h"

enum { ORBIT_STEPS = 72, TURNTABLE_SIDES = 24, TOUR_KEYS = 21, PROBES = 32 };

#define TOUR_SECONDS 10.0
#define EYE_HEIGHT 1.7

relief_camera_path *relief_camera_path_orbit(const relief_camera *start, double seconds,
                                             const relief_field *ground, relief_error *error)
{
    relief_camera_key keys[ORBIT_STEPS + 1];
    relief_vec3 arm = relief_vec3_sub(start->eye, start->look);
    for (int k = 0; k <= ORBIT_STEPS; k++) {
        double angle = 2 * RELIEF_PI * (k % ORBIT_STEPS) / ORBIT_STEPS;
        relief_vec3 turned = {arm.x * cos(angle) - arm.y * sin(angle),
                              arm.x * sin(angle) + arm.y * cos(angle), arm.z};
        relief_vec3 eye = relief_vec3_add(start->eye, relief_vec3_sub(turned, arm));
        keys[k] = (relief_camera_key){seconds * k / ORBIT_STEPS, eye, start->look};
    }
    return relief_camera_path_create(keys, RELIEF_COUNT_OF(keys), ground, error);
}

relief_camera relief_camera_turntable(const relief_pyramid *pyramid,
                                      const relief_overview *overview)
{
    relief_camera sides[TURNTABLE_SIDES];
    relief_vec3 middle = {0, 0, 0};
    for (int k = 0; k < TURNTABLE_SIDES; k++) {
        relief_overview turned = *overview;
        turned.azimuth += 360.0 * k / TURNTABLE_SIDES;
        sides[k] = relief_camera_overview(pyramid, &turned);
        middle = relief_vec3_along(middle, sides[k].look, 1.0 / TURNTABLE_SIDES);
    }
    /* Looking at the middle from far enough back, each side's picture holds its own overview. */
    double spread = tan(relief_radians(overview->fov) / 2);
    double reach = 0;
    for (int k = 0; k < TURNTABLE_SIDES; k++) {
        relief_view view = relief_camera_view(&sides[k], 1, 1);
        relief_vec3 arm = relief_vec3_sub(sides[k].eye, middle);
        double aside = fmax(fabs(relief_vec3_dot(arm, view.right)) / overview->aspect,
                            fabs(relief_vec3_dot(arm, view.up)));
        relief_vec3 sight = relief_vec3_sub(sides[k].eye, overview->ortho ? sides[k].look : middle);
        reach = fmax(reach, aside / spread - relief_vec3_dot(sight, view.forward));
    }
    double azimuth = overview->azimuth + relief_pyramid_field(pyramid)->place.north;
    relief_view first = relief_camera_view(&sides[0], 1, 1);
    bool curves =
        !overview->flat_earth && relief_view_curvature(&first, relief_pyramid_field(pyramid)) > 0;
    relief_vec3 back = relief_vec3_from_angles(azimuth, curves ? -relief_camera_pitch(&sides[0])
                                                               : overview->altitude);
    return (relief_camera){relief_vec3_along(middle, back, reach), middle, overview->fov,
                           overview->ortho};
}

/* Metres above the ground at a share of the tour: a descent, level flight, a descent, a walk. */
static double tour_height(double side, double t)
{
    double high = fmax(side / 5, EYE_HEIGHT);
    double low = fmax(side / 60, EYE_HEIGHT);
    if (t < 0.6)
        return high * pow(low / high, fmin(t / 0.3, 1));
    return low * pow(EYE_HEIGHT / low, fmin((t - 0.6) / 0.15, 1));
}

/* The middle of the largest part of the map, of its proportions, in which probes find no hole.
 * Returns that part's share of the map's sides. */
static double find_whole_part(const relief_field *ground, relief_vec3 *middle)
{
    double step_x = relief_field_extent_x(ground) / PROBES;
    double step_y = relief_field_extent_y(ground) / PROBES;
    *middle = (relief_vec3){step_x * PROBES / 2, step_y * PROBES / 2, 0};
    const relief_pager *pager = relief_field_pager(ground);
    const relief_field *probed = pager ? pager->overview : ground;
    /* Probes along the side of the largest square whose north-east corner is at each. */
    int sides[PROBES + 2][PROBES + 2] = {0};
    int steps = 0;
    for (int j = 0; j <= PROBES; j++) {
        for (int i = 0; i <= PROBES; i++) {
            if (isnan(relief_field_height(probed, i * step_x, j * step_y)))
                continue;
            int before = relief_mini(sides[j][i], relief_mini(sides[j + 1][i], sides[j][i + 1]));
            sides[j + 1][i + 1] = before + 1;
            if (before > steps) {
                steps = before;
                *middle = (relief_vec3){(i - steps / 2.0) * step_x, (j - steps / 2.0) * step_y, 0};
            }
        }
    }
    return steps > 0 ? (double)steps / PROBES : 1;
}

relief_camera_path *relief_camera_path_tour(const relief_camera *start, const relief_field *ground,
                                            relief_error *error)
{
    if (!relief_surface_check(ground, error))
        return NULL;
    relief_vec3 middle = start->look;
    double share = relief_field_is_endless(ground) ? 1 : find_whole_part(ground, &middle);
    double side = share * fmin(relief_field_extent_x(ground), relief_field_extent_y(ground));
    middle.z = start->look.z;
    relief_vec3 gaze = relief_vec3_sub(start->look, start->eye);
    double heading = relief_degrees(atan2(gaze.x, gaze.y));
    relief_vec3 foot = relief_vec3_along(middle, relief_vec3_from_angles(heading, 0), -0.45 * side);
    relief_camera_key keys[TOUR_KEYS] = {{0, start->eye, start->look}};
    for (int k = 1; k < TOUR_KEYS; k++) {
        double t = (double)k / (TOUR_KEYS - 1);
        double height = tour_height(side, t);
        double stride = fmin(1.5 * height, side / 20);
        foot = relief_vec3_along(foot, relief_vec3_from_angles(heading, 0), stride);
        double surface = relief_field_height(ground, foot.x, foot.y);
        foot.z = isnan(surface) ? foot.z : surface;
        relief_vec3 eye = {foot.x, foot.y, foot.z + height};
        double pitch = -fmin(30, 3 + 400 * height / side);
        heading += 12 * sin(2 * RELIEF_PI * t);
        keys[k] = (relief_camera_key){
            TOUR_SECONDS * t, eye,
            relief_vec3_along(eye, relief_vec3_from_angles(heading, pitch), side / 2)};
    }
    return relief_camera_path_create(keys, RELIEF_COUNT_OF(keys), ground, error);
}
