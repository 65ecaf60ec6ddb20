#include "terrain/terrain.h"

void relief_terrain_add_change(relief_terrain *terrain, relief_change change)
{
    relief_changes *changes = &terrain->changes;
    changes->latest[changes->count++ % RELIEF_KEPT_CHANGES] = change;
}

static relief_change change_of_all(const relief_terrain *terrain)
{
    return (relief_change){{0, 0, terrain->field->width, terrain->field->height}, .heights = true};
}

void relief_terrain_change_all(relief_terrain *terrain)
{
    relief_terrain_add_change(terrain, change_of_all(terrain));
}

bool relief_terrain_next_change(const relief_terrain *terrain, uint64_t *seen,
                                relief_change *change)
{
    const relief_changes *changes = &terrain->changes;
    if (*seen == changes->count)
        return false;
    if (changes->count - *seen > RELIEF_KEPT_CHANGES) {
        *change = change_of_all(terrain);
        *seen = changes->count;
        return true;
    }
    *change = changes->latest[(*seen)++ % RELIEF_KEPT_CHANGES];
    return true;
}
