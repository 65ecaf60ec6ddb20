/* --part, and jobs that pass --memory. */
#include "relief_command.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_SIZE = 512 };

static int prepare(void **state)
{
    int failed = test_enter_scratch(state);
    mkdir("whole", S_IRWXU);
    mkdir("parts", S_IRWXU);
    char cache[PATH_MAX];
    require(realpath(".", cache), "no folder");
    setenv("XDG_CACHE_HOME", cache, true);
    run_ok("generate", "fbm", "--size", "151x101", "--wavelength", "500", "-o", "t.tif");
    return failed;
}

#define parts_test(name) cmocka_unit_test_setup_teardown(name, prepare, test_leave_scratch)

/* In `script`, $0 is the command. */
static void run_script(const char *script)
{
    process_result ran = PROCESS_RUN("sh", "-ec", script, RELIEF_PROGRAM);
    require(ran.status == 0, "%s: %s%s", script, ran.out, ran.err);
}

static void run_in(const char *folder, const char *job, const char *more)
{
    char script[LINE_SIZE];
    snprintf(script, sizeof script, "cd %s; \"$0\" %s %s", folder, job, more);
    run_script(script);
}

static void expect_same_files(void)
{
    run_script("diff -r whole parts");
}

static void expect_parts_to_make_the_whole(const char *job)
{
    run_in("whole", job, "");
    run_in("parts", job, "--part 3/3");
    run_in("parts", job, "--part 1/3");
    assert_int_equal(PROCESS_RUN("diff", "-r", "whole", "parts").status, 1);
    run_in("parts", job, "--part 2/3");
    expect_same_files();
}

TEST(parts_make_the_whole)
{
    expect_parts_to_make_the_whole("convert ../t.tif --tiles 3x2 -o a.png");
    expect_parts_to_make_the_whole("convert ../t.tif --tiles 2 --for unreal -o b.raw");
    expect_parts_to_make_the_whole("convert ../t.tif --tiles 2 --for godot -o c.exr");
    expect_parts_to_make_the_whole("convert ../t.tif --tiles 2 --cog -o cloud.tif");
    expect_parts_to_make_the_whole("generate ridged --size 99 --tiles 2 -o d.r16");
    expect_parts_to_make_the_whole("generate fault --size 99 --tiles 2 -o e.tif");
}

TEST(a_frame_does_not_depend_on_those_before_it)
{
    expect_parts_to_make_the_whole(
        "render ../t.tif --size 320x180 --quality fast --orbit 1 --fps 8 --depth d.pfm -o f.png");
}

TEST(parts_at_once_replace_a_larger_set_and_spare_each_other)
{
    const char *job = "convert ../t.tif --for unity -o a.raw";
    run_in("whole", job, "--tiles 2");
    run_in("parts", job, "--tiles 3");
    run_script("cd parts; for k in 1 2 3 4 5; do \"$0\" convert ../t.tif --for unity -o a.raw "
               "--tiles 2 --part $k/5 & jobs=\"$jobs $!\"; done; for j in $jobs; do wait $j; done");
    expect_same_files();
    run_in("parts", job, "--tiles 2 --part 2/5");
    expect_same_files();
}

TEST(generated_tiles_are_those_that_convert_cuts)
{
    run_ok("generate", "ridged", "--size", "120x77", "--range", "0,500", "-o", "r.tif");
    run_in("whole", "convert ../r.tif --out-range 0,500", "--tiles 3x2 -o a.png");
    run_in("parts", "generate ridged --size 120x77 --range 0,500", "--tiles 3x2 -o a.png");
    expect_same_files();
}

TEST(a_tile_of_a_vast_world_is_made_by_itself)
{
    run_ok("generate", "fbm", "--size", "76801x25601", "--tiles", "256", "--part", "65536/65536",
           "-o", "a.png");
    run_ok("generate", "fbm", "--size", "301x101", "--offset", "76500,25500", "-o", "b.png");
    run_ok("convert", "a_x255_y0.png", "-o", "a.r32");
    run_ok("convert", "b.png", "-o", "b.r32");
    run_script("cmp a.r32 b.r32");
}

TEST(little_memory_changes_no_byte)
{
    static const char *const jobs[] = {
        "generate ridged --size 700x600 -o a.png",     "convert ../whole/a.png -o b.tif",
        "convert ../whole/a.png --size 90 -o c.png",   "convert ../t.tif --size 900 -o d.png",
        "convert ../whole/a.png --tiles 2x1 -o e.r16", "convert ../whole/a.png --cog -o f.tif"};
    for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++) {
        run_in("whole", jobs[k], "");
        run_in("parts", jobs[k], "--memory 1");
    }
    expect_same_files();
}

TEST(many_threads_keep_to_the_memory)
{
    run_ok("generate", "fbm", "--size", "32768x256", "-o", "wide.r32");
    double peaks[2];
    for (int k = 0; k < 2; k++)
        peaks[k] = run_ok("convert", "wide.r32", "--cog", "--memory", "28", "--threads",
                          k ? "64" : "2", "-o", "a.tif")
                       .peak_mb;
    assert_near(peaks[1], peaks[0], 28);
}

TEST(a_job_of_one_file_has_no_parts)
{
    run_refused(2, "--part: a.png", "convert", "t.tif", "--part", "1/2", "-o", "a.png");
    run_refused(2, "--part", "convert", "t.tif", "--for", "unreal", "--part", "1/2", "-o", "a.png");
    run_refused(2, "--part", "generate", "--part", "1/2", "-o", "a.png");
    run_refused(2, "--part", "render", "--part", "1/2", "-o", "a.png");
    run_refused(2, "--part", "render", "--orbit", "1", "--part", "1/2", "-o", "a.mp4");
    static const char *const wrong[] = {"0/2", "3/2", "1", "1/0", "1/2x", "/2", "1/99999999999"};
    for (size_t k = 0; k < sizeof wrong / sizeof *wrong; k++)
        run_refused(2, "K/N", "generate", "--tiles", "2", "--part", wrong[k], "-o", "a.png");
    run_refused(2, "--cog", "convert", "t.tif", "--cog", "-o", "a.png");
    assert_int_not_equal(access("a.png", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        parts_test(parts_make_the_whole),
        parts_test(a_frame_does_not_depend_on_those_before_it),
        parts_test(parts_at_once_replace_a_larger_set_and_spare_each_other),
        parts_test(generated_tiles_are_those_that_convert_cuts),
        parts_test(a_tile_of_a_vast_world_is_made_by_itself),
        parts_test(little_memory_changes_no_byte),
        parts_test(many_threads_keep_to_the_memory),
        parts_test(a_job_of_one_file_has_no_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
