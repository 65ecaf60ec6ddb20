/* A mesh's texture: the draped image itself where a material can show it, or else the baked look.
 */
#include "io/export/mesh_file.h"

#include <relief/bake.h>
#include <relief/texture.h>

#include "base/scalar.h"
#include "field/create.h"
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

/* Along the image's longer side, in all its copies; 0 if there is none. */
static double count_draped_pixels(const relief_look *look)
{
    if (!look || !relief_look_is_draped(look))
        return 0;
    if (look->texture)
        return relief_maxi(look->texture->width, look->texture->height) * look->texture_repeat;
    const relief_texture_source *source = relief_streamed_texture_source(look->streamed_texture);
    return relief_maxi(source->width, source->height) * look->texture_repeat;
}

/* The size of the whole terrain's texture, of which each piece gets the size that was asked for. */
static void choose_size(const relief_texturing *texturing, int size[2])
{
    const relief_mesh_write_options *options = texturing->options;
    const int *tiles = texturing->tiles;
    int cells[2] = {texturing->source->width - 1, texturing->source->height - 1};
    double piece = fmax((double)cells[0] / tiles[0], (double)cells[1] / tiles[1]);
    double pieces = relief_maxi(cells[0], cells[1]) / piece; /* Along the longer side. */
    double side = fmax(PIXELS_PER_CELL * piece, count_draped_pixels(options->look) / pieces);
    const int *asked = options->texture_size;
    side = asked[0] > 0 ? asked[0] : floor(fmin(fmax(side, LEAST_SIDE), MOST_SIDE));
    double gaps[2] = {(side - 1) * (asked[1] > 0 ? tiles[0] : pieces), (asked[1] - 1.0) * tiles[1]};
    size[0] = (int)fmin(gaps[0] + 1, RELIEF_MAX_STREAMED_SIDE);
    size[1] = asked[0] > 0 && asked[1] > 0 ? (int)fmin(gaps[1] + 1, RELIEF_MAX_STREAMED_SIDE) : 0;
}

/* The pixels that a piece lies on, and one more all round for filtering. */
static relief_rect find_pixels(const relief_texturing *texturing, const relief_mesh *mesh)
{
    const relief_image *whole = &relief_baker_layout(texturing->baker)->image;
    if (texturing->tiles[0] * texturing->tiles[1] == 1)
        return (relief_rect){0, 0, whole->width, whole->height};
    float low[2] = {1, 1};
    float high[2] = {0, 0};
    for (size_t k = 0; k < 2 * mesh->vertex_count; k++) {
        low[k % 2] = relief_minf(mesh->texcoords[k], low[k % 2]);
        high[k % 2] = relief_maxf(mesh->texcoords[k], high[k % 2]);
    }
    int first[2];
    int end[2];
    for (int k = 0; k < 2; k++) {
        int pixels = k == 0 ? whole->width : whole->height;
        first[k] = relief_maxi((int)(low[k] * (pixels - 1.0)) - 1, 0);
        end[k] = relief_mini((int)(high[k] * (pixels - 1.0)) + 3, pixels);
    }
    return (relief_rect){first[0], whole->height - end[1], end[0] - first[0], end[1] - first[1]};
}

static bool bake_piece(relief_mesh_texture *texture, relief_baker *baker, relief_rect rect,
                       const relief_job *job, relief_error *error)
{
    const relief_image *whole = &relief_baker_layout(baker)->image;
    relief_image *image =
        relief_job_create_image(job, rect.width, rect.height, whole->channels, whole->type, error);
    bool done = image && relief_baker_read(baker, 0, rect, image->pixels, job, error);
    if (done && image->channels == 4)
        cover_voids(image);
    /* The terrain's corners are at the centers of the whole texture's corner pixels. */
    int before[2] = {rect.column, whole->height - rect.row - rect.height};
    for (int k = 0; k < 2; k++) {
        float pixels = (float)(k == 0 ? rect.width : rect.height);
        texture->scale[k] = (float)((k == 0 ? whole->width : whole->height) - 1) / pixels;
        texture->offset[k] = (0.5F - (float)before[k]) / pixels;
    }
    done = done && encode(texture, image, job, error);
    relief_image_destroy(image);
    return done;
}

static bool bake(relief_mesh_texture *texture, relief_texturing *texturing, const relief_mesh *mesh,
                 const relief_job *job, relief_error *error)
{
    const relief_mesh_write_options *options = texturing->options;
    bool draped = options->look && relief_look_is_draped(options->look);
    relief_bake_options baking = relief_bake_defaults();
    choose_size(texturing, baking.size);
    /* A draped image is left for the engine to light, as it is when it needs no baking. */
    baking.lit = options->lit && !draped;
    texture->lit = draped ? options->look->texture_mode == RELIEF_TEXTURE_DECAL : options->lit;
    if (!texturing->baker)
        texturing->baker =
            relief_baker_create(texturing->source, texturing->stats, RELIEF_MAP_COLOR,
                                texturing->megabytes, options->look, &baking, job, error);
    return texturing->baker &&
           bake_piece(texture, texturing->baker, find_pixels(texturing, mesh), job, error);
}

bool relief_mesh_texture_create(relief_mesh_texture *texture, relief_texturing *texturing,
                                const relief_mesh *mesh, bool has_sampler, const relief_job *job,
                                relief_error *error)
{
    const relief_mesh_write_options *options = texturing->options;
    *texture = (relief_mesh_texture){.wrap = RELIEF_WRAP_CLAMP};
    if (!needs_no_baking(options, has_sampler))
        return bake(texture, texturing, mesh, job, error);
    const relief_look *look = options->look;
    texture->scale[0] = texture->scale[1] = (float)look->texture_repeat;
    if (look->texture_repeat > 1)
        texture->wrap = look->texture_wrap;
    texture->filter = look->texture_filter;
    texture->lit = look->texture_mode == RELIEF_TEXTURE_DECAL;
    return encode(texture, look->texture, job, error);
}
