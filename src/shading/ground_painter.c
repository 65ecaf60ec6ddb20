#include "shading/ground_painter.h"

#include "base/memory.h"
#include "field/pixels.h"
#include "field/voids.h"
#include "shading/conformal.h"

#include <math.h>
#include <string.h>

/* The most samples at which shadows and the open sky are found. Larger terrains use a coarser
 * level. */
enum { MOST_SHADOW_SAMPLES = 4200 * 4200, MOST_SKY_SAMPLES = 2100 * 2100 };

static bool take_field(relief_painter *painter, const relief_field *field, const relief_job *job,
                       relief_error *error)
{
    painter->given = field;
    painter->stats = relief_field_measure(field, job);
    if (painter->stats.voids) {
        painter->filled = relief_field_extended(field, job, error);
        if (!painter->filled)
            return false;
        field = painter->filled;
    }
    painter->field = field;
    double cell = fmin(field->cell_x, field->cell_y);
    painter->unit = ldexp(cell, -ilogb(cell / 0.003));
    painter->heights =
        (relief_mipmap){.floats = true,
                        .borrowed = true,
                        .lean = relief_field_samples(field) / 4 > MOST_SHADOW_SAMPLES,
                        .edge = EDGE_SLOPE,
                        .filter = FILTER_CUBIC,
                        .west = -field->cell_x / 2,
                        .south = -field->cell_y / 2,
                        .step_x = field->cell_x,
                        .step_y = field->cell_y,
                        .levels[0].values = field->heights};
    if (!relief_mipmap_allocate(&painter->heights, field->width, field->height, job, error))
        return false;
    relief_mipmap_reduce(&painter->heights, job);
    return true;
}

relief_painter *relief_painter_create(const relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    relief_painter *painter = relief_job_allocate_zeroed(job, 1, sizeof *painter, error);
    if (painter && take_field(painter, field, job, error) &&
        relief_patterns_create(painter->patterns, job, error))
        return painter;
    relief_painter_destroy(painter);
    return NULL;
}

static void release_channels(relief_channels *channels)
{
    for (int c = 0; c < 4; c++)
        relief_mipmap_release(&channels->mipmaps[c]);
    channels->source = (relief_image){0};
}

static void release_images(relief_painter *painter)
{
    for (int k = 0; k < RELIEF_MAX_LAYERS; k++) {
        release_channels(&painter->images[k]);
        release_channels(&painter->masks[k]);
        release_channels(&painter->splats[k / 4]);
    }
    release_channels(&painter->drape);
}

void relief_painter_destroy(relief_painter *painter)
{
    if (!painter)
        return;
    release_images(painter);
    for (int k = 0; k < PATTERN_COUNT; k++)
        relief_mipmap_release(&painter->patterns[k]);
    relief_mipmap_release(&painter->heights);
    relief_mipmap_release(&painter->flats);
    relief_mipmap_release(&painter->sky);
    relief_mipmap_release(&painter->shadows);
    relief_field_destroy(painter->filled);
    relief_free(painter->casters);
    relief_free(painter);
}

/* Makes `channels` hold the first `count` channels of `image`, which may be NULL, laid as `layout`
 * is. With four, color is times alpha if `weighted`. What it holds already is kept. */
static bool take_image(relief_channels *channels, const relief_image *image, int count,
                       bool weighted, const relief_mipmap *layout, const relief_job *job,
                       relief_error *error)
{
    if (!relief_channels_hold(channels, image) || channels->mipmaps[0].edge != layout->edge)
        release_channels(channels);
    for (int c = 0; image && c < count; c++) {
        relief_mipmap laid = *layout;
        laid.level_count = channels->mipmaps[c].level_count;
        memcpy(laid.levels, channels->mipmaps[c].levels, sizeof laid.levels);
        channels->mipmaps[c] = laid;
        if (!laid.level_count &&
            !relief_mipmap_from_image(&channels->mipmaps[c], image, c, weighted, job, error)) {
            release_channels(channels);
            return false;
        }
    }
    if (image)
        channels->source = *image;
    return true;
}

/* For splat maps and masks, whose corner pixels lie on the terrain's corners, as baked maps' do. */
static relief_mipmap lay_map(const relief_field *field, const relief_image *image)
{
    relief_mipmap laid = {.edge = EDGE_CLAMP};
    if (image) {
        laid.step_x = relief_field_extent_x(field) / relief_maxi(image->width - 1, 1);
        laid.step_y = relief_field_extent_y(field) / relief_maxi(image->height - 1, 1);
        laid.west = -laid.step_x / 2;
        laid.south = -laid.step_y / 2;
    }
    return laid;
}

