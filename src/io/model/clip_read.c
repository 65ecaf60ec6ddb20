/* Which reader a character goes to. */
#include "io/lookup.h"
#include "io/model/sources.h"
#include "io/paths.h"
#include "parts.h"

#include <math.h>
#include <string.h>

static bool is_gltf(const char *source)
{
    return relief_path_ends_with(source, ".gltf") || relief_path_ends_with(source, ".glb");
}

/* A scene file puts its own folder before the word. */
static bool is_walker(const char *source, const relief_job *job)
{
    return strcmp(basename(source), "walker") == 0 && !relief_job_finds(job, source);
}

bool relief_is_character(const char *source, const relief_job *job)
{
    if (relief_path_ends_with(source, ".obj") || is_gltf(source) || is_walker(source, job))
        return true;
    return relief_job_folder_holds(job, source, ".obj");
}

/* A glTF file fills in any `moment`, and gives the pose at that time as the only key. */
static relief_clip *read_clip(const char *const *sources, int source_count,
                              const relief_clip_options *options, relief_moment *moment,
                              const relief_job *job, relief_error *error)
{
    relief_clip_options chosen = options ? *options : relief_clip_defaults();
    if (source_count < 1 || !(chosen.key_rate > 0 && isfinite(chosen.key_rate))) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "a character needs a source and a key rate");
        return NULL;
    }
    if (source_count == 1 && is_gltf(sources[0]))
        return relief_gltf_read(sources[0], &chosen, moment, job, error);
    if (chosen.name) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "clip: only glTF has named clips, not %s",
                    sources[0]);
        return NULL;
    }
    if (source_count == 1 && is_walker(sources[0], job))
        return relief_clip_walker(&chosen, job, error);
    return relief_frames_read(sources, source_count, &chosen, job, error);
}

relief_clip *relief_clip_read(const char *const *sources, int source_count,
                              const relief_clip_options *options, const relief_job *job,
                              relief_error *error)
{
    return read_clip(sources, source_count, options, NULL, job, error);
}

relief_model *relief_pose_read(const char *const *sources, int source_count,
                               const relief_clip_options *options, relief_moment *moment,
                               const relief_job *job, relief_error *error)
{
    *moment = (relief_moment){.seconds = moment->seconds};
    relief_clip *clip = read_clip(sources, source_count, options, moment, job, error);
    if (!clip)
        return NULL;
    relief_model *model = clip->model;
    if (moment->key_count == 0) {
        moment->duration = clip->duration;
        moment->key_count = clip->key_count;
        relief_clip_pose(clip, moment->seconds, model->positions, model->normals);
    }
    clip->model = NULL;
    relief_clip_destroy(clip);
    return model;
}
