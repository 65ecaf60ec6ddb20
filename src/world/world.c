/* Loading a world, and its parts. */
#include "world/world.h"

#include "base/memory.h"
#include "base/report.h"
#include "io/paths.h"
#include "io/scene/contents.h"
#include "io/scene/upkeep.h"
#include "terrain/terrain.h"

#include <relief/source.h>

#include <math.h>

void relief_world_keep_job(relief_world *world, const relief_job *job)
{
    world->job = job ? *job : relief_job_defaults();
    if (!world->job.run) {
        world->job.run = relief_pool_run;
        world->job.runner = world->pool;
    }
}

bool relief_world_check_time(const relief_world *world, double seconds, relief_error *error)
{
    return isfinite(world->scene->time + seconds) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT, "the time is not a finite number");
}

static relief_world *create_empty(const relief_job *job, relief_error *error)
{
    relief_world *world = relief_job_allocate_zeroed(job, 1, sizeof *world, error);
    if (!world)
        return NULL;
    world->own_scene = relief_scene_defaults();
    world->scene = &world->own_scene;
    world->pool = relief_pool_create(error);
    if (!world->pool) {
        relief_free(world);
        return NULL;
    }
    relief_world_keep_job(world, job);
    return world;
}

static bool check_counts(const relief_scene *scene, relief_error *error)
{
    if (scene->terrain_count < 0 || (scene->terrain_count > 0 && !scene->terrain))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the scene lacks its %d terrain files",
                           scene->terrain_count);
    if (scene->character_count < 0 || scene->character_count > RELIEF_MAX_CHARACTERS)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a scene has 0 to %d kinds of character",
                           RELIEF_MAX_CHARACTERS);
    if (scene->layer_count < 0 || scene->layer_count > RELIEF_MAX_LAYERS)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a scene has 0 to %d layers",
                           RELIEF_MAX_LAYERS);
    return true;
}

static bool read_ground_and_characters(relief_world *world, relief_error *error)
{
    relief_scene *scene = world->scene;
    world->solo = relief_scene_is_solo(scene, &world->job);
    if (world->solo) {
        if (!relief_world_read_characters(world, error))
            return false;
        world->ground.field =
            relief_solo_floor(&world->groups->clip->body, scene, &world->job, error);
        return world->ground.field;
    }
    if (!relief_scene_open_terrain(scene, RELIEF_VOIDS_CUT, true, &world->ground,
                                   &world->description, &world->job, error))
        return false;
    if (scene->terrain_count > 0)
        relief_description_note(&world->description, scene->terrain[0], &world->job);
    return relief_world_read_characters(world, error);
}

/* Makes the scene's look the terrain's. A fault in it is told when it is drawn. */
static void share_look(relief_world *world)
{
    relief_look *look = &world->scene->look;
    relief_terrain *terrain = relief_world_terrain(world);
    world->loaded_look = *look;
    relief_terrain_set_look(terrain, look, NULL);
    terrain->painting.owners_look = look;
}

/* The scene frees the images that it read through its look, which may hold others by now. */
static void return_images(relief_world *world)
{
    relief_scene *scene = world->scene;
    const relief_look *loaded = &world->loaded_look;
    if (scene->texture && relief_look_is_draped(loaded)) {
        scene->look.texture = loaded->texture;
        scene->look.streamed_texture = loaded->streamed_texture;
    }
    for (int k = 0; k < RELIEF_MAX_LAYERS / 4; k++)
        if (scene->splats[k] && loaded->splats[k])
            scene->look.splats[k] = loaded->splats[k];
}

static bool make_terrain(relief_world *world, relief_error *error)
{
    const relief_scene_terrain *ground = &world->ground;
    double megabytes = relief_scene_spare_memory(world->scene);
    world->terrain = ground->field
                         ? relief_terrain_create(ground->field, &world->job, error)
                         : relief_terrain_stream(&ground->source, megabytes, &world->job, error);
    if (!world->terrain)
        return false;
    world->field = relief_terrain_field(world->terrain);
    world->lod = relief_lod_create_on(world->terrain, error);
    return world->lod;
}

