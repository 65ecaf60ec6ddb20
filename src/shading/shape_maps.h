/* The maps that show a terrain's shape and not its colors. */
#ifndef RELIEF_SHADING_SHAPE_MAPS_H
#define RELIEF_SHADING_SHAPE_MAPS_H

#include <relief/bake.h>

/* Fills every pixel of `image`, voids' too, but for its alpha. `voids` is whether the field has
 * any.
 */
bool relief_bake_shape(const relief_field *field, bool voids, relief_map map,
                       const relief_look *look, const relief_bake_options *options,
                       relief_image *image, const relief_job *job, relief_error *error);

/* The same for a map of shadows or occlusion, from the light that was swept for its pixels. */
void relief_bake_swept(relief_map map, const void *light, relief_image *image,
                       const relief_job *job);

#endif
