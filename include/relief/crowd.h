/* Characters on a terrain: crowds that walk by the clock, and one that is steered. */
#ifndef RELIEF_CROWD_H
#define RELIEF_CROWD_H

#include <relief/camera.h>
#include <relief/clip.h>

RELIEF_BEGIN_API

#define RELIEF_MAX_CROWD 100000

/* One character at one moment. */
typedef struct relief_placement {
    relief_vec3 feet; /* Where its body's origin is. */
    double facing[2]; /* A unit vector: east and north. */
    double slope[2];  /* The ground's rise a metre, to the east and north. */
    double height;    /* Metres. */
    double seconds;   /* Into its clip. */
    double rest;      /* From 0, walking, to 1, in its rest pose. */
} relief_placement;

typedef struct relief_crowd_options {
    int count;
    double height; /* Metres. */
    double speed;  /* Metres a second over the map; NaN for relief_crowd_speed; 0 stands. */
    double at[2];  /* They start around this point; NaN for the map's middle. */
    double range;  /* Metres from it within which they wander; NaN suits their number. */
    /* East and north of each waypoint, or NULL to wander. They go round them evenly spaced, from
     * the last back to the first, with detours around water and steep ground. */
    const double *route;
    int waypoint_count;
    double water;     /* Its level in metres; NaN for none. */
    double max_slope; /* Degrees. */
    uint64_t seed;

    uint64_t reserved[16];
} relief_crowd_options;

relief_crowd_options relief_crowd_defaults(void);

/* The metres a second that suit a clip: its own pace, or a walk's if it has none. */
double relief_crowd_speed(const relief_clip *clip, double height);

typedef struct relief_crowd relief_crowd;

/* Plans a closed path for each character. It borrows `field` and `clip`, which must outlive it;
 * the field's heights may change. Where all ground is under water, it notes that and has nobody.
 * `options` may be NULL. */
relief_crowd *relief_crowd_create(const relief_field *field, const relief_clip *clip,
                                  const relief_crowd_options *options, const relief_job *job,
                                  relief_error *error);
void relief_crowd_destroy(relief_crowd *crowd);

int relief_crowd_count(const relief_crowd *crowd);

/* Writes everyone's placement at any finite time. It depends on no earlier call, and takes as long
 * for any time. */
void relief_crowd_place(const relief_crowd *crowd, double seconds, relief_placement *placements);

/* A character after its feet have moved to `feet` in some seconds, as a relief_walker's do. It
 * turns toward where it goes, strides as far as it went, and settles when it stops. */
relief_placement relief_placement_move(const relief_placement *before, const relief_clip *clip,
                                       const relief_field *field, relief_vec3 feet, double seconds);

/* A third-person camera: `camera` with its lens and its direction kept, moved to look at the
 * character from `distance` metres, or from higher up where the ground is in the way. */
relief_camera relief_camera_follow(const relief_camera *camera, const relief_placement *character,
                                   const relief_field *field, double distance);

RELIEF_END_API

#endif
