/* Clips: a model whose vertices move through key poses. Lengths are in the model's own units. */
#ifndef RELIEF_CLIP_H
#define RELIEF_CLIP_H

#include <relief/model.h>

RELIEF_BEGIN_API

/* The most that keys × positions, or keys × normals, may come to. */
#define RELIEF_MAX_CLIP_POINTS (1 << 25)

typedef enum relief_interpolation {
    /* Positions and normals move in straight lines: limbs shrink between keys, motion jerks at
     * each, and normals fall short of unit length. */
    RELIEF_INTERPOLATION_LINEAR,
    /* A cubic spline through the keys that keeps limbs near their length, with unit normals. */
    RELIEF_INTERPOLATION_SMOOTH
} relief_interpolation;

typedef struct relief_clip_options {
    relief_interpolation interpolation;
    bool once;        /* Hold the last pose. Otherwise it blends into the first. */
    bool in_place;    /* Take out any steady travel across the ground, and make it the stride. */
    relief_axes axes; /* Of the model. */
    /* Where the model faces: degrees clockwise from north, so 180 is +z where y is up. NaN reads it
     * from the gait, and takes 180 if there is none. */
    double facing;
    /* For files: numbered frames, or samples of a glTF animation, a second. */
    double key_rate;
    const char *name; /* For files: the glTF animation, or NULL for the first. */
    bool prefer_walk; /* With no name, take the file's walk instead of its first. */

    uint64_t reserved[16];
} relief_clip_options;

relief_clip_options relief_clip_defaults(void);

/* How a model stands and walks, in its own coordinates. */
typedef struct relief_body {
    relief_vec3 origin;             /* On the ground, under its middle. */
    relief_vec3 right, forward, up; /* Unit, at right angles. */
    double height;                  /* Of its tallest pose. */
    double length;                  /* From back to front, in its rest pose. */
    relief_vec3 low, high; /* Bounds on all poses: from the origin, along right, forward and up. */
    double stride;         /* The ground that its feet cover in one loop; 0 if it does not walk. */
    double stance;         /* From its hindmost foot to its foremost, each at its mean place. */
} relief_body;

/* For reading only. Pose k of `positions` starts at 3 × k × model->position_count, and likewise in
 * the other two arrays. Pose `knot_count` is the one to stand still in. */
typedef struct relief_clip {
    /* The first key. Every corner has a normal, which no corner at another position shares. */
    relief_model *model;
    uint32_t *triangles; /* As from relief_model_triangulate. */
    size_t triangle_count;
    uint32_t *twins; /* For each position, the first that coincides with it in every key. */

    int key_count;
    int knot_count;  /* The keys, and poses put between them where limbs would shrink. */
    double *times;   /* Seconds, for each knot: rising from 0. */
    double duration; /* Seconds: of a whole loop, or to the last key. */
    float *positions, *normals;
    float *velocities; /* Of the positions, a second; NULL if linear. */
    relief_interpolation interpolation;
    bool once;

    relief_body body;
    relief_lines animations; /* All that its file holds. */
    int animation;           /* Which of them this is, or -1. */
    double start;            /* The second at which a loop shows its first key. */
    bool sampled;            /* As its keys were. */
} relief_clip;

typedef struct relief_keys {
    int count;              /* From 1. */
    const double *times;    /* Seconds, rising from 0. */
    const float *positions; /* A pose for each key, in the order of the model's positions. */
    const float *rest;      /* The pose to stand still in, or NULL for the key most like one. */
    bool may_close; /* A last key that repeats the first only marks the loop's end, as in glTF. */
    /* They are close samples of a motion that may have steps and corners, so no coordinate is to
     * swing past its keys. */
    bool sampled;
} relief_keys;

/* Copies `model`, which stays the caller's. It gives the faces and materials of every key, and
 * normals that go with its own positions, which then turn with the surface. Where it has none,
 * faces are smoothed across edges that bend by less than 50°. A loop's last key blends into its
 * first over the gap that came before it. `options` may be NULL. */
relief_clip *relief_clip_create(const relief_model *model, const relief_keys *keys,
                                const relief_clip_options *options, const relief_job *job,
                                relief_error *error);

/* The same with no copy, for a model that relief made: it takes that over, also if it fails. */
relief_clip *relief_clip_adopt(relief_model *model, const relief_keys *keys,
                               const relief_clip_options *options, const relief_job *job,
                               relief_error *error);

/* The generated hiker: one walk cycle, 1.8 m tall, y up and facing +z. `options` may be NULL. */
relief_clip *relief_clip_walker(const relief_clip_options *options, const relief_job *job,
                                relief_error *error);

void relief_clip_destroy(relief_clip *clip);

/* The metres that its feet cover in one of its seconds, on a character `height` metres tall; 0 if
 * it has no stride or is played once. */
double relief_clip_pace(const relief_clip *clip, double height);

/* A moment, as a sum of two knots:
 *   position = P[from] + share × (P[to] - P[from]) + lead × V[from] + trail × V[to]
 *   normal = N[from] + turn × (N[to] - N[from]), brought to unit length if smooth */
typedef struct relief_blend {
    int from, to;
    float share, lead, trail, turn;
} relief_blend;

/* For any finite time, before 0 too. Use it to blend poses in a renderer of your own. */
relief_blend relief_clip_blend(const relief_clip *clip, double seconds);

/* Writes the pose at any finite time into arrays as long as the model's. Either may be NULL. */
void relief_clip_pose(const relief_clip *clip, double seconds, float *positions, float *normals);

RELIEF_END_API

#endif
