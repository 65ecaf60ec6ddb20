/* An edited tile stays in the store with all its ancestors, each of which takes its points and its
 * bounds again from the child that changed. */
#include "terrain/store.h"

#include "base/report.h"
#include "terrain/summary.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, SIDE = CELLS + 1 };

/* The finest tiles that have any of the samples. */
static relief_subgrid tiles_with(const relief_store *store, relief_subgrid samples)
{
    relief_subgrid cells = {samples.west - 1, samples.south - 1, samples.east, samples.north};
    return relief_subgrid_meet(relief_subgrid_coarsen(cells, RELIEF_TILE_SHIFT),
                               relief_store_tiles(store, 0));
}

static bool keep_tiles(relief_store *store, relief_subgrid finest, relief_error *error)
{
    for (int level = 0; level <= store->top; level++) {
        relief_subgrid tiles = relief_subgrid_coarsen(finest, level);
        for (int row = tiles.south; row < tiles.north; row++) {
            for (int column = tiles.west; column < tiles.east; column++) {
                relief_stored_tile *stored =
                    relief_store_fetch(store, (relief_node){level, column, row});
                if (!stored)
                    return relief_fail_memory(error);
                if (stored->failed)
                    return relief_fail(error, store->first_fault,
                                       "the ground there could not be read, so it cannot change");
                relief_store_keep(store, stored);
            }
        }
    }
    return true;
}

static relief_terrain_tile *kept_tile(const relief_store *store, relief_node node)
{
    relief_stored_tile *stored = relief_tile_map_find(&store->tiles, node);
    return &stored->tile;
}

static void write_tile(relief_store *store, relief_node node, relief_subgrid samples,
                       const float *heights, ptrdiff_t stride)
{
    relief_terrain_tile *tile = kept_tile(store, node);
    int west = node.column * CELLS;
    int south = node.row * CELLS;
    relief_subgrid part = relief_subgrid_within(samples, west, south, SIDE, SIDE);
    for (int b = part.south; b < part.north; b++)
        memcpy(&tile->heights[b][part.west],
               heights + (south + b - samples.south) * stride + (west + part.west - samples.west),
               (size_t)(part.east - part.west) * sizeof *heights);
    relief_subgrid on_map = relief_subgrid_within(store->samples, west, south, SIDE, SIDE);
    relief_points_pad((float *)tile->heights, on_map.east, on_map.north, SIDE);
    relief_terrain_tile_measure(tile, &store->job);
}

static void update_parent(relief_store *store, relief_node child)
{
    relief_node node = relief_node_parent(child);
    relief_terrain_tile *tile = kept_tile(store, node);
    relief_tile_take_quarter(tile, kept_tile(store, child), relief_node_quarter(child),
                             &store->job);
    relief_subgrid siblings = relief_store_tiles(store, child.level);
    relief_points_pad((float *)tile->heights,
                      2 * node.column + 1 < siblings.east ? SIDE : CELLS / 2 + 1,
                      2 * node.row + 1 < siblings.north ? SIDE : CELLS / 2 + 1, SIDE);
}

bool relief_store_write(relief_store *store, relief_subgrid samples, const float *heights,
                        ptrdiff_t stride, relief_error *error)
{
    relief_subgrid finest = tiles_with(store, samples);
    pthread_mutex_lock(&store->lock);
    bool kept = keep_tiles(store, finest, error);
    for (int level = 0; kept && level <= store->top; level++) {
        relief_subgrid tiles = relief_subgrid_coarsen(finest, level);
        for (int row = tiles.south; row < tiles.north; row++) {
            for (int column = tiles.west; column < tiles.east; column++) {
                relief_node node = {level, column, row};
                if (level == 0)
                    write_tile(store, node, samples, heights, stride);
                if (level < store->top)
                    update_parent(store, node);
            }
        }
    }
    pthread_mutex_unlock(&store->lock);
    return kept;
}

void relief_store_scale(relief_store *store, double factor)
{
    pthread_mutex_lock(&store->lock);
    store->scale *= factor;
    for (size_t k = 0; k < store->tiles.capacity; k++) {
        relief_stored_tile *stored = store->tiles.slots[k].value;
        if (stored)
            relief_tile_scale(&stored->tile, factor);
    }
    pthread_mutex_unlock(&store->lock);
}
