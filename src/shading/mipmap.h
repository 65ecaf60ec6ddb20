/* A grid of one quantity with its ever coarser levels, laid on the map and sampled a patch at a
 * time. Heights, shadows, patterns and the channels of images all take this form. */
#ifndef RELIEF_SHADING_MIPMAP_H
#define RELIEF_SHADING_MIPMAP_H

#include <math.h>
#include <relief/image.h>

#include "base/simd.h"
#include "field/subgrid.h"
#include "field/tile_map.h"
#include "shading/patch.h"

enum { MIPMAP_LEVELS = 23, BLOCK_SHIFT = 6, BLOCK_SIDE = 1 << BLOCK_SHIFT };

/* What lies past a mipmap's edges. The first three are relief_texture_wrap's. */
typedef enum relief_mipmap_edge {
    EDGE_REPEAT,
    EDGE_CLAMP,
    EDGE_MIRROR,

    EDGE_SLOPE /* Values go on as they were going. */
} relief_mipmap_edge;

typedef enum relief_mipmap_filter {
    FILTER_LINEAR,
    FILTER_NEAREST,
    FILTER_CUBIC /* Through the values when they are near, and ever smoother as they spread. */
} relief_mipmap_filter;

typedef struct relief_grid {
    int width, height;
    void *values; /* The southern row first. */
    /* In place of those in a sparse mipmap: squares of BLOCK_SIDE bytes, none where all are 0. */
    relief_tile_map *blocks;
    /* Or in place of floats: reads a run of a row, on any thread. */
    void (*read)(const void *context, int row, int first, int count, float *out);
    const void *context;
} relief_grid;

/* Its heights, from its array or from its tiles. */
relief_grid relief_grid_of_field(const relief_field *field);

/* A run of a row of floats, which is in `spare` if it had to be read. */
static inline const float *relief_grid_run(const relief_grid *grid, int row, int first, int count,
                                           float *spare)
{
    if (!grid->read)
        return (const float *)grid->values + (size_t)row * (size_t)grid->width + (size_t)first;
    grid->read(grid->context, row, first, count, spare);
    return spare;
}

static inline float relief_grid_float(const relief_grid *grid, int column, int row)
{
    float spare = 0;
    return *relief_grid_run(grid, row, column, 1, &spare);
}

static inline relief_subgrid relief_grid_whole(const relief_grid *grid)
{
    return (relief_subgrid){0, 0, grid->width, grid->height};
}

/* How many values of its row a block has from that column on. */
static inline int relief_block_rest(int column)
{
    return BLOCK_SIDE - (column & (BLOCK_SIDE - 1));
}

/* A byte, which its row's next follow to the end of its block; NULL if it has no block. */
static inline uint8_t *relief_grid_byte(const relief_grid *grid, int column, int row)
{
    if (!grid->blocks)
        return (uint8_t *)grid->values + (size_t)row * (size_t)grid->width + (size_t)column;
    uint8_t *block = relief_tile_map_find(
        grid->blocks, (relief_node){0, column >> BLOCK_SHIFT, row >> BLOCK_SHIFT});
    int within = (row & (BLOCK_SIDE - 1)) * BLOCK_SIDE + (column & (BLOCK_SIDE - 1));
    return block ? block + within : NULL;
}

typedef struct relief_mipmap {
    bool floats;   /* Otherwise bytes. */
    bool borrowed; /* The first level is not the mipmap's to free. */
    bool lean;     /* For floats: the second level has no values, and is averaged as it is read. */
    bool sparse;   /* For bytes: the levels have blocks. */
    relief_mipmap_edge edge;
    relief_mipmap_filter filter;
    int level_count;       /* 0 for no mipmap. */
    double west, south;    /* The outer corner of the first value, in metres. */
    double step_x, step_y; /* Metres between the first level's values. */
    relief_grid levels[MIPMAP_LEVELS];
} relief_mipmap;

