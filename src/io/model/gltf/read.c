/* A glTF file as a clip: one of its animations, sampled into keys. Or as one exact pose. */
#include "scene.h"

#include "base/memory.h"

#include <stdio.h>
#include <strings.h>

enum { MOST_KEYS = 100000, MOST_TRIED_FOR_A_STRIDE = 16 };

#define TIME_ROUNDING 1e-5 /* Seconds. A file has its times as floats. */

typedef struct reader {
    relief_gltf gltf;
    relief_gltf_scene scene;
    const relief_clip_options *options;
    relief_lines names;              /* Of the animations. */
    relief_gltf_animation animation; /* The one that was sampled last. */
    double start;                    /* The animation's second at the first key. */
    int key_count;
    double *times;
    float *poses;
} reader;

/* An animation with no name goes by its number, from 1. */
static bool list_names(reader *in)
{
    const relief_gltf *gltf = &in->gltf;
    bool done = true;
    for (size_t k = 0; done && k < relief_gltf_count(gltf, "animations"); k++) {
        const char *name = relief_gltf_text(relief_gltf_item(gltf, "animations", k), "name");
        done = *name ? relief_lines_add(&in->names, gltf->error, "%s", name)
                     : relief_lines_add(&in->names, gltf->error, "%zu", k + 1);
    }
    return done;
}

/* The keys are evenly spaced up to the animation's end, at about the key rate. A loop leaves out
 * the wait before the first of the file's keys. */
static bool sample(reader *in, size_t index)
{
    relief_gltf *gltf = &in->gltf;
    if (!relief_gltf_read_animation(gltf, index, &in->animation))
        return false;
    in->start = in->options->once ? 0 : in->animation.start;
    double seconds = in->animation.end - in->start;
    size_t vertices = in->scene.position_count;
    double gaps = seconds > 1e-6 ? fmax(round(seconds * in->options->key_rate), 1) : 0;
    if (gaps >= MOST_KEYS || (gaps + 1) * (double)vertices > RELIEF_MAX_CLIP_POINTS)
        return relief_fail(gltf->error, RELIEF_ERROR_LIMIT,
                           "%s: %.0f keys of %zu vertices are above the limit of %d keys or %d in "
                           "all; lower the key rate",
                           gltf->path, gaps + 1, vertices, MOST_KEYS, RELIEF_MAX_CLIP_POINTS);
    in->key_count = (int)gaps + 1;
    relief_free(in->times);
    relief_free(in->poses);
    in->times =
        relief_job_allocate(in->gltf.job, (size_t)in->key_count, sizeof *in->times, gltf->error);
    in->poses = relief_job_allocate(in->gltf.job, (size_t)in->key_count * vertices,
                                    sizeof(float[3]), gltf->error);
    if (!in->times || !in->poses)
        return false;
    for (int k = 0; k < in->key_count; k++)
        in->times[k] = in->start + (k ? seconds * k / gaps : 0);
    bool done =
        relief_gltf_pose(gltf, &in->scene, &in->animation, in->times, in->key_count, in->poses);
    for (int k = 0; k < in->key_count; k++)
        in->times[k] -= in->start;
    return done;
}

static relief_keys sampled_keys(const reader *in)
{
    return (relief_keys){.count = in->key_count,
                         .times = in->times,
                         .positions = in->poses,
                         .may_close = true,
                         .sampled = true};
}

/* The samples as a clip with no faces, which is quick to make. */
static relief_clip *clip_of_points(const reader *in)
{
    relief_model points = {.positions = in->poses, .position_count = in->scene.position_count};
    relief_keys keys = sampled_keys(in);
    relief_clip_options plain = *in->options;
    plain.interpolation = RELIEF_INTERPOLATION_LINEAR;
    return relief_clip_create(&points, &keys, &plain, in->gltf.job, in->gltf.error);
}

/* A stride shows in the positions alone. An animation that cannot be played has none. */
static bool try_for_stride(reader *in, size_t index, bool *strides)
{
    relief_error *error = in->gltf.error;
    relief_error failure = {0};
    in->gltf.error = &failure;
    relief_clip *clip = sample(in, index) ? clip_of_points(in) : NULL;
    in->gltf.error = error;
    *strides = clip && clip->body.stride > 0;
    relief_clip_destroy(clip);
    bool stops = failure.status == RELIEF_ERROR_MEMORY || failure.status == RELIEF_ERROR_CANCELED;
    return !stops || relief_fail(error, failure.status, "%s", failure.message);
}

