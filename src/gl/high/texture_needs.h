/* Which tiles of a streamed texture a frame reads. A pixel reads no finer a level than its depth
 * allows, so a walk down the levels finds them all before it is drawn. */
#ifndef RELIEF_GL_HIGH_TEXTURE_NEEDS_H
#define RELIEF_GL_HIGH_TEXTURE_NEEDS_H

#include "gl/frame.h"
#include "shading/texture_store.h"

/* Starts zeroed. */
typedef struct relief_texture_needs {
    relief_node *nodes; /* The coarsest first. */
    size_t count, capacity;
    relief_tile_map listed;
    float coarsening;       /* Over 1 if the view needs more tiles than it may have. */
    float texels_per_metre; /* Of level 0, as they count for the finest level that a pixel reads. */
} relief_texture_needs;

/* Lists at most `most` tiles, which is more than the texture has levels. */
bool relief_texture_needs_find(relief_texture_needs *needs, const relief_frame *frame, size_t most,
                               relief_error *error);

void relief_texture_needs_release(relief_texture_needs *needs);

#endif
