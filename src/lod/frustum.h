/* What a view can see of upright boxes, and how finely. Positions are metres from the eye. */
#ifndef RELIEF_LOD_FRUSTUM_H
#define RELIEF_LOD_FRUSTUM_H

#include "base/scalar.h"

#include <relief/lod.h>

#include <math.h>

enum {
    RELIEF_FRUSTUM_PLANES = 5,
    RELIEF_ALL_PLANES = (1 << RELIEF_FRUSTUM_PLANES) - 1,
    RELIEF_HIDDEN = -1
};

typedef struct relief_frustum {
    /* Positive inside: left, right, bottom, top, and last the depth along the view axis. */
    float planes[RELIEF_FRUSTUM_PLANES][4];
    float least_cosine; /* Between the view axis and a ray of the picture. */
    bool ortho;
    float curvature; /* See relief_view_curvature. */
    float farthest;  /* No ground shows beyond so many metres on the map; or INFINITY. */
} relief_frustum;

typedef struct relief_bounds {
    float middle[3], half[3];
} relief_bounds;

RELIEF_BEGIN_API

/* It is a pixel wider than the picture all round. */
relief_frustum relief_view_frustum(const relief_view *view);

/* The same, with the curve and the limit that the options give on that terrain. */
relief_frustum relief_lod_frustum(const relief_terrain *terrain, const relief_view *view,
                                  const relief_lod_options *options);

/* Fails unless the view and the options make sense. */
bool relief_lod_check(const relief_view *view, const relief_lod_options *options,
                      relief_error *error);

/* The vertical error allowed at a metre of depth; in a parallel view, at any depth. */
double relief_lod_tolerance(const relief_view *view, const relief_lod_options *options);

RELIEF_END_API

static inline relief_bounds relief_bounds_from_eye(relief_box box, relief_vec3 eye)
{
    return (relief_bounds){{(float)((box.low.x + box.high.x) / 2 - eye.x),
                            (float)((box.low.y + box.high.y) / 2 - eye.y),
                            (float)((box.low.z + box.high.z) / 2 - eye.z)},
                           {(float)((box.high.x - box.low.x) / 2),
                            (float)((box.high.y - box.low.y) / 2),
                            (float)((box.high.z - box.low.z) / 2)}};
}

/* The square of the distance on the map to the nearest point, or with `side` 1, to the farthest. */
static inline float relief_bounds_level_square(const relief_bounds *bounds, float side)
{
    float x = relief_maxf(fabsf(bounds->middle[0]) + side * bounds->half[0], 0);
    float y = relief_maxf(fabsf(bounds->middle[1]) + side * bounds->half[1], 0);
    return x * x + y * y;
}

/* Around a box as it is drawn, once it has fallen with the earth's curve. */
static inline relief_bounds relief_bounds_fallen(relief_box box, relief_vec3 eye, float curvature)
{
    relief_bounds bounds = relief_bounds_from_eye(box, eye);
    if (curvature > 0) {
        float least = curvature * relief_bounds_level_square(&bounds, -1);
        float most = curvature * relief_bounds_level_square(&bounds, 1);
        bounds.middle[2] -= (least + most) / 2;
        bounds.half[2] += (most - least) / 2;
    }
    return bounds;
}

static inline bool relief_bounds_are_beyond(const relief_bounds *bounds, float farthest)
{
    return relief_bounds_level_square(bounds, -1) > farthest * farthest;
}

/* A plane's value at the middle of the bounds, and the most that it differs elsewhere in them. */
static inline float relief_plane_middle(const float plane[4], const relief_bounds *bounds)
{
    const float *middle = bounds->middle;
    return plane[0] * middle[0] + plane[1] * middle[1] + plane[2] * middle[2] + plane[3];
}

static inline float relief_plane_spread(const float plane[4], const relief_bounds *bounds)
{
    const float *half = bounds->half;
    return fabsf(plane[0]) * half[0] + fabsf(plane[1]) * half[1] + fabsf(plane[2]) * half[2];
}

/* Which of the `planes` the bounds still cross, or RELIEF_HIDDEN if they are outside one. */
static inline int relief_frustum_clip(const relief_frustum *frustum, const relief_bounds *bounds,
                                      int planes)
{
    for (int left = planes; left; left &= left - 1) {
        int which = __builtin_ctz((unsigned)left);
        float middle = relief_plane_middle(frustum->planes[which], bounds);
        float spread = relief_plane_spread(frustum->planes[which], bounds);
        if (middle < -spread)
            return RELIEF_HIDDEN;
        if (middle > spread)
            planes &= ~(1 << which);
    }
    return planes;
}

/* From the eye to the nearest point. */
static inline float relief_bounds_distance(const relief_bounds *bounds)
{
    float squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = relief_maxf(fabsf(bounds->middle[axis]) - bounds->half[axis], 0);
        squared += gap * gap;
    }
    return sqrtf(squared);
}

/* The least and the most depth of what the picture shows of the bounds. In a parallel view all is
 * seen as at a depth of one. */
static inline relief_span relief_frustum_depths(const relief_frustum *frustum,
                                                const relief_bounds *bounds)
{
    if (frustum->ortho)
        return (relief_span){1, 1};
    const float *depth = frustum->planes[RELIEF_FRUSTUM_PLANES - 1];
    float middle = relief_plane_middle(depth, bounds);
    float spread = relief_plane_spread(depth, bounds);
    return (relief_span){
        relief_maxf(middle - spread, relief_bounds_distance(bounds) * frustum->least_cosine),
        middle + spread};
}

#endif
