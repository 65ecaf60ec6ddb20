/* A river network without end, of which any part can be found by itself.
 *
 * It lies on square lattices, each twice as fine as the one above. A cell has one node, and a reach
 * of river from it down to a neighbor's. A node that a reach of the lattice above passes takes that
 * river's height; the others stand higher by their distance from it, and so become its tributaries.
 * The idea of refining a network by jittered lattices is from Gaillard and others, "Dendry" (2019).
 *
 * Heights are in cells of the finest lattice, with the sea at 0. */
#ifndef RELIEF_GENERATE_WILDS_NETWORK_H
#define RELIEF_GENERATE_WILDS_NETWORK_H

#include "base/scalar.h"
#include "base/simd.h"

#include <string.h>

enum {
    RELIEF_WILDS_LANES = 16,       /* Kernels run over multiples of this. */
    RELIEF_WILDS_POINTS = 80,      /* The most along a side of a block. */
    RELIEF_WILDS_WINDOW = 4,       /* Cells a side whose reaches shape a point. */
    RELIEF_WILDS_PIECE = 8,        /* Cells whose values are copied at once. */
    RELIEF_WILDS_LATTICES = 9,     /* Lattice 0 is the finest. */
    RELIEF_WILDS_FIRST_RIVERS = 4, /* The lattice whose beds are the lie of the land itself. */
    /* One point never needs more than 9 cells along a side of any lattice. */
    RELIEF_WILDS_CELLS = 9 * RELIEF_WILDS_POINTS,
    RELIEF_WILDS_NODES = 12288
};

static inline int relief_wilds_padded(int count)
{
    return (count + RELIEF_WILDS_LANES - 1) / RELIEF_WILDS_LANES * RELIEF_WILDS_LANES;
}

/* The top bits of `hash << shift`, from -1 to 1. */
static inline float relief_wilds_signed(uint32_t hash, int shift)
{
    return (float)(int32_t)(hash << shift) * 0x1p-31F;
}

/* Clamps to 0..1. On the bits it is two instructions, where GCC makes nine of the floats'. */
static inline float relief_wilds_unit(float value)
{
    const int32_t one = 0x3f800000;
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = relief_clampi(bits, 0, one);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* A point, from the nearest place on a reach. */
typedef struct relief_wilds_foot {
    float x, y, squared; /* The way from there, and its length squared. */
    float along;         /* From 0 at the reach's node to 1 at its end. */
} relief_wilds_foot;

/* `x` and `y` are from the node. */
static inline relief_wilds_foot relief_wilds_foot_of(float x, float y, float run_x, float run_y,
                                                     float per_run)
{
    float along = relief_wilds_unit((x * run_x + y * run_y) * per_run);
    x -= along * run_x;
    y -= along * run_y;
    return (relief_wilds_foot){x, y, x * x + y * y, along};
}

/* The cells that a block needs along one axis of a lattice, in runs of neighbors. */
typedef struct relief_wilds_cells {
    int count;
    int32_t cells[RELIEF_WILDS_CELLS];
    /* Twice the index of each one's parent in the lattice above, and 1 more for its second child.
     */
    int halves[RELIEF_WILDS_CELLS];
    /* The index at which each piece starts: up to RELIEF_WILDS_PIECE halves that follow in turn. */
    int piece_count, pieces[RELIEF_WILDS_CELLS];
} relief_wilds_cells;

/* One side of a block of points. */
typedef struct relief_wilds_axis {
    int count;
    uint64_t places[RELIEF_WILDS_POINTS]; /* In cells × 2^32. A node belongs at a whole number. */
    float shares[RELIEF_WILDS_POINTS];    /* What a place has over a whole number. */
    int windows[RELIEF_WILDS_POINTS];     /* The index of each one's first cell in lattice 0. */
    relief_wilds_cells lattices[RELIEF_WILDS_LATTICES];
} relief_wilds_axis;

/* What varies smoothly from place to place. The rivers' landscape is buried up to the sediment,
 * multiplied by the uplift, which is 1 in a high range, and set on the base. */
enum { RELIEF_REGION_SEDIMENT, RELIEF_REGION_UPLIFT, RELIEF_REGION_BASE, RELIEF_REGION_VALUES };

/* What a node has, each as an array of rows. */
typedef enum relief_node_value {
    RELIEF_NODE_X, /* From the middle of its cell, in cells. */
    RELIEF_NODE_Y,
    RELIEF_NODE_BED,
    RELIEF_NODE_RUN_X, /* To the end of its reach. */
    RELIEF_NODE_RUN_Y,
    RELIEF_NODE_FALL,    /* What the bed loses on the way. */
    RELIEF_NODE_PER_RUN, /* 1 over the run's squared length. */
    RELIEF_REACH_VALUES,
    RELIEF_NODE_REGION = RELIEF_REACH_VALUES, /* The first of them. */
    /* Three noises, on the coarse lattices: land or sea; the ranges, which follow this one's zeros;
     * and how high they are. */
    RELIEF_NODE_LAND = RELIEF_NODE_REGION + RELIEF_REGION_VALUES,
    RELIEF_NODE_FOLD,
    RELIEF_NODE_VIGOR,
    RELIEF_NODE_VALUES
} relief_node_value;

/* The nodes of one lattice. The outermost of each run have no sound reach. */
typedef struct relief_wilds_nodes {
    int stride, rows;
    /* Kernels read a little past each end of the rows. */
    _Alignas(64) float storage[RELIEF_NODE_VALUES][RELIEF_WILDS_NODES + 3 * RELIEF_WILDS_LANES];
} relief_wilds_nodes;

#define RELIEF_NODE_ROW(nodes, value, row)                                                         \
    ((nodes)->storage[value] + RELIEF_WILDS_LANES + (ptrdiff_t)(row) * (nodes)->stride)

/* Fills in the rest of an axis that has its count, places and shares. */
void relief_wilds_axis_list(relief_wilds_axis *axis);

/* Whether the nodes of a block fit. Those of one row of points always do. */
bool relief_wilds_block_fits(const relief_wilds_axis *columns, const relief_wilds_axis *rows);

/* Finds a block's nodes, and leaves those of lattice 0 in `nodes[0]`. */
RELIEF_DECLARE_KERNEL(void, relief_wilds_network,
                      (uint32_t seed, const relief_wilds_axis *columns,
                       const relief_wilds_axis *rows, relief_wilds_nodes nodes[2]));

#endif
