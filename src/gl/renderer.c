#include "gl/renderer.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/backdrop.h"
#include "gl/program.h"
#include "lod/held.h"

enum { SMOOTH_SAMPLES = 4 };
enum { MANY_TRIANGLES = 100000 }; /* Fewer fit in the room that the driver is always left. */

relief_draw_options relief_draw_defaults(void)
{
    return (relief_draw_options){
        .lod = relief_lod_defaults(), .quality = RELIEF_QUALITY_AUTO, .diagonals = true};
}

double relief_draw_pixel_error(const relief_draw_options *options)
{
    double usual = options->quality == RELIEF_QUALITY_HIGH ? 1 : 2;
    return isnan(options->lod.pixel_error) ? usual : options->lod.pixel_error;
}

relief_renderer *relief_renderer_create(relief_lod *lod, const relief_job *job, relief_error *error)
{
    relief_driver driver;
    if (!relief_driver_ask(&driver, error))
        return NULL;
    relief_renderer *renderer = relief_job_allocate(job, 1, sizeof *renderer, error);
    if (!renderer)
        return NULL;
    *renderer =
        (relief_renderer){.lod = lod, .job = job ? *job : relief_job_defaults(), .driver = driver};
    renderer->shading = relief_shading_create(&renderer->job, error);
    if (!renderer->shading) {
        relief_free(renderer);
        return NULL;
    }
    return renderer;
}

void relief_renderer_destroy(relief_renderer *renderer)
{
    if (!renderer)
        return;
    relief_figures_release(&renderer->figures);
    relief_shading_destroy(renderer->shading);
    relief_view_look_release(&renderer->look, relief_lod_terrain(renderer->lod));
    relief_geometry_release(&renderer->geometry);
    relief_model_shadows_release(&renderer->model_shadows);
    relief_inspection_release(&renderer->lines);
    relief_target_release(&renderer->plain_target);
    relief_target_release(&renderer->smooth_target);
    relief_free(renderer);
}

bool relief_renderer_set_look(relief_renderer *renderer, const relief_look *look,
                              relief_error *error)
{
    relief_terrain *terrain = relief_lod_terrain(renderer->lod);
    renderer->has_look =
        relief_view_look_set(&renderer->look, terrain, look, &renderer->job, error) &&
        relief_shading_set_look(renderer->shading, look, error);
    if (!renderer->has_look)
        relief_view_look_release(&renderer->look, terrain);
    return renderer->has_look;
}

void relief_renderer_exaggerate(relief_renderer *renderer, double factor)
{
    relief_shading_reset(renderer->shading);
    relief_lod_exaggerate(renderer->lod, factor, &renderer->job);
    relief_terrain *terrain = relief_lod_terrain(renderer->lod);
    relief_renderer_follow_look(renderer);
    relief_look look = renderer->look.look;
    look.exaggeration *= factor;
    bool own = renderer->look.own; /* One that follows the terrain's look goes on doing so. */
    relief_view_look_set(&renderer->look, terrain, &look, &renderer->job, NULL);
    renderer->look.own = own;
}

static bool draw_ground(relief_renderer *renderer, const relief_frame *frame, relief_error *error)
{
    GLboolean shown = !relief_inspection_hides_ground(frame);
    glColorMask(shown, shown, shown, shown);
    if (frame->options->wireframe) { /* Back a little, so that it does not hide its own edges. */
        float away = relief_frame_is_reversed(frame) ? -1 : 1;
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(away, 2 * away);
    }
    bool drawn = relief_shading_draw_ground(renderer->shading, frame, error);
    if (drawn && shown)
        relief_shading_draw_sides(renderer->shading, frame);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return drawn;
}

const relief_look *relief_renderer_follow_look(relief_renderer *renderer)
{
    if (relief_view_look_follow(&renderer->look, relief_lod_terrain(renderer->lod)))
        renderer->has_look = false;
    renderer->look_on_grid = relief_look_on_grid(
        &renderer->look.look, relief_pyramid_field(relief_lod_pyramid(renderer->lod)));
    return &renderer->look_on_grid;
}

