/* Sizes as options give them. */
#ifndef RELIEF_FIELD_SIZE_H
#define RELIEF_FIELD_SIZE_H

#include <relief/field.h>

RELIEF_BEGIN_API

/* The width and height that a size option means for this field: {N, 0} is its longer side, with the
 * grid's proportions kept, and {0, 0} is its own size. */
void relief_field_fit_size(const relief_field *field, const int size[2], int *width, int *height);

RELIEF_END_API

#endif
