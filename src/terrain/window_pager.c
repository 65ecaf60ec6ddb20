/* The ground as the finest tiles of detail that a window has show it: in the window's own space for
 * drawing, and in the streamed terrain's for a program's questions. */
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

/* Moves a box of a level into the window's space. False if the window does not show all of it. */
static bool enter(const relief_window *window, int shift, relief_subgrid *box)
{
    relief_subgrid own = relief_subgrid_coarsen(relief_window_samples(window), shift);
    bool aligned = (window->origin[0] | window->origin[1]) % (1 << shift) == 0;
    if (!window->detail.root || !aligned || box->west < own.west || box->south < own.south ||
        box->east > own.east || box->north > own.north)
        return false;
    *box = (relief_subgrid){box->west - own.west, box->south - own.south, box->east - own.west,
                            box->north - own.south};
    return true;
}

static void read_shown(void *context, relief_subgrid samples, float *heights)
{
    const relief_window *window = context;
    const relief_pager *store = &window->streamed->streaming->pager;
    if (enter(window, 0, &samples))
        read_samples(context, samples, heights);
    else
        store->read(store->context, samples, heights);
}

/* Under a block that is finer than the tile there, from that tile's points. A ray would otherwise
 * cross each sample within the span of the tile's own block. */
static relief_span join_points(const relief_detail_tile *tile, relief_subgrid cells)
{
    relief_subgrid own = relief_node_samples(tile->tree.node);
    relief_subgrid part =
        relief_subgrid_coarsen(relief_subgrid_within(cells, own.west, own.south,
                                                     own.east - own.west, own.north - own.south),
                               tile->tree.node.level);
    relief_span span = {INFINITY, -INFINITY};
    for (int b = part.south; b <= part.north; b++) {
        for (int a = part.west; a <= part.east; a++) {
            float height = tile->ground.heights[b][a];
            span = relief_span_join((relief_span){height, height}, span);
        }
    }
    return span;
}

static relief_span join_shown(void *context, int level, relief_subgrid blocks)
{
    const relief_window *window = context;
    const relief_pager *store = &window->streamed->streaming->pager;
    int shift = level + RELIEF_BLOCK_SHIFT;
    relief_subgrid inner = blocks;
    relief_subgrid own = relief_subgrid_coarsen(window->detail.cells, shift);
    if (!enter(window, shift, &inner) || inner.east > own.east || inner.north > own.north)
        return store->join(store->context, level, blocks);
    const relief_detail_tile *tile =
        find_nearest(window, (relief_node){level, inner.west >> RELIEF_BLOCK_SHIFT,
                                           inner.south >> RELIEF_BLOCK_SHIFT});
    if (tile->tree.node.level == level || relief_subgrid_area(inner) > 1)
        return join_blocks(context, level, inner);
    return join_points(tile, (relief_subgrid){inner.west << shift, inner.south << shift,
                                              inner.east << shift, inner.north << shift});
}

void relief_window_connect_pager(relief_window *window)
{
    const relief_field *field = window->terrain->field;
    window->pager = window->streamed->streaming->pager;
    window->pager.read = read_samples;
    window->pager.join = join_blocks;
    window->pager.context = window;
    window->pager.samples = (relief_subgrid){0, 0, field->width, field->height};

    relief_shown *shown = &window->shown;
    *shown = (relief_shown){*window->streamed->field, *window->streamed->pyramid,
                            window->streamed->streaming->pager};
    shown->field.tiles = &shown->pyramid;
    shown->pyramid.field = &shown->field;
    shown->pyramid.pager = &shown->pager;
    shown->pager.read = read_shown;
    shown->pager.join = join_shown;
    shown->pager.context = window;
}
