/* A person on the ground: walking, running, jumping and falling. Pure functions.
 *
 * The walker moves in fixed ticks, so the same input leads to the same place at any frame rate. It
 * never falls through the surface, enters a hole or leaves the map. */
#ifndef RELIEF_WALK_H
#define RELIEF_WALK_H

#include <relief/field.h>

RELIEF_BEGIN_API

typedef struct relief_walk_options {
    relief_axes axes;   /* Of every vector that these functions take and give. */
    double eye_height;  /* Metres above the feet. */
    double walk_speed;  /* Metres a second over the map. */
    double run_speed;   /* The same, running. */
    double agility;     /* Seconds from rest to full speed: more feels heavier. */
    double jump_height; /* Metres. */
    double gravity;     /* Metres a second squared. */
    double max_slope;   /* Degrees. Steeper ground can be crossed and descended, but not climbed. */
    double water; /* The level of water, in which the walker floats, head out. NaN for none. */

    uint64_t reserved[16];
} relief_walk_options;

relief_walk_options relief_walk_defaults(void);

typedef struct relief_walk_input {
    double heading;        /* Degrees clockwise from north, which is -z where y is up. */
    double forward, right; /* Each from -1 to 1. Both together are no faster than one. */
    bool run, jump;
} relief_walk_input;

typedef struct relief_walker {
    relief_vec3 feet;     /* At the last tick. */
    relief_vec3 velocity; /* Metres a second. */
    bool grounded;
    bool jump_waiting;    /* Asked for since the last tick. */
    double spare_seconds; /* Passed since the last tick. */
} relief_walker;

/* A walker at rest on the ground under `place`, or on the nearest if that is off the map or in a
 * hole. In these functions `options` may be NULL. */
relief_walker relief_walker_start(const relief_field *field, relief_vec3 place,
                                  const relief_walk_options *options);

/* The walker after holding `input` for some seconds, of which at most 60 count. */
relief_walker relief_walker_step(const relief_field *field, relief_walker walker,
                                 const relief_walk_input *input, double seconds,
                                 const relief_walk_options *options);

/* Where its eye is now, between ticks too, so that motion is smooth at any frame rate. */
relief_vec3 relief_walker_eye(const relief_field *field, const relief_walker *walker,
                              const relief_walk_options *options);

RELIEF_END_API

#endif
