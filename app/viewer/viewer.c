/* The viewer's loop: it waits for input, moves what moves, and draws only what has changed. */
#include "viewer/viewer.h"

#include "console.h"
#include "report.h"
#include "viewer/keys.h"

#include <stdarg.h>
#include <string.h>

/* Seconds. */
#define IDLE_WAIT 0.25
#define LOADING_WAIT 0.1
#define SHORTEST_FRAME (1.0 / 240) /* Where the screen sets no pace. */
#define LONGEST_FRAME 0.5          /* A longer stall does not fling the camera further. */
#define DOUBLE_CLICK_SECONDS 0.35
#define MESSAGE_SECONDS 2.5

enum { DOUBLE_CLICK_PIXELS = 5, LARGEST_WINDOW = 16384 };

__attribute__((format(printf, 3, 0))) static void
show_message(viewer *self, double seconds, const char *format, va_list arguments)
{
    vsnprintf(self->message, sizeof self->message, format, arguments);
    self->message_until = console_seconds() + seconds;
    self->overlay_stale = true;
}

void viewer_say(viewer *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show_message(self, MESSAGE_SECONDS, format, arguments);
    va_end(arguments);
}

void viewer_announce(viewer *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show_message(self, 2 * MESSAGE_SECONDS, format, arguments);
    va_end(arguments);
    relief_job_note(&self->launch->job, "%s", self->message);
}

void viewer_give_up(viewer *self, const relief_error *error)
{
    self->launch->error = *error;
    self->failed = true;
}

void viewer_complain(viewer *self, const relief_error *error)
{
    if (!self->world) {
        viewer_give_up(self, error);
        return;
    }
    snprintf(self->problem, sizeof self->problem, "%s", error->message);
    fprintf(stderr, "relief: %s\n", error->message);
    *self->message = '\0';
    self->overlay_stale = true;
}

void viewer_scene_changed(viewer *self)
{
    self->picture_stale = true;
    /* A copy of the scene from before this change would undo it. */
    if (self->loading && (self->purpose == LOAD_REVISION || self->purpose == LOAD_ADDITION))
        self->scene_outran_load = true;
}

static bool on_key(void *context, int key, bool repeated)
{
    return keys_press(context, key, repeated);
}

static bool is_double_click(viewer *self)
{
    const window_state *screen = &self->screen;
    double now = console_seconds();
    bool doubled = now - self->last_click < DOUBLE_CLICK_SECONDS + self->frame_seconds &&
                   hypot(screen->cursor_x - self->click_x, screen->cursor_y - self->click_y) <
                       DOUBLE_CLICK_PIXELS * screen->scale;
    self->last_click = doubled ? 0 : now;
    self->click_x = screen->cursor_x;
    self->click_y = screen->cursor_y;
    return doubled;
}

/* Reads the window's state, and says whether there is a picture for the mouse to act on. */
static bool is_ready(viewer *self)
{
    self->screen = window_look(self->window);
    return self->world && self->screen.width > 0 && self->screen.height > 0;
}

static void on_button(void *context, mouse_button button, bool down, bool shifted)
{
    viewer *self = context;
    if (!is_ready(self))
        return;
    self->overlay_stale = true;
    navigator *steering = &self->navigator;
    if (!down) {
        navigator_let_go(steering);
        if (steering->camera.eye.z < relief_pyramid_span(steering->ground).low &&
            viewer_scene(self)->shot.lod.cull_hidden)
            viewer_say(self, "From underneath, c shows the back faces");
    } else if (button == BUTTON_LEFT && is_double_click(self)) {
        navigator_go_there(steering, &self->screen);
    } else {
        navigator_grab(steering, &self->screen,
                       button != BUTTON_LEFT || (shifted && steering->mode == TRAVEL_ORBIT));
    }
}

static void on_move(void *context, double right, double down)
{
    viewer *self = context;
    if (!is_ready(self))
        return;
    navigator_move_mouse(&self->navigator, &self->screen, right, down);
    self->overlay_stale |= !self->status_hidden;
}

static void on_scroll(void *context, double notches)
{
    viewer *self = context;
    if (!is_ready(self) || actors_scroll(self, notches))
        return;
    navigator_scroll(&self->navigator, &self->screen, notches);
    if (self->navigator.mode != TRAVEL_ORBIT)
        viewer_say(self, "Speed ×%.3g", self->navigator.pace);
}

static void on_drop(void *context, const char *const *paths, int count)
{
    viewer_drop(context, paths, count);
}

static void on_damage(void *context)
{
    ((viewer *)context)->overlay_stale = true;
}

/* Moves everything that moves by the clock. Returns whether anything will go on doing so. */
static bool advance(viewer *self, double seconds)
{
    held_keys held = window_take_held_keys(self->window);
    self->navigator.water = relief_look_water(&viewer_scene(self)->look);
    actors_release_camera(self);
    bool moving = navigator_advance(&self->navigator, &held, seconds);
    return actors_advance(self, seconds) || moving;
}

static void run_loop(viewer *self)
{
    double last = console_seconds();
    bool busy = false;
    while (!self->failed && !self->screen.closing && !console_interruption()) {
        window_wait(self->window, busy            ? last + SHORTEST_FRAME - console_seconds()
                                  : self->loading ? LOADING_WAIT
                                                  : IDLE_WAIT);
        double now = console_seconds();
        double seconds = busy ? fmin(now - last, LONGEST_FRAME) : 1.0 / 60;
        last = now;
        busy = false;
        self->screen = window_look(self->window);
        if (self->screen.width == 0 || self->screen.height == 0)
            continue;
        viewer_tend_files(self, now);
        if (self->world) {
            busy = advance(self, seconds);
            busy |= viewer_update_picture(self, now);
        }
        if (*self->message && now > self->message_until) {
            *self->message = '\0';
            self->overlay_stale = true;
        }
        if (self->overlay_stale) {
            self->overlay_stale = false;
            canvas_show(&self->canvas, self->screen.width, self->screen.height);
            viewer_paint_overlay(self, now);
            window_show_frame(self->window);
        }
    }
}

static bool open_window(viewer *self)
{
    invocation *call = self->launch;
    int size[2];
    stage_size(&call->scene.shot, size);
    if (size[0] > LARGEST_WINDOW || size[1] > LARGEST_WINDOW)
        return relief_fail(
            &call->error, RELIEF_ERROR_ARGUMENT,
            "--size: a window's sides are at most %d; `relief render` has no such limit",
            LARGEST_WINDOW);
    relief_shot usual = relief_scene_defaults().shot;
    window_listener listener = {self, on_key, on_button, on_move, on_scroll, on_drop, on_damage};
    self->window = window_open(size[0], size[1], memcmp(size, usual.size, sizeof size) == 0,
                               &listener, &call->error);
    return self->window ||
           relief_fail(&call->error, call->error.status,
                       "cannot open a window (%s); `relief render -o FILE.png` needs no display",
                       call->error.message);
}

bool viewer_run(invocation *call)
{
    viewer self = {.launch = call, .detail = 1, .overlay_stale = true};
    if (!open_window(&self))
        return false;
    viewer_load_call(&self, call, LOAD_NEW);
    self.painter = self.failed ? NULL : painter_create(&call->error);
    if (self.painter)
        run_loop(&self);
    report_add(call, "{si}", "frames", self.frames);
    navigator_stop_playing(&self.navigator);
    world_destroy(self.waiting);
    world_destroy(self.loading);
    world_destroy(self.world);
    canvas_release(&self.canvas);
    painter_destroy(self.painter);
    window_close(self.window);
    return self.painter && !self.failed;
}
