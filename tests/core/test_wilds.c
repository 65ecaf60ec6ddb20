#include "base/random.h"
#include "base/scalar.h"
#include "worlds.h"

#include <inttypes.h>

static relief_generate_options wilds(uint64_t seed, int side, double cell)
{
    relief_generate_options options = world_options(RELIEF_GENERATOR_WILDS, side, side);
    options.seed = seed;
    options.cell[0] = options.cell[1] = cell;
    return options;
}

/* Released seeds keep their heights: never take a hash from a later relief. */
TEST(seeds_keep_their_bits_on_any_machine)
{
    static const struct {
        uint64_t seed;
        double cell;
        int offset[2];
        uint64_t hash;
    } worlds[] = {
        {1, NAN, {0, 0}, 0x7e2ec5a106d8e084U},
        {2, 0.25, {9000, 7000}, 0x5a8a9f3b15deb0c2U},
        {3, 300, {-75, -75}, 0x52d3ddaff03ec91fU},
        {UINT64_MAX, 40000, {-75, 3}, 0x38d5135eabcedaa9U},
        {7, 10, {100000000, -100000000}, 0x7a49ab1aeb3ef496U},
    };
    int wrong = 0;
    for (int k = 0; k < (int)(sizeof worlds / sizeof *worlds) * WORLD_JOBS; k++) {
        int which = k / WORLD_JOBS;
        relief_generate_options options = wilds(worlds[which].seed, 150, worlds[which].cell);
        memcpy(options.offset, worlds[which].offset, sizeof options.offset);
        relief_job job = world_job(k % WORLD_JOBS);
        relief_error error;
        relief_field *field = relief_generate(&options, &job, &error);
        assert_ok(field, error);
        if (world_hash(field) != worlds[which].hash && ++wrong)
            print_error("world %d, job %d: 0x%016" PRIx64 "\n", which, k % WORLD_JOBS,
                        world_hash(field));
        relief_field_destroy(field);
    }
    assert_int_equal(wrong, 0);
}

static int draw(uint64_t *random, int count)
{
    return (int)(relief_random_next(random) % (uint64_t)count);
}

/* Points share their rivers in another way in each rectangle, and a lone one shares none. */
TEST(a_sample_is_the_same_in_any_rectangle)
{
    enum { LONGEST = 100, POINTS = 40 };
    uint64_t random = 1;
    relief_generate_options options = wilds(5, 0, 10);
    options.cell[1] = 17;
    relief_endless *world = relief_endless_create(&options, NULL, NULL);
    relief_terrain_source source = relief_endless_source(world);
    for (int trial = 0; trial < 80; trial++) {
        int level = trial % 20;
        int reach = RELIEF_ENDLESS_REACH >> level;
        relief_rect rect = {0};
        rect.column = draw(&random, 2 * reach) - reach;
        rect.row = draw(&random, 2 * reach) - reach;
        rect.width = 1 + draw(&random, LONGEST);
        rect.height = 1 + draw(&random, LONGEST);
        float heights[LONGEST * LONGEST];
        assert_true(source.read(source.context, level, rect, heights, NULL));
        for (int k = 0; k < POINTS; k++) {
            int at = draw(&random, rect.width * rect.height);
            relief_rect point = {(rect.column + at % rect.width) * (1 << level),
                                 (rect.row + at / rect.width) * (1 << level), 1, 1};
            float alone = NAN;
            assert_true(source.read(source.context, 0, point, &alone, NULL));
            require(alone == heights[at], "trial %d: %g, not %g", trial, heights[at], alone);
        }
    }
    relief_endless_destroy(world);
}

TEST(every_seed_starts_on_gentle_land_with_a_range_and_a_coast)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        relief_field *near = world_make(wilds(seed, 2, 10));
        relief_field_stats start = relief_field_measure(near, NULL);
        require(start.min > 5 && start.max < 600 && start.max - start.min < 5,
                "seed %d starts at %g to %g m", (int)seed, start.min, start.max);
        relief_field *square = world_make(wilds(seed, 65, 640));
        relief_field_stats view = relief_field_measure(square, NULL);
        require(view.min < 0 && view.max > 1800, "seed %d has %g to %g m", (int)seed, view.min,
                view.max);
        relief_field_destroy(near);
        relief_field_destroy(square);
    }
}

/* A reach that left the window too soon would leave a step, and lost precision terraces. The walls
 * of gorges rise by up to 7 in 1. */
