#include "export.h"
#include "field/size.h"
#include "io/scene/tables.h"
#include "io/writing.h"
#include "needs.h"
#include "report.h"
#include "terrain.h"

#include <limits.h>

typedef relief_export_options convert_settings;

#define AT(member) offsetof(convert_settings, member)

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(size),
     "Resample the same ground to this size; N is the longer side", .min = 2},
    {"out-range", "LOW,HIGH", &relief_option_numbers, AT(writing.range),
     .help = "Heights of black and white in a 16-bit output (default: lowest, highest)",
     .needs = &needs_integer_output},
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

/* Takes `field` over. */
static relief_field *resize(invocation *call, relief_field *field, const int size[2])
{
    int width = 0;
    int height = 0;
    relief_field_fit_size(field, size, &width, &height);
    if (width == field->width && height == field->height)
        return field;
    relief_field *resized = relief_field_resample(field, width, height, &call->job, &call->error);
    relief_field_destroy(field);
    return resized;
}

static bool write_terrain(invocation *call, const relief_field *field)
{
    const convert_settings *settings = call->settings;
    if (!command_write_terrain(call, field, &settings->writing))
        return false;
    report_add(call, "{si si s[ff]}", "width", field->width, "height", field->height, "cell",
               field->cell_x, field->cell_y);
    command_say(call, "%s: %dx%d samples, %.6g x %.6g m apart", call->output, field->width,
                field->height, field->cell_x, field->cell_y);
    return true;
}

static bool run(invocation *call)
{
    convert_settings *settings = call->settings;
    bool floats = false;
    if (!relief_export_check(call->output, settings, &call->job, &call->error) ||
        !relief_field_check_format(call->output, &floats, &call->error))
        return false;
    bool for_engine = settings->engine != RELIEF_ENGINE_NONE;
    if (for_engine) /* Its heightmap has no holes. */
        call->scene.reading.voids = RELIEF_VOIDS_FILL;
    relief_field *field = terrain_load(call, floats ? RELIEF_VOIDS_KEEP : RELIEF_VOIDS_FILL);
    settings->writing = terrain_writing(call, settings->writing);
    if (field && !for_engine)
        field = resize(call, field, settings->size);
    bool done = field && (for_engine || settings->tiles[0] ? export_terrain(call, field, *settings)
                                                           : write_terrain(call, field));
    relief_field_destroy(field);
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
