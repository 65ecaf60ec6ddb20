#include "gl/high/sun_shadows.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/program.h"
#include "terrain/terrain.h"
#include <string.h>

const char relief_sunlight_glsl[] = {
#include "sunlight.glsl.inc"
};
static const char sun_shadows_glsl[] = {
#include "sun_shadows.glsl.inc"
};

#define RADIX 4
#define RADIX_DEFINE "#define RADIX 4\n"

/* Coarser levels would serve only pictures in which the whole terrain is a few hundred pixels. */
enum { LAST_LEVEL = 3 };

enum { MOST_COARSE_SAMPLES = 520 * 520 };

enum { NEARBY_LEVEL = 2, NEARBY_SIDE = 512, NEARBY_STEP = NEARBY_SIDE / 4 };

static int choose_level(const relief_sun_shadows *shadows, const relief_painter *painter)
{
    if (painter->paged)
        return relief_mini(NEARBY_LEVEL, painter->heights.level_count - 1);
    int level = painter->shadow_level;
    const relief_grid *grids = painter->heights.levels;
    while (shadows->coarse &&
           (double)grids[level].width * grids[level].height > MOST_COARSE_SAMPLES)
        level++;
    return level;
}

static relief_terrain_grid find_casters(const relief_sun_shadows *shadows,
                                        const relief_painter *painter)
{
    if (painter->paged) {
        relief_terrain_grid terrain = relief_heights_level(&painter->heights, shadows->level);
        terrain.grid =
            (relief_grid){relief_mini(terrain.grid.width, NEARBY_SIDE),
                          relief_mini(terrain.grid.height, NEARBY_SIDE), .values = shadows->nearby};
        return terrain;
    }
    return shadows->level == painter->shadow_level
               ? relief_painter_casters(painter)
               : relief_heights_level(&painter->heights, shadows->level);
}

static bool has_passes(const relief_sun_shadows *shadows, const relief_frame *frame)
{
    return frame->driver->on_gpu || shadows->coarse || frame->terrain->window;
}

/* Sends a box of a grid to the same place in the active texture. */
static void send_box(const relief_grid *grid, const void *values, relief_subgrid box, int level,
                     GLenum format, GLenum type)
{
    size_t first = (size_t)box.south * (size_t)grid->width + (size_t)box.west;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, grid->width);
    glTexSubImage2D(GL_TEXTURE_2D, level, box.west, box.south, box.east - box.west,
                    box.north - box.south, format, type,
                    (const char *)values + first * (type == GL_UNSIGNED_BYTE ? 1 : sizeof(float)));
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

/* OpenGL rounds a level's size down, where the painter rounds up. So the texture is a little larger
 * than the grid, and all levels agree. */
static int padded(int size)
{
    return (((size - 1) >> LAST_LEVEL) + 1) << LAST_LEVEL;
}

static bool make_textures(relief_sun_shadows *shadows, const relief_grid *grid,
                          const relief_frame *frame, relief_error *error)
{
    int width = padded(grid->width);
    int height = padded(grid->height);
    relief_texture_bind(&shadows->clearances, UNIT_CLEARANCES, GL_LINEAR_MIPMAP_LINEAR,
                        GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LAST_LEVEL);
    for (int level = 0; level <= LAST_LEVEL; level++)
        glTexImage2D(GL_TEXTURE_2D, level, GL_R8, width >> level, height >> level, 0, GL_RED,
                     GL_UNSIGNED_BYTE, NULL);
    GLuint *heights[] = {&shadows->casters, &shadows->ceilings[0], &shadows->ceilings[1]};
    for (size_t k = 0; has_passes(shadows, frame) && k < RELIEF_COUNT_OF(heights); k++) {
        relief_texture_bind(heights[k], UNIT_SOURCE, GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, grid->width, grid->height, 0, GL_RED_INTEGER,
                     GL_UNSIGNED_INT, NULL);
    }
    return relief_gl_check("making room for shadows", error);
}

static void send_clearances(const relief_mipmap *clearances, relief_subgrid box)
{
    for (int level = 0; level <= LAST_LEVEL; level++) {
        int own = relief_mini(level, clearances->level_count - 1);
        const relief_grid *grid = &clearances->levels[own];
        send_box(grid, grid->values, relief_mipmap_box_at(clearances, box, own), level, GL_RED,
                 GL_UNSIGNED_BYTE);
    }
}

static bool take_from_painter(relief_sun_shadows *shadows, relief_painter *painter, bool same_sun,
                              const relief_frame *frame, relief_error *error)
{
    if (!relief_painter_need_shadows(painter, frame->job, error))
        return false;
    relief_texture_use(shadows->clearances, UNIT_CLEARANCES);
    relief_subgrid box;
    while (relief_painter_next_shadow_change(painter, &shadows->seen_shadow_changes, &box))
        if (same_sun)
            send_clearances(&painter->shadows, box);
    if (!same_sun)
        send_clearances(&painter->shadows, relief_grid_whole(painter->shadows.levels));
    return true;
}

