#include "terrain/detail_tile.h"

#include "terrain/joining.h"

enum { SQUARES = RELIEF_TILE_SQUARES, BLOCKS = RELIEF_TILE_BLOCKS };

/* Where row `y` of a depth from 1 up is in a tile's `squares`. */
static int square_row(int depth, int y)
{
    return SQUARES - (2 * SQUARES >> depth) + y;
}

/* Sets what the source says lies under each of a row's squares. */
static void find_below(const relief_detail_tile *tile, int depth, int y, float *below)
{
    int cells = 2 << depth;
    for (int x = 0; x < SQUARES >> depth; x++) {
        relief_subgrid blocks = relief_subgrid_coarsen(
            (relief_subgrid){x * cells, y * cells, (x + 1) * cells, (y + 1) * cells},
            RELIEF_BLOCK_SHIFT);
        below[x] = 0;
        for (int b = blocks.south; b < blocks.north; b++)
            for (int a = blocks.west; a < blocks.east; a++)
                below[x] = relief_maxf(tile->ground.errors[b][a], below[x]);
    }
}

/* Writes a run of own errors for each part, `stride` apart. */
static void measure_row(relief_detail_tile *tile, relief_square_row run, int depth, int y,
                        relief_diamond *errors, ptrdiff_t stride)
{
    int count = SQUARES >> depth;
    run.depth = depth;
    run.row = y;
    run.end = (2 << depth) + (y == count - 1);
    run.parity = (tile->tree.node.column + tile->tree.node.row) * count + y;
    RELIEF_KERNEL(relief_squares_measure)(&run, errors, stride);
    if (tile->error == 0)
        return;
    float below[SQUARES];
    find_below(tile, depth, y, below);
    for (int part = 0; part < RELIEF_SQUARE_PARTS; part++, errors += stride) {
#pragma omp simd
        for (int x = 0; x < count; x++)
            errors[x] = relief_diamond_of_error(relief_diamond_error(errors[x]) + below[x]);
    }
}

static const relief_detail_tile *child_of(const relief_detail_tile *tile, int east, int north)
{
    return (const relief_detail_tile *)tile->tree.children[2 * north + east];
}

/* The same from the children's squares of the next depth, which are as large. */
static void inherit_row(const relief_detail_tile *tile, int depth, int y, relief_diamond *errors,
                        ptrdiff_t stride)
{
    size_t half = SQUARES >> (depth + 1);
    for (int east = 0; east < 2; east++) {
        const relief_detail_tile *child = child_of(tile, east, y / (int)half);
        for (int part = 0; part < RELIEF_SQUARE_PARTS; part++) {
            relief_diamond *to = errors + part * stride + east * half;
            if (child)
                memcpy(to, child->squares[square_row(depth + 1, y % (int)half)][part],
                       half * sizeof *to);
            else
                memset(to, 0, half * sizeof *to);
        }
    }
}

static void find_row(relief_detail_tile *tile, relief_square_row run, int depth, int y,
                     relief_diamond *errors, ptrdiff_t stride)
{
    if (relief_tile_is_split(&tile->tree) && depth < RELIEF_WHOLE_TILE_DEPTH)
        inherit_row(tile, depth, y, errors, stride);
    else
        measure_row(tile, run, depth, y, errors, stride);
}

static void gather_bounds(relief_detail_tile *tile)
{
    tile->errors.below = tile->error;
    memcpy(tile->spans, tile->ground.spans, sizeof tile->spans);
    if (!relief_tile_is_split(&tile->tree))
        return;
    relief_diamond worst = 0;
    for (int k = 0; k < 4; k++) {
        const relief_detail_tile *child = child_of(tile, k % 2, k / 2);
        if (!child)
            continue;
        worst = relief_diamond_join(worst, child->errors.worst);
        for (int y = 0; y < BLOCKS; y += 2)
            for (int x = 0; x < BLOCKS; x += 2)
                tile->spans[(k / 2 * BLOCKS + y) / 2][(k % 2 * BLOCKS + x) / 2] = relief_span_join(
                    relief_span_join(child->spans[y][x], child->spans[y][x + 1]),
                    relief_span_join(child->spans[y + 1][x], child->spans[y + 1][x + 1]));
    }
    tile->errors.below = relief_diamond_error(worst);
}

/* An edge on one of a tile's borders, which are in the order of a square's parts. */
static inline relief_diamond *border_edge(relief_tile_errors *errors, int side, int along)
{
    int far = side % 2 * SQUARES;
    return side < RELIEF_WEST_PART ? &errors->diamonds[far][RELIEF_SOUTH_EDGE][along]
                                   : &errors->diamonds[along][RELIEF_WEST_EDGE][far];
}

void RELIEF_KERNEL(relief_detail_gather)(relief_detail_tile *tile, int cells_x, int cells_y)
{
    relief_square_row run = {.tile = {(float *)tile->ground.heights, RELIEF_TERRAIN_TILE_POINTS},
                             .cells_x = cells_x,
                             .cells_y = cells_y};
    for (int depth = 1; depth <= RELIEF_WHOLE_TILE_DEPTH; depth++)
        for (int y = 0; y < SQUARES >> depth; y++)
            find_row(tile, run, depth, y, (relief_diamond *)tile->squares[square_row(depth, y)],
                     SQUARES / 2);

    memset(tile->errors.diamonds, 0, sizeof tile->errors.diamonds);
    for (int y = 0; y < SQUARES; y++) {
        relief_own_errors own;
        find_row(tile, run, 0, y, (relief_diamond *)own, SQUARES);
        for (int east = 0; east < 2; east++) {
            const relief_detail_tile *child = child_of(tile, east, y / (SQUARES / 2));
            if (child)
                relief_inherit_centers(own, east * (SQUARES / 2), &child->errors, 2 * y % SQUARES);
        }
        memcpy(tile->wholes[y], own[RELIEF_WHOLE], sizeof tile->wholes[y]);
        relief_join_squares(&tile->errors, y, own);
    }
    for (int side = 0; side < 4; side++)
        for (int k = 0; k < SQUARES; k++)
            tile->borders[side][k] = *border_edge(&tile->errors, side, k);
    gather_bounds(tile);
}

bool RELIEF_KERNEL(relief_detail_share)(relief_detail_tile *tile,
                                        const relief_detail_tile *const neighbors[4],
                                        const bool open[4])
{
    relief_tile_errors *errors = &tile->errors;
    for (int side = 0; side < 4; side++)
        for (int k = 0; k < SQUARES; k++)
            *border_edge(errors, side, k) =
                relief_diamond_join(tile->borders[side][k],
                                    neighbors[side] ? neighbors[side]->borders[side ^ 1][k] : 0);
    bool changed = false;
    for (int y = 0; y < SQUARES; y++) {
        relief_diamond before[SQUARES];
        relief_diamond *centers = errors->diamonds[y][RELIEF_CENTER];
        memcpy(before, centers, sizeof before);
        memcpy(centers, tile->wholes[y], sizeof before);
        relief_join_centers(errors, y);
        changed |= memcmp(before, centers, sizeof before) != 0;
    }
    errors->worst = relief_largest_diamond(errors->worst_in_row);
    for (int side = 0; side < 4; side++)
        for (int k = 0; k < SQUARES && !neighbors[side] && !open[side]; k++)
            *border_edge(errors, side, k) = RELIEF_LONE_EDGE;
    return changed;
}
