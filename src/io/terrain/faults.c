/* What looks wrong with a terrain. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "field/check.h"

#include <math.h>

#define LEAST_SPIKE_STEPS 8
#define MOST_COARSE_LEVELS 256.5

static bool is_marker(double stored)
{
    static const double markers[] = {-9999999, -999999, -99999, -32768, -32767, -9999,
                                     -999,     9999,    32767,  65535,  99999};
    for (size_t k = 0; k < RELIEF_COUNT_OF(markers); k++)
        if (fabs(stored - markers[k]) < 0.01 + 1e-6 * fabs(markers[k]))
            return true;
    return false;
}

/* What relief wrote ends in white by design: any marker in it came before, among the heights. */
static double as_stored(const relief_terrain_header *whole, double value)
{
    return whole->ranged ? value : (value - whole->mapping.offset) / whole->mapping.scale;
}

/* The span of the heights strictly between two limits. */
static void span_within(const relief_field *field, const double limits[2], double span[2])
{
    float below = (float)limits[0];
    float above = (float)limits[1];
    float low = INFINITY;
    float high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t k = 0; k < relief_field_samples(field); k++) {
        bool within = (field->heights[k] > below) & (field->heights[k] < above);
        low = relief_minf(within ? field->heights[k] : INFINITY, low);
        high = relief_maxf(within ? field->heights[k] : -INFINITY, high);
    }
    span[0] = low;
    span[1] = high;
}

relief_despike_options relief_reading_spikes(const relief_reading *reading,
                                             relief_field_stats stats)
{
    const relief_terrain_header *whole = &reading->whole;
    relief_despike_options options = relief_despike_defaults();
    options.least = relief_sample_kinds[whole->type].is_float
                        ? 0
                        : LEAST_SPIKE_STEPS * fabs(whole->mapping.scale);
    const double limits[2] = {is_marker(as_stored(whole, stats.min)) ? stats.min : -INFINITY,
                              is_marker(as_stored(whole, stats.max)) ? stats.max : INFINITY};
    if (isinf(limits[0]) && isinf(limits[1]))
        return options;
    /* Real ground that reaches such a value climbs to it; a marker stands apart. */
    double rest[2];
    span_within(reading->field, limits, rest);
    for (int k = 0; k < 2 && rest[0] <= rest[1]; k++)
        if (fabs(limits[k] - rest[k]) > (rest[1] - rest[0]) / 4 + options.least)
            options.limits[k] = limits[k];
    return options;
}

bool relief_reading_warn_of_markers(const relief_reading *reading, relief_field_stats stats)
{
    relief_despike_options options = relief_reading_spikes(reading, stats);
    for (int k = 0; k < 2; k++) {
        double stored = round(as_stored(&reading->whole, options.limits[k]));
        if (isfinite(stored) &&
            !relief_lines_add(
                &reading->description->warnings, reading->reader.error,
                reading->whole.ranged
                    ? "spikes of %.0f m look like the voids of an earlier file: --despike fills "
                      "them"
                    : "spikes of %.0f look like voids that the file does not declare: --nodata "
                      "%.0f makes them voids, and --despike fills them",
                stored, stored))
            return false;
    }
    return true;
}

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
    options.least = LEAST_SPIKE_STEPS * description->step;
    size_t count = 0;
    if (!relief_field_count_spikes(field, &options, &count, job, error))
        return false;
    return count == 0 ||
           relief_lines_add(
               faults, error,
               "%zu sample%s far above or below the ground around: --despike removes such spikes",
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
        !relief_lines_add(faults, error,
                          "%zu sample%s (%.3g%%): --voids fill fills them from their rims",
                          stats.voids, stats.voids == 1 ? " is a void" : "s are voids",
                          100.0 * (double)stats.voids / (double)relief_field_samples(field)))
        return false;
    if (stats.min == stats.max)
        return relief_lines_add(faults, error, "every sample has the same height");
    double step = description->smoothed ? 0 : relief_true_step(field, description);
    if (step > 0 && (stats.max - stats.min) / step < MOST_COARSE_LEVELS &&
        !relief_lines_add(
            faults, error, "%s steps of %.3g m will show as terraces: --smooth-steps smooths them",
            description->bits == 8 || step > 2 * description->step ? "8-bit" : "coarse", step))
        return false;
    /* Any warning is of a fault that would show as spikes too. */
    return warnings->count > 0 || diagnose_spikes(field, description, faults, job, error);
}
