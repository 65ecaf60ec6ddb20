/* Making a clip from keys, and its pose at any moment. */
#include "clip_parts.h"

#include "base/memory.h"
#include "base/random.h"

#include <string.h>

/* Keeps the products that areas and splines take of coordinates within a float. */
#define LARGEST_COORDINATE 1e15F
#define SHORTEST_GAP 1e-9

relief_clip_options relief_clip_defaults(void)
{
    return (relief_clip_options){.interpolation = RELIEF_INTERPOLATION_SMOOTH,
                                 .axes = RELIEF_Y_UP,
                                 .facing = NAN,
                                 .key_rate = 24};
}

static bool check_keys(const relief_model *model, const relief_keys *keys, relief_error *error)
{
    if (keys->count < 1 || model->position_count == 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a clip needs a key and a vertex");
    if (model->position_count > RELIEF_MAX_CLIP_POINTS / (size_t)keys->count)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%d keys of %zu vertices are above the limit of %d in all", keys->count,
                           model->position_count, RELIEF_MAX_CLIP_POINTS);
    for (int k = 0; k < keys->count; k++) {
        double gap = k ? keys->times[k] - keys->times[k - 1] : 0;
        if (k ? !(gap >= SHORTEST_GAP && isfinite(gap)) : keys->times[0] != 0)
            return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the keys' times must rise from 0");
    }
    size_t strays = 0;
    for (size_t k = 0; k < 3 * model->position_count * (size_t)keys->count; k++)
        strays += !(fabsf(keys->positions[k]) <= LARGEST_COORDINATE);
    return !strays || relief_fail(error, RELIEF_ERROR_DATA, "a coordinate is not within ±%g",
                                  LARGEST_COORDINATE);
}

static bool copy_keys(relief_clip *clip, const relief_keys *keys, const relief_job *job,
                      relief_error *error)
{
    size_t count = (size_t)keys->count;
    size_t pose_bytes = relief_pose_size(clip) * sizeof(float);
    clip->times = relief_job_allocate(job, count, sizeof *clip->times, error);
    clip->positions = relief_job_allocate(job, count + 1, pose_bytes, error);
    if (!clip->times || !clip->positions)
        return false;
    memcpy(clip->times, keys->times, count * sizeof *clip->times);
    memcpy(clip->positions, keys->positions, count * pose_bytes);
    clip->key_count = clip->knot_count = keys->count;
    return true;
}

static void close_loop(relief_clip *clip, bool may_close)
{
    int last = clip->key_count - 1;
    clip->duration = clip->times[last];
    if (clip->once || last == 0)
        return;
    if (may_close && last > 1 && relief_clip_is_closed(clip))
        clip->key_count = clip->knot_count = last;
    else
        clip->duration += clip->times[last] - clip->times[last - 1];
}

/* A hash of where a position is in every key. Adding zero makes -0 into 0. */
static uint64_t hash_track(uint64_t hash, const float *point)
{
    for (int axis = 0; axis < 3; axis++) {
        float value = point[axis] + 0.0F;
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash ^= bits;
        hash = relief_random_next(&hash);
    }
    return hash;
}

/* Tracks with the same 64-bit hash are taken to be the same. */
static bool find_twins(relief_clip *clip, const relief_job *job, relief_error *error)
{
    size_t count = clip->model->position_count;
    size_t slot_count = 2 * count;
    uint64_t *hashes = relief_job_allocate_zeroed(job, count, sizeof *hashes, error);
    uint32_t *slots =
        relief_job_allocate_zeroed(job, slot_count, sizeof *slots, error); /* Index + 1. */
    clip->twins = relief_job_allocate(job, count, sizeof *clip->twins, error);
    bool done = hashes && slots && clip->twins;
    for (int key = 0; done && key < clip->key_count; key++)
        for (size_t k = 0; k < count; k++)
            hashes[k] = hash_track(hashes[k], relief_knot_pose(clip, key) + 3 * k);
    for (size_t k = 0; done && k < count; k++) {
        size_t slot = hashes[k] % slot_count;
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[k])
            slot = (slot + 1) % slot_count;
        slots[slot] = slots[slot] ? slots[slot] : (uint32_t)k + 1;
        clip->twins[k] = slots[slot] - 1;
    }
    relief_free(hashes);
    relief_free(slots);
    return done;
}

static bool build(relief_clip *clip, const relief_keys *keys, const relief_clip_options *options,
                  const relief_job *job, relief_error *error)
{
    relief_model *model = clip->model;
    if (!check_keys(model, keys, error) || !copy_keys(clip, keys, job, error))
        return false;
    relief_vec3 travel = {0};
    if (options->in_place)
        travel = relief_clip_hold_in_place(clip, options->axes);
    close_loop(clip, keys->may_close);
    size_t pose_bytes = relief_pose_size(clip) * sizeof(float);
    if (keys->rest)
        memcpy(relief_knot_pose(clip, clip->knot_count), keys->rest, pose_bytes);

    clip->triangles = relief_job_triangulate_model(job, model, error);
    clip->triangle_count = relief_model_triangle_count(model);
    if (!clip->triangles || !find_twins(clip, job, error) ||
        !relief_clip_measure_body(clip, options, travel, keys->rest, job, error))
        return false;
    if (clip->interpolation == RELIEF_INTERPOLATION_SMOOTH &&
        !(relief_clip_fit_spline(clip, job, error) && relief_clip_keep_limbs(clip, job, error)))
        return false;
    if (!relief_clip_make_normals(clip, job, error))
        return false;
    memcpy(model->positions, clip->positions, pose_bytes);
    return true;
}

