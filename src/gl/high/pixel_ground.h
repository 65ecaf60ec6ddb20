/* The ground at `high` quality: a shader colors and lights each pixel from the painter's rules. */
#ifndef RELIEF_GL_HIGH_PIXEL_GROUND_H
#define RELIEF_GL_HIGH_PIXEL_GROUND_H

#include "gl/drape.h"
#include "gl/high/deferred.h"
#include "gl/high/height_tiles.h"
#include "gl/high/look_block.h"
#include "gl/high/sun_shadows.h"

enum { KEPT_PROGRAMS = 8, GROUND_DEFINES_SIZE = LOOK_DEFINES_SIZE + 256 };

/* Starts zeroed. */
typedef struct relief_pixel_ground {
    relief_height_tiles tiles;
    relief_look_textures textures;
    relief_look_block block;
    relief_sun_shadows shadows;
    relief_deferred deferred;
    /* A program is compiled for the parts that a look has. The latest few are kept. */
    struct {
        GLuint name;
        char defines[GROUND_DEFINES_SIZE];
    } programs[KEPT_PROGRAMS];
    int next_program;
    GLuint program; /* The frame's. */
} relief_pixel_ground;

bool relief_pixel_ground_prepare(relief_pixel_ground *ground, relief_drape *drape,
                                 const relief_frame *frame, bool *settled, relief_error *error);
bool relief_pixel_ground_draw(relief_pixel_ground *ground, const relief_drape *drape,
                              const relief_frame *frame, relief_error *error);
void relief_pixel_ground_release(relief_pixel_ground *ground);

#endif
