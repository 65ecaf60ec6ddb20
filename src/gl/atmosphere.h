/* The light and haze that every program shares: see shaders/atmosphere.glsl. */
#ifndef RELIEF_GL_ATMOSPHERE_H
#define RELIEF_GL_ATMOSPHERE_H

#include "gl/frame.h"

extern const char relief_dialect_glsl[], relief_srgb_glsl[], relief_formulas_glsl[];
extern const char relief_atmosphere_glsl[];

/* These go before a program's own piece. */
#define RELIEF_ATMOSPHERE_PIECES                                                                   \
    relief_dialect_glsl, relief_srgb_glsl, relief_formulas_glsl, relief_atmosphere_glsl

/* relief_program_use for a program that has those pieces. */
void relief_atmosphere_use(GLuint program, const relief_frame *frame);

/* Toward a point z metres above the eye, clearness × max(at_eye + thinning × z, 1) metres of air
 * hide a third of it. */
typedef struct relief_haze {
    float clearness, at_eye, thinning;
} relief_haze;

relief_haze relief_atmosphere_haze(const relief_frame *frame);

/* Whether the eye is under water, where the air is murk. */
bool relief_atmosphere_submerged(const relief_frame *frame);

/* The shown color of the haze or the murk, and its glow toward the sun. */
void relief_atmosphere_horizon(const relief_frame *frame, float shown[4]);

/* A linear color as the shaders' "shown" one. */
void relief_atmosphere_show(const float linear[3], float shown[3]);

/* Compiles `defines`, the atmosphere and `source` into a program, unless it is there already. */
bool relief_atmosphere_compile(GLuint *program, const char *defines, const char *source,
                               relief_error *error);

#endif
