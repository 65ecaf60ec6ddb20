#include "worlds.h"

#include "base/random.h"
#include "erode/drainage.h"

/* White noise in `levels` steps: pits everywhere, and with few levels, ties and flats too. */
static relief_field *rubble(int width, int height, uint32_t levels)
{
    relief_field *field = relief_field_create(width, height, 2, 3, NULL);
    require(field, "no memory");
    for (uint32_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)(relief_hash(k + levels) % levels);
    return field;
}

static void assert_routed(const relief_drainage *drainage)
{
    size_t samples = relief_field_samples(drainage->field);
    bool *passed = calloc(samples, sizeof *passed);
    require(passed, "no memory");
    size_t count = 0;
    double drained = 0;
    for (int band = 0; band <= drainage->band_count; band++) {
        relief_basin_run run =
            band < drainage->band_count ? drainage->bands[band] : drainage->trunk;
        for (size_t k = 0; k < run.count; k++, count++) {
            uint32_t sample = run.samples[k];
            uint32_t next = relief_drainage_next(drainage, sample);
            require(next < samples && !passed[next] && !passed[sample], "%u is out of order",
                    sample);
            assert_int_not_equal(drainage->courses[sample], RELIEF_PIT);
            passed[sample] = true;
            drained += next == sample ? drainage->areas[sample] : 0;
        }
    }
    assert_int_equal(count, samples);
    assert_near(drained, (double)samples, 0);
    free(passed);
}

TEST(all_rain_reaches_an_outlet_in_order)
{
    static const int sizes[][2] = {{2, 2}, {2, 9000}, {9000, 2}, {9000, 17}, {300, 257}};
    static const uint32_t levels[] = {1, 3, 100000};
    for (int k = 0; k < 5 * 3 * 4; k++) {
        relief_field *field = rubble(sizes[k % 5][0], sizes[k % 5][1], levels[k / 5 % 3]);
        relief_error error;
        relief_drainage *drainage =
            relief_drainage_create(field, k / 15 % 2, k < 30 ? NAN : -1, NULL, &error);
        assert_ok(drainage && relief_drainage_route(drainage, 1, &error), error);
        assert_routed(drainage);
        relief_drainage_destroy(drainage);
        relief_field_destroy(field);
    }
}

/* Planchon and Darboux's way: flood everything, then let it run off until nothing changes. */
static relief_field *flooded(const relief_field *field)
{
    relief_field *water = relief_field_copy(field, NULL);
    int width = field->width;
    for (int y = 1; y < field->height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            relief_field_row(water, y)[x] = INFINITY;
    for (bool falling = true; falling;) {
        falling = false;
        for (int at = width; at < width * (field->height - 1); at++) {
            for (int k = 0; k < 9 && at % width > 0 && at % width < width - 1; k++) {
                float level =
                    fmaxf(water->heights[at + (k / 3 - 1) * width + k % 3 - 1], field->heights[at]);
                falling |= level < water->heights[at];
                water->heights[at] = fminf(level, water->heights[at]);
            }
        }
    }
    return water;
}

TEST(lakes_fill_to_their_lowest_pass)
{
    relief_field *field = rubble(300, 130, 1000);
    relief_field *expected = flooded(field);
    relief_rivers_options options = relief_rivers_defaults();
    options.erodibility = 0;
    options.silting = INFINITY;
    options.sea = -1;
    relief_error error;
    assert_ok(relief_rivers_run(field, &options, NULL, &error), error);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        assert_near(field->heights[k], expected->heights[k], 0.5);
    assert_int_equal(world_count_pits(field, -1), 0);
    relief_field_destroy(field);
    relief_field_destroy(expected);
}

/* In balance, uplift = erodibility × sqrt(area) × slope. Rows this far apart drain each alone. */
TEST(rivers_reach_the_profile_of_the_stream_power_law)
{
    relief_field *field = relief_field_create(50, 4, 10, 1000, NULL);
    require(field, "no memory");
    float uplift[200];
    for (int k = 0; k < 200; k++) {
        field->heights[k] = (float)(k % 50);
        uplift[k] = 20;
    }
    relief_rivers_options options = relief_rivers_defaults();
    options.steps = 200;
    options.uplift = uplift;
    options.erodibility = 0.1;
    relief_error error;
    assert_ok(relief_rivers_run(field, &options, NULL, &error), error);
    for (int x = 1; x < 50; x++)
        assert_near((field->heights[50 + x] - field->heights[50 + x - 1]) / 10,
                    20 / (0.1 * sqrt((50 - x) * 1e4)), 1e-4);
    options.creep = 2;
    assert_false(relief_rivers_run(field, &options, NULL, &error));
    assert_contains(error.message, "creep");
    field->heights[7] = NAN;
    assert_false(relief_rivers_run(field, NULL, NULL, &error));
    assert_contains(error.message, "voids");
    relief_field_destroy(field);
}

/* Plain steepest descent would send every stream due east here, 15 degrees off. */
TEST(streams_follow_the_slope_and_not_the_grid)
{
    relief_field *field = relief_field_create(200, 200, 1, 1, NULL);
    require(field, "no memory");
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 200; x++)
            relief_field_row(field, y)[x] = (float)(-x * cos(M_PI / 12) - y * sin(M_PI / 12));
    relief_error error;
    relief_drainage *drainage = relief_drainage_create(field, false, NAN, NULL, &error);
    assert_ok(drainage && relief_drainage_route(drainage, 1, &error), error);
    double east = 0;
    double north = 0;
    for (int k = 0; k < 200 * 200; k++) {
        east += drainage->courses[k] < RELIEF_PIT ? relief_heading_x(drainage->courses[k]) : 0;
        north += drainage->courses[k] < RELIEF_PIT ? relief_heading_y(drainage->courses[k]) : 0;
    }
    assert_near(atan2(north, east) * 180 / M_PI, 15, 5);
    relief_drainage_destroy(drainage);
    relief_field_destroy(field);
}

TEST(the_flow_map_shows_a_valley_and_keeps_voids)
{
    relief_field *field = relief_field_create(65, 64, 1, 1, NULL);
    require(field, "no memory");
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 65; x++)
            relief_field_row(field, y)[x] = (float)(100 * abs(x - 32) + y);
    relief_field_row(field, 63)[0] = NAN;
    relief_error error;
    relief_field *flow = relief_flow_map(field, false, NULL, &error);
    assert_ok(flow, error);
    assert_near(relief_field_row(flow, 0)[32], 1, 0.03);
    assert_near(relief_field_row(flow, 32)[32], pow(log(65 * 32) / log(65 * 64), 2), 0.03);
    assert_near(relief_field_row(flow, 20)[64], 0, 0);
    assert_int_equal(relief_field_measure(flow, NULL).voids, 1);
    relief_field_destroy(field);
    relief_field_destroy(flow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_rain_reaches_an_outlet_in_order),
        cmocka_unit_test(lakes_fill_to_their_lowest_pass),
        cmocka_unit_test(rivers_reach_the_profile_of_the_stream_power_law),
        cmocka_unit_test(streams_follow_the_slope_and_not_the_grid),
        cmocka_unit_test(the_flow_map_shows_a_valley_and_keeps_voids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
