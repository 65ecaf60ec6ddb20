/* Poses between keys that are far apart. No curve through a vertex's own keys can know that a limb
 * swings, but the mesh's edges can: each keeps the direction that the spline gives it and gets back
 * the length that it has in the keys, and the pose that fits those edges best becomes a new knot.
 * This is the local and global iteration of Liu and others, "Fast Simulation of Mass-Spring
 * Systems" (2013), with conjugate gradients for the global step. */
#include "clip_parts.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

/* A gap gets a knot if this share of the edges' length has shrunk by more than SHRUNK. */
#define SHRUNK_SHARE 0.02
#define SHRUNK 0.03

/* How a vertex is tied to its place on the spline, beside an edge's stiffness of 1: by this times
 * the square of its edges' length over its travel, so that what is still stays so. */
#define TIE 0.01
#define FIRMEST_TIE 1000.0

/* A solve that is cut short leaves a kink, so a mesh too fine to solve within this many visits of
 * an edge keeps the plain spline. */
#define MOST_WORK_A_HALVING 2e8
#define SOLVED 1e-4 /* Of the first residual, squared. */

enum { HALVINGS = 2, ROUNDS = 3 };

typedef struct edge {
    uint32_t from, to;
} edge;

typedef struct mender {
    const relief_clip *clip;
    edge *edges;
    size_t edge_count;
    int *gaps; /* That get a knot. */
    float *poses;
    double *scratch; /* For each worker. */
} mender;

enum { SCRATCH_A_POSITION = 16 };

static relief_vec3 edge_vector(const float *pose, edge each)
{
    return relief_vec3_sub(relief_point_at(pose, each.to), relief_point_at(pose, each.from));
}

/* Its length in the spline's pose, brought between those at the two ends of the gap. */
static double proper_length(const relief_clip *clip, int gap, const float *pose, edge each)
{
    double before = relief_vec3_length(edge_vector(relief_knot_pose(clip, gap), each));
    double after =
        relief_vec3_length(edge_vector(relief_knot_pose(clip, (gap + 1) % clip->knot_count), each));
    return relief_clamp(relief_vec3_length(edge_vector(pose, each)), fmin(before, after),
                        fmax(before, after));
}

static double middle_time(const relief_clip *clip, int gap)
{
    return clip->times[gap] + relief_knot_gap(clip, gap) / 2;
}

/* Judged on a sample of the edges, so that a clip with enough keys costs next to nothing. */
static bool shrinks(const mender *work, int gap, float *pose)
{
    relief_clip_pose(work->clip, middle_time(work->clip, gap), pose, NULL);
    double whole = 0;
    double shrunk = 0;
    for (size_t k = 0; k < work->edge_count; k += (work->edge_count / 1024 * 3 + 1)) {
        double length = proper_length(work->clip, gap, pose, work->edges[k]);
        whole += length;
        if (relief_vec3_length(edge_vector(pose, work->edges[k])) < (1 - SHRUNK) * length)
            shrunk += length;
    }
    return shrunk > SHRUNK_SHARE * whole;
}

typedef struct equations {
    size_t count;
    double *tie, *diagonal;
    relief_vec3 *shift; /* From the spline's pose: the unknown. */
    relief_vec3 *residual, *direction, *product;
} equations;

static void tie_vertices(const mender *work, int gap, const float *pose, equations *s)
{
    memset(s->tie, 0, 2 * s->count * sizeof *s->tie);
    for (size_t k = 0; k < work->edge_count; k++) {
        edge each = work->edges[k];
        double length = proper_length(work->clip, gap, pose, each);
        s->tie[each.from] += length * length;
        s->tie[each.to] += length * length;
        s->diagonal[each.from]++;
        s->diagonal[each.to]++;
    }
    const float *before = relief_knot_pose(work->clip, gap);
    const float *after = relief_knot_pose(work->clip, (gap + 1) % work->clip->knot_count);
    for (size_t k = 0; k < s->count; k++) {
        relief_vec3 travel = relief_vec3_sub(relief_point_at(after, k), relief_point_at(before, k));
        s->tie[k] = fmin(TIE * s->tie[k] / relief_vec3_dot(travel, travel) + 1e-9, FIRMEST_TIE);
        s->diagonal[k] += s->tie[k];
        s->shift[k] = (relief_vec3){0};
    }
}

static void pull(relief_vec3 *forces, edge each, relief_vec3 force)
{
    forces[each.to] = relief_vec3_add(forces[each.to], force);
    forces[each.from] = relief_vec3_sub(forces[each.from], force);
}

/* The local step: the force on each vertex from edges that are not their proper length. */
static void find_forces(const mender *work, int gap, const float *pose, equations *s)
{
    for (size_t k = 0; k < s->count; k++) {
        s->residual[k] = relief_vec3_scale(s->shift[k], -s->tie[k]);
        s->direction[k] = (relief_vec3){0};
    }
    for (size_t k = 0; k < work->edge_count; k++) {
        edge each = work->edges[k];
        relief_vec3 now = relief_vec3_add(edge_vector(pose, each),
                                          relief_vec3_sub(s->shift[each.to], s->shift[each.from]));
        double lack = proper_length(work->clip, gap, pose, each) - relief_vec3_length(now);
        pull(s->residual, each, relief_vec3_scale(relief_vec3_unit(now), lack));
    }
}

/* A pull spreads by one edge a step, and must cross the mesh. */
static int most_steps(size_t vertex_count)
{
    return 25 + (int)(3 * sqrt((double)vertex_count));
}

