#include "shading/ground_painter.h"

#include <relief/vec3.h>

static bool make_room(const relief_field *field, relief_mipmap *mipmap, relief_subgrid box,
                      const relief_job *job, relief_error *error)
{
    if (!mipmap->level_count) {
        *mipmap = (relief_mipmap){.sparse = true,
                                  .edge = EDGE_CLAMP,
                                  .filter = FILTER_CUBIC,
                                  .west = -field->cell_x / 2,
                                  .south = -field->cell_y / 2,
                                  .step_x = field->cell_x,
                                  .step_y = field->cell_y};
        if (!relief_mipmap_allocate(mipmap, field->width, field->height, job, error)) {
            relief_mipmap_release(mipmap);
            return false;
        }
    }
    return relief_mipmap_add_blocks(mipmap, box, job, error);
}

/* Moves each value toward `target` by its strength. Rounding down keeps the sum of weights within
 * a byte, and lets faint strokes wear paint away. */
static void blend(relief_mipmap *mipmap, const relief_stroke *stroke, unsigned target,
                  unsigned rounding, const relief_job *job)
{
    relief_subgrid box = stroke->box;
    if (!mipmap->level_count || !relief_mipmap_has_blocks(mipmap, box))
        return;
    for (int j = box.south; j < box.north; j++) {
        size_t row = (size_t)(j - box.south) * stroke->stride;
        for (int i = box.west, run = 0; i < box.east; i += run) {
            run = relief_mini(box.east - i, BLOCK_SIDE - i % BLOCK_SIDE);
            uint8_t *values = relief_grid_byte(mipmap->levels, i, j);
            const float *strengths =
                stroke->strengths ? stroke->strengths + row + (i - box.west) : NULL;
            for (int k = 0; values && k < run; k++) {
                unsigned strength = strengths ? relief_paint_byte(strengths[k]) : 255;
                unsigned sum = values[k] * (255 - strength) + target * strength;
                values[k] = (uint8_t)((sum + rounding) / 255);
            }
        }
    }
    relief_mipmap_reduce_box(mipmap, box, job);
}

bool relief_painter_stroke(relief_painter *painter, const relief_stroke *stroke,
                           const relief_job *job, relief_error *error)
{
    enum { DOWN = 0, NEAREST = 127 };
    relief_paint *paint = &painter->paint;
    relief_gate_await_readers(&painter->gate);
    bool colors = stroke->kind == STROKE_COLOR;
    int layer = stroke->kind == STROKE_LAYER ? stroke->layer : -1;
    for (int c = 0; colors && c < 4; c++)
        if (!make_room(painter->field, &paint->color[c], stroke->box, job, error))
            return false;
    if (layer >= 0 && !make_room(painter->field, &paint->layers[layer], stroke->box, job, error))
        return false;

    for (int c = 0; c < 4; c++)
        blend(&paint->color[c], stroke, colors ? stroke->color[c] : 0, colors ? NEAREST : DOWN,
              job);
    for (int k = 0; !colors && k < RELIEF_MAX_LAYERS; k++)
        blend(&paint->layers[k], stroke, k == layer ? 255 : 0, k == layer ? NEAREST : DOWN, job);
    if (layer == RELIEF_MATERIAL_SAND &&
        relief_rules_add_dry_sand(&painter->rules, &painter->look, &painter->survey))
        painter->revision++;
    return true;
}

static bool shows(const relief_mipmap *mipmap, relief_subgrid box)
{
    return mipmap->level_count && relief_mipmap_has_blocks(mipmap, box);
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
    for (int k = 0; k < RELIEF_MAX_LAYERS; k++)
        relief_mipmap_release(&paint->layers[k]);
    for (int c = 0; c < 4; c++)
        relief_mipmap_release(&paint->color[c]);
}