bool relief_renderer_begin_frame(relief_renderer *renderer, relief_frame *frame,
                                 relief_error *error)
{
    frame->lod = renderer->lod;
    frame->terrain = relief_lod_held(renderer->lod);
    if (!frame->given_view)
        frame->given_view = frame->view;
    frame->origin = relief_lod_follow(renderer->lod, frame->given_view->eye);
    frame->held_view = *frame->given_view;
    frame->held_view.eye = relief_vec3_sub(frame->given_view->eye, frame->origin);
    frame->view = &frame->held_view;
    frame->driver = &renderer->driver;
    frame->job = &renderer->job;
    frame->look = relief_renderer_follow_look(renderer);
    const relief_look *look = &renderer->look.look;
    frame->given_look = look;
    if (renderer->model_shadows.stage == MODELS_DRAWN)
        frame->model_shadows = &renderer->model_shadows;
    renderer->has_look =
        renderer->has_look || relief_shading_set_look(renderer->shading, look, error);
    frame->farthest = relief_lod_farthest(frame->terrain, frame->view, &frame->options->lod);
    relief_lod_options detail = relief_frame_detail(frame);
    frame->frustum = relief_lod_frustum(frame->terrain, frame->view, &detail);
    frame->curvature = frame->frustum.curvature;
    relief_atmosphere_find(frame);
    return renderer->has_look;
}

bool relief_renderer_draw_frame(relief_renderer *renderer, relief_frame *frame,
                                relief_draw_stats *stats, relief_error *error)
{
    if (!relief_renderer_begin_frame(renderer, frame, error) ||
        !relief_geometry_select(&renderer->geometry, frame, &stats->settled, error))
        return false;
    if (relief_frame_is_linear(frame))
        glEnable(GL_FRAMEBUFFER_SRGB);
    if (!frame->in_scene)
        relief_frame_project(frame, renderer->driver.has_clip_control);
    if (!relief_shading_prepare(renderer->shading, frame, &stats->settled, error) ||
        !relief_figures_prepare(&renderer->figures, renderer->shading, frame, error))
        return false;
    size_t triangles = relief_geometry_triangles(frame);
    if (triangles > MANY_TRIANGLES && renderer->driver.is_software &&
        !relief_gl_check_room(triangles, "drawing", error))
        return false;
    if (!frame->in_scene) {
        glViewport(0, 0, frame->view->width, frame->view->height);
        relief_backdrop_clear(frame);
    }
    if (!draw_ground(renderer, frame, error) ||
        !relief_figures_draw(&renderer->figures, renderer->shading, frame, stats, error))
        return false;
    if (!relief_inspection_hides_ground(frame))
        relief_shading_draw_sky(renderer->shading, frame);
    stats->triangles += triangles;
    return relief_inspection_draw(&renderer->lines, frame, error);
}

bool relief_renderer_draw_off_screen(relief_renderer *renderer, relief_frame *frame, bool smooth,
                                     relief_draw_stats *stats, relief_error *error)
{
    int width = frame->view->width;
    int height = frame->view->height;
    bool linear = relief_frame_is_linear(frame);
    if (!relief_target_bind(&renderer->plain_target, width, height, 0, linear, error) ||
        (smooth && !relief_target_bind(&renderer->smooth_target, width, height, SMOOTH_SAMPLES,
                                       linear, error)) ||
        !relief_renderer_draw_frame(renderer, frame, stats, error))
        return false;
    if (smooth)
        relief_target_copy(&renderer->smooth_target, renderer->plain_target.framebuffer, width,
                           height);
    return true;
}

bool relief_renderer_draw(relief_renderer *renderer, const relief_view *view,
                          const relief_draw_options *options, relief_draw_stats *stats,
                          relief_error *error)
{
    relief_gl_state saved;
    relief_gl_state_enter(&saved, renderer->driver.has_clip_control, false);
    GLint multisampled = 0;
    glGetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    bool indirect =
        relief_driver_quality(&renderer->driver, options) == RELIEF_QUALITY_HIGH && !multisampled;
    relief_frame frame = {.view = view, .options = options, .more_to_come = true};
    relief_draw_stats counted = {.settled = true};
    bool drawn = indirect ? relief_renderer_draw_off_screen(renderer, &frame, true, &counted, error)
                          : relief_renderer_draw_frame(renderer, &frame, &counted, error);
    if (drawn && indirect)
        relief_target_copy(&renderer->plain_target, (GLuint)saved.draw_framebuffer, view->width,
                           view->height);
    relief_gl_state_leave(&saved);
    if (stats)
        *stats = counted;
    return drawn;
}
