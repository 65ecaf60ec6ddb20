#include "io/scene/tables.h"
#include "io/writing.h"
#include "needs.h"
#include "report.h"
#include "terrain.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAP_SPLAT = RELIEF_MAP_WALKABLE + 1 };
enum { SECOND_NAMES = 9 };

typedef struct bake_settings {
    int map;   /* A relief_map, or MAP_SPLAT. */
    int green; /* 1 for down. */
    int bits;  /* A relief_pixel_type; negative to suit the map and the format. */
    relief_bake_options baking;
} bake_settings;

#define AT(member) offsetof(bake_settings, member)

static const relief_option map_word = {
    "MAP", "color|bands|hillshade|normal|slope|occlusion|shadow|flow|walkable|splat",
    &relief_option_choice, AT(map), .help = "The map to make"};

#define MAP(names) RELIEF_IS("MAP", names)

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(baking.size), "Pixels (default: one a sample)",
     .min = 2, .max = RELIEF_MAX_SIDE},
    {"green", "up|down", &relief_option_choice, AT(green),
     .help = "Whether a normal map's green is north, as in OpenGL, or south, as in DirectX",
     .needs = MAP("normal")},
    {"unlit", NULL, &relief_option_negation, AT(baking.lit),
     .help = "Leave the light out of a color map, for an engine to add",
     .needs = RELIEF_ALL(MAP("color"), &needs_lit_ground)},
    {"bits", "8|16|32", &relief_option_choice, AT(bits),
     .help = "Of a normal or gray map; 32 is floats (default: 8, or floats where they matter)",
     .needs = RELIEF_ALL(RELIEF_IS_NOT("MAP", "color|bands|splat"),
                         RELIEF_IS_NOT("output", ".jpg|.jpeg"))},
    {"wrap", NULL, &relief_option_flag, AT(baking.wrap),
     .help = "The first sample follows the last",
     .needs = RELIEF_ANY(MAP("flow|walkable"), RELIEF_WITH("generate"))},
    {0},
};

static const relief_option_group bake_options = {"Baking", options};

/* One of version 1 sets its water and layers on the exaggerated ground. */
static bool has_scene_file(const void *call)
{
    return ((const invocation *)call)->scene_file != NULL;
}

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_LIGHT] =
        RELIEF_ANY(MAP("hillshade|shadow"),
                   RELIEF_ALL(MAP("color"), RELIEF_WITHOUT("unlit"), &needs_lit_ground)),
    [RELIEF_TRAIT_WATER] = RELIEF_ANY(
        RELIEF_IS_NOT("MAP", "splat"),
        RELIEF_ALL(RELIEF_IS("colors", "natural"), RELIEF_HAS(LAYERS), RELIEF_WITHOUT("splat"))),
    [RELIEF_TRAIT_HEIGHTS] =
        RELIEF_ANY(RELIEF_IS_NOT("MAP", "bands|flow|walkable|splat"),
                   RELIEF_WITH("fit-exaggerated"), RELIEF_TEST("a scene file", has_scene_file)),
    [RELIEF_TRAIT_TEXTURE] = MAP("color"),
    [RELIEF_TRAIT_COLORS] = RELIEF_ANY(MAP("splat"), RELIEF_ALL(MAP("color"), &needs_bare_ground)),
    [RELIEF_TRAIT_BANDS] = MAP("bands"),
};

static void set_defaults(void *settings)
{
    *(bake_settings *)settings = (bake_settings){.bits = -1, .baking = relief_bake_defaults()};
}

