/* Numbers: an accessor's elements as floats or indices, however they are stored. */
#include "document.h"

#include "base/memory.h"

#include <endian.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct elements {
    const uint8_t *data;
    size_t count, stride;
    size_t width, component_type;
} elements;

/* 0 for no type of glTF's. */
static size_t component_size(size_t type)
{
    if (type == BYTE || type == UNSIGNED_BYTE)
        return 1;
    if (type == SHORT || type == UNSIGNED_SHORT)
        return 2;
    return type == UNSIGNED_INT || type == FLOAT ? 4 : 0;
}

static size_t element_size(const elements *list)
{
    return list->width * component_size(list->component_type);
}

static bool is_unsigned(size_t type)
{
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
}

static uint32_t component_bits(const elements *list, size_t element, size_t component)
{
    size_t size = component_size(list->component_type);
    const uint8_t *at = list->data + element * list->stride + component * size;
    if (size < sizeof(uint32_t))
        return size == 1 ? at[0] : at[0] + 256U * at[1];
    uint32_t bits = 0;
    memcpy(&bits, at, sizeof bits);
    return le32toh(bits);
}

static float to_float(uint32_t bits, size_t type, bool normalized)
{
    float value = 0;
    switch (type) {
    case BYTE:
        return normalized ? fmaxf((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case SHORT:
        return normalized ? fmaxf((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    case UNSIGNED_BYTE:
        return normalized ? (float)bits / UINT8_MAX : (float)bits;
    case UNSIGNED_SHORT:
        return normalized ? (float)bits / UINT16_MAX : (float)bits;
    case UNSIGNED_INT:
        return (float)bits;
    default:
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

size_t relief_gltf_accessor_width(const json_t *accessor)
{
    static const struct {
        const char *type;
        size_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (size_t k = 0; k < RELIEF_COUNT_OF(types); k++)
        if (strcmp(relief_gltf_text(accessor, "type"), types[k].type) == 0)
            return types[k].width;
    return 0;
}

/* Finds the list's data in the view that `user` names: accessor `index`, or a sparse part of it.
 * The last element needs no padding after it. */
static bool locate(relief_gltf *gltf, const json_t *user, size_t index, elements *list)
{
    size_t view_index = relief_gltf_member(user, "bufferView");
    relief_gltf_bytes view;
    if (!relief_gltf_view(gltf, view_index, &view))
        return false;
    size_t size = element_size(list);
    size_t offset = relief_gltf_member_or(user, "byteOffset", 0);
    size_t stride =
        relief_gltf_member_or(relief_gltf_item(gltf, "bufferViews", view_index), "byteStride", 0);
    list->stride = stride > size ? stride : size;
    if (offset > view.size || size > view.size - offset ||
        list->count - 1 > (view.size - offset - size) / list->stride) {
        relief_gltf_refuse(gltf, "accessors", index, "reaches outside its buffer view");
        return false;
    }
    list->data = view.data + offset;
    return true;
}

static bool apply_sparse(relief_gltf *gltf, const json_t *sparse, size_t index,
                         const elements *list, uint8_t *dense)
{
    const json_t *where = json_object_get(sparse, "indices");
    elements places = {.count = relief_gltf_member(sparse, "count"),
                       .width = 1,
                       .component_type = relief_gltf_member(where, "componentType")};
    elements values = *list;
    values.count = places.count;
    if (places.count == 0)
        return true;
    if (!is_unsigned(places.component_type))
        return relief_gltf_refuse(gltf, "accessors", index, "has sparse indices of a wrong type");
    if (!locate(gltf, where, index, &places) ||
        !locate(gltf, json_object_get(sparse, "values"), index, &values))
        return false;
    size_t size = element_size(list);
    for (size_t k = 0; k < places.count; k++) {
        size_t place = component_bits(&places, k, 0);
        if (place >= list->count)
            return relief_gltf_refuse(gltf, "accessors", index, "has a sparse index past its end");
        memcpy(dense + place * size, values.data + k * values.stride, size);
    }
    return true;
}

/* Those of an accessor with no view are zeros, before any sparse values replace them. */
static bool find_elements(relief_gltf *gltf, size_t index, elements *list)
{
    const json_t *accessor = relief_gltf_item(gltf, "accessors", index);
    *list = (elements){.count = relief_gltf_member(accessor, "count"),
                       .width = relief_gltf_accessor_width(accessor),
                       .component_type = relief_gltf_member(accessor, "componentType")};
    size_t size = element_size(list);
    if (size == 0 || list->count == 0 || list->count > RELIEF_MAX_MODEL_ITEMS) {
        relief_gltf_refuse(gltf, "accessors", index, "is empty, too long or of no type");
        return false;
    }
    if (json_object_get(accessor, "bufferView") && !locate(gltf, accessor, index, list))
        return false;
    const json_t *sparse = json_object_get(accessor, "sparse");
    if (list->data && !sparse)
        return true;
    uint8_t *dense = relief_gltf_allocate(gltf, list->count, size);
    if (!dense)
        return false;
    for (size_t k = 0; list->data && k < list->count; k++)
        memcpy(dense + k * size, list->data + k * list->stride, size);
    list->data = dense;
    list->stride = size;
    return !sparse || apply_sparse(gltf, sparse, index, list, dense);
}

static bool read_floats(relief_gltf *gltf, size_t index, bool normalized)
{
    elements list;
    if (!find_elements(gltf, index, &list))
        return false;
    float *values = relief_gltf_allocate(gltf, list.count, list.width * sizeof(float));
    if (!values)
        return false;
    for (size_t k = 0; k < list.count; k++)
        for (size_t c = 0; c < list.width; c++)
            values[k * list.width + c] =
                to_float(component_bits(&list, k, c), list.component_type, normalized);
    gltf->accessors[index] = (relief_gltf_numbers){values, list.count, list.width};
    return true;
}

bool relief_gltf_accessor(relief_gltf *gltf, size_t index, size_t least_width, size_t most_width,
                          relief_gltf_numbers *numbers)
{
    const json_t *accessor = relief_gltf_item(gltf, "accessors", index);
    size_t width = relief_gltf_accessor_width(accessor);
    if (width < least_width || width > most_width)
        return relief_gltf_refuse(gltf, "accessors", index, "is of the wrong type for its use");
    if (!gltf->accessors[index].values &&
        !read_floats(gltf, index, json_is_true(json_object_get(accessor, "normalized"))))
        return false;
    *numbers = gltf->accessors[index];
    return true;
}

uint32_t *relief_gltf_indices(relief_gltf *gltf, size_t index, size_t *count)
{
    elements list;
    if (!find_elements(gltf, index, &list))
        return NULL;
    if (list.width != 1 || !is_unsigned(list.component_type)) {
        relief_gltf_refuse(gltf, "accessors", index, "is of the wrong type for indices");
        return NULL;
    }
    uint32_t *indices = relief_gltf_allocate(gltf, list.count, sizeof *indices);
    for (size_t k = 0; indices && k < list.count; k++)
        indices[k] = component_bits(&list, k, 0);
    *count = list.count;
    return indices;
}
