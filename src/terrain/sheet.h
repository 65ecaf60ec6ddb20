/* Up to 16x16 tiles of one level side by side, from which the four levels above are made. Their
 * errors are about half of what joining tiles level by level adds up to. */
#ifndef RELIEF_TERRAIN_SHEET_H
#define RELIEF_TERRAIN_SHEET_H

#include "field/pyramid.h"
#include "field/tile_map.h"

#include <relief/terrain.h>

enum {
    RELIEF_SHEET_LEVELS = 4,
    RELIEF_SHEET_POINTS = (RELIEF_TILE_CELLS << RELIEF_SHEET_LEVELS) + 1,
    RELIEF_SHEET_BLOCKS = RELIEF_TILE_BLOCKS << RELIEF_SHEET_LEVELS
};

typedef struct relief_tile_sheet {
    int columns, rows; /* Of tiles, to be set first. The map ends there. */
    float heights[RELIEF_SHEET_POINTS][RELIEF_SHEET_POINTS];
    relief_span spans[RELIEF_SHEET_BLOCKS][RELIEF_SHEET_BLOCKS];
    float errors[RELIEF_SHEET_BLOCKS][RELIEF_SHEET_BLOCKS];
} relief_tile_sheet;

RELIEF_BEGIN_API

/* Call it for each tile, the north-eastern last. */
void relief_sheet_put(relief_tile_sheet *sheet, int column, int row,
                      const relief_terrain_tile *tile);

/* The node's level and place are counted from the sheet's. */
void relief_sheet_summarize(const relief_tile_sheet *sheet, relief_node node,
                            relief_terrain_tile *tile, const relief_job *job);

RELIEF_END_API

#endif
