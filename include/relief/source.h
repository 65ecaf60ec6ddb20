/* Working on heights that need not fit in memory. These calls ask a source for level 0 alone, in
 * rectangles on its map, and take sides of up to RELIEF_MAX_STREAMED_SIDE. */
#ifndef RELIEF_SOURCE_H
#define RELIEF_SOURCE_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

/* A source that reads `field`, which must outlive it. */
relief_terrain_source relief_field_as_source(const relief_field *field);

/* The source's size, cell and place, for calls that read no heights, such as relief_field_row_cell.
 * Its `heights` is NULL, and it borrows the place. */
relief_field relief_terrain_source_grid(const relief_terrain_source *source);

/* As relief_field_crop, read on the job's threads. */
relief_field *relief_terrain_source_crop(const relief_terrain_source *source, relief_rect window,
                                         const relief_job *job, relief_error *error);

/* As relief_field_resample, bit for bit. Beside the result it holds about `megabytes` at most. */
relief_field *relief_terrain_source_resample(const relief_terrain_source *source, int width,
                                             int height, double megabytes, const relief_job *job,
                                             relief_error *error);

/* As relief_field_measure, in one pass over the source. */
bool relief_terrain_source_measure(const relief_terrain_source *source, relief_field_stats *stats,
                                   const relief_job *job, relief_error *error);

/* As relief_field_height for each of `count` points, which may lie anywhere and in any order. Many
 * at once are much faster, as each part of the source is read once. `heights` may be `x` or `y`. */
bool relief_terrain_source_heights(const relief_terrain_source *source, const double *x,
                                   const double *y, size_t count, double *heights,
                                   const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
