#include "base/memory.h"
#include "base/naming.h"
#include "io/terrain/reading.h"

#include <stdlib.h>
#include <string.h>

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

static bool is_epsg_code(const char *crs)
{
    if (strncasecmp(crs, "EPSG:", strlen("EPSG:")) != 0)
        return false;
    const char *code = crs + strlen("EPSG:");
    size_t digits = strspn(code, "0123456789");
    return digits > 0 && digits < 8 && !code[digits];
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
        : options->crs && strcasecmp(options->crs, "local") != 0 && !is_epsg_code(options->crs)
            ? "`crs` is local, or EPSG: and a number"
        : options->band && !*options->band ? "`band` needs a name or a number"
                                           : NULL;
    return !fault || relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s", RELIEF_NAMED(job, fault));
}

bool relief_reading_despike(const relief_reading *reading, relief_despike_options spikes)
{
    const relief_job *job = reading->reader.job;
    size_t count = 0;
    if (!relief_field_despike(reading->field, &spikes, &count, job, reading->reader.error))
        return false;
    relief_job_note(job, "%s: removed spikes of %zu sample%s in all", reading->name, count,
                    count == 1 ? "" : "s");
    return true;
}

/* Before the scale is chosen, which a spike would throw off. */
static bool despike(const relief_reading *reading, relief_field_stats *stats)
{
    if (!reading->options.despike)
        return true;
    if (!relief_reading_despike(reading, relief_reading_spikes(reading, *stats)))
        return false;
    *stats = relief_field_measure(reading->field, reading->reader.job);
    return true;
}

bool relief_reading_smooth_steps(const relief_reading *reading)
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

bool relief_reading_blame(const relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    const relief_lines *warnings = &reading->description->warnings;
    if (error->status == RELIEF_ERROR_DATA && warnings->count > 0)
        relief_fail(error, error->status, "%s; %s", error->message, warnings->items[0]);
    /* A file that failed while it was read by windows has been named. */
    size_t length = strlen(reading->name);
    bool named = strncmp(error->message, reading->name, length) == 0 &&
                 (error->message[length] == ':' || error->message[length] == '/');
    return !named && relief_fail_in(error, reading->name);
}

bool relief_reading_settle(relief_reading *reading)
{
    relief_field_stats stats;
    return relief_reading_resolve_colors(reading) && relief_reading_void_markers(reading, &stats) &&
           despike(reading, &stats) && relief_reading_scale(reading, stats);
}

void relief_reading_start(relief_reading *reading, const relief_read_options *options,
                          relief_description *description, const relief_job *job,
                          relief_error *error)
{
    *description = (relief_description){0};
    *reading = (relief_reading){.reader = {.convert = relief_reading_convert,
                                           .job = job,
                                           .error = error,
                                           .heights = true,
                                           .files = &description->files,
                                           .assumptions = &description->assumptions,
                                           .warnings = &description->warnings},
                                .options = options ? *options : relief_read_defaults(),
                                .description = description,
                                .rule = {.limits = {-INFINITY, INFINITY}, .scale = 1}};
    reading->reader.raw = reading->options.raw;
    reading->reader.bounds = reading->options.bounds;
    reading->reader.band = reading->options.band;
}

bool relief_reading_open(relief_reading *reading, const char *const *paths, int path_count,
                         bool tolerant)
{
    relief_reader *reader = &reading->reader;
    if (!check_options(&reading->options, path_count, reader->job, reader->error))
        return false;
    reading->name = paths[0];
    reading->tolerant = tolerant;
    reader->lost = tolerant ? &reading->lost : NULL;
    return relief_inputs_open(&reading->inputs, reader, paths, path_count) &&
           relief_reading_load(reading);
}

void relief_reading_close(relief_reading *reading, bool failed)
{
    relief_inputs_close(&reading->inputs, failed ? reading->reader.error : NULL);
    for (size_t k = 0; k < reading->sheet_count; k++)
        relief_free(reading->sheets[k].place.crs);
    relief_free(reading->sheets);
    relief_free(reading->files);
    relief_free(reading->whole.place.crs);
    relief_free(reading->tile.place.crs);
    relief_lines_release(&reading->lost);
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
