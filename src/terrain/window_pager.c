/* The ground as the finest tiles of detail that a window has show it. */
#include "field/facet.h"
#include "terrain/detail_tile.h"
#include "terrain/window.h"

static const relief_detail_tile *find_nearest(const relief_window *window, relief_node node)
{
    return (const relief_detail_tile *)relief_tile_tree_nearest(&window->detail, node);
}

static float find_height(const relief_window *window, int i, int j)
{
    relief_subgrid cells = window->detail.cells;
    const relief_detail_tile *tile =
        find_nearest(window, (relief_node){0, relief_mini(i, cells.east - 1) >> RELIEF_TILE_SHIFT,
                                           relief_mini(j, cells.north - 1) >> RELIEF_TILE_SHIFT});
    if (!tile)
        return NAN;
    relief_subgrid samples = relief_node_samples(tile->tree.node);
    relief_field lattice = {RELIEF_TERRAIN_TILE_POINTS, RELIEF_TERRAIN_TILE_POINTS, 1, 1,
                            .heights = (float *)tile->ground.heights};
    int level = tile->tree.node.level;
    return (float)relief_field_height(&lattice, ldexp(i - samples.west, -level),
                                      ldexp(j - samples.south, -level));
}

static void read_samples(void *context, relief_subgrid samples, float *heights)
{
    for (int j = samples.south; j < samples.north; j++)
        for (int i = samples.west; i < samples.east; i++)
            *heights++ = find_height(context, i, j);
}

static relief_span join_blocks(void *context, int level, relief_subgrid blocks)
{
    const relief_window *window = context;
    if (!window->detail.root)
        return window->pager.span;
    relief_span span = {INFINITY, -INFINITY};
    relief_subgrid tiles = relief_subgrid_coarsen(blocks, RELIEF_BLOCK_SHIFT);
    for (int row = tiles.south; row < tiles.north; row++) {
        for (int column = tiles.west; column < tiles.east; column++) {
            const relief_detail_tile *tile =
                find_nearest(window, (relief_node){level, column, row});
            relief_node node = tile->tree.node;
            relief_subgrid own = {column * RELIEF_TILE_BLOCKS, row * RELIEF_TILE_BLOCKS,
                                  (column + 1) * RELIEF_TILE_BLOCKS,
                                  (row + 1) * RELIEF_TILE_BLOCKS};
            relief_subgrid part =
                relief_subgrid_coarsen(relief_subgrid_meet(blocks, own), node.level - level);
            for (int y = part.south; y < part.north; y++)
                for (int x = part.west; x < part.east; x++)
                    span = relief_span_join(
                        span,
                        tile->spans[y & (RELIEF_TILE_BLOCKS - 1)][x & (RELIEF_TILE_BLOCKS - 1)]);
        }
    }
    return span;
}

void relief_window_connect_pager(relief_window *window)
{
    const relief_field *field = window->terrain->field;
    window->pager = window->streamed->streaming->pager;
    window->pager.read = read_samples;
    window->pager.join = join_blocks;
    window->pager.context = window;
    window->pager.samples = (relief_subgrid){0, 0, field->width, field->height};
}