/* The global step, preconditioned by the diagonal. */
static void relax(const mender *work, equations *s)
{
    double earlier = INFINITY;
    double first = 0;
    for (int step = 0; step < most_steps(s->count); step++) {
        double left = 0;
        for (size_t k = 0; k < s->count; k++)
            left += relief_vec3_dot(s->residual[k], s->residual[k]) / s->diagonal[k];
        for (size_t k = 0; k < s->count; k++) {
            s->direction[k] = relief_vec3_along(relief_vec3_scale(s->direction[k], left / earlier),
                                                s->residual[k], 1 / s->diagonal[k]);
            s->product[k] = relief_vec3_scale(s->direction[k], s->tie[k]);
        }
        for (size_t k = 0; k < work->edge_count; k++) {
            edge each = work->edges[k];
            pull(s->product, each, relief_vec3_sub(s->direction[each.to], s->direction[each.from]));
        }
        double stiffness = 0;
        for (size_t k = 0; k < s->count; k++)
            stiffness += relief_vec3_dot(s->direction[k], s->product[k]);
        first = step ? first : left;
        if (!(stiffness > 0 && left > SOLVED * first))
            return;
        for (size_t k = 0; k < s->count; k++) {
            s->shift[k] = relief_vec3_along(s->shift[k], s->direction[k], left / stiffness);
            s->residual[k] = relief_vec3_along(s->residual[k], s->product[k], -left / stiffness);
        }
        earlier = left;
    }
}

static void mend(void *context, int item, int worker)
{
    const mender *work = context;
    size_t count = work->clip->model->position_count;
    double *scratch = work->scratch + (size_t)worker * count * SCRATCH_A_POSITION;
    relief_vec3 *vectors = (relief_vec3 *)(scratch + 2 * count);
    equations s = {count,
                   scratch,
                   scratch + count,
                   vectors,
                   vectors + count,
                   vectors + 2 * count,
                   vectors + 3 * count};
    int gap = work->gaps[item];
    float *pose = work->poses + 3 * count * (size_t)item;
    relief_clip_pose(work->clip, middle_time(work->clip, gap), pose, NULL);
    tie_vertices(work, gap, pose, &s);
    for (int round = 0; round < ROUNDS; round++) {
        find_forces(work, gap, pose, &s);
        relax(work, &s);
    }
    for (size_t k = 0; k < count; k++)
        relief_point_set(pose, k,
                         relief_vec3_add(relief_point_at(pose, k), s.shift[work->clip->twins[k]]));
}

static bool insert_knots(relief_clip *clip, const mender *work, int added, const relief_job *job,
                         relief_error *error)
{
    size_t size = relief_pose_size(clip);
    size_t knots = (size_t)clip->knot_count + (size_t)added;
    double *times = relief_job_allocate(job, knots, sizeof *times, error);
    float *positions =
        times ? relief_job_allocate(job, knots + 1, size * sizeof(float), error) : NULL;
    if (!positions) {
        relief_free(times);
        return false;
    }
    for (int old = 0, taken = 0; old <= clip->knot_count; old++) {
        size_t at = (size_t)old + (size_t)taken;
        memcpy(positions + at * size, relief_knot_pose(clip, old), size * sizeof(float));
        if (old < clip->knot_count)
            times[at] = clip->times[old];
        if (taken < added && work->gaps[taken] == old) {
            times[at + 1] = middle_time(clip, old);
            memcpy(positions + (at + 1) * size, work->poses + (size_t)taken++ * size,
                   size * sizeof(float));
        }
    }
    relief_free(clip->times);
    relief_free(clip->positions);
    clip->times = times;
    clip->positions = positions;
    clip->knot_count = (int)knots;
    return true;
}

/* Sets `added` to the number of gaps that it halves. */
static bool halve_gaps(relief_clip *clip, mender *work, int *added, const relief_job *job,
                       relief_error *error)
{
    size_t count = clip->model->position_count;
    float *pose = relief_job_allocate(job, count, 3 * sizeof(float), error);
    work->gaps = relief_job_allocate(job, (size_t)clip->knot_count, sizeof(int), error);
    bool done = pose && work->gaps;
    *added = 0;
    for (int gap = 0; done && gap < relief_clip_gaps(clip); gap++)
        if (shrinks(work, gap, pose))
            work->gaps[(*added)++] = gap;
    if ((double)*added * (double)work->edge_count * most_steps(count) > MOST_WORK_A_HALVING)
        *added = 0;
    if (done && *added) {
        work->poses = relief_job_allocate(job, (size_t)*added * count, 3 * sizeof(float), error);
        work->scratch = relief_job_allocate(job, (size_t)relief_job_threads(job) * count,
                                            SCRATCH_A_POSITION * sizeof(double), error);
        done = work->poses && work->scratch &&
               relief_parallel_stage(job, "keeping limbs", *added, mend, work, error) &&
               insert_knots(clip, work, *added, job, error) &&
               relief_clip_fit_spline(clip, job, error);
        relief_free(work->poses);
        relief_free(work->scratch);
    }
    relief_free(pose);
    relief_free(work->gaps);
    return done;
}

bool relief_clip_keep_limbs(relief_clip *clip, const relief_job *job, relief_error *error)
{
    mender work = {.clip = clip,
                   .edges =
                       relief_job_allocate(job, 3 * clip->triangle_count, sizeof(edge), error)};
    bool done = work.edges != NULL;
    for (size_t k = 0; done && k < 3 * clip->triangle_count; k++) {
        const relief_corner *corners = clip->model->corners;
        size_t next = k % 3 < 2 ? k + 1 : k - 2;
        work.edges[work.edge_count++] =
            (edge){clip->twins[corners[clip->triangles[k]].position],
                   clip->twins[corners[clip->triangles[next]].position]};
    }
    for (int halving = 0, added = 1; done && added && halving < HALVINGS; halving++)
        done = halve_gaps(clip, &work, &added, job, error);
    relief_free(work.edges);
    return done;
}
