/* A terrain that is streamed is the one that a whole reading gives. */
#include "datasets.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WIDTH = 1100, HEIGHT = 600 };

static void write_hills(const char *path)
{
    relief_field *field = placed_hills(WIDTH, HEIGHT, 1);
    set_heights(field, 500, 505, 20, 20, NAN);
    write_terrain(field, path);
    relief_field_destroy(field);
}

/* Three of four tiles, which share their borders. */
static void write_tiles(void)
{
    relief_field *field = placed_hills(WIDTH, HEIGHT, 2);
    mkdir("tiles", S_IRWXU);
    write_part(field, 0, 0, 551, 301, "tiles/a.tif");
    write_part(field, 550, 0, 550, 301, "tiles/b.tif");
    write_part(field, 0, 300, 551, 300, "tiles/c.tif");
    relief_field_destroy(field);
}

TEST(a_terrain_fits_in_ten_bytes_a_sample)
{
    write_hills("t.r32");
    relief_read_options options = relief_read_defaults();
    for (int fits = 0; fits < 2; fits++) {
        options.memory = fits ? 6.6 : 6.5;
        opened found = {0};
        open_dataset(&found, "t.r32", &options, true);
        assert_ok(found.dataset, found.error);
        relief_field *field = relief_dataset_take_field(found.dataset);
        assert_int_equal(field != NULL, fits);
        relief_field_destroy(field);
        close_dataset(&found);
    }
}

TEST(each_way_of_storing_streams)
{
    static const char *const own[] = {"t.tif", "t.r32", "t.r16", "t.png", "t.exr"};
    for (size_t k = 0; k < sizeof own / sizeof *own; k++) {
        write_hills(own[k]);
        expect_streamed_whole(own[k], streaming());
    }
}

TEST(a_pass_in_two_bands_misses_nothing)
{
    relief_field *field = placed_hills(18 * 512, 520, 9);
    write_terrain(field, "t.r32");
    relief_field_destroy(field);
    expect_streamed_whole("t.r32", streaming());
}

TEST(tiles_stream_from_a_folder_or_an_archive_and_by_windows)
{
    write_tiles();
    run_tool("tar", "czf", "tiles.tar.gz", "tiles");
    relief_read_options options = streaming();
    expect_streamed_whole("tiles", options);
    expect_streamed_whole("tiles.tar.gz", options);
    memcpy(options.crop, (int[]){30, 70, 900, 520}, sizeof options.crop);
    options.exaggerate = 1.7;
    options.positive = RELIEF_POSITIVE_DOWN;
    options.height_unit = RELIEF_UNIT_FOOT;
    expect_streamed_whole("tiles", options);
}

/* A square of it in 16 bits, with no sidecar. */
static void write_raw(const relief_field *field, int column, int row, int side, const char *path)
{
    uint16_t *samples = malloc((size_t)side * (size_t)side * sizeof *samples);
    assert_non_null(samples);
    for (int k = 0; k < side * side; k++)
        samples[k] =
            (uint16_t)relief_field_row(field, row + side - 1 - k / side)[column + k % side];
    test_write_file(path, samples, (size_t)side * (size_t)side * sizeof *samples);
    free(samples);
}

TEST(tiles_that_their_names_lay_out_stream)
{
    relief_field *field = placed_hills(513, 513, 3);
    mkdir("tiles", S_IRWXU);
    for (int k = 0; k < 4; k++) {
        char path[32];
        snprintf(path, sizeof path, "tiles/t_x%d_y%d.r16", k % 2, k / 2);
        write_raw(field, k % 2 * 256, k / 2 * 256, 257, path);
    }
    relief_field_destroy(field);
    expect_streamed_whole("tiles", streaming());
}

TEST(a_rare_marker_is_found_and_the_missing_cell_follows_from_all_the_ground)
{
    relief_field *field = placed_hills(700, 700, 4);
    field->heights[400123] = -9999;
    field->heights[17] = -32768;
    field->heights[90001] = 2000;
    test_write_file("t.r32", field->heights, relief_field_samples(field) * sizeof(float));
    relief_field_destroy(field);
    relief_read_options options = streaming();
    expect_streamed_whole("t.r32", options);
    memcpy(options.crop, (int[]){100, 300, 550, 350}, sizeof options.crop);
    expect_streamed_whole("t.r32", options);
}

TEST(colors_that_encode_heights_stream)
{
    relief_field *field = placed_hills(600, 300, 5);
    relief_image *image = relief_image_create(600, 300, 3, RELIEF_PIXEL_U8, NULL);
    assert_non_null(image);
    for (size_t k = 0; k < 3 * relief_field_samples(field); k++) {
        int code = (int)(field->heights[k / 3] + 10000) * 10;
        ((uint8_t *)image->pixels)[k] = (uint8_t)(code >> (16 - 8 * (k % 3)));
    }
    assert_true(relief_image_write(image, "t.png", NULL, NULL));
    relief_read_options options = streaming();
    options.cell[0] = options.cell[1] = 30;
    expect_streamed_whole("t.png", options);
    relief_image_destroy(image);
    relief_field_destroy(field);
}

