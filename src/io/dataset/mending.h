/* The voids of a terrain that is read by windows. An overview of it is mended as any field is,
 * which tells seas and missing land from gaps and spans the wide ones. A window's voids are then
 * filled from the ground near them, and from the overview where there is none. */
#ifndef RELIEF_IO_DATASET_MENDING_H
#define RELIEF_IO_DATASET_MENDING_H

#include "field/voids.h"
#include "io/windows.h"

#include <relief/io.h>
#include <relief/repair.h>

enum { RELIEF_VOID_KINDS = VOID_MISSING_LAND + 1 };

typedef struct relief_mending {
    relief_field grid; /* The terrain's size and cell, with no heights and no place. */
    bool cut;          /* Missing land stays void. */
    int shift;         /* The overview has every 2^shift-th sample, and the last. */
    int columns, rows; /* Of its points. */
    float lowest;      /* On the overview's border. */
    float *heights;
    uint8_t *kinds; /* A relief_void_kind for the cell north-east of each point. */
    /* Unless it is cut, the height of each such cell's missing land. Before the overview is
     * settled, the lowest ground beside a void in the four cells round each point. */
    float *levels;
} relief_mending;

static inline size_t relief_mending_points(const relief_mending *mending)
{
    return (size_t)mending->columns * (size_t)mending->rows;
}

/* With an overview that is all voids. Release it, also on failure. */
bool relief_mending_start(relief_mending *mending, const relief_field *grid, bool cut,
                          const relief_job *job, relief_error *error);
void relief_mending_release(relief_mending *mending);

/* Gives the overview its points in a window. For one thread at a time. */
void relief_mending_observe(relief_mending *mending, relief_rect rect, const float *heights);
/* The same, for a window that has voids. Neighboring windows must overlap. */
void relief_mending_observe_rims(relief_mending *mending, relief_rect rect, const float *heights);

/* Mends the overview. If that has missed all the ground, `lowest` stands for it. */
bool relief_mending_settle(relief_mending *mending, double exaggeration, float lowest,
                           const relief_job *job, relief_error *error);

/* Whether all that is void in the rectangle is of one kind, which it then sets. */
bool relief_mending_is_one_kind(const relief_mending *mending, relief_rect rect,
                                relief_void_kind *kind);

/* Adds a window's voids to the counts, one for each relief_void_kind. */
void relief_mending_count(const relief_mending *mending, relief_rect rect, const float *heights,
                          size_t counts[RELIEF_VOID_KINDS]);

/* Mends a window that `read` gave. A sample's height does not depend on the window. */
bool relief_mending_apply(const relief_mending *mending, relief_window_fn *read, void *context,
                          relief_rect rect, float *heights, const relief_job *job,
                          relief_error *error);

#endif
