/* What the readers of models share. */
#ifndef RELIEF_IO_MODEL_PARTS_H
#define RELIEF_IO_MODEL_PARTS_H

#include <relief/model_io.h>

#define RELIEF_MOST_EMISSION 100 /* Far into white. */

/* Starts a comment in an MTL file that holds what the format has no statement for. */
#define RELIEF_MTL_REMARK "#relief"

static inline const char *relief_wrap_name(relief_texture_wrap wrap)
{
    static const char *const names[] = {[RELIEF_WRAP_REPEAT] = "repeat",
                                        [RELIEF_WRAP_CLAMP] = "clamp",
                                        [RELIEF_WRAP_MIRROR] = "mirror"};
    return names[wrap];
}

/* Reads only the `v` lines of an OBJ file: stores the first `room` and counts them all. */
bool relief_obj_read_positions(const char *path, float *positions, size_t room, size_t *count,
                               const relief_job *job, relief_error *error);

/* Fills in the model's materials, which have their names, from the files that the `mtllib` lines
 * of the OBJ file at `path` give. */
bool relief_mtl_read(relief_model *model, const char *path, const relief_lines *libraries,
                     const relief_job *job, relief_error *error);

/* Looks for a file that the file `base` names, also as it was named on another machine: with
 * backslashes, in another letter case or in a folder that is not there. Sets `path` to what the
 * caller frees, or to NULL if there is no such regular file. */
bool relief_find_beside(const char *base, const char *name, char **path, const relief_job *job,
                        relief_error *error);

/* A model's textures while it is read. Start with the rest zero; release `sources` at the end. */
typedef struct relief_texture_shelf {
    relief_model *model;
    size_t capacity;
    relief_lines sources; /* What each was read from. */
} relief_texture_shelf;

/* Sets `index` to the texture that the file `base` calls `name`, reading it if it is new: from
 * `bytes` or, if they are NULL, from the file of that name. If that is missing or damaged, the job
 * gets a note and `index` is -1. */
bool relief_texture_find(relief_texture_shelf *shelf, const char *base, const char *name,
                         const void *bytes, size_t size, int *index, const relief_job *job,
                         relief_error *error);

/* The animation whose name most plainly says that it walks, or else runs; `names->count` if none
 * does. */
size_t relief_find_gait_name(const relief_lines *names);

/* The same for standing idle. */
size_t relief_find_idle_name(const relief_lines *names);

relief_clip *relief_frames_read(const char *const *sources, int source_count,
                                const relief_clip_options *options, const relief_job *job,
                                relief_error *error);

/* With a `moment`, the clip has one key: the pose at that time. */
relief_clip *relief_gltf_read(const char *path, const relief_clip_options *options,
                              relief_moment *moment, const relief_job *job, relief_error *error);

#endif
