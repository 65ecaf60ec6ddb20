#include "io/cog/cog.h"
#include "io/raster/tiff_file.h"
#include "terrain_files.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static relief_field *whole_hills(int width, int height)
{
    relief_field *field = test_hills(width, height, 10, 3000, 5);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = roundf(field->heights[k]) - 400;
    return field;
}

static void write_cog(const relief_field *field, const char *path, const relief_job *job)
{
    relief_write_options options = relief_write_defaults();
    options.cog = true;
    relief_error error;
    assert_ok(relief_field_write(field, path, &options, job, &error), error);
}

/* GDAL's own judge of the layout. */
static void expect_valid(const char *path)
{
    process_result ran = PROCESS_RUN("/usr/bin/python3", "-B", "-m",
                                     "osgeo_utils.samples.validate_cloud_optimized_geotiff",
                                     "--full-check=yes", path);
    require(ran.status == 0, "%s%s", ran.out, ran.err);
}

TEST(whole_metres_take_sixteen_bits_and_read_back)
{
    relief_field *field = whole_hills(1100, 1025);
    relief_place_copy(&field->place, &(relief_place){5e5, 5e6, 10, 10, .crs = (char *)"EPSG:32632"},
                      NULL);
    field->heights[7] = NAN;
    write_cog(field, "a.tif", NULL);
    assert_int_equal(test_count_files(), 1);
    expect_valid("a.tif");
    process_result info = PROCESS_RUN("gdalinfo", "a.tif");
    assert_contains(info.out, "LAYOUT=COG");
    assert_contains(info.out, "Type=Int16");
    assert_contains(info.out, "Overviews: 550x512, 275x256\n");
    assert_contains(info.out, "Origin = (499995.0000");
    assert_contains(info.out, "UTM zone 32N");
    expect_terrain(read_terrain("a.tif", NULL), field, 0);
    relief_field_destroy(field);
}

TEST(one_height_that_sixteen_bits_would_change_makes_floats)
{
    static const float misfits[] = {INT16_MIN, 32768, 0.5F};
    relief_field *field = whole_hills(1030, 520);
    field->heights[0] = NAN;
    for (size_t k = 0; k < sizeof misfits / sizeof *misfits; k++) {
        field->heights[1029] = misfits[k]; /* In the last tile. */
        write_cog(field, "a.tif", NULL);
        process_result found = PROCESS_RUN("gdallocationinfo", "-valonly", "a.tif", "1029", "519");
        assert_near(strtod(found.out, NULL), misfits[k], 0);
        assert_contains(PROCESS_RUN("gdalinfo", "a.tif").out, "Type=Float32");
    }
    expect_terrain(read_terrain("a.tif", NULL), field, 0);
    expect_valid("a.tif");
    relief_field_destroy(field);
}

TEST(a_system_that_only_gdal_can_write_is_kept)
{
    relief_field *field = whole_hills(40, 30);
    relief_place_copy(&field->place, &(relief_place){7e5, 66e5, 10, 10, .crs = (char *)"EPSG:2154"},
                      NULL);
    write_cog(field, "a.tif", NULL);
    expect_valid("a.tif");
    assert_contains(PROCESS_RUN("gdalinfo", "a.tif").out, "Lambert-93");
    expect_terrain(read_terrain("a.tif", NULL), field, 0);
    relief_field_destroy(field);
}

static float north_up(const relief_field *field, int column, int row)
{
    bool inside = column < field->width && row < field->height;
    return inside ? relief_field_row(field, field->height - 1 - row)[column] : NAN;
}

static double valid_mean(const relief_field *field, int column, int row)
{
    double sum = 0;
    int count = 0;
    for (int k = 0; k < 4; k++) {
        float height = north_up(field, 2 * column + k % 2, 2 * row + k / 2);
        sum += isnan(height) ? 0 : height;
        count += !isnan(height);
    }
    return count ? sum / count : NAN;
}

