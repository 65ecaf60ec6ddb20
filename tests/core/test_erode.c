#include "plain_erosion.h"
#include "worlds.h"

#include "base/random.h"
#include "base/sine.h"
#include "erode/droplets.h"

#include <inttypes.h>

static relief_erode_options options_of(relief_erosion method)
{
    relief_erode_options options = relief_erode_defaults();
    options.method = method;
    return options;
}

/* The same 2,560 m of ground at any size. */
static relief_field *ground(int width, int height, bool wrap)
{
    relief_generate_options options = world_options(RELIEF_GENERATOR_FBM, width, height);
    options.cell[0] = options.cell[1] = 2560.0 / (width - !wrap);
    options.wavelength = 1200;
    options.octaves = 6;
    options.wrap = wrap;
    return world_make(options);
}

static relief_field *eroded(const relief_field *field, relief_erode_options options)
{
    relief_error error;
    relief_field *copy = relief_field_copy(field, &error);
    assert_ok(copy && relief_erode(copy, &options, NULL, NULL, &error), error);
    return copy;
}

static relief_field *less(relief_field *field, const relief_field *other)
{
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] -= other->heights[k];
    return field;
}

static double mean_size(const relief_field *field, int first_column, int columns)
{
    double sum = 0;
    for (int y = 0; y < field->height; y++)
        for (int x = first_column; x < first_column + columns; x++)
            sum += fabsf(relief_field_row(field, y)[x]);
    return sum / field->height / columns;
}

TEST(a_seed_gives_the_same_bits_everywhere)
{
    static const uint64_t golden[][2] = {
        {0x1f091841c9dcf500U, 0x00bf5f22d98f0f1bU}, {0xf119dec0d69a2f4aU, 0x87fb53c14d827788U},
        {0x1de77f50a053ce98U, 0x9a5b9e04e49227f7U}, {0x75da4fe744a98579U, 0xd999baa7064e9fceU},
        {0x9f51af1b8039a138U, 0xf82839c10a21ed7aU}, {0x2e2961d17ca91e93U, 0x4bb4555014ba5944U},
    };
    int wrong = 0;
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        for (int k = 0; k < 2 * WORLD_JOBS; k++) {
            relief_erode_options options = options_of(method);
            options.wrap = options.uplift = k % 2;
            options.iterations = 11;
            relief_field *field = ground(400, 205, options.wrap);
            field->cell_y *= 1.25;
            relief_job job = world_job(k / 2);
            relief_error error;
            assert_ok(relief_erode(field, &options, NULL, &job, &error), error);
            if (world_hash(field) != golden[method][k % 2] && ++wrong)
                print_error("method %d, wrap %d, job %d: 0x%016" PRIx64 "\n", method, k % 2, k / 2,
                            world_hash(field));
            relief_field_destroy(field);
        }
    }
    assert_int_equal(wrong, 0);
}

/* The field spans several tiles and the iterations several passes, so this finds any seam too. */
TEST(weathering_matches_the_plain_versions)
{
    for (int k = 0; k < 6; k++) {
        relief_erode_options options = options_of((relief_erosion)(RELIEF_EROSION_THERMAL + k / 2));
        options.wrap = k % 2;
        options.iterations = 11;
        options.talus = 20;
        options.scale = 1;
        relief_field *plain = ground(600, 150, options.wrap);
        relief_field *ours = eroded(plain, options);
        assert_true(world_hash(ours) != world_hash(plain));
        relief_field *scratch[2] = {relief_field_copy(plain, NULL), relief_field_copy(plain, NULL)};
        relief_field_stats stats = relief_field_measure(plain, NULL);
        float talus = (float)relief_tangent(20);
        if (options.method == RELIEF_EROSION_THERMAL)
            plain_thermal(plain, talus, options.wrap, 11, scratch[0]->heights);
        else if (options.method == RELIEF_EROSION_OLSEN)
            plain_olsen(plain, talus * (float)plain->cell_x, options.wrap, 11, scratch[0]->heights);
        else
            plain_hydraulic(plain, (float)(stats.max - stats.min) / 100, options.wrap, 11,
                            scratch[0]->heights, scratch[1]->heights);
        /* The plain water cannot leave the map, and rounding can tip Olsen's threshold. */
        int margin = options.method == RELIEF_EROSION_HYDRAULIC && !options.wrap ? 22 : 0;
        int differing = 0;
        for (int y = margin; y < 150 - margin; y++)
            for (int x = margin; x < 600 - margin; x++)
                differing +=
                    !(fabsf(relief_field_row(ours, y)[x] - relief_field_row(plain, y)[x]) < 1e-3);
        assert_in_range(differing, 0, options.method == RELIEF_EROSION_OLSEN ? 600 : 0);
        relief_field_destroy(plain);
        relief_field_destroy(ours);
        relief_field_destroy(scratch[0]);
        relief_field_destroy(scratch[1]);
    }
}

