/* A source on another grid, made a block at a time as it is asked for. */
#ifndef RELIEF_FIELD_RESAMPLER_H
#define RELIEF_FIELD_RESAMPLER_H

#include <relief/resample.h>
#include <relief/source.h>

RELIEF_BEGIN_API

typedef struct relief_resampler relief_resampler;

/* The sampling that keeps the corners of `grid` on one of another size. */
relief_sampling relief_sampling_to_size(const relief_field *grid, int width, int height);

/* The size, cell and place of a source so sampled, as relief_terrain_source_grid gives them. */
relief_field relief_sampled_grid(const relief_terrain_source *source, int width, int height,
                                 relief_sampling sampling);

/* As relief_field_resample_into, within `megabytes`. */
bool relief_terrain_source_resample_into(const relief_terrain_source *source, relief_field *target,
                                         relief_sampling sampling, double megabytes,
                                         const relief_job *job, relief_error *error);

/* The source's context must outlive it. The job's threads together hold about `megabytes` at most.
 * Only a field's source may wrap. */
relief_resampler *relief_resampler_create(const relief_terrain_source *source, int width,
                                          int height, relief_sampling sampling, double megabytes,
                                          const relief_job *job, relief_error *error);
void relief_resampler_destroy(relief_resampler *resampler);

/* The new grid, with its cell and place. It reads level 0 alone, and lasts as long as `resampler`.
 */
relief_terrain_source relief_resampler_source(relief_resampler *resampler);

RELIEF_END_API

#endif
