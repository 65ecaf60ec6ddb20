#include <relief/image.h>

#include "base/memory.h"
#include "field/create.h"
#include "field/pixels.h"

relief_image *relief_job_create_image(const relief_job *job, int width, int height, int channels,
                                      relief_pixel_type type, relief_error *error)
{
    if (width < 1 || height < 1 || channels < 1 || channels > 4) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "no image has %dx%d pixels of %d channels", width,
                    height, channels);
        return NULL;
    }
    if (width > RELIEF_MAX_SIDE || height > RELIEF_MAX_SIDE) {
        relief_fail(error, RELIEF_ERROR_LIMIT, "%dx%d pixels is past the limit of %d a side", width,
                    height, RELIEF_MAX_SIDE);
        return NULL;
    }
    relief_image *image = relief_job_allocate(job, 1, sizeof *image, error);
    if (!image)
        return NULL;
    *image = (relief_image){.width = width, .height = height, .channels = channels, .type = type};
    image->pixels = relief_job_allocate(job, (size_t)height, relief_image_stride(image), error);
    if (!image->pixels) {
        relief_free(image);
        return NULL;
    }
    return image;
}

relief_image *relief_image_create(int width, int height, int channels, relief_pixel_type type,
                                  relief_error *error)
{
    return relief_job_create_image(NULL, width, height, channels, type, error);
}

void relief_image_destroy(relief_image *image)
{
    if (!image)
        return;
    relief_free(image->pixels);
    relief_free(image->place.crs);
    relief_free(image);
}

size_t relief_image_stride(const relief_image *image)
{
    static const size_t bytes[] = {
        [RELIEF_PIXEL_U8] = 1, [RELIEF_PIXEL_U16] = 2, [RELIEF_PIXEL_F32] = 4};
    return (size_t)image->width * (size_t)image->channels * bytes[image->type];
}

void *relief_image_row(const relief_image *image, int row)
{
    return (char *)image->pixels + (size_t)row * relief_image_stride(image);
}

bool relief_image_same(const relief_image *first, const relief_image *second)
{
    return first->pixels == second->pixels && first->width == second->width &&
           first->height == second->height && first->channels == second->channels;
}

bool relief_image_is_opaque(const relief_image *image)
{
    size_t channels = (size_t)image->channels;
    for (int row = 0; channels % 2 == 0 && row < image->height; row++) {
        const uint8_t *alpha = (const uint8_t *)relief_image_row(image, row) + channels - 1;
        unsigned all = 255;
        for (size_t i = 0; i < (size_t)image->width; i++)
            all &= alpha[i * channels];
        if (all != 255)
            return false;
    }
    return true;
}
