/* Pictures of any size, drawn off screen a tile at a time. */
#include "gl/renderer.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/program.h"

#include <string.h>

/* Pixels. A tile holds a full-HD picture, and bounds the memory that a larger one takes. */
enum { TILE_WIDTH = 1920, TILE_HEIGHT = 1200, PIXEL_BYTES = 4 };

typedef struct capture {
    relief_renderer *renderer;
    const relief_view *view;
    const relief_draw_options *options;
    relief_image *color, *depth;
    relief_draw_stats stats;
    void *scratch; /* One tile, bottom row first. */
} capture;

/* Anti-aliasing against a transparent background leaves colors multiplied by their alpha. */
static void store_with_alpha(uint8_t *to, const uint8_t *from, size_t width)
{
    memcpy(to, from, width * PIXEL_BYTES);
    for (uint8_t *pixel = to; pixel < to + width * PIXEL_BYTES; pixel += PIXEL_BYTES)
        for (int k = 0; pixel[3] % 255 != 0 && k < 3; k++)
            pixel[k] = (uint8_t)relief_mini((pixel[k] * 255 + pixel[3] / 2) / pixel[3], 255);
}

static void store_color(const capture *shot, int left, int top, size_t width, int height)
{
    glReadPixels(0, 0, (GLsizei)width, height, GL_RGBA, GL_UNSIGNED_BYTE, shot->scratch);
    for (int row = 0; row < height; row++) {
        const uint8_t *from =
            (uint8_t *)shot->scratch + (size_t)(height - 1 - row) * width * PIXEL_BYTES;
        uint8_t *to = (uint8_t *)relief_image_row(shot->color, top + row) +
                      (size_t)left * shot->color->channels;
        if (shot->color->channels == 4)
            store_with_alpha(to, from, width);
        else
            for (size_t k = 0; k < width; k++)
                memcpy(to + 3 * k, from + PIXEL_BYTES * k, 3);
    }
}

static void store_depth(const capture *shot, const relief_frame *frame, int left, int top)
{
    int width = frame->view->width;
    int height = frame->view->height;
    glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, shot->scratch);
    for (int row = 0; row < height; row++) {
        const float *from = (float *)shot->scratch + (size_t)(height - 1 - row) * width;
        float *to = (float *)relief_image_row(shot->depth, top + row) + left;
        for (int k = 0; k < width; k++)
            to[k] = relief_frame_metres(frame, from[k]);
    }
}

static bool capture_tile(capture *shot, int left, int top, int width, int height,
                         relief_error *error)
{
    relief_view tile = relief_view_crop(shot->view, left, top, width, height);
    relief_frame frame = {.view = &tile, .options = shot->options};
    bool smooth =
        relief_driver_quality(&shot->renderer->driver, shot->options) == RELIEF_QUALITY_HIGH;
    if (!relief_renderer_draw_off_screen(shot->renderer, &frame, smooth, &shot->stats, error))
        return false;
    store_color(shot, left, top, (size_t)width, height);
    if (shot->depth) {
        /* Anti-aliasing takes no sample at the pixel's center, and lines are not terrain. */
        relief_draw_options bare = *shot->options;
        bare.wireframe = bare.axes = bare.boxes = false;
        frame.options = &bare;
        frame.only_depth = true;
        relief_draw_stats uncounted = {0};
        bool lined = shot->options->wireframe || shot->options->axes || shot->options->boxes;
        if ((smooth || lined) &&
            !relief_renderer_draw_off_screen(shot->renderer, &frame, false, &uncounted, error))
            return false;
        store_depth(shot, &frame, left, top);
    }
    return relief_gl_check_errors("drawing", error);
}

static bool capture_tiles(capture *shot, relief_error *error)
{
    GLint limit = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limit);
    int width = relief_mini(relief_mini(TILE_WIDTH, limit), shot->view->width);
    int height = relief_mini(relief_mini(TILE_HEIGHT, limit), shot->view->height);
    int columns = (shot->view->width + width - 1) / width;
    int count = columns * ((shot->view->height + height - 1) / height);
    shot->scratch = relief_job_allocate(&shot->renderer->job, (size_t)width * (size_t)height,
                                        PIXEL_BYTES, error);
    bool going = shot->scratch != NULL;
    for (int k = 0; going && k < count; k++) {
        int left = k % columns * width;
        int top = k / columns * height;
        going = capture_tile(shot, left, top, relief_mini(width, shot->view->width - left),
                             relief_mini(height, shot->view->height - top), error) &&
                (count == 1 ||
                 relief_job_progress(&shot->renderer->job, "drawing", (k + 1.0) / count, error));
    }
    relief_free(shot->scratch);
    return going;
}

static bool fits(const relief_image *image, const relief_view *view, relief_pixel_type type)
{
    return image->width == view->width && image->height == view->height && image->type == type &&
           view->width > 0 && view->height > 0;
}

bool relief_renderer_capture(relief_renderer *renderer, const relief_view *view,
                             const relief_draw_options *options, relief_image *color,
                             relief_image *depth, relief_draw_stats *stats, relief_error *error)
{
    if (!fits(color, view, RELIEF_PIXEL_U8) || color->channels < 3 ||
        (depth && (!fits(depth, view, RELIEF_PIXEL_F32) || depth->channels != 1)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a capture needs 8-bit color and float depth of the view's size");
    relief_draw_options complete = *options;
    complete.complete = true;
    complete.output = RELIEF_OUTPUT_SRGB;
    capture shot = {renderer, view, &complete, color, depth, {.settled = true}, NULL};
    relief_gl_state saved;
    relief_gl_state_enter(&saved, renderer->driver.has_clip_control, false);
    bool drawn = capture_tiles(&shot, error);
    relief_gl_state_leave(&saved);
    if (stats)
        *stats = shot.stats;
    return drawn;
}
