#include "shading/rules.h"

#include <math.h>
#include <stdio.h>

static const float open_end = 1e30F;

/* Keeps a material's variety, about a new mean. An image is multiplied by the color. */
static void tint(relief_ground_material *material, relief_color color)
{
    const float wanted[3] = {color.r, color.g, color.b};
    for (int c = 0; c < 3; c++) {
        float scale =
            2 * relief_to_linear(wanted[c]) / (material->colors[0][c] + material->colors[1][c]);
        material->colors[0][c] *= scale;
        material->colors[1][c] *= scale;
    }
}

static relief_rule *add_layer(relief_rules *rules, const relief_layer *layer,
                              const relief_survey *survey)
{
    snprintf(rules->names[rules->layer_count], RELIEF_LAYER_NAME_SIZE, "%.31s", layer->name);
    relief_rule *rule = &rules->rules[rules->count++];
    *rule = (relief_rule){
        .layer = rules->layer_count++,
        .material = relief_ground_materials[layer->image ? RELIEF_MATERIAL_PLAIN : layer->material],
        .spread = open_end};
    if (layer->image)
        tint(&rule->material, (relief_color){1, 1, 1});
    if (!isnan(layer->color.r))
        tint(&rule->material, layer->color);

    /* A limit at the end of what there is would otherwise halve the cover there. */
    const double *given[LIMIT_COUNT] = {layer->height, layer->slope, layer->curvature};
    const double whole[LIMIT_COUNT][2] = {{survey->low, survey->high}, {0, 90}, {-1, 1}};
    const double softest[LIMIT_COUNT] = {0.14 * (survey->high - survey->low), 20, 0.7};
    for (int k = 0; k < LIMIT_COUNT; k++) {
        rule->limits[k].low =
            given[k][0] > whole[k][0] ? (float)fmin(given[k][0], open_end) : -open_end;
        rule->limits[k].high =
            given[k][1] < whole[k][1] ? (float)fmax(given[k][1], -open_end) : open_end;
        rule->limits[k].gain = (float)(1 / fmax(layer->softness * softest[k], 1e-4));
        rule->limits[k].drift[rule->layer % 2 ? INPUT_PATCHES : INPUT_MOTTLE] = 0.3F;
        rule->limits[k].drift[rule->layer % 2 ? INPUT_MOTTLE : INPUT_PATCHES] = -0.2F;
    }
    return rule;
}

/* Sets a limit. `width` is that of its edge, and each of `shifts` moves the edge outward by so much
 * for one unit of its mask input, all in the limit's own units. */
static void limit(relief_rule *rule, int which, double low, double high, double width,
                  const double *shifts)
{
    rule->limits[which].low = (float)low;
    rule->limits[which].high = (float)high;
    rule->limits[which].gain = (float)(1 / width);
    for (int k = 0; k < INPUT_COUNT; k++)
        rule->limits[which].drift[k] = (float)(shifts[k] / width);
}

#define SHIFTS(...) ((const double[INPUT_COUNT]){__VA_ARGS__})

static relief_rule *add_material(relief_rules *rules, const char *name, const relief_survey *survey)
{
    relief_layer layer = relief_layer_defaults(name);
    return add_layer(rules, &layer, survey);
}

/* Woods are a part of the grass layer: a darker, rougher green on the lower slopes. */
static void add_woods(relief_rules *rules, double shore, const relief_survey *survey)
{
    relief_rule *woods = &rules->rules[rules->count++];
    *woods = rules->rules[0];
    woods->material = relief_ground_materials[MATERIAL_WOODS];
    woods->spread =
        (float)(-2.5 - 6 * fmax(1 - survey->extent / 1200, 0)); /* None fits on a knoll. */
    const float scatter[INPUT_COUNT] = {
        [INPUT_PATCHES] = 2.2F, [INPUT_MOTTLE] = -1.0F,  [INPUT_RIDGE] = -3.0F,
        [INPUT_ALPINE] = -16,   [INPUT_NORTHERN] = 3.5F, [INPUT_STEEP] = 5};
    for (int k = 0; k < INPUT_COUNT; k++)
        woods->scatter[k] = scatter[k];
    if (!isnan(shore))
        limit(woods, LIMIT_HEIGHT, shore + 1.2 * rules->depth_unit, open_end,
              0.4 * rules->depth_unit, SHIFTS([INPUT_MOTTLE] = 0.2 * rules->depth_unit));
}

/* Without water, a sea is a blue flat, so that its coast still shows. It is part of the soil. */
static void add_dry_sea(relief_rules *rules, const relief_survey *survey)
{
    relief_rule *sea = &rules->rules[rules->count];
    *sea = rules->rules[rules->count - 1];
    rules->count++;
    sea->material = relief_ground_materials[MATERIAL_DRY_SEA];
    limit(sea, LIMIT_SLOPE, -open_end, open_end, 1, SHIFTS(0));
    limit(sea, LIMIT_HEIGHT, -open_end, survey->flat + 0.5 * survey->metre, 0.6 * survey->metre,
          SHIFTS(0));
}

