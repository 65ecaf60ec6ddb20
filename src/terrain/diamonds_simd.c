/* An update clears what may have changed, and then only joins true errors to it. So a pass may take
 * in more squares than it must, and always takes whole vectors of them. */
#include "terrain/diamonds.h"

#include "terrain/joining.h"

enum { CELLS = RELIEF_TILE_CELLS, SQUARES = RELIEF_TILE_SQUARES, FIRST_KEPT_DEPTH = 3 };

/* A coarse tile is measured in bands of rows, and an edit mostly touches one. */
enum { BANDS = 4, BAND_ROWS = CELLS / BANDS };

static relief_subgrid tiles_of(relief_subgrid squares)
{
    return relief_subgrid_coarsen(squares, RELIEF_TILE_SHIFT - 1);
}

/* With a `side` of SQUARES + 1, this counts the edges on the tile's far borders. */
static relief_subgrid in_tile(relief_subgrid squares, int column, int row, int side)
{
    return relief_subgrid_within(squares, column * SQUARES, row * SQUARES, side, side);
}

static bool has_tile(const relief_diamonds *all, int level, int column, int row)
{
    const relief_pyramid_level *tiles = &all->pyramid->levels[level];
    return column < tiles->columns && row < tiles->rows;
}

static relief_square_row square_row(const relief_diamonds *all, int level, int column, int row,
                                    int depth, int y)
{
    const relief_pyramid_level *tiles = &all->pyramid->levels[level];
    return (relief_square_row){.tile = tiles->tiles[relief_tile_index(tiles, column, row)],
                               .cells_x = tiles->cells_x - column * CELLS,
                               .cells_y = tiles->cells_y - row * CELLS,
                               .depth = depth,
                               .row = y,
                               .end = (2 << depth) + (y == (SQUARES >> depth) - 1),
                               .parity = (column + row) * (SQUARES >> depth) + y};
}

/* Where row `y` of a depth is in a tile's large_squares. */
static int kept_row(int depth, int y)
{
    return 2 * ((SQUARES >> FIRST_KEPT_DEPTH) - (SQUARES >> depth)) + y;
}

static void keep_squares(relief_tile_errors *tile, const relief_square_row *squares, int kept)
{
    RELIEF_KERNEL(relief_squares_measure)
    (squares, (relief_diamond *)tile->large_squares[kept], SQUARES >> FIRST_KEPT_DEPTH);
}

static void measure_finest_tile(const relief_diamond_update *update, int column, int row)
{
    relief_tile_errors *tile = relief_diamonds_tile(update->all, 0, column, row);
    relief_subgrid cells =
        relief_subgrid_within(update->cells, column * CELLS, row * CELLS, CELLS, CELLS);
    tile->below = 0;
    relief_tile_prefetch(square_row(update->all, 0, column, row, 0, 0).tile, CELLS + 1);
    for (int depth = FIRST_KEPT_DEPTH; depth <= RELIEF_WHOLE_TILE_DEPTH; depth++) {
        relief_subgrid squares = relief_subgrid_coarsen(cells, depth + 1);
        for (int y = squares.south; y < squares.north; y++) {
            relief_square_row run = square_row(update->all, 0, column, row, depth, y);
            keep_squares(tile, &run, kept_row(depth, y));
        }
    }
}

/* A coarse tile's cells are its children's squares. This copies the errors of one row of them. */
static void read_cells(const relief_diamonds *all, int level, int column, int row, int y,
                       relief_diamond *cells)
{
    memset(cells, 0, CELLS * sizeof *cells);
    for (int half = 0; half < 2 && y >= 0 && y < CELLS; half++) {
        int child_column = 2 * column + half;
        int child_row = 2 * row + y / SQUARES;
        if (!has_tile(all, level - 1, child_column, child_row))
            continue;
        const relief_tile_errors *child =
            relief_diamonds_tile(all, level - 1, child_column, child_row);
        memcpy(half ? cells + SQUARES : cells, child->diamonds[y % SQUARES][RELIEF_CENTER],
               SQUARES * sizeof *cells);
    }
}

static void measure_band(const relief_diamonds *all, int level, int column, int row, int band)
{
    relief_square_row run = square_row(all, level, column, row, RELIEF_WHOLE_TILE_DEPTH, 0);
    run.first = band * BAND_ROWS;
    run.end = band < BANDS - 1 ? run.first + BAND_ROWS : run.end;
    int rows = relief_mini(run.end, run.cells_y + 1) - run.first;
    relief_diamond cells[BAND_ROWS + 2][CELLS + 2]; /* Those around the points. */
    for (int y = 0; y <= rows; y++) {
        cells[y][0] = cells[y][CELLS + 1] = 0;
        read_cells(all, level, column, row, run.first + y - 1, cells[y] + 1);
    }
    float below[BAND_ROWS + 1][CELLS + 1];
    for (int b = 0; b < rows; b++) {
#pragma omp simd
        for (int a = 0; a <= CELLS; a++)
            below[b][a] = relief_diamond_error(
                relief_diamond_join(relief_diamond_join(cells[b][a], cells[b][a + 1]),
                                    relief_diamond_join(cells[b + 1][a], cells[b + 1][a + 1])));
    }
    run.below = (const float *)below;
    keep_squares(relief_diamonds_tile(all, level, column, row), &run, band);
}

