/* What the writers of mesh formats share. */
#ifndef RELIEF_IO_EXPORT_MESH_FILE_H
#define RELIEF_IO_EXPORT_MESH_FILE_H

#include <relief/export.h>

#include "io/export/records.h"
#include "io/export/tile_set.h"

#include <string.h>

enum { RELIEF_MESH_METADATA_VERSION = 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary meshes are written as they lie");

/* A picture on a mesh. */
typedef struct relief_mesh_texture {
    void *bytes; /* As a file; NULL if there is none. */
    size_t size;
    bool jpeg;                 /* Else PNG. */
    float scale[2], offset[2]; /* From the mesh's texture coordinates to the picture's. */
    relief_texture_wrap wrap;
    relief_texture_filter filter;
    bool lit; /* The picture has its light in it. */
} relief_mesh_texture;

/* Gives the pieces of one terrain their textures. Set the members up to `megabytes`, and destroy
 * the baker afterwards. */
typedef struct relief_texturing {
    const relief_terrain_source *source;
    relief_field_stats stats;
    const relief_mesh_write_options *options;
    int tiles[2];
    double megabytes;
    relief_baker *baker; /* Made on first use. */
} relief_texturing;

/* `has_sampler` if the format can ask for mirrored copies and square texels. The caller frees
 * `bytes`. */
bool relief_mesh_texture_create(relief_mesh_texture *texture, relief_texturing *texturing,
                                const relief_mesh *mesh, bool has_sampler, const relief_job *job,
                                relief_error *error);

typedef struct relief_mesh_file {
    const relief_mesh *mesh;
    relief_axes axes; /* The format's. */
    char *crs;        /* The mesh's, as one line of ASCII; or NULL. */
    relief_mesh_texture texture;
    relief_output *outputs;         /* Three. The mesh's is open. A writer may open the others. */
    relief_commit_options *placing; /* Its leftovers went with the mesh that is replaced. */
    const relief_job *job;
} relief_mesh_file;

/* Writes a mesh's files to outputs that it adds to the set. `texturing` is NULL for no texture. */
bool relief_mesh_file_write(const relief_mesh *mesh, const char *path, relief_texturing *texturing,
                            relief_tile_set *set, const relief_job *job, relief_error *error);

/* These run in the C locale. */
bool relief_stl_write(relief_mesh_file *file, relief_error *error);
bool relief_ply_write(relief_mesh_file *file, relief_error *error);
bool relief_obj_write(relief_mesh_file *file, relief_error *error);
bool relief_glb_write(relief_mesh_file *file, relief_error *error);

/* Writes the texture, if there is one, beside an OBJ, and the lines that name it into the OBJ. */
bool relief_obj_write_material(relief_mesh_file *file, relief_error *error);

/* Writes the units and the map origin as lines that start with `prefix`. */
void relief_mesh_file_comment(const relief_mesh_file *file, const char *prefix);

/* Records of three binary floats, in the format's axes. The context is the file. */
relief_records_fn relief_mesh_file_put_positions, relief_mesh_file_put_normals;

/* Vector `index` of one of the mesh's arrays, in the format's axes. */
static inline void relief_mesh_file_vector(const relief_mesh_file *file, const float *vectors,
                                           size_t index, float out[3])
{
    const float *in = vectors + 3 * index;
    bool same = file->axes == file->mesh->axes;
    out[0] = in[0];
    out[1] = same ? in[1] : file->axes == RELIEF_Y_UP ? in[2] : 0 - in[2];
    out[2] = same ? in[2] : file->axes == RELIEF_Y_UP ? 0 - in[1] : in[1];
}

/* Where a vertex lies in the texture, from its top left. */
static inline void relief_mesh_file_texcoord(const relief_mesh_file *file, size_t index,
                                             float out[2])
{
    for (size_t k = 0; k < 2; k++)
        out[k] =
            file->mesh->texcoords[2 * index + k] * file->texture.scale[k] + file->texture.offset[k];
}

#endif
