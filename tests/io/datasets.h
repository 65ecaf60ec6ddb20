/* What the tests of datasets share. */
#ifndef TESTS_DATASETS_H
#define TESTS_DATASETS_H

#include "terrain_files.h"

#include <relief/dataset.h>

#define TINY_MEMORY 0.01 /* Megabytes: every terrain of these tests is streamed in so few. */

/* As scratch_test, with the cache in the folder "cache". */
int enter_with_cache(void **state);
#define cache_test(name) cmocka_unit_test_setup_teardown(name, enter_with_cache, test_leave_scratch)

typedef struct opened {
    relief_dataset *dataset; /* NULL on failure. */
    relief_terrain_source source;
    relief_description description;
    relief_error error;
    char notes[4096];
    bool passed;      /* Over the terrain, and so not from the cache. */
    int cancel_after; /* So many reports of a pass's progress; 0 for never. */
    int threads;
} opened;

/* `found` is all zero, but for what it asks of the job. */
void open_dataset(opened *found, const char *path, const relief_read_options *options,
                  bool indexed);
void close_dataset(opened *found);

/* The defaults, with TINY_MEMORY. */
relief_read_options streaming(void);

/* All of a stream, read in windows of an odd size. Checks its stats, and its index if it has one.
 */
relief_field *read_stream(const opened *found);

/* Requires that the stream, new and then from the cache, is the same as a whole reading. */
void expect_streamed_whole(const char *path, relief_read_options options);

/* Whole metres from 100 to 900 on 10 m cells in UTM. */
relief_field *placed_hills(int width, int height, uint32_t seed);

/* Writes a window of it, counted from the south-west. */
void write_part(const relief_field *field, int column, int row, int width, int height,
                const char *path);

void set_heights(relief_field *field, int column, int row, int width, int height, float value);

#endif
