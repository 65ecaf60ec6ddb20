#include "studio.h"
#include "support/pixel_error.h"

#include "base/random.h"

enum { STRAYS = 5 };
#define RASTER_SLACK 0.25

static relief_view view_from(const relief_field *field, double x, double y, double above,
                             double azimuth, double altitude)
{
    relief_vec3 eye = {x, y, relief_field_height(field, x, y) + above};
    relief_camera camera = {eye, relief_vec3_add(eye, relief_vec3_from_angles(azimuth, altitude)),
                            60, false};
    return relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
}

static relief_look plain_on_white(void)
{
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.haze = 0;
    look.background = (relief_background){RELIEF_BACKGROUND_COLOR, {1, 1, 1}};
    return look;
}

static pixel_error measure(studio *set, const relief_view *view, const relief_draw_options *options)
{
    relief_image *depth = NULL;
    relief_image_destroy(studio_capture(set, view, options, &depth));
    pixel_error found =
        pixel_error_measure(relief_lod_pyramid(set->lod), view, depth->pixels, STRAYS);
    relief_image_destroy(depth);
    return found;
}

TEST(the_drawn_picture_holds_the_bound_from_metres_to_hundreds_of_kilometres)
{
    uint64_t seed = 3;
    relief_look look = plain_on_white();
    for (int k = 0; k < 3; k++) {
        double cell = (double[]){0.01, 3, 1000}[k];
        studio set = studio_open(test_hills(300, 211, cell, 25 * cell, (uint32_t)k), &look);
        for (int shot = 0; shot < 3; shot++) {
            relief_view view = view_from(set.field, relief_random_between(&seed, 10, 60) * cell,
                                         relief_random_between(&seed, 10, 60) * cell,
                                         (double[]){fmin(1.7, cell), 6 * cell, 90 * cell}[shot], 50,
                                         -5 - 20 * shot);
            relief_draw_options options = relief_draw_defaults();
            options.quality = shot == k ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
            pixel_error found = measure(&set, &view, &options);
            require(found.cover > 0.2 &&
                        fmax(found.worst, found.buried) < (shot == k ? 1 : 2) + RASTER_SLACK,
                    "cell %g, shot %d: %g px off, %g px under, cover %g", cell, shot, found.worst,
                    found.buried, found.cover);
        }
        studio_close(&set);
    }
}

/* A float steps by 8 mm there, which at 1.7 m would be most of a pixel. */
TEST(nothing_jitters_100_km_from_the_origin)
{
    relief_field *field = test_hills(3, 3, 60000, 1, 1);
    for (int k = 0; k < 9; k++)
        field->heights[k] = (float)(k % 3) * 18000;
    relief_look look = plain_on_white();
    studio set = studio_open(field, &look);
    relief_draw_options options = relief_draw_defaults();
    for (int step = 0; step < 5; step++) {
        relief_view view = view_from(field, 100000 + 0.003 * step, 100000, 1.7, 90, -30);
        assert_true(measure(&set, &view, &options).worst < RASTER_SLACK);
    }
    studio_close(&set);
}

TEST(a_picture_drawn_in_tiles_has_no_seams)
{
    relief_look look = plain_on_white();
    studio set = studio_open(test_hills(200, 200, 5, 150, 4), &look);
    relief_camera camera = relief_camera_overview(
        relief_lod_pyramid(set.lod), &(relief_overview){170, 50, 60, true, 1.7, .water = NAN});
    relief_view whole = relief_camera_view(&camera, 3840, 2400);
    relief_draw_options options = relief_draw_defaults();
    relief_view wide = relief_view_crop(&whole, 0, 1150, 2100, 60);
    relief_view across_the_seam = relief_view_crop(&wide, 1800, 0, 300, 60);
    relief_image *depths[2];
    relief_image_destroy(studio_capture(&set, &wide, &options, &depths[0]));
    relief_image_destroy(studio_capture(&set, &across_the_seam, &options, &depths[1]));
    for (int row = 0; row < 60; row++) {
        const float *tiled = (float *)relief_image_row(depths[0], row) + 1800;
        const float *single = relief_image_row(depths[1], row);
        for (int k = 0; k < 300; k++)
            assert_near(tiled[k] / single[k], 1, 1e-4);
    }
    relief_image_destroy(depths[0]);
    relief_image_destroy(depths[1]);
    studio_close(&set);
}

