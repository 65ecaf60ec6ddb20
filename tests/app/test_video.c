#include "relief_command.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL "t.png", "--size", "64x36", "--quality", "fast"
#define ALONG_PATH SMALL, "--path", "p.txt", "--fps", "4"

static int prepare(void **state)
{
    int status = test_enter_scratch(state);
    relief_field *field = test_hills(33, 33, 4, 20, 1);
    assert_true(relief_field_write(field, "t.png", NULL, NULL, NULL));
    relief_field_destroy(field);
    test_write_text("p.txt", "0 0 0 150 64 64 0\n1 128 0 150 64 64 0\n");
    return status;
}

static bool same_bytes(const char *first, const char *second)
{
    return PROCESS_RUN("cmp", first, second).status == 0;
}

static bool same_pixels(const char *first, const char *second)
{
    relief_image *one = relief_image_read(first, NULL, NULL);
    relief_image *other = relief_image_read(second, NULL, NULL);
    require(one && other, "%s or %s cannot be read", first, second);
    bool same =
        memcmp(one->pixels, other->pixels, relief_image_stride(one) * (size_t)one->height) == 0;
    relief_image_destroy(one);
    relief_image_destroy(other);
    return same;
}

TEST(numbered_frames_are_the_stills_along_the_path)
{
    json_t *report = run_json("render", ALONG_PATH, "-o", "f.png", "--depth", "d%02d.pfm");
    assert_near(report_number(report, "frames"), 5, 0);
    json_decref(report);
    assert_int_equal(test_count_files(), 2 + 2 * 5);
    run_ok("render", SMALL, "--eye", "64,0,150", "--look", "64,64,0", "-o", "s.png", "--depth",
           "s.pfm");
    assert_true(same_pixels("f_0002.png", "s.png"));
    assert_true(same_bytes("d02.pfm", "s.pfm"));
    assert_false(same_pixels("f_0001.png", "s.png"));
    assert_contains(run_ok("render", SMALL, "--orbit", "1", "--fps", "3", "-o", "f.png").err,
                    "removed f_0004.png");
    assert_int_equal(test_count_files(), 2 + 4 + 5 + 2);
    assert_true(same_bytes("f_0000.png", "f_0003.png"));
}

TEST(only_an_earlier_sequences_frames_are_removed)
{
    test_write_text("trip_0005.png", "a photograph");
    assert_contains(run_ok("render", ALONG_PATH, "-o", "trip.png").err, "is left from before");
    assert_int_equal(test_count_files(), 2 + 5 + 1);
    run_ok("render", SMALL, "--orbit", "1", "--fps", "1", "--texture", "trip_0003.png", "-o",
           "trip.png");
    assert_int_equal(access("trip_0003.png", F_OK), 0);
    assert_string_equal(PROCESS_RUN("cat", "trip_0005.png").out, "a photograph");
    assert_int_equal(test_count_files(), 2 + 2 + 2);
}

TEST(photographs_with_the_names_of_frames_are_not_lost)
{
    test_write_text("IMG_0000.jpg", "first");
    run_ok("render", ALONG_PATH, "-o", "IMG.jpg");
    test_write_text("IMG_0003.jpg", "fourth");
    json_t *report = run_json("render", SMALL, "--orbit", "1", "--fps", "1", "-o", "IMG.jpg");
    json_t *removed = json_object_get(report, "removed");
    assert_int_equal(json_array_size(removed), 1);
    assert_string_equal(json_string_value(json_array_get(removed, 0)), "IMG_0002.jpg");
    json_decref(report);
    assert_string_equal(PROCESS_RUN("cat", "IMG_0000.jpg.~1~", "IMG_0003.jpg").out, "firstfourth");
    assert_true(same_pixels("IMG_0000.jpg", "IMG_0001.jpg"));
    assert_int_equal(test_count_files(), 2 + 5);
}

TEST(a_percent_sign_may_be_only_a_letter)
{
    run_ok("render", ALONG_PATH, "-o", "100%dry my%20dem.png");
    assert_int_equal(access("100%dry my%20dem_0004.png", F_OK), 0);
    run_ok("render", ALONG_PATH, "-o", "5%dry_%d.png");
    assert_int_equal(access("5%dry_4.png", F_OK), 0);
}

TEST(transparency_is_kept_or_its_loss_is_told)
{
    assert_contains(run_ok("render", ALONG_PATH, "--background", "transparent", "-o", "v.mp4").err,
                    ".mp4 has no transparency");
    assert_contains(PROCESS_RUN("ffprobe", "v.mp4").err, "bt709/bt709/iec61966-2-1");
    run_ok("render", ALONG_PATH, "--background", "transparent", "-o", "v.webm");
    PROCESS_RUN("ffmpeg", "-c:v", "libvpx-vp9", "-i", "v.webm", "-frames:v", "1", "back.png");
    relief_image *frame = relief_image_read("back.png", NULL, NULL);
    require(frame, "ffmpeg could not decode the video");
    assert_in_range(((uint8_t *)relief_image_row(frame, 0))[3], 0, 10);
    assert_in_range(((uint8_t *)relief_image_row(frame, 18))[4 * 32 + 3], 245, 255);
    relief_image_destroy(frame);
}

TEST(videos_hold_every_frame)
{
    const char *names[] = {"v.mp4", "v.GIF", "-v: a b.mkv"};
    for (int k = 0; k < 3; k++) {
        run_ok("render", ALONG_PATH, "--size", "63x35", "-o", names[k]);
        assert_int_equal(rename(names[k], "video"), 0);
        process_result probed =
            PROCESS_RUN("ffprobe", "-v", "error", "-count_frames", "-show_entries",
                        "stream=width,nb_read_frames", "-of", "csv=p=0", "video");
        assert_contains(probed.out, k == 1 ? "63,5" : "64,5");
    }
    assert_int_equal(test_count_files(), 3);
}

