/* A terrain's latest changes, from which each view finds what it must make again. */
#ifndef RELIEF_TERRAIN_CHANGES_H
#define RELIEF_TERRAIN_CHANGES_H

#include <relief/terrain.h>

enum { RELIEF_KEPT_CHANGES = 256 };

typedef struct relief_change {
    relief_rect rect;
    bool heights; /* Or else paint. */
} relief_change;

typedef struct relief_changes {
    uint64_t count; /* Of all that were ever made. */
    relief_change latest[RELIEF_KEPT_CHANGES];
} relief_changes;

RELIEF_BEGIN_API

void relief_terrain_add_change(relief_terrain *terrain, relief_change change);

/* Sets `change` to the next after the `seen` first, and counts it; false if there is none. A view
 * that has fallen too far behind is told once that all heights have changed. */
bool relief_terrain_next_change(const relief_terrain *terrain, uint64_t *seen,
                                relief_change *change);

RELIEF_END_API

#endif
