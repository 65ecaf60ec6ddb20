/* Files as commit 593caf1 wrote them open whole. write-files has the commands that made them. */
#include "support/testing.h"

#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 5, HEIGHT = 4, VOID_COLUMN = 2, VOID_ROW = 1, NAME_SIZE = 64 };

#define US_FOOT (1200.0 / 3937)
#define FLOAT_STEP 1e-4  /* Metres. */
#define SHORT_STEP 0.004 /* Just over half a 16-bit step of these heights. */

/* The northern row first. */
static const double ground[HEIGHT][WIDTH] = {{310.5, 322, 341.25, 365, 402},
                                             {288, 301.75, 330, 352.5, 371},
                                             {140, 215.5, 262, 300.25, 318},
                                             {-12.5, 64, 171, 233.75, 270}};

typedef struct terrain {
    const char *name;
    double cell[2];
    double origin[2], step[2]; /* On the map; zero with no place. */
    double lonlat[2];          /* Of the south-west sample, as gdaltransform gives it. */
    bool in_feet, has_void;
} terrain;

#define IN_UTM .origin = {400015, 4700015}, .step = {30, 30}, .lonlat = {1.7841897, 42.4460177}
#define IN_DEGREES .origin = {1.5005, 42.5005}, .step = {0.001, 0.001}, .lonlat = {1.5005, 42.5005}

static const terrain unplaced = {"unplaced", .cell = {12.5, 20}};
static const terrain utm = {"utm", {30, 30}, IN_UTM};
static const terrain voids = {"voids", {30, 30}, IN_UTM, .has_void = true};
static const terrain degrees = {"degrees", {82.196392, 111.083041}, IN_DEGREES};
static const terrain wkt = {
    "wkt", {25, 25}, {1012.5, 2012.5}, {25, 25}, .lonlat = {9.0133171, 47.0181020}};
static const terrain feet = {"feet",     {100 * US_FOOT, 100 * US_FOOT}, {6000050, 2100050},
                             {100, 100}, {-122.4425563, 37.7463394},     .in_feet = true};

static relief_field *open_files(const char *const *paths, int count)
{
    relief_error error;
    relief_description description;
    relief_field *field =
        relief_field_read_described(paths, count, NULL, &description, NULL, &error);
    assert_ok(field, error);
    require(!description.cell_assumed && !description.heights_assumed, "%s lost its scale",
            paths[0]);
    relief_description_release(&description);
    return field;
}

static void expect_pair(const char *path, const char *what, const double found[2],
                        const double expected[2], double tolerance)
{
    for (int k = 0; k < 2; k++)
        require(fabs(found[k] - expected[k]) <= tolerance, "%s: its %s is %.12g, not %.12g", path,
                what, found[k], expected[k]);
}

static void expect_grid(const char *path, const relief_field *field, const terrain *expected)
{
    const relief_place *place = &field->place;
    expect_pair(path, "cell", (double[]){field->cell_x, field->cell_y}, expected->cell, 1e-6);
    expect_pair(path, "origin", (double[]){place->x, place->y}, expected->origin, 1e-8);
    expect_pair(path, "step", (double[]){place->step_x, place->step_y}, expected->step, 1e-11);
    if (expected->step[0] == 0) {
        assert_null(place->crs);
        return;
    }
    double corner[2] = {0, 0};
    relief_error error;
    assert_ok(relief_field_convert_points(field, RELIEF_COORDINATES_LOCAL,
                                          RELIEF_COORDINATES_LONLAT, &corner[0], &corner[1], 1,
                                          &error),
              error);
    /* NAD83 and WGS 84 are a metre or so apart, if PROJ has the grids to tell. */
    expect_pair(path, "corner", corner, expected->lonlat, expected->in_feet ? 3e-5 : 1e-7);
}

static void expect_terrain(const char *const *paths, int count, const terrain *expected,
                           double tolerance)
{
    relief_field *field = open_files(paths, count);
    assert_int_equal(field->width, WIDTH);
    assert_int_equal(field->height, HEIGHT);
    expect_grid(paths[0], field, expected);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double found = relief_field_row(field, HEIGHT - 1 - row)[column];
            double metres = ground[row][column] * (expected->in_feet ? US_FOOT : 1);
            bool is_void = expected->has_void && column == VOID_COLUMN && row == VOID_ROW;
            require(is_void ? isnan(found) : fabs(found - metres) <= tolerance,
                    "%s: column %d of row %d is %.9g", paths[0], column, row, found);
        }
    }
    relief_field_destroy(field);
}

static void expect_file(const char *path, const terrain *expected, double tolerance)
{
    expect_terrain(&path, 1, expected, tolerance);
}

