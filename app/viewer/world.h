/* A scene, and the loading of its files in the background. */
#ifndef APP_VIEWER_WORLD_H
#define APP_VIEWER_WORLD_H

#include "command.h"
#include "viewer/background_job.h"
#include "viewer/file_watcher.h"

typedef struct world {
    /* These belong to the job until that finishes. Then call.error tells why `loaded` is NULL. */
    invocation call;
    relief_world *loaded; /* From the call's scene. */
    bool solo;            /* A character by itself. */

    char name[256];       /* Of its main file, without the folder; empty for the demo world. */
    char *scene_file;     /* Where the scene came from, or NULL. */
    file_watcher watcher; /* Started before the files were read. */
    background_job job;   /* Its notes say what reading assumed or mended. */
} world;

/* Copies `scene`, to be loaded as the `launch` command would. `scene_file` may be NULL. */
world *world_create(const invocation *launch, const relief_scene *scene, const char *scene_file,
                    relief_error *error);

/* Cancels its loading, and waits for that to stop. */
void world_destroy(world *self);

/* Wakes `waiter` when the job has finished. */
void world_start_loading(world *self, const window *waiter);

#endif
