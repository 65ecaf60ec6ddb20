#include "gl/state.h"

static const struct {
    GLenum name;
    bool on, host_decides; /* The latter only within its scene. */
} switches[RELIEF_SWITCHES] = {
    {GL_DEPTH_TEST, true, false},
    {GL_MULTISAMPLE, true, false},
    {GL_BLEND, false, false},
    {GL_CULL_FACE, false, false},
    {GL_DITHER, false, false},
    {GL_FRAMEBUFFER_SRGB, false, false},
    {GL_LINE_SMOOTH, false, false},
    {GL_POLYGON_OFFSET_FILL, false, false},
    {GL_PRIMITIVE_RESTART, false, false},
    {GL_RASTERIZER_DISCARD, false, false},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, false, false},
    {GL_COLOR_LOGIC_OP, false, false},
    {GL_CLIP_DISTANCE0, false, false},
    {GL_DEPTH_CLAMP, false, true},
    {GL_SCISSOR_TEST, false, true},
    {GL_STENCIL_TEST, false, true},
};

/* The first two are set to 1 and the rest to 0. */
static const GLenum pixel_stores[RELIEF_PIXEL_STORES] = {
    GL_PACK_ALIGNMENT,   GL_UNPACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,     GL_UNPACK_ROW_LENGTH,
    GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,      GL_UNPACK_SKIP_ROWS,
    GL_PACK_SWAP_BYTES,  GL_UNPACK_SWAP_BYTES,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

/* Each target, and the name of what is bound to it. */
static const GLenum buffer_targets[RELIEF_BUFFER_TARGETS][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER}};

static void turn(GLenum name, bool on)
{
    if (on)
        glEnable(name);
    else
        glDisable(name);
}

static void save_bindings(relief_gl_state *saved)
{
    for (int k = 0; k < RELIEF_BUFFER_TARGETS; k++)
        glGetIntegerv(buffer_targets[k][1], &saved->buffers[k]);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_texture);
    for (int unit = TEXTURE_UNITS - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_SAMPLER_BINDING, &saved->samplers[unit]);
        if (saved->samplers[unit])
            glBindSampler(unit, 0);
        bool flat = relief_unit_target(unit) == GL_TEXTURE_2D;
        glGetIntegerv(flat ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_2D_ARRAY,
                      &saved->textures[unit]);
    }
    glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &saved->first_array);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, LOOK_BINDING, &saved->block_buffer);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_START, LOOK_BINDING, &saved->block_start);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, LOOK_BINDING, &saved->block_size);
    glGetIntegerv(GL_CURRENT_PROGRAM, &saved->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
    glGetIntegerv(GL_RENDERBUFFER_BINDING, &saved->renderbuffer);
}

static void save_settings(relief_gl_state *saved)
{
    glGetIntegerv(GL_VIEWPORT, saved->viewport);
    glGetIntegerv(GL_DEPTH_FUNC, &saved->depth_function);
    glGetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    glGetIntegerv(GL_FRONT_FACE, &saved->front_face);
    glGetIntegerv(GL_CULL_FACE_MODE, &saved->cull_face);
    glGetIntegerv(GL_BLEND_SRC_RGB, &saved->blend_factors[0]);
    glGetIntegerv(GL_BLEND_DST_RGB, &saved->blend_factors[1]);
    glGetIntegerv(GL_BLEND_SRC_ALPHA, &saved->blend_factors[2]);
    glGetIntegerv(GL_BLEND_DST_ALPHA, &saved->blend_factors[3]);
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &saved->blend_equations[0]);
    glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &saved->blend_equations[1]);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    glGetBooleanv(GL_COLOR_WRITEMASK, saved->color_mask);
    glGetFloatv(GL_COLOR_CLEAR_VALUE, saved->clear_color);
    glGetDoublev(GL_DEPTH_CLEAR_VALUE, &saved->clear_depth);
    glGetFloatv(GL_DEPTH_RANGE, saved->depth_range);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &saved->polygon_offset[0]);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &saved->polygon_offset[1]);
    if (saved->has_clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &saved->clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &saved->clip_depth_mode);
    }
}

