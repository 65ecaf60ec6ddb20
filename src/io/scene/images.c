#include <relief/scene.h>

#include "io/scene/contents.h"
#include "io/scene/images.h"

#include <relief/dataset.h>

#include <math.h>

#define TEXTURE_SHARE 0.25 /* Of the memory. */

/* Reads `path`, if it is not NULL, unless that has been done. */
static bool load(const char *path, const relief_image **image, const relief_job *job,
                 relief_error *error)
{
    if (path && !*image)
        *image = relief_image_read(path, job, error);
    return !path || *image;
}

static bool load_texture(relief_scene *scene, const relief_field *field, const relief_job *job,
                         relief_error *error)
{
    relief_look *look = &scene->look;
    if (!scene->texture || relief_look_is_draped(look))
        return true;
    relief_image *whole = NULL;
    double megabytes =
        fmax(TEXTURE_SHARE * relief_read_memory(&scene->reading), RELIEF_LEAST_TEXTURE_MEMORY);
    bool done = relief_texture_open(scene->texture, field, megabytes, &whole,
                                    &look->streamed_texture, job, error);
    look->texture = whole;
    return done;
}

double relief_scene_spare_memory(const relief_scene *scene)
{
    const relief_image *whole = scene->look.texture;
    double megabytes = relief_read_memory(&scene->reading);
    double taken = whole ? RELIEF_TEXTURE_BYTES * whole->width * whole->height / 1e6
                   : scene->look.streamed_texture ? INFINITY
                                                  : 0;
    return megabytes - fmin(taken, TEXTURE_SHARE * megabytes);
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
    bool done = load_texture(scene, field, job, error);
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
    if (scene->texture) {
        relief_streamed_texture_destroy(scene->look.streamed_texture);
        scene->look.streamed_texture = NULL;
    }
    for (int k = 0; k < RELIEF_MAX_LAYERS / 4; k++)
        release(scene->splats[k], &scene->look.splats[k]);
    for (int k = 0; k < scene->layer_count; k++) {
        relief_scene_layer *named = &scene->layers[k];
        release(named->image, &named->layer.image);
        release(named->mask, &named->layer.mask);
        scene->look.layers[k] = named->layer;
    }
}
