#include "io/paths.h"
#include "relief_command.h"

#include <sys/stat.h>

static void write_walk(void)
{
    mkdir("walk", S_IRWXU);
    test_write_text("walk/a_00.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    test_write_text("walk/a_10.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 3 2 1\n");
}

static uint64_t hash_file(const char *path)
{
    size_t size = 0;
    relief_error error;
    char *bytes = relief_file_read(path, SIZE_MAX, &size, &error);
    assert_ok(bytes, error);
    uint64_t hash = test_hash(bytes, size);
    free(bytes);
    return hash;
}

TEST(poses_0_and_10_make_a_ten_frame_blend)
{
    write_walk();
    json_t *report =
        run_json("pose", "walk", "--time", "0.125", "--interpolation", "linear", "-o", "p.obj");
    assert_near(report_number(report, "duration"), 20.0 / 24, 1e-9);
    json_decref(report);
    char *text = relief_text_read("p.obj", SIZE_MAX, NULL, NULL);
    assert_contains(text, "\nv 0 0 0\nv 1.3 0 0\nv 0 2 0\n");
    assert_contains(text, "\nf 1//1 2//2 3//3\n");
    free(text);
}

TEST(no_file_of_a_character_is_overwritten)
{
    write_walk();
    run_refused(2, "walk/a_10.obj: is an input", "pose", "walk", "-o", "walk/a_10.obj");
    run_refused(2, "p.stl", "pose", "walk", "-o", "p.stl");
    run_refused(2, "clip", "pose", "walk", "--clip", "Run", "-o", "p.obj");
    run_refused(1, "gone", "pose", "gone", "-o", "p.obj");
    assert_int_equal(test_count_files(), 1);

    run_ok("render", "walk", "--size", "32x32", "-o", "skin.png");
    test_write_text("a.mtl", "newmtl a\nmap_Kd skin.png\n");
    test_write_text("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    run_refused(2, "skin.png: is an input", "render", "a.obj", "-o", "skin.png");
}

TEST(info_describes_a_character)
{
    json_t *report = run_json("info", "walker");
    assert_near(report_number(report, "keys"), 30, 0);
    assert_near(report_number(report, "speed"), 1.315, 0.01);
    assert_string_equal(json_string_value(json_object_get(report, "facing")), "+z");
    json_decref(report);
    write_walk();
    assert_contains(run_ok("info", "walk").out, "2 over 0.8333 s");
}

#define SHOT "--size", "160x90", "--eye", "16,2,4", "--look", "16,16,0", "--quality", "fast"

TEST(a_time_gives_one_picture_from_options_or_from_a_scene_file)
{
    run_ok("generate", "flat", "--size", "33", "--cell", "1", "--range", "0,1", "-o", "t.r32");
    run_ok("render", "t.r32", SHOT, "--crowd", "9", "--time", "2.5", "-o", "a.png");
    run_ok("render", "t.r32", SHOT, "--crowd", "9", "--time", "2.5", "--threads", "1", "-o",
           "b.png");
    run_ok("render", "t.r32", SHOT, "--crowd", "9", "--time", "3", "-o", "c.png");
    assert_int_equal(hash_file("a.png"), hash_file("b.png"));
    assert_int_not_equal(hash_file("a.png"), hash_file("c.png"));

    test_write_text(
        "s.ini", "terrain = t.r32\n[character hikers]\ncount = 3\nroute = 10,16 22,16\ntime = 1\n");
    run_ok("render", "s.ini", SHOT, "--time", "1", "-o", "d.png");
    run_ok("render", "t.r32", SHOT, "--crowd", "3", "--route", "10,16 22,16", "--time", "2", "-o",
           "e.png");
    run_ok("render", "s.ini", SHOT, "--crowd", "0", "-o", "f.png");
    run_ok("render", "t.r32", SHOT, "-o", "g.png");
    assert_int_equal(hash_file("d.png"), hash_file("e.png"));
    assert_int_equal(hash_file("f.png"), hash_file("g.png"));
    assert_int_not_equal(hash_file("d.png"), hash_file("f.png"));
    assert_contains(
        run_ok("render", "t.r32", "--cell", "100", "--crowd", "1", "--size", "64x36", "-o", "h.png")
            .err,
        "too small to see");
    process_result placed = run_ok("render", "t.r32", "--cell", "100", "--crowd", "1",
                                   "--character-at", "9,9", "--size", "64x36", "-o", "h.png");
    assert_null(strstr(placed.err, "too small to see"));
    run_refused(2, "--route", "render", "t.r32", "--route", "1,2 3", "-o", "h.png");
}

TEST(a_flat_base_shows_whole_above_the_floor)
{
    test_write_text("a.obj", "v -9 0 -9 0 0 1\nv -9 0 9 0 0 1\nv 9 0 9 0 0 1\nv 9 0 -9 0 0 1\n"
                             "v 0 3 0 0 0 1\nv 0 0 0 0 0 1\nv 0.1 0 0 0 0 1\nf 1 2 3 4\nf 5 6 7\n");
    run_ok("render", "a.obj", "--from", "180,80", "--size", "96x96", "-o", "a.png");
    relief_image *image = relief_image_read("a.png", NULL, NULL);
    require(image, "no picture");
    for (int row = 36; row < 60; row++) {
        for (size_t column = 36; column < 60; column++) {
            const uint8_t *pixel = (const uint8_t *)relief_image_row(image, row) + 4 * column;
            assert_true(pixel[2] > pixel[0] + 50);
        }
    }
    relief_image_destroy(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(poses_0_and_10_make_a_ten_frame_blend),
        scratch_test(no_file_of_a_character_is_overwritten),
        scratch_test(info_describes_a_character),
        scratch_test(a_time_gives_one_picture_from_options_or_from_a_scene_file),
        scratch_test(a_flat_base_shows_whole_above_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
