#include "gl/offscreen.h"

void relief_offscreen_begin(relief_offscreen *passes, int width, int height)
{
    if (!passes->array)
        glGenVertexArrays(1, &passes->array);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &passes->framebuffer);
    glGetIntegerv(GL_VIEWPORT, passes->viewport);
    passes->scissor = glIsEnabled(GL_SCISSOR_TEST);
    glDisable(GL_SCISSOR_TEST);
    glViewport(0, 0, width, height);
}

void relief_offscreen_end(const relief_offscreen *passes)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)passes->framebuffer);
    glViewport(passes->viewport[0], passes->viewport[1], passes->viewport[2], passes->viewport[3]);
    if (passes->scissor)
        glEnable(GL_SCISSOR_TEST);
}

void relief_offscreen_target(GLuint *framebuffer, GLuint texture)
{
    bool fresh = !*framebuffer;
    if (fresh)
        glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, *framebuffer);
    if (fresh)
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                               0);
}

void relief_offscreen_fill(const relief_offscreen *passes)
{
    glBindVertexArray(passes->array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void relief_offscreen_release(relief_offscreen *passes)
{
    glDeleteVertexArrays(1, &passes->array);
}
