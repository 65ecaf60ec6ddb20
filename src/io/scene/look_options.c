/* The options that say how a terrain looks, and those of a layer. */
#include "base/report.h"
#include "io/scene/tables.h"

#include <relief/scene.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool parse_background(const relief_option *option, const char *text, void *value,
                             relief_error *error)
{
    relief_background *background = value;
    if (relief_option_color.parse(option, text, &background->color, NULL)) {
        background->kind = RELIEF_BACKGROUND_COLOR;
        return true;
    }
    return relief_option_choice.parse(option, text, &background->kind, error);
}

static bool format_background(const relief_option *option, const void *value, char *text,
                              size_t size)
{
    const relief_background *background = value;
    return background->kind == RELIEF_BACKGROUND_COLOR
               ? relief_option_color.format(option, &background->color, text, size)
               : relief_option_choice.format(option, &background->kind, text, size);
}

static bool parse_tint(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    return relief_option_color.parse(option, text, value, error);
}

static bool format_tint(const relief_option *option, const void *value, char *text, size_t size)
{
    return !isnan(((const relief_color *)value)->r) &&
           relief_option_color.format(option, value, text, size);
}

static bool parse_limits(const relief_option *option, const char *text, void *value,
                         relief_error *error)
{
    const double *limits = value;
    return relief_option_numbers.parse(option, text, value, error) &&
           (limits[0] <= limits[1] ||
            relief_fail(error, RELIEF_ERROR_ARGUMENT, "expected the lower first, not '%s'", text));
}

static bool format_limits(const relief_option *option, const void *value, char *text, size_t size)
{
    return relief_option_numbers.format(option, value, text, size);
}

static const relief_option_type background_type = {parse_background, format_background};
static const relief_option_type tint_type = {parse_tint, format_tint};
static const relief_option_type limits_type = {parse_limits, format_limits};

#define LOOK(member) offsetof(relief_scene, look.member)

#define NATURAL RELIEF_ALL(RELIEF_HAS(TERRAIN), RELIEF_HAS(COLORS), RELIEF_IS("colors", "natural"))
#define BANDED                                                                                     \
    RELIEF_ANY(RELIEF_HAS(BANDS), RELIEF_ALL(RELIEF_HAS(COLORS), RELIEF_IS("colors", "bands")))
#define DRAPED RELIEF_ALL(RELIEF_HAS(TEXTURE), RELIEF_WITH("texture"))

static const relief_option look_options[] = {
    {"colors", "natural|bands|levels|plain", &relief_option_choice, LOOK(colors),
     .help = "How the ground is colored",
     .needs = RELIEF_ANY(RELIEF_HAS(COLORS),
                         RELIEF_ALL(RELIEF_HAS(VIEW), RELIEF_IS("colors", "levels|plain")))},
    {"splat", "FILE", &relief_option_path, offsetof(relief_scene, splats[0]),
     .help = "An image whose channels place the first four layers", .needs = NATURAL},
    {"splat1", "FILE", &relief_option_path, offsetof(relief_scene, splats[1]),
     .help = "The same for the next four", .needs = NATURAL},
    {"snow", "F", &relief_option_numbers, LOOK(snow),
     "The top share of the height range that is white", .min = 0, .max = 1, .needs = BANDED},
    {"rock", "F", &relief_option_numbers, LOOK(rock), "The share below the snow that is rock",
     .min = 0, .max = 1, .needs = BANDED},
    {"texture", "FILE", &relief_option_path, offsetof(relief_scene, texture),
     .help = "Drape an image over the terrain, its top to the north", .needs = RELIEF_HAS(TEXTURE)},
    {"texture-repeat", "N", &relief_option_numbers, LOOK(texture_repeat),
     "Copies of the texture along each side", .min = RELIEF_POSITIVE, .max = 1e6, .needs = DRAPED},
    {"texture-wrap", "repeat|clamp|mirror", &relief_option_choice, LOOK(texture_wrap),
     .help = "What lies beyond the first copy",
     .needs = RELIEF_ALL(DRAPED, RELIEF_ABOVE("texture-repeat", 1))},
    {"texture-filter", "linear|nearest", &relief_option_choice, LOOK(texture_filter),
     .help = "Whether texels blend or show as squares", .needs = DRAPED},
    {"texture-mode", "decal|modulate|blend", &relief_option_choice, LOOK(texture_mode),
     .help = "How the texture meets the light", .needs = DRAPED},
    {"blend-color", "#RRGGBB", &relief_option_color, LOOK(blend_color),
     .help = "What white texels become",
     .needs = RELIEF_ALL(DRAPED, RELIEF_IS("texture-mode", "blend"))},
    {"sun", "AZIMUTH,ALTITUDE", &relief_option_numbers, LOOK(sun),
     "Degrees, clockwise from true north", .min = -360, .max = 360, .needs = RELIEF_HAS(LIGHT)},
    {"haze", "F", &relief_option_numbers, LOOK(haze), "How thick the air is; 0 turns haze off",
     .min = 0, .max = 100, .needs = RELIEF_ALL(RELIEF_HAS(VIEW), RELIEF_HAS(TERRAIN))},
    {"water", "METRES", &relief_option_numbers, LOOK(water),
     .help = "The water's level, before --exaggerate", .needs = RELIEF_HAS(WATER)},
    {"fit-exaggerated", NULL, &relief_option_flag, LOOK(fit_exaggerated),
     .help = "Place the default layers as if the exaggerated ground were real",
     .needs = RELIEF_ALL(NATURAL, RELIEF_HAS(LAYERS), RELIEF_WITH("exaggerate"),
                         RELIEF_WITHOUT("splat"), RELIEF_WITHOUT("splat1"))},
    {"background", "sky|transparent|#RRGGBB", &background_type, LOOK(background),
     .help = "What is behind the terrain", .needs = RELIEF_HAS(VIEW)},
    {0},
};

