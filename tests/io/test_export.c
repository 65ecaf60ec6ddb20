#include "io/paths.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static relief_error error;

static double slope_at(double x, double y)
{
    return 100 + 0.1 * x + 0.2 * y;
}

/* A tilted plane, which resampling keeps, so that any stretch or shift shows. */
static relief_field *slope(int width, int height, double cell_x, double cell_y)
{
    relief_field *field = relief_field_create(width, height, cell_x, cell_y, &error);
    assert_ok(field, error);
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            relief_field_row(field, j)[i] = (float)slope_at(i * cell_x, j * cell_y);
    return field;
}

static relief_export_options for_engine(relief_engine engine)
{
    relief_export_options options = relief_export_defaults();
    options.engine = engine;
    return options;
}

static relief_export *exported(const relief_field *field, const char *path,
                               relief_export_options options)
{
    relief_export *result = relief_field_export(field, path, &options, NULL, &error);
    assert_ok(result, error);
    return result;
}

static uint16_t *read_raw(const char *path, size_t side)
{
    size_t size = 0;
    void *values = relief_file_read(path, SIZE_MAX / 2, &size, &error);
    assert_ok(values, error);
    assert_int_equal(size, 2 * side * side);
    return values;
}

static relief_field *read_field(const char *path)
{
    relief_field *field = relief_field_read(&path, 1, NULL, NULL, &error);
    assert_ok(field, error);
    return field;
}

static int channel_at(const char *path, int column, int row, int channel)
{
    relief_image *image = relief_image_read(path, NULL, &error);
    assert_ok(image, error);
    int value = ((uint8_t *)relief_image_row(image, row))[4 * column + channel];
    relief_image_destroy(image);
    return value;
}

TEST(unreals_numbers_restore_padded_ground)
{
    relief_field *field = slope(61, 41, 20, 21); /* 1200 by 840 m. */
    relief_export *result = exported(field, "a.r16", for_engine(RELIEF_ENGINE_UNREAL));
    uint16_t *values = read_raw("a.r16", 127);
    double cell = result->unreal.scale[0] / 100;
    assert_near(cell * 126, 1200, 1e-9);
    assert_near(result->unreal.scale[1], result->unreal.scale[0], 0);
    assert_int_equal(result->unreal.components * 2 * result->unreal.section_quads, 126);
    for (int j = 5; j < 127; j++) {
        for (int i = 5; i < 122; i++) {
            double cm = (values[(126 - j) * 127 + i] - 32768) / 128.0 * result->unreal.scale[2] +
                        result->unreal.location_z;
            if (j * cell < 790)
                assert_near(cm / 100, slope_at(i * cell, j * cell), 0.01);
            else if (j * cell > 1000)
                assert_near(cm / 100, 100, 0.01);
            else
                assert_in_range(cm / 100, 99, 388);
        }
    }
    assert_true(channel_at("a_normal.png", 60, 90, 1) > 140); /* It faces south: green is down. */
    int sum = 0;
    for (size_t k = 0; k < result->layers.count; k++) {
        char path[64];
        snprintf(path, sizeof path, "a_%s.png", result->layers.items[k]);
        sum += channel_at(path, 60, 90, 0);
    }
    assert_int_equal(sum, 255);
    free(values);
    relief_export_destroy(result);
    relief_field_destroy(field);
}

