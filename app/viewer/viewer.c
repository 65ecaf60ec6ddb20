#include "viewer/viewer.h"

#include "console.h"
#include "report.h"
#include "viewer/keymap.h"
#include "viewer/mouse.h"
#include "viewer/overlay.h"

#include <string.h>

/* Seconds. */
#define IDLE_WAIT 0.25
#define LOADING_WAIT 0.1
#define SHORTEST_FRAME (1.0 / 240) /* Where the screen sets no pace. */
#define LONGEST_FRAME 0.5          /* A longer stall does not fling the camera further. */
#define FIRST_FRAME (1.0 / 60)     /* The step after a rest. */

enum { LARGEST_WINDOW = 16384 };

typedef struct viewer {
    window *window;
    canvas *canvas;
    workspace workspace;
    mouse mouse;
    bool window_stale; /* The picture and the overlay must be put on it again. */
} viewer;

static bool on_key(void *context, int key, bool repeated)
{
    viewer *self = context;
    bool bound = keymap_press(&self->workspace, key, repeated);
    self->window_stale |= bound;
    return bound;
}

static void on_button(void *context, mouse_button button, bool down, bool shifted)
{
    viewer *self = context;
    self->window_stale |= mouse_press(&self->mouse, button, down, shifted);
}

static void on_move(void *context, double right, double down)
{
    viewer *self = context;
    self->window_stale |= mouse_move(&self->mouse, right, down);
}

static void on_scroll(void *context, double notches)
{
    viewer *self = context;
    mouse_scroll(&self->mouse, notches);
}

static void on_drop(void *context, const char *const *paths, int count)
{
    viewer *self = context;
    workspace_drop(&self->workspace, paths, count);
}

static void on_damage(void *context)
{
    viewer *self = context;
    self->window_stale = true;
}

static void present(viewer *self, double now)
{
    const viewport *view = &self->workspace.viewport;
    self->window_stale = false;
    render_target_blit(&view->target, view->screen.width, view->screen.height);
    overlay_draw(self->canvas, &self->workspace, now);
    window_show_frame(self->window);
}

/* Lets some seconds pass. Returns whether the next frame is wanted at once. */
static bool run_frame(viewer *self, double now, double seconds)
{
    workspace *space = &self->workspace;
    if (!workspace_read_window(space))
        return false;
    bool shows_progress = space->loader.loading;
    int frames_before = space->viewport.frames;
    bool busy = false;
    workspace_poll_files(space, now);
    if (workspace_has_world(space)) {
        busy = workspace_advance(space, seconds);
        busy |= viewport_update(&space->viewport, now);
    }
    bool new_picture = space->viewport.frames != frames_before;
    bool new_text = messages_update(&space->messages, now);
    if (self->window_stale || shows_progress || new_picture || new_text)
        present(self, now);
    return busy;
}

static void run_loop(viewer *self)
{
    const workspace *space = &self->workspace;
    double last = console_seconds();
    bool busy = false;
    while (!space->messages.failed && !space->viewport.screen.closing && !console_interruption()) {
        double rest = space->loader.loading ? LOADING_WAIT : IDLE_WAIT;
        window_wait(self->window, busy ? last + SHORTEST_FRAME - console_seconds() : rest);
        double now = console_seconds();
        busy = run_frame(self, now, busy ? fmin(now - last, LONGEST_FRAME) : FIRST_FRAME);
        last = now;
    }
}

static bool open_window(viewer *self, invocation *call)
{
    int size[2];
    relief_shot_size(&call->scene.shot, size);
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
    viewer self = {.mouse = {.workspace = &self.workspace}, .window_stale = true};
    if (!open_window(&self, call))
        return false;
    workspace *space = &self.workspace;
    workspace_start(space, call, self.window);
    self.canvas = space->messages.failed ? NULL : canvas_create(&call->error);
    if (self.canvas)
        run_loop(&self);
    bool succeeded = self.canvas && !space->messages.failed;
    report_add(call, "{si}", "frames", space->viewport.frames);
    workspace_release(space);
    canvas_destroy(self.canvas);
    window_close(self.window);
    return succeeded;
}
