#include "terrain.h"

#include "io/writing.h"

#include <math.h>

bool terrain_open_quietly(invocation *call, relief_voids voids, relief_scene_terrain *terrain)
{
    relief_description_release(&call->source);
    if (!relief_scene_open_terrain(&call->scene, voids, false, terrain, &call->source, &call->job,
                                   &call->error)) {
        *terrain = (relief_scene_terrain){0};
        return false;
    }
    if (terrain->field)
        terrain->source = relief_field_as_source(terrain->field);
    /* Only now are the sidecars and a mosaic's sources known. */
    return !call->output || command_check_output(call, call->output);
}

bool terrain_open(invocation *call, relief_voids voids, relief_scene_terrain *terrain)
{
    if (!terrain_open_quietly(call, voids, terrain))
        return false;
    if (call->input_count > 0)
        relief_description_note(&call->source, call->inputs[0], &call->job);
    if (terrain->source.endless && call->command->writes)
        relief_job_note(&call->job,
                        "the world has no edge, so this is of the %dx%d samples at its origin; "
                        "`samples` chooses how many",
                        terrain->source.width, terrain->source.height);
    return true;
}

bool terrain_measure(invocation *call, const relief_scene_terrain *terrain,
                     relief_field_stats *stats)
{
    if (terrain->field || !terrain->dataset)
        return relief_terrain_source_measure(&terrain->source, stats, &call->job, &call->error);
    *stats = relief_dataset_stats(terrain->dataset);
    return true;
}

static bool check_whole(invocation *call, int width, int height, const char *job,
                        double sample_bytes)
{
    double need = ceil((double)width * height * sample_bytes / 1e6);
    double most = relief_whole_job_memory(call->scene.reading.memory);
    const char *name = call->input_count > 0 ? call->inputs[0] : "the terrain";
    const char *smaller =
        call->input_count > 0 ? "take a part with --crop" : "give fewer --samples";
    if (width > RELIEF_MAX_SIDE || height > RELIEF_MAX_SIDE)
        return relief_fail(&call->error, RELIEF_ERROR_LIMIT,
                           "%s: %s needs the whole map, which would take %.0f MB, and has at most "
                           "%d samples a side: %s",
                           name, job, need, RELIEF_MAX_SIDE, smaller);
    return need <= most ||
           relief_fail(&call->error, RELIEF_ERROR_LIMIT,
                       "%s: %s needs the whole map, which takes %.0f MB at %dx%d samples, and %s "
                       "%.6g: give --memory %.0f, or %s",
                       name, job, need, width, height,
                       call->scene.reading.memory > 0 ? "--memory is" : "this machine has", most,
                       need, smaller);
}

bool terrain_hold(invocation *call, relief_scene_terrain *terrain, const char *job,
                  double sample_bytes)
{
    relief_terrain_source *source = &terrain->source;
    if (!check_whole(call, source->width, source->height, job, sample_bytes))
        return false;
    if (!terrain->field)
        terrain->field = relief_terrain_source_crop(
            source, (relief_rect){0, 0, source->width, source->height}, &call->job, &call->error);
    return terrain->field;
}

bool terrain_open_whole(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                        const char *job, double sample_bytes)
{
    double *memory = &call->scene.reading.memory;
    double given = *memory;
    *memory = relief_whole_job_memory(given);
    bool opened = terrain_open(call, voids, terrain);
    *memory = given;
    return opened && terrain_hold(call, terrain, job, sample_bytes);
}

relief_tile_options terrain_tiles(invocation *call, const int tiles[2], relief_lines *files)
{
    relief_tile_options options = relief_tile_defaults();
    options.tiles[0] = tiles[0];
    options.tiles[1] = tiles[1];
    options.part = call->part;
    options.guard = command_guard(call);
    options.files = files;
    return options;
}

relief_write_options terrain_writing(const invocation *call, relief_write_options options)
{
    for (int k = 0; k < 2; k++)
        options.assumed_range[k] = call->source.assumed_range[k];
    return options;
}