/* Checks the output before the long work, and chooses the pixels' type for it. */
static bool suit_format(invocation *call, bake_settings *own)
{
    const char *path = call->output;
    bool floats = false;
    if (!relief_image_check_format(path, &floats, &call->error))
        return false;
    bool tiff = relief_path_ends_with(path, ".tif") || relief_path_ends_with(path, ".tiff");
    bool colored = own->map == RELIEF_MAP_COLOR || own->map == RELIEF_MAP_BANDS;
    const char *fault = NULL;
    if (own->map == MAP_SPLAT && !tiff && !relief_path_ends_with(path, ".png"))
        fault = "a splat map needs four exact channels: use .png or .tif";
    else if ((colored || own->map == RELIEF_MAP_NORMAL) && relief_path_ends_with(path, ".r32"))
        fault = "holds one channel, and this map has three";
    else if ((colored || own->map == MAP_SPLAT) && own->bits > RELIEF_PIXEL_U8)
        fault = "this map has 8 bits, whatever --bits says";
    else if (own->bits == RELIEF_PIXEL_F32 && !floats)
        fault = "cannot hold the floats of --bits 32";
    if (fault)
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "%s: %s", path, fault);

    /* A TIFF holds either, and GIS programs expect bytes of a picture but floats of a measure. */
    bool measure = own->map == RELIEF_MAP_SLOPE || own->map == RELIEF_MAP_FLOW;
    relief_pixel_type suited = floats && (measure || !tiff) ? RELIEF_PIXEL_F32 : RELIEF_PIXEL_U8;
    own->baking.type = own->bits < 0 ? suited : (relief_pixel_type)own->bits;
    own->baking.green_down = own->green == 1;
    return true;
}

static void report_map(invocation *call, const relief_image *image)
{
    report_add(call, "{sisi}", "width", image->width, "height", image->height);
}

/* Whether the two files are the halves of one splat map, whose weights sum to 255. */
static bool are_one_splat(const char *first, const char *second)
{
    relief_image *extra = access(first, F_OK) == 0 && access(second, F_OK) == 0
                              ? relief_image_read(second, NULL, NULL)
                              : NULL;
    relief_image *base = extra ? relief_image_read(first, NULL, NULL) : NULL;
    bool fit = base && base->width == extra->width && base->height == extra->height;
    for (size_t k = 0; fit && k < (size_t)base->width * (size_t)base->height; k++) {
        int sum = 0;
        for (size_t at = 4 * k; at < 4 * k + 4; at++)
            sum += ((const uint8_t *)base->pixels)[at] + ((const uint8_t *)extra->pixels)[at];
        fit = sum == UINT8_MAX;
    }
    relief_image_destroy(base);
    relief_image_destroy(extra);
    return fit;
}

typedef struct second_file {
    char path[PATH_MAX];
    char mark[48];
} second_file;

static void name_second(const char *first, int number, second_file *second)
{
    const char *extension = relief_path_extension(first);
    snprintf(second->path, sizeof second->path, "%.*s_%d%s", (int)(extension - first), first,
             number, extension);
    snprintf(second->mark, sizeof second->mark, "relief's splat map NAME_%d", number);
}

/* Layers past the fourth go to NAME_1.EXT, or the next number that is not another's file. Adds the
 * earlier map's second file to `earlier`. */
static bool choose_second(invocation *call, second_file *chosen, relief_lines *earlier)
{
    *chosen->path = '\0';
    for (int number = 1; number <= SECOND_NAMES; number++) {
        second_file second;
        name_second(call->output, number, &second);
        bool ours = relief_file_has_mark(second.path, second.mark) ||
                    (number == 1 && are_one_splat(call->output, second.path));
        if (ours && !relief_lines_add(earlier, &call->error, "%s", second.path))
            return false;
        if (!*chosen->path && (ours || access(second.path, F_OK) != 0))
            *chosen = second;
    }
    return true;
}

static bool write_second(invocation *call, const relief_image *image, const second_file *second,
                         relief_output *output)
{
    second_file usual;
    name_second(call->output, 1, &usual);
    if (!*second->path)
        return relief_fail(&call->error, RELIEF_ERROR_FILE,
                           "%s: no name is free for its further layers", call->output);
    if (strcmp(second->path, usual.path) != 0)
        relief_job_note(&call->job, "%s is not of this map, and stays; further layers are in %s",
                        usual.path, second->path);
    return relief_image_write_pending(image, second->path, output, &call->job, &call->error) &&
           relief_output_mark(output, second->mark, &call->error);
}

