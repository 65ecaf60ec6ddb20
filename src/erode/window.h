/* Copies of part of a grid, with a rule for what lies beyond its edges. Kernels that work on a
 * window need no cases for the edges, and stay in the cache. */
#ifndef RELIEF_ERODE_WINDOW_H
#define RELIEF_ERODE_WINDOW_H

#include <relief/field.h>

typedef enum relief_beyond {
    RELIEF_BEYOND_WRAP,   /* The other side of the grid. */
    RELIEF_BEYOND_MIRROR, /* A mirror image, with which nothing is traded. */
    RELIEF_BEYOND_LEVEL,  /* The edge's value. */
    RELIEF_BEYOND_SLOPE   /* The ground goes on as it came, mirrored through the edge. */
} relief_beyond;

typedef struct relief_erosion_window {
    int x, y; /* The south-west sample, which may be off the grid. */
    int width, height;
    int stride; /* Floats from one row of the copy to the next. */
} relief_erosion_window;

/* Asks for memory that will soon be used. Processors do not foresee a jump to the next row. */
static inline void relief_prefetch(const float *first, int count)
{
    for (int k = 0; k < count; k += 16)
        __builtin_prefetch(first + k, 0, 2);
}

void relief_erosion_window_read(const relief_field *field, relief_erosion_window window,
                                relief_beyond beyond, float *copy);

#endif
