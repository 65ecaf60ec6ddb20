#include "gl/decal.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/geometry.h"
#include "gl/program.h"

#include <math.h>

static const char decal_glsl[] = {
#include "decal.glsl.inc"
};

/* Past this many texels across the map, floats place them too coarsely for a walker. */
enum { MOST_TEXELS = 1 << 16 };

bool relief_decal_suffices(const relief_drape *drape, const relief_frame *frame)
{
    const relief_look *look = frame->look;
    double side = fmax(drape->source.width, drape->source.height);
    return drape->opaque && look->texture_mode == RELIEF_TEXTURE_DECAL && isnan(look->water) &&
           look->colors != RELIEF_COLORS_LEVELS && side <= frame->driver->most_side &&
           side * look->texture_repeat <= MOST_TEXELS;
}

bool relief_decal_draw(relief_decal *decal, const relief_drape *drape, const relief_frame *frame,
                       relief_error *error)
{
    bool hazy = frame->look->haze > 0 || frame->farthest < INFINITY;
    const char *filter = relief_drape_defines(frame);
    GLuint *program = &decal->programs[hazy | (*filter != '\0') << 1 | frame->has_chunks << 2 |
                                       relief_frame_variant(frame) << 3];
    const char *pieces[] = {hazy ? "#define HAZE\n" : "",
                            filter,
                            relief_frame_defines(frame),
                            relief_geometry_defines(frame),
                            RELIEF_ATMOSPHERE_PIECES,
                            relief_mesh_glsl,
                            relief_drape_glsl,
                            decal_glsl,
                            NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    if (!*program)
        return false;
    relief_atmosphere_use(*program, frame);
    relief_drape_use(drape, frame, *program);
    return relief_geometry_draw(frame, *program, error);
}

void relief_decal_release(relief_decal *decal)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(decal->programs); k++)
        glDeleteProgram(decal->programs[k]);
}
