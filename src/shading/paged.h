/* A painter's heights, shadows and sky for a streamed terrain: mipmaps that are read from a tree of
 * tiles, and from a coarser tile where one is missing.
 *
 * A tile's light comes from the ground within a few of its own cells, and beyond that from the
 * light of the level above. So shadows cross any number of tiles, and a tile's light is the same
 * whichever others are there. */
#ifndef RELIEF_SHADING_PAGED_H
#define RELIEF_SHADING_PAGED_H

#include "field/tile_tree.h"
#include "shading/shadows.h"

#include <relief/terrain.h>

enum {
    RELIEF_SHADOW_STEPS = 12, /* Toward the sun, on a tile's own level. */
    RELIEF_LIGHT_APRON = RELIEF_SHADOW_STEPS + 1,
    RELIEF_LIGHT_MEANS = RELIEF_TILE_CELLS + 2 * RELIEF_LIGHT_APRON,
    /* The points from which the means are found start so far outside the tile. */
    RELIEF_LIGHT_MARGIN = RELIEF_LIGHT_APRON + 2,
    RELIEF_LIGHT_POINTS = RELIEF_LIGHT_MEANS + 4
};

/* A level's values in a tile and its apron, as the heights' mipmap has them. None is a void. */
typedef float relief_light_means[RELIEF_LIGHT_MEANS][RELIEF_LIGHT_MEANS];

typedef struct relief_tile_light {
    float ceilings[RELIEF_TILE_CELLS][RELIEF_TILE_CELLS]; /* Lower ground would be in shadow. */
    uint8_t clearance[RELIEF_TILE_CELLS][RELIEF_TILE_CELLS];
    uint8_t open[RELIEF_TILE_CELLS][RELIEF_TILE_CELLS];
} relief_tile_light;

typedef struct relief_light_tile {
    relief_tree_tile tree;
    relief_span span;
    bool lit, stale;
    bool casts_anew, looks_anew; /* After it is lit again: what has changed. */
    relief_light_means means;
    relief_tile_light light;
} relief_light_tile;

typedef enum relief_paged_plane {
    PLANE_HEIGHTS,
    PLANE_SHADOWS,
    PLANE_SKY,
    PLANE_FLATS,
    PAGED_PLANES
} relief_paged_plane;

typedef struct relief_plane_level {
    const relief_painter *painter;
    relief_paged_plane plane;
    int level;
} relief_plane_level;

/* Samples along a side of a place that is surveyed, and the most such places. */
enum { RELIEF_SITE_SIDE = 128, RELIEF_MOST_SITES = 36 };

typedef struct relief_site {
    relief_mipmap heights; /* It has no levels if it could not be read. */
    int row;               /* Of its first sample. */
} relief_site;

typedef struct relief_paged {
    /* The owner sets these. The functions get the tree's context. */
    relief_tile_tree tree;
    const relief_field *streamed;
    const relief_span *fitted; /* The heights to which looks are fitted. */
    bool (*read_site)(void *context, relief_rect samples, float *heights); /* On any thread. */
    void (*tell)(void *context, const relief_tree_tile *tile); /* Of new light; NULL for all. */
    /* If set, it stands in for the tree, and gives any tile's means until its next call. */
    const relief_light_tile *(*fetch)(void *context, relief_node node);
    bool has_stale_tiles;

    relief_sun sun; /* That the tiles are lit for. */
    float sky_widening;
    relief_plane_level levels[PAGED_PLANES][MIPMAP_LEVELS];
    relief_site sites[RELIEF_MOST_SITES];
    int site_count;
} relief_paged;

/* These are called with the painter locked. */

/* Lays its four mipmaps, and reads the sites. Release it also on failure. */
bool relief_paged_take_heights(relief_painter *painter, const relief_job *job, relief_error *error);
void relief_paged_release_heights(relief_paged *paged);
void relief_paged_lay(relief_painter *painter, relief_paged_plane plane, relief_mipmap *mipmap);

/* Brings every tile's light up to date with the look. */
bool relief_paged_light(relief_painter *painter, const relief_job *job, relief_error *error);

/* The points are those of a tile of that level and of its margin. Their voids are filled. */
RELIEF_DECLARE_KERNEL(void, relief_light_find_means,
                      (float points[RELIEF_LIGHT_POINTS][RELIEF_LIGHT_POINTS], int level,
                       relief_light_means means));

/* Lights one tile. The level above has been. */
RELIEF_DECLARE_KERNEL(void, relief_light_tile_find,
                      (const relief_painter *painter, const relief_light_tile *tile,
                       relief_tile_light *light));

#endif
