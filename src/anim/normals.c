/* Normals for every knot. The frames of a real sequence number theirs differently, so only the
 * model's own are used: each is fixed to the faces that share it, and turns as they do. */
#include "clip_parts.h"
#include "faces.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

#define CREASE_COSINE 0.643 /* Of 50°. */
#define SAME_COSINE 0.999999

/* A corner is matched with this many of the normals at its position, the newest first. */
enum { MOST_COMPARED = 32 };

typedef struct joint {
    float direction[3];         /* In the model's own pose. */
    float local[3];             /* The same, in the frame of its faces; zero if they have none. */
    int32_t position, neighbor; /* An edge of one of its faces. */
    int32_t earlier;            /* Another joint at that position, or -1. */
    bool given;
} joint;

typedef struct rig {
    relief_clip *clip;
    joint *joints;
    size_t count, capacity;
} rig;

static int32_t find_joint(const rig *normals, int32_t newest, relief_vec3 direction, bool given)
{
    for (int k = 0; newest >= 0 && k < MOST_COMPARED; k++) {
        const joint *each = &normals->joints[newest];
        if (each->given == given &&
            relief_vec3_dot(relief_point_at(each->direction, 0), direction) >
                (given ? SAME_COSINE : CREASE_COSINE))
            return newest;
        newest = each->earlier;
    }
    return -1;
}

static bool join_face(rig *normals, const relief_face *face, int32_t *newest, const relief_job *job,
                      relief_error *error)
{
    relief_model *model = normals->clip->model;
    if (!relief_job_reserve(job, &normals->joints, &normals->capacity,
                            normals->count + face->corner_count, sizeof(joint), error))
        return false;
    relief_vec3 flat = relief_vec3_unit(relief_face_area(model, face, model->positions));
    relief_corner *corners = model->corners + face->first_corner;
    for (uint32_t k = 0; k < face->corner_count; k++) {
        relief_corner *corner = &corners[k];
        relief_vec3 direction = {0};
        if (corner->normal >= 0)
            direction = relief_vec3_unit(relief_point_at(model->normals, corner->normal));
        bool given = relief_vec3_dot(direction, direction) > 0.5;
        if (!given)
            direction = relief_vec3_dot(flat, flat) > 0.5 ? flat : normals->clip->body.up;
        bool shared = corner->normal != RELIEF_FLAT_NORMAL;
        corner->normal =
            shared ? find_joint(normals, newest[corner->position], direction, given) : -1;
        if (corner->normal >= 0)
            continue;
        joint *added = &normals->joints[normals->count];
        *added = (joint){.position = corner->position,
                         .neighbor = corners[(k + 1) % face->corner_count].position,
                         .earlier = newest[corner->position],
                         .given = given};
        relief_point_set(added->direction, 0, direction);
        corner->normal = (int32_t)normals->count++;
        if (shared)
            newest[corner->position] = corner->normal;
    }
    return true;
}

static bool join_corners(rig *normals, const relief_job *job, relief_error *error)
{
    const relief_model *model = normals->clip->model;
    int32_t *newest = relief_job_allocate(job, model->position_count, sizeof *newest, error);
    bool done = newest != NULL;
    if (done)
        memset(newest, -1, model->position_count * sizeof *newest);
    for (size_t f = 0; done && f < model->face_count; f++)
        done = join_face(normals, &model->faces[f], newest, job, error);
    relief_free(newest);
    return done;
}

/* For each joint, the sum of its faces' areas as vectors. */
static void sum_areas(const rig *normals, const float *pose, float *sums)
{
    const relief_model *model = normals->clip->model;
    memset(sums, 0, 3 * normals->count * sizeof *sums);
    for (size_t f = 0; f < model->face_count; f++) {
        const relief_face *face = &model->faces[f];
        relief_vec3 area = relief_face_area(model, face, pose);
        for (uint32_t k = 0; k < face->corner_count; k++) {
            int32_t normal = model->corners[face->first_corner + k].normal;
            relief_point_set(sums, normal, relief_vec3_add(relief_point_at(sums, normal), area));
        }
    }
}

/* The faces' normal, then two directions along them. Any that cannot be told is zero. */
static void frame_of(const joint *each, relief_vec3 area, const float *pose, relief_vec3 frame[3])
{
    relief_vec3 edge = relief_vec3_sub(relief_point_at(pose, each->neighbor),
                                       relief_point_at(pose, each->position));
    frame[0] = relief_vec3_unit(area);
    frame[1] = relief_vec3_unit(relief_vec3_cross(area, edge));
    frame[2] = relief_vec3_cross(frame[0], frame[1]);
}

static void fix_to_faces(rig *normals, float *sums)
{
    const float *pose = normals->clip->model->positions;
    sum_areas(normals, pose, sums);
    for (size_t k = 0; k < normals->count; k++) {
        joint *each = &normals->joints[k];
        relief_vec3 frame[3];
        frame_of(each, relief_point_at(sums, k), pose, frame);
        for (int axis = 0; axis < 3; axis++)
            each->local[axis] =
                each->given
                    ? (float)relief_vec3_dot(relief_point_at(each->direction, 0), frame[axis])
                    : (float)(axis == 0);
    }
}

static void turn_to_knot(void *context, int knot, int worker)
{
    (void)worker;
    const rig *normals = context;
    const float *pose = relief_knot_pose(normals->clip, knot);
    float *out = normals->clip->normals + 3 * normals->count * (size_t)knot;
    sum_areas(normals, pose, out);
    for (size_t k = 0; k < normals->count; k++) {
        const joint *each = &normals->joints[k];
        relief_vec3 frame[3];
        frame_of(each, relief_point_at(out, k), pose, frame);
        relief_vec3 turned = {0};
        for (int axis = 0; axis < 3; axis++)
            turned = relief_vec3_along(turned, frame[axis], each->local[axis]);
        double square = relief_vec3_dot(turned, turned);
        relief_point_set(out, k,
                         fabs(square - 1) < 1e-6 ? turned
                         : square > 1e-6         ? relief_vec3_unit(turned)
                                                 : relief_point_at(each->direction, 0));
    }
}

static bool fill_normals(rig *normals, const relief_job *job, relief_error *error)
{
    relief_clip *clip = normals->clip;
    relief_model *model = clip->model;
    if (normals->count > RELIEF_MAX_CLIP_POINTS / (size_t)clip->key_count)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%d keys of %zu normals are above the limit of %d in all",
                           clip->key_count, normals->count, RELIEF_MAX_CLIP_POINTS);
    size_t bytes = 3 * normals->count * sizeof(float);
    relief_free(model->normals);
    model->normals = relief_job_allocate(job, 1, bytes, error);
    model->normal_count = normals->count;
    clip->normals = relief_job_allocate(job, (size_t)clip->knot_count + 1, bytes, error);
    if (!model->normals || !clip->normals)
        return false;
    fix_to_faces(normals, model->normals);
    if (!relief_parallel_stage(job, "turning normals", clip->knot_count + 1, turn_to_knot, normals,
                               error))
        return false;
    memcpy(model->normals, clip->normals, bytes);
    return true;
}

bool relief_clip_make_normals(relief_clip *clip, const relief_job *job, relief_error *error)
{
    rig normals = {.clip = clip};
    bool done = join_corners(&normals, job, error) && fill_normals(&normals, job, error);
    relief_free(normals.joints);
    return done;
}
