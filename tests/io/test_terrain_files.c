#include "io/paths.h"
#include "terrain_files.h"

#include <locale.h>
#include <unistd.h>

static const char *const names[] = {"t.png", "t.r16", "t.raw", "t.tif", "t.exr", "t.r32"};
enum { FORMATS = 6, INTEGER_FORMATS = 3 };

static relief_field *create_placed(int width, int height)
{
    relief_field *field = test_hills(width, height, 30, 2000, 1);
    field->cell_y = 20;
    relief_place_copy(&field->place,
                      &(relief_place){500015, 5300010, 30, 20, .crs = (char *)"EPSG:32632"}, NULL);
    return field;
}

TEST(every_output_reads_back_with_its_heights_voids_cells_and_place)
{
    relief_field *fields[] = {create_placed(530, 401), test_hills(5, 9, 0.001, 0.5, 2),
                              test_hills(4, 4, 1, 0, 3)};
    fields[0]->heights[777] = NAN;
    for (int f = 0; f < 3; f++) {
        for (int k = 0; k < FORMATS; k++) {
            relief_write_options options = relief_write_defaults();
            options.south_first = options.rgb = f == 1;
            assert_true(relief_field_write(fields[f], names[k], &options, NULL, NULL));
            double step = f == 0 ? 2000.0 / 65534 : 1e-5;
            expect_terrain(read_terrain(names[k], NULL), fields[f],
                           k < INTEGER_FORMATS ? step * 0.51 : 0);
        }
        relief_field_destroy(fields[f]);
    }
}

TEST(a_crop_is_the_same_window_in_every_format)
{
    relief_field *field = create_placed(530, 401);
    relief_field *part = relief_field_crop(field, 17, 401 - 260 - 100, 300, 100, NULL);
    relief_read_options options = relief_read_defaults();
    memcpy(options.crop, (const int[]){17, 260, 300, 100}, sizeof options.crop);
    for (int k = 0; k < FORMATS; k++) {
        write_terrain(field, names[k]);
        expect_terrain(read_terrain(names[k], &options), part, 0.02);
    }
    options.crop[2] = 514;
    expect_refusal("t.tif", &options, RELIEF_ERROR_ARGUMENT, "`crop = ");
    relief_field_destroy(part);
    relief_field_destroy(field);
}

TEST(tiles_join_in_any_order_and_a_void_never_covers_a_height)
{
    relief_field *field = create_placed(41, 31);
    const char *paths[] = {"ne.png", "sw.tif", "nw.r32", "se.exr"};
    const int corners[][2] = {{20, 15}, {0, 0}, {0, 15}, {20, 0}};
    for (int k = 0; k < 4; k++) {
        relief_field *tile = relief_field_crop(field, corners[k][0], corners[k][1], 21, 16, NULL);
        tile->heights[0] = k == 3 ? NAN : tile->heights[0];
        write_terrain(tile, paths[k]);
        relief_field_destroy(tile);
    }
    expect_terrain(relief_field_read(paths, 4, NULL, NULL, NULL), field, 0.02);
    field->place.x += 10;
    write_terrain(field, "se.exr");
    relief_error error;
    assert_null(relief_field_read(paths, 4, NULL, NULL, &error));
    assert_contains(error.message, "se.exr: cannot be joined");
    relief_field_destroy(field);
}

TEST(tiles_and_bounds_cross_the_antimeridian)
{
    relief_field *field = test_hills(21, 11, 1, 100, 1);
    relief_place_copy(&field->place,
                      &(relief_place){179, -17, 0.1, 0.1, .crs = (char *)"EPSG:4326"}, NULL);
    const char *paths[] = {"west.r32", "east.r32"};
    for (int k = 0; k < 2; k++) {
        relief_field *tile = relief_field_crop(field, 10 * k, 0, 11, 11, NULL);
        tile->place.x -= 360 * k;
        write_terrain(tile, paths[k]);
        relief_field_destroy(tile);
    }
    relief_read_options options = relief_read_defaults();
    memcpy(options.bounds, (const double[]){179.8, -17, -179.7, -16}, sizeof options.bounds);
    relief_field *part = relief_field_crop(field, 8, 0, 6, 11, NULL);
    expect_terrain(relief_field_read(paths, 2, &options, NULL, NULL), part, 0);
    relief_field_destroy(part);
    relief_field_destroy(field);
}

