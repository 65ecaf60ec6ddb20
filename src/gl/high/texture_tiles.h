/* A streamed texture's tiles in an atlas, for shaders/drape.glsl. A page table says where each is.
 */
#ifndef RELIEF_GL_HIGH_TEXTURE_TILES_H
#define RELIEF_GL_HIGH_TEXTURE_TILES_H

#include "gl/high/texture_needs.h"

typedef struct relief_texture_slot {
    relief_node node;
    bool filled;
    bool shown; /* In the page table. */
} relief_texture_slot;

/* Starts zeroed. */
typedef struct relief_texture_tiles {
    GLuint atlas, pages;
    const relief_streamed_texture *texture; /* Release them before they serve another. */
    relief_texture_needs needs;
    relief_texture_slot *slots;
    int slot_count, next_slot;
    relief_tile_map filled; /* To slots. */
    bool told_of_coarsening;
} relief_texture_tiles;

/* Loads what the frame lacks of its look's streamed texture, or as much as has come, and then
 * clears `settled`. The painter has the look. */
bool relief_texture_tiles_prepare(relief_texture_tiles *tiles, const relief_frame *frame,
                                  bool *settled, relief_error *error);

/* Binds them for the current program. */
void relief_texture_tiles_use(const relief_texture_tiles *tiles, const relief_frame *frame,
                              GLuint program);

void relief_texture_tiles_release(relief_texture_tiles *tiles);

#endif
