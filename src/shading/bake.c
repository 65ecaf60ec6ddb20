/* Maps of a field, made whole. */
#include <relief/bake.h>

#include "base/memory.h"
#include "field/check.h"
#include "field/create.h"
#include "field/size.h"
#include "shading/map_parts.h"
#include "shading/shape_maps.h"

#include <string.h>

relief_bake_options relief_bake_defaults(void)
{
    return (relief_bake_options){.lit = true};
}

bool relief_map_order_settle(relief_map_order *order, const relief_field *grid, bool voids,
                             relief_map map, const relief_look *look,
                             const relief_bake_options *options, relief_error *error)
{
    *order =
        (relief_map_order){map, look ? *look : relief_look_defaults(),
                           options ? *options : relief_bake_defaults(), .image.place = grid->place};
    const int *size = order->options.size;
    if ((size[0] || size[1]) && (size[0] < 2 || (size[1] && size[1] < 2)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a map needs at least 2 pixels a side");
    relief_image *image = &order->image;
    relief_field_fit_size(grid, size, &image->width, &image->height);
    image->place.step_x *= (grid->width - 1.0) / (image->width - 1);
    image->place.step_y *= (grid->height - 1.0) / (image->height - 1);
    bool painted = relief_map_is_painted(map);
    image->type = painted ? RELIEF_PIXEL_U8 : order->options.type;
    bool alpha = map == RELIEF_MAP_SPLAT || (voids && image->type != RELIEF_PIXEL_F32);
    image->channels = (painted || map == RELIEF_MAP_NORMAL ? 3 : 1) + alpha;
    if (!relief_look_check(&order->look, error))
        return false;
    if (map == RELIEF_MAP_BANDS)
        order->look.colors = RELIEF_COLORS_BANDS;
    if (map != RELIEF_MAP_COLOR) {
        order->look.texture = NULL;
        order->look.streamed_texture = NULL;
    }
    return true;
}

static relief_image *create_map(const relief_image *like, const relief_job *job,
                                relief_error *error)
{
    relief_image *image =
        relief_job_create_image(job, like->width, like->height, like->channels, like->type, error);
    if (image && relief_place_copy(&image->place, &like->place, error))
        return image;
    relief_image_destroy(image);
    return NULL;
}

bool relief_map_prepare_painter(relief_painter *painter, const relief_map_order *order, bool light,
                                const relief_job *job, relief_error *error)
{
    painter->true_cells = true;
    return relief_painter_set_look(painter, &order->look, job, error) &&
           (!light || (relief_painter_need_sky(painter, job, error) &&
                       relief_painter_need_shadows(painter, job, error)));
}

static relief_map_part whole_of(relief_image *const *images, int count)
{
    int width = images[0]->width, height = images[0]->height;
    return (relief_map_part){{width, height}, {0, 0, width, height}, images, count};
}

static bool bake_colors(const relief_map_order *order, const relief_field *field,
                        const relief_map_part *whole, const relief_job *job, relief_error *error)
{
    relief_painter *painter = relief_painter_create(field, job, error);
    bool done = painter &&
                relief_map_prepare_painter(painter, order, relief_map_is_lit(order), job, error) &&
                relief_map_paint(painter, whole, false, job, error);
    relief_painter_destroy(painter);
    return done;
}

relief_image *relief_map_make(const relief_map_order *order, const relief_field *field,
                              const relief_job *job, relief_error *error)
{
    relief_image *image = create_map(&order->image, job, error);
    if (!image)
        return NULL;
    bool voids = relief_field_measure(field, job).voids > 0;
    relief_map_part whole = whole_of(&image, 1);
    bool done = relief_map_is_painted(order->map)
                    ? bake_colors(order, field, &whole, job, error)
                    : relief_bake_shape(field, voids, order->map, &order->look, &order->options,
                                        image, job, error);
    if (!done) {
        relief_image_destroy(image);
        return NULL;
    }
    relief_grid heights = relief_grid_of_field(field);
    if (voids || image->channels % 2 == 0)
        relief_map_mark_voids(&heights, &whole, job);
    return image;
}

relief_image *relief_bake(const relief_field *field, relief_map map, const relief_look *look,
                          const relief_bake_options *options, const relief_job *job,
                          relief_error *error)
{
    if (map == RELIEF_MAP_SPLAT) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "a splat map is made by relief_bake_splat");
        return NULL;
    }
    relief_map_order order;
    if (!relief_field_check(field, error) ||
        !relief_map_order_settle(&order, field, relief_field_measure(field, job).voids > 0, map,
                                 look, options, error))
        return NULL;
    return relief_map_make(&order, field, job, error);
}

static bool weigh_layers(relief_splat *splat, const relief_map_order *order,
                         const relief_painter *painter, const relief_job *job, relief_error *error)
{
    int channels = order->image.channels;
    splat->layer_count = painter->rules.layer_count;
    splat->image_count = (splat->layer_count + channels - 1) / channels;
    memcpy(splat->names, painter->rules.names, sizeof splat->names);
    for (int k = 0; k < splat->image_count; k++) {
        splat->images[k] = create_map(&order->image, job, error);
        if (!splat->images[k])
            return false;
    }
    relief_map_part whole = whole_of(splat->images, splat->image_count);
    return relief_map_paint(painter, &whole, true, job, error);
}

relief_splat *relief_bake_splat(const relief_field *field, int channels, const relief_look *look,
                                const relief_bake_options *options, const relief_job *job,
                                relief_error *error)
{
    if (channels != 1 && channels != 4) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "a splat map has 1 or 4 channels, not %d",
                    channels);
        return NULL;
    }
    relief_map_order order;
    if (!relief_field_check(field, error) ||
        !relief_map_order_settle(&order, field, false, RELIEF_MAP_SPLAT, look, options, error))
        return NULL;
    order.image.channels = channels;
    relief_splat *splat = relief_job_allocate_zeroed(job, 1, sizeof *splat, error);
    relief_painter *painter = splat ? relief_painter_create(field, job, error) : NULL;
    bool done = painter && relief_map_prepare_painter(painter, &order, false, job, error) &&
                weigh_layers(splat, &order, painter, job, error);
    relief_painter_destroy(painter);
    if (!done)
        relief_splat_destroy(splat);
    return done ? splat : NULL;
}

void relief_splat_destroy(relief_splat *splat)
{
    for (int k = 0; splat && k < splat->image_count; k++)
        relief_image_destroy(splat->images[k]);
    relief_free(splat);
}
