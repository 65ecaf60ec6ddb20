/* Which changes of a look call for the ground to be colored anew. */
#include "base/random.h"
#include "shading/ground_painter.h"

#include <math.h>
#include <string.h>

static void add_bits(uint64_t *hash, uint64_t bits)
{
    uint64_t state = *hash ^ bits;
    *hash = relief_random_next(&state);
}

static void add_numbers(uint64_t *hash, const double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        uint64_t bits = UINT64_MAX;
        if (!isnan(numbers[k]))
            memcpy(&bits, &numbers[k], sizeof bits);
        add_bits(hash, bits);
    }
}

#define ADD_NUMBERS(hash, ...)                                                                     \
    add_numbers(hash, (const double[]){__VA_ARGS__},                                               \
                sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void add_image(uint64_t *hash, const relief_image *image)
{
    add_bits(hash, image ? (uintptr_t)image->pixels : 0);
    if (image)
        ADD_NUMBERS(hash, image->width, image->height, image->channels);
}

static void add_streamed_texture(uint64_t *hash, const relief_streamed_texture *texture)
{
    add_bits(hash, (uintptr_t)texture);
    if (!texture)
        return;
    const relief_texture_source *source = relief_streamed_texture_source(texture);
    ADD_NUMBERS(hash, source->width, source->height);
}

static void add_layer(uint64_t *hash, const relief_layer *layer)
{
    for (int k = 0; k < RELIEF_LAYER_NAME_SIZE && layer->name[k]; k++)
        add_bits(hash, (unsigned char)layer->name[k]);
    ADD_NUMBERS(hash, layer->material, layer->color.r, layer->color.g, layer->color.b,
                layer->tile_size, layer->softness);
    add_numbers(hash, layer->height, 2);
    add_numbers(hash, layer->slope, 2);
    add_numbers(hash, layer->curvature, 2);
    add_image(hash, layer->image);
    add_image(hash, layer->mask);
}

uint64_t relief_look_fingerprint(const relief_look *look)
{
    uint64_t hash = 0;
    ADD_NUMBERS(&hash, look->colors, look->layer_count, look->snow, look->rock,
                look->image_revision, look->exaggeration, look->fit_exaggerated);
    add_image(&hash, look->texture);
    add_streamed_texture(&hash, look->streamed_texture);
    ADD_NUMBERS(&hash, look->texture_repeat, look->texture_wrap, look->texture_filter,
                look->texture_mode, look->blend_color.r, look->blend_color.g, look->blend_color.b);
    if (look->colors != RELIEF_COLORS_NATURAL)
        return hash;
    for (int k = 0; k < RELIEF_MAX_LAYERS / 4; k++)
        add_image(&hash, look->splats[k]);
    for (int k = 0; k < look->layer_count; k++)
        add_layer(&hash, &look->layers[k]);
    return hash;
}