static bool write_splat(invocation *call, const relief_splat *splat)
{
    second_file second;
    relief_lines leftovers = {0};
    relief_output outputs[2] = {0};
    bool done =
        choose_second(call, &second, &leftovers) &&
        relief_image_write_pending(splat->images[0], call->output, outputs, &call->job,
                                   &call->error) &&
        (splat->image_count == 1 || write_second(call, splat->images[1], &second, outputs + 1));
    done = command_commit_set(call, outputs, 2, &leftovers, done);
    report_add(call, "{s[o]}", "files", report_text(call->output));
    if (splat->image_count > 1)
        report_append(call, "files", report_text(second.path));
    report_add(call, "{s[]}", "layers");
    for (int k = 0; done && k < splat->layer_count; k++) {
        static const char *const channels[] = {"red", "green", "blue", "alpha"};
        command_say(call, "%s: %s is %s", k < 4 ? call->output : second.path, channels[k % 4],
                    splat->names[k]);
        report_append(call, "layers", report_text(splat->names[k]));
    }
    report_map(call, splat->images[0]);
    return done;
}

static bool bake(invocation *call, const bake_settings *own, const relief_field *field)
{
    const relief_look *look = &call->scene.look;
    if (own->map == MAP_SPLAT) {
        relief_splat *splat =
            relief_bake_splat(field, 4, look, &own->baking, &call->job, &call->error);
        bool done = splat && write_splat(call, splat);
        relief_splat_destroy(splat);
        return done;
    }
    relief_image *image =
        relief_bake(field, own->map, look, &own->baking, &call->job, &call->error);
    relief_output output = {0};
    bool done =
        image && relief_image_write_pending(image, call->output, &output, &call->job, &call->error);
    if (done)
        report_map(call, image);
    done = command_commit(call, &output, 1, done);
    relief_image_destroy(image);
    return done;
}

static bool run(invocation *call)
{
    bake_settings *own = call->settings;
    if (!suit_format(call, own))
        return false;
    /* A JPEG has no way to mark a void. */
    bool jpeg =
        relief_path_ends_with(call->output, ".jpg") || relief_path_ends_with(call->output, ".jpeg");
    relief_field *field = terrain_load(call, jpeg ? RELIEF_VOIDS_FILL : RELIEF_VOIDS_KEEP);
    bool painted = own->map == RELIEF_MAP_COLOR || own->map == MAP_SPLAT;
    bool done =
        field &&
        (!painted || relief_scene_load_images(&call->scene, field, &call->job, &call->error)) &&
        bake(call, own, field);
    relief_field_destroy(field);
    return done;
}

const command bake_command = {
    .name = "bake",
    .usage = "MAP [INPUT...] -o FILE",
    .summary = "Make a map of color, light, slope or layers, north up",
    .details =
        "color is the look from straight above; bands is unlit. hillshade is lit as gdaldem's, "
        "from 315,45 unless --sun says. normal has east, north and up in red, green and blue. "
        "slope is degrees in a float format, and otherwise white at 90. occlusion is the open "
        "share of the sky, and shadow is white in the sun. splat has four layers' weights, which "
        "sum to 255; further layers go to NAME_1.EXT. flow shows where water gathers, and "
        "walkable the largest region of gentle ground; --water is black in these two, and level in "
        "the others. A .tif is georeferenced.",
    .word = &map_word,
    .least_operands = 1,
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_reading_options, &relief_look_options},
    .own_groups = {&bake_options},
    .traits = traits,
    .settings_size = sizeof(bake_settings),
    .set_defaults = set_defaults,
    .run = run,
};
