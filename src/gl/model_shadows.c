#include "gl/model_shadows.h"

#include <relief/vec3.h>

#include "base/report.h"
#include "gl/program.h"
#include "gl/renderer.h"

#include <string.h>

const char relief_model_shadows_glsl[] = {
#include "model_shadows.glsl.inc"
};

/* Radii before and behind the center. Models that are nearer to the sun are clamped to that. */
#define DEPTH_REACH 8.0

void relief_model_shadows_release(relief_model_shadows *shadows)
{
    glDeleteTextures(1, &shadows->depths);
    glDeleteFramebuffers(1, &shadows->framebuffer);
    shadows->depths = shadows->framebuffer = 0;
    shadows->size = 0;
}

relief_vec3 relief_model_shadows_locate(const relief_model_shadows *shadows, relief_vec3 point)
{
    relief_vec3 offset = relief_vec3_sub(point, shadows->center);
    return (relief_vec3){0.5 + relief_vec3_dot(offset, shadows->axes[0]),
                         0.5 + relief_vec3_dot(offset, shadows->axes[1]),
                         0.5 + relief_vec3_dot(offset, shadows->axes[2])};
}

/* An affine matrix. */
static void set_matrix(float matrix[16], const relief_vec3 rows[3], relief_vec3 constants)
{
    const double last[3] = {constants.x, constants.y, constants.z};
    memset(matrix, 0, sizeof(float[16]));
    for (int k = 0; k < 3; k++) {
        matrix[k] = (float)rows[k].x;
        matrix[k + 4] = (float)rows[k].y;
        matrix[k + 8] = (float)rows[k].z;
        matrix[k + 12] = (float)last[k];
    }
    matrix[15] = 1;
}

void relief_model_shadows_matrix(const relief_frame *frame, float matrix[16])
{
    const relief_model_shadows *shadows = frame->model_shadows;
    if (shadows)
        set_matrix(matrix, shadows->axes,
                   relief_model_shadows_locate(shadows, frame->given_view->eye));
    else
        memset(matrix, 0, sizeof(float[16]));
}

void relief_model_shadows_use(const relief_frame *frame, GLuint program, relief_texture_unit unit)
{
    if (!frame->model_shadows)
        return;
    float matrix[16];
    relief_model_shadows_matrix(frame, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "model_map"), 1, GL_FALSE, matrix);
    glUniform1i(glGetUniformLocation(program, "model_depths"), unit);
    relief_texture_use(frame->model_shadows->depths, unit);
}

/* Moves the center by less than a texel, so that shadows do not crawl as it follows a player. */
static void aim(relief_model_shadows *shadows, relief_vec3 center, double radius, relief_vec3 sun)
{
    bool overhead = hypot(sun.x, sun.y) < 1e-6;
    relief_vec3 right = relief_vec3_unit((relief_vec3){overhead ? 1 : -sun.y, sun.x, 0});
    const relief_vec3 sides[2] = {right, relief_vec3_cross(sun, right)};
    shadows->texel = 2 * radius / shadows->size;
    for (int k = 0; k < 2; k++) {
        double past = remainder(relief_vec3_dot(center, sides[k]), shadows->texel);
        center = relief_vec3_along(center, sides[k], -past);
        shadows->axes[k] = relief_vec3_scale(sides[k], 0.5 / radius);
    }
    shadows->axes[2] = relief_vec3_scale(sun, -0.5 / (DEPTH_REACH * radius));
    shadows->center = center;
}

static void find_host_matrix(const relief_model_shadows *shadows, relief_vec3 host_origin,
                             relief_axes axes, float matrix[16])
{
    relief_vec3 rows[3];
    for (int k = 0; k < 3; k++)
        rows[k] = relief_vec3_to_axes(relief_vec3_scale(shadows->axes[k], 2), axes);
    relief_vec3 origin = relief_model_shadows_locate(shadows, host_origin);
    set_matrix(matrix, rows, relief_vec3_along((relief_vec3){-1, -1, -1}, origin, 2));
}

static bool make_map(relief_model_shadows *shadows, int size, relief_error *error)
{
    relief_model_shadows_release(shadows);
    relief_texture_bind(&shadows->depths, UNIT_SOURCE, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size, size, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    glGenFramebuffers(1, &shadows->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadows->depths, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    if (!relief_gl_check("making room for models' shadows", error))
        return false;
    shadows->size = size;
    return true;
}

static bool check_region(const relief_renderer *renderer, relief_vec3 center, double radius,
                         int size, relief_error *error)
{
    if (renderer->model_shadows.stage == MODELS_DRAWING)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the last shadows have not been ended");
    if (!isfinite(relief_vec3_length(center)) || !isfinite(radius) || radius <= 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "shadows need a finite center and a radius above 0");
    if (size < 1 || size > renderer->driver.most_side)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a shadow map has 1 to %d texels a side, not %d",
                           renderer->driver.most_side, size);
    return true;
}

bool relief_renderer_begin_shadows(relief_renderer *renderer, relief_vec3 center, double radius,
                                   int size, relief_axes axes, float clip_from_world[16],
                                   relief_error *error)
{
    if (!check_region(renderer, center, radius, size, error))
        return false;
    relief_model_shadows *shadows = &renderer->model_shadows;
    shadows->stage = MODELS_ABSENT;
    relief_gl_state_enter(&shadows->saved, renderer->driver.has_clip_control, false);
    if (size != shadows->size && !make_map(shadows, size, error)) {
        relief_gl_state_leave(&shadows->saved);
        return false;
    }
    relief_vec3 sun = relief_look_light(relief_renderer_follow_look(renderer)).direction;
    aim(shadows, relief_vec3_add(relief_vec3_from_axes(center, axes), renderer->host_origin),
        radius, sun);
    find_host_matrix(shadows, renderer->host_origin, axes, clip_from_world);

    relief_gl_state_restore_bindings(&shadows->saved);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glViewport(0, 0, size, size);
    glDepthFunc(GL_LESS);
    glEnable(GL_DEPTH_CLAMP);
    if (renderer->driver.has_clip_control)
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    shadows->stage = MODELS_DRAWING;
    return true;
}

void relief_renderer_end_shadows(relief_renderer *renderer)
{
    relief_model_shadows *shadows = &renderer->model_shadows;
    if (shadows->stage != MODELS_DRAWING)
        return;
    relief_gl_state_restore_settings(&shadows->saved);
    shadows->stage = MODELS_DRAWN;
}

void relief_renderer_clear_shadows(relief_renderer *renderer)
{
    relief_renderer_end_shadows(renderer);
    renderer->model_shadows.stage = MODELS_ABSENT;
}
