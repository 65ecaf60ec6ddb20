/* The inside of a terrain, for the modules that draw it. */
#ifndef RELIEF_TERRAIN_TERRAIN_H
#define RELIEF_TERRAIN_TERRAIN_H

#include <relief/terrain.h>

#include "terrain/changes.h"
#include "terrain/diamonds.h"
#include "terrain/painting.h"

struct relief_terrain {
    relief_allocator allocator; /* Of the job that made it, for calls that take none. */
    relief_field *field;        /* Borrowed, or else `tiled`. */
    relief_field tiled;         /* With no array. */
    float *tile_heights;        /* For all the tiles that have their own. */
    relief_pyramid *pyramid;
    relief_diamonds diamonds;
    double footing; /* The height that the solid sides' foot is counted down from. */
    relief_changes changes;
    relief_painting painting;
};

RELIEF_BEGIN_API

/* The height to which the solid sides run down. */
double relief_terrain_base(const relief_terrain *terrain);

/* Metres by which that lies below the lowest ground. */
double relief_terrain_plinth(const relief_terrain *terrain);

bool relief_terrain_has_holes(const relief_terrain *terrain);

RELIEF_END_API

#endif
