/* Shankel, "Fractal Terrain Generation: Fault Formation" (Game Programming Gems, 2000). A fault
 * raises one stretch of each row that it crosses, so a row is a running sum of their steps. Faults
 * are made on grids from coarse to fine, so the older ones are higher and more worn. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"
#include "base/sine.h"
#include "field/regrid.h"
#include "generate/methods.h"

#include <string.h>

enum { FAULTS = 256 }; /* On each grid. */

/* In metres. Straight faults cannot wrap, so a tile's are circles. */
typedef struct fault {
    double x, y;   /* A point of the line, or the center. */
    double lean;   /* Of a line: how far east it runs for each metre north. */
    double radius; /* Of a circle. */
    float rise;
} fault;

typedef struct faulting {
    relief_field *field;
    bool wrap;
    fault faults[FAULTS];
} faulting;

/* Adds `rise` from `x` samples eastward, as steps. The sample that it cuts gets its share. */
static inline void step_at(float *steps, int width, double x, float rise)
{
    double inside = x > 0 ? x : 0;
    if (inside >= width)
        return;
    int whole = (int)inside;
    float late = rise * (float)(inside - whole);
    steps[whole] += rise - late;
    if (whole + 1 < width)
        steps[whole + 1] += late;
}

static void cross_circle(const relief_field *field, const fault *each, double north, float *steps)
{
    double period = field->height * field->cell_y;
    north = fabs(north) > period / 2 ? period - fabs(north) : north;
    if (fabs(north) >= each->radius)
        return;
    double half = sqrt(each->radius * each->radius - north * north) / field->cell_x;
    for (int turn = -1; turn <= 1; turn++) {
        double middle = each->x / field->cell_x + turn * field->width;
        step_at(steps, field->width, middle - half, each->rise);
        step_at(steps, field->width, middle + half, -each->rise);
    }
}

static void fault_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const faulting *all = context;
    const relief_field *field = all->field;
    for (int y = first; y < end; y++) {
        float *row = relief_field_row(field, y);
        for (int x = field->width - 1; x > 0; x--)
            row[x] -= row[x - 1];
        for (const fault *each = all->faults; each < all->faults + FAULTS; each++) {
            double north = y * field->cell_y - each->y;
            if (all->wrap)
                cross_circle(field, each, north, row);
            else
                step_at(row, field->width, (each->x + north * each->lean) / field->cell_x,
                        each->rise);
        }
        for (int x = 1; x < field->width; x++)
            row[x] += row[x - 1];
    }
}

static bool break_ground(relief_field *grid, bool wrap, uint64_t *random, const relief_job *job,
                         relief_error *error)
{
    faulting all = {.field = grid, .wrap = wrap};
    double across = grid->width * grid->cell_x;
    double up = grid->height * grid->cell_y;
    for (fault *each = all.faults; each < all.faults + FAULTS; each++) {
        each->x = relief_random_between(random, 0, across);
        each->y = relief_random_between(random, 0, up);
        each->lean = relief_tangent(relief_random_between(random, -90, 90));
        each->radius = fmin(across, up) * relief_random_between(random, 0.1, 0.5);
        each->rise = (float)(relief_random_between(random, -1, 1) * grid->cell_x);
    }
    return relief_parallel_rows(job, "generating", grid->width, grid->height, fault_rows, &all,
                                error);
}

bool relief_make_faults(relief_field *field, const relief_generate_options *options,
                        const relief_job *job, relief_error *error)
{
    bool wrap = options->wrap;
    double finest = fmin(field->cell_x, field->cell_y);
    double cell =
        fmin(options->wavelength / 8, relief_field_extent_x(field) + relief_field_extent_y(field));
    uint64_t random = options->seed;
    relief_field *coarse = NULL;
    bool going = true;
    for (int octave = 0; going && octave < options->octaves && (octave == 0 || cell > finest);
         octave++, cell /= 2) {
        relief_field *fine = relief_regrid_coarser(field, cell, wrap, job, error);
        if (fine)
            memset(fine->heights, 0, relief_field_samples(fine) * sizeof(float));
        going = fine && (!coarse || relief_regrid(coarse, fine, wrap, job, error)) &&
                break_ground(fine, wrap, &random, job, error) &&
                relief_soften(fine, wrap, job, error);
        relief_field_destroy(coarse);
        coarse = fine;
    }
    going = going && relief_regrid(coarse, field, wrap, job, error);
    relief_field_destroy(coarse);
    return going;
}
