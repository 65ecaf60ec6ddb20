/* The terrain's picture: what it shows, and when and how finely it is drawn. */
#ifndef APP_VIEWER_VIEWPORT_H
#define APP_VIEWER_VIEWPORT_H

#include "viewer/document.h"
#include "viewer/messages.h"
#include "viewer/navigator.h"
#include "viewer/render_target.h"

typedef struct viewport {
    messages *messages;
    const document *document;
    const navigator *navigator;

    window_state screen; /* The owner keeps it up to date. */
    render_target target;
    double resolution;  /* The share of the window's width that is drawn while the camera moves. */
    double last_motion; /* By console_seconds(). */
    bool stale;
    bool world_is_new;
    int frames;

    /* Of the last frame. */
    relief_camera drawn_camera;
    unsigned drawn_revision;
    double frame_seconds;
    size_t triangles;
} viewport;

void viewport_release(viewport *self);

/* Asks for a frame. Edits of the document and moves of the camera need not. */
void viewport_invalidate(viewport *self);

/* After another world is shown. */
void viewport_change_world(viewport *self);

/* The camera that the picture is drawn with. */
relief_camera viewport_camera(const viewport *self);

/* A shallow copy of the scene that holds exactly what the window shows. */
relief_scene viewport_scene(const viewport *self);

/* A complete picture of what the window shows, which the caller destroys. */
relief_image *viewport_capture(const viewport *self, relief_error *error);

/* Draws the target again if it is out of date. Returns whether it will soon be so by itself. */
bool viewport_update(viewport *self, double now);

#endif
