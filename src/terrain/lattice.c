#include "terrain/lattice.h"

#include "field/pyramid.h"
#include "terrain/terrain.h"

enum { CELLS = RELIEF_LATTICE_CELLS };

relief_span relief_node_span(const relief_terrain *terrain, relief_node node)
{
    int level = node.level + RELIEF_LATTICE_SHIFT - RELIEF_BLOCK_SHIFT;
    return *relief_pyramid_block(terrain->pyramid, relief_mini(level, terrain->pyramid->top),
                                 node.column, node.row);
}

float relief_node_error(const relief_terrain *terrain, relief_node node)
{
    if (node.level == 0)
        return 0;
    const relief_diamond_level *squares = &terrain->diamonds.levels[node.level - 1];
    int columns = relief_mini(CELLS, squares->columns - node.column * CELLS);
    int rows = relief_mini(CELLS, squares->rows - node.row * CELLS);
    relief_diamond worst = 0;
    for (int j = 0; j < rows; j++) {
        const relief_diamond *centers =
            relief_diamond_row(squares, node.row * CELLS + j, RELIEF_CENTER) +
            (size_t)node.column * CELLS;
        for (int i = 0; i < columns; i++)
            worst = relief_diamond_join(worst, centers[i]);
    }
    return (float)(relief_diamond_error(worst) * terrain->diamonds.error_unit);
}

static float error_at(const relief_diamonds *all, int i, int j)
{
    int level = __builtin_ctz((unsigned)(i | j | 1 << 30));
    if (level > all->top)
        return INFINITY;
    const relief_diamond_level *squares = &all->levels[level];
    if (i >> (level + 1) > squares->columns || j >> (level + 1) > squares->rows)
        return 0;
    return (float)(relief_diamond_error(*relief_diamond_at(all, level, i, j)) * all->error_unit);
}

void relief_node_read(const relief_terrain *terrain, relief_node node, relief_lattice *lattice)
{
    const relief_field *field = terrain->field;
    for (int b = 0; b <= CELLS; b++) {
        int j = (node.row * CELLS + b) << node.level;
        const float *row = relief_field_row(field, relief_mini(j, field->height - 1));
        for (int a = 0; a <= CELLS; a++) {
            int i = (node.column * CELLS + a) << node.level;
            lattice->heights[b][a] = row[relief_mini(i, field->width - 1)];
            lattice->errors[b][a] = error_at(&terrain->diamonds, i, j);
        }
    }
}
