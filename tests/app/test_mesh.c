#include "app/relief_command.h"

#include <stdio.h>
#include <unistd.h>

static void save_hills(const char *path, bool holes)
{
    relief_field *field = test_hills(120, 90, 10, 200, 1);
    for (int k = 0; holes && k < 12; k++) /* A chain of holes that touch at their corners. */
        relief_field_row(field, 20 + 2 * k)[30 + 2 * k] = NAN;
    relief_error error;
    assert_ok(relief_field_write(field, path, NULL, NULL, &error), error);
    relief_field_destroy(field);
}

/* Ground in the west, an island, and specks that touch at their corners; the rest is missing. */
static void save_ragged_land(const char *path)
{
    relief_field *field = test_hills(120, 90, 10, 200, 1);
    relief_field_scale(field, 1, 900, NULL);
    for (int j = 0; j < field->height; j++) {
        for (int i = 40 + j / 9; i < field->width; i++) {
            bool island = hypot(i - 70, j - 20) < 6;
            bool specks =
                (abs(i - 100) <= 1 && abs(j - 70) <= 1) || (abs(i - 102) <= 1 && abs(j - 72) <= 1);
            if (!island && !specks)
                relief_field_row(field, j)[i] = NAN;
        }
    }
    assert_true(relief_field_write(field, path, NULL, NULL, NULL));
    relief_field_destroy(field);
}

static double admesh_figure(const process_result *admesh, const char *label)
{
    const char *line = strstr(admesh->out, label);
    require(line, "no '%s' in: %s%s", label, admesh->out, admesh->err);
    return strtod(line + strcspn(line, ":=") + 1, NULL);
}

static process_result expect_sound_solid(const char *path)
{
    static const char *const faults[] = {"Total disconnected facets",
                                         "Degenerate facets",
                                         "Edges fixed",
                                         "Facets removed",
                                         "Facets added",
                                         "Facets reversed",
                                         "Backwards edges",
                                         "Normals fixed"};
    process_result admesh = PROCESS_RUN("admesh", path);
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        require(admesh_figure(&admesh, faults[k]) == 0, "%s", admesh.out);
    return admesh;
}

TEST(admesh_finds_nothing_to_repair)
{
    for (int holes = 0; holes < 2; holes++) {
        save_hills("a.r32", holes);
        json_t *report = run_json("mesh", "a.r32", "--solid", "--voids", "keep", "-o", "a.stl");
        process_result admesh = expect_sound_solid("a.stl");
        assert_near(admesh_figure(&admesh, "Number of parts"), 1, 0);
        assert_near(admesh_figure(&admesh, "Number of facets"), report_number(report, "triangles"),
                    0);
        assert_near(admesh_figure(&admesh, "Max X"), 150, 1e-4);
        assert_near(report_number(report, "print_scale"), 1190 / 0.15, 1e-6);
        json_decref(report);
    }
}

TEST(missing_land_is_cut_out_of_a_print)
{
    save_ragged_land("a.r32");
    assert_contains(run_ok("mesh", "a.r32", "--print-scale", "1e4", "-o", "a.stl").err, "cut out");
    process_result admesh = expect_sound_solid("a.stl");
    assert_near(admesh_figure(&admesh, "Number of parts"), 4, 0);
    assert_near(admesh_figure(&admesh, "Max X"), 103, 1e-4);

    run_ok("mesh", "a.r32", "--colors", "plain", "--unlit", "-o", "a.obj");
    relief_image *skin = relief_image_read("a_color.png", NULL, NULL);
    require(skin, "no texture");
    const uint8_t *row = relief_image_row(skin, 0);
    assert_memory_equal(row + 4 * (size_t)(skin->width - 1), row, 4); /* No black to bleed in. */
    relief_image_destroy(skin);
}

static double reported_size(const json_t *report, size_t axis)
{
    return json_number_value(json_array_get(json_object_get(report, "size"), axis));
}

