/* The unit of shading: a small square of points on the map, with one plane of floats a quantity. */
#ifndef RELIEF_SHADING_PATCH_H
#define RELIEF_SHADING_PATCH_H

#include "base/scalar.h"
#include "base/srgb.h"

/* Slopes are differences, so the outermost points serve only their neighbors. */
enum {
    PATCH_SIDE = 64,
    PATCH_AREA = PATCH_SIDE * PATCH_SIDE,
    PATCH_INNER = PATCH_SIDE - 2,
};

typedef struct relief_patch {
    double x, y;           /* The south-west point, in metres. */
    double step_x, step_y; /* Metres between points. */
} relief_patch;

/* The southern row first. The spare end keeps planes from falling on the same cache sets. */
typedef float relief_plane[PATCH_AREA + 80];

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `k` is a name to declare. */
#define FOR_LANES(k, count) _Pragma("omp simd") for (int k = 0; (k) < (count); (k)++)
#define FOR_POINTS(k) FOR_LANES (k, PATCH_AREA)

static inline float relief_saturate(float value)
{
    return relief_clampf(value, 0, 1);
}

/* From 0 at 0 and below to 1 at 1 and above, level at both ends. */
static inline float relief_ease(float value)
{
    return relief_smoothstepf(relief_saturate(value));
}

/* Degrees, within 0.001. Hastings, "Approximations for Digital Computers" (1955). */
static inline float relief_slope_degrees(float tangent)
{
    float t = tangent > 1 ? 1 / tangent : tangent;
    float s = t * t;
    float angle = t * (57.288102F +
                       s * (-18.924767F + s * (10.321319F + s * (-4.8777616F + s * 1.1937633F))));
    return tangent > 1 ? 90 - angle : angle;
}

#endif
