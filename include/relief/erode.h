/* Weathering a terrain. The same terrain and options give the same bits on every machine. */
#ifndef RELIEF_ERODE_H
#define RELIEF_ERODE_H

#include <relief/field.h>

RELIEF_BEGIN_API

typedef enum relief_erosion {
    RELIEF_EROSION_NATURAL,   /* Rivers and droplets in turn, which leave ground that drains. */
    RELIEF_EROSION_THERMAL,   /* Slopes crumble to the talus angle. The volume is kept. */
    RELIEF_EROSION_HYDRAULIC, /* Olsen's rain, which dissolves heights and silts up hollows. */
    RELIEF_EROSION_OLSEN,     /* His fast rule, which levels gentle ground between cliffs. */
    RELIEF_EROSION_DROPLETS,  /* Drops of water cut gullies and spread fans. */
    RELIEF_EROSION_RIVERS     /* Stream power cuts branching valleys. What it leaves drains. */
} relief_erosion;

/* NaN and negative counts leave the choice to the method.
 *
 * Erosion works from coarse to fine: on a grid of about `scale` metres, then on grids twice as fine
 * down to the terrain's own. So a finer survey of the same ground gets the same valleys.
 *
 * With no `sea`, water stops at the lowest edge. But a map that wraps, or that lies mostly in a
 * bowl, drains to its lowest fiftieth. Rivers breach or fill every other hollow. */
typedef struct relief_erode_options {
    relief_erosion method;
    bool uplift;    /* For rivers and natural: the land rises as it is worn, and keeps its range. */
    bool wrap;      /* The first sample follows the last, both ways. */
    bool scour;     /* The sea's bed and shore may be cut too, though water still stops there. */
    int iterations; /* On each grid. Not for droplets. */
    int droplets;   /* Over all grids. For droplets and natural. */
    double talus;   /* Degrees: the steepest that ground stands; for Olsen's rule, is leveled. */
    double scale;   /* Metres. The terrain's cell, or less, keeps to the terrain's own grid. */
    double sea;     /* Metres. Water stops here. No method cuts under it; silt sinks to its bed. */
    uint64_t seed;

    uint64_t reserved[16];
} relief_erode_options;

relief_erode_options relief_erode_defaults(void);

/* Erodes the field in place; voids stay voids. After a failure it may be partly eroded. `options`
 * may be NULL.
 *
 * If `sediment` is not NULL it is set to a new field on the same grid, for the caller to destroy:
 * the metres of loose ground that were laid down and not taken away again. */
bool relief_erode(relief_field *field, const relief_erode_options *options, relief_field **sediment,
                  const relief_job *job, relief_error *error);

/* The landscape model behind RELIEF_EROSION_RIVERS, on the field's own grid. In each step, ground
 * rises by its uplift and sinks by erodibility × sqrt(drained area) × slope, solved implicitly. */
typedef struct relief_rivers_options {
    int steps;
    double erodibility;  /* K dt in the stream power law, with m = 1/2 and n = 1. No unit. */
    double headwaters;   /* Metres. Basins smaller across than this erode as if m were 1/8. */
    double widest;       /* Metres. Basins larger across than this erode no faster. */
    const float *uplift; /* Metres a step at each sample, or NULL. Outlets never rise. */
    double talus;        /* Degrees; 90 lets any cliff stand. */
    double creep;        /* From 0 to 1: how much each step rounds off the ridges. */
    double silting;      /* Metres that the bed of a lake rises in a step, until it is full. */
    double breaching;    /* Metres that its outflow cuts into its dam in a step. */
    double sea;          /* Metres: rivers end here, but creep goes on. NaN as for relief_erode. */
    bool wrap;
    uint64_t seed;

    uint64_t reserved[16];
} relief_rivers_options;

/* One step of stream power alone. */
relief_rivers_options relief_rivers_defaults(void);

/* The field must have no voids, and under 2^31 samples. `options` may be NULL. */
bool relief_rivers_run(relief_field *field, const relief_rivers_options *options,
                       const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
