/* A level's cells split those of the level above, so two levels are farthest apart at a point of
 * the finer. A block's error is therefore at most its children's plus that distance. */
#include "terrain/summary.h"

#include "field/pyramid.h"

#include <string.h>

enum {
    CELLS = RELIEF_TERRAIN_TILE_POINTS - 1,
    HALF = CELLS / 2,
    BLOCKS = RELIEF_TERRAIN_TILE_BLOCKS
};

void relief_terrain_tile_measure(relief_terrain_tile *tile, const relief_job *job)
{
    RELIEF_PICK_KERNEL(job, relief_tile_find_spans)(tile);
    memset(tile->errors, 0, sizeof tile->errors);
}

static void take_points(relief_terrain_tile *tile, const relief_terrain_tile *child, int east,
                        int north)
{
    for (ptrdiff_t b = 0; b <= HALF; b++)
        for (ptrdiff_t a = 0; a <= HALF; a++)
            tile->heights[north * HALF + b][east * HALF + a] = child->heights[2 * b][2 * a];
}

static void take_bounds(relief_terrain_tile *tile, const relief_terrain_tile *child, int east,
                        int north, const relief_job *job)
{
    float lifts[BLOCKS][BLOCKS];
    RELIEF_PICK_KERNEL(job, relief_tile_find_lifts)(child, lifts);
    for (int y = 0; y < BLOCKS; y++) {
        for (int x = 0; x < BLOCKS; x++) {
            relief_span *span = &tile->spans[(north * BLOCKS + y) / 2][(east * BLOCKS + x) / 2];
            float *error = &tile->errors[(north * BLOCKS + y) / 2][(east * BLOCKS + x) / 2];
            *span = relief_span_join(*span, child->spans[y][x]);
            *error = relief_maxf(child->errors[y][x] + lifts[y][x], *error);
        }
    }
}

void relief_terrain_tile_join(relief_terrain_tile *tile,
                              const relief_terrain_tile *const children[4], const relief_job *job)
{
    memset(tile->errors, 0, sizeof tile->errors);
    for (int k = 0; k < BLOCKS * BLOCKS; k++)
        tile->spans[k / BLOCKS][k % BLOCKS] = (relief_span){INFINITY, -INFINITY};
    for (int quarter = 0; quarter < 4; quarter++) {
        if (!children[quarter])
            continue;
        take_points(tile, children[quarter], quarter % 2, quarter / 2);
        take_bounds(tile, children[quarter], quarter % 2, quarter / 2, job);
    }
    int rows = children[2] ? CELLS : HALF;
    for (int b = 0; !children[1] && b <= rows; b++)
        for (int a = HALF + 1; a <= CELLS; a++)
            tile->heights[b][a] = tile->heights[b][HALF];
    for (int b = rows + 1; b <= CELLS; b++)
        memcpy(tile->heights[b], tile->heights[rows], sizeof tile->heights[b]);
}
