/* The quadtree of chunks that a GPU keeps. A frame only walks it: each node in view is drawn with
 * the chunk whose error is allowed at its least depth, or else gives way to its four children. */
#ifndef RELIEF_GL_HIGH_CHUNK_TREE_H
#define RELIEF_GL_HIGH_CHUNK_TREE_H

#include "gl/high/chunk_store.h"

/* Water is drawn with the triangles of the ground under it, held at its level. */
typedef enum relief_chunk_pass {
    PASS_GROUND,
    PASS_WATER,
    PASS_SIDES,
    CHUNK_PASSES
} relief_chunk_pass;

typedef struct relief_chunk_node relief_chunk_node;
typedef struct relief_chunk_request relief_chunk_request;

/* Starts zeroed. */
typedef struct relief_chunk_tree {
    relief_chunk_store store;
    uint64_t seen_changes;
    float
        excess; /* 1, or more while a chunk stands in for finer ones: its error over the allowed. */
    bool stocked;    /* It has built ahead for the views to come. */
    float curvature; /* Whose sag the errors of its nodes and chunks include. */
    relief_chunk_node *nodes;
    relief_chunk_request *requests;
    size_t node_count, node_capacity, request_count, request_capacity;
    relief_chunk *scratch;
    relief_chunk_draws draws[CHUNK_PASSES];
    size_t triangles; /* In the frame's ground and water, with their skirts. */
} relief_chunk_tree;

/* Chooses the frame's chunks, and builds those that are missing. */
bool relief_chunk_tree_select(relief_chunk_tree *tree, const relief_frame *frame,
                              relief_error *error);

void relief_chunk_tree_release(relief_chunk_tree *tree);

#endif
