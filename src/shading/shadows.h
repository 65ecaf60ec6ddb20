/* A painter's cast shadows, which follow the sun, the water and edits, but only when asked. */
#ifndef RELIEF_SHADING_SHADOWS_H
#define RELIEF_SHADING_SHADOWS_H

#include <relief/look.h>

#include "shading/horizon.h"

#include <stdatomic.h>

typedef struct relief_painter relief_painter;

/* All that shadows take from a look, which is on the grid. */
typedef struct relief_sun {
    double angles[2];
    double water;
} relief_sun;

static inline relief_sun relief_sun_of(const relief_look *look)
{
    return (relief_sun){{look->sun[0], look->sun[1]}, look->water};
}

static inline bool relief_same_water(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static inline bool relief_same_sun(relief_sun a, relief_sun b)
{
    return a.angles[0] == b.angles[0] && a.angles[1] == b.angles[1] &&
           relief_same_water(a.water, b.water);
}

enum { MOST_SHADOW_EDITS = 16, KEPT_SHADOW_CHANGES = 64 };

/* Where heights have changed since some shadows were cast, on their grid. */
typedef struct relief_shadow_edits {
    relief_subgrid boxes[MOST_SHADOW_EDITS];
    int count;
} relief_shadow_edits;

/* Shadows that are being cast for a new sun, while the old ones stay in use. */
typedef struct relief_shadow_update {
    bool running;
    relief_sun sun;
    relief_light light;
    relief_mipmap shadows;
    relief_shadow_edits edits;
    relief_sweep sweep;
    atomic_int bands_taken, bands_done;
    atomic_bool done;
} relief_shadow_update;

typedef struct relief_shadow_state {
    relief_sun sun; /* Of the painter's `shadows`. */
    relief_shadow_edits edits;
    bool mended; /* Edits have changed them since they were last cast whole. */
    relief_shadow_update update;
    /* Where edits have changed the shadows, on their grid: the latest of so many boxes. */
    uint64_t change_count;
    relief_subgrid changes[KEPT_SHADOW_CHANGES];
} relief_shadow_state;

RELIEF_BEGIN_API

/* Brings `shadows` and `light` up to date, for the look's sun and water and for all edits. */
bool relief_painter_need_shadows(relief_painter *painter, const relief_job *job,
                                 relief_error *error);

/* The grid on which shadows are found. */
relief_terrain_grid relief_painter_casters(const relief_painter *painter);

/* Sets `box` to the next place, after the `seen` first, where edits have changed the shadows, and
 * counts it; false if there is none. One that has fallen too far behind is given the whole grid. */
bool relief_painter_next_shadow_change(const relief_painter *painter, uint64_t *seen,
                                       relief_subgrid *box);

RELIEF_END_API

/* The rest are called with the painter locked, unless they say otherwise. */

/* Notes that a box of the terrain's samples has new heights. */
void relief_painter_edit_shadows(relief_painter *painter, relief_subgrid box);

/* Casts again what those edits can reach, under the sun that the shadows have. */
void relief_painter_mend_shadows(relief_painter *painter, const relief_job *job);

/* Starts an update for the look's sun. One that has begun runs to its end, so shadows follow even
 * a sun that never stops. */
bool relief_painter_begin_shadow_update(relief_painter *painter, const relief_job *job,
                                        relief_error *error);

/* Sweeps about so many of its samples. For a reader, on any thread. */
void relief_painter_advance_shadow_update(relief_painter *painter, double samples,
                                          const relief_job *job);

/* Trades the painter's shadows for the update's, if it is done. */
void relief_painter_end_shadow_update(relief_painter *painter);

#endif
