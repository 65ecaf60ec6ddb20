/* Which squares of a terrain have been written to, and what ground each had before. */
#ifndef RELIEF_TERRAIN_EDITED_H
#define RELIEF_TERRAIN_EDITED_H

#include "shading/paint.h"

#include <relief/terrain.h>

/* A square has the samples of one of the paint's blocks. */
typedef float relief_square_heights[BLOCK_SIDE * BLOCK_SIDE];

typedef struct relief_edited_square {
    double first_mean; /* See relief_terrain_first_mean. */
    bool written;      /* Or else the write failed. */
} relief_edited_square;

/* Call these before samples on the map are written, and after that has succeeded. */
bool relief_terrain_note_ground(relief_terrain *terrain, relief_subgrid samples,
                                relief_error *error);
void relief_terrain_note_written(relief_terrain *terrain, relief_subgrid samples);

bool relief_terrain_is_written(const relief_terrain *terrain, relief_node square);

/* The mean height of a square before any write or exaggeration; 0 if it was all voids. */
double relief_terrain_first_mean(const relief_terrain *terrain, relief_node square);

#endif