/* Whether new heights in some cells of a tile can move a corner or the center of its square. */
static bool moves_square(const relief_pyramid_level *tiles, int column, int row,
                         relief_subgrid cells)
{
    /* Off the map those repeat the border, so any change on it may. */
    bool on_border = column * CELLS + cells.east >= tiles->cells_x ||
                     row * CELLS + cells.north >= tiles->cells_y;
    bool on_corner =
        (cells.west == 0 || cells.east == CELLS) && (cells.south == 0 || cells.north == CELLS);
    bool on_center = cells.west <= CELLS / 2 && cells.east >= CELLS / 2 &&
                     cells.south <= CELLS / 2 && cells.north >= CELLS / 2;
    return on_border || on_corner || on_center;
}

static void measure_coarse_tile(const relief_diamond_update *update, int column, int row)
{
    const relief_diamonds *all = update->all;
    int level = update->level;
    relief_subgrid cells =
        relief_subgrid_within(update->cells, column * CELLS, row * CELLS, CELLS, CELLS);
    bool all_bands = moves_square(&all->pyramid->levels[level], column, row, cells);
    relief_tile_errors *tile = relief_diamonds_tile(all, level, column, row);
    relief_diamond parts[RELIEF_SQUARE_PARTS] = {0};
    for (int band = 0; band < BANDS; band++) {
        if (all_bands || (cells.south < (band + 1) * BAND_ROWS && cells.north >= band * BAND_ROWS))
            measure_band(all, level, column, row, band);
        for (int part = 0; part < RELIEF_SQUARE_PARTS; part++)
            parts[part] = relief_diamond_join(parts[part], tile->large_squares[band][part][0]);
    }
    for (int part = 0; part < RELIEF_SQUARE_PARTS; part++)
        tile->large_squares[kept_row(RELIEF_WHOLE_TILE_DEPTH, 0)][part][0] = parts[part];

    relief_diamond worst = 0;
    for (int y = 2 * row; y < 2 * row + 2; y++)
        for (int x = 2 * column; x < 2 * column + 2; x++)
            if (has_tile(all, level - 1, x, y))
                worst =
                    relief_diamond_join(worst, relief_diamonds_tile(all, level - 1, x, y)->worst);
    tile->below = relief_diamond_error(worst);
}

void RELIEF_KERNEL(relief_diamonds_measure_tiles)(const relief_diamond_update *update, int row)
{
    relief_subgrid tiles = relief_subgrid_coarsen(update->cells, RELIEF_TILE_SHIFT);
    if (row < tiles.south || row >= tiles.north)
        return;
    for (int column = tiles.west; column < tiles.east; column++) {
        if (update->level == 0)
            measure_finest_tile(update, column, row);
        else
            measure_coarse_tile(update, column, row);
    }
}

static void clear(relief_tile_errors *tile, relief_diamond_kind kind, relief_subgrid part)
{
    for (int y = part.south; y < part.north; y++)
        memset(&tile->diamonds[y][kind][part.west], 0,
               (size_t)(part.east - part.west) * sizeof(relief_diamond));
}

static void clear_tile(const relief_diamond_update *update, int column, int row)
{
    relief_tile_errors *tile = relief_diamonds_tile(update->all, update->level, column, row);
    relief_subgrid whole = in_tile(update->changed, column, row, SQUARES);
    if (whole.east - whole.west == SQUARES && whole.north - whole.south == SQUARES) {
        memset(tile->diamonds, 0, sizeof tile->diamonds);
        return;
    }
    relief_subgrid south_edges = update->changed;
    relief_subgrid west_edges = update->changed;
    south_edges.north++;
    west_edges.east++;
    clear(tile, RELIEF_SOUTH_EDGE, in_tile(south_edges, column, row, SQUARES + 1));
    clear(tile, RELIEF_WEST_EDGE, in_tile(west_edges, column, row, SQUARES + 1));
    clear(tile, RELIEF_CENTER, in_tile(update->reached, column, row, SQUARES));
}

/* Sets the own errors of the squares from `first` up to `end` in row `y` of a level, and of some
 * beside them. They all lie in one tile of that level, and each in one tile of a finer level. */
