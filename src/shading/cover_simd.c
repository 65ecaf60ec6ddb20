/* Where each layer lies. */
#include "shading/canvas.h"

#include <relief/vec3.h>

#include <string.h>

/* On a cliff the bumps of the inner points depend on the slopes of the outermost, so those must be
 * what the next patch finds. The heights beyond come from two patches set a point askew. */
static void mend_edges(const relief_painter *painter, relief_canvas *canvas)
{
    enum { LAST = PATCH_SIDE - 1 };
    const relief_patch patch = canvas->patch;
    const float *height = canvas->height;
    float per_x = (float)(0.5 / patch.step_x);
    float per_y = (float)(0.5 / patch.step_y);
    for (int far = 0; far < 2; far++) {
        int out = far ? 1 : -1;
        relief_patch askew = {patch.x + out * patch.step_x, patch.y + out * patch.step_y,
                              patch.step_x, patch.step_y};
        float *beyond = canvas->spare[0];
        RELIEF_KERNEL(relief_mipmap_sample)
        (&painter->heights, &askew, canvas->base, &canvas->window, beyond);
        for (int k = 1; k < LAST; k++) {
            int side = k * PATCH_SIDE + far * LAST;
            int end = far * LAST * PATCH_SIDE + k;
            canvas->east[side] =
                (float)out * per_x * (beyond[side - out * PATCH_SIDE] - height[side - out]);
            canvas->north[end] =
                (float)out * per_y * (beyond[end - out] - height[end - out * PATCH_SIDE]);
            canvas->east[end] = per_x * (height[end + 1] - height[end - 1]);
        }
    }
}

/* From slopes over the field's one cell to slopes over each row's own. */
static void use_row_cells(const relief_field *field, relief_canvas *canvas)
{
    for (size_t row = 0; row < PATCH_SIDE; row++) {
        double y = canvas->patch.y + (double)row * canvas->patch.step_y;
        double cell[2];
        relief_field_row_cell(field, y / field->cell_y, cell);
        float across = (float)(field->cell_x / cell[0]);
        float along = (float)(field->cell_y / cell[1]);
        FOR_LANES (k, PATCH_SIDE) {
            canvas->east[row * PATCH_SIDE + k] *= across;
            canvas->north[row * PATCH_SIDE + k] *= along;
        }
    }
}

bool RELIEF_KERNEL(relief_canvas_lay)(const relief_painter *painter, const relief_patch *patch,
                                      relief_canvas *canvas)
{
    const relief_field *field = painter->field;
    canvas->patch = *patch;
    int i = (int)fmin(fmax(patch->x / field->cell_x, 0), field->width - 1);
    int j = (int)fmin(fmax(patch->y / field->cell_y, 0), field->height - 1);
    canvas->base = relief_grid_float(painter->heights.levels, i, j);
    relief_canvas_sample(canvas, &painter->heights, canvas->base, canvas->height);
    relief_canvas_slopes(canvas, canvas->height, canvas->east, canvas->north);
    float abyss =
        (float)(painter->look.water - canvas->base) - OPAQUE_DEPTH * painter->rules.depth_unit;
    int shows = 0;
    int steep = 0;
    for (int k = 0; k < PATCH_AREA; k++) {
        shows |= !(canvas->height[k] < abyss);
        steep |= canvas->east[k] * canvas->east[k] + canvas->north[k] * canvas->north[k] > 0.5F;
    }
    if (steep)
        mend_edges(painter, canvas);
    if (field->place.scale.north > field->place.scale.south)
        use_row_cells(field, canvas);
    return shows;
}

void RELIEF_KERNEL(relief_canvas_curvature)(const relief_painter *painter, relief_canvas *canvas)
{
    float *ridge = canvas->mask_inputs[INPUT_RIDGE];
    float *blurred = canvas->spare[0];
    memset(ridge, 0, sizeof(relief_plane));
    for (int scale = 0; scale < CURVATURE_SCALES; scale++) {
        relief_canvas_blur(canvas, &painter->heights, relief_curvature_levels[scale], canvas->base,
                           blurred);
        float gain = painter->curvature_gains[scale];
        FOR_POINTS (k)
            ridge[k] += gain * (canvas->height[k] - blurred[k]);
    }
    FOR_POINTS (k)
        ridge[k] /= 1 + fabsf(ridge[k]);
}

