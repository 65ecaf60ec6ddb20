#include "io/scene/tables.h"
#include "io/writing.h"
#include "needs.h"
#include "report.h"
#include "terrain.h"

#include <limits.h>

typedef struct bake_settings {
    int map;   /* A relief_map. */
    int green; /* 1 for down. */
    int bits;  /* A relief_pixel_type; negative to suit the map and the format. */
    int tiles[2];
    relief_bake_options baking;
} bake_settings;

#define AT(member) offsetof(bake_settings, member)

static const relief_option map_word = {
    "MAP", "color|bands|hillshade|normal|slope|occlusion|shadow|flow|walkable|splat",
    &relief_option_choice, AT(map), .help = "The map to make"};

#define MAP(names) RELIEF_IS("MAP", names)

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(baking.size), "Pixels (default: one a sample)",
     .min = 2, .max = RELIEF_MAX_STREAMED_SIDE},
    {"tiles", "CxR", &relief_option_size, AT(tiles),
     "Cut into tiles that share their borders, as convert does", .min = 1, .max = RELIEF_MAX_TILES},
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
    if (own->map == RELIEF_MAP_SPLAT && !tiff && !relief_path_ends_with(path, ".png"))
        fault = "a splat map needs four exact channels: use .png or .tif";
    else if ((colored || own->map == RELIEF_MAP_NORMAL) && relief_path_ends_with(path, ".r32"))
        fault = "holds one channel, and this map has three";
    else if ((colored || own->map == RELIEF_MAP_SPLAT) && own->bits > RELIEF_PIXEL_U8)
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

static bool names_tiles(const invocation *call)
{
    return ((const bake_settings *)call->settings)->tiles[0] > 0;
}

static bool needs_whole_map(const bake_settings *own)
{
    return own->map == RELIEF_MAP_FLOW || own->map == RELIEF_MAP_WALKABLE;
}

static void tell(invocation *call, const relief_map_layout *layout, const relief_lines *files)
{
    report_add(call, "{si si so}", "width", layout->image.width, "height", layout->image.height,
               "files", report_lines(files));
    if (layout->layer_count > 0)
        report_add(call, "{s[]}", "layers");
    for (int k = 0; k < layout->layer_count; k++) {
        static const char *const channels[] = {"red", "green", "blue", "alpha"};
        size_t file = files->count / (size_t)layout->image_count * (size_t)(k / 4);
        if (files->count > 0)
            command_say(call, "%s: %s is %s", files->items[file], channels[k % 4],
                        layout->names[k]);
        report_append(call, "layers", report_text(layout->names[k]));
    }
    if (names_tiles(call) && files->count > 0)
        command_say(call, "Wrote %zu tile%s of %dx%d pixels in all, such as %s", files->count,
                    files->count == 1 ? "" : "s", layout->image.width, layout->image.height,
                    files->items[0]);
}

static bool bake(invocation *call, const bake_settings *own, const relief_scene_terrain *terrain)
{
    relief_scene *scene = &call->scene;
    relief_field grid = relief_terrain_source_grid(&terrain->source);
    bool painted = own->map == RELIEF_MAP_COLOR || own->map == RELIEF_MAP_SPLAT;
    relief_field_stats stats;
    if ((painted && !relief_scene_load_images(scene, &grid, &call->job, &call->error)) ||
        !terrain_measure(call, terrain, &stats))
        return false;
    double megabytes = needs_whole_map(own) ? relief_whole_job_memory(scene->reading.memory)
                                            : relief_scene_spare_memory(scene);
    relief_baker *baker = relief_baker_create(&terrain->source, stats, own->map, megabytes,
                                              &scene->look, &own->baking, &call->job, &call->error);
    relief_lines files = {0};
    relief_tile_options tiles = terrain_tiles(call, own->tiles, &files);
    bool done = baker && relief_baker_write(baker, call->output, &tiles, &call->job, &call->error);
    if (done)
        tell(call, relief_baker_layout(baker), &files);
    relief_lines_release(&files);
    relief_baker_destroy(baker);
    return done;
}

static bool open_terrain(invocation *call, const bake_settings *own, relief_scene_terrain *terrain)
{
    /* Voids and water take more. */
    whole_job flow = {"a map of flow", 12, 32, own->baking.size};
    whole_job walkable = {"a map of walkable ground", 8, 17, own->baking.size};
    /* A JPEG has no way to mark a void. */
    bool jpeg =
        relief_path_ends_with(call->output, ".jpg") || relief_path_ends_with(call->output, ".jpeg");
    relief_voids voids = jpeg ? RELIEF_VOIDS_FILL : RELIEF_VOIDS_KEEP;
    if (!needs_whole_map(own))
        return terrain_open(call, voids, terrain);
    whole_job job = own->map == RELIEF_MAP_FLOW ? flow : walkable;
    if (!(job.size[0] > 0 ? terrain_open_to_resize(call, voids, terrain, job)
                          : terrain_open_whole(call, voids, terrain, job)))
        return false;
    terrain_note(call, terrain);
    return true;
}

static bool run(invocation *call)
{
    bake_settings *own = call->settings;
    if (!suit_format(call, own))
        return false;
    relief_scene_terrain terrain;
    bool done = open_terrain(call, own, &terrain) && bake(call, own, &terrain);
    relief_scene_terrain_release(&terrain);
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
    .names_a_set = names_tiles,
    .run = run,
};
