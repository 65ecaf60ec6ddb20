/* Maps of a terrain as images, north up, from the same rules that draw it.
 *
 * The centers of a map's corner pixels lie on the terrain's corners, so by default there is one
 * pixel a sample. A map takes its place from the terrain. */
#ifndef RELIEF_BAKE_H
#define RELIEF_BAKE_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

/* The look's water is black in maps of flow and walkable ground, and level in the others.
 *
 * Over a void, a float map is NaN. An integer one is 0, and gains an alpha channel that says so. */
typedef enum relief_map {
    RELIEF_MAP_COLOR,     /* 8-bit sRGB: the look, seen from straight above through clear air. */
    RELIEF_MAP_BANDS,     /* 8-bit sRGB: RELIEF_COLORS_BANDS alone, unlit. */
    RELIEF_MAP_HILLSHADE, /* Gray, as gdaldem's: the look's sun, or 315, 45, from grid north. */
    RELIEF_MAP_NORMAL,    /* RGB: east, north and up, from -1 at black to 1 at white. */
    RELIEF_MAP_SLOPE,     /* Gray: white at 90 degrees. As floats, degrees. */
    RELIEF_MAP_OCCLUSION, /* Gray: the share of the sky that is open. */
    RELIEF_MAP_SHADOW,    /* Gray: white in the sun. */
    RELIEF_MAP_FLOW,      /* Gray: relief_flow_map. */
    RELIEF_MAP_WALKABLE,  /* Gray: relief_walkable_map. */
    RELIEF_MAP_SPLAT      /* For a baker alone: relief_bake_splat's images of four channels. */
} relief_map;

typedef struct relief_bake_options {
    int size[2]; /* Width and height, from 2 up; or {N, 0} for the longer side; or {0, 0}. */
    relief_pixel_type type; /* Of normal and gray maps. As floats, white is 1. */
    bool lit;               /* Off, a color map is the ground's own, for an engine to light. */
    bool green_down;        /* A normal map's green points south, as in DirectX. */
    bool wrap;              /* For flow and walkable maps: the first sample follows the last. */

    uint64_t reserved[16];
} relief_bake_options;

relief_bake_options relief_bake_defaults(void);

/* `look` and `options` may be NULL. The caller destroys the image. */
relief_image *relief_bake(const relief_field *field, relief_map map, const relief_look *look,
                          const relief_bake_options *options, const relief_job *job,
                          relief_error *error);

/* Each layer's weight in 8 bits. At every pixel the weights sum to exactly 255. */
typedef struct relief_splat {
    int layer_count, image_count;
    char names[RELIEF_MAX_LAYERS][RELIEF_LAYER_NAME_SIZE];
    relief_image *images[RELIEF_MAX_LAYERS];
} relief_splat;

/* Puts `channels` layers in each image: 1 or 4. `look` and `options` may be NULL. */
relief_splat *relief_bake_splat(const relief_field *field, int channels, const relief_look *look,
                                const relief_bake_options *options, const relief_job *job,
                                relief_error *error);
void relief_splat_destroy(relief_splat *splat);

/* Makes any part of a map of a terrain that need not fit in memory. Parts have no seams; how they
 * compare with relief_bake's map is in docs/large.md. */
typedef struct relief_baker relief_baker;

/* `stats` are the source's. Its context and the look's images must outlive the baker, which holds
 * about `megabytes` at most. Maps of flow and walkable ground need all of the terrain at the map's
 * size, and fail with RELIEF_ERROR_LIMIT if that does not fit. `look` and `options` may be NULL. */
relief_baker *relief_baker_create(const relief_terrain_source *source, relief_field_stats stats,
                                  relief_map map, double megabytes, const relief_look *look,
                                  const relief_bake_options *options, const relief_job *job,
                                  relief_error *error);
void relief_baker_destroy(relief_baker *baker);

typedef struct relief_map_layout {
    /* Of each whole image, which has no pixels. A side may have up to RELIEF_MAX_STREAMED_SIDE. */
    relief_image image;
    double cell[2];  /* Ground metres between pixels. */
    int image_count; /* 1 but for a splat map. */
    int layer_count; /* Of a splat map. */
    char names[RELIEF_MAX_LAYERS][RELIEF_LAYER_NAME_SIZE];
} relief_map_layout;

/* It lasts as long as the baker. */
const relief_map_layout *relief_baker_layout(const relief_baker *baker);

/* How many rows of that width are best read at once. Its memory leaves room for two such bands. */
int relief_baker_band(const relief_baker *baker, int width);

/* Fills `pixels`, the northern row first, with a rectangle of one of the images, which is counted
 * from its south-west. */
bool relief_baker_read(relief_baker *baker, int image, relief_rect rect, void *pixels,
                       const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
