/* What view, render and bench share: their options, and the hints that go with loading a world. */
#ifndef APP_DRAWING_H
#define APP_DRAWING_H

#include "io/scene/tables.h"
#include "needs.h"

/* The option groups of a command that draws. */
#define DRAWING_OPTION_GROUPS                                                                      \
    &relief_reading_options, &relief_shot_options, &relief_look_options,                           \
        &relief_character_options, &relief_animation_options

/* The traits that they have in common. */
/* clang-format off */
#define DRAWING_TRAITS                                                                             \
    [RELIEF_TRAIT_TERRAIN] = &needs_terrain,                                                       \
    [RELIEF_TRAIT_VIEW] = RELIEF_ALWAYS,                                                           \
    [RELIEF_TRAIT_LIGHT] = RELIEF_ALWAYS,                                                          \
    [RELIEF_TRAIT_WATER] = RELIEF_ALWAYS,                                                          \
    [RELIEF_TRAIT_TEXTURE] = RELIEF_ALWAYS,                                                        \
    [RELIEF_TRAIT_COLORS] = &needs_bare_ground,                                                    \
    [RELIEF_TRAIT_CHARACTER] = RELIEF_TEST("a --character", drawing_has_own_character),            \
    [RELIEF_TRAIT_CROWD] = RELIEF_ALL(&needs_terrain, RELIEF_HAS(CHARACTER)),                      \
    [RELIEF_TRAIT_CLIP] = &needs_moving_clip,                                                      \
    [RELIEF_TRAIT_CLOCK] = RELIEF_ALL(RELIEF_TEST("a character", drawing_has_characters),          \
                                      RELIEF_ANY(&needs_terrain, &needs_moving_clip))
/* clang-format on */

/* Whether an invocation will show the character of its command line; and any at all. */
bool drawing_has_own_character(const void *context);
bool drawing_has_characters(const void *context);

/* relief_world_create for the call's scene, with hints about its options. It may run on any thread.
 * The caller destroys the world. */
relief_world *drawing_load(invocation *call);

/* Of a picture with that look: 3, or 4 with alpha. */
int drawing_channels(const relief_look *look);

/* A world in a context of its own. Starts zeroed. */
typedef struct offscreen {
    relief_world *world;
    relief_headless *context;
} offscreen;

/* Loads the call's world and prepares it, with a framebuffer of that size. Release it also on
 * failure. */
bool offscreen_open(offscreen *self, invocation *call, int width, int height);
void offscreen_release(offscreen *self);

#endif
