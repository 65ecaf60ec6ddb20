#include <relief/vec3.h>

#include "shading/ground_painter.h"

static bool shows(const relief_mipmap *mipmap, relief_subgrid box)
{
    return mipmap->level_count && relief_mipmap_has_blocks(mipmap, box);
}

bool relief_painter_is_painted(const relief_painter *painter, double west, double south,
                               double east, double north)
{
    const relief_field *field = painter->given;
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
