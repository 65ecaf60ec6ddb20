/* Packing a clip's poses for the GPU. */
#include "gl/figures/levels.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum { MOST_UNITS = 32767, MOST_NORMAL_UNITS = 511 };

typedef struct packer {
    const relief_figure_levels *levels;
    const relief_clip *clip;
    relief_packed_poses *poses;
    relief_vec3 *far_normals; /* For each worker. */
} packer;

static relief_vec3 along_body(const relief_body *body, relief_vec3 v)
{
    return (relief_vec3){relief_vec3_dot(v, body->right), relief_vec3_dot(v, body->forward),
                         relief_vec3_dot(v, body->up)};
}

/* The length of the longest of the vectors, less `origin`. */
static double reach_of(const float *vectors, size_t count, relief_vec3 origin)
{
    double most = 1e-60;
    for (size_t k = 0; k < count; k++) {
        relief_vec3 v = relief_vec3_sub(relief_point_at(vectors, k), origin);
        most = relief_vec3_dot(v, v) > most ? relief_vec3_dot(v, v) : most;
    }
    return sqrt(most);
}

/* Offset, so that it is never negative. */
static uint32_t units(double value, int most)
{
    return (uint32_t)(value + most + 1.5);
}

static void sum_far_normals(const packer *work, const float *pose, relief_vec3 *sums)
{
    const relief_figure_levels *levels = work->levels;
    size_t first = work->clip->model->normal_count;
    memset(sums, 0, (levels->point_count - first) * sizeof *sums);
    for (size_t k = levels->first_far_index; k < levels->index_count; k += 3) {
        uint32_t points[3];
        uint32_t positions[3];
        for (size_t corner = 0; corner < 3; corner++) {
            points[corner] = levels->vertices[levels->indices[k + corner]].point;
            positions[corner] = levels->positions[points[corner]];
        }
        relief_vec3 area = relief_triangle_area(pose, positions);
        for (int corner = 0; corner < 3; corner++)
            sums[points[corner] - first] = relief_vec3_add(sums[points[corner] - first], area);
    }
}

static void pack_knot(void *context, int knot, int worker)
{
    const packer *work = context;
    const relief_clip *clip = work->clip;
    const relief_body *body = &clip->body;
    size_t near = clip->model->normal_count;
    size_t count = work->levels->point_count;
    size_t start = (size_t)knot * clip->model->position_count;
    relief_vec3 *far_normals = work->far_normals + (size_t)worker * (count - near);
    sum_far_normals(work, clip->positions + 3 * start, far_normals);
    double per_position = 1 / (work->poses->position_step * body->height);
    double per_velocity = 1 / (work->poses->velocity_step * body->height);
    for (size_t k = 0; k < count; k++) {
        size_t at = start + work->levels->positions[k];
        relief_vec3 p = relief_vec3_sub(relief_point_at(clip->positions, at), body->origin);
        relief_vec3 v = clip->velocities ? relief_point_at(clip->velocities, at) : (relief_vec3){0};
        relief_vec3 n = k < near ? relief_point_at(clip->normals, (size_t)knot * near + k)
                                 : relief_vec3_unit(far_normals[k - near]);
        p = relief_vec3_scale(along_body(body, p), per_position);
        v = relief_vec3_scale(along_body(body, v), per_velocity);
        n = relief_vec3_scale(along_body(body, n), MOST_NORMAL_UNITS);
        work->poses->points[(size_t)knot * count + k] = (relief_packed_point){
            {units(p.x, MOST_UNITS) | units(v.x, MOST_UNITS) << 16,
             units(p.y, MOST_UNITS) | units(v.y, MOST_UNITS) << 16,
             units(p.z, MOST_UNITS) | units(v.z, MOST_UNITS) << 16,
             units(n.x, MOST_NORMAL_UNITS) | units(n.y, MOST_NORMAL_UNITS) << 10 |
                 units(n.z, MOST_NORMAL_UNITS) << 20}};
    }
}

bool relief_figure_pack_poses(relief_packed_poses *poses, const relief_figure_levels *levels,
                              const relief_clip *clip, const relief_job *job, relief_error *error)
{
    size_t pose_count = (size_t)clip->knot_count + 1;
    size_t vectors = pose_count * clip->model->position_count;
    double whole = MOST_UNITS * clip->body.height;
    *poses = (relief_packed_poses){
        .points = relief_job_allocate(job, pose_count * levels->point_count, sizeof *poses->points,
                                      error),
        .position_step =
            (float)fmax(reach_of(clip->positions, vectors, clip->body.origin) / whole, 1e-9),
        .velocity_step = (float)fmax(
            reach_of(clip->velocities, clip->velocities ? vectors : 0, (relief_vec3){0}) / whole,
            1e-9)};
    size_t far_count = levels->point_count - clip->model->normal_count;
    packer work = {levels, clip, poses,
                   relief_job_allocate(job, (size_t)relief_job_threads(job) * far_count,
                                       sizeof(relief_vec3), error)};
    bool done =
        poses->points && work.far_normals &&
        relief_parallel_stage(job, "packing poses", (int)pose_count, pack_knot, &work, error);
    relief_free(work.far_normals);
    return done;
}
