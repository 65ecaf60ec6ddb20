/* From the ground's own color to pixels: light, the draped texture and water, in linear color. */
#include "shading/canvas.h"

#include "field/facet.h"

#include <endian.h>
#include <string.h>

/* Among the canvas's spare planes. */
enum { SAMPLE, WHITE, ALPHA = WHITE + 3, DEPTH, RIPPLES, SHELTER };

/* Rolls highlights off, so that sunlit snow keeps its shape. */
static inline float expose(float light)
{
    return light / sqrtf(1 + light * light);
}

/* What falls on a surface whose normal has the upward part `up`. */
static inline float irradiance(const relief_light *light, int c, float sun, float sky, float up)
{
    return light->sun[c] * sun +
           sky * relief_mixf(light->bounce[c], light->sky[c], 0.5F + 0.5F * up);
}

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
        float east = emphasis * canvas->east[k] + canvas->bump_east[k];
        float north = emphasis * canvas->north[k] + canvas->bump_north[k];
        float up = 1 / sqrtf(1 + east * east + north * north);
        float facing = relief_maxf((sun_z - east * sun_x - north * sun_y) * up, 0);
        float open = relief_saturate(canvas->open[k] * (1.0F / 255));
        /* What stands high keeps the sun longest, which frays a shadow's edge. */
        float sun = facing * relief_sunlit(canvas->clearance[k] + 24 * canvas->tone[k]);
        /* Sunlit slopes light those that face them, which gives shape to the shade. */
        float sky =
            (0.36F + 0.64F * open * open) * (1 + 0.5F * (east * sun_x + north * sun_y) * up);
        for (int c = 0; c < 3; c++)
            canvas->spare[WHITE + c][k] = irradiance(&light, c, sun, sky, up);
    }
    for (int c = 0; c < 3; c++)
        FOR_POINTS (k)
            canvas->color[c][k] = expose(canvas->color[c][k] * canvas->spare[WHITE + c][k]);
}

static void drape(const relief_painter *painter, relief_canvas *canvas)
{
    const relief_look *look = &painter->look;
    const relief_mipmap *mipmaps = painter->drape.mipmaps;
    float *alpha = canvas->spare[ALPHA];
    float *texel = canvas->spare[SAMPLE];
    if (mipmaps[3].level_count)
        relief_canvas_sample(canvas, &mipmaps[3], 0, alpha);
    else
        FOR_POINTS (k)
            alpha[k] = 255;
    const float blend[3] = {look->blend_color.r, look->blend_color.g, look->blend_color.b};
    bool blended = look->texture_mode == RELIEF_TEXTURE_BLEND;
    bool modulated = look->texture_mode == RELIEF_TEXTURE_MODULATE && painter->lit;
    for (int c = 0; c < 3; c++) {
        relief_canvas_sample(canvas, &mipmaps[c], 0, texel);
        FOR_POINTS (k)
            texel[k] = relief_to_linear(relief_saturate(texel[k] / relief_maxf(alpha[k], 1e-3F)));
        float *color = canvas->color[c];
        float target = relief_to_linear(blend[c]);
        if (blended)
            FOR_POINTS (k)
                texel[k] = relief_mixf(color[k], target, texel[k]);
        if (modulated)
            FOR_POINTS (k)
                texel[k] *= expose(canvas->spare[WHITE + c][k]);
        FOR_POINTS (k)
            color[k] = relief_mixf(color[k], texel[k], relief_saturate(alpha[k] / 255));
    }
}

/* Up close, the shore must lie where the triangles meet the water, not where the smooth ground that
 * is shaded does, or water would climb the bank. */
static void find_true_depths(const relief_field *field, const relief_patch *patch, double level,
                             float *depths)
{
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
            relief_facet south = relief_cell_facet(field, i, j, false);
            relief_facet north = relief_cell_facet(field, i, j, true);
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
    float reach = 2 * painter->rules.depth_unit + 0.1F * (float)fmax(field->cell_x, field->cell_y);
    int wet = 0;
    int dry = 0;
    for (int k = 0; k < PATCH_AREA; k++) {
        depth[k] = level - canvas->height[k];
        wet |= depth[k] > -reach;
        dry |= depth[k] < 4 * reach;
    }
    if (!wet || !dry || 3 * relief_canvas_step(canvas) > fmin(field->cell_x, field->cell_y))
        return wet;
    float *exact = canvas->spare[SAMPLE];
    find_true_depths(field, &canvas->patch, painter->look.water, exact);
    FOR_POINTS (k)
        depth[k] = relief_mixf(exact[k], depth[k], relief_ease(fabsf(exact[k]) / reach));
    return true;
}

/* Elevation data gives a sea its surface and not its bed, so a dead flat deepens offshore. */
static void deepen_flats(const relief_painter *painter, relief_canvas *canvas)
{
    float *near = canvas->spare[SAMPLE];
    float *far = canvas->spare[RIPPLES];
    float *depth = canvas->spare[DEPTH];
    relief_canvas_sample(canvas, &painter->flats, 0, near);
    relief_canvas_blur(canvas, &painter->flats, 3, 0, far);
    float unit = painter->rules.depth_unit;
    FOR_POINTS (k) {
        float inside =
            relief_ease((near[k] - 100) / 150) * relief_saturate(2 + 20 * depth[k] / unit);
        depth[k] += unit * inside * (3 + OPAQUE_DEPTH * relief_ease((far[k] - 128) / 150));
    }
}

