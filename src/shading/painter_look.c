/* How a painter takes a look: its images as mipmaps, and its rules. */
#include "field/pixels.h"
#include "shading/ground_painter.h"
#include "shading/texture_store.h"

#include <math.h>
#include <string.h>

static void release_channels(relief_channels *channels)
{
    channels->revision += channels->source.pixels != NULL;
    for (int c = 0; c < 4; c++)
        relief_mipmap_release(&channels->mipmaps[c]);
    channels->source = (relief_image){0};
}

void relief_painter_release_images(relief_painter *painter)
{
    for (int k = 0; k < RELIEF_MAX_LAYERS; k++) {
        release_channels(&painter->images[k]);
        release_channels(&painter->masks[k]);
        release_channels(&painter->splats[k / 4]);
    }
    release_channels(&painter->drape);
    painter->has_look = false;
}

/* Whether they are those of `image`, or there are none and it is NULL. */
static bool channels_hold(const relief_channels *channels, const relief_image *image)
{
    return image ? relief_image_same(image, &channels->source) : !channels->source.pixels;
}

/* Makes `channels` hold the first `count` channels of `image`, which may be NULL, laid as `layout`
 * is. With four, color is times alpha if `weighted`. What it holds already is kept. */
static bool take_image(relief_channels *channels, const relief_image *image, int count,
                       bool weighted, const relief_mipmap *layout, const relief_job *job,
                       relief_error *error)
{
    if (!channels_hold(channels, image) || channels->mipmaps[0].edge != layout->edge)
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
    channels->revision += image && !channels->source.pixels;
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

static relief_mipmap lay_drape(const relief_field *field, const relief_look *look, int width,
                               int height)
{
    relief_mipmap laid = {.filter = (relief_mipmap_filter)look->texture_filter};
    /* A single copy must not take color from its far edge. The first lies in the north-west. */
    laid.edge = look->texture_repeat > 1 ? (relief_mipmap_edge)look->texture_wrap : EDGE_CLAMP;
    laid.step_x = relief_field_extent_x(field) / look->texture_repeat / width;
    laid.step_y = relief_field_extent_y(field) / look->texture_repeat / height;
    laid.south = relief_field_extent_y(field) - laid.step_y * height;
    return laid;
}

static relief_mipmap lay_streamed_drape(const relief_field *field, const relief_look *look)
{
    const relief_streamed_texture *texture = look->streamed_texture;
    if (!texture)
        return (relief_mipmap){0};
    int width = texture->source.width;
    int height = texture->source.height;
    relief_mipmap laid = lay_drape(field, look, width, height);
    laid.level_count = texture->level_count;
    for (int level = 0; level < laid.level_count; level++)
        laid.levels[level] = (relief_grid){.width = relief_level_side(width, level),
                                           .height = relief_level_side(height, level)};
    return laid;
}

/* An opaque picture has no fourth weight, and a gray one is the second layer over the first. */
static int count_weights(const relief_image *splat)
{
    return !splat ? 0 : splat->channels < 3 ? 2 : relief_image_is_opaque(splat) ? 3 : 4;
}

static bool take_images(relief_painter *painter, const relief_look *look, const relief_job *job,
                        relief_error *error)
{
    const relief_field *field = painter->field;
    bool natural = look->colors == RELIEF_COLORS_NATURAL;
    painter->streamed_drape = lay_streamed_drape(field, &painter->look);
    relief_mipmap laid = {0};
    if (look->texture)
        laid = lay_drape(field, look, look->texture->width, look->texture->height);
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
    return done;
}

static void survey(relief_painter *painter, const relief_look *look)
{
    float sky_widening = painter->sky_widening;
    double flat = painter->survey.flat;
    relief_painter_survey(painter, look);
    painter->survey_count++;
    if (painter->sky_widening != sky_widening || !relief_same_water(painter->survey.flat, flat))
        relief_painter_release_sky(painter);
}

/* Takes what readers can see: all but the sun and the air. */
static bool take_ground(relief_painter *painter, const relief_look *look, uint64_t fingerprint,
                        const relief_job *job, relief_error *error)
{
    relief_gate_await_readers(&painter->gate);
    bool same = painter->has_look && painter->fingerprint == fingerprint;
    painter->has_look = false;
    if (!same) {
        if (!relief_painter_need_heights(painter, job, error))
            return false;
        painter->revision++;
        if (painter->look.image_revision != look->image_revision)
            relief_painter_release_images(painter);
        if (!relief_painter_has_surveyed(painter, look))
            survey(painter, look);
    }
    painter->look = relief_look_on_grid(look, painter->field);
    painter->fingerprint = fingerprint;
    relief_rules_fit(&painter->rules, &painter->look, &painter->survey);
    if (painter->paint.layers[RELIEF_MATERIAL_SAND].level_count)
        relief_rules_add_dry_sand(&painter->rules, &painter->look, &painter->survey);
    if (!painter->lit)
        painter->light = relief_look_light(&painter->look);
    bool flooded = painter->survey.flat <= painter->look.water;
    painter->has_look = (same || take_images(painter, look, job, error)) &&
                        (!flooded || relief_painter_need_flats(painter, job, error));
    return painter->has_look;
}

static void take_sun_and_air(relief_painter *painter, const relief_look *look)
{
    relief_look on_grid = relief_look_on_grid(look, painter->field);
    relief_look *own = &painter->look;
    /* Nothing is written for the same look, which other threads may be drawing. */
    if (!relief_same_sun(relief_sun_of(own), relief_sun_of(&on_grid)))
        memcpy(own->sun, on_grid.sun, sizeof own->sun);
    if (own->haze != look->haze)
        own->haze = look->haze;
}

bool relief_painter_set_look(relief_painter *painter, const relief_look *look,
                             const relief_job *job, relief_error *error)
{
    if (!relief_look_check(look, error))
        return false;
    uint64_t fingerprint = relief_look_fingerprint(look);
    relief_gate_lock(&painter->gate);
    bool same = painter->has_look && painter->fingerprint == fingerprint &&
                relief_same_water(painter->look.water, relief_look_water(look));
    bool done = same || take_ground(painter, look, fingerprint, job, error);
    if (done)
        take_sun_and_air(painter, look);
    relief_gate_unlock(&painter->gate);
    return done;
}
