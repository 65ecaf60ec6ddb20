#include "io/scene/tables.h"
#include "io/writing.h"
#include "making.h"
#include "terrain.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GROUND, FLOW, SEDIMENT, RESULTS };

/* In a 16-bit sediment map, white is this many times the mean thickness. */
#define THICK_SEDIMENT 6

typedef struct erode_settings {
    relief_write_options writing;
    relief_erode_options erosion;
    const char *paths[RESULTS];
} erode_settings;

#define AT(member) offsetof(erode_settings, member)

static const relief_option options[] = {
    {"method", "natural|thermal|hydraulic|olsen|droplets|rivers", &relief_option_choice,
     AT(erosion.method), .help = "natural is rivers and droplets in turn"},
    {"iterations", "N", &relief_option_integers, AT(erosion.iterations),
     "On each grid; more wears deeper (default: by method)", .min = 0, .max = 1e7,
     .needs = RELIEF_IS_NOT("method", "droplets")},
    {"talus", "DEG", &relief_option_numbers, AT(erosion.talus),
     "The steepest slope that stands (default: to suit the terrain)", .min = RELIEF_POSITIVE,
     .max = 90, .needs = RELIEF_IS_NOT("method", "hydraulic|droplets")},
    {"droplets", "N", &relief_option_integers, AT(erosion.droplets),
     "Drops of rain (default: to suit the size)", .min = 0, .max = INT_MAX,
     .needs = RELIEF_IS("method", "natural|droplets")},
    {"uplift", NULL, &relief_option_flag, AT(erosion.uplift),
     .help = "Raise the land as rivers cut it, for a mature landscape of the same height",
     .needs = RELIEF_IS("method", "natural|rivers")},
    {"scale", "METRES", &relief_option_numbers, AT(erosion.scale),
     "The cell of the coarsest grid that is eroded (default: 1/128 of the map, at most 120)",
     .min = RELIEF_POSITIVE, .max = 1e12},
    {"sea", "METRES", &relief_option_numbers, AT(erosion.sea),
     .help = "Where water stops; no method cuts below it (default: --water, else the "
             "lowest edge)"},
    {"seed", "N", &relief_option_seed, AT(erosion.seed), .help = "Varies the rain and the rivers",
     .needs = RELIEF_ANY(RELIEF_IS("method", "natural|droplets|rivers"), RELIEF_WITH("generate"))},
    {"wrap", NULL, &relief_option_flag, AT(erosion.wrap),
     .help = "Keep a tile seamless: what leaves one edge enters the other"},
    {"flow", "FILE", &relief_option_text, AT(paths[FLOW]),
     .help = "Also write a map of the streams, from 0 (black) to 1 (white)"},
    {"sediment", "FILE", &relief_option_text, AT(paths[SEDIMENT]),
     .help = "Also write a map of the deposits: white where thick, or metres in a float format"},
    {0},
};

static const relief_option_group erode_options = {"Eroding", options};

static const relief_option water_options[] = {
    {"water", "METRES", &relief_option_numbers, offsetof(relief_scene, look.water),
     .help = "The water's level, as in a scene: the default of --sea",
     .needs = RELIEF_WITHOUT("sea")},
    {0},
};

static const relief_option_group water_group = {"Water", water_options};

static void set_defaults(void *settings)
{
    *(erode_settings *)settings =
        (erode_settings){.writing = relief_write_defaults(), .erosion = relief_erode_defaults()};
}

static bool check_outputs(invocation *call, const char *const paths[RESULTS])
{
    for (int k = 0; k < RESULTS; k++) {
        if (paths[k] && (!relief_field_check_format(paths[k], NULL, &call->error) ||
                         !command_check_output(call, paths[k])))
            return false;
        for (int other = 0; paths[k] && other < k; other++)
            if (paths[other] && !command_check_apart(call, paths[k], paths[other]))
                return false;
    }
    return true;
}

