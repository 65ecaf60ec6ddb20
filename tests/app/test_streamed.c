/* info, sample, bake, mesh and erode on a terrain that does not fit, and jobs in tiles. */
#include "base/random.h"
#include "io/paths.h"
#include "relief_command.h"
#include "support/textures.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define STREAMED "t.tif", "--memory", "1"

enum { WIDTH = 601, HEIGHT = 430, CELL = 30 };

static int set_up(void **state)
{
    int status = test_enter_scratch(state);
    char cache[4096];
    require(getcwd(cache, sizeof cache), "no folder");
    setenv("XDG_CACHE_HOME", cache, 1);
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 1500, 3);
    relief_field_row(field, 200)[300] = relief_field_row(field, 17)[0] = NAN;
    relief_field_row(field, 99)[99] = 9000;
    relief_error error;
    relief_place place = {500000, 5000000, CELL, CELL, .crs = (char[]){"EPSG:32632"}};
    assert_ok(relief_place_copy(&field->place, &place, &error) &&
                  relief_field_write(field, "t.tif", NULL, NULL, &error),
              error);
    relief_field_destroy(field);
    return status;
}

#define terrain_test(name) cmocka_unit_test_setup_teardown(name, set_up, test_leave_scratch)

static uint64_t hash_file(const char *path)
{
    size_t size = 0;
    relief_error error;
    char *bytes = relief_file_read(path, 1 << 26, &size, &error);
    assert_ok(bytes, error);
    uint64_t hash = test_hash(bytes, size);
    free(bytes);
    return hash;
}

static relief_image *read_image(const char *path)
{
    relief_error error;
    relief_image *image = relief_image_read(path, NULL, &error);
    assert_ok(image, error);
    return image;
}

TEST(info_tells_the_same_and_that_it_streams)
{
    json_t *whole = run_json("info", "t.tif");
    json_t *streamed = run_json("info", STREAMED);
    const char *const keys[] = {"width", "height", "min", "max", "mean", "voids", "epsg"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        assert_near(report_number(streamed, keys[k]), report_number(whole, keys[k]), 1e-3);
    assert_true(json_is_true(json_object_get(streamed, "streamed")));
    assert_true(json_is_false(json_object_get(whole, "streamed")));
    json_decref(whole);
    json_decref(streamed);
    assert_contains(run_ok("info", STREAMED).out, "1 sample stands far above");
    assert_contains(run_ok("info", "--generate", "ridged").out, "Endless");
}

TEST(jobs_on_the_whole_map_tell_what_they_take)
{
    run_refused(1, "give --memory 2, or take a part with --crop", "info", STREAMED, "--scores");
    run_refused(1, "up to 128 MB at 2000x2000", "bake", "flow", STREAMED, "--size", "2000x2000",
                "-o", "f.png");
    run_refused(1, "takes 60 MB", "generate", "--size", "2000", "--memory", "59", "-o", "g.png");
    assert_int_equal(test_count_files(), 1); /* No pass has left anything in the cache. */
    assert_contains(run_ok("info", "t.tif", "--memory", "2", "--scores").out, "Scores");
    run_refused(1, "takes 5 MB at 601x430", "erode", STREAMED, "-o", "e.tif");
    run_ok("erode", "t.tif", "--memory", "5", "--iterations", "1", "--droplets", "9", "-o",
           "e.tif");
    run_refused(1, "give a smaller --size", "bake", "flow", STREAMED, "-o", "f.png");
    run_refused(1, "raise --memory", "bake", "flow", STREAMED, "--size", "330", "-o", "f.png");
    assert_contains(run_ok("bake", "walkable", "t.tif", "--memory", "4", "-o", "w.png").err,
                    "takes up to 5 MB");
    run_ok("bake", "flow", STREAMED, "--size", "100", "-o", "f.png");
}

TEST(sample_gives_the_one_surface)
{
    char points[4096] = "0 0\n18000 12870\n-0.001 5\n18000.1 5\n9000 6000\n9030 6000\n"
                        "9030 6015\n0 510\n0 540\n1e300 0\n";
    for (uint32_t k = 0; k < 100; k++)
        snprintf(points + strlen(points), sizeof points - strlen(points), "%.3f %.3f\n",
                 18000 * relief_hash_unit(relief_hash(2 * k + 1)),
                 12870 * relief_hash_unit(relief_hash(2 * k + 2)));
    process_result whole = process_run(RELIEF_WORDS("sample", "t.tif"), points);
    assert_int_equal(whole.status, 0);
    assert_string_equal(process_run(RELIEF_WORDS("sample", STREAMED), points).out, whole.out);
}

TEST(sample_reaches_far_into_an_endless_world)
{
    run_ok("generate", "ridged", "--size", "9", "--offset", "-90000000,-4", "-o", "far.r32");
    process_result tile = process_run(RELIEF_WORDS("sample", "far.r32"), "12.5 26.25\n37.5 45\n");
    assert_null(strstr(tile.out, "nan"));
    assert_string_equal(process_run(RELIEF_WORDS("sample", "--generate", "ridged"),
                                    "-899999987.5 -13.75\n-899999962.5 5\n")
                            .out,
                        tile.out);
}

TEST(a_map_is_written_in_bands_in_every_format)
{
    const char *const names[][2] = {{"a.png", "b.png"},
                                    {"a.tif", "b.tif"},
                                    {"a.pfm", "b.pfm"},
                                    {"a.exr", "b.exr"},
                                    {"a.jpg", "b.jpg"}};
    run_ok("convert", "t.tif", "--voids", "fill", "-o", "full.tif");
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        run_ok("bake", "normal", "full.tif", "-o", names[k][0]);
        run_ok("bake", "normal", "full.tif", "--memory", "1", "-o", names[k][1]);
        assert_int_equal(hash_file(names[k][0]), hash_file(names[k][1]));
    }
}

