#include "gl/shading.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/backdrop.h"
#include "gl/decal.h"
#include "gl/tiles.h"

#include <math.h>

struct relief_shading {

    const relief_job *job;
    relief_decal decal;
    relief_tiles tiles;
    relief_backdrop backdrop;
};

relief_shading *relief_shading_create(const relief_job *job, relief_error *error)
{
    relief_shading *shading = relief_job_allocate(job, 1, sizeof *shading, error);
    if (shading)
        *shading = (relief_shading){.job = job};
    return shading;
}

void relief_shading_destroy(relief_shading *shading)
{
    if (!shading)
        return;
    relief_decal_release(&shading->decal);
    relief_tiles_release(&shading->tiles);
    relief_backdrop_release(&shading->backdrop);
    relief_free(shading);
}

bool relief_shading_set_look(relief_shading *shading, const relief_look *look, relief_error *error)
{
    relief_ground *ground = shading->tiles.ground;
    bool done = relief_look_check(look, error) &&
                relief_decal_set_look(&shading->decal, look, error) &&
                (!ground || shading->decal.active ||
                 relief_ground_set_look(ground, look, shading->job, error));
    if (!done || shading->decal.active)
        relief_tiles_reset(&shading->tiles);
    return done;
}

void relief_shading_reset(relief_shading *shading)
{

    relief_tiles_reset(&shading->tiles);
}

bool relief_shading_prepare(relief_shading *shading, const relief_frame *frame, bool *settled,
                            relief_error *error)
{
    bool ready = shading->decal.active
                     ? relief_decal_prepare(&shading->decal, frame, error)
                     : relief_tiles_prepare(&shading->tiles, frame, shading->job, settled, error);
    bool island = shading->tiles.ground && relief_ground_is_island(shading->tiles.ground);
    return ready && relief_backdrop_prepare(&shading->backdrop, frame, island, shading->job, error);
}

relief_exposure relief_shading_exposure(const relief_shading *shading, double x, double y)
{
    const relief_ground *ground = shading->tiles.ground;
    return ground ? relief_ground_exposure(ground, x, y) : (relief_exposure){1, 1};
}

bool relief_shading_draw_ground(relief_shading *shading, const relief_frame *frame,
                                relief_stream *stream, relief_error *error)
{
    return shading->decal.active ? relief_decal_draw(&shading->decal, frame, stream, error)
                                 : relief_tiles_draw(&shading->tiles, frame, stream, error);
}

void relief_shading_draw_sides(relief_shading *shading, const relief_frame *frame)
{
    relief_backdrop_draw_sides(&shading->backdrop, frame);
}

void relief_shading_clear(relief_shading *shading, const relief_frame *frame)
{
    (void)shading;
    const relief_background *background = &frame->look->background;
    /* This shows under water, and behind a bare wireframe. */
    float low[4];
    relief_atmosphere_horizon(frame, low);
    relief_color plain_sky = {sqrtf(low[0]), sqrtf(low[1]), sqrtf(low[2])};
    relief_color color = background->kind == RELIEF_BACKGROUND_SKY     ? plain_sky
                         : background->kind == RELIEF_BACKGROUND_COLOR ? background->color
                                                                       : (relief_color){0, 0, 0};
    glClearColor(color.r, color.g, color.b, background->kind != RELIEF_BACKGROUND_TRANSPARENT);
    bool covered = background->kind == RELIEF_BACKGROUND_SKY && !frame->options->wireframe &&
                   !relief_atmosphere_submerged(frame);
    glClear(covered ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void relief_shading_draw_sky(relief_shading *shading, const relief_frame *frame)
{
    relief_backdrop_draw_sky(&shading->backdrop, frame);
}
