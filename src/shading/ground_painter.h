/* Everything that it takes to color any patch of one terrain under one look. */
#ifndef RELIEF_SHADING_GROUND_PAINTER_H
#define RELIEF_SHADING_GROUND_PAINTER_H

#include <relief/ground.h>
#include <relief/texture.h>

#include "shading/gate.h"
#include "shading/heights.h"
#include "shading/paint.h"
#include "shading/rules.h"
#include "shading/shadows.h"
#include "shading/sky.h"

/* The channels of an image, and the image that they came from. */
typedef struct relief_channels {
    relief_image source;
    relief_mipmap mipmaps[4];
    uint32_t revision; /* Grows whenever they hold something else. */
} relief_channels;

/* Curvature compares the ground with itself blurred by these levels of the heights. */
enum { CURVATURE_SCALES = 2 };
static const int relief_curvature_levels[CURVATURE_SCALES] = {2, 4};

/* The level of the flats that tells how far the shore is. */
enum { FLATS_BLUR = 3 };

/* Views of one look may share a painter from any threads. The exported functions lock it; the
 * others, but for those that only read, are called with it locked. */
typedef struct relief_painter {
    relief_gate gate;
    bool editable;     /* Its heights may change. */
    uint32_t revision; /* Changes with all of the look but the sun, the air and the water. */
    uint32_t survey_count;

    /* These may be set before the first look. A grid that is too large uses a coarser level. */
    relief_grid given; /* The field's heights with their voids, or else a way to read them. */
    double most_shadow_samples, most_sky_samples;
    struct relief_paged *paged; /* In place of those, for a streamed terrain. Borrowed. */

    const relief_field *field; /* For its size and place. Read heights from the mipmap. */
    relief_height_state height_state;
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

    bool has_look;
    uint64_t fingerprint;
    relief_look look; /* On the grid. */
    relief_rules rules;
    relief_channels drape, splats[RELIEF_MAX_LAYERS / 4];
    relief_channels images[RELIEF_MAX_LAYERS], masks[RELIEF_MAX_LAYERS];
    relief_mipmap streamed_drape; /* How the look's streamed texture lies. It has no values. */

    relief_paint paint;

    int sky_level, shadow_level; /* Of the heights, on which those are found. */
    relief_mipmap flats;         /* 255 on the survey's flat. Laid as the sky is. */
    relief_mipmap sky;
    relief_sky_state sky_state;

    bool true_cells;    /* Light takes each row's own cell, as a map does; a mesh has only one. */
    bool lit;           /* It has shadows. Until then it paints the ground's own colors. */
    relief_light light; /* For which the shadows were cast. */
    relief_mipmap shadows;
    relief_shadow_state shadow_state;
} relief_painter;

static inline bool relief_painter_is_island(const relief_painter *painter)
{
    return painter->survey.rim <= painter->look.water;
}

static inline bool relief_painter_drape_is_opaque(const relief_painter *painter)
{
    if (painter->look.streamed_texture)
        return relief_streamed_texture_source(painter->look.streamed_texture)->opaque;
    return painter->drape.source.pixels && !painter->drape.mipmaps[3].level_count;
}

static inline bool relief_painter_drape_hides_ground(const relief_painter *painter)
{
    return relief_painter_drape_is_opaque(painter) &&
           painter->look.texture_mode != RELIEF_TEXTURE_BLEND;
}

RELIEF_BEGIN_API

/* Costs microseconds if only the sun, the air or the water is new, and casts no shadows. After a
 * failure it needs another look before it can paint. */
bool relief_painter_set_look(relief_painter *painter, const relief_look *look,
                             const relief_job *job, relief_error *error);

/* How many metres from an edit a patch with that step can show it, cast shadows apart. */
double relief_painter_reach(const relief_painter *painter, double step);

/* The same for values of a mipmap that is laid as that level of the heights is: paint is level 0.
 */
double relief_painter_filter_reach(const relief_painter *painter, int level, double step);

/* As relief_ground_exposure, from what sky and shadows there are. */
relief_exposure relief_painter_exposure(relief_painter *painter, double x, double y);

/* Its sky alone, which has been made. */
float relief_painter_open_sky(const relief_painter *painter, double x, double y);

RELIEF_END_API

/* Borrows `field`, and leaves all work to the first look. */
relief_painter *relief_painter_create(const relief_field *field, const relief_job *job,
                                      relief_error *error);
void relief_painter_destroy(relief_painter *painter);

/* Forgets all that it has found from the heights. Paint stays. */
void relief_painter_reset(relief_painter *painter);
void relief_painter_release_images(relief_painter *painter);

bool relief_painter_need_heights(relief_painter *painter, const relief_job *job,
                                 relief_error *error);

/* Follows new heights in a box of samples, with no readers. If it fails, it has been reset. */
bool relief_painter_edit(relief_painter *painter, relief_subgrid box, const relief_job *job,
                         relief_error *error);

/* Allocates a mipmap of bytes over a level of the heights, unless it has its levels already. */
bool relief_painter_lay_bytes(const relief_painter *painter, int level, relief_mipmap *mipmap,
                              const relief_job *job, relief_error *error);

/* Sets the survey, the steepening and the curvature's gains, from the heights and a look. */
void relief_painter_survey(relief_painter *painter, const relief_look *look);

/* Whether those are set for that look. */
bool relief_painter_has_surveyed(const relief_painter *painter, const relief_look *look);

/* A hash of all of a look but the sun, the air and the water. */
uint64_t relief_look_fingerprint(const relief_look *look);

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
    uint8_t texels[4][WINDOW_SIDE][WINDOW_SIDE]; /* Of a streamed texture. */
    relief_mipmap_window texel_window;

    relief_patch patch;
    float base;     /* A height nearby, so that small steps stay exact in floats. */
    int first_rule; /* Those before it are wholly hidden. */
    bool present[RELIEF_MAX_LAYERS];
    bool steep[2][PATCH_SIDE]; /* For each row, whether `sides` is anywhere above 0. */
    bool any_steep;
    bool painted; /* Paint may show. */
} relief_canvas;

/* Finds the heights and slopes over a patch. Returns false if deep water hides it all. */
RELIEF_DECLARE_KERNEL(bool, relief_canvas_lay,
                      (const relief_painter *painter, const relief_patch *patch,
                       relief_canvas *canvas));

/* Then sets the mask input of curvature alone. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_curvature,
                      (const relief_painter *painter, relief_canvas *canvas));

/* Or finds all the inputs, and each rule's cover. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_cover,
                      (const relief_painter *painter, relief_canvas *canvas));

/* From those, the layers' weights along a row of the inner points. They sum to 255. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_weigh,
                      (const relief_painter *painter, const relief_canvas *canvas, int row,
                       uint8_t weights[][PATCH_INNER]));

/* Then sets the ground's own color and its bumps. */
RELIEF_DECLARE_KERNEL(void, relief_canvas_albedo,
                      (const relief_painter *painter, relief_canvas *canvas));

/* Then lights it, drapes it and floods it. Writes the inner points as sRGB and gloss, a byte each.
 */
RELIEF_DECLARE_KERNEL(void, relief_canvas_composite,
                      (const relief_painter *painter, relief_canvas *canvas, uint8_t *pixels));

/* All four: PATCH_INNER × PATCH_INNER pixels, the southern row first. It waits for a streamed
 * texture, and is false if memory for that runs out. */
bool relief_painter_paint(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *pixels);

#endif
