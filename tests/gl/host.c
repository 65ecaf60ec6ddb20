#include "host.h"

host host_of_kind(int kind)
{
    setenv("RELIEF_TUNING", kind < 2 ? "software" : "gpu", 1);
    host game = {.options = relief_draw_defaults(),
                 .axes = kind == 1 || kind == 2 ? RELIEF_Y_UP : RELIEF_Z_UP,
                 .depth = kind % 3};
    game.options.quality = kind % 2 ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
    game.options.complete = true;
    return game;
}

void host_look(host *game, relief_camera camera)
{
    game->seen = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_view_matrices(&game->seen, game->axes, 1, 2000, game->view, game->projection);
    for (float *column = game->projection; column < game->projection + 16; column += 4) {
        if (game->depth == REVERSED)
            column[2] = -column[2];
        if (game->depth == REVERSED_FROM_ZERO)
            column[2] = (column[3] - column[2]) / 2;
    }
}

static GLuint framebuffer, buffers[2];

void host_begin(const host *game, GLenum format)
{
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int k = 0; k < 2; k++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[k]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, game->samples,
                                         k ? GL_DEPTH_COMPONENT32F : format, STUDIO_WIDTH,
                                         STUDIO_HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, k ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[k]);
    }
    glViewport(0, 0, STUDIO_WIDTH, STUDIO_HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(game->depth == ORDINARY ? GL_LESS : GL_GREATER);
    glClipControl(GL_LOWER_LEFT,
                  game->depth == REVERSED_FROM_ZERO ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glClearDepth(game->depth == ORDINARY);
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* Replaces the framebuffer with a plain one of its picture. */
static void resolve(void)
{
    GLuint sampled = framebuffer;
    GLuint sampled_buffers[2] = {buffers[0], buffers[1]};
    host_begin(&(host){0}, GL_RGBA8);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, sampled);
    glBlitFramebuffer(0, 0, STUDIO_WIDTH, STUDIO_HEIGHT, 0, 0, STUDIO_WIDTH, STUDIO_HEIGHT,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glDeleteFramebuffers(1, &sampled);
    glDeleteRenderbuffers(2, sampled_buffers);
}

relief_image *host_end(void)
{
    GLint multisampled = 0;
    glGetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    if (multisampled)
        resolve();
    relief_error error;
    relief_image *picture =
        relief_image_create(STUDIO_WIDTH, STUDIO_HEIGHT, 4, RELIEF_PIXEL_F32, &error);
    assert_ok(picture, error);
    for (int y = 0; y < STUDIO_HEIGHT; y++)
        glReadPixels(0, y, STUDIO_WIDTH, 1, GL_RGBA, GL_FLOAT,
                     relief_image_row(picture, STUDIO_HEIGHT - 1 - y));
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, buffers);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return picture;
}

void host_draw_terrain(const host *game, const studio *set)
{
    relief_error error;
    uint64_t state = studio_hash_state();
    assert_ok(relief_renderer_draw_in_scene(set->renderer, game->view, game->projection, game->axes,
                                            &game->options, NULL, &error),
              error);
    assert_int_equal(studio_hash_state(), state);
}

const float *host_pixel(const host *game, const relief_image *picture, relief_vec3 point)
{
    relief_vec3 at = relief_view_project(&game->seen, point);
    assert_true(at.x >= 0 && at.x < STUDIO_WIDTH && at.y >= 0 && at.y < STUDIO_HEIGHT);
    return (const float *)relief_image_row(picture, (int)at.y) + 4 * (size_t)at.x;
}

int host_count_changes(const relief_image *first, const relief_image *second, double levels)
{
    const float *a = first->pixels;
    const float *b = second->pixels;
    int changes = 0;
    for (int k = 0; k < 4 * STUDIO_WIDTH * STUDIO_HEIGHT; k += 4) {
        bool same = true;
        for (int c = k; c < k + 3; c++)
            same &= fabsf(a[c] - b[c]) * 255 <= levels;
        changes += !same;
    }
    return changes;
}
