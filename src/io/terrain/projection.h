/* The grid that `crs` or `even_cells` asks for. */
#ifndef RELIEF_IO_TERRAIN_PROJECTION_H
#define RELIEF_IO_TERRAIN_PROJECTION_H

#include "io/gis/warp.h"
#include "io/terrain/reading.h"

/* Why `even_cells` would project the reading's field, or NULL if it would not. */
const char *relief_projection_cause(const relief_reading *reading);

/* Sets the size, the cell and the place of `target`, which start as 0, and the warp that draws it
 * from the reading's field; and tells the description. Leaves them if no projection is called for.
 * The caller frees the place's system and releases the warp, also on failure. */
bool relief_projection_plan(relief_reading *reading, relief_field *target, relief_warp *warp);

/* Replaces the reading's field with its projection. With `voids = fill`, the corners that are left
 * empty get the height of missing land. */
bool relief_projection_draw(relief_reading *reading, const relief_field *target,
                            const relief_warp *warp);

/* That height: the lowest on the field's border. */
float relief_lowest_on_border(const relief_field *field);

#endif
