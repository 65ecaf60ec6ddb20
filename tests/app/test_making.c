#include "relief_command.h"

#include <stdio.h>

static relief_field *read_back(const char *path)
{
    relief_error error;
    relief_field *field = relief_field_read(&path, 1, NULL, NULL, &error);
    assert_ok(field, error);
    return field;
}

TEST(generate_reports_what_it_wrote)
{
    json_t *report = run_json("generate", "island", "--size", "90x60", "--cell", "4", "--range",
                              "-5,40", "-o", "a.r32");
    assert_near(report_number(report, "width"), 90, 0);
    assert_near(report_number(report, "min"), -5, 0);
    assert_near(report_number(report, "max"), 40, 0);
    relief_field *field = read_back("a.r32");
    assert_near(field->cell_y, 4, 0);
    assert_near(relief_field_measure(field, NULL).mean, report_number(report, "mean"), 1e-6);
    relief_field_destroy(field);
    json_decref(report);
}

TEST(sixteen_bit_tiles_fit_exactly)
{
    run_ok("generate", "ridged", "--size", "33", "--offset", "-32,1000000000", "-o", "west.png");
    run_ok("generate", "ridged", "--size", "33", "--offset", "0,1000000000", "-o", "east.png");
    relief_field *west = read_back("west.png");
    relief_field *east = read_back("east.png");
    for (int y = 0; y < 33; y++)
        assert_near(relief_field_row(west, y)[32], relief_field_row(east, y)[0], 0);
    relief_field_destroy(west);
    relief_field_destroy(east);
}

TEST(nonsense_is_refused_and_leaves_no_file)
{
    run_refused(2, "--size", "generate", "--size", "0", "-o", "a.png");
    run_refused(2, "--size", "generate", "--size", "50000", "-o", "a.png");
    run_refused(2, "--octaves", "generate", "fbm", "--octaves", "-3", "-o", "a.png");
    run_refused(2, "--range", "generate", "--range", "5,5", "-o", "a.png");
    run_refused(2, "--offset", "generate", "island", "--offset", "1,0", "-o", "a.png");
    run_refused(2, "--offset", "generate", "fbm", "--wrap", "--offset", "1,0", "-o", "a.png");
    run_refused(2, "hills", "generate", "hills", "-o", "a.png");
    run_refused(2, "--droplets", "erode", "--droplets", "-1", "-o", "a.png");
    run_refused(2, "--iterations", "erode", "--iterations", "-1", "-o", "a.png");
    run_refused(2, "--talus", "erode", "--talus", "0", "-o", "a.png");
    run_refused(2, "a.png", "erode", "--flow", "a.png", "-o", "a.png");
    run_refused(2, "a.png", "erode", "--flow", "./a.png", "-o", "a.png");
    assert_int_equal(test_count_files(), 0);
}

TEST(maps_appear_with_the_terrain_or_not_at_all)
{
    run_ok("generate", "fbm", "--size", "65", "-o", "a.png");
    run_refused(2, "a.png", "erode", "a.png", "--sediment", "a.png", "-o", "b.png");
    run_refused(1, "missing/flow.png", "erode", "a.png", "--flow", "missing/flow.png", "-o",
                "b.png");
    assert_int_equal(test_count_files(), 1);
    run_ok("erode", "a.png", "--flow", "flow.png", "--sediment", "silt.png", "-o", "b.png");
    assert_int_equal(test_count_files(), 4);
}

TEST(saved_maps_mask_layers)
{
    run_ok("generate", "fbm", "--size", "129", "--wavelength", "600", "-o", "a.png");
    run_ok("erode", "a.png", "--flow", "flow.png", "--sediment", "silt.png", "-o", "b.png");
    static const char *const maps[] = {"flow.png", "silt.png"};
    for (int k = 0; k < 2; k++) {
        char scene[200];
        snprintf(scene, sizeof scene,
                 "terrain = b.png\n[layer dry]\ncolor = #000000\n[layer wet]\ncolor = "
                 "#ffffff\nmask = %s\n",
                 maps[k]);
        test_write_text("scene.ini", scene);
        run_ok("bake", "splat", "scene.ini", "-o", "splat.png");
        relief_image *splat = relief_image_read("splat.png", NULL, NULL);
        relief_image *mask = relief_image_read(maps[k], NULL, NULL);
        require(splat && mask, "no image");
        int bright = 0;
        for (size_t at = 0; at < (size_t)129 * 129 * 4; at += 4) {
            assert_near(((uint8_t *)splat->pixels)[at + 1], ((uint8_t *)mask->pixels)[at], 2);
            bright += ((uint8_t *)mask->pixels)[at] > 64;
        }
        assert_in_range(bright, 100, 129 * 129 / 4);
        relief_image_destroy(splat);
        relief_image_destroy(mask);
    }
}

TEST(info_gives_the_scores)
{
    run_ok("generate", "olsen", "--size", "128", "-o", "a.r32");
    relief_field *field = read_back("a.r32");
    relief_scores scores;
    assert_true(relief_score(field, false, &scores, NULL, NULL));
    json_t *report = run_json("info", "a.r32", "--scores");
    assert_near(report_number(report, "erosion_score"), scores.erosion, 1e-9);
    assert_near(report_number(report, "unit_score"), scores.unit, 1e-9);
    assert_near(report_number(report, "building_score"), scores.building, 1e-9);
    assert_near(report_number(report, "game_score"), scores.game, 1e-9);
    json_decref(report);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(generate_reports_what_it_wrote),
        scratch_test(sixteen_bit_tiles_fit_exactly),
        scratch_test(nonsense_is_refused_and_leaves_no_file),
        scratch_test(maps_appear_with_the_terrain_or_not_at_all),
        scratch_test(saved_maps_mask_layers),
        scratch_test(info_gives_the_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
