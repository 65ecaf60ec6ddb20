/* What files and their sidecars say of place, unit, sign and voids. */
#include "io/paths.h"
#include "terrain_files.h"

#include <stdio.h>
#include <tiffio.h>
#include <unistd.h>

#define US_FOOT (1200.0 / 3937)
#define ARC_MINUTE 1305 /* Metres from west to east, at 45.4° north. */

typedef struct netcdf_axis {
    const char *name, *unit;
    double first, step;
} netcdf_axis;

static const netcdf_axis longitudes = {"lon", "degrees_east", 7, 1.0 / 60};
static const netcdf_axis latitudes = {"lat", "degrees_north", 45, 1.0 / 60};

static void print_axis(FILE *stream, netcdf_axis axis, int count)
{
    fprintf(stream, "%s =", axis.name);
    for (int k = 0; k < count; k++)
        fprintf(stream, " %.10g%c", axis.first + k * axis.step, k + 1 < count ? ',' : ';');
}

/* The summit as the variable `z`, beside whatever `more` declares. */
static void write_netcdf(netcdf_axis x, netcdf_axis y, bool x_first, const char *z,
                         const char *more)
{
    FILE *stream = fopen("t.cdl", "w");
    fprintf(stream,
            "netcdf t { dimensions: %s = %d; %s = %d; variables: double %s(%s); %s:units = \"%s\"; "
            "double %s(%s); %s:units = \"%s\"; float %s(%s, %s); %s data:\n",
            x.name, SUMMIT_WIDTH, y.name, SUMMIT_HEIGHT, x.name, x.name, x.name, x.unit, y.name,
            y.name, y.name, y.unit, z, x_first ? x.name : y.name, x_first ? y.name : x.name, more);
    print_axis(stream, x, SUMMIT_WIDTH);
    print_axis(stream, y, SUMMIT_HEIGHT);
    fprintf(stream, "%s =", z);
    for (int k = 0; k < SUMMIT_WIDTH * SUMMIT_HEIGHT; k++) {
        int column = x_first ? k / SUMMIT_HEIGHT : k % SUMMIT_WIDTH;
        int row = x_first ? k % SUMMIT_HEIGHT : k / SUMMIT_WIDTH;
        fprintf(stream, "%c%g", k > 0 ? ',' : ' ',
                summit_at(column, y.step > 0 ? SUMMIT_HEIGHT - 1 - row : row));
    }
    fputs("; }\n", stream);
    fclose(stream);
    run_tool("ncgen", "-o", "t.nc", "t.cdl");
}

TEST(a_netcdf_variable_lies_as_its_axes_say)
{
    for (int x_first = 0; x_first < 2; x_first++) {
        write_netcdf(longitudes, latitudes, x_first, "z", "");
        expect_summit("t.nc", NULL, 1, 0, ARC_MINUTE);
    }
    write_netcdf((netcdf_axis){"easting", "km", 20, 0.1}, (netcdf_axis){"northing", "km", 54, -0.1},
                 false, "z", "");
    expect_summit("t.nc", NULL, 1, 0, 100);
    write_netcdf((netcdf_axis){"lon", "degrees_east", 359.5, 1.0 / 60}, latitudes, false, "z",
                 "z:missing_value = 400.f; z:_FillValue = -1.f; z:units = \"m**2 s**-2\";");
    assert_int_equal(expect_summit("t.nc", NULL, 1 / 9.80665, 0, ARC_MINUTE), 1);
    size_t size = 0;
    free(relief_file_read("t.nc", 1 << 20, &size, NULL));
    assert_int_equal(truncate("t.nc", (off_t)size - 8), 0);
    expect_refusal("t.nc", NULL, RELIEF_ERROR_DATA, "cut short");
}

