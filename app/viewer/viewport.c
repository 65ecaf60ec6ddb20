#include "viewer/viewport.h"

#include "console.h"
#include "drawing.h"
#include "io/scene/contents.h"

#include <epoxy/gl.h>
#include <string.h>

#define WANTED_FRAME (1.0 / 30) /* Seconds. */
#define SHARPEN_AFTER 0.15
#define FEWEST_ROWS 360 /* That a slow renderer draws while the camera moves. */

void viewport_release(viewport *self)
{
    render_target_release(&self->target);
}

void viewport_invalidate(viewport *self)
{
    self->stale = true;
}

void viewport_change_world(viewport *self)
{
    self->stale = true;
    self->world_is_new = true;
}

relief_camera viewport_camera(const viewport *self)
{
    /* A frozen view borrows the lens, which must then stay as it is. */
    bool frozen = !isnan(document_scene(self->document)->shot.detail_eye[0]);
    const relief_camera *camera = &self->navigator->camera;
    return frozen ? *camera : relief_camera_unclip(camera, self->navigator->ground);
}

relief_scene viewport_scene(const viewport *self)
{
    relief_scene scene = *document_scene(self->document);
    relief_shot *shot = &scene.shot;
    const relief_shot unset = relief_scene_defaults().shot;
    relief_camera camera = viewport_camera(self);
    shot->size[0] = self->screen.width;
    shot->size[1] = self->screen.height;
    memcpy(shot->eye, &camera.eye, sizeof shot->eye);
    memcpy(shot->look, &camera.look, sizeof shot->look);
    memcpy(shot->from, unset.from, sizeof shot->from);
    shot->fov = camera.fov;
    shot->ortho = camera.ortho;
    shot->path = unset.path;
    shot->orbit = unset.orbit;
    relief_draw_options drawn = relief_world_draw_options(document_world(self->document));
    shot->quality = (int)drawn.quality;
    shot->lod.pixel_error = relief_draw_pixel_error(&drawn);
    if (self->document->texture_hidden) {
        scene.texture = NULL;
        scene.look.texture = NULL;
        scene.look.streamed_texture = NULL;
    }
    /* Such a world has a sea unless a level is given. */
    if (relief_scene_has_sea(&scene) && isnan(scene.look.water))
        scene.look.water =
            floor(relief_pyramid_span(self->navigator->ground).low / scene.look.exaggeration) - 1;
    return scene;
}

/* Into `picture`, or else the bound target. */
static bool draw(const viewport *self, relief_image *picture, relief_draw_stats *stats,
                 relief_error *error)
{
    relief_world *shown = document_world(self->document);
    relief_scene scene = viewport_scene(self);
    relief_camera camera = viewport_camera(self);
    relief_draw_options options = relief_world_draw_options(shown);
    relief_view frozen; /* At the window's size, whatever the resolution. */
    options.detail_view = relief_shot_detail_view(&scene.shot, &camera, self->screen.width,
                                                  self->screen.height, &frozen);
    /* The document's look keeps what is hidden for now. */
    relief_look *look = relief_world_look(shown);
    relief_look whole = *look;
    *look = scene.look;
    bool drawn =
        picture ? relief_world_capture(shown, 0, &camera, &options, picture, NULL, stats, error)
                : relief_world_draw(shown, 0, &camera, &options, stats, error);
    *look = whole;
    return drawn;
}

relief_image *viewport_capture(const viewport *self, relief_error *error)
{
    int channels = drawing_channels(&document_scene(self->document)->look);
    relief_image *picture = relief_image_create(self->screen.width, self->screen.height, channels,
                                                RELIEF_PIXEL_U8, error);
    if (picture && draw(self, picture, NULL, error))
        return picture;
    relief_image_destroy(picture);
    return NULL;
}

static bool same_camera(const relief_camera *a, const relief_camera *b)
{
    return relief_vec3_distance(a->eye, b->eye) == 0 && relief_vec3_distance(a->look, b->look) == 0;
}

/* A renderer that cannot keep up draws fewer pixels while the camera moves. */
static void adapt_resolution(viewport *self)
{
    double slowness = self->frame_seconds / WANTED_FRAME;
    double step = slowness > 1.25 ? 0.85 : slowness < 0.7 ? 1 / 0.85 : 1;
    double least = fmin(1, (double)FEWEST_ROWS / self->screen.height);
    self->resolution = relief_clamp(self->resolution * step, least, 1);
}

static void draw_frame(viewport *self, int width, int height)
{
    double started = console_seconds();
    relief_error error;
    relief_draw_stats stats = {0};
    if (!render_target_bind(&self->target, width, height, &error) ||
        !draw(self, NULL, &stats, &error))
        messages_fail(self->messages, &error);
    glFinish();
    self->frame_seconds = console_seconds() - started;
    self->triangles = stats.triangles;
    self->frames++;
    self->drawn_camera = self->navigator->camera;
    self->drawn_revision = self->document->revision;
    /* A world's first frame also compiles shaders, so only a second one's time means something. */
    self->stale = !stats.settled || self->world_is_new;
    self->world_is_new = false;
}

bool viewport_update(viewport *self, double now)
{
    bool moved = self->frames > 0 && !same_camera(&self->navigator->camera, &self->drawn_camera);
    if (moved)
        self->last_motion = now;
    double resolution =
        now - self->last_motion < SHARPEN_AFTER + self->frame_seconds ? self->resolution : 1;
    int width = (int)ceil(self->screen.width * resolution);
    int height = (int)ceil(self->screen.height * resolution);
    bool resized = width != self->target.width || height != self->target.height;
    bool edited = self->drawn_revision != self->document->revision;
    if (moved || resized || edited || self->stale)
        draw_frame(self, width, height);
    if (moved)
        adapt_resolution(self);
    return self->stale || resolution < 1;
}
