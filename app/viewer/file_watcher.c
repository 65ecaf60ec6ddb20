#include "viewer/file_watcher.h"

#include "io/scene/upkeep.h"
#include "io/writing.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* A change counts once two polls agree, so that a file is seldom read while half written. */
#define POLL_SECONDS 0.25

static void stamp_file(uint64_t *stamp, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    for (size_t k = 0; k < sizeof facts / sizeof *facts; k++)
        *stamp = (*stamp + facts[k]) * 0x9e3779b97f4a7c15U;
}

static void stamp_with_sidecar(void *stamp, const char *path)
{
    char sidecar[PATH_MAX];
    snprintf(sidecar, sizeof sidecar, "%s" RELIEF_SIDECAR_SUFFIX, path);
    stamp_file(stamp, path);
    stamp_file(stamp, sidecar);
    /* A character's frames are named by a folder or a pattern. */
    char inside[PATH_MAX];
    snprintf(inside, sizeof inside, "%s%s", path, strpbrk(path, "*?[") ? "" : "/*");
    glob_t frames = {0};
    glob(inside, 0, NULL, &frames);
    for (size_t k = 0; k < frames.gl_pathc; k++)
        stamp_file(stamp, frames.gl_pathv[k]);
    globfree(&frames);
}

static file_stamps take_stamps(const file_watcher *self)
{
    file_stamps stamps = {0};
    if (self->scene_file)
        stamp_file(&stamps.scene_file, self->scene_file);
    relief_scene_visit_files(self->scene, stamp_with_sidecar, &stamps.others);
    return stamps;
}

file_watcher file_watcher_start(const relief_scene *scene, const char *scene_file)
{
    file_watcher self = {.scene = scene, .scene_file = scene_file};
    self.known = take_stamps(&self);
    return self;
}

static bool same_stamps(file_stamps a, file_stamps b)
{
    return a.scene_file == b.scene_file && a.others == b.others;
}

file_change file_watcher_poll(file_watcher *self, double now)
{
    if (now < self->next_poll)
        return FILES_UNCHANGED;
    self->next_poll = now + POLL_SECONDS;
    file_stamps stamps = take_stamps(self);
    bool steady = same_stamps(stamps, self->last_polled);
    self->last_polled = stamps;
    if (!steady || same_stamps(stamps, self->known))
        return FILES_UNCHANGED;
    bool scene_file_changed = stamps.scene_file != self->known.scene_file;
    self->known = stamps;
    return scene_file_changed ? SCENE_FILE_CHANGED : OTHER_FILES_CHANGED;
}
