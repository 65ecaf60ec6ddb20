#include "gl/target.h"

#include "base/scalar.h"
#include "gl/program.h"

static GLuint attach(GLenum attachment, GLenum format, int width, int height, int samples)
{
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

/* One sample a pixel smooths nothing, and a driver that can do no more may refuse even that. */
static int samples_on_offer(int wanted)
{
    GLint most = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    return most > 1 ? relief_mini(wanted, most) : 0;
}

bool relief_target_bind(relief_target *target, int width, int height, int samples, bool linear,
                        relief_error *error)
{
    if (width <= target->width && height <= target->height && linear == target->linear) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        return true;
    }
    relief_target_release(target);
    samples = samples_on_offer(samples);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->color =
        attach(GL_COLOR_ATTACHMENT0, linear ? GL_RGBA16F : GL_RGBA8, width, height, samples);
    target->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, width, height, samples);
    if (!relief_gl_check("making a framebuffer", error))
        return false;
    target->width = width;
    target->height = height;
    target->linear = linear;
    return true;
}

void relief_target_copy(const relief_target *target, GLuint framebuffer, int width, int height)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

void relief_target_release(relief_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (relief_target){0};
}
