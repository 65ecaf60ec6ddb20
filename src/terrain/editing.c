/* Reading and changing a terrain's heights. */
#include "terrain/terrain.h"

#include "field/facet.h"
#include "terrain/edited.h"
#include "terrain/rect.h"
#include "terrain/stream.h"
#include "terrain/tiles.h"

void relief_terrain_read(const relief_terrain *terrain, relief_rect rect, float *heights)
{
    if (rect.width <= 0 || rect.height <= 0)
        return;
    relief_rect part = relief_rect_clip(rect, terrain->field);
    if (part.width < rect.width || part.height < rect.height)
        for (size_t k = 0; k < (size_t)rect.width * (size_t)rect.height; k++)
            heights[k] = NAN;
    for (int j = part.row; j < part.row + part.height; j++)
        relief_field_read_row(terrain->field, part.column, j, part.width,
                              heights + relief_rect_offset(rect, part.column, j));
}

static void lower_footing(relief_terrain *terrain)
{
    float lowest = relief_pyramid_span(terrain->pyramid).low;
    if (lowest <= relief_terrain_base(terrain))
        terrain->footing = lowest;
}

/* Makes again what depends on an area of samples, once the finest tiles have their heights. */
static void follow_heights(relief_terrain *terrain, relief_subgrid samples, const relief_job *job)
{
    const relief_field *field = terrain->field;
    relief_subgrid touching = {samples.west - 1, samples.south - 1, samples.east, samples.north};
    relief_subgrid cells =
        relief_subgrid_within(touching, 0, 0, field->width - 1, field->height - 1);
    relief_pyramid_measure(terrain->pyramid, cells, job, NULL, NULL);
    relief_tiles_subsample(terrain->pyramid, samples, job);
    relief_diamonds_measure(&terrain->diamonds, cells, job, NULL, NULL);
    lower_footing(terrain);
}

static bool check_heights(relief_rect rect, relief_subgrid samples, const float *heights,
                          relief_error *error)
{
    for (int j = samples.south; j < samples.north; j++)
        for (int i = samples.west; i < samples.east; i++)
            if (fabsf(heights[relief_rect_offset(rect, i, j)]) > RELIEF_LARGEST_HEIGHT)
                return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                                   "the height for column %d, row %d is infinite, or nearly so", i,
                                   j);
    return true;
}

static bool write_streamed(relief_terrain *terrain, relief_rect rect, relief_rect part,
                           const float *heights, relief_error *error)
{
    if (!relief_streaming_write(terrain->streaming, relief_subgrid_of(part),
                                heights + relief_rect_offset(rect, part.column, part.row),
                                rect.width, error))
        return false;
    relief_terrain_note_written(terrain, relief_subgrid_of(part));
    lower_footing(terrain);
    relief_terrain_add_change(terrain, (relief_change){part, .heights = true});
    return true;
}

bool relief_terrain_write(relief_terrain *terrain, relief_rect rect, const float *heights,
                          relief_error *error)
{
    if (!relief_rect_check(rect, error))
        return false;
    relief_field *field = terrain->field;
    relief_rect part = relief_rect_clip(rect, field);
    relief_subgrid samples = relief_subgrid_of(part);
    if (part.width == 0)
        return true;
    if (!check_heights(rect, samples, heights, error) ||
        !relief_terrain_note_ground(terrain, samples, error))
        return false;
    if (terrain->streaming)
        return write_streamed(terrain, rect, part, heights, error);
    relief_terrain_note_written(terrain, samples);
    relief_terrain_before_write(terrain);
    relief_tiles_store(terrain->pyramid, samples,
                       heights + relief_rect_offset(rect, part.column, part.row), rect.width);
    for (int j = samples.south; field->heights && j < samples.north; j++)
        memmove(relief_field_row(field, j) + part.column,
                heights + relief_rect_offset(rect, part.column, j),
                (size_t)part.width * sizeof *heights);
    relief_job one_thread = {.threads = 1, .max_isa = terrain->painting.job.max_isa};
    follow_heights(terrain, samples, &one_thread);
    relief_terrain_add_change(terrain, (relief_change){part, .heights = true});
    if (relief_terrain_after_write(terrain, part, error))
        return true;
    /* The painter has started afresh, so every view must. */
    relief_terrain_change_all(terrain);
    return false;
}

void relief_terrain_exaggerate(relief_terrain *terrain, double factor, const relief_job *job)
{
    relief_field *field = terrain->field;
    relief_terrain_before_write(terrain);
    if (terrain->streaming) {
        relief_streaming_scale(terrain->streaming, factor);
    } else {
        if (field->heights)
            relief_field_scale(field, factor, 0, job);
        relief_tiles_scale(terrain->pyramid, factor, job);
        follow_heights(terrain, (relief_subgrid){0, 0, field->width, field->height}, job);
    }
    terrain->scale *= factor;
    relief_terrain_refit_look(terrain);
}
