// Draco's decoder for C: libdraco exports C++ alone. Everything about glTF stays in relief-io.
#include "io/model/gltf/draco_plugin.h"

#include <draco/compression/decode.h>

namespace
{

relief_status decode(const void *bytes, size_t size, relief_draco_mesh *mesh)
{
    try {
        auto *decoded = new draco::Mesh;
        mesh->decoded = decoded;
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, decoded).ok())
            return RELIEF_ERROR_DATA;
        mesh->point_count = decoded->num_points();
        mesh->triangle_count = decoded->num_faces();
        return RELIEF_OK;
    } catch (const std::bad_alloc &) {
        return RELIEF_ERROR_MEMORY;
    } catch (const std::exception &) {
        return RELIEF_ERROR_DATA;
    }
}

void triangles(const relief_draco_mesh *mesh, uint32_t *points)
{
    const auto *decoded = static_cast<const draco::Mesh *>(mesh->decoded);
    for (draco::FaceIndex face(0); face < decoded->num_faces(); ++face)
        for (draco::PointIndex point : decoded->face(face))
            *points++ = point.value();
}

bool attribute(const relief_draco_mesh *mesh, size_t id, size_t width, bool normalized,
               float *values)
{
    auto *decoded = static_cast<draco::Mesh *>(mesh->decoded);
    int index = id <= UINT32_MAX ? decoded->GetAttributeIdByUniqueId(id) : -1;
    if (index < 0)
        return false;
    draco::PointAttribute *found = decoded->attribute(index);
    found->set_normalized(normalized);
    for (draco::PointIndex point(0); point < decoded->num_points(); ++point, values += width)
        if (!found->ConvertValue(found->mapped_index(point), static_cast<int8_t>(width), values))
            return false;
    return true;
}

void release(relief_draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
}

} // namespace

const relief_draco_plugin relief_draco_plugin_1 = {decode, triangles, attribute, release};
