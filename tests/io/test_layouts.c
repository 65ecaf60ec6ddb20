/* Files whose layout must be worked out: tables, raw samples, and odd forms of pictures. */
#include "io/paths.h"
#include "terrain_files.h"

#include <stdio.h>

/* `order` has a letter for each field: x, y, z, n for the row's number, 0, or t for a name. */
static void write_table(const char *path, const char *header, const char *order,
                        const char *separator)
{
    FILE *stream = fopen(path, "w");
    fputs(header, stream);
    for (int k = 0; k < SUMMIT_WIDTH * SUMMIT_HEIGHT; k++) {
        div_t at = div(k, SUMMIT_WIDTH);
        for (const char *field = order; *field; field++) {
            const double values[] = {500000.5 + 12.5 * at.rem, 4100000.5 - 12.5 * at.quot,
                                     summit_at(at.rem, at.quot), k, 0};
            if (*field == 't')
                fputs("\"Hill, \"\"upper\"\" #2\"", stream);
            else
                fprintf(stream, "%.10g", values[strcspn("xyzn0", (const char[]){*field, '\0'})]);
            fputs(field[1] ? separator : "\n", stream);
        }
    }
    fclose(stream);
}

TEST(columns_are_found_by_their_names)
{
    static const struct {
        const char *header, *order, *separator;
        double factor;
    } cases[] = {
        {"Y,X,H\n", "yxz", ",", 1},
        {"N;E;Z\n", "yxz", ";", 1},
        {"n,x,y,value\n", "nxyz", ",", 1},
        {",band,y,x,spatial_ref,band_data\n", "n0yx0z", ",", 1},
        {"Heights by X and Y, 2024\n\nname,Northing,Easting,Elevation (ft)\n", "tyxz", ",", 0.3048},
        {"\tPOINT_Y\tPOINT_X\tdepth m\n", "nyxz", "\t", -1},
        {"# y x height [cm]\n", "yxz", "  ", 0.01},
        {"y,x,z\nm,m,feet\n", "yxz", ", ", 0.3048},
        {"# a survey in x and y and z\n", "xyz", " ", 1},
        {"x,y,z\n-,-,dm\n", "xyz", ",", 0.1},
        {"Point ID  Northing  Easting  Elevation\n", "nyxz", " ", 1},
        {"X (Northing),Y (Easting),ELEVFT\n", "yxz", ",", 0.3048},
        {"Norte,Este,Cota\n", "yxz", ",", 1},
        {"x,y,canopy height,ground,snow depth\n", "xy0z0", ",", 1},
        {"y x z\n(m) (m) [ft]\n", "yxz", " ", 0.3048},
        {"x,y,z\n,,ft\n", "xyz", ",", 0.3048},
        {"//X,Y,Z (positive down)\n3072\n", "xyz", ",", -1},
        {"Easting,Northing,Level,Target Height\n", "xyz0", ",", 1},
        {"a,b,c\n", "xyz", ",", 1},
        {"", "nxyz", ",", 1},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const char *path = k % 2 ? "t.csv" : "t.txt";
        write_table(path, cases[k].header, cases[k].order, cases[k].separator);
        assert_int_equal(expect_summit(path, NULL, cases[k].factor, 0, 12.5), 0);
    }
}

