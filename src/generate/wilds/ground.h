/* The ground between the rivers: slopes that rise from each reach, gullies that run down them, and
 * sediment over both. Lengths and heights are in cells of the network's finest lattice. */
#ifndef RELIEF_GENERATE_WILDS_GROUND_H
#define RELIEF_GENERATE_WILDS_GROUND_H

#include "generate/wilds/network.h"

enum {
    RELIEF_WILDS_LEAST_BENDS = 4, /* Octaves. */
    RELIEF_WILDS_MOST_GULLIES = 12,
    RELIEF_WILDS_MOST_BENDS = RELIEF_WILDS_MOST_GULLIES - 1,
    RELIEF_WILDS_PLACE_BITS = 20, /* Of a batch's places, those that lie within a cell. */
    RELIEF_WILDS_BATCH = 400,     /* The most points that go through the kernels together. */
    RELIEF_WILDS_ROOM = RELIEF_WILDS_BATCH + RELIEF_WILDS_LANES
};

/* A turned lattice of noise. (x cosine + y sine) >> shift is the column of a place, exactly. */
typedef struct relief_wilds_octave {
    int32_t cosine, sine;
    int shift;
    uint32_t seed;
    float size; /* Of its squares. */
} relief_wilds_octave;

typedef struct relief_wilds_ground {
    relief_wilds_octave bends[RELIEF_WILDS_MOST_BENDS], gullies[RELIEF_WILDS_MOST_GULLIES];
    int bend_count, gully_count;
    float low, shore, high; /* The metres that heights are brought to. */
} relief_wilds_ground;

/* Whole rows of a block's points, end to end. */
typedef struct relief_wilds_batch {
    _Alignas(64) uint32_t x[RELIEF_WILDS_ROOM];
    uint32_t y[RELIEF_WILDS_ROOM];
    float bend_x[RELIEF_WILDS_ROOM], bend_y[RELIEF_WILDS_ROOM];
    float swell[RELIEF_WILDS_ROOM]; /* Keeps a plain from being a plane. */
    float crags[RELIEF_WILDS_ROOM]; /* Breaks a high ridge into peaks and notches. */
    float region[RELIEF_REGION_VALUES][RELIEF_WILDS_ROOM];
    /* The rest is of the rivers' landscape, before its region changes it. */
    float height[RELIEF_WILDS_ROOM];
    float floor[RELIEF_WILDS_ROOM]; /* Of the valley, to which it is filled. */
    /* The gradient as gullies feel it, blurred across ridges. */
    float slope_x[RELIEF_WILDS_ROOM], slope_y[RELIEF_WILDS_ROOM];
    float upland[RELIEF_WILDS_ROOM]; /* The gullies' strength: 0 at a river, which none may dam. */
} relief_wilds_batch;

/* For each column of a block, what it has in one row of its window. */
typedef struct relief_wilds_reaches {
    int row; /* Of the nodes; -1 for none. */
    /* X is from the column, and the bed is raised by the column's toll. */
    _Alignas(64) float values[RELIEF_REACH_VALUES][RELIEF_WILDS_WINDOW][RELIEF_WILDS_POINTS];
    float floor[RELIEF_WILDS_WINDOW][RELIEF_WILDS_POINTS];
    float region[RELIEF_REGION_VALUES][RELIEF_WILDS_POINTS];
} relief_wilds_reaches;

/* Room for the work on a block of points. */
typedef struct relief_wilds_block {
    relief_wilds_axis columns, rows;
    relief_wilds_nodes nodes[2];
    relief_wilds_reaches reaches[RELIEF_WILDS_WINDOW];
    relief_wilds_batch batch;
} relief_wilds_block;

/* Writes the metres of a block whose network is known, in rows that lie `stride` apart. */
RELIEF_DECLARE_KERNEL(void, relief_wilds_shape,
                      (const relief_wilds_ground *ground, relief_wilds_block *block, float *heights,
                       size_t stride));

/* Its steps, in order. The first sets the bends, the swell and the crags, and moves the places by
 * the bends.
 */
RELIEF_DECLARE_KERNEL(void, relief_wilds_bend,
                      (const relief_wilds_ground *ground, relief_wilds_batch *batch, int count));

/* Sets the rest, for a row of the block that is in the batch from `first`. */
RELIEF_DECLARE_KERNEL(void, relief_wilds_raise_valleys,
                      (relief_wilds_block * block, int row, int first));

RELIEF_DECLARE_KERNEL(void, relief_wilds_cut_gullies,
                      (const relief_wilds_ground *ground, relief_wilds_batch *batch, int count));

#endif