TEST(of_several_variables_the_one_of_heights_is_read)
{
    write_netcdf(longitudes, latitudes, false, "elevation", "float source_id(lat, lon);");
    expect_summit("t.nc", NULL, 1, 0, ARC_MINUTE);
    write_netcdf(longitudes, latitudes, false, "bed", "float surface(lat, lon);");
    expect_refusal("t.nc", NULL, RELIEF_ERROR_DATA, "(bed, surface): name one with `band`");
    relief_read_options options = relief_read_defaults();
    options.band = "BED";
    expect_summit("t.nc", &options, 1, 0, ARC_MINUTE);
    options.band = "ice";
    expect_refusal("t.nc", &options, RELIEF_ERROR_ARGUMENT, "bed, surface");
}

TEST(depths_count_down)
{
    write_netcdf(longitudes, latitudes, false, "z",
                 "z:positive = \"down\"; z:units = \"fathoms\";");
    expect_summit("t.nc", NULL, -1.8288, 0, 0);
    write_netcdf(longitudes, latitudes, false, "depth", "");
    expect_summit("t.nc", NULL, -1, 0, 0);
    relief_read_options options = relief_read_defaults();
    options.positive = RELIEF_POSITIVE_UP;
    expect_summit("t.nc", &options, 1, 0, 0);

    write_summit("t.tif", 1, 0, NULL);
    run_tool("gdal_translate", "-a_srs", "EPSG:32632+5715", "t.tif", "deep.tif");
    expect_summit("deep.tif", NULL, -1, 0, 10);
    relief_field *field = read_terrain("deep.tif", NULL);
    write_terrain(field, "again.tif");
    relief_field_destroy(field);
    expect_summit("again.tif", NULL, -1, 0, 10);
    run_tool("gdal_translate", "t.tif", "survey.bag");
    expect_summit("survey.bag", NULL, 1, 0, 10);
}

static void write_auxiliary(const char *band)
{
    char text[400];
    snprintf(text, sizeof text,
             "<PAMDataset><PAMRasterBand band='1'>%s</PAMRasterBand></PAMDataset>", band);
    test_write_text("t.asc.aux.xml", text);
}

TEST(a_unit_counts_however_it_is_spelled)
{
    static const struct {
        const char *band;
        double metres;
    } cases[] = {
        {"<UnitType>Centimeters</UnitType>", 0.01},
        {"<UnitType>US_survey_foot</UnitType>", US_FOOT},
        {"<UnitType>meters above sea level</UnitType>", 1},
        {"<UnitType>0.1 m</UnitType>", 0.1},
        {"<UnitType>unspecified</UnitType>", 1},
        {"<Description>Elevation (ft)</Description>", 0.3048},
        {"<Scale>2</Scale>", 2},
    };
    write_summit("t.tif", 1, 0, NULL);
    run_tool("gdal_translate", "t.tif", "t.asc");
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        write_auxiliary(cases[k].band);
        expect_summit("t.asc", NULL, cases[k].metres, 0, 10);
    }
    write_auxiliary("<UnitType>m/s</UnitType>");
    expect_refusal("t.asc", NULL, RELIEF_ERROR_DATA, "`height_unit`");
    write_auxiliary("");
    test_write_text("t.prj", "Projection UTM\r\nZone 15\r\nDatum NAD83\r\nZunits FEET\r\nUnits "
                             "METERS\r\nParameters\r\n");
    expect_summit("t.asc", NULL, 0.3048, 0, 10);
    write_summit("t.tif", 100, 0, NULL);
    expect_refusal("t.tif", NULL, RELIEF_ERROR_DATA, "`height_unit`");
}

TEST(what_relief_wrote_keeps_its_unit_through_gdal)
{
    write_summit("t.tif", 1, 0, &(relief_place){980000, 200000, 3, 3, .crs = (char *)"EPSG:2263"});
    relief_field *field = read_terrain("t.tif", NULL);
    write_terrain(field, "written.tif");
    relief_field_destroy(field);
    run_tool("gdalbuildvrt", "written.vrt", "written.tif");
    expect_summit("written.vrt", NULL, US_FOOT, 0, 3 * US_FOOT);
    run_tool("gdal_translate", "-a_srs", "EPSG:32618", "written.tif", "moved.tif");
    expect_summit("moved.tif", NULL, US_FOOT, 0, 3);
}

