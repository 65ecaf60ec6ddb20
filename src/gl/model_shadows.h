/* The shadows of a host's models: a map of their depth as the sun sees it, which the host draws. */
#ifndef RELIEF_GL_MODEL_SHADOWS_H
#define RELIEF_GL_MODEL_SHADOWS_H

#include "gl/state.h"

/* Starts zeroed. */
struct relief_model_shadows {
    enum { MODELS_ABSENT, MODELS_DRAWING, MODELS_DRAWN } stage;
    GLuint depths, framebuffer;
    int size;     /* Texels a side. */
    double texel; /* Metres. */
    /* A point p lies in the map, and at a depth, of 0.5 + (p - center) · each of these. */
    relief_vec3 center, axes[3];
    relief_gl_state saved; /* The host's, while it draws. */
};

/* Goes after the atmosphere, and before the piece of a program that reads them. */
extern const char relief_model_shadows_glsl[];

/* Where a point lies in the map, and its depth there: each from 0 to 1 if the map holds it. */
relief_vec3 relief_model_shadows_locate(const relief_model_shadows *shadows, relief_vec3 point);

/* The same as a matrix, for metres from the eye. It puts all off the map if the frame has none. */
void relief_model_shadows_matrix(const relief_frame *frame, float matrix[16]);

/* Binds the frame's, if it has any, for the current program. */
void relief_model_shadows_use(const relief_frame *frame, GLuint program, relief_texture_unit unit);

void relief_model_shadows_release(relief_model_shadows *shadows);

#endif
