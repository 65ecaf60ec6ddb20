/* Every method runs on a series of grids from coarse to fine. Each is resampled from the terrain
 * and eroded, and what changed is added back, so the terrain keeps its own detail. */
#include <relief/erode.h>
#include <relief/repair.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"
#include "base/stretch.h"
#include "erode/drainage.h"
#include "erode/grids.h"
#include "erode/sea.h"
#include "field/check.h"
#include "field/create.h"
#include "field/regrid.h"

#include <math.h>

enum { MOST_GRIDS = 20 };

relief_erode_options relief_erode_defaults(void)
{
    return (relief_erode_options){
        .iterations = -1, .droplets = -1, .talus = NAN, .scale = NAN, .sea = NAN, .seed = 1};
}

static const char *find_fault(const relief_erode_options *o)
{
    if ((unsigned)o->method > RELIEF_EROSION_RIVERS)
        return "`method`: is unknown";
    if (o->talus <= 0 || o->talus > 90)
        return "`talus`: must be between 0 and 90 degrees";
    if (o->scale <= 0 || isinf(o->scale))
        return "`scale`: must be above zero";
    return isinf(o->sea) ? "`sea`: must be a finite height" : NULL;
}

static bool has_rivers(const relief_erode_options *o)
{
    return o->method == RELIEF_EROSION_NATURAL || o->method == RELIEF_EROSION_RIVERS;
}

static bool has_droplets(const relief_erode_options *o)
{
    return o->method == RELIEF_EROSION_NATURAL || o->method == RELIEF_EROSION_DROPLETS;
}

static bool has_work(const relief_erode_options *o)
{
    return (o->method != RELIEF_EROSION_DROPLETS && o->iterations != 0) ||
           (has_droplets(o) && o->droplets != 0);
}

/* What changed on a coarser grid, and the ground that it left there, both on the field's grid. */
typedef struct merging {
    relief_field *field;
    relief_field change, settled;
    bool thermal;
    float sea;          /* Ground is not cut below this. */
    double (*moved)[2]; /* For each row, the ground that falls and the ground that piles up. */
    float shares[2];    /* Of each, how much is applied. */
} merging;

/* Loose ground buries the field's own detail as deep as it is thick, and a rockfall strips it too.
 * So a cliff finer than the coarse grid gets no lip. */
static void bury_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const merging *all = context;
    float stripping = all->thermal ? 1 : 0;
    for (int y = first; y < end; y++) {
        const float *heights = relief_field_row(all->field, y);
        const float *settled = relief_field_row(&all->settled, y);
        float *change = relief_field_row(&all->change, y);
#pragma omp simd
        for (int x = 0; x < all->field->width; x++) {
            float depth = relief_maxf(change[x], -change[x] * stripping);
            change[x] += relief_clampf(settled[x] - heights[x] - change[x], -depth, depth);
        }
        double fallen = 0;
        double piled = 0;
        for (int x = 0; all->thermal && x < all->field->width; x++) {
            fallen += relief_maxf(-change[x], 0);
            piled += relief_maxf(change[x], 0);
        }
        all->moved[y][0] = fallen;
        all->moved[y][1] = piled;
    }
}

/* Keeps the volume, which resampling does not quite do. */
static void match_volumes(merging *all)
{
    double totals[2] = {0};
    for (int y = 0; y < all->field->height; y++) {
        totals[0] += all->moved[y][0];
        totals[1] += all->moved[y][1];
    }
    double both = fmin(totals[0], totals[1]);
    for (int k = 0; k < 2; k++)
        all->shares[k] = both > 0 ? (float)(both / totals[k]) : 0;
}

static void apply_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const merging *all = context;
    float *heights = relief_field_row(all->field, first);
    const float *change = relief_field_row(&all->change, first);
    float fallen = all->shares[0];
    float piled = all->shares[1];
    float sea = all->sea;
#pragma omp simd
    for (int k = 0; k < (end - first) * all->field->width; k++) {
        float changed = heights[k] + change[k] * (change[k] > 0 ? piled : fallen);
        heights[k] = relief_maxf(changed, relief_minf(heights[k], sea));
    }
}

