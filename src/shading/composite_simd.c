/* From the ground's own color to pixels: light, the draped texture and water, in linear color. */
#include "shading/canvas.h"

#include "field/facet.h"

#include <endian.h>
#include <string.h>

/* Among the canvas's spare planes. */
enum { SAMPLE, WHITE, ALPHA = WHITE + 3, DEPTH, RIPPLES, SHELTER };

static void light_ground(const relief_painter *painter, relief_canvas *canvas)
{
    relief_canvas_sample(canvas, &painter->shadows, 0, canvas->clearance);
    relief_canvas_sample(canvas, &painter->sky, 0, canvas->open);
    const relief_light light = painter->light;
    float emphasis = painter->emphasis;
    float sun_x = (float)light.direction.x;
    float sun_y = (float)light.direction.y;
    float sun_z = (float)light.direction.z;
    FOR_POINTS (k) {
        relief_lean lean = relief_lean_at(emphasis * canvas->east[k], emphasis * canvas->north[k],
                                          canvas->bump_east[k], canvas->bump_north[k]);
        float up = lean.up;
        float away = lean.east * sun_x + lean.north * sun_y;
        float aside = lean.east * sun_y - lean.north * sun_x;
        float sun = relief_ground_sun(sun_z * up - away, canvas->clearance[k], canvas->tone[k]);
        float sky = relief_ground_sky(canvas->open[k], away, aside, up, lean.smooth_up);
        for (int c = 0; c < 3; c++)
            canvas->spare[WHITE + c][k] =
                relief_irradiance(light.sun[c], light.sky[c], light.bounce[c], sun, sky, up);
    }
    for (int c = 0; c < 3; c++)
        FOR_POINTS (k)
            canvas->color[c][k] = relief_expose(canvas->color[c][k] * canvas->spare[WHITE + c][k]);
}

static void sample_drape(const relief_painter *painter, relief_canvas *canvas, int channel,
                         float *out)
{
    if (!painter->look.streamed_texture) {
        relief_canvas_sample(canvas, &painter->drape.mipmaps[channel], 0, out);
        return;
    }
    const relief_mipmap_window *window = &canvas->texel_window;
    relief_mipmap fetched = {
        .edge = EDGE_CLAMP,
        .filter = painter->streamed_drape.filter,
        .level_count = 1,
        .west = window->west,
        .south = window->south,
        .step_x = window->step_x,
        .step_y = window->step_y,
        .levels[0] = {WINDOW_SIDE, WINDOW_SIDE, .values = canvas->texels[channel]}};
    relief_canvas_sample(canvas, &fetched, 0, out);
}

static void drape(const relief_painter *painter, relief_canvas *canvas)
{
    const relief_look *look = &painter->look;
    float *alpha = canvas->spare[ALPHA];
    float *texel = canvas->spare[SAMPLE];
    if (!relief_painter_drape_is_opaque(painter))
        sample_drape(painter, canvas, 3, alpha);
    else
        FOR_POINTS (k)
            alpha[k] = 255;
    const float blend[3] = {look->blend_color.r, look->blend_color.g, look->blend_color.b};
    bool unlit = look->texture_mode == RELIEF_TEXTURE_MODULATE && !painter->lit;
    int mode = unlit ? DRAPE_DECAL : (int)look->texture_mode;
    for (int c = 0; c < 3; c++) {
        sample_drape(painter, canvas, c, texel);
        float *color = canvas->color[c];
        const float *white = canvas->spare[WHITE + c];
        float target = relief_to_linear(blend[c]);
        FOR_POINTS (k)
            color[k] = relief_draped(mode, color[k], texel[k], alpha[k], white[k], target);
    }
}

/* A patch is near if a cell is at least so many of its steps. */
enum { NEAR_STEPS = 3, NEAR_SIDE = PATCH_SIDE / NEAR_STEPS + 5 };

