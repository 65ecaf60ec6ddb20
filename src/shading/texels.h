/* What a painter knows, as texels for a shader that colors each pixel itself. Patches have all of
 * their PATCH_AREA points, the southern row first, and texels have four bytes. */
#ifndef RELIEF_SHADING_TEXELS_H
#define RELIEF_SHADING_TEXELS_H

#include "shading/ground_painter.h"

/* A channel is the distance of a mipmap's bytes from `zero`. One with no levels is all 0. */
typedef struct relief_texel_source {
    const relief_mipmap *mipmap;
    float zero;
} relief_texel_source;

RELIEF_BEGIN_API

/* The heights; and the curvature from -1 to 1, the open sky, and the flats here and around. */
void relief_painter_texels(const relief_painter *painter, const relief_patch *patch,
                           const relief_job *job, relief_canvas *canvas, float *heights,
                           uint8_t *texels);

/* The clearances of its shadows, a byte each. */
void relief_shadow_texels(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *texels);

void relief_mipmap_texels(const relief_texel_source sources[4], const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *texels);

/* A pattern, and its slopes to the east and north about PATTERN_MEAN, which are right at the inner
 * points. */
void relief_pattern_texels(const relief_mipmap *pattern, const relief_patch *patch,
                           const relief_job *job, relief_canvas *canvas, uint8_t *texels);

RELIEF_END_API

RELIEF_DECLARE_KERNEL(void, relief_canvas_ground_texels,
                      (const relief_painter *painter, relief_canvas *canvas, uint8_t *texels));
RELIEF_DECLARE_KERNEL(void, relief_canvas_mipmap_texels,
                      (const relief_texel_source sources[4], relief_canvas *canvas,
                       uint8_t *texels));
RELIEF_DECLARE_KERNEL(void, relief_canvas_pattern_texels,
                      (const relief_mipmap *pattern, relief_canvas *canvas, uint8_t *texels));

#endif
