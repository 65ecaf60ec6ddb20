#include <relief/scene.h>

#include "io/scene/images.h"

#include "base/report.h"

/* Reads `path`, if it is not NULL, unless that has been done. */
static bool load(const char *path, const relief_image **image, const relief_job *job,
                 relief_error *error)
{
    if (path && !*image)
        *image = relief_image_read(path, job, error);
    return !path || *image;
}

/* The same for an image that lies over the terrain, and may say where. */
static bool load_over(const char *path, const relief_field *field, const relief_image **image,
                      const relief_job *job, relief_error *error)
{
    if (!path || *image)
        return true;
    relief_image *read = relief_image_read(path, job, error);
    *image = read;
    if (!read || read->place.step_x <= 0 || field->place.step_x <= 0)
        return read;
    *image = relief_image_fit(read, field, job, error);
    relief_image_destroy(read);
    return *image || relief_fail_in(error, path);
}

static void release(const char *path, const relief_image **image)
{
    if (!path)
        return;
    relief_image_destroy((relief_image *)*image);
    *image = NULL;
}

bool relief_scene_load_images(relief_scene *scene, const relief_field *field, const relief_job *job,
                              relief_error *error)
{
    relief_scene_settle(scene);
    relief_look *look = &scene->look;
    bool done = load_over(scene->texture, field, &look->texture, job, error);
    for (int k = 0; done && k < RELIEF_MAX_LAYERS / 4; k++)
        done = load(scene->splats[k], &look->splats[k], job, error);
    for (int k = 0; done && k < scene->layer_count; k++) {
        relief_scene_layer *named = &scene->layers[k];
        done = load(named->image, &named->layer.image, job, error) &&
               load(named->mask, &named->layer.mask, job, error);
        look->layers[k] = named->layer;
        look->layer_count = k + 1;
    }
    return done;
}

void relief_scene_release_images(relief_scene *scene)
{
    release(scene->texture, &scene->look.texture);
    for (int k = 0; k < RELIEF_MAX_LAYERS / 4; k++)
        release(scene->splats[k], &scene->look.splats[k]);
    for (int k = 0; k < scene->layer_count; k++) {
        relief_scene_layer *named = &scene->layers[k];
        release(named->image, &named->layer.image);
        release(named->mask, &named->layer.mask);
        scene->look.layers[k] = named->layer;
    }
}
