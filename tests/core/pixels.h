#ifndef TESTS_PIXELS_H
#define TESTS_PIXELS_H

#include <relief/image.h>

/* One channel of an 8-bit or float map, at column i and row j from the south. */
static inline float value_at(const relief_image *image, int i, int j, int channel)
{
    const void *row = relief_image_row(image, image->height - 1 - j);
    int at = i * image->channels + channel;
    return image->type == RELIEF_PIXEL_F32 ? ((const float *)row)[at]
                                           : (float)((const uint8_t *)row)[at];
}

#endif
