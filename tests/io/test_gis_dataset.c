/* Streams that need the GDAL plug-in or its tools: layouts, mosaics, unlike tiles and projections.
 */
#include "datasets.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define translate(...) run_tool("gdal_translate", "-q", __VA_ARGS__)

TEST(the_layouts_of_other_programs_stream)
{
    relief_field *field = placed_hills(4200, 150, 1);
    set_heights(field, 500, 50, 20, 20, NAN);
    write_terrain(field, "t.tif");
    relief_field_destroy(field);
    translate("t.tif", "tiled.tif", "-ot", "Int16", "-co", "TILED=YES", "-co", "COMPRESS=LZW");
    translate("t.tif", "plain.tif", "-co", "ENDIANNESS=BIG");
    translate("t.tif", "narrow.tif", "-ot", "Int16", "-co", "COMPRESS=DEFLATE", "-co",
              "BLOCKYSIZE=7");
    translate("t.tif", "wide.tif", "-co", "COMPRESS=DEFLATE");
    translate("t.tif", "south.tif", "-co", "TILED=YES", "-a_ullr", "42000", "0", "0", "1500");
    translate("t.tif", "t.img", "-of", "HFA");
    translate("t.tif", "half.vrt", "-outsize", "50%", "50%");
    static const char *const paths[] = {"tiled.tif", "plain.tif", "narrow.tif", "wide.tif",
                                        "south.tif", "t.img",     "half.vrt"};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++)
        expect_streamed_whole(paths[k], streaming());
}

TEST(predictors_are_undone_in_tiles_and_in_strips)
{
    relief_field *field = placed_hills(700, 300, 5);
    for (int floats = 0; floats < 2; floats++) {
        relief_field_scale(field, floats ? 1.1 : -1, 0, NULL);
        write_terrain(field, "t.tif");
        for (int tiled = 0; tiled < 2; tiled++) {
            translate("t.tif", "p.tif", "-ot", floats ? "Float32" : "Int16", "-a_nodata", "none",
                      "-co", "COMPRESS=DEFLATE", "-co", floats ? "PREDICTOR=3" : "PREDICTOR=2",
                      "-co", tiled ? "TILED=YES" : "TILED=NO");
            relief_field *back = read_terrain("p.tif", NULL);
            assert_memory_equal(back->heights, field->heights,
                                relief_field_samples(field) * sizeof(float));
            relief_field_destroy(back);
            expect_streamed_whole("p.tif", streaming());
        }
    }
    relief_field_destroy(field);
}

TEST(a_vrt_streams_and_may_lose_a_source)
{
    relief_field *field = placed_hills(900, 600, 2);
    write_part(field, 0, 0, 500, 310, "a.tif");
    set_heights(field, 400, 100, 60, 60, NAN);
    write_part(field, 420, 0, 480, 300, "b.tif");
    write_part(field, 0, 300, 450, 300, "c.tif");
    relief_field_destroy(field);
    run_tool("gdalbuildvrt", "-q", "m.vrt", "a.tif", "b.tif", "c.tif");
    run_tool("gdalbuildvrt", "-q", "-srcnodata", "None", "-vrtnodata", "None", "-te", "500100",
             "5000100", "509500", "5005000", "bare.vrt", "a.tif", "b.tif", "c.tif");
    expect_streamed_whole("m.vrt", streaming());
    expect_streamed_whole("bare.vrt", streaming());

    assert_int_equal(rename("c.tif", "away.tif"), 0);
    relief_read_options options = streaming();
    for (int run = 0; run < 3; run++) {
        options.memory = run == 2 ? 100 : TINY_MEMORY;
        opened found = {0};
        open_dataset(&found, "m.vrt", &options, true);
        assert_ok(found.dataset, found.error);
        field = run == 2 ? relief_dataset_take_field(found.dataset) : read_stream(&found);
        assert_contains(found.notes, "c.tif: it is missing");
        assert_true(isnan(relief_field_row(field, 310)[5]) && relief_field_row(field, 309)[5] > 0);
        relief_field_destroy(field);
        close_dataset(&found);
        open_dataset(&found, "m.vrt", &options, false);
        assert_null(found.dataset);
        assert_contains(found.error.message, "c.tif is missing");
    }
    assert_int_equal(rename("away.tif", "c.tif"), 0);
    expect_streamed_whole("m.vrt", streaming());
}