static bool write_results(invocation *call, relief_field *const results[RESULTS])
{
    const erode_settings *settings = call->settings;
    relief_write_options writing[RESULTS] = {
        terrain_writing(call, settings->writing), {.range = {0, 1}}, {.range = {0, 1}}};
    double mean = results[SEDIMENT] ? relief_field_measure(results[SEDIMENT], &call->job).mean : 0;
    if (mean > 0)
        writing[SEDIMENT].range[1] = THICK_SEDIMENT * mean;
    relief_job jobs[RESULTS] = {call->job, call->job, call->job};
    jobs[SEDIMENT].note = NULL; /* It is meant to be clipped. */
    relief_output outputs[2 * RESULTS] = {0};
    bool written = true;
    for (size_t k = 0; k < RESULTS && written; k++)
        written =
            !results[k] || relief_field_write_pending(results[k], settings->paths[k], &writing[k],
                                                      &outputs[2 * k], &jobs[k], &call->error);
    return command_commit(call, outputs, sizeof outputs / sizeof *outputs, written);
}

static bool erode(invocation *call, relief_field *results[RESULTS])
{
    const erode_settings *settings = call->settings;
    if (!relief_erode(results[GROUND], &settings->erosion,
                      settings->paths[SEDIMENT] ? &results[SEDIMENT] : NULL, &call->job,
                      &call->error))
        return false;
    if (settings->paths[FLOW])
        results[FLOW] =
            relief_flow_map(results[GROUND], settings->erosion.wrap, &call->job, &call->error);
    return results[FLOW] || !settings->paths[FLOW];
}

/* The most that a sample takes, with the terrain and the maps. */
static double sample_bytes(const erode_settings *settings)
{
    relief_erosion method = settings->erosion.method;
    bool in_place = method == RELIEF_EROSION_THERMAL || method == RELIEF_EROSION_HYDRAULIC;
    double eroding = (in_place ? 10 : 17) + (settings->erosion.uplift ? sizeof(float) : 0);
    return fmax(eroding, settings->paths[FLOW] ? 15 : 0) +
           (settings->paths[SEDIMENT] ? sizeof(float) : 0);
}

static bool run(invocation *call)
{
    erode_settings *settings = call->settings;
    settings->paths[GROUND] = call->output;
    if (!check_outputs(call, settings->paths))
        return false;
    relief_scene_terrain terrain;
    relief_field *results[RESULTS] = {0};
    double bytes = sample_bytes(settings);
    if (terrain_open_whole(call, RELIEF_VOIDS_FILL, &terrain,
                           (whole_job){"erosion", bytes, bytes, NULL})) {
        terrain_note(call, &terrain);
        results[GROUND] = relief_scene_terrain_take_field(&terrain, &call->error);
    }
    relief_scene_terrain_release(&terrain);
    if (isnan(settings->erosion.sea))
        settings->erosion.sea = call->scene.look.water;
    settings->erosion.sea *= call->scene.reading.exaggerate;
    /* Only now are the input's sidecars known. */
    bool done = results[GROUND] && check_outputs(call, settings->paths) && erode(call, results) &&
                write_results(call, results);
    if (done)
        making_report(call, results[GROUND]);
    for (int k = 0; k < RESULTS; k++)
        relief_field_destroy(results[k]);
    return done;
}

const command erode_command = {
    .name = "erode",
    .usage = "INPUT... -o FILE",
    .summary = "Weather a terrain",
    .details =
        "Erosion works from a coarse grid down to the terrain's own, so a result looks alike "
        "at any resolution. thermal crumbles steep slopes and keeps the volume; hydraulic "
        "and olsen are Olsen's rules; droplets cuts gullies; rivers cuts valleys that drain.",
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_reading_options, &water_group},
    .own_groups = {&erode_options, &out_range_options},
    .settings_size = sizeof(erode_settings),
    .set_defaults = set_defaults,
    .run = run,
};
