/* A quick look over a terrain, to which the default rules are then fitted. */
#include "shading/ground_painter.h"

#include <math.h>

/* The survey looks at no more than this many samples along a side. */
enum { SURVEY_SIDE = 96 };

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

/* Whether the terrain has the sample under (i, j) of a level. */
static bool is_valid(const relief_field *given, int level, int i, int j)
{
    return !isnan(relief_field_row(given, j << level)[i << level]);
}

/* Slopes and bends are those of the ground that the rules are fitted to. */
static level_survey survey_level(const relief_painter *painter, int level, double metre)
{
    relief_terrain_grid terrain = relief_heights_level(&painter->heights, level);
    level_survey out = {0};
    int counts[91] = {0};
    int total = 0;
    int width = terrain.grid.width;
    for (int j = 1; j < terrain.grid.height - 1; j += terrain.grid.height / SURVEY_SIDE + 1) {
        double cell[2];
        relief_field_row_cell(painter->field, j << level, cell);
        for (int i = 1; i < width - 1; i += width / SURVEY_SIDE + 1) {
            const float *at = (const float *)terrain.grid.values + (size_t)j * (size_t)width + i;
            double east = (at[1] - at[-1]) / ldexp(2 * cell[0] * metre, level);
            double north = (at[width] - at[-width]) / ldexp(2 * cell[1] * metre, level);
            double rise = sqrt(east * east + north * north);
            if (!(rise > 0) || !is_valid(painter->given, level, i, j))
                continue; /* A sea says nothing about the land. */
            out.rise += rise;
            out.bend += fabs(at[0] - 0.25 * ((double)at[1] + at[-1] + at[width] + at[-width]));
            counts[(int)relief_clampf(relief_slope_degrees((float)rise), 0, 90)]++;
            total++;
        }
    }
    return (level_survey){out.rise / fmax(total, 1), out.bend / metre / fmax(total, 1),
                          find_rank(counts, 90, total / 7)};
}

static double find_lofty(const relief_field *field, const relief_survey *survey)
{
    enum { BINS = 200 };
    int counts[BINS + 1] = {0};
    int total = 0;
    double span = survey->high - survey->low;
    for (int j = 0; span > 0 && j < field->height; j += field->height / SURVEY_SIDE + 1) {
        const float *row = relief_field_row(field, j);
        for (int i = 0; i < field->width; i += field->width / SURVEY_SIDE + 1) {
            bool land = !isnan(row[i]) && row[i] != survey->flat;
            counts[(int)fmin(fmax(BINS * (row[i] - survey->low) / span, 0), BINS)] += land;
            total += land;
        }
    }
    return survey->low + span * find_rank(counts, BINS, total / 25) / BINS;
}

static float highest_on_border(const relief_field *field)
{
    float highest = -INFINITY;
    for (int j = 0; j < field->height; j++) {
        const float *row = relief_field_row(field, j);
        int step = j == 0 || j == field->height - 1 ? 1 : field->width - 1;
        for (int i = 0; i < field->width; i += step)
            highest = relief_maxf(row[i], highest);
    }
    return highest;
}

/* The commonest height where the ground is level, by Boyer and Moore's majority vote. */
static double find_flat(const relief_field *field)
{
    float leader = NAN;
    int lead = 0;
    int total = 0;
    for (int j = 1; j < field->height; j += field->height / SURVEY_SIDE + 1) {
        const float *row = relief_field_row(field, j);
        for (int i = 1; i < field->width; i += field->width / SURVEY_SIDE + 1, total++) {
            if (row[i] != row[i - 1] || row[i] != row[i - field->width])
                continue;
            leader = lead > 0 ? leader : row[i];
            lead += row[i] == leader ? 1 : -1;
        }
    }
    return 100 * lead > total ? leader : NAN;
}

/* A flat elsewhere may as well be a salt pan or a plain, and so may one on a map with no place. */
static bool is_sea(const relief_field *field, double flat, double metre)
{
    bool real = field->place.step_x > 0 && fmin(field->cell_x, field->cell_y) >= 10;
    if (!real || !(fabs(flat) < SEA_LEVEL_MARGIN * metre))
        return false;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        if (field->heights[k] > flat)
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
    double flat = has_default_layers(look) ? find_flat(field) : NAN;
    return is_sea(field, flat, metre_of(look)) ? fmax(water, flat) : water;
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
        if (painter->heights.levels[k].values)
            levels[k] = survey_level(painter, k, metre);
        painter->steepening[k] =
            levels[k].rise > 0 ? (float)fmin(fmax(levels[0].rise / levels[k].rise, 1), 1.6) : 1;
    }
    painter->survey =
        (relief_survey){.metre = metre,
                        .low = painter->stats.min,
                        .high = painter->stats.max,
                        .extent = fmax(relief_field_extent_x(field), relief_field_extent_y(field)),
                        .steep = levels[0].steep,
                        .rim = painter->filled ? INFINITY : highest_on_border(field),
                        .flat = find_flat(field)};
    relief_survey *survey = &painter->survey;
    survey->lofty = find_lofty(painter->given, survey);
    double cell = fmin(field->cell_x, field->cell_y);
    survey->has_sea = is_sea(field, survey->flat, metre);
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
