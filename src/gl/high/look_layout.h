/* The uniform block as it lies in memory. shaders/look_block.glsl says what each member is. */
#ifndef RELIEF_GL_HIGH_LOOK_LAYOUT_H
#define RELIEF_GL_HIGH_LOOK_LAYOUT_H

#include "shading/ground_painter.h"
#include "shading/placing.h"

enum { RIPPLE_OCTAVES = 3, ROW_KNOTS = 33 };

typedef struct relief_laid_data {
    float phase[3], layer, copies[2], source_texel, texels_a_metre;
} relief_laid_data;

typedef struct relief_margin_data {
    float weights[INPUT_COUNT], low, high;
} relief_margin_data;

typedef struct relief_detail_data {
    relief_laid_data place;
    float amounts[4];
} relief_detail_data;

typedef struct relief_material_data {
    float first[3], mottle, second[3], last_texel;
    relief_margin_data variety;
    float texels[MOST_DETAIL_OCTAVES - 1];
    relief_detail_data details[MOST_DETAIL_OCTAVES];
} relief_material_data;

typedef struct relief_rule_data {
    relief_margin_data limits[LIMIT_COUNT], scatter;
    float gains[LIMIT_COUNT], spread;
} relief_rule_data;

typedef struct relief_look_data {
    relief_material_data materials[RELIEF_MAX_LAYERS];
    relief_rule_data rules[RELIEF_MAX_LAYERS];
    relief_detail_data noises[NOISE_INPUTS][MOST_NOISE_OCTAVES];
    relief_laid_data ripples[RIPPLE_OCTAVES];
    float steepening[MIPMAP_LEVELS][4], row_scales[ROW_KNOTS][4];
    float tree_line, per_belt, pole[2];
    float water, depth_unit, shore_reach, island;
    float sea[3], emphasis, blend_color[4];
} relief_look_data;

#endif
