/* Questions about the pixels of images. */
#ifndef RELIEF_FIELD_PIXELS_H
#define RELIEF_FIELD_PIXELS_H

#include <relief/image.h>

RELIEF_BEGIN_API

/* Whether both are the very same pixels in memory. */
bool relief_image_same(const relief_image *first, const relief_image *second);

/* Whether an 8-bit image has no alpha below 255. */
bool relief_image_is_opaque(const relief_image *image);

static inline size_t relief_pixel_bytes(const relief_image *image)
{
    return relief_image_stride(image) / (size_t)image->width;
}

/* Pixels along a level, each of which is half the last, rounded up. */
static inline int relief_level_side(int side, int level)
{
    return ((side - 1) >> level) + 1;
}

RELIEF_END_API

#endif
