#include "shading/mipmap.h"

#include "base/memory.h"
#include "base/parallel.h"

bool relief_mipmap_allocate(relief_mipmap *mipmap, int width, int height, const relief_job *job,
                            relief_error *error)
{
    for (mipmap->level_count = 0;; width = (width + 1) / 2, height = (height + 1) / 2) {
        relief_grid *level = &mipmap->levels[mipmap->level_count++];
        level->width = width;
        level->height = height;
        if (mipmap->lean && mipmap->level_count == 2 && (width > 1 || height > 1))
            continue;
        if (level != mipmap->levels || !mipmap->borrowed)
            level->values = relief_job_allocate(job, (size_t)width * (size_t)height,
                                                mipmap->floats ? sizeof(float) : 1, error);
        if (!level->values || (width == 1 && height == 1))
            return level->values;
    }
}

void relief_mipmap_release(relief_mipmap *mipmap)
{
    for (int k = mipmap->borrowed; k < mipmap->level_count; k++)
        relief_free(mipmap->levels[k].values);
    *mipmap = (relief_mipmap){0};
}

typedef struct halving {
    const relief_mipmap *mipmap;
    int level;
    const relief_job *job;
} halving;

static void halve_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const halving *work = context;
    RELIEF_PICK_KERNEL(work->job, relief_mipmap_halve)(work->mipmap, work->level, first, end);
}

void relief_mipmap_reduce(relief_mipmap *mipmap, const relief_job *job)
{
    for (halving work = {mipmap, 1, job}; work.level < mipmap->level_count; work.level++) {
        const relief_grid *level = &mipmap->levels[work.level];
        if (level->values)
            relief_parallel_rows(job, NULL, level->width, level->height, halve_rows, &work, NULL);
    }
}

typedef struct extraction {
    const relief_image *image;
    int channel, alpha; /* Places in a pixel; negative for a constant 255. */
    uint8_t *out;
} extraction;

static void extract_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const extraction work = *(const extraction *)context;
    const relief_image image = *work.image;
    for (int row = first; row < end; row++) {
        const uint8_t *pixel = relief_image_row(&image, image.height - 1 - row);
        uint8_t *out = work.out + (size_t)row * (size_t)image.width;
        for (int i = 0; i < image.width; i++, pixel += image.channels) {
            unsigned value = work.channel < 0 ? 255 : pixel[work.channel];
            out[i] = work.alpha < 0 ? value : (value * pixel[work.alpha] + 127) / 255;
        }
    }
}

bool relief_mipmap_from_image(relief_mipmap *mipmap, const relief_image *image, int channel,
                              bool weighted, const relief_job *job, relief_error *error)
{
    if (image->type != RELIEF_PIXEL_U8)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a look's images must have 8 bits");
    if (!relief_mipmap_allocate(mipmap, image->width, image->height, job, error))
        return false;
    int alpha = image->channels % 2 == 0 ? image->channels - 1 : -1;
    int color = image->channels < 3 ? 0 : channel;
    extraction work = {image, channel == 3 ? alpha : color, weighted && channel != 3 ? alpha : -1,
                       mipmap->levels[0].values};
    if (!relief_parallel_rows(job, "preparing an image", image->width, image->height, extract_rows,
                              &work, error))
        return false;
    relief_mipmap_reduce(mipmap, job);
    return true;
}
