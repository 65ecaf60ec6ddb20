/* Shading each pixel once, for a software renderer, which shades a small triangle in whole blocks
 * of pixels and so does the work of the ground's shader many times over.
 *
 * One pass stores the position at each pixel's center, and one shades those. The last draws the
 * triangles again, into the frame with its samples, and only looks their colors up. */
#ifndef RELIEF_GL_HIGH_DEFERRED_H
#define RELIEF_GL_HIGH_DEFERRED_H

#include "gl/offscreen.h"

/* Starts zeroed. */
typedef struct relief_deferred {
    GLuint positions, shaded, depth, framebuffers[2];
    GLuint programs[4]; /* For positions and for colors, from a mesh and from chunks. */
    int width, height;
    relief_offscreen passes;
} relief_deferred;

/* Draws the ground with no color of its own: each pixel gets its position. */
bool relief_deferred_draw_positions(relief_deferred *deferred, const relief_frame *frame,
                                    relief_error *error);

/* Stores the positions. The caller then makes its DEFERRED program current, and finishes. */
bool relief_deferred_begin(relief_deferred *deferred, const relief_frame *frame,
                           relief_error *error);
bool relief_deferred_finish(relief_deferred *deferred, const relief_frame *frame, GLuint program,
                            relief_error *error);

void relief_deferred_release(relief_deferred *deferred);

#endif