static relief_mipmap lay_drape(const relief_field *field, const relief_look *look)
{
    const relief_image *image = look->texture;
    relief_mipmap laid = {.filter = (relief_mipmap_filter)look->texture_filter};
    if (image) {
        /* A single copy must not take color from its far edge. The first lies in the north-west. */
        laid.edge = look->texture_repeat > 1 ? (relief_mipmap_edge)look->texture_wrap : EDGE_CLAMP;
        laid.step_x = relief_field_extent_x(field) / look->texture_repeat / image->width;
        laid.step_y = relief_field_extent_y(field) / look->texture_repeat / image->height;
        laid.south = relief_field_extent_y(field) - laid.step_y * image->height;
    }
    return laid;
}

/* An opaque picture has no fourth weight, and a gray one is the second layer over the first. */
static int count_weights(const relief_image *splat)
{
    return !splat ? 0 : splat->channels < 3 ? 2 : relief_image_is_opaque(splat) ? 3 : 4;
}

/* The finest level of the heights that has few enough samples. */
static int level_within(const relief_mipmap *heights, double most)
{
    int level = 0;
    while ((double)heights->levels[level].width * heights->levels[level].height > most)
        level++;
    return level;
}

/* Sets `casters` to a copy of that level with the terrain's voids, unless the terrain itself serves
 * or has none. The caller frees it. */
static bool copy_casters(const relief_painter *painter, double most, float **casters,
                         const relief_job *job, relief_error *error)
{
    int level = level_within(&painter->heights, most);
    if (!painter->filled || level == 0)
        return true;
    relief_grid grid = painter->heights.levels[level];
    const float *height = grid.values;
    float *out = *casters =
        relief_job_allocate(job, (size_t)grid.width * (size_t)grid.height, sizeof *out, error);
    for (int j = 0; out && j < grid.height; j++) {
        const float *given = relief_field_row(painter->given, j << level);
        for (int i = 0; i < grid.width; i++, height++)
            *out++ = isnan(given[i << level]) ? NAN : *height;
    }
    return *casters;
}

/* Allocates a mipmap of bytes over that level. */
static bool lay_bytes(const relief_painter *painter, double most, relief_mipmap *mipmap,
                      relief_terrain_grid *terrain, const relief_job *job, relief_error *error)
{
    const relief_mipmap *heights = &painter->heights;
    int level = level_within(heights, most);
    *terrain = relief_heights_level(heights, level);
    terrain->casters = painter->filled && level == 0 ? painter->given->heights : NULL;
    if (mipmap->level_count)
        return true;
    *mipmap = (relief_mipmap){.edge = EDGE_CLAMP,
                              .filter = FILTER_CUBIC,
                              .west = heights->west,
                              .south = heights->south,
                              .step_x = terrain->step_x,
                              .step_y = terrain->step_y};
    if (relief_mipmap_allocate(mipmap, terrain->grid.width, terrain->grid.height, job, error))
        return true;
    relief_mipmap_release(mipmap);
    return false;
}

/* Marks the flat that the survey found, once there is water over it. */
static bool find_flats(relief_painter *painter, const relief_job *job, relief_error *error)
{
    if (painter->flats.level_count || !(painter->survey.flat <= painter->look.water))
        return true;
    relief_terrain_grid terrain;
    if (!lay_bytes(painter, MOST_SKY_SAMPLES, &painter->flats, &terrain, job, error))
        return false;
    const float *heights = terrain.grid.values;
    uint8_t *marks = painter->flats.levels[0].values;
    float flat = (float)painter->survey.flat;
    for (size_t k = 0; k < (size_t)terrain.grid.width * (size_t)terrain.grid.height; k++)
        marks[k] = heights[k] == flat ? 255 : 0;
    relief_mipmap_reduce(&painter->flats, job);
    return true;
}

static relief_placed_grid place_grid(const relief_painter *painter, relief_terrain_grid terrain,
                                     double most)
{
    return (relief_placed_grid){terrain, painter->true_cells ? painter->field : NULL,
                                level_within(&painter->heights, most)};
}

static bool find_sky(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_terrain_grid terrain;
    if (!lay_bytes(painter, MOST_SKY_SAMPLES, &painter->sky, &terrain, job, error))
        return false;
    size_t count = (size_t)terrain.grid.width * (size_t)terrain.grid.height;
    uint16_t *open = relief_job_allocate(job, count, sizeof *open, error);
    terrain.step_x *= painter->sky_widening;
    terrain.step_y *= painter->sky_widening;
    float *casters = NULL;
    bool done = open && copy_casters(painter, MOST_SKY_SAMPLES, &casters, job, error);
    if (casters)
        terrain.casters = casters;
    relief_placed_grid grid = place_grid(painter, terrain, MOST_SKY_SAMPLES);
    done = done && relief_placed_open_sky(&grid, NAN, open, job, error);
    uint8_t *bytes = painter->sky.levels[0].values;
    for (size_t k = 0; done && k < count; k++)
        bytes[k] = (uint8_t)(open[k] >> 8);
    if (done)
        relief_mipmap_reduce(&painter->sky, job);
    relief_free(open);
    relief_free(casters);
    return done;
}