TEST(a_file_cut_short_is_refused)
{
    relief_field *field = create_placed(60, 50);
    for (int k = 0; k < FORMATS; k++) {
        write_terrain(field, names[k]);
        size_t size = 0;
        free(relief_file_read(names[k], SIZE_MAX / 2, &size, NULL));
        for (size_t length = size * 7 / 10; length > 8; length /= 7) {
            assert_int_equal(truncate(names[k], (off_t)length), 0);
            expect_refusal(names[k], NULL, RELIEF_ERROR_DATA, "cut short");
        }
        assert_int_equal(truncate(names[k], 0), 0);
        expect_refusal(names[k], NULL, RELIEF_ERROR_DATA, "empty");
    }
    test_write_text("huge.pgm", "P5 65538 65538 255\n");
    expect_refusal("huge.pgm", NULL, RELIEF_ERROR_LIMIT, "65537");
    test_write_file("voids.r32", (const float[]){NAN, INFINITY, -INFINITY, -3.4e38F}, 16);
    expect_refusal("voids.r32", NULL, RELIEF_ERROR_DATA, "void");
    relief_field_destroy(field);
}

TEST(a_sidecar_outlasts_an_edit_but_not_another_layout)
{
    relief_field *field = create_placed(8, 2);
    write_terrain(field, "t.r32");
    test_write_file("t.r32", (const float[16]){3, 6}, 64);
    relief_field *edited = read_terrain("t.r32", NULL);
    assert_true(edited->width == 8 && edited->cell_x == 30 && edited->heights[9] == 6);
    relief_field_destroy(edited);
    test_write_file("t.r32", (const float[25]){3, 6}, 100);
    relief_field *other = read_terrain("t.r32", NULL);
    assert_true(other->width == 5 && !other->place.crs);
    assert_near(other->cell_x, 12, 1e-9);
    test_write_file("t.r32", (const float[16]){3, 6}, 64);
    test_write_text("t.r32.relief.json", "\xef\xbb\xbf{\"relief\": 1, \"width\": 2, \"height\": "
                                         "8,\r\n\"cell\": [5, 6], \"type\": \"f32le\"}");
    relief_field *typed = read_terrain("t.r32", NULL);
    assert_true(typed->width == 2 && typed->cell_y == 6);
    test_write_text("t.r32.relief.json", "{\"relief\": 2}");
    expect_refusal("t.r32", NULL, RELIEF_ERROR_DATA, "later version");
    relief_field_destroy(typed);
    relief_field_destroy(other);
    relief_field_destroy(field);
}

static void expect_scale(const char *path, const relief_read_options *options, double cell,
                         double highest)
{
    relief_field *field = read_terrain(path, options);
    assert_near(field->cell_x, cell, 1e-5 * cell);
    assert_near(relief_field_measure(field, NULL).max, highest, 1e-5 * highest);
    relief_field_destroy(field);
}

TEST(missing_scale_is_chosen_and_metres_are_never_rescaled)
{
    relief_read_options options = relief_read_defaults();
    test_write_file("bytes.raw", (const uint8_t[81]){255}, 81);
    test_write_file("unit.r32", (const float[81]){0.5F}, sizeof(float[81]));
    test_write_file("metres.r32", (const float[81]){40}, sizeof(float[81]));
    expect_scale("bytes.raw", NULL, 1, 1);
    expect_scale("unit.r32", NULL, 1, 0.5);
    expect_scale("metres.r32", NULL, 40, 40);
    options.cell[0] = options.cell[1] = 10;
    options.exaggerate = 3;
    expect_scale("bytes.raw", &options, 10, 30);
    expect_scale("unit.r32", &options, 10, 1.5);
    options.height_unit = RELIEF_UNIT_FOOT;
    expect_scale("metres.r32", &options, 10, 120 * 0.3048);
    options = relief_read_defaults();
    options.range[0] = 100;
    options.range[1] = 300;
    expect_scale("bytes.raw", &options, 200, 300);
    expect_scale("unit.r32", &options, 100, 200);
    expect_refusal("metres.r32", &options, RELIEF_ERROR_ARGUMENT, "`relief_write_options.range`");
    test_write_file("odd.raw", (const uint8_t[30]){1}, 30);
    expect_refusal("odd.raw", NULL, RELIEF_ERROR_DATA, "`raw = WxH:TYPE`");
}

