#include "export.h"
#include "generate/resolve.h"
#include "io/scene/tables.h"
#include "io/writing.h"
#include "making.h"

#include <math.h>
#include <string.h>

typedef struct generate_settings {
    relief_write_options writing;
    relief_generate_options world;
    int tiles[2];
} generate_settings;

#define AT(member) offsetof(generate_settings, world.member)
#define UNLESS(methods) RELIEF_IS_NOT("METHOD", methods)

static const relief_option method = {"METHOD", RELIEF_GENERATOR_NAMES, &relief_option_choice,
                                     AT(method), .help = "What to make"};

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(size), "Samples, over all tiles", .min = 2,
     .max = RELIEF_MAX_STREAMED_SIDE},
    {"cell", "M[,M]", &relief_option_numbers, AT(cell),
     "Ground metres between samples (default: 10; mountains and island span 10,240 m)",
     .min = RELIEF_POSITIVE, .max = 1e9},
    {"range", "LOW,HIGH", &relief_option_numbers, AT(range),
     .help = "Lowest and highest metres (default: to suit the wavelength)"},
    RELIEF_WORLD_OPTIONS(AT, UNLESS),
    {0},
};

static const relief_option_group generate_options = {"Generating", options};

static bool is_endless(const invocation *call)
{
    const generate_settings *settings = call->settings;
    return relief_generator_is_endless(settings->world.method) && !settings->world.wrap;
}

static bool names_tiles(const invocation *call)
{
    return ((const generate_settings *)call->settings)->tiles[0] > 0;
}

static const relief_option large_options[] = {
    {"tiles", "CxR", &relief_option_size, offsetof(generate_settings, tiles),
     "Cut into tiles that share their borders, as convert does", .min = 1, .max = RELIEF_MAX_TILES},
    {"memory", "MB", &relief_option_numbers, offsetof(generate_settings, writing.memory),
     "The most to hold. An endless method then works in bands (default: a quarter of the "
     "machine's), and any other says what it takes (default: all of it)",
     .min = 1, .max = 1e9},
    {0},
};

static const relief_option_group large_group = {"Large worlds", large_options};

static void set_defaults(void *settings)
{
    *(generate_settings *)settings = (generate_settings){.writing = relief_write_defaults(),
                                                         .world = relief_generate_defaults()};
}

static bool write_whole(invocation *call, const relief_export_options *exporting)
{
    const generate_settings *settings = call->settings;
    double allowed = relief_whole_job_memory(settings->writing.memory);
    if (!relief_generate_check_memory(&settings->world, 0, allowed, &call->job, &call->error))
        return false;
    relief_field *field = relief_generate(&settings->world, &call->job, &call->error);
    if (!field)
        return false;
    relief_terrain_source source = relief_field_as_source(field);
    bool done = names_tiles(call) ? export_terrain(call, &source, *exporting)
                                  : command_write_source(call, &source, &exporting->writing);
    if (done && !names_tiles(call))
        making_report(call, field);
    relief_field_destroy(field);
    return done;
}

/* The heights are made as they are written, and only those of this part. */
static bool write_endless(invocation *call, relief_export_options exporting)
{
    const generate_settings *settings = call->settings;
    const double *range = settings->world.range;
    const double *written = exporting.writing.range;
    relief_field_stats bounds = {.min = range[0], .max = range[1]};
    if (written[0] <= range[0] && written[1] >= range[1])
        exporting.writing.stats = &bounds;
    relief_endless *world = relief_endless_create(&settings->world, &call->job, &call->error);
    if (!world)
        return false;
    relief_terrain_source source = relief_endless_source(world);
    bool done = export_terrain(call, &source, exporting);
    relief_endless_destroy(world);
    return done;
}

static bool run(invocation *call)
{
    generate_settings *settings = call->settings;
    relief_generate_options *world = &settings->world;
    if (world->size[1] == 0)
        world->size[1] = world->size[0];
    bool fits = relief_write_may_hold(&settings->writing, world->size[0], world->size[1]);
    bool in_bands = is_endless(call) && (names_tiles(call) || !fits);
    if (!relief_field_check_format(call->output, NULL, &call->error) ||
        !(in_bands ? relief_endless_resolve : relief_generate_resolve)(world, &call->job,
                                                                       &call->error))
        return false;
    relief_export_options exporting = relief_export_defaults();
    exporting.writing = settings->writing;
    memcpy(exporting.tiles, settings->tiles, sizeof exporting.tiles);
    /* So that tiles made apart share their levels of gray. */
    if (isnan(exporting.writing.range[0]))
        memcpy(exporting.writing.range, world->range, sizeof world->range);
    return in_bands ? write_endless(call, exporting) : write_whole(call, &exporting);
}

const command generate_command = {
    .name = "generate",
    .usage = "[METHOD] -o FILE",
    .summary = "Make a terrain",
    .details = "mountains and island are raised and carved by rivers; an island's shore is at "
               "height 0. wilds has ranges, plains and coasts. Like it, fbm, ridged, voronoi and "
               "waves are endless: tiles made apart with "
               "--offset fit exactly. The same options give the same file on any machine.",
    .word = &method,
    .most_operands = 1,
    .writes = true,
    .own_groups = {&generate_options, &out_range_options, &large_group},
    .settings_size = sizeof(generate_settings),
    .set_defaults = set_defaults,
    .names_a_set = names_tiles,
    .run = run,
};
