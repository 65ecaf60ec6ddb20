/* The hierarchy of right triangles over a field, and what is known of each split in it (Lindstrom
 * and Pascucci, "Terrain Simplification Simplified").
 *
 * At level l the map is tiled by squares 2^(l+1) cells a side. A vertex is the center of a square
 * or the middle of an edge. Adding it splits the two triangles that share its long edge: its
 * diamond. A center's children are its square's four edges; an edge's are the four nearest centers
 * of the level below. The top square may overhang the map, where heights repeat the border's. */
#ifndef RELIEF_TERRAIN_DIAMONDS_H
#define RELIEF_TERRAIN_DIAMONDS_H

#include "base/scalar.h"
#include "base/simd.h"

#include <relief/ray.h>

#include <math.h>
#include <string.h>

/* Bounds over a diamond and all its descendants, so that a child never needs splitting before its
 * parents do. From the top: 16 bits of the largest vertical error of the unsplit triangles (the
 * upper half of a float), 8 bits of the highest height and 8 of the lowest, counted downward.
 * A diamond that holds both voids and ground has an infinite error. */
typedef uint32_t relief_diamond;

enum { RELIEF_DIAMOND_LEVELS = 16, RELIEF_DIAMOND_STEPS = 255 };

typedef enum relief_diamond_kind {
    RELIEF_SOUTH_EDGE,
    RELIEF_WEST_EDGE,
    RELIEF_CENTER,
    RELIEF_DIAMOND_KINDS
} relief_diamond_kind;

typedef struct relief_diamond_level {
    int columns, rows; /* Of squares that hold a sample. One more of each is stored, for edges. */
    relief_diamond *diamonds;
} relief_diamond_level;

typedef struct relief_diamonds {
    const relief_field *field;
    int top;
    relief_diamond_level levels[RELIEF_DIAMOND_LEVELS];
    /* Metres: the height at step 0, a step, and one unit of error. */
    double low, step, error_unit;
} relief_diamonds;

/* `span` is the field's. Free levels[0].diamonds afterwards, also on failure. */
bool relief_diamonds_measure(relief_diamonds *all, const relief_field *field, relief_span span,
                             const relief_job *job, relief_error *error);

void relief_diamonds_measure_again(relief_diamonds *all, relief_span span);

/* The diamonds of one kind in a row of squares. */
static inline relief_diamond *relief_diamond_row(const relief_diamond_level *level, int row,
                                                 relief_diamond_kind kind)
{
    return level->diamonds +
           ((size_t)row * RELIEF_DIAMOND_KINDS + kind) * (size_t)(level->columns + 1);
}

/* The diamond of the vertex at sample (i, j), which belongs to that level. */
static inline const relief_diamond *relief_diamond_at(const relief_diamonds *all, int level, int i,
                                                      int j)
{
    int kind = (i >> level & 1) + 2 * (j >> level & 1) - 1;
    return relief_diamond_row(&all->levels[level], j >> (level + 1), kind) + (i >> (level + 1));
}

/* An error with no heights. It is rounded up. */
static inline relief_diamond relief_diamond_of_error(float error)
{
    uint32_t bits = 0;
    memcpy(&bits, &error, sizeof bits);
    return (bits + 0xffffU) & 0xffff0000U;
}

static inline float relief_diamond_error(relief_diamond diamond)
{
    uint32_t bits = diamond & 0xffff0000U;
    float error = 0;
    memcpy(&error, &bits, sizeof error);
    return error;
}

static inline int relief_diamond_high(relief_diamond diamond)
{
    return (int)(diamond >> 8 & 0xff);
}

static inline int relief_diamond_low(relief_diamond diamond)
{
    return RELIEF_DIAMOND_STEPS - (int)(diamond & 0xff);
}

static inline relief_diamond relief_diamond_join(relief_diamond a, relief_diamond b)
{
    return (relief_diamond)(relief_maxi((int)(a & 0x7fff0000), (int)(b & 0x7fff0000)) |
                            relief_maxi((int)(a & 0xff00), (int)(b & 0xff00)) |
                            relief_maxi((int)(a & 0xff), (int)(b & 0xff)));
}

/* The passes that measure a level, each over one row of its squares, in the order of use. */
RELIEF_DECLARE_KERNEL(void, relief_diamonds_measure_finest,
                      (relief_diamonds * all, int level, int row));
RELIEF_DECLARE_KERNEL(void, relief_diamonds_inherit, (relief_diamonds * all, int level, int row));
/* Also writes the southern edges of the next row. */
RELIEF_DECLARE_KERNEL(void, relief_diamonds_measure_squares,
                      (relief_diamonds * all, int level, int row));
RELIEF_DECLARE_KERNEL(void, relief_diamonds_join_edges,
                      (relief_diamonds * all, int level, int row));

#endif
