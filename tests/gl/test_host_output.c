/* The sky in a host's scene, and linear output. */
#include "host.h"

enum { PIXELS = STUDIO_WIDTH * STUDIO_HEIGHT };
enum { IN_SHADOW = PIXELS / 500 }; /* A character's, which is exact only on middling ground. */

static const relief_camera over_the_sea = {{-30, -60, 45}, {60, 60, 0}, 60, false};

static studio open_island(double water)
{
    relief_field *field = test_hills(61, 61, 2, 12, 6);
    for (int j = 0; j < 61; j++)
        for (int i = 0; i < 61; i++)
            field->heights[j * 61 + i] += (float)(30 - 1.6 * hypot(i - 30, j - 30));
    relief_look look = relief_look_defaults();
    look.water = water;
    return studio_open(field, &look);
}

static void draw_sky(const host *game, const studio *set)
{
    relief_error error;
    uint64_t state = studio_hash_state();
    assert_ok(relief_renderer_draw_sky(set->renderer, game->view, game->projection, game->axes,
                                       &game->options, &error),
              error);
    assert_int_equal(studio_hash_state(), state);
}

static relief_image *draw_whole(const host *game, const studio *set, GLenum format)
{
    relief_error error;
    host_begin(game, format);
    assert_ok(relief_renderer_draw(set->renderer, &game->seen, &game->options, NULL, &error),
              error);
    return host_end();
}

static relief_image *draw_scene(const host *game, const studio *set, GLenum format)
{
    host_begin(game, format);
    host_draw_terrain(game, set);
    return host_end();
}

/* Destroys the first. */
static void assert_alike(relief_image *picture, const relief_image *expected, double levels,
                         int most_changes)
{
    assert_in_range(host_count_changes(picture, expected, levels), 0, most_changes);
    relief_image_destroy(picture);
}

TEST(a_scene_with_the_sky_is_reliefs_own_picture)
{
    const relief_camera cameras[] = {over_the_sea,
                                     {{-130, -160, 245}, {60, 60, 0}, 30, true},
                                     {{4, 4, 3}, {-50, -30, 3}, 60, false}}; /* Under water. */
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        game.options.sky = true;
        studio set = open_island(8);
        for (size_t k = 0; k < sizeof cameras / sizeof *cameras; k++) {
            host_look(&game, cameras[k]);
            relief_image *expected = draw_whole(&game, &set, GL_RGBA8);
            /* Its own are anti-aliased. */
            assert_alike(draw_scene(&game, &set, GL_RGBA8), expected, 12, PIXELS / 100);
            relief_image_destroy(expected);
        }
        studio_close(&set);
    }
}

TEST(the_sky_alone_goes_behind_what_is_drawn_before_or_after_it)
{
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        host_look(&game, over_the_sea);
        studio set = open_island(NAN);
        host_begin(&game, GL_RGBA8);
        draw_sky(&game, &set);
        host_draw_terrain(&game, &set);
        relief_image *first = host_end();
        host_begin(&game, GL_RGBA8);
        host_draw_terrain(&game, &set);
        draw_sky(&game, &set);
        assert_alike(host_end(), first, 0, 0);
        relief_image *bare = draw_scene(&game, &set, GL_RGBA8);
        assert_in_range(host_count_changes(bare, first, 0), PIXELS / 2, PIXELS * 9 / 10);
        game.options.sky = true;
        assert_alike(draw_scene(&game, &set, GL_RGBA8), first, 0, 0);
        relief_image_destroy(bare);
        relief_image_destroy(first);
        studio_close(&set);
    }
}

TEST(the_open_sea_ends_at_the_horizon_however_the_camera_rolls)
{
    host game = host_of_kind(0);
    studio set = open_island(8);
    for (int roll = 0; roll < 360; roll += 25) {
        host_look(&game, (relief_camera){{0, 0, 500}, {0, 100, 510}, 60, false});
        relief_view level = game.seen;
        relief_vec3 turn = relief_vec3_from_angles(roll, 0);
        game.seen.up = relief_vec3_along(relief_vec3_scale(level.up, turn.y), level.right, turn.x);
        game.seen.right = relief_vec3_cross(level.forward, game.seen.up);
        relief_view_matrices(&game.seen, game.axes, 1, 2000, game.view, game.projection);
        host_begin(&game, GL_RGBA8);
        draw_sky(&game, &set);
        relief_image *picture = host_end();
        const float *pixels = picture->pixels;
        for (int k = 0; k < PIXELS; k++)
            assert_true(pixels[4 * k + 1] > 0); /* It was cleared to no green. */
        assert_true(host_pixel(&game, picture, (relief_vec3){0, 100, 470})[2] + 0.1 <
                    host_pixel(&game, picture, (relief_vec3){0, 100, 530})[2]);
        relief_image_destroy(picture);
    }
    studio_close(&set);
}

