/* An opaque, unlit texture needs no painting: it is drawn with one fetch of its own. */
#ifndef RELIEF_GL_DECAL_H
#define RELIEF_GL_DECAL_H

#include "gl/stream.h"

/* Starts zeroed. */
typedef struct relief_decal {
    bool active;         /* The look can be drawn this way. */
    relief_image source; /* What was last looked at. */
    bool opaque;
    GLuint texture, programs[2];
    unsigned revision; /* The look's, when the source was loaded. */
} relief_decal;

void relief_decal_release(relief_decal *decal);

bool relief_decal_set_look(relief_decal *decal, const relief_look *look, relief_error *error);
bool relief_decal_prepare(relief_decal *decal, const relief_frame *frame, relief_error *error);
bool relief_decal_draw(const relief_decal *decal, const relief_frame *frame, relief_stream *stream,
                       relief_error *error);

#endif
