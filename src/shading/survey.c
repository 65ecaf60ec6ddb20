/* A quick look over a terrain, to which the default rules are then fitted. */
#include "field/pyramid.h"
#include "shading/ground_painter.h"
#include "shading/paged.h"

#include <math.h>

/* As SURVEY_SIDE, for one of a streamed terrain's sites. */
enum { SITE_SURVEY_SIDE = 20 };

/* Metres by which datums and tides put a sea off 0. */
enum { SEA_LEVEL_MARGIN = 5 };

typedef struct level_survey {
    double rise;  /* The mean slope. */
    double bend;  /* The mean distance, in metres, from the mean of the four neighbors. */
    double steep; /* As in relief_survey. */
} level_survey;

/* The highest bin, from `last` down, that has more than `rank` in it and above it. */
static int find_rank(const int *counts, int last, int rank)
{
    int bin = last;
    for (int above = counts[bin]; bin > 0 && above <= rank; above += counts[bin])
        bin--;
    return bin;
}

/* Sums over the sloping ground that was looked at. */
typedef struct level_tally {
    double rise, bend;
    int counts[91], total; /* By degrees of slope. */
} level_tally;

/* A part of the terrain, or all of it. */
typedef struct surveyed {
    const relief_mipmap *heights;
    const relief_grid *given; /* Its first level, with the voids. */
    int row;                  /* The terrain's, of its first. */
    int side;                 /* The most samples along a side that are looked at. */
} surveyed;

/* Slopes and bends are those of the ground that the rules are fitted to. */
static void tally_level(level_tally *tally, const relief_field *field, const surveyed *part,
                        int level, double metre)
{
    const relief_grid *grid = &part->heights->levels[level];
    for (int j = 1; j < grid->height - 1; j += grid->height / part->side + 1) {
        double cell[2];
        relief_field_row_cell(field, part->row + (j << level), cell);
        for (int i = 1; i < grid->width - 1; i += grid->width / part->side + 1) {
            float around[4] = {relief_grid_float(grid, i + 1, j), relief_grid_float(grid, i - 1, j),
                               relief_grid_float(grid, i, j + 1),
                               relief_grid_float(grid, i, j - 1)};
            double east = (around[0] - around[1]) / ldexp(2 * cell[0] * metre, level);
            double north = (around[2] - around[3]) / ldexp(2 * cell[1] * metre, level);
            double rise = sqrt(east * east + north * north);
            double mean = 0.25 * ((double)around[0] + around[1] + around[2] + around[3]);
            double bend = fabs(relief_grid_float(grid, i, j) - mean);
            if (!(rise > 0) || isnan(bend + relief_grid_float(part->given, i << level, j << level)))
                continue; /* A sea says nothing about the land. */
            tally->rise += rise;
            tally->bend += bend;
            tally->counts[(int)relief_clampf(relief_slope_degrees((float)rise), 0, 90)]++;
            tally->total++;
        }
    }
}

static level_survey survey_level(const relief_painter *painter, int level, double metre)
{
    level_tally tally = {0};
    const relief_paged *paged = painter->paged;
    for (int k = 0; paged && k < paged->site_count; k++) {
        const relief_mipmap *heights = &paged->sites[k].heights;
        surveyed site = {heights, heights->levels, paged->sites[k].row, SITE_SURVEY_SIDE};
        if (level < heights->level_count)
            tally_level(&tally, painter->field, &site, level, metre);
    }
    const relief_grid *grid = &painter->heights.levels[level];
    surveyed whole = {&painter->heights, &painter->given, 0, SURVEY_SIDE};
    if (!paged && (grid->values || grid->read))
        tally_level(&tally, painter->field, &whole, level, metre);
    double total = fmax(tally.total, 1);
    return (level_survey){tally.rise / total, tally.bend / metre / total,
                          find_rank(tally.counts, 90, tally.total / 7)};
}

static double find_lofty(const relief_grid *grid, const relief_survey *survey)
{
    enum { BINS = 200 };
    int counts[BINS + 1] = {0};
    int total = 0;
    double span = survey->high - survey->low;
    for (int j = 0; span > 0 && j < grid->height; j += relief_survey_pace(grid->height)) {
        for (int i = 0; i < grid->width; i += relief_survey_pace(grid->width)) {
            float height = relief_grid_float(grid, i, j);
            bool land = !isnan(height) && height != survey->flat;
            counts[(int)fmin(fmax(BINS * (height - survey->low) / span, 0), BINS)] += land;
            total += land;
        }
    }
    return survey->low + span * find_rank(counts, BINS, total / 25) / BINS;
}

static float highest_on_border(const relief_grid *grid)
{
    float highest = -INFINITY;
    for (int j = 0; j < grid->height; j++) {
        int step = j == 0 || j == grid->height - 1 ? 1 : grid->width - 1;
        for (int i = 0; i < grid->width; i += step) {
            float height = relief_grid_float(grid, i, j);
            highest = isnan(height) ? INFINITY : relief_maxf(height, highest);
        }
    }
    return highest;
}

