/* The light and haze that every program shares: see shaders/atmosphere.glsl. */
#ifndef RELIEF_GL_ATMOSPHERE_H
#define RELIEF_GL_ATMOSPHERE_H

#include "gl/frame.h"

extern const char relief_dialect_glsl[], relief_srgb_glsl[], relief_formulas_glsl[];
extern const char relief_atmosphere_glsl[];

/* These go before a program's own piece. */
#define RELIEF_ATMOSPHERE_PIECES                                                                   \
    relief_dialect_glsl, relief_srgb_glsl, relief_formulas_glsl, relief_atmosphere_glsl

/* Sets the frame's `light`, `air` and `submerged`, from its view and its look. */
void relief_atmosphere_find(relief_frame *frame);

/* Sends the frame's air to that uniform of the current program. */
void relief_atmosphere_send(const relief_frame *frame, GLint location);

/* relief_program_use for a program that has those pieces. */
void relief_atmosphere_use(GLuint program, const relief_frame *frame);

/* Turns an sRGB color into what the frame writes for it, as the shaders' `emit` does. */
void relief_atmosphere_emit(const relief_frame *frame, float color[3]);

/* A linear color as the shaders' "shown" one. */
void relief_atmosphere_show(const float linear[3], float shown[3]);

/* Compiles `defines`, the atmosphere and `source` into a program, unless it is there already. */
bool relief_atmosphere_compile(GLuint *program, const char *defines, const char *source,
                               relief_error *error);

#endif
