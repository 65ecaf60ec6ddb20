#ifndef RELIEF_GL_RENDERER_H
#define RELIEF_GL_RENDERER_H

#include "gl/figures/figures.h"
#include "gl/geometry.h"
#include "gl/inspection.h"
#include "gl/model_shadows.h"
#include "gl/shading.h"
#include "gl/state.h"
#include "gl/target.h"
#include "terrain/painting.h"

struct relief_renderer {
    relief_lod *lod;
    relief_job job;
    relief_view_look look;
    relief_look look_on_grid;
    bool has_look;
    relief_driver driver;

    relief_shading *shading;
    relief_geometry geometry;
    relief_figures figures;
    relief_vec3 host_origin;
    relief_model_shadows model_shadows;
    relief_inspection lines;
    relief_target plain_target, smooth_target;
};

/* Takes up the terrain's latest look, and returns it on the grid. */
const relief_look *relief_renderer_follow_look(relief_renderer *renderer);

/* Gives the frame, whose view and options are set, its terrain, look and air. Calls no OpenGL. */
bool relief_renderer_begin_frame(relief_renderer *renderer, relief_frame *frame,
                                 relief_error *error);

/* Draws the frame, whose view and options are set, into the bound framebuffer. Adds to `stats`. */
bool relief_renderer_draw_frame(relief_renderer *renderer, relief_frame *frame,
                                relief_draw_stats *stats, relief_error *error);

/* The same into `plain_target`, which it leaves bound; anti-aliased if `smooth`. */
bool relief_renderer_draw_off_screen(relief_renderer *renderer, relief_frame *frame, bool smooth,
                                     relief_draw_stats *stats, relief_error *error);

#endif
