/* Reading a relief_terrain_source. */
#ifndef RELIEF_FIELD_SOURCE_H
#define RELIEF_FIELD_SOURCE_H

#include <relief/source.h>

#include "field/subgrid.h"

RELIEF_BEGIN_API

/* Refuses a size, a cell or a missing `read`. Each public call on a source starts with this. */
bool relief_terrain_source_check(const relief_terrain_source *source, relief_error *error);

/* The array of heights behind a source from relief_field_as_source; NULL for any other. */
const relief_field *relief_terrain_source_field(const relief_terrain_source *source);

/* Where a window of the grid lies, as relief_field_crop says. It borrows the grid's system. */
relief_place relief_window_place(const relief_field *grid, relief_rect window);

/* `read` at level 0, in pieces on the job's threads. With a `stage`, it reports its progress. */
bool relief_terrain_source_read(const relief_terrain_source *source, relief_rect rect,
                                float *heights, const char *stage, const relief_job *job,
                                relief_error *error);

/* A window of a source as a source. It must stay where it is while that is used. */
typedef struct relief_cutout {
    const relief_terrain_source *whole;
    relief_rect window;
    relief_place place;
} relief_cutout;

relief_terrain_source relief_cutout_open(relief_cutout *cutout, const relief_terrain_source *whole,
                                         relief_rect window);

RELIEF_END_API

/* All that it has: of an endless one, far more than its size. */
static inline relief_subgrid relief_source_samples(const relief_terrain_source *source)
{
    if (source->endless)
        return (relief_subgrid){-RELIEF_ENDLESS_REACH, -RELIEF_ENDLESS_REACH,
                                RELIEF_ENDLESS_REACH + 1, RELIEF_ENDLESS_REACH + 1};
    return (relief_subgrid){0, 0, source->width, source->height};
}

#endif
