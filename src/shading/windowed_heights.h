/* A painter's heights, for a terrain that does not fit in memory.
 *
 * The coarse levels of the mipmap are held whole. Each finer one is read from a window, which is
 * moved to what is painted. Outside it, the few places that the survey looks at are kept, so the
 * layers are fitted once, and as they would be with all the heights. */
#ifndef RELIEF_SHADING_WINDOWED_HEIGHTS_H
#define RELIEF_SHADING_WINDOWED_HEIGHTS_H

#include "field/windows.h"
#include "shading/ground_painter.h"

typedef struct relief_windowed_heights relief_windowed_heights;

typedef struct relief_windowed_level {
    const relief_windowed_heights *windowed;
    int level;
    int paces[2];  /* The survey's. */
    float *probes; /* The values that it looks at. */
} relief_windowed_level;

/* Set the first three members, and leave the rest zero. It must not be moved. */
struct relief_windowed_heights {
    relief_terrain_source source;
    int held_level;  /* The finest that is held: at least 1. */
    int window_side; /* Samples, for the pass that makes that level: a power of two. */

    relief_field *overview; /* That level, with no voids. */
    float *casters;         /* The same with them; NULL if there are none. */
    relief_mipmap held;
    relief_windowed_level levels[MIPMAP_LEVELS];

    relief_filled_window window;
    relief_mipmap near; /* Of the window. */
};

/* Passes over the source, and gives a new painter of its grid these heights. Release them before
 * the painter is destroyed, also on failure. */
bool relief_windowed_heights_lend(relief_windowed_heights *windowed, relief_field_stats stats,
                                  relief_painter *painter, const relief_job *job,
                                  relief_error *error);
void relief_windowed_heights_release(relief_windowed_heights *windowed, relief_painter *painter);

/* Moves the window so that levels up to `coarsest` can be sampled over a box of samples. */
bool relief_windowed_heights_move(relief_windowed_heights *windowed, relief_subgrid box,
                                  int coarsest, const relief_job *job, relief_error *error);

#endif
