/* A primitive's attributes and triangles, from accessors or from KHR_draco_mesh_compression. */
#include "draco_plugin.h"
#include "scene.h"

#include "base/report.h"
#include "io/plugins.h"

#include <stdio.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct reader {
    relief_gltf *gltf;
    size_t mesh;
    relief_gltf_primitive *out;
    const json_t *attributes;
    const json_t *compression; /* Draco's extension, or NULL. */
    const relief_draco_plugin *draco;
    relief_draco_mesh decoded;
} reader;

static bool refuse(const reader *in, const char *fault)
{
    return relief_gltf_refuse(in->gltf, "meshes", in->mesh, fault);
}

static bool decode_draco(reader *in)
{
    relief_gltf *gltf = in->gltf;
    const char *failure = NULL;
    in->draco = relief_plugin_load("relief-draco", "RELIEF_DRACO_PLUGIN",
                                   RELIEF_DRACO_PLUGIN_SYMBOL, &failure);
    if (!in->draco)
        return relief_fail(gltf->error, RELIEF_ERROR_UNSUPPORTED,
                           "%s: Draco compression needs the plug-in relief-draco (%s): install "
                           "libdraco-dev and build relief with -DRELIEF_DRACO=ON",
                           gltf->path, failure);
    relief_gltf_bytes packed;
    if (!relief_gltf_view(gltf, relief_gltf_member(in->compression, "bufferView"), &packed))
        return false;
    relief_status status = in->draco->decode(packed.data, packed.size, &in->decoded);
    if (status == RELIEF_ERROR_MEMORY)
        return relief_fail(gltf->error, status, "%s: not enough memory", gltf->path);
    return status == RELIEF_OK || refuse(in, "has damaged Draco data");
}

/* The accessor gives only the type. Its count is from before the encoder, which may split points.
 */
static bool read_draco_attribute(const reader *in, const json_t *accessor, size_t id, size_t width,
                                 relief_gltf_numbers *numbers)
{
    float *values = relief_gltf_allocate(in->gltf, in->decoded.point_count, width * sizeof(float));
    if (!values)
        return false;
    *numbers = (relief_gltf_numbers){values, in->decoded.point_count, width};
    bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    return in->draco->attribute(&in->decoded, id, width, normalized, values) ||
           refuse(in, "names an attribute that its Draco data lacks");
}

/* Leaves `numbers` alone if there is no such attribute. */
static bool read_attribute(const reader *in, const char *name, size_t least_width,
                           size_t most_width, relief_gltf_numbers *numbers)
{
    if (!json_object_get(in->attributes, name))
        return true;
    size_t index = relief_gltf_member(in->attributes, name);
    const json_t *accessor = relief_gltf_item(in->gltf, "accessors", index);
    const json_t *id = json_object_get(json_object_get(in->compression, "attributes"), name);
    size_t width = relief_gltf_accessor_width(accessor);
    bool compressed = in->draco && id && width >= least_width && width <= most_width;
    bool done = compressed
                    ? read_draco_attribute(in, accessor, relief_gltf_whole(id), width, numbers)
                    : relief_gltf_accessor(in->gltf, index, least_width, most_width, numbers);
    return done && (numbers->count == in->out->positions.count ||
                    refuse(in, "has attributes of different lengths"));
}

typedef struct set_name {
    char text[40];
} set_name;

static set_name name_set(const char *semantic, size_t set)
{
    set_name name;
    snprintf(name.text, sizeof name.text, "%s_%zu", semantic, set);
    return name;
}

static bool count_joints(const reader *in, const relief_gltf_influences *set)
{
    for (size_t k = 0; k < 4 * set->joints.count; k++) {
        float joint = set->joints.values[k];
        if (!(set->weights.values[k] > 0))
            continue;
        if (!(joint >= 0 && joint < RELIEF_MAX_MODEL_ITEMS))
            return refuse(in, "has a joint that is no index");
        if ((size_t)joint >= in->out->joint_count)
            in->out->joint_count = (size_t)joint + 1;
    }
    return true;
}

