/* A character by itself, shown on a floor. */
#include "field/create.h"
#include "world/world.h"

#include <relief/vec3.h>

enum { FLOOR_SAMPLES = 17 };

#define TURN 40      /* Where it faces, in degrees from the camera: a three-quarter view. */
#define ALTITUDE 0.4 /* Of an overview's. */

/* Of the floor's width: how far it stands above it, so that a flat base is not in its plane. */
#define CLEARANCE 2e-4

static void light_from_behind_camera(relief_scene *scene)
{
    if (scene->look.colors == RELIEF_COLORS_NATURAL)
        scene->look.colors = RELIEF_COLORS_PLAIN;
    scene->look.haze = 0;
    if (isnan(scene->look.sun[0])) {
        scene->look.sun[0] = fmod(scene->shot.from[0] + 360 + 1.5 * TURN, 360);
        scene->look.sun[1] = 42;
    }
}

/* `scale` is in metres for each unit of the body. */
static void back_away(relief_shot *shot, const relief_body *body, double scale)
{
    double aspect = shot->size[1] ? (double)shot->size[0] / shot->size[1] : 1;
    double breadth = scale * hypot(body->high.x - body->low.x, body->high.y - body->low.y);
    double span = fmax(scale * (body->high.z - body->low.z), breadth / aspect);
    double distance = 0.62 * span / tan(relief_radians(shot->fov / 2)) + breadth / 3;
    double altitude = shot->from[1] * (fabs(shot->from[1]) <= 30 ? ALTITUDE : 1);
    relief_vec3 back =
        relief_vec3_scale(relief_vec3_from_angles(shot->from[0], altitude), distance);
    shot->eye[0] = shot->look[0] + back.x;
    shot->eye[1] = shot->look[1] + back.y;
    shot->eye[2] = shot->look[2] + back.z;
}

relief_field *relief_solo_floor(const relief_body *body, relief_scene *scene, const relief_job *job,
                                relief_error *error)
{
    double height = scene->character.crowd.height;
    double scale = height / body->height;
    double size = fmax(scale * relief_vec3_distance(body->high, body->low), height);
    double cell = 3 * size / (FLOOR_SAMPLES - 1);
    relief_field *floor =
        relief_job_create_field(job, FLOOR_SAMPLES, FLOOR_SAMPLES, cell, cell, error);
    if (!floor)
        return NULL;
    for (int k = 0; k < FLOOR_SAMPLES * FLOOR_SAMPLES; k++)
        floor->heights[k] = 0;
    light_from_behind_camera(scene);
    relief_shot *shot = &scene->shot;
    if (isnan(shot->look[0])) {
        shot->look[0] = shot->look[1] = 1.5 * size;
        shot->look[2] = scale * (body->high.z + body->low.z) / 2;
    }
    if (isnan(shot->eye[0]))
        back_away(shot, body, scale);
    return floor;
}

relief_placement relief_solo_placement(const relief_field *floor, double height)
{
    relief_vec3 facing = relief_vec3_from_angles(relief_overview_defaults().azimuth + TURN, 0);
    double width = relief_field_extent_x(floor);
    return (relief_placement){
        .feet = {width / 2, relief_field_extent_y(floor) / 2, CLEARANCE * width},
        .facing = {facing.x, facing.y},
        .height = height};
}
