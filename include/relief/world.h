/* A scene with its files loaded, ready to draw: terrain, look, characters and camera. Link with
 * relief-world.
 *
 * Loading needs no OpenGL and may run on any thread. From relief_world_prepare or the first
 * drawing on, use the world only where that context is current, as gl.h says. */
#ifndef RELIEF_WORLD_H
#define RELIEF_WORLD_H

#include <relief/gl.h>
#include <relief/path.h>
#include <relief/scene.h>

RELIEF_BEGIN_API

typedef struct relief_world relief_world;

/* Loads a scene file (.ini), a terrain file, a character to show on a floor, or for NULL the demo
 * world. Keeps a copy of `job`, for the work of each frame. */
relief_world *relief_world_open(const char *path, const relief_job *job, relief_error *error);

/* The same for a scene that you read or filled in. It borrows `scene`, which must outlive it, loads
 * its images and sets what it leaves open, such as where characters start. */
relief_world *relief_world_create(relief_scene *scene, const relief_job *job, relief_error *error);
void relief_world_destroy(relief_world *world);

/* Drawing. Each call shows the world `seconds` after the scene's time, and is otherwise as its
 * namesake in gl.h. A NULL `camera` or `options` is the scene's own; with those options, the
 * world's first frame is `complete`. */

/* A whole frame, of the size of the current viewport. */
bool relief_world_draw(relief_world *world, double seconds, const relief_camera *camera,
                       const relief_draw_options *options, relief_draw_stats *stats,
                       relief_error *error);

bool relief_world_draw_in_scene(relief_world *world, double seconds, const float view[16],
                                const float projection[16], relief_axes axes,
                                const relief_draw_options *options, relief_draw_stats *stats,
                                relief_error *error);

/* A picture of the size of `color`, at `high` quality unless the scene names one. */
bool relief_world_capture(relief_world *world, double seconds, const relief_camera *camera,
                          const relief_draw_options *options, relief_image *color,
                          relief_image *depth, relief_draw_stats *stats, relief_error *error);

/* Makes the renderer in the current context, as the first drawing otherwise does. A `job` takes the
 * place of the one that loaded the world. Once it has succeeded, further calls do nothing. */
bool relief_world_prepare(relief_world *world, const relief_job *job, relief_error *error);

/* The scene's options. Unless it names a quality, they have the one that suits moving pictures in
 * the current context. */
relief_draw_options relief_world_draw_options(const relief_world *world);

/* Its parts, which belong to it. */

/* Changes to its `look`, `shot` and `time` show in the next frame. Files are not read again, but
 * for a camera path. relief_terrain_set_look on its terrain writes to this look too. */
relief_scene *relief_world_scene(const relief_world *world);
relief_look *relief_world_look(const relief_world *world);

relief_terrain *relief_world_terrain(const relief_world *world);
const relief_field *relief_world_field(const relief_world *world); /* The terrain's heights. */
relief_lod *relief_world_lod(const relief_world *world);
relief_renderer *relief_world_renderer(const relief_world *world); /* NULL until it is prepared. */

/* What the terrain's files held. Its `files` list those of the characters too. */
const relief_description *relief_world_description(const relief_world *world);

/* Multiplies the scene's exaggeration, and with it the heights of the ground and of the shot's eye
 * and looked-at point, by a positive factor. */
void relief_world_exaggerate(relief_world *world, double factor);

/* Cameras. */

/* The scene's camera at that time: on its path or orbit, if it has one. */
bool relief_world_camera(relief_world *world, double seconds, relief_camera *camera,
                         relief_error *error);

/* The scene's path or orbit, or else a tour. It lasts until the scene's shot changes. */
const relief_camera_path *relief_world_path(relief_world *world, relief_error *error);

/* Any shot's eye and looked-at point, with an overview of the world for what it leaves unset. */
bool relief_world_frame_shot(const relief_world *world, const relief_shot *shot,
                             relief_camera *camera, relief_error *error);

/* Any shot's path, or else its orbit or a tour from `start`. The caller destroys it. */
relief_camera_path *relief_world_plan_path(const relief_world *world, const relief_shot *shot,
                                           const relief_camera *start, relief_error *error);

/* Characters. */

/* All who share one model. It lasts as long as the world. */
typedef struct relief_characters {
    /* 0 for the scene's `character`, from 1 for its `characters`, and -1 if they were added. */
    int entry;
    relief_character character;
    const relief_clip *clip;
    const relief_placement *placements; /* As last drawn, placed or steered. */
    int count;                          /* 0 where all ground is under water. */
} relief_characters;

/* Those of the scene come first, from 0. NULL past the last. */
const relief_characters *relief_world_characters(const relief_world *world, int index);

/* Loads more, one if their count is unset, who walk by the clock until they are steered. It borrows
 * the text in `character`, which must outlive the world. The scene is not changed. */
const relief_characters *relief_world_add_characters(relief_world *world,
                                                     const relief_character *character,
                                                     const relief_job *job, relief_error *error);

/* Puts one of them at `placement`, such as relief_placement_move gives, and keeps it there. NULL
 * gives it back to the clock. */
bool relief_world_steer(relief_world *world, const relief_characters *characters, int member,
                        const relief_placement *placement, relief_error *error);

/* Moves all who are not steered to where they are at that time, as drawing does. */
bool relief_world_place_characters(relief_world *world, double seconds, relief_error *error);

/* Plans everyone's walk again, for when the water or the slopes have changed. */
bool relief_world_plan_walks(relief_world *world, const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
