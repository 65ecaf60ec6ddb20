/* An axis that shrinks fits a line to the samples under a tent as wide as two new cells: in the
 * open that is their weighted mean, and at an edge, where the tent is cut off, it still keeps a
 * slope from creeping. */
#include "field/resample_axis.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <math.h>

static double tent(const relief_axis *line, int tap, double at, double radius)
{
    bool exists = line->wrap || (tap >= 0 && tap < line->sources);
    return exists ? fmax(1 - fabs(tap - at) / radius, 0) : 0;
}

static void weigh(relief_axis *line, int k, double at, double radius)
{
    int first = line->firsts[k] = (int)floor(at - radius) + 1;
    double moments[3] = {0};
    for (int tap = first; tap < first + line->taps; tap++) {
        double weight = tent(line, tap, at, radius);
        moments[0] += weight;
        moments[1] += weight * (tap - at);
        moments[2] += weight * (tap - at) * (tap - at);
    }
    double determinant = moments[0] * moments[2] - moments[1] * moments[1];
    for (int tap = first; tap < first + line->taps; tap++) {
        double fit = determinant > 1e-12 ? (moments[2] - moments[1] * (tap - at)) / determinant
                                         : 1 / moments[0];
        line->weights[(size_t)(tap - first) * (size_t)line->count + (size_t)k] =
            (float)(tent(line, tap, at, radius) * fit);
    }
}

bool relief_axis_plan(relief_axis *line, double start, double step, const relief_job *job,
                      relief_error *error)
{
    if (!(step > 0 && isfinite(start + step * line->count)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a sampling's steps must be above zero");
    double radius = fmin(step, line->sources);
    line->step = step;
    line->shrinks = step > 1 + 1e-9;
    line->taps = line->shrinks ? (int)ceil(2 * radius) : RELIEF_CUBIC_TAPS;
    line->firsts = relief_job_allocate(job, (size_t)line->count, sizeof(int), error);
    line->weights = relief_job_allocate(
        job, (size_t)line->count, (line->shrinks ? (size_t)line->taps : 1) * sizeof(float), error);
    if (!line->firsts || !line->weights)
        return false;
    for (int k = 0; k < line->count; k++) {
        double at = start + k * step;
        at = fabs(at - round(at)) < 1e-9 ? round(at) : at;
        at = line->wrap ? at - floor(at / line->sources) * line->sources : at;
        at = fmin(fmax(at, 0), line->sources - !line->wrap);
        if (line->shrinks) {
            weigh(line, k, at, radius);
        } else {
            line->firsts[k] = (int)at - 1;
            line->weights[k] = (float)(at - floor(at));
        }
    }
    return true;
}

void relief_axis_release(relief_axis *line)
{
    relief_free(line->firsts);
    relief_free(line->weights);
}

int relief_axis_source(const relief_axis *line, int tap)
{
    if (line->wrap)
        return relief_wrap_index(tap, line->sources);
    return tap >= 0 && tap < line->sources ? tap : -1;
}
