/* Rectangles of heights, each with its southern row first. An empty one is all 0. */
#ifndef RELIEF_IO_WINDOWS_H
#define RELIEF_IO_WINDOWS_H

#include "terrain/rect.h"

/* Fills `heights` for a rectangle that lies on the grid. */
typedef bool relief_window_fn(void *context, relief_rect rect, float *heights, relief_error *error);

static inline size_t relief_window_samples(relief_rect rect)
{
    return (size_t)rect.width * (size_t)rect.height;
}

static inline relief_rect relief_window_overlap(relief_rect a, relief_rect b)
{
    int west = relief_maxi(a.column, b.column);
    int south = relief_maxi(a.row, b.row);
    int east = relief_mini(a.column + a.width, b.column + b.width);
    int north = relief_mini(a.row + a.height, b.row + b.height);
    return east > west && north > south ? (relief_rect){west, south, east - west, north - south}
                                        : (relief_rect){0};
}

/* The least that holds both. */
static inline relief_rect relief_window_around(relief_rect a, relief_rect b)
{
    if (a.width == 0 || b.width == 0)
        return a.width == 0 ? b : a;
    int west = relief_mini(a.column, b.column);
    int south = relief_mini(a.row, b.row);
    return (relief_rect){west, south, relief_maxi(a.column + a.width, b.column + b.width) - west,
                         relief_maxi(a.row + a.height, b.row + b.height) - south};
}

static inline void relief_heights_set(float *heights, size_t count, float height)
{
    for (size_t k = 0; k < count; k++)
        heights[k] = height;
}

static inline bool relief_heights_have_voids(const float *heights, size_t count)
{
    int any = 0;
#pragma omp simd reduction(| : any)
    for (size_t k = 0; k < count; k++)
        any |= isnan(heights[k]) ? 1 : 0;
    return any;
}

static inline void relief_voids_set(float *heights, size_t count, float height)
{
    for (size_t k = 0; k < count; k++)
        heights[k] = isnan(heights[k]) ? height : heights[k];
}

#endif
