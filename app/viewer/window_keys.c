#include "viewer/window_keys.h"

static void save_screenshot(workspace *self, int which)
{
    (void)which;
    saver_save_screenshot(&self->saver);
}

static void save_scene(workspace *self, int which)
{
    (void)which;
    saver_save_scene(&self->saver);
}

static void save_camera_key(workspace *self, int which)
{
    (void)which;
    saver_save_camera_key(&self->saver, &self->navigator.camera);
}

static void reload(workspace *self, int which)
{
    (void)which;
    loader_reload(&self->loader, self->document.world->scene_file);
}

static const key_binding file_bindings[] = {
    {"F12", "Save a screenshot", {KEY_F12}, save_screenshot, false},
    {"F2", "Save the scene", {KEY_F2}, save_scene, false},
    {"k", "Add a key to a camera path", {'k'}, save_camera_key, false},
    {"F5", "Reload", {KEY_F5}, reload, false},
    {"Drop", "A terrain, texture, character or scene", .act = NULL},
    {0},
};

const key_group file_keys = {"Files", file_bindings, workspace_has_world};

static void toggle_help(workspace *self, int which)
{
    (void)which;
    self->help_shown = !self->help_shown;
}

static void toggle_status(workspace *self, int which)
{
    (void)which;
    self->status_hidden = !self->status_hidden;
}

static void toggle_full_screen(workspace *self, int which)
{
    (void)which;
    window_toggle_full_screen(self->window);
}

/* One press clears whatever is in the way, so two always quit. */
static void escape(workspace *self, int which)
{
    (void)which;
    if (!self->help_shown && !*self->messages.error && !window_look(self->window).captured)
        window_ask_to_close(self->window);
    self->help_shown = false;
    messages_dismiss_error(&self->messages);
    window_capture_cursor(self->window, false);
}

static const key_binding window_bindings[] = {
    {"h F1", "This help", {'h', '?', KEY_F1}, toggle_help, false},
    {"Tab", "Hide the figures", {KEY_TAB}, toggle_status, false},
    {"F11", "Full screen", {KEY_F11}, toggle_full_screen, false},
    {"Esc", "Close this, free the mouse, quit", {KEY_ESCAPE}, escape, false},
    {0},
};

const key_group window_keys = {"Window", window_bindings, NULL};
