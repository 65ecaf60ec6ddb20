/* All the characters of a renderer. */
#ifndef RELIEF_GL_FIGURES_FIGURES_H
#define RELIEF_GL_FIGURES_FIGURES_H

#include "gl/figures/shadows.h"
#include "gl/shading.h"

enum { RELIEF_FIGURE_PROGRAMS = 5, RELIEF_FIGURE_VARIANTS = 256 };

/* Starts zeroed. */
typedef struct relief_figures {
    relief_figure *first;
    /* Each is made when it is first needed. */
    GLuint programs[RELIEF_FIGURE_PROGRAMS][RELIEF_FIGURE_VARIANTS];
    relief_shadows shadows;
} relief_figures;

/* Finds who is in view and draws their outlines, before anything of the frame is drawn. */
bool relief_figures_prepare(relief_figures *figures, relief_shading *shading,
                            const relief_frame *frame, relief_error *error);

/* After the ground. Adds to `stats`. */
bool relief_figures_draw(relief_figures *figures, relief_shading *shading,
                         const relief_frame *frame, relief_draw_stats *stats, relief_error *error);

void relief_figures_release(relief_figures *figures);

#endif
