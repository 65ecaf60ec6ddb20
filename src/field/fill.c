/* Voids are filled with a membrane, the solution of Laplace's equation that meets their rims. It is
 * relaxed on a coarse grid first, and each finer one starts from that: Bornemann and Deuflhard,
 * "The Cascadic Multigrid Method for Elliptic Problems" (1996). */
#include <relief/repair.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/fill_near.h"
#include "field/voids.h"

#include <math.h>

/* Sweeps double with each coarser grid, which has a quarter of the samples. */
enum { FINEST_SWEEPS = 12, ROUGH_SWEEPS = 2, NEAR_SWEEPS = 3, MOST_SWEEPS = 768 };

typedef struct level {
    relief_field *field, *coarse;
    relief_row_runs voids;
    int color; /* Of the checkerboard's squares that are being relaxed. */
} level;

/* Coarse sample (i, j) is fine sample (2i, 2j), or if that is a void the mean of its neighbors, so
 * that no valid ground is lost. */
static void coarsen_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const level *grid = context;
    const relief_field *fine = grid->field;
    for (int j = first; j < end; j++) {
        const float *rows[3];
        for (int k = 0; k < 3; k++)
            rows[k] = relief_field_row(fine, relief_clampi(2 * j + k - 1, 0, fine->height - 1));
        float *out = relief_field_row(grid->coarse, j);
        for (int i = 0; i < grid->coarse->width; i++) {
            out[i] = rows[1][relief_mini(2 * i, fine->width - 1)];
            if (!isnan(out[i]))
                continue;
            float sum = 0;
            float count = 0;
            for (int k = 0; k < 9; k++) {
                float height = rows[k / 3][relief_clampi(2 * i + k % 3 - 1, 0, fine->width - 1)];
                sum += isnan(height) ? 0 : height;
                count += isnan(height) ? 0 : 1;
            }
            out[i] = sum / count;
        }
    }
}

static void refine_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const level *grid = context;
    for (int j = first; j < end; j++) {
        const float *south = relief_field_row(grid->coarse, j / 2);
        const float *north = relief_field_row(grid->coarse, (j + 1) / 2);
        float *row = relief_field_row(grid->field, j);
        for (size_t k = grid->voids.starts[j]; k < grid->voids.starts[j + 1]; k++)
            for (int i = grid->voids.runs[k].first; i < grid->voids.runs[k].end; i++)
                row[i] =
                    ((south[i / 2] + south[(i + 1) / 2]) + (north[i / 2] + north[(i + 1) / 2])) / 4;
    }
}

/* Red-black Gauss-Seidel. The ground is mirrored at the map's edges. */
static void relax_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const level *grid = context;
    const relief_field *field = grid->field;
    double aspect = field->cell_x / field->cell_y;
    float across = (float)(1 / (1 + aspect * aspect));
    int last = field->width - 1;
    for (int j = first; j < end; j++) {
        float *row = relief_field_row(field, j);
        const float *south = relief_field_row(field, j > 0 ? j - 1 : 1);
        const float *north = relief_field_row(field, j < field->height - 1 ? j + 1 : j - 1);
        for (size_t k = grid->voids.starts[j]; k < grid->voids.starts[j + 1]; k++) {
            relief_row_run run = grid->voids.runs[k];
            for (int i = run.first + (run.first + j + grid->color) % 2; i < run.end; i += 2)
                row[i] =
                    relief_mixf(south[i] + north[i],
                                row[i > 0 ? i - 1 : 1] + row[i < last ? i + 1 : i - 1], across) /
                    2;
        }
    }
}

static bool relax(level *grid, int sweeps, const relief_job *job, relief_error *error)
{
    int height = grid->field->height;
    int busy_width = (int)(grid->voids.samples / (size_t)height) + 1;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        if (!relief_job_progress(job, "filling voids", (double)sweep / MOST_SWEEPS, error))
            return false;
        for (grid->color = 0; grid->color < 2; grid->color++)
            relief_parallel_rows(job, NULL, busy_width, height, relax_rows, grid, NULL);
    }
    return true;
}

/* The smallest grid has no coarser one to start from. */
static bool fill_with_mean(relief_field *field, const relief_job *job)
{
    float mean = (float)relief_field_measure(field, job).mean;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = isnan(field->heights[k]) ? mean : field->heights[k];
    return true;
}

static bool fill_with_guesses(relief_field *field, const relief_field *guesses)
{
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = isnan(field->heights[k]) ? guesses->heights[k] : field->heights[k];
    return true;
}

typedef struct cascade {
    int sweeps;
    /* If set, the grid that is `depth` coarser takes these, and the sweeps do not grow. */
    const relief_field *guesses;
    int depth;
} cascade;

