/* Maps that are made in windows, beside the same maps made whole. */
#include "support/sources.h"

#include <math.h>

/* Less than any map of these terrains takes whole. */
#define TIGHT_MEGABYTES 1.0

enum { WIDTH = 701, HEIGHT = 590 };

typedef struct trial {
    relief_field *field;
    relief_map map;
    relief_look look;
    relief_bake_options options;
} trial;

static trial begin(relief_map map)
{
    return (trial){test_hills(WIDTH, HEIGHT, 10, 900, 4), map, relief_look_defaults(),
                   relief_bake_defaults()};
}

static relief_baker *make_baker(const trial *run, double megabytes, relief_error *error)
{
    relief_terrain_source source = test_source(run->field);
    return relief_baker_create(&source, relief_field_measure(run->field, NULL), run->map, megabytes,
                               &run->look, &run->options, NULL, error);
}

/* The last image, read in bands that match no window. */
static relief_image *bake_in_windows(const trial *run)
{
    enum { BAND = 257 };
    relief_error error;
    relief_baker *baker = make_baker(run, TIGHT_MEGABYTES, &error);
    assert_ok(baker, error);
    const relief_map_layout *layout = relief_baker_layout(baker);
    relief_image like = layout->image;
    relief_image *image =
        relief_image_create(like.width, like.height, like.channels, like.type, &error);
    assert_ok(image, error);
    for (int top = 0; top < like.height; top += BAND) {
        int rows = like.height - top < BAND ? like.height - top : BAND;
        relief_rect band = {0, like.height - top - rows, like.width, rows};
        assert_ok(relief_baker_read(baker, layout->image_count - 1, band,
                                    relief_image_row(image, top), NULL, &error),
                  error);
    }
    relief_baker_destroy(baker);
    return image;
}

static relief_image *bake_whole(const trial *run)
{
    relief_error error;
    if (run->map != RELIEF_MAP_SPLAT) {
        relief_image *image =
            relief_bake(run->field, run->map, &run->look, &run->options, NULL, &error);
        assert_ok(image, error);
        return image;
    }
    relief_splat *splat = relief_bake_splat(run->field, 4, &run->look, &run->options, NULL, &error);
    assert_ok(splat, error);
    relief_image *last = splat->images[--splat->image_count];
    relief_splat_destroy(splat);
    return last;
}

/* Of the bytes: their mean difference, and the largest mean of a row or a column. A seam would
 * stand out in that. */
typedef struct difference {
    double mean, worst_line;
} difference;

/* Destroys the trial's field. */
static difference compare(trial run)
{
    relief_image *whole = bake_whole(&run);
    relief_image *windowed = bake_in_windows(&run);
    size_t stride = relief_image_stride(whole);
    assert_int_equal(relief_image_stride(windowed), stride);
    assert_int_equal(windowed->height, whole->height);
    double *columns = calloc(stride, sizeof *columns);
    require(columns, "no memory");
    difference found = {0};
    for (int j = 0; j < whole->height; j++) {
        const uint8_t *a = relief_image_row(whole, j), *b = relief_image_row(windowed, j);
        double row = 0;
        for (size_t i = 0; i < stride; i++) {
            row += abs(a[i] - b[i]) / (double)stride;
            columns[i] += abs(a[i] - b[i]) / (double)whole->height;
        }
        found.mean += row / whole->height;
        found.worst_line = row > found.worst_line ? row : found.worst_line;
    }
    for (size_t i = 0; i < stride; i++)
        found.worst_line = columns[i] > found.worst_line ? columns[i] : found.worst_line;
    free(columns);
    relief_image_destroy(whole);
    relief_image_destroy(windowed);
    relief_field_destroy(run.field);
    return found;
}

/* Its cells narrow toward the north. */
static void put_in_degrees(relief_field *field)
{
    field->place = (relief_place){0, 0, 1, 1, .scale = {0, field->height, .factors = {{0}}}};
    for (int k = 0; k < RELIEF_SCALE_KNOTS; k++) {
        field->place.scale.factors[k][0] = 1.2F - 0.4F * (float)k / RELIEF_SCALE_KNOTS;
        field->place.scale.factors[k][1] = 1;
    }
}

/* A corner of missing land that is wider than a window, and a few small gaps. */
static void add_voids(relief_field *field)
{
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            if ((i < 330 && j < 300) || (i % 127 < 3 && j % 85 < 2))
                relief_field_row(field, j)[i] = NAN;
}

