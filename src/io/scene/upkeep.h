/* Keeping track of a scene that is open, and of the files that it names. */
#ifndef RELIEF_IO_SCENE_UPKEEP_H
#define RELIEF_IO_SCENE_UPKEEP_H

#include <relief/scene.h>

RELIEF_BEGIN_API

/* If `error` says that a file which `scene` names cannot be opened, puts the FILE:LINE of that name
 * before its message. The scene was read from `path`. */
void relief_scene_locate_error(const relief_scene *scene, const char *path, relief_error *error);

/* Makes `copy` what writing `scene` and reading it back would: it owns its text, and its images are
 * not loaded. Release it afterward. */
bool relief_scene_copy(relief_scene *copy, const relief_scene *scene, relief_error *error);

/* Calls `visit` with the path of each file that the scene names. */
void relief_scene_visit_files(const relief_scene *scene,
                              void (*visit)(void *context, const char *path), void *context);

RELIEF_END_API

#endif
