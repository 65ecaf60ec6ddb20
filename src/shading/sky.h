/* A painter's open sky and flats, and how they follow edits.
 *
 * The sky is swept once, over the whole map. It is then kept as what the nearest ground leaves
 * open, plus a remainder for all that is farther. An edit finds only the first part again, so it
 * shows no farther than that part looks, leaves no seam, and can be undone exactly. */
#ifndef RELIEF_SHADING_SKY_H
#define RELIEF_SHADING_SKY_H

#include "shading/horizon.h"

typedef struct relief_painter relief_painter;

enum { MOST_SKY_RADIUS = 32 };

typedef struct relief_near_sky {
    relief_terrain_grid terrain;
    int radius; /* Samples: a power of two. */
    /* For each sample: the sky, and how much that exceeds what the nearest ground leaves open. */
    uint8_t *open;
    int16_t *remainders;
} relief_near_sky;

/* Sets `open` from `remainders` in a box, or else the reverse. */
RELIEF_DECLARE_KERNEL(void, relief_near_sky_find,
                      (const relief_near_sky *sky, relief_subgrid box, bool set_open));

typedef struct relief_sky_state {
    int16_t *remainders;    /* NULL unless the painter is `editable`. */
    relief_subgrid unswept; /* Around edits too large for the nearest ground to tell. */
} relief_sky_state;

RELIEF_BEGIN_API

/* Brings `sky` up to date, and `flats` if the survey has found any. */
bool relief_painter_need_sky(relief_painter *painter, const relief_job *job, relief_error *error);

RELIEF_END_API

/* The rest are called with the painter locked. */

bool relief_painter_need_flats(relief_painter *painter, const relief_job *job, relief_error *error);

/* How many of the sky's samples away an edit shows. */
int relief_painter_sky_radius(const relief_painter *painter);

/* Follows new heights in a box of the terrain's samples. */
void relief_painter_edit_sky(relief_painter *painter, relief_subgrid box, const relief_job *job);

void relief_painter_release_sky(relief_painter *painter);

#endif
