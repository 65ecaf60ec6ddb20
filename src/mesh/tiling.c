#include "mesh/tiling.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <math.h>
#include <stdatomic.h>

/* A tile this size stays in the nearest caches, and its straight sides cost no extra triangles. */
enum { TRIANGLES_PER_TILE = 1500, LEAST_TILE_SIDE = 32 };

/* The first of `cells` in that one of `parts`. */
static int first_cell(int cells, int part, int parts)
{
    return (int)((int64_t)cells * part / parts);
}

relief_subgrid relief_piece_cells(const relief_tiling_frame *frame, int column, int row)
{
    return (relief_subgrid){first_cell(frame->cells[0], column, frame->pieces[0]),
                            first_cell(frame->cells[1], row, frame->pieces[1]),
                            first_cell(frame->cells[0], column + 1, frame->pieces[0]),
                            first_cell(frame->cells[1], row + 1, frame->pieces[1])};
}

/* Tiles along one side of each piece. */
static int count_tiles(const relief_tiling_frame *frame, int axis, double side)
{
    int least = frame->cells[axis] / frame->pieces[axis];
    int most = (frame->cells[axis] - 1) / frame->pieces[axis] + 1;
    return relief_maxi((int)lround(least / side), (most - 1) / frame->most_side + 1);
}

bool relief_tiling_create(relief_tiling *tiling, const relief_tiling_frame *frame, double expected,
                          const relief_job *job, relief_error *error)
{
    const int *cells = frame->cells;
    double area = (double)cells[0] * cells[1] * TRIANGLES_PER_TILE / fmax(expected, 1);
    double side = fmax(fmax(sqrt(area), area / relief_mini(cells[0], cells[1])), LEAST_TILE_SIDE);
    int across = count_tiles(frame, 0, side);
    int along = count_tiles(frame, 1, side);
    int columns = across * frame->pieces[0];
    int rows = along * frame->pieces[1];
    relief_tile *tile =
        relief_job_allocate(job, (size_t)columns * (size_t)rows, sizeof *tile, error);
    *tiling = tile ? (relief_tiling){tile, columns, rows} : (relief_tiling){0};
    for (int row = 0; tile && row < rows; row++) {
        for (int column = 0; column < columns; column++, tile++) {
            relief_subgrid piece = relief_piece_cells(frame, column / across, row / along);
            relief_tiling_frame within = {{piece.east - piece.west, piece.north - piece.south},
                                          .pieces = {across, along}};
            int x = column % across, y = row % along;
            relief_subgrid own = relief_piece_cells(&within, x, y);
            *tile = (relief_tile){piece.west + own.west, piece.south + own.south,
                                  own.east - own.west, own.north - own.south,
                                  .cut = {y == 0, x == across - 1, y == along - 1, x == 0}};
        }
    }
    return tiling->tiles;
}

void relief_tiling_release(relief_tiling *tiling)
{
    for (size_t k = 0; k < (size_t)tiling->columns * (size_t)tiling->rows; k++)
        relief_free(tiling->tiles[k].corners);
    relief_free(tiling->tiles);
    *tiling = (relief_tiling){0};
}

relief_subgrid relief_tiling_range(const relief_tiling *tiling, relief_subgrid cells)
{
    relief_subgrid range = {0};
    for (int k = 0; k < tiling->columns; k++) {
        range.west += tiling->tiles[k].column < cells.west;
        range.east += tiling->tiles[k].column < cells.east;
    }
    for (size_t k = 0; k < (size_t)tiling->rows; k++) {
        range.south += tiling->tiles[k * (size_t)tiling->columns].row < cells.south;
        range.north += tiling->tiles[k * (size_t)tiling->columns].row < cells.north;
    }
    return range;
}

relief_subgrid relief_tiling_cells(const relief_tiling *tiling, relief_subgrid range)
{
    const relief_tile *first = relief_tiling_tile(tiling, range, 0);
    const relief_tile *last =
        relief_tiling_tile(tiling, range, (int)relief_subgrid_area(range) - 1);
    return (relief_subgrid){first->column, first->row, last->column + last->width,
                            last->row + last->height};
}

typedef struct tile_run {
    relief_tiling *tiling;
    relief_subgrid range;
    const relief_tile_rules *rules;
    double most;
    relief_tile_scratch *scratch; /* One a worker. */
    atomic_size_t triangle_count;
    atomic_bool out_of_memory;
} tile_run;

static void mesh_tile(void *context, int item, int worker)
{
    tile_run *run = context;
    relief_tile *kept = relief_tiling_tile(run->tiling, run->range, item);
    if (kept->corners || run->out_of_memory || (double)run->triangle_count > run->most)
        return;
    relief_tile tile = *kept; /* Its neighbors share its cache line. */
    tile.column -= run->rules->column;
    tile.row -= run->rules->row;
    tile.triangle_count = tile.open_edges = 0;
    if (!relief_tile_mesh(&tile, run->rules, &run->scratch[worker]))
        run->out_of_memory = true;
    tile.column = kept->column;
    tile.row = kept->row;
    *kept = tile;
    run->triangle_count += tile.triangle_count;
}

bool relief_tiling_mesh(relief_tiling *tiling, relief_subgrid range, const relief_tile_rules *rules,
                        double most, relief_tile_sums *sums, relief_error *error)
{
    int workers = relief_job_threads(rules->job);
    tile_run run = {tiling, range, rules, most - (double)sums->triangles,
                    .scratch = relief_job_allocate_zeroed(rules->job, (size_t)workers,
                                                          sizeof *run.scratch, error)};
    if (!run.scratch)
        return false;
    int count = (int)relief_subgrid_area(range);
    bool done = relief_parallel_stage(rules->job, "meshing", count, mesh_tile, &run, error);
    for (int worker = 0; worker < workers; worker++)
        relief_tile_scratch_release(&run.scratch[worker]);
    relief_free(run.scratch);
    for (int k = 0; k < count; k++) {
        const relief_tile *tile = relief_tiling_tile(tiling, range, k);
        if (!tile->corners)
            continue;
        sums->triangles += tile->triangle_count;
        sums->open_edges += tile->open_edges;
        sums->cells += (double)tile->width * tile->height;
    }
    if (done && run.out_of_memory)
        return relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for the mesh");
    return done;
}
