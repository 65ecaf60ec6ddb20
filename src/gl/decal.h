/* An opaque, unlit texture needs no painting: it is drawn straight from the image. */
#ifndef RELIEF_GL_DECAL_H
#define RELIEF_GL_DECAL_H

#include "gl/stream.h"

/* Starts zeroed. */
typedef struct relief_decal {
    bool active;         /* The look can be drawn this way. */
    relief_image source; /* What was last looked at. */
    bool opaque;
    bool own_taps; /* In this frame the shader filters along the view, in place of the driver. */
    GLuint texture;
    GLuint programs[4]; /* 1 for haze, plus 2 for own taps. */
    unsigned revision;  /* The look's, when the source was loaded. */
} relief_decal;

void relief_decal_release(relief_decal *decal);

bool relief_decal_set_look(relief_decal *decal, const relief_look *look, relief_error *error);
bool relief_decal_prepare(relief_decal *decal, const relief_frame *frame, relief_error *error);
bool relief_decal_draw(const relief_decal *decal, const relief_frame *frame, relief_stream *stream,
                       relief_error *error);

#endif
