#include <relief/scene.h>

#include "base/memory.h"
#include "io/scene/images.h"
#include "io/scene/scene_file.h"
#include "io/scene/tables.h"

#include <math.h>

const relief_option_group *const relief_scene_groups[] = {
    &relief_reading_options,
    &relief_generating_options,
    &relief_shot_options,
    &relief_look_options,
    &relief_character_options,
    &relief_animation_options,
    NULL,
};

static void *add_layer(relief_scene *scene, const char *name, relief_error *error)
{
    return relief_scene_add_layer(scene, name, error);
}

static const void *get_layer(const relief_scene *scene, int index, const char **name)
{
    if (index >= scene->layer_count)
        return NULL;
    *name = scene->layers[index].layer.name;
    return &scene->layers[index];
}

static void *add_character(relief_scene *scene, const char *name, relief_error *error)
{
    if (scene->character_count == RELIEF_MAX_CHARACTERS) {
        relief_fail(error, RELIEF_ERROR_LIMIT, "more than %d kinds of character",
                    RELIEF_MAX_CHARACTERS);
        return NULL;
    }
    relief_character *added = &scene->characters[scene->character_count++];
    *added = relief_character_defaults();
    added->name = name;
    return added;
}

static const void *get_character(const relief_scene *scene, int index, const char **name)
{
    if (index >= scene->character_count)
        return NULL;
    *name = scene->characters[index].name;
    return &scene->characters[index];
}

static const relief_scene_section layers = {"layer", &relief_layer_options, add_layer, get_layer};
static const relief_scene_section characters = {"character", &relief_character_section_options,
                                                add_character, get_character};

const relief_scene_section *const relief_scene_sections[] = {&layers, &characters, NULL};

void *relief_scene_adopt(relief_scene *scene, void *bytes, relief_error *error)
{
    /* On the C heap, as text is. */
    struct relief_scene_block *block = bytes ? relief_allocate(1, sizeof *block, error) : NULL;
    if (!block) {
        relief_free(bytes);
        return NULL;
    }
    *block = (struct relief_scene_block){.next = scene->blocks, .bytes = bytes};
    scene->blocks = block;
    return bytes;
}

relief_scene relief_scene_defaults(void)
{
    relief_overview overview = relief_overview_defaults();
    relief_generate_options generating = relief_generate_defaults();
    generating.method = RELIEF_GENERATOR_NONE;
    generating.size[0] = generating.size[1] = 0;
    return (relief_scene){
        .reading = relief_read_defaults(),
        .shot = {.size = {1280, 720},
                 .eye = {NAN, NAN, NAN},
                 .look = {NAN, NAN, NAN},
                 .detail_eye = {NAN, NAN, NAN},
                 .detail_look = {NAN, NAN, NAN},
                 .from = {overview.azimuth, overview.altitude},
                 .fov = overview.fov,
                 .orbit = NAN,
                 .fps = 30,
                 .quality = -1,
                 .lod = relief_lod_defaults(),
                 .diagonals = true},
        .look = relief_look_defaults(),
        .character = relief_character_defaults(),
        .generating = generating,
    };
}

void relief_scene_release(relief_scene *scene)
{
    relief_scene_release_images(scene);
    while (scene->blocks) {
        struct relief_scene_block *block = scene->blocks;
        scene->blocks = block->next;
        relief_free(block->bytes);
        relief_free(block);
    }
}
