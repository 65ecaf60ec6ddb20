/* Cast shadows and the open sky, in time linear in the samples.
 *
 * A sweep follows parallel lines away from a light, and carries along each the height of the shadow
 * so far: Timonen and Westerholm, "Scalable Height Field Self-Shadowing" (2010). Where they keep a
 * convex hull for the exact horizon, this keeps a shadow for each of a few altitudes, which
 * vectorizes across the lines. */
#ifndef RELIEF_SHADING_HORIZON_H
#define RELIEF_SHADING_HORIZON_H

#include "shading/mipmap.h"

enum { SWEEP_ALTITUDES = 6, SWEEP_LINES = 255, SWEEP_STEPS = 16, OPEN_SKY = 65520 };
enum { SKY_AZIMUTHS = 12 };

/* The height of the shadow on each line that a band follows, for each altitude. */
typedef float relief_band_shadows[SWEEP_ALTITUDES][SWEEP_LINES + 1];

/* Heights with no voids. */
typedef struct relief_terrain_grid {
    relief_grid grid;
    double step_x, step_y;
    const float *casters; /* The same with NaN for what casts no shadow; or NULL. */
    const float *scales;  /* For each row, what its steps are multiplied by; or NULL. */
    int level;            /* Of the mipmap that it is from. */
} relief_terrain_grid;

static inline relief_terrain_grid relief_heights_level(const relief_mipmap *heights, int level)
{
    return (relief_terrain_grid){.grid = heights->levels[level],
                                 .step_x = heights->step_x * (1 << level),
                                 .step_y = heights->step_y * (1 << level),
                                 .level = level};
}

typedef struct relief_sweep {
    const float *heights, *casters;
    float floor;                        /* Lower ground counts as this high: water. */
    int length, breadth;                /* Samples along the lines' main axis, and across it. */
    ptrdiff_t start, forward, sideways; /* The first sample's index, and the steps from it. */
    double shear;                       /* Samples sideways for each one forward: 0 to 1. */
    const float *scales;                /* At the first sample's row; or NULL. */
    int rows_forward, rows_sideways;    /* The rows that those steps cross: -1, 0 or 1. */
    int band_count;                     /* Of SWEEP_LINES lines. Bands are independent. */
    int width;                          /* Of the grid. */
    /* Shadows are carried from the first of these steps, and light is stored from the second up to
     * the third. The first two are multiples of SWEEP_STEPS. */
    int first_step, first_stored, end_step;
    int altitudes;
    float drops[SWEEP_ALTITUDES];     /* Metres that a shadow sinks in one step. */
    float sharpness[SWEEP_ALTITUDES]; /* Light gained for each metre above the shadow. */
    float worth;                      /* What full light at one altitude counts for. */
    uint8_t *set;                     /* The result replaces these, */
    uint16_t *added;                  /* or else is added to these. */
    relief_subgrid *changed;          /* Grows to hold each of `set` that changes; or NULL. */
    relief_band_shadows *carried; /* For one band: what it starts with, and ends with; or NULL. */
} relief_sweep;

/* The sample, across the lines, that a band's first line follows at the sweep's first step. */
static inline int relief_band_origin(const relief_sweep *sweep, int band)
{
    return band * SWEEP_LINES - (int)((sweep->length - 1) * sweep->shear) - 1;
}

/* The steps after which a shadow has sunk through that much relief, and through its soft edge. */
int relief_sweep_reach(const relief_sweep *sweep, double relief);

RELIEF_DECLARE_KERNEL(void, relief_sweep_band, (const relief_sweep *sweep, int band));

RELIEF_BEGIN_API

/* A sweep that sets each sample's clearance: a byte that is linear through a shadow's edge, so that
 * the edge stays sharp when it is enlarged. `sun` is a unit vector; `water` may be NaN. */
relief_sweep relief_sweep_shadows(const relief_terrain_grid *terrain, relief_vec3 sun, double water,
                                  uint8_t *clearance);

/* The columns and rows of one step against a sweep, toward its light. One of them is whole. */
void relief_sweep_sunward(const relief_sweep *sweep, double step[2]);

RELIEF_END_API

/* Leaves that sweep only the steps, and sets the bands, in which new heights in `box` can show. No
 * two heights, old or new, are more than `relief` metres apart. */
void relief_sweep_narrow(relief_sweep *sweep, relief_subgrid box, double relief, int *first_band,
                         int *end_band);

/* Runs some of a sweep's bands. With a NULL `stage` it cannot fail. */
bool relief_sweep_run(const relief_sweep *sweep, int first, int end, const char *stage,
                      const relief_job *job, relief_error *error);

/* One of the SKY_AZIMUTHS sweeps whose light adds up to the open sky. Its `added` is unset. */
relief_sweep relief_sweep_sky(const relief_terrain_grid *terrain, double water, int turn);

/* Sets the share of the sky that each sample sees, as a part of OPEN_SKY. Under `water`, which may
 * be NaN, it is the share that the water sees. */
bool relief_open_sky(const relief_terrain_grid *terrain, double water, uint16_t *open,
                     const relief_job *job, relief_error *error);

#endif
