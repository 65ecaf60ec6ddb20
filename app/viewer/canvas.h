/* Text, panels and lines over the picture. Positions are pixels from the top left. */
#ifndef APP_VIEWER_CANVAS_H
#define APP_VIEWER_CANVAS_H

#include <relief/base.h>

typedef uint32_t rgba; /* 0xRRGGBBAA, in sRGB. */

typedef struct canvas canvas;

/* Needs a current OpenGL context. */
canvas *canvas_create(relief_error *error);
void canvas_destroy(canvas *self);

/* Starts on the bound framebuffer. No text may be larger than `largest_text` pixels a line. */
void canvas_begin(canvas *self, int width, int height, int largest_text);
void canvas_end(canvas *self);

void canvas_box(canvas *self, double left, double top, double width, double height,
                double corner_radius, rgba color);
void canvas_line(canvas *self, double from_x, double from_y, double to_x, double to_y,
                 double thickness, rgba color);

/* One line of `length` bytes of UTF-8, `size` pixels high. Returns its width. */
double canvas_text(canvas *self, double left, double top, int size, const char *text, size_t length,
                   rgba color);

/* The width that canvas_text would return. */
double canvas_measure(const canvas *self, int size, const char *text, size_t length);

/* How many bytes of `text` fit in `width`, ending at a space if one does; at least one glyph. */
size_t canvas_wrap(const canvas *self, int size, const char *text, double width);

#endif
