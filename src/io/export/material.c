/* An OBJ's material library and its picture: NAME.mtl and NAME_color.png or .jpg. The user names
 * neither, so where another's file has such a name they become NAME_2.mtl and so on. */
#include "io/export/mesh_file.h"

#include "io/paths.h"

#include <unistd.h>

enum { MOST_NUMBERS = 100, LARGEST_LIBRARY = 1024 };

#define OPENING "newmtl terrain\nKa 0 0 0\nKd 1 1 1\nKs 0 0 0\nillum "

typedef struct material_names {
    char library[PATH_MAX];
    char pictures[2][PATH_MAX];    /* PNG, then JPEG. */
    char earlier[LARGEST_LIBRARY]; /* The library's text if relief wrote it; else empty. */
} material_names;

/* OBJ has no quoting: readers cut a name at a space, and a line end would start a statement. */
static void name_beside(const char *path, int number, const char *ending, char name[PATH_MAX])
{
    char numbered[16] = "";
    if (number > 1)
        snprintf(numbered, sizeof numbered, "_%d", number);
    snprintf(name, PATH_MAX, "%.*s%s%s", relief_path_stem_length(path), path, numbered, ending);
    for (char *letter = basename(name); *letter; letter++)
        if ((unsigned char)*letter <= ' ' || *letter == '#')
            *letter = '_';
}

static void find_names(const char *path, int number, material_names *names)
{
    name_beside(path, number, ".mtl", names->library);
    name_beside(path, number, "_color.png", names->pictures[0]);
    name_beside(path, number, "_color.jpg", names->pictures[1]);
    relief_file_peek(names->library, names->earlier, sizeof names->earlier);
    if (strncmp(names->earlier, OPENING, strlen(OPENING)) != 0)
        names->earlier[0] = '\0';
}

static bool is_our_picture(const material_names *names, bool jpeg)
{
    return strstr(names->earlier, basename(names->pictures[jpeg]));
}

static bool is_available(const material_names *names, bool jpeg)
{
    return (names->earlier[0] || access(names->library, F_OK) != 0) &&
           (is_our_picture(names, jpeg) || access(names->pictures[jpeg], F_OK) != 0);
}

/* Those that the OBJ being replaced has, if relief wrote them. */
static bool find_earlier(relief_mesh_file *file, relief_error *error)
{
    char start[1 << 14];
    relief_file_peek(file->outputs->path, start, sizeof start);
    const char *line = strstr(start, "\no terrain\nmtllib ");
    for (int number = 1; line && number <= MOST_NUMBERS; number++) {
        material_names names;
        find_names(file->outputs->path, number, &names);
        if (!names.earlier[0] || !strstr(line, basename(names.library)))
            continue;
        bool jpeg = is_our_picture(&names, true);
        return relief_lines_add(&file->leftovers, error, "%s", names.library) &&
               (!is_our_picture(&names, jpeg) ||
                relief_lines_add(&file->leftovers, error, "%s", names.pictures[jpeg]));
    }
    return true;
}

bool relief_obj_write_material(relief_mesh_file *file, relief_error *error)
{
    const relief_skin *skin = &file->skin;
    if (!find_earlier(file, error))
        return false;
    if (!skin->bytes)
        return true;
    material_names names;
    int number = 0;
    do
        find_names(file->outputs->path, ++number, &names);
    while (!is_available(&names, skin->jpeg) && number < MOST_NUMBERS);
    if (!is_available(&names, skin->jpeg))
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: no name is free for its material",
                           file->outputs->path);
    relief_output *library = &file->outputs[1];
    relief_output *picture = &file->outputs[2];
    if (!relief_output_open(library, names.library, error) ||
        !relief_output_open(picture, names.pictures[skin->jpeg], error))
        return false;
    fwrite(skin->bytes, 1, skin->size, picture->stream);
    bool clamped = skin->wrap == RELIEF_WRAP_CLAMP && skin->scale[0] > 1;
    fprintf(library->stream, OPENING "%d\nmap_Kd %s%s\n", !skin->lit, clamped ? "-clamp on " : "",
            basename(picture->path));
    fprintf(file->outputs->stream, "mtllib %s\nusemtl terrain\n", basename(library->path));
    return true;
}
