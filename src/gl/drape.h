/* The look's draped image as a texture, for the programs that have shaders/drape.glsl. */
#ifndef RELIEF_GL_DRAPE_H
#define RELIEF_GL_DRAPE_H

#include "gl/high/texture_tiles.h"

/* Starts zeroed. */
typedef struct relief_drape {
    GLuint texture;
    relief_image source; /* Of the look, whether or not it is loaded. */
    unsigned revision;
    bool opaque, loaded;
    relief_texture_tiles streamed; /* In place of the rest. */
} relief_drape;

/* Goes before a program's own piece, after relief_drape_defines. */
extern const char relief_drape_glsl[];

const char *relief_drape_defines(const relief_frame *frame);

/* Notes the look's image, which may be none. */
void relief_drape_set_look(relief_drape *drape, const relief_look *look);

/* Loads it, multiplied by its alpha, and reduced if the driver takes none so large. Of a
 * streamed one it loads what the frame needs, and clears `settled` if some is yet to come. */
bool relief_drape_prepare(relief_drape *drape, const relief_frame *frame, bool *settled,
                          relief_error *error);

/* Binds it for the current program. */
void relief_drape_use(const relief_drape *drape, const relief_frame *frame, GLuint program);

void relief_drape_release(relief_drape *drape);

#endif
