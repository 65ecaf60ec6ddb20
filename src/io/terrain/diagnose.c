/* What looks wrong with a terrain. */
#include "io/terrain/reading.h"

#include "base/naming.h"
#include "field/check.h"

#include <math.h>

#define MOST_COARSE_LEVELS 256.5

double relief_true_step(const relief_field *field, const relief_description *description)
{
    if (description->bits == 8)
        return description->step;
    /* 8-bit heights are often saved again with more bits. */
    return fmax(relief_field_find_step(field), description->step);
}

static bool diagnose_spikes(const relief_field *field, const relief_description *description,
                            relief_lines *faults, const relief_job *job, relief_error *error)
{
    relief_despike_options options = relief_despike_defaults();
    options.least = RELIEF_LEAST_SPIKE_STEPS * description->step;
    size_t count = 0;
    if (!relief_field_count_spikes(field, &options, &count, job, error))
        return false;
    return count == 0 ||
           relief_lines_add(faults, error,
                            RELIEF_NAMED(job, "%zu sample%s far above or below the ground around: "
                                              "`despike` removes such spikes"),
                            count, count == 1 ? " stands" : "s stand");
}

bool relief_field_diagnose(const relief_field *field, const relief_description *description,
                           relief_lines *faults, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    const relief_lines *warnings = &description->warnings;
    for (size_t k = 0; k < warnings->count; k++)
        if (!relief_lines_add(faults, error, "%s", warnings->items[k]))
            return false;
    relief_field_stats stats = relief_field_measure(field, job);
    if (stats.voids > 0 &&
        !relief_lines_add(
            faults, error,
            RELIEF_NAMED(job, "%zu sample%s (%.3g%%): `voids = fill` fills them from their rims"),
            stats.voids, stats.voids == 1 ? " is a void" : "s are voids",
            100.0 * (double)stats.voids / (double)relief_field_samples(field)))
        return false;
    if (stats.min == stats.max)
        return relief_lines_add(faults, error, "every sample has the same height");
    double step = description->smoothed ? 0 : relief_true_step(field, description);
    if (step > 0 && (stats.max - stats.min) / step < MOST_COARSE_LEVELS &&
        !relief_lines_add(
            faults, error,
            RELIEF_NAMED(job,
                         "%s steps of %.3g m will show as terraces: `smooth_steps` smooths them"),
            description->bits == 8 || step > 2 * description->step ? "8-bit" : "coarse", step))
        return false;
    /* Any warning is of a fault that would show as spikes too. */
    return warnings->count > 0 || diagnose_spikes(field, description, faults, job, error);
}
