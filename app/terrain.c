#include "terrain.h"

#include "demo.h"

static relief_field *make_demo(invocation *call)
{
    relief_field *field = demo_create(&call->scene, &call->job, &call->error);
    const relief_read_options *reading = &call->scene.reading;
    if (field && reading->exaggerate != 1)
        relief_field_scale(field, reading->exaggerate, 0, &call->job);
    return field;
}

relief_field *terrain_load_quietly(invocation *call, relief_voids voids)
{
    relief_description_release(&call->source);
    relief_scene_settle(&call->scene);
    if (call->input_count == 0)
        return make_demo(call);
    relief_read_options options = call->scene.reading;
    if (options.voids == RELIEF_VOIDS_AUTO)
        options.voids = voids;
    relief_field *field = relief_field_read_described(call->inputs, call->input_count, &options,
                                                      &call->source, &call->job, &call->error);
    /* Only now are the sidecars and a mosaic's sources known. */
    if (!field || !call->output || command_check_output(call, call->output))
        return field;
    relief_field_destroy(field);
    return NULL;
}

relief_field *terrain_load(invocation *call, relief_voids voids)
{
    relief_field *field = terrain_load_quietly(call, voids);
    const relief_lines *lists[] = {&call->source.assumptions, &call->source.warnings};
    for (int list = 0; field && list < 2; list++)
        for (size_t k = 0; k < lists[list]->count; k++)
            relief_job_note(&call->job, "%s: %s", call->inputs[0], lists[list]->items[k]);
    return field;
}

relief_write_options terrain_writing(const invocation *call, relief_write_options options)
{
    for (int k = 0; k < 2; k++)
        options.assumed_range[k] = call->source.assumed_range[k];
    return options;
}
