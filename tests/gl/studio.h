/* A terrain and its renderer in a headless OpenGL 3.3 context. */
#ifndef TESTS_STUDIO_H
#define TESTS_STUDIO_H

#include "support/sources.h"

#include <epoxy/gl.h>

enum { STUDIO_WIDTH = 320, STUDIO_HEIGHT = 180 };

typedef struct studio {
    relief_field *field;
    relief_lod *lod;
    relief_renderer *renderer;
    test_streamed *source; /* If the terrain is streamed from the field. */
} studio;

/* cmocka group set-up and tear-down: one context, with a framebuffer of the size above. */
int studio_enter_context(void **state);
int studio_leave_context(void **state);

/* Gives the field a coordinate system, so that it curves, and returns it. */
relief_field *studio_place(relief_field *field);

/* Takes over the field. `look` may be NULL. */
studio studio_open(relief_field *field, const relief_look *look);
studio studio_open_streamed(relief_field *field, const relief_look *look);
void studio_close(studio *set);

/* An RGBA picture and, if `depth` is not NULL, its depth. The caller destroys them. */
relief_image *studio_capture(studio *set, const relief_view *view,
                             const relief_draw_options *options, relief_image **depth);

/* The pixels of two RGBA pictures where a channel differs by more than `tolerance`. */
int studio_count_changes(const relief_image *first, const relief_image *second, int tolerance);

/* Of the context's state that a host would miss. */
uint64_t studio_hash_state(void);

#endif
