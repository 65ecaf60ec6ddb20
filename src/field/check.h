/* A field is a plain struct, so a host may fill one in wrongly. */
#ifndef RELIEF_FIELD_CHECK_H
#define RELIEF_FIELD_CHECK_H

#include <relief/field.h>

RELIEF_BEGIN_API

/* Refuses a side below 2 or above `most_side`, and a cell that is not above zero. */
bool relief_grid_check(const relief_field *field, int most_side, relief_error *error);

/* Refuses a size or a cell that relief_field_create would. It reads no heights. */
bool relief_surface_check(const relief_field *field, relief_error *error);

/* Also refuses a field that is in tiles. Each public call that takes a field and can fail starts
 * with this, or with the above if it only asks the surface. */
bool relief_field_check(const relief_field *field, relief_error *error);

RELIEF_END_API

#endif
