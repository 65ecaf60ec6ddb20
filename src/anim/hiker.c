/* The generated hiker's figure, in a jacket, boots and a hat, with a pack. Each part is a
 * skin over a row of rings, and each ring follows one or two bones. */
#include "hiker.h"

#include <relief/clip.h>

#include "base/memory.h"

#include <string.h>

enum { KEYS = 30 };

typedef enum paint { SKIN, HAIR, JACKET, TROUSERS, BOOTS, DARK, PACK, BEDROLL, HAT, PAINTS } paint;

static const struct {
    const char *name;
    float color[3];
} paints[PAINTS] = {
    {"skin", {0.62F, 0.36F, 0.24F}},    {"hair", {0.07F, 0.035F, 0.018F}},
    {"jacket", {0.62F, 0.07F, 0.035F}}, {"trousers", {0.05F, 0.075F, 0.13F}},
    {"boots", {0.17F, 0.085F, 0.035F}}, {"dark", {0.025F, 0.022F, 0.022F}},
    {"pack", {0.66F, 0.38F, 0.045F}},   {"bedroll", {0.05F, 0.22F, 0.26F}},
    {"hat", {0.5F, 0.39F, 0.23F}},
};

typedef struct ring {
    double x, y, z;      /* Its middle. */
    double width, depth; /* Half of each. */
    paint paint;         /* From here to the next ring. */
    relief_bone_name bone;
    double share; /* That follows `other` instead. */
    relief_bone_name other;
} ring;

typedef enum lie { UPRIGHT, FORWARD, ACROSS } lie; /* Which way a part's rings follow each other. */

typedef struct part {
    const char *name;
    const ring *rings;
    int ring_count, sides;
    lie lie;
    float roundness; /* 1 for ellipses; less is boxier. */
    bool paired;     /* With its mirror image, on the left. */
} part;

#define PELVIS .bone = RELIEF_PELVIS
#define CHEST .bone = RELIEF_CHEST
#define HEAD .bone = RELIEF_HEAD
#define LEG RELIEF_HIP_X
#define ARM RELIEF_SHOULDER_X

static const ring trunk[] = {
    {0, -0.012, 0.815, 0.06, 0.055, TROUSERS, PELVIS},
    {0, -0.016, 0.865, 0.150, 0.098, TROUSERS, PELVIS},
    {0, -0.008, 0.935, 0.168, 0.108, JACKET, PELVIS},
    {0, -0.006, 0.925, 0.186, 0.124, JACKET, PELVIS},
    {0, 0, 1.00, 0.174, 0.118, JACKET, PELVIS, 0.1, RELIEF_CHEST},
    {0, 0.004, 1.10, 0.156, 0.112, JACKET, PELVIS, 0.55, RELIEF_CHEST},
    {0, 0.008, 1.22, 0.166, 0.120, JACKET, CHEST},
    {0, 0.008, 1.33, 0.180, 0.122, JACKET, CHEST},
    {0, 0, 1.42, 0.192, 0.102, JACKET, CHEST},
    {0, -0.006, 1.468, 0.160, 0.078, JACKET, CHEST},
    {0, -0.004, 1.50, 0.074, 0.070, JACKET, CHEST},
    {0, 0, 1.535, 0.068, 0.070, DARK, CHEST},
};

static const ring head[] = {
    {0, 0, 1.50, 0.046, 0.048, SKIN, CHEST},     {0, 0.008, 1.555, 0.047, 0.052, SKIN, HEAD},
    {0, 0.030, 1.562, 0.052, 0.070, SKIN, HEAD}, {0, 0.024, 1.595, 0.068, 0.088, SKIN, HEAD},
    {0, 0.016, 1.640, 0.077, 0.097, SKIN, HEAD}, {0, 0.013, 1.690, 0.079, 0.100, SKIN, HEAD},
    {0, 0.012, 1.730, 0.074, 0.094, SKIN, HEAD},
};

static const ring hair[] = {
    {0, -0.030, 1.598, 0.050, 0.042, HAIR, HEAD},
    {0, -0.022, 1.635, 0.074, 0.066, HAIR, HEAD},
    {0, -0.008, 1.680, 0.084, 0.088, HAIR, HEAD},
    {0, 0.006, 1.725, 0.082, 0.098, HAIR, HEAD},
};

