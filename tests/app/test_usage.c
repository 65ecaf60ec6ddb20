#include "relief_command.h"

#include <stdio.h>

TEST(every_listed_command_has_help_with_the_common_options)
{
    static const char *const names[] = {"view",     "render", "bench", "info", "sample", "convert",
                                        "generate", "erode",  "bake",  "mesh", "pose"};
    process_result overview = run_ok("--help");
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        assert_contains(overview.out, names[k]);
        process_result help = run_ok(names[k], "--help");
        assert_contains(help.out, "--threads N");
        assert_contains(help.out, "--json");
    }
    assert_contains(run_ok("help", "mesh").out, "--max-error");
    assert_contains(run_ok("--version").out, relief_version());
}

TEST(bad_usage_exits_with_2_and_names_the_option)
{
    run_refused(2, "did you mean --pixel-error", "render", "-o", "a.png", "--pixel-eror", "2");
    run_refused(2, "--pixel-error", "render", "-o", "a.png", "--pixel-error", "0");
    run_refused(2, "--pixel-error", "render", "-o", "a.png", "--pixel-error", "1,5");
    run_refused(2, "--fov", "render", "-o", "a.png", "--fov", "nan");
    run_refused(2, "--eye", "render", "-o", "a.png", "--eye", "1,2");
    run_refused(2, "--size", "render", "-o", "a.png", "--size", "0x5");
    run_refused(2, "--lod", "render", "-o", "a.png", "--lod", "best");
    run_refused(2, "--threads", "render", "-o", "a.png", "--threads", "1.5");
    run_refused(2, "--sun", "render", "-o", "a.png", "--sun");
    run_refused(2, "-o FILE", "render");
    run_refused(1, "absent.png", "render", "absent.png", "-o", "a.png");
    assert_int_equal(test_count_files(), 0);
}

TEST(options_are_taken_as_people_type_them)
{
    json_t *report =
        run_json("generate", "FLAT", "--size=12X7", "--cell", "2, 3", "--output", "t.r32");
    json_decref(report);
    report = run_json("info", "t.r32");
    assert_near(report_number(report, "height"), 7, 0);
    assert_near(json_number_value(json_array_get(json_object_get(report, "cell"), 1)), 3, 0);
    json_decref(report);
}

TEST(a_report_lists_files_whose_names_are_not_utf8)
{
    run_ok("generate", "flat", "--size", "9", "-o", "t.r32");
    json_t *report = run_json("convert", "t.r32", "--tiles", "2x1", "-o", "caf\xe9.png");
    assert_string_equal(json_string_value(json_object_get(report, "output")), "caf?.png");
    assert_int_equal(json_array_size(json_object_get(report, "files")), 2);
    json_decref(report);
    report = run_json("convert", "t.r32", "-o", "caf\xc3\xa9.png");
    assert_string_equal(json_string_value(json_object_get(report, "output")), "caf\xc3\xa9.png");
    json_decref(report);
}

TEST(quiet_leaves_only_the_result)
{
    process_result made =
        run_ok("generate", "flat", "--size", "9", "--octaves", "2", "-o", "t.r32", "--quiet");
    assert_string_equal(made.out, "");
    assert_string_equal(made.err, "");
    assert_contains(run_ok("info", "t.r32", "--quiet").out, "9 x 9 samples");
}

TEST(floats_named_raw_are_told_from_true_bytes)
{
    relief_field *field = test_hills(64, 64, 1, 200, 1);
    test_write_file("floats.raw", field->heights, sizeof(float[64][64]));
    uint8_t bytes[64 * 64];
    for (size_t k = 0; k < sizeof bytes; k++)
        bytes[k] = (uint8_t)field->heights[k];
    relief_field_destroy(field);
    test_write_file("bytes.raw", bytes, sizeof bytes);
    assert_contains(run_ok("info", "floats.raw").out, "32-bit float");
    assert_null(strstr(run_ok("info", "bytes.raw").out, "f32le"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_command_has_help_with_the_common_options),
        scratch_test(bad_usage_exits_with_2_and_names_the_option),
        scratch_test(quiet_leaves_only_the_result),
        scratch_test(floats_named_raw_are_told_from_true_bytes),
        scratch_test(options_are_taken_as_people_type_them),
        scratch_test(a_report_lists_files_whose_names_are_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