/* Renders a video with only this folder to find programs in. */
static void expect_ffmpeg_failure(const char *script, const char *message)
{
    if (script) {
        test_write_text("ffmpeg", script);
        chmod("ffmpeg", 0700);
    }
    test_write_text("v.mp4", "earlier");
    int files = test_count_files();
    command_fails((const char *const[]){"env", "PATH=.", RELIEF_PROGRAM, "render", ALONG_PATH,
                                        "--size", "640x360", "-o", "v.mp4", NULL},
                  1, message);
    assert_int_equal(test_count_files(), files);
    assert_string_equal(PROCESS_RUN("cat", "v.mp4").out, "earlier");
}

TEST(a_missing_or_dying_ffmpeg_is_named_and_loses_nothing)
{
    expect_ffmpeg_failure(NULL, "v.mp4: ffmpeg is missing");
    expect_ffmpeg_failure("#!/bin/sh\necho no encoder >&2\nexit 3\n",
                          "ffmpeg failed with status 3: no encoder");
    expect_ffmpeg_failure("#!/bin/sh\nkill -9 $$\n", "ffmpeg died of signal 9");
    expect_ffmpeg_failure("#!/bin/sh\n", "ffmpeg ended before the video was whole");
}

TEST(a_video_that_lacks_its_last_byte_replaces_nothing)
{
    test_write_text("ffmpeg", "#!/bin/sh\nPATH=${PATH#.:}\nffmpeg \"$@\"\n"
                              "for last; do :; done\ntruncate -s -1 \"${last#file:}\"\n");
    chmod("ffmpeg", 0700);
    char path[4096];
    snprintf(path, sizeof path, "PATH=.:%s", getenv("PATH"));
    const char *names[] = {"v.mp4", "v.webm", "v.gif"};
    for (int k = 0; k < 3; k++) {
        test_write_text(names[k], "earlier");
        command_fails((const char *const[]){"env", path, RELIEF_PROGRAM, "render", ALONG_PATH,
                                            "--depth", "d.pfm", "-o", names[k], NULL},
                      1, "before the video was whole");
        assert_string_equal(PROCESS_RUN("cat", names[k]).out, "earlier");
    }
    assert_int_equal(test_count_files(), 6);
}

TEST(an_interrupted_recording_leaves_nothing)
{
    const char *names[] = {"v.mp4", "f.png"};
    for (int k = 0; k < 2; k++) {
        process_result result =
            PROCESS_RUN("timeout", "--foreground", "--signal", "INT", "1", RELIEF_PROGRAM, "render",
                        SMALL, "--orbit", "9000", "-o", names[k]);
        assert_int_equal(result.status, 124);
        assert_int_equal(test_count_files(), 2);
    }
}

TEST(bad_outputs_are_refused)
{
    assert_int_equal(link("t.png", "f_0003.png"), 0);
    run_refused(2, "f_0003.png: is an input", "render", ALONG_PATH, "-o", "f.png");
    run_refused(1, "none/f_0000.png", "render", ALONG_PATH, "-o", "none/f.png");
    run_refused(2, ".mp4", "render", ALONG_PATH, "-o", "v.avi");
    run_refused(2, "--depth", "render", SMALL, "-o", "s.png", "--depth", "d.png");
    run_refused(1, "limit", "render", SMALL, "--orbit", "86400", "-o", "v.mp4");
    assert_int_equal(test_count_files(), 3);
}

TEST(the_command_line_overrides_a_scene)
{
    mkdir("world", 0700);
    test_write_text(
        "world/s.ini",
        "version = 2\nterrain = ../t.png\nsize = 64x36\nquality = fast\nexaggerate = 2\n"
        "eye = 0,0,99\npath = ../p.txt\nwireframe = true\n");
    run_ok("render", "--from", "20,40", "world/s.ini", "--wireframe=false", "-o", "a.png");
    run_ok("render", SMALL, "--exaggerate", "2", "--from", "20,40", "-o", "b.png");
    assert_true(same_bytes("a.png", "b.png"));
    const char *textbook = RELIEF_SOURCE "/examples/scenes/textbook.ini";
    run_ok("render", textbook, SMALL, "-o", "c.png");
    assert_false(same_bytes("a.png", "c.png"));
    run_refused(2, "t.png: is an input", "render", "world/s.ini", "-o", "t.png");
    run_refused(2, "a second scene file", "render", "world/s.ini", "other.ini", "-o", "a.png");
}

TEST(a_mistyped_command_or_no_display_says_what_to_do)
{
    run_refused(2, "did you mean render?", "rendr", "t.png", "-o", "a.png");
    run_refused(1, "none.png: No such file", "none.png");
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    run_refused(1, "relief render", "t.png");
}

#define prepared_test(name) cmocka_unit_test_setup_teardown(name, prepare, test_leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        prepared_test(numbered_frames_are_the_stills_along_the_path),
        prepared_test(only_an_earlier_sequences_frames_are_removed),
        prepared_test(photographs_with_the_names_of_frames_are_not_lost),
        prepared_test(a_percent_sign_may_be_only_a_letter),
        prepared_test(transparency_is_kept_or_its_loss_is_told),
        prepared_test(a_video_that_lacks_its_last_byte_replaces_nothing),
        prepared_test(videos_hold_every_frame),
        prepared_test(a_missing_or_dying_ffmpeg_is_named_and_loses_nothing),
        prepared_test(an_interrupted_recording_leaves_nothing),
        prepared_test(bad_outputs_are_refused),
        prepared_test(the_command_line_overrides_a_scene),
        prepared_test(a_mistyped_command_or_no_display_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