static const ring nose[] = {
    {0, 0.112, 1.628, 0.015, 0.019, SKIN, HEAD},
    {0, 0.113, 1.638, 0.014, 0.021, SKIN, HEAD},
    {0, 0.107, 1.680, 0.006, 0.008, SKIN, HEAD},
};

static const ring eye[] = {
    {0.033, 0.090, 1.673, 0.009, 0.009, DARK, HEAD},
    {0.033, 0.107, 1.673, 0.007, 0.008, DARK, HEAD},
};

static const ring ear[] = {
    {0.077, 0.014, 1.632, 0.005, 0.008, SKIN, HEAD},
    {0.083, 0.008, 1.662, 0.008, 0.016, SKIN, HEAD},
    {0.083, 0.007, 1.680, 0.005, 0.009, SKIN, HEAD},
};

static const ring hat[] = {
    {0, 0.010, 1.715, 0.084, 0.102, HAT, HEAD}, {0, 0.016, 1.703, 0.148, 0.170, HAT, HEAD},
    {0, 0.016, 1.711, 0.148, 0.170, HAT, HEAD}, {0, 0.010, 1.728, 0.089, 0.107, BOOTS, HEAD},
    {0, 0.010, 1.750, 0.086, 0.104, HAT, HEAD}, {0, 0.010, 1.792, 0.076, 0.093, HAT, HEAD},
    {0, 0.010, 1.807, 0.050, 0.066, HAT, HEAD},
};

static const ring leg[] = {
    {LEG, 0, 0.075, 0.043, 0.056, BOOTS, .bone = RELIEF_FOOT},
    {LEG, 0, 0.125, 0.043, 0.051, BOOTS, RELIEF_SHIN, 0.4, RELIEF_FOOT},
    {LEG, 0, 0.185, 0.046, 0.051, TROUSERS, .bone = RELIEF_SHIN},
    {LEG, 0, 0.180, 0.053, 0.058, TROUSERS, .bone = RELIEF_SHIN},
    {LEG, -0.004, 0.27, 0.053, 0.059, TROUSERS, .bone = RELIEF_SHIN},
    {LEG, -0.010, 0.39, 0.061, 0.069, TROUSERS, .bone = RELIEF_SHIN},
    {LEG, -0.002, 0.465, 0.059, 0.064, TROUSERS, RELIEF_SHIN, 0.1, RELIEF_THIGH},
    {LEG, 0.004, RELIEF_KNEE_Z, 0.061, 0.067, TROUSERS, RELIEF_SHIN, 0.5, RELIEF_THIGH},
    {LEG, 0.004, 0.56, 0.064, 0.069, TROUSERS, RELIEF_SHIN, 0.9, RELIEF_THIGH},
    {LEG, 0.006, 0.71, 0.082, 0.090, TROUSERS, .bone = RELIEF_THIGH},
    {LEG, 0, 0.84, 0.090, 0.100, TROUSERS, RELIEF_THIGH, 0.15, RELIEF_PELVIS},
    {LEG - 0.008, -0.005, 0.95, 0.082, 0.094, TROUSERS, RELIEF_THIGH, 0.8, RELIEF_PELVIS},
};

static const ring boot[] = {
    {LEG, -0.068, 0.055, 0.028, 0.040, BOOTS, .bone = RELIEF_FOOT},
    {LEG, -0.040, 0.062, 0.043, 0.050, BOOTS, .bone = RELIEF_FOOT},
    {LEG, 0.040, 0.066, 0.046, 0.054, BOOTS, .bone = RELIEF_FOOT},
    {LEG, RELIEF_BALL_Y, 0.044, 0.051, 0.032, BOOTS, RELIEF_FOOT, 0.5, RELIEF_TOES},
    {LEG, 0.188, 0.039, 0.043, 0.027, BOOTS, .bone = RELIEF_TOES},
    {LEG, 0.210, 0.031, 0.025, 0.017, BOOTS, .bone = RELIEF_TOES},
};

