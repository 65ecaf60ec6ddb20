/* A field that a host has filled in wrongly is refused, before its heights are touched. */
#include "support/testing.h"

static double level(void *context, double x, double y)
{
    (void)context, (void)x, (void)y;
    return 0;
}

#define assert_refused(call)                                                                       \
    do {                                                                                           \
        error = (relief_error){0};                                                                 \
        require(!(call) && error.status == status, "%s took %dx%d: %s", #call, field.width,        \
                field.height, error.message);                                                      \
    } while (0)

static void expect_refusals(relief_field field, relief_status status)
{
    relief_error error;
    relief_scores scores;
    relief_erode_options thermal = relief_erode_defaults();
    thermal.method = RELIEF_EROSION_THERMAL;
    assert_refused(relief_field_copy(&field, &error));
    assert_refused(relief_pyramid_create(&field, NULL, &error));
    assert_refused(relief_generate_from(&field, level, NULL, NULL, &error));
    assert_refused(relief_erode(&field, NULL, NULL, NULL, &error));
    assert_refused(relief_erode(&field, &thermal, NULL, NULL, &error));
    assert_refused(relief_rivers_run(&field, NULL, NULL, &error));
    assert_refused(relief_flow_map(&field, false, NULL, &error));
    assert_refused(relief_score(&field, false, &scores, NULL, &error));
    size_t count = 0;
    relief_look look = relief_look_defaults();
    relief_camera start = {{0, 0, 9}, {1, 1, 0}, 60, false};
    assert_refused(relief_bake(&field, RELIEF_MAP_HILLSHADE, NULL, NULL, NULL, &error));
    assert_refused(relief_bake_splat(&field, 4, NULL, NULL, NULL, &error));
    assert_refused(relief_crowd_create(&field, NULL, NULL, NULL, &error));
    assert_refused(relief_ground_create(&field, &look, NULL, &error));
    assert_refused(relief_lod_create(&field, NULL, &error));
    assert_refused(relief_mesh_create(&field, NULL, NULL, &error));
    assert_refused(relief_camera_path_orbit(&start, 1, &field, &error));
    assert_refused(relief_camera_path_tour(&start, &field, &error));
    assert_refused(relief_field_fill_voids(&field, &count, NULL, &error));
    assert_refused(relief_field_count_spikes(&field, NULL, &count, NULL, &error));
    assert_refused(relief_field_despike(&field, NULL, &count, NULL, &error));
    assert_refused(relief_field_smooth_steps(&field, 1, NULL, &error));
    assert_refused(relief_field_crop(&field, 0, 0, 2, 2, &error));
    assert_refused(relief_field_resample(&field, 5, 5, NULL, &error));
    assert_refused(relief_walkable_map(&field, false, NULL, &error));
}

static relief_field field_of(int width, int height, double cell)
{
    return (relief_field){.width = width, .height = height, .cell_x = cell, .cell_y = 1};
}

TEST(too_few_samples_are_refused)
{
    for (int side = -1; side < 2; side++) {
        expect_refusals(field_of(side, 9, 1), RELIEF_ERROR_ARGUMENT);
        expect_refusals(field_of(9, side, 1), RELIEF_ERROR_ARGUMENT);
    }
}

TEST(too_many_samples_are_refused)
{
    expect_refusals(field_of(RELIEF_MAX_SIDE + 1, 2, 1), RELIEF_ERROR_LIMIT);
}

TEST(a_cell_with_no_size_is_refused)
{
    expect_refusals(field_of(9, 9, 0), RELIEF_ERROR_ARGUMENT);
    expect_refusals(field_of(9, 9, NAN), RELIEF_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_few_samples_are_refused),
        cmocka_unit_test(too_many_samples_are_refused),
        cmocka_unit_test(a_cell_with_no_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
