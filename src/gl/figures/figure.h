/* A clip on the GPU, and what one frame shows of it. */
#ifndef RELIEF_GL_FIGURES_FIGURE_H
#define RELIEF_GL_FIGURES_FIGURE_H

#include "gl/figures/levels.h"
#include "gl/shading.h"

/* Texture units. */
enum { RELIEF_SKIN_UNIT, RELIEF_POSE_UNIT, RELIEF_GLOW_UNIT };

/* The largest in the picture cast their own outline, drawn from the sun into a cell of an atlas. */
enum { RELIEF_ATLAS_CELLS = 8, RELIEF_CELL_PIXELS = 128 };

/* One character, as figure.glsl takes it. */
typedef struct relief_figure_instance {
    float feet[3], height;     /* Metres from the eye. */
    float facing[2], slope[2]; /* The slope is toward its right and ahead. */
    float share, lead, trail, turn;
    float rest, sun, sky, cell;
    int32_t from, to; /* The first points of its two poses. */
} relief_figure_instance;

typedef struct relief_sighting {
    const relief_placement *placement;
    double pixels; /* Its height in the picture. */
    relief_exposure light;
} relief_sighting;

struct relief_figure {
    relief_figure *next;
    const relief_clip *clip;
    const relief_placement *placements;
    size_t placement_count;

    relief_figure_levels levels;
    float position_step, velocity_step;
    double radius;   /* Around its upright axis, in heights. */
    double pitching; /* From 0, upright on any slope, to 1, pitched with it. */
    bool has_blend;
    GLuint array, vertices, indices, instances, pose_texture;
    int pose_row_bits; /* A row of the texture holds two to this power of points. */
    GLuint *textures;
    size_t texture_count;
    GLuint atlas, atlas_framebuffer;

    relief_sighting *seen; /* The largest first. */
    relief_figure_instance *instance_data;
    size_t seen_count, seen_capacity, instance_capacity;
    size_t shadow_count, outline_count; /* How many of the first have each. */
    bool anyone_rests;
};

/* Borrows `clip`. */
relief_figure *relief_figure_create(const relief_clip *clip, const relief_job *job,
                                    relief_error *error);
void relief_figure_destroy(relief_figure *figure);

/* Binds its vertex array and its poses, with instance 0 at `first` in the instance buffer. */
void relief_figure_bind(const relief_figure *figure, size_t first);

/* With its textures. */
void relief_figure_draw_batch(const relief_figure *figure, const relief_figure_batch *batch,
                              size_t instance_count);

/* Binds the atlas for drawing, and makes it if need be. */
bool relief_figure_bind_atlas(relief_figure *figure, relief_error *error);

#endif
