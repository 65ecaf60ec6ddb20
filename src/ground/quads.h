/* Homes for triangles that lie across up to 2×2 tiles of one level. */
#ifndef RELIEF_GROUND_QUADS_H
#define RELIEF_GROUND_QUADS_H

#include <relief/ground.h>

/* Such a home places vertices on the south-west tile. Homes with one `slot` are the same. */
static inline bool relief_home_is_quad(const relief_tile_home *home)
{
    return home->slot < -1;
}

RELIEF_BEGIN_API

/* Sets the slots of a quad's tiles: the southern two, then the northern. Those that the triangle
 * does not reach may be any. */
void relief_ground_quad_slots(const relief_ground *ground, const relief_tile_home *home,
                              int slots[4]);

RELIEF_END_API

#endif
