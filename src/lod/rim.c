#include "lod/rim.h"

#include <relief/vec3.h>

#include "base/scalar.h"

enum { REACH = 5, SIDE = 2 * REACH + 1 };

relief_vec3 relief_rim_facing(const relief_terrain *terrain, int column, int row, relief_vec3 own)
{
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    if (column < REACH || column >= shape.width - REACH || row < REACH ||
        row >= shape.height - REACH)
        return own;
    float heights[SIDE][SIDE];
    relief_terrain_read(terrain, (relief_rect){column - REACH, row - REACH, SIDE, SIDE},
                        (float *)heights);
    int east = 0;
    int north = 0;
    for (int j = -REACH; j <= REACH; j++) {
        for (int i = -REACH; i <= REACH; i++) {
            int weight = relief_maxi(REACH * (REACH + 2) - i * i - j * j, 0);
            weight = isnan(heights[j + REACH][i + REACH]) ? weight : 0;
            east += weight * i;
            north += weight * j;
        }
    }
    relief_vec3 toward = {east / shape.cell_x, north / shape.cell_y, 0};
    return relief_vec3_dot(toward, own) > 0 ? relief_vec3_unit(toward) : own;
}
