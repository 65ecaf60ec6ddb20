/* What a view asks of a streamed terrain's window. */
#include "lod/held.h"

#include "base/naming.h"
#include "base/report.h"
#include "lod/curve.h"
#include "terrain/window.h"

/* Ground that may rise into view is loaded as if it were this many times as far. */
#define MAY_RISE_DISTANCE 2

/* How far an endless terrain is drawn: so many cells, or heights of the eye if that is more. */
enum { ENDLESS_CELLS = 1 << 15, ENDLESS_HEIGHTS = 12 };

/* The eye is at least this far from a window's sides, in cells. */
#define WINDOW_ROOM (0.24 * (1 << RELIEF_ENDLESS_WINDOW_SHIFT))

typedef struct seeing {
    relief_frustum frustum;
    relief_vec3 eye;
} seeing;

static float find_depth(const void *context, relief_box box, float unseen, float rise)
{
    const seeing *view = context;
    const relief_frustum *frustum = &view->frustum;
    relief_bounds bounds = relief_bounds_fallen(box, view->eye, frustum->curvature);
    if (relief_bounds_are_beyond(&bounds, frustum->farthest))
        return INFINITY;
    if (relief_frustum_clip(frustum, &bounds, RELIEF_ALL_PLANES) != RELIEF_HIDDEN)
        return relief_frustum_depths(frustum, &bounds).low;
    if (rise > 0) {
        box.high.z += rise;
        relief_bounds taller = relief_bounds_fallen(box, view->eye, frustum->curvature);
        if (relief_frustum_clip(frustum, &taller, RELIEF_ALL_PLANES) != RELIEF_HIDDEN)
            unseen = MAY_RISE_DISTANCE;
    }
    return isinf(unseen) ? INFINITY : unseen * relief_bounds_distance(&bounds);
}

double relief_lod_farthest(const relief_terrain *held, const relief_view *view,
                           const relief_lod_options *options)
{
    if (!held->window || !relief_field_is_endless(held->window->streamed->field))
        return options->farthest;
    double cell = fmin(held->field->cell_x, held->field->cell_y);
    double height = view->eye.z - relief_pyramid_span(held->pyramid).low;
    double wanted = fmax(ENDLESS_CELLS * cell, ENDLESS_HEIGHTS * height);
    return fmin(options->farthest, fmin(wanted, WINDOW_ROOM * cell));
}

bool relief_window_load(relief_window *window, const relief_view *view,
                        const relief_lod_options *options, relief_loading loading, bool *settled,
                        const relief_job *job, relief_error *error)
{
    if (options->method != RELIEF_LOD_ADAPTIVE && relief_field_is_endless(window->streamed->field))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job,
                                        "an endless terrain is drawn only with `lod = adaptive`; "
                                        "the others need `samples`, which gives it an edge"));
    if (options->method != RELIEF_LOD_ADAPTIVE)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job,
                                        "a streamed terrain is drawn only with `lod = adaptive`; "
                                        "the others need a `crop` that fits in `memory`"));
    const relief_field *field = window->terrain->field;
    seeing seen = {relief_lod_frustum(window->terrain, view, options), view->eye};
    relief_sight sight = {
        .depth = find_depth,
        .context = &seen,
        .tolerance = (float)relief_lod_tolerance(view, options),
        .pixel = (float)(1 / view->focal),
        .sag = relief_sag_error(seen.frustum.curvature, field->cell_x, field->cell_y, 1) / 4,
        .water = options->water < view->eye.z ? (float)options->water : -INFINITY,
        .shaded = loading.shaded,
        .complete = loading.complete,
        .may_turn = !loading.complete && !view->ortho};
    bool all_there = false;
    bool done = relief_window_update(window, &sight, &all_there, job, error);
    *settled &= all_there;
    return done;
}
