/* The terrain's own shadows, as a texture of the clearances that horizon.h describes.
 *
 * A GPU finds them itself, in a few passes over the heights, so a new sun, water level or edit
 * costs the processor only those calls. A software renderer takes the painter's, since one sweep
 * does the work of all those passes. */
#ifndef RELIEF_GL_HIGH_SUN_SHADOWS_H
#define RELIEF_GL_HIGH_SUN_SHADOWS_H

#include "gl/offscreen.h"
#include "shading/ground_painter.h"

/* Starts zeroed. */
typedef struct relief_sun_shadows {
    GLuint clearances, casters, ceilings[2];
    GLuint framebuffers[3]; /* Of the two ceilings and the clearances. */
    GLuint programs[2];
    relief_offscreen passes;
    bool cast;
    relief_sun sun;
    uint64_t seen_changes, seen_shadow_changes;
} relief_sun_shadows;

/* Goes before the piece of a program that reads them. */
extern const char relief_sunlight_glsl[];

/* Brings them up to date. The painter has the frame's look. */
bool relief_sun_shadows_prepare(relief_sun_shadows *shadows, relief_painter *painter,
                                const relief_frame *frame, relief_error *error);

/* Binds them for the current program. */
void relief_sun_shadows_use(const relief_sun_shadows *shadows, const relief_frame *frame,
                            GLuint program);

void relief_sun_shadows_release(relief_sun_shadows *shadows);

#endif
