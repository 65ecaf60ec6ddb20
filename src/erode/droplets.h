/* Erosion by drops of water, after Beyer, "Implementation of a Method for Hydraulic Erosion"
 * (2015). A drop rolls downhill, a sample a step. It takes ground while it can carry more, and
 * leaves ground as it slows and dries. */
#ifndef RELIEF_ERODE_DROPLETS_H
#define RELIEF_ERODE_DROPLETS_H

#include <relief/field.h>

#include "base/simd.h"

enum { RELIEF_DROPLET_STEPS = 32, RELIEF_DROPLET_RADIUS = 2 };

#define RELIEF_DROPLET_INERTIA 0.3F   /* The share of its heading that a drop keeps each step. */
#define RELIEF_DROPLET_CAPACITY 3.0F  /* The load that a fresh drop can carry, in falls a step. */
#define RELIEF_DROPLET_BITE 0.1F      /* The share of its spare capacity that it fills in a step, */
#define RELIEF_DROPLET_SETTLING 0.06F /* and of its excess load that it leaves. */

typedef struct relief_droplets {
    int count;
    float sea; /* Under it they only leave their load. */
    bool wrap;
    uint64_t seed;
} relief_droplets;

bool relief_droplets_run(relief_field *field, const relief_droplets *rule, const char *stage,
                         const relief_job *job, relief_error *error);

enum {
    RELIEF_DROPLET_MARGIN = RELIEF_DROPLET_STEPS + RELIEF_DROPLET_RADIUS + 1,
    RELIEF_DROPLET_STRIDE = 272
};

/* Drops that land in a window, inside a margin that none of them can cross. */
typedef struct relief_droplet_batch {
    int count;
    int width, height; /* Inside the margin. */
    float cell[2];
    float sea;
    uint32_t seed;
} relief_droplet_batch;

RELIEF_DECLARE_KERNEL(void, relief_droplet_batch_fall,
                      (const relief_droplet_batch *batch, float *ground));

#endif
