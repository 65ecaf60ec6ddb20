/* Between relief-io and the plug-in that calls Draco, whose only interface is in C++. */
#ifndef RELIEF_IO_MODEL_GLTF_DRACO_PLUGIN_H
#define RELIEF_IO_MODEL_GLTF_DRACO_PLUGIN_H

#include <relief/base.h>

RELIEF_BEGIN_API

typedef struct relief_draco_mesh {
    void *decoded;
    size_t point_count, triangle_count;
} relief_draco_mesh;

typedef struct relief_draco_plugin {
    /* Release the mesh also on failure. */
    relief_status (*decode)(const void *bytes, size_t size, relief_draco_mesh *mesh);
    /* Writes three points for each triangle. */
    void (*triangles)(const relief_draco_mesh *mesh, uint32_t *points);
    /* Writes `width` values for each point. False if no attribute has that unique id. */
    bool (*attribute)(const relief_draco_mesh *mesh, size_t id, size_t width, bool normalized,
                      float *values);
    void (*release)(relief_draco_mesh *mesh);
} relief_draco_plugin;

/* The number changes with the structs above. */
#define RELIEF_DRACO_PLUGIN_SYMBOL "relief_draco_plugin_1"
extern const relief_draco_plugin relief_draco_plugin_1;

RELIEF_END_API

#endif
