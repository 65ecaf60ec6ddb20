#include "erode/grids.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"
#include "base/sine.h"
#include "erode/drainage.h"
#include "erode/droplets.h"
#include "erode/thermal_hydraulic.h"

#include <string.h>

/* Cells along the longer side of the coarsest grid, by default. */
enum { COARSEST_CELLS = 128, OLSEN_CELLS = 512 };
#define COARSEST_CELL 120.0 /* Metres. On coarser cells, whole mountains would be worn down. */

/* Olsen's, in a terrain of heights from 0 to 1 and N samples a side. */
#define OLSEN_TALUS 12 /* Over N. */
#define OLSEN_RAIN 0.01
#define OLSEN_ITERATIONS 50

#define REPOSE 0.7 /* Rise over run of loose rock: 35 degrees. */
#define ERODIBILITY 0.018

/* Between samples about `run` metres apart, leaving out level ground such as a sea. */
static double mean_slope(const relief_field *field, double run)
{
    int across = (int)fmin(fmax(round(run / field->cell_x), 1), field->width - 1);
    int up = (int)fmin(fmax(round(run / field->cell_y), 1), field->height - 1);
    double total = 0;
    double count = 0;
    for (int y = 0; y + up < field->height; y += relief_maxi(up, field->height / 256)) {
        const float *row = relief_field_row(field, y);
        const float *north = relief_field_row(field, y + up);
        for (int x = 0; x + across < field->width; x += relief_maxi(across, field->width / 256)) {
            double east = ((double)row[x + across] - row[x]) / (across * field->cell_x);
            double rise = ((double)north[x] - row[x]) / (up * field->cell_y);
            total += sqrt(east * east + rise * rise);
            count += east != 0 || rise != 0;
        }
    }
    return count > 0 ? total / count : REPOSE;
}

static double cell_of(const relief_field *grid)
{
    return sqrt(grid->cell_x * grid->cell_y);
}

static double usual_scale(const relief_erosion_plan *plan)
{
    return fmin(plan->side / COARSEST_CELLS, COARSEST_CELL);
}

relief_erosion_plan relief_erosion_plan_for(const relief_field *field,
                                            const relief_erode_options *options,
                                            relief_field_stats stats, const relief_job *job)
{
    relief_erosion_plan plan = {
        *options,     job,
        stats.min,    stats.max,
        options->sea, .side = fmax(field->width * field->cell_x, field->height * field->cell_y)};
    if (isnan(options->sea))
        plan.base = relief_base_level(field, options->wrap);
    if (isnan(options->scale))
        plan.options.scale =
            options->method == RELIEF_EROSION_OLSEN ? plan.side / OLSEN_CELLS : usual_scale(&plan);
    plan.options.scale = fmin(plan.options.scale, plan.side / 4);
    plan.strength = isnan(options->scale) ? fmin(plan.options.scale / cell_of(field), 1) : 1;
    plan.slope = mean_slope(field, fmax(plan.options.scale, usual_scale(&plan) / 4));
    return plan;
}

static int iterations_or(const relief_erosion_plan *plan, double usual)
{
    return plan->options.iterations >= 0 ? plan->options.iterations
                                         : (int)ceil(usual * plan->strength);
}

/* Rise over run. The default is the angle of repose, unless the terrain is so gentle that this
 * would change nothing, or so steep that it would leave nothing. */
static double talus_of(const relief_erosion_plan *plan, double least, double most)
{
    return isnan(plan->options.talus) ? fmin(fmax(REPOSE, least * plan->slope), most * plan->slope)
                                      : relief_tangent(plan->options.talus);
}

static bool apply_rule(const relief_erosion_plan *plan, relief_field *grid,
                       relief_erosion_rule rule, relief_error *error)
{
    rule.wrap = plan->options.wrap;
    float *spare = relief_job_allocate(plan->job, relief_field_samples(grid), sizeof *spare, error);
    bool done =
        spare && relief_thermal_hydraulic_run(grid, &rule, spare, "weathering", plan->job, error);
    relief_free(spare);
    return done;
}

static bool crumble(const relief_erosion_plan *plan, relief_field *grid, relief_error *error)
{
    relief_erosion_rule rule = {RELIEF_RULE_THERMAL, iterations_or(plan, plan->coarsest ? 96 : 48),
                                .talus = (float)talus_of(plan, 1.2, 1.5)};
    return apply_rule(plan, grid, rule, error);
}

static bool dissolve(const relief_erosion_plan *plan, relief_field *grid, relief_error *error)
{
    double rain = (plan->high - plan->low) * OLSEN_RAIN;
    relief_erosion_rule rule = {
        RELIEF_RULE_HYDRAULIC, iterations_or(plan, plan->coarsest ? 400 : 160),
        .rain = (float)(rain * fmin(cell_of(grid) / plan->options.scale, 1))};
    return apply_rule(plan, grid, rule, error);
}

static bool level(const relief_erosion_plan *plan, relief_field *grid, relief_error *error)
{
    double cells = plan->side / cell_of(grid);
    double talus = isnan(plan->options.talus) ? (plan->high - plan->low) * OLSEN_TALUS / cells
                                              : relief_tangent(plan->options.talus) * cell_of(grid);
    relief_erosion_rule rule = {RELIEF_RULE_OLSEN, iterations_or(plan, OLSEN_ITERATIONS),
                                .talus = (float)talus};
    return apply_rule(plan, grid, rule, error);
}

