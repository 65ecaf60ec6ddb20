#include "io/scene/contents.h"

#include "base/naming.h"
#include "base/report.h"
#include "generate/resolve.h"
#include "io/model/sources.h"

#include <math.h>
#include <string.h>

bool relief_scene_is_solo(const relief_scene *scene, const relief_job *job)
{
    return scene->terrain_count > 0 && relief_is_character(scene->terrain[0], job);
}

bool relief_scene_is_generated(const relief_scene *scene)
{
    return scene->generating.method != RELIEF_GENERATOR_NONE;
}

bool relief_scene_is_demo(const relief_scene *scene)
{
    return scene->terrain_count == 0 && !relief_scene_is_generated(scene);
}

bool relief_scene_has_sea(const relief_scene *scene)
{
    return relief_scene_is_demo(scene) || relief_generator_has_sea(scene->generating.method);
}

static bool has_demo_hiker(const relief_scene *scene)
{
    return relief_scene_is_demo(scene) && scene->character.crowd.count < 0 &&
           scene->character_count == 0;
}

static void add_demo_hiker(relief_scene *scene)
{
    relief_crowd_options *hiker = &scene->character.crowd;
    hiker->count = 1;
    hiker->range = isnan(hiker->range) ? 300 : hiker->range;
    if (isnan(hiker->at[0]) && isnan(scene->shot.look[0]) && !scene->shot.path) {
        hiker->at[0] = 3985; /* Above the southern fjord, with the summit in sight. */
        hiker->at[1] = 1330;
    }
}

static relief_field *make_field(const relief_scene *scene, const relief_generate_options *options,
                                const relief_job *job, relief_error *error)
{
    relief_field *field = relief_generate(options, job, error);
    if (field && scene->reading.exaggerate != 1)
        relief_field_scale(field, scene->reading.exaggerate, 0, job);
    return field;
}

static relief_field *make_demo(relief_scene *scene, const relief_job *job, relief_error *error)
{
    if (has_demo_hiker(scene))
        add_demo_hiker(scene);
    /* Seven kilometres: a few minutes' flight, with samples close enough together to walk among. */
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_ISLAND;
    options.cell[0] = options.cell[1] = 7;
    options.seed = 4;
    options.range[0] = -80;
    options.range[1] = 700;
    return make_field(scene, &options, job, error);
}

/* The size stays 0 only for a world with no edge. */
static relief_generate_options world_options(const relief_scene *scene)
{
    relief_generate_options options = scene->generating;
    memcpy(options.cell, scene->reading.cell, sizeof options.cell);
    memcpy(options.range, scene->reading.range, sizeof options.range);
    if (options.size[0] == 0 && (options.wrap || !relief_generator_is_endless(options.method)))
        options.size[0] = relief_generate_defaults().size[0];
    if (options.size[1] == 0)
        options.size[1] = options.size[0];
    return options;
}

static bool open_generated(const relief_scene *scene, relief_scene_terrain *terrain,
                           const relief_job *job, relief_error *error)
{
    relief_generate_options options = world_options(scene);
    const int *size = options.size;
    bool endless = relief_generator_is_endless(options.method);
    bool too_long = size[0] > RELIEF_MAX_SIDE || size[1] > RELIEF_MAX_SIDE;
    if (!endless && too_long)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "only an endless method makes over %d samples a side", RELIEF_MAX_SIDE);
    double whole = relief_whole_job_memory(scene->reading.memory);
    if (!endless &&
        !relief_generate_check_memory(&options, RELIEF_RESIDENT_BYTES, whole, job, error))
        return false;
    double megabytes = (double)size[0] * size[1] * RELIEF_RESIDENT_BYTES / 1e6;
    if (!endless ||
        (size[0] != 0 && megabytes <= relief_read_memory(&scene->reading) && !too_long)) {
        terrain->field = make_field(scene, &options, job, error);
        return terrain->field;
    }
    terrain->endless = relief_endless_create(&options, job, error);
    if (!terrain->endless)
        return false;
    relief_endless_exaggerate(terrain->endless, scene->reading.exaggerate);
    terrain->source = relief_endless_source(terrain->endless);
    return true;
}

static bool open_files(const relief_scene *scene, relief_voids voids, bool indexed,
                       relief_scene_terrain *terrain, relief_description *description,
                       const relief_job *job, relief_error *error)
{
    relief_read_options options = scene->reading;
    if (options.voids == RELIEF_VOIDS_AUTO)
        options.voids = voids;
    terrain->dataset = (indexed ? relief_dataset_open_indexed : relief_dataset_open)(
        scene->terrain, scene->terrain_count, &options, description, job, error);
    if (!terrain->dataset)
        return false;
    terrain->field = relief_dataset_take_field(terrain->dataset);
    if (!terrain->field)
        terrain->source = relief_dataset_source(terrain->dataset);
    return true;
}

bool relief_scene_open_terrain(relief_scene *scene, relief_voids voids, bool indexed,
                               relief_scene_terrain *terrain, relief_description *description,
                               const relief_job *job, relief_error *error)
{
    *terrain = (relief_scene_terrain){0};
    *description = (relief_description){0};
    relief_scene_settle(scene);
    if (scene->terrain_count > 0 && relief_scene_is_generated(scene))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "%s: a scene has terrain files or a generator, not both",
                           scene->terrain[0]);
    if (scene->terrain_count > 0)
        return open_files(scene, voids, indexed, terrain, description, job, error);
    if (relief_scene_has_sea(scene) && isnan(scene->look.water))
        scene->look.water = 0;
    if (relief_scene_is_generated(scene))
        return open_generated(scene, terrain, job, error);
    terrain->field = make_demo(scene, job, error);
    return terrain->field;
}

void relief_scene_terrain_release(relief_scene_terrain *terrain)
{
    relief_field_destroy(terrain->field);
    relief_dataset_destroy(terrain->dataset);
    relief_endless_destroy(terrain->endless);
    *terrain = (relief_scene_terrain){0};
}

relief_field *relief_scene_terrain_take_field(relief_scene_terrain *terrain, relief_error *error)
{
    relief_field *field = terrain->field;
    if (!field)
        relief_fail(error, RELIEF_ERROR_LIMIT, "the terrain does not fit in memory");
    terrain->field = NULL;
    relief_scene_terrain_release(terrain);
    return field;
}

relief_character *relief_scene_entry(relief_scene *scene, int entry)
{
    return entry ? &scene->characters[entry - 1] : &scene->character;
}

int relief_scene_count_entry(const relief_scene *scene, int entry)
{
    if (has_demo_hiker(scene))
        return entry == 0;
    const relief_character *own = &scene->character;
    /* A count with no model is about the scene's sections, if it has any. */
    if (!own->model && own->crowd.count >= 0 && scene->character_count > 0)
        return entry == 0 ? 0 : own->crowd.count;
    int count = entry == 0 ? own->crowd.count : scene->characters[entry - 1].crowd.count;
    if (count >= 0)
        return count;
    return entry > 0 || own->model;
}
