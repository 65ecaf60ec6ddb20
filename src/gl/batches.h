/* A frame's triangles, sorted by how little their pixels can get away with. On a software renderer
 * the page table costs a pixel as much as its texel does, and so does the air. */
#ifndef RELIEF_GL_BATCHES_H
#define RELIEF_GL_BATCHES_H

#include <relief/ground.h>

#include "gl/stream.h"

typedef enum relief_batch_kind {
    BATCH_SINGLE_TILE, /* As the next, and within one tile, which its provoking vertex names. */
    BATCH_VERTEX_FOG,  /* Too short for haze to bend along it, and too far above water to show any.
                        */
    BATCH_EXACT,
    BATCH_KINDS
} relief_batch_kind;

/* Starts zeroed. */
typedef struct relief_batches {
    relief_tile_home *homes; /* One a triangle, then one a vertex. */
    uint32_t *indices;
    size_t home_capacity, index_capacity;
    size_t counts[BATCH_KINDS]; /* Of indices. */
    GLuint buffer;
} relief_batches;

bool relief_batches_reserve(relief_batches *batches, const relief_lod_mesh *mesh,
                            const relief_job *job, relief_error *error);
void relief_batches_release(relief_batches *batches);

/* At `fast` quality the triangles' homes must be set. At `high`, all are exact. */
void relief_batches_sort(relief_batches *batches, const relief_frame *frame);

void relief_batches_send(relief_batches *batches, const relief_lod_mesh *mesh,
                         relief_stream *stream);
bool relief_batches_draw(const relief_batches *batches, const relief_frame *frame,
                         relief_batch_kind kind, relief_error *error);

#endif
