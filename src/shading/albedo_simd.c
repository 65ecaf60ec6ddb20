/* The ground's own color and bumps, layer over layer. Steep ground also takes its textures from the
 * sides: Geiss, "Generating Complex Procedural Terrains Using the GPU" (GPU Gems 3, 2007). */
#include "shading/canvas.h"

#include <string.h>

/* A layer's planes, among the canvas's spare ones. */
enum { SAMPLE, TONE, HUE, BUMP, RED, GREEN, BLUE, OTHER };

static void find_sides(relief_canvas *canvas)
{
    canvas->any_steep = false;
    for (int row = 0; row < PATCH_SIDE; row++) {
        int along_y = 0;
        int along_x = 0;
        for (int k = row * PATCH_SIDE; k < (row + 1) * PATCH_SIDE; k++) {
            float north = canvas->north[k] * canvas->north[k];
            float both = north + canvas->east[k] * canvas->east[k];
            float steep = relief_side_share(both);
            float facing = relief_side_facing(north, both);
            canvas->sides[0][k] = steep * facing;
            canvas->sides[1][k] = steep * (1 - facing);
            along_y |= canvas->sides[0][k] > 0;
            along_x |= canvas->sides[1][k] > 0;
        }
        canvas->steep[0][row] = along_y;
        canvas->steep[1][row] = along_x;
        canvas->any_steep |= along_x | along_y;
    }
}

/* Samples a repeating mipmap from above, and from the sides where the ground is steep. */
static void project(relief_canvas *canvas, const relief_mipmap *mipmap, float zero, float *out)
{
    relief_canvas_sample(canvas, mipmap, zero, out);
    if (!canvas->any_steep)
        return;
    FOR_POINTS (k)
        out[k] *= 1 - canvas->sides[0][k] - canvas->sides[1][k];
    const relief_patch *patch = &canvas->patch;
    for (int side = 0; side < 2; side++) {
        double step = side ? patch->step_y : patch->step_x;
        relief_wall wall = {side,
                            {side ? patch->y : patch->x, canvas->base, step, step},
                            canvas->height,
                            canvas->sides[side],
                            canvas->steep[side]};
        RELIEF_KERNEL(relief_mipmap_project)(mipmap, &wall, zero, out);
    }
}

/* Adds a detail octave to the layer's tone, hue and bump. */
static void add_detail_octave(const relief_painter *painter, const relief_detail_octave *detail,
                              int seed, relief_canvas *canvas)
{
    double texel = ldexp(painter->unit, detail->octave);
    float zoom = (float)(texel / relief_canvas_step(canvas));
    float weight = relief_detail_weight(zoom);
    if (weight <= 0)
        return;
    relief_mipmap laid = relief_painter_pattern(painter, detail->pattern, texel, seed);
    float *sample = canvas->spare[SAMPLE];
    project(canvas, &laid, PATTERN_MEAN, sample);
    float bump = detail->bump * weight * relief_detail_bump(zoom) *
                 (float)relief_bump_texel(texel, painter->field->cell_x, painter->field->cell_y);
    float tone = detail->tone * weight;
    float hue = detail->hue * weight;
    FOR_POINTS (k) {
        canvas->spare[TONE][k] += tone * sample[k];
        canvas->spare[HUE][k] += hue * sample[k];
        canvas->spare[BUMP][k] += bump * sample[k];
    }
}

static void lay_image(const relief_painter *painter, int rule, relief_canvas *canvas)
{
    double size = painter->look.layers[rule].tile_size;
    float disguise = relief_image_disguise((float)(painter->survey.extent / size));
    float fading = relief_image_fading(disguise, (float)(size / relief_canvas_step(canvas)));
    relief_mipmap blotches =
        relief_painter_pattern(painter, PATTERN_CLOUDS, size / BLOTCH_TEXELS, rule);
    float *turn = canvas->spare[HUE];
    relief_canvas_sample(canvas, &blotches, PATTERN_MEAN, turn);
    for (int c = 0; c < 3; c++) {
        relief_mipmap laid = painter->images[rule].mipmaps[c];
        float mean = relief_mipmap_mean(&laid);
        float *out = canvas->spare[RED + c];
        float *other = canvas->spare[OTHER];
        laid.step_x = laid.step_y = size / laid.levels[0].width;
        project(canvas, &laid, mean, out);
        laid.step_x = laid.step_y *= SECOND_COPY_SIZE;
        project(canvas, &laid, mean, other);
        float tint = painter->rules.rules[rule].material.colors[0][c];
        FOR_POINTS (k)
            out[k] =
                tint * relief_image_color(mean, out[k], other[k], turn[k] * (1.0F / PATTERN_SPREAD),
                                          canvas->mask_inputs[INPUT_MOTTLE][k], disguise, fading);
    }
}

