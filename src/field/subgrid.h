/* Rectangles of a grid's values. */
#ifndef RELIEF_FIELD_SUBGRID_H
#define RELIEF_FIELD_SUBGRID_H

#include "base/scalar.h"

#include <stdbool.h>

/* From `west` up to, but not including, `east`, and likewise northward. */
typedef struct relief_subgrid {
    int west, south, east, north;
} relief_subgrid;

static inline bool relief_subgrid_is_empty(relief_subgrid box)
{
    return box.west >= box.east || box.south >= box.north;
}

static inline double relief_subgrid_area(relief_subgrid box)
{
    return (double)(box.east - box.west) * (box.north - box.south);
}

static inline bool relief_subgrid_has(relief_subgrid box, int column, int row)
{
    return column >= box.west && column < box.east && row >= box.south && row < box.north;
}

/* What is in both. It may be empty. */
static inline relief_subgrid relief_subgrid_meet(relief_subgrid a, relief_subgrid b)
{
    return (relief_subgrid){relief_maxi(a.west, b.west), relief_maxi(a.south, b.south),
                            relief_mini(a.east, b.east), relief_mini(a.north, b.north)};
}

/* The least that holds both. */
static inline relief_subgrid relief_subgrid_join(relief_subgrid a, relief_subgrid b)
{
    if (relief_subgrid_is_empty(a) || relief_subgrid_is_empty(b))
        return relief_subgrid_is_empty(a) ? b : a;
    return (relief_subgrid){relief_mini(a.west, b.west), relief_mini(a.south, b.south),
                            relief_maxi(a.east, b.east), relief_maxi(a.north, b.north)};
}

/* Wider by `margin` on every side, within a grid of that size. */
static inline relief_subgrid relief_subgrid_widen(relief_subgrid box, int margin, int width,
                                                  int height)
{
    return (relief_subgrid){relief_maxi(box.west - margin, 0), relief_maxi(box.south - margin, 0),
                            relief_mini(box.east + margin, width),
                            relief_mini(box.north + margin, height)};
}

/* The runs of 2^shift a side that a box touches. It must not be empty. */
static inline relief_subgrid relief_subgrid_coarsen(relief_subgrid box, int shift)
{
    return (relief_subgrid){box.west >> shift, box.south >> shift, ((box.east - 1) >> shift) + 1,
                            ((box.north - 1) >> shift) + 1};
}

/* The part of a box in the `columns` × `rows` that start at (west, south), counted from there. */
static inline relief_subgrid relief_subgrid_within(relief_subgrid box, int west, int south,
                                                   int columns, int rows)
{
    return (relief_subgrid){
        relief_clampi(box.west - west, 0, columns), relief_clampi(box.south - south, 0, rows),
        relief_clampi(box.east - west, 0, columns), relief_clampi(box.north - south, 0, rows)};
}

#endif
