/* From a row of squares' own errors to their diamonds. Only kernels include this. */
#ifndef RELIEF_TERRAIN_JOINING_H
#define RELIEF_TERRAIN_JOINING_H

#include "terrain/squares.h"

typedef relief_diamond relief_own_errors[RELIEF_SQUARE_PARTS][RELIEF_TILE_SQUARES];

/* Joins to each side of the squares from `x` on the two finer centers that touch it. */
static inline void relief_inherit_centers(relief_own_errors own, int x,
                                          const relief_tile_errors *finer, int finer_row)
{
    const relief_diamond *south = finer->diamonds[finer_row][RELIEF_CENTER];
    const relief_diamond *north = finer->diamonds[finer_row + 1][RELIEF_CENTER];
#pragma omp simd
    for (ptrdiff_t k = 0; k < RELIEF_TILE_SQUARES / 2; k++) {
        relief_diamond sw = south[2 * k];
        relief_diamond se = south[2 * k + 1];
        relief_diamond nw = north[2 * k];
        relief_diamond ne = north[2 * k + 1];
        own[RELIEF_SOUTH_PART][x + k] =
            relief_diamond_join(own[RELIEF_SOUTH_PART][x + k], relief_diamond_join(sw, se));
        own[RELIEF_NORTH_PART][x + k] =
            relief_diamond_join(own[RELIEF_NORTH_PART][x + k], relief_diamond_join(nw, ne));
        own[RELIEF_WEST_PART][x + k] =
            relief_diamond_join(own[RELIEF_WEST_PART][x + k], relief_diamond_join(sw, nw));
        own[RELIEF_EAST_PART][x + k] =
            relief_diamond_join(own[RELIEF_EAST_PART][x + k], relief_diamond_join(se, ne));
    }
}

static inline void relief_join_run(relief_diamond *restrict diamonds,
                                   const relief_diamond *restrict other)
{
#pragma omp simd
    for (int k = 0; k < RELIEF_TILE_SQUARES; k++)
        diamonds[k] = relief_diamond_join(diamonds[k], other[k]);
}

static inline relief_diamond relief_largest_diamond(const relief_diamond *run)
{
    relief_diamond worst = 0;
#pragma omp simd reduction(max : worst)
    for (int k = 0; k < RELIEF_TILE_SQUARES; k++)
        worst = run[k] > worst ? run[k] : worst;
    return worst;
}

/* Joins a row's own errors to its edges and its centers. */
static inline void relief_join_squares(relief_tile_errors *tile, int y, relief_own_errors own)
{
    relief_join_run(tile->diamonds[y][RELIEF_WEST_EDGE], own[RELIEF_WEST_PART]);
    relief_join_run(tile->diamonds[y][RELIEF_SOUTH_EDGE], own[RELIEF_SOUTH_PART]);
    relief_join_run(tile->diamonds[y + 1][RELIEF_SOUTH_EDGE], own[RELIEF_NORTH_PART]);
    relief_join_run(tile->diamonds[y][RELIEF_CENTER], own[RELIEF_WHOLE]);
    relief_join_run(tile->diamonds[y][RELIEF_WEST_EDGE] + 1, own[RELIEF_EAST_PART]);
}

/* Joins a row's edges to its centers. */
static inline void relief_join_centers(relief_tile_errors *tile, int y)
{
    relief_diamond *centers = tile->diamonds[y][RELIEF_CENTER];
    relief_join_run(centers, tile->diamonds[y][RELIEF_SOUTH_EDGE]);
    relief_join_run(centers, tile->diamonds[y + 1][RELIEF_SOUTH_EDGE]);
    relief_join_run(centers, tile->diamonds[y][RELIEF_WEST_EDGE]);
    relief_join_run(centers, tile->diamonds[y][RELIEF_WEST_EDGE] + 1);
    tile->worst_in_row[y] = relief_largest_diamond(centers);
}

#endif
