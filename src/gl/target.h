/* An off-screen framebuffer, with float depth, and color of 8 bits or, if linear, of half floats.
 */
#ifndef RELIEF_GL_TARGET_H
#define RELIEF_GL_TARGET_H

#include "gl/frame.h"

/* Starts zeroed. */
typedef struct relief_target {
    GLuint framebuffer, color, depth;
    int width, height;
    bool linear;
} relief_target;

/* Binds it for drawing and reading, at least that large. `samples` is 0 without anti-aliasing, and
 * the same on every call; it gets fewer if the driver has no more. */
bool relief_target_bind(relief_target *target, int width, int height, int samples, bool linear,
                        relief_error *error);

/* Copies the color of its lower left corner to a framebuffer, which it leaves bound. */
void relief_target_copy(const relief_target *target, GLuint framebuffer, int width, int height);

void relief_target_release(relief_target *target);

#endif
