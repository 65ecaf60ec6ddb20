/* The last picture of the terrain, kept so that the overlay can change without drawing it again. */
#ifndef APP_VIEWER_RENDER_TARGET_H
#define APP_VIEWER_RENDER_TARGET_H

#include <relief/base.h>

typedef struct render_target {
    unsigned framebuffer, buffers[2];
    int width, height;
} render_target;

/* Binds it for drawing, at this size. It starts zeroed. */
bool render_target_bind(render_target *self, int width, int height, relief_error *error);

/* Binds the window, and stretches the picture over it; an empty target gives a dark one. */
void render_target_blit(const render_target *self, int width, int height);

void render_target_release(render_target *self);

#endif
