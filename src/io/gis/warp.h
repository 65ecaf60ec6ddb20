/* Redrawing heights from one grid on another, in any two coordinate systems. The projection is
 * exact at the nodes of a coarse lattice, and interpolated between them.
 *
 * A grid is a field of which only the size and the place count. Its rows count from the south. */
#ifndef RELIEF_IO_GIS_WARP_H
#define RELIEF_IO_GIS_WARP_H

#include "base/simd.h"
#include "io/windows.h"

/* Turns columns and rows of one grid into the other's, or NaN. */
bool relief_grid_convert(const relief_field *from, const relief_field *to, double *x, double *y,
                         size_t count, relief_error *error);

/* The least column and row of `to`, and then the greatest, at which samples of `from` lie. */
bool relief_grid_bounds(const relief_field *from, const relief_field *to, double box[4],
                        relief_error *error);

/* How far a source's ground reaches past its last samples. */
typedef enum relief_warp_rim {
    RELIEF_RIM_HALF_CELL,
    RELIEF_RIM_WHOLE_CELL /* So that no gap is left between neighbors. */
} relief_warp_rim;

typedef struct relief_warp {
    relief_rect area;  /* Of the target: all that the source reaches. */
    int shift;         /* Nodes are 2^shift samples apart, from the area's corner. */
    int columns, rows; /* Of nodes. */
    int source_width, source_height;
    double turn; /* The source's columns round the globe, if it is in degrees; or 0. */
    relief_warp_rim rim;
    double *nodes; /* The source's column at each, and then its row at each. */
    /* Runs of the target that lie past the edge of its map, by rows from the south. */
    relief_rect *outside;
    size_t outside_count;
} relief_warp;

void relief_warp_release(relief_warp *warp);

static inline size_t relief_warp_node_count(const relief_warp *warp)
{
    return (size_t)warp->columns * (size_t)warp->rows;
}

/* Release it, also on failure. */
bool relief_warp_plan(relief_warp *warp, const relief_field *source, const relief_field *target,
                      relief_warp_rim rim, const relief_job *job, relief_error *error);

/* Gives the voids among `heights` the source's ground there, bilinearly, on the calling thread. A
 * sample's height does not depend on the rectangle. */
bool relief_warp_draw(const relief_warp *warp, relief_window_fn *read, void *context,
                      relief_rect rect, float *heights, const relief_job *job, relief_error *error);

/* Samples along a straight line over a window of the source. */
typedef struct relief_warp_run {
    const float *window;
    relief_rect box;          /* The window's place in the source. */
    double start[2], step[2]; /* Sample k is at start + k × step. */
    int first, count;
    float least_weight; /* That a sample's valid neighbors must have between them. */
} relief_warp_run;

RELIEF_DECLARE_KERNEL(void, relief_warp_sample, (const relief_warp_run *run, float *heights));

#endif