TEST(a_table_in_doubt_is_refused_with_the_cause)
{
    write_table("t.csv", "x,y,dsm,dtm\n", "xy0z", ",");
    expect_refusal("t.csv", NULL, RELIEF_ERROR_DATA,
                   "t.csv:1: the header names several columns as Z");
    relief_read_options options = relief_read_defaults();
    options.band = "dtm";
    expect_summit("t.csv", &options, 1, 0, 12.5);
    static const char *const cases[][2] = {
        {"x,y,z\n0,0,850\n9,0,1,250\n", "t.csv:3: expected 3 fields, not 4"},
        {"x;y;z\n500.000,5;0;850\n", "t.csv:2: expected a number for X with no thousands"},
        {"Grid Northing Grid Easting Z\n0 0 1\n", "t.csv:1: the header has 5 names for 3 fields"},
        {"1 3 5\n8 20 5\n15.1 9 5\n36 14.5 5\n", "no X, Y and Z on a regular grid"},
        {"0 0 850\n9 0 1,250\n0 9 1\n9 9 1\n", "t.csv:2: the comma in 1,250"},
        {"0 0 1\n9 0 1\n0 9 1\n9 9 1\n0 0 2\n9 0 2\n0 9 2\n9 9 2\n", "several heights"},
        {"5,9,7,7,8\n6,5,7,8,8\n9,6,8,8,9\n", "no header"},
        {"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 90\n950 980\n990 1,020\n",
         "t.csv:7: the comma"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        test_write_text("t.csv", cases[k][0]);
        expect_refusal("t.csv", NULL, RELIEF_ERROR_DATA, cases[k][1]);
    }
}

TEST(an_ascii_grid_may_have_other_settings_but_not_wide_letters)
{
    static const char text[] =
        "ncols 2\nnrows 2\nxllcorner 5e5\nyllcorner 0\ncellsize 90\nNODATA -1\n"
        "byteorder LSBFIRST\n1,250 -1\n150,125 2,000\n";
    test_write_text("t.asc", text);
    relief_field *field = read_terrain("t.asc", NULL);
    assert_true(field->heights[0] == 150.125F && field->heights[2] == 1.25F &&
                isnan(field->heights[3]));
    relief_field_destroy(field);
    char wide[2 * sizeof text] = "\xff\xfe";
    for (size_t k = 1; k < sizeof text; k++)
        wide[2 * k] = text[k - 1];
    test_write_file("t.asc", wide, sizeof wide);
    expect_refusal("t.asc", NULL, RELIEF_ERROR_DATA, "UTF-16");
}

/* Rough ground as 16-bit numbers from `low` up, or as floats. Returns it. */
static relief_field *write_raw(const char *path, int width, int height, relief_raw_type type,
                               int low)
{
    relief_field *field = test_hills(width, height, 1, 3000, 7);
    FILE *stream = fopen(path, "wb");
    bool big = type == RELIEF_RAW_U16BE || type == RELIEF_RAW_I16BE || type == RELIEF_RAW_F32BE;
    int bytes = type >= RELIEF_RAW_F32LE ? 4 : 2;
    for (int k = 0; k < width * height; k++) {
        float *value = &relief_field_row(field, height - 1 - k / width)[k % width];
        *value = roundf(*value) + (float)low;
        uint32_t bits = (uint32_t)(int32_t)*value;
        if (bytes == 4)
            memcpy(&bits, value, sizeof bits);
        for (int byte = 0; byte < bytes; byte++)
            fputc((int)(bits >> 8 * (big ? bytes - 1 - byte : byte) & UINT8_MAX), stream);
    }
    fclose(stream);
    return field;
}

TEST(a_raw_file_is_read_in_the_layout_that_makes_it_ground)
{
    static const struct {
        const char *path;
        int width, height;
        relief_raw_type type;
        int low;
    } cases[] = {
        {"t.raw", 256, 256, RELIEF_RAW_U16LE, 0},     {"t.raw", 257, 257, RELIEF_RAW_U16BE, 0},
        {"t.r16", 256, 256, RELIEF_RAW_I16LE, -1000}, {"t.r16", 256, 256, RELIEF_RAW_I16BE, -1000},
        {"t.raw", 512, 128, RELIEF_RAW_U16LE, 0},     {"t.r32", 128, 512, RELIEF_RAW_F32LE, 0},
        {"t.raw", 256, 256, RELIEF_RAW_F32LE, 0},     {"t.r32", 256, 256, RELIEF_RAW_F32BE, 0},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        relief_field *field =
            write_raw(cases[k].path, cases[k].width, cases[k].height, cases[k].type, cases[k].low);
        relief_read_options options = relief_read_defaults();
        options.cell[0] = options.cell[1] = 1;
        options.height_unit = RELIEF_UNIT_METER;
        expect_terrain(read_terrain(cases[k].path, &options), field, 0);
        relief_field_destroy(field);
    }
    relief_field_destroy(write_raw("t.raw", 300, 200, RELIEF_RAW_U16LE, 0));
    expect_refusal("t.raw", NULL, RELIEF_ERROR_DATA, "it looks like 300x200:u16le");
}

static int shape_at(int shape, int x, int y)
{
    const int values[] = {x < 20 ? 0 : UINT16_MAX, x * UINT16_MAX / 63,
                          (x / 8 + y / 8) % 2 * UINT16_MAX, (x < 30 ? 60000 : 900) + 7 * x + 3 * y,
                          (x + y) / 26 * 16383};
    return values[shape];
}

TEST(masks_ramps_and_cliffs_in_a_square_are_read_as_they_are)
{
    for (int shape = 0; shape < 5; shape++) {
        uint16_t samples[64 * 64];
        for (int k = 0; k < 64 * 64; k++)
            samples[k] = (uint16_t)shape_at(shape, k % 64, k / 64);
        test_write_file("t.r16", samples, sizeof samples);
        relief_read_options options = relief_read_defaults();
        memcpy(options.range, (const double[]){0, UINT16_MAX}, sizeof options.range);
        relief_field *field = read_terrain("t.r16", &options);
        assert_int_equal(field->width, 64);
        assert_near(field->heights[25], shape_at(shape, 25, 63), 0);
        relief_field_destroy(field);
    }
}

TEST(other_programs_words_for_a_void_are_voids)
{
    static const char *const forms[][2] = {
        {"t.csv", "x,y,z\n5e5,0,-1.#IND\n500010,0,2\n5e5,10,3\n500010,10,4\n"},
        {"t.csv", "x,y,z\n5e5,0,#N/A\n500010,0,2\n5e5,10,3\n500010,10,4\n"},
        {"t.txt", "north: 15\nsouth: -5\neast:500015\nwest: 499995\nrows: 2\ncols: 2\n3 4\n* 2\n"}};
    relief_field expected = {
        2, 2, 10, 10, (float[]){NAN, 2, 3, 4}, .place = {5e5, 0, 10, 10, .crs = NULL}};
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        test_write_text(forms[k][0], forms[k][1]);
        expect_terrain(read_terrain(forms[k][0], NULL), &expected, 0);
    }
}

