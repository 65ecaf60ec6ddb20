/* The files that a model names. */
#include "parts.h"
#include "words.h"

#include <relief/io.h>

#include "base/memory.h"
#include "field/create.h"
#include "io/lookup.h"
#include "io/paths.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <webp/decode.h>

/* Mends the letter case of the path's last part in place, if a file has it in another. */
static bool mend_case(char *path, const relief_job *job, relief_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", relief_path_folder_length(path), path);
    char *name = basename(path);
    relief_lines names = {0};
    relief_error failure;
    bool done =
        relief_job_list(job, folder, &names, &failure) || failure.status != RELIEF_ERROR_MEMORY;
    for (size_t k = 0; k < names.count; k++)
        if (strcasecmp(names.items[k], name) == 0)
            memcpy(name, names.items[k], strlen(name));
    relief_lines_release(&names);
    return done || relief_fail_memory(error);
}

bool relief_find_beside(const char *base, const char *name, char **path, const relief_job *job,
                        relief_error *error)
{
    *path = NULL;
    char *copy = relief_format(error, "%s", name);
    if (!copy)
        return false;
    for (char *letter = copy; (letter = strchr(letter, '\\'));)
        *letter = '/';
    bool done = true;
    /* Each try drops one more of the folders before it. */
    for (const char *rest = copy; done && rest && !*path;) {
        *path = relief_path_beside(base, rest, error);
        if (*path && relief_job_find(job, *path) == RELIEF_PATH_FILE)
            break;
        done = *path && mend_case(*path, job, error);
        if (!done || relief_job_find(job, *path) != RELIEF_PATH_FILE) {
            relief_free(*path);
            *path = NULL;
        }
        rest = strchr(rest, '/');
        rest = rest ? rest + 1 : NULL;
    }
    relief_free(copy);
    return done;
}

static relief_image *decode_texture(const void *bytes, size_t size, const char *source,
                                    const relief_job *job, relief_error *error)
{
    WebPDecoderConfig webp;
    if (!WebPInitDecoderConfig(&webp) || WebPGetFeatures(bytes, size, &webp.input) != VP8_STATUS_OK)
        return relief_image_decode(bytes, size, source, job, error);
    relief_image *image = relief_job_create_image(job, webp.input.width, webp.input.height, 4,
                                                  RELIEF_PIXEL_U8, error);
    if (!image)
        return NULL;
    size_t stride = relief_image_stride(image);
    webp.output.colorspace = MODE_RGBA;
    webp.output.is_external_memory = 1;
    webp.output.u.RGBA =
        (WebPRGBABuffer){image->pixels, (int)stride, stride * (size_t)image->height};
    VP8StatusCode status = WebPDecode(bytes, size, &webp);
    if (status == VP8_STATUS_OK)
        return image;
    relief_image_destroy(image);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        relief_fail_memory(error);
    else
        relief_fail(error, RELIEF_ERROR_DATA, "%s: a WebP that is damaged or animated", source);
    return NULL;
}

static relief_image *read_texture(const char *path, const relief_job *job, relief_error *error)
{
    if (!relief_path_ends_with(path, ".webp"))
        return relief_image_read(path, job, error);
    size_t size = 0;
    char *bytes = relief_job_read_file(job, path, RELIEF_LARGEST_MODEL_FILE, &size, error);
    relief_image *image = bytes ? decode_texture(bytes, size, path, job, error) : NULL;
    relief_free(bytes);
    return image;
}

static bool add_texture(relief_texture_shelf *shelf, const char *source, const void *bytes,
                        size_t size, int *index, const relief_job *job, relief_error *error)
{
    relief_model *model = shelf->model;
    if (!relief_job_reserve(job, &model->textures, &shelf->capacity, model->texture_count + 1,
                            sizeof(relief_image *), error) ||
        (!bytes && !relief_lines_add(&model->files, error, "%s", source)))
        return false;
    relief_error failure;
    relief_image *image = bytes ? decode_texture(bytes, size, source, job, &failure)
                                : read_texture(source, job, &failure);
    if (!image) {
        if (failure.status == RELIEF_ERROR_MEMORY || failure.status == RELIEF_ERROR_CANCELED)
            return relief_fail(error, failure.status, "%s", failure.message);
        relief_job_note(job, "%s; that texture is left out", failure.message);
        return true;
    }
    *index = (int)model->texture_count;
    model->textures[model->texture_count++] = image;
    return relief_lines_add(&shelf->sources, error, "%s", source);
}

bool relief_texture_find(relief_texture_shelf *shelf, const char *base, const char *name,
                         const void *bytes, size_t size, int *index, const relief_job *job,
                         relief_error *error)
{
    *index = -1;
    char *source = NULL;
    if (bytes ? !(source = relief_format(error, "%s (image %s)", base, name))
              : !relief_find_beside(base, name, &source, job, error))
        return false;
    if (!source) {
        relief_job_note(job, "%s: its texture '%s' is missing", base, name);
        return true;
    }
    for (size_t k = 0; k < shelf->sources.count; k++)
        *index = strcmp(shelf->sources.items[k], source) == 0 ? (int)k : *index;
    bool done = *index >= 0 || add_texture(shelf, source, bytes, size, index, job, error);
    relief_free(source);
    return done;
}
