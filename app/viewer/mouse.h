/* What the mouse's buttons, motion and wheel do. */
#ifndef APP_VIEWER_MOUSE_H
#define APP_VIEWER_MOUSE_H

#include "viewer/workspace.h"

typedef struct mouse {
    workspace *workspace;
    double last_click; /* By console_seconds(). */
    double click_x, click_y;
} mouse;

/* These two return whether the overlay must be drawn again. */
bool mouse_press(mouse *self, mouse_button button, bool down, bool shifted);
bool mouse_move(mouse *self, double right, double down);

void mouse_scroll(mouse *self, double notches);

#endif