static relief_field *read_mended(relief_voids voids, int threads, const char *note)
{
    relief_read_options options = streaming();
    options.voids = voids;
    opened found = {.threads = threads};
    open_dataset(&found, "t.r32", &options, true);
    relief_field *field = read_stream(&found);
    assert_contains(found.notes, note);
    close_dataset(&found);
    return field;
}

/* read_stream holds odd windows against the index, which was made from others. */
TEST(gaps_are_filled_alike_from_any_window)
{
    relief_field *field = placed_hills(WIDTH, HEIGHT, 6);
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        field->heights[k] = 100 + 0.5F * (float)(k % WIDTH) + (float)div(k, WIDTH).quot;
    relief_field *plane = relief_field_copy(field, NULL);
    set_heights(field, 300, 150, 400, 300, NAN);
    set_heights(field, 510, 510, 5, 5, NAN);
    write_terrain(field, "t.r32");
    relief_field *filled = read_mended(RELIEF_VOIDS_CUT, 1, "filled 120025 void samples;");
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        assert_near(filled->heights[k], plane->heights[k], isnan(field->heights[k]) ? 8 : 0);
    expect_terrain(read_mended(RELIEF_VOIDS_FILL, 3, "filled 120025 void samples;"), filled, 0);
    relief_field_destroy(filled);
    relief_field_destroy(plane);
    relief_field_destroy(field);
}

TEST(a_sea_is_level_and_missing_land_is_cut_or_settled)
{
    relief_field *field = placed_hills(WIDTH, HEIGHT, 7);
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        field->heights[k] *= fminf((float)(k % WIDTH - 199) / 600, 1);
    set_heights(field, 0, 0, 200, HEIGHT, NAN);
    set_heights(field, 900, 400, 200, 200, NAN);
    write_terrain(field, "t.r32");
    relief_field *cut = read_mended(RELIEF_VOIDS_CUT, 0, "cut out 40000 void samples");
    relief_field *filled = read_mended(RELIEF_VOIDS_FILL, 0, "120000 void samples as a flat sea");
    for (int k = 0; k < WIDTH * HEIGHT; k++) {
        bool sea = k % WIDTH < 200;
        assert_int_equal(isnan(cut->heights[k]) != 0, !sea && isnan(field->heights[k]));
        require(sea ? cut->heights[k] == 0 && filled->heights[k] == 0 : filled->heights[k] > 0,
                "sample %d", k);
    }
    relief_field_destroy(filled);
    relief_field_destroy(cut);
    relief_field_destroy(field);
}

TEST(missing_land_has_the_level_and_the_slope_that_it_has_in_memory)
{
    relief_field *field = placed_hills(WIDTH, HEIGHT, 7);
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        if (abs(k % WIDTH - 250 - k / WIDTH) > 60)
            field->heights[k] = NAN;
    /* On either rim, between the overview's points. */
    relief_field_row(field, 301)[491] = 61;
    relief_field_row(field, 102)[412] = 73;
    write_terrain(field, "t.r32");
    relief_read_options options = relief_read_defaults();
    options.voids = RELIEF_VOIDS_FILL;
    relief_field *whole = read_terrain("t.r32", &options);
    relief_field *filled = read_mended(RELIEF_VOIDS_FILL, 2, "void samples of missing land");
    for (int k = 0; k < WIDTH * HEIGHT; k++) {
        int across = k % WIDTH - 250 - k / WIDTH;
        assert_near(filled->heights[k], whole->heights[k], abs(across) > 60 ? 60 : 0);
        if (abs(across) > 72)
            assert_near(filled->heights[k], across < 0 ? 61 : 73, 0);
    }
    relief_field_destroy(filled);
    relief_field_destroy(whole);
    relief_field_destroy(field);
}

TEST(tiles_that_a_folder_lacks_are_a_sea_or_missing_land)
{
    mkdir("tiles", S_IRWXU);
    for (int sea = 0; sea < 2; sea++) {
        relief_field *field = placed_hills(1700, 1100, 8);
        relief_field_scale(field, sea ? 0.001 : 1, 0, NULL);
        write_part(field, 0, 0, 300, 300, "tiles/a.tif");
        write_part(field, 1600, 1000, 100, 100, "tiles/b.tif");
        relief_field_destroy(field);
        relief_read_options options = streaming();
        options.voids = RELIEF_VOIDS_CUT;
        opened found = {0};
        open_dataset(&found, "tiles", &options, true);
        expect_terrain(read_stream(&found), field = read_terrain("tiles", &options), 0);
        assert_contains(found.notes,
                        sea ? "1770000 void samples as a flat sea" : "cut out 1770000");
        relief_field_destroy(field);
        close_dataset(&found);
    }
}

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void expect_loss_of(const char *name)
{
    relief_read_options options = streaming();
    for (int run = 0; run < 3; run++) {
        options.memory = run == 2 ? 100 : TINY_MEMORY;
        opened found = {0};
        open_dataset(&found, "tiles", &options, true);
        assert_ok(found.dataset, found.error);
        relief_field *field =
            run == 2 ? relief_dataset_take_field(found.dataset) : read_stream(&found);
        assert_non_null(field);
        require(count_in(found.notes, name) == 1, "run %d: %s", run, found.notes);
        assert_true(field->heights[10] >= 100 &&
                    (field->width == 551 || isnan(field->heights[1000])));
        relief_field_destroy(field);
        close_dataset(&found);

        open_dataset(&found, "tiles", &options, false);
        assert_null(found.dataset);
        assert_contains(found.error.message, name);
    }
}

