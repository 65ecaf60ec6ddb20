#include "terrain.h"

#include "io/scene/contents.h"

relief_field *terrain_load_quietly(invocation *call, relief_voids voids)
{
    relief_description_release(&call->source);
    relief_scene_terrain terrain;
    if (!relief_scene_open_terrain(&call->scene, voids, false, &terrain, &call->source, &call->job,
                                   &call->error))
        return NULL;
    relief_field *field = relief_scene_terrain_take_field(&terrain, &call->error);
    /* Only now are the sidecars and a mosaic's sources known. */
    if (!field || !call->output || command_check_output(call, call->output))
        return field;
    relief_field_destroy(field);
    return NULL;
}

relief_field *terrain_load(invocation *call, relief_voids voids)
{
    relief_field *field = terrain_load_quietly(call, voids);
    if (field && call->input_count > 0)
        relief_description_note(&call->source, call->inputs[0], &call->job);
    return field;
}

relief_write_options terrain_writing(const invocation *call, relief_write_options options)
{
    for (int k = 0; k < 2; k++)
        options.assumed_range[k] = call->source.assumed_range[k];
    return options;
}
