#include "terrain.h"

#include <unistd.h>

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

double terrain_most_memory(const invocation *call)
{
    if (call->scene.reading.memory > 0)
        return call->scene.reading.memory;
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

relief_field *terrain_load(invocation *call, relief_voids voids)
{
    relief_scene_terrain terrain;
    if (terrain_open(call, voids, &terrain))
        return relief_scene_terrain_take_field(&terrain, &call->error);
    relief_scene_terrain_release(&terrain);
    return NULL;
}

relief_write_options terrain_writing(const invocation *call, relief_write_options options)
{
    for (int k = 0; k < 2; k++)
        options.assumed_range[k] = call->source.assumed_range[k];
    return options;
}
