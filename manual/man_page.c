#include "manual.h"
#include "needs.h"

#include <string.h>

static const char opening[] =
    ".ad l\n.nh\n"
    ".SH NAME\n"
    "relief \\- see, fly over, walk on, make and export terrain\n"
    ".SH SYNOPSIS\n"
    "\\fBrelief\\fR [\\fICOMMAND\\fR] [\\fIINPUT\\fR] [\\fIOPTIONS\\fR]\n"
    ".SH DESCRIPTION\n"
    "INPUT is a heightmap, an elevation file or a scene file (.ini); without it, the demo world.\n"
    "With no command, relief opens the viewer.\n"
    ".PP\n"
    "Lengths are metres: x points east, y north and z up, from the south-west sample.\n"
    "An output appears whole or not at all, and an input is never overwritten.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0 when done, 1 for bad input or a failure, and 2 for bad usage.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B RELIEF_GDAL_PLUGIN\n"
    "The path of the plug-in for GIS files, if it is not where it was installed.\n"
    ".SH SEE ALSO\n"
    "The manual, in share/doc/relief/docs under the prefix where relief is installed.\n";

/* Text, with nothing that roff would take as markup. A line end starts a paragraph. */
static void put_text(FILE *out, const char *text)
{
    fputs("\\&", out);
    for (; *text; text++) {
        const char *escaped = *text == '\\'   ? "\\e"
                              : *text == '-'  ? "\\-"
                              : *text == '\n' ? "\n.br\n\\&"
                              : *text == '|'  ? "|\\:" /* A long list of choices may break here. */
                                              : NULL;
        if (escaped)
            fputs(escaped, out);
        else
            putc(*text, out);
    }
}

static void put_line(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    put_text(out, text);
    fprintf(out, "%s\n", after);
}

static bool takes_group(invocation *call, const relief_option_group *group)
{
    option_table table = arguments_table(call);
    bool takes = false;
    for (size_t k = 0; k < table.count; k++)
        takes |= table.bindings[k].group == group;
    return takes;
}

/* One line for each condition, after the commands that have it unless all do. */
static void put_conditions(FILE *out, invocation *calls, size_t count,
                           const relief_option_group *group, const relief_option *option)
{
    char conditions[MOST_COMMANDS][NEEDS_TEXT_SIZE] = {0};
    bool alike = true;
    const char *first = NULL;
    for (size_t c = 0; c < count; c++) {
        if (!takes_group(&calls[c], group))
            continue;
        if (!needs_describe(&calls[c], option, conditions[c]))
            conditions[c][0] = '\0';
        first = first ? first : conditions[c];
        alike &= strcmp(first, conditions[c]) == 0;
    }
    for (size_t c = 0; c < count; c++) {
        if (!conditions[c][0])
            continue;
        fputs(alike ? ".br\nIt " : ".br\n", out);
        if (!alike)
            fprintf(out, "In %s", calls[c].command->name);
        for (size_t other = c + 1; other < count; other++) {
            if (strcmp(conditions[c], conditions[other]) != 0)
                continue;
            conditions[other][0] = '\0';
            if (!alike)
                fprintf(out, ", %s", calls[other].command->name);
        }
        put_line(out, alike ? "" : ": it ", conditions[c], ".");
    }
}

static void put_options(FILE *out, invocation *calls, size_t count,
                        const relief_option_binding *binding)
{
    for (const relief_option *option = binding->group->options; option->name; option++) {
        fputs(".TP\n\\fB\\-\\-", out);
        put_text(out, option->name);
        put_line(out, "\\fR \\fI", option->argument ? option->argument : "", "\\fR");
        put_line(out, "", option->help, "");
        char value[64];
        if (option->argument && !strstr(option->help, "(default") &&
            relief_option_format(option, binding->values, value, sizeof value))
            put_line(out, "(default: ", value, ")");
        put_conditions(out, calls, count, binding->group, option);
    }
}

/* How many of the commands take the group. */
static size_t count_users(invocation *calls, size_t count, const relief_option_group *group)
{
    size_t users = 0;
    for (size_t c = 0; c < count; c++)
        users += takes_group(&calls[c], group);
    return users;
}

static void put_command(FILE *out, invocation *calls, size_t count, invocation *call)
{
    const command *chosen = call->command;
    fprintf(out, ".SS relief %s ", chosen->name);
    put_line(out, "", chosen->usage, "");
    put_line(out, "", chosen->summary, ".");
    if (chosen->details)
        put_line(out, ".PP\n", chosen->details, "");
    if (chosen->word) {
        put_line(out, ".PP\n", chosen->word->name, ":");
        put_line(out, "", chosen->word->argument, "");
    }
    option_table table = arguments_table(call);
    const char *before = ".PP\nShared options:\n";
    for (size_t k = 0; k < table.count; k++) {
        if (count_users(calls, count, table.bindings[k].group) > 1) {
            put_line(out, before, table.bindings[k].group->title, k + 1 < table.count ? ";" : ".");
            before = "";
        }
    }
    for (size_t k = 0; k < table.count; k++)
        if (count_users(calls, count, table.bindings[k].group) == 1)
            put_options(out, calls, count, &table.bindings[k]);
}

void man_page_write(FILE *out, invocation *calls, size_t count)
{
    fprintf(out, ".TH RELIEF 1 \"\" \"relief %s\"\n%s.SH COMMANDS\n", relief_version(), opening);
    for (size_t c = 0; c < count; c++)
        put_command(out, calls, count, &calls[c]);
    fputs(".SH SHARED OPTIONS\n", out);
    for (size_t c = 0; c < count; c++) {
        option_table table = arguments_table(&calls[c]);
        for (size_t k = 0; k < table.count; k++) {
            const relief_option_group *group = table.bindings[k].group;
            if (count_users(calls, c, group) == 0 && count_users(calls, count, group) > 1) {
                put_line(out, ".SS ", group->title, "");
                put_options(out, calls, count, &table.bindings[k]);
            }
        }
    }
    fputs(closing, out);
}