static const ring sole[] = {
    {LEG, RELIEF_HEEL_Y, 0.013, 0.040, 0.013, DARK, .bone = RELIEF_FOOT},
    {LEG, RELIEF_BALL_Y, 0.011, 0.054, 0.011, DARK, RELIEF_FOOT, 0.5, RELIEF_TOES},
    {LEG, 0.190, 0.011, 0.046, 0.011, DARK, .bone = RELIEF_TOES},
    {LEG, 0.214, 0.013, 0.027, 0.009, DARK, .bone = RELIEF_TOES},
};

static const ring arm[] = {
    {ARM - 0.010, 0.004, 0.745, 0.010, 0.020, SKIN, .bone = RELIEF_FOREARM},
    {ARM + 0.002, 0.004, 0.775, 0.020, 0.038, SKIN, .bone = RELIEF_FOREARM},
    {ARM + 0.002, 0.004, 0.835, 0.022, 0.042, SKIN, .bone = RELIEF_FOREARM},
    {ARM, 0, 0.885, 0.021, 0.027, DARK, .bone = RELIEF_FOREARM},
    {ARM, 0, 0.885, 0.033, 0.037, DARK, .bone = RELIEF_FOREARM},
    {ARM, 0, 0.91, 0.035, 0.039, JACKET, .bone = RELIEF_FOREARM},
    {ARM, 0, 1.00, 0.044, 0.047, JACKET, .bone = RELIEF_FOREARM},
    {ARM, 0, 1.095, 0.048, 0.051, JACKET, RELIEF_FOREARM, 0.1, RELIEF_UPPER_ARM},
    {ARM, -0.002, RELIEF_ELBOW_Z, 0.048, 0.053, JACKET, RELIEF_FOREARM, 0.5, RELIEF_UPPER_ARM},
    {ARM, 0, 1.19, 0.050, 0.054, JACKET, RELIEF_FOREARM, 0.9, RELIEF_UPPER_ARM},
    {ARM - 0.002, 0, 1.33, 0.056, 0.063, JACKET, .bone = RELIEF_UPPER_ARM},
    {ARM - 0.008, 0, 1.41, 0.058, 0.066, JACKET, RELIEF_UPPER_ARM, 0.2, RELIEF_CHEST},
    {ARM - 0.024, -0.002, 1.452, 0.050, 0.054, JACKET, RELIEF_UPPER_ARM, 0.6, RELIEF_CHEST},
    {ARM - 0.045, -0.004, 1.470, 0.030, 0.032, JACKET, CHEST},
};

static const ring thumb[] = {
    {ARM - 0.014, 0.052, 0.795, 0.008, 0.009, SKIN, .bone = RELIEF_FOREARM},
    {ARM - 0.008, 0.042, 0.835, 0.012, 0.014, SKIN, .bone = RELIEF_FOREARM},
    {ARM - 0.002, 0.018, 0.872, 0.013, 0.014, SKIN, .bone = RELIEF_FOREARM},
};

static const ring pack[] = {
    {0, -0.175, 1.065, 0.105, 0.055, PACK, CHEST}, {0, -0.190, 1.10, 0.142, 0.085, PACK, CHEST},
    {0, -0.198, 1.24, 0.148, 0.094, PACK, CHEST},  {0, -0.185, 1.385, 0.136, 0.086, BOOTS, CHEST},
    {0, -0.187, 1.38, 0.143, 0.094, BOOTS, CHEST}, {0, -0.175, 1.45, 0.132, 0.086, BOOTS, CHEST},
    {0, -0.165, 1.48, 0.095, 0.055, BOOTS, CHEST},
};

static const ring pocket[] = {
    {0, -0.310, 1.20, 0.070, 0.058, PACK, CHEST},
    {0, -0.270, 1.20, 0.092, 0.078, PACK, CHEST},
};

static const ring bedroll[] = {
    {-0.20, -0.195, 1.015, 0.058, 0.058, BEDROLL, CHEST},
    {-0.11, -0.195, 1.015, 0.060, 0.060, DARK, CHEST},
    {-0.085, -0.195, 1.015, 0.060, 0.060, BEDROLL, CHEST},
    {0.085, -0.195, 1.015, 0.060, 0.060, DARK, CHEST},
    {0.11, -0.195, 1.015, 0.060, 0.060, BEDROLL, CHEST},
    {0.20, -0.195, 1.015, 0.058, 0.058, BEDROLL, CHEST},
};

