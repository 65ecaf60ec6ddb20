/* A draped image that need not fit in memory. relief_texture_open in dataset.h makes one of a file.
 */
#ifndef RELIEF_TEXTURE_H
#define RELIEF_TEXTURE_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

#define RELIEF_MAX_TEXTURE_SIDE (1 << 21)
#define RELIEF_LEAST_TEXTURE_MEMORY                                                                \
    50.0 /* Megabytes. A stream takes them even if it is given less. */

/* Pixels that come a rectangle at a time. Members that you do not set must be zero. */
typedef struct relief_texture_source {
    int width, height; /* Each from 1 to RELIEF_MAX_TEXTURE_SIDE. */
    bool opaque;       /* No alpha is below 255, which spares the ground's own colors. */

    /* Fills `pixels` for a rectangle of a level, the southern row first; or fills `error` and
     * returns false. A pixel is sRGB times alpha, then alpha, a byte each. Pixel (a, b) of a level
     * is the mean of the square of 2^level a side that starts (a << level, b << level) from the
     * south-west corner. So a level's sides are half the last one's, rounded up, down to one pixel.
     * Several threads may call this at once. */
    bool (*read)(void *context, int level, relief_rect rect, uint8_t *pixels, relief_error *error);
    void (*close)(void *context); /* Called last of all. May be NULL. */
    void *context;

    uint64_t reserved[16];
} relief_texture_source;

/* For a look's `streamed_texture`. It reads the source only where it is seen or baked, on threads
 * of its own too. It and one view of it keep about `megabytes`. It closes the
 * source when it is destroyed, or at once if it fails. */
relief_streamed_texture *relief_texture_stream(const relief_texture_source *source,
                                               double megabytes, const relief_job *job,
                                               relief_error *error);

/* No look in use may have it. Each view that drew it must be gone, or have drawn another since. */
void relief_streamed_texture_destroy(relief_streamed_texture *texture);

const relief_texture_source *relief_streamed_texture_source(const relief_streamed_texture *texture);

/* Where the source fails, a view shows coarser pixels and gives a note, and baking fails. This
 * fails with the first such error, if there has been one. */
bool relief_streamed_texture_check(relief_streamed_texture *texture, relief_error *error);

RELIEF_END_API

#endif
