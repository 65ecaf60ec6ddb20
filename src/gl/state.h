/* Keeping the host's OpenGL state while the renderer works. */
#ifndef RELIEF_GL_STATE_H
#define RELIEF_GL_STATE_H

#include "gl/frame.h"

enum { RELIEF_SWITCHES = 16, RELIEF_PIXEL_STORES = 12, RELIEF_BUFFER_TARGETS = 6 };

typedef struct relief_gl_state {
    bool has_clip_control;
    GLboolean switches[RELIEF_SWITCHES], depth_mask, color_mask[4];
    GLint pixel_stores[RELIEF_PIXEL_STORES], buffers[RELIEF_BUFFER_TARGETS];
    GLint textures[TEXTURE_UNITS], samplers[TEXTURE_UNITS], first_array;
    GLint block_buffer;
    GLint64 block_start, block_size;
    GLint active_texture, program, vertex_array, draw_framebuffer, read_framebuffer, renderbuffer;
    GLint viewport[4], depth_function, polygon_mode[2], front_face, cull_face;
    GLint blend_factors[4], blend_equations[2], clip_origin, clip_depth_mode;
    GLfloat clear_color[4], depth_range[2], polygon_offset[2];
    GLdouble clear_depth;
} relief_gl_state;

/* Saves the state, and sets the one that frame.h describes. `in_scene` leaves the host its depth
 * function and range, its scissor and its stencil. */
void relief_gl_state_enter(relief_gl_state *saved, bool has_clip_control, bool in_scene);

void relief_gl_state_leave(const relief_gl_state *saved);

/* Its two halves. The framebuffers count as settings. */
void relief_gl_state_restore_bindings(const relief_gl_state *saved);
void relief_gl_state_restore_settings(const relief_gl_state *saved);

#endif
