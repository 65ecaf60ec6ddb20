/* What the cache keeps of a streamed terrain, and when it gives that up. */
#include "datasets.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_hills(const char *path, uint32_t seed)
{
    relief_field *field = placed_hills(700, 600, seed);
    write_terrain(field, path);
    relief_field_destroy(field);
}

/* Returns whether it had to pass over the terrain. */
static bool open_and_check(const char *path, relief_read_options options)
{
    opened found = {0};
    open_dataset(&found, path, &options, true);
    relief_field *whole = read_terrain(path, &options);
    expect_terrain(read_stream(&found), whole, 0);
    relief_field_destroy(whole);
    bool passed = found.passed;
    close_dataset(&found);
    return passed;
}

/* Sets `first` to a match's path, unless it is NULL. */
static size_t count_matches(const char *pattern, char first[256])
{
    glob_t matches = {0};
    glob(pattern, 0, NULL, &matches);
    size_t count = matches.gl_pathc;
    if (first && count > 0)
        snprintf(first, 256, "%s", matches.gl_pathv[0]);
    globfree(&matches);
    return count;
}

TEST(an_entry_is_made_again_when_a_file_a_sidecar_or_an_option_changes)
{
    relief_read_options options = streaming();
    mkdir("tiles", S_IRWXU);
    test_write_text("t.asc", "ncols 40\nnrows 40\nxllcorner 500000\nyllcorner 0\ncellsize 10\n");
    FILE *grid = fopen("t.asc", "a");
    assert_non_null(grid);
    for (int k = 0; k < 1600; k++)
        fprintf(grid, "%d ", k % 7);
    fclose(grid);
    assert_true(open_and_check("t.asc", options));
    test_write_text("other.prj", "");
    assert_false(open_and_check("./t.asc", options));
    test_write_text("t.prj", "EPSG:32632");
    assert_true(open_and_check("t.asc", options));
    options.exaggerate = 2;
    assert_true(open_and_check("t.asc", options));
    options.memory /= 2;
    assert_false(open_and_check("t.asc", options));

    write_hills("tiles/a.r32", 1);
    assert_true(open_and_check("tiles", options));
    assert_false(open_and_check("tiles/", options));
    write_hills("tiles/a.r32", 2);
    assert_true(open_and_check("tiles", options));
    relief_field *more = placed_hills(900, 600, 3);
    write_part(more, 699, 0, 201, 600, "tiles/b.r32");
    relief_field_destroy(more);
    assert_true(open_and_check("tiles", options));
}

static void overwrite(const char *path, off_t offset)
{
    int descriptor = open(path, O_WRONLY);
    assert_true(descriptor >= 0 && pwrite(descriptor, "damage", 6, offset) == 6);
    close(descriptor);
}

TEST(a_damaged_entry_is_never_trusted)
{
    char entry[256];
    struct stat status;
    write_hills("t.png", 1);
    assert_true(open_and_check("t.png", streaming()));
    assert_int_equal(count_matches("cache/relief/*.index", entry), 1);
    assert_true(stat("cache/relief", &status) == 0 && (status.st_mode & 077) == 0);
    assert_true(stat(entry, &status) == 0 && (status.st_mode & 077) == 0);
    assert_int_equal(truncate(entry, status.st_size / 2), 0);
    assert_true(open_and_check("t.png", streaming()));
    overwrite(entry, 5000);
    assert_true(open_and_check("t.png", streaming()));

    /* As by a failing disk, which leaves the file's time. */
    assert_int_equal(stat(entry, &status), 0);
    overwrite(entry, 5000);
    utimensat(AT_FDCWD, entry, (const struct timespec[]){status.st_atim, status.st_mtim}, 0);
    opened found = {0};
    relief_read_options options = streaming();
    open_dataset(&found, "t.png", &options, true);
    relief_error error;
    assert_null(
        relief_terrain_source_crop(&found.source, (relief_rect){0, 0, 700, 600}, NULL, &error));
    assert_contains(error.message, "is damaged");
    close_dataset(&found);
    assert_true(open_and_check("t.png", streaming()));
}

TEST(the_cache_may_be_deleted_while_it_is_open)
{
    write_hills("t.png", 1);
    relief_read_options options = streaming();
    opened found = {0};
    open_dataset(&found, "t.png", &options, true);
    run_tool("rm", "-r", "cache");
    relief_field *whole = read_terrain("t.png", NULL);
    expect_terrain(read_stream(&found), whole, 0);
    relief_field_destroy(whole);
    close_dataset(&found);
}

TEST(the_entry_that_was_used_longest_ago_goes_first)
{
    static const char *const paths[] = {"a.png", "b.png", "c.png"};
    setenv("RELIEF_CACHE_MB", "2.2", 1); /* Each takes about 0.9. */
    for (uint32_t k = 0; k < 3; k++) {
        write_hills(paths[k], k);
        assert_true(open_and_check(paths[k], streaming()));
        assert_false(open_and_check("a.png", streaming()));
    }
    assert_int_equal(count_matches("cache/relief/*.index", NULL), 2);
    assert_false(open_and_check("c.png", streaming()));
    assert_true(open_and_check("b.png", streaming()));
}

