/* What an output does to the files that are already there. */
#include "io/output/pending.h"
#include "support/testing.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static relief_error error;

static void expect_text(const char *path, const char *expected)
{
    char *text = relief_file_read(path, 1000, NULL, &error);
    assert_ok(text, error);
    assert_string_equal(text, expected);
    free(text);
}

static bool start(relief_output *output, const char *path)
{
    return relief_output_open(output, path, &error) && fputs("new", output->stream) >= 0;
}

static bool replace(const char *path)
{
    relief_output output;
    return relief_output_finish(&output, 1, start(&output, path), &error);
}

/* Each holds its own name. */
#define plant(...) plant_files((const char *const[]){__VA_ARGS__, NULL})
static void plant_files(const char *const *names)
{
    for (; *names; names++)
        test_write_text(*names, *names);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(an_output_follows_links_and_keeps_its_mode)
{
    assert_true(mkdir("far", 0700) == 0 && symlink("far/hop", "a.stl") == 0 &&
                symlink("end", "far/hop") == 0);
    assert_true(relief_path_same_output("a.stl", "./far/end"));
    assert_ok(replace("a.stl"), error);
    assert_int_equal(chmod("far/end", 0741), 0);
    assert_ok(replace("a.stl"), error);
    assert_true(S_ISLNK(mode_of("a.stl")) && S_ISLNK(mode_of("far/hop")));
    assert_int_equal(mode_of("far/end"), S_IFREG | 0741);
    expect_text("far/end", "new");
}

TEST(protected_and_special_files_are_refused)
{
    plant("locked.stl");
    assert_true(chmod("locked.stl", 0444) == 0 && mkfifo("pipe", 0600) == 0 &&
                symlink("pipe", "pipe.stl") == 0 && symlink("loop.stl", "loop.stl") == 0);
    assert_false(replace("locked.stl"));
    assert_string_equal(error.message, "locked.stl: is write-protected");
    assert_false(replace("pipe.stl"));
    assert_false(replace("loop.stl"));
    relief_output late;
    assert_true(start(&late, "late.stl") && mkfifo("late.stl", 0600) == 0);
    assert_false(relief_output_finish(&late, 1, true, &error));
    assert_true(S_ISFIFO(mode_of("late.stl")) && S_ISFIFO(mode_of("pipe")));
    assert_int_equal(test_count_files(), 5);
}

TEST(a_failed_rename_undoes_the_whole_set)
{
    const char *names[] = {"a.png", "new.png", "c.png"};
    plant("a.png", "a.pgw", "c.png");
    for (int failing = 0; failing < 3; failing++) {
        relief_output outputs[3];
        for (int k = 0; k < 3; k++)
            assert_ok(start(&outputs[k], names[k]), error);
        assert_int_equal(unlink(outputs[failing].temporary), 0);
        assert_false(relief_output_finish(outputs, 3, true, &error));
        assert_contains(error.message, names[failing]);
        expect_text("a.png", "a.png");
        expect_text("a.pgw", "a.pgw");
        expect_text("c.png", "c.png");
        assert_int_equal(test_count_files(), 3);
    }
}

enum { RIVALS = 3, SET_SIZE = 8 };

typedef struct rival {
    relief_output outputs[SET_SIZE];
    pthread_barrier_t *gun;
    bool done;
} rival;

static void *race(void *context)
{
    rival *self = context;
    pthread_barrier_wait(self->gun);
    self->done = relief_output_finish(self->outputs, SET_SIZE, true, NULL);
    return NULL;
}

TEST(runs_to_one_set_do_not_mix)
{
    pthread_barrier_t gun;
    pthread_barrier_init(&gun, NULL, RIVALS);
    for (int round = 0; round < 30; round++) {
        rival rivals[RIVALS];
        pthread_t threads[RIVALS];
        for (int r = 0; r < RIVALS; r++) {
            rivals[r].gun = &gun;
            for (int k = 0; k < SET_SIZE; k++) { /* Each has its own order, so they would cross. */
                char name[] = {(char)('a' + (k + 3 * r) % SET_SIZE), '\0'};
                assert_ok(relief_output_open(&rivals[r].outputs[k], name, &error), error);
                fprintf(rivals[r].outputs[k].stream, "%d", r);
            }
            assert_int_equal(pthread_create(&threads[r], NULL, race, &rivals[r]), 0);
        }
        for (int r = 0; r < RIVALS; r++)
            assert_true(pthread_join(threads[r], NULL) == 0 && rivals[r].done);
        char *winner = relief_file_read("a", 10, NULL, &error);
        for (int k = 1; k < SET_SIZE; k++)
            expect_text((char[]){(char)('a' + k), '\0'}, winner);
        free(winner);
        assert_int_equal(test_count_files(), SET_SIZE);
    }
    pthread_barrier_destroy(&gun);
}

static void count_note(void *listener, const char *text)
{
    *(int *)listener += strncmp(text, "removed a.", 10) == 0;
}

TEST(what_described_the_earlier_file_is_removed_and_named)
{
    plant("a.tif", "a.tif.ovr", "a.tif.aux.xml", "a.tif.msk", "a.TFW", "a.wld", "a.prj", "a.ini");
    int notes = 0;
    relief_job job = {.note = count_note, .listener = &notes};
    relief_output output;
    assert_ok(relief_output_commit(&output, 1, start(&output, "a.tif"), NULL, &job, &error), error);
    assert_int_equal(notes, 6);
    assert_int_equal(test_count_files(), 2);

    plant("b.r32", "b.r32.relief.json", "b.r32.prj", "b.hdr", "b.png");
    assert_ok(replace("b.r32"), error);
    assert_int_equal(test_count_files(), 4);
}

TEST(what_belongs_to_another_file_stays)
{
    plant("a.asc", "a.prj", "a.pgw", "a.asc.aux.xml", "b.tiff", "b.tfw", "c.aux", "c.tab",
          "c.json");
    test_write_text("c.hdr", "#?RADIANCE\n");
    assert_ok(replace("a.tif") && replace("b.tif") && replace("c.raw"), error);
    assert_int_equal(test_count_files(), 13);
}

TEST(a_lone_sidecar_goes_only_if_it_would_be_applied)
{
    plant("a.prj", "b.prj", "b.wld", "c.hdr");
    for (int again = 0; again < 2; again++)
        assert_ok(replace("a.png"), error);
    assert_ok(replace("b.png") && replace("c.tif"), error);
    expect_text("a.prj", "a.prj");
    expect_text("b.prj", "b.prj");
    expect_text("c.hdr", "c.hdr");
    assert_int_not_equal(access("b.wld", F_OK), 0);
}

TEST(a_file_that_anothers_sidecar_would_misread_is_refused)
{
    plant("a.jpg", "a.wld", "b.bil", "b.hdr", "c.tif.ovr");
    assert_int_equal(chmod("c.tif.ovr", 0444), 0);
    assert_false(replace("a.png"));
    assert_contains(error.message, "a.wld");
    assert_contains(error.message, "a.jpg");
    assert_false(relief_output_check("b.r16", (relief_guard){0}, &error));
    assert_contains(error.message, "b.hdr");
    assert_false(replace("c.tif"));
    relief_image picture = {1, 1, 1, RELIEF_PIXEL_U8, .pixels = (uint8_t[]){0}};
    assert_false(relief_image_write(&picture, "a.tif", NULL, &error));
    assert_int_equal(test_count_files(), 5);
    picture.place.step_x = picture.place.step_y = 1; /* A TIFF's own place comes first. */
    assert_ok(relief_image_write(&picture, "a.tif", NULL, &error) && replace("b.png"), error);
    assert_int_equal(test_count_files(), 7);
}

TEST(a_raw_file_reads_the_same_through_its_link)
{
    relief_field *field = test_hills(12, 7, 3, 50, 1);
    const char *names[] = {"link.r16", "end.r16"};
    plant("end.r16", "end.r16.relief.json", "end.r16.aux.xml");
    assert_int_equal(symlink(names[1], names[0]), 0);
    assert_ok(relief_field_write(field, names[0], NULL, NULL, &error), error);
    assert_int_equal(test_count_files(), 4);
    for (int k = 0; k < 2; k++) {
        relief_field *back = relief_field_read(&names[k], 1, NULL, NULL, &error);
        assert_ok(back, error);
        assert_int_equal(back->width, 12);
        assert_near(back->heights[20], field->heights[20], 0.001);
        relief_field_destroy(back);
    }
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_output_follows_links_and_keeps_its_mode),
        scratch_test(protected_and_special_files_are_refused),
        scratch_test(a_failed_rename_undoes_the_whole_set),
        scratch_test(runs_to_one_set_do_not_mix),
        scratch_test(what_described_the_earlier_file_is_removed_and_named),
        scratch_test(what_belongs_to_another_file_stays),
        scratch_test(a_lone_sidecar_goes_only_if_it_would_be_applied),
        scratch_test(a_file_that_anothers_sidecar_would_misread_is_refused),
        scratch_test(a_raw_file_reads_the_same_through_its_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
