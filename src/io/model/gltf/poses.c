/* The poses of an animation: morph targets first, then the skin or else the node's transform. */
#include "scene.h"

#include "base/memory.h"
#include "base/parallel.h"

/* A morph target that moves a part, at some time at least. */
typedef struct morph {
    size_t part, target;
    const float *offsets;
    double weight; /* Unless it is animated. */
} morph;

typedef struct poser {
    const relief_gltf_scene *scene;
    const relief_gltf_animation *animation;
    const double *times;
    float *poses;
    morph *morphs;
    size_t morph_count, morph_capacity;
    relief_gltf_transform *scratch; /* For each worker: every node, then the joints of a skin. */
    size_t scratch_length;
    signed char *handedness; /* For each time and part: -1 if mirrored, 0 if flat, else 1. */
} poser;

static const relief_gltf_channel *weights_of(const poser *work, const relief_gltf_part *part)
{
    return &work->animation->channels[part->node][RELIEF_GLTF_WEIGHTS];
}

static float weight_at(const poser *work, const morph *shape, double seconds)
{
    const relief_gltf_channel *channel = weights_of(work, &work->scene->parts[shape->part]);
    return (float)(shape->target < channel->width
                       ? relief_gltf_channel_value(channel, seconds, shape->target)
                       : shape->weight);
}

/* `vectors` are those of the morph's part. */
static void apply_morph(const poser *work, const morph *shape, double seconds, float *vectors)
{
    float weight = weight_at(work, shape, seconds);
    if (weight == 0)
        return;
    size_t count = 3 * work->scene->parts[shape->part].primitive->positions.count;
    for (size_t k = 0; k < count; k++)
        vectors[k] += weight * shape->offsets[k];
}

static bool morph_normals(relief_gltf *gltf, const poser *work, const morph *shape)
{
    relief_gltf_part *part = &work->scene->parts[shape->part];
    relief_gltf_numbers own = part->primitive->normals;
    if (!part->normals) {
        part->normals = relief_gltf_allocate(gltf, own.count, sizeof(float[3]));
        if (!part->normals)
            return false;
        memcpy(part->normals, own.values, own.count * sizeof(float[3]));
    }
    apply_morph(work, shape, work->times[0], part->normals);
    return true;
}

/* Normals turn with the faces that a target moves, so its own count only if it moves none. */
static bool list_morphs(relief_gltf *gltf, poser *work, size_t index)
{
    relief_gltf_part *part = &work->scene->parts[index];
    const relief_gltf_primitive *primitive = part->primitive;
    if (part->normals)
        memcpy(part->normals, primitive->normals.values,
               primitive->normals.count * sizeof(float[3]));
    const json_t *targets = json_object_get(primitive->json, "targets");
    const json_t *weights = json_object_get(relief_gltf_item(gltf, "nodes", part->node), "weights");
    if (!weights)
        weights = json_object_get(relief_gltf_item(gltf, "meshes", part->mesh), "weights");
    for (size_t k = 0; k < json_array_size(targets); k++) {
        const json_t *target = json_array_get(targets, k);
        bool moves = json_object_get(target, "POSITION") || !primitive->normals.values;
        const json_t *accessor = json_object_get(target, moves ? "POSITION" : "NORMAL");
        double weight = json_number_value(json_array_get(weights, k));
        if (!accessor || (weight == 0 && k >= weights_of(work, part)->width))
            continue;
        relief_gltf_numbers offsets;
        if (!relief_gltf_accessor(gltf, relief_gltf_whole(accessor), 3, 3, &offsets) ||
            !relief_job_reserve(gltf->job, &work->morphs, &work->morph_capacity,
                                work->morph_count + 1, sizeof(morph), gltf->error))
            return false;
        if (offsets.count != primitive->positions.count)
            return relief_gltf_refuse(gltf, "meshes", part->mesh,
                                      "has a morph target of another length");
        morph shape = {index, k, offsets.values, weight};
        if (moves)
            work->morphs[work->morph_count++] = shape;
        else if (!morph_normals(gltf, work, &shape))
            return false;
    }
    return true;
}

static void place_joints(const relief_gltf_part *part, const relief_gltf_transform *worlds,
                         relief_gltf_transform *joints)
{
    const relief_gltf_skin *skin = part->skin;
    for (size_t k = 0; k < part->primitive->joint_count; k++) {
        joints[k] = worlds[skin->joints[k]];
        if (!skin->inverse_binds.values)
            continue;
        const float *columns = skin->inverse_binds.values + 16 * k;
        relief_gltf_transform inverse_bind = {.origin = relief_point_at(columns + 12, 0)};
        for (size_t axis = 0; axis < 3; axis++)
            inverse_bind.axes[axis] = relief_point_at(columns + 4 * axis, 0);
        joints[k] = relief_gltf_compose(&joints[k], &inverse_bind);
    }
}

