/* The calls that paint a terrain. */
#include "shading/ground_painter.h"
#include "terrain/probe.h"
#include "terrain/rect.h"
#include "terrain/terrain.h"

#include <stdio.h>
#include <strings.h>

#define LARGEST_STREAMED_STROKE 3e8 /* Samples. */

static bool check_strengths(relief_rect rect, relief_rect part, const float *strengths,
                            relief_error *error)
{
    for (int j = part.row; strengths && j < part.row + part.height; j++)
        for (int i = part.column; i < part.column + part.width; i++)
            if (isnan(strengths[relief_rect_offset(rect, i, j)]))
                return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                                   "the strength for column %d, row %d is not a number", i, j);
    return true;
}

static bool apply(relief_terrain *terrain, relief_rect rect, relief_stroke stroke,
                  const float *strengths, relief_error *error)
{
    relief_rect part = relief_rect_clip(rect, terrain->field);
    if (!relief_rect_check(rect, error) || !check_strengths(rect, part, strengths, error))
        return false;
    stroke.box = relief_subgrid_of(part);
    if (stroke.kind == STROKE_ERASE)
        stroke.box = relief_subgrid_meet(stroke.box, terrain->painting.painter->paint.bounds);
    if (relief_subgrid_is_empty(stroke.box))
        return true;
    part = relief_rect_of(stroke.box);
    if (terrain->streaming && relief_subgrid_area(stroke.box) > LARGEST_STREAMED_STROKE)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "a stroke of %dx%d samples is too large for a streamed terrain, which "
                           "takes %.0f million at once",
                           part.width, part.height, LARGEST_STREAMED_STROKE / 1e6);
    stroke.strengths =
        strengths ? strengths + relief_rect_offset(rect, part.column, part.row) : NULL;
    stroke.stride = (size_t)rect.width;
    if (!relief_painter_stroke(terrain->painting.painter, &stroke, &terrain->painting.job, error))
        return false;
    relief_terrain_add_change(terrain, (relief_change){part, .heights = false});
    return true;
}

/* Returns the layer's index, or else -1. */
static int find_layer(relief_terrain *terrain, relief_rect rect, const char *name,
                      relief_error *error)
{
    const relief_field *field = terrain->field;
    relief_vec3 corner = {rect.column * field->cell_x, rect.row * field->cell_y, 0};
    const relief_terrain *probed = relief_terrain_probe(terrain, &corner, error);
    if (!probed)
        return -1;
    const relief_painter *painter = probed->painting.painter;
    relief_rules rules = painter->rules;
    relief_rules_add_dry_sand(&rules, &painter->look, &painter->survey);
    char known[RELIEF_MAX_LAYERS * (RELIEF_LAYER_NAME_SIZE + 2)] = "";
    size_t length = 0;
    for (int k = 0; k < rules.layer_count; k++) {
        if (name && strcasecmp(name, rules.names[k]) == 0)
            return k;
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", k ? ", " : "",
                                   rules.names[k]);
    }
    relief_fail(error, RELIEF_ERROR_ARGUMENT, "the look has no layer \"%.40s\", only %s",
                name ? name : "", known);
    return -1;
}

bool relief_terrain_paint_layer(relief_terrain *terrain, relief_rect rect, const char *layer,
                                const float *strengths, relief_error *error)
{
    relief_stroke stroke = {.kind = STROKE_LAYER, .layer = find_layer(terrain, rect, layer, error)};
    return stroke.layer >= 0 && apply(terrain, rect, stroke, strengths, error);
}

bool relief_terrain_paint_color(relief_terrain *terrain, relief_rect rect, relief_color color,
                                const float *strengths, relief_error *error)
{
    relief_stroke stroke = {.kind = STROKE_COLOR, .color[3] = 255};
    const float shares[3] = {color.r, color.g, color.b};
    for (int c = 0; c < 3; c++) {
        if (!(shares[c] >= 0 && shares[c] <= 1))
            return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                               "a color's parts are from 0 to 1, not %g", shares[c]);
        stroke.color[c] = relief_paint_byte(shares[c]);
    }
    return apply(terrain, rect, stroke, strengths, error);
}

bool relief_terrain_erase_paint(relief_terrain *terrain, relief_rect rect, const float *strengths,
                                relief_error *error)
{
    return apply(terrain, rect, (relief_stroke){.kind = STROKE_ERASE}, strengths, error);
}
