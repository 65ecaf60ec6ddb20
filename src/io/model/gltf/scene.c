/* The parts of a scene. A mesh or a skin is read once, however many nodes use it. */
#include "scene.h"

#include "base/report.h"

typedef struct reader {
    relief_gltf *gltf;
    relief_gltf_scene *scene;
    relief_gltf_primitive **meshes; /* NULL until read. */
    relief_gltf_skin *skins;        /* Zero until read. */
    size_t left_out;                /* Primitives with no triangles. */
} reader;

static bool read_skin(const reader *in, size_t index)
{
    relief_gltf *gltf = in->gltf;
    const json_t *json = relief_gltf_item(gltf, "skins", index);
    const json_t *joints = json_object_get(json, "joints");
    if (json_array_size(joints) == 0)
        return relief_gltf_refuse(gltf, "skins", index, "has no joints");
    relief_gltf_skin *skin = &in->skins[index];
    if (skin->joints)
        return true;
    skin->joint_count = json_array_size(joints);
    skin->joints = relief_gltf_allocate(gltf, skin->joint_count, sizeof *skin->joints);
    if (!skin->joints)
        return false;
    for (size_t k = 0; k < skin->joint_count; k++) {
        skin->joints[k] = relief_gltf_whole(json_array_get(joints, k));
        if (skin->joints[k] >= in->scene->node_count)
            return relief_gltf_refuse(gltf, "skins", index, "has a joint that is no node");
    }
    const json_t *matrices = json_object_get(json, "inverseBindMatrices");
    if (!matrices)
        return true;
    return relief_gltf_accessor(gltf, relief_gltf_whole(matrices), 16, 16, &skin->inverse_binds) &&
           (skin->inverse_binds.count >= skin->joint_count ||
            relief_gltf_refuse(gltf, "skins", index, "lacks a joint's matrix"));
}

static bool read_mesh(reader *in, size_t index, const json_t *primitives)
{
    size_t count = json_array_size(primitives);
    relief_gltf_primitive *read = relief_gltf_allocate(in->gltf, count, sizeof *read);
    in->meshes[index] = read;
    bool done = read != NULL;
    for (size_t k = 0; done && k < count; k++) {
        done = relief_gltf_read_primitive(in->gltf, index, json_array_get(primitives, k), &read[k]);
        in->left_out += read[k].triangle_count == 0;
    }
    return done;
}

static bool add_part(const reader *in, relief_gltf_part part)
{
    relief_gltf_scene *scene = in->scene;
    const relief_gltf *gltf = in->gltf;
    if (part.skin && part.primitive->joint_count > part.skin->joint_count)
        return relief_gltf_refuse(gltf, "meshes", part.mesh, "has a joint that its skin lacks");
    part.first = scene->position_count;
    scene->position_count += part.primitive->positions.count;
    scene->triangle_count += part.primitive->triangle_count;
    if (scene->position_count > RELIEF_MAX_MODEL_ITEMS ||
        3 * scene->triangle_count > RELIEF_MAX_MODEL_ITEMS)
        return relief_fail(gltf->error, RELIEF_ERROR_LIMIT,
                           "%s: above the limit of %d vertices or corners", gltf->path,
                           RELIEF_MAX_MODEL_ITEMS);
    scene->parts[scene->part_count++] = part;
    return true;
}

static bool add_parts(reader *in, size_t node)
{
    const json_t *json = relief_gltf_item(in->gltf, "nodes", node);
    if (!json_object_get(json, "mesh"))
        return true;
    relief_gltf_part part = {.node = node, .mesh = relief_gltf_member(json, "mesh")};
    const json_t *mesh = relief_gltf_item(in->gltf, "meshes", part.mesh);
    if (!mesh)
        return relief_gltf_refuse(in->gltf, "meshes", part.mesh, "");
    const json_t *primitives = json_object_get(mesh, "primitives");
    if (!in->meshes[part.mesh] && !read_mesh(in, part.mesh, primitives))
        return false;
    if (json_object_get(json, "skin")) {
        size_t skin = relief_gltf_member(json, "skin");
        if (!read_skin(in, skin))
            return false;
        part.skin = &in->skins[skin];
    }
    for (size_t k = 0; k < json_array_size(primitives); k++) {
        part.primitive = &in->meshes[part.mesh][k];
        if (part.primitive->triangle_count > 0 && !add_part(in, part))
            return false;
    }
    return true;
}

static size_t count_primitives(const relief_gltf *gltf, const relief_gltf_scene *scene)
{
    size_t count = 0;
    for (size_t k = 0; k < scene->shown_count; k++) {
        size_t mesh = relief_gltf_member(relief_gltf_item(gltf, "nodes", scene->order[k]), "mesh");
        count +=
            json_array_size(json_object_get(relief_gltf_item(gltf, "meshes", mesh), "primitives"));
    }
    return count;
}

bool relief_gltf_read_scene(relief_gltf *gltf, relief_gltf_scene *scene)
{
    reader in = {
        .gltf = gltf,
        .scene = scene,
        .meshes = relief_gltf_allocate(gltf, relief_gltf_count(gltf, "meshes"), sizeof(void *)),
        .skins = relief_gltf_allocate(gltf, relief_gltf_count(gltf, "skins"), sizeof *in.skins)};
    if (!in.meshes || !in.skins || !relief_gltf_read_nodes(gltf, scene))
        return false;
    scene->parts = relief_gltf_allocate(gltf, count_primitives(gltf, scene), sizeof *scene->parts);
    if (!scene->parts)
        return false;
    for (size_t k = 0; k < scene->shown_count; k++)
        if (!add_parts(&in, scene->order[k]))
            return false;
    if (scene->part_count == 0)
        return relief_fail(gltf->error, RELIEF_ERROR_DATA, "%s: its scene has no triangles",
                           gltf->path);
    if (in.left_out > 0)
        relief_job_note(gltf->job, "%s: its points and lines are left out", gltf->path);
    return true;
}
