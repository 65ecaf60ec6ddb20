#include "field/pyramid.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "field/check.h"
#include "field/facet.h"
#include "field/rows.h"

enum { BLOCK = 1 << RELIEF_BLOCK_SHIFT, TILE = RELIEF_TILE_CELLS, AHEAD = 2 /* Tiles. */ };

typedef struct measurement {
    relief_pyramid *pyramid;
    void (*kernel)(const float *, ptrdiff_t, int, int, relief_span *);
    relief_subgrid blocks;
} measurement;

/* The finest blocks from `first` up to `end` in a row, which lie in one tile. */
static void measure_blocks(const measurement *all, int first, int end, int row)
{
    const relief_pyramid_level *finest = all->pyramid->levels;
    int columns = relief_mini(end * BLOCK, finest->cells_x) - first * BLOCK + 1;
    int rows = relief_mini(BLOCK, finest->cells_y - row * BLOCK) + 1;
    size_t tile = relief_tile_index(finest, first / RELIEF_TILE_BLOCKS, row / RELIEF_TILE_BLOCKS);
    if (end + AHEAD * RELIEF_TILE_BLOCKS <= all->blocks.east) {
        relief_tile_points later = finest->tiles[tile + AHEAD];
        later.heights += row % RELIEF_TILE_BLOCKS * later.stride * BLOCK;
        relief_tile_prefetch(later, rows);
    }
    all->kernel(relief_level_point(finest, first * BLOCK, row * BLOCK), finest->tiles[tile].stride,
                columns, rows,
                relief_pyramid_block(all->pyramid, 0, (unsigned)first, (unsigned)row));
}

static void measure_block_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const measurement *all = context;
    relief_subgrid blocks = all->blocks;
    for (int row = blocks.south + first; row < blocks.south + end; row++) {
        for (int column = blocks.west; column < blocks.east;) {
            int next_tile = (column / RELIEF_TILE_BLOCKS + 1) * RELIEF_TILE_BLOCKS;
            measure_blocks(all, column, relief_mini(next_tile, blocks.east), row);
            column = next_tile;
        }
    }
}

static void join_finer_blocks(relief_pyramid *pyramid, int level, relief_subgrid blocks)
{
    const relief_pyramid_level *finer = &pyramid->levels[level - 1];
    relief_subgrid on_map = relief_subgrid_coarsen(
        (relief_subgrid){0, 0, finer->cells_x, finer->cells_y}, RELIEF_BLOCK_SHIFT);
    for (int row = blocks.south; row < blocks.north; row++) {
        /* A block's four children lie in one tile. Of those off the map, a sibling stands in. */
        ptrdiff_t north = 2 * row + 1 < on_map.north;
        for (int column = blocks.west; column < blocks.east; column++) {
            ptrdiff_t east = 2 * column + 1 < on_map.east ? RELIEF_TILE_BLOCKS : 0;
            const relief_span *children =
                relief_pyramid_block(pyramid, level - 1, 2 * (unsigned)column, 2 * (unsigned)row);
            *relief_pyramid_block(pyramid, level, (unsigned)column, (unsigned)row) =
                relief_span_join(relief_span_join(children[0], children[east]),
                                 relief_span_join(children[north], children[north + east]));
        }
    }
}

bool relief_pyramid_measure(relief_pyramid *pyramid, relief_subgrid cells, const relief_job *job,
                            const char *stage, relief_error *error)
{
    relief_subgrid blocks = relief_subgrid_coarsen(cells, RELIEF_BLOCK_SHIFT);
    measurement all = {pyramid, RELIEF_PICK_KERNEL(job, relief_blocks_span), blocks};
    if (!relief_parallel_rows(job, stage, (blocks.east - blocks.west) * BLOCK * BLOCK,
                              blocks.north - blocks.south, measure_block_rows, &all, error))
        return false;
    for (int level = 1; level <= pyramid->top; level++)
        join_finer_blocks(pyramid, level, relief_subgrid_coarsen(blocks, level));
    return true;
}

int relief_pyramid_top(const relief_field *field)
{
    int top = 0;
    while (2 << top < relief_maxi(field->width, field->height) - 1)
        top++;
    return top;
}

/* Sets the levels' sizes, and returns how many tiles they have in all. */
static size_t plan_levels(relief_pyramid *pyramid)
{
    relief_subgrid map = {0, 0, pyramid->field->width - 1, pyramid->field->height - 1};
    pyramid->top = relief_pyramid_top(pyramid->field);
    size_t count = 0;
    for (int level = 0; level <= pyramid->top; level++) {
        relief_subgrid cells = relief_subgrid_coarsen(map, level);
        relief_subgrid tiles = relief_subgrid_coarsen(cells, RELIEF_TILE_SHIFT);
        pyramid->levels[level] = (relief_pyramid_level){.columns = tiles.east,
                                                        .rows = tiles.north,
                                                        .cells_x = cells.east,
                                                        .cells_y = cells.north};
        count += (size_t)tiles.east * (size_t)tiles.north;
    }
    return count;
}

