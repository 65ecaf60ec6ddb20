/* The solid sides under the map's border and around its holes. */
#ifndef RELIEF_LOD_RIM_H
#define RELIEF_LOD_RIM_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

/* Which way the side at a sample faces, given the level unit normal of its own edge. A hole's rim
 * is a staircase of cells, so there it is toward the voids nearby. */
relief_vec3 relief_rim_facing(const relief_terrain *terrain, int column, int row, relief_vec3 own);

RELIEF_END_API

#endif
