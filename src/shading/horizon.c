#include "shading/horizon.h"

#include <relief/vec3.h>

#include "base/parallel.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Lays lines that run away from a light toward (east, north), a unit vector. Returns the metres
 * that one step covers. */
static double lay_lines(relief_sweep *sweep, const relief_terrain_grid *terrain, double water,
                        double east, double north)
{
    int sizes[2] = {terrain->grid.width, terrain->grid.height};
    double speeds[2] = {-east / terrain->step_x, -north / terrain->step_y};
    ptrdiff_t steps[2] = {1, sizes[0]};
    *sweep = (relief_sweep){.heights = terrain->grid.values,
                            .casters = terrain->casters,
                            .floor = isnan(water) ? -FLT_MAX : (float)water};
    for (int axis = 0; axis < 2; axis++) {
        if (speeds[axis] < 0) {
            sweep->start += steps[axis] * (sizes[axis] - 1);
            steps[axis] = -steps[axis];
        }
    }
    int along = fabs(speeds[1]) >= fabs(speeds[0]);
    sweep->width = sizes[0];
    sweep->length = sweep->end_step = sizes[along];
    sweep->breadth = sizes[!along];
    sweep->forward = steps[along];
    sweep->sideways = steps[!along];
    int row_step = speeds[1] < 0 ? -1 : 1;
    sweep->rows_forward = along ? row_step : 0;
    sweep->rows_sideways = along ? 0 : row_step;
    if (terrain->scales)
        sweep->scales = terrain->scales + (row_step < 0 ? sizes[1] - 1 : 0);
    sweep->shear = fabs(speeds[!along] / speeds[along]);
    int lines = sweep->breadth + (int)((sweep->length - 1) * sweep->shear);
    sweep->band_count = (lines + SWEEP_LINES - 1) / SWEEP_LINES;
    return 1 / fabs(speeds[along]);
}

relief_sweep relief_sweep_shadows(const relief_terrain_grid *terrain, relief_vec3 sun, double water,
                                  uint8_t *clearance)
{
    double level = sqrt(sun.x * sun.x + sun.y * sun.y);
    bool overhead = level < 1e-4;
    relief_sweep sweep;
    double step = lay_lines(&sweep, terrain, water, overhead ? 0 : sun.x / level,
                            overhead ? 1 : sun.y / level);
    double drop = step * sun.z / fmax(level, 1e-4);
    sweep.altitudes = 1;
    sweep.drops[0] = (float)drop;
    /* Level ground in the sun stands one drop above the shadow, and so scores three quarters. */
    sweep.sharpness[0] = (float)(0.25 / fmax(fabs(drop), step * 0.01));
    sweep.worth = sun.z < 0 ? 0 : 255;
    sweep.set = clearance;
    return sweep;
}

void relief_sweep_sunward(const relief_sweep *sweep, double step[2])
{
    bool along_columns = sweep->rows_forward != 0;
    step[along_columns] = sweep->forward > 0 ? -1 : 1;
    step[!along_columns] = sweep->sideways > 0 ? -sweep->shear : sweep->shear;
}

/* The steps from the sweep's first sample to a corner of a box: forward, then sideways. */
static void find_corner(const relief_sweep *sweep, int column, int row, int steps[2])
{
    int columns = abs(column - (int)(sweep->start % sweep->width));
    int rows = abs(row - (int)(sweep->start / sweep->width));
    steps[0] = sweep->rows_forward ? rows : columns;
    steps[1] = sweep->rows_forward ? columns : rows;
}

int relief_sweep_reach(const relief_sweep *sweep, double relief)
{
    double depth = relief + 0.5 / sweep->sharpness[0];
    double steps = sweep->drops[0] > 0 ? ceil(depth / sweep->drops[0]) + 2 : INFINITY;
    return (int)fmin(steps, sweep->length);
}

