/* What is drawn over the picture: figures, messages, progress and help. */
#ifndef APP_VIEWER_OVERLAY_H
#define APP_VIEWER_OVERLAY_H

#include "viewer/canvas.h"
#include "viewer/workspace.h"

void overlay_draw(canvas *onto, const workspace *space, double now);

#endif