TEST(a_damaged_block_costs_no_more_than_itself)
{
    relief_field *field = placed_hills(1024, 512, 4);
    write_part(field, 0, 0, 512, 512, "a.tif");
    write_part(field, 512, 0, 512, 512, "b.tif");
    relief_field_destroy(field);
    mkdir("tiles", S_IRWXU);
    translate("a.tif", "tiles/a.tif");
    translate("b.tif", "tiles/b.tif", "-co", "TILED=YES", "-co", "COMPRESS=DEFLATE");
    FILE *file = fopen("tiles/b.tif", "r+b");
    assert_true(file && fseek(file, 5000, SEEK_SET) == 0);
    for (int k = 0; k < 1000; k++)
        fputc(0xff, file);
    fclose(file);
    relief_read_options options = streaming();
    for (int fits = 0; fits < 2; fits++) {
        options.memory = fits ? 100 : TINY_MEMORY;
        opened found = {0};
        open_dataset(&found, "tiles", &options, true);
        assert_ok(found.dataset, found.error);
        field = fits ? relief_dataset_take_field(found.dataset) : read_stream(&found);
        assert_contains(found.notes, "b.tif: a damaged TIFF");
        assert_int_equal(relief_field_measure(field, NULL).voids, 256 * 256);
        relief_field_destroy(field);
        close_dataset(&found);
        open_dataset(&found, "tiles", &options, false);
        assert_true(!found.dataset && strstr(found.error.message, "b.tif: a damaged TIFF"));
    }
}

static double tilted(double longitude, double latitude)
{
    return 1000 + 100 * (longitude - 8) + 300 * (latitude - 49);
}

static void find_degrees(const relief_field *field, double **x, double **y)
{
    size_t count = relief_field_samples(field);
    *x = malloc(2 * count * sizeof **x);
    assert_non_null(*x);
    *y = *x + count;
    for (size_t k = 0; k < count; k++) {
        div_t at = div((int)k, field->width);
        (*x)[k] = field->place.x + at.rem * field->place.step_x;
        (*y)[k] = field->place.y + at.quot * field->place.step_y;
    }
    relief_error error;
    assert_ok(relief_field_convert_points(field, RELIEF_COORDINATES_MAP, RELIEF_COORDINATES_LONLAT,
                                          *x, *y, count, &error),
              error);
}

enum { WORD_SIZE = 32 };

/* West, south, east and north. */
static void spell_edges(const relief_field *field, char words[4][WORD_SIZE])
{
    const relief_place *place = &field->place;
    const double edges[] = {place->x - place->step_x / 2, place->y - place->step_y / 2,
                            place->x + (field->width - 0.5) * place->step_x,
                            place->y + (field->height - 0.5) * place->step_y};
    for (int k = 0; k < 4; k++)
        snprintf(words[k], WORD_SIZE, "%.15g", edges[k]);
}

static void write_tilted(const char *path, int width, int height, relief_place place)
{
    relief_field *field = relief_field_create(width, height, 1, 1, NULL);
    assert_true(field && relief_place_copy(&field->place, &place, NULL));
    double *x = NULL;
    double *y = NULL;
    find_degrees(field, &x, &y);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)tilted(x[k], y[k]);
    write_terrain(field, "own.tif");
    char edges[4][WORD_SIZE];
    spell_edges(field, edges);
    translate("own.tif", path, "-mo", "TIFFTAG_IMAGEDESCRIPTION=", "-a_srs", place.crs, "-a_ullr",
              edges[0], edges[3], edges[2], edges[1]);
    free(x);
    relief_field_destroy(field);
}

/* Returns the count of voids. */
static size_t expect_tilted(const relief_field *field, double tolerance)
{
    double *x = NULL;
    double *y = NULL;
    find_degrees(field, &x, &y);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        if (!isnan(field->heights[k]))
            assert_near(field->heights[k], tilted(x[k], y[k]), tolerance);
    free(x);
    return relief_field_measure(field, NULL).voids;
}

