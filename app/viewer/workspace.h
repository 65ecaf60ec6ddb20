/* Owns the viewer's parts, and does what takes several of them: above all, changing worlds. */
#ifndef APP_VIEWER_WORKSPACE_H
#define APP_VIEWER_WORKSPACE_H

#include "viewer/characters.h"
#include "viewer/saver.h"

/* Input acts on this, and the overlay shows it. No part knows of it: each borrows, in its first
 * members, the parts that it needs. */
typedef struct workspace {
    const invocation *launch; /* The command's call. */
    window *window;           /* Borrowed. */
    messages messages;
    navigator navigator;
    document document;
    loader loader;
    viewport viewport;
    characters characters;
    saver saver;
    bool help_shown, status_hidden;
} workspace;

/* Starts loading what `launch` names. The parts point to one another, so `self` must stay put. */
void workspace_start(workspace *self, invocation *launch, window *shown_in);
void workspace_release(workspace *self);

bool workspace_has_world(const workspace *self);

/* Reads the window's state into the viewport. Returns false while it is minimized. */
bool workspace_read_window(workspace *self);

/* Shows a world that has finished loading, or reloads one whose files have changed. */
void workspace_poll_files(workspace *self, double now);

/* Moves everything that moves by the clock. Returns whether anything will go on doing so. */
bool workspace_advance(workspace *self, double seconds);

/* Opens files that were dropped on the window. */
void workspace_drop(workspace *self, const char *const *paths, int count);

/* Glides to the scene's own camera. */
void workspace_go_home(workspace *self);

/* Plays the recorded keys, or else the scene's path or orbit, or else the tour. */
void workspace_play_path(workspace *self);

#endif
