#include "gl/shading.h"

#include "base/memory.h"
#include "gl/backdrop.h"
#include "gl/decal.h"
#include "gl/geometry.h"
#include "gl/high/pixel_ground.h"
#include "gl/shadow_overlay.h"
#include "gl/tiles.h"
#include "terrain/painting.h"
#include "terrain/terrain.h"

#include <math.h>

/* Where a frame's ground gets its colors. */
typedef enum ground_source { FROM_DECAL, FROM_PAINTED_TILES, FROM_PIXEL_SHADER } ground_source;

struct relief_shading {
    const relief_job *job;
    relief_drape drape;
    relief_decal decal;
    relief_tiles tiles;
    relief_pixel_ground pixels;
    relief_backdrop backdrop;
    relief_shadow_overlay overlay;
    relief_sun_shadows coarse_shadows;

    /* Of the frame that was last prepared. */
    ground_source source;
    relief_painter *painter; /* NULL under a decal. */
    bool shadows_on_gpu;
};

relief_shading *relief_shading_create(const relief_job *job, relief_error *error)
{
    relief_shading *shading = relief_job_allocate(job, 1, sizeof *shading, error);
    if (shading)
        *shading = (relief_shading){.job = job, .coarse_shadows.coarse = true};
    return shading;
}

void relief_shading_destroy(relief_shading *shading)
{
    if (!shading)
        return;
    relief_drape_release(&shading->drape);
    relief_decal_release(&shading->decal);
    relief_pixel_ground_release(&shading->pixels);
    relief_tiles_release(&shading->tiles);
    relief_backdrop_release(&shading->backdrop);
    relief_shadow_overlay_release(&shading->overlay);
    relief_sun_shadows_release(&shading->coarse_shadows);
    relief_free(shading);
}

bool relief_shading_set_look(relief_shading *shading, const relief_look *look, relief_error *error)
{
    relief_ground *ground = shading->tiles.ground;
    relief_drape_set_look(&shading->drape, look);
    bool done = !ground || relief_ground_set_look(ground, look, shading->job, error);
    if (!done)
        relief_tiles_reset(&shading->tiles);
    return done;
}

void relief_shading_reset(relief_shading *shading)
{
    relief_tiles_reset(&shading->tiles);
}

static bool prepare_ground(relief_shading *shading, const relief_frame *frame, bool *settled,
                           relief_error *error)
{
    if (shading->source == FROM_PAINTED_TILES)
        return relief_tiles_prepare(&shading->tiles, frame, shading->job, settled, error);
    relief_tiles_reset(&shading->tiles);
    if (shading->source == FROM_DECAL)
        return relief_drape_prepare(&shading->drape, frame, settled, error);
    return relief_pixel_ground_prepare(&shading->pixels, &shading->drape, frame, settled, error);
}

bool relief_shading_prepare(relief_shading *shading, relief_frame *frame, bool *settled,
                            relief_error *error)
{
    bool high = relief_frame_is_high(frame);
    shading->source = high ? FROM_PIXEL_SHADER : FROM_PAINTED_TILES;
    shading->painter = relief_terrain_painter(frame->terrain);
    if (relief_decal_suffices(&shading->drape, frame)) {
        shading->source = FROM_DECAL;
        shading->painter = NULL;
    }
    shading->shadows_on_gpu =
        shading->source == FROM_PIXEL_SHADER && frame->driver->on_gpu && !frame->terrain->window;
    if (!prepare_ground(shading, frame, settled, error))
        return false;
    bool island = shading->painter && relief_painter_is_island(shading->painter);
    return relief_backdrop_prepare_sky(&shading->backdrop, frame, island, error) &&
           relief_backdrop_prepare_sides(&shading->backdrop, frame, error);
}

bool relief_shading_prepare_sky(relief_shading *shading, relief_frame *frame, relief_error *error)
{
    relief_painter *painter = relief_terrain_painter(frame->terrain);
    bool has_water = !isnan(frame->look->water);
    if (has_water && !relief_painter_set_look(painter, frame->given_look, frame->job, error))
        return false;
    bool island = has_water && relief_painter_is_island(painter);
    return relief_backdrop_prepare_sky(&shading->backdrop, frame, island, error);
}

relief_exposure relief_shading_exposure(const relief_shading *shading, double x, double y)
{
    if (!shading->painter)
        return (relief_exposure){1, 1};
    if (shading->shadows_on_gpu)
        return (relief_exposure){1, relief_painter_open_sky(shading->painter, x, y)};
    return relief_painter_exposure(shading->painter, x, y);
}

bool relief_shading_has_sunlight(const relief_shading *shading)
{
    return shading->shadows_on_gpu;
}

void relief_shading_use_sunlight(const relief_shading *shading, const relief_frame *frame,
                                 GLuint program)
{
    relief_sun_shadows_use(&shading->pixels.shadows, frame, program);
}

relief_sun_shadows *relief_shading_ceilings(relief_shading *shading, const relief_frame *frame)
{
    return frame->driver->on_gpu ? &shading->pixels.shadows : &shading->coarse_shadows;
}

static bool draw_tiles(relief_shading *shading, const relief_frame *frame, relief_error *error)
{
    if (!relief_tiles_draw(&shading->tiles, frame, &frame->geometry->stream, error))
        return false;
    if (!frame->model_shadows || (relief_painter_drape_hides_ground(shading->painter) &&
                                  frame->look->texture_mode == RELIEF_TEXTURE_DECAL))
        return true;
    relief_sun_shadows *terrain = &shading->pixels.shadows;
    return relief_sun_shadows_prepare(terrain, shading->painter, frame, error) &&
           relief_shadow_overlay_draw(&shading->overlay, terrain, frame, error);
}

bool relief_shading_draw_ground(relief_shading *shading, const relief_frame *frame,
                                relief_error *error)
{
    if (shading->source == FROM_PAINTED_TILES)
        return draw_tiles(shading, frame, error);
    if (shading->source == FROM_DECAL)
        return relief_decal_draw(&shading->decal, &shading->drape, frame, error);
    return relief_pixel_ground_draw(&shading->pixels, &shading->drape, frame, error);
}

void relief_shading_draw_sides(relief_shading *shading, const relief_frame *frame)
{
    relief_backdrop_draw_sides(&shading->backdrop, frame);
}

void relief_shading_draw_sky(relief_shading *shading, const relief_frame *frame)
{
    relief_backdrop_draw_sky(&shading->backdrop, frame);
}
