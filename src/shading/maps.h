/* The rows of the maps that show a terrain's shape and not its colors. */
#ifndef RELIEF_SHADING_MAPS_H
#define RELIEF_SHADING_MAPS_H

#include <relief/bake.h>

#include "base/simd.h"

typedef struct relief_gradient_map {
    relief_map map; /* Hillshade, normal or slope. */
    relief_vec3 sun;
    bool green_down;
    float water; /* Ground at this level or under it shows as level water; or NaN. */
} relief_gradient_map;

/* Writes some rows of an image of the field's size, counted from the south. The field has no voids.
 */
RELIEF_DECLARE_KERNEL(void, relief_gradient_rows,
                      (const relief_field *field, const relief_gradient_map *wanted, int first,
                       int end, relief_image *image));

/* A gray map's values, the southern row first, in one of these forms. */
typedef struct relief_shares {
    const uint8_t *clearance; /* See horizon.h for these two. */
    const uint16_t *open;
    const float *floats;
} relief_shares;

RELIEF_DECLARE_KERNEL(void, relief_share_rows,
                      (const relief_shares *source, int first, int end, relief_image *image));

#endif
