/* What the shaders make of a look. */
#include "studio.h"

static const uint8_t *pixel(const relief_image *image, int column, int row)
{
    return (const uint8_t *)relief_image_row(image, row) + (size_t)column * 4;
}

static relief_image *shoot(studio *set, const relief_look *look, relief_camera camera,
                           relief_quality quality)
{
    relief_error error;
    assert_ok(relief_renderer_set_look(set->renderer, look, &error), error);
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = quality;
    return studio_capture(set, &view, &options, NULL);
}

/* Ground of 320 by 180 metres fills this camera's picture, a pixel to a metre. */
static const relief_camera overhead = {{160, 90, 90}, {160, 90, 0}, 90, true};

TEST(the_picture_from_above_is_the_baked_map)
{
    studio set = studio_open(test_hills(STUDIO_WIDTH + 1, STUDIO_HEIGHT + 1, 1, 40, 3), NULL);
    relief_look look = relief_look_defaults();
    look.haze = 0;
    relief_camera camera = overhead; /* With the pixels' centers on samples. */
    camera.eye.x = camera.look.x = 160.5;
    camera.eye.y = camera.look.y = 89.5;
    relief_image *drawn = shoot(&set, &look, camera, RELIEF_QUALITY_FAST);
    relief_image *baked = relief_bake(set.field, RELIEF_MAP_COLOR, &look, NULL, NULL, NULL);
    for (int row = 0; row < STUDIO_HEIGHT - 1; row++)
        for (int column = 0; column < STUDIO_WIDTH - 1; column++)
            for (int c = 0; c < 3; c++)
                assert_near(pixel(drawn, column, row)[c],
                            ((uint8_t *)relief_image_row(baked, row + 1))[3 * column + 3 + c], 6);
    relief_image_destroy(drawn);
    relief_image_destroy(baked);
    studio_close(&set);
}

TEST(a_decal_lies_alike_with_and_without_tiles)
{
    studio set = studio_open(test_hills(STUDIO_WIDTH + 1, STUDIO_HEIGHT + 1, 1, 5, 3), NULL);
    uint8_t texels[] = {250, 0, 0, 0, 250, 0, 0, 0, 250, 250, 250, 0, 30, 30, 30, 0, 200, 200};
    relief_look look = relief_look_defaults();
    look.texture = &(relief_image){3, 2, 3, RELIEF_PIXEL_U8, texels, .place = {.crs = NULL}};
    look.texture_mode = RELIEF_TEXTURE_DECAL;
    look.texture_repeat = 2.5;
    look.haze = 0;
    for (look.texture_wrap = 0; look.texture_wrap <= RELIEF_WRAP_MIRROR; look.texture_wrap++) {
        look.water = NAN;
        relief_image *direct = shoot(&set, &look, overhead, RELIEF_QUALITY_FAST);
        look.water = -1000; /* Any water at all is painted. */
        relief_image *painted = shoot(&set, &look, overhead, RELIEF_QUALITY_FAST);
        assert_near(pixel(direct, 21, 17)[0], 250, 6);
        assert_int_equal(studio_count_changes(direct, painted, 6), 0);
        relief_image_destroy(direct);
        relief_image_destroy(painted);
    }
    studio_close(&set);
}

/* The lowest and highest red in the middle of a row. */
static void measure_row(const relief_image *image, int row, int range[2])
{
    range[0] = 255;
    range[1] = 0;
    for (int column = STUDIO_WIDTH / 2 - 20; column < STUDIO_WIDTH / 2 + 20; column++) {
        range[0] = (int)fmin(range[0], pixel(image, column, row)[0]);
        range[1] = (int)fmax(range[1], pixel(image, column, row)[0]);
    }
}

