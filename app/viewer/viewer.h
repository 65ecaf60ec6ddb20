/* The viewer's main loop: it waits for input, moves what moves, and draws only what has changed. */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "command.h"

/* Returns when the window closes. */
bool viewer_run(invocation *call);

#endif