TEST(tiles_of_a_map_are_its_parts_and_lie_where_the_terrain_s_do)
{
    run_ok("bake", "shadow", "t.tif", "--sun", "100,8", "-o", "whole.tif");
    run_ok("bake", "shadow", STREAMED, "--sun", "100,8", "--tiles", "3x2", "-o", "s.tif");
    run_ok("convert", "t.tif", "--tiles", "3x2", "-o", "c.tif");
    relief_image *whole = read_image("whole.tif");
    relief_image *tile = read_image("s_x2_y0.tif");
    relief_error error;
    relief_field *heights =
        relief_field_read(&(const char *){"c_x2_y0.tif"}, 1, NULL, NULL, &error);
    assert_ok(heights, error);
    assert_int_equal(tile->width, heights->width);
    assert_int_equal(tile->height, heights->height);
    assert_near(tile->place.x, heights->place.x, 1e-6);
    assert_near(tile->place.y, heights->place.y, 1e-6);
    for (int j = 0; j < tile->height; j++)
        assert_memory_equal(relief_image_row(tile, j),
                            (uint8_t *)relief_image_row(whole, j) + 4 * (size_t)400,
                            relief_image_stride(tile));
    relief_image_destroy(whole);
    relief_image_destroy(tile);
    relief_field_destroy(heights);
    run_ok("bake", "shadow", "t.tif", "--tiles", "2x2", "-o", "s.tif");
    assert_int_not_equal(access("s_x2_y0.tif", F_OK), 0);
    run_refused(2, "--tiles", "bake", "slope", "t.tif", "--size", "3", "--tiles", "3", "-o",
                "s.tif");
}

TEST(parts_make_the_whole)
{
    for (int k = 0; k < 3; k++) {
        const char *part = (const char *[]){"3/3", "1/3", "2/3"}[k];
        run_ok("bake", "splat", STREAMED, "--water", "400", "--tiles", "2x2", "--part", part, "-o",
               "p.png");
        run_ok("mesh", STREAMED, "--triangles", "4000", "--texture-size", "40", "--tiles", "2x2",
               "--part", part, "-o", "p.glb");
        assert_int_equal(access("p_x0_y1.glb", F_OK) == 0, k > 0);
    }
    run_ok("bake", "splat", STREAMED, "--water", "400", "--tiles", "2x2", "-o", "w.png");
    json_t *report = run_json("mesh", STREAMED, "--triangles", "4000", "--texture-size", "40",
                              "--tiles", "2x2", "-o", "w.glb");
    assert_in_range(report_number(report, "triangles"), 3500, 4000);
    assert_int_equal(json_array_size(json_object_get(report, "files")), 4);
    json_decref(report);
    for (int k = 0; k < 12; k++) {
        char name[32];
        snprintf(name, sizeof name, "p%s_x%d_y%d.%s", k / 4 == 1 ? "_1" : "", k % 2, k / 2 % 2,
                 k < 8 ? "png" : "glb");
        uint64_t hash = hash_file(name);
        name[0] = 'w';
        assert_int_equal(hash, hash_file(name));
    }
    run_refused(2, "--part", "mesh", "t.tif", "--part", "1/2", "-o", "one.stl");
}

TEST(a_large_texture_is_baked_as_in_memory_and_reaches_a_mesh)
{
    relief_image *photo = test_photo(2100, 2100, true);
    assert_true(relief_image_write(photo, "photo.tif", NULL, NULL));
    relief_image_destroy(photo);
    run_ok("bake", "color", "t.tif", "--texture", "photo.tif", "--unlit", "-o", "whole.png");
    assert_int_not_equal(access("relief", F_OK), 0);
    run_ok("bake", "color", "t.tif", "--texture", "photo.tif", "--unlit", "--memory", "100", "-o",
           "streamed.png");
    assert_int_equal(access("relief", F_OK), 0);
    relief_image *maps[2] = {read_image("whole.png"), read_image("streamed.png")};
    const uint8_t *pixels[2] = {maps[0]->pixels, maps[1]->pixels};
    for (int k = 0; k < 4 * WIDTH * HEIGHT; k++)
        assert_near(pixels[0][k], pixels[1][k], 1);
    relief_image_destroy(maps[0]);
    relief_image_destroy(maps[1]);

    run_ok("mesh", STREAMED, "--texture", "photo.tif", "--triangles", "500", "-o", "m.obj");
    relief_image *baked = read_image("m_color.jpg");
    assert_int_equal(baked->width, 2100);
    relief_image_destroy(baked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        terrain_test(info_tells_the_same_and_that_it_streams),
        terrain_test(jobs_on_the_whole_map_tell_what_they_take),
        terrain_test(sample_gives_the_one_surface),
        terrain_test(sample_reaches_far_into_an_endless_world),
        terrain_test(a_map_is_written_in_bands_in_every_format),
        terrain_test(tiles_of_a_map_are_its_parts_and_lie_where_the_terrain_s_do),
        terrain_test(parts_make_the_whole),
        terrain_test(a_large_texture_is_baked_as_in_memory_and_reaches_a_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
