/* The rectangles that callers give, which may pass the map's edges. */
#ifndef RELIEF_TERRAIN_RECT_H
#define RELIEF_TERRAIN_RECT_H

#include <relief/terrain.h>

#include "base/report.h"
#include "base/scalar.h"
#include "field/pyramid.h"

#include <math.h>

static inline bool relief_rect_check(relief_rect rect, relief_error *error)
{
    if (rect.width >= 0 && rect.height >= 0)
        return true;
    return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a rectangle cannot be %dx%d samples",
                       rect.width, rect.height);
}

/* The part that is on the map; all 0 if none is. */
static inline relief_rect relief_rect_clip(relief_rect rect, const relief_field *field)
{
    relief_subgrid map = relief_field_map(field);
    int west = relief_clampi(rect.column, map.west, map.east);
    int south = relief_clampi(rect.row, map.south, map.north);
    double east = fmin((double)rect.column + rect.width, map.east);
    double north = fmin((double)rect.row + rect.height, map.north);
    if (east <= west || north <= south)
        return (relief_rect){0, 0, 0, 0};
    return (relief_rect){west, south, (int)east - west, (int)north - south};
}

/* Where the map's sample (i, j) is among a rectangle's values. */
static inline size_t relief_rect_offset(relief_rect rect, int i, int j)
{
    return (size_t)(j - rect.row) * (size_t)rect.width + (size_t)(i - rect.column);
}

#endif
