/* A grid cut into chunks, which share their edges, for all threads to visit. */
#ifndef RELIEF_IO_DATASET_CHUNKS_H
#define RELIEF_IO_DATASET_CHUNKS_H

#include "io/dataset/index.h"

typedef struct relief_chunks {
    int width, height; /* Samples. */
    int across, down;
    int group; /* A thread takes so many each way, among which neighbors share the files' blocks. */
    bool *marked; /* For each chunk. For relief_free. */
} relief_chunks;

typedef struct relief_chunk {
    relief_rect rect;
    relief_rect own; /* Less the edges that the next chunks have too. */
    int group;       /* Whose chunks one thread visits, in a fixed order. */
    bool *marked;
} relief_chunk;

typedef bool relief_chunk_fn(void *context, const relief_chunk *chunk, int worker,
                             relief_error *error);

/* None is marked. */
bool relief_chunks_cut(relief_chunks *chunks, int width, int height, const relief_job *job,
                       relief_error *error);

int relief_chunks_groups(const relief_chunks *chunks);

/* Marks those that own a part of the window, less its last column and row. */
void relief_chunks_mark(const relief_chunks *chunks, relief_rect window);

bool relief_chunks_visit(const relief_chunks *chunks, relief_chunk_fn *visit, void *context,
                         const char *stage, const relief_job *job, relief_error *error);

#endif