static relief_image *encode(relief_image *picture, relief_color_output output)
{
    float *values = picture->pixels;
    for (int k = 0; k < 4 * PIXELS; k++) {
        double x = values[k];
        x = output == RELIEF_OUTPUT_HDR ? x / sqrt(1 + x * x) : x;
        values[k] = (float)(x < 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055);
    }
    return picture;
}

static void check_outputs(host game, const studio *set)
{
    relief_image *expected = draw_scene(&game, set, GL_RGBA8);
    relief_image *whole = draw_whole(&game, set, GL_RGBA8);
    game.options.output = RELIEF_OUTPUT_LINEAR;
    assert_alike(draw_scene(&game, set, GL_SRGB8_ALPHA8), expected, 2.1, IN_SHADOW);
    /* Edges are smoothed in other terms. */
    assert_alike(draw_whole(&game, set, GL_SRGB8_ALPHA8), whole, 2.1, PIXELS / 50);
    for (relief_color_output output = RELIEF_OUTPUT_LINEAR; output <= RELIEF_OUTPUT_HDR; output++) {
        game.options.output = output;
        relief_image *picture = encode(draw_scene(&game, set, GL_RGBA32F), output);
        assert_int_equal(host_count_changes(picture, expected, 8), 0);
        assert_alike(picture, expected, 2, IN_SHADOW);
    }
    relief_image_destroy(expected);
    relief_image_destroy(whole);
}

TEST(linear_output_encodes_to_the_usual_picture)
{
    relief_error error;
    relief_clip *clip = relief_clip_walker(NULL, NULL, &error);
    assert_ok(clip, error);
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        game.options.sky = true;
        host_look(&game, over_the_sea);
        studio set = open_island(kind == 0 || kind == 3 ? 8 : -8); /* Then it has sides. */
        relief_figure *figure = relief_renderer_add_figure(set.renderer, clip, &error);
        assert_ok(figure, error);
        relief_placement giant = {.feet = {40, 40, 0}, .facing = {0, 1}, .height = 30};
        relief_field_drop(set.field, RELIEF_Z_UP, &giant.feet, NULL);
        relief_figure_show(figure, &giant, 1);
        check_outputs(game, &set);
        studio_close(&set);
    }
    relief_clip_destroy(clip);
}

TEST(so_does_a_decal_with_lines_on_a_plain_background)
{
    uint8_t texels[] = {200, 90, 30, 20, 120, 250};
    relief_image image = {2, 1, 3, RELIEF_PIXEL_U8, .pixels = texels};
    relief_look look = relief_look_defaults();
    look.texture = &image;
    look.texture_mode = RELIEF_TEXTURE_DECAL;
    look.background = (relief_background){RELIEF_BACKGROUND_COLOR, {0.2F, 0.5F, 0.7F}};
    host game = host_of_kind(0);
    game.options.sky = game.options.axes = true;
    host_look(&game, over_the_sea);
    studio set = studio_open(test_hills(61, 61, 2, 12, 6), &look);
    check_outputs(game, &set);
    studio_close(&set);
}

/* The background's blue is 1. */
static float least_blue(const relief_image *picture)
{
    const float *pixels = picture->pixels;
    float least = 1;
    for (int k = 0; k < PIXELS; k++)
        least = fminf(least, pixels[4 * k + 2]);
    return least;
}

TEST(multisampling_leaves_no_dark_specks)
{
    host game = host_of_kind(0);
    relief_look look = relief_look_defaults();
    look.sun[1] = 90;
    look.layer_count = 1;
    look.layers[0] = relief_layer_defaults("even");
    look.layers[0].color = (relief_color){0.9F, 0.9F, 0.9F};
    studio set = studio_open(test_hills(257, 257, 4, 40, 6), &look);
    for (int k = 0; k < 4; k++) {
        relief_vec3 eye = {100 + 100 * k, 60, 0};
        eye.z = relief_field_height(set.field, eye.x, eye.y) + 2 + 3 * k;
        host_look(&game, (relief_camera){eye, {500, 900, 0}, 60, false});
        game.samples = 0;
        relief_image *plain = draw_scene(&game, &set, GL_RGBA8);
        game.samples = 4;
        relief_image *smooth = draw_scene(&game, &set, GL_RGBA8);
        assert_near(least_blue(smooth), least_blue(plain), 0.04);
        relief_image_destroy(plain);
        relief_image_destroy(smooth);
    }
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_with_the_sky_is_reliefs_own_picture),
        cmocka_unit_test(the_sky_alone_goes_behind_what_is_drawn_before_or_after_it),
        cmocka_unit_test(the_open_sea_ends_at_the_horizon_however_the_camera_rolls),
        cmocka_unit_test(linear_output_encodes_to_the_usual_picture),
        cmocka_unit_test(so_does_a_decal_with_lines_on_a_plain_background),
        cmocka_unit_test(multisampling_leaves_no_dark_specks),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
