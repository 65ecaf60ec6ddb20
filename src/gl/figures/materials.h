/* A model's materials as the GPU draws them: what goes in a vertex, and what takes a draw call of
 * its own. No OpenGL. */
#ifndef RELIEF_GL_FIGURES_MATERIALS_H
#define RELIEF_GL_FIGURES_MATERIALS_H

#include <relief/model.h>

/* Every cutout is cut here, since its vertices' alpha is scaled to suit. It is a little under a
 * half, so that an alpha of just the cutoff outlasts rounding. */
#define RELIEF_CUTOFF 0.499F

/* A blended material is drawn twice: first what is this opaque, which hides what lies behind it in
 * any order, and after all else the rest. */
#define RELIEF_NEARLY_OPAQUE 0.98F
#define RELIEF_NEARLY_CLEAR 0.02F

typedef enum relief_alpha_mode {
    RELIEF_ALPHA_IGNORED,
    RELIEF_ALPHA_CUTOUT,
    RELIEF_ALPHA_BLENDED
} relief_alpha_mode;

/* What the triangles of one draw call share. */
typedef struct relief_draw_state {
    int texture; /* The model's, or -1. */
    relief_texture_wrap wrap[2];
    bool nearest, single_sided;
    relief_alpha_mode alpha;
    bool glows;
    float emission[3];
    int emission_texture; /* Or -1. */
} relief_draw_state;

relief_draw_state relief_draw_state_of(const relief_model_material *material);

/* A number for the state of each material, or of -1, below the count. */
size_t relief_draw_state_number(const relief_model *model, int material);
size_t relief_draw_state_count(const relief_model *model);

/* Linear RGB, and alpha. */
void relief_vertex_color(const relief_model *model, const relief_model_material *material,
                         size_t position, float color[4]);

/* Multiplies `color` by the texel at `uv`, which is from the top left, and adds the emission. */
void relief_apply_texel(const relief_model *model, const relief_draw_state *state,
                        const double uv[2], double color[4]);

#endif
