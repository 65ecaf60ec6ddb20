/* What view, render and bench share: a terrain that is ready to draw, and the scene's camera. */
#ifndef APP_STAGE_H
#define APP_STAGE_H

#include "cast.h"
#include "io/scene/tables.h"
#include "needs.h"

/* The option groups of a command that draws. */
#define STAGE_OPTION_GROUPS                                                                        \
    &relief_reading_options, &relief_shot_options, &relief_look_options,                           \
        &relief_character_options, &relief_animation_options

/* The traits that they have in common. */
/* clang-format off */
#define STAGE_TRAITS                                                                               \
    [RELIEF_TRAIT_TERRAIN] = &needs_terrain,                                                       \
    [RELIEF_TRAIT_VIEW] = RELIEF_ALWAYS,                                                           \
    [RELIEF_TRAIT_LIGHT] = RELIEF_ALWAYS,                                                          \
    [RELIEF_TRAIT_WATER] = RELIEF_ALWAYS,                                                          \
    [RELIEF_TRAIT_TEXTURE] = RELIEF_ALWAYS,                                                        \
    [RELIEF_TRAIT_COLORS] = &needs_bare_ground,                                                    \
    [RELIEF_TRAIT_CHARACTER] = RELIEF_TEST("a --character", cast_has_own),                         \
    [RELIEF_TRAIT_CROWD] = RELIEF_ALL(&needs_terrain, RELIEF_HAS(CHARACTER)),                      \
    [RELIEF_TRAIT_CLIP] = &needs_moving_clip,                                                      \
    [RELIEF_TRAIT_CLOCK] = RELIEF_ALL(RELIEF_TEST("a character", cast_has_any),                    \
                                      RELIEF_ANY(&needs_terrain, &needs_moving_clip))
/* clang-format on */

/* Starts zeroed. */
typedef struct stage {
    relief_field *field;
    relief_lod *lod;
    double water; /* Its level on loading, among the field's heights, for framing an island. */
    relief_renderer *renderer;
    relief_headless *headless;
    cast cast;
} stage;

/* Reads the call's terrain, images and characters. It needs no OpenGL, and may run on any thread.
 */
bool stage_load(stage *set, invocation *call);

/* Makes the renderer in the current context, with the scene's look. */
bool stage_light(stage *set, invocation *call);

/* Both, in a context of its own whose framebuffer has that size. */
bool stage_open_headless(stage *set, invocation *call, int width, int height);

/* If there is a renderer, its context must be current. */
void stage_release(stage *set);

/* The picture's width and height; a single side is the longer one of a 16:9 picture. */
void stage_size(const relief_shot *shot, int size[2]);

/* The shot's eye and looked-at point, or an overview in place of what it leaves unset. */
bool stage_camera(const stage *set, const relief_shot *shot, relief_camera *camera,
                  relief_error *error);

bool stage_has_path(const relief_shot *shot);

/* The shot's --path or --orbit, or else the built-in tour. The caller destroys it. */
relief_camera_path *stage_path(const stage *set, const relief_shot *shot,
                               const relief_camera *start, relief_error *error);

/* `quality` serves unless the shot names one. */
relief_draw_options stage_draw_options(const relief_shot *shot, relief_quality quality);

/* Fills in and returns `view`, for the shot's --detail-eye with the camera's lens; or NULL. */
const relief_view *stage_detail_view(const relief_shot *shot, const relief_camera *camera,
                                     int width, int height, relief_view *view);

/* Of a picture with that look: 3, or 4 with alpha. */
int stage_channels(const relief_look *look);

/* relief_renderer_capture, for a shot. */
bool stage_capture(const stage *set, const relief_shot *shot, const relief_camera *camera,
                   relief_image *color, relief_image *depth, relief_draw_stats *stats,
                   relief_error *error);

/* What suits moving pictures in the current context. */
relief_quality stage_live_quality(void);

#endif
