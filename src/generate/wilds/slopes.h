/* The ground between the rivers: slopes that rise from each reach, and gullies that run down them.
 * Lengths and heights are in cells of the network's finest lattice. */
#ifndef RELIEF_GENERATE_WILDS_SLOPES_H
#define RELIEF_GENERATE_WILDS_SLOPES_H

#include "generate/wilds/network.h"

enum {
    RELIEF_WILDS_BENDS = 4,
    RELIEF_WILDS_MOST_GULLIES = 12,
    RELIEF_WILDS_PLACE_BITS = 20, /* Of a cell, in a place of 32 bits. */
    RELIEF_WILDS_BATCH = 400      /* Points that go through the kernels together. */
};

/* A turned lattice of noise. (x cosine + y sine) >> shift is the column of a place, exactly. */
typedef struct relief_wilds_octave {
    int32_t cosine, sine;
    int shift;
    uint32_t seed;
    float size; /* Of its cells. */
} relief_wilds_octave;

typedef struct relief_wilds_slopes {
    relief_wilds_octave bends[RELIEF_WILDS_BENDS], gullies[RELIEF_WILDS_MOST_GULLIES];
    int gully_count;
    float low, shore, high; /* The metres that heights are brought to. */
} relief_wilds_slopes;

/* For each column of a block, the reaches in one row of its window. */
typedef struct relief_wilds_reaches {
    int row; /* Of the nodes; -1 for none. */
    _Alignas(64) float values[RELIEF_NODE_FALL + 1][RELIEF_WILDS_WINDOW][RELIEF_WILDS_POINTS];
    float per_run[RELIEF_WILDS_WINDOW][RELIEF_WILDS_POINTS];
    float floor[RELIEF_WILDS_WINDOW][RELIEF_WILDS_POINTS];        /* Half of its width, squared. */
    float base[RELIEF_WILDS_POINTS], uplift[RELIEF_WILDS_POINTS]; /* At the columns themselves. */
} relief_wilds_reaches;

enum { RELIEF_WILDS_ROOM = RELIEF_WILDS_BATCH + RELIEF_WILDS_LANES };

/* Whole rows of a block's points, end to end. */
typedef struct relief_wilds_batch {
    _Alignas(64) uint32_t x[RELIEF_WILDS_ROOM];
    uint32_t y[RELIEF_WILDS_ROOM];
    float bend_x[RELIEF_WILDS_ROOM], bend_y[RELIEF_WILDS_ROOM];
    float base[RELIEF_WILDS_ROOM], uplift[RELIEF_WILDS_ROOM];
    float height[RELIEF_WILDS_ROOM]; /* Over the base, at an uplift of 1. */
    float slope_x[RELIEF_WILDS_ROOM], slope_y[RELIEF_WILDS_ROOM];
    float depth[RELIEF_WILDS_ROOM]; /* The steepness of gullies' sides. */
    float mask[RELIEF_WILDS_ROOM];  /* 0 on a crest or in a bed, which finer gullies leave alone. */
    float level[RELIEF_WILDS_ROOM];
} relief_wilds_batch;

/* Room for the work on a block, and its points. */
typedef struct relief_wilds_block {
    relief_wilds_axis columns, rows;
    relief_wilds_nodes nodes[2];
    relief_wilds_reaches reaches[RELIEF_WILDS_WINDOW];
    relief_wilds_batch batch;
} relief_wilds_block;

/* Writes the metres of a block whose network is known, in rows that lie `stride` apart. */
RELIEF_DECLARE_KERNEL(void, relief_wilds_ground,
                      (const relief_wilds_slopes *slopes, relief_wilds_block *block, float *heights,
                       size_t stride));

/* Sets the bends of the first `count` points, which make the reaches wind. */
RELIEF_DECLARE_KERNEL(void, relief_wilds_bend,
                      (const relief_wilds_slopes *slopes, relief_wilds_batch *batch, int count));

RELIEF_DECLARE_KERNEL(void, relief_wilds_cut_gullies,
                      (const relief_wilds_slopes *slopes, relief_wilds_batch *batch, int count));

#endif
