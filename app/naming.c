#include "naming.h"

#include "io/scene/tables.h"

#include <string.h>

enum { LONGEST_NAME = 64, LONGEST_VALUE = 256 };

/* Any other member's flag is its name, with dashes. */
static const struct {
    const char *member, *flag;
} renamed[] = {{"engine", "for"}, {"relief_write_options.range", "out-range"}};

static void find_flag(const char *member, char flag[LONGEST_NAME])
{
    for (size_t k = 0; k < sizeof renamed / sizeof *renamed; k++)
        if (strcmp(member, renamed[k].member) == 0)
            member = renamed[k].flag;
    snprintf(flag, LONGEST_NAME, "%s", member);
    for (char *letter = flag; *letter; letter++)
        if (*letter == '_')
            *letter = '-';
}

static void name_option(void *namer, const char *member, bool with_value, char *name, size_t size)
{
    const invocation *call = namer;
    char flag[LONGEST_NAME];
    find_flag(member, flag);
    bool is_key = false;
    for (int k = 0; k < call->scene_key_count; k++)
        is_key |= strcmp(call->scene_keys[k], flag) == 0;
    if (is_key)
        snprintf(name, size, "the scene's %s%s", flag, with_value ? " = " : "");
    else
        snprintf(name, size, "--%s%s", flag, with_value ? " " : "");
}

static bool was_typed(const invocation *launch, const relief_option *option)
{
    for (int k = 0; k < launch->typed_count; k++)
        if (launch->typed[k] == option)
            return true;
    return false;
}

static bool is_set(const relief_scene *scene, const relief_option *option)
{
    relief_scene defaults = relief_scene_defaults();
    char value[LONGEST_VALUE];
    char usual[LONGEST_VALUE] = "";
    relief_option_format(option, &defaults, usual, sizeof usual);
    return relief_option_format(option, scene, value, sizeof value) && strcmp(value, usual) != 0;
}

static void list_keys(invocation *call, const invocation *launch, const relief_option_group *group)
{
    for (const relief_option *option = group->options; option->name; option++)
        if (call->scene_key_count < MOST_SCENE_KEYS && is_set(&call->scene, option) &&
            !was_typed(launch, option))
            call->scene_keys[call->scene_key_count++] = option->name;
}

void naming_attach(invocation *call, const invocation *launch, bool from_scene_file)
{
    call->job.name_option = name_option;
    call->job.namer = call;
    call->scene_key_count = 0;
    if (!from_scene_file)
        return;
    /* Of a scene's options, the library's messages name only these. */
    list_keys(call, launch, &relief_reading_options);
    list_keys(call, launch, &relief_generating_options);
}
