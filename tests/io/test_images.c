#include "io/paths.h"
#include "support/testing.h"

#include <png.h>
#include <stdio.h>
#include <unistd.h>

#define BYTES(text) text, sizeof(text) - 1

static relief_image *decode(const void *bytes, size_t size, const char *name)
{
    relief_error error;
    relief_image *image = relief_image_decode(bytes, size, name, NULL, &error);
    assert_ok(image, error);
    return image;
}

/* Checks the red of each pixel, and that every shorter file is refused by name. */
static void expect_reds(const char *name, const void *bytes, size_t size, size_t needed, int width,
                        const char *reds, size_t count)
{
    relief_image *image = decode(bytes, size, name);
    assert_int_equal(image->width, width);
    assert_int_equal(image->width * image->height, count);
    for (size_t k = 0; k < count; k++)
        assert_int_equal(((uint8_t *)image->pixels)[4 * k], (uint8_t)reds[k]);
    relief_image_destroy(image);
    for (size_t length = 0; length < needed; length++) {
        relief_error error;
        require(!relief_image_decode(bytes, length, name, NULL, &error), "%s: %zu bytes pass", name,
                length);
        assert_contains(error.message, name);
    }
}

TEST(small_formats_come_upright_and_whole_or_not_at_all)
{
    expect_reds("text.pgm", BYTES("P2 # size\r\n2 2\r\n5\r\n0 1\r\n4 5"), 25, 2,
                BYTES("\0\x33\xcc\xff"));
    expect_reds("wide.pgm", BYTES("P5\n2 1\n65535\n\x12\x12\xf0\0"), 17, 2, BYTES("\x12\xef"));
    expect_reds("windows.pgm", BYTES("P5\r\n2 1\r\n255\r\n\7\11"), 15, 2, BYTES("\7\11"));
    expect_reds("mirrored.tga", BYTES("\0\0\3\0\0\0\0\0\0\0\0\0\2\0\2\0\10\20\1\2\3\4"), 22, 2,
                BYTES("\4\3\2\1"));
    expect_reds("two.gif",
                BYTES("GIF89a\2\0\1\0\x80\0\0\5\0\0\11\0\0,\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0;"), 34,
                2, BYTES("\5\11"));
    /* A run, a line end, three literal pixels and the end. */
    expect_reds("runs.bmp",
                BYTES("BM\0\0\0\0\0\0\0\0\76\0\0\0\50\0\0\0\3\0\0\0\2\0\0\0\1\0\10\0\1\0\0\0"
                      "\0\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\0\0\5\0\0\0\11\0"
                      "\2\1\0\0\0\3\1\0\1\0\0\1"),
                74, 3, BYTES("\11\5\11\11\11\5"));
}

static relief_image *create_pattern(int width, int height, int channels, relief_pixel_type type)
{
    relief_image *image = relief_image_create(width, height, channels, type, NULL);
    for (int k = 0; k < width * height * channels; k++) {
        int level =
            1 + (k / channels % width + k / channels / width * k % 7 + 60 * (k % channels)) % 255;
        if (type == RELIEF_PIXEL_U8)
            ((uint8_t *)image->pixels)[k] = (uint8_t)level;
        else if (type == RELIEF_PIXEL_U16)
            ((uint16_t *)image->pixels)[k] = (uint16_t)(level * 257);
        else
            ((float *)image->pixels)[k] = (float)level / 255;
    }
    return image;
}

TEST(pixels_of_every_kind_survive_png_and_tiff)
{
    for (int kind = 0; kind < 12; kind++) {
        int channels = kind % 4 + 1;
        relief_image *image = create_pattern(611, 450, channels, kind / 4);
        relief_image *levels = create_pattern(611, 450, channels, RELIEF_PIXEL_U8);
        for (int tiff = 0; tiff < (kind < 10 ? 2 : 1); tiff++) { /* Float color is linear light. */
            const char *path = tiff ? "a.TIF" : "a.png";
            relief_error error;
            assert_ok(relief_image_write(image, path, NULL, &error), error);
            relief_image *back = relief_image_read(path, NULL, &error);
            assert_ok(back, error);
            for (size_t k = 0; k < (size_t)611 * 450; k++) {
                const uint8_t *got = (uint8_t *)back->pixels + 4 * k;
                const uint8_t *put = (uint8_t *)levels->pixels + (size_t)channels * k;
                require(got[0] == put[0] && got[2] == put[channels > 2 ? 2 : 0] &&
                            got[3] == (channels % 2 ? 255 : put[channels - 1]),
                        "%s, kind %d, pixel %zu", path, kind, k);
            }
            relief_image_destroy(back);
        }
        relief_image_destroy(levels);
        relief_image_destroy(image);
    }
}

TEST(libpng_reads_our_png_which_is_the_same_on_any_threads)
{
    relief_image *image = create_pattern(700, 600, 3, RELIEF_PIXEL_U8);
    size_t sizes[2] = {0};
    void *one = relief_image_encode(image, ".png", &sizes[0], &(relief_job){.threads = 1}, NULL);
    void *many = relief_image_encode(
        image, ".png", &sizes[1], &(relief_job){.threads = 5, .max_isa = RELIEF_ISA_AVX512}, NULL);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(one, many, sizes[0]);
    relief_image *back = relief_image_create(700, 600, 3, RELIEF_PIXEL_U8, NULL);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, one, sizes[0]));
    assert_true(png_image_finish_read(&png, NULL, back->pixels, 0, NULL));
    assert_int_equal(png.warning_or_error, 0);
    assert_memory_equal(back->pixels, image->pixels, (size_t)700 * 600 * 3);

    ((uint8_t *)one)[sizes[0] - 100] ^= 1;
    assert_null(relief_image_decode(one, sizes[0], "flipped", NULL, NULL));
    free(one);
    free(many);
    relief_image_destroy(back);
    relief_image_destroy(image);
}

