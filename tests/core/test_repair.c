#include "support/testing.h"

static relief_field *create_ramp(int width, int height, float rise)
{
    relief_field *field = relief_field_create(width, height, 10, 10, NULL);
    for (int k = 0; k < width * height; k++)
        field->heights[k] = 100 + rise * (float)(k % width);
    return field;
}

static void set_patch(relief_field *field, int i, int j, int width, int height, float value)
{
    for (int k = 0; k < width * height; k++)
        relief_field_row(field, j + k / width)[i + k % width] = value;
}

static double largest_difference(const relief_field *a, const relief_field *b)
{
    double largest = 0;
    for (size_t k = 0; k < relief_field_samples(a); k++) {
        assert_int_equal(!isnan(a->heights[k]), !isnan(b->heights[k]));
        largest = fmax(largest, fabsf(a->heights[k] - b->heights[k]));
    }
    return largest;
}

TEST(a_void_of_any_size_continues_the_slope_around_it)
{
    relief_field *ramp = create_ramp(500, 400, 1);
    for (int side = 1; side < 380; side = side * 3 + 2) {
        relief_field *holed = relief_field_copy(ramp, NULL);
        set_patch(holed, 101, 37, side, side, NAN);
        size_t filled = 0;
        assert_true(relief_field_fill_voids(holed, &filled, NULL, NULL));
        assert_int_equal(filled, side * side);
        assert_near(largest_difference(holed, ramp), 0, 0.02 * side);
        relief_field_destroy(holed);
    }
    relief_field_destroy(ramp);
}

TEST(missing_land_is_flat_at_its_lowest_rim_but_a_sliver_is_no_trench)
{
    relief_field *field = create_ramp(200, 160, 2);
    set_patch(field, 50, 0, 150, 70, NAN);
    set_patch(field, 0, 155, 200, 5, NAN);
    assert_true(relief_field_fill_voids(field, NULL, NULL, NULL));
    for (int k = 0; k < 140 * 60; k++)
        assert_near(relief_field_row(field, k / 140)[60 + k % 140], 198, 0);
    assert_near(relief_field_row(field, 159)[150], 400, 1);
    assert_true(relief_field_row(field, 69)[150] > 300);
    relief_field_destroy(field);
}

/* Land that rises to 2000 m west of a winding rim, of which `high` in 100 stands at `upper`. */
static relief_field *create_coast(double winding, float lower, float upper, int high)
{
    relief_field *field = relief_field_create(160, 200, 30, 30, NULL);
    for (int j = 0; j < field->height; j++) {
        int rim = 80 + (int)(winding * sin(j / 5.0));
        float shore = j < 2 * high ? upper : lower;
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] =
                i > rim ? NAN : shore + (2000 - shore) * (float)pow(1 - (double)i / rim, 2);
    }
    set_patch(field, 10, 10, 3, 3, NAN);
    return field;
}

TEST(an_expanse_is_a_sea_only_if_its_rim_is_a_coast)
{
    static const struct {
        double winding;
        float lower, upper;
        int high;
        bool sea;
    } rims[] = {{9, 1, 0, 0, true},      /* A beach. */
                {9, 1, 200, 40, true},   /* With cliffs. */
                {9, 1, 900, 10, true},   /* With one headland. */
                {0, 0, 0, 0, true},      /* A tile of open sea is absent. */
                {0, 0, 200, 30, false},  /* A tile's edge runs on through the hills. */
                {9, 1, 900, 40, false},  /* A country with a coast. */
                {9, 400, 0, 0, false},   /* A watershed. */
                {9, -900, 0, 0, false}}; /* The end of a survey of the sea bed. */
    for (size_t k = 0; k < 2 * sizeof rims / sizeof *rims; k++) {
        size_t at = k / 2;
        relief_field *field =
            create_coast(rims[at].winding, rims[at].lower, rims[at].upper, rims[at].high);
        relief_mend_options options = {.cut = true, .exaggeration = k % 2 ? 0.01 : 1};
        relief_field_scale(field, options.exaggeration, 0, NULL);
        size_t expanse = relief_field_measure(field, NULL).voids - 9;
        relief_void_counts counts;
        assert_true(relief_field_mend_voids(field, &options, &counts, NULL, NULL));
        assert_int_equal(counts.gaps, 9);
        assert_int_equal(counts.sea, rims[at].sea ? expanse : 0);
        assert_int_equal(counts.missing_land, rims[at].sea ? 0 : expanse);
        assert_int_equal(relief_field_measure(field, NULL).voids, counts.missing_land);
        relief_field_destroy(field);
    }
}

TEST(a_sea_lies_at_sea_level_up_to_its_coast_and_in_its_bays)
{
    static const float beaches[] = {1, 0.003F, 40, -2};
    for (size_t k = 0; k < sizeof beaches / sizeof *beaches; k++) {
        relief_field *field = create_coast(9, beaches[k], 0, 0);
        set_patch(field, 0, 0, 14, 14, 500);
        set_patch(field, 60, 90, 40, 5, beaches[k]);
        set_patch(field, 61, 92, 39, 1, NAN); /* A fjord. */
        set_patch(field, 30, 195, 9, 5, beaches[k]);
        set_patch(field, 32, 197, 5, 3, NAN); /* A bay that the border cuts off. */
        relief_field *filled = relief_field_copy(field, NULL);
        assert_true(relief_field_fill_voids(filled, NULL, NULL, NULL));
        for (size_t at = 0; at < relief_field_samples(field); at++)
            assert_near(filled->heights[at], isnan(field->heights[at]) ? 0 : field->heights[at], 0);
        relief_field_destroy(filled);
        relief_field_destroy(field);
    }
}

