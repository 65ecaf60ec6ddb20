// What every program starts with.

// C's names, so that srgb.glsl and formulas.glsl compile as GLSL.
#define FORMULA
#define sqrtf sqrt
#define fabsf abs
#define relief_minf min
#define relief_maxf max
#define relief_clampf clamp
#define relief_mixf mix

#ifdef VERTEX
// Of one triangle that covers the viewport.
vec4 screen_corner()
{
    return vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
#endif
