#include "export.h"
#include "field/resampler.h"
#include "field/size.h"
#include "io/scene/tables.h"
#include "io/writing.h"
#include "needs.h"
#include "terrain.h"

#include <limits.h>

typedef relief_export_options convert_settings;

#define AT(member) offsetof(convert_settings, member)

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(size),
     "Resample the same ground to this size; N is the longer side", .min = 2,
     .max = RELIEF_MAX_STREAMED_SIDE},
    {"out-range", "LOW,HIGH", &relief_option_numbers, AT(writing.range),
     .help = "Heights of black and white in a 16-bit output (default: lowest, highest)",
     .needs = &needs_integer_output},
    {"cog", NULL, &relief_option_flag, AT(writing.cog),
     .help = "Write a cloud-optimized GeoTIFF: compressed with no loss, in tiles, with overviews"},
    {0},
};

static const relief_option_group convert_options = {"Converting", options};

static const relief_option layer_options[] = {
    {"water", "METRES", &relief_option_numbers, offsetof(relief_scene, look.water),
     .help = "The water's level: it places the sand, and is printed in the engine's units",
     .needs = RELIEF_WITH("for")},
    {0},
};

static const relief_option_group layer_group = {"An engine's layers", layer_options};

static void set_defaults(void *settings)
{
    *(convert_settings *)settings = relief_export_defaults();
}

static bool names_tiles(const invocation *call)
{
    return ((const convert_settings *)call->settings)->tiles[0] > 0;
}

/* A result that fits is made whole, and the terrain is let go before it is written. */
static bool write_resized(invocation *call, relief_scene_terrain *terrain, int width, int height)
{
    const convert_settings *settings = call->settings;
    const relief_terrain_source *source = &terrain->source;
    double scratch = relief_write_share(&settings->writing) / 2;
    relief_field *field = NULL;
    relief_resampler *resampler = NULL;
    relief_terrain_source resized;
    if (relief_write_may_hold(&settings->writing, width, height)) {
        field = relief_terrain_source_resample(source, width, height, scratch, &call->job,
                                               &call->error);
        if (!field)
            return false;
        relief_scene_terrain_release(terrain);
        resized = relief_field_as_source(field);
    } else {
        relief_field grid = relief_terrain_source_grid(source);
        resampler = relief_resampler_create(source, width, height,
                                            relief_sampling_to_size(&grid, width, height), scratch,
                                            &call->job, &call->error);
        if (!resampler)
            return false;
        resized = relief_resampler_source(resampler);
    }
    bool done = export_terrain(call, &resized, *settings);
    relief_field_destroy(field);
    relief_resampler_destroy(resampler);
    return done;
}

static bool write_terrain(invocation *call, relief_scene_terrain *terrain)
{
    convert_settings *settings = call->settings;
    settings->writing = terrain_writing(call, settings->writing);
    settings->writing.memory = call->scene.reading.memory;
    relief_field grid = relief_terrain_source_grid(&terrain->source);
    int width = 0;
    int height = 0;
    relief_field_fit_size(&grid, settings->size, &width, &height);
    if (settings->engine == RELIEF_ENGINE_NONE && (width != grid.width || height != grid.height))
        return write_resized(call, terrain, width, height);
    convert_settings exporting = *settings;
    relief_field_stats stats;
    if (!terrain->field && terrain->dataset) {
        stats = relief_dataset_stats(terrain->dataset);
        exporting.writing.stats = &stats;
    }
    return export_terrain(call, &terrain->source, exporting);
}

static bool run(invocation *call)
{
    const convert_settings *settings = call->settings;
    bool floats = false;
    if (!relief_export_check(call->output, settings, &call->job, &call->error) ||
        !relief_field_check_format(call->output, &floats, &call->error))
        return false;
    if (settings->engine != RELIEF_ENGINE_NONE) /* Its heightmap has no holes. */
        call->scene.reading.voids = RELIEF_VOIDS_FILL;
    relief_scene_terrain terrain;
    bool done = terrain_open(call, floats ? RELIEF_VOIDS_KEEP : RELIEF_VOIDS_FILL, &terrain) &&
                write_terrain(call, &terrain);
    relief_scene_terrain_release(&terrain);
    return done;
}

const command convert_command = {
    .name = "convert",
    .usage = "INPUT... -o FILE",
    .summary = "Crop, resample, mend, change format, or prepare for an engine",
    .details =
        "FILE ends in .png, .r16 or .raw (16-bit), or .tif, .exr or .r32 (floats, in metres). "
        "Each reads back with the same heights, cell size and place. The float formats keep "
        "voids; for the others they are filled, unless --voids keep makes them black.",
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_reading_options, &layer_group},
    .own_groups = {&convert_options, &relief_export_option_group},
    .settings_size = sizeof(convert_settings),
    .set_defaults = set_defaults,
    .names_a_set = names_tiles,
    .run = run,
};
