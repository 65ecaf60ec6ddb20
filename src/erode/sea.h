/* Keeping erosion above a sea. The methods see its surface as level ground; afterwards, what they
 * laid down there sinks to the bed, and what they cut below it is restored. */
#ifndef RELIEF_ERODE_SEA_H
#define RELIEF_ERODE_SEA_H

#include <relief/field.h>

/* Raises all lower ground to the sea. */
void relief_sea_flood(relief_field *field, float sea);

/* Undoes that for a field that has since been eroded. `before` is as it was before the flood. */
void relief_sea_restore_bed(relief_field *field, const relief_field *before, float sea);

#endif
