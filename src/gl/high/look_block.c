#include "gl/high/look_block.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "gl/high/look_layout.h"
#include "gl/program.h"
#include "shading/placing.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Metres between anchors, at most. */
#define ANCHOR_SPACING 256.0
#define NO_TEXEL 1e30F

enum { SCATTER_TERM = 1 << LIMIT_COUNT };

typedef struct fitting {
    relief_look_block *block;
    const relief_painter *painter;
    const relief_look_textures *textures;
    relief_terrain_shape shape;
    relief_look_data data;
} fitting;

static void define(relief_look_block *block, const char *format, ...) RELIEF_PRINTF(2);

static void define(relief_look_block *block, const char *format, ...)
{
    size_t used = strlen(block->defines);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(block->defines + used, sizeof block->defines - used, format, arguments);
    va_end(arguments);
}

static float phase_of(double metres, double period)
{
    return (float)(metres / period - floor(metres / period));
}

/* A repeating mipmap that lies on a layer with that many texels a side. */
static relief_laid_data lay(const fitting *work, const relief_mipmap *mipmap, int layer, int texels)
{
    relief_vec3 anchor = work->block->anchor;
    double width = mipmap->step_x * mipmap->levels[0].width;
    double height = mipmap->step_y * mipmap->levels[0].height;
    return (relief_laid_data){{phase_of(anchor.x - mipmap->west, width),
                               phase_of(anchor.y - mipmap->south, height),
                               phase_of(anchor.z - mipmap->south, height)},
                              (float)layer,
                              {(float)(1 / width), (float)(1 / height)},
                              (float)mipmap->step_x,
                              (float)(texels / sqrt(width * height))};
}

static relief_laid_data lay_pattern(const fitting *work, relief_pattern pattern, double texel,
                                    int seed)
{
    relief_mipmap placed = relief_painter_pattern(work->painter, pattern, texel, seed);
    return lay(work, &placed, (int)pattern, PATTERN_TEXELS);
}

static void fit_details(const fitting *work, int index, relief_material_data *out)
{
    const relief_ground_material *source = &work->painter->rules.rules[index].material;
    float texels[MOST_DETAIL_OCTAVES] = {NO_TEXEL, NO_TEXEL, NO_TEXEL, NO_TEXEL, NO_TEXEL};
    for (int k = 0; k < MOST_DETAIL_OCTAVES && source->details[k].tone != 0; k++) {
        const relief_detail_octave *octave = &source->details[k];
        double texel = ldexp(work->painter->unit, octave->octave);
        double bump = relief_bump_texel(texel, work->shape.cell_x, work->shape.cell_y) / texel;
        texels[k] = (float)texel;
        out->details[k] = (relief_detail_data){
            lay_pattern(work, octave->pattern, texel, relief_detail_seed(index, k)),
            {octave->tone, octave->hue, octave->bump * (float)bump}};
    }
    memcpy(out->texels, texels, sizeof out->texels);
    out->last_texel = texels[MOST_DETAIL_OCTAVES - 1];
}

static void fit_image(const fitting *work, int index, relief_material_data *out)
{
    const relief_painter *painter = work->painter;
    const relief_mipmap *channels = painter->images[index].mipmaps;
    double size = painter->look.layers[index].tile_size;
    relief_mipmap placed = channels[0];
    placed.step_x = placed.step_y = size / placed.levels[0].width;
    for (int copy = 0; copy < 2; copy++) {
        out->details[copy].place =
            lay(work, &placed, work->textures->image_layers[index], work->textures->image_texels);
        placed.step_x = placed.step_y *= SECOND_COPY_SIZE;
    }
    out->details[2].place = lay_pattern(work, PATTERN_CLOUDS, size / BLOTCH_TEXELS, index);
    for (int c = 0; c < 3; c++)
        out->details[0].amounts[c] = relief_mipmap_mean(&channels[c]);
    out->details[0].amounts[3] = relief_image_disguise((float)(painter->survey.extent / size));
    out->details[1].amounts[0] = (float)size;
}

