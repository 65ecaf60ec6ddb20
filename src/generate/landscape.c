/* Mountains are grown as nature grows them: land rises, by a map of noise, and rivers cut into it
 * until the two balance. That is slow on a fine grid, so each grid starts from one half as fine.
 * See Cordonnier and others, "Large Scale Terrain Generation from Tectonic Uplift and Fluvial
 * Erosion" (2016), and Tzathas and others, "Physically-Based Analytical Erosion for Fast Terrain
 * Generation" (2024). Lengths here are shares of the landscape's size, so it looks the same at any
 * scale. */
#include <relief/erode.h>
#include <relief/resample.h>
#include <relief/survey.h>

#include "base/random.h"
#include "base/scalar.h"
#include "base/stretch.h"
#include "field/regrid.h"
#include "generate/methods.h"

#include <math.h>

enum {
    FIRST_CELLS = 16, /* Across the landscape's size, on the coarsest grid. */
    PLAN_CELLS = 128, /* The same, on the plan and on the first grid that has valley floors. */
    FLOOR_CELLS = 100,
    MARGIN_SHARE = 8 /* Mountains are cut from a map wider by 1/8 each side, which hides its rim. */
};

#define HEADWATERS 0.2F
#define STEEPNESS 0.06F /* Slope × the rivers' reach, where the land rises fastest. */
#define SEA_DEPTH 0.012F
#define DROWNING 0.0015F /* The sea then rises by this, and floods the valleys' mouths. */

typedef struct world {
    const relief_generate_options *options;
    const relief_job *job;
    bool island, wrap;
    relief_field whole; /* The map and its margin; it has no heights. */
    double size;        /* Metres. */
    uint64_t random;
    relief_field *plan; /* How fast the land rises, up to 1; below 0, how deep the sea is. */
} world;

/* From -1 to 1, with features `wavelength` metres across. */
static relief_noise noise_of(const world *all, const relief_field *grid, double wavelength,
                             int octaves, uint64_t seed)
{
    relief_generate_options options = *all->options;
    options.wavelength = wavelength;
    options.octaves = relief_mini(octaves, RELIEF_MAX_OCTAVES);
    options.seed = seed;
    relief_noise noise = relief_noise_of(&options, grid->cell_x, grid->cell_y);
    noise.low = -1;
    return noise;
}

/* `noise` is from 0 to 1. `out` is the square of the distance from the middle, and 1 at an edge. */
static float planned_at(const world *all, float noise, float out)
{
    if (all->island)
        return relief_minf(0.2F + 0.95F * noise - 1.05F * out, 2 * (0.8F - out));
    float massif = relief_mixf(0.3F, 1, relief_smoothstepf(noise));
    return all->wrap ? massif : massif * (1.15F - 0.4F * out);
}

static bool draw_plan(world *all, relief_error *error)
{
    relief_field *plan =
        relief_regrid_coarser(&all->whole, all->size / PLAN_CELLS, all->wrap, all->job, error);
    all->plan = plan;
    if (!plan)
        return false;
    relief_noise noise =
        noise_of(all, plan, all->options->wavelength, 5, relief_random_next(&all->random));
    noise.warp = all->options->warp;
    if (!relief_noise_fill(plan, &noise, NULL, all->job, error))
        return false;
    relief_fit_range(plan, 0, 1, all->job);
    for (int y = 0; y < plan->height; y++) {
        float *row = relief_field_row(plan, y);
        float north = 2 * (float)y / (float)(plan->height - 1) - 1;
        for (int x = 0; x < plan->width; x++) {
            float east = 2 * (float)x / (float)(plan->width - 1) - 1;
            row[x] = planned_at(all, row[x], east * east + north * north);
        }
    }
    return true;
}

/* Bends the land by a few samples, which keeps ridges and valleys from following a coarser grid. */
static bool bend(world *all, relief_field *land, double samples, int octaves, double warp,
                 relief_error *error)
{
    relief_noise noise = noise_of(all, land, samples * sqrt(land->cell_x * land->cell_y), octaves,
                                  relief_random_next(&all->random));
    return relief_displace(land, &noise, warp, all->job, error);
}

