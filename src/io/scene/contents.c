#include "io/scene/contents.h"

#include <relief/generate.h>

#include "io/model/sources.h"

#include <math.h>

bool relief_scene_is_solo(const relief_scene *scene, const relief_job *job)
{
    return scene->terrain_count > 0 && relief_is_character(scene->terrain[0], job);
}

static bool has_demo_hiker(const relief_scene *scene)
{
    return scene->terrain_count == 0 && scene->character.crowd.count < 0 &&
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

static relief_field *make_demo(relief_scene *scene, const relief_job *job, relief_error *error)
{
    if (isnan(scene->look.water))
        scene->look.water = 0;
    if (has_demo_hiker(scene))
        add_demo_hiker(scene);
    /* Seven kilometres: a few minutes' flight, with samples close enough together to walk among. */
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_ISLAND;
    options.cell[0] = options.cell[1] = 7;
    options.seed = 4;
    options.range[0] = -80;
    options.range[1] = 700;
    relief_field *field = relief_generate(&options, job, error);
    if (field && scene->reading.exaggerate != 1)
        relief_field_scale(field, scene->reading.exaggerate, 0, job);
    return field;
}

relief_field *relief_scene_read_terrain(relief_scene *scene, relief_voids voids,
                                        relief_description *description, const relief_job *job,
                                        relief_error *error)
{
    *description = (relief_description){0};
    relief_scene_settle(scene);
    if (scene->terrain_count == 0)
        return make_demo(scene, job, error);
    relief_read_options options = scene->reading;
    if (options.voids == RELIEF_VOIDS_AUTO)
        options.voids = voids;
    return relief_field_read_described(scene->terrain, scene->terrain_count, &options, description,
                                       job, error);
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
