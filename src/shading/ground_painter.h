/* Everything that it takes to color any patch of one terrain under one look. */
#ifndef RELIEF_SHADING_GROUND_PAINTER_H
#define RELIEF_SHADING_GROUND_PAINTER_H

#include "shading/horizon.h"
#include "shading/rules.h"

/* The channels of an image, and the image that they came from. */
typedef struct relief_channels {
    relief_image source;
    relief_mipmap mipmaps[4];
} relief_channels;

/* Whether they are those of `image`, or there are none and it is NULL. */
bool relief_channels_hold(const relief_channels *channels, const relief_image *image);

/* Curvature compares the ground with itself blurred by these levels of the heights. */
enum { CURVATURE_SCALES = 2 };
static const int relief_curvature_levels[CURVATURE_SCALES] = {2, 4};

typedef struct relief_painter {
    const relief_field *given;
    relief_field_stats stats;  /* Of that. */
    const relief_field *field; /* With no voids. */
    relief_field *filled;      /* Owns `field`, if the terrain had voids. */
    relief_survey survey;
    double exaggeration; /* 1 if the exaggerated ground counts as real. */
    relief_mipmap heights;
    /* These make up for the slope that cells of kilometres never had: in the light, as far as
     * exaggeration has not; and in the rules, of which the default ones also undo exaggeration. */
    float emphasis, slope_gain;
    /* Such cells take much exaggeration. Their sky is found as if it were this many times less, or
     * every valley would be black. */
    float sky_widening;
    float steepening[MIPMAP_LEVELS];         /* Makes up for the slope that each level has lost. */
    float curvature_gains[CURVATURE_SCALES]; /* A metre of rise as a share of the usual. */
    double unit;                             /* Metres: the cell, halved or doubled to near 4 mm. */
    relief_mipmap patterns[PATTERN_COUNT];

    relief_look look; /* On the grid. */
    relief_rules rules;
    relief_channels drape, splats[RELIEF_MAX_LAYERS / 4];
    relief_channels images[RELIEF_MAX_LAYERS], masks[RELIEF_MAX_LAYERS];

    relief_mipmap flats; /* 255 on the survey's flat. Only if water covers it. */

    float *casters;  /* For the shadows' level, if it has voids and is not the field's own. */
    bool true_cells; /* Light takes each row's own cell, as a map does; a mesh has only one. */
    bool lit;
    relief_light light;
    relief_mipmap sky, shadows; /* Only if `lit`. */
} relief_painter;

/* Borrows `field`. It needs a look before it can paint. */
relief_painter *relief_painter_create(const relief_field *field, const relief_job *job,
                                      relief_error *error);
void relief_painter_destroy(relief_painter *painter);

/* Sets the survey, the steepening and the curvature's gains, from the heights and a look. */
void relief_painter_survey(relief_painter *painter, const relief_look *look);

/* Whether those are set for that look. */
bool relief_painter_has_surveyed(const relief_painter *painter, const relief_look *look);

/* Takes all of a look but its sun. After a failure it needs another look before it can paint. */
bool relief_painter_set_look(relief_painter *painter, const relief_look *look,
                             const relief_job *job, relief_error *error);

/* Whether the painter has that look already, but for its sun and air. */
bool relief_painter_paints(const relief_painter *painter, const relief_look *given);

/* Both are on the grid. */
bool relief_looks_shade_alike(const relief_look *a, const relief_look *b);

/* Shadows that are being cast for a new sun, while the old ones stay in use. */
typedef struct relief_shadow_update {
    relief_light light;
    relief_mipmap shadows;
    relief_sweep sweep;
} relief_shadow_update;

/* Starts for the sun of `look`, on the grid. Release shadow_update->shadows in the end, even on
 * failure.
 */
bool relief_painter_begin_shadow_update(const relief_painter *painter, const relief_look *look,
                                        relief_shadow_update *shadow_update, const relief_job *job,
                                        relief_error *error);

/* Once the whole sweep has run and the shadows are reduced, trades the painter's for them. */
void relief_painter_end_shadow_update(relief_painter *painter, relief_shadow_update *shadow_update);

/* Lights the painter by its look, all at once. Until then it paints the ground's own colors. */
bool relief_painter_light(relief_painter *painter, const relief_job *job, relief_error *error);

/* One worker's space. It must start zeroed. */
typedef struct relief_canvas {
    _Alignas(64) relief_mipmap_scratch window;
    relief_plane height;      /* Metres above `base`. */
    relief_plane east, north; /* Metres of rise a metre. */
    relief_plane slope;       /* Degrees. */
    relief_plane mask_inputs[INPUT_COUNT];
    relief_plane covers[RELIEF_MAX_LAYERS]; /* What each rule hides of those before it. */
    relief_plane sides[2];                  /* The shares of the projections along y and along x. */
    relief_plane color[3];                  /* Linear. */
    relief_plane tone;                      /* How far the top material stands above its mean. */
    relief_plane bump_east, bump_north;
    relief_plane gloss;           /* How much of the sky it mirrors. */
    relief_plane clearance, open; /* See horizon.h. */
    relief_plane spare[8];

    relief_patch patch;
    float base;     /* A height nearby, so that small steps stay exact in floats. */
    int first_rule; /* Those before it are wholly hidden. */
    bool present[RELIEF_MAX_LAYERS];
    bool steep[2][PATCH_SIDE]; /* For each row, whether `sides` is anywhere above 0. */
    bool any_steep;
} relief_canvas;

/* Finds the heights and slopes over a patch. Returns false if deep water hides it all. */
RELIEF_DECLARE_KERNEL(bool, relief_canvas_lay,
                      (const relief_painter *painter, const relief_patch *patch,
                       relief_canvas *canvas));

/* Then finds each rule's cover. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_cover,
                      (const relief_painter *painter, relief_canvas *canvas));

/* Then sets the ground's own color and its bumps. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_albedo,
                      (const relief_painter *painter, relief_canvas *canvas));

/* Then lights it, drapes it and floods it. Writes the inner points as sRGB and gloss, a byte each.
 */
RELIEF_DECLARE_KERNEL(void, relief_canvas_composite,
                      (const relief_painter *painter, relief_canvas *canvas, uint8_t *pixels));

/* All four: PATCH_INNER × PATCH_INNER pixels, the southern row first. */
void relief_painter_paint(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *pixels);

#endif