static bool fill(relief_field *field, cascade plan, const relief_job *job, relief_error *error)
{
    if (plan.guesses && plan.depth == 0)
        return fill_with_guesses(field, plan.guesses);
    if (!plan.guesses && field->width == 2 && field->height == 2)
        return fill_with_mean(field, job);
    cascade next = {plan.guesses ? plan.sweeps : relief_mini(2 * plan.sweeps, MOST_SWEEPS),
                    plan.guesses, plan.depth - 1};
    level grid = {.field = field};
    bool done = relief_void_runs_find(&grid.voids, field, job, error);
    if (done && grid.voids.samples > 0) {
        grid.coarse = relief_job_create_field(job, field->width / 2 + 1, field->height / 2 + 1,
                                              field->cell_x, field->cell_y, error);
        if (grid.coarse)
            relief_parallel_rows(job, NULL, grid.coarse->width, grid.coarse->height, coarsen_rows,
                                 &grid, NULL);
        done = grid.coarse && fill(grid.coarse, next, job, error);
        if (done)
            relief_parallel_rows(job, NULL, field->width, field->height, refine_rows, &grid, NULL);
        done = done && relax(&grid, plan.sweeps, job, error);
    }
    relief_field_destroy(grid.coarse);
    relief_row_runs_release(&grid.voids);
    return done;
}

bool relief_field_fill_near(relief_field *field, const relief_field *guesses, const relief_job *job,
                            relief_error *error)
{
    return fill(field, (cascade){NEAR_SWEEPS, guesses, RELIEF_NEAR_DEPTH}, job, error);
}

static relief_void_counts count_kinds(const relief_field *field, const relief_row_runs *voids,
                                      const uint8_t *kinds)
{
    size_t samples[VOID_MISSING_LAND + 1] = {0};
    for (size_t k = 0; k < voids->starts[field->height]; k++)
        samples[kinds[k]] += (size_t)(voids->runs[k].end - voids->runs[k].first);
    return (relief_void_counts){samples[VOID_GAP], samples[VOID_SEA], samples[VOID_MISSING_LAND]};
}

static void cut_missing_land(relief_field *field, const relief_row_runs *voids,
                             const uint8_t *kinds)
{
    for (int j = 0; j < field->height; j++) {
        float *row = relief_field_row(field, j);
        for (size_t k = voids->starts[j]; k < voids->starts[j + 1]; k++)
            if (kinds[k] == VOID_MISSING_LAND)
                for (int i = voids->runs[k].first; i < voids->runs[k].end; i++)
                    row[i] = NAN;
    }
}

relief_mend_options relief_mend_defaults(void)
{
    return (relief_mend_options){.exaggeration = 1};
}

bool relief_field_mend_voids(relief_field *field, const relief_mend_options *options,
                             relief_void_counts *counts, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return false;
    relief_mend_options own = options ? *options : relief_mend_defaults();
    *counts = (relief_void_counts){0};
    relief_field_stats stats = relief_field_measure(field, job);
    if (stats.voids == 0)
        return true;
    if (stats.voids == relief_field_samples(field))
        return relief_fail(error, RELIEF_ERROR_DATA, "every sample is a void");
    double shore_height = relief_shore_height(field, stats.max, own.exaggeration);
    relief_row_runs voids;
    uint8_t *kinds = relief_void_runs_find(&voids, field, job, error)
                         ? relief_settle_expanses(field, &voids, shore_height, job, error)
                         : NULL;
    if (kinds)
        *counts = count_kinds(field, &voids, kinds);
    bool all_cut = own.cut && counts->missing_land == stats.voids;
    bool done = kinds && (all_cut || fill(field, (cascade){.sweeps = FINEST_SWEEPS}, job, error));
    if (done && own.cut)
        cut_missing_land(field, &voids, kinds);
    relief_free(kinds);
    relief_row_runs_release(&voids);
    return done && relief_job_progress(job, "filling voids", 1, error);
}

bool relief_field_fill_voids(relief_field *field, size_t *filled, const relief_job *job,
                             relief_error *error)
{
    relief_void_counts counts = {0};
    bool done = relief_field_mend_voids(field, NULL, &counts, job, error);
    if (filled)
        *filled = counts.gaps + counts.sea + counts.missing_land;
    return done;
}

relief_field *relief_field_extended(const relief_field *field, const relief_job *job,
                                    relief_error *error)
{
    relief_field *copy = relief_job_copy_field(job, field, error);
    relief_mend_options options = relief_mend_defaults();
    options.cut = true;
    relief_void_counts counts;
    if (copy && relief_field_mend_voids(copy, &options, &counts, job, error) &&
        (counts.missing_land == 0 || fill(copy, (cascade){.sweeps = ROUGH_SWEEPS}, job, error)))
        return copy;
    relief_field_destroy(copy);
    return NULL;
}
