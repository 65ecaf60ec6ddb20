/* The camera that a world's shot describes. */
#include "world/world.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/report.h"

#include <string.h>

bool relief_world_frame_shot(const relief_world *world, const relief_shot *shot,
                             relief_camera *camera, relief_error *error)
{
    if (fabs(shot->from[1]) > 90)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(&world->job, "`from`: the altitude is from -90 to 90"));
    int size[2];
    relief_shot_size(shot, size);
    if (size[0] < 1 || size[1] < 1)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a shot of %d by %d pixels is empty",
                           size[0], size[1]);
    relief_overview overview = relief_overview_defaults();
    overview.azimuth = shot->from[0];
    overview.altitude = shot->from[1];
    overview.fov = shot->fov;
    overview.ortho = shot->ortho;
    overview.flat_earth = shot->lod.flat_earth;
    overview.aspect = (double)size[0] / size[1];
    /* The axes stand at a corner, out at sea. */
    overview.water = shot->axes ? NAN : world->framed_water;
    const relief_pyramid *pyramid = relief_lod_pyramid(world->lod);
    *camera = isnan(shot->orbit) ? relief_camera_overview(pyramid, &overview)
                                 : relief_camera_turntable(pyramid, &overview);
    if (!isnan(shot->look[0])) {
        relief_vec3 look = {shot->look[0], shot->look[1], shot->look[2]};
        camera->eye = relief_vec3_add(camera->eye, relief_vec3_sub(look, camera->look));
        camera->look = look;
    }
    if (!isnan(shot->eye[0]))
        camera->eye = (relief_vec3){shot->eye[0], shot->eye[1], shot->eye[2]};
    return relief_vec3_distance(camera->look, camera->eye) > 0 ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(&world->job, "`eye` and `look` are the same point"));
}

relief_camera_path *relief_world_plan_path(const relief_world *world, const relief_shot *shot,
                                           const relief_camera *start, relief_error *error)
{
    const relief_field *ground = world->field;
    if (!relief_shot_moves(shot))
        return relief_camera_path_tour(start, ground, error);
    if (!shot->path)
        return relief_camera_path_orbit(start, shot->orbit, ground, error);
    if (!isnan(shot->orbit)) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT,
                    RELIEF_NAMED(&world->job, "`path` and `orbit`: give only one of them"));
        return NULL;
    }
    size_t count = 0;
    relief_camera_key *keys = relief_camera_keys_read_with(shot->path, &count, &world->job, error);
    relief_camera_path *path = keys ? relief_camera_path_create(keys, count, ground, error) : NULL;
    relief_free(keys);
    return path;
}

/* An overview stays where it is when the terrain is edited, until the shot changes. */
static bool update_aim(relief_world *world, relief_error *error)
{
    relief_aim *aim = &world->aim;
    const relief_shot *shot = &world->scene->shot;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): copied whole, and NaN is a value. */
    if (aim->valid && memcmp(&aim->shot, shot, sizeof *shot) == 0)
        return true;
    relief_camera_path_destroy(aim->path);
    aim->path = NULL;
    memcpy(&aim->shot, shot, sizeof *shot);
    aim->valid = relief_world_frame_shot(world, shot, &aim->start, error);
    return aim->valid;
}

const relief_camera_path *relief_world_path(relief_world *world, relief_error *error)
{
    relief_aim *aim = &world->aim;
    if (!update_aim(world, error))
        return NULL;
    if (!aim->path)
        aim->path = relief_world_plan_path(world, &aim->shot, &aim->start, error);
    return aim->path;
}

bool relief_world_camera(relief_world *world, double seconds, relief_camera *camera,
                         relief_error *error)
{
    if (!relief_world_check_time(world, seconds, error) || !update_aim(world, error))
        return false;
    *camera = world->aim.start;
    if (!relief_shot_moves(&world->scene->shot))
        return true;
    const relief_camera_path *path = relief_world_path(world, error);
    if (path)
        relief_camera_path_place(path, seconds, camera);
    return path;
}