/* Waves at every third octave, each while it is near the patch's scale. */
static void find_ripples(const relief_painter *painter, relief_canvas *canvas)
{
    float *ripples = canvas->spare[RIPPLES];
    float *sample = canvas->spare[SAMPLE];
    memset(ripples, 0, sizeof(relief_plane));
    for (int octave = 2; octave <= 8; octave += 3) {
        double texel = ldexp(painter->unit, octave);
        float zoom = (float)(texel / relief_canvas_step(canvas));
        float weight = relief_saturate(8 * zoom - 0.5F) * relief_saturate(1.25F - zoom / 16) *
                       (1 - (float)octave / 12) / PATTERN_SPREAD;
        if (weight <= 0)
            continue;
        relief_mipmap laid = relief_painter_pattern(painter, PATTERN_RIPPLES, texel, octave);
        relief_canvas_sample(canvas, &laid, PATTERN_MEAN, sample);
        FOR_POINTS (k)
            ripples[k] += weight * sample[k];
    }
}

/* From 0 on an island's border, where its water meets the open sea, to 1 further in. */
static void find_shelter(const relief_painter *painter, relief_canvas *canvas)
{
    const relief_patch *patch = &canvas->patch;
    bool island = painter->survey.rim <= painter->look.water;
    double width = relief_field_extent_x(painter->field);
    double height = relief_field_extent_y(painter->field);
    double per_metre = 14 / fmin(width, height);
    float across[PATCH_SIDE];
    float along[PATCH_SIDE];
    for (int k = 0; k < PATCH_SIDE; k++) {
        double x = patch->x + k * patch->step_x;
        double y = patch->y + k * patch->step_y;
        across[k] =
            island ? relief_ease((float)((width / 2 - fabs(x - width / 2)) * per_metre)) : 1;
        along[k] =
            island ? relief_ease((float)((height / 2 - fabs(y - height / 2)) * per_metre)) : 1;
    }
    for (int row = 0; row < PATCH_SIDE; row++)
        FOR_LANES (k, PATCH_SIDE)
            canvas->spare[SHELTER][row * PATCH_SIDE + k] = across[k] * along[row];
}

/* Near e^-x, from 0 up. */
static inline float fade(float x)
{
    return 1 / (1 + x * (1 + x * (0.5F + 0.25F * x)));
}

static void flood(const relief_painter *painter, relief_canvas *canvas)
{
    if (!find_depths(painter, canvas))
        return;
    if (painter->survey.flat <= painter->look.water)
        deepen_flats(painter, canvas);
    find_ripples(painter, canvas);
    find_shelter(painter, canvas);
    static const float shallows[3] = {0.006F, 0.150F, 0.175F};
    relief_light light = painter->light;
    for (int c = 0; c < 3 && !painter->lit; c++) {
        light.sun[c] = 0;
        light.sky[c] = 1;
    }
    float per_unit = 1 / painter->rules.depth_unit;
    float step = (float)relief_canvas_step(canvas) * per_unit;
    float sun_z = relief_maxf((float)light.direction.z, 0);
    FOR_POINTS (k) {
        float shelter = canvas->spare[SHELTER][k];
        float ripple = canvas->spare[RIPPLES][k] * shelter;
        float units = relief_clampf(canvas->spare[DEPTH][k] * per_unit, -1e3F, 1e3F);
        float rise =
            relief_minf(step * (fabsf(canvas->east[k]) + fabsf(canvas->north[k])), OPAQUE_DEPTH) +
            1e-4F;
        float wet = relief_saturate(0.5F + (units + 1e-4F) / rise);
        float damp = 1 - 0.3F * relief_ease(1 + 9 * units);
        units = relief_maxf(units, 0) / (shelter + 1e-3F) + 3 * (1 - shelter) * (1 - shelter);
        float foam = 0.55F * relief_ease(0.75F + 0.3F * ripple - 22 * units - 2 * rise);
        float deep = 1 - fade(0.27F * units);
        /* Red is lost first. */
        float clear = fade(0.62F * units * relief_clampf(1 + 0.1F * ripple, 0.7F, 1.3F)) *
                      relief_saturate(3 - units * (3.1F / OPAQUE_DEPTH));
        float passing[3] = {clear * clear * clear, clear * (0.85F + 0.15F * clear), clear};
        float sun = sun_z * (1 + 0.07F * ripple) *
                    relief_mixf(1, relief_sunlit(canvas->clearance[k]), 0.7F * shelter);
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            float falling = light.sun[c] * sun + light.sky[c];
            float body = relief_mixf(shallows[c], light.sea[c], deep) * falling;
            float bed = canvas->color[c][k] * damp;
            float water = relief_mixf(body, bed, 0.85F * passing[c]);
            water = relief_mixf(water, 0.6F * relief_minf(falling, 1.4F), foam);
            canvas->color[c][k] = bed * (1 - wet) + water * wet;
        }
        canvas->gloss[k] = wet * (1 - foam) * relief_saturate(0.6F + 0.13F * ripple);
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
    if (painter->drape.source.pixels)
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
