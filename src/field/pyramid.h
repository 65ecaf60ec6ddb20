/* The layout of a pyramid, for the modules that walk it. */
#ifndef RELIEF_FIELD_PYRAMID_H
#define RELIEF_FIELD_PYRAMID_H

#include <relief/ray.h>

/* A block of level k is 2^(RELIEF_BLOCK_SHIFT + k) cells a side. The top level is one block. */
enum { RELIEF_BLOCK_SHIFT = 3, RELIEF_PYRAMID_LEVELS = 14 };

typedef struct relief_pyramid_level {
    int columns, rows;
    relief_span *spans; /* Over a block's samples, those on its edges included. */
} relief_pyramid_level;

struct relief_pyramid {
    const relief_field *field;
    int top;
    relief_pyramid_level levels[RELIEF_PYRAMID_LEVELS];
    size_t span_count;
    relief_span spans[];
};

static inline relief_span *relief_pyramid_block(const relief_pyramid *pyramid, int level,
                                                int column, int row)
{
    const relief_pyramid_level *blocks = &pyramid->levels[level];
    return blocks->spans + (size_t)row * (size_t)blocks->columns + column;
}

/* Follows relief_field_scale with a positive factor and no offset. */
void relief_pyramid_scale(relief_pyramid *pyramid, double factor);

void relief_pyramid_measure(relief_pyramid *pyramid);

#endif
