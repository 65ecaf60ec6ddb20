/* A field meshed as tiles, in parallel, and the tiles welded into one mesh. */
#ifndef RELIEF_MESH_TILING_H
#define RELIEF_MESH_TILING_H

#include <relief/mesh.h>

#include "base/simd.h"
#include "field/subgrid.h"
#include "mesh/tile.h"

typedef struct relief_tiling {
    relief_tile *tiles; /* The southern row first. */
    int columns, rows;
} relief_tiling;

/* What a tiling covers. */
typedef struct relief_tiling_frame {
    int cells[2];
    int pieces[2]; /* No tile crosses from one to the next. */
    int most_side; /* Cells of a tile. */
} relief_tiling_frame;

/* The samples of a piece, less its eastern and northern ones. */
relief_subgrid relief_piece_cells(const relief_tiling_frame *frame, int column, int row);

/* Lays out tiles with no triangles yet. `expected` is about how many there will be, which sets the
 * size of the tiles. */
bool relief_tiling_create(relief_tiling *tiling, const relief_tiling_frame *frame, double expected,
                          const relief_job *job, relief_error *error);

/* Leaves it zero. */
void relief_tiling_release(relief_tiling *tiling);

/* The columns and rows of the tiles that start in a box of cells, and the cells of such a range. */
relief_subgrid relief_tiling_range(const relief_tiling *tiling, relief_subgrid cells);
relief_subgrid relief_tiling_cells(const relief_tiling *tiling, relief_subgrid range);

static inline relief_tile *relief_tiling_tile(const relief_tiling *tiling, relief_subgrid range,
                                              int item)
{
    int across = range.east - range.west;
    size_t row = (size_t)range.south + (size_t)(item / across);
    return tiling->tiles + row * (size_t)tiling->columns + range.west + item % across;
}

typedef struct relief_tile_sums {
    size_t triangles, open_edges;
    double cells; /* Of the tiles that were meshed. */
} relief_tile_sums;

/* Meshes those tiles of a range that have no triangles, and adds all of it to `sums`. It stops
 * short once they pass `most` triangles. */
bool relief_tiling_mesh(relief_tiling *tiling, relief_subgrid range, const relief_tile_rules *rules,
                        double most, relief_tile_sums *sums, relief_error *error);

/* Fills the mesh's indices, its error, and its positions as (column, row, height). It frees each
 * tile's corners as it goes. */
bool relief_tiling_weld(relief_tiling *tiling, relief_subgrid range, const relief_tile_rules *rules,
                        relief_mesh *mesh, relief_error *error);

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
