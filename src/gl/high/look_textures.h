/* The painter's patterns, and its layers' images and masks, as texture arrays. */
#ifndef RELIEF_GL_HIGH_LOOK_TEXTURES_H
#define RELIEF_GL_HIGH_LOOK_TEXTURES_H

#include "gl/frame.h"
#include "shading/ground_painter.h"

enum { PATTERN_TEXELS = 512 /* Along each side, whatever the pattern's own size. */ };

/* Starts zeroed. */
typedef struct relief_look_textures {
    GLuint patterns, images, masks;
    bool current;
    uint32_t revision;
    int image_texels;                    /* Along each side. */
    int image_layers[RELIEF_MAX_LAYERS]; /* Of each rule, or -1. */
    int mask_layer, splat_layer;         /* The first of two in `masks`, or -1. */
} relief_look_textures;

bool relief_look_textures_prepare(relief_look_textures *textures, const relief_painter *painter,
                                  const relief_frame *frame, relief_error *error);
void relief_look_textures_use(const relief_look_textures *textures);
void relief_look_textures_release(relief_look_textures *textures);

#endif
