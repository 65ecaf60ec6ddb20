#include "gl/decal.h"

#include "base/memory.h"
#include "field/pixels.h"
#include "gl/atmosphere.h"
#include "gl/program.h"

#include <math.h>
#include <stdio.h>

static const char decal_glsl[] = {
#include "decal.glsl.inc"
};

/* Past this many texels across the map, floats place them too coarsely for a walker. */
enum { MOST_TEXELS = 1 << 16, ANISOTROPY = 8, MOST_TAPS = 24 };

static const char anisotropy_extension[] = "GL_EXT_texture_filter_anisotropic";

void relief_decal_release(relief_decal *decal)
{
    glDeleteTextures(1, &decal->texture);
    for (size_t k = 0; k < RELIEF_COUNT_OF(decal->programs); k++)
        glDeleteProgram(decal->programs[k]);
}

static bool upload(relief_decal *decal, const relief_image *image, relief_error *error)
{
    static const GLenum formats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    if (!decal->texture)
        glGenTextures(1, &decal->texture);
    glBindTexture(GL_TEXTURE_2D, decal->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0,
                 formats[image->channels - 1], GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, image->channels < 3 ? GL_RED : GL_GREEN);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, image->channels < 3 ? GL_RED : GL_BLUE);
    return relief_gl_check("loading the texture", error);
}

bool relief_decal_set_look(relief_decal *decal, const relief_look *look, relief_error *error)
{
    const relief_image *image = look->texture;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    double side = image ? fmax(image->width, image->height) : 0;
    decal->active = false;
    if (!image || look->texture_mode != RELIEF_TEXTURE_DECAL || !isnan(look->water) ||
        look->colors == RELIEF_COLORS_LEVELS || side > limit ||
        side * look->texture_repeat > MOST_TEXELS) {
        decal->source = (relief_image){0};
        return true;
    }
    if (!relief_image_same(&decal->source, image) || decal->revision != look->image_revision) {
        decal->source = (relief_image){0};
        decal->opaque = relief_image_is_opaque(image);
        if (decal->opaque && !upload(decal, image, error))
            return false;
        decal->source = *image;
        decal->revision = look->image_revision;
    }
    decal->active = decal->opaque;
    return true;
}

static bool is_anisotropic(const relief_frame *frame)
{
    return frame->options->quality == RELIEF_QUALITY_HIGH &&
           frame->look->texture_filter != RELIEF_FILTER_NEAREST;
}

bool relief_decal_prepare(relief_decal *decal, const relief_frame *frame, relief_error *error)
{
    bool hazy = frame->look->haze > 0;
    /* llvmpipe's own filter can take seconds over a grazing view. */
    decal->own_taps = is_anisotropic(frame) &&
                      (relief_gl_is_software() || !epoxy_has_gl_extension(anisotropy_extension));
    char defines[64];
    snprintf(defines, sizeof defines, "#define MOST_TAPS %d\n%s", decal->own_taps ? MOST_TAPS : 1,
             hazy ? "#define HAZE\n" : "");
    return relief_atmosphere_compile(&decal->programs[hazy | decal->own_taps << 1], defines,
                                     decal_glsl, error);
}

static void set_sampling(const relief_decal *decal, const relief_frame *frame)
{
    const relief_look *look = frame->look;
    bool high = frame->options->quality == RELIEF_QUALITY_HIGH;
    static const GLint wraps[] = {[RELIEF_WRAP_REPEAT] = GL_REPEAT,
                                  [RELIEF_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [RELIEF_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint shrinking[2][2] = {{GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR},
                                          {GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
    /* A single copy must not take color from its far edge. */
    GLint wrap = look->texture_repeat > 1 ? wraps[look->texture_wrap] : GL_CLAMP_TO_EDGE;
    bool nearest = look->texture_filter == RELIEF_FILTER_NEAREST;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, shrinking[nearest][high]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    if (epoxy_has_gl_extension(anisotropy_extension))
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                        is_anisotropic(frame) && !decal->own_taps ? ANISOTROPY : 1);
}

bool relief_decal_draw(const relief_decal *decal, const relief_frame *frame, relief_stream *stream,
                       relief_error *error)
{
    const relief_field *field = relief_pyramid_field(relief_lod_pyramid(frame->lod));
    GLuint program = decal->programs[(frame->look->haze > 0) | decal->own_taps << 1];
    relief_atmosphere_use(program, frame);
    double repeat = frame->look->texture_repeat;
    double per_x = repeat / relief_field_extent_x(field);
    double per_y = repeat / relief_field_extent_y(field);
    glUniform4f(glGetUniformLocation(program, "drape"), (float)per_x, (float)-per_y,
                (float)(frame->mesh->origin.x * per_x),
                (float)(repeat - frame->mesh->origin.y * per_y));
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, decal->texture);
    set_sampling(decal, frame);
    const relief_lod_mesh *mesh = frame->mesh;
    relief_stream_fill(stream, mesh->vertices, mesh->vertex_count, mesh->indices,
                       3 * mesh->triangle_count);
    return relief_frame_draw_indices(frame, GL_TRIANGLES, 0, 3 * mesh->triangle_count, error);
}
