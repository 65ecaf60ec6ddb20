/* Makes the next world in the background, from files or from the open scene. */
#ifndef APP_VIEWER_LOADER_H
#define APP_VIEWER_LOADER_H

#include "viewer/document.h"
#include "viewer/messages.h"

/* Why a world is being loaded. */
typedef enum load_purpose {
    LOAD_NEW,      /* It brings its own camera. */
    LOAD_DROPPED,  /* The same, but a picture that is no terrain is tried as a texture. */
    LOAD_REREAD,   /* Its scene file was read again. The camera stays. */
    LOAD_REVISION, /* It is the present scene, whose files have changed. The camera stays. */
    LOAD_ADDITION  /* It is the present scene with another file in it. The camera stays. */
} load_purpose;

typedef struct loader {
    const invocation *launch;
    const window *window;
    messages *messages;
    const document *document;

    world *loading; /* Or NULL. */
    world *waiting; /* To be loaded once `loading` has stopped, or NULL. */
    load_purpose purpose;
    unsigned revision; /* The document's, when the last load was asked for. */
    double started;    /* By console_seconds(). */
} loader;

void loader_release(loader *self);

/* Each of these takes the place of whatever is loading. */
void loader_open_call(loader *self, const invocation *call, load_purpose purpose);
void loader_open_scene_file(loader *self, const char *path, load_purpose purpose);
void loader_open_terrain(loader *self, const char *const *paths, int count);
void loader_open_camera_path(loader *self, const char *path);
void loader_reload(loader *self, bool with_scene_file);

/* `scene` is a shallow copy of the document's, with another texture or other characters. */
void loader_add(loader *self, const relief_scene *scene);

/* A world that has just loaded for `purpose`, which the caller then owns; or NULL. */
world *loader_take_world(loader *self);

/* Takes back a world that cannot be shown, whose call.error says why. */
void loader_reject(loader *self, world *refused);

#endif
