/* The hierarchy of right triangles over a terrain, and the error of each split in it (Lindstrom and
 * Pascucci, "Terrain Simplification Simplified").
 *
 * At level l the map is tiled by squares 2^(l+1) cells a side. A vertex is the center of a square
 * or the middle of an edge. Adding it splits the two triangles that share its long edge: its
 * diamond. A center's children are its square's four edges; an edge's are the four nearest centers
 * of the level below. The top square may overhang the map, where heights repeat the border's.
 *
 * A tile of level l holds the diamonds of level l: those of the points that its parent lacks. */
#ifndef RELIEF_TERRAIN_DIAMONDS_H
#define RELIEF_TERRAIN_DIAMONDS_H

#include "base/simd.h"
#include "field/pyramid.h"
#include "field/tile_map.h"

#include <string.h>

/* A bound on the vertical error of the unsplit triangles of a diamond and of all its descendants,
 * so that a child never needs splitting before its parents do. It is the 16 bits of a float that
 * follow its sign, which order as the errors do. It is infinite where ground meets voids. */
typedef uint16_t relief_diamond;

enum { RELIEF_DIAMOND_DROPPED_BITS = 15, RELIEF_TILE_SQUARES = RELIEF_TILE_CELLS / 2 };

typedef enum relief_diamond_kind {
    RELIEF_SOUTH_EDGE,
    RELIEF_WEST_EDGE,
    RELIEF_CENTER,
    RELIEF_DIAMOND_KINDS
} relief_diamond_kind;

/* A square has five errors of its own: of the triangle on each side, and of the unsplit whole. */
enum { RELIEF_SQUARE_PARTS = 5 };

typedef struct relief_tile_errors {
    /* Metres: how far the surface can be from the tile's own cells. */
    float below;
    relief_diamond worst, worst_in_row[RELIEF_TILE_SQUARES]; /* Of `diamonds`. */
    /* By square. The last row and column hold only edges, as the next tile's first do. */
    relief_diamond diamonds[RELIEF_TILE_SQUARES + 1][RELIEF_DIAMOND_KINDS][RELIEF_TILE_SQUARES + 1];
    /* Own errors, kept so that an edit need not measure its surroundings again: four rows of
     * squares a quarter of the tile wide, two of half, and the whole. A coarse tile has only the
     * whole, and in the first four rows the same for each of its bands. */
    relief_diamond large_squares[4 + 2 + 1][RELIEF_SQUARE_PARTS][4];
} relief_tile_errors;

typedef struct relief_diamonds {
    const relief_pyramid *pyramid;
    relief_tile_errors *levels[RELIEF_PYRAMID_LEVELS]; /* By relief_tile_index. */
    const relief_tile_map *paged; /* In their place, a window's: see detail_tile.h. */
} relief_diamonds;

/* Free levels[0] afterwards. */
bool relief_diamonds_allocate(relief_diamonds *all, const relief_pyramid *pyramid,
                              const relief_job *job, relief_error *error);

/* Sets every error that depends on an area of the map's cells, which must be the whole map at
 * first. With a NULL `stage` it cannot fail. */
bool relief_diamonds_measure(relief_diamonds *all, relief_subgrid cells, const relief_job *job,
                             const char *stage, relief_error *error);

static inline relief_tile_errors *relief_diamonds_tile(const relief_diamonds *all, int level,
                                                       int column, int row)
{
    return &all->levels[level][relief_tile_index(&all->pyramid->levels[level], column, row)];
}

/* The diamond of a tile's point (a, b), where a or b is odd. */
static inline const relief_diamond *relief_diamond_at(const relief_tile_errors *tile, int a, int b)
{
    return &tile->diamonds[b >> 1][(a & 1) + 2 * (b & 1) - 1][a >> 1];
}

/* It is rounded up. */
static inline relief_diamond relief_diamond_of_error(float error)
{
    uint32_t bits = 0;
    memcpy(&bits, &error, sizeof bits);
    return (relief_diamond)((bits + (1U << RELIEF_DIAMOND_DROPPED_BITS) - 1) >>
                            RELIEF_DIAMOND_DROPPED_BITS);
}

/* Metres. */
static inline float relief_diamond_error(relief_diamond diamond)
{
    uint32_t bits = (uint32_t)diamond << RELIEF_DIAMOND_DROPPED_BITS;
    float error = 0;
    memcpy(&error, &bits, sizeof error);
    return error;
}

static inline relief_diamond relief_diamond_join(relief_diamond a, relief_diamond b)
{
    return a > b ? a : b;
}

/* What must be made again on one level. */
typedef struct relief_diamond_update {
    relief_diamonds *all;
    int level;
    relief_subgrid cells;   /* Of this level, with new heights or new errors below them. */
    relief_subgrid changed; /* The squares that have those cells. Their edges change. */
    relief_subgrid reached; /* Those and their neighbors. Their centers change. */
} relief_diamond_update;

/* The passes of an update, each over one row of the tiles that it reaches, in the order of use. */
RELIEF_DECLARE_KERNEL(void, relief_diamonds_measure_tiles,
                      (const relief_diamond_update *update, int row));
RELIEF_DECLARE_KERNEL(void, relief_diamonds_join_squares,
                      (const relief_diamond_update *update, int row));
/* Also writes the northern edges of the row below. */
RELIEF_DECLARE_KERNEL(void, relief_diamonds_join_borders,
                      (const relief_diamond_update *update, int row));
RELIEF_DECLARE_KERNEL(void, relief_diamonds_join_edges,
                      (const relief_diamond_update *update, int row));

#endif
