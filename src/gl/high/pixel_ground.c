#include "gl/high/pixel_ground.h"

#include <relief/vec3.h>

#include "gl/atmosphere.h"
#include "gl/geometry.h"
#include "gl/inspection.h"
#include "gl/model_shadows.h"
#include "gl/program.h"
#include "terrain/terrain.h"

#include <stdio.h>
#include <string.h>

static const char look_block_glsl[] = {
#include "look_block.glsl.inc"
};
static const char site_glsl[] = {
#include "site.glsl.inc"
};
static const char materials_glsl[] = {
#include "materials.glsl.inc"
};
static const char pixel_ground_glsl[] = {
#include "pixel_ground.glsl.inc"
};

/* The passes need the depth test and the viewport to themselves, and carry no color of the mesh. */
static bool is_deferred(const relief_frame *frame)
{
    return !frame->driver->on_gpu && !frame->in_scene &&
           frame->look->colors != RELIEF_COLORS_LEVELS;
}

static void list_defines(const relief_pixel_ground *ground, const relief_frame *frame,
                         char defines[GROUND_DEFINES_SIZE])
{
    const struct {
        bool holds;
        const char *line;
    } all[] = {{true, ground->block.defines},
               {true, relief_geometry_defines(frame)},
               {true, relief_drape_defines(frame)},
               {true, relief_frame_defines(frame)},
               {frame->terrain->window != NULL, "#define TILE_SHADOWS\n"},
               {frame->model_shadows != NULL, "#define MODEL_SHADOWS\n"},
               {is_deferred(frame), "#define DEFERRED\n"},
               {frame->driver->anisotropy > 1, "#define ANISOTROPIC\n"},
               {frame->view->eye.z >= frame->look->water, "#define WATER\n"},
               {frame->look->colors == RELIEF_COLORS_LEVELS, "#define LEVELS\n"},
               /* A GPU skips paint where there is none, and so need not compile at the first. */
               {frame->driver->on_gpu || relief_height_tiles_have_paint(&ground->tiles),
                "#define PAINT\n"}};
    size_t used = 0;
    for (size_t k = 0; k < sizeof all / sizeof *all; k++) {
        size_t length = all[k].holds ? strlen(all[k].line) : 0;
        memcpy(defines + used, all[k].line, length);
        used += length;
    }
    defines[used] = '\0';
}

static bool choose_program(relief_pixel_ground *ground, const relief_frame *frame,
                           relief_error *error)
{
    char defines[GROUND_DEFINES_SIZE];
    list_defines(ground, frame, defines);
    for (int k = 0; k < KEPT_PROGRAMS; k++) {
        ground->program = ground->programs[k].name;
        if (ground->program && strcmp(ground->programs[k].defines, defines) == 0)
            return true;
    }
    const char *pieces[] = {defines,
                            RELIEF_ATMOSPHERE_PIECES,
                            relief_mesh_glsl,
                            "#ifdef FRAGMENT\n",
                            look_block_glsl,
                            relief_sunlight_glsl,
                            relief_model_shadows_glsl,
                            relief_drape_glsl,
                            site_glsl,
                            materials_glsl,
                            "#endif\n",
                            pixel_ground_glsl,
                            NULL};
    ground->program = relief_program_create(pieces, error);
    int oldest = ground->next_program;
    ground->next_program = (oldest + 1) % KEPT_PROGRAMS;
    glDeleteProgram(ground->programs[oldest].name);
    ground->programs[oldest].name = ground->program;
    memcpy(ground->programs[oldest].defines, defines, sizeof defines);
    return ground->program;
}

bool relief_pixel_ground_prepare(relief_pixel_ground *ground, relief_drape *drape,
                                 const relief_frame *frame, bool *settled, relief_error *error)
{
    relief_painter *painter = relief_terrain_painter(frame->terrain);
    if (!relief_painter_set_look(painter, frame->given_look, frame->job, error) ||
        !relief_painter_need_sky(painter, frame->job, error) ||
        !relief_look_textures_prepare(&ground->textures, painter, frame, error) ||
        !relief_drape_prepare(drape, frame, settled, error) ||
        !relief_height_tiles_prepare(&ground->tiles, painter, frame, error) ||
        (!painter->paged && !relief_sun_shadows_prepare(&ground->shadows, painter, frame, error)))
        return false;
    relief_look_block_prepare(&ground->block, painter, &ground->textures, frame);
    return choose_program(ground, frame, error);
}

static void use_program(const relief_pixel_ground *ground, const relief_drape *drape,
                        const relief_frame *frame)
{
    GLuint program = ground->program;
    relief_atmosphere_use(program, frame);
    relief_height_tiles_use(&ground->tiles, frame, program);
    relief_look_textures_use(&ground->textures);
    relief_look_block_use(&ground->block, frame, program);
    if (!frame->terrain->window)
        relief_sun_shadows_use(&ground->shadows, frame, program);
    relief_model_shadows_use(frame, program, UNIT_CASTERS);
    if (relief_look_is_draped(frame->look))
        relief_drape_use(drape, frame, program);
    const relief_view *view = frame->view;
    glUniform1f(glGetUniformLocation(program, "eye_height"), (float)view->eye.z);
    relief_vec3 growth = relief_vec3_scale(view->forward, view->ortho ? 0 : 1 / view->focal);
    glUniform4f(glGetUniformLocation(program, "pixel_size"), (float)growth.x, (float)growth.y,
                (float)growth.z, view->ortho ? (float)(1 / view->focal) : 0);
}

bool relief_pixel_ground_draw(relief_pixel_ground *ground, const relief_drape *drape,
                              const relief_frame *frame, relief_error *error)
{
    if (frame->only_depth || relief_inspection_hides_ground(frame))
        return relief_deferred_draw_positions(&ground->deferred, frame, error);
    bool deferred = is_deferred(frame);
    if (deferred && !relief_deferred_begin(&ground->deferred, frame, error))
        return false;
    use_program(ground, drape, frame);
    return deferred ? relief_deferred_finish(&ground->deferred, frame, ground->program, error)
                    : relief_geometry_draw(frame, ground->program, error);
}

void relief_pixel_ground_release(relief_pixel_ground *ground)
{
    relief_height_tiles_release(&ground->tiles);
    relief_look_textures_release(&ground->textures);
    relief_look_block_release(&ground->block);
    relief_sun_shadows_release(&ground->shadows);
    relief_deferred_release(&ground->deferred);
    for (int k = 0; k < KEPT_PROGRAMS; k++)
        glDeleteProgram(ground->programs[k].name);
}
