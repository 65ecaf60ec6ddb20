/* A glTF 2.0 file: its JSON, and the bytes and numbers that this refers to. Each is read when it is
 * first asked for, and checked then. */
#ifndef RELIEF_IO_MODEL_GLTF_DOCUMENT_H
#define RELIEF_IO_MODEL_GLTF_DOCUMENT_H

#include "io/model/parts.h"

#include <jansson.h>
#include <string.h>

#define RELIEF_GLTF_NONE SIZE_MAX

typedef struct relief_gltf_bytes {
    const uint8_t *data;
    size_t size;
} relief_gltf_bytes;

/* An accessor's elements, each of `width` floats. */
typedef struct relief_gltf_numbers {
    const float *values;
    size_t count, width;
} relief_gltf_numbers;

typedef struct relief_gltf {
    const char *path;
    json_t *root;
    relief_gltf_bytes binary_chunk;
    relief_gltf_bytes *buffers, *views; /* Zero until read, like the accessors. */
    relief_gltf_numbers *accessors;
    void **blocks; /* All memory that it owns. */
    size_t block_count, block_capacity;
    size_t allowance;    /* Bytes that it may still take. */
    relief_lines *files; /* Gets each file that is read. */
    const relief_job *job;
    relief_error *error;
} relief_gltf;

/* Start with `path`, `files`, `job` and `error` set and the rest zero. Close it also on failure. */
bool relief_gltf_open(relief_gltf *gltf);
void relief_gltf_close(relief_gltf *gltf);

/* Zeroed memory that lasts until the file is closed. */
void *relief_gltf_allocate(relief_gltf *gltf, size_t count, size_t item_size);

/* A whole file, which lasts as long. */
bool relief_gltf_read_file(relief_gltf *gltf, const char *path, relief_gltf_bytes *bytes);

/* Fails with "PATH: not valid glTF: LIST[INDEX] FAULT". */
bool relief_gltf_refuse(const relief_gltf *gltf, const char *list, size_t index, const char *fault);

/* A count, size or index. RELIEF_GLTF_NONE if it is missing or is not a whole number from 0 up. */
size_t relief_gltf_whole(const json_t *number);

static inline size_t relief_gltf_member(const json_t *object, const char *key)
{
    return relief_gltf_whole(json_object_get(object, key));
}

static inline size_t relief_gltf_member_or(const json_t *object, const char *key, size_t missing)
{
    return json_object_get(object, key) ? relief_gltf_member(object, key) : missing;
}

/* The member's text, or "". */
static inline const char *relief_gltf_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Overwrites the values for which the member, an array, has numbers. */
void relief_gltf_vector(const json_t *object, const char *key, double *values, size_t count);

static inline size_t relief_gltf_count(const relief_gltf *gltf, const char *list)
{
    return json_array_size(json_object_get(gltf->root, list));
}

/* An item of one of the top lists, or NULL. */
static inline const json_t *relief_gltf_item(const relief_gltf *gltf, const char *list,
                                             size_t index)
{
    return json_array_get(json_object_get(gltf->root, list), index);
}

static inline const json_t *relief_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* buffers.c */

static inline bool relief_uri_is_data(const char *uri)
{
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

/* The content of a data URI, or any other as a path that ends with a NUL. It belongs to item
 * `index` of `list`. */
bool relief_gltf_decode_uri(relief_gltf *gltf, const char *uri, const char *list, size_t index,
                            relief_gltf_bytes *decoded);

/* A buffer view's bytes, uncompressed. */
bool relief_gltf_view(relief_gltf *gltf, size_t index, relief_gltf_bytes *bytes);

/* accessors.c */

/* Floats in an element of the accessor: 0 for a type that a mesh or an animation cannot have. */
size_t relief_gltf_accessor_width(const json_t *accessor);

/* The accessor must have from `least_width` to `most_width` numbers in an element. */
bool relief_gltf_accessor(relief_gltf *gltf, size_t index, size_t least_width, size_t most_width,
                          relief_gltf_numbers *numbers);

/* An accessor of unsigned scalars. NULL on failure. */
uint32_t *relief_gltf_indices(relief_gltf *gltf, size_t index, size_t *count);

#endif