static int count_dark(studio *set, const relief_view *view, const relief_draw_options *options)
{
    relief_image *picture = studio_capture(set, view, options, NULL);
    int dark = 0;
    for (int k = 0; k < view->width * view->height; k++)
        dark += ((uint8_t *)picture->pixels)[4 * k + 1] < 128;
    relief_image_destroy(picture);
    return dark;
}

TEST(the_wireframe_answers_its_switches)
{
    relief_look look = plain_on_white();
    studio set = studio_open(test_hills(65, 65, 1, 30, 2), &look);
    relief_camera camera = relief_camera_overview(
        relief_lod_pyramid(set.lod), &(relief_overview){160, 15, 60, false, 1.78, .water = NAN});
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.wireframe = true;
    options.lod.method = RELIEF_LOD_GRID;
    options.lod.grid = 10;
    int hidden_removed = count_dark(&set, &view, &options);
    options.lod.cull_hidden = false;
    int see_through = count_dark(&set, &view, &options);
    options.diagonals = false;
    int quads = count_dark(&set, &view, &options);
    options.axes = true;
    assert_true(hidden_removed > 500 && see_through > 1.05 * hidden_removed &&
                quads < 0.8 * see_through);
    assert_true(count_dark(&set, &view, &options) > quads + 20);
    studio_close(&set);
}

/* With a `detail_view`, all of the background is drawn. */
TEST(the_background_is_left_out_only_behind_the_ground)
{
    uint64_t seed = 8;
    relief_look look = relief_look_defaults();
    studio set = studio_open(test_hills(65, 49, 10, 60, 2), &look);
    for (int shot = 0; shot < 30; shot++) {
        look.water = (double[]){NAN, 25, 70}[shot / 10];
        relief_error error;
        assert_ok(relief_renderer_set_look(set.renderer, &look, &error), error);
        relief_camera camera = {.eye = {relief_random_between(&seed, -200, 840), 0, 0}, .fov = 60};
        camera.eye.y = relief_random_between(&seed, -200, 680);
        camera.eye.z = relief_random_between(&seed, 20, 300);
        camera.look = (relief_vec3){relief_random_between(&seed, 0, 640), 240, 30};
        relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
        double roll = shot % 2 ? relief_random_between(&seed, -3, 3) : 0;
        relief_vec3 right = view.right;
        view.right = relief_vec3_along(relief_vec3_scale(right, cos(roll)), view.up, sin(roll));
        view.up = relief_vec3_along(relief_vec3_scale(view.up, cos(roll)), right, -sin(roll));

        relief_draw_options options = relief_draw_defaults();
        options.quality = RELIEF_QUALITY_FAST;
        relief_image *sparing = studio_capture(&set, &view, &options, NULL);
        options.detail_view = &view;
        relief_image *whole = studio_capture(&set, &view, &options, NULL);
        int changes = studio_count_changes(sparing, whole, 2);
        require(changes == 0, "shot %d: %d pixels differ", shot, changes);
        relief_image_destroy(sparing);
        relief_image_destroy(whole);
    }
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drawn_picture_holds_the_bound_from_metres_to_hundreds_of_kilometres),
        cmocka_unit_test(nothing_jitters_100_km_from_the_origin),
        cmocka_unit_test(a_picture_drawn_in_tiles_has_no_seams),
        cmocka_unit_test(the_wireframe_answers_its_switches),
        cmocka_unit_test(the_background_is_left_out_only_behind_the_ground),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