/* As Copernicus has them: each ends a cell short of the next. */
TEST(tiles_of_unlike_cells_are_joined_with_no_seam)
{
    const double fine = 1.0 / 120;
    mkdir("tiles", S_IRWXU);
    write_tilted("tiles/a.tif", 40, 120,
                 (relief_place){8, 49, 3 * fine, fine, .crs = (char *)"EPSG:4326"});
    write_tilted("tiles/b.tif", 120, 120,
                 (relief_place){9, 49, fine, fine, .crs = (char *)"EPSG:4326"});
    write_tilted("tiles/c.tif", 80, 120,
                 (relief_place){8, 50, 1.5 * fine, fine, .crs = (char *)"EPSG:4326"});
    write_tilted("tiles/d.tif", 80, 120,
                 (relief_place){9, 50, 1.5 * fine, fine, .crs = (char *)"EPSG:4326"});
    relief_field *field = read_terrain("tiles", NULL);
    assert_true(field->width == 240 && field->height == 240);
    assert_int_equal(expect_tilted(field, 1.7), 0);
    assert_near(relief_field_row(field, 200)[119], tilted(9 - fine, 49 + 200 * fine), 1e-3);
    relief_field_destroy(field);
    relief_read_options options = streaming();
    expect_streamed_whole("tiles", options);
    memcpy(options.bounds, (double[]){8.5, 49.5, 9.5, 50.5}, sizeof options.bounds);
    expect_streamed_whole("tiles", options);
}

TEST(tiles_of_two_zones_are_joined)
{
    mkdir("tiles", S_IRWXU);
    write_tilted("tiles/a.tif", 250, 100,
                 (relief_place){260000, 5500000, 2000, 2000, .crs = (char *)"EPSG:32632"});
    write_tilted("tiles/b.tif", 250, 100,
                 (relief_place){260000, 5500000, 2000, 2000, .crs = (char *)"EPSG:32633"});
    relief_field *field = read_terrain("tiles", NULL);
    assert_string_equal(field->place.crs, "EPSG:32632");
    assert_true(field->width > 450 && expect_tilted(field, 9) < relief_field_samples(field) / 3);
    for (int i = 0; i < 440; i++)
        assert_false(isnan(relief_field_row(field, 50)[i]));
    relief_field_destroy(field);
    expect_streamed_whole("tiles", streaming());
}

TEST(a_projection_agrees_with_gdalwarp)
{
    relief_field *field = placed_hills(600, 500, 3);
    write_terrain(field, "t.tif");
    relief_field_destroy(field);
    relief_read_options options = streaming();
    options.crs = (char *)"epsg:32633";
    field = read_terrain("t.tif", &options);
    char words[6][WORD_SIZE];
    spell_edges(field, words);
    snprintf(words[4], WORD_SIZE, "%d", field->width);
    snprintf(words[5], WORD_SIZE, "%d", field->height);
    run_tool("gdalwarp", "-q", "-t_srs", "EPSG:32633", "-et", "0", "-r", "bilinear", "-wo",
             "XSCALE=1", "-wo", "YSCALE=1", "-te", words[0], words[1], words[2], words[3], "-ts",
             words[4], words[5], "t.tif", "warped.tif");
    relief_field *warped = read_terrain("warped.tif", NULL);
    size_t unlike = 0;
    for (size_t k = 0; k < relief_field_samples(field); k++) {
        unlike += isnan(field->heights[k]) != isnan(warped->heights[k]);
        if (!isnan(field->heights[k] + warped->heights[k]))
            assert_near(field->heights[k], warped->heights[k], 0.3);
    }
    assert_in_range(unlike, 0, 30);
    assert_near(field->cell_x, warped->cell_x, 1e-6);
    assert_near(field->place.north, warped->place.north, 1e-6);
    relief_field_destroy(warped);
    relief_field_destroy(field);
    expect_streamed_whole("t.tif", options);
    options.crs = (char *)"EPSG:1";
    expect_refusal("t.tif", &options, RELIEF_ERROR_DATA, "`crs = EPSG:1`");
}

TEST(drawing_projects_an_uneven_cell_and_leaves_the_corners_missing)
{
    write_tilted("t.tif", 600, 400, (relief_place){2, 49, 0.02, 0.02, .crs = (char *)"EPSG:4326"});
    relief_read_options options = streaming();
    for (int run = 0; run < 4; run++) {
        options.memory = run % 2 ? 100 : TINY_MEMORY;
        options.voids = run < 2 ? RELIEF_VOIDS_CUT : RELIEF_VOIDS_FILL;
        opened found = {0};
        open_dataset(&found, "t.tif", &options, true);
        assert_ok(found.dataset, found.error);
        relief_field *field =
            run % 2 ? relief_dataset_take_field(found.dataset) : read_stream(&found);
        assert_contains(found.description.assumptions.items[0], "varies by over 5%");
        assert_near(field->cell_x, 1729, 2);
        if (run < 2)
            assert_true(expect_tilted(field, 5) > 1000);
        else
            assert_near(relief_field_row(field, field->height - 1)[0], tilted(2, 49), 0.01);
        relief_field_destroy(field);
        close_dataset(&found);
    }
}

