#include "shading/texels.h"

#include "shading/canvas.h"

#include <endian.h>
#include <string.h>

/* Each channel is its spare plane plus its offset. */
static void pack(const relief_canvas *canvas, const float offsets[4], uint8_t *texels)
{
    uint32_t packed[PATCH_AREA];
    FOR_POINTS (k) {
        packed[k] = 0;
        for (int c = 0; c < 4; c++)
            packed[k] |=
                (uint32_t)(int)relief_clampf(canvas->spare[c][k] + offsets[c] + 0.5F, 0, 255)
                << 8 * c;
        packed[k] = htole32(packed[k]);
    }
    memcpy(texels, packed, sizeof packed);
}

void RELIEF_KERNEL(relief_canvas_ground_texels)(const relief_painter *painter,
                                                relief_canvas *canvas, uint8_t *texels)
{
    canvas->base = 0;
    relief_canvas_sample(canvas, &painter->heights, 0, canvas->height);
    RELIEF_KERNEL(relief_canvas_curvature)(painter, canvas);
    FOR_POINTS (k)
        canvas->spare[0][k] = 127.5F * canvas->mask_inputs[INPUT_RIDGE][k];
    relief_canvas_sample(canvas, &painter->sky, 0, canvas->spare[1]);
    if (painter->flats.level_count) {
        relief_canvas_sample(canvas, &painter->flats, 0, canvas->spare[2]);
        relief_canvas_blur(canvas, &painter->flats, FLATS_BLUR, 0, canvas->spare[3]);
    }
    pack(canvas, (const float[]){127.5F, 0, 0, 0}, texels);
}

void RELIEF_KERNEL(relief_canvas_mipmap_texels)(const relief_texel_source sources[4],
                                                relief_canvas *canvas, uint8_t *texels)
{
    for (int c = 0; c < 4; c++) {
        float *plane = canvas->spare[c];
        float zero = sources[c].zero;
        if (sources[c].mipmap->level_count)
            relief_canvas_sample(canvas, sources[c].mipmap, 0, plane);
        else
            memset(plane, 0, sizeof(relief_plane));
        FOR_POINTS (k)
            plane[k] = fabsf(relief_maxf(plane[k], 0) - zero);
    }
    pack(canvas, (const float[]){0, 0, 0, 0}, texels);
}

void RELIEF_KERNEL(relief_canvas_pattern_texels)(const relief_mipmap *pattern,
                                                 relief_canvas *canvas, uint8_t *texels)
{
    relief_canvas_sample(canvas, pattern, 0, canvas->spare[0]);
    relief_canvas_slopes(canvas, canvas->spare[0], canvas->spare[1], canvas->spare[2]);
    pack(canvas, (const float[]){0, PATTERN_MEAN, PATTERN_MEAN, 0}, texels);
}
