/* The generated materials. Detail octaves lie three octaves apart, so that one of them is always
 * near the scale of a pixel, from a walker's feet to the air. */
#include "shading/rules.h"

/* clang-format off */
const relief_ground_material relief_ground_materials[MATERIAL_COUNT] = {
    [RELIEF_MATERIAL_GRASS] = {
        .colors = {{0.052F, 0.116F, 0.022F}, {0.172F, 0.175F, 0.058F}},
        .variety = {[INPUT_PATCHES] = -0.08F, [INPUT_MOTTLE] = 0.07F, [INPUT_RIDGE] = 0.36F,
                    [INPUT_ALPINE] = 0.4F, [INPUT_NORTHERN] = -0.3F},
        .mottle = 0.04F,
        .details = {{PATTERN_BLADES, 0, 0.34F, 0.12F, 0.15F},
                  {PATTERN_TUFTS, 2, 0.15F, -0.08F, 0.3F},
                  {PATTERN_TUFTS, 4, 0.1F, -0.05F, 0.25F},
                  {PATTERN_CLOUDS, 6, 0.045F, 0.09F, 0.25F},
                  {PATTERN_TUFTS, 8, -0.055F, -0.06F, 0.2F}}},
    [RELIEF_MATERIAL_SOIL] = {
        .colors = {{0.112F, 0.090F, 0.052F}, {0.190F, 0.175F, 0.135F}},
        .variety = {[INPUT_PATCHES] = 0.1F, [INPUT_ALPINE] = 0.4F},
        .mottle = 0.06F,
        .details = {{PATTERN_CROWNS, -1, 0.2F, 0.05F, 0.7F},
                  {PATTERN_STONES, 0, 0.08F, 0.18F, 1.2F},
                  {PATTERN_STONES, 3, 0.09F, 0.16F, 1.0F},
                  {PATTERN_STONES, 6, 0.09F, 0.1F, 0.5F},
                  {PATTERN_CRAGS, 9, 0.08F, 0.05F, 0.8F}}},
    [RELIEF_MATERIAL_ROCK] = {
        .colors = {{0.105F, 0.112F, 0.118F}, {0.225F, 0.198F, 0.155F}},
        .variety = {[INPUT_PATCHES] = 0.18F, [INPUT_RIDGE] = 0.35F},
        .mottle = 0.07F,
        .details = {{PATTERN_CRAGS, 0, 0.12F, 0.08F, 0.9F},
                  {PATTERN_CRAGS, 3, 0.17F, 0.12F, 1.2F},
                  {PATTERN_CRAGS, 6, 0.15F, 0.1F, 1.1F},
                  {PATTERN_CRAGS, 9, 0.12F, 0.08F, 1.0F},
                  {PATTERN_CRAGS, 12, 0.09F, 0.1F, 0.9F}}},
    [RELIEF_MATERIAL_SNOW] = {
        .colors = {{0.62F, 0.68F, 0.77F}, {0.73F, 0.75F, 0.79F}},
        .variety = {[INPUT_MOTTLE] = 0.15F},
        .details = {{PATTERN_CLOUDS, 0, 0.04F, 0, 0.3F},
                  {PATTERN_CRAGS, 3, 0.025F, 0, 0.6F},
                  {PATTERN_RIPPLES, 5, 0.02F, 0, 0.22F},
                  {PATTERN_CRAGS, 9, -0.01F, 0, 0.25F}}},
    [RELIEF_MATERIAL_SAND] = {
        .colors = {{0.42F, 0.36F, 0.20F}, {0.54F, 0.50F, 0.33F}},
        .variety = {[INPUT_MOTTLE] = 0.15F},
        .mottle = 0.02F,
        .details = {{PATTERN_STONES, -1, 0.09F, 0, 0.25F},
                  {PATTERN_RIPPLES, 1, 0.02F, 0.05F, 0.25F},
                  {PATTERN_CLOUDS, 4, 0.03F, 0.08F, 0.2F}}},
    [RELIEF_MATERIAL_PLAIN] = {.colors = {{0.45F, 0.45F, 0.45F}, {0.45F, 0.45F, 0.45F}}},
    [MATERIAL_WOODS] = {
        .colors = {{0.027F, 0.063F, 0.021F}, {0.074F, 0.110F, 0.028F}},
        .variety = {[INPUT_MOTTLE] = 0.18F, [INPUT_ALPINE] = -0.5F, [INPUT_NORTHERN] = -0.3F},
        .mottle = 0.04F,
        .details = {{PATTERN_BLADES, 1, 0.36F, 0.16F, 0.25F},
                  {PATTERN_TUFTS, 4, 0.22F, 0.16F, 0.7F},
                  {PATTERN_CROWNS, 7, 0.26F, 0.12F, 1.0F},
                  {PATTERN_CROWNS, 9, 0.08F, 0.1F, 0.4F}}},
    [MATERIAL_DRY_SEA] = {
        .colors = {{0.040F, 0.115F, 0.195F}, {0.055F, 0.135F, 0.205F}},
        .variety = {[INPUT_MOTTLE] = 0.2F},
        .details = {{PATTERN_RIPPLES, 1, 0.04F, 0.05F, 0.25F}, {PATTERN_CLOUDS, 4, 0.05F, 0.1F, 0.1F}}},
    [MATERIAL_GREEN_BAND] = {
        .colors = {{0.035F, 0.150F, 0.025F}, {0.130F, 0.340F, 0.060F}},
        .variety = {[INPUT_MOTTLE] = 0.18F},
        .details = {{PATTERN_CLOUDS, 1, 0.08F, 0.1F, 0}, {PATTERN_CLOUDS, 5, 0.08F, 0.1F, 0}}},
};
/* clang-format on */
