/* The ground's painted tiles as textures, and the programs that draw from them. */
#ifndef RELIEF_GL_TILES_H
#define RELIEF_GL_TILES_H

#include <relief/ground.h>

#include "gl/batches.h"

/* Starts zeroed. */
typedef struct relief_tiles {
    relief_ground *ground; /* Made by the first frame that needs it. */
    GLuint atlas, pages;
    GLint multisampled; /* Whether this frame's framebuffer is. */

    GLuint programs[4 * FRAME_VARIANTS * BATCH_KINDS]; /* For each, by levels, water and variant. */
    relief_batches batches;
} relief_tiles;

/* Forgets the ground, as when its heights have changed. */
void relief_tiles_reset(relief_tiles *tiles);
void relief_tiles_release(relief_tiles *tiles);

bool relief_tiles_prepare(relief_tiles *tiles, const relief_frame *frame, const relief_job *job,
                          bool *settled, relief_error *error);
bool relief_tiles_draw(relief_tiles *tiles, const relief_frame *frame, relief_stream *stream,
                       relief_error *error);

#endif
