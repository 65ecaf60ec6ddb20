/* The tree of nodes, and where each is at a moment. */
#include "scene.h"

static relief_vec3 vector_of(const double *values)
{
    return relief_vec3_make(values[0], values[1], values[2]);
}

/* The quaternion may have any length; zero turns nothing. */
static void rotate_axes(const double quaternion[4], relief_vec3 axes[3])
{
    relief_vec3 u = vector_of(quaternion);
    double w = quaternion[3];
    double square = relief_vec3_dot(u, u) + w * w;
    for (int k = 0; k < 3; k++) {
        relief_vec3 axis = {k == 0, k == 1, k == 2};
        relief_vec3 across = relief_vec3_cross(u, axis);
        relief_vec3 change = relief_vec3_along(relief_vec3_cross(u, across), across, w);
        axes[k] = relief_vec3_along(axis, change, square > 0 ? 2 / square : 0);
    }
}

/* Split so that an animation can replace one part of it. A mirror goes into the scale's x. */
static void read_matrix(const json_t *json, relief_gltf_node *node)
{
    double columns[16] = {[0] = 1, [5] = 1, [10] = 1};
    relief_gltf_vector(json, "matrix", columns, 16);
    double lengths[3];
    for (size_t k = 0; k < 3; k++) {
        lengths[k] = relief_vec3_length(vector_of(columns + 4 * k));
        node->rotated_axes[k] = relief_vec3_unit(vector_of(columns + 4 * k));
    }
    if (relief_gltf_determinant(node->rotated_axes) < 0) {
        lengths[0] = -lengths[0];
        node->rotated_axes[0] = relief_vec3_scale(node->rotated_axes[0], -1);
    }
    node->scale = vector_of(lengths);
    node->translation = vector_of(columns + 12);
}