TEST(a_grazing_decal_keeps_stripes_along_the_view_and_blends_those_across_it)
{
    enum { SIDE = 16 };
    studio set = studio_open(test_hills(65, 65, 8, 0, 3), NULL);
    relief_look look = relief_look_defaults();
    look.texture_mode = RELIEF_TEXTURE_DECAL;
    look.texture_repeat = 128; /* A dark stripe and a light one take 4 m. */
    look.haze = 0;
    /* In the middle row, a pixel covers about 0.6 m by 9 m. */
    relief_camera camera = {{256, 100, 6}, {256, 190, 0}, 60, false};
    for (int along = 0; along < 2; along++) {
        uint8_t texels[SIDE * SIDE];
        for (int k = 0; k < SIDE * SIDE; k++)
            texels[k] = (along ? k % SIDE : k / SIDE) < SIDE / 2 ? 0 : 255;
        relief_image stripes = {SIDE, SIDE, 1, RELIEF_PIXEL_U8, texels, .place = {.crs = NULL}};
        look.texture = &stripes;
        look.image_revision++;
        relief_image *drawn = shoot(&set, &look, camera, RELIEF_QUALITY_HIGH);
        int range[2];
        measure_row(drawn, STUDIO_HEIGHT / 2, range);
        require(along ? range[0] < 50 && range[1] > 205 : range[0] > 108 && range[1] < 148,
                "the row runs from %d to %d", range[0], range[1]);
        relief_image_destroy(drawn);
    }
    studio_close(&set);
}

TEST(the_shore_does_not_move_with_the_mesh_from_20_km)
{
    relief_look look = relief_look_defaults();
    look.water = 10;
    studio set = studio_open(test_hills(257, 257, 60, 20, 9), &look);
    relief_camera camera = {{7680, -8000, 12000}, {7680, 7680, 10}, 12, false};
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    relief_image *coarse = studio_capture(&set, &view, &options, NULL);
    options.lod.method = RELIEF_LOD_FULL;
    relief_image *fine = studio_capture(&set, &view, &options, NULL);
    int wet = 0;
    for (int k = 0; k < STUDIO_WIDTH * STUDIO_HEIGHT; k++)
        wet += pixel(fine, k, 0)[2] > pixel(fine, k, 0)[0] + 20;
    assert_in_range(wet, STUDIO_WIDTH * STUDIO_HEIGHT / 10, STUDIO_WIDTH * STUDIO_HEIGHT * 9 / 10);
    assert_in_range(studio_count_changes(coarse, fine, 30), 0, STUDIO_WIDTH * STUDIO_HEIGHT / 100);
    relief_image_destroy(coarse);
    relief_image_destroy(fine);
    studio_close(&set);
}

TEST(sides_are_solid_down_to_below_the_lowest_ground)
{
    studio set = studio_open(test_hills(65, 65, 10, 150, 4), NULL);
    relief_look look = relief_look_defaults();
    look.background.kind = RELIEF_BACKGROUND_TRANSPARENT;
    relief_camera camera = {{320, -250, 0}, {320, 0, 0}, 60, false};
    relief_image *image = shoot(&set, &look, camera, RELIEF_QUALITY_FAST);
    for (int column = 0; column < STUDIO_WIDTH; column++) {
        int row = 0;
        while (row < STUDIO_HEIGHT / 2 && pixel(image, column, row)[3] == 0)
            row++;
        for (; row <= STUDIO_HEIGHT / 2; row++)
            assert_int_equal(pixel(image, column, row)[3], 255);
    }
    assert_int_equal(pixel(image, 160, STUDIO_HEIGHT - 1)[3], 0);
    relief_image_destroy(image);
    studio_close(&set);
}

TEST(haze_grows_with_distance_under_a_blue_sky)
{
    relief_field *plain = test_hills(33, 33, 1000, 1, 4);
    studio set = studio_open(plain, NULL);
    relief_look look = relief_look_defaults();
    look.layers[look.layer_count++] = relief_layer_defaults("coal");
    look.layers[0].color = (relief_color){0, 0, 0};
    relief_camera camera = {{16000, 0, 300}, {16000, 1000, 300}, 60, false};
    for (int quality = RELIEF_QUALITY_FAST; quality <= RELIEF_QUALITY_HIGH; quality++) {
        relief_image *image = shoot(&set, &look, camera, quality);
        assert_true(pixel(image, 160, 179)[2] < 50 && pixel(image, 160, 93)[2] > 110);
        for (int row = 94; row < STUDIO_HEIGHT; row++)
            assert_true(pixel(image, 160, row)[2] <= pixel(image, 160, row - 1)[2]);
        for (int k = 0; k < STUDIO_WIDTH * 90; k++)
            assert_true(pixel(image, k, 0)[2] >= pixel(image, k, 0)[0] &&
                        pixel(image, k, 0)[2] > 150);
        relief_image_destroy(image);
    }
    look.haze = 0;
    relief_image *clear = shoot(&set, &look, camera, RELIEF_QUALITY_FAST);
    assert_int_equal(pixel(clear, 160, 93)[2], 0);
    relief_image_destroy(clear);
    studio_close(&set);
}

