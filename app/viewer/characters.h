/* The characters in the viewer: their clock, and the one that the user steers. */
#ifndef APP_VIEWER_CHARACTERS_H
#define APP_VIEWER_CHARACTERS_H

#include "viewer/loader.h"
#include "viewer/viewport.h"

/* The time itself is the scene's. */
typedef struct characters {
    window *window;
    messages *messages;
    const document *document;
    navigator *navigator;
    loader *loader;
    viewport *viewport;

    bool paused;
    int doublings;    /* Of the clock's rate. */
    double last_tick; /* By console_seconds(). */
    double planned_water, planned_scale;

    /* A walk seen from behind. `wanted` lasts while a walker is being loaded for it. */
    bool following, wanted;
    int group, member;
    relief_placement steered;
    double zoom; /* The logarithm of the camera's distance, over the usual one. */
    double lift; /* Degrees by which the ground has tilted the camera. */
} characters;

/* After another world is shown. */
void characters_change_world(characters *self);

/* Before and after the navigator advances. The second returns whether anyone in view moves. */
void characters_release_camera(characters *self);
bool characters_advance(characters *self, double seconds);

/* Starts steering, with a walker if there is nobody; and leaves it for the first person. */
void characters_follow(characters *self);
void characters_stop_following(characters *self);

/* Returns whether the wheel was theirs. */
bool characters_scroll(characters *self, double notches);

/* Puts a dropped character on the terrain, where the camera looks. */
void characters_add(characters *self, const char *const *paths, int count);

#endif
