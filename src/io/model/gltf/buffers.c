/* Bytes: URIs, buffers and their views, plain or under EXT_meshopt_compression. */
#include "document.h"

#include "base/memory.h"
#include "io/paths.h"

#include <ctype.h>
#include <meshoptimizer.h>

typedef relief_gltf_bytes bytes;

/* Returns the length. */
static size_t decode_percents(const char *from, uint8_t *to)
{
    size_t length = 0;
    while (*from) {
        bool escape =
            from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
        to[length++] = (uint8_t)(escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += escape ? 3 : 1;
    }
    return length;
}

/* In place. False if it is not base64. */
static bool decode_base64(uint8_t *text, size_t *length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    enum { NO_DIGIT = 64 };
    uint8_t values[UINT8_MAX + 1];
    memset(values, NO_DIGIT, sizeof values);
    for (int k = 0; k < NO_DIGIT; k++)
        values[(uint8_t)digits[k]] = (uint8_t)k;
    size_t count = *length;
    while (count > 0 && text[count - 1] == '=')
        count--;
    *length = 0;
    uint32_t bits = 0;
    for (size_t k = 0, held = 0; k < count; k++) {
        if (values[text[k]] == NO_DIGIT)
            return false;
        bits = bits << 6 | values[text[k]];
        held += 6;
        if (held >= 8) {
            held -= 8;
            text[(*length)++] = (uint8_t)(bits >> held);
        }
    }
    return true;
}

bool relief_gltf_decode_uri(relief_gltf *gltf, const char *uri, const char *list, size_t index,
                            bytes *decoded)
{
    const char *comma = relief_uri_is_data(uri) ? strchr(uri, ',') : NULL;
    const char *text = comma ? comma + 1 : uri;
    uint8_t *copy = relief_gltf_allocate(gltf, strlen(text) + 1, 1);
    if (!copy)
        return false;
    *decoded = (bytes){copy, decode_percents(text, copy)};
    bool base64 = comma && memmem(uri, (size_t)(text - uri), ";base64,", strlen(";base64,"));
    return !base64 || decode_base64(copy, &decoded->size) ||
           relief_gltf_refuse(gltf, list, index, "has damaged base64");
}

static bool stays_in_folder(const char *path)
{
    int depth = path[0] == '/' ? -1 : 0;
    while (*path && depth >= 0) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            depth--;
        else if (length != 1 || path[0] != '.')
            depth++;
        path += length + strspn(path + length, "/");
    }
    return depth >= 0;
}

/* A buffer's bytes become vertices, so it may only be a file in or under the model's folder. */
static bool read_beside(relief_gltf *gltf, const char *uri, const char *name, bytes *buffer)
{
    bool has_scheme = uri[strcspn(uri, ":/")] == ':';
    if (has_scheme || !stays_in_folder(name))
        return relief_fail(gltf->error, RELIEF_ERROR_DATA,
                           "%s: its buffer '%.200s' is not a file in or under its folder",
                           gltf->path, name);
    char *path = relief_path_beside(gltf->path, name, gltf->error);
    bool done = path && relief_gltf_read_file(gltf, path, buffer);
    relief_free(path);
    return done;
}

static bool read_buffer(relief_gltf *gltf, size_t index)
{
    const json_t *buffer = relief_gltf_item(gltf, "buffers", index);
    const char *uri = relief_gltf_text(buffer, "uri");
    bytes found = index == 0 ? gltf->binary_chunk : (bytes){0};
    if (*uri && !relief_gltf_decode_uri(gltf, uri, "buffers", index, &found))
        return false;
    if (*uri && !relief_uri_is_data(uri) &&
        !read_beside(gltf, uri, (const char *)found.data, &found))
        return false;
    size_t length = relief_gltf_member(buffer, "byteLength");
    if (!found.data || length > found.size)
        return relief_gltf_refuse(gltf, "buffers", index, "is shorter than it says");
    gltf->buffers[index] = (bytes){found.data, length};
    return true;
}

/* The stretch of a buffer that `range` gives: view `view` itself, or its extension. */
static bool read_range(relief_gltf *gltf, const json_t *range, size_t view, bytes *stretch)
{
    size_t index = relief_gltf_member(range, "buffer");
    if (!relief_gltf_item(gltf, "buffers", index))
        return relief_gltf_refuse(gltf, "bufferViews", view, "has no buffer");
    if (!gltf->buffers[index].data && !read_buffer(gltf, index))
        return false;
    bytes buffer = gltf->buffers[index];
    size_t offset = relief_gltf_member_or(range, "byteOffset", 0);
    size_t length = relief_gltf_member(range, "byteLength");
    if (offset > buffer.size || length > buffer.size - offset)
        return relief_gltf_refuse(gltf, "bufferViews", view, "reaches outside its buffer");
    *stretch = (bytes){buffer.data + offset, length};
    return true;
}

/* meshoptimizer asserts what the extension demands of strides and counts, so both check first. */
static bool decompress(const char *mode, bytes packed, size_t count, size_t stride, void *out)
{
    bool index_sized = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(out, count, stride, packed.data, packed.size) == 0;
    if (strcmp(mode, "TRIANGLES") == 0 && index_sized && count % 3 == 0)
        return meshopt_decodeIndexBuffer(out, count, stride, packed.data, packed.size) == 0;
    if (strcmp(mode, "INDICES") == 0 && index_sized)
        return meshopt_decodeIndexSequence(out, count, stride, packed.data, packed.size) == 0;
    return false;
}

static bool unfilter(const char *filter, size_t count, size_t stride, void *data)
{
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static bool read_compressed(relief_gltf *gltf, const json_t *compression, size_t view)
{
    enum { WIDEST_STRIDE = 256 };
    static const char damaged[] = "has damaged meshopt data";
    size_t count = relief_gltf_member(compression, "count");
    size_t stride = relief_gltf_member(compression, "byteStride");
    if (count == RELIEF_GLTF_NONE || stride == 0 || stride > WIDEST_STRIDE)
        return relief_gltf_refuse(gltf, "bufferViews", view, damaged);
    bytes packed = {0};
    if (!read_range(gltf, compression, view, &packed))
        return false;
    uint8_t *data = relief_gltf_allocate(gltf, count, stride);
    if (!data)
        return false;
    if (!decompress(relief_gltf_text(compression, "mode"), packed, count, stride, data) ||
        !unfilter(relief_gltf_text(compression, "filter"), count, stride, data))
        return relief_gltf_refuse(gltf, "bufferViews", view, damaged);
    gltf->views[view] = (bytes){data, count * stride};
    return true;
}

bool relief_gltf_view(relief_gltf *gltf, size_t index, bytes *found)
{
    const json_t *view = relief_gltf_item(gltf, "bufferViews", index);
    if (!view)
        return relief_gltf_refuse(gltf, "bufferViews", index, "");
    const json_t *compression = relief_gltf_extension(view, "EXT_meshopt_compression");
    bool done = gltf->views[index].data != NULL;
    if (!done)
        done = compression ? read_compressed(gltf, compression, index)
                           : read_range(gltf, view, index, &gltf->views[index]);
    *found = gltf->views[index];
    return done;
}