TEST(with_no_system_the_slopes_tell_degrees_from_metres)
{
    write_summit("t.tif", 1, 0, &(relief_place){7, 45, 1.0 / 60, 1.0 / 60, .crs = NULL});
    expect_summit("t.tif", NULL, 1, 0, ARC_MINUTE);
    write_summit("t.tif", 1e-3, 0, &(relief_place){7, 45, 1.0 / 60, 1.0 / 60, .crs = NULL});
    expect_summit("t.tif", NULL, 1e-3, 0, ARC_MINUTE);
    write_summit("t.tif", 5, 0, &(relief_place){0.5, 0.5, 1, 1, .crs = NULL});
    expect_summit("t.tif", NULL, 5, 0, 1);
    write_summit("t.tif", 1e-4, 0, &(relief_place){0, 0, 0.005, 0.005, .crs = NULL});
    expect_summit("t.tif", NULL, 1e-4, 0, 0.005);
    write_summit("t.tif", 1, 0, &(relief_place){7, 45, 1e-3, 1e-3, .crs = (char *)"EPSG:32632"});
    expect_refusal("t.tif", NULL, RELIEF_ERROR_DATA, "`cell`");
}

TEST(a_picture_with_a_world_file_and_a_system_holds_heights)
{
    write_summit("t.tif", 1, 0,
                 &(relief_place){7, 45, 1.0 / 60, 1.0 / 60, .crs = (char *)"EPSG:4326"});
    run_tool("gdal_translate", "-ot", "UInt16", "-a_nodata", "none", "t.tif", "t.png");
    expect_summit("t.png", NULL, 1, 0, ARC_MINUTE);
    assert_int_equal(remove("t.png.aux.xml"), 0);
    test_write_text("t.PGW", "3\r\n0\r\n0\r\n-3,0\r\n980000\r\n200000\r\n");
    test_write_text("t.prj",
                    "Projection STATEPLANE\nFipszone 3104\nDatum NAD83\nUnits FEET\nParameters\n");
    expect_summit("t.png", NULL, US_FOOT, 0, 3 * US_FOOT);
    test_write_text("t.PGW", "3\n0\n0\n");
    expect_refusal("t.png", NULL, RELIEF_ERROR_DATA, "t.PGW: a world file is six numbers");
}

TEST(sixteen_bits_are_heights_unless_they_pass_the_earths)
{
    write_summit("t.tif", 1, 10000,
                 &(relief_place){980000, 200000, 3, 3, .crs = (char *)"EPSG:2263"});
    run_tool("gdal_translate", "-ot", "UInt16", "-a_nodata", "none", "t.tif", "feet.tif");
    expect_summit("feet.tif", NULL, US_FOOT, 10000 * US_FOOT, 0);
    write_summit("t.tif", 100, -10000, NULL);
    run_tool("gdal_translate", "-ot", "UInt16", "-a_nodata", "none", "t.tif", "stretched.tif");
    double span = 630.0 / 8 / UINT16_MAX;
    expect_summit("stretched.tif", NULL, 100 * span, -10000 * span, 10);
    relief_read_options options = relief_read_defaults();
    memcpy(options.crop, (const int[]){60, 44, 4, 4}, sizeof options.crop);
    relief_field *corner = read_terrain("stretched.tif", &options);
    assert_near(corner->heights[0], (summit_at(60, 47) * 100 - 10000) * span, 1e-4);
    relief_field_destroy(corner);
}

/* Sets three samples of a field that relief writes, and returns the voids that are read back. */
static size_t voids_with(float first, float others, double offset,
                         const relief_read_options *options)
{
    write_summit("t.tif", 1, offset, NULL);
    relief_field *field = read_terrain("t.tif", NULL);
    field->heights[0] = first;
    field->heights[100] = field->heights[101] = others;
    write_terrain(field, "t.tif");
    relief_field_destroy(field);
    field = read_terrain("t.tif", options);
    size_t voids = relief_field_measure(field, NULL).voids;
    relief_field_destroy(field);
    return voids;
}

