/* The velocities that give a cubic spline through the knots continuous acceleration as well (de
 * Boor, "A Practical Guide to Splines", chapter IV). It follows a swinging limb more closely than
 * Catmull-Rom does, and costs the same to play. But it rings around a step or a corner, so sampled
 * keys get velocities that keep it monotone (Fritsch and Carlson, 1980). */
#include "clip_parts.h"

#include "base/memory.h"
#include "base/parallel.h"

/* Each Gauss-Seidel sweep cuts the error to about a third, so these reach a float's precision.
 * Unlike elimination, they treat loops and open clips alike. */
enum { SWEEPS = 16, FLOATS_A_TASK = 512 };

/* v[k] = back × (p[k] - p[k-1]) + ahead × (p[k+1] - p[k]) - before × v[k-1] - after × v[k+1] */
typedef struct equation {
    float back, ahead, before, after;
} equation;

static equation equation_of(const relief_clip *clip, int knot)
{
    int last = clip->knot_count - 1;
    double gap_before = relief_knot_gap(clip, knot ? knot - 1 : last);
    double gap_after = relief_knot_gap(clip, knot);
    /* An open clip ends in parabolas, or is one straight line. */
    float curved = last > 1;
    if (clip->once && knot == 0)
        return (equation){.ahead = (float)((1 + curved) / gap_after), .after = curved};
    if (clip->once && knot == last)
        return (equation){.back = (float)((1 + curved) / gap_before), .before = curved};
    double before = gap_after / (2 * (gap_before + gap_after));
    double after = 0.5 - before;
    return (equation){(float)(3 * before / gap_before), (float)(3 * after / gap_after),
                      (float)before, (float)after};
}

/* Where the slope changes abruptly, the gentler one is that of the motion beside the step. */
static float monotone_velocity(float before, float after)
{
    float gentler = fabsf(before) < fabsf(after) ? before : after;
    bool abrupt = fabsf(before + after) > 4 * fabsf(gentler);
    float velocity = abrupt ? gentler : (before + after) / 2;
    return (before > 0) == (after > 0) ? velocity : 0;
}

static void fit_monotone(const relief_clip *clip, size_t first, size_t end)
{
    int knots = clip->knot_count;
    int gaps = relief_clip_gaps(clip);
    for (int knot = 0; knots > 1 && knot < knots; knot++) {
        /* The end of an open clip has its one gap on both sides. */
        int before = clip->once && knot == 0 ? 0 : (knot + knots - 1) % knots;
        int after = knot < gaps ? knot : before;
        const float *poses[] = {
            relief_knot_pose(clip, before), relief_knot_pose(clip, (before + 1) % knots),
            relief_knot_pose(clip, after), relief_knot_pose(clip, (after + 1) % knots)};
        float rate_before = (float)(1 / relief_knot_gap(clip, before));
        float rate_after = (float)(1 / relief_knot_gap(clip, after));
        float *velocities = clip->velocities + (size_t)knot * relief_pose_size(clip);
        for (size_t k = first; k < end; k++)
            velocities[k] = monotone_velocity(rate_before * (poses[1][k] - poses[0][k]),
                                              rate_after * (poses[3][k] - poses[2][k]));
    }
}

static void fit_columns(void *context, int task, int worker)
{
    (void)worker;
    const relief_clip *clip = context;
    size_t size = relief_pose_size(clip);
    size_t first = (size_t)task * FLOATS_A_TASK;
    size_t end = first + FLOATS_A_TASK < size ? first + FLOATS_A_TASK : size;
    if (clip->sampled) {
        fit_monotone(clip, first, end);
        return;
    }
    size_t knots = (size_t)clip->knot_count;
    const float *p = clip->positions;
    float *v = clip->velocities;
    for (size_t step = 0; knots > 1 && step < SWEEPS * knots; step++) {
        equation e = equation_of(clip, (int)(step % knots));
        size_t here = step % knots * size;
        size_t previous = (step + knots - 1) % knots * size;
        size_t next = (step + 1) % knots * size;
#pragma omp simd
        for (size_t k = first; k < end; k++)
            v[here + k] = e.back * (p[here + k] - p[previous + k]) +
                          e.ahead * (p[next + k] - p[here + k]) - e.before * v[previous + k] -
                          e.after * v[next + k];
    }
}

bool relief_clip_fit_spline(relief_clip *clip, const relief_job *job, relief_error *error)
{
    size_t size = relief_pose_size(clip);
    relief_free(clip->velocities);
    clip->velocities =
        relief_job_allocate_zeroed(job, (size_t)clip->knot_count + 1, size * sizeof(float), error);
    return clip->velocities &&
           relief_parallel_stage(job, "fitting motion",
                                 (int)((size + FLOATS_A_TASK - 1) / FLOATS_A_TASK), fit_columns,
                                 clip, error);
}