static void point_into_field(relief_pyramid_level *finest, const relief_field *field)
{
    for (int row = 0; row < finest->rows; row++)
        for (int column = 0; column < finest->columns; column++)
            finest->tiles[relief_tile_index(finest, column, row)] = (relief_tile_points){
                relief_field_row(field, row * TILE) + (ptrdiff_t)column * TILE, field->width};
}

relief_pyramid *relief_pyramid_allocate(const relief_field *field, const relief_job *job,
                                        relief_error *error)
{
    relief_pyramid *pyramid = relief_job_allocate_zeroed(job, 1, sizeof *pyramid, error);
    if (!pyramid)
        return NULL;
    pyramid->field = field;
    size_t count = plan_levels(pyramid);
    relief_pyramid_level *levels = pyramid->levels;
    levels->tiles = relief_job_allocate_zeroed(job, count, sizeof *levels->tiles, error);
    if (levels->tiles)
        levels->spans = relief_job_allocate(job, count, sizeof *levels->spans, error);
    if (!levels->tiles || !levels->spans) {
        relief_pyramid_destroy(pyramid);
        return NULL;
    }
    for (int level = 0; level < pyramid->top; level++) {
        size_t tiles = relief_tile_index(&levels[level], 0, levels[level].rows);
        levels[level + 1].tiles = levels[level].tiles + tiles;
        levels[level + 1].spans = levels[level].spans + tiles;
    }
    if (field->heights)
        point_into_field(levels, field);
    return pyramid;
}

relief_pyramid *relief_pyramid_create(const relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_pyramid *pyramid = relief_pyramid_allocate(field, job, error);
    relief_subgrid map = {0, 0, field->width - 1, field->height - 1};
    if (pyramid && relief_pyramid_measure(pyramid, map, job, "indexing heights", error))
        return pyramid;
    relief_pyramid_destroy(pyramid);
    return NULL;
}

void relief_pyramid_destroy(relief_pyramid *pyramid)
{
    if (!pyramid)
        return;
    relief_free(pyramid->levels[0].tiles);
    relief_free(pyramid->levels[0].spans);
    relief_free(pyramid);
}

const relief_field *relief_pyramid_field(const relief_pyramid *pyramid)
{
    return pyramid->field;
}

relief_span relief_pyramid_span(const relief_pyramid *pyramid)
{
    return pyramid->pager ? pyramid->pager->span
                          : *relief_pyramid_block(pyramid, pyramid->top, 0, 0);
}

/* Along an axis whose samples are from `first` up to `end`. */
static int block_at(double metres, double cell, int first, int end)
{
    return (int)floor(fmin(fmax(metres / cell, first), end - 2)) >> RELIEF_BLOCK_SHIFT;
}

relief_span relief_pyramid_bounds(const relief_pyramid *pyramid, double west, double south,
                                  double east, double north)
{
    const relief_field *field = pyramid->field;
    relief_subgrid map = relief_field_map(field);
    int left = block_at(west, field->cell_x, map.west, map.east);
    int right = block_at(east, field->cell_x, map.west, map.east);
    int bottom = block_at(south, field->cell_y, map.south, map.north);
    int top = block_at(north, field->cell_y, map.south, map.north);
    int level = 0;
    while ((right >> level) - (left >> level) > 2 || (top >> level) - (bottom >> level) > 2)
        level++;
    if (level > pyramid->top)
        return relief_pyramid_span(pyramid);
    relief_subgrid blocks = {left, bottom, right + 1, top + 1};
    return relief_pyramid_join(pyramid, level, relief_subgrid_coarsen(blocks, level));
}

/* The cells lie in one of the finest blocks. */
static bool are_samples_below(const relief_pyramid *pyramid, relief_subgrid cells, float height)
{
    relief_cell first = relief_pyramid_cell(pyramid, cells.west, cells.south);
    for (int j = 0; j <= cells.north - cells.south; j++)
        for (int i = 0; i <= cells.east - cells.west; i++)
            if (first.south[j * first.stride + i] >= height)
                return false;
    return true;
}

bool relief_pyramid_is_below(const relief_pyramid *pyramid, int level, relief_subgrid cells,
                             float height)
{
    int shift = level + RELIEF_BLOCK_SHIFT;
    relief_subgrid blocks = relief_subgrid_coarsen(cells, shift);
    int side = 1 << shift;
    relief_subgrid whole = {(cells.west + side - 1) >> shift, (cells.south + side - 1) >> shift,
                            cells.east >> shift, cells.north >> shift};
    if (relief_pyramid_join(pyramid, level, whole).high >= height)
        return false;
    for (int row = blocks.south; row < blocks.north; row++) {
        for (int column = blocks.west; column < blocks.east; column++) {
            if (relief_pyramid_block(pyramid, level, (unsigned)column, (unsigned)row)->high <
                height)
                continue;
            relief_subgrid part = {relief_maxi(cells.west, column << shift),
                                   relief_maxi(cells.south, row << shift),
                                   relief_mini(cells.east, (column + 1) << shift),
                                   relief_mini(cells.north, (row + 1) << shift)};
            if (!(level > 0 ? relief_pyramid_is_below(pyramid, level - 1, part, height)
                            : are_samples_below(pyramid, part, height)))
                return false;
        }
    }
    return true;
}