/* The index that stands in for one that may be past the edge. */
static inline int relief_mipmap_fold(relief_mipmap_edge edge, int index, int size)
{
    if (edge == EDGE_REPEAT)
        return relief_wrap_index(index, size);
    return edge == EDGE_MIRROR ? relief_mirror_index(index, size)
                               : relief_clampi(index, 0, size - 1);
}

/* The most values of a level that lie between two points of a patch. */
#define WIDEST_STRIDE 1.5

/* The level that a patch with those steps reads. */
static inline int relief_mipmap_level(const relief_mipmap *mipmap, double step_x, double step_y)
{
    double stride = fmax(step_x / mipmap->step_x, step_y / mipmap->step_y);
    int level = 0;
    while (level + 1 < mipmap->level_count && stride > WIDEST_STRIDE * (1 << level))
        level++;
    return level;
}

/* Allocates every level, down to one value, but a borrowed first. Release it even on failure. */
bool relief_mipmap_allocate(relief_mipmap *mipmap, int width, int height, const relief_job *job,
                            relief_error *error);

RELIEF_BEGIN_API

/* The values of a level that depend on a box of the first level's. */
relief_subgrid relief_mipmap_box_at(const relief_mipmap *mipmap, relief_subgrid box, int level);

RELIEF_END_API

/* Gives a sparse mipmap blocks for a box of its first level, and for what depends on it. */
bool relief_mipmap_add_blocks(relief_mipmap *mipmap, relief_subgrid box, const relief_job *job,
                              relief_error *error);

/* False only if a sparse mipmap is 0 all over a box of its first level. */
bool relief_mipmap_has_blocks(const relief_mipmap *mipmap, relief_subgrid box);

/* Fills the levels after the first. */
void relief_mipmap_reduce(relief_mipmap *mipmap, const relief_job *job);

/* The same for what depends on a box of the first level. */
void relief_mipmap_reduce_box(relief_mipmap *mipmap, relief_subgrid box, const relief_job *job);

void relief_mipmap_release(relief_mipmap *mipmap);

/* One channel of an 8-bit image, of RGBA as if it had all four, times its alpha if `weighted`. The
 * caller has set how the mipmap lies on the map. */
bool relief_mipmap_from_image(relief_mipmap *mipmap, const relief_image *image, int channel,
                              bool weighted, const relief_job *job, relief_error *error);

/* The most values along a side that a patch reads, as a whole number of vectors. */
enum { WINDOW_SIDE = 112 };

typedef struct relief_mipmap_scratch {
    float rows[WINDOW_SIDE * WINDOW_SIDE], columns[WINDOW_SIDE * WINDOW_SIDE];
} relief_mipmap_scratch;

/* Sets `out` to the mipmap's values less `zero`, from the level that suits the patch. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_sample,
                      (const relief_mipmap *mipmap, const relief_patch *patch, float zero,
                       relief_mipmap_scratch *scratch, float *out));

/* The values that this reads, and how a mipmap of them alone would lie to give the same. */
typedef struct relief_mipmap_window {
    int level;
    relief_subgrid box; /* It may reach past the level's edges. */
    double west, south, step_x, step_y;
} relief_mipmap_window;

RELIEF_DECLARE_KERNEL(relief_mipmap_window, relief_mipmap_find_window,
                      (const relief_mipmap *mipmap, const relief_patch *patch));

/* A patch as seen from the side. */
typedef struct relief_wall {
    bool runs_north;   /* Or else east. */
    relief_patch face; /* Its x runs along the wall, and its y is the zero of the heights. */
    const float *heights, *shares;
    const bool *rows; /* Which have any share. */
} relief_wall;

/* Stands a repeating mipmap of bytes upright, and adds its values less `zero`, times the shares. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_project,
                      (const relief_mipmap *mipmap, const relief_wall *wall, float zero,
                       float *out));

/* Fills a box of a level from the level before it. */
RELIEF_DECLARE_KERNEL(void, relief_mipmap_halve,
                      (const relief_mipmap *mipmap, int level, relief_subgrid box));

#endif
