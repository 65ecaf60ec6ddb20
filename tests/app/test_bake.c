/* relief bake, and the look's images in scene files. */
#include "relief_command.h"

#include <unistd.h>

static void write_terrain(const char *path, const relief_place *place)
{
    relief_error error;
    relief_field *field = test_hills(60, 40, 30, 900, 2);
    assert_ok((!place || relief_place_copy(&field->place, place, &error)) &&
                  relief_field_write(field, path, NULL, NULL, &error),
              error);
    relief_field_destroy(field);
}

static void assert_color(const char *path, int column, int row, int red, int green, int blue)
{
    relief_error error;
    relief_image *image = relief_image_read(path, NULL, &error);
    assert_ok(image, error);
    const uint8_t *pixel = (uint8_t *)relief_image_row(image, row) + (size_t)column * 4;
    assert_near(pixel[0], red, 2);
    assert_near(pixel[1], green, 2);
    assert_near(pixel[2], blue, 2);
    relief_image_destroy(image);
}

TEST(every_map_is_written_at_the_size_asked)
{
    write_terrain("t.r32", NULL);
    static const char *const maps[] = {"color",     "bands",  "hillshade", "normal", "slope",
                                       "occlusion", "shadow", "splat",     "flow",   "walkable"};
    for (size_t k = 0; k < sizeof maps / sizeof *maps; k++) {
        run_ok("bake", maps[k], "t.r32", "--size", "90x50", "-o", "map.png");
        relief_image *image = relief_image_read("map.png", NULL, NULL);
        require(image && image->width == 90 && image->height == 50, "%s has another size", maps[k]);
        relief_image_destroy(image);
    }
}

TEST(a_fifth_layer_goes_to_a_second_file)
{
    write_terrain("t.r32", NULL);
    run_ok("bake", "splat", "t.r32", "-o", "dry.png");
    assert_int_not_equal(access("dry_1.png", F_OK), 0);
    json_t *report = run_json("bake", "splat", "t.r32", "--water", "300", "-o", "wet.png");
    assert_string_equal(json_string_value(json_array_get(json_object_get(report, "layers"), 4)),
                        "sand");
    assert_int_equal(access("wet_1.png", F_OK), 0);
    json_decref(report);
}

TEST(a_second_file_goes_with_the_map_that_it_belonged_to)
{
    write_terrain("t.r32", NULL);
    static const char *const names[][2] = {{"s.png", "s_1.png"}, {"s.tif", "s_1.tif"}};
    for (int k = 0; k < 2; k++) {
        run_ok("bake", "splat", "t.r32", "--water", "300", "-o", names[k][0]);
        assert_contains(run_ok("bake", "splat", "t.r32", "-o", names[k][0]).err, names[k][1]);
        assert_int_not_equal(access(names[k][1], F_OK), 0);
        run_ok("bake", "splat", "t.r32", "-o", names[k][1]); /* The user's own. */
        run_ok("bake", "splat", "t.r32", "-o", names[k][0]);
        assert_int_equal(access(names[k][1], F_OK), 0);
    }
}

TEST(a_second_file_gives_way_to_the_users)
{
    write_terrain("t.r32", NULL);
    test_write_text("s_1.png", "mine");
    for (int again = 0; again < 2; again++)
        assert_contains(run_ok("bake", "splat", "t.r32", "--water", "300", "-o", "s.png").out,
                        "s_2.png: red is sand");
    assert_contains(run_ok("bake", "splat", "t.r32", "-o", "s.png").err, "removed s_2.png");
    assert_string_equal(PROCESS_RUN("cat", "s_1.png").out, "mine");
}

TEST(a_format_that_would_lose_the_map_is_refused)
{
    write_terrain("t.r32", NULL);
    int files = test_count_files();
    run_refused(2, "s.jpg", "bake", "splat", "t.r32", "-o", "s.jpg");
    run_refused(2, "n.r32", "bake", "normal", "t.r32", "-o", "n.r32");
    run_refused(2, "--bits", "bake", "slope", "t.r32", "--bits", "32", "-o", "s.png");
    run_refused(2, "hillshade", "bake", "hilshade", "t.r32", "-o", "s.png");
    assert_int_equal(test_count_files(), files);
}

TEST(a_scenes_layers_have_images_and_masks_that_are_never_overwritten)
{
    write_terrain("t.r32", NULL);
    relief_image west = {2, 1, 1, RELIEF_PIXEL_U8, (uint8_t[]){255, 0}, {.crs = NULL}};
    relief_image orange = {1, 1, 3, RELIEF_PIXEL_U8, (uint8_t[]){255, 128, 0}, {.crs = NULL}};
    assert_true(relief_image_write(&west, "west.png", NULL, NULL) &&
                relief_image_write(&orange, "orange.png", NULL, NULL));
    test_write_text("s.ini", "terrain = t.r32\n[layer base]\ncolor = #0000ff\n[layer top]\nimage = "
                             "orange.png\ntile-size = 500\nmask = west.png\n");
    run_ok("bake", "color", "s.ini", "--unlit", "-o", "c.png");
    assert_color("c.png", 0, 20, 255, 128, 0);
    assert_color("c.png", 59, 20, 0, 0, 255);
    run_refused(2, "west.png", "bake", "flow", "s.ini", "-o", "west.png");

    test_write_text("s.ini", "terrain = t.r32\n[layer base]\nslope = 50,10\n");
    run_refused(1, "s.ini:3", "bake", "color", "s.ini", "-o", "c.png");
}

TEST(a_georeferenced_texture_lands_where_it_belongs)
{
    write_terrain("t.tif", &(relief_place){5000, 9000, 30, 30, .crs = NULL});
    uint8_t reds[10 * 10 * 3] = {0};
    for (size_t k = 0; k < sizeof reds; k += 3)
        reds[k] = 255;
    /* Over columns 40 to 49, and rows 5 to 14 from the south. */
    relief_image patch = {10, 10, 3, RELIEF_PIXEL_U8, reds, {6200, 9150, 30, 30, .crs = NULL}};
    assert_true(relief_image_write(&patch, "patch.tif", NULL, NULL));
    run_ok("bake", "color", "t.tif", "--texture", "patch.tif", "--colors", "plain", "--unlit", "-o",
           "c.tif");
    assert_color("c.tif", 42, 39 - 7, 255, 0, 0);
    assert_color("c.tif", 37, 39 - 7, 179, 179, 179);
    assert_color("c.tif", 42, 39 - 17, 179, 179, 179);
    relief_image *map = relief_image_read("c.tif", NULL, NULL);
    assert_near(map->place.x, 5000, 1e-6);
    assert_near(map->place.y, 9000, 1e-6);
    relief_image_destroy(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_map_is_written_at_the_size_asked),
        scratch_test(a_fifth_layer_goes_to_a_second_file),
        scratch_test(a_second_file_goes_with_the_map_that_it_belonged_to),
        scratch_test(a_second_file_gives_way_to_the_users),
        scratch_test(a_format_that_would_lose_the_map_is_refused),
        scratch_test(a_scenes_layers_have_images_and_masks_that_are_never_overwritten),
        scratch_test(a_georeferenced_texture_lands_where_it_belongs),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
