#include "terrain/terrain.h"

#include "base/memory.h"
#include "field/check.h"
#include "terrain/detail_tile.h"
#include "terrain/stream.h"
#include "terrain/tiles.h"

/* How far the solid sides reach below the lowest ground, as a share of the longer side. */
#define PLINTH 0.015

static relief_terrain *allocate(const relief_job *job, relief_error *error)
{
    relief_terrain *terrain = relief_job_allocate_zeroed(job, 1, sizeof *terrain, error);
    if (!terrain)
        return NULL;
    terrain->scale = 1;
    if (job)
        terrain->allocator = job->allocator;
    return terrain;
}

static bool allocate_tiles(relief_terrain *terrain, const relief_job *job, relief_error *error)
{
    terrain->pyramid = relief_pyramid_allocate(terrain->field, job, error);
    if (!terrain->pyramid)
        return false;
    terrain->tile_heights = relief_tiles_allocate(terrain->pyramid, job, error);
    return terrain->tile_heights &&
           relief_diamonds_allocate(&terrain->diamonds, terrain->pyramid, job, error);
}

/* Makes all that follows from the finest tiles. */
static bool derive(relief_terrain *terrain, const relief_job *job, relief_error *error)
{
    const relief_field *field = terrain->field;
    relief_subgrid cells = {0, 0, field->width - 1, field->height - 1};
    if (!relief_pyramid_measure(terrain->pyramid, cells, job, "indexing heights", error))
        return false;
    relief_span span = relief_pyramid_span(terrain->pyramid);
    if (!isfinite(span.high - span.low))
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the terrain has no heights, or infinite ones");
    terrain->footing = span.low;
    relief_tiles_subsample(terrain->pyramid, (relief_subgrid){0, 0, field->width, field->height},
                           job);
    return relief_diamonds_measure(&terrain->diamonds, cells, job, "measuring detail", error) &&
           relief_painting_create(terrain, job, error);
}

relief_terrain *relief_terrain_create(relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    relief_terrain *terrain = relief_field_check(field, error) ? allocate(job, error) : NULL;
    if (!terrain)
        return NULL;
    terrain->field = field;
    if (allocate_tiles(terrain, job, error)) {
        relief_tiles_store(terrain->pyramid, (relief_subgrid){0, 0, field->width, field->height},
                           field->heights, field->width);
        if (derive(terrain, job, error))
            return terrain;
    }
    relief_terrain_destroy(terrain);
    return NULL;
}

relief_terrain *relief_terrain_for_source(const relief_terrain_source *source, int most_side,
                                          const relief_job *job, relief_error *error)
{
    relief_field grid = {.width = source->width,
                         .height = source->height,
                         .cell_x = source->cell_x,
                         .cell_y = source->cell_y};
    relief_terrain *terrain =
        relief_grid_check(&grid, most_side, error) ? allocate(job, error) : NULL;
    if (!terrain)
        return NULL;
    terrain->tiled = grid;
    terrain->field = &terrain->tiled;
    if (!source->place || relief_place_copy(&terrain->tiled.place, source->place, error))
        return terrain;
    relief_terrain_destroy(terrain);
    return NULL;
}

relief_terrain *relief_terrain_create_from(const relief_terrain_source *source,
                                           const relief_job *job, relief_error *error)
{
    if (!source->read) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "the terrain's source has no function to read");
        return NULL;
    }
    relief_terrain *terrain = relief_terrain_for_source(source, RELIEF_MAX_SIDE, job, error);
    if (terrain && allocate_tiles(terrain, job, error)) {
        terrain->tiled.tiles = terrain->pyramid;
        if (relief_tiles_load(terrain->pyramid, source, job, error) && derive(terrain, job, error))
            return terrain;
    }
    relief_terrain_destroy(terrain);
    return NULL;
}

void relief_terrain_destroy(relief_terrain *terrain)
{
    if (!terrain)
        return;
    relief_painting_release(&terrain->painting);
    relief_free(terrain->diamonds.levels[0]);
    relief_free(terrain->tile_heights);
    relief_tile_map_release_all(&terrain->edited);
    relief_streaming_destroy(terrain->streaming);
    relief_pyramid_destroy(terrain->pyramid);
    relief_free(terrain->tiled.place.crs);
    relief_free(terrain);
}

const relief_field *relief_terrain_field(const relief_terrain *terrain)
{
    return terrain->field;
}

const relief_pyramid *relief_terrain_pyramid(const relief_terrain *terrain)
{
    return terrain->pyramid;
}

relief_terrain_shape relief_terrain_get_shape(const relief_terrain *terrain)
{
    const relief_field *field = terrain->field;
    return (relief_terrain_shape){field->width,
                                  field->height,
                                  field->cell_x,
                                  field->cell_y,
                                  &field->place,
                                  relief_pyramid_span(terrain->pyramid),
                                  terrain->streaming != NULL,
                                  relief_field_is_endless(field)};
}

double relief_terrain_plinth(const relief_terrain *terrain)
{
    const relief_field *field = terrain->field;
    return PLINTH * fmax(relief_field_extent_x(field), relief_field_extent_y(field));
}

double relief_terrain_base(const relief_terrain *terrain)
{
    return terrain->footing - relief_terrain_plinth(terrain);
}

bool relief_terrain_has_holes(const relief_terrain *terrain)
{
    const relief_tile_errors *top =
        relief_diamonds_find(&terrain->diamonds, (relief_node){terrain->pyramid->top, 0, 0}).errors;
    return top && isinf(relief_diamond_error(top->worst));
}

double relief_terrain_height(const relief_terrain *terrain, double x, double y)
{
    return relief_field_height(terrain->field, x, y);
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
