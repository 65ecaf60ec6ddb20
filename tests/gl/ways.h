/* The three ways in which a frame is drawn, and seeded edits to try them on. */
#ifndef TESTS_WAYS_H
#define TESTS_WAYS_H

#include "studio.h"

typedef enum way { WAY_FAST, WAY_SOFTWARE, WAY_GPU, WAYS } way;

extern const char *const way_names[WAYS];

/* The same terrain with a new renderer, tuned for that way, which the caller destroys. */
studio way_open(way which, const studio *set, const relief_look *look);

relief_draw_options way_options(way which);

/* A frame as a game draws it, top row first. The caller destroys it. */
relief_image *way_draw(studio *set, const relief_view *view, const relief_draw_options *options);

/* Writes a crater, a spike, a pit below all other ground, a hole or a plateau that fills holes. It
 * is often on the border or on a seam of the chunks. Returns its middle. */
relief_vec3 edit_at_random(relief_terrain *terrain, uint64_t *seed);

#endif
