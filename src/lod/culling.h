/* What one view can see: its frustum, and the horizon of what has been drawn so far (Lloyd and
 * Egbert, "Horizon Occlusion Culling for Real-time Rendering of Hierarchical Terrains").
 *
 * Positions are true ones, in floats and metres from the eye. The horizon lives in a level camera
 * that faces the same way, where verticals stay vertical: for each column, the slope below which
 * all is hidden. */
#ifndef RELIEF_LOD_CULLING_H
#define RELIEF_LOD_CULLING_H

#include "lod/frustum.h"

enum { RELIEF_STRIPS = 4, RELIEF_HORIZON_COLUMNS = 640, RELIEF_HORIZON_RINGS = 48 };

typedef struct relief_point {
    float x, y, z;
    float nearness; /* 1 / its level distance ahead; 0 if it is not ahead, or with no horizon. */
    float column;
    float fall; /* It is drawn this much lower. */
} relief_point;

typedef struct relief_culling {
    relief_vec3 origin;
    float planes[RELIEF_FRUSTUM_PLANES][4]; /* Positive inside. */
    float eye[4];                           /* Homogeneous: at infinity for a parallel view. */
    float water;                            /* -INFINITY for none. */
    float curvature, farthest;              /* The frustum's. */
    bool is_distant;                        /* One of those two counts. */

    /* Threads take upright strips of the picture. These planes part them. */
    float partings[RELIEF_STRIPS - 1][4];
    int strip, parting_count;

    float ahead[2], columns_along[2]; /* Zero with no horizon. */
    float margin;                     /* Slope that covers the rasterizer's rounding. */
    float horizon[RELIEF_HORIZON_COLUMNS];
    /* The same for what is nearer than each of a series of distances, two to an octave. */
    float rings[RELIEF_HORIZON_RINGS][RELIEF_HORIZON_COLUMNS];
} relief_culling;

/* `occlude` says that the ground is a closed surface with the eye outside it. */
void relief_culling_begin(relief_culling *culling, const relief_view *view,
                          const relief_frustum *frustum, double water, bool occlude);

/* Narrows the frustum to one of RELIEF_STRIPS strips. */
void relief_culling_narrow(relief_culling *culling, const relief_view *view, int strip);

/* Widens it by the strip on its right, and takes in that one's horizon. */
void relief_culling_join(relief_culling *culling, const relief_culling *next);

/* Call after the last occluder, before relief_culling_sees. */
void relief_culling_end(relief_culling *culling);

bool relief_culling_sees(const relief_culling *culling, relief_box box);

static inline relief_point relief_culling_point(const relief_culling *culling, float x, float y,
                                                float z)
{
    float ahead = x * culling->ahead[0] + y * culling->ahead[1];
    float nearness = ahead > 1e-3F ? 1 / ahead : 0;
    float column = (x * culling->columns_along[0] + y * culling->columns_along[1]) * nearness;
    return (relief_point){x, y, z, nearness, column, culling->curvature * (x * x + y * y)};
}

static inline float relief_point_drawn_z(const relief_point *at)
{
    return at->z - at->fall;
}

/* Whether the eye is to the left of the line from `a` through `b`, on the map. */
static inline bool relief_culling_left_of(const relief_culling *culling, const relief_point *a,
                                          const relief_point *b)
{
    return (b->x - a->x) * (culling->eye[1] - culling->eye[3] * a->y) >
           (b->y - a->y) * (culling->eye[0] - culling->eye[3] * a->x);
}

/* Below 0 if the point is in a strip further left, above 0 if in one further right. */
static inline int relief_culling_compare_strip(const relief_culling *culling,
                                               const relief_point *at)
{
    int strip = 0;
    for (; strip < culling->parting_count; strip++) {
        const float *plane = culling->partings[strip];
        if (plane[0] * at->x + plane[1] * at->y + plane[2] * relief_point_drawn_z(at) + plane[3] <
            0)
            break;
    }
    return strip - culling->strip;
}

/* A convex outline on the map, whose ground is within `slack` of the plane through its corners. */
typedef struct relief_prism {
    const relief_point *corners[4];
    int count;
    float slack;
    float floor; /* If it has a solid side in view, that side's foot; else INFINITY. */
} relief_prism;

/* Which of the `planes` the prism still crosses, or RELIEF_HIDDEN if it is outside one. Its top is
 * no lower than `water`. */
int relief_culling_clip(const relief_culling *culling, const relief_prism *prism, float water,
                        int planes);

/* Whether the prism lies under a horizon. */
static inline bool relief_culling_under(const float *horizon, const relief_prism *prism,
                                        float water)
{
    float left = INFINITY;
    float right = -INFINITY;
    float top = -INFINITY;
    float least_nearness = INFINITY;
    for (int k = 0; k < prism->count; k++) {
        const relief_point *corner = prism->corners[k];
        left = relief_minf(corner->column, left);
        right = relief_maxf(corner->column, right);
        top = relief_maxf(relief_maxf(corner->z + prism->slack, water) * corner->nearness, top);
        least_nearness = relief_minf(corner->nearness, least_nearness);
    }
    if (least_nearness == 0)
        return false;
    int last = (int)relief_clampf(right, 0, RELIEF_HORIZON_COLUMNS - 1);
    for (int k = (int)relief_clampf(left, 0, RELIEF_HORIZON_COLUMNS - 1); k <= last; k++)
        if (top >= horizon[k])
            return false;
    return true;
}

/* relief_culling_cull under any horizon, or none for NULL, and for ground that curves or ends. */
int relief_culling_cull_distant(const relief_culling *culling, const float *horizon,
                                const relief_prism *prism, int planes);

/* The same as relief_culling_clip, but also RELIEF_HIDDEN under the horizon, or too far. */
static inline int relief_culling_cull(const relief_culling *culling, const relief_prism *prism,
                                      int planes)
{
    const relief_point *corner = prism->corners[0];
    if (culling->is_distant &&
        (culling->curvature > 0 ||
         corner->x * corner->x + corner->y * corner->y > culling->farthest * culling->farthest))
        return relief_culling_cull_distant(culling, culling->horizon, prism, planes);
    if (relief_culling_under(culling->horizon, prism, culling->water))
        return RELIEF_HIDDEN;
    return planes ? relief_culling_clip(culling, prism, culling->water, planes) : 0;
}

/* Raises the horizon by a triangle that is nearer than all that follows in its columns. */
void relief_culling_occlude(relief_culling *culling, const relief_point *a, const relief_point *b,
                            const relief_point *c);

#endif
