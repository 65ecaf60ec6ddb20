/* A source's tiles, with their bounds: from its index, from its finest samples, or by estimate. */
#ifndef RELIEF_TERRAIN_SOURCE_TILES_H
#define RELIEF_TERRAIN_SOURCE_TILES_H

#include "field/source.h"
#include "field/subgrid.h"
#include "field/tile_map.h"
#include "terrain/summary.h"

/* The tiles of a level that have any of its cells. */
relief_subgrid relief_source_tiles(const relief_terrain_source *source, int level);

/* The node whose ground is read to make this one. */
relief_node relief_source_unit(const relief_terrain_source *source, relief_node node);

typedef bool relief_tile_fn(void *context, relief_node node, const relief_terrain_tile *tile,
                            relief_error *error);

/* Hands over the node's tile last, after any others that the same read gives. */
bool relief_source_load(const relief_terrain_source *source, relief_node node, relief_tile_fn *take,
                        void *context, const relief_job *job, relief_error *error);

#endif
