/* The earth's curve, the horizon that it makes, and land that fades into the distance. */
#include "ways.h"

enum { WIDTH = 96, HEIGHT = 160, SAMPLES = 201, MIDDLE = WIDTH / 2 };

#define CURVATURE (0.87 / 2 / 6371000)

/* At height 0, with cells of so many metres. */
static relief_field *plain(double cell)
{
    return test_hills(SAMPLES, SAMPLES, cell, 0, 1);
}

/* From over the middle of such a plain, to the north. */
static relief_view look_north(double cell, double height, double pitch, double fov)
{
    relief_vec3 eye = {cell * (SAMPLES - 1) / 2, cell * (SAMPLES - 1) / 2, height};
    relief_camera camera = {eye, relief_vec3_along(eye, relief_vec3_from_angles(0, pitch), 1000),
                            fov, false};
    return relief_camera_view(&camera, WIDTH, HEIGHT);
}

static float depth_at(const relief_image *depth, int x, int y)
{
    return ((const float *)relief_image_row(depth, y))[x];
}

static int red_at(const relief_image *color, int row)
{
    return ((const uint8_t *)relief_image_row(color, row))[(size_t)4 * MIDDLE];
}

static int skyline(const relief_image *depth)
{
    int row = 0;
    while (row < HEIGHT && depth_at(depth, MIDDLE, row) == 0)
        row++;
    return row;
}

static int count_skyline(studio *set, const relief_view *view, const relief_draw_options *options)
{
    relief_image *depth = NULL;
    relief_image_destroy(studio_capture(set, view, options, &depth));
    int row = skyline(depth);
    relief_image_destroy(depth);
    return row;
}

/* The most that a channel changes from two rows above the skyline to the first row under it. */
static int skyline_contrast(studio *set, const relief_view *view,
                            const relief_draw_options *options)
{
    relief_image *depth = NULL;
    relief_image *color = studio_capture(set, view, options, &depth);
    int row = skyline(depth);
    assert_in_range(row, 2, HEIGHT - 1);
    const uint8_t *above = relief_image_row(color, row - 2);
    const uint8_t *below = relief_image_row(color, row);
    int most = 0;
    for (int k = 4 * MIDDLE; k < 4 * MIDDLE + 3; k++)
        most = abs(above[k] - below[k]) > most ? abs(above[k] - below[k]) : most;
    relief_image_destroy(color);
    relief_image_destroy(depth);
    return most;
}

static void assert_row(int row, const relief_view *view, double slope, double slack)
{
    double expected =
        relief_view_project(view, relief_vec3_add(view->eye, (relief_vec3){0, 1, slope})).y;
    require(fabs(row - expected) <= slack, "it is in row %d, not %g", row, expected);
}

TEST(the_horizon_dips_unless_the_earth_is_flat)
{
    studio set = studio_open(studio_place(plain(5000)), NULL);
    relief_view view = look_north(5000, 4000, -1.2, 3);
    for (way which = 0; which < WAYS; which++) {
        studio tuned = way_open(which, &set, NULL);
        relief_draw_options options = way_options(which);
        for (int turn = 0; turn < 3; turn++) {
            options.lod.flat_earth = turn == 1;
            double slope = turn == 1 ? -4000 / 500e3 : -2 * sqrt(CURVATURE * 4000);
            assert_row(count_skyline(&tuned, &view, &options), &view, slope, 1);
        }
        relief_renderer_destroy(tuned.renderer);
    }
    studio_close(&set);
}

TEST(an_open_sea_ends_at_the_same_horizon)
{
    relief_look look = relief_look_defaults();
    look.water = 100;
    look.haze = 0;
    relief_field *field = studio_place(plain(10));
    relief_field_row(field, 10)[10] = 200;
    studio set = studio_open(field, &look);
    relief_view view = look_north(10, 10100, -2, 6);
    relief_draw_options options = way_options(WAY_FAST);
    relief_image *color = studio_capture(&set, &view, &options, NULL);
    int sharpest = 0;
    int most = 0;
    for (int row = 1; row < HEIGHT; row++) {
        int step = red_at(color, row - 1) - red_at(color, row);
        sharpest = step > most ? row : sharpest;
        most = step > most ? step : most;
    }
    assert_row(sharpest, &view, -2 * sqrt(CURVATURE * 10000), 1);
    relief_image_destroy(color);
    studio_close(&set);
}

TEST(a_host_gets_the_curve_only_if_it_asks)
{
    studio set = studio_open(studio_place(plain(5000)), NULL);
    relief_view view = look_north(5000, 4000, -1.2, 3);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Z_UP, 1000, 1e6, matrices[0], matrices[1]);
    for (int asks = 0; asks < 2; asks++) {
        relief_draw_options options = way_options(WAY_FAST);
        options.lod.host_curves = asks;
        const relief_lod_mesh *mesh = relief_lod_select(set.lod, &view, &options.lod, NULL, NULL);
        assert_true(fabs(mesh->curvature / CURVATURE - asks) < 1e-6);
        glViewport(0, 0, WIDTH, HEIGHT);
        glClear(GL_DEPTH_BUFFER_BIT);
        assert_true(relief_renderer_draw_in_scene(set.renderer, matrices[0], matrices[1],
                                                  RELIEF_Z_UP, &options, NULL, NULL));
        float column[HEIGHT];
        glReadPixels(MIDDLE, 0, 1, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, column);
        int open = 0;
        for (int k = 0; k < HEIGHT; k++)
            open += column[k] == 1;
        assert_row(open, &view, asks ? -2 * sqrt(CURVATURE * 4000) : -4000 / 500e3, 1);
    }
    studio_close(&set);
}

