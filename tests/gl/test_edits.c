/* Pictures of a terrain that is written and painted while it is drawn, and shared among views. */
#include "base/random.h"
#include "studio.h"

enum {
    SIDE = 385,
    CELL = 5,
    RADIUS = 12,
    ACROSS = 2 * RADIUS + 1,
    PIXELS = STUDIO_WIDTH * STUDIO_HEIGHT
};

static const relief_camera aloft = {{960, 100, 1100}, {960, 900, 0}, 60, false};

/* The bottom row comes first. */
static relief_image *shoot(studio *set, relief_camera camera, bool complete)
{
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = RELIEF_QUALITY_FAST;
    options.lod.method = RELIEF_LOD_FULL;
    options.complete = complete;
    relief_error error;
    relief_image *image = relief_image_create(view.width, view.height, 4, RELIEF_PIXEL_U8, &error);
    assert_ok(image && relief_renderer_draw(set->renderer, &view, &options, NULL, &error), error);
    glReadPixels(0, 0, view.width, view.height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    return image;
}

/* Draws a frame, and counts how it differs from `expected`. */
static int count_changes_from(const relief_image *expected, studio *set, bool complete,
                              int tolerance)
{
    relief_image *image = shoot(set, aloft, complete);
    int changes = studio_count_changes(image, expected, tolerance);
    relief_image_destroy(image);
    return changes;
}

static relief_rect rect_around(int column, int row)
{
    return (relief_rect){column - RADIUS, row - RADIUS, ACROSS, ACROSS};
}

static void make_brush(float *strengths)
{
    for (int j = -RADIUS; j <= RADIUS; j++)
        for (int i = -RADIUS; i <= RADIUS; i++)
            *strengths++ = (float)fmax(1 - (i * i + j * j) / (double)(RADIUS * RADIUS), 0);
}

static void add_hill(studio *set, int column, int row, double rise)
{
    relief_terrain *terrain = relief_lod_terrain(set->lod);
    float heights[ACROSS * ACROSS];
    float brush[ACROSS * ACROSS];
    make_brush(brush);
    relief_terrain_read(terrain, rect_around(column, row), heights);
    for (int k = 0; k < ACROSS * ACROSS; k++)
        heights[k] += (float)rise * brush[k] * brush[k];
    assert_true(relief_terrain_write(terrain, rect_around(column, row), heights, NULL));
}

static void paint(studio *set, int column, int row, int kind)
{
    relief_terrain *terrain = relief_lod_terrain(set->lod);
    float brush[ACROSS * ACROSS];
    make_brush(brush);
    relief_rect rect = rect_around(column, row);
    if (kind % 3 == 0)
        assert_true(
            relief_terrain_paint_color(terrain, rect, (relief_color){1, 0, 0}, brush, NULL));
    else
        assert_true(relief_terrain_paint_layer(terrain, rect, kind % 3 == 1 ? "sand" : "snow",
                                               brush, NULL));
}

/* An edit or a stroke, which depends only on its number. */
static void change(studio *set, int number)
{
    uint64_t seed = (uint64_t)number;
    int column = (int)relief_random_between(&seed, 80, 300);
    int row = (int)relief_random_between(&seed, 100, 280);
    if (number % 2)
        paint(set, column, row, number / 2);
    else
        add_hill(set, column, row, number % 4 ? -40 : 90);
}

static relief_look low_sun(void)
{
    relief_look look = relief_look_defaults();
    look.sun[0] = 270;
    look.sun[1] = 12;
    return look;
}

TEST(the_next_frame_shows_all_of_a_change)
{
    relief_look look = low_sun();
    studio set = studio_open(test_hills(SIDE, SIDE, CELL, 80, 4), &look);
    relief_image *before = shoot(&set, aloft, true);
    for (int number = 0; number < 8; number++) {
        change(&set, number);
        relief_image *next = shoot(&set, aloft, false);
        assert_true(studio_count_changes(next, before, 10) > 30);
        /* A new renderer has no tiles from before. New slopes may ask for finer ones. */
        studio other = {set.field, set.lod,
                        .renderer = relief_renderer_create(set.lod, NULL, NULL)};
        relief_image_destroy(before);
        before = shoot(&other, aloft, true);
        relief_renderer_destroy(other.renderer);
        assert_in_range(studio_count_changes(next, before, 24), 0, 20);
        assert_int_equal(count_changes_from(before, &set, true, 1), 0);
        relief_image_destroy(next);
    }
    relief_image_destroy(before);
    studio_close(&set);
}

TEST(an_edited_terrain_looks_like_a_fresh_one_with_the_same_look)
{
    relief_look look = low_sun();
    look.water = 15;
    studio edited = studio_open(test_hills(SIDE, SIDE, CELL, 80, 4), &look);
    /* A query fits the look, and leaves the light for the first frame. */
    studio fresh = studio_open(relief_field_copy(edited.field, NULL), &look);
    relief_layer_weights layers;
    assert_true(relief_terrain_layers(relief_lod_terrain(fresh.lod), 0, 0, &layers, NULL));
    for (int number = 0; number < 16; number++) {
        look.sun[0] += 3; /* So that writes meet painting and sweeps in the background. */
        assert_true(relief_renderer_set_look(edited.renderer, &look, NULL));
        if (number % 3 == 0)
            relief_image_destroy(shoot(&edited, aloft, false));
        change(&edited, number);
        change(&fresh, number);
    }
    assert_true(relief_renderer_set_look(fresh.renderer, &look, NULL));
    relief_image *expected = shoot(&fresh, aloft, true);
    assert_in_range(count_changes_from(expected, &edited, true, 10), 0, PIXELS / 500);
    relief_image_destroy(expected);
    studio_close(&edited);
    studio_close(&fresh);
}

TEST(nothing_shifts_far_from_an_edit_and_its_shadow)
{
    relief_look look = low_sun();
    studio set = studio_open(test_hills(SIDE, SIDE, CELL, 700, 4), &look);
    relief_camera above = {{960, 959, 2600}, {960, 960, 0}, 60, false};
    relief_image *before = shoot(&set, above, true);
    add_hill(&set, 100, 344, -900);
    add_hill(&set, 190, 344, 800);
    paint(&set, 250, 324, 1);
    relief_image *after = shoot(&set, above, true);
    assert_true(studio_count_changes(before, after, 10) > 100);
    before->height = after->height = STUDIO_HEIGHT / 2;
    assert_int_equal(studio_count_changes(before, after, 0), 0);
    relief_image_destroy(before);
    relief_image_destroy(after);
    studio_close(&set);
}

TEST(painted_color_is_lit_and_lies_under_water)
{
    relief_look look = relief_look_defaults();
    look.haze = 0;
    studio set = studio_open(test_hills(33, 33, 60, 1, 4), &look);
    assert_true(relief_terrain_paint_color(relief_lod_terrain(set.lod), (relief_rect){0, 0, 33, 33},
                                           (relief_color){0.8F, 0, 0}, NULL, NULL));
    int reds[3];
    for (int k = 0; k < 3; k++) {
        look.sun[0] = 0;
        look.sun[1] = k == 1 ? -5 : 60;
        look.water = k == 2 ? 50 : NAN;
        assert_true(relief_renderer_set_look(set.renderer, &look, NULL));
        relief_image *image = shoot(&set, aloft, true);
        const uint8_t *pixel = (uint8_t *)relief_image_row(image, 90) + (size_t)4 * 160;
        reds[k] = pixel[0] - pixel[1];
        relief_image_destroy(image);
    }
    assert_true(reds[0] > 170 && reds[1] > 20 && reds[1] < reds[0] - 50 && reds[2] < 0);
    studio_close(&set);
}

TEST(renderers_keep_their_own_looks_until_the_terrain_gets_one)
{
    relief_look looks[3] = {low_sun(), relief_look_defaults(), low_sun()};
    looks[2].colors = RELIEF_COLORS_BANDS;
    studio sets[3] = {studio_open(test_hills(65, 65, 30, 300, 4), NULL)};
    relief_image *expected[3];
    for (int k = 0; k < 3; k++) {
        sets[k] = sets[0];
        if (k > 0)
            sets[k].renderer = relief_renderer_create(sets[0].lod, NULL, NULL);
        assert_true(relief_renderer_set_look(sets[k].renderer, &looks[k], NULL));
        expected[k] = shoot(&sets[k], aloft, true);
    }
    assert_true(studio_count_changes(expected[0], expected[1], 10) > 1000);
    for (int k = 0; k < 6; k++)
        assert_int_equal(count_changes_from(expected[k % 3], &sets[k % 3], false, 1), 0);

    /* A renderer takes its look away with it, since the look's images may go too. */
    relief_renderer_destroy(sets[2].renderer);
    sets[2].renderer = relief_renderer_create(sets[0].lod, NULL, NULL);
    assert_int_equal(count_changes_from(expected[1], &sets[2], true, 1), 0);

    assert_true(relief_terrain_set_look(relief_lod_terrain(sets[0].lod), &looks[2], NULL));
    for (int k = 2; k >= 0; k--) {
        assert_int_equal(count_changes_from(expected[2], &sets[k], true, 1), 0);
        if (k > 0)
            relief_renderer_destroy(sets[k].renderer);
    }
    for (int k = 0; k < 3; k++)
        relief_image_destroy(expected[k]);
    studio_close(&sets[0]);
}

TEST(views_with_different_suns_both_get_an_edits_shadow)
{
    relief_look looks[2] = {low_sun(), low_sun()};
    looks[1].sun[0] = 90;
    studio sets[2] = {studio_open(test_hills(SIDE, SIDE, CELL, 80, 4), &looks[0])};
    sets[1] = (studio){sets[0].field, sets[0].lod,
                       .renderer = relief_renderer_create(sets[0].lod, NULL, NULL)};
    assert_true(relief_renderer_set_look(sets[1].renderer, &looks[1], NULL));
    for (int k = 0; k < 2; k++)
        relief_image_destroy(shoot(&sets[k], aloft, true));
    add_hill(&sets[0], 190, 190, 200);
    for (int k = 0; k < 2; k++) {
        relief_image *kept = shoot(&sets[k], aloft, true);
        studio fresh = {sets[0].field, sets[0].lod,
                        .renderer = relief_renderer_create(sets[0].lod, NULL, NULL)};
        assert_true(relief_renderer_set_look(fresh.renderer, &looks[k], NULL));
        assert_int_equal(count_changes_from(kept, &fresh, true, 1), 0);
        relief_renderer_destroy(fresh.renderer);
        relief_image_destroy(kept);
    }
    relief_renderer_destroy(sets[1].renderer);
    studio_close(&sets[0]);
}

TEST(a_terrain_from_a_source_is_drawn_as_one_from_a_field)
{
    relief_look look = low_sun();
    look.water = 15;
    studio flat = studio_open(test_hills(SIDE, SIDE - 30, CELL, 80, 4), &look);
    studio tiled = {.field = relief_field_copy(flat.field, NULL)};
    relief_terrain_source source = test_source(tiled.field);
    relief_terrain *terrain = relief_terrain_create_from(&source, NULL, NULL);
    tiled.lod = relief_lod_create_on(terrain, NULL);
    tiled.renderer = relief_renderer_create(tiled.lod, NULL, NULL);
    assert_true(relief_renderer_set_look(tiled.renderer, &look, NULL));
    relief_view view = relief_camera_view(&aloft, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    for (int round = 0; round < 4; round++) {
        options.quality = round % 2 ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
        relief_image *pictures[2];
        for (int k = 0; k < 2; k++) {
            studio *set = k ? &tiled : &flat;
            pictures[k] = studio_capture(set, &view, &options, NULL);
            change(set, round);
            add_hill(set, 190, 128 + 40 * round, round == 1 ? NAN : 20);
        }
        assert_in_range(studio_count_changes(pictures[0], pictures[1], 1), 0, round < 2 ? 0 : 100);
        relief_image_destroy(pictures[0]);
        relief_image_destroy(pictures[1]);
    }
    studio_close(&flat);
    studio_close(&tiled);
    relief_terrain_destroy(terrain);
}

TEST(a_terrain_with_no_ground_left_is_drawn_and_can_be_filled_again)
{
    studio set = studio_open(test_hills(65, 65, 30, 80, 4), NULL);
    relief_field *fields[] = {relief_field_copy(set.field, NULL),
                              relief_field_copy(set.field, NULL)};
    relief_field_scale(fields[1], NAN, 0, NULL);
    relief_view view = relief_camera_view(&aloft, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    for (int round = 0; round < 6; round++) {
        bool empty = round % 3 == 1;
        assert_true(relief_terrain_write(relief_lod_terrain(set.lod), (relief_rect){0, 0, 65, 65},
                                         fields[empty]->heights, NULL));
        if (round == 4)
            relief_terrain_refit_look(relief_lod_terrain(set.lod));
        options.quality = round < 3 ? RELIEF_QUALITY_FAST : RELIEF_QUALITY_HIGH;
        relief_image *depth = NULL;
        relief_image_destroy(studio_capture(&set, &view, &options, &depth));
        float middle = ((const float *)depth->pixels)[PIXELS / 2 + STUDIO_WIDTH / 2];
        assert_int_equal(middle > 1000 && middle < 1500, !empty);
        relief_image_destroy(depth);
    }
    relief_field_destroy(fields[0]);
    relief_field_destroy(fields[1]);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_frame_shows_all_of_a_change),
        cmocka_unit_test(an_edited_terrain_looks_like_a_fresh_one_with_the_same_look),
        cmocka_unit_test(nothing_shifts_far_from_an_edit_and_its_shadow),
        cmocka_unit_test(painted_color_is_lit_and_lies_under_water),
        cmocka_unit_test(renderers_keep_their_own_looks_until_the_terrain_gets_one),
        cmocka_unit_test(a_terrain_with_no_ground_left_is_drawn_and_can_be_filled_again),
        cmocka_unit_test(views_with_different_suns_both_get_an_edits_shadow),
        cmocka_unit_test(a_terrain_from_a_source_is_drawn_as_one_from_a_field),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
