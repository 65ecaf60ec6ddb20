#include "gl/texture.h"

#include <stdbool.h>

void relief_texture_bind(GLuint *texture, relief_texture_unit unit, GLint filter, GLint wrap)
{
    if (!*texture)
        glGenTextures(1, texture);
    relief_texture_use(*texture, unit);
    GLenum target = relief_unit_target(unit);
    bool nearest = filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST ||
                   filter == GL_NEAREST_MIPMAP_LINEAR;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
}

void relief_texture_assign_units(GLuint program)
{
    static const char *const samplers[TEXTURE_UNITS] = {
        [UNIT_SOURCE] = "source",           [UNIT_CASTERS] = "casters",
        [UNIT_CLEARANCES] = "clearances",   [UNIT_DRAPE] = "drape",
        [UNIT_TILE_PAGES] = "tile_pages",   [UNIT_TILE_HEIGHTS] = "tile_heights",
        [UNIT_TILE_MAPS] = "tile_maps",     [UNIT_TILE_PAINT] = "tile_paint",
        [UNIT_PATTERNS] = "patterns",       [UNIT_LAYER_IMAGES] = "layer_images",
        [UNIT_LAYER_MASKS] = "layer_masks", [UNIT_TILE_SHADOWS] = "tile_shadows",
        [UNIT_DRAPE_TILES] = "drape_tiles"};
    glUseProgram(program);
    for (int unit = 0; unit < TEXTURE_UNITS; unit++)
        if (samplers[unit])
            glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    GLuint block = glGetUniformBlockIndex(program, "Look");
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(program, block, LOOK_BINDING);
}
