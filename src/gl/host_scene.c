/* The calls that take a host's matrices. */
#include "gl/renderer.h"

/* Sets a frame, and the view that it borrows, for the host's matrices and its current state. */
static void frame_scene(const relief_renderer *renderer, const float view[16],
                        const float projection[16], relief_axes axes, relief_view *seen,
                        relief_frame *frame)
{
    GLint viewport[4] = {0};
    GLint function = GL_LESS;
    GLint mode = GL_NEGATIVE_ONE_TO_ONE;
    GLfloat range[2] = {0, 1};
    glGetIntegerv(GL_VIEWPORT, viewport);
    glGetIntegerv(GL_DEPTH_FUNC, &function);
    glGetFloatv(GL_DEPTH_RANGE, range);
    if (renderer->driver.has_clip_control)
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &mode);
    frame->in_scene = true;
    frame->depth_function = (GLenum)function;
    /* Depth may be reversed by the projection, or else by the range. */
    bool near_is_high = relief_frame_is_reversed(frame) != (range[0] > range[1]);
    float low = mode == GL_ZERO_TO_ONE ? 0 : -1;
    frame->far_z = near_is_high ? low : 1;
    *seen = relief_frame_from_host(view, projection, axes, viewport[2], viewport[3],
                                   near_is_high ? 1 : low, frame->clip_from_eye);
    frame->view = seen;
}

bool relief_renderer_draw_in_scene(relief_renderer *renderer, const float view[16],
                                   const float projection[16], relief_axes axes,
                                   const relief_draw_options *options, relief_draw_stats *stats,
                                   relief_error *error)
{
    relief_view seen;
    relief_frame frame = {.options = options, .more_to_come = true};
    frame_scene(renderer, view, projection, axes, &seen, &frame);
    relief_gl_state saved;
    relief_gl_state_enter(&saved, renderer->driver.has_clip_control, true);
    relief_draw_stats counted = {.settled = true};
    bool drawn = relief_renderer_draw_frame(renderer, &frame, &counted, error);
    relief_gl_state_leave(&saved);
    if (stats)
        *stats = counted;
    return drawn;
}

bool relief_renderer_draw_sky(relief_renderer *renderer, const float view[16],
                              const float projection[16], relief_axes axes,
                              const relief_draw_options *options, relief_error *error)
{
    relief_draw_options with_sky = *options;
    with_sky.sky = true;
    relief_view seen;
    relief_frame frame = {.options = &with_sky};
    frame_scene(renderer, view, projection, axes, &seen, &frame);
    relief_gl_state saved;
    relief_gl_state_enter(&saved, renderer->driver.has_clip_control, true);
    if (relief_frame_is_linear(&frame))
        glEnable(GL_FRAMEBUFFER_SRGB);
    bool ready = relief_renderer_begin_frame(renderer, &frame, error) &&
                 relief_shading_prepare_sky(renderer->shading, &frame, error);
    if (ready)
        relief_shading_draw_sky(renderer->shading, &frame);
    relief_gl_state_leave(&saved);
    return ready;
}