TEST(slopes_have_the_same_bits)
{
    for (int kind = 0; kind < 9; kind++) {
        trial run = begin((relief_map)(RELIEF_MAP_HILLSHADE + kind % 3));
        run.options.type = RELIEF_PIXEL_F32;
        run.look.water = 300;
        if (kind / 3 == 1)
            put_in_degrees(run.field);
        if (kind / 3 == 2)
            run.options.size[0] = 499;
        assert_near(compare(run).worst_line, 0, 0);
    }
}

TEST(long_shadows_have_the_same_bits)
{
    const double azimuths[] = {0, 33, 90, 135, 200, 245, 300};
    for (int kind = 0; kind < 14; kind++) {
        trial run = begin(RELIEF_MAP_SHADOW);
        run.look.sun[0] = azimuths[kind / 2];
        run.look.sun[1] = kind % 3 ? 3 : 30;
        run.look.water = kind % 5 ? NAN : 400;
        if (kind % 2)
            put_in_degrees(run.field);
        assert_near(compare(run).worst_line, 0, 0);
    }
}

TEST(occlusion_has_no_seams)
{
    for (int placed = 0; placed < 2; placed++) {
        trial run = begin(RELIEF_MAP_OCCLUSION);
        if (placed)
            put_in_degrees(run.field);
        assert_near(compare(run).worst_line, 0, 0.6);
    }
}

TEST(layers_are_fitted_once_to_the_whole_terrain)
{
    for (int kind = 0; kind < 4; kind++) {
        const relief_map maps[] = {RELIEF_MAP_COLOR, RELIEF_MAP_COLOR, RELIEF_MAP_BANDS,
                                   RELIEF_MAP_SPLAT};
        trial run = begin(maps[kind]);
        run.options.lit = kind == 0;
        run.look.water = 350;
        assert_near(compare(run).worst_line, 0, 0.1);
    }
}

TEST(color_is_alike_at_any_size)
{
    const int sizes[] = {90, 330, 1000};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        trial run = begin(RELIEF_MAP_COLOR);
        run.options.size[0] = sizes[k];
        assert_near(compare(run).mean, 0, 1.5);
    }
}

TEST(a_smaller_color_map_takes_few_passes)
{
    enum { SIDE = 2049, PIXELS = 900, MEGABYTES = 8 };
    test_streamed streamed = {.field = test_hills(SIDE, SIDE, 10, 900, 4)};
    relief_terrain_source source = test_streamed_source(&streamed, false);
    relief_bake_options options = relief_bake_defaults();
    options.size[0] = PIXELS;
    relief_error error;
    relief_baker *baker =
        relief_baker_create(&source, relief_field_measure(streamed.field, NULL), RELIEF_MAP_COLOR,
                            MEGABYTES, NULL, &options, NULL, &error);
    assert_ok(baker, error);
    static uint8_t pixels[PIXELS][PIXELS][3];
    assert_ok(
        relief_baker_read(baker, 0, (relief_rect){0, 0, PIXELS, PIXELS}, pixels, NULL, &error),
        error);
    /* Three, and the windows' margins. */
    assert_in_range(streamed.samples_read / SIDE / SIDE, 3, 6);
    relief_baker_destroy(baker);
    relief_field_destroy(streamed.field);
}

TEST(voids_stay_where_they_are)
{
    const relief_map maps[] = {RELIEF_MAP_HILLSHADE, RELIEF_MAP_SHADOW, RELIEF_MAP_OCCLUSION,
                               RELIEF_MAP_COLOR};
    for (size_t k = 0; k < sizeof maps / sizeof *maps; k++) {
        trial run = begin(maps[k]);
        add_voids(run.field);
        assert_near(compare(run).mean, 0, 0.2);
    }
}

TEST(flow_tells_what_it_takes_and_fits_when_smaller)
{
    trial run = begin(RELIEF_MAP_FLOW);
    relief_error error;
    assert_null(make_baker(&run, TIGHT_MEGABYTES, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
    assert_contains(error.message, "takes 7 MB at 701x590");
    relief_baker *baker = make_baker(&run, 7, &error);
    assert_ok(baker, error);
    relief_baker_destroy(baker);
    run.options.size[0] = 200;
    assert_near(compare(run).worst_line, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slopes_have_the_same_bits),
        cmocka_unit_test(long_shadows_have_the_same_bits),
        cmocka_unit_test(occlusion_has_no_seams),
        cmocka_unit_test(layers_are_fitted_once_to_the_whole_terrain),
        cmocka_unit_test(color_is_alike_at_any_size),
        cmocka_unit_test(a_smaller_color_map_takes_few_passes),
        cmocka_unit_test(voids_stay_where_they_are),
        cmocka_unit_test(flow_tells_what_it_takes_and_fits_when_smaller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