static void find_noise(const relief_painter *painter, relief_canvas *canvas, int input)
{
    float *out = canvas->mask_inputs[input];
    float *clouds = canvas->spare[0];
    memset(out, 0, sizeof(relief_plane));
    relief_noise_octave octaves[MOST_NOISE_OCTAVES];
    int count = relief_noise_octaves(input, painter->unit, &painter->survey, octaves);
    for (const relief_noise_octave *octave = octaves; octave < octaves + count; octave++) {
        if (!relief_noise_shows((float)(octave->texel / relief_canvas_step(canvas))))
            break;
        relief_mipmap laid =
            relief_painter_pattern(painter, PATTERN_CLOUDS, octave->texel, octave->seed);
        relief_canvas_sample(canvas, &laid, PATTERN_MEAN, clouds);
        float weight = octave->weight;
        FOR_POINTS (k)
            out[k] += weight * clouds[k];
    }
}

static void find_mask_inputs(const relief_painter *painter, relief_canvas *canvas)
{
    RELIEF_KERNEL(relief_canvas_curvature)(painter, canvas);
    find_noise(painter, canvas, INPUT_PATCHES);
    find_noise(painter, canvas, INPUT_MOTTLE);

    double cells =
        relief_canvas_step(canvas) / fmin(painter->field->cell_x, painter->field->cell_y);
    int level = relief_clampi(ilogb(cells * 1.33), 0, painter->heights.level_count - 1);
    float steepening = painter->steepening[level] * painter->slope_gain;
    float metre = (float)painter->survey.metre;
    relief_vec3 pole = relief_vec3_from_angles(painter->field->place.north, 0);
    float pole_x = (float)pole.x / metre;
    float pole_y = (float)pole.y / metre;
    float tree_line = painter->rules.tree_line - canvas->base;
    float per_belt = painter->rules.per_belt;
    FOR_POINTS (k) {
        float rise = sqrtf(canvas->east[k] * canvas->east[k] + canvas->north[k] * canvas->north[k]);
        canvas->slope[k] = relief_slope_degrees(rise * steepening);
        canvas->mask_inputs[INPUT_STEEP][k] = relief_steep_input(canvas->slope[k]);
        float poleward = canvas->east[k] * pole_x + canvas->north[k] * pole_y;
        canvas->mask_inputs[INPUT_NORTHERN][k] = relief_northern_input(poleward);
        canvas->mask_inputs[INPUT_ALPINE][k] =
            relief_alpine_input(canvas->height[k] - tree_line, per_belt);
    }
}

static void apply_rule(const relief_rule *rule, relief_canvas *canvas, float *restrict cover)
{
    const float *values[LIMIT_COUNT] = {canvas->height, canvas->slope,
                                        canvas->mask_inputs[INPUT_RIDGE]};
    relief_rule own = *rule;
    if (relief_is_open(own.spread))
        FOR_POINTS (k)
            cover[k] = 1;
    else
        FOR_POINTS (k)
            cover[k] = relief_canvas_weigh_inputs(canvas, own.scatter, own.spread, k);
    for (int which = 0; which < LIMIT_COUNT; which++) {
        float zero = which == LIMIT_HEIGHT ? canvas->base : 0;
        float low = own.limits[which].low - zero;
        float high = own.limits[which].high - zero;
        if (relief_is_open(-low) && relief_is_open(high))
            continue;
        const float *value = values[which];
        FOR_POINTS (k) {
            float margin = relief_limit_margin(value[k], low, high, own.limits[which].gain);
            cover[k] = relief_minf(
                cover[k], relief_canvas_weigh_inputs(canvas, own.limits[which].drift, margin, k));
        }
    }
    FOR_POINTS (k)
        cover[k] = relief_margin_cover(cover[k]);
}

static void apply_splat(const relief_channels *splat, int channel, relief_canvas *canvas,
                        float *restrict total, float *restrict cover)
{
    memset(cover, 0, sizeof(relief_plane));
    if (!splat->mipmaps[channel].level_count)
        return;
    bool inverted = channel == 0 && splat->source.channels < 3;
    relief_canvas_sample(canvas, &splat->mipmaps[channel], inverted ? 255 : 0, cover);
    FOR_POINTS (k) {
        cover[k] = fabsf(cover[k]);
        total[k] += cover[k];
        cover[k] = relief_weight_cover(cover[k], total[k]);
    }
}

/* Sets the weight that each rule draws, and returns false if there is none. A rule's plane is left
 * alone if it has no paint. */
static bool sample_paint(const relief_painter *painter, relief_canvas *canvas, bool *painted)
{
    const relief_rules *rules = &painter->rules;
    bool any = false;
    for (int r = 0; r < rules->count; r++) {
        int layer = rules->rules[r].layer;
        const relief_mipmap *mipmap = &painter->paint.layers[layer];
        bool first = r == 0 || rules->rules[r - 1].layer != layer;
        painted[r] = first && mipmap->level_count;
        if (!painted[r])
            continue;
        any = true;
        float *paint = canvas->spare[r];
        relief_canvas_sample(canvas, mipmap, 0, paint);
        FOR_POINTS (k)
            paint[k] = relief_paint_weight(paint[k]);
    }
    return any;
}

