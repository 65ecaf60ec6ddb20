#include "generate/resolve.h"
#include "io/scene/tables.h"
#include "io/writing.h"
#include "making.h"

#include <math.h>

typedef struct generate_settings {
    relief_write_options writing;
    relief_generate_options world;
} generate_settings;

#define AT(member) offsetof(generate_settings, world.member)
#define UNLESS(methods) RELIEF_IS_NOT("METHOD", methods)

static const relief_option method = {"METHOD", RELIEF_GENERATOR_NAMES, &relief_option_choice,
                                     AT(method), .help = "What to make"};

static const relief_option options[] = {
    {"size", "N|WxH", &relief_option_size, AT(size), "Samples", .min = 2},
    {"cell", "M[,M]", &relief_option_numbers, AT(cell),
     "Ground metres between samples (default: 10; mountains and island span 10,240 m)",
     .min = RELIEF_POSITIVE, .max = 1e9},
    {"range", "LOW,HIGH", &relief_option_numbers, AT(range),
     .help = "Lowest and highest metres (default: to suit the wavelength)"},
    RELIEF_WORLD_OPTIONS(AT, UNLESS),
    {0},
};

static const relief_option_group generate_options = {"Generating", options};

static void set_defaults(void *settings)
{
    *(generate_settings *)settings =
        (generate_settings){relief_write_defaults(), relief_generate_defaults()};
}

static bool run(invocation *call)
{
    generate_settings *settings = call->settings;
    relief_generate_options *world = &settings->world;
    if (world->size[1] == 0)
        world->size[1] = world->size[0];
    if (!relief_field_check_format(call->output, NULL, &call->error) ||
        !relief_generate_resolve(world, &call->job, &call->error))
        return false;
    /* So that tiles made apart share their levels of gray. */
    if (isnan(settings->writing.range[0])) {
        settings->writing.range[0] = world->range[0];
        settings->writing.range[1] = world->range[1];
    }
    relief_field *field = relief_generate(world, &call->job, &call->error);
    bool done = field && command_write_terrain(call, field, &settings->writing);
    if (done)
        making_report(call, field);
    relief_field_destroy(field);
    return done;
}

const command generate_command = {
    .name = "generate",
    .usage = "[METHOD] -o FILE",
    .summary = "Make a terrain",
    .details = "mountains and island are raised and carved by rivers; an island's shore is at "
               "height 0. fbm, ridged, voronoi and waves are endless: tiles made apart with "
               "--offset fit exactly. The same options give the same file on any machine.",
    .word = &method,
    .most_operands = 1,
    .writes = true,
    .own_groups = {&generate_options, &out_range_options},
    .settings_size = sizeof(generate_settings),
    .set_defaults = set_defaults,
    .run = run,
};
