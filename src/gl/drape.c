#include "gl/drape.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "field/pixels.h"
#include "gl/program.h"

#include <math.h>

const char relief_drape_glsl[] = {
#include "drape.glsl.inc"
};

static bool is_anisotropic(const relief_frame *frame)
{
    return relief_frame_is_high(frame) && frame->look->texture_filter != RELIEF_FILTER_NEAREST;
}

const char *relief_drape_defines(const relief_frame *frame)
{
    if (frame->look->streamed_texture)
        return is_anisotropic(frame) ? "#define STREAMED\n#define MOST_TAPS 24\n"
                                     : "#define STREAMED\n";
    return is_anisotropic(frame) && frame->driver->anisotropy == 1 ? "#define MOST_TAPS 24\n" : "";
}

void relief_drape_set_look(relief_drape *drape, const relief_look *look)
{
    const relief_image *image = look->texture;
    if (drape->streamed.texture && (image || look->streamed_texture != drape->streamed.texture))
        relief_texture_tiles_release(&drape->streamed);
    if (image && relief_image_same(&drape->source, image) &&
        drape->revision == look->image_revision)
        return;
    drape->source = image ? *image : (relief_image){0};
    drape->revision = look->image_revision;
    drape->opaque = image && relief_image_is_opaque(image);
    drape->loaded = false;
}

/* The mean of each square of `factor` pixels a side in one row of them. */
static void reduce_row(const relief_image *image, int row, int factor, uint8_t *texels)
{
    int channels = image->channels;
    int end_row = relief_mini((row + 1) * factor, image->height);
    for (int first = 0; first < image->width; first += factor, texels += 4) {
        int end = relief_mini(first + factor, image->width);
        uint64_t sums[4] = {0};
        for (int j = row * factor; j < end_row; j++) {
            const uint8_t *pixel = (uint8_t *)relief_image_row(image, j) + (size_t)first * channels;
            for (int i = first; i < end; i++, pixel += channels) {
                uint64_t alpha = channels % 2 == 0 ? pixel[channels - 1] : 255;
                for (int c = 0; c < 3; c++)
                    sums[c] += pixel[channels < 3 ? 0 : c] * alpha;
                sums[3] += 255 * alpha;
            }
        }
        double scale = 1.0 / (255.0 * (end - first) * (end_row - row * factor));
        for (int c = 0; c < 4; c++)
            texels[c] = (uint8_t)((double)sums[c] * scale + 0.5);
    }
}

/* Each texel of `half` is the mean of the two by two around its middle. */
static inline void halve(const relief_image *whole, const relief_image *half, int channels)
{
    size_t next = whole->width > 1 ? (size_t)channels : 0;
    uint64_t stride = (uint64_t)ldexp((double)whole->width / half->width, 32); /* Fixed point. */
    for (int row = 0; row < half->height; row++) {
        int first = (int)((int64_t)row * whole->height / half->height);
        const uint8_t *upper = relief_image_row(whole, first);
        const uint8_t *lower = relief_image_row(whole, relief_mini(first + 1, whole->height - 1));
        uint8_t *out = relief_image_row(half, row);
        for (int column = 0; column < half->width; column++) {
            size_t at = (size_t)((uint64_t)column * stride >> 32) * (size_t)channels;
            int rounding = 1 + (column + row) % 2; /* Or every level would be the brighter. */
            for (size_t k = at; k < at + (size_t)channels; k++)
                *out++ = (upper[k] + upper[k + next] + lower[k] + lower[k + next] + rounding) / 4;
        }
    }
}

/* Sends every level of an RGB or RGBA image. glGenerateMipmap would have a software renderer
 * compile a shader first, which takes several times as long. */
