/* A tile of a window's tree of detail: its points, and its diamonds as diamonds.h has them.
 *
 * A square's own error is measured on the finest tiles that are there, up to five levels down, plus
 * the error that the source gives for those. So errors tighten as tiles arrive, and always nest. */
#ifndef RELIEF_TERRAIN_DETAIL_TILE_H
#define RELIEF_TERRAIN_DETAIL_TILE_H

#include "field/tile_tree.h"
#include "terrain/diamonds.h"

#include <relief/terrain.h>

typedef struct relief_detail_tile {
    relief_tree_tile tree;
    relief_span span;     /* Of all of `ground`. */
    float error;          /* The same. */
    float own_peak, peak; /* The highest of its points, and of those under it too. */
    bool has_rim;         /* Where ground meets voids. */
    bool changed_inside;
    relief_span spans[RELIEF_TILE_BLOCKS]
                     [RELIEF_TILE_BLOCKS]; /* From its children, if it has any. */
    relief_terrain_tile ground;
    relief_tile_errors errors;

    /* Own errors: of the smallest squares unsplit, and of the larger by rows, smallest first. */
    relief_diamond wholes[RELIEF_TILE_SQUARES][RELIEF_TILE_SQUARES];
    relief_diamond squares[RELIEF_TILE_SQUARES - 1][RELIEF_SQUARE_PARTS][RELIEF_TILE_SQUARES / 2];
    /* The edges on each border as this tile alone finds them, in the order of a square's parts. */
    relief_diamond borders[4][RELIEF_TILE_SQUARES];
} relief_detail_tile;

/* In place of an edge's error, on a border with no tile beyond it: a view's mesh must not split it.
 * As a float it is NaN, so a chunk, which has skirts, always does. */
enum { RELIEF_LONE_EDGE = 0xffff };

/* A tile of any terrain but a streamed one. Its errors are NULL if a window lacks it. */
typedef struct relief_tile_detail {
    const relief_tile_errors *errors;
    relief_tile_points points;
} relief_tile_detail;

static inline relief_tile_detail relief_diamonds_find(const relief_diamonds *all, relief_node node)
{
    if (all->paged) {
        relief_detail_tile *tile = relief_tile_map_find(all->paged, node);
        if (!tile)
            return (relief_tile_detail){0};
        return (relief_tile_detail){&tile->errors,
                                    {(float *)tile->ground.heights, RELIEF_TERRAIN_TILE_POINTS}};
    }
    const relief_pyramid_level *tiles = &all->pyramid->levels[node.level];
    size_t index = relief_tile_index(tiles, node.column, node.row);
    return (relief_tile_detail){all->levels[node.level] + index, tiles->tiles[index]};
}

/* Sets all its errors from its points and its children, as if it had no neighbors. The map ends so
 * many of its cells from its south-west corner. */
RELIEF_DECLARE_KERNEL(void, relief_detail_gather,
                      (relief_detail_tile * tile, int cells_x, int cells_y));

/* Shares its border's edges with its neighbors, which are in the order of a square's parts. A
 * border with none has lone edges, unless it is `open`. Returns whether any center has changed. */
RELIEF_DECLARE_KERNEL(bool, relief_detail_share,
                      (relief_detail_tile * tile, const relief_detail_tile *const neighbors[4],
                       const bool open[4]));

#endif
