/* What baker.c prepares, and baker_windows.c makes pixels from. */
#ifndef RELIEF_SHADING_BAKER_H
#define RELIEF_SHADING_BAKER_H

#include "field/pixels.h"
#include "shading/map_painter.h"

struct relief_baker {
    relief_map_order order;
    relief_map_layout layout;
    relief_place place;           /* The terrain's. */
    relief_terrain_source source; /* For a map of shape in windows, it has the map's size. */
    relief_field_stats stats;
    double spare; /* Megabytes. */

    relief_splat *whole; /* The finished images, if they fit. */

    relief_resampler *resampler;
    relief_field *copy;
    int side; /* Pixels of a window. */
    relief_lighting lighting;
    relief_map_painter painting;
};

static inline bool relief_map_is_swept(relief_map map)
{
    return map == RELIEF_MAP_SHADOW || map == RELIEF_MAP_OCCLUSION;
}

#endif
