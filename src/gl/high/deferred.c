#include "gl/high/deferred.h"

#include "base/memory.h"
#include "gl/geometry.h"
#include "gl/program.h"

static const char deferred_glsl[] = {
#include "deferred.glsl.inc"
};

static void release_targets(relief_deferred *deferred)
{
    glDeleteTextures(1, &deferred->positions);
    glDeleteTextures(1, &deferred->shaded);
    glDeleteRenderbuffers(1, &deferred->depth);
    glDeleteFramebuffers(2, deferred->framebuffers);
    deferred->positions = deferred->shaded = deferred->depth = 0;
    deferred->framebuffers[0] = deferred->framebuffers[1] = 0;
    deferred->width = deferred->height = 0;
}

static bool make_targets(relief_deferred *deferred, int width, int height, relief_error *error)
{
    if (width <= deferred->width && height <= deferred->height)
        return true;
    release_targets(deferred);
    GLuint *textures[] = {&deferred->shaded, &deferred->positions};
    for (size_t k = 0; k < RELIEF_COUNT_OF(textures); k++) {
        relief_texture_bind(textures[k], UNIT_SOURCE, GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    relief_offscreen_target(&deferred->framebuffers[0], deferred->positions);
    glGenRenderbuffers(1, &deferred->depth);
    glBindRenderbuffer(GL_RENDERBUFFER, deferred->depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width, height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              deferred->depth);
    relief_offscreen_target(&deferred->framebuffers[1], deferred->shaded);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              deferred->depth);
    if (!relief_gl_check("making a framebuffer", error))
        return false;
    deferred->width = width;
    deferred->height = height;
    return true;
}

/* Makes it current. Returns 0 on failure. */
static GLuint use_program(relief_deferred *deferred, const relief_frame *frame, bool positions,
                          relief_error *error)
{
    GLuint *program = &deferred->programs[positions | frame->has_chunks << 1];
    const char *pieces[] = {positions ? "#define POSITIONS\n" : "", relief_geometry_defines(frame),
                            relief_mesh_glsl, deferred_glsl, NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    if (*program)
        relief_program_use(*program, frame);
    return *program;
}

static void set_depth_axis(const relief_frame *frame, GLuint program)
{
    relief_vec3 forward = frame->view->forward;
    glUniform4f(glGetUniformLocation(program, "depth_axis"), (float)forward.x, (float)forward.y,
                (float)forward.z, 0);
}

bool relief_deferred_draw_positions(relief_deferred *deferred, const relief_frame *frame,
                                    relief_error *error)
{
    GLuint program = use_program(deferred, frame, true, error);
    return program && relief_geometry_draw(frame, program, error);
}

bool relief_deferred_begin(relief_deferred *deferred, const relief_frame *frame,
                           relief_error *error)
{
    static const float nothing[4] = {0};
    relief_offscreen_begin(&deferred->passes, frame->view->width, frame->view->height);
    if (!make_targets(deferred, frame->view->width, frame->view->height, error))
        return false;
    relief_offscreen_target(&deferred->framebuffers[0], deferred->positions);
    glClearBufferfv(GL_COLOR, 0, nothing);
    glClearBufferfv(GL_DEPTH, 0, nothing);
    if (!relief_deferred_draw_positions(deferred, frame, error))
        return false;
    relief_offscreen_target(&deferred->framebuffers[1], deferred->shaded);
    glClearBufferfv(GL_COLOR, 0, nothing);
    relief_texture_use(deferred->positions, UNIT_SOURCE);
    return true;
}

bool relief_deferred_finish(relief_deferred *deferred, const relief_frame *frame, GLuint program,
                            relief_error *error)
{
    set_depth_axis(frame, program);
    /* From infinitely far, the test passes only where there is ground. */
    glDepthRange(0, 0);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
    relief_offscreen_fill(&deferred->passes);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GREATER);
    glDepthRange(0, 1);
    relief_offscreen_end(&deferred->passes);
    program = use_program(deferred, frame, false, error);
    if (!program)
        return false;
    set_depth_axis(frame, program);
    relief_texture_use(deferred->shaded, UNIT_SOURCE);
    return relief_geometry_draw(frame, program, error);
}

void relief_deferred_release(relief_deferred *deferred)
{
    release_targets(deferred);
    for (size_t k = 0; k < RELIEF_COUNT_OF(deferred->programs); k++)
        glDeleteProgram(deferred->programs[k]);
    relief_offscreen_release(&deferred->passes);
}
