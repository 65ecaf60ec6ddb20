/* What a scene puts in its world: which terrain, and how many of each character. */
#ifndef RELIEF_IO_SCENE_CONTENTS_H
#define RELIEF_IO_SCENE_CONTENTS_H

#include <relief/scene.h>

RELIEF_BEGIN_API

/* Whether it names a character in place of a terrain. */
bool relief_scene_is_solo(const relief_scene *scene, const relief_job *job);

/* Reads the scene's terrain, or makes the demo world and sets what that needs and the scene leaves
 * unset, such as its water. `voids` serves unless the scene says. `description` is as for
 * relief_field_read_described. The caller destroys the field. */
relief_field *relief_scene_read_terrain(relief_scene *scene, relief_voids voids,
                                        relief_description *description, const relief_job *job,
                                        relief_error *error);

/* Entry 0 is the scene's `character`; its `characters` follow. */
relief_character *relief_scene_entry(relief_scene *scene, int entry);

/* How many of an entry the scene shows on its terrain. */
int relief_scene_count_entry(const relief_scene *scene, int entry);

RELIEF_END_API

#endif