TEST(unitys_numbers_restore_cropped_tiles)
{
    relief_field *field = slope(101, 31, 10, 10);
    relief_export_options options = for_engine(RELIEF_ENGINE_UNITY);
    options.fit = RELIEF_FIT_CROP;
    options.tiles[0] = 2;
    options.tiles[1] = 1;
    relief_export *result = exported(field, "a.raw", options);
    const double *size = result->unity.size;
    assert_near(size[0], 300, 1e-9);
    uint16_t *east = read_raw("a_1_0.raw", 33);
    for (int j = 3; j < 30; j++) /* The tiles meet within half a cell of the terrain's middle. */
        for (int i = 0; i < 33; i++)
            assert_near(east[j * 33 + i] / 65536.0 * size[1] + result->unity.position_y,
                        slope_at((21 + 32 + i) * size[0] / 32, j * size[2] / 32), 0.01);
    assert_true(channel_at("a_normal_1_0.png", 16, 16, 1) < 115);
    assert_int_equal(channel_at("a_splat0_0_0.png", 32, 9, 0),
                     channel_at("a_splat0_1_0.png", 0, 9, 0));
    free(east);
    relief_export_destroy(result);
    relief_field_destroy(field);
}

TEST(godot_gets_metres_on_square_cells_that_it_takes)
{
    relief_field *field = slope(41, 21, 200, 300);
    relief_field_row(field, 3)[3] = NAN;
    relief_export *result = exported(field, "a.exr", for_engine(RELIEF_ENGINE_GODOT));
    assert_near(result->godot.vertex_spacing, 100, 0);
    assert_near(result->godot.import_scale, 0.5, 0);
    relief_field *back = read_field("a.exr");
    assert_int_equal(back->width, 41);
    assert_int_equal(back->height, 31);
    assert_near(relief_field_row(back, 20)[30], slope_at(6000, 4000), 0.01);
    assert_int_equal(relief_field_measure(back, NULL).voids, 0);
    relief_field_destroy(back);
    relief_export_destroy(result);
    relief_field_destroy(field);
}

static void expect_text(const char *path, const char *part)
{
    char *text = relief_file_read(path, 1000, NULL, &error);
    assert_ok(text, error);
    assert_contains(text, part);
    free(text);
}

TEST(godots_tiles_are_whole_regions_side_by_side)
{
    relief_field *field = slope(201, 101, 10, 10);
    relief_export_options options = for_engine(RELIEF_ENGINE_GODOT);
    options.tiles[0] = 2;
    options.tiles[1] = 1;
    relief_export *result = exported(field, "a.exr", options);
    assert_int_equal(result->godot.region_size, 64);
    relief_field *east = read_field("a_x1_y0.exr");
    assert_true(east->width == 128 && east->height == 128 && result->size[0] == 128);
    double spacing = result->godot.vertex_spacing;
    assert_near(relief_field_row(east, 20)[5], slope_at(133 * spacing, 20 * spacing), 0.01);
    relief_field_destroy(east);
    relief_export_destroy(result);
    relief_field_destroy(field);
}

TEST(godots_regions_hold_a_long_terrain_and_its_splat_is_imported_exactly)
{
    relief_field *field = slope(4097, 2, 1, 1);
    relief_export *result = exported(field, "a.exr", for_engine(RELIEF_ENGINE_GODOT));
    assert_int_equal(result->godot.region_size, 512);
    assert_int_equal(result->godot.position[0], 0);
    relief_export_destroy(result);
    expect_text("a_splat0.png.import", "process/fix_alpha_border=false\n");
    test_write_text("a_splat0.png.import", "uid=7\nprocess/fix_alpha_border=true\nrest=1\n");
    relief_export_destroy(exported(field, "a.exr", for_engine(RELIEF_ENGINE_GODOT)));
    expect_text("a_splat0.png.import", "uid=7\nprocess/fix_alpha_border=false\nrest=1\n");
    relief_field_destroy(field);
}

TEST(unitys_batch_tiles_sort_as_text_and_meet)
{
    relief_field *field = slope(111, 11, 10, 10);
    relief_export_options options = for_engine(RELIEF_ENGINE_UNITY);
    options.tiles[0] = 11;
    options.tiles[1] = 1;
    options.batch = true;
    relief_export_destroy(exported(field, "a.raw", options));
    uint16_t *west = read_raw("a_09_00.raw", 32);
    uint16_t *east = read_raw("a_10_00.raw", 32);
    assert_int_equal(west[31], east[0]);
    options.tiles[0] = 2;
    relief_export_destroy(exported(field, "a.raw", options));
    assert_int_equal(test_count_files(), 2 * 4);
    free(west);
    free(east);
    relief_field_destroy(field);
}

