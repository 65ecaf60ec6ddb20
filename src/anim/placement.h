#ifndef RELIEF_ANIM_PLACEMENT_H
#define RELIEF_ANIM_PLACEMENT_H

#include <relief/crowd.h>

/* Sets the placement's slope from the ground that its feet span, given its height. */
void relief_placement_read_slope(relief_placement *placement, const relief_body *body,
                                 const relief_field *field);

#endif
