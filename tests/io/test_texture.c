/* Opening a draped image as a stream: its levels, its place, its entry in the cache, and baking. */
#include "datasets.h"
#include "support/process.h"
#include "support/textures.h"

#include <unistd.h>

static bool note_pass(void *listener, const char *stage, double done)
{
    (void)done;
    *(bool *)listener |= strcmp(stage, "indexing the texture") == 0;
    return true;
}

/* Sets `passed` if it had to pass over the image. */
static relief_streamed_texture *stream(const char *path, const relief_field *field, bool *passed)
{
    relief_job job = relief_job_defaults();
    job.progress = note_pass;
    job.listener = passed;
    *passed = false;
    relief_error error;
    relief_image *whole = NULL;
    relief_streamed_texture *streamed = NULL;
    assert_ok(relief_texture_open(path, field, TINY_MEMORY, &whole, &streamed, &job, &error),
              error);
    assert_null(whole);
    return streamed;
}

static relief_image *read_whole(const char *path, const relief_field *field)
{
    relief_error error;
    relief_image *whole = NULL;
    relief_streamed_texture *streamed = NULL;
    assert_ok(relief_texture_open(path, field, 1000, &whole, &streamed, NULL, &error), error);
    assert_null(streamed);
    return whole;
}

/* The mean difference of a level, read in windows of an odd size. */
static double compare_level(const relief_texture_source *source, int level,
                            const relief_image *wanted)
{
    enum { SIDE = 333 };
    static uint8_t pixels[SIDE * SIDE * 4];
    double sum = 0;
    for (int row = 0; row < wanted->height; row += SIDE) {
        for (int column = 0; column < wanted->width; column += SIDE) {
            relief_rect rect = {column, row, (int)fmin(SIDE, wanted->width - column),
                                (int)fmin(SIDE, wanted->height - row)};
            relief_error error;
            assert_ok(source->read(source->context, level, rect, pixels, &error), error);
            const uint8_t *found = pixels;
            for (int j = 0; j < rect.height; j++)
                for (int k = 0; k < 4 * rect.width; k++)
                    sum += abs(*found++ -
                               ((uint8_t *)relief_image_row(wanted, row + j))[4 * column + k]);
        }
    }
    return sum / (4.0 * wanted->width * wanted->height);
}

/* Requires that each level is within `most` of a whole reading's, and the first two much nearer.
 * Returns whether it had to pass.
 */
static bool expect_whole(const char *path, const relief_field *field, double most)
{
    bool passed = false;
    relief_streamed_texture *streamed = stream(path, field, &passed);
    const relief_texture_source *source = relief_streamed_texture_source(streamed);
    relief_image *whole = read_whole(path, field);
    test_texture levels = {0};
    relief_texture_source wanted = test_texture_source(&levels, whole);
    assert_int_equal(source->width, wanted.width);
    assert_int_equal(source->height, wanted.height);
    assert_int_equal(source->opaque, wanted.opaque);
    /* Where it is fitted, the last few pixels reach far past the terrain. */
    for (int level = 0; level < (most > 0 ? 5 : levels.level_count); level++) {
        double difference = compare_level(source, level, levels.levels[level]);
        require(difference <= (level > 1 ? most : most / 8), "%s: level %d differs by %g", path,
                level, difference);
    }
    wanted.close(wanted.context);
    relief_image_destroy(whole);
    relief_streamed_texture_destroy(streamed);
    return passed;
}

static void write_photo(const char *path, int width, int height, bool opaque)
{
    relief_image *photo = test_photo(width, height, opaque);
    relief_error error;
    assert_ok(relief_image_write(photo, path, NULL, &error), error);
    relief_image_destroy(photo);
}

#define TRANSLATE(...) assert_int_equal(PROCESS_RUN("gdal_translate", __VA_ARGS__).status, 0)
#define RGB "-b", "1", "-b", "2", "-b", "3"
#define PLACED "-a_srs", "EPSG:32632", "-a_ullr"

TEST(every_level_is_that_of_a_whole_reading)
{
    write_photo("sheer.png", 1301, 1047, false);
    write_photo("photo.jpg", 1100, 333, true);
    write_photo("line.png", 1, 1200, true);
    TRANSLATE(RGB, "-co", "TILED=YES", "-co", "COMPRESS=JPEG", "-co", "PHOTOMETRIC=YCBCR",
              "sheer.png", "jpeg.tif");
    TRANSLATE("-co", "COMPRESS=DEFLATE", "sheer.png", "strips.tif");
    TRANSLATE("-b", "2", "-a_nodata", "128", "photo.jpg", "gray.tif");
    TRANSLATE(PLACED, "0", "0", "1100", "333", "photo.jpg", "flipped.tif");
    TRANSLATE(RGB, PLACED, "0", "333", "1100", "0", "-ot", "UInt16", "-scale", "0", "255", "0",
              "3000", "-co", "PHOTOMETRIC=RGB", "photo.jpg", "counts.tif");
    TRANSLATE("-srcwin", "-1100", "0", "2000", "1047", "strips.tif", "margin.vrt");
    assert_int_equal(PROCESS_RUN("cmake", "-E", "tar", "cz", "packed.tgz", "jpeg.tif").status, 0);
    const char *paths[] = {"sheer.png", "photo.jpg",   "line.png",   "jpeg.tif",   "strips.tif",
                           "gray.tif",  "flipped.tif", "counts.tif", "margin.vrt", "packed.tgz"};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        assert_true(expect_whole(paths[k], NULL, 0));
        assert_false(expect_whole(paths[k], NULL, 0));
    }
}

