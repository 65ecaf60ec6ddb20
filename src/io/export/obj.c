/* Wavefront OBJ. */
#include "io/export/mesh_file.h"

#include "base/memory.h"
#include "io/decimal.h"

#include <math.h>

enum { VECTOR_BYTES = 4 + 3 * (1 + RELIEF_DECIMAL_SIZE), FACE_BYTES = 2 + 9 * (1 + 10) };

static char *put_line(char *to, const char *keyword, const float *numbers, int count)
{
    to = mempcpy(to, keyword, strlen(keyword));
    for (int k = 0; k < count; k++) {
        *to++ = ' ';
        to = relief_put_float(to, numbers[k]);
    }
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
            *to++ = ' ';
            const char *index = to;
            to = relief_put_unsigned(to, mesh->indices[3 * face + k] + 1);
            size_t length = (size_t)(to - index);
            if (mesh->texcoords || mesh->normals)
                *to++ = '/';
            if (mesh->texcoords)
                to = mempcpy(to, index, length);
            if (mesh->normals) {
                *to++ = '/';
                to = mempcpy(to, index, length);
            }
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