static void expect_every_format(const terrain *expected)
{
    static const struct {
        const char *extension;
        double tolerance;
    } formats[] = {{"png", SHORT_STEP}, {"r16", SHORT_STEP}, {"raw", SHORT_STEP},
                   {"tif", FLOAT_STEP}, {"exr", FLOAT_STEP}, {"r32", FLOAT_STEP}};
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++) {
        char path[NAME_SIZE];
        snprintf(path, sizeof path, "%s.%s", expected->name, formats[k].extension);
        expect_file(path, expected, formats[k].tolerance);
    }
}

TEST(a_terrain_with_no_place_opens)
{
    expect_every_format(&unplaced);
}

TEST(a_terrain_in_utm_opens)
{
    expect_every_format(&utm);
}

TEST(a_terrain_in_degrees_opens)
{
    expect_every_format(&degrees);
}

TEST(a_terrain_in_a_system_with_no_code_opens)
{
    expect_every_format(&wkt);
}

/* Its heights became metres when it was written, though its system still speaks of feet. */
TEST(a_terrain_from_feet_is_not_converted_again)
{
    expect_every_format(&feet);
}

TEST(voids_stay_voids)
{
    expect_every_format(&voids);
}

TEST(a_chosen_cell_and_range_hold)
{
    expect_file("cell.tif", &(terrain){.cell = {45, 50}, IN_UTM}, FLOAT_STEP);
    expect_file("cell.png", &(terrain){.cell = {45, 50}, IN_DEGREES}, SHORT_STEP);
    expect_file("range.png", &utm, 2000.0 / 65535);
}

TEST(tiles_join)
{
    expect_terrain((const char *[]){"tile_x1_y0.png", "tile_x0_y0.png"}, 2, &utm, SHORT_STEP);
    expect_terrain((const char *[]){"tile_x0_y0.r32", "tile_x0_y1.r32"}, 2, &degrees, FLOAT_STEP);
}

TEST(godots_three_channels_are_heights)
{
    expect_file("godot.exr", &utm, FLOAT_STEP);
}

TEST(unitys_first_row_is_the_southern)
{
    const char *path = "unity.raw";
    relief_field *field = open_files(&path, 1);
    assert_int_equal(field->width, 33);
    assert_int_equal(field->height, 33);
    expect_grid(path, field,
                &(terrain){.cell = {2.8125, 2.8125},
                           .origin = {400029.0625, 4700015},
                           .step = {2.8125, 2.8125},
                           .lonlat = {1.7843607, 42.4460195}});
    assert_near(relief_field_row(field, 0)[0], 21.579, 0.001);
    assert_near(relief_field_row(field, 0)[32], 252.493, 0.001);
    assert_near(relief_field_row(field, 32)[0], 315.437, 0.001);
    assert_near(relief_field_row(field, 32)[32], 381.467, 0.001);
    relief_field_destroy(field);
}

TEST(a_camera_path_from_the_viewer_opens)
{
    static const relief_camera_key expected[] = {
        {0, {5027.579198, -263.5396361, 984.6268481}, {3800.4385, 3108.00172, -843.5093819}},
        {3, {3849.921851, -160.3779408, 884.1945882}, {4860.164093, 1670.511817, -822.6251628}},
        {6, {3454.184691, 370.2972622, 702.6684467}, {4556.352165, 609.0418018, -712.2626151}}};
    size_t count = 0;
    relief_error error;
    relief_camera_key *keys = relief_camera_keys_read("flight.path", &count, &error);
    assert_ok(keys, error);
    assert_int_equal(count, 3);
    for (size_t k = 0; k < 3; k++) {
        assert_near(keys[k].time, expected[k].time, 0);
        assert_near(relief_vec3_distance(keys[k].eye, expected[k].eye), 0, 1e-9);
        assert_near(relief_vec3_distance(keys[k].look, expected[k].look), 0, 1e-9);
    }
    free(keys);
}

static int enter_files(void **state)
{
    (void)state;
    return chdir(RELEASED_FILES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terrain_with_no_place_opens),
        cmocka_unit_test(a_terrain_in_utm_opens),
        cmocka_unit_test(a_terrain_in_degrees_opens),
        cmocka_unit_test(a_terrain_in_a_system_with_no_code_opens),
        cmocka_unit_test(a_terrain_from_feet_is_not_converted_again),
        cmocka_unit_test(voids_stay_voids),
        cmocka_unit_test(a_chosen_cell_and_range_hold),
        cmocka_unit_test(tiles_join),
        cmocka_unit_test(godots_three_channels_are_heights),
        cmocka_unit_test(unitys_first_row_is_the_southern),
        cmocka_unit_test(a_camera_path_from_the_viewer_opens),
    };
    return cmocka_run_group_tests(tests, enter_files, NULL);
}