static bool choose_walk(reader *in, size_t *chosen)
{
    size_t count = in->names.count;
    *chosen = relief_find_gait_name(&in->names);
    for (size_t k = 0; *chosen == count && k < count && k < MOST_TRIED_FOR_A_STRIDE; k++) {
        bool strides = false;
        if (!try_for_stride(in, k, &strides))
            return false;
        if (strides)
            *chosen = k;
    }
    if (*chosen == count)
        *chosen = relief_find_idle_name(&in->names);
    if (*chosen == count)
        *chosen = 0;
    return true;
}

/* The very name, or else the first that differs only in letter case. */
static bool choose_by_name(const reader *in, const char *wanted, size_t *chosen)
{
    char list[600] = "";
    *chosen = RELIEF_GLTF_NONE;
    for (size_t k = 0; k < in->names.count; k++) {
        const char *name = in->names.items[k];
        if (strcmp(name, wanted) == 0 ||
            (*chosen == RELIEF_GLTF_NONE && strcasecmp(name, wanted) == 0))
            *chosen = k;
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%.80s", k ? ", " : "", name);
    }
    return *chosen != RELIEF_GLTF_NONE ||
           relief_fail(in->gltf.error, RELIEF_ERROR_ARGUMENT, "%s: has no clip '%s'; it has %s",
                       in->gltf.path, wanted, *list ? list : "none");
}

static bool choose_animation(reader *in, size_t *chosen)
{
    if (in->options->name)
        return choose_by_name(in, in->options->name, chosen);
    if (in->options->prefer_walk && in->names.count > 1)
        return choose_walk(in, chosen);
    *chosen = in->names.count > 0 ? 0 : RELIEF_GLTF_NONE;
    return true;
}

/* Replaces the samples with the one pose at that time. */
static bool sample_moment(reader *in, relief_moment *moment)
{
    relief_clip *loop = clip_of_points(in);
    if (!loop) {
        relief_fail_in(in->gltf.error, in->gltf.path);
        return false;
    }
    moment->duration = loop->duration;
    moment->key_count = loop->key_count;
    double seconds = moment->seconds;
    double end = in->animation.end + TIME_ROUNDING;
    if (!loop->once && loop->duration > 0 && (seconds < 0 || seconds > end))
        seconds -= floor((seconds - in->start) / loop->duration) * loop->duration;
    in->key_count = 1;
    bool done = relief_gltf_pose(&in->gltf, &in->scene, &in->animation, &seconds, 1, in->poses);
    if (!loop->once && seconds > end) /* On its way back to the first key. */
        relief_clip_pose(loop, seconds - in->start, in->poses, NULL);
    relief_clip_destroy(loop);
    return done;
}

relief_clip *relief_gltf_read(const char *path, const relief_clip_options *options,
                              relief_moment *moment, const relief_job *job, relief_error *error)
{
    relief_model *model = relief_job_allocate_zeroed(job, 1, sizeof *model, error);
    if (!model)
        return NULL;
    reader in = {.gltf = {.path = path, .files = &model->files, .job = job, .error = error},
                 .options = options};
    size_t chosen = RELIEF_GLTF_NONE;
    bool ready = relief_gltf_open(&in.gltf) && relief_gltf_read_scene(&in.gltf, &in.scene) &&
                 list_names(&in) && choose_animation(&in, &chosen) && sample(&in, chosen) &&
                 (!moment || sample_moment(&in, moment)) &&
                 relief_gltf_make_model(&in.gltf, &in.scene, model);
    relief_gltf_close(&in.gltf);

    relief_keys keys = sampled_keys(&in);
    relief_clip *clip = ready ? relief_clip_adopt(model, &keys, options, job, error) : NULL;
    if (clip) {
        clip->start = in.start;
        clip->animations = in.names;
        clip->animation = chosen == RELIEF_GLTF_NONE ? -1 : (int)chosen;
    } else {
        relief_lines_release(&in.names);
        if (ready)
            relief_fail_in(error, path);
        else
            relief_model_destroy(model);
    }
    relief_free(in.times);
    relief_free(in.poses);
    return clip;
}
