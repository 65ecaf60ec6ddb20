/* Archives, folders and sets of tiles. */
#include "io/paths.h"
#include "terrain_files.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define pack(...) run_tool("cmake", "-E", "tar", __VA_ARGS__)

/* Cuts t.tif in two, as `west` and `east`. */
static void write_halves(const char *west, const char *east)
{
    write_summit("t.tif", 1, 0, NULL);
    run_tool("gdal_translate", "-srcwin", "0", "0", "40", "48", "t.tif", west);
    run_tool("gdal_translate", "-srcwin", "40", "0", "24", "48", "t.tif", east);
}

TEST(an_archive_or_a_folder_gives_all_of_its_tiles_and_nothing_else)
{
    assert_int_equal(mkdir("set", S_IRWXU), 0);
    write_halves("set/a_dem.tif", "set/b_dem.asc");
    run_tool("gdal_translate", "-scale", "set/a_dem.tif", "set/a_num.tif");
    run_tool("gdal_translate", "-ot", "Byte", "-outsize", "9", "9", "t.tif", "set/quicklook.png");
    run_tool("gdaldem", "hillshade", "t.tif", "set/whole_hillshade.tif");
    test_write_text("set/README.txt", "Two tiles,\nof 10 m\n");
    test_write_text("set/credits.csv", "name,year\nsurvey,2020\n");
    pack("c", "set.zip", "--format=zip", "set");
    pack("cz", "set.tar.gz", "set");
    pack("cJ", "set.tar.xz", "set");
    pack("c", "nested.7z", "--format=7zip", "set.zip");
    assert_int_equal(mkdir("temporary", S_IRWXU), 0);
    setenv("TMPDIR", "temporary", 1);
    static const char *const paths[] = {"set", "set.zip", "set.tar.gz", "set.tar.xz", "nested.7z"};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++)
        assert_int_equal(expect_summit(paths[k], NULL, 1, 0, 10), 0);

    test_write_text("set/c_dem.tif", "lost");
    pack("c", "set.zip", "--format=zip", "set");
    expect_refusal("set.zip", NULL, RELIEF_ERROR_DATA, "set.zip/set/c_dem.tif: not a terrain");
    unsetenv("TMPDIR");
    assert_int_equal(rmdir("temporary"), 0);
}

TEST(rivals_that_tie_are_refused_until_one_is_named)
{
    write_summit("dtm.tif", 1, 0, NULL);
    write_summit("dsm.tif", 1, 20, NULL);
    pack("c", "both.zip", "--format=zip", "dtm.tif", "dsm.tif");
    expect_refusal("both.zip", NULL, RELIEF_ERROR_DATA, "dsm.tif and dtm.tif: `band`");
    relief_read_options options = relief_read_defaults();
    options.band = "DSM";
    expect_summit("both.zip", &options, 1, 20, 10);
}

TEST(a_flipped_bit_in_an_archive_is_never_read_as_a_height)
{
    write_summit("t.tif", 1, 0, NULL);
    pack("c", "t.zip", "--format=zip", "t.tif");
    pack("cz", "t.tgz", "t.tif");
    static const char *const paths[] = {"t.zip", "t.tgz"};
    for (int k = 0; k < 2; k++) {
        size_t size = 0;
        char *bytes = relief_file_read(paths[k], 1 << 20, &size, NULL);
        for (size_t at = size / 3; at < size * 2 / 3; at += size / 40) {
            bytes[at] ^= 4;
            test_write_file(paths[k], bytes, size);
            bytes[at] ^= 4;
            /* A few bits of a compressed stream make no difference. */
            relief_field *field = relief_field_read(&paths[k], 1, NULL, NULL, NULL);
            if (field)
                assert_int_equal(expect_summit(paths[k], NULL, 1, 0, 10), 0);
            else
                expect_refusal(paths[k], NULL, RELIEF_ERROR_DATA, "damaged");
            relief_field_destroy(field);
        }
        test_write_file(paths[k], bytes, size - 30);
        expect_refusal(paths[k], NULL, RELIEF_ERROR_DATA, "cut short");
        free(bytes);
    }
}

TEST(a_zipped_srtm_tile_needs_no_plugin)
{
    enum { SIDE = 1201 };
    uint8_t(*samples)[2] = calloc((size_t)SIDE * SIDE, 2);
    memcpy(samples, (const uint8_t[]){0x01, 0x02, 0x80, 0x00}, 4);
    test_write_file("s09w078.hgt", samples, 2UL * SIDE * SIDE);
    free(samples);
    assert_int_equal(link("s09w078.hgt", "s09w080.hgt"), 0);
    pack("c", "tile.zip", "--format=zip", "s09w078.hgt", "s09w080.hgt");
    relief_read_options options = relief_read_defaults();
    memcpy(options.bounds, (const double[]){-78, -9, -77.5, -8}, sizeof options.bounds);
    setenv("RELIEF_GDAL_PLUGIN", "./absent.so", 1);
    relief_field *field = read_terrain("tile.zip", &options);
    unsetenv("RELIEF_GDAL_PLUGIN");
    const float *north = relief_field_row(field, SIDE - 1);
    assert_true(north[0] == 258 && isnan(north[1]) && field->place.x == -78 &&
                field->place.y == -9);
    relief_field_destroy(field);

    assert_true(mkdir("set", S_IRWXU) == 0 && rename("tile.zip", "set/tile.zip") == 0);
    test_write_text("set/s09w079.hgt.zip", "");
    expect_refusal("set", &options, RELIEF_ERROR_DATA, "s09w079.hgt.zip: named as an archive");
    options.bounds[0] = -77.9;
    field = read_terrain("set", &options);
    assert_int_equal(field->width, 481);
    relief_field_destroy(field);
}