TEST(a_droplet_matches_the_plain_version)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        relief_field *ours = ground(RELIEF_DROPLET_STRIDE, 100 + 2 * RELIEF_DROPLET_MARGIN, false);
        relief_field *plain = relief_field_copy(ours, NULL);
        uint64_t before = world_hash(plain);
        relief_droplet_batch batch = {1, 100, 100, {1, 1}, -INFINITY, seed};
        RELIEF_PICK_KERNEL(NULL, relief_droplet_batch_fall)(&batch, ours->heights);
        uint32_t hash = relief_hash_point(0, 0, seed);
        plain_droplet(plain, RELIEF_DROPLET_MARGIN + relief_hash_unit(hash) * 100,
                      RELIEF_DROPLET_MARGIN + relief_hash_unit(relief_hash(hash)) * 100);
        assert_true(world_hash(plain) != before);
        for (size_t k = 0; k < relief_field_samples(ours); k++)
            assert_near(ours->heights[k], plain->heights[k], 0.02);
        relief_field_destroy(ours);
        relief_field_destroy(plain);
    }
}

/* The waves repeat every 48 columns, and the tiles every 96. */
TEST(droplets_leave_no_seams)
{
    relief_generate_options waves = world_options(RELIEF_GENERATOR_WAVES, 384, 768);
    waves.wavelength = 480;
    waves.wrap = true;
    relief_field *field = world_make(waves);
    relief_erode_options options = options_of(RELIEF_EROSION_DROPLETS);
    options.wrap = true;
    options.scale = 1;
    relief_field *change = less(eroded(field, options), field);
    for (int border = 96; border < 384; border += 96)
        for (int x = border - 8; x < border + 8; x += 4)
            assert_near(mean_size(change, x, 4) / mean_size(change, x + 48, 4), 1, 0.1);
    relief_field_destroy(field);
    relief_field_destroy(change);
}

TEST(a_tower_settles_into_a_round_heap)
{
    relief_field *tower = world_make(world_options(RELIEF_GENERATOR_FLAT, 61, 61));
    for (int k = 0; k < 25; k++)
        relief_field_row(tower, 28 + k / 5)[28 + k % 5] = 500;
    relief_erode_options options = options_of(RELIEF_EROSION_THERMAL);
    options.talus = 35;
    options.iterations = 3000;
    relief_field *heap = eroded(tower, options);
    assert_near(relief_field_measure(heap, NULL).mean * 61 * 61, 12500, 0.5);
    for (int degrees = 0; degrees < 360; degrees += 15) {
        double east = cos(degrees * M_PI / 180);
        double north = sin(degrees * M_PI / 180);
        double fall = relief_field_height(heap, 300 + 50 * east, 300 + 50 * north) -
                      relief_field_height(heap, 300 + 100 * east, 300 + 100 * north);
        assert_near(atan(fall / 50) * 180 / M_PI, 35, 1.5);
    }
    relief_field_destroy(tower);
    relief_field_destroy(heap);
}

TEST(thermal_erosion_keeps_the_volume_and_gives_a_cliff_no_lip)
{
    relief_field *mesa = world_make(world_options(RELIEF_GENERATOR_FLAT, 600, 300));
    for (int y = 0; y < 203; y++)
        for (int x = 0; x < 301; x++)
            relief_field_row(mesa, y)[x] = 300;
    relief_erode_options options = options_of(RELIEF_EROSION_THERMAL);
    options.talus = 30;
    relief_field *after = eroded(mesa, options);
    relief_field_stats stats = relief_field_measure(after, NULL);
    assert_near(stats.mean, relief_field_measure(mesa, NULL).mean, 1e-4);
    assert_near(stats.min, 0, 0.01);
    assert_near(stats.max, 300, 0.01);
    for (int x = 1; x < 600; x++)
        assert_near(relief_field_row(after, 50)[x - 1] - relief_field_row(after, 50)[x], 3.6, 3.7);
    relief_field_destroy(mesa);
    relief_field_destroy(after);
}

