/* A painter's heights: a mipmap with no voids, over a flat field or over rows that are read.
 *
 * A field with no voids is itself the first level, and one with voids is copied and filled. Rows
 * that are read are copied likewise if shadows are cast on them, and else are never kept. */
#ifndef RELIEF_SHADING_HEIGHTS_H
#define RELIEF_SHADING_HEIGHTS_H

#include <relief/ray.h>

#include "shading/mipmap.h"

typedef struct relief_painter relief_painter;

/* The most samples at which shadows and the open sky are found. */
enum { MOST_SHADOW_SAMPLES = 4200 * 4200, MOST_SKY_SAMPLES = 2100 * 2100 };

typedef struct relief_height_state {
    relief_span first; /* Before any edit. */
    relief_span ever;  /* Holds all the heights that there have been. */
    bool has_voids;
    /* The first level, if the field is not. Or else a coarse copy, which gives the rows that are
     * read their heights in voids. */
    relief_field *filled;
    float *casters; /* The shadows' level with its voids, unless the field serves or has none. */
} relief_height_state;

/* How the heights lie on the map, with no levels yet. */
static inline relief_mipmap relief_heights_laid_on(const relief_field *field)
{
    return (relief_mipmap){.floats = true,
                           .borrowed = true,
                           .edge = EDGE_SLOPE,
                           .filter = FILTER_CUBIC,
                           .west = -field->cell_x / 2,
                           .south = -field->cell_y / 2,
                           .step_x = field->cell_x,
                           .step_y = field->cell_y};
}

/* The finest level of the heights that has few enough samples, and fits in a texture. */
int relief_heights_level_within(const relief_mipmap *heights, double most);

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
