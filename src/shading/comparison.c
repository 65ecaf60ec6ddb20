/* Which changes of a look call for new tiles, and which for new shadows. */
#include "field/pixels.h"
#include "shading/ground_painter.h"

#include <math.h>

static bool same_numbers(const double *a, const double *b, int count)
{
    bool same = true;
    for (int k = 0; k < count; k++)
        same &= a[k] == b[k] || (isnan(a[k]) && isnan(b[k]));
    return same;
}

static bool same_color(relief_color a, relief_color b)
{
    return same_numbers((const double[]){a.r, a.g, a.b}, (const double[]){b.r, b.g, b.b}, 3);
}

static bool same_layer(const relief_layer *a, const relief_layer *b)
{
    return a->material == b->material && same_color(a->color, b->color) &&
           a->tile_size == b->tile_size && a->softness == b->softness &&
           same_numbers(a->height, b->height, 2) && same_numbers(a->slope, b->slope, 2) &&
           same_numbers(a->curvature, b->curvature, 2);
}

bool relief_channels_hold(const relief_channels *channels, const relief_image *image)
{
    return image ? relief_image_same(image, &channels->source) : !channels->source.pixels;
}

bool relief_painter_paints(const relief_painter *painter, const relief_look *given)
{
    const relief_look *own = &painter->look;
    const relief_look on_grid = relief_look_on_grid(given, painter->field);
    const relief_look *look = &on_grid;
    bool same =
        relief_painter_has_surveyed(painter, given) &&
        own->image_revision == look->image_revision && own->colors == look->colors &&
        own->layer_count == look->layer_count && own->snow == look->snow &&
        own->rock == look->rock && relief_channels_hold(&painter->drape, look->texture) &&
        own->texture_repeat == look->texture_repeat && own->texture_wrap == look->texture_wrap &&
        own->texture_filter == look->texture_filter && own->texture_mode == look->texture_mode &&
        same_color(own->blend_color, look->blend_color) &&
        same_numbers(&own->water, &look->water, 1);
    if (look->colors != RELIEF_COLORS_NATURAL)
        return same;
    for (int k = 0; k < RELIEF_MAX_LAYERS / 4; k++)
        same &= relief_channels_hold(&painter->splats[k], look->splats[k]);
    for (int k = 0; same && k < look->layer_count; k++)
        same = same_layer(&own->layers[k], &look->layers[k]) &&
               relief_channels_hold(&painter->images[k], look->layers[k].image) &&
               relief_channels_hold(&painter->masks[k], look->layers[k].mask);
    return same;
}

bool relief_looks_shade_alike(const relief_look *a, const relief_look *b)
{
    return same_numbers(a->sun, b->sun, 2) && same_numbers(&a->water, &b->water, 1);
}
