/* Streams that the cache keeps from one run to the next. */
#ifndef RELIEF_IO_DATASET_KEEPING_H
#define RELIEF_IO_DATASET_KEEPING_H

#include "io/dataset/stream.h"

/* What a call asks to open. */
typedef struct relief_request {
    const char *const *paths;
    int path_count;
    relief_read_options options;
    double memory; /* As a reading's. */
    bool indexed;
    const relief_job *job;
} relief_request;

/* The cache's, with an empty `description` filled in; or NULL if it has none that suits, or if the
 * terrain now fits in memory. */
relief_stream *relief_stream_find(const relief_request *request, relief_description *description);

/* Makes one of a reading that is deferred, for the cache to keep; or takes the one that another run
 * is making. */
relief_stream *relief_stream_make(const relief_request *request, relief_reading *reading);

/* Moves the reading's losses to the shelf's, and puts them in order and in the user's terms. */
bool relief_stream_gather_losses(relief_stream *stream, const relief_reading *reading);

/* Leaves the `files` that were opened as a later run needs them, and stamps them before they are
 * read. */
bool relief_stamp_inputs(const char *const *paths, int path_count, const relief_inputs *inputs,
                         relief_lines *files, uint64_t *stamp, const relief_job *job,
                         relief_error *error);

#endif
