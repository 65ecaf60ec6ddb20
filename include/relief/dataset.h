/* A terrain's files, opened to be read whole if they fit in memory, and else a window at a time.
 * Link with relief-io. */
#ifndef RELIEF_DATASET_H
#define RELIEF_DATASET_H

#include <relief/io.h>
#include <relief/texture.h>

RELIEF_BEGIN_API

typedef struct relief_dataset relief_dataset;

/* A terrain fits in memory if that has so many bytes for each sample. */
#define RELIEF_RESIDENT_BYTES 10.0

/* Takes what relief_field_read_described takes, and gives the same heights, cell and place. A
 * terrain that does not fit the options' `memory` is passed over once, with progress, unless the
 * user's cache folder has what that found. Keeps a copy of `job`, for its allocator, its files and
 * its notes. `description` may be NULL. */
relief_dataset *relief_dataset_open(const char *const *paths, int path_count,
                                    const relief_read_options *options,
                                    relief_description *description, const relief_job *job,
                                    relief_error *error);

/* The same for drawing: the source of a terrain that does not fit gets its index, in the same pass,
 * and a file of it that is missing or damaged is named in a note and reads as voids. */
relief_dataset *relief_dataset_open_indexed(const char *const *paths, int path_count,
                                            const relief_read_options *options,
                                            relief_description *description, const relief_job *job,
                                            relief_error *error);

void relief_dataset_destroy(relief_dataset *dataset);

/* Hands over the whole terrain if it fitted, after which the dataset is only to be destroyed; or
 * else returns NULL. */
relief_field *relief_dataset_take_field(relief_dataset *dataset);

/* Of one that did not fit. The source lasts as long as the dataset. Its `read` takes any rectangle
 * of level 0, from any threads, and holds little beyond what it is asked for. */
relief_terrain_source relief_dataset_source(relief_dataset *dataset);
relief_field_stats relief_dataset_stats(const relief_dataset *dataset);

/* As relief_field_diagnose, for a source with those `stats`. Unless it reads a field, spikes and
 * steps are looked for in a few windows. */
bool relief_terrain_source_diagnose(const relief_terrain_source *source, relief_field_stats stats,
                                    const relief_description *description, relief_lines *faults,
                                    const relief_job *job, relief_error *error);

/* An image is draped from memory if that has so many bytes for each pixel, as it is and once it is
 * fitted. */
#define RELIEF_TEXTURE_BYTES 12.0

/* Opens an image to drape, and sets one of `whole` and `streamed`, for the caller to destroy:
 * `whole` if it fits `megabytes`. Otherwise it is passed over once, with progress, unless
 * the user's cache folder has its index. If it and `field`, which may be NULL, have places, it is
 * laid as relief_image_fit lays it. Keeps a copy of `job`, for its allocator and its files. */
bool relief_texture_open(const char *path, const relief_field *field, double megabytes,
                         relief_image **whole, relief_streamed_texture **streamed,
                         const relief_job *job, relief_error *error);

/* The megabytes (of a million bytes) that the options allow: their `memory`, or else a quarter of
 * the machine's. */
double relief_read_memory(const relief_read_options *options);

/* The megabytes for a job that cannot be done in parts: `memory`, or if that is unset, all of the
 * machine's. */
double relief_whole_job_memory(double memory);

RELIEF_END_API

#endif