/* Gives the field what happened between `before` and `after`, and spoils them. */
static bool add_change(const relief_erosion_plan *plan, relief_field *field, relief_field *before,
                       relief_field *after, relief_error *error)
{
    for (size_t k = 0; k < relief_field_samples(after); k++)
        before->heights[k] = after->heights[k] - before->heights[k];
    bool has_sea = has_rivers(&plan->options) || has_droplets(&plan->options);
    merging all = {
        field,
        *field,
        *field,
        .thermal = plan->options.method == RELIEF_EROSION_THERMAL,
        .sea = has_sea ? (float)plan->base : -INFINITY,
        .moved = relief_job_allocate(plan->job, (size_t)field->height, sizeof *all.moved, error),
        .shares = {1, 1}};
    all.change.heights =
        relief_job_allocate(plan->job, relief_field_samples(field), sizeof(float), error);
    all.settled.heights =
        relief_job_allocate(plan->job, relief_field_samples(field), sizeof(float), error);
    bool wrap = plan->options.wrap;
    bool done = all.moved && all.change.heights && all.settled.heights &&
                relief_soften(before, wrap, plan->job, error) &&
                relief_soften(after, wrap, plan->job, error) &&
                relief_regrid(before, &all.change, wrap, plan->job, error) &&
                relief_regrid(after, &all.settled, wrap, plan->job, error);
    if (done) {
        relief_parallel_rows(plan->job, NULL, field->width, field->height, bury_rows, &all, NULL);
        if (all.thermal)
            match_volumes(&all);
        relief_parallel_rows(plan->job, NULL, field->width, field->height, apply_rows, &all, NULL);
    }
    relief_free(all.moved);
    relief_free(all.change.heights);
    relief_free(all.settled.heights);
    return done;
}

static bool erode_coarser(relief_erosion_plan *plan, relief_field *field, double cell,
                          relief_error *error)
{
    bool wrap = plan->options.wrap;
    relief_field *before = relief_regrid_coarser(field, cell, wrap, plan->job, error);
    relief_field *after = NULL;
    bool done = before && relief_regrid(field, before, wrap, plan->job, error) &&
                (after = relief_job_copy_field(plan->job, before, error)) &&
                relief_erode_grid(plan, after, error) &&
                add_change(plan, field, before, after, error);
    relief_field_destroy(before);
    relief_field_destroy(after);
    return done;
}

typedef struct bounding {
    relief_field *field;
    float low, high, base, stretch;
} bounding;

static void bound_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const bounding all = *(const bounding *)context;
    float *heights = relief_field_row(all.field, first);
#pragma omp simd
    for (int k = 0; k < (end - first) * all.field->width; k++) {
        float raised = relief_maxf(heights[k] - all.base, 0) * all.stretch;
        heights[k] = relief_clampf(heights[k] + raised, all.low, all.high);
    }
}

/* Keeps added detail within the old range, and brings uplifted land back to its old top. */
static void keep_range(const relief_erosion_plan *plan, relief_field *field)
{
    double top = plan->options.uplift ? relief_field_measure(field, plan->job).max : plan->high;
    bounding all = {field, (float)plan->low, (float)plan->high, (float)plan->base,
                    top > plan->base ? (float)((plan->high - top) / (top - plan->base)) : 0};
    relief_parallel_rows(plan->job, NULL, field->width, field->height, bound_rows, &all, NULL);
    all.field = plan->bedrock;
    if (all.field && plan->options.uplift)
        relief_parallel_rows(plan->job, NULL, field->width, field->height, bound_rows, &all, NULL);
}