/* Weights that do not add up to 1 are made to. Returns the transform of one joint that moves the
 * vertex; NULL, with the point left alone, if none does. */
static const relief_gltf_transform *skin_vertex(const relief_gltf_primitive *primitive,
                                                const relief_gltf_transform *joints, size_t vertex,
                                                float *points)
{
    const relief_gltf_transform *joint = NULL;
    relief_vec3 point = relief_point_at(points, vertex);
    relief_vec3 sum = {0};
    double total = 0;
    for (size_t set = 0; set < primitive->influence_count; set++) {
        const relief_gltf_influences *influences = &primitive->influences[set];
        for (size_t k = 4 * vertex; k < 4 * vertex + 4; k++) {
            float weight = influences->weights.values[k];
            if (!(weight > 0))
                continue;
            joint = &joints[(size_t)influences->joints.values[k]];
            sum = relief_vec3_along(sum, relief_gltf_move(joint, point), weight);
            total += weight;
        }
    }
    if (joint)
        relief_point_set(points, vertex, relief_vec3_scale(sum, 1 / total));
    return joint;
}

/* Returns the handedness of what moves its last vertex. */
static signed char move_part(const relief_gltf_part *part, const relief_gltf_transform *worlds,
                             relief_gltf_transform *joints, float *points)
{
    if (part->skin)
        place_joints(part, worlds, joints);
    const relief_gltf_transform *own = &worlds[part->node];
    const relief_gltf_transform *joint = NULL;
    for (size_t k = 0; k < part->primitive->positions.count; k++) {
        joint = part->skin ? skin_vertex(part->primitive, joints, k, points) : NULL;
        if (!joint)
            relief_point_set(points, k, relief_gltf_move(own, relief_point_at(points, k)));
    }
    double determinant = relief_gltf_determinant(joint ? joint->axes : own->axes);
    return (signed char)((determinant > 0) - (determinant < 0));
}

static void make_pose(void *context, int key, int worker)
{
    const poser *work = context;
    const relief_gltf_scene *scene = work->scene;
    double seconds = work->times[key];
    float *pose = work->poses + 3 * (size_t)key * scene->position_count;
    for (size_t k = 0; k < scene->part_count; k++) {
        relief_gltf_numbers positions = scene->parts[k].primitive->positions;
        memcpy(pose + 3 * scene->parts[k].first, positions.values,
               positions.count * sizeof(float[3]));
    }
    for (size_t k = 0; k < work->morph_count; k++)
        apply_morph(work, &work->morphs[k], seconds,
                    pose + 3 * scene->parts[work->morphs[k].part].first);
    relief_gltf_transform *worlds = work->scratch + (size_t)worker * work->scratch_length;
    relief_gltf_place_nodes(scene, work->animation, seconds, worlds);
    for (size_t k = 0; k < scene->part_count; k++)
        work->handedness[(size_t)key * scene->part_count + k] = move_part(
            &scene->parts[k], worlds, worlds + scene->node_count, pose + 3 * scene->parts[k].first);
}

bool relief_gltf_pose(relief_gltf *gltf, relief_gltf_scene *scene,
                      const relief_gltf_animation *animation, const double *times, int count,
                      float *poses)
{
    poser work = {.scene = scene, .animation = animation, .times = times, .poses = poses};
    bool done = true;
    size_t most_joints = 0;
    for (size_t k = 0; done && k < scene->part_count; k++) {
        const relief_gltf_skin *skin = scene->parts[k].skin;
        if (skin && skin->joint_count > most_joints)
            most_joints = skin->joint_count;
        done = list_morphs(gltf, &work, k);
    }
    if (done) {
        work.scratch_length = scene->node_count + most_joints;
        work.scratch = relief_job_allocate(
            gltf->job, (size_t)relief_job_threads(gltf->job) * work.scratch_length,
            sizeof *work.scratch, gltf->error);
        work.handedness =
            relief_job_allocate(gltf->job, (size_t)count, scene->part_count, gltf->error);
    }
    done = work.scratch && work.handedness &&
           relief_parallel_stage(gltf->job, "sampling poses", count, make_pose, &work, gltf->error);
    /* A model's faces have one winding, so a part whose scale changes sign gets its usual one. */
    for (size_t k = 0; done && k < scene->part_count; k++) {
        int mirrored = 0;
        int plain = 0;
        for (size_t key = 0; key < (size_t)count; key++) {
            mirrored += work.handedness[key * scene->part_count + k] < 0;
            plain += work.handedness[key * scene->part_count + k] > 0;
        }
        scene->parts[k].mirrored = mirrored > plain;
        scene->parts[k].flips = mirrored > 0 && plain > 0;
    }
    relief_free(work.morphs);
    relief_free(work.scratch);
    relief_free(work.handedness);
    return done;
}
