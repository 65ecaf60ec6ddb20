/* Meshing one rectangle of a field, in a way that fits its neighbors without knowing them. */
#ifndef RELIEF_MESH_TILE_H
#define RELIEF_MESH_TILE_H

#include <relief/field.h>

#include "mesh/delaunay.h"

typedef struct relief_tile {
    int column, row, width, height; /* Its south-west sample, and its cells. */
    bool cut[4]; /* Whether its south, east, north and west sides are a piece's border. */

    relief_site *corners; /* Three a triangle. The caller frees them. */
    size_t triangle_count;
    size_t open_edges; /* Those on a piece's border or a hole's rim. */
    float error;       /* Metres. */
} relief_tile;

typedef struct relief_tile_rules {
    const relief_field *field; /* RELIEF_SCAN_OVERRUN heights follow its last row but one. */
    const relief_job *job;
    float tolerance; /* Metres. At 0 the mesh is the surface, between the samples too. */
    float dither;    /* Metres: each sample's tolerance is less by up to this, at random. */
    bool every_cell; /* No simplifying at all. */
    bool voids;      /* Whether the field has any. */
    int column, row; /* Where the field starts among a tiling's samples: both even. */
} relief_tile_rules;

/* A thread's working memory. Zero it before first use. */
typedef struct relief_tile_scratch {
    _Alignas(64) relief_delaunay mesh;
    int32_t *failing;
    size_t failing_capacity;
    uint8_t *marks;
    size_t marks_capacity;
} relief_tile_scratch;

/* Fails only for lack of memory. */
bool relief_tile_mesh(relief_tile *tile, const relief_tile_rules *rules,
                      relief_tile_scratch *scratch);

void relief_tile_scratch_release(relief_tile_scratch *scratch);

#endif
