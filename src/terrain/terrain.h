/* The inside of a terrain, for the modules that draw it. */
#ifndef RELIEF_TERRAIN_TERRAIN_H
#define RELIEF_TERRAIN_TERRAIN_H

#include <relief/terrain.h>

#include "terrain/changes.h"
#include "terrain/diamonds.h"

struct relief_terrain {
    relief_allocator allocator; /* Of the job that made it, for calls that take none. */
    relief_field *field;
    relief_pyramid *pyramid;
    relief_diamonds diamonds;
    bool has_holes;
    double footing; /* The height that the solid sides' foot is counted down from. */
    relief_changes changes;
    struct relief_painter *painter; /* Made on first use. */
};

RELIEF_BEGIN_API

/* The height to which the solid sides run down. */
double relief_terrain_base(const relief_terrain *terrain);

/* It belongs to the terrain, and needs a look before it can paint. */
struct relief_painter *relief_terrain_painter(relief_terrain *terrain, const relief_job *job,
                                              relief_error *error);

/* Waits for whatever reads the heights in the background. */
void relief_terrain_before_write(relief_terrain *terrain);

/* Brings the painter up to date with new heights in `rect`, which is on the map. */
bool relief_terrain_after_write(relief_terrain *terrain, relief_rect rect, relief_error *error);

RELIEF_END_API

#endif
