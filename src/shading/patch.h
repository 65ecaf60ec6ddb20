/* The unit of shading: a small square of points on the map, with one plane of floats a quantity. */
#ifndef RELIEF_SHADING_PATCH_H
#define RELIEF_SHADING_PATCH_H

#include "shading/formulas.h"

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

#endif
