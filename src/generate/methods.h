/* The generators. Each sets every height of a field from resolved
 * options. Unless it says otherwise, the heights' scale is left for the caller to fit to a range.
 */
#ifndef RELIEF_GENERATE_METHODS_H
#define RELIEF_GENERATE_METHODS_H

#include "generate/noise.h"

typedef bool relief_method_fn(relief_field *field, const relief_generate_options *options,
                              const relief_job *job, relief_error *error);

relief_method_fn relief_make_diamond_square, relief_make_olsen, relief_make_faults,
    relief_make_deposits;

/* Default wavelengths, in longer sides of the map. */
#define RELIEF_MOUNTAINS_WAVELENGTH 0.5
#define RELIEF_ISLAND_WAVELENGTH 0.3

/* Mountains or an island. These fit the range themselves. */
relief_method_fn relief_make_landscape;

/* Any endless method. It keeps within the range itself. */
relief_method_fn relief_make_endless;

/* Smooth noise from 0 to 1 with the options' seed, wavelength, octaves and wrap. */
relief_noise relief_noise_of(const relief_generate_options *options, double cell_x, double cell_y);

/* Stretches the heights to span `low` to `high` exactly; level ground is put at `low`. */
void relief_fit_range(relief_field *field, double low, double high, const relief_job *job);

/* Moves each height by up to `warp` wavelengths, along two fields of the noise. The field must own
 * its heights, which are replaced. */
bool relief_displace(relief_field *field, const relief_noise *noise, double warp,
                     const relief_job *job, relief_error *error);

#endif
