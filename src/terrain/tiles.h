/* The heights in a terrain's tiles. Every tile has all its 65×65 points: past the map they repeat
 * the border's. A coarse point is a sample, not an average, so the levels' vertices nest.
 *
 * In a terrain made from a field, the finest tiles that lie wholly on the map point into it. */
#ifndef RELIEF_TERRAIN_TILES_H
#define RELIEF_TERRAIN_TILES_H

#include <relief/terrain.h>

#include "field/pyramid.h"

/* Gives room to each tile that needs its own. The caller frees it. */
float *relief_tiles_allocate(relief_pyramid *pyramid, const relief_job *job, relief_error *error);

/* Fills the finest tiles. */
bool relief_tiles_load(relief_pyramid *pyramid, const relief_terrain_source *source,
                       const relief_job *job, relief_error *error);

/* Copies an area of samples, whose rows lie `stride` apart, to the finest tiles that have room of
 * their own. */
void relief_tiles_store(relief_pyramid *pyramid, relief_subgrid samples, const float *heights,
                        ptrdiff_t stride);

/* Multiplies the heights in those same tiles. */
void relief_tiles_scale(relief_pyramid *pyramid, double factor, const relief_job *job);

/* Brings the coarse tiles up to date with an area of samples. */
void relief_tiles_subsample(relief_pyramid *pyramid, relief_subgrid samples, const relief_job *job);

#endif
