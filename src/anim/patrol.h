/* Patrols, which are closed paths: straight legs between corners that are rounded by parabolas. A
 * patrol is run through at an even pace along its legs, so a character slows down in a sharp turn.
 * Only arithmetic and square roots are used, so that a seed gives the same patrol on every machine.
 */
#ifndef RELIEF_ANIM_PATROL_H
#define RELIEF_ANIM_PATROL_H

#include "footing.h"

/* A corner and the leg that leaves it. */
typedef struct relief_corner_turn {
    double x, y;
    double cut;    /* The turn starts and ends this many metres from the corner. */
    double along;  /* Metres along the legs, from the start of the first turn to that of this. */
    double walked; /* The same along the rounded way. */
} relief_corner_turn;

typedef struct relief_patrol {
    relief_corner_turn *corners; /* Not owned. No two in a row coincide. */
    int count;                   /* With fewer than two, the character stands. */
    double length, walked;       /* Of a whole lap, measured in those two ways. */
} relief_patrol;

enum { RELIEF_MOST_WANDER_CORNERS = 20 };

/* A point uniformly inside the unit circle. */
relief_vec3 relief_random_in_disc(uint64_t *random);

/* Fills in the corners of a random patrol from `start`, in legs of a few `pace` metres, that keeps
 * within `range` of `home`. */
void relief_patrol_wander(relief_patrol *patrol, const relief_footing *ground, relief_vec3 start,
                          relief_vec3 home, double range, double pace, uint64_t *random);

/* Rounds the corners by up to `cut` metres, as the ground allows, and measures the patrol. */
void relief_patrol_round(relief_patrol *patrol, const relief_footing *ground, double cut);

typedef struct relief_patrol_spot {
    relief_vec3 point, facing;
    double walked; /* Metres since the start of the first lap. */
} relief_patrol_spot;

/* For any finite number of metres along the legs of a patrol of two corners or more. */
relief_patrol_spot relief_patrol_at(const relief_patrol *patrol, double along);

#endif
