/* A map that is made whole if that fits in memory, and otherwise a window at a time. */
#include "shading/baker.h"

#include "base/memory.h"
#include "base/naming.h"

#include <string.h>

enum { MOST_WINDOW_SIDE = 2048, WHOLE_BAND_BYTES = 1 << 22 };

/* Of the memory that the terrain leaves: for the caller's rows, and for a copy at the map's size.
 */
#define BAND_SHARE 0.25
#define COPY_SHARE 0.35

/* A terrain that is in memory may pass its budget by this much, to be baked whole. */
#define RESIDENT_ALLOWANCE 1.2

void relief_baker_destroy(relief_baker *baker)
{
    if (!baker)
        return;
    relief_splat_destroy(baker->whole);
    relief_map_painter_release(&baker->painting);
    relief_lighting_release(&baker->lighting);
    relief_field_destroy(baker->copy);
    relief_resampler_destroy(baker->resampler);
    relief_free(baker->place.crs);
    relief_free(baker);
}

static bool is_surveyed(relief_map map)
{
    return map == RELIEF_MAP_FLOW || map == RELIEF_MAP_WALKABLE;
}

static double count_pixels(const relief_baker *baker)
{
    return (double)baker->order.image.width * baker->order.image.height;
}

static bool is_resized(const relief_baker *baker)
{
    const relief_image *image = &baker->order.image;
    return image->width != baker->source.width || image->height != baker->source.height;
}

/* Bytes for each pixel of a map of shape, beside the pixel itself and the terrain. */
static double shape_bytes(const relief_baker *baker)
{
    relief_map map = baker->order.map;
    double copies = baker->stats.voids > 0 ? 2 : 1;
    double resized = is_resized(baker) ? copies * sizeof(float) : 0;
    if (is_surveyed(map))
        return resized + (map == RELIEF_MAP_FLOW ? 10 * copies : 5) +
               (isnan(baker->order.look.water) ? 0 : sizeof(float));
    bool stretched = baker->place.scale.north > baker->place.scale.south;
    return resized + (!relief_map_is_swept(map) ? 0 : stretched ? 5 + 5 * copies : 2);
}

/* What baking all at once takes, with the terrain. */
static double whole_megabytes(const relief_baker *baker)
{
    const relief_map_order *order = &baker->order;
    double samples = relief_subgrid_area(relief_source_whole(&baker->source));
    bool voids = baker->stats.voids > 0;
    double images =
        (double)relief_pixel_bytes(&order->image) * (order->map == RELIEF_MAP_SPLAT ? 2 : 1);
    double need = (samples * sizeof(float) + count_pixels(baker) * images) / 1e6;
    if (relief_map_is_painted(order->map))
        return need + relief_painter_megabytes(samples, voids, relief_map_is_lit(order));
    double filling = voids && !is_surveyed(order->map) ? 5.5 * samples : 0;
    return need + (filling + count_pixels(baker) * shape_bytes(baker)) / 1e6;
}

static bool fits_whole(const relief_baker *baker, double megabytes)
{
    const relief_image *image = &baker->order.image;
    int longest = relief_maxi(relief_maxi(image->width, image->height),
                              relief_maxi(baker->source.width, baker->source.height));
    return longest <= RELIEF_MAX_SIDE && whole_megabytes(baker) <= megabytes;
}

static bool bake_field(relief_baker *baker, const relief_field *field, const relief_job *job,
                       relief_error *error)
{
    const relief_map_order *order = &baker->order;
    if (order->map == RELIEF_MAP_SPLAT) {
        baker->whole = relief_bake_splat(field, 4, &order->look, &order->options, job, error);
        return baker->whole;
    }
    baker->whole = relief_job_allocate_zeroed(job, 1, sizeof *baker->whole, error);
    if (!baker->whole)
        return false;
    baker->whole->image_count = 1;
    baker->whole->images[0] = relief_map_make(order, field, job, error);
    return baker->whole->images[0];
}

static bool hold_copy(relief_baker *baker, const relief_job *job, relief_error *error)
{
    if (relief_terrain_source_field(&baker->source))
        return true;
    relief_rect all = relief_rect_of(relief_source_whole(&baker->source));
    baker->copy = relief_terrain_source_crop(&baker->source, all, job, error);
    if (baker->copy)
        baker->source = relief_field_as_source(baker->copy);
    return baker->copy;
}

static bool bake_whole(relief_baker *baker, const relief_job *job, relief_error *error)
{
    if (!hold_copy(baker, job, error) ||
        !bake_field(baker, relief_terrain_source_field(&baker->source), job, error))
        return false;
    relief_field_destroy(baker->copy);
    baker->copy = NULL;
    baker->layout.image_count = baker->whole->image_count;
    baker->layout.layer_count = baker->whole->layer_count;
    memcpy(baker->layout.names, baker->whole->names, sizeof baker->layout.names);
    return true;
}

static bool resize(relief_baker *baker, const relief_job *job, relief_error *error)
{
    const relief_image *image = &baker->order.image;
    relief_field grid = relief_terrain_source_grid(&baker->source);
    baker->resampler = relief_resampler_create(
        &baker->source, image->width, image->height,
        relief_sampling_to_size(&grid, image->width, image->height), baker->spare / 4, job, error);
    if (baker->resampler)
        baker->source = relief_resampler_source(baker->resampler);
    baker->spare -= baker->spare / 4;
    return baker->resampler;
}

