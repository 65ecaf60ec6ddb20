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
    /* Set before its first frame: it keeps ceilings alone, from passes over a grid that is small
     * enough for a software renderer. */
    bool coarse;
    int level; /* Of the painter's heights. */
    /* On a streamed terrain they cover a square around the eye, and are for a host's models alone:
     * its first value, and its heights. */
    int corner[2];
    float *nearby;
    GLuint clearances, casters, ceilings[2];
    GLuint framebuffers[3]; /* Of the two ceilings and the clearances. */
    GLuint programs[2];
    relief_offscreen passes;
    /* After passes: the one of `ceilings` that they ended in, and their sweep's sharpness. */
    GLuint last_ceilings;
    float sharpness;
    bool cast;
    relief_sun sun;
    uint64_t seen_changes, seen_shadow_changes;
} relief_sun_shadows;

/* Goes before the piece of a program that reads them. */
extern const char relief_sunlight_glsl[];

/* Brings them up to date. The painter has the frame's look. */
bool relief_sun_shadows_prepare(relief_sun_shadows *shadows, relief_painter *painter,
                                const relief_frame *frame, relief_error *error);

/* Whether that would do nothing. */
bool relief_sun_shadows_are_current(const relief_sun_shadows *shadows, const relief_frame *frame);

/* Their texels a metre, then the eye's place in texels. */
void relief_sun_shadows_place(const relief_sun_shadows *shadows, const relief_frame *frame,
                              float grid[4]);

/* Binds them for the current program. */
void relief_sun_shadows_use(const relief_sun_shadows *shadows, const relief_frame *frame,
                            GLuint program);

void relief_sun_shadows_release(relief_sun_shadows *shadows);

#endif
