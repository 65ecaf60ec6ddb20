/* Every command that writes, when a signal comes or the disk fills. */
#include "io/paths.h"
#include "relief_command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL "--size", "64x48", "--quality", "fast"

enum { MOST_WORDS = 16, ROOM_BYTES = 600, NOT_POSSIBLE = 77 };

/* The first word is a file that the rest would replace. */
static const char *const jobs[][MOST_WORDS] = {
    {"a.png", "generate", "--size", "65", "-o", "a.png"},
    {"a.tif", "erode", "../t.r32", "--method", "thermal", "-o", "a.tif"},
    {"a.r16.relief.json", "convert", "../t.r32", "-o", "a.r16"},
    {"a.raw", "convert", "../t.r32", "--for", "unity", "-o", "a.raw"},
    {"a.jpg", "bake", "color", "../t.r32", "-o", "a.jpg"},
    {"a.png", "bake", "splat", "../t.r32", "-o", "a.png"},
    {"a.mtl", "mesh", "../t.r32", "-o", "a.obj"},
    {"a.stl", "mesh", "../t.r32", "--solid", "-o", "a.stl"},
    {"a.obj", "pose", "walker", "-o", "a.obj"},
    {"a.png", "render", "../t.r32", SMALL, "--depth", "a.pfm", "-o", "a.png"},
    {"a_0000.png", "render", "../t.r32", SMALL, "--orbit", "0.1", "-o", "a.png"},
};

/* This program also starts the command, having set up a fault that outlasts exec. The kernel sends
 * the signal as the command creates its first file, so nothing depends on timing. */
static int launch(const char *fault, char **words)
{
    if (strcmp(fault, "full") == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM_BYTES, ROOM_BYTES});
    } else {
        signal(SIGHUP, SIG_DFL); /* The tests may run under nohup. */
        int folder = open(".", O_RDONLY);
        if (fcntl(folder, F_SETSIG, (int)strtol(fault, NULL, 10)) != 0 ||
            fcntl(folder, F_NOTIFY, DN_CREATE) != 0)
            return NOT_POSSIBLE;
    }
    return execv(words[0], words);
}

static void expect_nothing_lost(const char *fault, size_t job_count, int status, const char *said)
{
    relief_field *hills = test_hills(65, 65, 10, 200, 1);
    assert_true(relief_field_write(hills, "t.r32", NULL, NULL, NULL));
    relief_field_destroy(hills);
    assert_true(mkdir("out", S_IRWXU) == 0 && chdir("out") == 0);
    for (size_t k = 0; k < job_count; k++) {
        const char *earlier = jobs[k][0];
        const char *words[MOST_WORDS + 2] = {"/proc/self/exe", fault, RELIEF_PROGRAM};
        memcpy(words + 3, jobs[k] + 1, sizeof jobs[k] - sizeof *words);
        test_write_text(earlier, "earlier");
        process_result result = process_run(words, NULL);
        if (result.status == NOT_POSSIBLE)
            skip(); /* The kernel has no directory notices. */
        require(result.status == status && strstr(result.err, said), "%s to %s exited %d: %s",
                jobs[k][1], earlier, result.status, result.err);
        char *text = relief_file_read(earlier, 100, NULL, NULL);
        require(text && strcmp(text, "earlier") == 0, "%s replaced %s", jobs[k][1], earlier);
        free(text);
        unlink(earlier);
        require(test_count_files() == 0, "%s to %s left a file", jobs[k][1], earlier);
    }
}

TEST(a_full_disk_is_named_and_loses_nothing)
{
    expect_nothing_lost("full", sizeof jobs / sizeof *jobs, 1, "too large");
}

static void expect_signal_harmless(int number, size_t job_count, const char *said)
{
    char fault[16];
    snprintf(fault, sizeof fault, "%d", number);
    expect_nothing_lost(fault, job_count, 128 + number, said);
}

TEST(an_interruption_while_writing_loses_nothing)
{
    expect_signal_harmless(SIGINT, sizeof jobs / sizeof *jobs, "canceled");
}

TEST(other_signals_do_the_same)
{
    static const int numbers[] = {SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        expect_signal_harmless(numbers[k], 1, numbers[k] == SIGPIPE ? "" : "canceled");
}

TEST(an_input_is_never_removed_as_stale)
{
    run_ok("generate", "--size", "9", "-o", "a.tif");
    assert_int_equal(rename("a.tif", "a.tif.ovr"), 0);
    run_refused(2, "a.tif.ovr", "erode", "a.tif.ovr", "-o", "a.tif");
    assert_contains(run_ok("generate", "--size", "9", "-o", "a.tif").err, "removed a.tif.ovr");
}

int main(int argc, char **argv)
{
    if (argc > 2)
        return launch(argv[1], argv + 2);
    const struct CMUnitTest tests[] = {
        scratch_test(a_full_disk_is_named_and_loses_nothing),
        scratch_test(an_interruption_while_writing_loses_nothing),
        scratch_test(other_signals_do_the_same),
        scratch_test(an_input_is_never_removed_as_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
