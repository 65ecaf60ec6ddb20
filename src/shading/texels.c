#include "shading/texels.h"

#include <string.h>

void relief_painter_texels(const relief_painter *painter, const relief_patch *patch,
                           const relief_job *job, relief_canvas *canvas, float *heights,
                           uint8_t *texels)
{
    canvas->patch = *patch;
    RELIEF_PICK_KERNEL(job, relief_canvas_ground_texels)(painter, canvas, texels);
    memcpy(heights, canvas->height, PATCH_AREA * sizeof *heights);
}

void relief_shadow_texels(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *texels)
{
    RELIEF_PICK_KERNEL(job, relief_mipmap_sample)
    (&painter->shadows, patch, 0, &canvas->window, canvas->clearance);
    FOR_POINTS (k)
        texels[k] = (uint8_t)(int)canvas->clearance[k];
}

void relief_mipmap_texels(const relief_texel_source sources[4], const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *texels)
{
    canvas->patch = *patch;
    RELIEF_PICK_KERNEL(job, relief_canvas_mipmap_texels)(sources, canvas, texels);
}

void relief_pattern_texels(const relief_mipmap *pattern, const relief_patch *patch,
                           const relief_job *job, relief_canvas *canvas, uint8_t *texels)
{
    canvas->patch = *patch;
    RELIEF_PICK_KERNEL(job, relief_canvas_pattern_texels)(pattern, canvas, texels);
}