static void keep_note(void *listener, const char *text)
{
    snprintf(listener, 200, "%s", text);
}

TEST(unreal_gets_the_size_of_a_raw_file_and_hears_of_a_near_smaller_one)
{
    relief_field *field = slope(129, 129, 10, 10);
    relief_export_options options = for_engine(RELIEF_ENGINE_UNREAL);
    char note[200] = "";
    relief_job job = {.note = keep_note, .listener = note};
    relief_export_destroy(relief_field_export(field, "a.raw", &options, &job, &error));
    assert_contains(note, "`size = 127`");
    expect_text("a.json", "{\"width\": 253, \"height\": 253, \"bbp\": 16}");
    assert_ok(relief_field_write(field, "a.raw", NULL, NULL, &error), error);
    assert_int_not_equal(access("a.json", F_OK), 0);
    test_write_text("a.json", "mine");
    assert_null(relief_field_export(field, "a.raw", &options, NULL, &error));
    expect_text("a.json", "mine");
    relief_field_destroy(field);
}

TEST(only_an_earlier_exports_tiles_and_maps_are_removed)
{
    relief_field *field = slope(20, 20, 1, 1);
    relief_look look = relief_look_defaults();
    look.layers[look.layer_count++] = relief_layer_defaults("moss");
    look.layers[look.layer_count++] = relief_layer_defaults("lava");
    relief_export_options options = for_engine(RELIEF_ENGINE_UNREAL);
    options.look = &look;
    relief_export_destroy(exported(field, "a.png", options));
    relief_export_destroy(exported(field, "a_big.png", options));
    relief_export_destroy(exported(field, "a.raw", for_engine(RELIEF_ENGINE_UNITY)));
    assert_int_equal(link("a_lava.png", "a_lava_kept.png"), 0);
    test_write_text("a_sand.png", "mine");
    int files = test_count_files();
    look.layer_count = 1;
    relief_export_destroy(exported(field, "a.png", options));
    assert_int_not_equal(access("a_lava.png", F_OK), 0);
    assert_int_equal(test_count_files(), --files);

    options = relief_export_defaults();
    options.tiles[0] = 3;
    relief_export_destroy(exported(field, "t.r16", options));
    test_write_text("t_x7_y0.r16", "mine");
    options.tiles[0] = 2;
    relief_export_destroy(exported(field, "t.r16", options));
    assert_int_equal(test_count_files(), files + 2 * 4 + 1);
    relief_field_destroy(field);
}

static int width_of(const char *path)
{
    relief_image *image = relief_image_read(path, NULL, &error);
    assert_ok(image, error);
    int width = image->width;
    relief_image_destroy(image);
    return width;
}

static void save_unmarked(const char *path, int side)
{
    relief_image *image = relief_image_create(side, side, 1, RELIEF_PIXEL_U8, &error);
    assert_ok(image, error);
    memset(image->pixels, 7, relief_image_stride(image) * (size_t)side);
    assert_ok(relief_image_write(image, path, NULL, &error), error);
    relief_image_destroy(image);
}

TEST(another_engines_maps_are_set_aside)
{
    relief_field *field = slope(20, 20, 1, 1);
    int files = 0;
    for (int again = 0; again < 2; again++) {
        relief_export_destroy(exported(field, "a.raw", for_engine(RELIEF_ENGINE_UNITY)));
        assert_int_equal(width_of("a_normal.png"), 33);
        assert_int_not_equal(access("a_normal_for_raw.png", F_OK), 0);
        relief_export_destroy(exported(field, "a.png", for_engine(RELIEF_ENGINE_UNREAL)));
        assert_int_equal(width_of("a_normal.png"), 127);
        assert_int_equal(width_of("a_normal_for_raw.png"), 33);
        assert_true(!again || files == test_count_files());
        files = test_count_files();
    }
    relief_field_destroy(field);
}

