#include "field/pyramid.h"
#include <relief/controls.h>
#include <relief/vec3.h>

#define STEEPEST_PITCH 89.9
#define FLIGHT_TICK (1.0 / 240)
#define LONGEST_FLIGHT 60.0
#define LOWEST_FLIGHT 1.7 /* Metres above the ground. */
/* Skimming the ground still gets somewhere: its pace is that of this many cells or metres. */
#define SLOWEST_CELLS 2.0
#define SLOWEST_METRES 8.0

static relief_vec3 gaze(const relief_camera *camera)
{
    return relief_vec3_sub(camera->look, camera->eye);
}

double relief_camera_heading(const relief_camera *camera)
{
    relief_vec3 to = gaze(camera);
    return to.x == 0 && to.y == 0 ? 0 : relief_degrees(atan2(to.x, to.y));
}

double relief_camera_pitch(const relief_camera *camera)
{
    relief_vec3 to = gaze(camera);
    return relief_degrees(atan2(to.z, hypot(to.x, to.y)));
}

static relief_vec3 right_of(const relief_camera *camera)
{
    return relief_vec3_from_angles(relief_camera_heading(camera) + 90, 0);
}

relief_camera relief_camera_turn(const relief_camera *camera, relief_vec3 pivot, double right,
                                 double up)
{
    double pitch = relief_camera_pitch(camera);
    double tilt = relief_clamp(pitch + up, -STEEPEST_PITCH, STEEPEST_PITCH) - pitch;
    relief_camera turned = *camera;
    relief_vec3 *ends[] = {&turned.eye, &turned.look};
    for (int k = 0; k < 2; k++) {
        relief_vec3 arm =
            relief_vec3_rotate(relief_vec3_sub(*ends[k], pivot), right_of(camera), tilt);
        *ends[k] = relief_vec3_add(pivot, relief_vec3_rotate(arm, (relief_vec3){0, 0, -1}, right));
    }
    return turned;
}

relief_camera relief_camera_zoom(const relief_camera *camera, relief_vec3 target, double factor)
{
    relief_camera zoomed = *camera;
    zoomed.eye = relief_vec3_mix(target, camera->eye, factor);
    zoomed.look = relief_vec3_mix(target, camera->look, factor);
    return zoomed;
}

relief_camera relief_camera_shift(const relief_camera *camera, relief_vec3 offset)
{
    relief_camera shifted = *camera;
    shifted.eye = relief_vec3_add(camera->eye, offset);
    shifted.look = relief_vec3_add(camera->look, offset);
    return shifted;
}

relief_camera relief_camera_glide(const relief_camera *from, const relief_camera *to, double share)
{
    if (share <= 0 || share >= 1)
        return share <= 0 ? *from : *to;
    double eased = relief_smoothstep(share);
    double first = relief_vec3_length(gaze(from));
    double last = relief_vec3_length(gaze(to));
    double distance = first * pow(last / first, eased);
    /* Panning in step with the zoom keeps the goal from swinging out of the picture. */
    double panned = fabs(last - first) > 0.01 * first ? (distance - first) / (last - first) : eased;
    double heading = relief_camera_heading(from);
    double pitch = relief_camera_pitch(from);
    heading += eased * remainder(relief_camera_heading(to) - heading, 360);
    pitch += eased * (relief_camera_pitch(to) - pitch);
    relief_camera between = *from;
    between.look = relief_vec3_mix(from->look, to->look, panned);
    between.eye =
        relief_vec3_along(between.look, relief_vec3_from_angles(heading, pitch), -distance);
    return between;
}

/* The surface under the nearest point of the map. Its z is NaN in a hole. */
static relief_vec3 nearest_surface(const relief_field *field, relief_vec3 point)
{
    point = relief_field_clamp(field, point);
    point.z = relief_field_height(field, point.x, point.y);
    return point;
}

/* The metres that a pace of 1 covers in a second. */
static double flight_scale(const relief_field *field, relief_vec3 eye)
{
    double slowest = fmax(SLOWEST_METRES, SLOWEST_CELLS * fmin(field->cell_x, field->cell_y));
    double across = hypot(relief_field_extent_x(field), relief_field_extent_y(field));
    double height = relief_vec3_distance(eye, nearest_surface(field, eye));
    return fmin(fmax(isnan(height) ? across / 20 : height, slowest), across);
}

relief_camera relief_camera_fly(const relief_camera *camera, const relief_field *field,
                                const relief_fly_input *input, double seconds)
{
    relief_vec3 push = relief_vec3_scale(relief_vec3_unit(gaze(camera)), input->forward);
    push = relief_vec3_along(push, right_of(camera), input->right);
    push.z += input->up;
    push = relief_vec3_scale(push, input->pace / fmax(relief_vec3_length(push), 1));
    seconds = fmin(fmax(seconds, 0), LONGEST_FLIGHT);
    int ticks = (int)fmax(1, round(seconds / FLIGHT_TICK));
    relief_vec3 eye = camera->eye;
    for (int k = 0; k < ticks; k++) {
        eye = relief_vec3_along(eye, push, flight_scale(field, eye) * seconds / ticks);
        eye.z = fmax(eye.z, nearest_surface(field, eye).z + LOWEST_FLIGHT);
    }
    return relief_camera_shift(camera, relief_vec3_sub(eye, camera->eye));
}
