/* A field is a plain struct, so a host may fill one in wrongly. */
#ifndef RELIEF_FIELD_CHECK_H
#define RELIEF_FIELD_CHECK_H

#include <relief/field.h>

RELIEF_BEGIN_API

/* Refuses a size or a cell that relief_field_create would. Each public call that takes a field and
 * can fail starts with this. It reads no heights. */
bool relief_field_check(const relief_field *field, relief_error *error);

RELIEF_END_API

#endif
