/* Images, and sources for streamed textures. */
#ifndef TESTS_TEXTURES_H
#define TESTS_TEXTURES_H

#include "support/testing.h"

#include <stdatomic.h>

/* Seeded RGBA blotches of many sizes, down to a pixel. The caller destroys it. */
relief_image *test_photo(int width, int height, bool opaque);

/* An RGBA image behind a source. It must not move. */
typedef struct test_texture {
    relief_image *levels[22]; /* Times alpha, the southern row first. */
    int level_count;
    atomic_llong pixels_read;
    atomic_bool held; /* Reads wait while it is. */
    atomic_int waiting;
    relief_rect broken; /* Reading any of these pixels of level 0 fails. */
    bool down;          /* Every read fails. */
} test_texture;

/* Closing it releases the texture, which starts zeroed. */
relief_texture_source test_texture_source(test_texture *texture, const relief_image *image);

#endif
