/* Binary glTF 2.0: one mesh, one material and its picture. */
#include "io/export/mesh_file.h"

#include "base/memory.h"

#include <jansson.h>
#include <math.h>

/* The specification's constants. */
enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };
static const int wraps[] = {
    [RELIEF_WRAP_REPEAT] = 10497, [RELIEF_WRAP_CLAMP] = 33071, [RELIEF_WRAP_MIRROR] = 33648};
#define UNLIT "KHR_materials_unlit"

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MOST_VIEWS = 5 };

typedef struct document {
    const relief_mesh_file *file;
    json_t *root, *attributes, *accessors, *views;
    relief_records runs[MOST_VIEWS]; /* One a view. Their records are all of full size. */
    size_t run_count;
    size_t bytes;
    bool failed; /* For lack of memory. */
} document;

/* glTF is always in metres, and a solid's positions are millimetres. */
static void point_in_metres(const relief_mesh_file *file, const float *points, size_t index,
                            float point[3])
{
    relief_mesh_file_vector(file, points, index, point);
    for (int k = 0; file->mesh->solid && k < 3; k++)
        point[k] /= 1000;
}

static char *put_positions(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh_file *file = context;
    for (size_t vertex = first; vertex < end; vertex++) {
        float point[3];
        point_in_metres(file, file->mesh->positions, vertex, point);
        to = mempcpy(to, point, sizeof point);
    }
    return to;
}

static char *put_texcoords(const void *context, size_t first, size_t end, char *to)
{
    for (size_t vertex = first; vertex < end; vertex++) {
        float uv[2];
        relief_mesh_file_texcoord(context, vertex, uv);
        to = mempcpy(to, uv, sizeof uv);
    }
    return to;
}

static char *put_long_indices(const void *context, size_t first, size_t end, char *to)
{
    const uint32_t *indices = ((const relief_mesh_file *)context)->mesh->indices;
    return mempcpy(to, indices + first, (end - first) * sizeof *indices);
}

static char *put_short_indices(const void *context, size_t first, size_t end, char *to)
{
    const uint32_t *indices = ((const relief_mesh_file *)context)->mesh->indices;
    for (size_t k = first; k < end; k++)
        to = mempcpy(to, &(uint16_t){(uint16_t)indices[k]}, sizeof(uint16_t));
    return to;
}

static char *put_picture(const void *context, size_t first, size_t end, char *to)
{
    const char *bytes = ((const relief_mesh_file *)context)->texture.bytes;
    return mempcpy(to, bytes + first, end - first);
}

/* These two take the value, which is NULL if it could not be made. */
static void set(document *glb, json_t *object, const char *key, json_t *value)
{
    glb->failed |= json_object_set_new(object, key, value) != 0;
}

static void append(document *glb, json_t *array, json_t *value)
{
    glb->failed |= json_array_append_new(array, value) != 0;
}

/* Views come in falling order of alignment, so none needs padding. Returns the view's index. */
static int add_view(document *glb, relief_records run, int target)
{
    size_t bytes = run.count * run.most_bytes;
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)glb->bytes,
                             "byteLength", (json_int_t)bytes);
    if (target)
        set(glb, view, "target", json_integer(target));
    append(glb, glb->views, view);
    glb->bytes += bytes;
    glb->runs[glb->run_count] = run;
    return (int)glb->run_count++;
}

/* An accessor has the index of its view. */
static int add_accessor(document *glb, relief_records run, int target, int component,
                        const char *type)
{
    int view = add_view(glb, run, target);
    append(glb, glb->accessors,
           json_pack("{sisisIss}", "bufferView", view, "componentType", component, "count",
                     (json_int_t)run.count, "type", type));
    return view;
}

static void add_attribute(document *glb, const char *name, size_t floats, relief_records_fn *format)
{
    relief_records run = {glb->file->mesh->vertex_count, floats * sizeof(float), format};
    set(glb, glb->attributes, name,
        json_integer(add_accessor(glb, run, ARRAY_BUFFER, FLOAT, floats == 3 ? "VEC3" : "VEC2")));
}

static void add_bounds(document *glb)
{
    float a[3], b[3];
    point_in_metres(glb->file, glb->file->mesh->min, 0, a);
    point_in_metres(glb->file, glb->file->mesh->max, 0, b);
    json_t *positions = json_array_get(glb->accessors, 0);
    set(glb, positions, "min",
        json_pack("[fff]", fminf(a[0], b[0]), fminf(a[1], b[1]), fminf(a[2], b[2])));
    set(glb, positions, "max",
        json_pack("[fff]", fmaxf(a[0], b[0]), fmaxf(a[1], b[1]), fmaxf(a[2], b[2])));
}

