#include "support/testing.h"

#include <stdio.h>

enum { COUNT = 60 };

static relief_clip *walker;

static int make_walker(void **state)
{
    (void)state;
    walker = relief_clip_walker(NULL, NULL, NULL);
    return walker ? 0 : -1;
}

static int destroy_walker(void **state)
{
    (void)state;
    relief_clip_destroy(walker);
    return 0;
}

/* A plain at 1 m, 128 m a side, with a round pond at (64, 64) and a steep cone at (90, 64). */
static relief_field *park(void)
{
    relief_field *field = relief_field_create(129, 129, 1, 1, NULL);
    require(field, "no memory");
    for (int j = 0; j < 129; j++)
        for (int i = 0; i < 129; i++)
            relief_field_row(field, j)[i] = (float)(fmin(1, (hypot(i - 64, j - 64) - 12) / 4) +
                                                    fmax(0, 1.5 * (8 - hypot(i - 90, j - 64))));
    return field;
}

static relief_crowd *plan(const relief_field *field, const relief_crowd_options *options,
                          const relief_job *job)
{
    relief_error error;
    relief_crowd *crowd = relief_crowd_create(field, walker, options, job, &error);
    assert_ok(crowd, error);
    return crowd;
}

static void check_footing(const relief_field *field, const relief_placement *at)
{
    assert_near(at->feet.z, relief_field_height(field, at->feet.x, at->feet.y), 0);
    assert_true(at->feet.z > 0);
    assert_true(at->feet.z < 1.8); /* At most a step onto the cone's foot. */
    assert_near(hypot(at->facing[0], at->facing[1]), 1, 1e-9);
}

TEST(wanderers_keep_dry_face_their_way_and_stride_as_far_as_they_go)
{
    relief_field *field = park();
    relief_crowd_options options = relief_crowd_defaults();
    options.count = COUNT;
    options.water = 0;
    options.range = 30;
    options.speed = 2;
    options.height = 1.5;
    relief_crowd *crowd = plan(field, &options, NULL);
    relief_placement now[COUNT];
    relief_placement next[COUNT];
    double pace = relief_clip_pace(walker, 1.5);
    double walked = 0;
    enum { STEPS = 3000 };
    const double tick = 0.04;
    relief_crowd_place(crowd, 0, next);
    for (int step = 1; step <= STEPS; step++) {
        memcpy(now, next, sizeof now);
        relief_crowd_place(crowd, step * tick, next);
        for (int k = 0; k < COUNT; k++) {
            check_footing(field, &next[k]);
            double east = next[k].feet.x - now[k].feet.x;
            double north = next[k].feet.y - now[k].feet.y;
            double moved = hypot(east, north);
            assert_true(moved <= 2 * tick + 1e-9);
            assert_near((next[k].seconds - now[k].seconds) * pace, moved, 0.25 * 2 * tick);
            if (moved > 0.95 * 2 * tick)
                assert_true(east * now[k].facing[0] + north * now[k].facing[1] > 0.9 * moved);
            walked += moved;
        }
    }
    assert_near(walked / (COUNT * STEPS * tick), 1.85, 0.15);
    relief_crowd_destroy(crowd);
    relief_field_destroy(field);
}

static uint64_t hash_crowd(const relief_field *field, uint64_t seed, int threads, double seconds)
{
    relief_crowd_options options = relief_crowd_defaults();
    options.count = 200;
    options.seed = seed;
    options.speed = 1.25;
    relief_crowd *crowd = plan(field, &options, &(relief_job){.threads = threads});
    static relief_placement placements[200];
    relief_crowd_place(crowd, 1234, placements);
    relief_crowd_place(crowd, seconds, placements);
    relief_crowd_destroy(crowd);
    relief_vec3 feet[200];
    for (int k = 0; k < 200; k++)
        feet[k] = placements[k].feet;
    return test_hash(feet, sizeof feet);
}

TEST(a_seed_and_a_time_give_the_same_crowd_everywhere)
{
    float heights[4] = {0, 1, 2, 4};
    relief_field field = {.width = 2, .height = 2, .cell_x = 64, .cell_y = 64, .heights = heights};
    assert_int_equal(hash_crowd(&field, 7, 1, 1e6), 0x6b16dad5d3608aa6);
    assert_int_equal(hash_crowd(&field, 7, 3, 1e6), 0x6b16dad5d3608aa6);
    assert_int_not_equal(hash_crowd(&field, 8, 1, 1e6), hash_crowd(&field, 7, 1, 1e6));
}

