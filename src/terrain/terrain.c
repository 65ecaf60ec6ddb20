#include "terrain/terrain.h"

#include "base/memory.h"
#include "field/check.h"
#include "field/pyramid.h"

/* How far the solid sides reach below the lowest ground, as a share of the longer side. */
#define PLINTH 0.015

static bool has_holes(const relief_diamonds *all)
{
    return isinf(
        relief_diamond_error(*relief_diamond_at(all, all->top, 1 << all->top, 1 << all->top)));
}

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
    terrain->has_holes = has_holes(&terrain->diamonds);
    terrain->footing = span.low;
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
    if (job)
        terrain->allocator = job->allocator;
    if (!measure(terrain, job, error) || !relief_painting_create(terrain, job, error)) {
        relief_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

void relief_terrain_destroy(relief_terrain *terrain)
{
    if (!terrain)
        return;
    relief_painting_release(&terrain->painting);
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
    return terrain->footing - PLINTH * longer_side;
}

void relief_terrain_exaggerate(relief_terrain *terrain, double factor, const relief_job *job)
{
    relief_field *field = terrain->field;
    relief_terrain_before_write(terrain);
    relief_field_scale(field, factor, 0, job);
    relief_pyramid_scale(terrain->pyramid, factor);
    terrain->footing = relief_pyramid_span(terrain->pyramid).low;
    terrain->diamonds.low *= factor;
    terrain->diamonds.step *= factor;
    terrain->diamonds.error_unit *= factor;
    relief_terrain_refit_look(terrain);
}

relief_vec3 relief_terrain_normal(const relief_terrain *terrain, double x, double y)
{
    return relief_field_normal(terrain->field, x, y);
}

bool relief_terrain_drop(const relief_terrain *terrain, relief_axes axes, relief_vec3 *point,
                         relief_vec3 *normal)
{
    return relief_field_drop(terrain->field, axes, point, normal);
}

bool relief_terrain_cast(const relief_terrain *terrain, relief_axes axes, relief_vec3 origin,
                         relief_vec3 direction, double reach, relief_hit *hit)
{
    return relief_ray_cast_in(terrain->pyramid, axes, origin, direction, reach, hit);
}

static relief_rect clip(const relief_field *field, relief_rect rect)
{
    int west = relief_clampi(rect.column, 0, field->width);
    int south = relief_clampi(rect.row, 0, field->height);
    double east = fmin((double)rect.column + rect.width, field->width);
    double north = fmin((double)rect.row + rect.height, field->height);
    if (east <= west || north <= south)
        return (relief_rect){0, 0, 0, 0};
    return (relief_rect){west, south, (int)east - west, (int)north - south};
}

static size_t offset_in(relief_rect rect, int i, int j)
{
    return (size_t)(j - rect.row) * (size_t)rect.width + (size_t)(i - rect.column);
}

void relief_terrain_read(const relief_terrain *terrain, relief_rect rect, float *heights)
{
    relief_rect part = clip(terrain->field, rect);
    if (rect.width > 0 && rect.height > 0 && memcmp(&part, &rect, sizeof rect) != 0)
        for (size_t k = 0; k < (size_t)rect.width * (size_t)rect.height; k++)
            heights[k] = NAN;
    for (int j = part.row; j < part.row + part.height; j++)
        memcpy(heights + offset_in(rect, part.column, j),
               relief_field_row(terrain->field, j) + part.column,
               (size_t)part.width * sizeof *heights);
}

bool relief_terrain_write(relief_terrain *terrain, relief_rect rect, const float *heights,
                          relief_error *error)
{
    if (rect.width < 0 || rect.height < 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a rectangle cannot be %dx%d samples",
                           rect.width, rect.height);
    relief_rect part = clip(terrain->field, rect);
    if (part.width == 0)
        return true;
    for (int j = part.row; j < part.row + part.height; j++)
        for (int i = part.column; i < part.column + part.width; i++)
            if (isinf(heights[offset_in(rect, i, j)]))
                return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                                   "the height for column %d, row %d is infinite", i, j);
    relief_terrain_before_write(terrain);
    for (int j = part.row; j < part.row + part.height; j++)
        memcpy(relief_field_row(terrain->field, j) + part.column,
               heights + offset_in(rect, part.column, j), (size_t)part.width * sizeof *heights);
    relief_pyramid_measure(terrain->pyramid);
    relief_span span = relief_pyramid_span(terrain->pyramid);
    relief_diamonds_measure_again(&terrain->diamonds, span);
    terrain->has_holes = has_holes(&terrain->diamonds);
    if (span.low <= relief_terrain_base(terrain))
        terrain->footing = span.low;
    relief_terrain_add_change(terrain, (relief_change){part, true});
    return relief_terrain_after_write(terrain, part, error);
}