/* Copies the samples under a near patch, from an even one on, so that cells split as they do. */
static relief_subgrid copy_near_heights(const relief_painter *painter, const relief_patch *patch,
                                        float *samples)
{
    const relief_field *field = painter->field;
    int west = (int)fmin(fmax(patch->x / field->cell_x, 0), field->width - 2) / 2 * 2;
    int south = (int)fmin(fmax(patch->y / field->cell_y, 0), field->height - 2) / 2 * 2;
    relief_subgrid box = {west, south, relief_mini(west + NEAR_SIDE, field->width),
                          relief_mini(south + NEAR_SIDE, field->height)};
    int count = box.east - west;
    for (int j = south; j < box.north; j++, samples += NEAR_SIDE)
        memmove(samples, relief_grid_run(painter->heights.levels, j, west, count, samples),
                (size_t)count * sizeof *samples);
    return box;
}

/* Metres of water over the surface's own triangles. */
static void find_true_depths(const relief_painter *painter, const relief_patch *patch,
                             float *depths)
{
    const relief_field *field = painter->field;
    double level = painter->look.water;
    float samples[NEAR_SIDE * NEAR_SIDE];
    relief_field near = {.width = NEAR_SIDE, .height = NEAR_SIDE, .heights = samples};
    relief_subgrid box = copy_near_heights(painter, patch, samples);
    float across[PATCH_SIDE];
    int columns[PATCH_SIDE + 1];
    for (int k = 0; k < PATCH_SIDE; k++) {
        double u = (patch->x + k * patch->step_x) / field->cell_x;
        columns[k] = (int)fmin(fmax(u, 0), field->width - 2);
        across[k] = (float)(u - columns[k]);
    }
    columns[PATCH_SIDE] = -1;
    for (int row = 0; row < PATCH_SIDE; row++, depths += PATCH_SIDE) {
        double v = (patch->y + row * patch->step_y) / field->cell_y;
        int j = (int)fmin(fmax(v, 0), field->height - 2);
        v -= j;
        for (int first = 0, end = 1; first < PATCH_SIDE; first = end++) {
            int i = columns[first];
            while (columns[end] == i)
                end++;
            relief_facet south = relief_cell_facet(&near, i - box.west, j - box.south, false);
            relief_facet north = relief_cell_facet(&near, i - box.west, j - box.south, true);
            for (int k = first; k < end; k++) {
                const relief_facet *facet =
                    relief_cell_side(i, j, across[k], v) > 0 ? &north : &south;
                depths[k] =
                    (float)(level - facet->base - across[k] * facet->east - v * facet->north);
            }
        }
    }
}

/* Sets the depth in metres, and returns whether any ground is under water or wet from it. */
static bool find_depths(const relief_painter *painter, relief_canvas *canvas)
{
    const relief_field *field = painter->field;
    float *depth = canvas->spare[DEPTH];
    float level = (float)(painter->look.water - canvas->base);
    float reach =
        relief_shore_reach(painter->rules.depth_unit, (float)fmax(field->cell_x, field->cell_y));
    int wet = 0;
    int dry = 0;
    for (int k = 0; k < PATCH_AREA; k++) {
        depth[k] = level - canvas->height[k];
        wet |= depth[k] > -reach;
        dry |= depth[k] < 4 * reach;
    }
    if (!wet || !dry ||
        NEAR_STEPS * relief_canvas_step(canvas) > fmin(field->cell_x, field->cell_y))
        return wet;
    float *exact = canvas->spare[SAMPLE];
    find_true_depths(painter, &canvas->patch, exact);
    FOR_POINTS (k)
        depth[k] = relief_shore_depth(exact[k], depth[k], reach);
    return true;
}

static void deepen_flats(const relief_painter *painter, relief_canvas *canvas)
{
    float *near = canvas->spare[SAMPLE];
    float *far = canvas->spare[RIPPLES];
    float *depth = canvas->spare[DEPTH];
    relief_canvas_sample(canvas, &painter->flats, 0, near);
    relief_canvas_blur(canvas, &painter->flats, FLATS_BLUR, 0, far);
    float unit = painter->rules.depth_unit;
    FOR_POINTS (k)
        depth[k] += unit * relief_flat_deepening(depth[k] / unit, near[k], far[k]);
}