TEST(a_globe_keeps_its_own_map_or_takes_one_that_is_named)
{
    write_tilted("t.tif", 360, 170,
                 (relief_place){-179.5, -84.5, 1, 1, .crs = (char *)"EPSG:4326"});
    translate("t.tif", "globe.tif", "-scale", "0", "1", "500", "500");
    relief_read_options options = streaming();
    options.even_cells = true;
    relief_field *field = read_terrain("globe.tif", &options);
    assert_int_equal(field->width, 360);
    relief_field_destroy(field);
    options.crs = (char *)"local";
    expect_refusal("globe.tif", &options, RELIEF_ERROR_ARGUMENT, "too much of the globe");

    /* Round the pole, across the seam. */
    options.crs = (char *)"EPSG:3413";
    memcpy(options.crop, (int[]){0, 0, 360, 25}, sizeof options.crop);
    field = read_terrain("globe.tif", &options);
    for (size_t k = 0; k < relief_field_samples(field); k++) {
        div_t at = div((int)k, field->width);
        double radius = hypot(field->place.x + at.rem * field->place.step_x,
                              field->place.y + at.quot * field->place.step_y);
        require(radius < 0.8e6 || radius > 3.1e6 || field->heights[k] == 500, "sample %zu", k);
    }
    relief_field_destroy(field);

    options.crs = NULL;
    options.crop[0] = -1;
    memcpy(options.bounds, (double[]){150, 0, -140, 15}, sizeof options.bounds);
    options.height_unit = RELIEF_UNIT_DECIMETER;
    expect_streamed_whole("t.tif", options);
}

/* Equal Earth's half width at a northing, from its formulas on a sphere of the Earth's area. */
static double equal_earth_reach(double y)
{
    const double radius = 6371007.2;
    double angle = y / radius;
    double slope = 1;
    for (int k = 0; k < 20; k++) {
        double square = angle * angle;
        double sixth = square * square * square;
        slope = 1.340264 - 3 * 0.081106 * square + sixth * (7 * 0.000893 + 9 * 0.003796 * square);
        angle -= (angle * (1.340264 - 0.081106 * square + sixth * (0.000893 + 0.003796 * square)) -
                  y / radius) /
                 slope;
    }
    return radius * M_PI * cos(angle) * 2 / sqrt(3) / slope;
}

TEST(a_world_map_has_ground_up_to_its_outline_and_none_past_it)
{
    relief_read_options options = streaming();
    options.crs = (char *)"EPSG:8857";
    for (int west = -180; west <= 0; west += 180) {
        write_tilted("t.tif", 360, 170,
                     (relief_place){west + 0.5, -84.5, 1, 1, .crs = (char *)"EPSG:4326"});
        translate("t.tif", "globe.tif", "-scale", "0", "1", "500", "500");
        relief_field *field = read_terrain("globe.tif", &options);
        const relief_place *place = &field->place;
        assert_in_range(field->width, 309, 311);
        for (size_t k = 0; k < relief_field_samples(field); k++) {
            div_t at = div((int)k, field->width);
            double past = fabs(place->x + at.rem * place->step_x) -
                          equal_earth_reach(place->y + at.quot * place->step_y);
            bool on_seam = west == 0 && place->x + at.rem * place->step_x == 0;
            require(fabs(past) < 100 || on_seam || (past > 0) == isnan(field->heights[k]),
                    "sample %d,%d is %g m past the outline", at.rem, at.quot, past);
        }
        relief_field_destroy(field);
        expect_streamed_whole("globe.tif", options);
    }
}