/* Cells worked out with PROJ's geodesics on WGS 84. */
TEST(degrees_and_mercator_become_ground_metres)
{
    static const struct {
        relief_place place;
        double cell[2];
    } cases[] = {
        {{1.5, 42.5, 1.0 / 1200, 1.0 / 1200, .crs = (char *)"EPSG:4326"}, {68.4992, 92.5692}},
        {{1.5, 42.5, 1.0 / 1200, 1.0 / 1200, .crs = NULL}, {68.4992, 92.5692}},
        {{0, 8399737.89, 10, 10, .crs = (char *)"EPSG:3857"}, {5.01260, 5.00420}},
        {{800000, 5300000, 10, 10, .crs = (char *)"EPSG:32632"}, {10, 10}},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        relief_image image = {3, 3, 1, RELIEF_PIXEL_F32, (float[9]){0.5F}, cases[k].place};
        image.place.y -= image.place.step_y;
        assert_true(relief_image_write(&image, "t.tif", NULL, NULL));
        relief_field *field = read_terrain("t.tif", NULL);
        assert_near(field->cell_x, cases[k].cell[0], 1e-4);
        assert_near(field->cell_y, cases[k].cell[1], 1e-4);
        assert_near(field->heights[6], 0.5, 0);
        relief_field_destroy(field);
    }
}

static void write_colors(const char *path, uint32_t first, uint32_t pace, int clear)
{
    uint8_t pixels[64][4];
    for (uint32_t k = 0; k < 64; k++) {
        uint32_t rgb = first + k * pace;
        memcpy(pixels[k], (const uint8_t[]){rgb >> 16, rgb >> 8, rgb, (int)k < clear ? 0 : 255}, 4);
    }
    relief_image image = {.width = 8, .height = 8, .channels = 4, .pixels = pixels};
    assert_true(relief_image_write(&image, path, NULL, NULL));
}

TEST(colors_are_gray_or_an_encoding_or_refused)
{
    relief_read_options options = relief_read_defaults();
    options.cell[0] = options.cell[1] = 8;
    write_colors("rgb.png", 110000, 10, 5);
    expect_scale("rgb.png", &options, 8, 1063);
    relief_field *field = read_terrain("rgb.png", NULL);
    assert_int_equal(relief_field_measure(field, NULL).voids, 5);
    relief_field_destroy(field);
    write_colors("terrarium.png", 0x810000, 128, 0);
    expect_scale("terrarium.png", &options, 8, 287.5);
    write_colors("gray.png", 0x030303, 0x040404, 64); /* Alpha that is all clear is no mask. */
    expect_scale("gray.png", &options, 8, 7);
    write_colors("photo.png", 0x902040, 0x030201, 0);
    expect_refusal("photo.png", &options, RELIEF_ERROR_DATA, "`encoding = gray`");
}

TEST(text_grids_read_alike_however_they_were_saved)
{
    static const char *const forms[][2] = {
        {"a.asc", "ncols 3\nnrows 2\nxllcorner 95\nyllcorner 195\ncellsize 10\nNODATA_value -9\n1 "
                  "2.5 3\n4 -9.0 6e1\n"},
        {"a.txt", "\xef\xbb\xbfMy hill\r\nNCOLS\t3\r\nNROWS 2\r\nXLLCENTER 100\r\nYLLCENTER "
                  "200\r\nDX 10\rDY 10\r\r1 2,5\r3 4 nan 60"},
        {"a.xyz", "100 210 1\n110  210 2.5\n120 210 3\n100 200 4\n120 200 60\n"},
        {"a.XYZ", "120 200 60\r\n100 210 1,0\r\n110 210 2,5\r\n\r\n100\t200\t4\r\n120;210;3\r\n"},
        {"a.csv", "Survey "
                  "12\nid,\"Northing\",Easting,Z\n1,200,100,4\n2,210,100,1\n3,200,110,NaN\n4,"
                  "\"210\",110,2.5\n5, 200, 120, 60\n6,210,120,3\n,,,"},
    };
    relief_field expected = {
        3, 2, 10, 10, (float[]){4, NAN, 60, 1, 2.5F, 3}, .place = {100, 200, 10, 10, .crs = NULL}};
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        test_write_text(forms[k][0], forms[k][1]);
        expect_terrain(read_terrain(forms[k][0], NULL), &expected, 0);
    }
    test_write_text("b.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 x4\n");
    expect_refusal("b.asc", NULL, RELIEF_ERROR_DATA, "b.asc:7: expected a height");
    test_write_text("b.xyz", "0 0 1\n1 0 1\n2.4 0 1\n0 1 1\n1 1 1\n3 1 1\n");
    expect_refusal("b.xyz", NULL, RELIEF_ERROR_DATA, "b.xyz:3: the point is not on a regular grid");
    test_write_text("b.xyz", "O 0 1\n1 0 1\n0 1 1\n1 1 1\n");
    expect_refusal("b.xyz", NULL, RELIEF_ERROR_DATA, "b.xyz:1: expected a number for X");
    test_write_text("b.xyz", "0 0 1\n1 0 1\n0 1 1");
    expect_refusal("b.xyz", NULL, RELIEF_ERROR_DATA, "cut short");
}