TEST(a_route_is_followed_around_water_and_steep_ground)
{
    relief_field *field = park();
    relief_crowd_options options = relief_crowd_defaults();
    options.route = (const double[]){40, 64, 110, 64};
    options.waypoint_count = 2;
    options.water = 0;
    relief_crowd *crowd = plan(field, &options, NULL);
    double nearest[2] = {INFINITY, INFINITY};
    relief_placement at;
    relief_crowd_place(crowd, 0, &at);
    for (int step = 1; step < 3000; step++) {
        relief_placement before = at;
        relief_crowd_place(crowd, step * 0.05, &at);
        check_footing(field, &at);
        assert_true(at.facing[0] * before.facing[0] + at.facing[1] * before.facing[1] > 0.9);
        for (size_t k = 0; k < 2; k++)
            nearest[k] = fmin(nearest[k], hypot(at.feet.x - options.route[2 * k], at.feet.y - 64));
    }
    assert_near(nearest[0], 0, 0.5);
    assert_near(nearest[1], 0, 0.5);
    relief_crowd_destroy(crowd);

    relief_error error;
    options.route = (const double[]){40, 64, 500, 64};
    assert_null(relief_crowd_create(field, walker, &options, NULL, &error));
    assert_contains(error.message, "500,64");
    relief_field_destroy(field);
}

static void keep_note(void *listener, const char *text)
{
    snprintf(listener, 200, "%s", text);
}

TEST(hopeless_ground_gets_a_note)
{
    float heights[4] = {0, 100, 0, 100};
    relief_field field = {
        .width = 2, .height = 2, .cell_x = 100, .cell_y = 100, .heights = heights};
    char note[200] = "";
    relief_job job = {.note = keep_note, .listener = note};
    relief_crowd_options options = relief_crowd_defaults();
    relief_crowd *crowd = plan(&field, &options, &job);
    assert_int_equal(relief_crowd_count(crowd), 1);
    assert_contains(note, "gentler than 35");
    relief_crowd_destroy(crowd);
    options.water = 200;
    crowd = plan(&field, &options, &job);
    assert_int_equal(relief_crowd_count(crowd), 0);
    assert_contains(note, "no dry ground");
    relief_crowd_destroy(crowd);
}

TEST(a_steered_character_turns_strides_and_settles)
{
    relief_field *field = park();
    relief_placement at = {.feet = {10, 10, 1}, .facing = {0, 1}, .height = 1.8, .rest = 1};
    for (int step = 1; step <= 60; step++)
        at = relief_placement_move(&at, walker, field, relief_vec3_make(10 + step / 30.0, 10, 1),
                                   1.0 / 60);
    assert_near(at.facing[0], 1, 1e-3);
    assert_near(at.seconds * relief_clip_pace(walker, 1.8), 2, 1e-9);
    assert_near(at.rest, 0, 0);
    at = relief_placement_move(&at, walker, field, at.feet, 1);
    assert_near(at.rest, 1, 0);
    assert_near(at.facing[0], 1, 1e-3);
    relief_field_destroy(field);
}

TEST(the_following_camera_rises_over_a_hill)
{
    relief_field *field = park();
    relief_placement at = {.feet = {100, 64, 1}, .height = 1.8};
    relief_camera east = {.look = {1, 0, 0}, .fov = 50};
    relief_camera west = {.look = {-1, 0, 0}, .fov = 50};
    relief_camera open = relief_camera_follow(&west, &at, field, 12);
    assert_near(open.eye.x, 112, 1e-9);
    assert_near(open.eye.z, open.look.z, 1e-9);
    relief_camera blocked = relief_camera_follow(&east, &at, field, 12);
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    assert_false(
        relief_ray_cast(pyramid, blocked.eye, relief_vec3_sub(blocked.look, blocked.eye), 1, NULL));
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wanderers_keep_dry_face_their_way_and_stride_as_far_as_they_go),
        cmocka_unit_test(a_seed_and_a_time_give_the_same_crowd_everywhere),
        cmocka_unit_test(a_route_is_followed_around_water_and_steep_ground),
        cmocka_unit_test(hopeless_ground_gets_a_note),
        cmocka_unit_test(a_steered_character_turns_strides_and_settles),
        cmocka_unit_test(the_following_camera_rises_over_a_hill),
    };
    return cmocka_run_group_tests(tests, make_walker, destroy_walker);
}
