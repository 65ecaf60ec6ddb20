#include "viewer/scene_keys.h"

#include <string.h>

enum { FINEST_GRID = 4096 };

#define SCALE_STEP 1.25
#define LARGEST_SCALE 1e4
#define SUN_STEP 5.0    /* Degrees. */
#define WATER_STEPS 100 /* From the lowest ground to the highest. */
#define FIRST_WATER_STEPS 20

static relief_shot *shot_of(const workspace *self)
{
    return &document_scene(&self->document)->shot;
}

static void flip(workspace *self, bool *flag, const char *name)
{
    *flag = !*flag;
    document_mark_edited(&self->document);
    messages_show(&self->messages, "%s %s", name, *flag ? "on" : "off");
}

/* The next of 1, 1.5, 2, 3, 4, 6, 8... up or down from a value; below 1 they go on likewise. */
static double next_step(double value, bool up)
{
    double power = exp2(floor(log2(value)));
    if (up)
        return value < 1.5 * power ? 1.5 * power : 2 * power;
    return value > 1.5 * power ? 1.5 * power : value > power ? power : 0.75 * power;
}

static void change_density(workspace *self, int which)
{
    bool denser = which % 2 == 0;
    relief_lod_options *lod = &shot_of(self)->lod;
    if (lod->method == RELIEF_LOD_GRID) {
        double grid = next_step(lod->grid, denser);
        lod->grid = (int)relief_clamp(denser ? ceil(grid) : floor(grid), 1, FINEST_GRID);
        messages_show(&self->messages, "%d subdivisions a side", lod->grid);
    } else if (lod->method == RELIEF_LOD_FULL) {
        messages_show(&self->messages, "Every cell is drawn; m picks another method");
    } else {
        double now = viewport_scene(&self->viewport).shot.lod.pixel_error;
        lod->pixel_error = relief_clamp(next_step(now, !denser), 0.125, 256);
        messages_show(&self->messages, "Pixel error %.3g", lod->pixel_error);
    }
    document_mark_edited(&self->document);
}

static void change_scale(workspace *self, int which)
{
    relief_scene *scene = document_scene(&self->document);
    bool raise = which % 2 == 0;
    double factor = raise ? SCALE_STEP : 1 / SCALE_STEP;
    double scale = scene->reading.exaggerate * factor;
    if (raise ? scale <= LARGEST_SCALE : scale >= 1 / LARGEST_SCALE) {
        relief_world_exaggerate(document_world(&self->document), factor);
        self->navigator.water = relief_look_water(&scene->look);
        navigator_follow_scale(&self->navigator, factor);
        document_mark_edited(&self->document);
    }
    messages_show(&self->messages, "Vertical scale ×%.3g", scene->reading.exaggerate);
}

static void toggle_wireframe(workspace *self, int which)
{
    (void)which;
    flip(self, &shot_of(self)->wireframe, "Wireframe");
}

static void toggle_diagonals(workspace *self, int which)
{
    (void)which;
    flip(self, &shot_of(self)->diagonals,
         shot_of(self)->wireframe ? "Diagonals" : "The wireframe's diagonals");
}

static void toggle_culling(workspace *self, int which)
{
    (void)which;
    flip(self, &shot_of(self)->lod.cull_hidden, "Back-face and horizon culling");
}

static void toggle_axes(workspace *self, int which)
{
    (void)which;
    flip(self, &shot_of(self)->axes, "Axes");
}

/* Says why not, if not. */
static bool has_other_methods(workspace *self)
{
    bool streamed =
        relief_terrain_get_shape(relief_world_terrain(document_world(&self->document))).streamed;
    if (streamed)
        messages_show(&self->messages, "A streamed terrain has only the adaptive mesh");
    return !streamed;
}

static void next_method(workspace *self, int which)
{
    (void)which;
    if (!has_other_methods(self))
        return;
    static const char *const names[] = {"Adaptive mesh", "Quadtree of blocks", "Fixed grid",
                                        "Every cell"};
    relief_lod_options *lod = &shot_of(self)->lod;
    lod->method = (lod->method + 1) % (RELIEF_LOD_FULL + 1);
    document_mark_edited(&self->document);
    messages_show(&self->messages, "%s", names[lod->method]);
}

/* These two show only with blocks, so they bring those. */
static void toggle_block_feature(workspace *self, int which)
{
    if (!has_other_methods(self))
        return;
    relief_shot *shot = shot_of(self);
    if (shot->lod.method != RELIEF_LOD_BLOCKS) {
        shot->lod.method = RELIEF_LOD_BLOCKS;
        shot->boxes = false;
        shot->lod.stitch = true;
    }
    flip(self, which ? &shot->lod.stitch : &shot->boxes,
         which ? "Blocks: stitching" : "Blocks: the quadtree's boxes");
}

static void toggle_freeze(workspace *self, int which)
{
    (void)which;
    relief_shot *shot = shot_of(self);
    bool frozen = isnan(shot->detail_eye[0]);
    relief_vec3 unset = {NAN, NAN, NAN};
    memcpy(shot->detail_eye, frozen ? &self->navigator.camera.eye : &unset, sizeof unset);
    memcpy(shot->detail_look, frozen ? &self->navigator.camera.look : &unset, sizeof unset);
    document_mark_edited(&self->document);
    messages_show(&self->messages, frozen
                                       ? "Detail frozen: move away to see what this view leaves out"
                                       : "Detail follows the camera");
}

