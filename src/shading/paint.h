/* What a program has painted on a terrain: layers, and color over them. */
#ifndef RELIEF_SHADING_PAINT_H
#define RELIEF_SHADING_PAINT_H

#include <relief/look.h>

#include "shading/mipmap.h"

typedef struct relief_painter relief_painter;

/* Sparse mipmaps of bytes, laid as the heights are. Each has no levels until it is used. */
typedef struct relief_paint {
    relief_mipmap layers[RELIEF_MAX_LAYERS]; /* Weights, which sum to at most 255. */
    relief_mipmap color[4];                  /* sRGB times alpha, and alpha. */
    uint32_t stroke_count;
} relief_paint;

static inline uint8_t relief_paint_byte(float share)
{
    return (uint8_t)(relief_saturate(share) * 255 + 0.5F);
}

typedef struct relief_stroke {
    enum { STROKE_LAYER, STROKE_COLOR, STROKE_ERASE } kind;
    int layer;
    uint8_t color[4]; /* Zero but for STROKE_COLOR. */
    relief_subgrid box;
    const float *strengths; /* From the box's first sample on; or NULL. */
    size_t stride;
} relief_stroke;

/* Lays a stroke over the paint so far. If it fails, the paint shows as it did. */
bool relief_painter_stroke(relief_painter *painter, const relief_stroke *stroke,
                           const relief_job *job, relief_error *error);

RELIEF_BEGIN_API

/* False only if no paint shows in a patch that covers this rectangle, in metres. */
bool relief_painter_is_painted(const relief_painter *painter, double west, double south,
                               double east, double north);

RELIEF_END_API

void relief_paint_release(relief_paint *paint);

#endif