TEST(the_index_is_made_again_when_the_file_changes_and_serves_any_terrain)
{
    write_photo("photo.png", 600, 400, true);
    assert_true(expect_whole("photo.png", NULL, 0));
    write_photo("photo.png", 600, 400, false);
    assert_true(expect_whole("photo.png", NULL, 0));
    test_write_text("photo.pgw", "2\n0\n0\n-2\n500001\n799\n");
    assert_true(expect_whole("photo.png", NULL, 0));
    relief_field *field = placed_hills(50, 40, 1);
    field->place.x = 500100;
    field->place.y = 100;
    assert_false(expect_whole("photo.png", field, 6));

    field->place.y = 5000;
    relief_error error;
    relief_image *whole = NULL;
    relief_streamed_texture *streamed = NULL;
    assert_false(
        relief_texture_open("photo.png", field, TINY_MEMORY, &whole, &streamed, NULL, &error));
    assert_string_equal(error.message,
                        "photo.png: the image lies elsewhere on the map than the terrain");
    relief_field_destroy(field);
}

TEST(a_georeferenced_image_lies_where_it_does_in_memory)
{
    relief_field *field = placed_hills(101, 81, 1);
    field->place.x = 400000;
    field->place.y = 5000000;
    write_photo("photo.png", 900, 700, true);
    TRANSLATE(PLACED, "399900.3", "5000900.4", "401100", "4999900", "photo.png", "around.tif");
    TRANSLATE(PLACED, "400300.3", "5000900.4", "401100", "5000300", "photo.png", "corner.tif");
    TRANSLATE("-a_srs", "EPSG:4326", "-a_ullr", "7.73", "45.152", "7.74", "45.147", "photo.png",
              "degrees.tif");
    expect_whole("around.tif", field, 2);
    expect_whole("corner.tif", field, 2);
    expect_whole("degrees.tif", field, 2);
    relief_field_destroy(field);
}

TEST(a_damaged_image_is_refused_by_name)
{
    write_photo("photo.tif", 600, 400, true);
    assert_int_equal(truncate("photo.tif", 5000), 0);
    relief_error error;
    relief_image *whole = NULL;
    relief_streamed_texture *streamed = NULL;
    assert_false(
        relief_texture_open("photo.tif", NULL, TINY_MEMORY, &whole, &streamed, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_DATA);
    assert_contains(error.message, "photo.tif: ");
}

TEST(a_baked_map_is_the_same_and_fails_with_its_source)
{
    relief_field *field = test_hills(60, 50, 10, 50, 1);
    relief_image *photo = test_photo(777, 301, false);
    test_texture texture = {0};
    relief_texture_source source = test_texture_source(&texture, photo);
    relief_look look = relief_look_defaults();
    look.streamed_texture = relief_texture_stream(&source, 1, NULL, NULL);
    relief_bake_options options = relief_bake_defaults();
    options.size[0] = 300;
    relief_image *maps[2];
    for (int whole = 0; whole < 2; whole++) {
        look.texture = whole ? photo : NULL;
        maps[whole] = relief_bake(field, RELIEF_MAP_COLOR, &look, &options, NULL, NULL);
        assert_non_null(maps[whole]);
    }
    const uint8_t *pixels[2] = {maps[0]->pixels, maps[1]->pixels};
    for (size_t k = 0; k < relief_image_stride(maps[0]) * (size_t)maps[0]->height; k++)
        assert_near(pixels[0][k], pixels[1][k], 1);

    relief_error error;
    texture.broken = (relief_rect){400, 200, 1, 1};
    look.texture = NULL;
    options.size[0] = 800;
    assert_null(relief_bake(field, RELIEF_MAP_COLOR, &look, &options, NULL, &error));
    assert_string_equal(error.message, "photo.tif: cut short");
    relief_streamed_texture_destroy(look.streamed_texture);
    relief_image_destroy(maps[0]);
    relief_image_destroy(maps[1]);
    relief_image_destroy(photo);
    relief_field_destroy(field);
}

TEST(a_scene_streams_what_passes_a_quarter_of_its_memory)
{
    relief_image *black = relief_image_create(3000, 2000, 1, RELIEF_PIXEL_U8, NULL);
    memset(black->pixels, 0, (size_t)3000 * 2000);
    assert_true(relief_image_write(black, "black.png", NULL, NULL));
    relief_image_destroy(black);
    for (int streamed = 0; streamed < 2; streamed++) {
        relief_scene scene = relief_scene_defaults();
        scene.texture = "black.png";
        scene.reading.memory = streamed ? 287 : 289;
        assert_true(relief_scene_load_images(&scene, NULL, NULL, NULL));
        assert_int_equal(scene.look.texture == NULL, streamed);
        assert_int_equal(scene.look.streamed_texture != NULL, streamed);
        relief_scene_release(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(every_level_is_that_of_a_whole_reading),
        cache_test(the_index_is_made_again_when_the_file_changes_and_serves_any_terrain),
        cache_test(a_georeferenced_image_lies_where_it_does_in_memory),
        cache_test(a_damaged_image_is_refused_by_name),
        cmocka_unit_test(a_baked_map_is_the_same_and_fails_with_its_source),
        cache_test(a_scene_streams_what_passes_a_quarter_of_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