static void find_ripples(const relief_painter *painter, relief_canvas *canvas)
{
    float *ripples = canvas->spare[RIPPLES];
    float *sample = canvas->spare[SAMPLE];
    memset(ripples, 0, sizeof(relief_plane));
    for (int octave = FIRST_RIPPLE_OCTAVE; octave <= LAST_RIPPLE_OCTAVE;
         octave += RIPPLE_OCTAVE_STEP) {
        double texel = ldexp(painter->unit, octave);
        float zoom = (float)(texel / relief_canvas_step(canvas));
        float weight = relief_ripple_weight(zoom, (float)octave);
        if (weight <= 0)
            continue;
        relief_mipmap laid = relief_painter_pattern(painter, PATTERN_RIPPLES, texel, octave);
        relief_canvas_sample(canvas, &laid, PATTERN_MEAN, sample);
        FOR_POINTS (k)
            ripples[k] += weight * sample[k];
    }
}

static void find_shelter(const relief_painter *painter, relief_canvas *canvas)
{
    const relief_patch *patch = &canvas->patch;
    bool island = painter->survey.rim <= painter->look.water;
    double width = relief_field_extent_x(painter->field);
    double height = relief_field_extent_y(painter->field);
    double per_metre = 1 / fmin(width, height);
    float across[PATCH_SIDE];
    float along[PATCH_SIDE];
    for (int k = 0; k < PATCH_SIDE; k++) {
        double x = patch->x + k * patch->step_x;
        double y = patch->y + k * patch->step_y;
        across[k] =
            island ? relief_shelter((float)((width / 2 - fabs(x - width / 2)) * per_metre)) : 1;
        along[k] =
            island ? relief_shelter((float)((height / 2 - fabs(y - height / 2)) * per_metre)) : 1;
    }
    for (int row = 0; row < PATCH_SIDE; row++)
        FOR_LANES (k, PATCH_SIDE)
            canvas->spare[SHELTER][row * PATCH_SIDE + k] = across[k] * along[row];
}

static void flood(const relief_painter *painter, relief_canvas *canvas)
{
    if (!find_depths(painter, canvas))
        return;
    if (painter->survey.flat <= painter->look.water)
        deepen_flats(painter, canvas);
    find_ripples(painter, canvas);
    find_shelter(painter, canvas);
    relief_light light = painter->light;
    for (int c = 0; c < 3 && !painter->lit; c++) {
        light.sun[c] = 0;
        light.sky[c] = 1;
    }
    float per_unit = 1 / painter->rules.depth_unit;
    float step = (float)relief_canvas_step(canvas) * per_unit;
    float sun_z = (float)light.direction.z;
    FOR_POINTS (k) {
        relief_flood water = relief_flood_at(
            canvas->spare[DEPTH][k] * per_unit,
            step * (fabsf(canvas->east[k]) + fabsf(canvas->north[k])), canvas->spare[RIPPLES][k],
            canvas->spare[SHELTER][k], sun_z, canvas->clearance[k]);
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            canvas->color[c][k] = relief_flooded(water, c, canvas->color[c][k], light.sun[c],
                                                 light.sky[c], light.sea[c]);
        canvas->gloss[k] = water.gloss;
    }
}

static inline uint32_t to_byte(float share)
{
    return (uint32_t)(int)(share * 255 + 0.5F);
}

void RELIEF_KERNEL(relief_canvas_composite)(const relief_painter *painter, relief_canvas *canvas,
                                            uint8_t *pixels)
{
    memset(canvas->gloss, 0, sizeof canvas->gloss);
    if (painter->lit)
        light_ground(painter, canvas);
    if (relief_look_is_draped(&painter->look))
        drape(painter, canvas);
    if (!isnan(painter->look.water))
        flood(painter, canvas);

    for (size_t row = 0; row < PATCH_INNER; row++) {
        size_t at = (row + 1) * PATCH_SIDE;
        uint32_t packed[PATCH_SIDE];
        FOR_LANES (k, PATCH_SIDE) {
            packed[k] = to_byte(canvas->gloss[at + k]) << 24;
            for (int c = 0; c < 3; c++)
                packed[k] |= to_byte(relief_to_srgb(relief_saturate(canvas->color[c][at + k])))
                             << 8 * c;
            packed[k] = htole32(packed[k]);
        }
        memcpy(pixels + row * PATCH_INNER * sizeof *packed, packed + 1,
               PATCH_INNER * sizeof *packed);
    }
}