static bool load(relief_world *world, relief_error *error)
{
    if (!check_counts(world->scene, error) || !read_ground_and_characters(world, error))
        return false;
    world->framed_water = relief_look_water(&world->scene->look);
    const relief_scene_terrain *ground = &world->ground;
    relief_field grid =
        ground->field ? *ground->field : relief_terrain_source_grid(&ground->source);
    if (!relief_scene_load_images(world->scene, &grid, &world->job, error) ||
        !make_terrain(world, error))
        return false;
    share_look(world);
    return relief_world_start_characters(world, error);
}

relief_world *relief_world_create(relief_scene *scene, const relief_job *job, relief_error *error)
{
    relief_world *world = create_empty(job, error);
    if (!world)
        return NULL;
    world->scene = scene;
    if (load(world, error))
        return world;
    relief_world_destroy(world);
    return NULL;
}

static bool load_scene_file(relief_world *world, const char *path, relief_error *error)
{
    if (!relief_scene_read_with(world->scene, path, &world->job, error))
        return false;
    /* So that a fault in the camera's file shows now, and not at the first frame. */
    relief_camera camera;
    if (load(world, error) && relief_world_camera(world, 0, &camera, error))
        return true;
    if (error)
        relief_scene_locate_error(world->scene, path, error);
    return false;
}

static bool load_file(relief_world *world, const char *path, relief_error *error)
{
    if (relief_path_ends_with(path, ".ini"))
        return load_scene_file(world, path, error);
    world->own_path = relief_format(error, "%s", path);
    world->scene->terrain = (const char **)&world->own_path;
    world->scene->terrain_count = 1;
    return world->own_path && load(world, error);
}

relief_world *relief_world_open(const char *path, const relief_job *job, relief_error *error)
{
    relief_world *world = create_empty(job, error);
    if (!world)
        return NULL;
    if (path ? load_file(world, path, error) : load(world, error))
        return world;
    relief_world_destroy(world);
    return NULL;
}

void relief_world_destroy(relief_world *world)
{
    if (!world)
        return;
    relief_renderer_destroy(world->renderer);
    relief_world_release_characters(world);
    relief_camera_path_destroy(world->aim.path);
    relief_lod_destroy(world->lod);
    relief_terrain_destroy(world->terrain);
    relief_scene_terrain_release(&world->ground);
    relief_description_release(&world->description);
    return_images(world);
    relief_scene_release(&world->own_scene);
    relief_pool_destroy(world->pool);
    relief_free(world->own_path);
    relief_free(world);
}

relief_scene *relief_world_scene(const relief_world *world)
{
    return world->scene;
}

relief_look *relief_world_look(const relief_world *world)
{
    return &world->scene->look;
}

relief_terrain *relief_world_terrain(const relief_world *world)
{
    return world->terrain;
}

const relief_field *relief_world_field(const relief_world *world)
{
    return world->field;
}

relief_lod *relief_world_lod(const relief_world *world)
{
    return world->lod;
}

relief_renderer *relief_world_renderer(const relief_world *world)
{
    return world->renderer;
}

const relief_description *relief_world_description(const relief_world *world)
{
    return &world->description;
}

void relief_world_exaggerate(relief_world *world, double factor)
{
    relief_scene *scene = world->scene;
    double scale = scene->reading.exaggerate * factor;
    /* Up and down again must give exactly 1, which a scene file leaves out. */
    scene->reading.exaggerate = fabs(scale - 1) < 1e-9 ? 1 : scale;
    relief_scene_settle(scene);
    scene->shot.eye[2] *= factor;
    scene->shot.look[2] *= factor;
    world->framed_water *= factor;
    world->aim.valid = false;
    if (world->renderer) {
        relief_renderer_exaggerate(world->renderer, factor);
    } else {
        relief_lod_exaggerate(world->lod, factor, &world->job);
        relief_terrain_set_look(relief_world_terrain(world), &scene->look, NULL);
    }
}