static void add_mesh(document *glb)
{
    const relief_mesh *mesh = glb->file->mesh;
    add_attribute(glb, "POSITION", 3, put_positions);
    add_bounds(glb);
    if (mesh->normals)
        add_attribute(glb, "NORMAL", 3, relief_mesh_file_put_normals);
    if (mesh->texcoords)
        add_attribute(glb, "TEXCOORD_0", 2, put_texcoords);
    bool wide = mesh->vertex_count > RELIEF_CHUNK_MAX_VERTICES;
    relief_records run = {3 * mesh->triangle_count, wide ? sizeof(uint32_t) : sizeof(uint16_t),
                          wide ? put_long_indices : put_short_indices};
    int indices = add_accessor(glb, run, ELEMENT_ARRAY_BUFFER, wide ? UNSIGNED_INT : UNSIGNED_SHORT,
                               "SCALAR");
    set(glb, glb->root, "meshes",
        json_pack("[{sss[{sOsisi}]}]", "name", "terrain", "primitives", "attributes",
                  glb->attributes, "indices", indices, "material", 0));
}

static void add_material(document *glb)
{
    const relief_mesh_texture *texture = &glb->file->texture;
    json_t *surface = json_pack("{sisi}", "metallicFactor", 0, "roughnessFactor", 1);
    json_t *material = json_pack("{ss}", "name", "terrain");
    if (texture->bytes) {
        int view = add_view(glb, (relief_records){texture->size, 1, put_picture}, 0);
        set(glb, glb->root, "images",
            json_pack("[{siss}]", "bufferView", view, "mimeType",
                      texture->jpeg ? "image/jpeg" : "image/png"));
        set(glb, glb->root, "samplers",
            json_pack("[{sisisisi}]", "magFilter",
                      texture->filter == RELIEF_FILTER_NEAREST ? NEAREST : LINEAR, "minFilter",
                      LINEAR_MIPMAP_LINEAR, "wrapS", wraps[texture->wrap], "wrapT",
                      wraps[texture->wrap]));
        set(glb, glb->root, "textures", json_pack("[{sisi}]", "source", 0, "sampler", 0));
        set(glb, surface, "baseColorTexture", json_pack("{si}", "index", 0));
    }
    if (texture->lit) {
        set(glb, glb->root, "extensionsUsed", json_pack("[s]", UNLIT));
        set(glb, material, "extensions", json_pack("{s{}}", UNLIT));
    }
    set(glb, material, "pbrMetallicRoughness", surface);
    set(glb, glb->root, "materials", json_pack("[o]", material));
}

static json_t *describe(document *glb)
{
    const relief_mesh *mesh = glb->file->mesh;
    json_t *facts = json_pack("{sisssf}", "version", RELIEF_MESH_METADATA_VERSION, "units", "m",
                              "max_error", mesh->error);
    if (mesh->solid) {
        set(glb, facts, "print_scale", json_real(mesh->print_scale));
        set(glb, facts, "datum", json_real(mesh->datum));
    }
    if (mesh->place.step_x > 0)
        set(glb, facts, "origin", json_pack("[ff]", mesh->place.x, mesh->place.y));
    if (glb->file->crs)
        set(glb, facts, "crs", json_string(glb->file->crs));
    return facts;
}

/* The caller frees the text. */
static char *make_json(document *glb)
{
    glb->root = json_pack("{sis[{s[i]}]s[{sssi}]}", "scene", 0, "scenes", "nodes", 0, "nodes",
                          "name", "terrain", "mesh", 0);
    glb->attributes = json_object();
    glb->accessors = json_array();
    glb->views = json_array();
    set(glb, glb->root, "asset",
        json_pack("{ssss+s{so}}", "version", "2.0", "generator", "relief ", relief_version(),
                  "extras", "relief", describe(glb)));
    add_mesh(glb);
    add_material(glb);
    set(glb, glb->root, "accessors", glb->accessors);
    set(glb, glb->root, "bufferViews", glb->views);
    set(glb, glb->root, "buffers", json_pack("[{sI}]", "byteLength", (json_int_t)glb->bytes));
    char *text = glb->failed ? NULL : json_dumps(glb->root, JSON_COMPACT);
    json_decref(glb->attributes);
    json_decref(glb->root);
    return text;
}

static size_t padding(size_t bytes)
{
    return -bytes & 3;
}

bool relief_glb_write(relief_mesh_file *file, relief_error *error)
{
    document glb = {.file = file};
    char *json = make_json(&glb);
    if (!json)
        return relief_fail_memory(error);
    size_t json_bytes = strlen(json) + padding(strlen(json));
    size_t binary_bytes = glb.bytes + padding(glb.bytes);
    size_t total = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json_bytes + binary_bytes;
    FILE *stream = file->outputs->stream;
    uint32_t header[] = {MAGIC, 2, (uint32_t)total, (uint32_t)json_bytes, JSON_CHUNK};
    fwrite(header, sizeof header, 1, stream);
    fprintf(stream, "%-*s", (int)json_bytes, json);
    free(json); /* C heap: from Jansson. */
    if (total > UINT32_MAX)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%s: a GLB holds at most 4 GB; use fewer triangles, or .ply",
                           file->outputs->path);
    fwrite((uint32_t[]){(uint32_t)binary_bytes, BINARY_CHUNK}, CHUNK_HEADER_BYTES, 1, stream);
    bool done =
        relief_records_write(file->outputs, glb.runs, glb.run_count, file, file->job, error);
    fwrite("\0\0", 1, padding(glb.bytes), stream);
    return done;
}