void relief_sweep_narrow(relief_sweep *sweep, relief_subgrid box, double relief, int *first_band,
                         int *end_band)
{
    int a[2];
    int b[2];
    find_corner(sweep, box.west, box.south, a);
    find_corner(sweep, box.east - 1, box.north - 1, b);
    int first = relief_mini(a[0], b[0]);
    int last = relief_maxi(a[0], b[0]);

    int longest = relief_sweep_reach(sweep, relief);
    sweep->first_stored = first / SWEEP_STEPS * SWEEP_STEPS;
    sweep->first_step = relief_maxi(sweep->first_stored - longest, 0) / SWEEP_STEPS * SWEEP_STEPS;
    sweep->end_step = relief_mini(last + 1 + longest, sweep->length);

    /* Lines are counted from the one that enters the map last. Neighbors share their samples. */
    int entering = (int)((sweep->length - 1) * sweep->shear);
    int first_line = relief_mini(a[1], b[1]) - (int)(last * sweep->shear) + entering - 2;
    int last_line = relief_maxi(a[1], b[1]) - (int)(first * sweep->shear) + entering + 2;
    *first_band = relief_maxi(first_line, 0) / SWEEP_LINES;
    *end_band = relief_mini(last_line / SWEEP_LINES + 1, sweep->band_count);
}

typedef struct sweeping {
    const relief_sweep *sweep;
    int first;
    const relief_job *job;
} sweeping;

static void sweep_band(void *context, int item, int worker)
{
    (void)worker;
    const sweeping *work = context;
    RELIEF_PICK_KERNEL(work->job, relief_sweep_band)(work->sweep, work->first + item);
}

bool relief_sweep_run(const relief_sweep *sweep, int first, int end, const char *stage,
                      const relief_job *job, relief_error *error)
{
    sweeping work = {sweep, first, job};
    return relief_parallel_stage(job, stage, end - first, sweep_band, &work, error);
}

/* The tangent of the altitude below which a share of the sky lies. */
static double tangent_above(double share)
{
    double sine = fmin(share, 0.98);
    return sine / sqrt(1 - sine * sine);
}

relief_sweep relief_sweep_sky(const relief_terrain_grid *terrain, double water, int turn)
{
    relief_vec3 toward = relief_vec3_from_angles(turn * 360.0 / SKY_AZIMUTHS, 0);
    relief_sweep sweep;
    double step = lay_lines(&sweep, terrain, water, (float)toward.x, (float)toward.y);
    /* Each altitude stands for an equal ring of sky. A far ridge hides a ring all at once, so the
     * rings' bounds shift from one azimuth to the next, lest the steps line up. */
    double shift = (turn * 5 % SKY_AZIMUTHS + 0.5) / SKY_AZIMUTHS - 0.5;
    for (int k = 0; k < SWEEP_ALTITUDES; k++) {
        double low = k ? tangent_above((k + 0.8 * shift) / SWEEP_ALTITUDES) : 0;
        double high = tangent_above((k + 1 + 0.8 * shift) / SWEEP_ALTITUDES);
        sweep.drops[k] = (float)(step * (low + high) / 2);
        sweep.sharpness[k] = (float)(1 / (step * (high - low)));
    }
    sweep.altitudes = SWEEP_ALTITUDES;
    sweep.worth = (float)OPEN_SKY / SKY_AZIMUTHS / SWEEP_ALTITUDES;
    return sweep;
}

bool relief_open_sky(const relief_terrain_grid *terrain, double water, uint16_t *open,
                     const relief_job *job, relief_error *error)
{
    memset(open, 0, (size_t)terrain->grid.width * (size_t)terrain->grid.height * sizeof *open);
    for (int turn = 0; turn < SKY_AZIMUTHS; turn++) {
        if (!relief_job_progress(job, "finding the open sky", (double)turn / SKY_AZIMUTHS, error))
            return false;
        relief_sweep sweep = relief_sweep_sky(terrain, water, turn);
        sweep.added = open;
        relief_sweep_run(&sweep, 0, sweep.band_count, NULL, job, NULL);
    }
    return relief_job_progress(job, "finding the open sky", 1, error);
}
