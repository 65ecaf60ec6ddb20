#include "viewer/camera_keys.h"

static void choose_mode(workspace *self, int which)
{
    static const char *const hints[] = {
        "Orbit: drag to turn, wheel to zoom, double-click to go there",
        "Fly: W A S D to move, Q E to sink and climb, drag to look",
        "Walk: W A S D to move, Shift to run, Space to jump, Esc to free the mouse"};
    characters_stop_following(&self->characters);
    navigator_set_mode(&self->navigator, (travel_mode)which);
    window_capture_cursor(self->window, which == TRAVEL_WALK);
    messages_show(&self->messages, "%s", hints[which]);
}

static void steer_character(workspace *self, int which)
{
    (void)which;
    characters_follow(&self->characters);
}

static void go_home(workspace *self, int which)
{
    (void)which;
    workspace_go_home(self);
    window_capture_cursor(self->window, false);
}

static void toggle_projection(workspace *self, int which)
{
    (void)which;
    if (self->navigator.mode != TRAVEL_ORBIT) {
        messages_show(&self->messages, "Parallel projection is for orbiting: press 1");
        return;
    }
    bool ortho = !self->navigator.camera.ortho;
    self->navigator.camera.ortho = self->navigator.glide_to.ortho = ortho;
    viewport_invalidate(&self->viewport);
    messages_show(&self->messages, ortho ? "Parallel projection" : "Perspective");
}

static void play_or_stop(workspace *self, int which)
{
    (void)which;
    if (self->navigator.path)
        navigator_stop_playing(&self->navigator);
    else
        workspace_play_path(self);
}

static const key_binding camera_bindings[] = {
    {"1 2 3", "Orbit, fly, walk", {'1', '2', '3'}, choose_mode, false},
    {"4", "Steer a character, from behind", {'4'}, steer_character, false},
    {"Drag", "Turn; right button or Shift: pan", .act = NULL},
    {"Wheel", "Zoom; flying or walking: speed", .act = NULL},
    {"Double-click", "Go there", .act = NULL},
    {"W A S D Arrows", "Move; with Shift, faster", .act = NULL},
    {"Q E Space", "Sink, climb, jump", .act = NULL},
    {"0 Home", "Back to the first view", {'0', KEY_HOME}, go_home, false},
    {"v", "Parallel projection", {'v'}, toggle_projection, false},
    {"r", "Play the camera path or a tour", {'r'}, play_or_stop, false},
    {0},
};

const key_group camera_keys = {"Camera", camera_bindings, workspace_has_world};
