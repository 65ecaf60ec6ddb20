#include "viewer/saver.h"

#include "io/camera_keys.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LAST_NUMBER = 99999 };

#define SECONDS_BETWEEN_KEYS 3.0

/* Makes an empty file under the first free name, so that nothing else can take that. */
static bool claim_name(const char *extension, char name[SAVED_NAME_SIZE], relief_error *error)
{
    FILE *claimed = NULL;
    errno = EEXIST;
    for (int number = 1; !claimed && errno == EEXIST && number <= LAST_NUMBER; number++) {
        snprintf(name, SAVED_NAME_SIZE, "relief-%03d%s", number, extension);
        claimed = fopen(name, "wxe");
    }
    return (claimed && fclose(claimed) == 0) || relief_fail_file(error, name);
}

static void save(saver *self, const char *extension,
                 bool (*write)(saver *self, const char *name, relief_error *error))
{
    char name[SAVED_NAME_SIZE];
    relief_error error;
    bool claimed = claim_name(extension, name, &error);
    if (claimed && write(self, name, &error)) {
        messages_announce(self->messages, "Saved %s", name);
        return;
    }
    if (claimed)
        unlink(name);
    messages_report(self->messages, &error);
}

static bool write_screenshot(saver *self, const char *name, relief_error *error)
{
    relief_image *picture = viewport_capture(self->viewport, error);
    bool written = picture && relief_image_write(picture, name, self->job, error);
    relief_image_destroy(picture);
    return written;
}

void saver_save_screenshot(saver *self)
{
    save(self, ".png", write_screenshot);
}

static bool write_scene(saver *self, const char *name, relief_error *error)
{
    relief_scene scene = viewport_scene(self->viewport);
    return relief_scene_write(&scene, name, error);
}

void saver_save_scene(saver *self)
{
    save(self, ".ini", write_scene);
}

/* The file is read each time, since its times may have been edited. */
static bool add_camera_key(saver *self, const relief_camera *camera, relief_error *error)
{
    relief_camera_key key = {0, camera->eye, camera->look};
    size_t count = 0;
    struct stat status;
    if (stat(self->path_file, &status) != 0) {
        char name[SAVED_NAME_SIZE];
        if (!claim_name(".path", name, error))
            return false;
        memcpy(self->path_file, name, sizeof name);
    } else if (status.st_size > 0) {
        relief_camera_key *keys = relief_camera_keys_read(self->path_file, &count, error);
        if (!keys)
            return false;
        key.time = keys[count - 1].time + SECONDS_BETWEEN_KEYS;
        free(keys);
    }
    if (!relief_camera_key_append(&key, self->path_file, error))
        return false;
    messages_announce(self->messages, "Key %zu of %s, at %g s; r plays it", count + 1,
                      self->path_file, key.time);
    return true;
}

void saver_save_camera_key(saver *self, const relief_camera *camera)
{
    relief_error error;
    if (!add_camera_key(self, camera, &error))
        messages_report(self->messages, &error);
}

void saver_end_path(saver *self)
{
    *self->path_file = '\0';
}