/* Or the next check would blame relief for them. OpenGL keeps a flag for each kind of error. */
static void clear_errors(void)
{
    enum { ERROR_KINDS = 8 };
    for (int k = 0; k < ERROR_KINDS; k++)
        if (glGetError() == GL_NO_ERROR)
            return;
}

void relief_gl_state_enter(relief_gl_state *saved, bool has_clip_control, bool in_scene)
{
    clear_errors();
    saved->has_clip_control = has_clip_control;
    save_bindings(saved);
    save_settings(saved);
    for (int k = 0; k < RELIEF_SWITCHES; k++) {
        saved->switches[k] = glIsEnabled(switches[k].name);
        if (!(in_scene && switches[k].host_decides))
            turn(switches[k].name, switches[k].on);
    }
    for (int k = 0; k < RELIEF_PIXEL_STORES; k++) {
        glGetIntegerv(pixel_stores[k], &saved->pixel_stores[k]);
        glPixelStorei(pixel_stores[k], k < 2);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glFrontFace(GL_CCW);
    glCullFace(GL_BACK);
    glBlendEquation(GL_FUNC_ADD);
    if (in_scene)
        return;
    glDepthFunc(GL_GREATER);
    glDepthRange(0, 1);
    glClearDepth(0);
    if (has_clip_control)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
}

void relief_gl_state_restore_bindings(const relief_gl_state *saved)
{
    for (int unit = TEXTURE_UNITS - 1; unit >= 0; unit--) {
        relief_texture_use(saved->textures[unit], unit);
        if (saved->samplers[unit])
            glBindSampler(unit, saved->samplers[unit]);
    }
    glBindTexture(GL_TEXTURE_2D_ARRAY, saved->first_array);
    if (saved->block_size > 0)
        glBindBufferRange(GL_UNIFORM_BUFFER, LOOK_BINDING, saved->block_buffer,
                          (GLintptr)saved->block_start, (GLsizeiptr)saved->block_size);
    else
        glBindBufferBase(GL_UNIFORM_BUFFER, LOOK_BINDING, saved->block_buffer);
    glActiveTexture(saved->active_texture);
    glUseProgram(saved->program);
    glBindVertexArray(saved->vertex_array);
    for (int k = 0; k < RELIEF_BUFFER_TARGETS; k++)
        glBindBuffer(buffer_targets[k][0], saved->buffers[k]);
    glBindRenderbuffer(GL_RENDERBUFFER, saved->renderbuffer);
}

void relief_gl_state_restore_settings(const relief_gl_state *saved)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, saved->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, saved->read_framebuffer);
    for (int k = 0; k < RELIEF_SWITCHES; k++)
        turn(switches[k].name, saved->switches[k]);
    for (int k = 0; k < RELIEF_PIXEL_STORES; k++)
        glPixelStorei(pixel_stores[k], saved->pixel_stores[k]);
    glViewport(saved->viewport[0], saved->viewport[1], saved->viewport[2], saved->viewport[3]);
    glDepthFunc(saved->depth_function);
    glPolygonMode(GL_FRONT_AND_BACK, saved->polygon_mode[0]);
    glFrontFace(saved->front_face);
    glCullFace(saved->cull_face);
    glBlendFuncSeparate(saved->blend_factors[0], saved->blend_factors[1], saved->blend_factors[2],
                        saved->blend_factors[3]);
    glBlendEquationSeparate(saved->blend_equations[0], saved->blend_equations[1]);
    glDepthMask(saved->depth_mask);
    glColorMask(saved->color_mask[0], saved->color_mask[1], saved->color_mask[2],
                saved->color_mask[3]);
    glClearColor(saved->clear_color[0], saved->clear_color[1], saved->clear_color[2],
                 saved->clear_color[3]);
    glClearDepth(saved->clear_depth);
    glDepthRange(saved->depth_range[0], saved->depth_range[1]);
    glPolygonOffset(saved->polygon_offset[0], saved->polygon_offset[1]);
    if (saved->has_clip_control)
        glClipControl(saved->clip_origin, saved->clip_depth_mode);
}

void relief_gl_state_leave(const relief_gl_state *saved)
{
    relief_gl_state_restore_bindings(saved);
    relief_gl_state_restore_settings(saved);
}
