/* The edge of a world map. Past it, an inverse projection wraps round to the far side's ground; and
 * a grid that lies across it is torn in two. */
#ifndef RELIEF_IO_GIS_MAP_EDGE_H
#define RELIEF_IO_GIS_MAP_EDGE_H

#include "io/gis/warp.h"

/* Sets the warp's `outside`. */
bool relief_map_edge_trace(relief_warp *warp, const relief_field *target, const relief_job *job,
                           relief_error *error);

/* If the edge of the map of `to` runs through `from`, sets `torn`, and widens a box from
 * relief_grid_bounds as far as that edge. */
bool relief_map_edge_find_tear(const relief_field *from, const relief_field *to, double box[4],
                               bool *torn, relief_error *error);

#endif
