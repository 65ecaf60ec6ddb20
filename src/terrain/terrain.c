#include "terrain/terrain.h"

#include "base/memory.h"
#include "field/check.h"
#include "field/pyramid.h"
#include "shading/ground_painter.h"

/* How far the solid sides reach below the lowest ground, as a share of the longer side. */
#define PLINTH 0.015

static bool measure(relief_terrain *terrain, const relief_job *job, relief_error *error)
{
    terrain->pyramid = relief_pyramid_create(terrain->field, job, error);
    if (!terrain->pyramid)
        return false;
    relief_span span = relief_pyramid_span(terrain->pyramid);
    if (!isfinite(span.high - span.low))
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the terrain has no heights, or infinite ones");
    if (!relief_diamonds_measure(&terrain->diamonds, terrain->field, span, job, error))
        return false;
    int top = terrain->diamonds.top;
    terrain->has_holes = isinf(
        relief_diamond_error(*relief_diamond_at(&terrain->diamonds, top, 1 << top, 1 << top)));
    return true;
}

relief_terrain *relief_terrain_create(relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_terrain *terrain = relief_job_allocate_zeroed(job, 1, sizeof *terrain, error);
    if (!terrain)
        return NULL;
    terrain->field = field;
    if (!measure(terrain, job, error)) {
        relief_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

void relief_terrain_destroy(relief_terrain *terrain)
{
    if (!terrain)
        return;
    relief_painter_destroy(terrain->painter);
    relief_free(terrain->diamonds.levels[0].diamonds);
    relief_pyramid_destroy(terrain->pyramid);
    relief_free(terrain);
}

relief_terrain_shape relief_terrain_get_shape(const relief_terrain *terrain)
{
    const relief_field *field = terrain->field;
    return (relief_terrain_shape){field->width,  field->height,
                                  field->cell_x, field->cell_y,
                                  &field->place, relief_pyramid_span(terrain->pyramid)};
}

double relief_terrain_height(const relief_terrain *terrain, double x, double y)
{
    return relief_field_height(terrain->field, x, y);
}

double relief_terrain_base(const relief_terrain *terrain)
{
    const relief_field *field = terrain->field;
    double longer_side = fmax(relief_field_extent_x(field), relief_field_extent_y(field));
    return relief_pyramid_span(terrain->pyramid).low - PLINTH * longer_side;
}

void relief_terrain_exaggerate(relief_terrain *terrain, double factor, const relief_job *job)
{
    relief_field *field = terrain->field;
    relief_painter_destroy(terrain->painter);
    terrain->painter = NULL;
    relief_field_scale(field, factor, 0, job);
    relief_pyramid_scale(terrain->pyramid, factor);
    terrain->diamonds.low *= factor;
    terrain->diamonds.step *= factor;
    terrain->diamonds.error_unit *= factor;
    relief_terrain_add_change(terrain, (relief_change){{0, 0, field->width, field->height}, true});
}
