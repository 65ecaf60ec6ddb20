#include "viewer/render_target.h"

#include "base/report.h"

#include <epoxy/gl.h>

bool render_target_bind(render_target *self, int width, int height, relief_error *error)
{
    if (!self->framebuffer) {
        glGenFramebuffers(1, &self->framebuffer);
        glGenRenderbuffers(2, self->buffers);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, width, height);
    if (width == self->width && height == self->height)
        return true;
    static const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT32F};
    static const GLenum places[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    for (int k = 0; k < 2; k++) {
        glBindRenderbuffer(GL_RENDERBUFFER, self->buffers[k]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[k], width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, places[k], GL_RENDERBUFFER, self->buffers[k]);
    }
    self->width = width;
    self->height = height;
    return (glGetError() == GL_NO_ERROR &&
            glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) ||
           relief_fail(error, RELIEF_ERROR_GRAPHICS, "--size: the driver cannot draw %dx%d pixels",
                       width, height);
}

void render_target_blit(const render_target *self, int width, int height)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!self->framebuffer) {
        glClearColor(0.09F, 0.11F, 0.14F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      width == self->width ? GL_NEAREST : GL_LINEAR);
}

void render_target_release(render_target *self)
{
    if (self->framebuffer) {
        glDeleteFramebuffers(1, &self->framebuffer);
        glDeleteRenderbuffers(2, self->buffers);
    }
    *self = (render_target){0};
}