static bool read_influences(const reader *in)
{
    size_t count = 0;
    while (json_object_get(in->attributes, name_set("JOINTS", count).text) &&
           json_object_get(in->attributes, name_set("WEIGHTS", count).text))
        count++;
    relief_gltf_influences *sets = relief_gltf_allocate(in->gltf, count, sizeof *sets);
    bool done = sets != NULL;
    for (size_t k = 0; done && k < count; k++)
        done = read_attribute(in, name_set("JOINTS", k).text, 4, 4, &sets[k].joints) &&
               read_attribute(in, name_set("WEIGHTS", k).text, 4, 4, &sets[k].weights) &&
               count_joints(in, &sets[k]);
    in->out->influences = sets;
    in->out->influence_count = count;
    return done;
}

static bool read_attributes(const reader *in)
{
    relief_gltf_primitive *out = in->out;
    set_name texcoords = name_set("TEXCOORD", relief_gltf_texcoord_set(in->gltf, out->json));
    return read_attribute(in, "POSITION", 3, 3, &out->positions) &&
           read_attribute(in, "NORMAL", 3, 3, &out->normals) &&
           read_attribute(in, "COLOR_0", 3, 4, &out->colors) &&
           read_attribute(in, texcoords.text, 2, 2, &out->texcoords) && read_influences(in);
}

/* Where in the run of vertices a corner of a triangle is. */
static size_t place_in_run(size_t mode, size_t triangle, size_t corner)
{
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == TRIANGLE_STRIP) /* Every second one runs the other way. */
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static bool read_triangles(const reader *in, size_t mode)
{
    relief_gltf_primitive *out = in->out;
    size_t length = out->positions.count;
    const uint32_t *run = NULL;
    if (json_object_get(out->json, "indices")) {
        run = relief_gltf_indices(in->gltf, relief_gltf_member(out->json, "indices"), &length);
        if (!run)
            return false;
    }
    size_t count = mode == TRIANGLES || length < 3 ? length / 3 : length - 2;
    out->triangles = relief_gltf_allocate(in->gltf, count, sizeof(uint32_t[3]));
    if (!out->triangles)
        return false;
    for (size_t k = 0; k < count; k++) {
        uint32_t *corners = out->triangles + 3 * out->triangle_count;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = place_in_run(mode, k, corner);
            corners[corner] = run ? run[place] : (uint32_t)place;
        }
        bool repeats =
            corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
        if (mode == TRIANGLES || !repeats) /* Strips are joined by repeating a vertex. */
            out->triangle_count++;
    }
    return true;
}

static bool read_draco_triangles(const reader *in)
{
    relief_gltf_primitive *out = in->out;
    out->triangle_count = in->decoded.triangle_count;
    out->triangles = relief_gltf_allocate(in->gltf, out->triangle_count, sizeof(uint32_t[3]));
    if (out->triangles)
        in->draco->triangles(&in->decoded, out->triangles);
    return out->triangles != NULL;
}

static bool check_triangles(const reader *in)
{
    for (size_t k = 0; k < 3 * in->out->triangle_count; k++)
        if (in->out->triangles[k] >= in->out->positions.count)
            return refuse(in, "has an index past its last vertex");
    return true;
}

bool relief_gltf_read_primitive(relief_gltf *gltf, size_t mesh, const json_t *json,
                                relief_gltf_primitive *primitive)
{
    *primitive = (relief_gltf_primitive){.json = json};
    reader in = {.gltf = gltf,
                 .mesh = mesh,
                 .out = primitive,
                 .attributes = json_object_get(json, "attributes"),
                 .compression = relief_gltf_extension(json, "KHR_draco_mesh_compression")};
    size_t mode = relief_gltf_member_or(json, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN)
        return refuse(&in, "has an unknown mode");
    if (mode < TRIANGLES || !json_object_get(in.attributes, "POSITION"))
        return true;
    bool done = in.compression
                    ? decode_draco(&in) && read_attributes(&in) && read_draco_triangles(&in)
                    : read_attributes(&in) && read_triangles(&in, mode);
    if (in.draco)
        in.draco->release(&in.decoded);
    return done && check_triangles(&in);
}
