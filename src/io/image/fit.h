/* Where a georeferenced image lies over a terrain. The projection is worked out on a coarse lattice
 * and interpolated between its nodes. */
#ifndef RELIEF_IO_IMAGE_FIT_H
#define RELIEF_IO_IMAGE_FIT_H

#include <relief/texture.h>

#include "base/simd.h"

enum { RELIEF_FIT_CELLS = 64, RELIEF_FIT_NODES = RELIEF_FIT_CELLS + 1 };
enum { RELIEF_FIT_RUN = 128 };       /* The most pixels that are blended at once. */
enum { RELIEF_LONGEST_FIT = 16384 }; /* Pixels along a side of what relief_image_fit makes. */

typedef struct relief_fitting {
    int size[2]; /* The image's pixels across the terrain, up to RELIEF_MAX_TEXTURE_SIDE. */
    /* For each node, from the terrain's north-west corner: the image's column and row there. */
    double x[RELIEF_FIT_NODES * RELIEF_FIT_NODES], y[RELIEF_FIT_NODES * RELIEF_FIT_NODES];
} relief_fitting;

/* Reads the image's size and place alone. The result is for relief_free. */
relief_fitting *relief_fitting_create(const relief_image *image, const relief_field *field,
                                      const relief_job *job, relief_error *error);

/* The image's column and row at a place on the lattice. */
static inline void relief_fitting_locate(const relief_fitting *fit, double u, double v,
                                         double at[2])
{
    enum { NODES = RELIEF_FIT_NODES };
    int column = u < RELIEF_FIT_CELLS ? (int)u : RELIEF_FIT_CELLS - 1;
    int row = v < RELIEF_FIT_CELLS ? (int)v : RELIEF_FIT_CELLS - 1;
    for (int axis = 0; axis < 2; axis++) {
        const double *nodes = (axis ? fit->y : fit->x) + (ptrdiff_t)row * NODES + column;
        double upper = nodes[0] + (nodes[1] - nodes[0]) * (u - column);
        double lower = nodes[NODES] + (nodes[NODES + 1] - nodes[NODES]) * (u - column);
        at[axis] = upper + (lower - upper) * (v - row);
    }
}

/* Sets `count` pixels from those columns and rows of an 8-bit RGBA image. It is bilinear,
 * and beyond the image its edge goes on. */
RELIEF_DECLARE_KERNEL(void, relief_image_blend,
                      (const relief_image *image, const double *x, const double *y, int count,
                       uint8_t *out));

/* Replaces `source`, which has the image, by one that has it as relief_image_fit would. That takes
 * over the first and `fit`, and closes them on failure. */
bool relief_texture_source_fit(relief_texture_source *source, relief_fitting *fit,
                               const relief_job *job, relief_error *error);

#endif
