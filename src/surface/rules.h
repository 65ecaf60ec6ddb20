/* What the ground is made of, and where: a look's colors and layers, fitted to one terrain. */
#ifndef RELIEF_SURFACE_RULES_H
#define RELIEF_SURFACE_RULES_H

#include <relief/look.h>

#include "surface/patterns.h"

/* Quantities of about -1 to 1 that make edges and colors follow the land. */
enum {
    DRIVER_PATCHES,  /* Noise that is mostly broad. */
    DRIVER_MOTTLE,   /* Noise that is rough at every scale. */
    DRIVER_RIDGE,    /* Curvature. */
    DRIVER_ALPINE,   /* 0 in the lowlands, 1 at the snow line. */
    DRIVER_NORTHERN, /* How far the ground leans away from the noon sun. */
    DRIVER_STEEP,
    DRIVER_COUNT
};

/* One pattern at one scale. The amounts are for one standard deviation of it. */
typedef struct relief_coat {
    relief_pattern pattern;
    int octave; /* Its texels are about 4 mm times two to this power. */
    float tone; /* Brightness, as a share. */
    float hue;  /* From the first color toward the second. */
    float bump; /* Height, in texels. */
} relief_coat;

enum { MOST_COATS = 5 };

typedef struct relief_finish {
    float colors[2][3];            /* Linear. */
    float variety[DRIVER_COUNT];   /* From the first color toward the second. */
    float mottle;                  /* Brightness for each unit of DRIVER_MOTTLE. */
    relief_coat coats[MOST_COATS]; /* Ended by one with no tone. */
} relief_finish;

enum { LIMIT_HEIGHT, LIMIT_SLOPE, LIMIT_CURVATURE, LIMIT_COUNT };

/* A margin is 0 at a layer's edge and 0.5 where its cover is whole. The least margin decides. */
typedef struct relief_rule {
    int layer; /* Whose weight it adds to. */
    relief_finish finish;
    struct {
        float low, high, gain; /* The margin is gain × the distance inside the nearer end. */
        float drift[DRIVER_COUNT];
    } limits[LIMIT_COUNT];
    float spread, scatter[DRIVER_COUNT]; /* One more margin, for what grows in patches. */
} relief_rule;

/* What the rules are fitted to. */
typedef struct relief_survey {
    double metre;     /* The field's rise for a metre of the ground that the rules are fitted to. */
    double low, high; /* The field's metres, as all heights here. */
    double extent;    /* Metres along the longer side. */
    double steep;     /* Degrees that a seventh of the ground exceeds. */
    double lofty;     /* Metres that a twenty-fifth of the ground exceeds, flats apart. */
    bool has_sea;     /* The flat lies near 0 m, below the land of a real place. */
    double rim;       /* The highest height on the border; infinite if there are holes. */
    double flat; /* The height of a dead level expanse, such as a sea with no soundings; or NaN. */
} relief_survey;

typedef struct relief_rules {
    int count, layer_count;
    relief_rule rules[RELIEF_MAX_LAYERS];
    char names[RELIEF_MAX_LAYERS][RELIEF_LAYER_NAME_SIZE];
    float tree_line, snow_line; /* Metres: where DRIVER_ALPINE is 0 and 1. */
    float depth_unit;           /* Metres of water that begin to hide its bed. */
} relief_rules;

/* `look` is on the grid. */
void relief_rules_fit(relief_rules *rules, const relief_look *look, const relief_survey *survey);

/* These follow relief_material's. */
enum { FINISH_WOODS = RELIEF_MATERIAL_PLAIN + 1, FINISH_DRY_SEA, FINISH_GREEN_BAND, FINISH_COUNT };

extern const relief_finish relief_finishes[FINISH_COUNT];

#endif
