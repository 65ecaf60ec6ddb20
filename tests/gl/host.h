/* A host's framebuffer, matrices and depth, in each of the ways that games have them. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "studio.h"

typedef struct host {
    relief_draw_options options;
    relief_axes axes;
    enum { ORDINARY, REVERSED, REVERSED_FROM_ZERO } depth;
    int samples; /* 0 for a plain framebuffer. */
    relief_view seen;
    float view[16], projection[16];
} host;

/* Between them they have each quality under each tuning, both axes and every kind of depth. */
enum { HOST_KINDS = 4 };

/* Also sets the tuning for renderers that are made after it. */
host host_of_kind(int kind);

void host_look(host *game, relief_camera camera);

/* Binds and clears a new framebuffer with that format of color, and sets the host's depth. */
void host_begin(const host *game, GLenum format);

/* Reads it as RGBA floats, the top row first, and destroys it. The caller destroys the picture. */
relief_image *host_end(void);

void host_draw_terrain(const host *game, const studio *set);

/* The pixel that shows a point, which is z-up. */
const float *host_pixel(const host *game, const relief_image *picture, relief_vec3 point);

/* The pixels where a color differs by more than so many of 255 levels. */
int host_count_changes(const relief_image *first, const relief_image *second, double levels);

#endif