TEST(land_melts_into_the_sky_at_the_border_and_at_the_horizon)
{
    for (int wide = 0; wide < 2; wide++) {
        double cell = wide ? 10000 : 200;
        studio set = studio_open(studio_place(plain(cell)), NULL);
        relief_view view = look_north(cell, wide ? 4000 : 700, -2, 2);
        for (way which = 0; which < WAYS; which++) {
            studio tuned = way_open(which, &set, NULL);
            relief_draw_options options = way_options(which);
            assert_in_range(skyline_contrast(&tuned, &view, &options), 0, 6);
            options.lod.flat_earth = true;
            relief_view wider = look_north(cell, view.eye.z, -1, 4);
            assert_in_range(skyline_contrast(&tuned, &wider, &options), 20, 255);
            relief_renderer_destroy(tuned.renderer);
        }
        studio_close(&set);
    }
}

TEST(nothing_shows_from_the_farthest_distance_on)
{
    const double farthest = 2000;
    for (int variant = 0; variant < 3 * WAYS; variant++) {
        relief_look look = relief_look_defaults();
        look.haze = 0;
        look.water = variant / WAYS == 1 ? 20 : NAN;
        look.background.kind =
            variant / WAYS == 2 ? RELIEF_BACKGROUND_COLOR : RELIEF_BACKGROUND_SKY;
        relief_field *field = test_hills(513, 513, 20, 60, 2);
        relief_field_row(field, 0)[0] = 60; /* No island. */
        studio set = studio_open(field, &look);
        studio tuned = way_open(variant % WAYS, &set, &look);
        relief_view view = look_north(50, 300, -8, 14);
        relief_draw_options options = way_options(variant % WAYS);
        relief_image *depths[2];
        relief_image_destroy(studio_capture(&tuned, &view, &options, &depths[0]));
        options.lod.farthest = 1;
        relief_image *background = studio_capture(&tuned, &view, &options, NULL);
        options.lod.farthest = farthest;
        relief_image *faded = studio_capture(&tuned, &view, &options, &depths[1]);
        assert_true(skyline(depths[1]) > skyline(depths[0]) + 5);
        for (int row = 0; row < HEIGHT; row++) {
            float depth = depth_at(depths[0], MIDDLE, row);
            int change = red_at(faded, row) - red_at(background, row);
            require(depth < 1.03 * farthest || abs(change) <= 2, "%d: row %d shows", variant, row);
            require(row < HEIGHT - 1 || abs(change) > 20, "%d: nothing is left", variant);
        }
        relief_image *made[] = {depths[0], depths[1], background, faded};
        for (int k = 0; k < 4; k++)
            relief_image_destroy(made[k]);
        relief_renderer_destroy(tuned.renderer);
        studio_close(&set);
    }
}

TEST(a_pick_finds_the_ground_that_is_drawn)
{
    studio set = studio_open(studio_place(test_hills(SAMPLES, SAMPLES, 2000, 1500, 3)), NULL);
    relief_view view = look_north(2000, 3000, -2.5, 5);
    relief_draw_options options = way_options(WAY_FAST);
    options.lod.method = RELIEF_LOD_FULL;
    relief_image *depth = NULL;
    relief_image_destroy(studio_capture(&set, &view, &options, &depth));
    int wrong = 0;
    for (int row = 0; row < HEIGHT; row++) {
        relief_hit hit = {0};
        relief_view_pick(&view, CURVATURE, relief_lod_pyramid(set.lod), MIDDLE + 0.5, row + 0.5,
                         &hit);
        wrong += fabs(hit.distance - depth_at(depth, MIDDLE, row)) > 0.003 * hit.distance;
    }
    assert_in_range(skyline(depth), 1, HEIGHT / 2);
    assert_in_range(wrong, 0, 2); /* A ray may graze a ridge. */
    relief_image_destroy(depth);
    studio_close(&set);
}

TEST(an_overview_frames_a_country_a_continent_and_a_globe)
{
    const double cells[] = {2000, 7000, 11000, 15000, 20000, 200000};
    for (size_t k = 0; k < sizeof cells / sizeof *cells; k++) {
        studio set = studio_open(studio_place(plain(cells[k])), NULL);
        relief_overview overview = relief_overview_defaults();
        relief_camera camera = relief_camera_overview(relief_lod_pyramid(set.lod), &overview);
        relief_view view = relief_camera_view(&camera, 1600, 900);
        double curvature = relief_view_curvature(&view, set.field);
        double widest = 0;
        for (int corner = 0; corner < 4; corner++) {
            double side = relief_field_extent_x(set.field);
            relief_vec3 at = {corner & 1 ? side : 0, corner & 2 ? side : 0, 0};
            relief_vec3 drawn = relief_view_lower(&view, curvature, at);
            require(-drawn.z < 0.6 * view.eye.z, "with cells of %g m, a corner is at the horizon",
                    cells[k]);
            relief_vec3 shown = relief_view_project(&view, drawn);
            widest = fmax(widest, fmax(fabs(shown.x / 800 - 1), fabs(shown.y / 450 - 1)));
        }
        require(widest > 0.9 && widest < 1, "with cells of %g m, it fills %g", cells[k], widest);
        studio_close(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_horizon_dips_unless_the_earth_is_flat),
        cmocka_unit_test(an_open_sea_ends_at_the_same_horizon),
        cmocka_unit_test(a_host_gets_the_curve_only_if_it_asks),
        cmocka_unit_test(land_melts_into_the_sky_at_the_border_and_at_the_horizon),
        cmocka_unit_test(nothing_shows_from_the_farthest_distance_on),
        cmocka_unit_test(a_pick_finds_the_ground_that_is_drawn),
        cmocka_unit_test(an_overview_frames_a_country_a_continent_and_a_globe),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