static void add_natural(relief_rules *rules, double water, const relief_survey *survey)
{
    /* Coarse samples flatten cliffs and game maps overstate them, so rock follows the terrain. */
    double cliff = fmin(fmax(survey->steep + 7, 33), 52);
    double belt = rules->snow_line - rules->tree_line;

    add_material(rules, "grass", survey);
    add_woods(rules, water, survey);
    limit(add_material(rules, "soil", survey), LIMIT_SLOPE, cliff - 3, open_end, 8,
          SHIFTS([INPUT_PATCHES] = -2.5, [INPUT_MOTTLE] = -3, [INPUT_RIDGE] = 2,
                 [INPUT_ALPINE] = cliff * 0.5, [INPUT_NORTHERN] = -4));
    if (survey->has_sea && !(water >= survey->flat))
        add_dry_sea(rules, survey);
    limit(add_material(rules, "rock", survey), LIMIT_SLOPE, cliff, open_end, 4,
          SHIFTS([INPUT_MOTTLE] = 4, [INPUT_RIDGE] = 8, [INPUT_ALPINE] = cliff * 0.4));

    relief_rule *snow = add_material(rules, "snow", survey);
    limit(snow, LIMIT_HEIGHT, rules->snow_line, open_end, 0.05 * belt,
          SHIFTS([INPUT_PATCHES] = 0.03 * belt, [INPUT_MOTTLE] = -0.05 * belt,
                 [INPUT_RIDGE] = -0.55 * belt, [INPUT_NORTHERN] = 0.4 * belt));
    limit(snow, LIMIT_SLOPE, -open_end, cliff - 5, 4,
          SHIFTS([INPUT_MOTTLE] = -3, [INPUT_RIDGE] = -10, [INPUT_ALPINE] = 7));
    if (isnan(water))
        return;

    relief_rule *sand = add_material(rules, "sand", survey);
    double beach = 0.55 * rules->depth_unit;
    limit(sand, LIMIT_HEIGHT, -open_end, water + beach, 0.5 * beach,
          SHIFTS([INPUT_PATCHES] = -0.2 * beach, [INPUT_MOTTLE] = 0.12 * beach));
    limit(sand, LIMIT_SLOPE, -open_end, 26, 8, SHIFTS([INPUT_MOTTLE] = 2));
}

static void add_bands(relief_rules *rules, const relief_look *look, const relief_survey *survey)
{
    add_material(rules, "grass", survey)->material = relief_ground_materials[MATERIAL_GREEN_BAND];
    const struct {
        const char *name;
        relief_color color;
        double share, top;
    } bands[] = {{"rock", {0.74F, 0.66F, 0.40F}, look->rock, look->snow + look->rock},
                 {"snow", {0.98F, 0.98F, 0.98F}, look->snow, look->snow}};
    double span = survey->high - survey->low;
    for (int k = 0; k < 2; k++) {
        relief_layer layer = relief_layer_defaults(bands[k].name);
        layer.material = RELIEF_MATERIAL_PLAIN;
        layer.color = bands[k].color;
        layer.softness = 0.03;
        layer.height[0] = bands[k].top >= 1                ? NAN
                          : bands[k].share > 0 && span > 0 ? survey->high - bands[k].top * span
                                                           : open_end;
        add_layer(rules, &layer, survey);
    }
}

/* Clouds at every fourth octave, from a copy as large as the map down. Each is `falloff` times as
 * strong as the one above. Lengths above `broadest` metres count less. */
int relief_noise_octaves(int input, double unit, const relief_survey *survey,
                         relief_noise_octave octaves[MOST_NOISE_OCTAVES])
{
    double broadest = input == INPUT_PATCHES ? 2500 : 800;
    float falloff = input == INPUT_PATCHES ? 0.3F : 0.55F;
    double texel = unit;
    while (texel * 256 * (1 + 3 * input) < survey->extent)
        texel *= 2;
    float strength = 0.85F / PATTERN_SPREAD;
    int count = 0;
    for (; count < MOST_NOISE_OCTAVES && strength >= 0.04F / PATTERN_SPREAD; count++) {
        bool broad = texel * 32 > broadest;
        octaves[count] =
            (relief_noise_octave){texel, 4 * input + count, broad ? 0.55F * strength : strength};
        strength *= broad ? 1 : falloff;
        texel /= 16;
    }
    return count;
}

void relief_rules_fit(relief_rules *rules, const relief_look *look, const relief_survey *survey)
{
    double base = fmin(fmax(survey->low, look->water), survey->high);
    double metre = survey->metre;
    double span = (survey->high - base) / metre;
    /* Snow lies on the top of a range, but not on a hill, and on all of a range that is high. */
    double snow =
        fmin(fmax(0.75 * span - 40, 350), fmax(2600 - base / metre, fmax(0.45 * span, 350)));
    /* One tall peak must not leave the rest of a range bare. */
    snow = metre * fmin(snow, fmax((survey->lofty - base) / metre, 1400));
    double whole = (survey->high - survey->low) / metre;
    double depth_unit = metre * fmax(fmin(0.22 * sqrt(whole), whole / 30), 1e-3);
    *rules = (relief_rules){.tree_line = (float)(base + 0.6 * snow),
                            .snow_line = (float)(base + snow),
                            .depth_unit = (float)depth_unit};
    rules->per_belt = 1 / relief_maxf(rules->snow_line - rules->tree_line, (float)metre);

    if (look->colors == RELIEF_COLORS_BANDS)
        add_bands(rules, look, survey);
    else if (look->colors != RELIEF_COLORS_NATURAL)
        add_material(rules, "plain", survey);
    else if (look->layer_count > 0)
        for (int k = 0; k < look->layer_count; k++)
            add_layer(rules, &look->layers[k], survey);
    else if (!look->splats[0] && !look->splats[1])
        add_natural(rules, look->water, survey);
    else
        for (int k = 0; k < (look->splats[1] ? 5 : 4); k++)
            add_material(rules, (const char *[]){"grass", "soil", "rock", "snow", "sand"}[k],
                         survey);
}

bool relief_rules_add_dry_sand(relief_rules *rules, const relief_look *look,
                               const relief_survey *survey)
{
    bool lacking = look->colors == RELIEF_COLORS_NATURAL && look->layer_count == 0 &&
                   rules->layer_count == RELIEF_MATERIAL_SAND;
    if (lacking)
        add_material(rules, "sand", survey)->spread = -1;
    return lacking;
}