TEST(a_map_gives_way_to_a_picture_that_is_not_its_heightmaps)
{
    relief_field *field = slope(20, 20, 1, 1);
    save_unmarked("a_rock.png", 127);
    for (int again = 0; again < 2; again++) {
        relief_export_destroy(exported(field, "a.png", for_engine(RELIEF_ENGINE_UNREAL)));
        assert_int_equal(access("a_rock.2.png", F_OK), 0);
        assert_int_equal(test_count_files(), 7);
    }
    save_unmarked("b.png", 8);
    save_unmarked("b_normal.png", 8);
    save_unmarked("b_rock.png", 9);
    relief_export_destroy(exported(field, "b.png", for_engine(RELIEF_ENGINE_UNREAL)));
    assert_int_equal(width_of("b_normal.png"), 127);
    assert_int_equal(width_of("b_rock.png"), 9);
    save_unmarked("c.png", 8);
    save_unmarked("c_normal.png", 8);
    relief_export_destroy(exported(field, "c.raw", for_engine(RELIEF_ENGINE_UNITY)));
    assert_int_equal(width_of("c_normal.png"), 33);
    assert_int_equal(width_of("c_normal.png.~1~"), 8);
    relief_field_destroy(field);
}

TEST(only_marked_tiles_go)
{
    static const char *const names[][4] = {
        {"t.tif", "t_x2_y0.tif", "t_x1_y0.tif", "t_x1_y0.tif.~1~"},
        {"t.exr", "t_x2_y0.exr", "t_x1_y0.exr", "t_x1_y0.exr.~1~"},
        {"t.png", "t_x2_y0.png", "t_x1_y0.png", "t_x1_y0.png.~1~"},
        {"t.r32", "t_x2_y0.r32", "t_x1_y0.r32", "t_x1_y0.r32.~1~"}};
    relief_field *field = slope(20, 20, 1, 1);
    relief_export_options options = relief_export_defaults();
    options.tiles[1] = 1;
    for (int k = 0; k < 4; k++) {
        options.tiles[0] = 4;
        relief_export_destroy(exported(field, names[k][0], options));
        int files = test_count_files();
        test_write_text(names[k][1], "beyond");
        test_write_text(names[k][2], "within");
        options.tiles[0] = 2;
        relief_export_destroy(exported(field, names[k][0], options));
        expect_text(names[k][1], "beyond");
        expect_text(names[k][3], "within");
        assert_int_equal(test_count_files(), files - (k == 3));
        relief_field *tile = relief_field_read(&names[k][2], 1, NULL, NULL, &error);
        assert_ok(tile, error);
        relief_field_destroy(tile);
    }
    relief_field_destroy(field);
}

TEST(a_splat_map_stays_on_its_ground_when_padded)
{
    relief_field *field = slope(33, 17, 10, 10);
    uint8_t pixels[8][4] = {{255}, {255}, {255}, {255}, {0, 255}, {0, 255}, {0, 255}, {0, 255}};
    relief_image painted = {1, 8, 4, RELIEF_PIXEL_U8, .pixels = pixels};
    relief_look look = relief_look_defaults();
    look.splats[0] = &painted;
    relief_export_options options = for_engine(RELIEF_ENGINE_UNITY);
    options.look = &look;
    relief_export_destroy(exported(field, "a.raw", options));
    assert_int_equal(channel_at("a_splat0.png", 10, 32 - 13, 0), 255);
    assert_int_equal(channel_at("a_splat0.png", 10, 32 - 3, 1), 255);
    relief_field_destroy(field);
}