/* Slices through the trunk a little larger than it, so that only their rim shows. */
static const ring strap[] = {
    {0.138, 0.030, 1.16, 0.020, 0.040, DARK, CHEST},
    {0.114, 0.006, 1.24, 0.023, 0.112, DARK, CHEST},
    {0.104, 0.004, 1.33, 0.024, 0.124, DARK, CHEST},
    {0.102, -0.006, 1.42, 0.024, 0.112, DARK, CHEST},
    {0.102, -0.016, 1.472, 0.024, 0.092, DARK, CHEST},
    {0.102, -0.016, 1.498, 0.022, 0.046, DARK, CHEST},
};

#define PART(rings) #rings, rings, RELIEF_COUNT_OF(rings)

static const part parts[] = {
    {PART(trunk), 16, UPRIGHT, 0.85F, false}, {PART(head), 14, UPRIGHT, 0.95F, false},
    {PART(hair), 12, UPRIGHT, 0.9F, false},   {PART(nose), 8, UPRIGHT, 1, false},
    {PART(eye), 8, FORWARD, 1, true},         {PART(ear), 8, UPRIGHT, 1, true},
    {PART(hat), 16, UPRIGHT, 1, false},       {PART(leg), 12, UPRIGHT, 1, true},
    {PART(boot), 12, FORWARD, 0.7F, true},    {PART(sole), 8, FORWARD, 0.2F, true},
    {PART(arm), 10, UPRIGHT, 1, true},        {PART(thumb), 8, UPRIGHT, 1, true},
    {PART(pack), 16, UPRIGHT, 0.55F, false},  {PART(pocket), 12, FORWARD, 0.45F, false},
    {PART(bedroll), 12, ACROSS, 1, false},    {PART(strap), 8, UPRIGHT, 0.2F, true},
};

/* Pushes a coordinate on the unit circle out toward the square around it. Rounding first keeps what
 * is all but zero at zero. */
static double bulge(double coordinate, double roundness)
{
    return copysign(pow(round(fabs(coordinate) * 1e6) / 1e6, roundness), coordinate);
}

static relief_vec3 ring_point(const part *shape, const ring *each, int side)
{
    double angle = 2 * RELIEF_PI * side / shape->sides;
    double a = each->width * bulge(cos(angle), shape->roundness);
    double b = each->depth * bulge(sin(angle), shape->roundness);
    relief_vec3 offset = shape->lie == UPRIGHT   ? relief_vec3_make(a, b, 0)
                         : shape->lie == FORWARD ? relief_vec3_make(a, 0, -b)
                                                 : relief_vec3_make(0, a, b);
    return relief_vec3_add(relief_vec3_make(each->x, each->y, each->z), offset);
}

static const relief_bone *bone_on(const relief_bone *bones, relief_bone_name name, int left)
{
    return &bones[name + (left && name >= RELIEF_THIGH ? RELIEF_LIMB_BONES : 0)];
}

/* The skeleton at each key, and then standing. */
typedef struct skeletons {
    relief_bone at[KEYS + 1][RELIEF_BONES];
} skeletons;

/* Writes one vertex of every pose, with y up and facing +z. */
static void skin_vertex(const skeletons *all, const ring *each, int left, relief_vec3 point,
                        float *poses, size_t vertex_count)
{
    point.x *= left ? -1 : 1;
    for (size_t key = 0; key <= KEYS; key++) {
        relief_vec3 own = relief_bone_move(bone_on(all->at[key], each->bone, left), point);
        relief_vec3 other = relief_bone_move(bone_on(all->at[key], each->other, left), point);
        relief_vec3 moved = relief_vec3_mix(own, other, each->share);
        relief_point_set(poses, key * vertex_count, relief_vec3_make(-moved.x, moved.z, moved.y));
    }
}

static void skin(const skeletons *all, float *poses, size_t vertex_count)
{
    for (const part *shape = parts; shape < parts + RELIEF_COUNT_OF(parts); shape++) {
        for (int left = 0; left <= shape->paired; left++) {
            for (int k = 0; k < shape->ring_count * shape->sides; k++, poses += 3) {
                const ring *each = &shape->rings[k / shape->sides];
                int side = k % shape->sides;
                skin_vertex(all, each, left, ring_point(shape, each, left ? -side : side), poses,
                            vertex_count);
            }
        }
    }
}

