/* A chunk: the adaptive mesh of one lattice for one error, to be kept on a GPU (Ulrich, "Rendering
 * Massive Terrains using Chunked Level of Detail Control").
 *
 * Neighbors of unlike error leave a gap, which a skirt closes. What shows of a skirt lies between
 * two meshes that are both within the bound, and so is within it too. */
#ifndef RELIEF_LOD_CHUNK_H
#define RELIEF_LOD_CHUNK_H

#include "terrain/lattice.h"

/* The low byte of a vertex's column. The vertex shader moves the feet down. */
typedef enum relief_vertex_kind {
    RELIEF_VERTEX_GROUND,
    RELIEF_VERTEX_SKIRT_FOOT,
    RELIEF_VERTEX_SIDE_FOOT
} relief_vertex_kind;

typedef struct relief_chunk_vertex {
    int32_t column; /* Its sample's, times 256, plus its kind. */
    int32_t row;    /* Times 256. A solid side adds its facing: 256ths of a turn from the east. */
    float height;   /* Of the ground. */
} relief_chunk_vertex;

/* Holes in a checkerboard take the most: a side of four vertices under every edge. */
enum {
    RELIEF_CHUNK_EDGES = 2 * RELIEF_LATTICE_CELLS * (RELIEF_LATTICE_CELLS + 1),
    RELIEF_CHUNK_VERTICES = 6 * RELIEF_CHUNK_EDGES,
    RELIEF_CHUNK_INDICES = 6 * RELIEF_CHUNK_EDGES
};

typedef struct relief_chunk {
    /* It is the mesh for every threshold from `error`, its own largest, to below `next_error`. */
    float error, next_error;
    int vertex_count, ground_count, side_count;
    relief_chunk_vertex vertices[RELIEF_CHUNK_VERTICES];
    /* Triangles, counter-clockwise from outside: the ground with its skirts, and the solid sides.
     */
    uint16_t ground[RELIEF_CHUNK_INDICES], sides[RELIEF_CHUNK_INDICES];
} relief_chunk;

RELIEF_BEGIN_API

/* Splits every triangle whose error is over `threshold` metres, down to the lattice's cells. Errors
 * include the sag under that curvature. */
void relief_chunk_build(const relief_terrain *terrain, relief_node node, float threshold,
                        float curvature, relief_chunk *chunk);

RELIEF_END_API

#endif
