/* A terrain OBJ's material library and its picture: NAME.mtl and NAME_color.png or .jpg. */
#include "io/export/mesh_file.h"

#include "io/output/companions.h"

#include <string.h>

bool relief_obj_write_material(relief_mesh_file *file, relief_error *error)
{
    const relief_mesh_texture *texture = &file->texture;
    const char *path = file->outputs->path;
    if (!relief_companions_find(path, &file->placing->leftovers, error))
        return false;
    if (!texture->bytes)
        return true;
    relief_output *library = &file->outputs[1];
    relief_output *picture = &file->outputs[2];
    relief_lines endings = {0};
    relief_lines names = {0};
    bool open = relief_lines_add(&endings, error, ".mtl") &&
                relief_lines_add(&endings, error, "_color.%s", texture->jpeg ? "jpg" : "png") &&
                relief_companions_name(path, &endings, file->placing, &names, error) &&
                relief_output_open(library, names.items[0], error) &&
                relief_output_open(picture, names.items[1], error);
    relief_lines_release(&endings);
    relief_lines_release(&names);
    if (!open)
        return false;
    fwrite(texture->bytes, 1, texture->size, picture->stream);
    bool clamped = texture->wrap == RELIEF_WRAP_CLAMP && texture->scale[0] > 1;
    fprintf(library->stream, RELIEF_TERRAIN_LIBRARY_OPENING "%d\nmap_Kd %s%s\n", !texture->lit,
            clamped ? "-clamp on " : "", basename(picture->path));
    fprintf(file->outputs->stream, "mtllib %s\nusemtl terrain\n", basename(library->path));
    return true;
}
