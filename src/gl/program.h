/* Compiling shaders. */
#ifndef RELIEF_GL_PROGRAM_H
#define RELIEF_GL_PROGRAM_H

#include "gl/frame.h"

/* The first lines of a shader: for OpenGL 3.3, or for OpenGL ES 3.0 and WebGL2. */
const char *relief_glsl_version(bool embedded);

/* Links a program from pieces of the GLSL that those share, ended by NULL. Both stages are compiled
 * from the same pieces, with VERTEX or FRAGMENT defined, after shaders/curve.glsl. Returns 0 on
 * failure. */
GLuint relief_program_create(const char *const *pieces, relief_error *error);

/* Makes it current, and sets its `clip_from_eye`, `mesh_from_eye` and `curvature` where it has
 * them. */
void relief_program_use(GLuint program, const relief_frame *frame);

/* Fails if OpenGL ran out of memory or refused a call since the last check. */
bool relief_gl_check_errors(const char *doing, relief_error *error);

/* Fails if too little memory is left for the driver to draw that many triangles. */
bool relief_gl_check_room(size_t triangles, const char *doing, relief_error *error);

/* Both, for when drawing is still to come. */
bool relief_gl_check(const char *doing, relief_error *error);

#endif
