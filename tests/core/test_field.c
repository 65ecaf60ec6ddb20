#include "support/testing.h"

TEST(cells_alternate_their_diagonal)
{
    float heights[] = {0, 0, 0, 0, 8, 0}; /* One raised sample, in the middle of the north edge. */
    relief_field field = {.width = 3, .height = 2, .cell_x = 2, .cell_y = 4, .heights = heights};
    assert_near(relief_field_height(&field, 1, 2), 4, 1e-12);
    assert_near(relief_field_height(&field, 3, 2), 4, 1e-12);
    assert_near(relief_field_height(&field, 0.5, 3), 2, 1e-12);
    assert_near(relief_field_height(&field, 1.5, 1), 2, 1e-12);
    assert_near(relief_field_height(&field, 2.5, 1), 2, 1e-12);
    assert_near(relief_field_height(&field, 3.5, 3), 2, 1e-12);
    relief_vec3 normal = relief_field_normal(&field, 0.5, 3);
    assert_near(normal.x / normal.z, -4, 1e-12);
    assert_near(normal.y, 0, 1e-12);
}

TEST(edges_are_on_the_map_and_holes_are_not)
{
    relief_field *field = test_hills(7, 5, 0.1, 10, 1);
    assert_near(relief_field_height(field, 6 * 0.1, 4 * 0.1), field->heights[34], 1e-9);
    assert_true(isnan(relief_field_height(field, -0.001, 0)));
    assert_true(isnan(relief_field_height(field, NAN, 0)));
    relief_field_row(field, 1)[0] = NAN;
    assert_true(isnan(relief_field_height(field, 0.09, 0.01)));
    assert_true(isnan(relief_field_normal(field, 0.09, 0.01).z));
    assert_false(isnan(relief_field_height(field, 0.11, 0.01)));
    relief_field_destroy(field);
}

TEST(statistics_pass_over_voids_alike_on_every_path)
{
    relief_field *field = test_hills(701, 333, 1, 100, 2);
    field->heights[5] = field->heights[200000] = NAN;
    double sum = 0;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        sum += isnan(field->heights[k]) ? 0 : field->heights[k];
    relief_field_stats stats = relief_field_measure(field, NULL);
    assert_int_equal(stats.voids, 2);
    assert_near(stats.min, 0, 1e-4);
    assert_near(stats.max, 100, 1e-4);
    assert_near(stats.mean, sum / (701 * 333 - 2), 1e-9);
    relief_job plain = {.threads = 1, .max_isa = RELIEF_ISA_BASELINE};
    assert_near(relief_field_measure(field, &plain).mean, stats.mean, 0);
    relief_field_destroy(field);
}

TEST(sizes_outside_the_limits_are_refused)
{
    relief_error error;
    assert_null(relief_field_create(1, 5, 1, 1, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    assert_null(relief_field_create(RELIEF_MAX_SIDE + 1, 5, 1, 1, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
    assert_null(relief_field_create(5, 5, 0, 1, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
}

TEST(the_rim_of_a_hole_and_a_lone_sample_have_their_heights)
{
    relief_field *field = relief_field_create(7, 7, 0.1, 0.3, NULL);
    for (int k = 0; k < 49; k++)
        field->heights[k] = (float)k;
    /* One void at (1, 1), and a ring of them around (4, 4). */
    field->heights[8] = NAN;
    for (int k = 0; k < 9; k++)
        if (k != 4)
            relief_field_row(field, 3 + k / 3)[3 + k % 3] = NAN;
    for (int j = 0; j < 7; j++) {
        for (int i = 0; i < 7; i++) {
            relief_vec3 point = {i * 0.1, j * 0.3, -1};
            relief_vec3 normal = {0};
            bool valid = !isnan(relief_field_row(field, j)[i]);
            assert_int_equal(relief_field_drop(field, RELIEF_Z_UP, &point, &normal), valid);
            assert_near(point.z, valid ? 7 * j + i : -1, 1e-6);
            assert_int_equal(normal.z > 0, valid);
        }
    }
    assert_near(relief_field_height(field, 0.2, 0.15), 5.5, 1e-6);
    assert_near(relief_field_height(field, 0.35, 0.6), 17.5, 1e-6);
    assert_true(isnan(relief_field_height(field, 0.199, 0.15)));
    assert_true(isnan(relief_field_height(field, 0.35, 0.601)));
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_alternate_their_diagonal),
        cmocka_unit_test(edges_are_on_the_map_and_holes_are_not),
        cmocka_unit_test(statistics_pass_over_voids_alike_on_every_path),
        cmocka_unit_test(sizes_outside_the_limits_are_refused),
        cmocka_unit_test(the_rim_of_a_hole_and_a_lone_sample_have_their_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