static void expect_pixels(const char *path, const uint8_t *rgba, size_t size)
{
    relief_error error;
    relief_image *image = relief_image_read(path, NULL, &error);
    assert_ok(image, error);
    assert_memory_equal(image->pixels, rgba, size);
    relief_image_destroy(image);
}

TEST(a_bmp_may_have_a_gap_and_a_tga_a_spare_byte)
{
    uint8_t bmp[70] = {'B',      'M', [10] = 62, [14] = 40, [18] = 1, [22] = 2, [26] = 1, [28] = 24,
                       [62] = 1, 2,   3,         0,         4,        5,        6};
    test_write_file("t.bmp", bmp, sizeof bmp);
    expect_pixels("t.bmp", (const uint8_t[]){6, 5, 4, 255, 3, 2, 1, 255}, 8);
    uint8_t tga[22] = {[2] = 2, [12] = 1, [14] = 1, [16] = 32, [18] = 1, 2, 3, 0};
    test_write_file("t.tga", tga, sizeof tga);
    expect_pixels("t.tga", (const uint8_t[]){3, 2, 1, 255}, 4);
}

TEST(a_damaged_record_in_a_png_is_named)
{
    relief_field *field = test_hills(8, 8, 30, 100, 1);
    write_terrain(field, "t.png");
    relief_field_destroy(field);
    size_t size = 0;
    char *bytes = relief_file_read("t.png", 1 << 20, &size, NULL);
    ((char *)memmem(bytes, size, "[30", 3))[1] = '4';
    test_write_file("t.png", bytes, size);
    free(bytes);
    expect_refusal("t.png", NULL, RELIEF_ERROR_DATA, "holds its scale");
}

TEST(floats_are_read_under_every_compression_of_exr_but_dwa)
{
    write_summit("t.tif", 1, 0, NULL);
    relief_field *field = read_terrain("t.tif", NULL);
    relief_write_options options = relief_write_defaults();
    options.rgb = true;
    assert_true(relief_field_write(field, "t.exr", &options, NULL, NULL));
    relief_field_destroy(field);
    static const char *const methods[] = {"rle", "zip", "piz", "pxr24", "b44", "b44a"};
    for (size_t k = 0; k < sizeof methods / sizeof *methods; k++) {
        run_tool("exrmaketiled", "-z", methods[k], "-t", "40", "40", "t.exr", "packed.exr");
        expect_summit("packed.exr", NULL, 1, 0, 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(columns_are_found_by_their_names),
        scratch_test(a_table_in_doubt_is_refused_with_the_cause),
        scratch_test(an_ascii_grid_may_have_other_settings_but_not_wide_letters),
        scratch_test(a_raw_file_is_read_in_the_layout_that_makes_it_ground),
        scratch_test(masks_ramps_and_cliffs_in_a_square_are_read_as_they_are),
        scratch_test(other_programs_words_for_a_void_are_voids),
        scratch_test(a_bmp_may_have_a_gap_and_a_tga_a_spare_byte),
        scratch_test(a_damaged_record_in_a_png_is_named),
        scratch_test(floats_are_read_under_every_compression_of_exr_but_dwa),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
