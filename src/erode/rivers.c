/* Braun and Willett, "A Very Efficient O(n), Implicit and Parallel Method to Solve the Stream Power
 * Equation Governing Fluvial Incision and Landscape Evolution" (2013). */
#include <relief/erode.h>

#include "base/random.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/sine.h"
#include "erode/drainage.h"
#include "erode/thermal_hydraulic.h"

#define LAKE_BED_SLOPE 2e-4F

relief_rivers_options relief_rivers_defaults(void)
{
    return (relief_rivers_options){
        .steps = 1, .erodibility = 0.05, .widest = INFINITY, .talus = 90, .sea = NAN, .seed = 1};
}

typedef struct carving {
    const relief_drainage *drainage;
    float *heights;
    const float *uplift;
    float headwaters, widest; /* In sides of a sample's area. */
    float silting;
    /* For each heading: */
    float power[RELIEF_HEADINGS];                                  /* of one sample's rain, */
    float most_fall[RELIEF_HEADINGS], least_fall[RELIEF_HEADINGS]; /* and in metres. */
} carving;

static inline float power_of(const carving *rule, int heading, float area)
{
    float across = relief_minf(sqrtf(area), rule->widest);
    return rule->power[heading] *
           (across + sqrtf(sqrtf(across * rule->headwaters) * rule->headwaters));
}

/* Each sample's area, once used, gives way to the level of its water: its height, or its lake's. */
static void carve_run(void *context, relief_basin_run run)
{
    const carving rule = *(const carving *)context;
    const relief_drainage *all = rule.drainage;
    float *restrict heights = rule.heights;
    float *restrict areas = all->areas;
    for (size_t k = run.count; k-- > 0;) {
        uint32_t sample = run.samples[k];
        int course = all->courses[sample];
        if (course >= RELIEF_PIT) {
            areas[sample] = relief_maxf(heights[sample], all->sea);
            continue;
        }
        int heading = course % RELIEF_HEADINGS;
        float kept = 1 / (1 + power_of(&rule, heading, areas[sample]));
        float height = heights[sample] + (rule.uplift ? rule.uplift[sample] : 0);
        float below = areas[sample + all->steps[course]];
        float least = rule.least_fall[heading] + fabsf(below) * 0x1p-22F;
        float level =
            below + relief_clampf((height - below) * kept, least, rule.most_fall[heading]);
        areas[sample] = level;
        heights[sample] = relief_minf(level, height + rule.silting);
    }
}

/* Cuts down the ground wherever water had to climb, by up to `depth`. */
static void breach_dams(const relief_drainage *all, float *heights, float depth)
{
    for (int band = 0; band <= all->band_count; band++) {
        relief_basin_run run = band < all->band_count ? all->bands[band] : all->trunk;
        for (size_t k = 0; k < run.count; k++) {
            float *dam = &heights[relief_drainage_next(all, run.samples[k])];
            *dam = relief_clampf(heights[run.samples[k]], *dam - depth, *dam);
        }
    }
}

/* The lowest neighbor of an edge sample that is not on an edge itself; else its own height. */
static float lowest_inland(const relief_field *field, int x, int y)
{
    float lowest = NAN;
    for (int j = relief_maxi(y - 1, 1); j <= relief_mini(y + 1, field->height - 2); j++)
        for (int i = relief_maxi(x - 1, 1); i <= relief_mini(x + 1, field->width - 2); i++)
            lowest = relief_minf(lowest, relief_field_row(field, j)[i]);
    return isnan(lowest) ? relief_field_row(field, y)[x] : lowest;
}

/* Where water leaves the map, the ground sinks as if the slope behind it went on. Otherwise the
 * edge would be left standing as a wall. */
static void lower_edges(const carving *rule)
{
    const relief_drainage *all = rule->drainage;
    int width = all->field->width;
    int height = all->field->height;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : width - 1) {
            size_t sample = (size_t)y * (size_t)width + (size_t)x;
            if (all->courses[sample] != RELIEF_OFF_MAP)
                continue;
            float fall = lowest_inland(all->field, x, y) - rule->heights[sample];
            float power = power_of(rule, 0, all->areas[sample]);
            float sunk = rule->heights[sample] - relief_maxf(fall, 0) * power / (1 + power);
            rule->heights[sample] = relief_maxf(sunk, all->sea);
        }
    }
}

static carving carving_of(relief_field *field, const relief_rivers_options *options,
                          const relief_drainage *drainage)
{
    double side = sqrt(field->cell_x * field->cell_y);
    carving rule = {.drainage = drainage,
                    .heights = field->heights,
                    .uplift = options->uplift,
                    .headwaters = (float)(options->headwaters / side),
                    .widest = (float)(options->widest / side),
                    .silting = (float)options->silting};
    for (int heading = 0; heading < RELIEF_HEADINGS; heading++) {
        double run = relief_heading_run(field, heading);
        rule.power[heading] = (float)(options->erodibility * side / run);
        rule.most_fall[heading] = (float)(run * relief_tangent(options->talus));
        rule.least_fall[heading] = (float)run * LAKE_BED_SLOPE;
    }
    return rule;
}

static bool check_rivers(const relief_rivers_options *o, relief_error *error)
{
    const char *wrong = o->steps < 0                                      ? "steps"
                        : !(o->erodibility >= 0 && o->erodibility < 1e12) ? "erodibility"
                        : !(o->headwaters >= 0 && o->headwaters < 1e12)   ? "headwaters"
                        : !(o->talus > 0 && o->talus <= 90)               ? "talus"
                        : !(o->creep >= 0 && o->creep <= 1)               ? "creep"
                        : !(o->silting >= 0)                              ? "silting"
                        : !(o->breaching >= 0)                            ? "breaching"
                        : !(o->widest > 0)                                ? "widest"
                        : isinf(o->sea)                                   ? "sea"
                                                                          : NULL;
    return !wrong || relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: out of range", wrong);
}

bool relief_rivers_run(relief_field *field, const relief_rivers_options *options,
                       const relief_job *job, relief_error *error)
{
    relief_rivers_options o = options ? *options : relief_rivers_defaults();
    if (!check_rivers(&o, error))
        return false;
    relief_drainage *drainage = relief_drainage_create(field, o.wrap, o.sea, job, error);
    if (!drainage)
        return false;
    drainage->stage = "carving rivers";
    carving rule = carving_of(field, &o, drainage);
    relief_erosion_rule creep = {RELIEF_RULE_THERMAL,
                                 1,
                                 o.wrap,
                                 .talus = INFINITY,
                                 .washed = true,
                                 .creep = (float)o.creep * RELIEF_MOVED_SHARE};
    uint32_t seed = (uint32_t)relief_random_next(&o.seed);
    bool going = true;
    for (int step = 0; going && step < o.steps; step++) {
        drainage->done = (double)step / o.steps;
        going =
            relief_drainage_report(drainage, error) && relief_drainage_route(drainage, seed, error);
        if (!going)
            break;
        if (o.breaching > 0)
            breach_dams(drainage, field->heights, (float)o.breaching);
        if (!o.uplift)
            lower_edges(&rule);
        relief_drainage_climb(drainage, carve_run, &rule);
        going = o.creep == 0 ||
                relief_thermal_hydraulic_run(field, &creep, drainage->areas, NULL, job, error);
    }
    relief_drainage_destroy(drainage);
    return going && relief_job_progress(job, "carving rivers", 1, error);
}
