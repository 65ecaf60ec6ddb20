/* A terrain's look and painter, which all its views share. */
#ifndef RELIEF_TERRAIN_PAINTING_H
#define RELIEF_TERRAIN_PAINTING_H

#include <relief/terrain.h>

#include "field/windows.h"

/* Guarded by the painter's lock. */
typedef struct relief_painting {
    struct relief_painter *painter;
    relief_job job;   /* For the calls that take none. */
    relief_span span; /* Of the heights when the look was fitted, for the haze. */
    bool drawn;
    relief_look look;
    uint64_t look_count;      /* Of all the looks that were set. */
    uint64_t shared_look;     /* That count after the last relief_terrain_set_look. */
    relief_look *owners_look; /* A world's, which that call writes to as well; or NULL. */
    struct relief_layer_cache *layer_cache; /* Made on first use. */
} relief_painting;

/* The look that one view draws: its own, until the terrain is given one for all. Starts zeroed. */
typedef struct relief_view_look {
    relief_look look;
    uint64_t count; /* The terrain's count of looks when this was set or taken. */
    bool own;
} relief_view_look;

bool relief_painting_create(relief_terrain *terrain, const relief_job *job, relief_error *error);
void relief_painting_release(relief_painting *painting);

/* Waits for whatever reads the heights in the background. */
void relief_terrain_before_write(relief_terrain *terrain);

/* Brings the painter up to date with new heights in `rect`, which is on the map. */
bool relief_terrain_after_write(relief_terrain *terrain, relief_rect rect, relief_error *error);

RELIEF_BEGIN_API

/* It belongs to the terrain, and needs a look before it can paint. */
struct relief_painter *relief_terrain_painter(const relief_terrain *terrain);

/* Makes `look` the view's own, and the terrain's. */
bool relief_view_look_set(relief_view_look *view, relief_terrain *terrain, const relief_look *look,
                          const relief_job *job, relief_error *error);

/* Takes the terrain's look, if the view should. Returns whether that is new to the view. */
bool relief_view_look_follow(relief_view_look *view, relief_terrain *terrain);

/* If the terrain still has the view's own look, whose images may now go, it gets the default. */
void relief_view_look_release(relief_view_look *view, relief_terrain *terrain);

RELIEF_END_API

#endif
