/* A grid of one quantity with its ever coarser levels, laid on the map and sampled a patch at a
 * time. Heights, shadows, patterns and the channels of images all take this form. */
#ifndef RELIEF_SHADING_MIPMAP_H
#define RELIEF_SHADING_MIPMAP_H

#include <relief/image.h>

#include "base/simd.h"
#include "shading/patch.h"

enum { MIPMAP_LEVELS = 18 };

/* What lies past a mipmap's edges. The first three are relief_texture_wrap's. */
typedef enum relief_mipmap_edge {
    EDGE_REPEAT,
    EDGE_CLAMP,
    EDGE_MIRROR,

    EDGE_SLOPE /* Values go on as they were going. */
} relief_mipmap_edge;

typedef enum relief_mipmap_filter {
    FILTER_LINEAR,
    FILTER_NEAREST,
    FILTER_CUBIC /* Through the values when they are near, and ever smoother as they spread. */
} relief_mipmap_filter;

typedef struct relief_grid {
    int width, height;
    void *values; /* The southern row first. */
} relief_grid;

typedef struct relief_mipmap {
    bool floats;   /* Otherwise bytes. */
    bool borrowed; /* The first level is not the mipmap's to free. */
    bool lean;     /* For floats: the second level has no values, and is averaged as it is read. */
    relief_mipmap_edge edge;
    relief_mipmap_filter filter;
    double west, south;    /* The outer corner of the first value, in metres. */
    double step_x, step_y; /* Metres between the first level's values. */
    int level_count;       /* 0 for no mipmap. */
    relief_grid levels[MIPMAP_LEVELS];
} relief_mipmap;

/* Allocates every level, down to one value, but a borrowed first. Release it even on failure. */
bool relief_mipmap_allocate(relief_mipmap *mipmap, int width, int height, const relief_job *job,
                            relief_error *error);

/* Fills the levels after the first. */
void relief_mipmap_reduce(relief_mipmap *mipmap, const relief_job *job);

void relief_mipmap_release(relief_mipmap *mipmap);

/* One channel of an 8-bit image, of RGBA as if it had all four, times its alpha if `weighted`. The
 * caller has set how the mipmap lies on the map. */
bool relief_mipmap_from_image(relief_mipmap *mipmap, const relief_image *image, int channel,
                              bool weighted, const relief_job *job, relief_error *error);

/* The most values along a side that a patch reads, as a whole number of vectors. */
enum { WINDOW_SIDE = 112 };

typedef struct relief_mipmap_scratch {
    float rows[WINDOW_SIDE * WINDOW_SIDE], columns[WINDOW_SIDE * WINDOW_SIDE];
} relief_mipmap_scratch;

/* Sets `out` to the mipmap's values less `zero`, from the level that suits the patch. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_sample,
                      (const relief_mipmap *mipmap, const relief_patch *patch, float zero,
                       relief_mipmap_scratch *scratch, float *out));

/* A patch as seen from the side. */
typedef struct relief_wall {
    bool runs_north;   /* Or else east. */
    relief_patch face; /* Its x runs along the wall, and its y is the zero of the heights. */
    const float *heights, *shares;
    const bool *rows; /* Which have any share. */
} relief_wall;

/* Stands a repeating mipmap of bytes upright, and adds its values less `zero`, times the shares. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_project,
                      (const relief_mipmap *mipmap, const relief_wall *wall, float zero,
                       float *out));

/* Fills some rows of a level from the level before it. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_halve,
                      (const relief_mipmap *mipmap, int level, int first, int end));

#endif
