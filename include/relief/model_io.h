/* Models and clips in files. Link with relief-io. */
#ifndef RELIEF_MODEL_IO_H
#define RELIEF_MODEL_IO_H

#include <relief/clip.h>

RELIEF_BEGIN_API

/* Reads an OBJ file, keeping the order of its vertices, with the materials that it uses and their
 * textures. One of those that is missing or damaged is a note, not a failure. */
relief_model *relief_model_read(const char *path, const relief_job *job, relief_error *error);

/* Writes NAME.obj and, for any materials and textures, NAME.mtl and NAME_1.png onward. All appear
 * or none. If another's file has one of those names, they are NAME_2.mtl and so on. It never
 * replaces one of the model's `files`. */
bool relief_model_write(const relief_model *model, const char *path, const relief_job *job,
                        relief_error *error);

/* Reads a character: a folder of numbered OBJ frames, a pattern such as "walk_*.obj", one or more
 * OBJ files, a glTF or GLB file, or the word "walker" for relief_clip_walker. The frame numbered n
 * is the key at (n - the first number) / key_rate. `options` may be NULL. */
relief_clip *relief_clip_read(const char *const *sources, int source_count,
                              const relief_clip_options *options, const relief_job *job,
                              relief_error *error);

/* A time in a character's clip, and what relief_pose_read tells of that clip. */
typedef struct relief_moment {
    double seconds;  /* Set by the caller: any finite time. */
    double duration; /* This and the next are as in relief_clip. */
    int key_count;
} relief_moment;

/* Reads a character in its pose at one moment. That of a glTF file is worked out from the file's
 * own keys, whatever the key rate and the interpolation. */
relief_model *relief_pose_read(const char *const *sources, int source_count,
                               const relief_clip_options *options, relief_moment *moment,
                               const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