static bool erode_grids(relief_field *field, const relief_erode_options *options,
                        relief_field_stats stats, relief_field *bedrock, const relief_job *job,
                        relief_error *error)
{
    relief_stretch part;
    relief_job inner = relief_stretch_job(&part, job, "eroding");
    relief_erosion_plan plan = relief_erosion_plan_for(field, options, stats, &inner);
    plan.bedrock = bedrock;

    /* Each grid's samples, as a share of the field's. */
    double own = sqrt(field->cell_x * field->cell_y);
    double shares[MOST_GRIDS];
    double total = 1;
    int coarser = 0;
    for (double cell = plan.options.scale; cell > M_SQRT2 * own && coarser < MOST_GRIDS; cell /= 2)
        total += shares[coarser++] = own * own / (cell * cell);

    bool going = true;
    for (int grid = 0; grid <= coarser && going; grid++) {
        relief_stretch_advance(&part, grid < coarser ? part.end + shares[grid] / total : 1,
                               relief_erosion_longest_stage(options));
        plan.coarsest = grid == 0;
        plan.finest = grid == coarser;
        plan.droplets =
            (int)(round(options->droplets * part.end) - round(options->droplets * part.start));
        plan.seed = relief_random_next(&plan.options.seed);
        going = plan.finest ? relief_erode_grid(&plan, field, error)
                            : erode_coarser(&plan, field, ldexp(plan.options.scale, -grid), error);
        if (going && plan.finest && plan.options.method != RELIEF_EROSION_THERMAL)
            keep_range(&plan, field);
        relief_bare_bedrock(bedrock, field);
    }
    return relief_stretch_end(&part, going, error);
}

static bool erode_above_sea(relief_field *field, const relief_erode_options *options,
                            relief_field_stats stats, relief_field *bedrock, const relief_job *job,
                            relief_error *error)
{
    bool has_sea_bed = stats.min <= options->sea;
    if (!has_sea_bed || options->scour)
        return erode_grids(field, options, stats, bedrock, job, error);
    relief_field *before = relief_job_copy_field(job, field, error);
    if (!before)
        return false;
    float sea = (float)options->sea;
    relief_sea_flood(field, sea);
    if (bedrock)
        relief_sea_flood(bedrock, sea);
    bool done = erode_grids(field, options, stats, bedrock, job, error);
    relief_sea_restore_bed(field, before, sea);
    if (bedrock)
        relief_sea_restore_bed(bedrock, before, sea);
    relief_field_destroy(before);
    return done;
}

static void note_sea(const relief_erode_options *o, relief_field_stats stats, const relief_job *job)
{
    if (o->sea >= stats.max && !o->scour)
        relief_job_note(job, "no ground is above the sea (`sea`), so nothing is eroded");
    else if (o->sea < stats.min && !has_rivers(o) && !has_droplets(o))
        relief_job_note(job, "no ground is below the sea, so `sea` has no effect on this method");
}

/* Voids are filled for the length of the job, so that water can cross them. */
static bool erode_around_voids(relief_field *field, const relief_erode_options *options,
                               relief_field *bedrock, const relief_job *job, relief_error *error)
{
    relief_field_stats stats = relief_field_measure(field, job);
    if (!relief_check_heights(stats, error))
        return false;
    if (!(stats.max > stats.min) || !has_work(options))
        return true;
    note_sea(options, stats, job);
    if (stats.voids == 0)
        return erode_above_sea(field, options, stats, bedrock, job, error);
    relief_field *filled = relief_job_copy_field(job, field, error);
    bool done = filled && relief_field_fill_voids(filled, NULL, job, error) &&
                erode_above_sea(filled, options, stats, bedrock, job, error);
    for (size_t k = 0; done && k < relief_field_samples(field); k++)
        field->heights[k] = isnan(field->heights[k]) ? NAN : filled->heights[k];
    relief_field_destroy(filled);
    return done;
}

bool relief_erode(relief_field *field, const relief_erode_options *options, relief_field **sediment,
                  const relief_job *job, relief_error *error)
{
    relief_erode_options o = options ? *options : relief_erode_defaults();
    const char *fault = find_fault(&o);
    if (fault)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s", RELIEF_NAMED(job, fault));
    bool has_water = has_rivers(&o) || has_droplets(&o);
    if (!relief_field_check(field, error) || (has_water && !relief_drainage_fits(field, error)))
        return false;
    o.uplift &= has_rivers(&o);
    relief_field *bedrock = sediment ? relief_job_copy_field(job, field, error) : NULL;
    if ((sediment && !bedrock) || !erode_around_voids(field, &o, bedrock, job, error)) {
        relief_field_destroy(bedrock);
        return false;
    }
    for (size_t k = 0; bedrock && k < relief_field_samples(field); k++)
        bedrock->heights[k] = field->heights[k] - bedrock->heights[k];
    if (sediment)
        *sediment = bedrock;
    return true;
}
