/* A painter's heights: a mipmap with no voids, over a flat field or over rows that are read.
 *
 * A field with no voids is itself the first level, and one with voids is copied and filled. Rows
 * that are read are copied likewise if shadows are cast on them, and else are never kept. */
#ifndef RELIEF_SHADING_HEIGHTS_H
#define RELIEF_SHADING_HEIGHTS_H

#include <relief/ray.h>

#include "shading/mipmap.h"

typedef struct relief_painter relief_painter;

typedef struct relief_height_state {
    relief_span first; /* Before any edit. */
    relief_span ever;  /* Holds all the heights that there have been. */
    bool has_voids;
    /* The first level, if the field is not. Or else a coarse copy, which gives the rows that are
     * read their heights in voids. */
    relief_field *filled;
    float *casters; /* The shadows' level with its voids, unless the field serves or has none. */
} relief_height_state;

/* After a failure of these two, the heights must be released. */
bool relief_painter_take_heights(relief_painter *painter, const relief_job *job,
                                 relief_error *error);
bool relief_painter_edit_heights(relief_painter *painter, relief_subgrid box, const relief_job *job,
                                 relief_error *error);

void relief_painter_release_heights(relief_painter *painter);

/* Copies a box of a level to the same place in `casters`, with the terrain's voids. */
void relief_painter_copy_casters(const relief_painter *painter, int level, relief_subgrid box,
                                 float *casters);

#endif
