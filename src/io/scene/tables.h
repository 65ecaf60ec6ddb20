/* The option tables of a scene, and the sections of its file. */
#ifndef RELIEF_IO_SCENE_TABLES_H
#define RELIEF_IO_SCENE_TABLES_H

#include "io/scene/options.h"

#include <relief/scene.h>

RELIEF_BEGIN_API

/* The options of a scene. Each group describes a relief_scene. */
extern const relief_option_group relief_reading_options;
extern const relief_option_group relief_generating_options;
extern const relief_option_group relief_shot_options;
extern const relief_option_group relief_look_options;
extern const relief_option_group relief_character_options;
extern const relief_option_group relief_animation_options;

/* The choices of a relief_generator. */
#define RELIEF_GENERATOR_NAMES                                                                     \
    "mountains|island|fbm|ridged|voronoi|diamond-square|fault|deposit|olsen|waves|flat|wilds"

/* The rows that `generate` and a scene share. `AT` gives the offset of a member of their
 * relief_generate_options, and `UNLESS` the need of an option that some methods have no use for. */
/* clang-format off */
#define RELIEF_WORLD_OPTIONS(AT, UNLESS)                                                           \
    {"seed", "N", &relief_option_seed, AT(seed), .help = "Picks the world",                        \
     .needs = UNLESS("waves|flat")},                                                               \
    {"octaves", "N", &relief_option_integers, AT(octaves),                                         \
     "Layers of detail (default: 8 for fbm and ridged, 1 for voronoi, else all that fit)",         \
     .min = 1, .max = RELIEF_MAX_OCTAVES, .needs = UNLESS("mountains|island|deposit|waves|flat")}, \
    {"wavelength", "METRES", &relief_option_numbers, AT(wavelength),                               \
     "Across the largest features (default: by method)", .min = RELIEF_POSITIVE, .max = 1e9,       \
     .needs = UNLESS("flat")},                                                                     \
    {"warp", "F", &relief_option_numbers, AT(warp),                                                \
     "Bends features by up to F wavelengths (default: 0; some for mountains, island and olsen)",   \
     .min = 0, .max = 10, .needs = UNLESS("waves|flat|wilds")},                                    \
    {"wrap", NULL, &relief_option_flag, AT(wrap),                                                  \
     .help = "Make a seamless tile: the first sample follows the last", .needs = UNLESS("flat")},  \
    {"offset", "COL,ROW", &relief_option_integers, AT(offset),                                     \
     "Samples east and north, in an endless world", .min = -2e9, .max = 2e9,                       \
     .needs = UNLESS("flat")}
/* clang-format on */

/* The keys of a [character NAME] section. It describes a relief_character. */
extern const relief_option_group relief_character_section_options;

/* Describes a relief_scene_layer. */
extern const relief_option_group relief_layer_options;

/* Adds a layer for relief_layer_options to fill in. It fails if there are too many, or if the name
 * is taken or is not a short word that can be part of a file's name. */
relief_scene_layer *relief_scene_add_layer(relief_scene *scene, const char *name,
                                           relief_error *error);

/* Over a relief_export_options: --for, --fit, --tiles and --batch. */
extern const relief_option_group relief_export_option_group;

/* A kind of `[KIND NAME]` section in a scene file. */
typedef struct relief_scene_section {
    const char *kind;
    const relief_option_group *group; /* Describes one section's struct. */
    /* Adds one, with its defaults, and returns its struct. `name` lasts as long as the scene. */
    void *(*add)(relief_scene *scene, const char *name, relief_error *error);
    /* The struct and name of the one at `index`; NULL past the last. */
    const void *(*get)(const relief_scene *scene, int index, const char **name);
} relief_scene_section;

/* All that a scene file may hold. Each list is ended by NULL. */
extern const relief_option_group *const relief_scene_groups[];
extern const relief_scene_section *const relief_scene_sections[];

RELIEF_END_API

#endif
