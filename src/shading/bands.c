#include "shading/bands.h"

#include <math.h>

/* Counts a range from the other end of its side if the sweep runs backward along that. */
static void orient(int range[2], ptrdiff_t stride, int side)
{
    if (stride > 0)
        return;
    int first = side - range[1];
    range[1] = side - range[0];
    range[0] = first;
}

/* A box as a range of steps, and one of samples across the lines. */
static void find_ranges(const relief_sweep *sweep, relief_subgrid box, int steps[2], int across[2])
{
    int *columns = sweep->rows_forward ? across : steps;
    int *rows = sweep->rows_forward ? steps : across;
    columns[0] = box.west;
    columns[1] = box.east;
    rows[0] = box.south;
    rows[1] = box.north;
    orient(steps, sweep->forward, sweep->length);
    orient(across, sweep->sideways, sweep->breadth);
}

static int first_line(const relief_sweep *sweep, int band, int step)
{
    return relief_band_origin(sweep, band) + (int)(step * sweep->shear);
}

static int block_start(int step)
{
    return relief_maxi(step, 0) / SWEEP_STEPS * SWEEP_STEPS;
}

void relief_bands_over(const relief_sweep *sweep, relief_subgrid box, int *first, int *end)
{
    int steps[2];
    int across[2];
    find_ranges(sweep, box, steps, across);
    *first = (across[0] - first_line(sweep, 0, steps[1] - 1) - 1) / SWEEP_LINES;
    *end = (across[1] - first_line(sweep, 0, steps[0]) - 2) / SWEEP_LINES + 1;
}

relief_band_run relief_band_over(const relief_sweep *sweep, int band, relief_subgrid box, int lead)
{
    int steps[2];
    int across[2];
    find_ranges(sweep, box, steps, across);
    int first = steps[0];
    while (first < steps[1] && first_line(sweep, band, first) + SWEEP_LINES < across[0])
        first++;
    int end = first;
    while (end < steps[1] && first_line(sweep, band, end) + 1 < across[1])
        end++;
    return end > first ? (relief_band_run){band, block_start(first - lead), end}
                       : (relief_band_run){band, 0, 0};
}

relief_subgrid relief_band_box(const relief_sweep *sweep, relief_band_run run)
{
    if (run.end <= run.first)
        return (relief_subgrid){0};
    int last = block_start(run.end - 1);
    int steps[2] = {run.first, relief_mini(last + SWEEP_STEPS, sweep->length)};
    int beyond = first_line(sweep, run.band, last) + SWEEP_LINES + SWEEP_STEPS + 2;
    int across[2] = {relief_maxi(first_line(sweep, run.band, run.first), 0),
                     relief_mini(beyond, sweep->breadth)};
    orient(steps, sweep->forward, sweep->length);
    orient(across, sweep->sideways, sweep->breadth);
    return sweep->rows_forward ? (relief_subgrid){across[0], steps[0], across[1], steps[1]}
                               : (relief_subgrid){steps[0], across[0], steps[1], across[1]};
}

void relief_band_point(const relief_sweep *sweep, int band, int line, double step, double at[2])
{
    double across = relief_band_origin(sweep, band) + line + step * sweep->shear;
    int along = sweep->rows_forward != 0;
    at[along] = sweep->forward > 0 ? step : sweep->length - 1 - step;
    at[!along] = sweep->sideways > 0 ? across : sweep->breadth - 1 - across;
}

void relief_band_sweep(const relief_sweep *sweep, relief_band_run run, const relief_lit_box *window,
                       relief_band_shadows *shadows, const relief_job *job)
{
    relief_sweep own = *sweep;
    relief_subgrid box = window->box;
    ptrdiff_t width = box.east - box.west;
    own.start =
        (sweep->start / sweep->width - box.south) * width + sweep->start % sweep->width - box.west;
    own.forward = sweep->rows_forward ? sweep->rows_forward * width : sweep->forward;
    own.sideways = sweep->rows_sideways ? sweep->rows_sideways * width : sweep->sideways;
    own.heights = window->heights;
    own.casters = window->casters;
    own.first_step = run.first;
    own.first_stored = window->light ? run.first : run.end;
    own.end_step = run.end;
    own.set = window->light_size == sizeof *own.set ? window->light : NULL;
    own.added = window->light_size == sizeof *own.added ? window->light : NULL;
    own.carried = shadows;
    RELIEF_PICK_KERNEL(job, relief_sweep_band)(&own, run.band);
}
