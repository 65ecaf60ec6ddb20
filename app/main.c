#include "arguments.h"
#include "console.h"
#include "help.h"
#include "io/scene/upkeep.h"
#include "naming.h"
#include "needs.h"
#include "report.h"

#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_USAGE };

static const command *find_command(const char *name)
{
    const command *const *each = all_commands;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

/* A first word that is no option, no file and not like a file's name was meant as a command. */
static bool check_first_word(const char *word, relief_error *error)
{
    if (!*word || *word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return true;
    relief_option names[MOST_COMMANDS + 1] = {0};
    for (int k = 0; k < MOST_COMMANDS && all_commands[k]; k++)
        names[k].name = all_commands[k]->name;
    relief_option_binding binding = {&(relief_option_group){"Commands", names}, NULL};
    const char *near = relief_option_suggest(&binding, 1, word);
    if (near)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "%s: no such command or file; did you mean %s?", word, near);
    return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       "%s: no such command or file; see relief --help", word);
}

static bool run(invocation *call)
{
    relief_pool *pool = relief_pool_create(&call->error);
    if (!pool)
        return false;
    call->job.run = relief_pool_run;
    call->job.runner = pool;
    console out;
    console_attach(&out, call->quiet, &call->job);
    naming_attach(call, call, call->scene_file != NULL);
    bool done = needs_run_and_note(call);
    console_clear(&out);
    if (!done && call->scene_file)
        relief_scene_locate_error(&call->scene, call->scene_file, &call->error);
    relief_pool_destroy(pool);
    return done && (!call->json || report_print(call)) &&
           (fflush(stdout) == 0 || relief_fail_file(&call->error, "standard output"));
}

/* glibc reserves 64 MB of addresses for each thread that allocates, which `ulimit -v` counts. */
static void spare_addresses(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

int main(int argc, char **argv)
{
    spare_addresses();
    const char *first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "--version") == 0) {
        printf("relief %s\n", relief_version());
        return EXIT_DONE;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        const command *asked = argc > 2 ? find_command(argv[2]) : NULL;
        if (asked)
            return help_print_command(asked, &(relief_error){0}) ? EXIT_DONE : EXIT_FAILED;
        help_print_overview();
        return EXIT_DONE;
    }
    const command *named = find_command(first);
    int skipped = named ? 2 : 1;
    invocation call;
    bool done = arguments_begin(&call, named ? named : all_commands[0]) &&
                (named || check_first_word(first, &call.error)) &&
                arguments_parse(&call, argc - skipped, argv + skipped) &&
                (call.help ? help_print_command(call.command, &call.error) : run(&call));
    if (!done && console_interruption() != SIGPIPE) /* As under `| head`, which is no fault. */
        fprintf(stderr, "relief: %s\n", call.error.message);
    arguments_release(&call);
    console_die_if_interrupted();
    return done                                         ? EXIT_DONE
           : call.error.status == RELIEF_ERROR_ARGUMENT ? EXIT_BAD_USAGE
                                                        : EXIT_FAILED;
}
