/* Wavefront OBJ. */
#include "io/export/mesh_file.h"

#include "base/memory.h"
#include "io/obj_text.h"

#include <math.h>

enum { VECTOR_BYTES = 4 + RELIEF_OBJ_NUMBERS_SIZE, FACE_BYTES = 2 + 3 * RELIEF_OBJ_CORNER_SIZE };

static char *put_line(char *to, const char *keyword, const float *numbers, int count)
{
    to = relief_obj_put_numbers(stpcpy(to, keyword), numbers, count);
    *to++ = '\n';
    return to;
}

static char *put_positions(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh_file *file = context;
    for (size_t vertex = first; vertex < end; vertex++) {
        float position[3];
        relief_mesh_file_vector(file, file->mesh->positions, vertex, position);
        to = put_line(to, "v", position, 3);
    }
    return to;
}

static char *put_texcoords(const void *context, size_t first, size_t end, char *to)
{
    for (size_t vertex = first; vertex < end; vertex++) {
        float uv[2];
        relief_mesh_file_texcoord(context, vertex, uv);
        to = put_line(to, "vt", (float[]){uv[0], 1 - uv[1]}, 2); /* OBJ counts from the bottom. */
    }
    return to;
}

static char *put_normals(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh_file *file = context;
    for (size_t vertex = first; vertex < end; vertex++) {
        float normal[3];
        relief_mesh_file_vector(file, file->mesh->normals, vertex, normal);
        for (int k = 0; k < 3; k++) /* More decimals would only fill the file. */
            normal[k] = rintf(normal[k] * 1e5F) / 1e5F;
        to = put_line(to, "vn", normal, 3);
    }
    return to;
}

static char *put_faces(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh *mesh = ((const relief_mesh_file *)context)->mesh;
    for (size_t face = first; face < end; face++) {
        *to++ = 'f';
        for (size_t k = 0; k < 3; k++) {
            int32_t vertex = (int32_t)mesh->indices[3 * face + k];
            to = relief_obj_put_corner(to, (relief_corner){vertex, mesh->texcoords ? vertex : -1,
                                                           mesh->normals ? vertex : -1});
        }
        *to++ = '\n';
    }
    return to;
}

bool relief_obj_write(relief_mesh_file *file, relief_error *error)
{
    const relief_mesh *mesh = file->mesh;
    relief_mesh_file_comment(file, "#");
    fputs("o terrain\n", file->outputs->stream);
    relief_records runs[] = {
        {mesh->vertex_count, VECTOR_BYTES, put_positions},
        {mesh->texcoords ? mesh->vertex_count : 0, VECTOR_BYTES, put_texcoords},
        {mesh->normals ? mesh->vertex_count : 0, VECTOR_BYTES, put_normals},
        {mesh->triangle_count, FACE_BYTES, put_faces}};
    return relief_obj_write_material(file, error) &&
           relief_records_write(file->outputs, runs, RELIEF_COUNT_OF(runs), file, file->job, error);
}
