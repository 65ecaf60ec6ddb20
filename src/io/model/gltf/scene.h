/* What a glTF file shows and how that moves: nodes, their meshes and skins, and an animation. All
 * of it lies in the memory of the relief_gltf. */
#ifndef RELIEF_IO_MODEL_GLTF_SCENE_H
#define RELIEF_IO_MODEL_GLTF_SCENE_H

#include "document.h"

typedef struct relief_gltf_transform {
    relief_vec3 axes[3], origin;
} relief_gltf_transform;

typedef struct relief_gltf_influences {
    relief_gltf_numbers joints, weights; /* Four each. */
} relief_gltf_influences;

/* An attribute that it lacks is zero. */
typedef struct relief_gltf_primitive {
    const json_t *json;
    relief_gltf_numbers positions, normals, colors;
    relief_gltf_numbers texcoords; /* The set that its material uses. */
    relief_gltf_influences *influences;
    size_t influence_count;
    size_t joint_count;  /* The highest that has weight, and one. */
    uint32_t *triangles; /* Three vertices each. */
    size_t triangle_count;
} relief_gltf_primitive;

typedef struct relief_gltf_skin {
    size_t *joints; /* Nodes. */
    size_t joint_count;
    relief_gltf_numbers inverse_binds; /* Zero if all are the identity. */
} relief_gltf_skin;

typedef struct relief_gltf_node {
    size_t parent; /* Or RELIEF_GLTF_NONE. */
    relief_vec3 translation, rotated_axes[3], scale;
} relief_gltf_node;

/* One primitive where one node puts it. */
typedef struct relief_gltf_part {
    size_t node, mesh;
    const relief_gltf_primitive *primitive;
    const relief_gltf_skin *skin; /* Or NULL. */
    size_t first;                 /* Its first position in the model. */

    /* Known once it has been posed. */
    bool mirrored;  /* In most of the poses. */
    bool flips;     /* Mirrored in some and not in others. */
    float *normals; /* As morphed in the first pose, or NULL for the primitive's. */
} relief_gltf_part;

typedef struct relief_gltf_scene {
    relief_gltf_node *nodes;
    size_t *order; /* Every node, each after its parent; those in the scene come first. */
    size_t node_count, shown_count;
    relief_gltf_part *parts;
    size_t part_count, position_count, triangle_count;
} relief_gltf_scene;

typedef enum relief_gltf_path {
    RELIEF_GLTF_TRANSLATION,
    RELIEF_GLTF_ROTATION,
    RELIEF_GLTF_SCALE,
    RELIEF_GLTF_WEIGHTS,
    RELIEF_GLTF_PATHS
} relief_gltf_path;

/* The keys of one property of one node. Zero if it does not move. */
typedef struct relief_gltf_channel {
    const float *times, *values;
    size_t key_count, width;
    bool stepped, cubic;
} relief_gltf_channel;

typedef struct relief_gltf_animation {
    relief_gltf_channel (*channels)[RELIEF_GLTF_PATHS]; /* For each node. */
    double start, end;                                  /* Seconds, of its first and last keys. */
} relief_gltf_animation;

/* nodes.c: fills in the nodes and their order. */
bool relief_gltf_read_nodes(relief_gltf *gltf, relief_gltf_scene *scene);

/* scene.c: the nodes, and the parts of the default scene. */
bool relief_gltf_read_scene(relief_gltf *gltf, relief_gltf_scene *scene);

/* primitives.c: `json` is of mesh `mesh`. Points and lines leave it with no triangles. */
bool relief_gltf_read_primitive(relief_gltf *gltf, size_t mesh, const json_t *json,
                                relief_gltf_primitive *primitive);

/* animation.c: with an `index` of RELIEF_GLTF_NONE, nothing moves. */
bool relief_gltf_read_animation(relief_gltf *gltf, size_t index, relief_gltf_animation *animation);

/* One component of a channel that has keys. Not for rotations. */
double relief_gltf_channel_value(const relief_gltf_channel *channel, double seconds,
                                 size_t component);

/* x, y, z, w, of any length. */
void relief_gltf_channel_rotation(const relief_gltf_channel *channel, double seconds,
                                  double quaternion[4]);

/* nodes.c: where each node is in the scene at that time. */
void relief_gltf_place_nodes(const relief_gltf_scene *scene, const relief_gltf_animation *animation,
                             double seconds, relief_gltf_transform *worlds);

/* poses.c: writes a pose for each time, and fills in the rest of each part. */
bool relief_gltf_pose(relief_gltf *gltf, relief_gltf_scene *scene,
                      const relief_gltf_animation *animation, const double *times, int count,
                      float *poses);

/* materials.c: the number of the TEXCOORD set that a primitive's base color uses. */
size_t relief_gltf_texcoord_set(const relief_gltf *gltf, const json_t *primitive);

/* Writes a primitive's texture coordinates as a model has them, with any KHR_texture_transform. */
void relief_gltf_place_texcoords(const relief_gltf *gltf, const relief_gltf_primitive *primitive,
                                 float *texcoords);

/* An `index` past the last is glTF's default material. */
bool relief_gltf_read_material(relief_gltf *gltf, size_t index, relief_texture_shelf *shelf,
                               relief_model_material *material);

/* model.c: fills in an empty model from parts that have been posed. */
bool relief_gltf_make_model(relief_gltf *gltf, const relief_gltf_scene *scene, relief_model *model);

static inline relief_vec3 relief_gltf_turn(const relief_gltf_transform *by, relief_vec3 v)
{
    relief_vec3 sum = relief_vec3_scale(by->axes[0], v.x);
    return relief_vec3_along(relief_vec3_along(sum, by->axes[1], v.y), by->axes[2], v.z);
}

static inline relief_vec3 relief_gltf_move(const relief_gltf_transform *by, relief_vec3 point)
{
    return relief_vec3_add(relief_gltf_turn(by, point), by->origin);
}

/* `inner` first, then `outer`. */
static inline relief_gltf_transform relief_gltf_compose(const relief_gltf_transform *outer,
                                                        const relief_gltf_transform *inner)
{
    relief_gltf_transform both = {.origin = relief_gltf_move(outer, inner->origin)};
    for (int k = 0; k < 3; k++)
        both.axes[k] = relief_gltf_turn(outer, inner->axes[k]);
    return both;
}

/* Negative if the axes mirror. */
static inline double relief_gltf_determinant(const relief_vec3 axes[3])
{
    return relief_vec3_dot(relief_vec3_cross(axes[0], axes[1]), axes[2]);
}

#endif