static void find_own_errors(const relief_diamonds *all, int level, int first, int end, int y,
                            relief_own_errors own)
{
    int depth = relief_mini(level, RELIEF_WHOLE_TILE_DEPTH);
    int shift = RELIEF_WHOLE_TILE_DEPTH - depth;
    int row = y >> shift;
    int y_in_tile = y - (row << shift);
    for (int column = first >> shift; column << shift < end; column++) {
        if (!has_tile(all, level - depth, column, row))
            return;
        int x = (column << shift) % SQUARES;
        if (depth < FIRST_KEPT_DEPTH) {
            relief_square_row run = square_row(all, 0, column, row, depth, y_in_tile);
            RELIEF_KERNEL(relief_squares_measure)(&run, (relief_diamond *)own + x, SQUARES);
            continue;
        }
        const relief_tile_errors *tile = relief_diamonds_tile(all, level - depth, column, row);
        for (int k = 0; k < 1 << shift; k++)
            for (int part = 0; part < RELIEF_SQUARE_PARTS; part++)
                own[part][x + k] = tile->large_squares[kept_row(depth, y_in_tile)][part][k];
    }
}

/* Joins what each square in a tile's row `y` knows to its edges and its center. */
static void join_row(const relief_diamond_update *update, int column, int row, int y)
{
    const relief_diamonds *all = update->all;
    int level = update->level;
    relief_subgrid part = in_tile(update->reached, column, row, SQUARES);
    relief_own_errors own = {{0}};
    find_own_errors(all, level, column * SQUARES + part.west, column * SQUARES + part.east,
                    row * SQUARES + y, own);
    int finer_row = 2 * row + y / (SQUARES / 2);
    for (int half = part.west / (SQUARES / 2); half * (SQUARES / 2) < part.east; half++)
        if (level > 0 && has_tile(all, level - 1, 2 * column + half, finer_row))
            relief_inherit_centers(
                own, half * (SQUARES / 2),
                relief_diamonds_tile(all, level - 1, 2 * column + half, finer_row),
                2 * y % SQUARES);
    relief_tile_errors *tile = relief_diamonds_tile(all, level, column, row);
    relief_join_squares(tile, y, own);
}

void RELIEF_KERNEL(relief_diamonds_join_squares)(const relief_diamond_update *update, int row)
{
    relief_subgrid tiles = tiles_of(update->reached);
    for (int column = tiles.west; column < tiles.east; column++)
        clear_tile(update, column, row);
    /* Across the tiles, which is the order of a field's memory. */
    relief_subgrid rows = in_tile(update->reached, tiles.west, row, SQUARES);
    for (int y = rows.south; y < rows.north; y++)
        for (int column = tiles.west; column < tiles.east; column++)
            join_row(update, column, row, y);
}

static inline void share(relief_diamond *first, relief_diamond *second)
{
    *first = *second = relief_diamond_join(*first, *second);
}

void RELIEF_KERNEL(relief_diamonds_join_borders)(const relief_diamond_update *update, int row)
{
    relief_subgrid tiles = tiles_of(update->reached);
    for (int column = tiles.west; column < tiles.east; column++) {
        relief_tile_errors *tile = relief_diamonds_tile(update->all, update->level, column, row);
        relief_subgrid part = in_tile(update->reached, column, row, SQUARES);
        if (column > tiles.west) {
            relief_tile_errors *west =
                relief_diamonds_tile(update->all, update->level, column - 1, row);
            for (int y = part.south; y < part.north; y++)
                share(&tile->diamonds[y][RELIEF_WEST_EDGE][0],
                      &west->diamonds[y][RELIEF_WEST_EDGE][SQUARES]);
        }
        if (row > tiles.south) {
            relief_tile_errors *south =
                relief_diamonds_tile(update->all, update->level, column, row - 1);
            for (int x = part.west; x < part.east; x++)
                share(&tile->diamonds[0][RELIEF_SOUTH_EDGE][x],
                      &south->diamonds[SQUARES][RELIEF_SOUTH_EDGE][x]);
        }
    }
}

void RELIEF_KERNEL(relief_diamonds_join_edges)(const relief_diamond_update *update, int row)
{
    relief_subgrid tiles = tiles_of(update->reached);
    for (int column = tiles.west; column < tiles.east; column++) {
        relief_tile_errors *tile = relief_diamonds_tile(update->all, update->level, column, row);
        relief_subgrid part = in_tile(update->reached, column, row, SQUARES);
        for (int y = part.south; y < part.north; y++)
            relief_join_centers(tile, y);
        tile->worst = relief_largest_diamond(tile->worst_in_row);
    }
}
