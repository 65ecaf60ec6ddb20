/* The rows of a source that are being written, read ahead on all threads. */
#ifndef RELIEF_IO_OUTPUT_SLAB_H
#define RELIEF_IO_OUTPUT_SLAB_H

#include <relief/source.h>

/* Rows are counted in the file's order. Set the first four members, and leave the rest zero. */
typedef struct relief_slab {
    const relief_terrain_source *source;
    bool south_first;
    double megabytes; /* The most to read ahead. */
    const relief_job *job;

    int first, end; /* The rows that are held. */
    float *heights;
    size_t capacity;
} relief_slab;

/* Holds the rows from `first` up to `end`, and more if they follow on from the last. */
bool relief_slab_hold(relief_slab *slab, int first, int end, relief_error *error);

/* One that is held. All of a field's are. */
const float *relief_slab_row(const relief_slab *slab, int row);

void relief_slab_release(relief_slab *slab);

#endif
