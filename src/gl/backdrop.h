/* What surrounds the ground: its solid sides, the sky and an island's open sea. */
#ifndef RELIEF_GL_BACKDROP_H
#define RELIEF_GL_BACKDROP_H

#include "gl/stream.h"

/* Starts zeroed. */
typedef struct relief_backdrop {
    bool open_sea; /* In this frame. */
    /* Programs, first by the frame's variant. */
    GLuint sides[FRAME_VARIANTS][2], above[FRAME_VARIANTS], below[FRAME_VARIANTS][2];
    GLuint plain, clouds;
    GLuint no_vertices; /* A vertex array. */
    relief_stream stream;
    relief_lod_vertex *walls;
    size_t wall_count, wall_capacity;
} relief_backdrop;

void relief_backdrop_release(relief_backdrop *backdrop);

/* `island` is whether the look's water covers the whole border. In an open sea, the frame no longer
 * fades there. */
bool relief_backdrop_prepare_sky(relief_backdrop *backdrop, relief_frame *frame, bool island,
                                 relief_error *error);

/* After the sky, and with the frame's triangles chosen. */
bool relief_backdrop_prepare_sides(relief_backdrop *backdrop, const relief_frame *frame,
                                   relief_error *error);

/* Clears the color and depth. Not for a host's scene. */
void relief_backdrop_clear(const relief_frame *frame);

void relief_backdrop_draw_sides(relief_backdrop *backdrop, const relief_frame *frame);
void relief_backdrop_draw_sky(const relief_backdrop *backdrop, const relief_frame *frame);

#endif
