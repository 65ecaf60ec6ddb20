/* Cutting a terrain, and moving it to another grid. */
#ifndef RELIEF_RESAMPLE_H
#define RELIEF_RESAMPLE_H

#include <relief/field.h>

RELIEF_BEGIN_API

/* A copy of the samples from column i and row j, counted from the south-west, which must lie within
 * the field. If the field has no place, the copy's is in the field's own metres, so that pieces
 * written apart can be read as one terrain again. */
relief_field *relief_field_crop(const relief_field *field, int i, int j, int width, int height,
                                relief_error *error);

/* The same ground on a grid of another size: the corner samples stay where they are. Enlarging is
 * cubic and shrinking averages; neither overshoots. Voids keep their outline. */
relief_field *relief_field_resample(const relief_field *field, int width, int height,
                                    const relief_job *job, relief_error *error);

/* Where a target's samples lie in a source: (i, j) at column x + i × step_x and row y + j × step_y.
 */
typedef struct relief_sampling {
    double x, y;
    double step_x, step_y; /* Above zero. */
    bool wrap; /* The source's first sample follows its last. Otherwise its edges extend outward. */
} relief_sampling;

/* Sets the heights of `target`, and nothing else of it, with the same filters. */
bool relief_field_resample_into(const relief_field *source, relief_field *target,
                                relief_sampling sampling, const relief_job *job,
                                relief_error *error);

RELIEF_END_API

#endif
