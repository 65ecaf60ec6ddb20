/* Points in local metres that were probably meant in other coordinates. */
#ifndef APP_HINT_H
#define APP_HINT_H

#include <relief/relief.h>

/* Whether the point lies on the terrain in its map's coordinates, and off it in local metres. */
bool hint_only_on_map(const relief_field *field, double x, double y);

/* "lonlat" or "map" if the point lies on the terrain in those coordinates; else NULL. */
const char *hint_coordinates(const relief_description *source, const relief_field *field, double x,
                             double y);

#endif
