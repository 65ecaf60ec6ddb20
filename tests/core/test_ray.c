#include "support/testing.h"

#include "base/random.h"

/* The first change of side found by marching in small steps, or INFINITY. */
static double march(const relief_field *field, relief_vec3 origin, relief_vec3 direction,
                    double step)
{
    double before = NAN;
    for (int k = 0; k * step < 400; k++) {
        relief_vec3 point = relief_vec3_along(origin, direction, k * step);
        double gap = point.z - relief_field_height(field, point.x, point.y);
        if (gap * before < 0)
            return k * step;
        before = gap;
    }
    return INFINITY;
}

TEST(rays_meet_the_surface_where_marching_does)
{
    uint64_t seed = 5;
    int hits = 0;
    for (uint32_t terrain = 0; terrain < 12; terrain++) {
        relief_field *field = test_hills((int)relief_random_between(&seed, 2, 90),
                                         (int)relief_random_between(&seed, 2, 90), 2, 30, terrain);
        field->cell_y = 1.5;
        relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
        for (int k = 0; k < 150; k++) {
            relief_vec3 origin = {relief_random_between(&seed, -20, 20 + 2 * field->width),
                                  relief_random_between(&seed, -20, 20 + 1.5 * field->height),
                                  relief_random_between(&seed, -5, 50)};
            relief_vec3 direction =
                relief_vec3_from_angles(k % 3 ? relief_random_between(&seed, 0, 360) : 45 * k,
                                        k % 5 ? relief_random_between(&seed, -50, 10) : 0);
            relief_hit hit = {.distance = INFINITY};
            if (relief_ray_cast(pyramid, origin, direction, INFINITY, &hit)) {
                relief_vec3 inside = {relief_clamp(hit.point.x, 0, relief_field_extent_x(field)),
                                      relief_clamp(hit.point.y, 0, relief_field_extent_y(field)),
                                      0};
                assert_near(hit.point.z, relief_field_height(field, inside.x, inside.y), 1e-6);
                assert_false(
                    relief_ray_cast(pyramid, origin, direction, hit.distance - 1e-3, NULL));
                hits++;
            }
            assert_true(hit.distance <= march(field, origin, direction, 0.1) + 1e-9);
        }
        relief_pyramid_destroy(pyramid);
        relief_field_destroy(field);
    }
    assert_true(hits > 150);
}

TEST(vertical_rays_meet_every_sample_and_pass_through_holes)
{
    relief_field *field = test_hills(20, 17, 3, 30, 1);
    relief_field_row(field, 8)[8] = NAN;
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    relief_vec3 down = {0, 0, -2};
    for (int i = 0; i < 20; i++) {
        relief_hit hit;
        assert_true(relief_ray_cast(pyramid, (relief_vec3){3 * i, 48, 100}, down, INFINITY, &hit));
        assert_near(hit.distance, (100 - relief_field_row(field, 16)[i]) / 2.0, 1e-5);
        assert_near(hit.normal.x, relief_field_normal(field, 3 * i, 48).x, 1e-9);
    }
    assert_false(relief_ray_cast(pyramid, (relief_vec3){25, 25, 100}, down, INFINITY, NULL));
    assert_false(relief_ray_cast(pyramid, (relief_vec3){1, 1, 9}, (relief_vec3){0}, 9, NULL));
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

TEST(y_up_queries_write_north_as_minus_z)
{
    float heights[] = {0, 0, 5, 5}; /* Rising to the north. */
    relief_field field = {.width = 2, .height = 2, .cell_x = 10, .cell_y = 10, .heights = heights};
    relief_vec3 point = {3, 99, -4};
    relief_vec3 normal;
    assert_true(relief_field_drop(&field, RELIEF_Y_UP, &point, &normal));
    assert_near(point.y, 2, 1e-12);
    assert_near(normal.z / normal.y, 0.5, 1e-12);
    assert_false(relief_field_drop(&field, RELIEF_Y_UP, &(relief_vec3){3, 99, 4}, NULL));

    relief_pyramid *pyramid = relief_pyramid_create(&field, NULL, NULL);
    relief_hit hit;
    assert_true(relief_ray_cast_in(pyramid, RELIEF_Y_UP, (relief_vec3){3, 2, 6},
                                   (relief_vec3){0, 0, -1}, INFINITY, &hit));
    assert_near(hit.point.z, -4, 1e-9);
    assert_near(hit.normal.z, normal.z, 1e-12);
    relief_pyramid_destroy(pyramid);

    relief_camera camera =
        relief_camera_from_axes(&(relief_camera){{1, 2, 3}, {1, 2, -7}, 90, false}, RELIEF_Y_UP);
    relief_view view = relief_camera_view(&camera, 200, 100);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Y_UP, 1, 3, matrices[0], matrices[1]);
    const float expected[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -2, -3, 1},
                                   {0.5F, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0}};
    for (int k = 0; k < 32; k++)
        assert_near(matrices[k / 16][k % 16], expected[k / 16][k % 16], 1e-6);
}

TEST(bounds_hold_every_sample_of_a_rectangle)
{
    uint64_t seed = 9;
    relief_field *field = test_hills(530, 77, 1, 30, 1);
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    assert_near(relief_pyramid_span(pyramid).high, 30, 1e-4);
    for (int k = 0; k < 200; k++) {
        int west = (int)relief_random_between(&seed, 0, 530);
        int east = (int)relief_random_between(&seed, west, 530);
        int row = (int)relief_random_between(&seed, 0, 77);
        relief_span span = relief_pyramid_bounds(pyramid, west, row, east, row);
        for (int i = west; i <= east; i++)
            assert_true(relief_field_row(field, row)[i] >= span.low &&
                        relief_field_row(field, row)[i] <= span.high);
    }
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

TEST(the_overview_fills_the_picture_with_the_whole_terrain)
{
    relief_field *field = test_hills(120, 70, 10, 200, 1);
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    for (int k = 0; k < 20; k++) {
        relief_camera camera = relief_camera_overview(
            pyramid, &(relief_overview){47 * k, 90 - 4 * k, 60, k % 2, 2, .water = NAN});
        relief_view view = relief_camera_view(&camera, 200, 100);
        double reach = 0;
        for (int j = 0; j < 70; j++) {
            for (int i = 0; i < 120; i++) {
                relief_vec3 at = relief_view_project(
                    &view, (relief_vec3){10 * i, 10 * j, relief_field_row(field, j)[i]});
                reach = fmax(reach, fmax(fabs(at.x - 100) / 100, fabs(at.y - 50) / 50));
            }
        }
        assert_near(reach, 0.88, 0.12);
    }
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_the_surface_where_marching_does),
        cmocka_unit_test(vertical_rays_meet_every_sample_and_pass_through_holes),
        cmocka_unit_test(y_up_queries_write_north_as_minus_z),
        cmocka_unit_test(bounds_hold_every_sample_of_a_rectangle),
        cmocka_unit_test(the_overview_fills_the_picture_with_the_whole_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
