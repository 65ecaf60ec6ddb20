/* What a relief_lod holds of its terrain: all of it, or a window of one that is streamed. The views
 * that these take are counted from the south-west sample of that. */
#ifndef RELIEF_LOD_HELD_H
#define RELIEF_LOD_HELD_H

#include "lod/frustum.h"

struct relief_window;

typedef struct relief_loading {
    bool shaded;   /* The ground will be lit, and not only meshed. */
    bool complete; /* Wait for all that the view needs. */
} relief_loading;

RELIEF_BEGIN_API

relief_terrain *relief_lod_held(const relief_lod *lod);

/* Moves what it holds, if it must, for an eye in the terrain's own space. Returns its south-west
 * corner there, which is the origin unless the terrain is endless. */
relief_vec3 relief_lod_follow(relief_lod *lod, relief_vec3 eye);

/* The options' `farthest`, or on an endless terrain no more than what it holds. */
double relief_lod_farthest(const relief_terrain *held, const relief_view *view,
                           const relief_lod_options *options);

/* Loads what a view needs of a streamed terrain, and clears `settled` if some is yet to come. */
bool relief_lod_load(relief_lod *lod, const relief_view *view, const relief_lod_options *options,
                     relief_loading loading, bool *settled, const relief_job *job,
                     relief_error *error);

/* As relief_lod_select, from what has been loaded. */
const relief_lod_mesh *relief_lod_select_held(relief_lod *lod, const relief_view *view,
                                              const relief_lod_options *options,
                                              const relief_job *job, relief_error *error);

RELIEF_END_API

/* relief_lod_load, for a lod that has a window. */
bool relief_window_load(struct relief_window *window, const relief_view *view,
                        const relief_lod_options *options, relief_loading loading, bool *settled,
                        const relief_job *job, relief_error *error);

#endif