static void send_casters(const relief_sun_shadows *shadows, const relief_painter *painter,
                         relief_rect rect)
{
    relief_terrain_grid terrain = find_casters(shadows, painter);
    relief_subgrid box =
        relief_mipmap_box_at(&painter->heights, relief_subgrid_of(rect), shadows->level);
    relief_texture_use(shadows->casters, UNIT_CASTERS);
    send_box(&terrain.grid, terrain.casters ? terrain.casters : terrain.grid.values, box, 0,
             GL_RED_INTEGER, GL_UNSIGNED_INT);
}

static bool cast_on_gpu(relief_sun_shadows *shadows, const relief_painter *painter,
                        const relief_frame *frame, relief_error *error)
{
    if (!relief_atmosphere_compile(&shadows->programs[0], RADIX_DEFINE, sun_shadows_glsl, error) ||
        !relief_atmosphere_compile(&shadows->programs[1], "#define CLEARANCE\n", sun_shadows_glsl,
                                   error))
        return false;
    relief_terrain_grid terrain = find_casters(shadows, painter);
    relief_sweep sweep = relief_sweep_shadows(&terrain, relief_look_light(frame->look).direction,
                                              frame->look->water, NULL);
    float drop = sweep.drops[0];
    float open = relief_maxf(painter->height_state.ever.low, sweep.floor) - 1 / sweep.sharpness[0];
    double sunward[2];
    relief_sweep_sunward(&sweep, sunward);

    relief_offscreen_begin(&shadows->passes, terrain.grid.width, terrain.grid.height);
    GLuint program = shadows->programs[0];
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "lowest"), sweep.floor);
    glUniform1f(glGetUniformLocation(program, "open"), open);
    GLuint source = shadows->casters;
    int turn = 0;
    for (int span = 1;
         span == 1 || (span < sweep.length && span * drop < painter->height_state.ever.high - open);
         span *= RADIX) {
        relief_offscreen_target(&shadows->framebuffers[turn], shadows->ceilings[turn]);
        relief_texture_use(source, UNIT_SOURCE);
        glUniform3f(glGetUniformLocation(program, "stride"), (float)(span * sunward[0]),
                    (float)(span * sunward[1]), (float)span * drop);
        glUniform1i(glGetUniformLocation(program, "first"), span == 1);
        relief_offscreen_fill(&shadows->passes);
        source = shadows->ceilings[turn];
        turn = !turn;
    }
    shadows->last_ceilings = source;
    shadows->sharpness = sweep.sharpness[0];
    if (shadows->coarse) {
        relief_offscreen_end(&shadows->passes);
        return true;
    }

    program = shadows->programs[1];
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "lowest"), sweep.floor);
    glUniform2f(glGetUniformLocation(program, "light"), sweep.sharpness[0], sweep.worth / 255);
    relief_offscreen_target(&shadows->framebuffers[2], shadows->clearances);
    glViewport(0, 0, padded(terrain.grid.width), padded(terrain.grid.height));
    relief_texture_use(source, UNIT_SOURCE);
    relief_texture_use(shadows->casters, UNIT_CASTERS);
    relief_offscreen_fill(&shadows->passes);
    relief_offscreen_end(&shadows->passes);
    relief_texture_use(shadows->clearances, UNIT_CLEARANCES);
    glGenerateMipmap(GL_TEXTURE_2D);
    return true;
}

/* Of the square around the eye. */
static void find_corner(const relief_frame *frame, int level, int corner[2])
{
    const relief_grid *grid = &relief_terrain_painter(frame->terrain)->heights.levels[level];
    const int sizes[2] = {grid->width, grid->height};
    relief_frame_eye_sample(frame, corner);
    for (int axis = 0; axis < 2; axis++) {
        int middle = ((corner[axis] >> level) + NEARBY_STEP / 2) / NEARBY_STEP * NEARBY_STEP;
        corner[axis] =
            relief_maxi(relief_mini(middle - NEARBY_SIDE / 2, sizes[axis] - NEARBY_SIDE), 0);
    }
}

/* Counts the changes that it looks at in `seen`. */
static bool is_nearby_current(const relief_sun_shadows *shadows, const relief_frame *frame,
                              uint64_t *seen)
{
    int corner[2];
    find_corner(frame, shadows->level, corner);
    bool current = shadows->cast && relief_same_sun(shadows->sun, relief_sun_of(frame->look)) &&
                   memcmp(corner, shadows->corner, sizeof corner) == 0;
    relief_change change;
    while (relief_terrain_next_change(frame->terrain, seen, &change))
        current &= !change.heights &&
                   !(change.kind == RELIEF_CHANGE_LIGHT && change.coarsest_level >= shadows->level);
    return current;
}

