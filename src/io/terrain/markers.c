/* Values such as -9999 that mark voids in a file which does not declare them. Real ground that
 * reaches such a value climbs to it; a marker stands apart. */
#include "io/terrain/reading.h"

#include "base/naming.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PROBED_ROWS = 64, MOST_MARKERS = 4 };

#define BEYOND_ANY_PLANET 1e5 /* Metres. */

relief_lie relief_probe_lie(const relief_field *field, double low, double high)
{
    double rise = 0;
    size_t pairs = 0;
    size_t samples = 0;
    size_t unearthly = 0;
    for (int j = 0; j + 1 < field->height; j += field->height / PROBED_ROWS + 1) {
        const float *row = relief_field_row(field, j);
        for (int i = 0; i + 1 < field->width; i += field->width / 1024 + 1) {
            if (!(row[i] > low && row[i] < high))
                continue;
            samples++;
            unearthly += row[i] < RELIEF_DEEPEST || row[i] > RELIEF_HIGHEST;
            const float neighbors[2] = {row[i + 1], row[i + field->width]};
            for (int k = 0; k < 2; k++) {
                bool counts = neighbors[k] > low && neighbors[k] < high && neighbors[k] != row[i];
                rise += counts ? fabsf(neighbors[k] - row[i]) : 0;
                pairs += counts;
            }
        }
    }
    return (relief_lie){pairs > 0 ? rise / (double)pairs : 0,
                        samples > 0 ? (double)unearthly / (double)samples : 0};
}

/* What relief wrote ends in white by design: any marker in it came before, among the heights. */
static double as_stored(const relief_terrain_header *whole, double value)
{
    return whole->ranged ? value : (value - whole->mapping.offset) / whole->mapping.scale;
}

/* A row of nines or eights, or an end of the signed or unsigned 16-bit range. */
static bool is_usual(double stored)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", fabs(stored));
    size_t nines = strspn(digits, "9.");
    bool repeated = !digits[nines] || (stored < 0 && !digits[strspn(digits, "8")]);
    if (repeated && (stored <= -999 || stored >= 9999 || (stored < -99 && nines > 3)))
        return true;
    double whole = round(stored);
    return fabs(stored - whole) < 0.05 &&
           (whole == INT16_MIN || fabs(whole) == INT16_MAX || whole == UINT16_MAX);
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

/* The limits are the lowest and the highest value where those are markers, and else infinite. */
relief_despike_options relief_reading_spikes(const relief_reading *reading,
                                             relief_field_stats stats)
{
    const relief_terrain_header *whole = &reading->whole;
    relief_despike_options options = relief_despike_defaults();
    options.least = relief_sample_kinds[whole->type].is_float
                        ? 0
                        : RELIEF_LEAST_SPIKE_STEPS * fabs(whole->mapping.scale);
    const double ends[2] = {stats.min, stats.max};
    double limits[2] = {-INFINITY, INFINITY};
    bool usual[2];
    for (int k = 0; k < 2; k++) {
        usual[k] = is_usual(as_stored(whole, ends[k]));
        if (usual[k] || fabs(ends[k]) > BEYOND_ANY_PLANET)
            limits[k] = ends[k];
    }
    if (isinf(limits[0]) && isinf(limits[1]))
        return options;
    double rest[2];
    span_within(reading->field, limits, rest);
    if (stats.min == stats.max && usual[0] && stats.min < 0) /* A window may hold nothing else. */
        options.limits[0] = stats.min;
    double rise = relief_probe_lie(reading->field, limits[0], limits[1]).rise;
    double apart = fmin((rest[1] - rest[0]) / 4, rise > 0 ? 8 * rise : INFINITY) + options.least;
    for (int k = 0; k < 2 && rest[0] <= rest[1]; k++) {
        bool marker =
            usual[k] ? fabs(limits[k] - rest[k]) > apart
                     : fabs(limits[k]) > 10 * fabs(rest[k]) && fabs(rest[k]) < BEYOND_ANY_PLANET;
        if (isfinite(limits[k]) && marker)
            options.limits[k] = limits[k];
    }
    return options;
}

void relief_void_beyond(float *values, size_t count, const float limits[2])
{
    float low = limits[0];
    float high = limits[1];
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] = ((values[k] > low) & (values[k] < high)) ? values[k] : NAN;
}

static void void_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const relief_reading *reading = context;
    size_t count = (size_t)(end - first) * (size_t)reading->field->width;
    relief_void_beyond(relief_field_row(reading->field, first), count, reading->rule.limits);
}

/* In a picture with no units, white may be meant. */
static bool warn_of_white(relief_reading *reading, double value)
{
    double stored = round(as_stored(&reading->whole, value));
    return relief_lines_add(
        &reading->description->warnings, reading->reader.error,
        RELIEF_NAMED(reading->reader.job,
                     "spikes of %.0f look like voids that the file does not declare: "
                     "`nodata = %.0f` makes them voids, and `despike` fills them"),
        stored, stored);
}

bool relief_reading_void_markers(relief_reading *reading, relief_field_stats *stats)
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_sample_kind *kind = &relief_sample_kinds[whole->type];
    relief_field *field = reading->field;
    bool shades = whole->values == RELIEF_VALUES_SHADES && !kind->is_float && kind->black == 0;
    for (int pass = 0; pass < MOST_MARKERS; pass++) {
        *stats = relief_field_measure(field, reading->reader.job);
        relief_despike_options found = relief_reading_spikes(reading, *stats);
        if (isinf(found.limits[0]) && isinf(found.limits[1]))
            return true;
        if (shades)
            return reading->options.despike || isinf(found.limits[1]) ||
                   warn_of_white(reading, found.limits[1]);
        float *limits = reading->rule.limits;
        limits[0] = fmaxf(limits[0], (float)found.limits[0]);
        limits[1] = fminf(limits[1], (float)found.limits[1]);
        relief_parallel_rows(reading->reader.job, NULL, field->width, field->height, void_rows,
                             reading, NULL);
        for (int k = 0; k < 2; k++)
            if (isfinite(found.limits[k]) &&
                !relief_reading_assume(
                    reading,
                    "samples of %.7g stand far from all the ground, and are taken "
                    "as voids that the file does not declare",
                    as_stored(whole, found.limits[k])))
                return false;
    }
    *stats = relief_field_measure(field, reading->reader.job);
    return true;
}