const relief_option_group relief_look_options = {"Color, light and water", look_options};

#define LAYER(member) offsetof(relief_scene_layer, layer.member)

static const relief_option layer_options[] = {
    {"material", "grass|soil|rock|snow|sand|plain", &relief_option_choice, LAYER(material),
     .help = "The generated ground; by default the one that the layer is named after"},
    {"color", "#RRGGBB", &tint_type, LAYER(color), .help = "The mean color, or the image's tint"},
    {"image", "FILE", &relief_option_path, offsetof(relief_scene_layer, image),
     .help = "A tiling image in place of the material"},
    {"tile-size", "METRES", &relief_option_numbers, LAYER(tile_size),
     "The width of one copy of the image", .min = 1e-3, .max = 1e7},
    {"height", "LOW,HIGH", &limits_type, LAYER(height),
     .help = "Where it lies, in metres before exaggeration"},
    {"slope", "LOW,HIGH", &limits_type, LAYER(slope), "Where it lies, in degrees", .min = 0,
     .max = 90},
    {"curvature", "LOW,HIGH", &limits_type, LAYER(curvature),
     "Where it lies, from -1 in hollows to 1 on ridges", .min = -1, .max = 1},
    {"softness", "F", &relief_option_numbers, LAYER(softness),
     "How wide and irregular its edges are", .min = 0, .max = 1},
    {"mask", "FILE", &relief_option_path, offsetof(relief_scene_layer, mask),
     .help = "A gray image over the whole terrain: the layer lies only where it is light"},
    {0},
};

const relief_option_group relief_layer_options = {"A layer", layer_options};

relief_scene_layer *relief_scene_add_layer(relief_scene *scene, const char *name,
                                           relief_error *error)
{
    if (scene->layer_count == RELIEF_MAX_LAYERS) {
        relief_fail(error, RELIEF_ERROR_LIMIT, "there can be at most %d layers", RELIEF_MAX_LAYERS);
        return NULL;
    }
    if (!*name || strlen(name) >= RELIEF_LAYER_NAME_SIZE || strpbrk(name, "/\\")) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT,
                    "a layer needs a name of 1 to %d bytes with no slash, not '%s'",
                    RELIEF_LAYER_NAME_SIZE - 1, name);
        return NULL;
    }
    for (int k = 0; k < scene->layer_count; k++) {
        if (strcasecmp(name, scene->layers[k].layer.name) == 0) {
            relief_fail(error, RELIEF_ERROR_ARGUMENT, "there is already a layer '%s'", name);
            return NULL;
        }
    }
    relief_scene_layer *added = &scene->layers[scene->layer_count++];
    *added = (relief_scene_layer){.layer = relief_layer_defaults(name)};
    return added;
}