TEST(a_marker_that_stands_apart_is_a_void)
{
    assert_int_equal(voids_with(-9999, -9999, 0, NULL), 3);
    assert_int_equal(voids_with(-32768, -9999, 0, NULL), 3);
    assert_int_equal(voids_with(32767, -999.9F, 0, NULL), 3);
    assert_int_equal(voids_with(-1e10F, 200, 0, NULL), 1);
    assert_int_equal(voids_with(-999, -998, -1098, NULL), 0);
    relief_read_options options = relief_read_defaults();
    options.nodata = 7;
    assert_int_equal(voids_with(NAN, 7, 0, &options), 3);
    run_tool("gdal_translate", "-a_nodata", "400", "t.tif", "declared.tif");
    assert_int_equal(expect_summit("declared.tif", &options, 1, 0, 0), 3 + 1 /* the top */);
}

static void write_encoded(const char *path, double first, double per_metre)
{
    uint8_t pixels[SUMMIT_HEIGHT * SUMMIT_WIDTH][3] = {{0}};
    for (int k = 5; k < SUMMIT_HEIGHT * SUMMIT_WIDTH; k++) {
        long code = lround(first + per_metre * summit_at(k % SUMMIT_WIDTH, k / SUMMIT_WIDTH));
        memcpy(pixels[k], (const uint8_t[]){code >> 16, code >> 8, code}, 3);
    }
    relief_image image = {
        .width = SUMMIT_WIDTH, .height = SUMMIT_HEIGHT, .channels = 3, .pixels = pixels};
    assert_true(relief_image_write(&image, path, NULL, NULL));
}

TEST(encoded_colors_have_black_voids_and_are_not_guessed)
{
    write_encoded("t.png", 100000, 10);
    assert_int_equal(expect_summit("t.png", NULL, 1, 0, 0), 5);
    relief_field *whole = read_terrain("t.png", NULL);
    relief_read_options options = relief_read_defaults();
    memcpy(options.crop, (const int[]){40, 30, 8, 8}, sizeof options.crop);
    relief_field *part = read_terrain("t.png", &options);
    assert_near(part->cell_x, whole->cell_x, 0);
    relief_field_destroy(part);
    relief_field_destroy(whole);
    write_encoded("centimetres.png", 0, 100);
    expect_refusal("centimetres.png", NULL, RELIEF_ERROR_DATA, "`encoding = gray`");
}

TEST(nodata_and_masks_make_voids)
{
    write_encoded("t.png", 100000, 10);
    run_tool("gdal_translate", "-a_nodata", "0", "t.png", "declared.tif");
    assert_int_equal(expect_summit("declared.tif", NULL, 1, 0, 0), 5);
    run_tool("gdal_translate", "-a_srs", "EPSG:32632", "-a_ullr", "5e5", "480", "500640", "0",
             "t.png", "t.gpkg");
    assert_int_equal(expect_summit("t.gpkg", NULL, 1, 0, 10), 5);
    write_summit("t.tif", 1, -100, NULL);
    run_tool("gdalbuildvrt", "-separate", "both.vrt", "t.tif", "t.tif");
    relief_field *field = read_terrain("t.tif", NULL);
    size_t lowest = 0;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        lowest += field->heights[k] == 0;
    relief_field_destroy(field);
    run_tool("gdal_translate", "-b", "1", "-mask", "2", "both.vrt", "masked.tif");
    assert_true(lowest > 0);
    assert_int_equal(expect_summit("masked.tif", NULL, 1, -100, 10), lowest);
}

TEST(a_window_has_the_sign_and_the_map_of_the_whole)
{
    write_summit("t.tif", 1, -110, &(relief_place){7, 45, 0.01, 0.01, .crs = NULL});
    test_write_text("t.tif.aux.xml", "<PAMDataset><PAMRasterBand band='1'><Description>depth"
                                     "</Description></PAMRasterBand></PAMDataset>");
    relief_read_options options = relief_read_defaults();
    memcpy(options.crop, (const int[]){62, 46, 2, 2}, sizeof options.crop);
    relief_field *corner = read_terrain("t.tif", &options);
    assert_true(corner->heights[0] == 10 && corner->cell_y > 1000);
    relief_field_destroy(corner);
}