TEST(a_damaged_tile_is_named_and_only_drawing_goes_on)
{
    write_tiles();
    run_tool("tar", "czf", "b.tar.gz", "tiles/b.tif");
    assert_int_equal(truncate("tiles/b.tif", 3000), 0);
    expect_loss_of("b.tif");
    assert_int_equal(unlink("tiles/b.tif"), 0);

    assert_true(truncate("b.tar.gz", 30000) == 0 && rename("b.tar.gz", "tiles/b.tar.gz") == 0);
    expect_loss_of("b.tar.gz");
    assert_int_equal(unlink("tiles/b.tar.gz"), 0);

    test_write_text("tiles/b.zip", "");
    expect_loss_of("b.zip: named as an archive");
    test_write_text("tiles/b.zip", "<html>404</html>");
    expect_loss_of("b.zip: named as an archive");
}

TEST(what_needs_the_whole_map_says_how_much_memory_it_takes)
{
    write_hills("t.r32");
    relief_read_options options = streaming();
    options.despike = true;
    opened found = {0};
    open_dataset(&found, "t.r32", &options, false);
    assert_true(!found.dataset && !found.passed);
    assert_contains(found.error.message,
                    "`despike` needs the whole terrain in memory: give `memory = 7`");
}

/* As Terrarium, 64 pixels a side, from that south-west sample. */
static void write_web_tile(const relief_field *field, int column, int row, int zoom, int x, int y)
{
    uint8_t pixels[64][64][3] = {0};
    for (int j = 0; j < 64; j++) {
        for (int i = 0; i < 64; i++) {
            int value = 32768 + (int)relief_field_row(field, row + 63 - j)[column + i];
            pixels[j][i][0] = (uint8_t)(value >> 8);
            pixels[j][i][1] = (uint8_t)value;
        }
    }
    char path[64];
    snprintf(path, sizeof path, "web/%d/%d", zoom, x);
    run_tool("mkdir", "-p", path);
    snprintf(path, sizeof path, "web/%d/%d/%d.png", zoom, x, y);
    relief_image image = {64, 64, 3, RELIEF_PIXEL_U8, .pixels = pixels};
    assert_true(relief_image_write(&image, path, NULL, NULL));
}

TEST(a_web_maps_tree_is_placed_by_its_deepest_zoom)
{
    const double half = M_PI * 6378137;
    relief_field *field = placed_hills(192, 128, 6);
    for (int from_south = 0; from_south < 2; from_south++) {
        run_tool("rm", "-rf", "web");
        write_web_tile(field, 0, 0, 11, 1100, 600);
        for (int k = 0; k < 6; k++) {
            div_t at = div(k, 3);
            write_web_tile(field, 64 * at.rem, 64 * at.quot, 12, 2200 + at.rem,
                           from_south ? 2752 + at.quot : 1343 - at.quot);
        }
        test_write_text("web/metadata.json", "{}");
        relief_field *found = read_terrain("web", NULL);
        assert_memory_equal(found->heights, field->heights,
                            relief_field_samples(field) * sizeof(float));
        assert_string_equal(found->place.crs, "EPSG:3857");
        assert_near(found->place.x, (2200 + 0.5 / 64) / 2048 * half - half, 1e-6);
        assert_near(found->place.y, (2752 + 0.5 / 64) / 2048 * half - half, 1e-6);
        assert_near(found->cell_x, 93.3, 0.3); /* At 52.5 degrees north. */
        relief_field_destroy(found);
        expect_streamed_whole("web", streaming());
    }
    write_web_tile(field, 0, 0, 12, 2203, 2752);
    expect_streamed_whole("web", streaming());
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(a_terrain_fits_in_ten_bytes_a_sample),
        cache_test(each_way_of_storing_streams),
        cache_test(a_pass_in_two_bands_misses_nothing),
        cache_test(tiles_stream_from_a_folder_or_an_archive_and_by_windows),
        cache_test(tiles_that_their_names_lay_out_stream),
        cache_test(a_rare_marker_is_found_and_the_missing_cell_follows_from_all_the_ground),
        cache_test(colors_that_encode_heights_stream),
        cache_test(gaps_are_filled_alike_from_any_window),
        cache_test(a_sea_is_level_and_missing_land_is_cut_or_settled),
        cache_test(missing_land_has_the_level_and_the_slope_that_it_has_in_memory),
        cache_test(tiles_that_a_folder_lacks_are_a_sea_or_missing_land),
        cache_test(a_damaged_tile_is_named_and_only_drawing_goes_on),
        cache_test(what_needs_the_whole_map_says_how_much_memory_it_takes),
        cache_test(a_web_maps_tree_is_placed_by_its_deepest_zoom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