relief_clip *relief_clip_adopt(relief_model *model, const relief_keys *keys,
                               const relief_clip_options *options, const relief_job *job,
                               relief_error *error)
{
    relief_clip_options chosen = options ? *options : relief_clip_defaults();
    relief_clip *clip = relief_job_allocate(job, 1, sizeof *clip, error);
    if (!clip) {
        relief_model_destroy(model);
        return NULL;
    }
    *clip = (relief_clip){.model = model,
                          .interpolation = chosen.interpolation,
                          .once = chosen.once,
                          .animation = -1,
                          .sampled = keys->sampled};
    if (build(clip, keys, &chosen, job, error))
        return clip;
    relief_clip_destroy(clip);
    return NULL;
}

relief_clip *relief_clip_create(const relief_model *model, const relief_keys *keys,
                                const relief_clip_options *options, const relief_job *job,
                                relief_error *error)
{
    relief_model *copy = relief_job_copy_model(job, model, error);
    return copy ? relief_clip_adopt(copy, keys, options, job, error) : NULL;
}

void relief_clip_destroy(relief_clip *clip)
{
    if (!clip)
        return;
    relief_model_destroy(clip->model);
    relief_lines_release(&clip->animations);
    relief_free(clip->triangles);
    relief_free(clip->twins);
    relief_free(clip->times);
    relief_free(clip->positions);
    relief_free(clip->normals);
    relief_free(clip->velocities);
    relief_free(clip);
}

double relief_clip_pace(const relief_clip *clip, double height)
{
    if (clip->once || clip->body.stride == 0)
        return 0;
    return clip->body.stride / clip->duration * height / clip->body.height;
}

relief_blend relief_clip_blend(const relief_clip *clip, double seconds)
{
    if (clip->knot_count == 1)
        return (relief_blend){0};
    seconds -= clip->start;
    if (!clip->once)
        seconds -= floor(seconds / clip->duration) * clip->duration;
    int from = 0;
    for (int end = relief_clip_gaps(clip); end - from > 1;) {
        int middle = (from + end) / 2;
        *(clip->times[middle] <= seconds ? &from : &end) = middle;
    }
    double gap = relief_knot_gap(clip, from);
    double u = relief_clamp((seconds - clip->times[from]) / gap, 0, 1);
    relief_blend blend = {
        .from = from, .to = (from + 1) % clip->knot_count, .share = (float)u, .turn = (float)u};
    if (clip->velocities) { /* Hermite's basis. */
        blend.share = (float)relief_smoothstep(u);
        blend.lead = (float)(gap * u * (1 - u) * (1 - u));
        blend.trail = (float)(gap * u * u * (u - 1));
    }
    return blend;
}

static void mix(float *restrict out, const float *poses, size_t size, relief_blend blend,
                float share)
{
    const float *from = poses + (size_t)blend.from * size;
    const float *to = poses + (size_t)blend.to * size;
    for (size_t k = 0; k < size; k++)
        out[k] = from[k] + share * (to[k] - from[k]);
}

static void pose_positions(const relief_clip *clip, relief_blend blend, float *restrict out)
{
    size_t size = relief_pose_size(clip);
    mix(out, clip->positions, size, blend, blend.share);
    if (!clip->velocities)
        return;
    const float *leaving = clip->velocities + (size_t)blend.from * size;
    const float *arriving = clip->velocities + (size_t)blend.to * size;
    for (size_t k = 0; k < size; k++)
        out[k] += blend.lead * leaving[k] + blend.trail * arriving[k];
}

static void pose_normals(const relief_clip *clip, relief_blend blend, float *restrict out)
{
    size_t size = 3 * clip->model->normal_count;
    mix(out, clip->normals, size, blend, blend.turn);
    if (clip->interpolation == RELIEF_INTERPOLATION_LINEAR || blend.turn == 0)
        return;
    const float *from = clip->normals + (size_t)blend.from * size;
    for (size_t k = 0; k < size; k += 3) {
        float length = sqrtf(out[k] * out[k] + out[k + 1] * out[k + 1] + out[k + 2] * out[k + 2]);
        for (size_t axis = k; axis < k + 3; axis++) /* Opposite normals cancel half-way. */
            out[axis] = length > 1e-6F ? out[axis] / length : from[axis];
    }
}

void relief_clip_pose(const relief_clip *clip, double seconds, float *positions, float *normals)
{
    relief_blend blend = relief_clip_blend(clip, seconds);
    if (positions)
        pose_positions(clip, blend, positions);
    if (normals)
        pose_normals(clip, blend, normals);
}