static void read_properties(const json_t *json, relief_gltf_node *node)
{
    double translation[3] = {0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    relief_gltf_vector(json, "translation", translation, 3);
    relief_gltf_vector(json, "rotation", rotation, 4);
    relief_gltf_vector(json, "scale", scale, 3);
    node->translation = vector_of(translation);
    rotate_axes(rotation, node->rotated_axes);
    node->scale = vector_of(scale);
}

static const json_t *children_of(const relief_gltf *gltf, size_t node)
{
    return json_object_get(relief_gltf_item(gltf, "nodes", node), "children");
}

static bool find_parents(const relief_gltf *gltf, relief_gltf_scene *scene)
{
    for (size_t k = 0; k < scene->node_count; k++)
        scene->nodes[k].parent = RELIEF_GLTF_NONE;
    for (size_t k = 0; k < scene->node_count; k++) {
        const json_t *children = children_of(gltf, k);
        for (size_t c = 0; c < json_array_size(children); c++) {
            size_t child = relief_gltf_whole(json_array_get(children, c));
            if (child >= scene->node_count || scene->nodes[child].parent != RELIEF_GLTF_NONE)
                return relief_gltf_refuse(gltf, "nodes", child,
                                          "has two parents, so the nodes are not a tree");
            scene->nodes[child].parent = k;
        }
    }
    return true;
}

typedef struct traversal {
    size_t *order, *stack;
    bool *visited;
    size_t count;
} traversal;

/* Depth first, with a stack of its own, since a tree may be of any depth. */
static void visit(const relief_gltf *gltf, size_t root, traversal *walk)
{
    size_t depth = 0;
    if (!walk->visited[root])
        walk->stack[depth++] = root;
    while (depth > 0) {
        size_t node = walk->stack[--depth];
        walk->visited[node] = true;
        walk->order[walk->count++] = node;
        const json_t *children = children_of(gltf, node);
        for (size_t c = json_array_size(children); c-- > 0;)
            walk->stack[depth++] = relief_gltf_whole(json_array_get(children, c));
    }
}

/* A file that names no scene shows its first, and one that has none shows all its nodes. Nodes
 * outside the scene are ordered too, since they may be joints. */
static bool order_nodes(const relief_gltf *gltf, relief_gltf_scene *scene, traversal *walk)
{
    size_t chosen = relief_gltf_member_or(gltf->root, "scene", 0);
    const json_t *shown = relief_gltf_item(gltf, "scenes", chosen);
    if (!shown && relief_gltf_count(gltf, "scenes") > 0)
        return relief_gltf_refuse(gltf, "scenes", chosen, "");
    const json_t *roots = json_object_get(shown, "nodes");
    for (size_t k = 0; k < json_array_size(roots); k++) {
        size_t root = relief_gltf_whole(json_array_get(roots, k));
        if (root >= scene->node_count || scene->nodes[root].parent != RELIEF_GLTF_NONE)
            return relief_gltf_refuse(gltf, "nodes", root,
                                      "is a root and a child, so the nodes are not a tree");
        visit(gltf, root, walk);
    }
    scene->shown_count = shown ? walk->count : scene->node_count;
    for (size_t k = 0; k < scene->node_count; k++)
        if (scene->nodes[k].parent == RELIEF_GLTF_NONE)
            visit(gltf, k, walk);
    for (size_t k = 0; k < scene->node_count; k++)
        if (!walk->visited[k])
            return relief_gltf_refuse(gltf, "nodes", k, "hangs in a ring of nodes");
    return true;
}

bool relief_gltf_read_nodes(relief_gltf *gltf, relief_gltf_scene *scene)
{
    size_t count = scene->node_count = relief_gltf_count(gltf, "nodes");
    scene->nodes = relief_gltf_allocate(gltf, count, sizeof *scene->nodes);
    scene->order = relief_gltf_allocate(gltf, count, sizeof *scene->order);
    traversal walk = {.order = scene->order,
                      .stack = relief_gltf_allocate(gltf, count, sizeof *walk.stack),
                      .visited = relief_gltf_allocate(gltf, count, sizeof *walk.visited)};
    if (!scene->nodes || !scene->order || !walk.stack || !walk.visited)
        return false;
    for (size_t k = 0; k < count; k++) {
        const json_t *json = relief_gltf_item(gltf, "nodes", k);
        if (json_object_get(json, "matrix"))
            read_matrix(json, &scene->nodes[k]);
        else
            read_properties(json, &scene->nodes[k]);
    }
    return find_parents(gltf, scene) && order_nodes(gltf, scene, &walk);
}

static relief_vec3 vector_at(const relief_gltf_channel *channel, double seconds, relief_vec3 still)
{
    if (channel->key_count == 0)
        return still;
    return relief_vec3_make(relief_gltf_channel_value(channel, seconds, 0),
                            relief_gltf_channel_value(channel, seconds, 1),
                            relief_gltf_channel_value(channel, seconds, 2));
}

static relief_gltf_transform local_transform(relief_gltf_node node,
                                             const relief_gltf_channel *channels, double seconds)
{
    if (channels[RELIEF_GLTF_ROTATION].key_count > 0) {
        double quaternion[4];
        relief_gltf_channel_rotation(&channels[RELIEF_GLTF_ROTATION], seconds, quaternion);
        rotate_axes(quaternion, node.rotated_axes);
    }
    relief_vec3 scale = vector_at(&channels[RELIEF_GLTF_SCALE], seconds, node.scale);
    return (relief_gltf_transform){
        .axes = {relief_vec3_scale(node.rotated_axes[0], scale.x),
                 relief_vec3_scale(node.rotated_axes[1], scale.y),
                 relief_vec3_scale(node.rotated_axes[2], scale.z)},
        .origin = vector_at(&channels[RELIEF_GLTF_TRANSLATION], seconds, node.translation)};
}

void relief_gltf_place_nodes(const relief_gltf_scene *scene, const relief_gltf_animation *animation,
                             double seconds, relief_gltf_transform *worlds)
{
    for (size_t k = 0; k < scene->node_count; k++) {
        size_t node = scene->order[k];
        size_t parent = scene->nodes[node].parent;
        worlds[node] = local_transform(scene->nodes[node], animation->channels[node], seconds);
        if (parent != RELIEF_GLTF_NONE)
            worlds[node] = relief_gltf_compose(&worlds[parent], &worlds[node]);
    }
}
