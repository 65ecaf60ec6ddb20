#include "viewer/mouse.h"

#include "console.h"

#define DOUBLE_CLICK_SECONDS 0.35

enum { DOUBLE_CLICK_PIXELS = 5 };

static bool is_double_click(mouse *self)
{
    const viewport *view = &self->workspace->viewport;
    const window_state *screen = &view->screen;
    double now = console_seconds();
    bool doubled = now - self->last_click < DOUBLE_CLICK_SECONDS + view->frame_seconds &&
                   hypot(screen->cursor_x - self->click_x, screen->cursor_y - self->click_y) <
                       DOUBLE_CLICK_PIXELS * screen->scale;
    self->last_click = doubled ? 0 : now;
    self->click_x = screen->cursor_x;
    self->click_y = screen->cursor_y;
    return doubled;
}

/* Reads the window's state, and says whether there is a picture for the mouse to act on. */
static bool is_ready(workspace *space)
{
    return workspace_read_window(space) && workspace_has_world(space);
}

static void end_drag(workspace *space)
{
    navigator *steering = &space->navigator;
    navigator_let_go(steering);
    bool underneath = steering->camera.eye.z < relief_pyramid_span(steering->ground).low;
    if (underneath && document_scene(&space->document)->shot.lod.cull_hidden)
        messages_show(&space->messages, "From underneath, c shows the back faces");
}

bool mouse_press(mouse *self, mouse_button button, bool down, bool shifted)
{
    workspace *space = self->workspace;
    if (!is_ready(space))
        return false;
    bool pans = button != BUTTON_LEFT || (shifted && space->navigator.mode == TRAVEL_ORBIT);
    if (!down)
        end_drag(space);
    else if (button == BUTTON_LEFT && is_double_click(self))
        navigator_go_there(&space->navigator, &space->viewport.screen);
    else
        navigator_grab(&space->navigator, &space->viewport.screen, pans);
    return true;
}

bool mouse_move(mouse *self, double right, double down)
{
    workspace *space = self->workspace;
    if (!is_ready(space))
        return false;
    navigator_move_mouse(&space->navigator, &space->viewport.screen, right, down);
    return !space->status_hidden;
}

void mouse_scroll(mouse *self, double notches)
{
    workspace *space = self->workspace;
    if (!is_ready(space) || characters_scroll(&space->characters, notches))
        return;
    navigator_scroll(&space->navigator, &space->viewport.screen, notches);
    if (space->navigator.mode != TRAVEL_ORBIT)
        messages_show(&space->messages, "Speed ×%.3g", space->navigator.pace);
}
