#include "terrain/lattice.h"

#include "terrain/detail_tile.h"
#include "terrain/terrain.h"

enum { CELLS = RELIEF_LATTICE_CELLS };

_Static_assert((int)RELIEF_LATTICE_SHIFT == (int)RELIEF_TILE_SHIFT, "a node is a tile");

relief_span relief_node_span(const relief_terrain *terrain, relief_node node)
{
    int level = node.level + RELIEF_LATTICE_SHIFT - RELIEF_BLOCK_SHIFT;
    relief_subgrid block = {node.column, node.row, node.column + 1, node.row + 1};
    return relief_pyramid_join(terrain->pyramid, relief_mini(level, terrain->pyramid->top), block);
}

float relief_node_error(const relief_terrain *terrain, relief_node node)
{
    const relief_tile_errors *errors = relief_diamonds_find(&terrain->diamonds, node).errors;
    return errors ? errors->below : INFINITY;
}

bool relief_node_has_children(const relief_terrain *terrain, relief_node node)
{
    return node.level > 0 &&
           relief_diamonds_find(&terrain->diamonds, relief_node_child(node, 0)).errors;
}

/* Sets the errors of the points that are new to the node's ancestor, `up` levels above it. It is
 * inlined so that each level's loops have fixed lengths. */
__attribute__((always_inline)) static inline void
read_errors(const relief_terrain *terrain, relief_node node, int up, relief_lattice *lattice)
{
    /* Above the top, the only points left on the map are its corners. */
    if (node.level + up > terrain->pyramid->top) {
        for (int b = 0; b <= CELLS; b += 1 << up)
            for (int a = 0; a <= CELLS; a += 1 << up)
                lattice->errors[b][a] = INFINITY;
        return;
    }
    relief_node above = {node.level + up, node.column >> up, node.row >> up};
    const relief_tile_errors *tile = relief_diamonds_find(&terrain->diamonds, above).errors;
    int count = RELIEF_TILE_SQUARES >> up;
    int west = node.column * count % RELIEF_TILE_SQUARES;
    int south = node.row * count % RELIEF_TILE_SQUARES;
    for (ptrdiff_t y = 0; y <= count; y++) {
        const relief_diamond *edges = tile->diamonds[south + y][RELIEF_SOUTH_EDGE] + west;
        float *even = lattice->errors[2 * y << up];
        /* What lies between the edges is set afterwards, by the levels above. */
        for (ptrdiff_t x = 0; x < count; x++)
            even[2 * x << up] = even[(2 * x + 1) << up] = relief_diamond_error(edges[x]);
        even[CELLS] = INFINITY;
    }
    for (ptrdiff_t y = 0; y < count; y++) {
        const relief_diamond *edges = tile->diamonds[south + y][RELIEF_WEST_EDGE] + west;
        const relief_diamond *centers = tile->diamonds[south + y][RELIEF_CENTER] + west;
        float *odd = lattice->errors[(2 * y + 1) << up];
        for (ptrdiff_t x = 0; x < count; x++) {
            odd[2 * x << up] = relief_diamond_error(edges[x]);
            odd[(2 * x + 1) << up] = relief_diamond_error(centers[x]);
        }
        odd[CELLS] = relief_diamond_error(edges[count]);
    }
}

void relief_node_read(const relief_terrain *terrain, relief_node node, relief_lattice *lattice)
{
    relief_tile_points tile = relief_diamonds_find(&terrain->diamonds, node).points;
    relief_tile_prefetch(tile, CELLS + 1);
#pragma GCC unroll 6
    for (int up = 0; up < RELIEF_LATTICE_SHIFT; up++)
        read_errors(terrain, node, up, lattice);
    for (int k = 0; k < 4; k++)
        lattice->errors[k / 2 ? CELLS : 0][k % 2 ? CELLS : 0] = INFINITY;
    for (int b = 0; b <= CELLS; b++)
        memcpy(lattice->heights[b], tile.heights + b * tile.stride, sizeof lattice->heights[b]);
}