static void write_with_libpng(const relief_image *image, int color, int interlace, int filters)
{
    FILE *stream = fopen("b.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8, color,
                 interlace, 0, 0);
    png_color palette[256];
    png_byte alphas[256];
    for (int k = 0; k < 256; k++)
        palette[k].red = palette[k].green = palette[k].blue = alphas[k] = (png_byte)k;
    if (color == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 256);
        png_set_tRNS(png, info, alphas, 256, NULL);
    }
    png_set_filter(png, 0, filters);
    png_write_info(png, info);
    for (int k = 0, passes = png_set_interlace_handling(png); k < passes * image->height; k++)
        png_write_row(png, relief_image_row(image, k % image->height));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
}

TEST(we_read_libpngs_filters_interlacing_and_transparent_palettes)
{
    for (int kind = 0; kind < 20; kind++) {
        int channels = kind % 2 ? 4 : 1;
        relief_image *image = create_pattern(37, 21, channels, RELIEF_PIXEL_U8);
        write_with_libpng(image, kind % 2 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_PALETTE,
                          kind / 2 % 2, PNG_FILTER_NONE << kind / 4);
        relief_image *back = relief_image_read("b.png", NULL, NULL);
        assert_non_null(back);
        for (int k = 0; k < 37 * 21 * 4; k++)
            assert_int_equal(((uint8_t *)back->pixels)[k],
                             ((uint8_t *)image->pixels)[k * channels / 4]);
        relief_image_destroy(back);
        relief_image_destroy(image);
    }
}

TEST(a_jpeg_is_turned_as_its_exif_block_says)
{
    relief_image *image = relief_image_create(32, 16, 1, RELIEF_PIXEL_U8, NULL);
    for (int k = 0; k < 32 * 16; k++) /* White in its first corner. */
        ((uint8_t *)image->pixels)[k] = k % 32 < 8 && k / 32 < 8 ? 255 : 0;
    size_t size = 0;
    char *plain = relief_image_encode(image, ".jpg", &size, NULL, NULL);
    char file[2000] = "\xff\xd8\xff\xe1\0\x1e"
                      "Exif\0\0II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0";
    assert_true(size + 32 < sizeof file);
    memcpy(file + 34, plain + 2, size - 2);
    for (int orientation = 1; orientation <= 8; orientation++) {
        file[30] = (char)orientation;
        relief_image *back = decode(file, size + 32, "turned.jpg");
        int corner = (orientation - 1) % 4; /* Clockwise from the top left. */
        assert_int_equal(back->width, orientation > 4 ? 16 : 32);
        const uint8_t *row = relief_image_row(back, corner >= 2 ? back->height - 1 : 0);
        assert_near(row[corner == 1 || corner == 2 ? 4 * (back->width - 1) : 0], 255, 4);
        relief_image_destroy(back);
    }
    assert_null(relief_image_decode(plain, size - 8, "short.jpg", NULL, NULL));
    free(plain);
    relief_image_destroy(image);
}

TEST(pfm_starts_at_the_bottom)
{
    float pixels[] = {1, 2, 3, 4};
    relief_image image = {
        .width = 2, .height = 2, .channels = 1, .type = RELIEF_PIXEL_F32, .pixels = pixels};
    assert_true(relief_image_write(&image, "a.pfm", NULL, NULL));
    size_t size = 0;
    char *bytes = relief_file_read("a.pfm", 100, &size, NULL);
    assert_int_equal(size, 28);
    assert_memory_equal(bytes, "Pf\n2 2\n-1.0\n\0\0\x40\x40", 16);
    free(bytes);
    relief_error error;
    assert_false(relief_image_write(&image, "a.gif", NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    assert_int_not_equal(access("a.gif", F_OK), 0);
}

TEST(a_placed_image_is_fitted_where_it_lies)
{
    relief_image *image = create_pattern(40, 30, 4, RELIEF_PIXEL_U8);
    image->place = (relief_place){1000.5, 2000.5, 1, 1, .crs = NULL};
    assert_true(relief_image_write(image, "placed.tif", NULL, NULL));
    relief_image *placed = relief_image_read("placed.tif", NULL, NULL);
    relief_field *field = test_hills(11, 6, 5, 1, 1);
    field->place = (relief_place){1010, 2002, 5, 5, .crs = NULL};
    relief_image *fitted = relief_image_fit(placed, field, NULL, NULL);
    assert_true(fitted && fitted->width == 50 && fitted->height == 25);
    for (int row = 0; row < 25; row++) {
        assert_memory_equal(relief_image_row(fitted, row),
                            (uint8_t *)relief_image_row(image, row + 3) + 40, 120);
        assert_int_equal(((uint8_t *)relief_image_row(fitted, row))[123], 0);
    }
    field->place.x += 500;
    assert_null(relief_image_fit(placed, field, NULL, NULL));
    relief_image_destroy(fitted);
    relief_field_destroy(field);
    relief_image_destroy(placed);
    relief_image_destroy(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(small_formats_come_upright_and_whole_or_not_at_all),
        scratch_test(pixels_of_every_kind_survive_png_and_tiff),
        scratch_test(libpng_reads_our_png_which_is_the_same_on_any_threads),
        scratch_test(we_read_libpngs_filters_interlacing_and_transparent_palettes),
        scratch_test(a_jpeg_is_turned_as_its_exif_block_says),
        scratch_test(pfm_starts_at_the_bottom),
        scratch_test(a_placed_image_is_fitted_where_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
