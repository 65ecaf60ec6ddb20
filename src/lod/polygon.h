/* Trimming a triangle at the map's borders and at the shore. */
#ifndef RELIEF_LOD_POLYGON_H
#define RELIEF_LOD_POLYGON_H

#include "lod/builder.h"

enum { RELIEF_MOST_CORNERS = 6 };

static inline float relief_corner_coordinate(const relief_lod_corner *corner, int axis)
{
    return axis == 0 ? corner->at.x : axis == 1 ? corner->at.y : corner->at.z;
}

typedef struct relief_polygon {
    relief_lod_corner corners[RELIEF_MOST_CORNERS];
    int count;
} relief_polygon;

/* Always computed from the lower end, so that both triangles on an edge get the same bits. */
static inline relief_lod_corner relief_edge_crossing(const relief_lod_corner *low,
                                                     const relief_lod_corner *high, int axis,
                                                     float limit)
{
    float t = (limit - relief_corner_coordinate(low, axis)) /
              (relief_corner_coordinate(high, axis) - relief_corner_coordinate(low, axis));
    float at[3];
    for (int k = 0; k < 3; k++)
        at[k] = k == axis ? limit
                          : relief_mixf(relief_corner_coordinate(low, k),
                                        relief_corner_coordinate(high, k), t);
    return (relief_lod_corner){.at = {.x = at[0], .y = at[1], .z = at[2]},
                               .i = low->i + high->i,
                               .j = -(low->j + high->j),
                               .index = RELIEF_NO_INDEX,
                               .level = relief_mixf(low->level, high->level, t)};
}

/* The part where the coordinate is at most `limit`, or at least that if `sign` is -1. */
static inline relief_polygon relief_polygon_cut(const relief_polygon *whole, int axis, float limit,
                                                float sign)
{
    relief_polygon part = {.count = 0};
    for (int k = 0; k < whole->count && part.count < RELIEF_MOST_CORNERS; k++) {
        const relief_lod_corner *from = &whole->corners[k];
        const relief_lod_corner *to = &whole->corners[(k + 1) % whole->count];
        float before = relief_corner_coordinate(from, axis);
        float after = relief_corner_coordinate(to, axis);
        if (sign * before <= sign * limit)
            part.corners[part.count++] = *from;
        if (relief_minf(before, after) < limit && limit < relief_maxf(before, after) &&
            part.count < RELIEF_MOST_CORNERS)
            part.corners[part.count++] = before < after
                                             ? relief_edge_crossing(from, to, axis, limit)
                                             : relief_edge_crossing(to, from, axis, limit);
    }
    return part;
}

#endif