static bool refuse_survey(const relief_baker *baker, double held, const relief_job *job,
                          relief_error *error)
{
    const relief_image *image = &baker->order.image;
    const char *name = baker->order.map == RELIEF_MAP_FLOW ? "flow" : "walkable ground";
    if (relief_maxi(image->width, image->height) > RELIEF_MAX_SIDE)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           RELIEF_NAMED(job, "a map of %s has at most %d pixels a side: give a "
                                             "smaller `size`, or `crop` the terrain"),
                           name, RELIEF_MAX_SIDE);
    double need = whole_megabytes(baker);
    return relief_fail(error, RELIEF_ERROR_LIMIT,
                       RELIEF_NAMED(job, "a map of %s is made whole, which takes %.0f MB at %dx%d "
                                         "pixels: raise `memory` to that, give a smaller `size`, "
                                         "or `crop` the terrain"),
                       name, ceil(baker->resampler ? need + held : need), image->width,
                       image->height);
}

static bool prepare_shape(relief_baker *baker, const relief_job *job, relief_error *error)
{
    const relief_map_order *order = &baker->order;
    if (!relief_map_is_swept(order->map)) {
        double bytes = (double)relief_pixel_bytes(&order->image) + 2.5 * sizeof(float);
        baker->side = relief_source_window_side(baker->spare, bytes, MOST_WINDOW_SIDE);
        return true;
    }
    /* Light reads each sample several times. */
    double copy = count_pixels(baker) * sizeof(float) / 1e6;
    if (baker->resampler && copy <= COPY_SHARE * baker->spare && fits_whole(baker, INFINITY)) {
        baker->spare -= copy;
        if (!hold_copy(baker, job, error))
            return false;
    }
    relief_field grid = relief_terrain_source_grid(&baker->source);
    relief_look look = relief_look_on_grid(&order->look, &grid);
    baker->lighting = (relief_lighting){baker->source,
                                        baker->stats,
                                        0.8 * baker->spare,
                                        order->map == RELIEF_MAP_OCCLUSION,
                                        relief_look_light(&look).direction,
                                        .widening = 1,
                                        .water = look.water};
    bool done = relief_lighting_prepare(&baker->lighting, job, error);
    baker->side = baker->lighting.side;
    return done;
}

static bool prepare_painting(relief_baker *baker, bool all_fits, const relief_job *job,
                             relief_error *error)
{
    relief_map_painter *painting = &baker->painting;
    if (!relief_map_painter_prepare(painting, &baker->order, &baker->source, baker->stats,
                                    baker->spare, all_fits, job, error))
        return false;
    baker->side = relief_maxi(painting->side, painting->sun.side);
    if (baker->order.map == RELIEF_MAP_SPLAT) {
        const relief_rules *rules = &painting->painter->rules;
        baker->layout.layer_count = rules->layer_count;
        baker->layout.image_count = (rules->layer_count + 3) / 4;
        memcpy(baker->layout.names, rules->names, sizeof baker->layout.names);
    }
    return true;
}

static bool prepare(relief_baker *baker, double megabytes, const relief_job *job,
                    relief_error *error)
{
    relief_map map = baker->order.map;
    double held = relief_source_megabytes(&baker->source);
    double allowed = held > 0 ? RESIDENT_ALLOWANCE * megabytes : megabytes;
    bool all_fits = fits_whole(baker, allowed);
    /* A color map has the same pixels in windows, which spares its image. */
    if (all_fits && (!relief_map_is_painted(map) || map == RELIEF_MAP_SPLAT))
        return bake_whole(baker, job, error);
    if (!all_fits && isnan(baker->stats.min))
        return relief_fail(error, RELIEF_ERROR_DATA, "every sample is a void");
    baker->spare = fmax(megabytes - held, megabytes / 2) * (1 - BAND_SHARE);
    if (relief_map_is_painted(map))
        return prepare_painting(baker, all_fits, job, error);
    if (is_resized(baker) && !resize(baker, job, error))
        return false;
    if (baker->resampler && fits_whole(baker, allowed - held))
        return bake_whole(baker, job, error);
    return is_surveyed(map) ? refuse_survey(baker, held, job, error)
                            : prepare_shape(baker, job, error);
}

relief_baker *relief_baker_create(const relief_terrain_source *source, relief_field_stats stats,
                                  relief_map map, double megabytes, const relief_look *look,
                                  const relief_bake_options *options, const relief_job *job,
                                  relief_error *error)
{
    relief_baker *baker = relief_terrain_source_check(source, error)
                              ? relief_job_allocate_zeroed(job, 1, sizeof *baker, error)
                              : NULL;
    if (!baker)
        return NULL;
    baker->source = *source;
    baker->source.place = &baker->place;
    baker->stats = stats;
    bool done = !source->place || relief_place_copy(&baker->place, source->place, error);
    relief_field grid = relief_terrain_source_grid(&baker->source);
    done = done && relief_map_order_settle(&baker->order, &grid, stats.voids > 0, map, look,
                                           options, error);
    const relief_image *image = &baker->order.image;
    baker->layout = (relief_map_layout){*image,
                                        {grid.cell_x * ((grid.width - 1.0) / (image->width - 1)),
                                         grid.cell_y * ((grid.height - 1.0) / (image->height - 1))},
                                        .image_count = 1};
    if (done && prepare(baker, megabytes, job, error))
        return baker;
    relief_baker_destroy(baker);
    return NULL;
}

const relief_map_layout *relief_baker_layout(const relief_baker *baker)
{
    return &baker->layout;
}

int relief_baker_band(const relief_baker *baker, int width)
{
    double row = (double)width * (double)relief_pixel_bytes(&baker->layout.image);
    if (baker->whole)
        return (int)ceil(WHOLE_BAND_BYTES / row);
    double room = baker->spare * BAND_SHARE / (1 - BAND_SHARE) * 1e6;
    int rows = baker->side;
    while (rows > 1 && 2 * rows * row > room)
        rows /= 2;
    return rows;
}
