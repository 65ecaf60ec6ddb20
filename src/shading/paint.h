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
    relief_subgrid bounds; /* Of all the samples that were ever painted. */
    /* A streamed terrain's is drawn only from its windows' copies. It has no coarser levels, and
     * its blocks may lie anywhere. */
    bool undrawn;
} relief_paint;

enum { PAINT_CHANNELS = RELIEF_MAX_LAYERS + 4 };

/* The layers, and then the color. */
static inline relief_mipmap *relief_paint_channel(relief_paint *paint, int channel)
{
    return channel < RELIEF_MAX_LAYERS ? &paint->layers[channel]
                                       : &paint->color[channel - RELIEF_MAX_LAYERS];
}

/* A channel's finest blocks; NULL if it has never had any. */
static inline const relief_tile_map *relief_paint_blocks(const relief_paint *paint, int channel)
{
    return relief_paint_channel((relief_paint *)paint, channel)->levels[0].blocks;
}

/* The samples of a block, which is a node of level 0. */
static inline relief_subgrid relief_block_samples(relief_node block)
{
    return (relief_subgrid){block.column * BLOCK_SIDE, block.row * BLOCK_SIDE,
                            (block.column + 1) * BLOCK_SIDE, (block.row + 1) * BLOCK_SIDE};
}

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

/* Replaces one block of a channel, which has some of the map's samples. NULL clears it. */
bool relief_painter_put_block(relief_painter *painter, int channel, relief_node block,
                              const uint8_t *bytes, const relief_job *job, relief_error *error);

RELIEF_BEGIN_API

/* False only if no paint shows in a patch that covers this rectangle, in metres. */
bool relief_painter_is_painted(const relief_painter *painter, double west, double south,
                               double east, double north);

RELIEF_END_API

void relief_paint_release(relief_paint *paint);

#endif