TEST(a_run_that_stops_leaves_nothing_for_long)
{
    write_hills("t.png", 1);
    relief_read_options options = streaming();
    opened found = {.cancel_after = 1};
    open_dataset(&found, "t.png", &options, true);
    assert_true(!found.dataset && found.error.status == RELIEF_ERROR_CANCELED);
    assert_int_equal(count_matches("cache/relief/*.*", NULL), 0);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    open_dataset(&found, "t.png", &options, true);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_null(found.dataset);
    assert_contains(found.error.message, "XDG_CACHE_HOME names another");
    assert_int_equal(count_matches("cache/relief/*.*", NULL), 0);

    test_write_text("cache/relief/relief-killed.part", "");
    assert_true(open_and_check("t.png", options));
    assert_int_equal(count_matches("cache/relief/*.*", NULL), 1);
}

TEST(without_a_cache_the_index_lasts_for_the_run)
{
    write_hills("t.png", 1);
    test_write_text("cache", "A file is in the folder's way.");
    relief_read_options options = streaming();
    opened found = {0};
    open_dataset(&found, "t.png", &options, true);
    relief_field_destroy(read_stream(&found));
    assert_contains(found.notes, "the index is not kept");
    close_dataset(&found);
}

static void *open_on_thread(void *found)
{
    relief_read_options options = streaming();
    open_dataset(found, "t.png", &options, true);
    return NULL;
}

TEST(of_runs_at_once_only_one_makes_the_index)
{
    enum { RUNS = 3 };
    write_hills("t.png", 1);
    static opened found[RUNS];
    pthread_t threads[RUNS];
    for (int k = 0; k < RUNS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, open_on_thread, &found[k]), 0);
    int passes = 0;
    for (int k = 0; k < RUNS; k++) {
        pthread_join(threads[k], NULL);
        relief_field_destroy(read_stream(&found[k]));
        passes += found[k].passed;
        close_dataset(&found[k]);
    }
    assert_int_equal(passes, 1);
}

TEST(a_table_that_was_zeroed_does_not_pass_for_voids)
{
    char entry[256];
    struct stat status;
    write_hills("t.r32", 1);
    assert_true(open_and_check("t.r32", streaming()));
    assert_true(count_matches("cache/relief/*.index", entry) == 1 && stat(entry, &status) == 0);
    enum { FIRST_TABLE = 40 };
    int descriptor = open(entry, O_WRONLY);
    assert_true(descriptor >= 0 && pwrite(descriptor, (char[16]){0}, 16, FIRST_TABLE) == 16);
    futimens(descriptor, (const struct timespec[]){status.st_atim, status.st_mtim});
    close(descriptor);
    opened found = {0};
    relief_read_options options = streaming();
    open_dataset(&found, "t.r32", &options, true);
    relief_terrain_tile tile;
    assert_false(found.source.read_tile(found.source.context, found.source.indexed_level, 0, 0,
                                        &tile, NULL));
    close_dataset(&found);
    assert_true(open_and_check("t.r32", streaming()));
}

TEST(a_file_that_changes_under_a_run_is_not_read_as_before)
{
    write_hills("t.r32", 1);
    relief_read_options options = streaming();
    for (int drawn = 0; drawn < 2; drawn++) {
        opened found = {0};
        open_dataset(&found, "t.r32", &options, drawn);
        close_dataset(&found);
        open_dataset(&found, "t.r32", &options, drawn); /* With no blocks in memory. */
        utimensat(AT_FDCWD, "t.r32", (const struct timespec[]){{drawn, 0}, {drawn, 0}}, 0);
        float height = 0;
        bool done = found.source.read(found.source.context, 0, (relief_rect){5, 5, 1, 1}, &height,
                                      &found.error);
        assert_true(drawn ? done && isnan(height) : !done);
        assert_contains(drawn ? found.notes : found.error.message, "t.r32: it has changed");
        close_dataset(&found);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(an_entry_is_made_again_when_a_file_a_sidecar_or_an_option_changes),
        cache_test(a_damaged_entry_is_never_trusted),
        cache_test(the_cache_may_be_deleted_while_it_is_open),
        cache_test(the_entry_that_was_used_longest_ago_goes_first),
        cache_test(a_run_that_stops_leaves_nothing_for_long),
        cache_test(without_a_cache_the_index_lasts_for_the_run),
        cache_test(of_runs_at_once_only_one_makes_the_index),
        cache_test(a_table_that_was_zeroed_does_not_pass_for_voids),
        cache_test(a_file_that_changes_under_a_run_is_not_read_as_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