bool relief_painter_set_look(relief_painter *painter, const relief_look *look,
                             const relief_job *job, relief_error *error)
{
    if (!relief_look_check(look, error))
        return false;
    if (painter->look.image_revision != look->image_revision)
        release_images(painter);
    float sky_widening = painter->sky_widening;
    if (!relief_painter_has_surveyed(painter, look))
        relief_painter_survey(painter, look);
    painter->look = relief_look_on_grid(look, painter->field);
    painter->light = painter->lit ? painter->light : relief_look_light(&painter->look);
    relief_rules_fit(&painter->rules, &painter->look, &painter->survey);

    const relief_field *field = painter->field;
    bool natural = look->colors == RELIEF_COLORS_NATURAL;
    relief_mipmap laid = lay_drape(field, look);
    bool sheer = look->texture && !relief_image_is_opaque(look->texture);
    bool done = take_image(&painter->drape, look->texture, sheer ? 4 : 3, true, &laid, job, error);
    for (int k = 0; done && k < RELIEF_MAX_LAYERS / 4; k++) {
        const relief_image *splat = natural ? look->splats[k] : NULL;
        laid = lay_map(field, splat);
        done =
            take_image(&painter->splats[k], splat, count_weights(splat), false, &laid, job, error);
    }
    for (int k = 0; done && k < RELIEF_MAX_LAYERS; k++) {
        relief_layer layer =
            natural && k < look->layer_count ? look->layers[k] : relief_layer_defaults("");
        laid = lay_map(field, layer.mask);
        done = take_image(&painter->masks[k], layer.mask, 1, true, &laid, job, error) &&
               take_image(&painter->images[k], layer.image, 3, false,
                          &(relief_mipmap){.edge = EDGE_REPEAT}, job, error);
    }
    bool new_sky = painter->lit && painter->sky_widening != sky_widening;
    return done && find_flats(painter, job, error) && (!new_sky || find_sky(painter, job, error));
}

static bool lay_shadows(const relief_painter *painter, relief_mipmap *shadows,
                        relief_terrain_grid *terrain, const relief_job *job, relief_error *error)
{
    if (!lay_bytes(painter, MOST_SHADOW_SAMPLES, shadows, terrain, job, error))
        return false;
    if (painter->casters)
        terrain->casters = painter->casters;
    return true;
}

bool relief_painter_begin_shadow_update(const relief_painter *painter, const relief_look *look,
                                        relief_shadow_update *shadow_update, const relief_job *job,
                                        relief_error *error)
{
    relief_terrain_grid terrain;
    if (!lay_shadows(painter, &shadow_update->shadows, &terrain, job, error))
        return false;
    shadow_update->light = relief_look_light(look);
    shadow_update->sweep =
        relief_sweep_shadows(&terrain, shadow_update->light.direction, look->water,
                             shadow_update->shadows.levels[0].values);
    return true;
}

void relief_painter_end_shadow_update(relief_painter *painter, relief_shadow_update *shadow_update)
{
    relief_mipmap old = painter->shadows;
    painter->shadows = shadow_update->shadows;
    painter->light = shadow_update->light;
    shadow_update->shadows = old;
}

bool relief_painter_light(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_terrain_grid terrain;
    if (!find_sky(painter, job, error) ||
        !copy_casters(painter, MOST_SHADOW_SAMPLES, &painter->casters, job, error) ||
        !lay_shadows(painter, &painter->shadows, &terrain, job, error))
        return false;
    relief_placed_grid grid = place_grid(painter, terrain, MOST_SHADOW_SAMPLES);
    painter->light = relief_look_light(&painter->look);
    painter->lit = relief_placed_shadows(&grid, painter->light.direction, painter->look.water,
                                         painter->shadows.levels[0].values, job, error);
    if (painter->lit)
        relief_mipmap_reduce(&painter->shadows, job);
    return painter->lit;
}

void relief_painter_paint(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *pixels)
{
    bool drowned = !RELIEF_PICK_KERNEL(job, relief_canvas_lay)(painter, patch, canvas);
    const relief_channels *drape = &painter->drape;
    bool draped = drape->source.pixels && !drape->mipmaps[3].level_count &&
                  painter->look.texture_mode != RELIEF_TEXTURE_BLEND;
    if (drowned || draped) {
        memset(canvas->color, 0, sizeof canvas->color);
        memset(canvas->tone, 0, sizeof canvas->tone);
        memset(canvas->bump_east, 0, sizeof canvas->bump_east);
        memset(canvas->bump_north, 0, sizeof canvas->bump_north);
    } else {
        RELIEF_PICK_KERNEL(job, relief_canvas_cover)(painter, canvas);
        RELIEF_PICK_KERNEL(job, relief_canvas_albedo)(painter, canvas);
    }
    RELIEF_PICK_KERNEL(job, relief_canvas_composite)(painter, canvas, pixels);
}
