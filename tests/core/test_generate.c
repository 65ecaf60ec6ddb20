#include "worlds.h"

#include <inttypes.h>

TEST(a_seed_gives_the_same_bits_everywhere)
{
    static const uint64_t golden[][2] = {
        {0xeaa8dd9f4410fbc1U, 0x0e3a2bffd91ac3e2U}, {0x9de6da087d902e58U, 0x1fad1897bfb7b538U},
        {0x522e0cb25740d1b7U, 0xef29dff67273c9b1U}, {0x7b23cddd6f6cac15U, 0x1546a6f1013f971bU},
        {0x990484c89d4c0a6cU, 0xfe6a8014aa47fa00U}, {0x28ce0b0644a070a2U, 0xadd8002ddf2b5ec3U},
        {0x2dac2343c5bb7b13U, 0xa15ad87b5ed392feU}, {0xce87a6f24c2b38e5U, 0xe6191614476117d9U},
        {0x1075276051ea6761U, 0x4135dbf45e5b7e5fU}, {0xd9d0867237fa16e9U, 0x97fa10b5d0930b51U},
        {0x159dee2ba42e2fa5U, 0x159dee2ba42e2fa5U},
    };
    int wrong = 0;
    for (relief_generator method = 0; method <= RELIEF_GENERATOR_FLAT; method++) {
        for (int k = 0; k < 2 * WORLD_JOBS; k++) {
            relief_generate_options options = world_options(method, 301, 200);
            options.seed = 7;
            options.wrap = k % 2;
            options.warp = options.wrap ? 0.2 : NAN;
            relief_job job = world_job(k / 2);
            relief_error error;
            relief_field *field = relief_generate(&options, &job, &error);
            assert_ok(field, error);
            if (world_hash(field) != golden[method][k % 2] && ++wrong)
                print_error("method %d, wrap %d, job %d: 0x%016" PRIx64 "\n", method, k % 2, k / 2,
                            world_hash(field));
            relief_field_destroy(field);
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(tiles_fit_bit_for_bit_far_from_the_origin)
{
    static const relief_generator endless[] = {RELIEF_GENERATOR_FBM, RELIEF_GENERATOR_RIDGED,
                                               RELIEF_GENERATOR_VORONOI, RELIEF_GENERATOR_WAVES};
    static const int origins[][2] = {
        {-100, -60}, {1000000000, -1000000000}, {-2000000000, 1999999000}};
    for (int k = 0; k < 4 * 3 * 2; k++) {
        relief_generate_options options = world_options(endless[k % 4], 300, 170);
        memcpy(options.offset, origins[k / 4 % 3], sizeof options.offset);
        options.warp = k < 12 ? 0 : 0.5;
        options.wavelength = 777;
        relief_field *whole = world_make(options);
        options.offset[0] += 133;
        options.offset[1] += 41;
        options.size[0] = 150;
        options.size[1] = 129;
        relief_field *tile = world_make(options);
        for (int y = 0; y < tile->height; y++)
            assert_memory_equal(relief_field_row(tile, y), relief_field_row(whole, y + 41) + 133,
                                (size_t)tile->width * sizeof(float));
        /* Lost precision would show as terraces. */
        int repeats = 0;
        for (size_t at = 1; at < relief_field_samples(tile); at++)
            repeats += tile->heights[at] == tile->heights[at - 1];
        require(repeats < 200 || options.method == RELIEF_GENERATOR_VORONOI,
                "case %d has %d repeats", k, repeats);
        relief_field_destroy(whole);
        relief_field_destroy(tile);
    }
}

/* The two take different paths through the kernels. */
TEST(a_slight_warp_changes_little)
{
    for (relief_generator method = RELIEF_GENERATOR_FBM; method <= RELIEF_GENERATOR_RIDGED;
         method++) {
        relief_generate_options options = world_options(method, 150, 150);
        options.octaves = 11;
        relief_field *straight = world_make(options);
        options.warp = 1e-9;
        relief_field *warped = world_make(options);
        for (size_t k = 0; k < relief_field_samples(warped); k++)
            assert_near(warped->heights[k], straight->heights[k], 2e-3);
        relief_field_destroy(straight);
        relief_field_destroy(warped);
    }
}

TEST(wrapped_tiles_have_no_seam)
{
    for (relief_generator method = 0; method <= RELIEF_GENERATOR_FLAT; method++) {
        for (int warped = 0; warped < 2; warped++) {
            relief_generate_options options = world_options(method, 190, 131);
            options.wrap = true;
            options.warp = warped * 0.3;
            relief_field *field = world_make(options);
            require(world_seam(field) < 2.2, "method %d has a seam of %g", method,
                    world_seam(field));
            relief_field_destroy(field);
        }
    }
}

TEST(any_size_keeps_to_the_range)
{
    static const int sizes[][2] = {{2, 2}, {3, 2}, {2, 130}, {200, 3}, {17, 33}, {65, 65}};
    for (relief_generator method = 0; method <= RELIEF_GENERATOR_FLAT; method++) {
        for (int k = 0; k < 6 * 2 * 3; k++) {
            relief_generate_options options =
                world_options(method, sizes[k % 6][0], sizes[k % 6][1]);
            options.wrap = k / 6 % 2;
            options.wavelength = k < 12 ? NAN : k < 24 ? 1e-6 : 1e9;
            options.cell[0] = 3;
            options.cell[1] = 5;
            options.range[0] = -20.5;
            options.range[1] = 333;
            relief_field *field = world_make(options);
            relief_field_stats stats = relief_field_measure(field, NULL);
            require(stats.voids == 0 && stats.min >= -20.5 && stats.max <= 333,
                    "method %d, case %d: %g to %g, %zu voids", method, k, stats.min, stats.max,
                    stats.voids);
            bool spans =
                method <= RELIEF_GENERATOR_ISLAND ||
                (method >= RELIEF_GENERATOR_DIAMOND_SQUARE && method <= RELIEF_GENERATOR_OLSEN);
            if (spans && k == 5)
                assert_near(stats.max - stats.min, 353.5, 1e-4);
            relief_field_destroy(field);
        }
    }
}

TEST(waves_follow_their_formula)
{
    relief_generate_options options = world_options(RELIEF_GENERATOR_WAVES, 90, 70);
    options.wavelength = 333;
    options.range[0] = -8;
    options.range[1] = 8;
    relief_field *field = world_make(options);
    for (int y = 0; y < 70; y++)
        for (int x = 0; x < 90; x++)
            assert_near(relief_field_row(field, y)[x],
                        8 * sin(2 * M_PI * x * 10 / 333) * cos(2 * M_PI * y * 10 / 333), 1e-6);
    relief_field_destroy(field);
}

static double dome(void *context, double x, double y)
{
    return sqrt(*(const double *)context - x * x - y * y);
}

TEST(a_function_gives_heights_and_voids)
{
    relief_field *field = relief_field_create(4, 3, 3, 4, NULL);
    double radius_squared = 100;
    relief_error error;
    assert_ok(relief_generate_from(field, dome, &radius_squared, NULL, &error), error);
    assert_near(relief_field_row(field, 0)[2], 8, 0);
    assert_near(relief_field_row(field, 2)[0], 6, 0);
    assert_int_equal(relief_field_measure(field, NULL).voids, 1);
    relief_field_destroy(field);
}

TEST(landscapes_drain_and_are_alike_at_any_size)
{
    for (relief_generator method = RELIEF_GENERATOR_MOUNTAINS; method <= RELIEF_GENERATOR_ISLAND;
         method++) {
        relief_field *small = world_make(world_options(method, 257, 257));
        relief_field *large = world_make(world_options(method, 513, 513));
        assert_int_equal(world_count_pits(small, 0), 0);
        assert_int_equal(world_count_pits(large, 0), 0);
        assert_near(relief_field_extent_x(large), relief_field_extent_x(small), 1e-9);
        assert_near(world_correlation(small, large), 1, 0.03);
        relief_field_destroy(small);
        relief_field_destroy(large);
    }
}

TEST(an_island_is_surrounded_by_sea)
{
    for (int seed = 1; seed <= 8; seed++) {
        relief_generate_options options = world_options(RELIEF_GENERATOR_ISLAND, 160, 120);
        options.seed = (uint64_t)seed;
        relief_field *field = world_make(options);
        int land = 0;
        for (int k = 0; k < 160 * 120; k++) {
            bool edge = k % 160 == 0 || k % 160 == 159 || k / 160 == 0 || k / 160 == 119;
            assert_true(!edge || field->heights[k] < 0);
            land += field->heights[k] > 0;
        }
        assert_in_range(land * 100 / (160 * 120), 20, 60);
        relief_field_destroy(field);
    }
}

TEST(erosion_scores_match_olsens_table)
{
    static const struct {
        relief_generator method;
        double warp, score;
    } table[] = {{RELIEF_GENERATOR_DIAMOND_SQUARE, 0, 0.478},
                 {RELIEF_GENERATOR_VORONOI, 0, 0.347},
                 {RELIEF_GENERATOR_OLSEN, 0, 0.460},
                 {RELIEF_GENERATOR_OLSEN, 0.25, 0.657}};
    enum { SEEDS = 8 };
    for (int row = 0; row < 4; row++) {
        relief_generate_options options = world_options(table[row].method, 512, 512);
        options.wrap = true;
        options.warp = table[row].warp;
        double mean = 0;
        for (options.seed = 1; options.seed <= SEEDS; options.seed++) {
            relief_field *field = world_make(options);
            relief_scores scores;
            assert_true(relief_score(field, true, &scores, NULL, NULL));
            mean += scores.erosion / SEEDS;
            relief_field_destroy(field);
        }
        assert_near(mean, table[row].score, 0.05 * table[row].score);
    }
}

static void assert_refused(relief_generate_options options, const char *name)
{
    relief_error error;
    assert_null(relief_generate(&options, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    assert_memory_equal(error.message + strlen("`"), name, strlen(name));
}

#define REFUSED(change, name)                                                                      \
    do {                                                                                           \
        relief_generate_options options = relief_generate_defaults();                              \
        options.change;                                                                            \
        assert_refused(options, name);                                                             \
    } while (0)

TEST(nonsense_is_refused_by_name)
{
    REFUSED(size[0] = 0, "size");
    REFUSED(size[1] = RELIEF_MAX_SIDE + 1, "size");
    REFUSED(cell[0] = 5, "cell");
    REFUSED(range[0] = 5, "range");
    REFUSED(octaves = -1, "octaves");
    REFUSED(wavelength = 0, "wavelength");
    REFUSED(wavelength = INFINITY, "wavelength");
    REFUSED(warp = -1, "warp");
    REFUSED(offset[1] = 1, "offset");
    REFUSED(method = (relief_generator)99, "method");
}

TEST(every_report_of_progress_can_cancel)
{
    for (relief_generator method = 0; method <= RELIEF_GENERATOR_FLAT; method++) {
        relief_generate_options options = world_options(method, 70, 60);
        world_listener whole = {0};
        relief_job job = world_listening_job(&whole);
        relief_field_destroy(relief_generate(&options, &job, NULL));
        assert_near(whole.done, 1, 0);
        for (int at = whole.calls; at > 0; at -= whole.calls / 10 + 1) {
            world_listener listener = {.cancel_at = at};
            job = world_listening_job(&listener);
            relief_error error;
            assert_null(relief_generate(&options, &job, &error));
            assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_gives_the_same_bits_everywhere),
        cmocka_unit_test(tiles_fit_bit_for_bit_far_from_the_origin),
        cmocka_unit_test(a_slight_warp_changes_little),
        cmocka_unit_test(wrapped_tiles_have_no_seam),
        cmocka_unit_test(any_size_keeps_to_the_range),
        cmocka_unit_test(waves_follow_their_formula),
        cmocka_unit_test(a_function_gives_heights_and_voids),
        cmocka_unit_test(landscapes_drain_and_are_alike_at_any_size),
        cmocka_unit_test(an_island_is_surrounded_by_sea),
        cmocka_unit_test(erosion_scores_match_olsens_table),
        cmocka_unit_test(nonsense_is_refused_by_name),
        cmocka_unit_test(every_report_of_progress_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