TEST(a_changed_look_and_scale_leave_nothing_of_the_old)
{
    relief_look look = relief_look_defaults();
    relief_camera camera = {{100, 50, 330}, {400, 400, 60}, 60, false};
    studio used = studio_open(test_hills(65, 65, 10, 75, 4), NULL);
    relief_image_destroy(shoot(&used, &look, camera, RELIEF_QUALITY_FAST));
    relief_renderer_exaggerate(used.renderer, 2);
    look.colors = RELIEF_COLORS_BANDS;
    relief_image_destroy(shoot(&used, &look, camera, RELIEF_QUALITY_FAST));
    look = relief_look_defaults();
    look.water = 70;
    look.sun[0] = look.sun[1] = 20;
    relief_image *changed = shoot(&used, &look, camera, RELIEF_QUALITY_FAST);

    studio fresh = studio_open(relief_field_copy(used.field, NULL), NULL);
    relief_image *expected = shoot(&fresh, &look, camera, RELIEF_QUALITY_FAST);
    /* Where a tile lies in the atlas decides how the filter rounds. */
    assert_int_equal(studio_count_changes(changed, expected, 1), 0);
    relief_image_destroy(changed);
    relief_image_destroy(expected);
    studio_close(&used);
    studio_close(&fresh);
}

TEST(an_image_that_is_edited_in_place_shows_at_the_next_revision)
{
    studio set = studio_open(test_hills(33, 19, 10, 5, 3), NULL);
    uint8_t texel[3] = {0};
    relief_image image = {1, 1, 3, RELIEF_PIXEL_U8, .pixels = texel};
    relief_look look = relief_look_defaults();
    look.texture = &image;
    look.texture_mode = RELIEF_TEXTURE_DECAL;
    look.haze = 0;
    for (int k = 0; k < 4; k++) {
        look.water = k < 2 ? NAN : -1000; /* Without tiles, and with them. */
        texel[0] = (uint8_t)(60 * k + 50);
        look.image_revision++;
        relief_image *picture = shoot(&set, &look, overhead, RELIEF_QUALITY_FAST);
        assert_near(pixel(picture, 100, 100)[0], texel[0], 4);
        relief_image_destroy(picture);
    }
    studio_close(&set);
}

TEST(missing_land_shows_no_water_and_has_sides_as_a_border_has)
{
    relief_look look = relief_look_defaults();
    look.water = 30;
    look.exaggeration = 0.5;
    look.haze = 0;
    look.colors = RELIEF_COLORS_PLAIN;
    look.background.kind = RELIEF_BACKGROUND_TRANSPARENT;
    relief_field *holed = test_hills(33, 65, 10, 40, 3);
    relief_field *cropped = relief_field_crop(holed, 0, 0, 17, 65, NULL);
    for (int k = 0; k < 16 * 65; k++)
        relief_field_row(holed, k / 16)[17 + k % 16] = NAN;
    relief_image *pictures[2];
    for (int k = 0; k < 2; k++) {
        studio set = studio_open(k ? holed : cropped, NULL);
        relief_camera camera = {{300, 300, 60}, {160, 320, 0}, 60, false};
        pictures[k] = shoot(&set, &look, camera, RELIEF_QUALITY_FAST);
        studio_close(&set);
    }
    assert_int_equal(pixel(pictures[1], 160, 170)[3], 0);
    assert_int_equal(pixel(pictures[1], 160, 90)[3], 255);
    assert_in_range(studio_count_changes(pictures[0], pictures[1], 40), 0, 300);
    relief_image_destroy(pictures[0]);
    relief_image_destroy(pictures[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_from_above_is_the_baked_map),
        cmocka_unit_test(a_decal_lies_alike_with_and_without_tiles),
        cmocka_unit_test(a_grazing_decal_keeps_stripes_along_the_view_and_blends_those_across_it),
        cmocka_unit_test(the_shore_does_not_move_with_the_mesh_from_20_km),
        cmocka_unit_test(sides_are_solid_down_to_below_the_lowest_ground),
        cmocka_unit_test(haze_grows_with_distance_under_a_blue_sky),
        cmocka_unit_test(a_changed_look_and_scale_leave_nothing_of_the_old),

        cmocka_unit_test(an_image_that_is_edited_in_place_shows_at_the_next_revision),
        cmocka_unit_test(missing_land_shows_no_water_and_has_sides_as_a_border_has),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
