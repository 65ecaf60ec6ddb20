/* A terrain's tiles as a quadtree of lattices, each with as many cells. The one at (level,
 * column, row) has a point at every 2^level-th sample, and starts that many lattices from the
 * south-west. Its cells are split as the surface's are. */
#ifndef RELIEF_TERRAIN_LATTICE_H
#define RELIEF_TERRAIN_LATTICE_H

#include "field/tile_map.h"
#include <relief/terrain.h>

enum { RELIEF_LATTICE_SHIFT = 6, RELIEF_LATTICE_CELLS = 1 << RELIEF_LATTICE_SHIFT };

/* By row, then column. Past the map, heights repeat the border's. */
typedef struct relief_lattice {
    float heights[RELIEF_LATTICE_CELLS + 1][RELIEF_LATTICE_CELLS + 1];
    /* Metres: of each point's diamond, as in diamonds.h. The four corners have none. An edit
     * outside the node can raise them, but the old ones still bound the node's own ground. */
    float errors[RELIEF_LATTICE_CELLS + 1][RELIEF_LATTICE_CELLS + 1];
} relief_lattice;

RELIEF_BEGIN_API

/* In these, the node must have some of the map's cells. */

/* Bounds on all the ground in a node. */
relief_span relief_node_span(const relief_terrain *terrain, relief_node node);

/* A bound on how far the surface is from the node's whole lattice, in metres: 0 at level 0, and
 * otherwise infinite where ground meets voids. It changes only within four of its cells of an edit.
 */
float relief_node_error(const relief_terrain *terrain, relief_node node);

/* False at level 0, and where a window has nothing finer yet. */
bool relief_node_has_children(const relief_terrain *terrain, relief_node node);

void relief_node_read(const relief_terrain *terrain, relief_node node, relief_lattice *lattice);

RELIEF_END_API

#endif