static void lay_material(const relief_painter *painter, int rule, relief_canvas *canvas)
{
    const relief_ground_material material = painter->rules.rules[rule].material;
    for (int k = 0; k < MOST_DETAIL_OCTAVES && material.details[k].tone != 0; k++)
        add_detail_octave(painter, &material.details[k], relief_detail_seed(rule, k), canvas);
    FOR_POINTS (k) {
        float hue = relief_canvas_weigh_inputs(canvas, material.variety, canvas->spare[HUE][k], k);
        float tone =
            canvas->spare[TONE][k] + material.mottle * canvas->mask_inputs[INPUT_MOTTLE][k];
        for (int c = 0; c < 3; c++)
            canvas->spare[RED + c][k] =
                relief_material_color(material.colors[0][c], material.colors[1][c], hue, tone);
    }
}

static void lay_painted_color(const relief_painter *painter, relief_canvas *canvas)
{
    float *alpha = canvas->spare[OTHER];
    float *paint = canvas->spare[SAMPLE];
    relief_canvas_sample(canvas, &painter->paint.color[3], 0, alpha);
    for (int c = 0; c < 3; c++) {
        float *color = canvas->color[c];
        relief_canvas_sample(canvas, &painter->paint.color[c], 0, paint);
        FOR_POINTS (k) {
            float mixed = relief_painted_color(color[k], paint[k], alpha[k], canvas->tone[k]);
            color[k] = alpha[k] > 0 ? mixed : color[k];
        }
    }
}

void RELIEF_KERNEL(relief_canvas_albedo)(const relief_painter *painter, relief_canvas *canvas)
{
    find_sides(canvas);
    for (int rule = canvas->first_rule; rule < painter->rules.count; rule++) {
        if (!canvas->present[rule])
            continue;
        memset(canvas->spare[TONE], 0, 3 * sizeof(relief_plane));
        if (painter->images[rule].source.pixels)
            lay_image(painter, rule, canvas);
        else
            lay_material(painter, rule, canvas);
        float *east = canvas->spare[SAMPLE];
        float *north = canvas->spare[HUE];
        relief_canvas_slopes(canvas, canvas->spare[BUMP], east, north);

        FOR_POINTS (k) {
            float rough = relief_roughness(canvas->mask_inputs[INPUT_RIDGE][k],
                                           canvas->mask_inputs[INPUT_MOTTLE][k]);
            east[k] *= rough;
            north[k] *= rough;
        }

        if (rule == canvas->first_rule) {
            memcpy(canvas->color, canvas->spare[RED], sizeof canvas->color);
            memcpy(canvas->tone, canvas->spare[TONE], sizeof canvas->tone);
            memcpy(canvas->bump_east, east, sizeof canvas->bump_east);
            memcpy(canvas->bump_north, north, sizeof canvas->bump_north);
            continue;
        }
        FOR_POINTS (k) {
            float lead = canvas->spare[TONE][k] - canvas->tone[k];
            float cover = relief_height_blend(canvas->covers[rule][k], lead);
            for (int c = 0; c < 3; c++)
                canvas->color[c][k] =
                    relief_mixf(canvas->color[c][k], canvas->spare[RED + c][k], cover);
            canvas->tone[k] += lead * cover;
            canvas->bump_east[k] = relief_mixf(canvas->bump_east[k], east[k], cover);
            canvas->bump_north[k] = relief_mixf(canvas->bump_north[k], north[k], cover);
        }
    }
    if (canvas->painted && painter->paint.color[3].level_count)
        lay_painted_color(painter, canvas);
}
