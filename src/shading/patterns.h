/* The generated, tiling reliefs that all ground is made from. */
#ifndef RELIEF_SHADING_PATTERNS_H
#define RELIEF_SHADING_PATTERNS_H

#include "shading/mipmap.h"

typedef enum relief_pattern {
    PATTERN_CLOUDS,
    PATTERN_BLADES,
    PATTERN_TUFTS,
    PATTERN_STONES,
    PATTERN_CRAGS,
    PATTERN_CROWNS,
    PATTERN_RIPPLES,
    PATTERN_COUNT
} relief_pattern;

/* Fills PATTERN_COUNT mipmaps with steps of 1. Release them even on failure. */
bool relief_patterns_create(relief_mipmap *patterns, const relief_job *job, relief_error *error);

typedef enum relief_shape {
    SHAPE_PUFF,
    SHAPE_WAVE,
    SHAPE_BLADE,
    SHAPE_DOME,
    SHAPE_SHARD
} relief_shape;

/* Many random copies of a shape. Puffs and waves add up; of the others, the highest shows. */
typedef struct relief_strew {
    relief_shape shape;
    float radius[2]; /* The least and the greatest, in texels. */
    float width;     /* As a share of the length. */
    float depth;     /* How many copies cover a texel, on average. */
    float weight;    /* In the pattern. */
} relief_strew;

/* A canvas has this margin around a pattern, for copies that hang over its edges. */
enum { CANVAS_MARGIN = 64 };

/* Adds a strew to a pattern of side × side floats. */
RELIEF_DECLARE_KERNEL(void, relief_strew_add,
                      (const relief_strew *strew, uint32_t seed, int side, float *canvas,
                       float *pattern));

/* Scales a pattern to PATTERN_MEAN and PATTERN_SPREAD. */
RELIEF_DECLARE_KERNEL(void, relief_pattern_finish, (const float *pattern, int side, uint8_t *out));

#endif
