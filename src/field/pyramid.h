/* A pyramid is a quadtree of tiles. A tile of level k has a point at every 2^k-th sample, 64 cells
 * a side, and shares its border with its neighbors. It holds the lowest and highest height under
 * each block of 8×8 of its cells. */
#ifndef RELIEF_FIELD_PYRAMID_H
#define RELIEF_FIELD_PYRAMID_H

#include <relief/ray.h>

#include "field/subgrid.h"

#include <math.h>

enum {
    RELIEF_TILE_SHIFT = 6,
    RELIEF_TILE_CELLS = 1 << RELIEF_TILE_SHIFT,
    RELIEF_BLOCK_SHIFT = 3,
    RELIEF_TILE_BLOCKS = RELIEF_TILE_CELLS >> RELIEF_BLOCK_SHIFT,
    RELIEF_PYRAMID_LEVELS = 21
};

typedef struct relief_tile_points {
    float *heights;   /* Its south-west point. Coarse tiles have points only in a terrain. */
    ptrdiff_t stride; /* From one row to the next. */
} relief_tile_points;

/* Over a block's samples, those on its edges included. Column by column; blocks off the map
 * are not set. */
typedef relief_span relief_tile_spans[RELIEF_TILE_BLOCKS * RELIEF_TILE_BLOCKS];

typedef struct relief_pyramid_level {
    int columns, rows;         /* Of tiles. */
    int cells_x, cells_y;      /* Of this level's cells that reach onto the map. */
    relief_tile_points *tiles; /* Both by relief_tile_index. */
    relief_tile_spans *spans;
} relief_pyramid_level;

/* The most metres that ground is taken to pass an estimated span by. */
#define RELIEF_UNSEEN_RISE 4000

/* Answers for a pyramid whose tiles are not all in memory. */
typedef struct relief_pager {
    /* Copies samples on the map, the southern row first. */
    void (*read)(void *context, relief_subgrid samples, float *heights);
    /* As relief_pyramid_join. */
    relief_span (*join)(void *context, int level, relief_subgrid blocks);
    void *context;
    relief_subgrid samples;       /* All that there are. An endless terrain's pass its field's. */
    relief_span span;             /* With no index, it is that of a coarse level. */
    bool estimated;               /* It has no index, so coarse spans miss what is narrow. */
    const relief_field *overview; /* Coarse points, for searches that span the map. */
} relief_pager;

struct relief_pyramid {
    const relief_field *field;
    int top;                   /* The first level on which the map is at most two cells a side. */
    const relief_pager *pager; /* If set, it has no `levels`. */
    relief_pyramid_level levels[RELIEF_PYRAMID_LEVELS];
};

/* NULL if all the field's heights are in memory. */
static inline const relief_pager *relief_field_pager(const relief_field *field)
{
    return field->heights || !field->tiles ? NULL : field->tiles->pager;
}

/* The columns and rows that have ground. */
static inline relief_subgrid relief_field_map(const relief_field *field)
{
    const relief_pager *pager = relief_field_pager(field);
    return pager ? pager->samples : (relief_subgrid){0, 0, field->width, field->height};
}

static inline bool relief_field_is_endless(const relief_field *field)
{
    return relief_field_map(field).west < 0;
}

/* The nearest point over the map; NaN becomes its south-west corner's. */
static inline relief_vec3 relief_field_clamp(const relief_field *field, relief_vec3 point)
{
    relief_subgrid map = relief_field_map(field);
    point.x = fmin(fmax(point.x, map.west * field->cell_x), (map.east - 1) * field->cell_x);
    point.y = fmin(fmax(point.y, map.south * field->cell_y), (map.north - 1) * field->cell_y);
    return point;
}

/* The `top` of a pyramid over the field. */
int relief_pyramid_top(const relief_field *field);

/* A pyramid with no spans yet. Its finest tiles point into the field's array, if that has one. */
relief_pyramid *relief_pyramid_allocate(const relief_field *field, const relief_job *job,
                                        relief_error *error);

/* Sets the spans over an area of the map's cells. With a NULL `stage` it cannot fail. */
bool relief_pyramid_measure(relief_pyramid *pyramid, relief_subgrid cells, const relief_job *job,
                            const char *stage, relief_error *error);

/* Whether every sample of an area of the map's cells is lower than `height`, or a void. The search
 * starts with the blocks of `level`. */
bool relief_pyramid_is_below(const relief_pyramid *pyramid, int level, relief_subgrid cells,
                             float height);

static inline size_t relief_tile_index(const relief_pyramid_level *level, int column, int row)
{
    return (unsigned)(row * level->columns + column);
}

/* Asks for a tile's first rows. In a field they are short and far apart, which is beyond the
 * processor's own foresight. Unless this is inlined first, GCC drops it as having no effect. */
__attribute__((always_inline)) static inline void relief_tile_prefetch(relief_tile_points tile,
                                                                       int rows)
{
    enum { LINE = 16 /* Floats in a cache line. */ };
    for (int b = 0; b < rows; b++)
        for (int a = 0; a <= RELIEF_TILE_CELLS; a += LINE)
            __builtin_prefetch(tile.heights + b * tile.stride + a, 0, 2);
}

/* Point (a, b) of a level, which must be on the map. The rest of its tile's row follows it. */
static inline float *relief_level_point(const relief_pyramid_level *level, int a, int b)
{
    int column = relief_mini(a >> RELIEF_TILE_SHIFT, level->columns - 1);
    int row = relief_mini(b >> RELIEF_TILE_SHIFT, level->rows - 1);
    relief_tile_points tile = level->tiles[relief_tile_index(level, column, row)];
    return tile.heights + (b - row * RELIEF_TILE_CELLS) * tile.stride +
           (a - column * RELIEF_TILE_CELLS);
}

static inline relief_span *relief_pyramid_block(const relief_pyramid *pyramid, int level,
                                                unsigned column, unsigned row)
{
    const relief_pyramid_level *tiles = &pyramid->levels[level];
    /* Column by column, a row of tiles is one array. */
    size_t first = relief_tile_index(tiles, 0, (int)(row / RELIEF_TILE_BLOCKS));
    return (relief_span *)(tiles->spans + first) +
           (column * RELIEF_TILE_BLOCKS + row % RELIEF_TILE_BLOCKS);
}

static inline relief_span relief_span_join(relief_span a, relief_span b)
{
    return (relief_span){relief_minf(a.low, b.low), relief_maxf(a.high, b.high)};
}

/* Over an area of a level's blocks, which must be on the map. */
static inline relief_span relief_pyramid_join(const relief_pyramid *pyramid, int level,
                                              relief_subgrid blocks)
{
    if (pyramid->pager)
        return pyramid->pager->join(pyramid->pager->context, level, blocks);
    relief_span span = {INFINITY, -INFINITY};
    for (int row = blocks.south; row < blocks.north; row++)
        for (int column = blocks.west; column < blocks.east; column++)
            span = relief_span_join(
                span, *relief_pyramid_block(pyramid, level, (unsigned)column, (unsigned)row));
    return span;
}

#endif
