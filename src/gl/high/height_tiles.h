/* The heights that pixels are shaded from, with what the painter derives from them, as tiles of
 * every level in texture arrays. A page table says where each is. */
#ifndef RELIEF_GL_HIGH_HEIGHT_TILES_H
#define RELIEF_GL_HIGH_HEIGHT_TILES_H

#include "gl/high/height_levels.h"

typedef struct relief_tile_slots {
    relief_height_tile **holders; /* A tile for each, or NULL. */
    int count, next;
} relief_tile_slots;

/* Starts zeroed. */
typedef struct relief_height_tiles {
    GLuint heights, maps, paint, pages;
    GLuint shadows; /* Of a streamed terrain, which has no one grid of them. */
    relief_height_levels levels;
    relief_tile_slots slots[TILE_PARTS];
    bool stocked;     /* It has loaded ahead for the views to come. */
    float coarsening; /* Over 1 where the driver holds too few tiles for the view. */
    relief_canvas *canvases;
    struct relief_tile_patch *patches;
} relief_height_tiles;

/* Loads what the frame lacks. The painter has its look and its sky. */
bool relief_height_tiles_prepare(relief_height_tiles *tiles, const relief_painter *painter,
                                 const relief_frame *frame, relief_error *error);

static inline bool relief_height_tiles_have_paint(const relief_height_tiles *tiles)
{
    return tiles->slots[PART_PAINT].count > 0;
}

/* Binds them for the current program, which has site.glsl. */
void relief_height_tiles_use(const relief_height_tiles *tiles, const relief_frame *frame,
                             GLuint program);

void relief_height_tiles_release(relief_height_tiles *tiles);

#endif
