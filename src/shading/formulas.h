/* The look's arithmetic, from a source that the shaders compile too. */
#ifndef RELIEF_SHADING_FORMULAS_H
#define RELIEF_SHADING_FORMULAS_H

#include "base/scalar.h"
#include "base/srgb.h"

typedef struct relief_flood relief_flood;
typedef struct relief_lean relief_lean;

#include "shading/formulas.glsl"

#endif
