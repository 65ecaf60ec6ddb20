/* A live terrain: heights that can change at any time, and all that is derived from them. */
#ifndef RELIEF_TERRAIN_H
#define RELIEF_TERRAIN_H

#include <relief/look.h>
#include <relief/ray.h>

RELIEF_BEGIN_API

typedef struct relief_terrain relief_terrain;

/* Borrows `field`, which must outlive the terrain and change only through it. */
relief_terrain *relief_terrain_create(relief_field *field, const relief_job *job,
                                      relief_error *error);
void relief_terrain_destroy(relief_terrain *terrain);

/* Samples, counted from the south-west. */
typedef struct relief_rect {
    int column, row, width, height;
} relief_rect;

typedef struct relief_terrain_shape {
    int width, height;         /* Samples. */
    double cell_x, cell_y;     /* Ground metres between them. */
    const relief_place *place; /* The terrain's. */
    relief_span span;          /* Of the heights as they are now. */
} relief_terrain_shape;

relief_terrain_shape relief_terrain_get_shape(const relief_terrain *terrain);

/* As relief_field_height. */
double relief_terrain_height(const relief_terrain *terrain, double x, double y);

/* Multiplies the heights by a positive factor. */
void relief_terrain_exaggerate(relief_terrain *terrain, double factor, const relief_job *job);

RELIEF_END_API

#endif
