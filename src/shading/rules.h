/* What the ground is made of, and where: a look's colors and layers, fitted to one terrain. */
#ifndef RELIEF_SHADING_RULES_H
#define RELIEF_SHADING_RULES_H

#include <relief/look.h>

#include "shading/patterns.h"

/* One pattern at one scale. The amounts are for one standard deviation of it. */
typedef struct relief_detail_octave {
    relief_pattern pattern;
    int octave; /* Its texels are about 4 mm times two to this power. */
    float tone; /* Brightness, as a share. */
    float hue;  /* From the first color toward the second. */
    float bump; /* Height, in texels. */
} relief_detail_octave;

enum { MOST_DETAIL_OCTAVES = 5 };

typedef struct relief_ground_material {
    float colors[2][3];         /* Linear. */
    float variety[INPUT_COUNT]; /* From the first color toward the second. */
    float mottle;               /* Brightness for each unit of INPUT_MOTTLE. */
    relief_detail_octave details[MOST_DETAIL_OCTAVES]; /* Ended by one with no tone. */
} relief_ground_material;

enum { LIMIT_HEIGHT, LIMIT_SLOPE, LIMIT_CURVATURE, LIMIT_COUNT };

/* Where a material lies: see relief_limit_margin. */
typedef struct relief_rule {
    int layer; /* Whose weight it adds to. */
    relief_ground_material material;
    struct {
        float low, high, gain; /* The margin is gain × the distance inside the nearer end. */
        float drift[INPUT_COUNT];
    } limits[LIMIT_COUNT];
    float spread, scatter[INPUT_COUNT]; /* One more margin, for what grows in patches. */
} relief_rule;

/* Whether an upper end, or a spread, is so large that it limits nothing. */
static inline bool relief_is_open(float end)
{
    return end > 1e20F;
}

/* What the rules are fitted to. */
typedef struct relief_survey {
    double metre;     /* The field's rise for a metre of the ground that the rules are fitted to. */
    double low, high; /* The field's metres, as all heights here. */
    double extent;    /* Metres along the longer side. */
    double steep;     /* Degrees that a seventh of the ground exceeds. */
    double lofty;     /* Metres that a twenty-fifth of the ground exceeds, flats apart. */
    bool has_sea;     /* The flat lies near 0 m, below the land of a real place. */
    double rim;       /* The highest height on the border; infinite if it has a void. */
    double flat; /* The height of a dead level expanse, such as a sea with no soundings; or NaN. */
} relief_survey;

/* The survey looks at no more than this many places along a side of a level: at the first three of
 * every so many values. */
enum { SURVEY_SIDE = 96 };

static inline int relief_survey_pace(int values)
{
    return values / SURVEY_SIDE + 1;
}

/* One octave of the clouds that make a mask input's noise. */
typedef struct relief_noise_octave {
    double texel; /* Metres. */
    int seed;
    float weight; /* For one step of a byte. */
} relief_noise_octave;

enum { NOISE_INPUTS = INPUT_MOTTLE + 1, MOST_NOISE_OCTAVES = 10 };

RELIEF_BEGIN_API

/* Lists the octaves of INPUT_PATCHES or INPUT_MOTTLE, coarsest first, and returns how many. `unit`
 * is the painter's. */
int relief_noise_octaves(int input, double unit, const relief_survey *survey,
                         relief_noise_octave octaves[MOST_NOISE_OCTAVES]);

RELIEF_END_API

typedef struct relief_rules {
    int count, layer_count;
    relief_rule rules[RELIEF_MAX_LAYERS];
    char names[RELIEF_MAX_LAYERS][RELIEF_LAYER_NAME_SIZE];
    float tree_line, snow_line; /* Metres: where INPUT_ALPINE is 0 and 1. */
    float per_belt;             /* 1 over the metres between them. */
    float depth_unit;           /* Metres of water that begin to hide its bed. */
} relief_rules;

/* `look` is on the grid. */
void relief_rules_fit(relief_rules *rules, const relief_look *look, const relief_survey *survey);

/* Where the default layers lack sand, as they do without water, adds sand that lies nowhere, so
 * that it can be painted. Returns whether it did. */
bool relief_rules_add_dry_sand(relief_rules *rules, const relief_look *look,
                               const relief_survey *survey);

/* These follow relief_material's. */
enum {
    MATERIAL_WOODS = RELIEF_MATERIAL_PLAIN + 1,
    MATERIAL_DRY_SEA,
    MATERIAL_GREEN_BAND,
    MATERIAL_COUNT
};

extern const relief_ground_material relief_ground_materials[MATERIAL_COUNT];

#endif
