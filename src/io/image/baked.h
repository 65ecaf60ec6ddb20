/* Writing a picture that is baked as its rows are asked for. */
#ifndef RELIEF_IO_IMAGE_BAKED_H
#define RELIEF_IO_IMAGE_BAKED_H

#include <relief/bake.h>

#include "io/raster/encode.h"

typedef struct relief_baked_part {
    relief_baker *baker;
    int image;
    relief_rect rect;   /* What lies beyond the image, to the north or east, repeats its edge. */
    relief_place place; /* Borrowed. */
    int channel;        /* One to take alone, counted from 1; or 0 for all. */
} relief_baked_part;

/* As relief_image_write_pending. */
bool relief_baked_write_pending(const relief_baked_part *part, const char *path,
                                relief_output *output, const relief_job *job, relief_error *error);

/* Where the rows of an image with no pixels come from. Rows count from the top. */
typedef struct relief_image_feed {
    /* Until its next call, only the rows from `first` up to `end` are asked for. */
    bool (*prepare)(void *context, int first, int end, relief_error *error);
    const void *(*row)(const void *context, int row);
    void *context;
} relief_image_feed;

/* As relief_image_write_pending. `feed` is NULL if the image has its pixels. */
bool relief_image_write_fed(const relief_image *image, const relief_image_feed *feed,
                            const char *path, relief_output *output, const relief_job *job,
                            relief_error *error);

#endif
