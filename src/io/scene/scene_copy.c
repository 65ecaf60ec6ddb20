/* Going through all of a scene's options, to copy them or to find its files. */
#include "base/memory.h"
#include "io/scene/scene_file.h"
#include "io/scene/tables.h"
#include "io/scene/upkeep.h"

#include <string.h>

bool relief_scene_differs(const relief_option *option, const void *values, const void *defaults,
                          char text[RELIEF_SCENE_LONGEST_VALUE])
{
    char usual[RELIEF_SCENE_LONGEST_VALUE];
    return relief_option_format(option, values, text, sizeof usual) &&
           (!relief_option_format(option, defaults, usual, sizeof usual) ||
            strcmp(text, usual) != 0);
}

static const char *keep(relief_scene *scene, const char *text, relief_error *error)
{
    return relief_scene_adopt(scene, relief_format(error, "%s", text), error);
}

/* `target` holds the defaults, and lies in `copy`. */
static bool copy_group(relief_scene *copy, const relief_option_group *group, void *target,
                       const void *source, relief_error *error)
{
    for (const relief_option *option = group->options; option->name; option++) {
        char text[RELIEF_SCENE_LONGEST_VALUE];
        if (!relief_scene_differs(option, source, target, text))
            continue;
        if (strlen(text) == sizeof text - 1)
            return relief_fail(error, RELIEF_ERROR_LIMIT, "%s: longer than %zu bytes", option->name,
                               sizeof text - 2);
        const char *kept = keep(copy, text, error);
        if (!kept || !relief_option_parse(option, kept, target, error))
            return false;
    }
    return true;
}

static bool copy_sections(relief_scene *copy, const relief_scene_section *kind,
                          const relief_scene *scene, relief_error *error)
{
    const char *name = NULL;
    const void *source = NULL;
    for (int k = 0; (source = kind->get(scene, k, &name)); k++) {
        const char *kept = keep(copy, name ? name : kind->kind, error);
        void *target = kept ? kind->add(copy, kept, error) : NULL;
        if (!target || !copy_group(copy, kind->group, target, source, error))
            return false;
    }
    return true;
}

static bool copy_terrain(relief_scene *copy, const relief_scene *scene, relief_error *error)
{
    /* On the C heap, as the names are. */
    void *names = relief_allocate((size_t)scene->terrain_count, sizeof *copy->terrain, error);
    copy->terrain = relief_scene_adopt(copy, names, error);
    copy->terrain_count = scene->terrain_count;
    for (int k = 0; copy->terrain && k < scene->terrain_count; k++) {
        copy->terrain[k] = keep(copy, scene->terrain[k], error);
        if (!copy->terrain[k])
            return false;
    }
    return copy->terrain;
}

bool relief_scene_copy(relief_scene *copy, const relief_scene *scene, relief_error *error)
{
    relief_scene settled = *scene;
    relief_scene_settle(&settled);
    *copy = relief_scene_defaults();
    bool copied = copy_terrain(copy, &settled, error);
    for (const relief_option_group *const *group = relief_scene_groups; copied && *group; group++)
        copied = copy_group(copy, *group, copy, &settled, error);
    for (const relief_scene_section *const *kind = relief_scene_sections; copied && *kind; kind++)
        copied = copy_sections(copy, *kind, &settled, error);
    relief_scene_settle(copy);
    if (!copied) {
        relief_scene_release(copy);
        *copy = relief_scene_defaults();
    }
    return copied;
}

static void visit_group(const relief_option_group *group, const void *values,
                        void (*visit)(void *context, const char *path), void *context)
{
    for (const relief_option *option = group->options; option->name; option++) {
        char path[RELIEF_SCENE_LONGEST_VALUE];
        if (option->type == &relief_option_path &&
            relief_option_format(option, values, path, sizeof path))
            visit(context, path);
    }
}

void relief_scene_visit_files(const relief_scene *scene,
                              void (*visit)(void *context, const char *path), void *context)
{
    for (int k = 0; k < scene->terrain_count; k++)
        visit(context, scene->terrain[k]);
    for (const relief_option_group *const *group = relief_scene_groups; *group; group++)
        visit_group(*group, scene, visit, context);
    for (const relief_scene_section *const *kind = relief_scene_sections; *kind; kind++) {
        const char *name = NULL;
        const void *values = NULL;
        for (int k = 0; (values = (*kind)->get(scene, k, &name)); k++)
            visit_group((*kind)->group, values, visit, context);
    }
}
