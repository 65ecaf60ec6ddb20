/* Measuring the own errors of the squares in one tile. A square of depth d is 2^(d+1) of the tile's
 * cells a side.
 *
 * Up to the size of a tile, the error is exact. A larger square is a coarse tile, and its error is
 * the largest at any of the tile's points, plus that of the cells there: tight, and as cheap for
 * any size. */
#ifndef RELIEF_TERRAIN_SQUARES_H
#define RELIEF_TERRAIN_SQUARES_H

#include "terrain/diamonds.h"

enum { RELIEF_SOUTH_PART, RELIEF_NORTH_PART, RELIEF_WEST_PART, RELIEF_EAST_PART, RELIEF_WHOLE };

enum { RELIEF_WHOLE_TILE_DEPTH = RELIEF_TILE_SHIFT - 1 };

typedef struct relief_square_row {
    relief_tile_points tile;
    int cells_x, cells_y; /* From the tile's south-west to the map's end. */
    int depth, row;
    int first, end; /* Which rows of points count, from the squares' south. */
    int parity;     /* Odd if the row's first square is split from north-west to south-east. */
    /* For a coarse tile, the error of the cells around each point of those rows. Otherwise NULL. */
    const float *below;
} relief_square_row;

/* Writes one run of errors for each part, `stride` apart. Inside the tile, a square's eastern and
 * northern edges are measured with its neighbors, whose errors it comes to share. */
RELIEF_DECLARE_KERNEL(void, relief_squares_measure,
                      (const relief_square_row *squares, relief_diamond *errors, ptrdiff_t stride));

#endif
