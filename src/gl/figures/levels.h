/* A clip's triangles at each level of detail, and its poses as the GPU takes them. No OpenGL. */
#ifndef RELIEF_GL_FIGURES_LEVELS_H
#define RELIEF_GL_FIGURES_LEVELS_H

#include "gl/figures/materials.h"

#include <relief/clip.h>

enum { RELIEF_MOST_FIGURE_LEVELS = 17 };

typedef struct relief_figure_vertex {
    uint32_t point;    /* Its place in each pose. */
    float texcoord[2]; /* From the texture's top left. */
    float color[4];    /* Linear RGB, and alpha. */
} relief_figure_vertex;

/* Triangles that one call draws. */
typedef struct relief_figure_batch {
    size_t first, count; /* Indices. */
    relief_draw_state state;
} relief_figure_batch;

typedef struct relief_figure_level {
    double error; /* From the whole model, in heights. */
    bool far;     /* It has smooth normals, and colors in place of textures. */
    size_t first_batch, batch_count, triangle_count;
} relief_figure_level;

/* A pose has a point for each of the clip's normals, then one for each vertex of a far level. */
typedef struct relief_figure_levels {
    relief_figure_level levels[RELIEF_MOST_FIGURE_LEVELS]; /* The finest first. */
    int count;
    relief_figure_vertex *vertices;
    uint32_t *indices;
    relief_figure_batch *batches;
    uint32_t *positions; /* The model's position for each point. */
    size_t vertex_count, index_count, batch_count, point_count;
    size_t first_far_index;
} relief_figure_levels;

/* Release `levels` also if it fails. */
bool relief_figure_levels_build(relief_figure_levels *levels, const relief_clip *clip,
                                const relief_job *job, relief_error *error);
void relief_figure_levels_release(relief_figure_levels *levels);

/* The normal of a triangle of the points, twice as long as its area. */
static inline relief_vec3 relief_triangle_area(const float *points, const uint32_t corners[3])
{
    relief_vec3 first = relief_point_at(points, corners[0]);
    return relief_vec3_cross(relief_vec3_sub(relief_point_at(points, corners[1]), first),
                             relief_vec3_sub(relief_point_at(points, corners[2]), first));
}

/* One point of one pose, along the body's right, forward and up: one fetch for the GPU. Each of the
 * first three words has a position in its low half and a velocity in its high half, and the last
 * has a normal, 10 bits an axis. */
typedef struct relief_packed_point {
    uint32_t words[4];
} relief_packed_point;

typedef struct relief_packed_poses {
    relief_packed_point *points; /* For each knot, then the rest pose. The caller frees them. */
    float position_step, velocity_step; /* Heights, and heights a second, in one unit. */
} relief_packed_poses;

bool relief_figure_pack_poses(relief_packed_poses *poses, const relief_figure_levels *levels,
                              const relief_clip *clip, const relief_job *job, relief_error *error);

#endif
