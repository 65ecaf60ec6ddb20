/* One character on the ground: steering it, and a camera that follows it. */
#include "placement.h"

#include <relief/vec3.h>

#define TURN_SECONDS 0.08  /* For most of a turn toward where it goes. */
#define SETTLE_SECONDS 0.2 /* From walking to standing, and back. */
#define SHOULDER 0.8       /* Where the camera looks, in heights. */
#define KNEE 0.2
#define HALF_STEP 0.2
#define CLEARANCE 0.55 /* Of the camera over the ground, in heights. */

enum { SIGHT_TESTS = 16 };

void relief_placement_read_slope(relief_placement *placement, const relief_body *body,
                                 const relief_field *field)
{
    double step = placement->height * fmax(HALF_STEP, body->stance / body->height / 2);
    for (int axis = 0; axis < 2; axis++) {
        double east = axis == 0 ? step : 0;
        double north = step - east;
        relief_vec3 feet = placement->feet;
        double rise = relief_field_height(field, feet.x + east, feet.y + north) -
                      relief_field_height(field, feet.x - east, feet.y - north);
        placement->slope[axis] = isnan(rise) ? 0 : relief_clamp(rise / (2 * step), -1, 1);
    }
}

relief_placement relief_placement_move(const relief_placement *before, const relief_clip *clip,
                                       const relief_field *field, relief_vec3 feet, double seconds)
{
    relief_placement after = *before;
    after.feet = feet;
    relief_placement_read_slope(&after, &clip->body, field);
    double aloft = (feet.z - relief_field_height(field, feet.x, feet.y)) / before->height;
    for (int axis = 0; axis < 2 && aloft > 0; axis++) /* In a jump or afloat, it levels out. */
        after.slope[axis] *= fmax(1 - aloft / KNEE, 0);
    double east = feet.x - before->feet.x;
    double north = feet.y - before->feet.y;
    double walked = hypot(east, north);
    bool moving = walked > 0.05 * before->height * seconds;
    if (moving) {
        double heading = atan2(before->facing[0], before->facing[1]);
        heading -=
            remainder(atan2(east, north) - heading, 2 * RELIEF_PI) * expm1(-seconds / TURN_SECONDS);
        after.facing[0] = sin(heading);
        after.facing[1] = cos(heading);
    }
    double pace = relief_clip_pace(clip, before->height);
    after.seconds += pace > 0 ? walked / pace : seconds;
    double settling = (moving || pace == 0 ? -seconds : seconds) / SETTLE_SECONDS;
    after.rest = relief_clamp(before->rest + settling, 0, 1);
    return after;
}

relief_camera relief_camera_follow(const relief_camera *camera, const relief_placement *character,
                                   const relief_field *field, double distance)
{
    relief_vec3 back = relief_vec3_unit(relief_vec3_sub(camera->eye, camera->look));
    relief_camera moved = *camera;
    moved.look = character->feet;
    moved.look.z += SHOULDER * character->height;
    moved.eye = relief_vec3_along(moved.look, back, distance);
    /* The line from the knees to the eye must clear the ground, by more toward the eye. */
    double knees = character->feet.z + KNEE * character->height;
    for (int k = 1; k <= SIGHT_TESTS; k++) {
        double share = (double)k / SIGHT_TESTS;
        relief_vec3 under = relief_vec3_along(moved.look, back, share * distance);
        double ground = relief_field_height(field, under.x, under.y);
        moved.eye.z =
            fmax(moved.eye.z, knees + (ground - knees) / share + CLEARANCE * character->height);
    }
    return moved;
}
