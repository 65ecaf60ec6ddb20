#include "shading/ground_painter.h"

#include "field/pyramid.h"

#include <relief/vec3.h>

#include <string.h>

static bool make_room(relief_painter *painter, relief_mipmap *mipmap, relief_subgrid box,
                      const relief_job *job, relief_error *error)
{
    const relief_field *field = painter->field;
    relief_paint *paint = &painter->paint;
    paint->bounds = relief_subgrid_join(paint->bounds, box);
    if (!mipmap->level_count) {
        *mipmap = (relief_mipmap){.sparse = true,
                                  .edge = EDGE_CLAMP,
                                  .filter = FILTER_CUBIC,
                                  .west = -field->cell_x / 2,
                                  .south = -field->cell_y / 2,
                                  .step_x = field->cell_x,
                                  .step_y = field->cell_y};
        if (!relief_mipmap_allocate(mipmap, paint->undrawn ? 1 : field->width,
                                    paint->undrawn ? 1 : field->height, job, error)) {
            relief_mipmap_release(mipmap);
            return false;
        }
    }
    return relief_mipmap_add_blocks(mipmap, box, job, error);
}

static bool shows(const relief_mipmap *mipmap, relief_subgrid box)
{
    return mipmap->level_count && relief_mipmap_has_blocks(mipmap, box);
}

/* Strengths and remainders are in fixed point, with a byte to spare. */
enum { FRACTION_BITS = 24, WHOLE = 1 << FRACTION_BITS };

/* What a stroke adds to each value before it is rounded down. It goes round by the golden ratio, so
 * strokes that are each too faint to move a byte still move it at the right rate. All of a stroke's
 * samples share it, which leaves no noise. */
static uint32_t next_dither(relief_paint *paint)
{
    const uint32_t golden_share = 10368889;
    return (WHOLE / 2 + paint->stroke_count++ * golden_share) % WHOLE;
}

/* Moves each value toward `target`. Each of `carries` is added, and becomes what is rounded off. */
static void blend_run(uint8_t *values, int count, const float *strengths, uint32_t target,
                      uint32_t *carries)
{
    for (int k = 0; k < count; k++) {
        uint32_t strength = strengths ? (uint32_t)(relief_saturate(strengths[k]) * WHOLE) : WHOLE;
        uint32_t sum = values[k] * (WHOLE - strength) + target * strength + carries[k];
        values[k] = (uint8_t)(sum / WHOLE);
        carries[k] = sum % WHOLE;
    }
}

/* Moves each mipmap toward its target. What is rounded off one is carried to the next, so that
 * their sum is rounded only once, and stays within a byte. */
static void blend(relief_mipmap *mipmaps, const uint8_t *targets, int count,
                  const relief_stroke *stroke, uint32_t dither, const relief_job *job)
{
    relief_subgrid box = stroke->box;
    int touched[RELIEF_MAX_LAYERS];
    int touched_count = 0;
    for (int k = 0; k < count; k++)
        if (shows(&mipmaps[k], box))
            touched[touched_count++] = k;
    for (int j = box.south; touched_count && j < box.north; j++) {
        size_t row = (size_t)(j - box.south) * stroke->stride;
        for (int i = box.west, run = 0; i < box.east; i += run) {
            run = relief_mini(box.east - i, relief_block_rest(i));
            const float *strengths =
                stroke->strengths ? stroke->strengths + row + (i - box.west) : NULL;
            uint32_t carries[BLOCK_SIDE];
            for (int k = 0; k < run; k++)
                carries[k] = dither;
            for (int k = 0; k < touched_count; k++) {
                uint8_t *values = relief_grid_byte(mipmaps[touched[k]].levels, i, j);
                if (values)
                    blend_run(values, run, strengths, targets[touched[k]], carries);
            }
        }
    }
    for (int k = 0; k < touched_count; k++)
        relief_mipmap_reduce_box(&mipmaps[touched[k]], box, job);
}

/* The default layers have sand only beside water, or once it is painted. */
static void admit_layer(relief_painter *painter, int layer)
{
    if (layer == RELIEF_MATERIAL_SAND &&
        relief_rules_add_dry_sand(&painter->rules, &painter->look, &painter->survey))
        painter->revision++;
}

bool relief_painter_stroke(relief_painter *painter, const relief_stroke *stroke,
                           const relief_job *job, relief_error *error)
{
    relief_paint *paint = &painter->paint;
    relief_gate_await_readers(&painter->gate);
    bool colors = stroke->kind == STROKE_COLOR;
    int layer = stroke->kind == STROKE_LAYER ? stroke->layer : -1;
    for (int c = 0; colors && c < 4; c++)
        if (!make_room(painter, &paint->color[c], stroke->box, job, error))
            return false;
    if (layer >= 0 && !make_room(painter, &paint->layers[layer], stroke->box, job, error))
        return false;

    uint32_t dither = next_dither(paint);
    for (int c = 0; c < 4; c++)
        blend(&paint->color[c], &stroke->color[c], 1, stroke, dither, job);
    uint8_t weights[RELIEF_MAX_LAYERS] = {0};
    if (layer >= 0)
        weights[layer] = 255;
    if (!colors)
        blend(paint->layers, weights, RELIEF_MAX_LAYERS, stroke, dither, job);
    admit_layer(painter, layer);
    return true;
}

bool relief_painter_put_block(relief_painter *painter, int channel, relief_node block,
                              const uint8_t *bytes, const relief_job *job, relief_error *error)
{
    relief_mipmap *mipmap = relief_paint_channel(&painter->paint, channel);
    relief_subgrid whole = relief_block_samples(block);
    relief_subgrid box = relief_subgrid_meet(whole, relief_field_map(painter->field));
    if (!bytes && !shows(mipmap, box))
        return true;
    relief_gate_await_readers(&painter->gate);
    /* Color is sampled from all four channels, or from none. */
    for (int c = 0; channel >= RELIEF_MAX_LAYERS && c < 4; c++)
        if (!make_room(painter, &painter->paint.color[c], box, job, error))
            return false;
    if (!make_room(painter, mipmap, box, job, error))
        return false;
    static const uint8_t blank[BLOCK_SIDE * BLOCK_SIDE];
    memcpy(relief_grid_byte(mipmap->levels, whole.west, whole.south), bytes ? bytes : blank,
           sizeof blank);
    relief_mipmap_reduce_box(mipmap, box, job);
    admit_layer(painter, channel);
    return true;
}

bool relief_painter_is_painted(const relief_painter *painter, double west, double south,
                               double east, double north)
{
    const relief_field *field = painter->field;
    /* The filter reaches a few samples, or a few of the patch's steps. */
    double margin = fmax(east - west, north - south) / 10 + 3 * fmax(field->cell_x, field->cell_y);
    relief_subgrid box = {
        (int)relief_clamp((west - margin) / field->cell_x, 0, field->width - 1),
        (int)relief_clamp((south - margin) / field->cell_y, 0, field->height - 1),
        (int)relief_clamp((east + margin) / field->cell_x, 0, field->width - 1) + 1,
        (int)relief_clamp((north + margin) / field->cell_y, 0, field->height - 1) + 1};
    bool painted = shows(&painter->paint.color[3], box);
    for (int k = 0; !painted && k < RELIEF_MAX_LAYERS; k++)
        painted = shows(&painter->paint.layers[k], box);
    return painted;
}

void relief_paint_release(relief_paint *paint)
{
    for (int channel = 0; channel < PAINT_CHANNELS; channel++)
        relief_mipmap_release(relief_paint_channel(paint, channel));
    paint->bounds = (relief_subgrid){0};
}
