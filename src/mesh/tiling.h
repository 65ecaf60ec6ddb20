/* A field meshed as tiles, in parallel, and the tiles welded into one mesh. */
#ifndef RELIEF_MESH_TILING_H
#define RELIEF_MESH_TILING_H

#include <relief/mesh.h>

#include "base/simd.h"
#include "mesh/tile.h"

typedef struct relief_tiling {
    relief_tile *tiles; /* The southern row first. */
    int columns, rows;
    size_t triangle_count, open_edges; /* Of all tiles. */
    float error;
} relief_tiling;

/* `expected` is about how many triangles there will be, which sets the size of the tiles. */
bool relief_tiling_create(relief_tiling *tiling, const relief_tile_rules *rules, double expected,
                          relief_error *error);

/* Fails with RELIEF_ERROR_LIMIT past RELIEF_MESH_MAX_TRIANGLES. */
bool relief_mesh_check_size(double triangles, const relief_job *job, relief_error *error);

/* Leaves it zero. */
void relief_tiling_release(relief_tiling *tiling);

/* Fills the mesh's indices, its error, and its positions as (column, row, height). It frees each
 * tile's corners as it goes. */
bool relief_tiling_weld(relief_tiling *tiling, const relief_tile_rules *rules, relief_mesh *mesh,
                        relief_error *error);

/* One bit for each sample that is a vertex. A vertex's index is the number of bits before it. */
typedef struct relief_vertex_map {
    uint64_t *words;
    uint32_t *before; /* Bits set in earlier words. */
    size_t row_words;
} relief_vertex_map;

/* Kernels, since counting bits is one instruction only beyond the baseline. The first fills
 * `before` and returns the number of vertices; the second gives a tile's corners their indices. */
RELIEF_DECLARE_KERNEL(size_t, relief_vertex_map_count, (const relief_vertex_map *map, int rows));
RELIEF_DECLARE_KERNEL(void, relief_vertex_map_index,
                      (const relief_vertex_map *map, const relief_tile *tile, uint32_t *indices));

#endif