TEST(water_is_a_flat_sea_at_its_own_level)
{
    save_hills("a.r32", false);
    json_t *report = run_json("mesh", "a.r32", "--water", "150", "--exaggerate", "2",
                              "--print-scale", "1e4", "--max-error", "0", "-o", "a.stl");
    assert_near(report_number(report, "datum"), 300, 1e-3);
    assert_near(reported_size(report, 2), 3 + 10, 1e-3);
    json_decref(report);
    expect_sound_solid("a.stl");
    report = run_json("convert", "a.r32", "--water", "50", "--exaggerate", "2", "--for", "unreal",
                      "-o", "u.png");
    assert_near(report_number(report, "water_level"), 10000, 0);
    assert_int_equal(access("u_sand.png", F_OK), 0);
    json_decref(report);
}

TEST(a_print_cut_further_north_matches_by_the_printed_line)
{
    relief_field *field = test_hills(41, 81, 1, 900, 1);
    relief_place place = {10, 60, 0.01, 0.01, .crs = (char[]){"EPSG:4326"}};
    field->cell_x = 551.2;
    field->cell_y = 1114.2;
    assert_true(relief_place_copy(&field->place, &place, NULL) &&
                relief_field_write(field, "a.tif", NULL, NULL, NULL));
    relief_field_destroy(field);
    process_result south =
        run_ok("mesh", "a.tif", "--bounds", "10,60,10.4,60.4", "--datum", "0", "-o", "s.stl");
    const char *words[20] = {RELIEF_PROGRAM,      "mesh", "a.tif", "--bounds",
                             "10,60.4,10.4,60.8", "-o",   "n.stl"};
    char *line = strstr(south.out, "--print-scale");
    require(line, "%s", south.out);
    line[strcspn(line, "\n")] = '\0';
    for (int k = 7; line && k < 19; k++)
        words[k] = strsep(&line, " ");
    command_succeeds(words);
    process_result admesh = PROCESS_RUN("admesh", "n.stl");
    assert_near(admesh_figure(&admesh, "Max X"), 150, 1e-3);
}

TEST(what_cannot_be_printed_gets_a_note)
{
    save_hills("a.r32", false);
    assert_contains(run_ok("mesh", "a.r32", "-o", "a.stl").err, "--solid");
    assert_contains(run_ok("mesh", "a.r32", "--solid", "--exaggerate", "900", "-o", "a.stl").err,
                    "mm high");
    assert_contains(run_ok("mesh", "a.r32", "--print-scale", "1e9", "-o", "a.stl").err, "mm thin");
    assert_string_equal(run_ok("mesh", "a.r32", "--solid", "-o", "a.stl").err, "");
}

TEST(an_obj_replaces_only_its_own_companions)
{
    save_hills("a_color.png", false);
    test_write_text("a_2.mtl", "newmtl mine\n");
    for (int again = 0; again < 2; again++)
        assert_contains(run_ok("mesh", "a_color.png", "--texture-size", "16", "-o", "a.obj").out,
                        "a_3.mtl\n  with a_3_color.png");
    assert_int_equal(test_count_files(), 5);
    assert_contains(run_ok("mesh", "a_color.png", "--no-texture", "-o", "a.obj").err,
                    "removed a_3_color.png");
    assert_int_equal(test_count_files(), 3);
    assert_string_equal(PROCESS_RUN("cat", "a_2.mtl").out, "newmtl mine\n");
}

#define SMALL_OBJ "mesh", "a.r32", "--grid", "4", "--texture-size", "16", "-o"

TEST(companions_that_another_obj_uses_stay)
{
    save_hills("a.r32", false);
    run_ok(SMALL_OBJ, "my hill.obj");
    assert_contains(run_ok(SMALL_OBJ, "my_hill.obj").out, "my_hill_2.mtl");
    assert_contains(run_ok(SMALL_OBJ, "my hill.obj").out, "my_hill.mtl");
    run_ok(SMALL_OBJ, "h.obj");
    assert_int_equal(rename("h.obj", "moved.obj"), 0);
    assert_contains(run_ok(SMALL_OBJ, "h.obj").out, "h_2.mtl");
    assert_int_equal(link("h.obj", "copied.obj"), 0);
    run_ok("pose", "walker", "-o", "h.obj");
    assert_true(access("h_2_color.png", F_OK) == 0 && access("h_3.mtl", F_OK) == 0);
}

