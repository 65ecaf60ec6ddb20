/* A mesh's texture: the draped image itself where a material can show it, or else the baked look.
 */
#include "io/export/mesh_file.h"

#include <relief/bake.h>

#include "base/scalar.h"
#include "field/pixels.h"

#include <math.h>

/* Pixels along a baked texture's longer side. Every GPU in use takes the largest. */
enum { PIXELS_PER_CELL = 2, LEAST_SIDE = 512, MOST_SIDE = 4096 };

/* Past this, a PNG would outweigh the triangles. */
enum { MOST_PNG_PIXELS = 1 << 20 };

static bool needs_no_baking(const relief_mesh_write_options *options, bool has_sampler)
{
    const relief_look *look = options->look;
    if (!look || !look->texture || options->texture_size[0] > 0 || !isnan(relief_look_water(look)))
        return false;
    bool mirrored = look->texture_wrap == RELIEF_WRAP_MIRROR && look->texture_repeat > 1;
    bool needs_sampler = mirrored || look->texture_filter == RELIEF_FILTER_NEAREST;
    return (has_sampler || !needs_sampler) && look->texture_mode != RELIEF_TEXTURE_BLEND &&
           relief_image_is_opaque(look->texture);
}

static bool encode(relief_mesh_texture *texture, const relief_image *image, const relief_job *job,
                   relief_error *error)
{
    texture->jpeg = (int64_t)image->width * image->height > MOST_PNG_PIXELS;
    texture->bytes =
        relief_image_encode(image, texture->jpeg ? ".jpg" : ".png", &texture->size, job, error);
    return texture->bytes;
}

/* A baked map is clear and black over voids, which filtering would smear onto the mesh's rim. This
 * gives each such pixel of a line the color of the nearest one that is not. */
static void spread_colors(uint8_t (*pixels)[4], ptrdiff_t stride, int count)
{
    for (int first = 0; first < count; first++) {
        int end = first;
        while (end < count && pixels[end * stride][3] == 0)
            end++;
        if (end - first == count)
            return;
        for (int k = first; k < end; k++) {
            bool from_before = first > 0 && (end == count || k - first < end - k);
            memcpy(pixels[k * stride], pixels[(from_before ? first - 1 : end) * stride], 4);
        }
        first = end;
    }
}

static void cover_voids(relief_image *image)
{
    uint8_t(*pixels)[4] = image->pixels;
    for (int row = 0; row < image->height; row++)
        spread_colors(pixels + (ptrdiff_t)row * image->width, 1, image->width);
    for (int column = 0; column < image->width; column++)
        spread_colors(pixels + column, image->width, image->height);
}

static bool bake(relief_mesh_texture *texture, const relief_mesh_write_options *options,
                 const relief_job *job, relief_error *error)
{
    const relief_field *field = options->field;
    const relief_image *draped = options->look ? options->look->texture : NULL;
    int side = PIXELS_PER_CELL * (relief_maxi(field->width, field->height) - 1);
    if (draped)
        side = relief_maxi(side, (int)fmin(relief_maxi(draped->width, draped->height) *
                                               options->look->texture_repeat,
                                           MOST_SIDE));
    relief_bake_options baking = relief_bake_defaults();
    baking.size[0] = relief_clampi(side, LEAST_SIDE, MOST_SIDE);
    if (options->texture_size[0] > 0)
        memcpy(baking.size, options->texture_size, sizeof baking.size);
    /* A draped image is left for the engine to light, as it is when it needs no baking. */
    baking.lit = options->lit && !draped;
    texture->lit = draped ? options->look->texture_mode == RELIEF_TEXTURE_DECAL : options->lit;
    relief_image *image = relief_bake(field, RELIEF_MAP_COLOR, options->look, &baking, job, error);
    if (!image)
        return false;
    if (image->channels == 4)
        cover_voids(image);
    /* The terrain's corners are at the centers of the corner pixels. */
    for (int k = 0; k < 2; k++) {
        float pixels = (float)(k == 0 ? image->width : image->height);
        texture->scale[k] = (pixels - 1) / pixels;
        texture->offset[k] = 0.5F / pixels;
    }
    bool done = encode(texture, image, job, error);
    relief_image_destroy(image);
    return done;
}

bool relief_mesh_texture_create(relief_mesh_texture *texture,
                                const relief_mesh_write_options *options, bool has_sampler,
                                const relief_job *job, relief_error *error)
{
    *texture = (relief_mesh_texture){.wrap = RELIEF_WRAP_CLAMP};
    if (!needs_no_baking(options, has_sampler))
        return bake(texture, options, job, error);
    const relief_look *look = options->look;
    texture->scale[0] = texture->scale[1] = (float)look->texture_repeat;
    if (look->texture_repeat > 1)
        texture->wrap = look->texture_wrap;
    texture->filter = look->texture_filter;
    texture->lit = look->texture_mode == RELIEF_TEXTURE_DECAL;
    return encode(texture, look->texture, job, error);
}