TEST(olsens_rule_leaves_no_spike)
{
    relief_field *field = ground(100, 100, false);
    float *spike = &relief_field_row(field, 50)[50];
    *spike += 200;
    relief_erode_options options = options_of(RELIEF_EROSION_OLSEN);
    assert_true(relief_erode(field, &options, NULL, NULL, NULL));
    assert_near(spike[0], (spike[-1] + spike[1]) / 2, 20);
    relief_field_destroy(field);
}

TEST(defaults_change_the_ground_alike_at_any_resolution)
{
    relief_field *fields[2] = {ground(257, 257, false), ground(513, 513, false)};
    relief_field_stats had = relief_field_measure(fields[0], NULL);
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_field *changes[2] = {eroded(fields[0], options_of(method)),
                                    eroded(fields[1], options_of(method))};
        relief_field_stats stats = relief_field_measure(changes[0], NULL);
        assert_true(stats.min >= had.min && stats.max <= had.max);
        assert_true(stats.max - stats.min > 0.7 * (had.max - had.min));
        if (method == RELIEF_EROSION_NATURAL || method == RELIEF_EROSION_RIVERS)
            assert_int_equal(world_count_pits(changes[0], (float)stats.min), 0);
        double coarse = mean_size(less(changes[0], fields[0]), 0, 257);
        double fine = mean_size(less(changes[1], fields[1]), 0, 513);
        double alike = world_correlation(changes[0], changes[1]);
        require(coarse > 0.5 && fabs(fine / coarse - 1) < 0.4 && alike > 0.85,
                "method %d moves %g and %g m, with a correlation of %g", method, coarse, fine,
                alike);
        relief_field_destroy(changes[0]);
        relief_field_destroy(changes[1]);
    }
    relief_field_destroy(fields[0]);
    relief_field_destroy(fields[1]);
}

TEST(edges_wrap_only_when_asked)
{
    relief_field *tile = ground(200, 200, true);
    relief_field *ramp = relief_field_copy(tile, NULL);
    for (int k = 0; k < 200 * 200; k++)
        ramp->heights[k] = tile->heights[k] / 20 + (float)(k % 200) * 2;
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_erode_options options = options_of(method);
        relief_field *change = less(eroded(ramp, options), ramp);
        require(mean_size(change, 0, 1) < 20 && mean_size(change, 199, 1) < 20,
                "method %d moves the edges by %g and %g m", method, mean_size(change, 0, 1),
                mean_size(change, 199, 1));
        options.wrap = true;
        relief_field *wrapped = eroded(tile, options);
        assert_true(world_seam(wrapped) < 1.6);
        relief_field_destroy(change);
        relief_field_destroy(wrapped);
    }
    relief_field_destroy(tile);
    relief_field_destroy(ramp);
}

TEST(a_level_sea_stays_level)
{
    relief_field *island = world_make(world_options(RELIEF_GENERATOR_ISLAND, 300, 300));
    for (int k = 0; k < 300 * 300; k++)
        island->heights[k] = fmaxf(island->heights[k], 0) + 100;
    relief_field *after = eroded(island, relief_erode_defaults());
    int sea = 0;
    int silted = 0; /* Along the shore. */
    for (int k = 0; k < 300 * 300; k++) {
        sea += island->heights[k] == 100;
        silted += island->heights[k] == 100 && after->heights[k] > 100.5F;
    }
    for (int k = 0; k < 20 * 20; k++)
        assert_near(relief_field_row(after, k / 20)[k % 20], 100, 0);
    assert_in_range(silted, 0, sea / 6);
    assert_near(relief_field_measure(after, NULL).min, 100, 0);
    relief_field_destroy(island);
    relief_field_destroy(after);
}