static relief_field *read_overview(const char *level)
{
    run_tool("gdal_translate", "-q", "-oo", level, "-ot", "Float32", "a.tif", "overview.tif");
    return read_terrain("overview.tif", NULL);
}

TEST(each_overview_averages_the_valid_heights_of_the_last)
{
    static const char *const levels[] = {"OVERVIEW_LEVEL=0", "OVERVIEW_LEVEL=1"};
    for (int whole = 0; whole < 2; whole++) {
        relief_field *last = whole ? whole_hills(1539, 1030) : test_hills(1539, 1030, 10, 900, 2);
        for (int k = 0; k < 31 * 45; k++)
            relief_field_row(last, 501 + k / 45)[1001 + k % 45] = NAN;
        write_cog(last, "a.tif", NULL);
        for (int level = 0; level < 2; level++) {
            relief_field *overview = read_overview(levels[level]);
            for (int k = 0; k < overview->width * overview->height; k++) {
                double mean = valid_mean(last, k % overview->width, k / overview->width);
                float found = north_up(overview, k % overview->width, k / overview->width);
                assert_int_equal(isnan(found) != 0, isnan(mean) != 0);
                if (!isnan(mean))
                    assert_near(found, mean, whole ? 0.5 * (level + 1) : 1e-3);
            }
            relief_field_destroy(last);
            last = overview;
        }
        relief_field_destroy(last);
    }
}

TEST(threads_and_instruction_sets_change_no_byte)
{
    for (int whole = 0; whole < 2; whole++) {
        relief_field *field = whole ? whole_hills(2100, 600) : test_hills(2100, 600, 10, 900, 2);
        write_cog(field, "a.tif", &(relief_job){.threads = 1});
        write_cog(field, "b.tif", &(relief_job){.threads = 5, .max_isa = RELIEF_ISA_AVX512});
        run_tool("cmp", "a.tif", "b.tif");
        relief_field_destroy(field);
    }
}

/* The file is a header and a hole. */
TEST(past_four_gigabytes_it_is_a_bigtiff)
{
    write_summit("model.tif", 1, 0, NULL);
    relief_source bytes;
    relief_tiff model;
    assert_true(relief_source_open(&bytes, "model.tif", NULL, NULL));
    relief_tiff_open(&model, &bytes);
    relief_cog cog = relief_cog_plan(40000, 40000);
    cog.tiles = calloc((size_t)cog.tile_count, sizeof *cog.tiles);
    require(cog.tiles, "no memory");
    for (int k = 0; k < cog.tile_count; k++)
        cog.tiles[k].size = 800000;
    size_t size = 0;
    uint8_t *header = relief_cog_header(&cog, model.tiff, &size, NULL, NULL);
    test_write_file("big.tif", header, size);
    uint64_t last = cog.tiles[cog.levels[1].first - 1].offset;
    assert_true(last > UINT32_MAX && truncate("big.tif", (off_t)last + 800000) == 0);
    process_result info = PROCESS_RUN("gdalinfo", "big.tif");
    assert_contains(info.out, "LAYOUT=COG");
    assert_contains(info.out, "625x625, 312x312\n");
    relief_tiff_close(&model);
    relief_source_close(&bytes);
    assert_true(relief_source_open(&bytes, "big.tif", NULL, NULL));
    relief_tiff_open(&model, &bytes);
    assert_int_equal(TIFFGetStrileOffset(model.tiff, (uint32_t)cog.levels[1].first - 1), last + 4);
    relief_tiff_close(&model);
    relief_source_close(&bytes);
    free(header);
    free(cog.tiles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(whole_metres_take_sixteen_bits_and_read_back),
        scratch_test(one_height_that_sixteen_bits_would_change_makes_floats),
        scratch_test(a_system_that_only_gdal_can_write_is_kept),
        scratch_test(each_overview_averages_the_valid_heights_of_the_last),
        scratch_test(threads_and_instruction_sets_change_no_byte),
        scratch_test(past_four_gigabytes_it_is_a_bigtiff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