static bool cast_nearby(relief_sun_shadows *shadows, const relief_painter *painter,
                        const relief_frame *frame, relief_error *error)
{
    if (is_nearby_current(shadows, frame, &shadows->seen_changes))
        return true;
    shadows->cast = false;
    if (!shadows->nearby)
        shadows->nearby =
            relief_job_allocate(frame->job, NEARBY_SIDE, NEARBY_SIDE * sizeof(float), error);
    if (!shadows->nearby)
        return false;
    find_corner(frame, shadows->level, shadows->corner);
    relief_grid grid = find_casters(shadows, painter).grid;
    for (int j = 0; j < grid.height; j++)
        relief_grid_run(&painter->heights.levels[shadows->level], shadows->corner[1] + j,
                        shadows->corner[0], grid.width,
                        shadows->nearby + (ptrdiff_t)j * grid.width);
    relief_texture_use(shadows->casters, UNIT_CASTERS);
    send_box(&grid, grid.values, relief_grid_whole(&grid), 0, GL_RED_INTEGER, GL_UNSIGNED_INT);
    shadows->sun = relief_sun_of(frame->look);
    shadows->cast = cast_on_gpu(shadows, painter, frame, error);
    return shadows->cast;
}

bool relief_sun_shadows_prepare(relief_sun_shadows *shadows, relief_painter *painter,
                                const relief_frame *frame, relief_error *error)
{
    bool on_gpu = has_passes(shadows, frame);
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    if (!shadows->clearances) {
        shadows->level = choose_level(shadows, painter);
        relief_grid grid = find_casters(shadows, painter).grid;
        if (!make_textures(shadows, &grid, frame, error)) {
            relief_sun_shadows_release(shadows);
            return false;
        }
        if (on_gpu && !painter->paged)
            send_casters(shadows, painter, (relief_rect){0, 0, shape.width, shape.height});
    }
    if (painter->paged)
        return cast_nearby(shadows, painter, frame, error);
    bool current = shadows->cast && relief_same_sun(shadows->sun, relief_sun_of(frame->look));
    relief_change change;
    while (relief_terrain_next_change(frame->terrain, &shadows->seen_changes, &change)) {
        bool is_whole = change.rect.width == shape.width && change.rect.height == shape.height;
        current &= !(change.heights && (on_gpu || is_whole));
        if (change.heights && on_gpu)
            send_casters(shadows, painter, change.rect);
    }
    shadows->sun = relief_sun_of(frame->look);
    shadows->cast = on_gpu ? current || cast_on_gpu(shadows, painter, frame, error)
                           : take_from_painter(shadows, painter, current, frame, error);
    return shadows->cast;
}

bool relief_sun_shadows_are_current(const relief_sun_shadows *shadows, const relief_frame *frame)
{
    uint64_t seen = shadows->seen_changes;
    if (frame->terrain->window)
        return is_nearby_current(shadows, frame, &seen);
    relief_change change;
    return shadows->cast && relief_same_sun(shadows->sun, relief_sun_of(frame->look)) &&
           !relief_terrain_next_change(frame->terrain, &seen, &change);
}

void relief_sun_shadows_place(const relief_sun_shadows *shadows, const relief_frame *frame,
                              float grid[4])
{
    const relief_painter *painter = relief_terrain_painter(frame->terrain);
    relief_terrain_grid terrain = find_casters(shadows, painter);
    relief_vec3 eye = frame->view->eye;
    grid[0] = (float)(1 / terrain.step_x);
    grid[1] = (float)(1 / terrain.step_y);
    grid[2] = (float)((eye.x - painter->heights.west) / terrain.step_x - shadows->corner[0]);
    grid[3] = (float)((eye.y - painter->heights.south) / terrain.step_y - shadows->corner[1]);
}

void relief_sun_shadows_use(const relief_sun_shadows *shadows, const relief_frame *frame,
                            GLuint program)
{
    relief_terrain_grid terrain = find_casters(shadows, relief_terrain_painter(frame->terrain));
    float grid[4];
    relief_sun_shadows_place(shadows, frame, grid);
    relief_texture_use(shadows->clearances, UNIT_CLEARANCES);
    glUniform4fv(glGetUniformLocation(program, "clearance_grid"), 1, grid);
    glUniform2f(glGetUniformLocation(program, "clearance_size"), (float)terrain.grid.width,
                (float)terrain.grid.height);
}

void relief_sun_shadows_release(relief_sun_shadows *shadows)
{
    const GLuint textures[] = {shadows->clearances, shadows->casters, shadows->ceilings[0],
                               shadows->ceilings[1]};
    glDeleteTextures(RELIEF_COUNT_OF(textures), textures);
    glDeleteFramebuffers(RELIEF_COUNT_OF(shadows->framebuffers), shadows->framebuffers);
    glDeleteProgram(shadows->programs[0]);
    glDeleteProgram(shadows->programs[1]);
    relief_offscreen_release(&shadows->passes);
    relief_free(shadows->nearby);
    *shadows = (relief_sun_shadows){.coarse = shadows->coarse};
}
