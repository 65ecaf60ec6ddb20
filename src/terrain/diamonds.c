/* Creation and edits take the same way, from the finest level up, so an edited terrain is bit for
 * bit a new one. The area to make again halves with each level and grows by a square all round, so
 * it settles at about five squares a side. */
#include "terrain/diamonds.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef void pass_fn(const relief_diamond_update *update, int row);

typedef struct pass {
    const relief_diamond_update *update;
    pass_fn *kernel;
    int first_row;
} pass;

static void run_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const pass *run = context;
    for (int k = first; k < end; k++)
        run->kernel(run->update, run->first_row + k);
}

static void run_pass(const relief_diamond_update *update, pass_fn *kernel, const relief_job *job)
{
    relief_subgrid tiles = relief_subgrid_coarsen(update->reached, RELIEF_TILE_SHIFT - 1);
    int points = (tiles.east - tiles.west) * RELIEF_TILE_CELLS * RELIEF_TILE_CELLS;
    pass run = {update, kernel, tiles.south};
    relief_parallel_rows(job, NULL, points, tiles.north - tiles.south, run_rows, &run, NULL);
}

/* Returns the cells of the next level whose errors have changed. */
static relief_subgrid measure_level(relief_diamonds *all, int level, relief_subgrid cells,
                                    const relief_job *job)
{
    const relief_pyramid_level *tiles = &all->pyramid->levels[level];
    relief_subgrid changed = relief_subgrid_coarsen(cells, 1);
    relief_subgrid around = {changed.west - 1, changed.south - 1, changed.east + 1,
                             changed.north + 1};
    relief_diamond_update update = {all, level, cells, changed,
                                    relief_subgrid_within(around, 0, 0,
                                                          tiles->columns * RELIEF_TILE_SQUARES,
                                                          tiles->rows * RELIEF_TILE_SQUARES)};
    run_pass(&update, RELIEF_PICK_KERNEL(job, relief_diamonds_measure_tiles), job);
    run_pass(&update, RELIEF_PICK_KERNEL(job, relief_diamonds_join_squares), job);
    run_pass(&update, RELIEF_PICK_KERNEL(job, relief_diamonds_join_borders), job);
    run_pass(&update, RELIEF_PICK_KERNEL(job, relief_diamonds_join_edges), job);
    return update.reached;
}

bool relief_diamonds_measure(relief_diamonds *all, relief_subgrid cells, const relief_job *job,
                             const char *stage, relief_error *error)
{
    const relief_pyramid *pyramid = all->pyramid;
    /* The finest tiles repeat the map's border, and change with it. */
    if (cells.east == pyramid->levels[0].cells_x)
        cells.east = pyramid->levels[0].columns * RELIEF_TILE_CELLS;
    if (cells.north == pyramid->levels[0].cells_y)
        cells.north = pyramid->levels[0].rows * RELIEF_TILE_CELLS;
    for (int level = 0; level <= pyramid->top; level++) {
        cells = measure_level(all, level, cells, job);
        if (stage && !relief_job_progress(job, stage, (level + 1.0) / (pyramid->top + 1), error))
            return false;
    }
    return true;
}

bool relief_diamonds_allocate(relief_diamonds *all, const relief_pyramid *pyramid,
                              const relief_job *job, relief_error *error)
{
    const relief_pyramid_level *levels = pyramid->levels;
    size_t count = (size_t)(levels[pyramid->top].tiles - levels[0].tiles) + 1;
    relief_tile_errors *tiles = relief_job_allocate(job, count, sizeof *tiles, error);
    if (!tiles)
        return false;
    all->pyramid = pyramid;
    for (int level = 0; level <= pyramid->top; level++) {
        all->levels[level] = tiles + (levels[level].tiles - levels[0].tiles);
        /* No update comes to the squares that lie far off the map, in a level's last tiles. */
        for (int row = 0; row < levels[level].rows; row++)
            memset(relief_diamonds_tile(all, level, levels[level].columns - 1, row), 0,
                   sizeof *tiles);
        memset(relief_diamonds_tile(all, level, 0, levels[level].rows - 1), 0,
               (size_t)levels[level].columns * sizeof *tiles);
    }
    return true;
}