TEST(the_ground_has_no_steps_near_or_far)
{
    enum { LENGTH = 50000 };
    for (int k = 0; k < 4; k++) {
        relief_generate_options options = wilds(3, 2, 1);
        options.size[k % 2] = LENGTH;
        options.offset[0] = options.offset[1] = k < 2 ? 0 : RELIEF_ENDLESS_REACH - LENGTH;
        relief_field *strip = world_make(options);
        size_t ahead = k % 2 ? 2 : 1;
        float steepest = 0;
        int level = 0;
        for (size_t at = 0; at < (LENGTH - 1) * ahead; at += ahead) {
            float step = fabsf(strip->heights[at + ahead] - strip->heights[at]);
            steepest = relief_maxf(steepest, step);
            level += step == 0;
        }
        require(steepest < 10 && level < 250, "strip %d: a step of %g m, %d level", k, steepest,
                level);
        relief_field_destroy(strip);
    }
}

/* If ridges favored the borders of the finest lattice's cells, hills would look woven. */
TEST(slopes_favor_no_place_in_the_lattice)
{
    enum { PERIOD = 10, SIDE = 60 * PERIOD + 1 };
    relief_field *field = world_make(wilds(2, SIDE, 200));
    for (int ahead = 1; ahead <= SIDE; ahead += SIDE - 1) {
        double rises[PERIOD] = {0};
        double all = 0;
        for (int at = 0; at + ahead < SIDE * SIDE; at++) {
            int along = at / ahead % SIDE;
            double rise = along < SIDE - 1 ? field->heights[at + ahead] - field->heights[at] : 0;
            rises[along % PERIOD] += rise;
            all += fabs(rise);
        }
        for (int k = 0; k < PERIOD / 2; k++) {
            double bias = (rises[k] - rises[k + PERIOD / 2]) / (2 * all / PERIOD);
            require(fabs(bias) < 0.025, "a bias of %.3f, %d tenths into a cell", bias, k);
        }
    }
    relief_field_destroy(field);
}

/* SRTM of the Himalaya has 4.1 pits in 1000 samples, at 90 m. */
TEST(the_land_drains)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        relief_field *field = world_make(wilds(seed, 400, 100));
        int pits = world_count_pits(field, 0);
        require(pits < 400 * 400 * 4 / 1000, "seed %d has %d pits", (int)seed, pits);
        relief_field_destroy(field);
    }
}

TEST(heights_keep_to_the_range_and_the_shore_to_its_place)
{
    static const double ranges[][3] = {{-1000, 7000, 0}, {-5, 20, 0}, {100, 900, 200}};
    relief_generate_options options = wilds(4, 120, 20000);
    relief_field *usual = world_make(options);
    for (int k = 0; k < 3; k++) {
        memcpy(options.range, ranges[k], sizeof options.range);
        relief_field *field = world_make(options);
        for (size_t at = 0; at < relief_field_samples(field); at++) {
            float height = field->heights[at];
            assert_true(height > ranges[k][0] && height < ranges[k][1]);
            assert_true((height - ranges[k][2]) * usual->heights[at] >= 0);
        }
        assert_true(k > 0 || world_hash(field) == world_hash(usual));
        relief_field_destroy(field);
    }
    relief_field_destroy(usual);
}

TEST(the_wavelength_scales_the_world_and_the_cell_only_its_detail)
{
    relief_field *usual = world_make(wilds(6, 129, 80));
    relief_generate_options options = wilds(6, 129, 20);
    options.wavelength = 128000;
    relief_field *small = world_make(options);
    for (size_t at = 0; at < relief_field_samples(small); at++)
        assert_near(4 * small->heights[at], usual->heights[at], 0);
    relief_field *fine = world_make(wilds(6, 513, 20));
    assert_true(world_correlation(usual, fine) > 0.999);
    relief_field_destroy(usual);
    relief_field_destroy(small);
    relief_field_destroy(fine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_keep_their_bits_on_any_machine),
        cmocka_unit_test(a_sample_is_the_same_in_any_rectangle),
        cmocka_unit_test(every_seed_starts_on_gentle_land_with_a_range_and_a_coast),
        cmocka_unit_test(the_ground_has_no_steps_near_or_far),
        cmocka_unit_test(slopes_favor_no_place_in_the_lattice),
        cmocka_unit_test(the_land_drains),
        cmocka_unit_test(heights_keep_to_the_range_and_the_shore_to_its_place),
        cmocka_unit_test(the_wavelength_scales_the_world_and_the_cell_only_its_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