/* Slows the uplift beside large rivers, which gives their valleys level floors. */
static bool widen_valleys(const world *all, const relief_field *land, int cells, float *uplift,
                          relief_error *error)
{
    bool wrap = all->wrap;
    relief_field *flow = relief_flow_map(land, wrap, all->job, error);
    relief_field *blurred =
        flow ? relief_regrid_coarser(land, all->size / FLOOR_CELLS, wrap, all->job, error) : NULL;
    size_t samples = relief_field_samples(land);
    /* A river counts from about 1/200 of the size squared, by each doubling of its basin. */
    float doublings = (float)ilogb((double)samples) + 0.5F;
    float least = (float)ilogb((double)cells * cells) - 7.3F;
    float strength = 3 * (float)cells / PLAN_CELLS;
    for (size_t k = 0; blurred && k < samples; k++)
        flow->heights[k] = relief_maxf(sqrtf(flow->heights[k]) * doublings - least, 0) * strength;
    bool done = blurred && relief_regrid(flow, blurred, wrap, all->job, error) &&
                relief_soften(blurred, wrap, all->job, error) &&
                relief_regrid(blurred, flow, wrap, all->job, error);
    for (size_t k = 0; done && k < samples; k++)
        uplift[k] /= 1 + flow->heights[k] * flow->heights[k];
    relief_field_destroy(flow);
    relief_field_destroy(blurred);
    return done;
}

static relief_rivers_options rivers_of(world *all, double cell, int cells)
{
    relief_rivers_options rivers = relief_rivers_defaults();
    rivers.steps = relief_maxi(2048 / cells, 7);
    rivers.headwaters = all->size * HEADWATERS;
    /* Finer grids move less, so that they carve the large forms and do not replace them. */
    double pace = fmin(fmax(75.0 / cells, 0.13F), 0.5);
    rivers.erodibility =
        pace * cell / (cell + sqrt(sqrt(cell * rivers.headwaters) * rivers.headwaters));
    rivers.talus = 48;
    rivers.creep = 0.15F;
    rivers.silting = INFINITY;
    rivers.sea = 0;
    rivers.wrap = all->wrap;
    rivers.seed = relief_random_next(&all->random);
    return rivers;
}

/* Brings the land to balance on its grid. `uplift` and `hardness` are scratch on the same grid. */
static bool balance(world *all, relief_field *land, int cells, relief_field *uplift,
                    relief_field *hardness, relief_error *error)
{
    double cell = sqrt(land->cell_x * land->cell_y);
    relief_noise rock = noise_of(all, land, all->size / FIRST_CELLS,
                                 ilogb((double)cells / FIRST_CELLS) + 1, ~all->options->seed);
    rock.gain = 0.8F;
    rock.low = 0.2F;
    rock.high = 1.8F;
    if (!relief_regrid(all->plan, uplift, all->wrap, all->job, error) ||
        !relief_noise_fill(hardness, &rock, NULL, all->job, error))
        return false;
    relief_rivers_options rivers = rivers_of(all, cell, cells);
    float rate = (float)(rivers.erodibility * all->size * STEEPNESS) * (all->island ? 1.3F : 1);
    float deepest = (float)all->size * SEA_DEPTH;
    float shore = (float)cell / 1000;
    for (size_t k = 0; k < relief_field_samples(land); k++) {
        float planned = uplift->heights[k];
        float shallow = relief_maxf(1 + 3 * planned, 0);
        float height = cells == FIRST_CELLS ? planned * (float)cell : land->heights[k];
        land->heights[k] =
            planned > 0 ? relief_maxf(height, shore) : (shallow * shallow - 1) * deepest;
        uplift->heights[k] = relief_maxf(planned, 0) * rate * hardness->heights[k];
    }
    rivers.uplift = uplift->heights;
    return (cells < PLAN_CELLS || widen_valleys(all, land, cells, uplift->heights, error)) &&
           relief_rivers_run(land, &rivers, all->job, error);
}

/* The land on a grid of `cells`, from the land on a coarser one, if any. */
static relief_field *refine(world *all, const relief_field *coarse, int cells, relief_error *error)
{
    relief_field *grids[3] = {0};
    bool done = true;
    for (int k = 0; k < 3 && done; k++) {
        grids[k] =
            relief_regrid_coarser(&all->whole, all->size / cells, all->wrap, all->job, error);
        done = grids[k] != NULL;
    }
    relief_field *land = grids[0];
    done = done &&
           (!coarse || (relief_regrid(coarse, land, all->wrap, all->job, error) &&
                        bend(all, land, 9, 2, cells < 512 ? 0.32F : 0.18F, error))) &&
           balance(all, land, cells, grids[1], grids[2], error);
    for (int k = done ? 1 : 0; k < 3; k++)
        relief_field_destroy(grids[k]);
    return done ? land : NULL;
}

