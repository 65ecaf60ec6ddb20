#include <relief/model.h>

#include "anim/clip_parts.h"
#include "base/memory.h"
#include "field/create.h"

#include <string.h>

/* NULL stays NULL. A failure clears `done`. */
static void *copy_array(const void *items, size_t count, size_t item_size, bool *done,
                        const relief_job *job, relief_error *error)
{
    if (!items || !*done)
        return NULL;
    void *copy = relief_job_allocate(job, count, item_size, error);
    *done = copy != NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static bool copy_lines(relief_lines *copy, const relief_lines *lines, relief_error *error)
{
    bool done = true;
    for (size_t k = 0; done && k < lines->count; k++)
        done = relief_lines_add(copy, error, "%s", lines->items[k]);
    return done;
}

static bool copy_materials(relief_model *copy, const relief_model *model, const relief_job *job,
                           relief_error *error)
{
    copy->materials =
        relief_job_allocate(job, model->material_count, sizeof *copy->materials, error);
    bool done = copy->materials != NULL;
    for (size_t k = 0; done && k < model->material_count; k++) {
        const char *name = model->materials[k].name;
        copy->materials[copy->material_count++] = model->materials[k];
        copy->materials[k].name =
            copy_array(name, name ? strlen(name) + 1 : 0, 1, &done, job, error);
    }
    return done;
}

static bool copy_textures(relief_model *copy, const relief_model *model, const relief_job *job,
                          relief_error *error)
{
    copy->textures = relief_job_allocate(job, model->texture_count, sizeof(relief_image *), error);
    if (!copy->textures)
        return false;
    for (size_t k = 0; k < model->texture_count; k++) {
        const relief_image *from = model->textures[k];
        relief_image *to = relief_job_create_image(job, from->width, from->height, from->channels,
                                                   from->type, error);
        if (!to)
            return false;
        memcpy(to->pixels, from->pixels, relief_image_stride(from) * (size_t)from->height);
        copy->textures[copy->texture_count++] = to;
    }
    return true;
}

relief_model *relief_job_copy_model(const relief_job *job, const relief_model *model,
                                    relief_error *error)
{
    relief_model *copy = relief_job_allocate(job, 1, sizeof *copy, error);
    if (!copy)
        return NULL;
    size_t count = model->position_count;
    *copy = (relief_model){.position_count = count,
                           .texcoord_count = model->texcoord_count,
                           .normal_count = model->normal_count,
                           .corner_count = model->corner_count,
                           .face_count = model->face_count};
    bool done = true;
    copy->positions = copy_array(model->positions, count, sizeof(float[3]), &done, job, error);
    copy->colors = copy_array(model->colors, count, sizeof(float[3]), &done, job, error);
    copy->opacities = copy_array(model->opacities, count, sizeof(float), &done, job, error);
    copy->texcoords =
        copy_array(model->texcoords, model->texcoord_count, sizeof(float[2]), &done, job, error);
    copy->normals =
        copy_array(model->normals, model->normal_count, sizeof(float[3]), &done, job, error);
    copy->corners =
        copy_array(model->corners, model->corner_count, sizeof(relief_corner), &done, job, error);
    copy->faces =
        copy_array(model->faces, model->face_count, sizeof(relief_face), &done, job, error);
    if (done && copy_materials(copy, model, job, error) && copy_textures(copy, model, job, error) &&
        copy_lines(&copy->objects, &model->objects, error) &&
        copy_lines(&copy->files, &model->files, error))
        return copy;
    relief_model_destroy(copy);
    return NULL;
}

relief_model *relief_model_copy(const relief_model *model, relief_error *error)
{
    return relief_job_copy_model(NULL, model, error);
}

void relief_model_destroy(relief_model *model)
{
    if (!model)
        return;
    for (size_t k = 0; k < model->material_count; k++)
        relief_free(model->materials[k].name);
    for (size_t k = 0; k < model->texture_count; k++)
        relief_image_destroy(model->textures[k]);
    relief_lines_release(&model->objects);
    relief_lines_release(&model->files);
    relief_free(model->positions);
    relief_free(model->colors);
    relief_free(model->opacities);
    relief_free(model->texcoords);
    relief_free(model->normals);
    relief_free(model->corners);
    relief_free(model->faces);
    relief_free(model->materials);
    relief_free(model->textures);
    relief_free(model);
}

relief_model_material relief_model_material_defaults(void)
{
    return (relief_model_material){.color = {0.6F, 0.6F, 0.6F},
                                   .texture = -1,
                                   .texture_scale = {1, 1},
                                   .opacity = 1,
                                   .cutoff = 0.5F,
                                   .emission_texture = -1};
}

size_t relief_model_triangle_count(const relief_model *model)
{
    size_t count = 0;
    for (size_t f = 0; f < model->face_count; f++)
        count += model->faces[f].corner_count - 2;
    return count;
}