static void fit_material(fitting *work, int index)
{
    const relief_ground_material *source = &work->painter->rules.rules[index].material;
    relief_material_data *out = &work->data.materials[index];
    memcpy(out->first, source->colors[0], sizeof out->first);
    memcpy(out->second, source->colors[1], sizeof out->second);
    memcpy(out->variety.weights, source->variety, sizeof source->variety);
    out->mottle = source->mottle;
    if (work->textures->image_layers[index] >= 0)
        fit_image(work, index, out);
    else
        fit_details(work, index, out);
}

/* Returns a bit for each limit that it has, and then one for its scatter. */
static int fit_rule(const relief_rule *source, relief_rule_data *out)
{
    int terms = relief_is_open(source->spread) ? 0 : SCATTER_TERM;
    out->spread = source->spread;
    memcpy(out->scatter.weights, source->scatter, sizeof source->scatter);
    for (int k = 0; k < LIMIT_COUNT; k++) {
        relief_margin_data *limit = &out->limits[k];
        memcpy(limit->weights, source->limits[k].drift, sizeof limit->weights);
        limit->low = source->limits[k].low;
        limit->high = source->limits[k].high;
        out->gains[k] = source->limits[k].gain;
        terms |= relief_is_open(-limit->low) && relief_is_open(limit->high) ? 0 : 1 << k;
    }
    return terms;
}

static void fit_rules(fitting *work)
{
    const relief_rules *rules = &work->painter->rules;
    int terms[RELIEF_MAX_LAYERS];
    int images = 0;
    for (int r = 0; r < rules->count; r++) {
        fit_material(work, r);
        terms[r] = fit_rule(&rules->rules[r], &work->data.rules[r]);
        images |= (work->textures->image_layers[r] >= 0) << r;
    }
    define(work->block, "#define RULES %d\n#define EACH_RULE(f)", rules->count);
    for (int r = 0; r < rules->count; r++) {
        int layer = rules->rules[r].layer;
        bool draws_paint = r == 0 || rules->rules[r - 1].layer != layer;
        define(work->block, " f(%d, %d, %d)", r, r > 0 ? terms[r] : 0, draws_paint ? layer : -1);
    }
    define(work->block, "\n");
    if (images)
        define(work->block, "#define IMAGES %d\n", images);
    if (work->textures->mask_layer >= 0)
        define(work->block, "#define MASKS %d\n", work->textures->mask_layer);
    if (work->textures->splat_layer >= 0)
        define(work->block, "#define SPLATS %d\n", work->textures->splat_layer);
}

static void fit_noise(fitting *work)
{
    const relief_painter *painter = work->painter;
    for (int input = 0; input < NOISE_INPUTS; input++) {
        relief_noise_octave octaves[MOST_NOISE_OCTAVES];
        int count = relief_noise_octaves(input, painter->unit, &painter->survey, octaves);
        for (int k = 0; k < count; k++)
            work->data.noises[input][k] = (relief_detail_data){
                lay_pattern(work, PATTERN_CLOUDS, octaves[k].texel, octaves[k].seed),
                {octaves[k].weight}};
    }
}

static void fit_water(fitting *work)
{
    const relief_painter *painter = work->painter;
    relief_look_data *data = &work->data;
    for (int k = 0; k < RIPPLE_OCTAVES; k++) {
        int octave = FIRST_RIPPLE_OCTAVE + k * RIPPLE_OCTAVE_STEP;
        data->ripples[k] = lay_pattern(work, PATTERN_RIPPLES, ldexp(painter->unit, octave), octave);
    }
    data->water = (float)painter->look.water;
    data->depth_unit = painter->rules.depth_unit;
    data->shore_reach =
        relief_shore_reach(data->depth_unit, (float)fmax(work->shape.cell_x, work->shape.cell_y));
    data->island = relief_painter_is_island(painter);
    memcpy(data->sea, relief_look_light(&painter->look).sea, sizeof data->sea);
    if (!isnan(painter->look.water))
        define(work->block, "#define FLOOD\n");
    if (painter->survey.flat <= painter->look.water)
        define(work->block, "#define FLATS\n");
}

