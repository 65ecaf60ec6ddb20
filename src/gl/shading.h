/* The colors of a frame: ground, sides and background. */
#ifndef RELIEF_GL_SHADING_H
#define RELIEF_GL_SHADING_H

#include <relief/ground.h>

#include "gl/high/sun_shadows.h"

typedef struct relief_shading relief_shading;

/* Borrows `job`. */
relief_shading *relief_shading_create(const relief_job *job, relief_error *error);
void relief_shading_destroy(relief_shading *shading);

/* Called before the first frame, and whenever the look may have changed. */
bool relief_shading_set_look(relief_shading *shading, const relief_look *look, relief_error *error);

/* The field's heights are about to change. */
void relief_shading_reset(relief_shading *shading);

/* Gets ready for the frame's triangles, before anything is drawn. `settled` is set to false if
 * another frame would look better. */
bool relief_shading_prepare(relief_shading *shading, relief_frame *frame, bool *settled,
                            relief_error *error);

/* In place of that, for a frame that has only the sky. */
bool relief_shading_prepare_sky(relief_shading *shading, relief_frame *frame, relief_error *error);

/* The light that reaches what stands at (x, y), in a frame that has been prepared. */
relief_exposure relief_shading_exposure(const relief_shading *shading, double x, double y);

/* Whether the share of the sun in that is left to a program with sunlight.glsl to find. */
bool relief_shading_has_sunlight(const relief_shading *shading);
void relief_shading_use_sunlight(const relief_shading *shading, const relief_frame *frame,
                                 GLuint program);

/* The terrain's shadows that have ceilings with the frame's driver. They may be out of date. */
relief_sun_shadows *relief_shading_ceilings(relief_shading *shading, const relief_frame *frame);

/* Draws the frame's triangles. */
bool relief_shading_draw_ground(relief_shading *shading, const relief_frame *frame,
                                relief_error *error);

/* Draws the solid sides under the map's border and around its holes. */
void relief_shading_draw_sides(relief_shading *shading, const relief_frame *frame);

/* Fills in the sky, if the frame has one, after all that is opaque. */
void relief_shading_draw_sky(relief_shading *shading, const relief_frame *frame);

#endif
