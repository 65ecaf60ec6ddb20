#include "help.h"

#include "arguments.h"
#include "needs.h"

#include <string.h>

enum { HELP_COLUMN = 30, LINE_WIDTH = 100 };

void help_print_overview(void)
{
    puts("relief: see, fly over, walk on, make and export terrain\n\n"
         "Usage: relief [COMMAND] [INPUT] [OPTIONS]\n");
    for (const command *const *each = all_commands; *each; each++)
        printf("  %-10s %s\n", (*each)->name, (*each)->summary);
    puts("\nINPUT is a terrain file or a scene file (.ini); without it, the demo world.\n"
         "With no command, relief opens the viewer. `relief COMMAND --help` lists the options,\n"
         "and `relief --version` prints the version.");
}

/* Prints words from `column` on, folding lines back to `indent`; returns the column reached. */
static int print_folded(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = printf("\n%*s", indent, "") - 1;
        text += *text != '\0';
    }
    return column;
}

static void print_option(invocation *defaults, const relief_option *option, const void *values)
{
    int column = printf("  --%s %s", option->name, option->argument ? option->argument : "");
    if (column >= HELP_COLUMN)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    column = print_folded(option->help, HELP_COLUMN, HELP_COLUMN);
    char value[64];
    char text[96];
    if (option->argument && !strstr(option->help, "(default") &&
        relief_option_format(option, values, value, sizeof value)) {
        snprintf(text, sizeof text, "(default: %s)", value);
        print_folded(text, column, HELP_COLUMN);
    }
    putchar('\n');
    char condition[NEEDS_TEXT_SIZE];
    if (needs_describe(defaults, option, condition)) {
        print_folded(condition, printf("%*sIt", HELP_COLUMN, ""), HELP_COLUMN);
        putchar('\n');
    }
}

static void print_command(invocation *defaults)
{
    const command *chosen = defaults->command;
    printf("Usage: relief %s %s [OPTIONS]\n\n%s.\n", chosen->name, chosen->usage, chosen->summary);
    if (chosen->details) {
        putchar('\n');
        print_folded(chosen->details, 0, 0);
        putchar('\n');
    }
    if (chosen->word)
        printf("\n%s: %s\n", chosen->word->name, chosen->word->argument);
    option_table table = arguments_table(defaults);
    for (size_t k = 0; k < table.count; k++) {
        const relief_option_binding *binding = &table.bindings[k];
        printf("\n%s:\n", binding->group->title);
        for (const relief_option *option = binding->group->options; option->name; option++)
            print_option(defaults, option, binding->values);
    }
}

bool help_print_command(const command *chosen, relief_error *error)
{
    invocation defaults;
    bool ready = arguments_begin(&defaults, chosen);
    if (ready)
        print_command(&defaults);
    else
        *error = defaults.error;
    arguments_release(&defaults);
    return ready;
}