static bool send_levels(relief_image image, const relief_job *job, relief_error *error)
{
    /* Levels take turns in the two parts. */
    size_t part = (size_t)(image.width / 2 + 1) * (size_t)(image.height / 2 + 1) * 4;
    uint8_t *room = relief_job_allocate(job, part + part / 2, 1, error);
    for (int level = 0; room; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, image.width, image.height, 0,
                     image.channels == 3 ? GL_RGB : GL_RGBA, GL_UNSIGNED_BYTE, image.pixels);
        if (image.width == 1 && image.height == 1)
            break;
        relief_image half = {.width = relief_maxi(image.width / 2, 1),
                             .height = relief_maxi(image.height / 2, 1),
                             .channels = image.channels,
                             .pixels = room + level % 2 * part};
        if (image.channels == 3) /* A constant unrolls the inner loop. */
            halve(&image, &half, 3);
        else
            halve(&image, &half, 4);
        image = half;
    }
    bool sent = room != NULL;
    relief_free(room);
    return sent && relief_gl_check("loading the texture", error);
}

bool relief_drape_prepare(relief_drape *drape, const relief_frame *frame, bool *settled,
                          relief_error *error)
{
    if (frame->look->streamed_texture)
        return relief_texture_tiles_prepare(&drape->streamed, frame, settled, error);
    const relief_image *image = &drape->source;
    if (drape->loaded || !image->pixels)
        return true;
    relief_texture_bind(&drape->texture, UNIT_DRAPE, GL_LINEAR, GL_CLAMP_TO_EDGE);
    int factor = (relief_maxi(image->width, image->height) - 1) / frame->driver->most_side + 1;
    if (factor == 1 && drape->opaque && image->channels >= 3) {
        drape->loaded = send_levels(*image, frame->job, error);
        return drape->loaded;
    }
    relief_image texels = {.width = (image->width - 1) / factor + 1,
                           .height = (image->height - 1) / factor + 1,
                           .channels = 4};
    texels.pixels =
        relief_job_allocate(frame->job, (size_t)texels.height, relief_image_stride(&texels), error);
    for (int row = 0; texels.pixels && row < texels.height; row++)
        reduce_row(image, row, factor, relief_image_row(&texels, row));
    drape->loaded = texels.pixels && send_levels(texels, frame->job, error);
    relief_free(texels.pixels);
    return drape->loaded;
}

/* Whole pairs of copies are taken off, so that floats stay fine where it repeats. */
static float near_zero(double copies, GLint wrap)
{
    return (float)(wrap == GL_CLAMP_TO_EDGE ? copies : copies - 2 * floor(copies / 2));
}

static void bind_whole(GLuint texture, const relief_frame *frame, GLint wrap)
{
    static const GLint shrinking[2][2] = {{GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR},
                                          {GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
    bool nearest = frame->look->texture_filter == RELIEF_FILTER_NEAREST;
    relief_texture_bind(&texture, UNIT_DRAPE, shrinking[nearest][relief_frame_is_high(frame)],
                        wrap);
    if (frame->driver->anisotropy > 1)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                        is_anisotropic(frame) ? frame->driver->anisotropy : 1);
}

void relief_drape_use(const relief_drape *drape, const relief_frame *frame, GLuint program)
{
    static const GLint wraps[] = {[RELIEF_WRAP_REPEAT] = GL_REPEAT,
                                  [RELIEF_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [RELIEF_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    const relief_look *look = frame->look;
    /* A single copy must not take color from its far edge. */
    GLint wrap = look->texture_repeat > 1 ? wraps[look->texture_wrap] : GL_CLAMP_TO_EDGE;
    if (look->streamed_texture)
        relief_texture_tiles_use(&drape->streamed, frame, program);
    else
        bind_whole(drape->texture, frame, wrap);
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    double per_x = look->texture_repeat / ((shape.width - 1) * shape.cell_x);
    double per_y = look->texture_repeat / ((shape.height - 1) * shape.cell_y);
    relief_vec3 eye = frame->view->eye;
    glUniform4f(glGetUniformLocation(program, "drape_placing"), (float)per_x, (float)-per_y,
                near_zero(eye.x * per_x, wrap),
                near_zero(look->texture_repeat - eye.y * per_y, wrap));
}

void relief_drape_release(relief_drape *drape)
{
    glDeleteTextures(1, &drape->texture);
    relief_texture_tiles_release(&drape->streamed);
}
