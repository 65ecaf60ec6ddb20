#include "terrain/edited.h"

#include "base/memory.h"
#include "terrain/terrain.h"

bool relief_terrain_is_written(const relief_terrain *terrain, relief_node square)
{
    const relief_edited_square *edited = relief_tile_map_find(&terrain->edited, square);
    return edited && edited->written;
}

double relief_terrain_first_mean(const relief_terrain *terrain, relief_node square)
{
    const relief_edited_square *edited = relief_tile_map_find(&terrain->edited, square);
    if (edited && edited->written)
        return edited->first_mean;
    relief_square_heights heights;
    relief_terrain_read(terrain, relief_rect_of(relief_block_samples(square)), heights);
    relief_field field = {BLOCK_SIDE, BLOCK_SIDE, 1, 1, .heights = heights};
    double mean = relief_field_measure(&field, &(relief_job){.threads = 1}).mean;
    return isnan(mean) ? 0 : mean / terrain->scale;
}

static relief_edited_square *add_square(relief_terrain *terrain, relief_node square,
                                        relief_error *error)
{
    const relief_job *job = &terrain->painting.job;
    relief_edited_square *edited = relief_tile_map_find(&terrain->edited, square);
    if (edited || !relief_tile_map_reserve(&terrain->edited, 1, job, error))
        return edited;
    edited = relief_job_allocate_zeroed(job, 1, sizeof *edited, error);
    if (edited)
        relief_tile_map_add(&terrain->edited, square, edited);
    return edited;
}

bool relief_terrain_note_ground(relief_terrain *terrain, relief_subgrid samples,
                                relief_error *error)
{
    relief_subgrid squares = relief_subgrid_coarsen(samples, BLOCK_SHIFT);
    for (int row = squares.south; row < squares.north; row++) {
        for (int column = squares.west; column < squares.east; column++) {
            relief_node square = {0, column, row};
            relief_edited_square *edited = add_square(terrain, square, error);
            if (!edited)
                return false;
            edited->first_mean = relief_terrain_first_mean(terrain, square);
        }
    }
    return true;
}

void relief_terrain_note_written(relief_terrain *terrain, relief_subgrid samples)
{
    relief_subgrid squares = relief_subgrid_coarsen(samples, BLOCK_SHIFT);
    for (int row = squares.south; row < squares.north; row++) {
        for (int column = squares.west; column < squares.east; column++) {
            relief_edited_square *edited =
                relief_tile_map_find(&terrain->edited, (relief_node){0, column, row});
            edited->written = true;
        }
    }
}
