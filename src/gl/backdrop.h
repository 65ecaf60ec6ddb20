/* What surrounds the ground: its solid sides, the sky and an island's open sea. */
#ifndef RELIEF_GL_BACKDROP_H
#define RELIEF_GL_BACKDROP_H

#include "gl/stream.h"

/* Starts zeroed. */
typedef struct relief_backdrop {
    bool open_sea; /* In this frame. */
    GLuint sides[2], above, below[2], clouds;
    relief_stream stream;
    relief_lod_vertex *walls;
    size_t wall_count, wall_capacity;
} relief_backdrop;

void relief_backdrop_release(relief_backdrop *backdrop);

/* `island` is whether the look's water covers the whole border. */
bool relief_backdrop_prepare(relief_backdrop *backdrop, const relief_frame *frame, bool island,
                             const relief_job *job, relief_error *error);
void relief_backdrop_draw_sides(relief_backdrop *backdrop, const relief_frame *frame);
void relief_backdrop_draw_sky(relief_backdrop *backdrop, const relief_frame *frame);

#endif