TEST(one_valid_sample_is_enough_and_none_is_an_error)
{
    for (int width = 2; width < 9; width++) {
        relief_field *field = create_ramp(width, 11 - width, NAN);
        relief_error error;
        assert_false(relief_field_fill_voids(field, NULL, NULL, &error));
        assert_int_equal(error.status, RELIEF_ERROR_DATA);
        field->heights[width % 2 ? width + 1 : 0] = 7;
        assert_ok(relief_field_fill_voids(field, NULL, NULL, &error), error);
        relief_field_stats stats = relief_field_measure(field, NULL);
        assert_true(stats.voids == 0 && stats.min == 7 && stats.max == 7);
        relief_field_destroy(field);
    }
}

TEST(spikes_go_while_cliffs_walls_summits_and_voids_stay)
{
    relief_field *ground = test_hills(200, 150, 10, 100, 3);
    for (int j = 0; j < 150; j++) {
        for (int i = 0; i < 200; i++) {
            float cliff = i > 150 && j > 100 ? 500 : 0;
            float wall = i == 120 && j < 80 ? 300 : 0;
            relief_field_row(ground, j)[i] +=
                cliff + wall + fmaxf(0, 400 - 50 * fmaxf(fabsf(i - 30.0F), fabsf(j - 120.0F)));
        }
    }
    set_patch(ground, 60, 60, 4, 4, NAN);
    relief_field *field = relief_field_copy(ground, NULL);
    size_t count = 1;
    assert_true(relief_field_count_spikes(field, NULL, &count, NULL, NULL));
    assert_int_equal(count, 0);

    set_patch(field, 20, 20, 1, 1, 900);
    set_patch(field, 0, 0, 1, 1, -700);
    set_patch(field, 70, 30, 2, 2, 1500);
    set_patch(field, 64, 61, 1, 1, 800);
    set_patch(field, 80, 90, 6, 6, -9999);
    relief_despike_options options = relief_despike_defaults();
    options.limits[0] = -9999;
    assert_true(relief_field_despike(field, &options, &count, NULL, NULL));
    assert_int_equal(count, 43);
    assert_near(largest_difference(field, ground), 0, 10);
    relief_field_destroy(field);
    relief_field_destroy(ground);
}

static double rms_difference(const relief_field *a, const relief_field *b)
{
    double sum = 0;
    for (size_t k = 0; k < relief_field_samples(a); k++)
        sum += (a->heights[k] - b->heights[k]) * (a->heights[k] - b->heights[k]);
    return sqrt(sum / (double)relief_field_samples(a));
}

TEST(smoothing_steps_comes_nearer_the_truth_within_half_a_step)
{
    for (int relief = 3; relief <= 48; relief *= 4) {
        relief_field *truth = create_ramp(300, 200, 0);
        relief_field *steps = create_ramp(300, 200, 0);
        for (int j = 0; j < 200; j++) {
            for (int i = 0; i < 300; i++) {
                float height =
                    (float)(relief * sin(i * 0.02) * cos(j * 0.025)) + (i > 250 ? 80.0F : 0);
                relief_field_row(truth, j)[i] = 2 * height;
                relief_field_row(steps, j)[i] = 2 * roundf(height);
            }
        }
        assert_near(relief_field_find_step(steps), 2, 1e-6);
        assert_near(relief_field_find_step(truth), 0, 0);
        relief_field *smooth = relief_field_copy(steps, NULL);
        assert_true(relief_field_smooth_steps(smooth, 2, NULL, NULL));
        assert_near(largest_difference(smooth, steps), 0, 1);
        assert_near(rms_difference(smooth, truth) / rms_difference(steps, truth), 0, 0.45);
        relief_field_destroy(smooth);
        relief_field_destroy(steps);
        relief_field_destroy(truth);
    }
}

static uint64_t hash_of_mended(const relief_job *job)
{
    relief_field *field = test_hills(600, 450, 10, 100, 4);
    set_patch(field, 0, 0, 200, 450, NAN);
    set_patch(field, 250, 20, 300, 300, NAN);
    set_patch(field, 300, 400, 1, 1, 5000);
    assert_true(relief_field_despike(field, NULL, NULL, job, NULL));
    assert_true(relief_field_smooth_steps(field, 1, job, NULL));
    assert_true(relief_field_fill_voids(field, NULL, job, NULL));
    uint64_t hash = test_hash(field->heights, relief_field_samples(field) * sizeof(float));
    relief_field_destroy(field);
    return hash;
}

TEST(every_thread_count_and_instruction_set_gives_the_same_bits)
{
    assert_int_equal(hash_of_mended(&(relief_job){.threads = 1}),
                     hash_of_mended(&(relief_job){.threads = 3, .max_isa = RELIEF_ISA_AVX512}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_void_of_any_size_continues_the_slope_around_it),
        cmocka_unit_test(missing_land_is_flat_at_its_lowest_rim_but_a_sliver_is_no_trench),
        cmocka_unit_test(an_expanse_is_a_sea_only_if_its_rim_is_a_coast),
        cmocka_unit_test(a_sea_lies_at_sea_level_up_to_its_coast_and_in_its_bays),
        cmocka_unit_test(one_valid_sample_is_enough_and_none_is_an_error),
        cmocka_unit_test(spikes_go_while_cliffs_walls_summits_and_voids_stay),
        cmocka_unit_test(smoothing_steps_comes_nearer_the_truth_within_half_a_step),
        cmocka_unit_test(every_thread_count_and_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
