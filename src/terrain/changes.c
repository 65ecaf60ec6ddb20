#include "terrain/terrain.h"

void relief_terrain_add_change(relief_terrain *terrain, relief_change change)
{
    relief_changes *changes = &terrain->changes;
    changes->latest[changes->count++ % RELIEF_KEPT_CHANGES] = change;
}

bool relief_terrain_next_change(const relief_terrain *terrain, uint64_t *seen,
                                relief_change *change)
{
    const relief_changes *changes = &terrain->changes;
    if (*seen == changes->count)
        return false;
    if (changes->count - *seen > RELIEF_KEPT_CHANGES) {
        relief_terrain_shape shape = relief_terrain_get_shape(terrain);
        *change = (relief_change){{0, 0, shape.width, shape.height}, .heights = true};
        *seen = changes->count;
        return true;
    }
    *change = changes->latest[(*seen)++ % RELIEF_KEPT_CHANGES];
    return true;
}
