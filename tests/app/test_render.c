#include "io/paths.h"
#include "relief_command.h"

static void make_ramp(void)
{
    float heights[] = {10, 10, 0, 0}; /* Rising to the north, which comes first. */
    test_write_file("t.r32", heights, sizeof heights);
}

#define RAMP "t.r32", "--raw", "2x2:f32le", "--cell", "100"

TEST(depth_is_metres_along_the_axis_with_the_bottom_row_first)
{
    make_ramp();
    run_ok("render", RAMP, "-o", "t.png", "--depth", "t.pfm", "--size", "8x4", "--lod", "full",
           "--ortho", "--fov", "90", "--eye", "50,50,50", "--look", "50,50,0");
    size_t size = 0;
    char *file = relief_file_read("t.pfm", 1000, &size, NULL);
    float depth[4][8];
    require(file && size > sizeof depth, "no depth file");
    assert_memory_equal(file, "Pf\n8 4\n-1", 9);
    memcpy(depth, file + size - sizeof depth, sizeof depth);
    free(file);
    for (int row = 0; row < 4; row++) {
        assert_near(depth[row][0], 0, 0);
        assert_near(depth[row][3], 50 - 2.5 * (row + 0.5), 1e-3);
    }
}

TEST(a_refused_picture_leaves_no_file)
{
    make_ramp();
    run_refused(2, "--eye", "render", RAMP, "-o", "t.png", "--eye", "1,1,1", "--look", "1,1,1");
    run_refused(2, "t.r32", "render", RAMP, "-o", "t.png", "--depth", "t.r32");
    run_refused(2, "t.png", "render", RAMP, "-o", "t.png", "--depth", "t.png");
    run_refused(2, "two outputs", "render", RAMP, "-o", "t.tif", "--depth", "./t.tif");
    run_refused(2, "two outputs", "render", RAMP, "-o", "f.exr", "--depth", "f_%04d.exr", "--orbit",
                "0.1", "--size", "16");
    run_refused(2, "t.doc", "render", RAMP, "-o", "t.doc", "--depth", "t.pfm");
    run_refused(1, "absent/t.png", "render", RAMP, "-o", "absent/t.png", "--depth", "t.pfm",
                "--size", "16");
    assert_int_equal(test_count_files(), 1);
}

#define SMALL_RAMP "render", RAMP, "--size", "16", "-o", "t.png"

TEST(a_picture_that_may_surprise_gets_a_note)
{
    make_ramp();
    assert_null(strstr(run_ok(SMALL_RAMP).err, "ground"));
    assert_contains(run_ok(SMALL_RAMP, "--eye", "50,50,2").err, "ground, which is at 5 m there");
    assert_contains(run_ok(SMALL_RAMP, "--eye", "4e5,5e6,90", "--look", "4e5,6e6,0").err,
                    "the terrain ends at 100,100");
    assert_contains(run_ok(SMALL_RAMP, "--grid", "8").err, "--lod grid");
    assert_contains(run_ok(SMALL_RAMP, "--no-stitch").err, "--lod blocks");
    assert_contains(run_ok(SMALL_RAMP, "--snow", "0.5").err, "--colors bands");
}

TEST(a_terrain_of_millimetres_is_drawn)
{
    make_ramp();
    run_ok(SMALL_RAMP, "--cell", "0.005", "--exaggerate", "1e-4", "--background", "transparent");
    relief_image *picture = relief_image_read("t.png", NULL, NULL);
    require(picture && picture->channels == 4, "no picture");
    assert_int_equal(((uint8_t *)picture->pixels)[(4 * 16 + 8) * 4 + 3], 255);
    relief_image_destroy(picture);
}

TEST(a_missing_file_is_reported_with_the_line_that_names_it)
{
    make_ramp();
    test_write_text("s.ini", "size = 16\nterrain = absent.png\n[layer a]\nimage = lost.png\n");
    run_refused(1, "s.ini:2: absent.png: ", "render", "s.ini", "-o", "t.png");
    run_refused(1, "s.ini:4: lost.png: ", "render", "s.ini", RAMP, "-o", "t.png");
    run_ok("info", "s.ini", RAMP);
}

TEST(bench_reports_every_frame_of_a_path)
{
    make_ramp();
    test_write_text("path.txt", "0 50 -50 80 50 50 0\n0.5 60 -50 80 50 50 0\n");
    json_t *report =
        run_json("bench", RAMP, "--path", "path.txt", "--fps", "10", "--size", "64x36");
    assert_near(report_number(report, "frames"), 6, 0);
    assert_near(report_number(report, "triangles"), 2, 0);
    assert_near(report_number(report, "most_triangles"), 2, 0);
    assert_true(report_number(report, "cpu_ms") > 0);
    const json_t *times = json_object_get(report, "frame_ms");
    assert_true(report_number(times, "median") > 0 && report_number(times, "mean") > 0);
    assert_true(report_number(times, "p99") >= report_number(times, "median"));
    assert_true(report_number(report, "first_frame_ms") > 0 &&
                report_number(report, "peak_mb") > 1);
    assert_true(json_string_length(json_object_get(report, "renderer")) > 0);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(depth_is_metres_along_the_axis_with_the_bottom_row_first),
        scratch_test(a_refused_picture_leaves_no_file),
        scratch_test(a_picture_that_may_surprise_gets_a_note),
        scratch_test(a_terrain_of_millimetres_is_drawn),
        scratch_test(a_missing_file_is_reported_with_the_line_that_names_it),
        scratch_test(bench_reports_every_frame_of_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
