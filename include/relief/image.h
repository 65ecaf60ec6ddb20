/* Pixels in memory. */
#ifndef RELIEF_IMAGE_H
#define RELIEF_IMAGE_H

#include <relief/field.h>

RELIEF_BEGIN_API

typedef enum relief_pixel_type {
    RELIEF_PIXEL_U8,
    RELIEF_PIXEL_U16, /* In the machine's byte order. */
    RELIEF_PIXEL_F32
} relief_pixel_type;

/* To hand in pixels of your own, fill one in and never pass it to relief_image_destroy. */
typedef struct relief_image {
    int width, height; /* Each from 1 to RELIEF_MAX_SIDE. */
    int channels;      /* 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA. Alpha is not premultiplied. */
    relief_pixel_type type;
    void *pixels; /* The top (northern) row first, with no padding. */
    relief_place place;
} relief_image;

/* An image with no place, whose pixels the caller must set. */
relief_image *relief_image_create(int width, int height, int channels, relief_pixel_type type,
                                  relief_error *error);
void relief_image_destroy(relief_image *image);

/* Bytes from one row to the next. */
size_t relief_image_stride(const relief_image *image);

/* The pixels of a row, counted from the top. */
void *relief_image_row(const relief_image *image, int row);

RELIEF_END_API

#endif
