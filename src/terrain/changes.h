/* A terrain's latest changes, from which each view finds what it must make again. */
#ifndef RELIEF_TERRAIN_CHANGES_H
#define RELIEF_TERRAIN_CHANGES_H

#include <relief/terrain.h>

enum { RELIEF_KEPT_CHANGES = 256 };

/* In a window, the ground also changes as its tiles come and go. */
typedef enum relief_change_kind {
    RELIEF_CHANGE_EDIT,
    RELIEF_CHANGE_DETAIL,
    RELIEF_CHANGE_LIGHT
} relief_change_kind;

typedef struct relief_change {
    relief_rect rect;
    bool heights; /* Of an edit, which is otherwise of paint. */
    relief_change_kind kind;
    int finest_level, coarsest_level; /* Of the painter's mipmaps, where light has changed. */
} relief_change;

typedef struct relief_changes {
    uint64_t count; /* Of all that were ever made. */
    relief_change latest[RELIEF_KEPT_CHANGES];
} relief_changes;

RELIEF_BEGIN_API

void relief_terrain_add_change(relief_terrain *terrain, relief_change change);

/* Adds a change of all heights. */
void relief_terrain_change_all(relief_terrain *terrain);

/* Sets `change` to the next after the `seen` first, and counts it; false if there is none. A view
 * that has fallen too far behind is told once that all heights have changed. */
bool relief_terrain_next_change(const relief_terrain *terrain, uint64_t *seen,
                                relief_change *change);

RELIEF_END_API

#endif