TEST(a_range_does_not_follow_values_that_were_rescaled)
{
    write_summit("t.tif", 1, 0, NULL);
    relief_field *field = read_terrain("t.tif", NULL);
    write_terrain(field, "t.png");
    relief_field_destroy(field);
    run_tool("gdal_translate", "-ot", "Float32", "-scale", "0", "65535", "100", "400", "t.png",
             "back.tif");
    expect_summit("back.tif", NULL, 1, 0, 0);
}

TEST(bytes_may_be_signed)
{
    test_write_file("t.bil", (const int8_t[]){-100, -1, 5, 127}, 4);
    test_write_text("t.hdr",
                    "NROWS 2\nNCOLS 2\nNBITS 8\nPIXELTYPE SIGNEDINT\nULXMAP 5e5\nULYMAP 9\n"
                    "XDIM 30\nYDIM 30\n");
    relief_field *field = read_terrain("t.bil", NULL);
    assert_memory_equal(field->heights, ((float[]){5, 127, -100, -1}), sizeof(float[4]));
    relief_field_destroy(field);
}

TEST(a_geotiffs_place_outranks_its_orientation)
{
    write_summit("t.tif", 1, 0, NULL);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen("t.tif", "r+");
    assert_true(tiff && TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT) &&
                TIFFRewriteDirectory(tiff));
    TIFFClose(tiff);
    expect_summit("t.tif", NULL, 1, 0, 10);
}

TEST(a_window_goes_round_any_globe)
{
    static const char *const systems[] = {"EPSG:4326", "+proj=longlat +R=3396190"};
    for (int k = 0; k < 2; k++) {
        const double step = 360.0 / SUMMIT_WIDTH;
        write_summit("t.tif", 1, 0,
                     &(relief_place){step / 2, -47, step, 2, .crs = (char *)systems[k]});
        relief_read_options options = relief_read_defaults();
        memcpy(options.bounds, (const double[]){-12, 40, 12, 50}, sizeof options.bounds);
        relief_field *field = read_terrain("t.tif", &options);
        assert_true(field->width == 4 && field->height == 4);
        assert_near(field->place.x, -1.5 * step, 1e-9);
        for (int i = 0; i < 4; i++)
            assert_near(field->heights[i], summit_at((62 + i) % SUMMIT_WIDTH, 3), 0);
        relief_field_destroy(field);
    }
}

/* Values worked out with PROJ. */
TEST(a_place_knows_its_rows_cells_and_true_north)
{
    write_summit("t.tif", 1, 0, &(relief_place){10, 23, 1, 1, .crs = (char *)"EPSG:4326"});
    relief_field *field = read_terrain("t.tif", NULL);
    relief_field *north = relief_field_crop(field, 0, 40, 8, 8, NULL);
    write_terrain(north, "north.png");
    relief_field *back = read_terrain("north.png", NULL);
    double cell[2];
    relief_field_row_cell(field, 47, cell);
    assert_near(cell[0], 38186.5, 2);
    relief_field_row_cell(back, 7, cell);
    assert_near(cell[0], 38186.5, 2);
    relief_field_destroy(back);
    relief_field_destroy(north);
    relief_field_destroy(field);

    write_summit("t.tif", 1, 0, &(relief_place){1e6, -235, 10, 10, .crs = (char *)"EPSG:3413"});
    field = read_terrain("t.tif", NULL);
    assert_near(field->place.north, -90, 1e-3);
    relief_field_destroy(field);
}