static void write_named_tile(const char *path, int column, int row, int width, int height)
{
    float heights[SUMMIT_WIDTH * SUMMIT_HEIGHT];
    for (int k = 0; k < width * height; k++)
        heights[k] = summit_at(column + k % width, row + k / width);
    relief_image image = {.width = width,
                          .height = height,
                          .channels = 1,
                          .type = RELIEF_PIXEL_F32,
                          .pixels = heights};
    assert_true(relief_image_write(&image, path, NULL, NULL));
}

TEST(names_lay_out_tiles_from_either_end_with_or_without_shared_borders)
{
    assert_int_equal(mkdir("set", S_IRWXU), 0);
    for (int form = 0; form < 4; form++) {
        int shared = form % 2;
        bool from_south = form >= 2;
        for (int k = 0; k < 4; k++) {
            div_t at = div(k, 2);
            char path[32];
            snprintf(path, sizeof path, "set/land_X%d_y0%d.exr", at.rem + 1, at.quot != from_south);
            write_named_tile(path, 30 * at.rem, 20 * at.quot, at.rem ? 34 : 30 + shared,
                             at.quot ? 28 : 20 + shared);
        }
        assert_int_equal(expect_summit("set", NULL, 1, 0, 0), 0);
    }
}

TEST(any_local_format_of_gdals_opens)
{
    static const char *const forms[][2] = {{"GPKG", "t.gpkg"}, {"ISIS3", "t.cub"},
                                           {"RST", "t.rst"},   {"Zarr", "t.zarr"},
                                           {"ENVI", "t.raw"},  {"PCIDSK", "t.pix"}};
    write_summit("t.tif", 1, 0, NULL);
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        run_tool("gdal_translate", "-of", forms[k][0], "t.tif", forms[k][1]);
        expect_summit(forms[k][1], NULL, 1, 0, 10);
    }
    for (size_t k = 4; k < 6; k++) {
        assert_int_equal(truncate(forms[k][1], 12000), 0);
        expect_refusal(forms[k][1], NULL, RELIEF_ERROR_DATA, "cut short");
    }
    test_write_text("service.xml",
                    "<GDAL_WMS><Service "
                    "name='TMS'><ServerUrl>file:///none/${z}</ServerUrl></Service></GDAL_WMS>");
    expect_refusal("service.xml", NULL, RELIEF_ERROR_DATA, "not a terrain format");
}

TEST(a_folder_of_folders_gives_their_tiles)
{
    run_tool("mkdir", "-p", "set/a/extra", "set/b");
    write_halves("set/a/a_dem.tif", "set/b/b_dem.tif");
    run_tool("gdal_translate", "-scale", "set/a/a_dem.tif", "set/a/extra/a_msk.tif");
    test_write_text("set/README.txt", "Two tiles,\nof 10 m\n");
    assert_int_equal(expect_summit("set", NULL, 1, 0, 10), 0);
    write_summit("set/own.tif", 1, 50, NULL);
    expect_summit("set", NULL, 1, 50, 10);
}

TEST(gzipped_sidecars_count)
{
    write_summit("t.tif", 1, 0, NULL);
    run_tool("mkdir", "set");
    run_tool("gdal_translate", "--config", "GDAL_PAM_ENABLED", "NO", "t.tif", "set/dem.asc");
    run_tool("gzip", "set/dem.prj");
    expect_refusal("set/dem.asc", NULL, RELIEF_ERROR_DATA, "unpack set/dem.prj.gz");
    run_tool("gzip", "set/dem.asc");
    static const char *const paths[] = {"set", "set/dem.asc.gz"};
    for (int k = 0; k < 2; k++) {
        relief_field *field = read_terrain(paths[k], NULL);
        assert_non_null(field->place.crs);
        assert_contains(field->place.crs, "UTM");
        relief_field_destroy(field);
    }
    assert_int_equal(truncate("set/dem.prj.gz", 60), 0);
    expect_refusal("set", NULL, RELIEF_ERROR_DATA, "dem.prj.gz: an archive that is damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_archive_or_a_folder_gives_all_of_its_tiles_and_nothing_else),
        scratch_test(rivals_that_tie_are_refused_until_one_is_named),
        scratch_test(a_flipped_bit_in_an_archive_is_never_read_as_a_height),
        scratch_test(a_zipped_srtm_tile_needs_no_plugin),
        scratch_test(names_lay_out_tiles_from_either_end_with_or_without_shared_borders),
        scratch_test(any_local_format_of_gdals_opens),
        scratch_test(a_folder_of_folders_gives_their_tiles),
        scratch_test(gzipped_sidecars_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
