/* A frame's triangles: chunks that a GPU keeps, or else a mesh that is made for the view. */
#ifndef RELIEF_GL_GEOMETRY_H
#define RELIEF_GL_GEOMETRY_H

#include "gl/high/chunk_tree.h"
#include "gl/stream.h"

/* Starts zeroed. */
struct relief_geometry {
    relief_chunk_tree chunks;
    relief_lod_mesh no_mesh; /* Stands in for a frame that has chunks. */
    relief_stream stream;
    bool sent; /* The stream holds the frame's mesh. */
};

/* Goes before a program's own piece, after relief_geometry_defines. */
extern const char relief_mesh_glsl[];

/* Sets the frame's geometry, mesh and bound. Clears `settled` if more ground is being loaded. */
bool relief_geometry_select(relief_geometry *geometry, relief_frame *frame, bool *settled,
                            relief_error *error);

void relief_geometry_release(relief_geometry *geometry);

static inline const char *relief_geometry_defines(const relief_frame *frame)
{
    return frame->has_chunks ? "#define CHUNKS\n" : "";
}

size_t relief_geometry_triangles(const relief_frame *frame);

/* False if a box in the caller's space is proved to be out of view, or behind a hill. */
bool relief_geometry_sees(const relief_frame *frame, relief_box box);

/* Draws the ground and the water with the current program, which has relief_mesh_glsl. */
bool relief_geometry_draw(const relief_frame *frame, GLuint program, relief_error *error);

/* The same for the solid sides of a frame that has chunks. */
void relief_geometry_draw_sides(const relief_frame *frame, GLuint program);

#endif