TEST(a_geotiff_has_one_scale_and_a_system_that_gdal_reads)
{
    write_summit("t.tif", 1, 0, &(relief_place){5e5, 53e5, 10, 10, .crs = (char *)"EPSG:8857"});
    assert_contains(PROCESS_RUN("gdalsrsinfo", "-o", "proj4", "t.tif").out, "+proj=eqearth");
    write_summit("t.tif", 1, 0, NULL);
    relief_read_options options = relief_read_defaults();
    options.cell[0] = options.cell[1] = 3;
    relief_field *field = read_terrain("t.tif", &options);
    relief_crs_name system;
    assert_true(relief_place_identify(&field->place, &system, NULL) && system.epsg == 32632);
    write_terrain(field, "three.tif");
    relief_field_destroy(field);
    expect_summit("three.tif", NULL, 1, 0, 3);
    assert_contains(PROCESS_RUN("gdalinfo", "three.tif").out, "Pixel Size = (3.0");
}

TEST(assumed_heights_can_be_set_after_they_are_written)
{
    test_write_file("t.r8", (const uint8_t[81]){51, 255}, 81);
    const char *path = "t.r8";
    relief_description description;
    relief_field *field = relief_field_read_described(&path, 1, NULL, &description, NULL, NULL);
    relief_write_options writing = relief_write_defaults();
    memcpy(writing.assumed_range, description.assumed_range, sizeof writing.assumed_range);
    assert_true(relief_field_write(field, "t.tif", &writing, NULL, NULL));
    expect_terrain(read_terrain("t.tif", NULL), field, 0);
    relief_read_options options = relief_read_defaults();
    memcpy(options.range, (const double[]){100, 600}, sizeof options.range);
    relief_field *set = read_terrain("t.tif", &options);
    assert_near(relief_field_row(set, 8)[0], 200, 1e-3);
    relief_field_destroy(set);
    relief_field_destroy(field);
    relief_description_release(&description);
}

TEST(a_photo_of_counts_is_brightened_and_keeps_its_mask)
{
    uint16_t counts[4][3] = {{3000, 1500, 600}, {3000, 1500, 600}, {3000, 1500, 600}, {0, 0, 0}};
    relief_image image = {
        2, 2, 3, RELIEF_PIXEL_U16, counts, {500005, 5299525, 10, 10, .crs = NULL}};
    assert_true(relief_image_write(&image, "t.tif", NULL, NULL));
    run_tool("gdal_translate", "-mask", "1", "t.tif", "masked.tif");
    relief_error error;
    relief_image *read = relief_image_read("masked.tif", NULL, &error);
    assert_ok(read, error);
    assert_memory_equal(read->pixels, ((uint8_t[]){255, 128, 51, 255}), 4);
    assert_int_equal(((uint8_t *)read->pixels)[15], 0);
    relief_image_destroy(read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_netcdf_variable_lies_as_its_axes_say),
        scratch_test(of_several_variables_the_one_of_heights_is_read),
        scratch_test(depths_count_down),
        scratch_test(a_unit_counts_however_it_is_spelled),
        scratch_test(what_relief_wrote_keeps_its_unit_through_gdal),
        scratch_test(with_no_system_the_slopes_tell_degrees_from_metres),
        scratch_test(a_picture_with_a_world_file_and_a_system_holds_heights),
        scratch_test(sixteen_bits_are_heights_unless_they_pass_the_earths),
        scratch_test(a_marker_that_stands_apart_is_a_void),
        scratch_test(encoded_colors_have_black_voids_and_are_not_guessed),
        scratch_test(nodata_and_masks_make_voids),
        scratch_test(a_window_has_the_sign_and_the_map_of_the_whole),
        scratch_test(a_range_does_not_follow_values_that_were_rescaled),
        scratch_test(bytes_may_be_signed),
        scratch_test(a_geotiffs_place_outranks_its_orientation),
        scratch_test(a_window_goes_round_any_globe),
        scratch_test(a_place_knows_its_rows_cells_and_true_north),
        scratch_test(a_geotiff_has_one_scale_and_a_system_that_gdal_reads),
        scratch_test(assumed_heights_can_be_set_after_they_are_written),
        scratch_test(a_photo_of_counts_is_brightened_and_keeps_its_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
