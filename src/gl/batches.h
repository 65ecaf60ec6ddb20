/* A frame's triangles, sorted by how little their pixels can get away with. On a software renderer
 * the page table costs a pixel as much as its texel does, and so does the air. */
#ifndef RELIEF_GL_BATCHES_H
#define RELIEF_GL_BATCHES_H

#include <relief/ground.h>

#include "gl/stream.h"

/* How a pixel finds its tile. The first two are named by a triangle's provoking vertex. */
typedef enum relief_lookup { LOOKUP_TILE, LOOKUP_QUAD, LOOKUP_PAGES, LOOKUPS } relief_lookup;

/* A batch's kind is its lookup, plus BATCH_EXACT unless its triangles are too short for haze to
 * bend along them, and too far above water to show any. Few exact pixels lie in one tile, so they
 * count it as a quad, and the first frame has one program less to load. */
enum { BATCH_EXACT = LOOKUPS, BATCH_KINDS = 2 * LOOKUPS };

/* What a provoking vertex tells its triangles. */
typedef struct relief_vertex_home {
    relief_tile_home home;
    uint16_t slots[4]; /* A quad's; or a tile's, first. */
} relief_vertex_home;

/* Starts zeroed. */
typedef struct relief_batches {
    relief_tile_home *homes;   /* One a triangle. */
    uint8_t *kinds;            /* One a triangle, plus BATCH_KINDS for each turn of its corners. */
    relief_vertex_home *hosts; /* One a vertex. */
    uint32_t *indices;
    size_t home_capacity, kind_capacity, host_capacity, index_capacity;
    size_t counts[BATCH_KINDS]; /* Of indices. */
    GLuint buffer;
} relief_batches;

bool relief_batches_reserve(relief_batches *batches, const relief_lod_mesh *mesh,
                            const relief_job *job, relief_error *error);
void relief_batches_release(relief_batches *batches);

/* The triangles' homes must be set. */
void relief_batches_sort(relief_batches *batches, const relief_frame *frame,
                         const relief_ground *ground);

void relief_batches_send(relief_batches *batches, const relief_lod_mesh *mesh,
                         relief_stream *stream);
bool relief_batches_draw(const relief_batches *batches, const relief_frame *frame, int kind,
                         relief_error *error);

#endif
