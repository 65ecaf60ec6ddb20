/* The sRGB curve, from a source that the shaders compile too. */
#ifndef RELIEF_BASE_SRGB_H
#define RELIEF_BASE_SRGB_H

#include <math.h>

/* Starts a function that is both C and GLSL. */
#define FORMULA static inline

#include "base/srgb.glsl"

#endif