static const key_binding mesh_bindings[] = {
    {"+ -", "Denser, coarser", {'+', '-', '=', '_'}, change_density, true},
    {"p o PgUp PgDn",
     "Raise, lower the vertical scale",
     {'p', 'o', KEY_PAGE_UP, KEY_PAGE_DOWN},
     change_scale,
     true},
    {"l", "Wireframe", {'l'}, toggle_wireframe, false},
    {"t", "The cells' diagonals", {'t'}, toggle_diagonals, false},
    {"c", "Back-face and horizon culling", {'c'}, toggle_culling, false},
    {"x", "Axes", {'x'}, toggle_axes, false},
    {"m", "Adaptive, blocks, grid, full", {'m'}, next_method, false},
    {"b j", "Blocks: boxes, stitching", {'b', 'j'}, toggle_block_feature, false},
    {"f", "Freeze the detail camera", {'f'}, toggle_freeze, false},
    {0},
};

const key_group mesh_keys = {"Mesh", mesh_bindings, workspace_has_world};

static void show_colors(workspace *self, relief_colors colors)
{
    static const char *const names[] = {"Natural colors", "Bands by height",
                                        "Colors by level of detail", "Plain"};
    relief_scene *scene = document_scene(&self->document);
    scene->look.colors = colors;
    document_mark_edited(&self->document);
    bool draped =
        scene->texture && !self->document.texture_hidden && colors != RELIEF_COLORS_LEVELS;
    messages_show(&self->messages, "%s", draped ? "Texture" : names[colors]);
}

/* A texture takes its turn after the last color mode. */
static void next_colors(workspace *self, int which)
{
    (void)which;
    const relief_scene *scene = document_scene(&self->document);
    bool draped = scene->texture && !self->document.texture_hidden;
    bool last = scene->look.colors == RELIEF_COLORS_PLAIN;
    self->document.texture_hidden = scene->texture && (draped || !last);
    show_colors(self, draped || last ? RELIEF_COLORS_NATURAL : scene->look.colors + 1);
}

static void toggle_levels(workspace *self, int which)
{
    (void)which;
    relief_colors colors = document_scene(&self->document)->look.colors;
    if (colors != RELIEF_COLORS_LEVELS)
        self->document.usual_colors = colors;
    show_colors(self, colors == RELIEF_COLORS_LEVELS ? self->document.usual_colors
                                                     : RELIEF_COLORS_LEVELS);
}

static void toggle_quality(workspace *self, int which)
{
    (void)which;
    bool high = viewport_scene(&self->viewport).shot.quality != RELIEF_QUALITY_HIGH;
    shot_of(self)->quality = high ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
    document_mark_edited(&self->document);
    messages_show(&self->messages, high ? "High quality" : "Fast drawing");
}

static void move_sun(workspace *self, double around, double up)
{
    relief_look *look = &document_scene(&self->document)->look;
    double sun[2];
    relief_look_sun(look, sun);
    look->sun[0] = fmod(sun[0] + around + 720, 360);
    look->sun[1] = relief_clamp(sun[1] + up, 0, 90);
    document_mark_edited(&self->document);
    messages_show(&self->messages, "Sun at %.4g°, %.3g° high", look->sun[0], look->sun[1]);
}

static void turn_sun(workspace *self, int which)
{
    move_sun(self, which ? SUN_STEP : -SUN_STEP, 0);
}

static void raise_sun(workspace *self, int which)
{
    move_sun(self, 0, (which ? SUN_STEP : -SUN_STEP) / 2);
}

/* A height of the field, as it was before exaggeration. */
static double own_metres(const workspace *self, double height)
{
    return height / document_scene(&self->document)->look.exaggeration;
}

static double water_step(const workspace *self)
{
    relief_span span = relief_pyramid_span(self->navigator.ground);
    return fmax(own_metres(self, span.high - span.low), 1) / WATER_STEPS;
}

static void set_water(workspace *self, double level)
{
    document_scene(&self->document)->look.water = level;
    document_mark_edited(&self->document);
    if (isnan(level))
        messages_show(&self->messages, "No water");
    else
        messages_show(&self->messages, "Water at %.1f m", level);
}

static void toggle_water(workspace *self, int which)
{
    (void)which;
    double level = self->document.usual_water;
    if (isnan(level))
        level = own_metres(self, relief_pyramid_span(self->navigator.ground).low) +
                FIRST_WATER_STEPS * water_step(self);
    self->document.usual_water = document_scene(&self->document)->look.water;
    set_water(self, isnan(self->document.usual_water) ? level : NAN);
}

static void move_water(workspace *self, int which)
{
    double level = document_scene(&self->document)->look.water;
    if (isnan(level))
        toggle_water(self, 0);
    else
        set_water(self, level + (which ? 1 : -1) * water_step(self));
}

static const key_binding look_bindings[] = {
    {"n", "Next color mode", {'n'}, next_colors, false},
    {"g", "Color by level of detail", {'g'}, toggle_levels, false},
    {"z", "Fast or high quality", {'z'}, toggle_quality, false},
    {"[ ]", "Turn the sun", {'[', ']'}, turn_sun, true},
    {", .", "Lower, raise the sun", {',', '.'}, raise_sun, true},
    {"y", "Water", {'y'}, toggle_water, false},
    {"u i", "Lower, raise the water", {'u', 'i'}, move_water, true},
    {0},
};

const key_group look_keys = {"Color, light and water", look_bindings, workspace_has_world};
