/* Baked maps: shape, light and voids. */
#include "pixels.h"
#include "support/testing.h"

static relief_image *bake(const relief_field *field, relief_map map, const relief_look *look,
                          relief_pixel_type type)
{
    relief_error error;
    relief_bake_options options = relief_bake_defaults();
    options.type = type;
    relief_image *image = relief_bake(field, map, look, &options, NULL, &error);
    assert_ok(image, error);
    return image;
}

static relief_field *plane(int width, int height, double east, double north)
{
    relief_field *field = relief_field_create(width, height, 2, 3, NULL);
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            relief_field_row(field, j)[i] = (float)(east * 2 * i + north * 3 * j);
    return field;
}

TEST(a_plane_has_one_slope_and_normal_up_to_its_edges)
{
    static const int sizes[][2] = {{2, 2}, {3, 70}, {1025, 3}, {1026, 2}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        relief_field *field = plane(sizes[s][0], sizes[s][1], 0.75, -1);
        relief_image *slope = bake(field, RELIEF_MAP_SLOPE, NULL, RELIEF_PIXEL_F32);
        relief_image *normal = bake(field, RELIEF_MAP_NORMAL, NULL, RELIEF_PIXEL_F32);
        relief_image *shade = bake(field, RELIEF_MAP_HILLSHADE, NULL, RELIEF_PIXEL_U8);
        relief_vec3 up = relief_vec3_unit((relief_vec3){-0.75, 1, 1});
        double facing = relief_vec3_dot(up, relief_vec3_from_angles(315, 45));
        for (int j = 0; j < field->height; j++) {
            for (int i = 0; i < field->width; i++) {
                assert_near(value_at(slope, i, j, 0), relief_degrees(atan(1.25)), 0.002);
                assert_near(2 * value_at(normal, i, j, 0) - 1, up.x, 1e-4);
                assert_near(2 * value_at(normal, i, j, 1) - 1, up.y, 1e-4);
                assert_near(2 * value_at(normal, i, j, 2) - 1, up.z, 1e-4);
                assert_near(value_at(shade, i, j, 0), 1 + 254 * facing, 0.51);
            }
        }
        relief_image_destroy(slope);
        relief_image_destroy(normal);
        relief_image_destroy(shade);
        relief_field_destroy(field);
    }
}