TEST(a_system_that_is_no_map_or_would_tear_the_terrain_is_refused)
{
    write_tilted("t.tif", 200, 200,
                 (relief_place){179, 49, 0.01, 0.01, .crs = (char *)"EPSG:4326"});
    translate("t.tif", "sea.tif", "-scale", "0", "1", "500", "500");
    static const char *const refusals[][2] = {{"EPSG:4978", "is no map"},
                                              {"EPSG:5773", "is no map"},
                                              {"EPSG:3857", "tear it in two"},
                                              {"EPSG:8857", "tear it in two"}};
    relief_read_options options = streaming();
    for (size_t k = 0; k < sizeof refusals / sizeof *refusals; k++) {
        options.crs = (char *)refusals[k][0];
        expect_refusal("sea.tif", &options, RELIEF_ERROR_ARGUMENT, refusals[k][1]);
        opened found = {0};
        open_dataset(&found, "sea.tif", &options, false);
        assert_null(found.dataset);
        assert_contains(found.error.message, refusals[k][1]);
    }
    options.crs = (char *)"EPSG:3832"; /* Mercator about the Pacific. */
    relief_field *field = read_terrain("sea.tif", &options);
    assert_in_range(relief_field_samples(field), 39000, 40000);
    assert_int_equal(relief_field_measure(field, NULL).voids, 0);
    relief_field_destroy(field);
}

TEST(a_projection_is_no_crop_and_its_centre_is_within_180_degrees)
{
    write_tilted("t.tif", 200, 200, (relief_place){80, 49, 0.01, 0.01, .crs = (char *)"EPSG:4326"});
    translate("t.tif", "land.tif", "-scale", "0", "1", "500", "500");
    relief_read_options options = streaming();
    options.crs = (char *)"EPSG:32601";
    for (int run = 0; run < 6; run++) {
        options.memory = run % 3 ? TINY_MEMORY : 100;
        memcpy(options.crop, (int[]){run < 3 ? -1 : 0, 0, 200, 199}, sizeof options.crop);
        opened found = {0};
        open_dataset(&found, "land.tif", &options, false);
        assert_ok(found.dataset, found.error);
        assert_near(found.description.longitude, 81, 0.1);
        assert_int_equal(found.description.cropped, run >= 3);
        close_dataset(&found);
    }
}

TEST(a_finer_patch_in_a_folder_joins_the_ground_round_it)
{
    static const char *const names[][2] = {{"a/wide.tif", "a/patch.tif"},
                                           {"b/wide_dem.tif", "b/patch.tif"},
                                           {"c/wide.tif", "c/patch_dem.tif"}};
    relief_read_options options = streaming();
    for (int k = 0; k < 3; k++) {
        const char folder[] = {names[k][0][0], '\0'};
        mkdir(folder, S_IRWXU);
        write_tilted(names[k][0], 101, 101,
                     (relief_place){500000, 5500000, 30, 30, .crs = (char *)"EPSG:32632"});
        write_tilted(names[k][1], 30, 30,
                     (relief_place){501000, 5501000, 10, 10, .crs = (char *)"EPSG:32632"});
        relief_field *field = read_terrain(folder, NULL);
        assert_true(field->width == 301 && field->height == 301);
        assert_int_equal(expect_tilted(field, 0.01), 0);
        relief_field_destroy(field);
        expect_streamed_whole(folder, options);
    }
    for (int projected = 0; projected < 2; projected++) {
        options.crs = projected ? (char *)"local" : NULL;
        opened found = {0};
        open_dataset(&found, "a", &options, false);
        assert_contains(found.description.assumptions.items[0], "2 different grids");
        assert_int_equal(!strstr(found.description.assumptions.items[0], "`crs`"), projected);
        close_dataset(&found);
    }
}

TEST(a_vrt_needs_no_source_outside_the_window)
{
    relief_field *field = placed_hills(900, 300, 2);
    write_part(field, 0, 0, 450, 300, "a.tif");
    write_part(field, 450, 0, 450, 300, "b.tif");
    relief_field_destroy(field);
    run_tool("gdalbuildvrt", "-q", "m.vrt", "a.tif", "b.tif");
    relief_read_options options = streaming();
    memcpy(options.crop, (int[]){50, 0, 400, 300}, sizeof options.crop);
    relief_field *part = read_terrain("m.vrt", &options);
    assert_int_equal(unlink("b.tif"), 0);
    expect_terrain(read_terrain("m.vrt", &options), part, 0);
    relief_field_destroy(part);
    for (int run = 0; run < 8; run++) {
        bool drawn = run & 1;
        bool reached = run & 2;
        options.memory = run & 4 ? 100 : TINY_MEMORY;
        options.crop[0] = reached ? 51 : 50;
        opened found = {0};
        open_dataset(&found, "m.vrt", &options, drawn);
        assert_int_equal(found.dataset != NULL, drawn || !reached);
        const char *said = found.dataset ? found.notes : found.error.message;
        assert_int_equal(strstr(said, "b.tif: it is missing") != NULL, reached);
        close_dataset(&found);
    }
}

