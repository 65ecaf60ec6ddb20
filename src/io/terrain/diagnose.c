/* What looks wrong with a terrain. */
#include "io/terrain/reading.h"

#include <relief/dataset.h>

#include "base/naming.h"
#include "field/check.h"
#include "field/windows.h"

#include <math.h>
#include <stdio.h>

#define MOST_COARSE_LEVELS 256.5

enum { WINDOWS_ACROSS = 4, WINDOW_SIDE = 512 };

double relief_true_step(const relief_field *field, const relief_description *description)
{
    if (description->bits == 8)
        return description->step;
    /* 8-bit heights are often saved again with more bits. */
    return fmax(relief_field_find_step(field), description->step);
}

/* What the samples that were looked at show. */
typedef struct findings {
    const relief_description *description;
    double step; /* The finest that was found, or 0. */
    size_t spikes;
    double samples;
} findings;

static bool inspect(findings *found, const relief_field *field, const relief_job *job,
                    relief_error *error)
{
    const relief_description *description = found->description;
    double step = description->smoothed ? 0 : relief_true_step(field, description);
    found->step = found->step > 0 && step > 0 ? fmin(found->step, step) : fmax(found->step, step);
    found->samples += (double)relief_field_samples(field);
    /* Any warning is of a fault that would show as spikes too. */
    if (description->warnings.count > 0)
        return true;
    relief_despike_options options = relief_despike_defaults();
    options.least = RELIEF_LEAST_SPIKE_STEPS * description->step;
    size_t count = 0;
    bool done = relief_field_count_spikes(field, &options, &count, job, error);
    found->spikes += count;
    return done;
}

/* The middle of one of the stretches that a side is cut into. */
static void find_window(int samples, int stretch, int count, int *first, int *end)
{
    int64_t start = (int64_t)samples * stretch / count;
    int length = (int)((int64_t)samples * (stretch + 1) / count - start);
    *first = (int)start + relief_maxi(length - WINDOW_SIDE, 0) / 2;
    *end = *first + relief_mini(length, WINDOW_SIDE);
}

static bool inspect_windows(findings *found, const relief_terrain_source *source,
                            const relief_job *job, relief_error *error)
{
    int across = relief_mini((source->width - 1) / WINDOW_SIDE + 1, WINDOWS_ACROSS);
    int along = relief_mini((source->height - 1) / WINDOW_SIDE + 1, WINDOWS_ACROSS);
    bool done = true;
    for (int k = 0; done && k < across * along; k++) {
        relief_subgrid box;
        find_window(source->width, k % across, across, &box.west, &box.east);
        find_window(source->height, k / across, along, &box.south, &box.north);
        relief_source_window window;
        done = relief_source_window_read(&window, source, box, job, error) &&
               inspect(found, &window.field, job, error);
        relief_source_window_release(&window);
    }
    return done;
}

static bool add_findings(const findings *found, relief_field_stats stats, double samples,
                         relief_lines *faults, const relief_job *job, relief_error *error)
{
    const relief_description *description = found->description;
    double step = found->step;
    if (step > 0 && (stats.max - stats.min) / step < MOST_COARSE_LEVELS &&
        !relief_lines_add(
            faults, error,
            RELIEF_NAMED(job,
                         "%s steps of %.3g m will show as terraces: `smooth_steps` smooths them"),
            description->bits == 8 || step > 2 * description->step ? "8-bit" : "coarse", step))
        return false;
    char where[64] = "";
    if (found->samples < samples)
        snprintf(where, sizeof where, ", in the %.2g%% that was searched",
                 100 * found->samples / samples);
    return found->spikes == 0 ||
           relief_lines_add(faults, error,
                            RELIEF_NAMED(job, "%zu sample%s far above or below the ground "
                                              "around%s: `despike` removes such spikes"),
                            found->spikes, found->spikes == 1 ? " stands" : "s stand", where);
}

bool relief_terrain_source_diagnose(const relief_terrain_source *source, relief_field_stats stats,
                                    const relief_description *description, relief_lines *faults,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return false;
    const relief_lines *warnings = &description->warnings;
    for (size_t k = 0; k < warnings->count; k++)
        if (!relief_lines_add(faults, error, "%s", warnings->items[k]))
            return false;
    double samples = (double)source->width * source->height;
    if (stats.voids > 0 &&
        !relief_lines_add(
            faults, error,
            RELIEF_NAMED(job, "%zu sample%s (%.3g%%): `voids = fill` fills them from their rims"),
            stats.voids, stats.voids == 1 ? " is a void" : "s are voids",
            100.0 * (double)stats.voids / samples))
        return false;
    if (stats.min == stats.max)
        return relief_lines_add(faults, error, "every sample has the same height");
    findings found = {.description = description};
    const relief_field *field = relief_terrain_source_field(source);
    return (field ? inspect(&found, field, job, error)
                  : inspect_windows(&found, source, job, error)) &&
           add_findings(&found, stats, samples, faults, job, error);
}

bool relief_field_diagnose(const relief_field *field, const relief_description *description,
                           relief_lines *faults, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    relief_terrain_source source = relief_field_as_source(field);
    return relief_terrain_source_diagnose(&source, relief_field_measure(field, job), description,
                                          faults, job, error);
}