TEST(shadows_agree_with_rays_from_every_side)
{
    relief_field *field = test_hills(300, 270, 4, 250, 3);
    field->cell_y = 5;
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    relief_look look = relief_look_defaults();
    for (int azimuth = 0; azimuth < 360; azimuth += 27) {
        look.sun[0] = azimuth;
        look.sun[1] = 14;
        relief_image *shadow = bake(field, RELIEF_MAP_SHADOW, &look, RELIEF_PIXEL_U8);
        int wrong = 0;
        int shaded = 0;
        int total = 0;
        for (int j = 0; j < field->height; j += 7) {
            for (int i = 0; i < field->width; i += 7, total++) {
                relief_vec3 at = {i * field->cell_x, j * field->cell_y,
                                  relief_field_row(field, j)[i] + 0.5};
                bool hidden = relief_ray_cast(pyramid, at, relief_vec3_from_angles(azimuth, 14),
                                              INFINITY, NULL);
                shaded += hidden;
                wrong += hidden != (value_at(shadow, i, j, 0) < 128);
            }
        }
        require(shaded > total / 8 && wrong < total / 20,
                "from %d degrees, of %d points %d are shaded and %d wrong", azimuth, total, shaded,
                wrong);
        relief_image_destroy(shadow);
    }
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

TEST(level_ground_is_all_lit_by_day_and_all_dark_by_night)
{
    relief_field *field = plane(530, 300, 0, 0);
    relief_look look = relief_look_defaults();
    static const double suns[][2] = {{0, 90}, {45, 1}, {100, 30}, {200, 30}, {270, 60}, {10, -5}};
    for (size_t s = 0; s < sizeof suns / sizeof *suns; s++) {
        memcpy(look.sun, suns[s], sizeof look.sun);
        relief_image *shadow = bake(field, RELIEF_MAP_SHADOW, &look, RELIEF_PIXEL_U8);
        for (size_t k = 0; k < relief_field_samples(field); k++)
            assert_int_equal(((uint8_t *)shadow->pixels)[k], suns[s][1] > 0 ? 255 : 0);
        relief_image_destroy(shadow);
    }
    relief_image *open = bake(field, RELIEF_MAP_OCCLUSION, NULL, RELIEF_PIXEL_U8);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        assert_int_equal(((uint8_t *)open->pixels)[k], 255);
    relief_image_destroy(open);
    relief_field_destroy(field);
}

TEST(the_floor_of_a_crater_sees_the_sky_above_its_rim)
{
    relief_field *field = plane(121, 81, 0, 0);
    for (int degrees = 15; degrees <= 60; degrees += 15) {
        for (int j = 0; j < field->height; j++) {
            for (int i = 0; i < field->width; i++) {
                double out = hypot(2 * (i - 60), 3 * (j - 40));
                relief_field_row(field, j)[i] =
                    (float)(relief_clamp(2 * out - 100, 0, 100) * tan(relief_radians(degrees)));
            }
        }
        relief_image *open = bake(field, RELIEF_MAP_OCCLUSION, NULL, RELIEF_PIXEL_F32);
        assert_near(value_at(open, 60, 40, 0), 1 - sin(relief_radians(degrees)), 0.04);
        relief_image_destroy(open);
    }
    relief_field_destroy(field);
}

TEST(every_map_keeps_voids_and_only_them)
{
    relief_field *field = test_hills(40, 30, 5, 60, 1);
    relief_field_row(field, 7)[11] = NAN;
    for (relief_map map = RELIEF_MAP_COLOR; map <= RELIEF_MAP_WALKABLE; map++) {
        relief_image *bytes = bake(field, map, NULL, RELIEF_PIXEL_U8);
        relief_image *floats = bake(field, map, NULL, RELIEF_PIXEL_F32);
        assert_int_equal(bytes->channels % 2, 0);
        for (int k = 0; k < 40 * 30; k++) {
            bool missing = isnan(field->heights[k]);
            assert_near(value_at(bytes, k % 40, k / 40, bytes->channels - 1), missing ? 0 : 255, 0);
            if (floats->type == RELIEF_PIXEL_F32)
                assert_int_equal(isnan(value_at(floats, k % 40, k / 40, 0)) != 0, missing);
        }
        relief_image_destroy(bytes);
        relief_image_destroy(floats);
    }
    relief_field_destroy(field);
}

TEST(a_resized_map_covers_the_same_ground)
{
    relief_field *field = plane(41, 21, 1, 0);
    field->place = (relief_place){1000, 2000, 2, 3, .crs = NULL};
    relief_bake_options options = {.size = {101, 0}, .type = RELIEF_PIXEL_F32};
    relief_image *slope = relief_bake(field, RELIEF_MAP_SLOPE, NULL, &options, NULL, NULL);
    assert_int_equal(slope->width, 101);
    assert_near(slope->place.x + 100 * slope->place.step_x, 1080, 1e-9);
    assert_near(slope->place.y + (slope->height - 1) * slope->place.step_y, 2060, 1e-9);
    assert_near(value_at(slope, 50, 20, 0), 45, 0.1);
    relief_image_destroy(slope);

    relief_error error;
    options.size[0] = 1;
    assert_null(relief_bake(field, RELIEF_MAP_SLOPE, NULL, &options, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    relief_field_destroy(field);
}

TEST(no_map_depends_on_threads_or_instructions)
{
    relief_field *field = test_hills(290, 140, 1, 200, 5);
    relief_look look = relief_look_defaults();
    look.water = 70;
    for (relief_map map = RELIEF_MAP_COLOR; map <= RELIEF_MAP_SHADOW; map++) {
        uint64_t hashes[3];
        for (int k = 0; k < 3; k++) {
            relief_job job = {.threads = 1 + 2 * k, .max_isa = (relief_isa)k};
            relief_image *image = relief_bake(field, map, &look, NULL, &job, NULL);
            hashes[k] =
                test_hash(image->pixels, relief_image_stride(image) * (size_t)image->height);
            require(hashes[k] == hashes[0], "map %d differs with instruction set %d", map, k);
            relief_image_destroy(image);
        }
    }
    relief_field_destroy(field);
}

static bool cancel(void *listener, const char *stage, double done)
{
    (void)listener, (void)stage, (void)done;
    return false;
}

TEST(every_map_can_be_canceled)
{
    relief_field *field = test_hills(70, 70, 1, 20, 5);
    relief_job job = {.threads = 1, .progress = cancel};
    relief_error error;
    for (relief_map map = RELIEF_MAP_COLOR; map <= RELIEF_MAP_WALKABLE; map++) {
        assert_null(relief_bake(field, map, NULL, NULL, &job, &error));
        assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
    }
    assert_null(relief_bake_splat(field, 4, NULL, NULL, &job, &error));
    assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_one_slope_and_normal_up_to_its_edges),
        cmocka_unit_test(shadows_agree_with_rays_from_every_side),
        cmocka_unit_test(level_ground_is_all_lit_by_day_and_all_dark_by_night),
        cmocka_unit_test(the_floor_of_a_crater_sees_the_sky_above_its_rim),
        cmocka_unit_test(every_map_keeps_voids_and_only_them),
        cmocka_unit_test(a_resized_map_covers_the_same_ground),
        cmocka_unit_test(no_map_depends_on_threads_or_instructions),
        cmocka_unit_test(every_map_can_be_canceled),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