static bool rain(const relief_erosion_plan *plan, relief_field *grid, double per_sample,
                 relief_error *error)
{
    int usual =
        (int)fmin(plan->strength * per_sample * (double)relief_field_samples(grid), INT32_MAX);
    relief_droplets rule = {plan->options.droplets >= 0 ? plan->droplets : usual, (float)plan->base,
                            plan->options.wrap, plan->seed};
    return relief_droplets_run(grid, &rule, "raining", plan->job, error);
}

static relief_rivers_options rivers_of(const relief_erosion_plan *plan)
{
    relief_rivers_options rivers = relief_rivers_defaults();
    rivers.sea = plan->base;
    rivers.wrap = plan->options.wrap;
    rivers.seed = plan->seed;
    return rivers;
}

/* The land rises by its height, at a rate that about makes up for what the rivers take, and
 * unevenly, which keeps the rivers from running straight. */
static float *plan_uplift(const relief_erosion_plan *plan, const relief_field *grid,
                          relief_error *error)
{
    size_t samples = relief_field_samples(grid);
    float *uplift = relief_job_allocate(plan->job, samples, sizeof *uplift, error);
    double fastest = 24 * ERODIBILITY * plan->slope * cell_of(grid);
    float rate = plan->high > plan->base ? (float)(fastest / (plan->high - plan->base)) : 0;
    for (size_t k = 0; uplift && k < samples; k++) {
        float luck = relief_hash_unit(relief_hash_point((uint32_t)k, 0, (uint32_t)plan->seed));
        float above = relief_maxf(grid->heights[k] - (float)plan->base, 0);
        uplift[k] = above * rate * (0.25F + 1.5F * luck);
    }
    return uplift;
}

/* Large rivers are the coarsest grid's work. Finer grids add only what is a few cells across. */
static bool carve(const relief_erosion_plan *plan, relief_field *grid, relief_error *error)
{
    double cell = cell_of(grid);
    double fall = plan->slope * cell;
    double talus = talus_of(plan, 2.5, INFINITY);
    relief_rivers_options rivers = rivers_of(plan);
    rivers.steps = iterations_or(plan, !plan->coarsest ? 8 : plan->options.uplift ? 48 : 12);
    if (rivers.steps == 0)
        return true;
    rivers.erodibility = ERODIBILITY;
    rivers.headwaters = 8 * cell;
    rivers.widest = (plan->coarsest ? 100 : 24) * cell;
    /* The second is near enough to an arctangent, and the same on every machine. */
    rivers.talus = !isnan(plan->options.talus) ? plan->options.talus : 90 - 90 / (talus + 1);
    rivers.creep = 0.2;
    rivers.silting = fall / 20;
    rivers.breaching = plan->finest && !plan->coarsest ? 0 : fall;
    float *uplift = plan->options.uplift ? plan_uplift(plan, grid, error) : NULL;
    rivers.uplift = uplift;
    bool done =
        (uplift || !plan->options.uplift) && relief_rivers_run(grid, &rivers, plan->job, error);
    relief_free(uplift);
    /* What was raised is rock too. */
    if (plan->finest && plan->bedrock && plan->options.uplift)
        memcpy(plan->bedrock->heights, grid->heights, relief_field_samples(grid) * sizeof(float));
    else if (plan->finest)
        relief_bare_bedrock(plan->bedrock, grid);
    return done;
}

/* At the very end, fills hollows as deep as the mean slope falls in `run` metres. */
static bool fill_pits(const relief_erosion_plan *plan, relief_field *grid, double run,
                      relief_error *error)
{
    if (!plan->finest)
        return true;
    relief_rivers_options rivers = rivers_of(plan);
    rivers.erodibility = 0;
    rivers.silting = plan->slope * run;
    /* With no sea given, what lies below the base level is a lake too. */
    float depth = isnan(plan->options.sea) ? (float)rivers.silting : 0;
    float base = (float)plan->base;
    float *heights = grid->heights;
    for (size_t k = 0, count = relief_field_samples(grid); k < count; k++)
        heights[k] = relief_clampf(base, heights[k], heights[k] + depth);
    return relief_rivers_run(grid, &rivers, plan->job, error);
}

void relief_bare_bedrock(relief_field *bedrock, const relief_field *field)
{
    for (size_t k = 0; bedrock && k < relief_field_samples(field); k++)
        bedrock->heights[k] = relief_minf(bedrock->heights[k], field->heights[k]);
}

bool relief_erode_grid(const relief_erosion_plan *plan, relief_field *grid, relief_error *error)
{
    switch (plan->options.method) {
    case RELIEF_EROSION_THERMAL:
        return crumble(plan, grid, error);
    case RELIEF_EROSION_HYDRAULIC:
        return dissolve(plan, grid, error);
    case RELIEF_EROSION_OLSEN:
        return level(plan, grid, error);
    case RELIEF_EROSION_DROPLETS:
        return rain(plan, grid, 0.35, error) && fill_pits(plan, grid, cell_of(grid), error);
    case RELIEF_EROSION_RIVERS:
        return carve(plan, grid, error) && fill_pits(plan, grid, INFINITY, error);
    default:
        return carve(plan, grid, error) && rain(plan, grid, 0.12, error) &&
               fill_pits(plan, grid, INFINITY, error);
    }
}

const char *relief_erosion_longest_stage(const relief_erode_options *options)
{
    bool natural = options->method == RELIEF_EROSION_NATURAL;
    if (options->method == RELIEF_EROSION_DROPLETS ||
        (natural && (options->iterations == 0 || options->droplets >= 0)))
        return "raining";
    return natural || options->method == RELIEF_EROSION_RIVERS ? "carving rivers" : "weathering";
}
