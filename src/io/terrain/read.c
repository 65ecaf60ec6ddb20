#include "base/memory.h"
#include "base/naming.h"
#include "io/inputs/inputs.h"
#include "io/terrain/reading.h"
#include "io/terrain/voids.h"

#include <stdlib.h>

relief_read_options relief_read_defaults(void)
{
    return (relief_read_options){.cell = {NAN, NAN},
                                 .range = {NAN, NAN},
                                 .nodata = NAN,
                                 .crop = {-1, -1, -1, -1},
                                 .bounds = {NAN, NAN, NAN, NAN},
                                 .exaggerate = 1,
                                 .memory = NAN};
}

void relief_description_release(relief_description *description)
{
    relief_lines_release(&description->assumptions);
    relief_lines_release(&description->customs);
    relief_lines_release(&description->warnings);
    relief_lines_release(&description->files);
    *description = (relief_description){0};
}

static bool check_options(const relief_read_options *options, int path_count, const relief_job *job,
                          relief_error *error)
{
    const double *cell = options->cell;
    const double *range = options->range;
    const char *fault =
        path_count < 1                                     ? "no terrain file was given"
        : !isnan(cell[0]) && !(cell[0] > 0 && cell[1] > 0) ? "`cell` must be above zero"
        : !isnan(range[0]) && !(isfinite(range[1] - range[0]) && range[0] != range[1])
            ? "`range` needs two different heights"
        : !(options->exaggerate > 0) ? "`exaggerate` must be above zero"
        : (unsigned)options->encoding > RELIEF_ENCODING_TERRARIUM
            ? "`encoding` is not one that relief knows"
        : (unsigned)options->height_unit > RELIEF_UNIT_MILLIMETER
            ? "`height_unit` is not one that relief knows"
        : (unsigned)options->positive > RELIEF_POSITIVE_DOWN ? "`positive` is up or down"
        : options->memory <= 0                               ? "`memory` must be above zero"
        : options->band && !*options->band                   ? "`band` needs a name or a number"
                                                             : NULL;
    return !fault || relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s", RELIEF_NAMED(job, fault));
}

/* Before the scale is chosen, which a spike would throw off. */
static bool despike(const relief_reading *reading, relief_field_stats *stats)
{
    if (!reading->options.despike)
        return true;
    const relief_job *job = reading->reader.job;
    relief_despike_options options = relief_reading_spikes(reading, *stats);
    size_t count = 0;
    if (!relief_field_despike(reading->field, &options, &count, job, reading->reader.error))
        return false;
    *stats = relief_field_measure(reading->field, job);
    relief_job_note(job, "%s: removed spikes of %zu sample%s in all", reading->name, count,
                    count == 1 ? "" : "s");
    return true;
}

static bool smooth_steps(const relief_reading *reading)
{
    if (!reading->options.smooth_steps)
        return true;
    double step = relief_true_step(reading->field, reading->description);
    reading->description->smoothed = true;
    if (step == 0)
        relief_job_note(reading->reader.job, "%s: has no steps to smooth", reading->name);
    return step == 0 || relief_field_smooth_steps(reading->field, step, reading->reader.job,
                                                  reading->reader.error);
}

static bool finish(relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    if (reading->options.band && !reading->reader.band_found)
        relief_job_note(reading->reader.job, "`band` has no effect: %s holds just one raster",
                        reading->name);
    relief_field_stats stats;
    if (relief_reading_resolve_colors(reading) && relief_reading_void_markers(reading, &stats) &&
        despike(reading, &stats) && relief_reading_scale(reading, stats) && smooth_steps(reading) &&
        relief_treat_voids(reading->field, &reading->options, reading->name, reading->reader.job,
                           error))
        return true;
    const relief_lines *warnings = &reading->description->warnings;
    if (error->status == RELIEF_ERROR_DATA && warnings->count > 0)
        relief_fail(error, error->status, "%s; %s", error->message, warnings->items[0]);
    return relief_fail_in(error, reading->name);
}

relief_field *relief_field_read_described(const char *const *paths, int path_count,
                                          const relief_read_options *options,
                                          relief_description *description, const relief_job *job,
                                          relief_error *error)
{
    relief_error unused;
    *description = (relief_description){0};
    relief_reading reading = {.reader = {.convert = relief_reading_convert,
                                         .job = job,
                                         .error = error ? error : &unused,
                                         .heights = true,
                                         .files = &description->files,
                                         .assumptions = &description->assumptions,
                                         .warnings = &description->warnings},
                              .options = options ? *options : relief_read_defaults(),
                              .description = description};
    if (!check_options(&reading.options, path_count, job, error))
        return NULL;
    reading.name = paths[0];
    reading.reader.raw = reading.options.raw;
    reading.reader.bounds = reading.options.bounds;
    reading.reader.band = reading.options.band;
    relief_inputs inputs = {0};
    bool loaded = relief_inputs_open(&inputs, &reading.reader, paths, path_count) &&
                  relief_reading_load(&reading, &inputs.rasters);
    relief_inputs_close(&inputs, loaded ? NULL : error);
    bool done = loaded && finish(&reading);
    relief_free(reading.whole.place.crs);
    relief_free(reading.tile.place.crs);
    if (done)
        return reading.field;
    relief_field_destroy(reading.field);
    relief_description_release(description);
    return NULL;
}

void relief_description_note(const relief_description *description, const char *name,
                             const relief_job *job)
{
    for (size_t k = 0; k < description->assumptions.count; k++)
        relief_job_note(job, "%s: %s", name, description->assumptions.items[k]);
    for (size_t k = 0; k < description->warnings.count; k++)
        relief_job_note(job, "%s: %s", name, description->warnings.items[k]);
}

relief_field *relief_field_read(const char *const *paths, int path_count,
                                const relief_read_options *options, const relief_job *job,
                                relief_error *error)
{
    relief_description description;
    relief_field *field =
        relief_field_read_described(paths, path_count, options, &description, job, error);
    if (field)
        relief_description_note(&description, paths[0], job);
    relief_description_release(&description);
    return field;
}