TEST(a_vrt_of_zipped_tiles_streams_and_may_lose_one)
{
    relief_field *field = placed_hills(900, 300, 2);
    write_part(field, 0, 0, 300, 300, "a.tif");
    write_part(field, 300, 0, 300, 300, "b.tif");
    write_part(field, 600, 0, 300, 300, "c.tif");
    relief_field_destroy(field);
    run_tool("cmake", "-E", "tar", "c", "west.zip", "--format=zip", "a.tif", "b.tif");
    run_tool("cmake", "-E", "tar", "c", "east.zip", "--format=zip", "c.tif");
    run_tool("gdalbuildvrt", "-q", "m.vrt", "/vsizip/west.zip/a.tif", "/vsizip/east.zip/c.tif",
             "/vsizip/west.zip/b.tif");
    relief_read_options options = streaming();
    assert_int_equal(rename("east.zip", "away"), 0);
    opened found = {0};
    open_dataset(&found, "m.vrt", &options, true);
    assert_ok(found.dataset, found.error);
    assert_contains(found.notes, "east.zip/c.tif: it is missing");
    assert_int_equal(rename("west.zip", "aside"), 0);
    field = read_stream(&found); /* From the cache's copy. */
    assert_int_equal(relief_field_measure(field, NULL).voids, 300 * 300);
    relief_field_destroy(field);
    close_dataset(&found);
    assert_true(rename("away", "east.zip") == 0 && rename("aside", "west.zip") == 0);
    expect_streamed_whole("m.vrt", options);
    memcpy(options.crop, (int[]){350, 10, 400, 200}, sizeof options.crop);
    expect_streamed_whole("m.vrt", options);
}

TEST(a_map_that_counts_westward_is_drawn_upright)
{
    write_tilted("t.tif", 300, 200,
                 (relief_place){28.9, -26, 0.001, 0.001, .crs = (char *)"EPSG:4326"});
    run_tool("gdalwarp", "-q", "-r", "bilinear", "-t_srs", "EPSG:2053", "t.tif", "lo.tif");
    relief_read_options options = streaming();
    for (int run = 0; run < 4; run++) {
        bool drawn = run >= 2;
        options.memory = run % 2 ? 100 : TINY_MEMORY;
        opened found = {0};
        open_dataset(&found, "lo.tif", &options, drawn);
        assert_ok(found.dataset, found.error);
        relief_field *field =
            run % 2 ? relief_dataset_take_field(found.dataset) : read_stream(&found);
        assert_contains(found.description.assumptions.items[0],
                        drawn ? "so it is projected" : "north is not at the top");
        assert_near(fabs(field->place.north), drawn ? 0 : 180, 0.5);
        float rise = relief_field_row(field, 150)[100] - relief_field_row(field, 50)[100];
        assert_true((rise > 0) == (drawn == (tilted(29, -25.9) > tilted(29, -26))));
        relief_field_destroy(field);
        close_dataset(&found);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(the_layouts_of_other_programs_stream),
        cache_test(predictors_are_undone_in_tiles_and_in_strips),
        cache_test(a_vrt_streams_and_may_lose_a_source),
        cache_test(a_damaged_block_costs_no_more_than_itself),
        cache_test(tiles_of_unlike_cells_are_joined_with_no_seam),
        cache_test(tiles_of_two_zones_are_joined),
        cache_test(a_projection_agrees_with_gdalwarp),
        cache_test(drawing_projects_an_uneven_cell_and_leaves_the_corners_missing),
        cache_test(a_globe_keeps_its_own_map_or_takes_one_that_is_named),
        cache_test(a_world_map_has_ground_up_to_its_outline_and_none_past_it),
        cache_test(a_system_that_is_no_map_or_would_tear_the_terrain_is_refused),
        cache_test(a_projection_is_no_crop_and_its_centre_is_within_180_degrees),
        cache_test(a_finer_patch_in_a_folder_joins_the_ground_round_it),
        cache_test(a_vrt_needs_no_source_outside_the_window),
        cache_test(a_vrt_of_zipped_tiles_streams_and_may_lose_one),
        cache_test(a_map_that_counts_westward_is_drawn_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
