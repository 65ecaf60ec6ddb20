/* Chunks in a vertex buffer and an index buffer, one after another until all are dropped. */
#ifndef RELIEF_GL_HIGH_CHUNK_STORE_H
#define RELIEF_GL_HIGH_CHUNK_STORE_H

#include "gl/frame.h"
#include "lod/chunk.h"

typedef struct relief_stored_chunk {
    float error, next_error; /* As in relief_chunk. */
    int next;                /* Another of the same node, or -1. */
    int first_vertex, ground_count, side_count;
    size_t first_index;
} relief_stored_chunk;

typedef struct relief_growing_buffer {
    GLuint name;
    size_t used, capacity; /* Bytes. */
} relief_growing_buffer;

/* Starts zeroed. */
typedef struct relief_chunk_store {
    GLuint array;
    relief_growing_buffer vertices, indices;
    relief_stored_chunk *chunks;
    size_t count, capacity;
} relief_chunk_store;

/* Appends a chunk to `chunks`. */
bool relief_chunk_store_add(relief_chunk_store *store, const relief_chunk *chunk, int next,
                            const relief_job *job, relief_error *error);

void relief_chunk_store_empty(relief_chunk_store *store);
void relief_chunk_store_release(relief_chunk_store *store);

/* The arguments of one multi-draw. Starts zeroed. */
typedef struct relief_chunk_draws {
    GLsizei *counts;
    GLint *first_vertices;
    const void **offsets;
    size_t count, capacities[3];
} relief_chunk_draws;

/* Empties the list, and makes room for so many. */
bool relief_chunk_draws_begin(relief_chunk_draws *draws, size_t most, const relief_job *job,
                              relief_error *error);

/* Adds a chunk's ground or its sides, and returns how many triangles that is. */
size_t relief_chunk_draws_add(relief_chunk_draws *draws, const relief_stored_chunk *chunk,
                              bool sides);

void relief_chunk_draws_issue(const relief_chunk_draws *draws, const relief_chunk_store *store);
void relief_chunk_draws_release(relief_chunk_draws *draws);

#endif
