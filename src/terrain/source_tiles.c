#include "terrain/source_tiles.h"

#include "base/memory.h"
#include "field/pyramid.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, SIDE = CELLS + 1, BLOCKS = RELIEF_TILE_BLOCKS };

/* Between the points of a tile with no index, ground is taken to rise or fall by no more than this
 * share of their spacing, and than RELIEF_UNSEEN_RISE, unless they themselves are rougher. */
#define UNSEEN_SLOPE 0.5

relief_subgrid relief_source_tiles(const relief_terrain_source *source, int level)
{
    relief_subgrid cells = relief_source_samples(source);
    cells.east--;
    cells.north--;
    return relief_subgrid_coarsen(cells, level + RELIEF_TILE_SHIFT);
}

relief_node relief_source_unit(const relief_terrain_source *source, relief_node node)
{
    while (source->read_tile && node.level < source->indexed_level)
        node = relief_node_parent(node);
    return node;
}

/* Reads a square of a level's points. Past the map they repeat the
 * last that are on it. Leaves `square` as the part that is. */
static bool read_square(const relief_terrain_source *source, int level, relief_rect *square,
                        float *heights, relief_error *error)
{
    ptrdiff_t side = square->width;
    if (!source->endless) {
        square->width =
            relief_mini(square->width, ((source->width - 1) >> level) + 1 - square->column);
        square->height =
            relief_mini(square->height, ((source->height - 1) >> level) + 1 - square->row);
    }
    if (!source->read(source->context, level, *square, heights, error))
        return false;
    relief_points_spread(heights, square->width, square->height, (int)side);
    return true;
}

/* A coarse point past the map stands for a sample on its border, which is on no coarse level. */
static bool read_border(const relief_terrain_source *source, int level, relief_rect on_map,
                        relief_terrain_tile *tile, relief_error *error)
{
    for (int b = 0; b <= relief_mini(on_map.height, CELLS); b++) {
        for (int a = b < on_map.height ? on_map.width : 0; a <= relief_mini(on_map.width, CELLS);
             a++) {
            relief_rect sample = {relief_mini((on_map.column + a) << level, source->width - 1),
                                  relief_mini((on_map.row + b) << level, source->height - 1), 1, 1};
            if (!source->read(source->context, 0, sample, &tile->heights[b][a], error))
                return false;
        }
    }
    relief_points_pad((float *)tile->heights, relief_mini(on_map.width + 1, SIDE),
                      relief_mini(on_map.height + 1, SIDE), SIDE);
    return true;
}

/* On natural ground, what a level leaves out is less than what it adds to the level above. */
static void estimate_bounds(const relief_terrain_source *source, int level,
                            relief_terrain_tile *tile, const relief_job *job)
{
    RELIEF_PICK_KERNEL(job, relief_tile_find_lifts)(tile, tile->errors);
    double spacing = ldexp(fmax(source->cell_x, source->cell_y), level);
    float unseen = (float)fmin(UNSEEN_SLOPE * spacing, RELIEF_UNSEEN_RISE);
    for (int y = 0; y < BLOCKS; y++) {
        for (int x = 0; x < BLOCKS; x++) {
            float margin = relief_maxf(2 * tile->errors[y][x], unseen);
            tile->spans[y][x].low -= margin;
            tile->spans[y][x].high += margin;
        }
    }
}

static bool read_unindexed(const relief_terrain_source *source, relief_node node,
                           relief_terrain_tile *tile, const relief_job *job, relief_error *error)
{
    relief_rect points = {node.column * CELLS, node.row * CELLS, SIDE, SIDE};
    if (!read_square(source, node.level, &points, (float *)tile->heights, error) ||
        (node.level > 0 && !read_border(source, node.level, points, tile, error)))
        return false;
    relief_terrain_tile_measure(tile, job);
    if (node.level > 0)
        estimate_bounds(source, node.level, tile, job);
    return true;
}

/* Above its first level of one tile, an index has none. */
static bool read_indexed(const relief_terrain_source *source, relief_node node,
                         relief_terrain_tile tiles[2], const relief_job *job, relief_error *error)
{
    int level = source->indexed_level;
    while (level < node.level && relief_subgrid_area(relief_source_tiles(source, level)) > 1)
        level++;
    if (!source->read_tile(source->context, level, node.column, node.row, tiles, error))
        return false;
    for (; level < node.level; level++) {
        tiles[1] = tiles[0];
        relief_terrain_tile_join(tiles, (const relief_terrain_tile *[4]){&tiles[1]}, job);
    }
    return true;
}

typedef struct cutting {
    const relief_terrain_source *source;
    relief_rect square; /* Of samples. */
    const float *samples;
    relief_terrain_tile *tile;
    relief_tile_fn *take;
    void *context;
    const relief_job *job;
} cutting;

static bool cut_tile(const cutting *cut, relief_node node, relief_error *error)
{
    ptrdiff_t side = cut->square.width;
    ptrdiff_t west = (node.column * CELLS << node.level) - cut->square.column;
    ptrdiff_t south = (node.row * CELLS << node.level) - cut->square.row;
    relief_terrain_tile_subsample(cut->tile, node.level, cut->samples + south * side + west, side,
                                  cut->job);
    return cut->take(cut->context, node, cut->tile, error);
}

/* Hands over all the tiles of the node's level under the unit. */
static bool cut_tiles(const cutting *cut, relief_node unit, relief_node node, relief_error *error)
{
    int count = 1 << (unit.level - node.level);
    relief_subgrid on_map = relief_source_tiles(cut->source, node.level);
    for (int row = unit.row * count; row < relief_mini((unit.row + 1) * count, on_map.north); row++)
        for (int column = unit.column * count;
             column < relief_mini((unit.column + 1) * count, on_map.east); column++)
            if ((column != node.column || row != node.row) &&
                !cut_tile(cut, (relief_node){node.level, column, row}, error))
                return false;
    return cut_tile(cut, node, error);
}

static bool load_unit(cutting cut, relief_node node, relief_error *error)
{
    relief_node unit = relief_source_unit(cut.source, node);
    int cells = CELLS << unit.level;
    cut.square = (relief_rect){unit.column * cells, unit.row * cells, cells + 1, cells + 1};
    float *samples =
        relief_job_allocate(cut.job, (size_t)cells + 1, ((size_t)cells + 1) * sizeof(float), error);
    relief_rect on_map = cut.square;
    cut.samples = samples;
    bool done = samples && read_square(cut.source, 0, &on_map, samples, error) &&
                cut_tiles(&cut, unit, node, error);
    relief_free(samples);
    return done;
}

bool relief_source_load(const relief_terrain_source *source, relief_node node, relief_tile_fn *take,
                        void *context, const relief_job *job, relief_error *error)
{
    relief_terrain_tile tiles[2];
    if (source->read_tile && node.level < source->indexed_level)
        return load_unit((cutting){source, .tile = tiles, take, context, job}, node, error);
    bool read = source->read_tile ? read_indexed(source, node, tiles, job, error)
                                  : read_unindexed(source, node, tiles, job, error);
    return read && take(context, node, tiles, error);
}
