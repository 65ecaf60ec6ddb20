/* Passes that draw into a texture, in the middle of a frame. */
#ifndef RELIEF_GL_OFFSCREEN_H
#define RELIEF_GL_OFFSCREEN_H

#include "gl/frame.h"

/* Starts zeroed. */
typedef struct relief_offscreen {
    GLuint array; /* With no attributes. */
    GLint framebuffer, viewport[4];
    GLboolean scissor;
} relief_offscreen;

/* Keeps the frame's framebuffer, viewport and scissor, and sets a viewport of that size. */
void relief_offscreen_begin(relief_offscreen *passes, int width, int height);
void relief_offscreen_end(const relief_offscreen *passes);

/* Binds the framebuffer that draws into a texture, making it first if need be. */
void relief_offscreen_target(GLuint *framebuffer, GLuint texture);

/* Covers the viewport with the current program, whose vertex stage has screen_corner. */
void relief_offscreen_fill(const relief_offscreen *passes);

void relief_offscreen_release(relief_offscreen *passes);

#endif