static void apply_paint(const relief_painter *painter, relief_canvas *canvas)
{
    _Static_assert(sizeof canvas->spare == sizeof canvas->covers, "each rule has a spare plane");
    static const float none[PATCH_SIDE];
    bool painted[RELIEF_MAX_LAYERS];
    if (!sample_paint(painter, canvas, painted))
        return;
    for (size_t row = 0; row < PATCH_AREA; row += PATCH_SIDE) {
        float so_far[PATCH_SIDE] = {0};
        float unpainted[PATCH_SIDE];
        float showing[PATCH_SIDE];
        for (int r = 0; r < painter->rules.count; r++) {
            const float *paint = painted[r] ? canvas->spare[r] + row : none;
            FOR_LANES (k, PATCH_SIDE)
                so_far[k] += paint[k];
        }
        FOR_LANES (k, PATCH_SIDE) {
            unpainted[k] = 1 - so_far[k];
            showing[k] = 1;
        }
        for (int r = painter->rules.count - 1; r > 0; r--) {
            const float *paint = painted[r] ? canvas->spare[r] + row : none;
            float *cover = canvas->covers[r] + row;
            FOR_LANES (k, PATCH_SIDE) {
                float own = cover[k];
                float all = relief_maxf(so_far[k], paint[k]);
                float mixed = relief_painted_cover(own, showing[k], unpainted[k], paint[k], all);
                cover[k] = unpainted[k] < 1 ? mixed : own;
                showing[k] *= 1 - own;
                so_far[k] -= paint[k];
            }
        }
    }
}

static void find_present_rules(const relief_painter *painter, relief_canvas *canvas)
{
    for (int r = 0; r < painter->rules.count; r++) {
        const float *cover = canvas->covers[r];
        int some = 0;
        int lacking = 0;
        for (int k = 0; k < PATCH_AREA; k++) {
            some |= cover[k] > 0;
            lacking |= cover[k] < 1;
        }
        canvas->present[r] = some;
        canvas->first_rule = lacking ? canvas->first_rule : r;
    }
}

void RELIEF_KERNEL(relief_canvas_cover)(const relief_painter *painter, relief_canvas *canvas)
{
    find_mask_inputs(painter, canvas);

    bool splatted = painter->splats[0].source.pixels || painter->splats[1].source.pixels;
    float *total = canvas->spare[1];
    memset(total, 0, sizeof(relief_plane));
    for (int r = 0; r < painter->rules.count; r++) {
        float *cover = canvas->covers[r];
        if (splatted)
            apply_splat(&painter->splats[r / 4], r % 4, canvas, total, cover);
        else if (r > 0)
            apply_rule(&painter->rules.rules[r], canvas, cover);
        if (r == 0) {
            FOR_POINTS (k)
                cover[k] = 1;
        } else if (painter->masks[r].source.pixels) {
            relief_canvas_sample(canvas, painter->masks[r].mipmaps, 0, canvas->spare[0]);
            FOR_POINTS (k)
                cover[k] *= relief_saturate(canvas->spare[0][k] / 255);
        }
    }
    const relief_patch *patch = &canvas->patch;
    canvas->painted = relief_painter_is_painted(painter, patch->x, patch->y,
                                                patch->x + PATCH_SIDE * patch->step_x,
                                                patch->y + PATCH_SIDE * patch->step_y);
    if (canvas->painted)
        apply_paint(painter, canvas);
    find_present_rules(painter, canvas);
}

/* Rounding what shows of each layer and all below it, not each weight, makes the sum exact. */
void RELIEF_KERNEL(relief_canvas_weigh)(const relief_painter *painter, const relief_canvas *canvas,
                                        int row, uint8_t weights[][PATCH_INNER])
{
    const relief_rules *rules = &painter->rules;
    float showing[PATCH_INNER];
    memset(weights, 0, RELIEF_MAX_LAYERS * sizeof *weights);
    for (int i = 0; i < PATCH_INNER; i++)
        showing[i] = 255;
    for (int r = rules->count - 1; r >= 0; r--) {
        const float *cover = canvas->covers[r] + (size_t)(row + 1) * PATCH_SIDE + 1;
        uint8_t *weight = weights[rules->rules[r].layer];
        FOR_LANES (i, PATCH_INNER) {
            float below = showing[i] * (1 - cover[i]);
            weight[i] += (int)(showing[i] + 0.5F) - (int)(below + 0.5F);
            showing[i] = below;
        }
    }
}
