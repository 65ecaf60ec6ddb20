#include "viewer/loader.h"

#include "arguments.h"
#include "console.h"

#include <string.h>

void loader_release(loader *self)
{
    world_destroy(self->waiting);
    world_destroy(self->loading);
}

static void start_waiting_world(loader *self)
{
    self->loading = self->waiting;
    self->waiting = NULL;
    self->started = console_seconds();
    world_start_loading(self->loading, self->window);
}

static void load(loader *self, const relief_scene *scene, const char *scene_file,
                 load_purpose purpose)
{
    relief_error error;
    world *next = world_create(self->launch, scene, scene_file, &error);
    if (!next) {
        messages_report(self->messages, &error);
        return;
    }
    world_destroy(self->waiting);
    self->waiting = next;
    self->purpose = purpose;
    self->revision = self->document->revision;
    if (self->loading)
        background_job_cancel(&self->loading->job);
    else
        start_waiting_world(self);
}

void loader_open_call(loader *self, const invocation *call, load_purpose purpose)
{
    load(self, &call->scene, call->scene_file, purpose);
}

/* The command line goes on overriding the scene file that it names. */
void loader_open_scene_file(loader *self, const char *path, load_purpose purpose)
{
    const invocation *launch = self->launch;
    bool is_launched = launch->scene_file && strcmp(launch->scene_file, path) == 0;
    char *alone[] = {(char *)"--", (char *)path};
    invocation call;
    if (arguments_begin(&call, launch->command) &&
        arguments_parse(&call, is_launched ? launch->word_count : 2,
                        is_launched ? launch->words : alone))
        loader_open_call(self, &call, purpose);
    else
        messages_report(self->messages, &call.error);
    arguments_release(&call);
}

void loader_reload(loader *self, bool with_scene_file)
{
    if (with_scene_file)
        loader_open_scene_file(self, self->document->world->scene_file, LOAD_REREAD);
    else
        load(self, document_scene(self->document), self->document->world->scene_file,
             LOAD_REVISION);
}

/* The way of drawing and the light stay; whatever was fitted to the old terrain does not. */
void loader_open_terrain(loader *self, const char *const *paths, int count)
{
    relief_scene scene = relief_scene_defaults();
    bool on_terrain = document_has_terrain(self->document);
    const relief_scene *old = on_terrain ? document_scene(self->document) : &self->launch->scene;
    scene.terrain = (const char **)paths;
    scene.terrain_count = count;
    scene.shot.quality = old->shot.quality;
    scene.shot.lod = old->shot.lod;
    scene.shot.wireframe = old->shot.wireframe;
    scene.shot.diagonals = old->shot.diagonals;
    scene.shot.axes = old->shot.axes;
    scene.look.colors = old->look.colors;
    scene.look.haze = old->look.haze;
    scene.look.background = old->look.background;
    memcpy(scene.look.sun, old->look.sun, sizeof scene.look.sun);
    load(self, &scene, NULL, LOAD_DROPPED);
}

void loader_add(loader *self, const relief_scene *scene)
{
    load(self, scene, self->document->world->scene_file, LOAD_ADDITION);
}

static void open_texture(loader *self, const char *path)
{
    relief_scene scene = *document_scene(self->document);
    scene.texture = path;
    loader_add(self, &scene);
}

void loader_open_camera_path(loader *self, const char *path)
{
    relief_scene scene = *document_scene(self->document);
    scene.shot.path = path;
    scene.shot.orbit = NAN;
    load(self, &scene, self->document->world->scene_file, LOAD_NEW);
}

static bool has_extension(const char *path, const char *const *extensions)
{
    while (*extensions && !relief_path_ends_with(path, *extensions))
        extensions++;
    return *extensions;
}

static bool may_be_texture(const loader *self, const world *refused)
{
    static const char *const pictures[] = {".png", ".jpg", ".jpeg", ".gif", ".tga",
                                           ".bmp", ".tif", ".tiff", NULL};
    const relief_scene *scene = &refused->call.scene;
    return self->purpose == LOAD_DROPPED && self->document->world && scene->terrain_count == 1 &&
           has_extension(scene->terrain[0], pictures);
}

/* Edits have changed the scene since `stale` was copied from it. What was added to that stays. */
static void load_again(loader *self, const relief_scene *stale)
{
    relief_scene scene = *document_scene(self->document);
    scene.texture = stale->texture;
    scene.character = stale->character;
    memcpy(scene.characters, stale->characters, sizeof scene.characters);
    load(self, &scene, self->document->world->scene_file, self->purpose);
}

/* Whether showing what has loaded would undo an edit. */
static bool is_outdated(const loader *self)
{
    bool is_copy = self->purpose == LOAD_REVISION || self->purpose == LOAD_ADDITION;
    return is_copy && self->revision != self->document->revision;
}

void loader_reject(loader *self, world *refused)
{
    if (may_be_texture(self, refused))
        open_texture(self, refused->call.scene.terrain[0]);
    else
        messages_report(self->messages, &refused->call.error);
    world_destroy(refused);
}

world *loader_take_world(loader *self)
{
    world *next = self->loading;
    if (!next || !background_job_progress(&next->job).finished)
        return NULL;
    self->loading = NULL;
    /* Frames share the command's threads, and are neither canceled nor reported on. */
    next->call.job = self->launch->job;
    next->call.job.progress = NULL;
    if (self->waiting) {
        start_waiting_world(self);
        world_destroy(next);
    } else if (!next->loaded) {
        loader_reject(self, next);
    } else if (is_outdated(self)) {
        load_again(self, &next->call.scene);
        world_destroy(next);
    } else {
        return next;
    }
    return NULL;
}
