#include "viewer/workspace.h"

#include "io/model/sources.h"
#include "io/paths.h"

#include <string.h>

void workspace_start(workspace *self, invocation *launch, window *shown_in)
{
    *self = (workspace){.launch = launch, .window = shown_in, .messages = {.launch = launch}};
    self->loader = (loader){.launch = launch,
                            .window = shown_in,
                            .messages = &self->messages,
                            .document = &self->document};
    self->viewport = (viewport){.messages = &self->messages,
                                .document = &self->document,
                                .navigator = &self->navigator,
                                .resolution = 1};
    self->characters = (characters){.window = shown_in,
                                    .messages = &self->messages,
                                    .document = &self->document,
                                    .navigator = &self->navigator,
                                    .loader = &self->loader,
                                    .viewport = &self->viewport};
    self->saver = (saver){.job = &launch->job,
                          .messages = &self->messages,
                          .document = &self->document,
                          .viewport = &self->viewport};
    loader_open_call(&self->loader, launch, LOAD_NEW);
}

void workspace_release(workspace *self)
{
    navigator_stop_playing(&self->navigator);
    loader_release(&self->loader);
    world_destroy(self->document.world);
    viewport_release(&self->viewport);
}

bool workspace_has_world(const workspace *self)
{
    return self->document.world;
}

bool workspace_read_window(workspace *self)
{
    self->viewport.screen = window_look(self->window);
    return self->viewport.screen.width > 0 && self->viewport.screen.height > 0;
}

void workspace_drop(workspace *self, const char *const *paths, int count)
{
    bool on_terrain = document_has_terrain(&self->document);
    if (count == 1 && relief_path_ends_with(paths[0], ".ini"))
        loader_open_scene_file(&self->loader, paths[0], LOAD_NEW);
    else if (count == 1 && self->document.world && relief_path_ends_with(paths[0], ".path"))
        loader_open_camera_path(&self->loader, paths[0]);
    else if (count > 0 && on_terrain && relief_is_character(paths[0], NULL))
        characters_add(&self->characters, paths, count);
    else if (count > 0)
        loader_open_terrain(&self->loader, paths, count);
}

static bool find_home(const workspace *self, const world *in, relief_camera *home,
                      relief_error *error)
{
    relief_shot shot = in->call.scene.shot;
    shot.size[0] = self->viewport.screen.width;
    shot.size[1] = self->viewport.screen.height;
    return relief_world_frame_shot(in->loaded, &shot, home, error);
}

void workspace_go_home(workspace *self)
{
    relief_camera home;
    relief_error error;
    if (find_home(self, self->document.world, &home, &error))
        navigator_return_to(&self->navigator, &home);
    else
        messages_report(&self->messages, &error);
}

void workspace_play_path(workspace *self)
{
    relief_shot shot = document_scene(&self->document)->shot;
    if (*self->saver.path_file) {
        shot.path = self->saver.path_file;
        shot.orbit = NAN;
    }
    relief_error error;
    relief_camera_path *path = relief_world_plan_path(document_world(&self->document), &shot,
                                                      &self->navigator.camera, &error);
    if (path) {
        navigator_play(&self->navigator, path);
        window_capture_cursor(self->window, false);
    } else {
        messages_report(&self->messages, &error);
    }
}

static void announce_clip(workspace *self, const relief_clip *clip)
{
    messages_announce(&self->messages, "Loaded %s: %d keys, %s",
                      clip->animation < 0 ? "a character" : clip->animations.items[clip->animation],
                      clip->key_count,
                      clip->interpolation == RELIEF_INTERPOLATION_SMOOTH ? "smooth" : "linear");
}

/* All go to the terminal. The first that names a lost tile stays in the window too. */
static void pass_on_notes(workspace *self, char *notes)
{
    bool shown = false;
    for (char *note = strsep(&notes, "\n"); notes; note = strsep(&notes, "\n")) {
        relief_job_note(&self->launch->job, "%s", note);
        if (!shown && strstr(note, RELIEF_LOSS_ENDING)) {
            messages_warn(&self->messages, note);
            shown = true;
        }
    }
}

static void announce_world(workspace *self)
{
    relief_terrain_shape shape =
        relief_terrain_get_shape(relief_world_terrain(document_world(&self->document)));
    const char *name = self->document.world->name;
    char title[sizeof self->document.world->name + 16];
    snprintf(title, sizeof title, "relief%s%s", *name ? " - " : "", name);
    window_set_title(self->window, title);
    pass_on_notes(self, self->document.world->job.notes);
    const relief_characters *first = document_characters(&self->document);
    if (self->viewport.frames > 0 && first &&
        (self->document.world->solo || self->loader.purpose == LOAD_ADDITION))
        announce_clip(self, first->clip);
    else if (self->viewport.frames > 0 && shape.endless)
        messages_announce(&self->messages, "Loaded an endless world");
    else if (self->viewport.frames > 0)
        messages_announce(&self->messages, "Loaded %s: %d×%d samples",
                          *name ? name : "the demo world", shape.width, shape.height);
}

static void show_world(workspace *self, world *next, const relief_camera *home)
{
    world *old = self->document.world;
    self->document.world = next;
    const relief_pyramid *ground = relief_lod_shown(relief_world_lod(next->loaded));
    const relief_shot *shot = &document_scene(&self->document)->shot;
    self->messages.can_recover = true;
    messages_dismiss_error(&self->messages);
    self->document.texture_hidden &= self->loader.purpose == LOAD_REVISION;
    if (self->loader.purpose != LOAD_NEW && self->loader.purpose != LOAD_DROPPED) {
        bool was_playing = self->navigator.path;
        navigator_change_ground(&self->navigator, ground);
        if (self->loader.purpose == LOAD_REREAD) {
            self->navigator.camera.fov = shot->fov;
            self->navigator.camera.ortho = shot->ortho && self->navigator.mode == TRAVEL_ORBIT;
        }
        if (was_playing)
            workspace_play_path(self);
    } else {
        navigator_start(&self->navigator, ground, home);
        window_capture_cursor(self->window, false);
        self->document.usual_water = NAN;
        saver_end_path(&self->saver);
        if (relief_shot_moves(shot))
            workspace_play_path(self);
    }
    world_destroy(old);
    viewport_change_world(&self->viewport);
    announce_world(self);
    characters_change_world(&self->characters);
}

static void poll_loader(workspace *self)
{
    world *next = loader_take_world(&self->loader);
    if (!next)
        return;
    relief_camera home;
    if (find_home(self, next, &home, &next->call.error) &&
        relief_world_prepare(next->loaded, &next->call.job, &next->call.error))
        show_world(self, next, &home);
    else
        loader_reject(&self->loader, next);
}

void workspace_poll_files(workspace *self, double now)
{
    if (self->loader.loading) {
        poll_loader(self);
    } else if (self->document.world) {
        file_change change = file_watcher_poll(&self->document.world->watcher, now);
        if (change != FILES_UNCHANGED)
            loader_reload(&self->loader, change == SCENE_FILE_CHANGED);
    }
}

bool workspace_advance(workspace *self, double seconds)
{
    held_keys held = window_take_held_keys(self->window);
    self->navigator.flat_earth = document_scene(&self->document)->shot.lod.flat_earth;
    self->navigator.water = relief_look_water(&document_scene(&self->document)->look);
    characters_release_camera(&self->characters);
    bool moving = navigator_advance(&self->navigator, &held, seconds);
    return characters_advance(&self->characters, seconds) || moving;
}