/* The commonest height where the ground is level, by Boyer and Moore's majority vote. */
static double find_flat(const relief_grid *grid)
{
    float leader = NAN;
    int lead = 0;
    int total = 0;
    for (int j = 1; j < grid->height; j += relief_survey_pace(grid->height)) {
        for (int i = 1; i < grid->width; i += relief_survey_pace(grid->width), total++) {
            float height = relief_grid_float(grid, i, j);
            if (height != relief_grid_float(grid, i - 1, j) ||
                height != relief_grid_float(grid, i, j - 1))
                continue;
            leader = lead > 0 ? leader : height;
            lead += height == leader ? 1 : -1;
        }
    }
    return 100 * lead > total ? leader : NAN;
}

/* A flat elsewhere may as well be a salt pan or a plain, and so may one on a map with no place. */
static bool is_sea_level(const relief_field *field, double flat, double metre)
{
    bool real = field->place.step_x > 0 && fmin(field->cell_x, field->cell_y) >= 10;
    return real && fabs(flat) < SEA_LEVEL_MARGIN * metre;
}

static bool has_land(const relief_grid *grid, double flat)
{
    for (int j = 0; j < grid->height; j++)
        for (int i = 0; i < grid->width; i++)
            if (relief_grid_float(grid, i, j) > flat)
                return true;
    return false;
}

static bool has_default_layers(const relief_look *look)
{
    return look->colors == RELIEF_COLORS_NATURAL && look->layer_count == 0 && !look->splats[0] &&
           !look->splats[1];
}

static double exaggeration_of(const relief_look *look)
{
    return look->fit_exaggerated ? 1 : look->exaggeration;
}

/* The default layers are fitted to the ground as it was. Other rules are a user's, who sees it as
 * it is. */
static double metre_of(const relief_look *look)
{
    return has_default_layers(look) ? exaggeration_of(look) : 1;
}

double relief_look_shore(const relief_look *look, const relief_field *field)
{
    double water = relief_look_water(look);
    const relief_pager *pager = relief_field_pager(field);
    relief_grid grid = relief_grid_of_field(pager ? pager->overview : field);
    double flat = has_default_layers(look) ? find_flat(&grid) : NAN;
    bool sea = is_sea_level(field, flat, metre_of(look)) && has_land(&grid, flat);
    return sea ? fmax(water, flat) : water;
}

bool relief_painter_has_surveyed(const relief_painter *painter, const relief_look *look)
{
    return painter->exaggeration == exaggeration_of(look) &&
           painter->survey.metre == metre_of(look);
}

void relief_painter_survey(relief_painter *painter, const relief_look *look)
{
    double metre = metre_of(look);
    painter->exaggeration = exaggeration_of(look);
    const relief_field *field = painter->field;
    level_survey levels[MIPMAP_LEVELS] = {0};
    for (int k = 0; k < painter->heights.level_count; k++) {
        levels[k] = survey_level(painter, k, metre);
        if (painter->paged && k > 0 && levels[k].rise == 0) /* It is coarser than a site. */
            levels[k].rise = levels[k - 1].rise;
        painter->steepening[k] =
            levels[k].rise > 0 ? (float)fmin(fmax(levels[0].rise / levels[k].rise, 1), 1.6) : 1;
    }
    const relief_field *whole = painter->paged ? painter->paged->streamed : field;
    relief_grid given =
        painter->paged ? relief_grid_of_field(relief_field_pager(whole)->overview) : painter->given;
    painter->survey = (relief_survey){
        .metre = metre,
        .low = painter->height_state.first.low,
        .high = painter->height_state.first.high,
        .extent = fmax(relief_field_extent_x(whole), relief_field_extent_y(whole)),
        .steep = levels[0].steep,
        .rim = relief_field_is_endless(whole) ? INFINITY : highest_on_border(&given),
        .flat = find_flat(painter->paged ? &given : painter->heights.levels)};
    relief_survey *survey = &painter->survey;
    survey->lofty = find_lofty(&given, survey);
    double cell = fmin(field->cell_x, field->cell_y);
    survey->has_sea = is_sea_level(field, survey->flat, metre) && survey->high > survey->flat;
    double emphasis = fmin(fmax(sqrt(cell / 120), 1), 5);
    painter->sky_widening = (float)fmin(fmax(painter->exaggeration, 1), emphasis * emphasis);
    painter->emphasis = (float)fmin(fmax(emphasis / painter->exaggeration, 1), emphasis);
    painter->slope_gain = metre == 1 ? painter->emphasis : (float)(emphasis / metre);
    /* The floor keeps a plane's rounding errors from counting as ridges. */
    for (int k = 0; k < CURVATURE_SCALES; k++) {
        int level = relief_curvature_levels[k];
        painter->curvature_gains[k] =
            (float)(0.45 / metre / fmax(levels[level].bend, ldexp(0.004 * cell, level))) *
            (levels[level].bend > 0);
    }
}
