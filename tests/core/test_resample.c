#include "field/size.h"
#include "support/testing.h"

static relief_field *create_slope(int width, int height)
{
    relief_field *field = relief_field_create(width, height, 2, 3, NULL);
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            relief_field_row(field, j)[i] = (float)(2 * i) * 0.5F - (float)(3 * j) * 0.25F;
    return field;
}

static const int sizes[][2] = {{200, 150}, {23, 9}, {60, 90}, {130, 7}, {2, 2}, {61, 41}};

TEST(a_slope_stays_the_same_slope_out_to_its_edges)
{
    relief_field *field = create_slope(61, 41);
    field->place = (relief_place){100, 200, 0.5, 0.25, .crs = NULL};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        relief_field *out = relief_field_resample(field, sizes[k][0], sizes[k][1], NULL, NULL);
        assert_near(relief_field_extent_x(out), 120, 1e-9);
        assert_near(out->place.y + (out->height - 1) * out->place.step_y, 210, 1e-9);
        for (int j = 0; j < out->height; j++)
            for (int i = 0; i < out->width; i++)
                assert_near(relief_field_row(out, j)[i],
                            i * out->cell_x * 0.5 - j * out->cell_y * 0.25, 1e-4);
        relief_field_destroy(out);
    }
    relief_field_destroy(field);
}

TEST(a_cliff_never_overshoots)
{
    relief_field *field = create_slope(61, 41);
    for (int k = 0; k < 61 * 41; k++)
        field->heights[k] = k % 61 + k / 61 > 45 || k % 61 == 1 ? 900 : 100;
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        relief_field *out = relief_field_resample(field, sizes[k][0], sizes[k][1], NULL, NULL);
        relief_field_stats stats = relief_field_measure(out, NULL);
        assert_true(stats.min >= 100 && stats.max <= 900 && stats.voids == 0);
        relief_field_destroy(out);
    }
    relief_field_destroy(field);
}

TEST(shrinking_averages_detail_that_the_new_grid_cannot_hold)
{
    relief_field *field = create_slope(201, 201);
    for (int k = 0; k < 201 * 201; k++)
        field->heights[k] = (float)(k % 201 % 2 * 100);
    relief_field *out = relief_field_resample(field, 21, 21, NULL, NULL);
    for (int i = 1; i < 20; i++)
        assert_near(relief_field_row(out, 5)[i], 50, 1);
    relief_field_destroy(out);
    relief_field_destroy(field);
}

TEST(voids_keep_their_share_and_lend_no_height)
{
    relief_field *field = test_hills(101, 101, 1, 50, 1);
    for (int k = 0; k < 40 * 40; k++)
        relief_field_row(field, 30 + k / 40)[30 + k % 40] = NAN;
    for (int side = 51; side <= 301; side += 250) {
        relief_field *out = relief_field_resample(field, side, side, NULL, NULL);
        relief_field_stats stats = relief_field_measure(out, NULL);
        assert_near((double)stats.voids / side / side, 0.16, 0.02);
        assert_true(stats.min >= 0 && stats.max <= 50);
        relief_field_destroy(out);
    }
    relief_field_destroy(field);
}

TEST(every_thread_count_and_instruction_set_gives_the_same_bits)
{
    relief_field *field = test_hills(300, 280, 1, 50, 2);
    relief_job plain = {.threads = 1};
    relief_job wide = {.threads = 3, .max_isa = RELIEF_ISA_AVX512};
    for (int width = 111; width <= 511; width += 400) {
        relief_field *a = relief_field_resample(field, width, 622 - width, &plain, NULL);
        relief_field *b = relief_field_resample(field, width, 622 - width, &wide, NULL);
        assert_memory_equal(a->heights, b->heights, relief_field_samples(a) * sizeof(float));
        relief_field_destroy(a);
        relief_field_destroy(b);
    }
    relief_field_destroy(field);
}

TEST(a_crop_knows_where_it_came_from)
{
    relief_field *field = create_slope(61, 41);
    relief_field *part = relief_field_crop(field, 10, 5, 51, 3, NULL);
    assert_near(part->heights[0], relief_field_row(field, 5)[10], 0);
    assert_near(part->place.x, 20, 0);
    assert_near(part->place.y, 15, 0);
    relief_error error;
    assert_null(relief_field_crop(field, 11, 5, 51, 3, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    int width = 0;
    int height = 0;
    relief_field_fit_size(field, (const int[]){121, 0}, &width, &height);
    assert_true(width == 121 && height == 81);
    relief_field_destroy(part);
    relief_field_destroy(field);
}

/* test_source hides the array, so it is read through windows. */
TEST(a_source_gives_the_fields_bits_in_any_memory)
{
    static const int targets[][2] = {{2, 2}, {9, 7}, {300, 5}, {4, 700}, {411, 333}, {1400, 650}};
    relief_field *field = test_hills(1100, 600, 1, 50, 3);
    for (int k = 0; k < 90 * 70; k++)
        relief_field_row(field, 200 + k / 90)[500 + k % 90] = NAN;
    relief_terrain_source source = test_source(field);
    relief_job job = {.threads = 3, .max_isa = RELIEF_ISA_AVX512};
    for (size_t k = 0; k < sizeof targets / sizeof *targets; k++) {
        int width = targets[k][0], height = targets[k][1];
        relief_field *whole = relief_field_resample(field, width, height, NULL, NULL);
        for (int megabytes = 0; megabytes <= 100; megabytes = megabytes * 99 + 1) {
            relief_field *read =
                relief_terrain_source_resample(&source, width, height, megabytes, &job, NULL);
            assert_memory_equal(read->heights, whole->heights,
                                relief_field_samples(whole) * sizeof(float));
            assert_near(read->cell_y, whole->cell_y, 0);
            relief_field_destroy(read);
        }
        relief_field_destroy(whole);
    }
    relief_field_destroy(field);
}

static bool fail_to_read(void *context, int level, relief_rect rect, float *heights,
                         relief_error *error)
{
    (void)context, (void)level, (void)rect;
    *heights = 0;
    *error = (relief_error){RELIEF_ERROR_DATA, "a tile is damaged"};
    return false;
}

TEST(a_window_of_a_source_is_the_fields_crop)
{
    relief_field *field = test_hills(2100, 600, 2, 50, 4);
    relief_terrain_source source = test_source(field);
    relief_rect window = {1000, 7, 1100, 590};
    relief_field *read = relief_terrain_source_crop(&source, window, NULL, NULL);
    for (int j = 0; j < window.height; j++)
        assert_memory_equal(relief_field_row(read, j), relief_field_row(field, 7 + j) + 1000,
                            (size_t)window.width * sizeof(float));
    assert_near(read->place.x, 2000, 0);
    relief_error error;
    source.read = fail_to_read;
    assert_null(relief_terrain_source_crop(&source, window, NULL, &error));
    assert_string_equal(error.message, "a tile is damaged");
    assert_null(relief_terrain_source_resample(&source, 9, 9, 1, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_DATA);
    relief_field_destroy(read);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_stays_the_same_slope_out_to_its_edges),
        cmocka_unit_test(a_cliff_never_overshoots),
        cmocka_unit_test(shrinking_averages_detail_that_the_new_grid_cannot_hold),
        cmocka_unit_test(voids_keep_their_share_and_lend_no_height),
        cmocka_unit_test(every_thread_count_and_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_crop_knows_where_it_came_from),
        cmocka_unit_test(a_source_gives_the_fields_bits_in_any_memory),
        cmocka_unit_test(a_window_of_a_source_is_the_fields_crop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
