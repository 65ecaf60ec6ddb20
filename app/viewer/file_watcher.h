/* Notices when a scene's files change on disk. */
#ifndef APP_VIEWER_FILE_WATCHER_H
#define APP_VIEWER_FILE_WATCHER_H

#include <relief/relief.h>

/* Hashes of the files' sizes and times, which change when a file does. */
typedef struct file_stamps {
    uint64_t scene_file, others;
} file_stamps;

typedef struct file_watcher {
    const relief_scene *scene;
    const char *scene_file; /* Or NULL. */
    file_stamps known, last_polled;
    double next_poll;
} file_watcher;

typedef enum file_change { FILES_UNCHANGED, SCENE_FILE_CHANGED, OTHER_FILES_CHANGED } file_change;

/* Watches for changes from now on. It borrows both arguments. */
file_watcher file_watcher_start(const relief_scene *scene, const char *scene_file);

/* Tells of each change once. `now` is in seconds. */
file_change file_watcher_poll(file_watcher *self, double now);

#endif
