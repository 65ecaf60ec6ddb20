#include "terrain.h"
#include "field/size.h"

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

void terrain_note(invocation *call, const relief_scene_terrain *terrain)
{
    if (call->input_count > 0)
        relief_description_note(&call->source, call->inputs[0], &call->job);
    if (terrain->source.endless && call->command->writes)
        relief_job_note(&call->job,
                        "the world has no edge, so this is of the %dx%d samples at its origin; "
                        "`samples` chooses how many",
                        terrain->source.width, terrain->source.height);
}

bool terrain_open(invocation *call, relief_voids voids, relief_scene_terrain *terrain)
{
    if (!terrain_open_quietly(call, voids, terrain))
        return false;
    terrain_note(call, terrain);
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

typedef struct whole_check {
    whole_job job;
    double given; /* --memory, or NaN. */
    bool generated;
} whole_check;

static bool is_resized(const whole_job *job)
{
    return job->size && job->size[0] > 0;
}

static const char *way_out(const whole_check *check)
{
    if (is_resized(&check->job))
        return "give a smaller --size";
    if (check->generated)
        return "give fewer --samples";
    return check->job.size ? "take a part with --crop, or give a smaller --size"
                           : "take a part with --crop";
}

static double megabytes_of(int width, int height, double sample_bytes)
{
    return ceil((double)width * height * sample_bytes / 1e6);
}

enum { DEMAND_SIZE = 160 };

static const char *word_demand(const whole_job *job, int width, int height, char text[DEMAND_SIZE])
{
    snprintf(text, DEMAND_SIZE, "%s needs the whole map, which takes %s%.0f MB at %dx%d samples",
             job->name, job->least_bytes < job->most_bytes ? "up to " : "",
             megabytes_of(width, height, job->most_bytes), width, height);
    return text;
}

static bool check_whole(void *context, int width, int height, relief_error *error)
{
    const whole_check *check = context;
    const whole_job *job = &check->job;
    if (is_resized(job))
        relief_field_fit_size(&(relief_field){.width = width, .height = height}, job->size, &width,
                              &height);
    double least = megabytes_of(width, height, job->least_bytes);
    double most = megabytes_of(width, height, job->most_bytes);
    double allowed = relief_whole_job_memory(check->given);
    bool too_long = width > RELIEF_MAX_SIDE || height > RELIEF_MAX_SIDE;
    if (least <= allowed && !too_long)
        return true;
    char cause[128];
    if (too_long)
        snprintf(cause, sizeof cause, "is past its limit of %d a side:", RELIEF_MAX_SIDE);
    else if (check->given > 0)
        snprintf(cause, sizeof cause, "--memory is %g: give --memory %.0f, or", allowed, most);
    else
        snprintf(cause, sizeof cause, "this machine has %.0f: give --memory %.0f to try anyway, or",
                 allowed, most);
    char demand[DEMAND_SIZE];
    return relief_fail(error, RELIEF_ERROR_LIMIT, "%s, and %s %s",
                       word_demand(job, width, height, demand), cause, way_out(check));
}

static bool open_checked(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                         whole_check *check, double memory)
{
    relief_read_options *reading = &call->scene.reading;
    relief_read_options given = *reading;
    reading->memory = memory;
    reading->may_stream = check_whole;
    reading->context = check;
    bool opened = terrain_open_quietly(call, voids, terrain);
    *reading = given;
    return opened;
}

bool terrain_open_to_resize(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                            whole_job job)
{
    whole_check check = {job, call->scene.reading.memory, call->input_count == 0};
    return open_checked(call, voids, terrain, &check, check.given) &&
           check_whole(&check, terrain->source.width, terrain->source.height, &call->error);
}

bool terrain_open_whole(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                        whole_job job)
{
    whole_check check = {job, call->scene.reading.memory, call->input_count == 0};
    const int *size = call->scene.generating.size;
    *terrain = (relief_scene_terrain){0};
    if (check.generated && !check_whole(&check, size[0], size[1] ? size[1] : size[0], &call->error))
        return false;
    /* Files are then read whole only if the job fits. */
    double share = check.generated ? 1 : fmin(RELIEF_RESIDENT_BYTES / job.least_bytes, 1);
    double memory = relief_whole_job_memory(check.given) * share;
    relief_terrain_source *source = &terrain->source;
    if (!open_checked(call, voids, terrain, &check, memory) ||
        !check_whole(&check, source->width, source->height, &call->error))
        return false;
    char demand[DEMAND_SIZE];
    if (megabytes_of(source->width, source->height, job.most_bytes) >
        relief_read_memory(&call->scene.reading))
        relief_job_note(&call->job, "%s", word_demand(&job, source->width, source->height, demand));
    if (!terrain->field)
        terrain->field = relief_terrain_source_crop(
            source, (relief_rect){0, 0, source->width, source->height}, &call->job, &call->error);
    if (!terrain->field)
        return false;
    bool endless = source->endless;
    *source = relief_field_as_source(terrain->field);
    source->endless = endless;
    return true;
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
