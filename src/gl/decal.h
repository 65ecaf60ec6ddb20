/* The ground under an opaque, unlit draped image. It shows nothing else, so it needs no painter. */
#ifndef RELIEF_GL_DECAL_H
#define RELIEF_GL_DECAL_H

#include "gl/drape.h"

/* Starts zeroed. */
typedef struct relief_decal {
    GLuint programs[8 * FRAME_VARIANTS]; /* By haze, filter, geometry and variant. */
} relief_decal;

/* Whether the frame's look is no more than that. */
bool relief_decal_suffices(const relief_drape *drape, const relief_frame *frame);

bool relief_decal_draw(relief_decal *decal, const relief_drape *drape, const relief_frame *frame,
                       relief_error *error);
void relief_decal_release(relief_decal *decal);

#endif