TEST(few_triangles_follow_missing_land_coarsely)
{
    save_ragged_land("a.r32");
    static const char *const limits[] = {"14", "60", "600"};
    for (int k = 0; k < 3; k++) {
        assert_contains(
            run_ok("mesh", "a.r32", "--print-scale", "1e4", "--triangles", limits[k], "-o", "a.stl")
                .err,
            "in steps of");
        process_result admesh = expect_sound_solid("a.stl");
        assert_in_range(admesh_figure(&admesh, "Number of facets"), 12,
                        strtol(limits[k], NULL, 10));
        assert_true(k < 2 || admesh_figure(&admesh, "Max X") < 110); /* Of 119. */
    }
}

TEST(pieces_with_voids_are_led_to_match)
{
    save_ragged_land("a.r32");
    assert_contains(run_ok("convert", "a.r32", "--tiles", "3x3", "-o", "q.tif").err,
                    "--voids keep");
    assert_contains(
        run_ok("mesh", "a.r32", "--solid", "--water", "950", "--exaggerate", "2", "-o", "a.stl")
            .out,
        "--exaggerate 2 --water 950 --voids keep\n");
    assert_contains(run_ok("mesh", "q_x0_y2.tif", "--solid", "-o", "a.stl").out,
                    "give every piece --voids keep");
}

TEST(the_error_reached_is_always_told)
{
    save_hills("a.r32", false);
    assert_contains(run_ok("mesh", "a.r32", "--grid", "4", "-o", "a.ply").out, "32 triangles");
    json_t *report = run_json("mesh", "a.r32", "-o", "a.stl");
    assert_near(report_number(report, "max_error"), 0.195, 0.005 + 1e-6);
    json_decref(report);
}

TEST(bad_usage_is_refused_before_reading)
{
    run_refused(2, "a.fbx", "mesh", "missing.png", "-o", "a.fbx");
    run_refused(2, "--grid", "mesh", "missing.png", "--grid", "4", "--triangles", "9", "-o",
                "a.stl");
    run_refused(2, "--print-scale", "mesh", "missing.png", "--width-mm", "9", "--print-scale", "9",
                "-o", "a.stl");
    run_refused(2, ".raw", "convert", "missing.png", "--for", "unity", "-o", "a.png");
}

TEST(no_file_beside_the_output_replaces_an_input)
{
    save_hills("a_normal.png", false);
    save_hills("a_x1_y0.png", false);
    run_refused(2, "a_x1_y0.png", "convert", "a_x1_y0.png", "--tiles", "2x2", "-o", "a.png");
    assert_int_equal(test_count_files(), 2);
    assert_contains(run_ok("convert", "a_normal.png", "--for", "unreal", "-o", "a.png").err,
                    "the map is a_normal.2.png");
    run_refused(2, "a_grass.png", "convert", "a_grass.png", "--for", "unreal", "-o", "a.png");
}

TEST(convert_prints_the_numbers_that_it_reports)
{
    save_hills("a.r32", true);
    json_t *report =
        run_json("convert", "a.r32", "--for", "unreal", "--size", "200", "-o", "u.png");
    assert_near(report_number(report, "width"), 253, 0);
    char location[32];
    snprintf(location, sizeof location, " %.9g\n", report_number(report, "location_z"));
    assert_contains(
        run_ok("convert", "a.r32", "--for", "unreal", "--size", "200", "-o", "u.png").out,
        location);
    json_decref(report);
    assert_contains(
        run_ok("convert", "a.r32", "--for", "godot", "--voids", "keep", "-o", "g.exr").err,
        "--voids has no effect");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(admesh_finds_nothing_to_repair),
        scratch_test(missing_land_is_cut_out_of_a_print),
        scratch_test(water_is_a_flat_sea_at_its_own_level),
        scratch_test(a_print_cut_further_north_matches_by_the_printed_line),
        scratch_test(what_cannot_be_printed_gets_a_note),
        scratch_test(an_obj_replaces_only_its_own_companions),
        scratch_test(companions_that_another_obj_uses_stay),
        scratch_test(few_triangles_follow_missing_land_coarsely),
        scratch_test(pieces_with_voids_are_led_to_match),
        scratch_test(the_error_reached_is_always_told),
        scratch_test(bad_usage_is_refused_before_reading),
        scratch_test(no_file_beside_the_output_replaces_an_input),
        scratch_test(convert_prints_the_numbers_that_it_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
