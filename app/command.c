#include "command.h"

#include "io/scene/upkeep.h"
#include "io/writing.h"
#include "report.h"

#include <stdarg.h>

void command_say(const invocation *call, const char *format, ...)
{
    if (call->json || (call->quiet && call->command->writes))
        return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

typedef struct sought_file {
    const char *path;
    bool found;
} sought_file;

static void compare_file(void *context, const char *path)
{
    sought_file *sought = context;
    sought->found |= relief_path_same_file(sought->path, path);
}

static bool spares_inputs(void *context, const char *path, relief_error *error)
{
    invocation *call = context;
    bool is_input = call->scene_file && relief_path_same_file(call->scene_file, path);
    for (int k = 0; k < call->replaced_count; k++)
        is_input |= relief_path_same_file(call->replaced[k], path);
    for (size_t k = 0; k < call->source.files.count; k++)
        is_input |= relief_path_same_file(call->source.files.items[k], path);
    sought_file sought = {path, is_input};
    relief_scene_visit_files(&call->scene, compare_file, &sought);
    return !sought.found || relief_fail(error, RELIEF_ERROR_ARGUMENT,
                                        "%s: is an input, and relief never overwrites one", path);
}

static void report_removal(void *context, const char *path)
{
    invocation *call = context;
    if (!json_object_get(call->report, "removed"))
        report_add(call, "{s[]}", "removed");
    report_append(call, "removed", report_text(path));
}

relief_guard command_guard(invocation *call)
{
    return (relief_guard){spares_inputs, call, report_removal};
}

bool command_check_output(invocation *call, const char *path)
{
    if (path == call->output && call->command->names_a_set && call->command->names_a_set(call))
        return spares_inputs(call, path, &call->error);
    return relief_output_check(path, command_guard(call), &call->error);
}

bool command_commit_set(invocation *call, relief_output *outputs, size_t count,
                        relief_lines *leftovers, bool keep)
{
    relief_commit_options options = {command_guard(call), .leftovers = *leftovers};
    keep = relief_output_commit(outputs, count, keep, &options, &call->job, &call->error);
    relief_lines_release(leftovers);
    return keep;
}

bool command_commit(invocation *call, relief_output *outputs, size_t count, bool keep)
{
    return command_commit_set(call, outputs, count, &(relief_lines){0}, keep);
}

bool command_write_source(invocation *call, const relief_terrain_source *source,
                          const relief_write_options *options)
{
    relief_output outputs[2];
    bool written = relief_terrain_source_write_pending(source, call->output, options, outputs,
                                                       &call->job, &call->error);
    return command_commit(call, outputs, 2, written);
}

bool command_write_terrain(invocation *call, const relief_field *field,
                           const relief_write_options *options)
{
    relief_terrain_source source = relief_field_as_source(field);
    return command_write_source(call, &source, options);
}

bool command_check_apart(invocation *call, const char *first, const char *second)
{
    return !relief_path_same_output(first, second) ||
           relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "%s: is named for two outputs", first);
}
