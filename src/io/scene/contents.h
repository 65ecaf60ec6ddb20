/* What a scene puts in its world: which terrain, and how many of each character. */
#ifndef RELIEF_IO_SCENE_CONTENTS_H
#define RELIEF_IO_SCENE_CONTENTS_H

#include <relief/dataset.h>
#include <relief/scene.h>

RELIEF_BEGIN_API

/* Whether it names a character in place of a terrain. */
bool relief_scene_is_solo(const relief_scene *scene, const relief_job *job);

/* Whether it names a generator; whether it names no terrain at all, and so shows the demo world;
 * and whether its world has water at 0 unless it says otherwise. */
bool relief_scene_is_generated(const relief_scene *scene);
bool relief_scene_is_demo(const relief_scene *scene);
bool relief_scene_has_sea(const relief_scene *scene);

/* It owns what it points to, and may be moved. */
typedef struct relief_scene_terrain {
    relief_field *field; /* If it fits in memory; or else NULL, and `source` has it. */
    relief_terrain_source source;
    relief_dataset *dataset; /* NULL if it is generated. */
    relief_endless *endless; /* Behind a generated source. */
} relief_scene_terrain;

/* Opens the scene's files or makes its world, and sets what that needs and the scene leaves unset,
 * such as its water. `voids` serves unless the scene says. `indexed` is for drawing, as in
 * relief_dataset_open_indexed. After a failure there is nothing to release in `terrain`. */
bool relief_scene_open_terrain(relief_scene *scene, relief_voids voids, bool indexed,
                               relief_scene_terrain *terrain, relief_description *description,
                               const relief_job *job, relief_error *error);

/* To keep the field, set `field` to NULL first. */
void relief_scene_terrain_release(relief_scene_terrain *terrain);

/* Releases the terrain, but for its field, which the caller destroys. Fails if it has none. */
relief_field *relief_scene_terrain_take_field(relief_scene_terrain *terrain, relief_error *error);

/* The megabytes that its texture, once that is loaded, leaves for the terrain. */
double relief_scene_spare_memory(const relief_scene *scene);

/* Entry 0 is the scene's `character`; its `characters` follow. */
relief_character *relief_scene_entry(relief_scene *scene, int entry);

/* How many of an entry the scene shows on its terrain. */
int relief_scene_count_entry(const relief_scene *scene, int entry);

RELIEF_END_API

#endif