TEST(no_method_cuts_under_the_sea)
{
    relief_field *field = ground(150, 130, true);
    relief_field_stats stats = relief_field_measure(field, NULL);
    field->heights[77] = NAN;
    for (int k = 0; k < 2 * (RELIEF_EROSION_RIVERS + 1); k++) {
        relief_erode_options options = options_of((relief_erosion)(k / 2));
        options.wrap = options.uplift = k % 2;
        options.scale = 40;
        float sea = (float)stats.mean;
        options.sea = sea;
        relief_field *after = relief_field_copy(field, NULL);
        relief_field *sediment = NULL;
        assert_true(after && relief_erode(after, &options, &sediment, NULL, NULL));
        int worn = 0;
        for (size_t i = 0; i < relief_field_samples(field); i++) {
            float was = field->heights[i];
            float is = after->heights[i];
            require(i == 77 ? isnan(is) : is >= fminf(was, sea), "case %d: %g became %g", k, was,
                    is);
            if (was < sea && !options.uplift)
                assert_near(sediment->heights[i], is - was, 1e-3);
            worn += is < was - 0.1F;
        }
        assert_in_range(worn, 500, 150 * 130);
        relief_field_destroy(after);
        relief_field_destroy(sediment);
    }
    relief_field_destroy(field);
}

TEST(rubble_that_falls_into_the_sea_keeps_its_volume)
{
    relief_field *field = ground(150, 130, false);
    relief_erode_options options = options_of(RELIEF_EROSION_THERMAL);
    options.sea = relief_field_measure(field, NULL).mean;
    relief_field *after = eroded(field, options);
    assert_near(relief_field_measure(after, NULL).mean, options.sea, 1e-3);
    relief_field_destroy(field);
    relief_field_destroy(after);
}

TEST(a_walled_basin_is_eroded_and_not_flooded)
{
    relief_field *arena = ground(200, 200, false);
    for (int k = 0; k < 200 * 200; k++)
        arena->heights[k] += k % 200 < 3 || k % 200 > 196 || k < 600 || k >= 197 * 200 ? 600 : 0;
    relief_field *after = eroded(arena, relief_erode_defaults());
    double sunk = relief_field_measure(arena, NULL).mean - relief_field_measure(after, NULL).mean;
    assert_near(sunk, 50, 40); /* Most of it is the wall. */
    relief_field_destroy(arena);
    relief_field_destroy(after);
}

TEST(a_count_of_zero_changes_nothing)
{
    relief_field *field = ground(200, 200, false);
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_erode_options options = options_of(method);
        options.iterations = options.droplets = 0;
        relief_field *after = eroded(field, options);
        assert_int_equal(world_hash(after), world_hash(field));
        relief_field_destroy(after);
    }
    relief_field_destroy(field);
}

TEST(uplift_keeps_the_summit)
{
    relief_field *field = ground(150, 150, false);
    relief_erode_options options = options_of(RELIEF_EROSION_RIVERS);
    relief_field *worn = eroded(field, options);
    options.uplift = true;
    relief_field *raised = relief_field_copy(field, NULL);
    relief_field *sediment = NULL;
    assert_true(relief_erode(raised, &options, &sediment, NULL, NULL));
    /* Ground that was raised is not sediment. */
    assert_true(relief_field_measure(sediment, NULL).mean < 0.5);
    relief_field_destroy(sediment);
    double top = relief_field_measure(field, NULL).max;
    assert_near(relief_field_measure(raised, NULL).max, top, 1e-3);
    assert_true(relief_field_measure(worn, NULL).max < top - 1);
    relief_field_destroy(field);
    relief_field_destroy(worn);
    relief_field_destroy(raised);
}

TEST(voids_stay_and_sediment_lies_where_the_ground_rose)
{
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_field *before = ground(220, 130, false);
        for (int k = 0; k < 400; k++)
            relief_field_row(before, 60 + k / 20)[k % 20] = NAN;
        relief_field *after = relief_field_copy(before, NULL);
        relief_field *sediment = NULL;
        relief_erode_options options = options_of(method);
        relief_error error;
        assert_ok(relief_erode(after, &options, &sediment, NULL, &error), error);
        assert_int_equal(relief_field_measure(after, NULL).voids, 400);
        assert_int_equal(relief_field_measure(sediment, NULL).voids, 400);
        assert_true(relief_field_measure(sediment, NULL).max > 0.5);
        for (size_t k = 0; k < relief_field_samples(after); k++)
            assert_false(sediment->heights[k] < fmaxf(after->heights[k] - before->heights[k], 0));
        relief_field_destroy(before);
        relief_field_destroy(after);
        relief_field_destroy(sediment);
    }
}

