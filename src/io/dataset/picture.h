/* A picture that is read by windows, as a relief_texture_source is. Its file is the first on a
 * shelf, and each level of its index is a further one, whose blocks are in the shelf's entry. */
#ifndef RELIEF_IO_DATASET_PICTURE_H
#define RELIEF_IO_DATASET_PICTURE_H

#include "base/simd.h"
#include "io/dataset/shelf.h"

#include <relief/texture.h>

/* What the opening found. It holds no pointer. */
typedef struct relief_picture_facts {
    uint64_t stamp; /* Of the files. */
    double nodata;
    double white; /* As a picture reader's. */
    bool rotated, opaque;
} relief_picture_facts;

typedef struct relief_picture {
    relief_job job; /* For the calling thread alone, with no listener. */
    relief_shelf shelf;
    relief_field grid; /* Its size and place. */
    relief_lines files;
    relief_picture_facts facts;
    atomic_bool sheer; /* Some pixel that was read has been. */
} relief_picture;

/* `megabytes` is the budget of memory. */
relief_picture *relief_picture_create(const relief_job *job, double megabytes, relief_error *error);
void relief_picture_destroy(relief_picture *picture);

/* Closing the source destroys the picture. */
relief_texture_source relief_picture_source(relief_picture *picture);

/* Passes over the file, which is shelved, to set the white. */
bool relief_picture_meter(relief_picture *picture, const relief_job *job, relief_error *error);

/* Passes over it to add the index to the shelf's entry, and to set `opaque`. */
bool relief_picture_index(relief_picture *picture, const relief_job *job, relief_error *error);

/* As relief_stream_save and relief_stream_load. */
bool relief_picture_save(relief_picture *picture, const relief_job *job, relief_error *error);
bool relief_picture_load(relief_picture *picture, relief_entry *entry, void *record, size_t size);

/* Multiplies the colors of RGBA pixels by their alpha. Returns whether all are opaque. */
RELIEF_DECLARE_KERNEL(bool, relief_pixels_weigh, (uint8_t * pixels, size_t count));

/* Makes a row of a level from two of `width` pixels, as relief_mipmap_halve would. */
RELIEF_DECLARE_KERNEL(void, relief_pixels_halve,
                      (const uint32_t *south, const uint32_t *north, int width, int level,
                       uint8_t *out));

#endif