/* Sets the field to the middle of the land. */
static bool cut_out(const world *all, const relief_field *land, relief_field *field,
                    relief_error *error)
{
    int x = (all->whole.width - field->width) / 2;
    int y = (all->whole.height - field->height) / 2;
    if (x == 0 && y == 0)
        return relief_regrid(land, field, all->wrap, all->job, error);
    double step_x = (land->width - 1.0) / (all->whole.width - 1);
    double step_y = (land->height - 1.0) / (all->whole.height - 1);
    relief_sampling middle = {x * step_x, y * step_y, step_x, step_y, false};
    return relief_field_resample_into(land, field, middle, all->job, error);
}

/* Roughens the slopes, lets rain cut gullies in them, and fills whatever then fails to drain. */
static bool erode_with_rain(world *all, relief_field *field, relief_error *error)
{
    relief_erode_options rain = relief_erode_defaults();
    rain.iterations = 0;
    rain.droplets = (int)fmin(0.3F * (double)relief_field_samples(field), INT32_MAX);
    rain.scale = fmin(field->cell_x, field->cell_y);
    rain.sea = all->island ? 0 : NAN;
    rain.scour = true;
    rain.wrap = all->wrap;
    rain.seed = relief_random_next(&all->random);
    if (all->island)
        relief_field_scale(field, 1, -all->size * DROWNING, all->job);
    return bend(all, field, 12, 3, 0.12F, error) &&
           relief_erode(field, &rain, NULL, all->job, error);
}

/* Stretches the land and the sea bed apart, so that the shore is at 0 if the range holds that. */
static void fit_island(relief_field *field, const double range[2], const relief_job *job)
{
    relief_field_stats had = relief_field_measure(field, job);
    if (had.min >= 0 || had.max <= 0 || range[0] >= 0 || range[1] <= 0) {
        relief_fit_range(field, range[0], range[1], job);
        return;
    }
    double down = range[0] / had.min;
    double up = range[1] / had.max;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)(field->heights[k] * (field->heights[k] > 0 ? up : down));
}

static int with_margins(int side)
{
    return side + 2 * relief_mini(side / MARGIN_SHARE, (RELIEF_MAX_SIDE - side) / 2);
}

bool relief_make_landscape(relief_field *field, const relief_generate_options *options,
                           const relief_job *job, relief_error *error)
{
    relief_stretch part;
    relief_job inner = relief_stretch_job(&part, job, "growing mountains");
    world all = {options,       &inner, options->method == RELIEF_GENERATOR_ISLAND,
                 options->wrap, *field, .random = options->seed};
    int last = options->wrap ? 0 : 1;
    double side =
        fmax((field->width - last) * field->cell_x, (field->height - last) * field->cell_y);
    all.size = all.island ? fmin(options->wavelength / RELIEF_ISLAND_WAVELENGTH, side)
                          : fmin(options->wavelength / RELIEF_MOUNTAINS_WAVELENGTH, 2 * side);
    if (!options->wrap && !all.island) {
        all.whole.width = with_margins(field->width);
        all.whole.height = with_margins(field->height);
    }
    /* The last grid is about half as fine as the field: real valleys are several samples wide. */
    int most_cells = FIRST_CELLS;
    while (all.size / most_cells > 2.8 * sqrt(field->cell_x * field->cell_y))
        most_cells *= 2;

    relief_field *land = NULL;
    bool going = draw_plan(&all, error);
    for (int cells = FIRST_CELLS; cells <= most_cells && going; cells *= 2) {
        double share = (double)cells / most_cells;
        relief_stretch_advance(&part, 0.5 * share * share, "carving rivers");
        relief_field *finer = refine(&all, land, cells, error);
        relief_field_destroy(land);
        land = finer;
        going = land != NULL;
    }
    going = going && cut_out(&all, land, field, error);
    relief_field_destroy(land);
    relief_field_destroy(all.plan);
    relief_stretch_advance(&part, 1, "eroding");
    if (!relief_stretch_end(&part, going && erode_with_rain(&all, field, error), error))
        return false;
    if (all.island)
        fit_island(field, options->range, job);
    else
        relief_fit_range(field, options->range[0], options->range[1], job);
    return true;
}
