/* The calls that take a host's matrices. */
#include "gl/renderer.h"

#include <relief/vec3.h>

#include "base/report.h"
#include "gl/atmosphere.h"
#include "terrain/terrain.h"

#include <float.h>

/* cmake/prefix_glsl.cmake has put this before its names. */
#define OWN "relief_own_"

static const char host_glsl[] = {
#include "host.glsl.inc"
};

/* That uniform of shaders/host_light.glsl. */
typedef struct host_view {
    float eye[3], is_y_up;
    float ceiling_grid[4];
    float ceiling_sharpness, lowest_height, model_texel, is_linear;
} host_view;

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
    seen->eye = relief_vec3_add(seen->eye, renderer->host_origin);
    frame->view = seen;
}

void relief_renderer_set_origin(relief_renderer *renderer, double east, double north)
{
    renderer->host_origin = (relief_vec3){east, north, 0};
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

const char *relief_light_glsl(void)
{
    return host_glsl;
}

static bool check_program(GLuint program, int unit, relief_error *error)
{
    GLint linked = GL_FALSE;
    if (glIsProgram(program))
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%u is not a linked program", program);
    GLint units = 0;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &units);
    if (unit < 0 || unit > units - 2)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "the light's first texture unit is from 0 to %d, not %d", units - 2,
                           unit);
    return true;
}

static bool update_ceilings(relief_sun_shadows *shadows, const relief_frame *frame,
                            relief_error *error)
{
    relief_painter *painter = relief_terrain_painter(frame->terrain);
    if (painter->has_look && relief_sun_shadows_are_current(shadows, frame))
        return true;
    relief_gl_state saved;
    relief_gl_state_enter(&saved, frame->driver->has_clip_control, false);
    bool done = relief_painter_set_look(painter, frame->given_look, frame->job, error) &&
                relief_sun_shadows_prepare(shadows, painter, frame, error);
    relief_gl_state_leave(&saved);
    return done;
}

static void bind_sampler(GLuint program, const char *name, int unit, GLuint texture)
{
    glUniform1i(glGetUniformLocation(program, name), unit);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, 0);
}

/* The host may link its program again at any time, so no location is kept. */
static void set_light(GLuint program, int unit, relief_axes axes, const relief_sun_shadows *terrain,
                      const relief_frame *frame, relief_vec3 origin)
{
    const relief_model_shadows *models = frame->model_shadows;
    relief_vec3 eye = relief_vec3_sub(frame->given_view->eye, origin);
    host_view host = {.eye = {(float)eye.x, (float)eye.y, (float)eye.z},
                      .is_y_up = axes == RELIEF_Y_UP,
                      .ceiling_sharpness = terrain->sharpness,
                      .lowest_height = (float)fmax(frame->look->water, -FLT_MAX),
                      .model_texel = models ? (float)models->texel : 0,
                      .is_linear = relief_frame_is_linear(frame)};
    relief_sun_shadows_place(terrain, frame, host.ceiling_grid);
    glUniform4fv(glGetUniformLocation(program, OWN "host_view"), sizeof host / sizeof(float[4]),
                 (const float *)&host);
    relief_atmosphere_send(frame, glGetUniformLocation(program, OWN "atmosphere"));
    float map[16];
    relief_model_shadows_matrix(frame, map);
    glUniformMatrix4fv(glGetUniformLocation(program, OWN "model_map"), 1, GL_FALSE, map);
    bind_sampler(program, OWN "ceilings", unit, terrain->last_ceilings);
    bind_sampler(program, OWN "model_depths", unit + 1, models ? models->depths : 0);
}

bool relief_renderer_light_program(relief_renderer *renderer, unsigned program, int unit,
                                   const float view[16], const float projection[16],
                                   relief_axes axes, const relief_draw_options *options,
                                   relief_error *error)
{
    relief_view seen;
    relief_frame frame = {.options = options};
    frame_scene(renderer, view, projection, axes, &seen, &frame);
    if (!check_program(program, unit, error) ||
        !relief_renderer_begin_frame(renderer, &frame, error))
        return false;
    relief_sun_shadows *terrain = relief_shading_ceilings(renderer->shading, &frame);
    if (!update_ceilings(terrain, &frame, error))
        return false;
    GLint used = 0;
    GLint active = GL_TEXTURE0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &used);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    glUseProgram(program);
    set_light(program, unit, axes, terrain, &frame, renderer->host_origin);
    glActiveTexture((GLenum)active);
    glUseProgram((GLuint)used);
    return true;
}
