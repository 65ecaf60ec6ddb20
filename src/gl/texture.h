/* Which texture unit serves what. A program's samplers are given theirs by name as it is linked. */
#ifndef RELIEF_GL_TEXTURE_H
#define RELIEF_GL_TEXTURE_H

#include <epoxy/gl.h>

typedef enum relief_texture_unit {
    /* The first three are anyone's, for a GL_TEXTURE_2D; the first for an array too. */
    UNIT_SOURCE,
    UNIT_CASTERS,
    UNIT_CLEARANCES = 3,
    UNIT_DRAPE, /* The image, or the page table of one that is streamed. */
    UNIT_TILE_PAGES,
    /* From here on they hold arrays. */
    UNIT_TILE_HEIGHTS,
    UNIT_TILE_MAPS,
    UNIT_TILE_PAINT,
    UNIT_PATTERNS,
    UNIT_LAYER_IMAGES,
    UNIT_LAYER_MASKS,
    UNIT_TILE_SHADOWS,
    UNIT_DRAPE_TILES,
    TEXTURE_UNITS
} relief_texture_unit;

/* The binding point of the uniform block in look_block.glsl. */
enum { LOOK_BINDING = 0 };

static inline GLenum relief_unit_target(relief_texture_unit unit)
{
    return unit < UNIT_TILE_HEIGHTS ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
}

/* Leaves the unit active. */
static inline void relief_texture_use(GLuint texture, relief_texture_unit unit)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(relief_unit_target(unit), texture);
}

/* The same, making it first if need be, and setting how it is sampled. `filter` is for shrinking.
 */
void relief_texture_bind(GLuint *texture, relief_texture_unit unit, GLint filter, GLint wrap);

/* Gives the samplers and the uniform block of a linked program their units. */
void relief_texture_assign_units(GLuint program);

#endif
