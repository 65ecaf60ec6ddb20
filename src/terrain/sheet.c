#include "terrain/sheet.h"

#include "terrain/summary.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, BLOCKS = RELIEF_TILE_BLOCKS };

void relief_sheet_put(relief_tile_sheet *sheet, int column, int row,
                      const relief_terrain_tile *tile)
{
    ptrdiff_t x = column;
    ptrdiff_t y = row;
    for (int b = 0; b <= CELLS; b++)
        memcpy(&sheet->heights[y * CELLS + b][x * CELLS], tile->heights[b],
               sizeof tile->heights[b]);
    for (int b = 0; b < BLOCKS; b++) {
        memcpy(&sheet->spans[y * BLOCKS + b][x * BLOCKS], tile->spans[b], sizeof tile->spans[b]);
        memcpy(&sheet->errors[y * BLOCKS + b][x * BLOCKS], tile->errors[b], sizeof tile->errors[b]);
    }
    if (column == sheet->columns - 1 && row == sheet->rows - 1)
        relief_points_pad((float *)sheet->heights, sheet->columns * CELLS + 1,
                          sheet->rows * CELLS + 1, RELIEF_SHEET_POINTS);
}

void relief_sheet_summarize(const relief_tile_sheet *sheet, relief_node node,
                            relief_terrain_tile *tile, const relief_job *job)
{
    ptrdiff_t cells = CELLS << node.level;
    relief_terrain_tile_subsample(tile, node.level,
                                  (const float *)sheet->heights +
                                      (node.row * RELIEF_SHEET_POINTS + node.column) * cells,
                                  RELIEF_SHEET_POINTS, job);
    int step = 1 << node.level;
    for (int k = 0; k < BLOCKS * BLOCKS; k++) {
        int west = (node.column * BLOCKS + k % BLOCKS) * step;
        int south = (node.row * BLOCKS + k / BLOCKS) * step;
        relief_span span = {INFINITY, -INFINITY};
        float below = 0;
        for (int b = south; b < relief_mini(south + step, sheet->rows * BLOCKS); b++) {
            for (int a = west; a < relief_mini(west + step, sheet->columns * BLOCKS); a++) {
                span = relief_span_join(span, sheet->spans[b][a]);
                below = relief_maxf(sheet->errors[b][a], below);
            }
        }
        float *error = &tile->errors[k / BLOCKS][k % BLOCKS];
        *error = relief_error_within(span, *error + below);
        tile->spans[k / BLOCKS][k % BLOCKS] = span;
    }
}
