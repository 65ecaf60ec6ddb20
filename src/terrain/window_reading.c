/* Reading a window's levels from the store. */
#include "terrain/window.h"

enum { BLOCKS = RELIEF_TILE_BLOCKS };

/* An endless window is 2x2 tiles of this level. The store's coarser tiles lie mostly outside it,
 * and a generator is slowest at those, so the window takes its coarser levels from this one. */
enum { QUARTER_LEVEL = RELIEF_ENDLESS_WINDOW_SHIFT - 1 - RELIEF_TILE_SHIFT };

static relief_store *store_of(const relief_window *window)
{
    return &window->streamed->streaming->store;
}

static relief_subgrid in_store(const relief_window *window, int shift, relief_subgrid box)
{
    int east = window->origin[0] >> shift;
    int north = window->origin[1] >> shift;
    return (relief_subgrid){box.west + east, box.south + north, box.east + east, box.north + north};
}

relief_subgrid relief_window_samples(const relief_window *window)
{
    return in_store(window, 0, window->pager.samples);
}

/* Past the window, points repeat those on its border, as they do past a map. */
static bool read_within(relief_window *window, int level, relief_subgrid points, float *heights)
{
    int from = relief_mini(level, QUARTER_LEVEL);
    int last = 1 << (RELIEF_ENDLESS_WINDOW_SHIFT - level);
    bool whole = true;
    for (int b = points.south; b < points.north; b++) {
        for (int a = points.west; a < points.east; a++) {
            int column = relief_clampi(a, 0, last) << (level - from);
            int row = relief_clampi(b, 0, last) << (level - from);
            /* The next tile has the window's far border too. */
            int spare = column == last << (level - from);
            int above = row == last << (level - from);
            float square[4];
            relief_subgrid box = {column - spare, row - above, column + 1, row + 1};
            whole &= relief_store_read(store_of(window), from, in_store(window, from, box), square);
            *heights++ = square[(1 + spare) * (1 + above) - 1];
        }
    }
    return whole;
}

bool relief_window_read(relief_window *window, int level, relief_subgrid points, float *heights)
{
    if (store_of(window)->source.endless && level >= QUARTER_LEVEL - 1)
        return read_within(window, level, points, heights);
    return relief_store_read(store_of(window), level, in_store(window, level, points), heights);
}

static bool join_bounds(relief_window *window, int level, relief_span spans[BLOCKS][BLOCKS],
                        float errors[BLOCKS][BLOCKS])
{
    enum { SIDE = 2 * BLOCKS };
    relief_span fine[SIDE * SIDE];
    float unused[SIDE * SIDE];
    relief_subgrid blocks =
        in_store(window, QUARTER_LEVEL + RELIEF_BLOCK_SHIFT, (relief_subgrid){0, 0, SIDE, SIDE});
    bool whole = relief_store_read_bounds(store_of(window), QUARTER_LEVEL, blocks, fine, unused);
    for (int k = 0; k < BLOCKS * BLOCKS; k++) {
        spans[k / BLOCKS][k % BLOCKS] = (relief_span){INFINITY, -INFINITY};
        errors[k / BLOCKS][k % BLOCKS] = 0;
    }
    for (int k = 0; k < SIDE * SIDE; k++) {
        int x = k % SIDE >> (level - QUARTER_LEVEL);
        int y = k / SIDE >> (level - QUARTER_LEVEL);
        spans[y][x] = relief_span_join(spans[y][x], fine[k]);
        errors[y][x] = relief_maxf(spans[y][x].high - spans[y][x].low, 0);
    }
    return whole;
}

bool relief_window_read_bounds(relief_window *window, relief_node node,
                               relief_span spans[BLOCKS][BLOCKS], float errors[BLOCKS][BLOCKS])
{
    if (store_of(window)->source.endless && node.level > QUARTER_LEVEL)
        return join_bounds(window, node.level, spans, errors);
    relief_subgrid blocks = {node.column * BLOCKS, node.row * BLOCKS, (node.column + 1) * BLOCKS,
                             (node.row + 1) * BLOCKS};
    return relief_store_read_bounds(store_of(window), node.level,
                                    in_store(window, node.level + RELIEF_BLOCK_SHIFT, blocks),
                                    (relief_span *)spans, (float *)errors);
}