TEST(half_floats_are_read_from_among_other_channels)
{
    float pixels[4][4] = {{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}};
    relief_image image = {
        .width = 2, .height = 2, .channels = 4, .type = RELIEF_PIXEL_F32, .pixels = pixels};
    assert_true(relief_image_write(&image, "t.exr", NULL, NULL));
    size_t size = 0;
    char *bytes = relief_file_read("t.exr", 1000, &size, NULL);
    /* As halves, the same bytes are rows of four: A, B, G and then R, which ends each row. */
    char *channels = (char *)memmem(bytes, size, "chlist", 6) + 11;
    for (size_t c = 0; c < 4; c++)
        channels[18 * c + 2] = 1;
    ((char *)memmem(bytes, size, "box2i", 5))[18] = 3;
    memcpy(bytes + size - 8, (const uint8_t[]){0x00, 0x3e, 0x00, 0xc5, 0x01, 0x00, 0x00, 0x7c}, 8);
    test_write_file("t.exr", bytes, size);
    free(bytes);
    relief_field *field = read_terrain("t.exr", NULL);
    assert_true(field->width == 4 && field->heights[0] == 1.5F && field->heights[1] == -5);
    assert_true(field->heights[2] == 0x1p-24F && isnan(field->heights[3]));
    relief_field_destroy(field);
}

static bool cancel(void *listener, const char *stage, double done)
{
    (void)stage;
    (void)done;
    return --*(int *)listener >= 0;
}

TEST(canceling_at_any_moment_leaves_nothing)
{
    relief_field *field = create_placed(300, 300);
    for (int k = 0; k < FORMATS; k++) {
        int left = 0;
        relief_job job = {.threads = 1, .progress = cancel, .listener = &left};
        relief_error error;
        int before = test_count_files();
        for (int calls = 1; !relief_field_write(field, names[k], NULL, &job, &error);
             left = calls++)
            assert_true(error.status == RELIEF_ERROR_CANCELED && test_count_files() == before);
        left = 0;
        relief_field *back = NULL;
        for (int calls = 1; !(back = relief_field_read(&names[k], 1, NULL, &job, &error));
             left = calls++)
            assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
        expect_terrain(back, field, 0.02);
    }
    relief_field_destroy(field);
}

int main(void)
{
    setlocale(LC_ALL, ""); /* Where the environment has decimal commas, they must not matter. */
    const struct CMUnitTest tests[] = {
        scratch_test(every_output_reads_back_with_its_heights_voids_cells_and_place),
        scratch_test(a_crop_is_the_same_window_in_every_format),
        scratch_test(tiles_join_in_any_order_and_a_void_never_covers_a_height),
        scratch_test(tiles_and_bounds_cross_the_antimeridian),
        scratch_test(a_file_cut_short_is_refused),
        scratch_test(a_sidecar_outlasts_an_edit_but_not_another_layout),
        scratch_test(missing_scale_is_chosen_and_metres_are_never_rescaled),
        scratch_test(degrees_and_mercator_become_ground_metres),
        scratch_test(colors_are_gray_or_an_encoding_or_refused),
        scratch_test(text_grids_read_alike_however_they_were_saved),
        scratch_test(half_floats_are_read_from_among_other_channels),
        scratch_test(canceling_at_any_moment_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
