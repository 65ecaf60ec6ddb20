/* The shadows of a host's models on ground that was lit as it was painted. The triangles that they
 * can reach are drawn again, and multiply the picture by how much darker ground of a middling color
 * is without the sun that it has. */
#ifndef RELIEF_GL_SHADOW_OVERLAY_H
#define RELIEF_GL_SHADOW_OVERLAY_H

#include "gl/high/sun_shadows.h"
#include "gl/stream.h"

/* Starts zeroed. */
typedef struct relief_shadow_overlay {
    GLuint programs[FRAME_VARIANTS];
    relief_stream stream;
    relief_lod_vertex *vertices; /* Each corner, and after it its normal. */
    size_t capacity;
} relief_shadow_overlay;

/* After the ground of a frame that has a mesh and models' shadows. `terrain` is up to date. */
bool relief_shadow_overlay_draw(relief_shadow_overlay *overlay, const relief_sun_shadows *terrain,
                                const relief_frame *frame, relief_error *error);

void relief_shadow_overlay_release(relief_shadow_overlay *overlay);

#endif