static void fit_slopes(fitting *work)
{
    const relief_painter *painter = work->painter;
    const relief_terrain_shape *shape = &work->shape;
    relief_look_data *data = &work->data;
    for (int level = 0; level < MIPMAP_LEVELS; level++)
        data->steepening[level][0] = painter->steepening[level] * painter->slope_gain;
    data->emphasis = painter->emphasis;
    data->tree_line = painter->rules.tree_line;
    data->per_belt = painter->rules.per_belt;
    relief_vec3 pole = relief_vec3_from_angles(shape->place->north, 0);
    data->pole[0] = (float)(pole.x / painter->survey.metre);
    data->pole[1] = (float)(pole.y / painter->survey.metre);
    if (!(shape->place->scale.north > shape->place->scale.south))
        return;
    define(work->block, "#define ROW_SCALES\n");
    for (int knot = 0; knot < ROW_KNOTS; knot++) {
        double cell[2];
        relief_field_row_cell(painter->field, knot * (shape->height - 1.0) / (ROW_KNOTS - 1), cell);
        data->row_scales[knot][0] = (float)(shape->cell_x / cell[0]);
        data->row_scales[knot][1] = (float)(shape->cell_y / cell[1]);
    }
}

static void fit_drape(fitting *work)
{
    const relief_painter *painter = work->painter;
    const relief_look *look = &painter->look;
    work->data.blend_color[0] = relief_to_linear(look->blend_color.r);
    work->data.blend_color[1] = relief_to_linear(look->blend_color.g);
    work->data.blend_color[2] = relief_to_linear(look->blend_color.b);
    if (relief_look_is_draped(look))
        define(work->block, "#define DRAPE %d\n", (int)look->texture_mode);
    if (relief_painter_drape_hides_ground(painter))
        define(work->block, "#define BARE\n");
}

static relief_vec3 anchor_for(relief_vec3 eye, double extent)
{
    double spacing = fmin(ANCHOR_SPACING, ldexp(1, ilogb(extent)));
    return (relief_vec3){spacing * round(eye.x / spacing), spacing * round(eye.y / spacing),
                         spacing * round(eye.z / spacing)};
}

void relief_look_block_prepare(relief_look_block *block, const relief_painter *painter,
                               const relief_look_textures *textures, const relief_frame *frame)
{
    relief_vec3 anchor = anchor_for(frame->view->eye, painter->survey.extent);
    if (block->buffer && block->revision == painter->revision &&
        block->rule_count == painter->rules.count &&
        relief_same_water(block->water, painter->look.water) &&
        relief_vec3_distance(anchor, block->anchor) == 0)
        return;
    *block = (relief_look_block){.buffer = block->buffer,
                                 .anchor = anchor,
                                 .revision = painter->revision,
                                 .rule_count = painter->rules.count,
                                 .water = painter->look.water};
    fitting work = {.block = block,
                    .painter = painter,
                    .textures = textures,
                    .shape = relief_terrain_get_shape(frame->terrain)};
    fit_rules(&work);
    fit_noise(&work);
    fit_water(&work);
    fit_slopes(&work);
    fit_drape(&work);
    if (!block->buffer)
        glGenBuffers(1, &block->buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, block->buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof work.data, &work.data, GL_DYNAMIC_DRAW);
}

void relief_look_block_use(const relief_look_block *block, const relief_frame *frame,
                           GLuint program)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, LOOK_BINDING, block->buffer);
    relief_vec3 eye = relief_vec3_sub(frame->view->eye, block->anchor);
    glUniform3f(glGetUniformLocation(program, "eye_from_anchor"), (float)eye.x, (float)eye.y,
                (float)eye.z);
}

void relief_look_block_release(relief_look_block *block)
{
    glDeleteBuffers(1, &block->buffer);
}
