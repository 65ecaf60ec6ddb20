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

void relief_terrain_tile_subsample(relief_terrain_tile *tile, int level, const float *samples,
                                   ptrdiff_t stride, const relief_job *job)
{
    if (level > 0) {
        RELIEF_PICK_KERNEL(job, relief_tile_subsample)(tile, level, samples, stride);
        return;
    }
    for (int b = 0; b <= CELLS; b++)
        memcpy(tile->heights[b], samples + b * stride, sizeof tile->heights[b]);
    relief_terrain_tile_measure(tile, job);
}

void relief_points_pad(float *heights, int columns, int rows, int side)
{
    for (ptrdiff_t b = 0; b < rows; b++)
        for (int a = columns; a < side; a++)
            heights[b * side + a] = heights[b * side + columns - 1];
    for (ptrdiff_t b = rows; b < side; b++)
        memcpy(heights + b * side, heights + (b - 1) * side, (size_t)side * sizeof *heights);
}

void relief_points_spread(float *heights, int columns, int rows, int side)
{
    for (ptrdiff_t b = rows - 1; columns < side && b > 0; b--)
        memmove(heights + b * side, heights + b * columns, (size_t)columns * sizeof *heights);
    relief_points_pad(heights, columns, rows, side);
}

void relief_tile_take_quarter(relief_terrain_tile *tile, const relief_terrain_tile *child,
                              int quarter, const relief_job *job)
{
    ptrdiff_t east = quarter % 2;
    ptrdiff_t north = quarter / 2;
    for (ptrdiff_t b = 0; b <= HALF; b++)
        for (ptrdiff_t a = 0; a <= HALF; a++)
            tile->heights[north * HALF + b][east * HALF + a] = child->heights[2 * b][2 * a];

    float lifts[BLOCKS][BLOCKS];
    RELIEF_PICK_KERNEL(job, relief_tile_find_lifts)(child, lifts);
    for (int y = 0; y < BLOCKS; y += 2) {
        for (int x = 0; x < BLOCKS; x += 2) {
            relief_span span = {INFINITY, -INFINITY};
            float error = 0;
            for (int k = 0; k < 4; k++) {
                int a = x + k % 2;
                int b = y + k / 2;
                span = relief_span_join(span, child->spans[b][a]);
                error = relief_maxf(child->errors[b][a] + lifts[b][a], error);
            }
            tile->spans[(north * BLOCKS + y) / 2][(east * BLOCKS + x) / 2] = span;
            tile->errors[(north * BLOCKS + y) / 2][(east * BLOCKS + x) / 2] =
                relief_error_within(span, error);
        }
    }
}

void relief_terrain_tile_join(relief_terrain_tile *tile,
                              const relief_terrain_tile *const children[4], const relief_job *job)
{
    memset(tile->errors, 0, sizeof tile->errors);
    for (int k = 0; k < BLOCKS * BLOCKS; k++)
        tile->spans[k / BLOCKS][k % BLOCKS] = (relief_span){INFINITY, -INFINITY};
    for (int quarter = 0; quarter < 4; quarter++)
        if (children[quarter])
            relief_tile_take_quarter(tile, children[quarter], quarter, job);
    relief_points_pad((float *)tile->heights, (children[1] ? CELLS : HALF) + 1,
                      (children[2] ? CELLS : HALF) + 1, CELLS + 1);
}

void relief_tile_scale(relief_terrain_tile *tile, double factor)
{
    if (factor == 1)
        return;
    for (int b = 0; b <= CELLS; b++)
        for (int a = 0; a <= CELLS; a++)
            tile->heights[b][a] = (float)(tile->heights[b][a] * factor);
    for (int y = 0; y < BLOCKS; y++) {
        for (int x = 0; x < BLOCKS; x++) {
            relief_span *span = &tile->spans[y][x];
            *span = (relief_span){(float)(span->low * factor), (float)(span->high * factor)};
            tile->errors[y][x] = (float)(tile->errors[y][x] * factor);
        }
    }
}
