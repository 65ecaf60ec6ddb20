/* Where patterns lie on the map, for the painter's kernels and for the shader alike. */
#ifndef RELIEF_SHADING_PLACING_H
#define RELIEF_SHADING_PLACING_H

#include "shading/ground_painter.h"

#include <math.h>

/* A pattern laid with texels of that size. Each `seed` starts it at another place. */
static inline relief_mipmap relief_painter_pattern(const relief_painter *painter,
                                                   relief_pattern pattern, double texel, int seed)
{
    /* Moves of whole coarse texels keep every level in step with the viewer's tiles. */
    relief_mipmap laid = painter->patterns[pattern];
    laid.step_x = laid.step_y = texel;
    laid.west = painter->heights.west - texel * 32 * (seed * 5 % 17);
    laid.south = painter->heights.south - texel * 32 * (seed * 7 % 19);
    return laid;
}

/* The seed of a rule's detail octave. */
static inline int relief_detail_seed(int rule, int detail)
{
    return 3 * rule + detail;
}

/* Metres: the texel by which a detail's bump is measured. What is larger than a cell the terrain
 * should tell itself. */
static inline double relief_bump_texel(double texel, double cell_x, double cell_y)
{
    return fmin(texel, fmin(cell_x, cell_y) / 2);
}

/* Of a whole mipmap of bytes. */
static inline float relief_mipmap_mean(const relief_mipmap *mipmap)
{
    return *(const uint8_t *)mipmap->levels[mipmap->level_count - 1].values;
}

#endif
