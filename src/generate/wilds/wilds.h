/* An endless world of ranges, plains and coasts, with rivers that branch. */
#ifndef RELIEF_GENERATE_WILDS_H
#define RELIEF_GENERATE_WILDS_H

#include "generate/sampler.h"
#include "generate/wilds/ground.h"

#define RELIEF_WILDS_WAVELENGTH 512000.0 /* Metres, by default: a cell of the coarsest lattice. */
#define RELIEF_WILDS_RELIEF (8000 / RELIEF_WILDS_WAVELENGTH) /* The range, in wavelengths. */

typedef struct relief_wilds {
    uint32_t seed;
    uint64_t start[2], step[2]; /* The place of sample 0, and from one to the next. */
    relief_wilds_ground ground;
    void (*network)(uint32_t, const relief_wilds_axis *, const relief_wilds_axis *,
                    relief_wilds_nodes *);
    void (*shape)(const relief_wilds_ground *, relief_wilds_block *, float *, size_t);
} relief_wilds;

/* Fills in `world`, which the sampler borrows, from resolved options. */
bool relief_wilds_sampler(relief_wilds *world, const relief_generate_options *options,
                          relief_sampler *sampler, const relief_job *job, relief_error *error);

/* The sampler's `fill`. Its scratch is a relief_wilds_block. */
void relief_wilds_fill(const void *plan, const relief_patch *patch, void *scratch);

/* Sets `start` to a good place for a first view. It depends on the seed alone. */
bool relief_wilds_choose_origin(relief_wilds *world, const relief_job *job, relief_error *error);

#endif