static void add_face(relief_model *model, paint material, int corner_count)
{
    model->faces[model->face_count++] =
        (relief_face){(uint32_t)model->corner_count, (uint32_t)corner_count, material,
                      (int32_t)model->objects.count - 1};
}

static void add_corner(relief_model *model, const part *shape, int ring_index, int side)
{
    int32_t position =
        (int32_t)model->position_count + ring_index * shape->sides + side % shape->sides;
    model->corners[model->corner_count++] = (relief_corner){position, -1, -1};
}

static void add_part(relief_model *model, const part *shape)
{
    int last = shape->ring_count - 1;
    for (int k = 0; k < last; k++) {
        for (int side = 0; side < shape->sides; side++) {
            add_face(model, shape->rings[k].paint, 4);
            add_corner(model, shape, k, side);
            add_corner(model, shape, k, side + 1);
            add_corner(model, shape, k + 1, side + 1);
            add_corner(model, shape, k + 1, side);
        }
    }
    add_face(model, shape->rings[0].paint, shape->sides);
    for (int side = shape->sides; side > 0; side--)
        add_corner(model, shape, 0, side);
    add_face(model, shape->rings[last].paint, shape->sides);
    for (int side = 0; side < shape->sides; side++)
        add_corner(model, shape, last, side);
    model->position_count += (size_t)shape->ring_count * (size_t)shape->sides;
}

static bool build_model(relief_model *model, const relief_job *job, relief_error *error)
{
    size_t vertices = 0;
    for (size_t k = 0; k < RELIEF_COUNT_OF(parts); k++)
        vertices +=
            (size_t)(parts[k].paired + 1) * (size_t)parts[k].ring_count * (size_t)parts[k].sides;
    model->positions = relief_job_allocate(job, vertices, 3 * sizeof(float), error);
    model->corners = relief_job_allocate(job, vertices, 4 * sizeof(relief_corner), error);
    model->faces = relief_job_allocate(job, vertices, sizeof(relief_face), error);
    model->materials = relief_job_allocate(job, PAINTS, sizeof *model->materials, error);
    bool done = model->positions && model->corners && model->faces && model->materials;
    for (int k = 0; done && k < PAINTS; k++) {
        relief_model_material *material = &model->materials[model->material_count++];
        *material = relief_model_material_defaults();
        for (int channel = 0; channel < 3; channel++)
            material->color[channel] = paints[k].color[channel];
        material->name = relief_format(error, "%s", paints[k].name);
        done = material->name != NULL;
    }
    for (size_t k = 0; done && k < RELIEF_COUNT_OF(parts); k++) {
        done = relief_lines_add(&model->objects, error, "%s", parts[k].name);
        for (int left = 0; left <= parts[k].paired; left++)
            add_part(model, &parts[k]);
    }
    return done;
}

relief_clip *relief_clip_walker(const relief_clip_options *options, const relief_job *job,
                                relief_error *error)
{
    relief_model *model = relief_job_allocate_zeroed(job, 1, sizeof *model, error);
    float *poses =
        model && build_model(model, job, error)
            ? relief_job_allocate(job, (KEYS + 1) * model->position_count, 3 * sizeof(float), error)
            : NULL;
    if (!poses) {
        relief_model_destroy(model);
        return NULL;
    }
    size_t size = 3 * model->position_count;
    double times[KEYS];
    skeletons all;
    for (int key = 0; key < KEYS; key++) {
        times[key] = RELIEF_HIKER_SECONDS * key / KEYS;
        relief_gait_walk((double)key / KEYS, all.at[key]);
    }
    relief_gait_stand(all.at[KEYS]);
    skin(&all, poses, model->position_count);
    memcpy(model->positions, poses + KEYS * size, size * sizeof(float));

    relief_clip_options chosen = options ? *options : relief_clip_defaults();
    chosen.axes = RELIEF_Y_UP;
    relief_keys keys = {
        .count = KEYS, .times = times, .positions = poses, .rest = poses + KEYS * size};
    relief_clip *clip = relief_clip_adopt(model, &keys, &chosen, job, error);
    relief_free(poses);
    return clip;
}
