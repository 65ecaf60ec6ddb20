/* The viewer's camera: what the mouse and the movement keys do to it in each mode. */
#ifndef APP_VIEWER_NAVIGATOR_H
#define APP_VIEWER_NAVIGATOR_H

#include "viewer/window.h"

#include <relief/relief.h>

typedef enum travel_mode { TRAVEL_ORBIT, TRAVEL_FLY, TRAVEL_WALK } travel_mode;

typedef struct navigator {
    const relief_pyramid *ground;
    travel_mode mode;
    relief_camera camera;
    double pace;     /* Multiplies the speed of flying and walking. */
    double water;    /* Its level, or NaN. The owner keeps it up to date. */
    bool flat_earth; /* The same. */
    relief_walker walker;

    enum { DRAG_NONE, DRAG_TURN, DRAG_PAN } drag;
    relief_vec3 pivot; /* Of the drag. */
    relief_vec3 zoom_target;
    double zoom_left; /* The logarithm of the factor still to come. */

    bool gliding;
    relief_camera glide_from, glide_to;
    double glide_t; /* From 0 to 1. */

    relief_camera_path *path; /* Being played, or NULL. */
    double path_seconds;
} navigator;

/* Starts afresh, orbiting. It borrows `ground`. Release it with navigator_stop_playing. */
void navigator_start(navigator *self, const relief_pyramid *ground, const relief_camera *camera);

/* Keeps the camera over new ground. */
void navigator_change_ground(navigator *self, const relief_pyramid *ground);

/* After the ground's heights were multiplied: rises or sinks with the ground in view. */
void navigator_follow_scale(navigator *self, double factor);

/* The ground that a camera looks at; failing that, its looked-at point. */
relief_vec3 navigator_ground_ahead(const navigator *self, const relief_camera *camera);

void navigator_set_mode(navigator *self, travel_mode mode);

/* Glides to a camera, and orbits from there. */
void navigator_return_to(navigator *self, const relief_camera *camera);

/* Takes `path`, and plays it over and over until the user moves. */
void navigator_play(navigator *self, relief_camera_path *path);
void navigator_stop_playing(navigator *self);

/* With which a view shows the ground: see relief_view_curvature. */
double navigator_curvature(const navigator *self, const relief_view *view);

/* The ground under the cursor, or in the middle of the window if the cursor is captured. */
bool navigator_pick(const navigator *self, const window_state *screen, relief_vec3 *point);

void navigator_grab(navigator *self, const window_state *screen, bool to_pan);
void navigator_let_go(navigator *self);
void navigator_move_mouse(navigator *self, const window_state *screen, double right, double down);
void navigator_scroll(navigator *self, const window_state *screen, double notches);

/* Glides to the ground under the cursor. */
void navigator_go_there(navigator *self, const window_state *screen);

/* Lets some seconds pass. Returns whether the camera is still in motion. */
bool navigator_advance(navigator *self, const held_keys *keys, double seconds);

#endif