TEST(odd_terrains_stay_finite)
{
    static const int sizes[][2] = {{2, 2}, {2, 200}, {200, 2}, {3, 3}, {31, 17}};
    static const double reliefs[] = {0, 1e-30, 100, 1e11};
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        for (int k = 0; k < 5 * 4 * 2; k++) {
            relief_field *field =
                test_hills(sizes[k % 5][0], sizes[k % 5][1], 1, reliefs[k / 5 % 4], 3);
            relief_erode_options options = options_of(method);
            options.wrap = options.uplift = k >= 20;
            options.iterations = 10;
            relief_field *after = eroded(field, options);
            relief_field_stats stats = relief_field_measure(after, NULL);
            require(stats.voids == 0 && stats.min >= -1e-3 * reliefs[k / 5 % 4] &&
                        stats.max <= 1.001 * reliefs[k / 5 % 4],
                    "method %d, case %d: %g to %g", method, k, stats.min, stats.max);
            relief_field_destroy(field);
            relief_field_destroy(after);
        }
    }
}

TEST(nonsense_is_refused_by_name)
{
    relief_field *field = ground(20, 20, false);
    static const char *const names[] = {"talus", "talus", "scale", "sea", "method"};
    relief_erode_options options[5];
    for (int k = 0; k < 5; k++)
        options[k] = relief_erode_defaults();
    options[0].talus = 0;
    options[1].talus = 91;
    options[2].scale = -1;
    options[3].sea = INFINITY;
    options[4].method = (relief_erosion)6;
    for (int k = 0; k < 5; k++) {
        relief_error error;
        assert_false(relief_erode(field, &options[k], NULL, NULL, &error));
        assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
        assert_memory_equal(error.message + strlen("`"), names[k], strlen(names[k]));
    }
    field->heights[9] = -3.4e38F;
    relief_error error;
    assert_false(relief_erode(field, NULL, NULL, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
    relief_field vast = {.width = 50000, .height = 50000, .cell_x = 1, .cell_y = 1};
    assert_false(relief_erode(&vast, NULL, NULL, NULL, &error));
    assert_contains(error.message, "50000x50000");
    relief_field_destroy(field);
}

TEST(every_report_of_progress_can_cancel)
{
    for (relief_erosion method = 0; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_erode_options options = options_of(method);
        options.scale = 100;
        options.iterations = 10;
        world_listener whole = {0};
        for (int at = 0; at == 0 || at <= whole.calls; at += whole.calls / 6 + 1) {
            relief_field *field = ground(65, 65, false);
            relief_field *sediment = NULL;
            world_listener listener = {.cancel_at = at};
            relief_job job = world_listening_job(at ? &listener : &whole);
            relief_error error = {0};
            assert_int_equal(relief_erode(field, &options, &sediment, &job, &error), at == 0);
            assert_int_equal(error.status, at ? RELIEF_ERROR_CANCELED : RELIEF_OK);
            relief_field_destroy(field);
            relief_field_destroy(sediment);
        }
        assert_near(whole.done, 1, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_gives_the_same_bits_everywhere),
        cmocka_unit_test(weathering_matches_the_plain_versions),
        cmocka_unit_test(a_droplet_matches_the_plain_version),
        cmocka_unit_test(droplets_leave_no_seams),
        cmocka_unit_test(a_tower_settles_into_a_round_heap),
        cmocka_unit_test(thermal_erosion_keeps_the_volume_and_gives_a_cliff_no_lip),
        cmocka_unit_test(olsens_rule_leaves_no_spike),
        cmocka_unit_test(defaults_change_the_ground_alike_at_any_resolution),
        cmocka_unit_test(edges_wrap_only_when_asked),
        cmocka_unit_test(a_level_sea_stays_level),
        cmocka_unit_test(no_method_cuts_under_the_sea),
        cmocka_unit_test(rubble_that_falls_into_the_sea_keeps_its_volume),
        cmocka_unit_test(a_walled_basin_is_eroded_and_not_flooded),
        cmocka_unit_test(a_count_of_zero_changes_nothing),
        cmocka_unit_test(uplift_keeps_the_summit),
        cmocka_unit_test(voids_stay_and_sediment_lies_where_the_ground_rose),
        cmocka_unit_test(odd_terrains_stay_finite),
        cmocka_unit_test(nonsense_is_refused_by_name),
        cmocka_unit_test(every_report_of_progress_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
