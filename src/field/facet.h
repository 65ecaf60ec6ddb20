/* The one surface: which of a cell's two triangles holds a point, and that triangle's plane. */
#ifndef RELIEF_FIELD_FACET_H
#define RELIEF_FIELD_FACET_H

#include "field/pyramid.h"

#include <assert.h>

/* At (u, v) cells from the cell's south-west corner, the height is base + u × east + v × north. */
typedef struct relief_facet {
    double base, east, north;
} relief_facet;

/* Whether cell (i, j) is split from south-west to north-east. */
static inline bool relief_cell_splits_northeast(int i, int j)
{
    return ((i + j) & 1) == 0;
}

/* Positive in the triangle on the northern edge of cell (i, j), negative in the southern one. */
static inline double relief_cell_side(int i, int j, double u, double v)
{
    return v - (relief_cell_splits_northeast(i, j) ? u : 1 - u);
}

typedef struct relief_cell {
    const float *south; /* Its south-west corner. The south-east one follows. */
    ptrdiff_t stride;   /* To the northern two. */
} relief_cell;

static inline relief_cell relief_pyramid_cell(const relief_pyramid *pyramid, int i, int j)
{
    const relief_pyramid_level *finest = pyramid->levels;
    relief_tile_points tile =
        finest->tiles[relief_tile_index(finest, i >> RELIEF_TILE_SHIFT, j >> RELIEF_TILE_SHIFT)];
    const float *south =
        tile.heights + (j & (RELIEF_TILE_CELLS - 1)) * tile.stride + (i & (RELIEF_TILE_CELLS - 1));
    return (relief_cell){south, tile.stride};
}

/* Cell (i, j), from the field's array or from its tiles. It must have no pager. */
static inline relief_cell relief_field_cell(const relief_field *field, int i, int j)
{
    assert(field->heights || field->tiles);
    if (!field->heights)
        return relief_pyramid_cell(field->tiles, i, j);
    return (relief_cell){relief_field_row(field, j) + i, field->width};
}

/* Sample (i, j), in the same way. */
static inline const float *relief_field_sample(const relief_field *field, int i, int j)
{
    assert(field->heights || field->tiles);
    return field->heights ? relief_field_row(field, j) + i
                          : relief_level_point(field->tiles->levels, i, j);
}

/* How many of a row's samples, from column `i` on, lie side by side in memory. */
static inline int relief_field_run(const relief_field *field, int i)
{
    int rest = field->width - i;
    return field->heights ? rest : relief_mini(rest, RELIEF_TILE_CELLS - i % RELIEF_TILE_CELLS);
}

/* Copies `count` samples from (i, j) eastward, from any field. */
void relief_field_read_row(const relief_field *field, int i, int j, int count, float *heights);

static inline bool relief_cell_is_hole(relief_cell cell)
{
    const float *north = cell.south + cell.stride;
    return isnan(cell.south[0] + cell.south[1] + north[0] + north[1]);
}

/* One triangle of `cell`, which is at (i, j). Its base is NaN if the cell is a hole. */
static inline relief_facet relief_facet_of(relief_cell cell, int i, int j, bool northern)
{
    const float *south = cell.south;
    const float *north = south + cell.stride;
    /* Indexing, not branching: along a path these choices are too irregular to predict. */
    const float *row = south + (northern ? cell.stride : 0);
    int column = northern != relief_cell_splits_northeast(i, j);
    double east_rise = (double)row[1] - row[0];
    double north_rise = (double)north[column] - south[column];
    double nan_if_hole = (south[0] + south[1] + north[0] + north[1]) * 0.0F;
    return (relief_facet){south[column] - column * east_rise + nan_if_hole, east_rise, north_rise};
}

static inline relief_facet relief_cell_facet(const relief_field *field, int i, int j, bool northern)
{
    return relief_facet_of(relief_field_cell(field, i, j), i, j, northern);
}

/* The facet's upward unit normal. */
relief_vec3 relief_facet_normal(const relief_field *field, relief_facet facet);

#endif
