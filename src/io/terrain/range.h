#ifndef RELIEF_IO_TERRAIN_RANGE_H
#define RELIEF_IO_TERRAIN_RANGE_H

#include <relief/field.h>

/* Unless `range` is set, makes it the heights of black and white that suit a terrain in 16 bits.
 * Black is kept for voids, if there are any. */
void relief_settle_range(double range[2], relief_field_stats stats);

/* Whether heights lie beyond the range by more than a step of 16 bits. */
bool relief_range_clips(const double range[2], relief_field_stats stats);

#endif
