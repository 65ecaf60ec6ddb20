#ifndef APP_DEMO_H
#define APP_DEMO_H

#include <relief/relief.h>

/* The generated world that is shown when there is no input. It sets what `scene` leaves unset and
 * the world needs, such as its water. The caller destroys the field. */
relief_field *demo_create(relief_scene *scene, const relief_job *job, relief_error *error);

/* Whether demo_create puts a walker in the scene. */
bool demo_adds_hiker(const relief_scene *scene);

#endif
