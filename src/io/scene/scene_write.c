/* Scene files, written from the option table. */

#include "base/memory.h"
#include "io/output/pending.h"
#include "io/scene/scene_file.h"
#include "io/scene/tables.h"

#include <limits.h>
#include <string.h>

typedef struct writer {
    const char *path;
    FILE *stream;
    char folder[PATH_MAX + 1];
    relief_error *error;
} writer;

/* The full name of the folder that holds `path`, with a final slash. */
static bool find_folder(const char *path, char folder[PATH_MAX + 1], relief_error *error)
{
    char *here = relief_path_beside(path, ".", error);
    bool found = here && (realpath(here, folder) || relief_fail_file(error, path));
    relief_free(here);
    if (found && strcmp(folder, "/") != 0)
        memcpy(folder + strlen(folder), "/", sizeof "/");
    return found;
}

static bool write_line(const writer *out, const char *key, const char *folder, const char *value)
{
    char *text = relief_format(out->error, "%s%s", folder, value);
    if (!text)
        return false;
    size_t length = strlen(text);
    bool fits = length < RELIEF_SCENE_LONGEST_VALUE - 1 && !strpbrk(text, "\\\r\n") &&
                !strstr(text, " ;") && !strstr(text, "\t;") &&
                !(strchr(text, '"') && strchr(text, '#'));
    bool plain = length > 0 && !strchr(" \t\"';", text[0]) && !strchr(" \t", text[length - 1]) &&
                 !strchr(text + 1, '#');
    if (fits)
        fprintf(out->stream, plain ? "%s = %s\n" : "%s = \"%s\"\n", key, text);
    else
        relief_fail(out->error, RELIEF_ERROR_DATA, "%s: a scene file cannot hold %s = %.200s",
                    out->path, key, text);
    relief_free(text);
    return fits;
}

static bool write_path(const writer *out, const char *key, const char *path)
{
    char folder[PATH_MAX + 1];
    if (!find_folder(path, folder, out->error))
        return false;
    size_t shared = strlen(out->folder);
    return write_line(out, key, folder + (strncmp(folder, out->folder, shared) == 0 ? shared : 0),
                      basename(path));
}

static bool write_group(const writer *out, const relief_option_group *group, const void *values,
                        const void *defaults)
{
    for (const relief_option *option = group->options; option->name; option++) {
        char text[RELIEF_SCENE_LONGEST_VALUE];
        if (!relief_scene_differs(option, values, defaults, text))
            continue;
        if (!(option->type == &relief_option_path ? write_path(out, option->name, text)
                                                  : write_line(out, option->name, "", text)))
            return false;
    }
    return true;
}

static bool write_sections(const writer *out, const relief_scene_section *kind,
                           const relief_scene *scene, relief_scene *defaults)
{
    const char *name = NULL;
    const void *values = NULL;
    for (int k = 0; (values = kind->get(scene, k, &name)); k++) {
        if (!name || !*name || strpbrk(name, "];\r\n"))
            return relief_fail(out->error, RELIEF_ERROR_DATA,
                               "%s: %s %d needs a name with no ']' or ';' in it", out->path,
                               kind->kind, k + 1);
        fprintf(out->stream, "\n[%s %s]\n", kind->kind, name);
        const void *usual = kind->add(defaults, name, out->error);
        if (!usual || !write_group(out, kind->group, values, usual))
            return false;
    }
    return true;
}

static bool write_scene(const writer *out, const relief_scene *scene)
{
    fprintf(out->stream, "; A scene for relief\nversion = %d\n", RELIEF_SCENE_VERSION);
    bool written = true;
    for (int k = 0; written && k < scene->terrain_count; k++)
        written = write_path(out, "terrain", scene->terrain[k]);
    relief_scene defaults = relief_scene_defaults();
    for (const relief_option_group *const *group = relief_scene_groups; written && *group; group++)
        written = write_group(out, *group, scene, &defaults);
    for (const relief_scene_section *const *kind = relief_scene_sections; written && *kind; kind++)
        written = write_sections(out, *kind, scene, &defaults);
    relief_scene_release(&defaults);
    return written;
}

bool relief_scene_write(const relief_scene *scene, const char *path, relief_error *error)
{
    writer out = {.path = path, .error = error};
    relief_output output;
    if (!find_folder(path, out.folder, error) || !relief_output_open(&output, path, error))
        return false;
    out.stream = output.stream;
    relief_scene settled = *scene;
    relief_scene_settle(&settled);
    return relief_output_finish(&output, 1, write_scene(&out, &settled), error);
}
