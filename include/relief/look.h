/* How a terrain looks: its colors, light, air and water. Drawing and baked maps share these. */
#ifndef RELIEF_LOOK_H
#define RELIEF_LOOK_H

#include <relief/image.h>

RELIEF_BEGIN_API

typedef enum relief_quality {
    RELIEF_QUALITY_FAST,
    RELIEF_QUALITY_HIGH,
    RELIEF_QUALITY_AUTO /* High on a GPU, and otherwise fast: whichever is the quicker. */
} relief_quality;

typedef enum relief_colors {
    RELIEF_COLORS_NATURAL, /* Blended layers. */
    RELIEF_COLORS_BANDS,   /* Snow, rock and grass by height. */
    RELIEF_COLORS_LEVELS,  /* The detail in use. */
    RELIEF_COLORS_PLAIN
} relief_colors;

typedef enum relief_texture_wrap {
    RELIEF_WRAP_REPEAT,
    RELIEF_WRAP_CLAMP,
    RELIEF_WRAP_MIRROR
} relief_texture_wrap;

typedef enum relief_texture_filter {
    RELIEF_FILTER_LINEAR,
    RELIEF_FILTER_NEAREST
} relief_texture_filter;

typedef enum relief_texture_mode {
    RELIEF_TEXTURE_DECAL,    /* The texel, unlit. */
    RELIEF_TEXTURE_MODULATE, /* Texel × lit white. */
    RELIEF_TEXTURE_BLEND     /* Lit ground × (1 - texel) + blend_color × texel. */
} relief_texture_mode;

/* sRGB, each from 0 to 1. */
typedef struct relief_color {
    float r, g, b;
} relief_color;

typedef struct relief_background {
    enum { RELIEF_BACKGROUND_SKY, RELIEF_BACKGROUND_TRANSPARENT, RELIEF_BACKGROUND_COLOR } kind;
    relief_color color;
} relief_background;

/* The generated kinds of ground. */
typedef enum relief_material {
    RELIEF_MATERIAL_GRASS,
    RELIEF_MATERIAL_SOIL,
    RELIEF_MATERIAL_ROCK,
    RELIEF_MATERIAL_SNOW,
    RELIEF_MATERIAL_SAND,
    RELIEF_MATERIAL_PLAIN /* One even color. */
} relief_material;

enum { RELIEF_MAX_LAYERS = 8, RELIEF_LAYER_NAME_SIZE = 32 };

/* Layers are painted in order, each over those before it, wherever all of its limits hold. The
 * first lies under everything. A limit is a lowest and a highest value; NaN leaves an end open. */
typedef struct relief_layer {
    char name[RELIEF_LAYER_NAME_SIZE];
    relief_material material;
    relief_color color;        /* The mean color, or an image's tint. NaN keeps their own. */
    const relief_image *image; /* Tiled in place of the material, or NULL. Borrowed. */
    double tile_size;          /* Metres across one copy of the image. */

    double height[2];         /* Metres, before exaggeration. */
    double slope[2];          /* Degrees, after it. */
    double curvature[2];      /* From -1 in the deepest hollows to 1 on the sharpest ridges. */
    double softness;          /* How wide and irregular the edges are: from 0, a line, to 1. */
    const relief_image *mask; /* Stretched over the terrain: black forbids. Or NULL. Borrowed. */

    uint64_t reserved[16];
} relief_layer;

/* A layer with no limits. A name such as "rock" picks that material; any other is plain. A name
 * that is too long is cut. */
relief_layer relief_layer_defaults(const char *name);

typedef struct relief_streamed_texture relief_streamed_texture;

/* Images are 8-bit, with any number of channels. */
typedef struct relief_look {
    relief_colors colors;
    int layer_count; /* 0 for grass, soil, rock, snow and, by water, sand, fitted to the terrain. */
    relief_layer layers[RELIEF_MAX_LAYERS];
    /* Stretched over the terrain, their channels weigh layers 0 to 3 and 4 to 7 in place of the
     * layers' limits. Or NULL. Borrowed. */
    const relief_image *splats[RELIEF_MAX_LAYERS / 4];
    double snow, rock; /* For bands: the top share of the height range, and the share below it. */

    /* Draped over the whole terrain, its top to the north, or NULL. Borrowed. relief_image_fit
     * prepares a georeferenced one. */
    const relief_image *texture;
    double texture_repeat;
    relief_texture_wrap texture_wrap;
    relief_texture_filter texture_filter;
    relief_texture_mode texture_mode;
    relief_color blend_color;

    unsigned image_revision; /* Add one after editing any of the look's images in place. */

    /* Fits the default layers, and the light on wide cells, to the exaggerated ground. */
    bool fit_exaggerated;

    double sun[2]; /* Azimuth, clockwise from true north, and altitude. NaN suits the use. */
    double haze;   /* 1 is light haze for a terrain of any size; 0 is none. */
    double water;  /* Its level in metres; NaN for none. */
    relief_background background;

    /* What the field's heights were multiplied by. The water, the layers' heights and the default
     * layers are set on the ground as it was before that. */
    double exaggeration;

    /* Draped as `texture` would be, if that is NULL: see texture.h. Or NULL. Borrowed. */
    relief_streamed_texture *streamed_texture;

    uint64_t reserved[63];
} relief_look;

relief_look relief_look_defaults(void);

/* Whether it has a texture, in memory or streamed. */
bool relief_look_is_draped(const relief_look *look);

/* The water's level among the field's heights, which are exaggerated; NaN for none. */
double relief_look_water(const relief_look *look);

/* The level up to which `field` shows as water, to keep walkers out: the look's water, or else a
 * sea that the default layers paint, which is a dead flat near 0 m on a real place. NaN for
 * neither. */
double relief_look_shore(const relief_look *look, const relief_field *field);

/* The same look in a field's own terms: its heights are exaggerated, and its sun is set, with an
 * azimuth from the grid's north. It is for drawing of your own; relief's calls do this themselves.
 */
relief_look relief_look_on_grid(const relief_look *look, const relief_field *field);

/* The azimuth and altitude of the sun in a picture: the look's, or else a low one in the west. */
void relief_look_sun(const relief_look *look, double sun[2]);

/* Fails with RELIEF_ERROR_ARGUMENT if a member is out of its range. */
bool relief_look_check(const relief_look *look, relief_error *error);

/* The light of a look, in linear RGB. A surface shows its own color times `sun` × the cosine toward
 * the sun, plus a blend from `bounce`, facing down, to `sky`, facing up. Each channel x of that is
 * displayed as x / sqrt(1 + x²). */
typedef struct relief_light {
    relief_vec3 direction; /* Unit, toward the sun. See relief_look_on_grid. */
    float sun[3], sky[3], bounce[3];
    float sea[3];     /* Deep water's own color. */
    float horizon[3]; /* The haze, as displayed. */
    float glow;       /* The share by which its red brightens toward the sun. */
} relief_light;

relief_light relief_look_light(const relief_look *look);

RELIEF_END_API

#endif
