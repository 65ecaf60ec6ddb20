/* The painter's fitted rules as data for the shader: a uniform block, and the defines that say
 * which parts of it count. */
#ifndef RELIEF_GL_HIGH_LOOK_BLOCK_H
#define RELIEF_GL_HIGH_LOOK_BLOCK_H

#include "gl/high/look_textures.h"

enum { LOOK_DEFINES_SIZE = 1024 };

/* Starts zeroed. */
typedef struct relief_look_block {
    GLuint buffer;
    /* Patterns are placed from this point near the eye, so that floats stay fine enough. */
    relief_vec3 anchor;
    uint32_t revision;
    int rule_count;
    double water;
    char defines[LOOK_DEFINES_SIZE];
} relief_look_block;

/* Fills it in again if the look has changed, or the eye has gone far. */
void relief_look_block_prepare(relief_look_block *block, const relief_painter *painter,
                               const relief_look_textures *textures, const relief_frame *frame);

void relief_look_block_use(const relief_look_block *block, const relief_frame *frame,
                           GLuint program);
void relief_look_block_release(relief_look_block *block);

#endif
