/* The inside of a terrain, for the modules that draw it. */
#ifndef RELIEF_TERRAIN_TERRAIN_H
#define RELIEF_TERRAIN_TERRAIN_H

#include <relief/terrain.h>

#include "terrain/changes.h"
#include "terrain/diamonds.h"
#include "terrain/painting.h"

/* Metres. Sums of heights stay finite below this. */
#define RELIEF_LARGEST_HEIGHT 1e30F

struct relief_terrain {
    relief_allocator allocator; /* Of the job that made it, for calls that take none. */
    relief_field *field;        /* Borrowed, or else `tiled`. */
    relief_field tiled;         /* With no array. */
    float *tile_heights;        /* For all the tiles that have their own. */
    relief_pyramid *pyramid;
    relief_diamonds diamonds;
    /* With either of these, it has no tiles or diamonds of its own. */
    struct relief_streaming *streaming;
    struct relief_window *window; /* If it is what one view holds of a streamed terrain. */
    double footing;               /* The height that the solid sides' foot is counted down from. */
    double scale;                 /* The product of its exaggerations. */
    relief_tile_map edited;       /* Of relief_edited_square. */
    relief_changes changes;
    relief_painting painting;
};

/* A terrain with the source's grid and place, of at most `most_side` samples, and nothing else. */
relief_terrain *relief_terrain_for_source(const relief_terrain_source *source, int most_side,
                                          const relief_job *job, relief_error *error);

RELIEF_BEGIN_API

/* The height to which the solid sides run down. */
double relief_terrain_base(const relief_terrain *terrain);

/* Metres by which that lies below the lowest ground. */
double relief_terrain_plinth(const relief_terrain *terrain);

bool relief_terrain_has_holes(const relief_terrain *terrain);

RELIEF_END_API

#endif