TEST(tiles_share_borders_and_one_range)
{
    relief_field *field = test_hills(50, 41, 5, 300, 1);
    relief_export_options options = relief_export_defaults();
    options.tiles[0] = 3;
    options.tiles[1] = 2;
    relief_export_destroy(exported(field, "a.png", options));
    assert_int_equal(test_count_files(), 6);
    relief_field *northwest = read_field("a_x0_y0.png");
    relief_field *north = read_field("a_x1_y0.png");
    for (int j = 0; j <= 20; j++) {
        assert_near(relief_field_row(northwest, j)[16], relief_field_row(north, j)[0], 0);
        assert_near(relief_field_row(north, j)[0], relief_field_row(field, 20 + j)[16], 0.003);
    }
    relief_field_destroy(northwest);
    relief_field_destroy(north);
    relief_field_destroy(field);
}

TEST(there_may_be_more_tiles_than_descriptors)
{
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){40, before.rlim_max}), 0);
    relief_field *field = slope(20, 20, 1, 1);
    relief_export_options options = relief_export_defaults();
    options.tiles[0] = 8;
    relief_export_destroy(exported(field, "a.r16", options));
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(test_count_files(), 2 * 64);
    relief_field_destroy(field);
}

TEST(a_refused_export_leaves_no_file)
{
    relief_field *field = slope(20, 20, 1, 1);
    relief_export_options options = for_engine(RELIEF_ENGINE_UNREAL);
    assert_null(relief_field_export(field, "a.r32", &options, NULL, &error));
    assert_contains(error.message, "a.r32: for Unreal");
    relief_look look = relief_look_defaults();
    look.layers[look.layer_count++] = relief_layer_defaults("Normal");
    options.look = &look;
    assert_null(relief_field_export(field, "a.png", &options, NULL, &error));
    assert_contains(error.message, "normal map");
    options = relief_export_defaults();
    options.tiles[0] = 20;
    assert_null(relief_field_export(field, "a.png", &options, NULL, &error));
    assert_contains(error.message, "`tiles`");
    assert_int_equal(test_count_files(), 0);
    relief_field_destroy(field);
}

TEST(level_or_void_ground_is_cut_into_tiles_wherever_it_lies)
{
    static const float levels[] = {0, 1e20F, NAN};
    for (size_t k = 0; k < sizeof levels / sizeof *levels; k++) {
        float heights[9];
        for (int i = 0; i < 9; i++)
            heights[i] = levels[k];
        relief_field field = {
            .width = 3, .height = 3, .cell_x = 1, .cell_y = 1, .heights = heights};
        relief_export_options options = relief_export_defaults();
        options.tiles[0] = 2;
        relief_export *result = relief_field_export(&field, "t.png", &options, NULL, &error);
        assert_ok(result, error);
        assert_true(result->range[0] < result->range[1]);
        relief_export_destroy(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(unreals_numbers_restore_padded_ground),
        scratch_test(unitys_numbers_restore_cropped_tiles),
        scratch_test(godot_gets_metres_on_square_cells_that_it_takes),
        scratch_test(godots_tiles_are_whole_regions_side_by_side),
        scratch_test(godots_regions_hold_a_long_terrain_and_its_splat_is_imported_exactly),
        scratch_test(unitys_batch_tiles_sort_as_text_and_meet),
        scratch_test(unreal_gets_the_size_of_a_raw_file_and_hears_of_a_near_smaller_one),
        scratch_test(only_an_earlier_exports_tiles_and_maps_are_removed),
        scratch_test(another_engines_maps_are_set_aside),
        scratch_test(a_map_gives_way_to_a_picture_that_is_not_its_heightmaps),
        scratch_test(only_marked_tiles_go),
        scratch_test(a_splat_map_stays_on_its_ground_when_padded),
        scratch_test(tiles_share_borders_and_one_range),
        scratch_test(there_may_be_more_tiles_than_descriptors),
        scratch_test(a_refused_export_leaves_no_file),
        scratch_test(level_or_void_ground_is_cut_into_tiles_wherever_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
