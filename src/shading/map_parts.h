/* Filling a rectangle of a map: what relief_bake and a baker share. */
#ifndef RELIEF_SHADING_MAP_PARTS_H
#define RELIEF_SHADING_MAP_PARTS_H

#include <relief/bake.h>

#include "shading/ground_painter.h"

typedef struct relief_map_part {
    int size[2];        /* Pixels of the whole map. */
    relief_subgrid box; /* Those that the images hold, from the south-west. */
    relief_image *const *images;
    int image_count;
} relief_map_part;

/* A map to make, as its options and its terrain settle it. */
typedef struct relief_map_order {
    relief_map map;
    relief_look look;
    relief_bake_options options;
    relief_image image; /* With no pixels. It borrows the terrain's coordinate system. */
} relief_map_order;

/* `voids` is whether the terrain has any. `look` and `options` may be NULL. */
bool relief_map_order_settle(relief_map_order *order, const relief_field *grid, bool voids,
                             relief_map map, const relief_look *look,
                             const relief_bake_options *options, relief_error *error);

static inline bool relief_map_is_painted(relief_map map)
{
    return map == RELIEF_MAP_COLOR || map == RELIEF_MAP_BANDS || map == RELIEF_MAP_SPLAT;
}

static inline bool relief_map_is_lit(const relief_map_order *order)
{
    return order->map == RELIEF_MAP_COLOR && order->options.lit;
}

/* All of an order but a splat map, from a field over the same ground. */
relief_image *relief_map_make(const relief_map_order *order, const relief_field *field,
                              const relief_job *job, relief_error *error);

/* Gives a new painter the order's look, and with `light` its shadows and sky. */
bool relief_map_prepare_painter(relief_painter *painter, const relief_map_order *order, bool light,
                                const relief_job *job, relief_error *error);

/* The pixels that are looked at to paint a box, which may pass the map's edges. */
relief_subgrid relief_map_painted_box(relief_subgrid box);

/* Sets all but the alpha of a color map; or with `weights`, a splat map. */
bool relief_map_paint(const relief_painter *painter, const relief_map_part *part, bool weights,
                      const relief_job *job, relief_error *error);

/* Sets the first image's alpha, and clears each pixel whose nearest sample is a void. */
void relief_map_mark_voids(const relief_grid *heights, const relief_map_part *part,
                           const relief_job *job);

#endif
