/* Filling voids from the ground near them alone, so that windows of a terrain are filled alike. */
#ifndef RELIEF_FIELD_FILL_NEAR_H
#define RELIEF_FIELD_FILL_NEAR_H

#include <relief/field.h>

enum {
    RELIEF_NEAR_DEPTH = 4,
    RELIEF_NEAR_STEP = 1 << RELIEF_NEAR_DEPTH,
    RELIEF_NEAR_REACH = 128, /* Samples: none farther off bears on a void's height. */
    RELIEF_WIDEST_SLOPE = 16 /* Samples, from the rim of missing land to its flat. */
};

/* The guesses along a side of so many samples. */
static inline int relief_near_guesses(int samples)
{
    for (int depth = 0; depth < RELIEF_NEAR_DEPTH; depth++)
        samples = samples / 2 + 1;
    return samples;
}

RELIEF_BEGIN_API

/* `guesses` has a height for every RELIEF_NEAR_STEP-th sample, which counts where no ground is
 * near. Windows agree, away from their edges, if they start at multiples of that step. */
bool relief_field_fill_near(relief_field *field, const relief_field *guesses, const relief_job *job,
                            relief_error *error);

/* For each sample of a window, whether missing land would be flat there, on a terrain whose longer
 * side is `side`. The caller frees them. */
bool *relief_field_find_flats(const relief_field *window, int side, const relief_job *job,
                              relief_error *error);

/* Gives each connected void the least of `values` within it, of which each sample has one. */
bool relief_field_level_voids(relief_field *field, const float *values, const relief_job *job,
                              relief_error *error);

RELIEF_END_API

#endif
