/* Drawing a world. */
#include "world/world.h"

#include <epoxy/gl.h>

bool relief_world_prepare(relief_world *world, const relief_job *job, relief_error *error)
{
    if (world->renderer)
        return true;
    if (job)
        relief_world_keep_job(world, job);
    world->renderer = relief_renderer_create(world->lod, &world->job, error);
    if (!world->renderer)
        return false;
    if (relief_renderer_set_look(world->renderer, &world->scene->look, error) &&
        relief_world_add_figures(world, error))
        return true;
    relief_renderer_destroy(world->renderer);
    world->renderer = NULL;
    for (relief_group *group = world->groups; group; group = group->next)
        group->figure = NULL;
    return false;
}

static relief_draw_options shot_options(const relief_shot *shot, relief_quality usual)
{
    relief_draw_options options = relief_draw_defaults();
    options.lod = shot->lod;
    options.quality = shot->quality < 0 ? usual : (relief_quality)shot->quality;
    options.wireframe = shot->wireframe;
    options.diagonals = shot->diagonals;
    options.axes = shot->axes;
    options.boxes = shot->boxes;
    return options;
}

relief_draw_options relief_world_draw_options(const relief_world *world)
{
    return shot_options(&world->scene->shot,
                        relief_gl_is_software() ? RELIEF_QUALITY_FAST : RELIEF_QUALITY_HIGH);
}

/* Brings the renderer to that moment of the scene. */
static bool begin_frame(relief_world *world, double seconds, relief_error *error)
{
    return relief_world_prepare(world, NULL, error) &&
           relief_renderer_set_look(world->renderer, &world->scene->look, error) &&
           relief_world_place_characters(world, seconds, error);
}

static relief_draw_options live_options(relief_world *world, const relief_draw_options *given)
{
    relief_draw_options options = given ? *given : relief_world_draw_options(world);
    if (!given)
        options.complete = !world->has_drawn;
    world->has_drawn = true;
    return options;
}

typedef struct framing {
    relief_view view;
    relief_view room_for_detail;
    const relief_view *detail; /* The scene's, or NULL. */
} framing;

static bool find_framing(relief_world *world, double seconds, const relief_camera *camera,
                         int width, int height, framing *found, relief_error *error)
{
    relief_camera own;
    if (!camera) {
        if (!relief_world_camera(world, seconds, &own, error))
            return false;
        camera = &own;
    }
    found->view = relief_camera_view(camera, width, height);
    found->detail = relief_shot_detail_view(&world->scene->shot, camera, width, height,
                                            &found->room_for_detail);
    return true;
}

bool relief_world_draw(relief_world *world, double seconds, const relief_camera *camera,
                       const relief_draw_options *options, relief_draw_stats *stats,
                       relief_error *error)
{
    if (!begin_frame(world, seconds, error))
        return false;
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    framing frame;
    if (!find_framing(world, seconds, camera, viewport[2], viewport[3], &frame, error))
        return false;
    relief_draw_options used = live_options(world, options);
    if (!options)
        used.detail_view = frame.detail;
    return relief_renderer_draw(world->renderer, &frame.view, &used, stats, error);
}

bool relief_world_draw_in_scene(relief_world *world, double seconds, const float view[16],
                                const float projection[16], relief_axes axes,
                                const relief_draw_options *options, relief_draw_stats *stats,
                                relief_error *error)
{
    if (!begin_frame(world, seconds, error))
        return false;
    relief_draw_options used = live_options(world, options);
    return relief_renderer_draw_in_scene(world->renderer, view, projection, axes, &used, stats,
                                         error);
}

bool relief_world_capture(relief_world *world, double seconds, const relief_camera *camera,
                          const relief_draw_options *options, relief_image *color,
                          relief_image *depth, relief_draw_stats *stats, relief_error *error)
{
    framing frame;
    if (!begin_frame(world, seconds, error) ||
        !find_framing(world, seconds, camera, color->width, color->height, &frame, error))
        return false;
    relief_draw_options own = shot_options(&world->scene->shot, RELIEF_QUALITY_HIGH);
    own.detail_view = frame.detail;
    return relief_renderer_capture(world->renderer, &frame.view, options ? options : &own, color,
                                   depth, stats, error);
}
