/* What the reader and the writer of scene files share. */
#ifndef RELIEF_IO_SCENE_FILE_H
#define RELIEF_IO_SCENE_FILE_H

#include "io/scene/options.h"

#include <relief/scene.h>

enum { RELIEF_SCENE_VERSION = 2, RELIEF_SCENE_LONGEST_LINE = 16000 };

enum { RELIEF_SCENE_LONGEST_VALUE = RELIEF_SCENE_LONGEST_LINE - 100 };

/* Brings a scene that was just read to the present version. `version` is 0 if it gave none. */
void relief_scene_migrate(relief_scene *scene, int version);

/* Formats the option, and says whether it is set in `values` and is not as in `defaults`. */
bool relief_scene_differs(const relief_option *option, const void *values, const void *defaults,
                          char text[RELIEF_SCENE_LONGEST_VALUE]);

struct relief_scene_block {
    struct relief_scene_block *next; /* The one before it. */
    void *bytes;
    int line; /* If the bytes are a path, the line of the scene file that names it. */
};

/* Makes an allocation the scene's, and returns it. NULL passes through; on failure it is freed. */
void *relief_scene_adopt(relief_scene *scene, void *bytes, relief_error *error);

#endif
