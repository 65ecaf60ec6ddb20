/* Screenshots, scenes and camera keys, each in a new file of the current folder. */
#ifndef APP_VIEWER_SAVER_H
#define APP_VIEWER_SAVER_H

#include "viewer/viewport.h"

enum { SAVED_NAME_SIZE = 32 };

typedef struct saver {
    const relief_job *job;
    messages *messages;
    const document *document;
    const viewport *viewport;

    char path_file[SAVED_NAME_SIZE]; /* Where camera keys go; empty before the first. */
} saver;

/* None replaces a file. */
void saver_save_screenshot(saver *self);
void saver_save_scene(saver *self);
void saver_save_camera_key(saver *self, const relief_camera *camera);

/* The next camera key goes to a new file. */
void saver_end_path(saver *self);

#endif
