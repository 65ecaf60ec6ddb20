/* The solid sides, what an edit leaves alone, and the default quality, in each way of drawing. */
#include "ways.h"

enum { SIDE = 129, CELL = 10, PIXELS = STUDIO_WIDTH * STUDIO_HEIGHT };

static void write_block(studio *set, relief_rect rect, float height)
{
    float heights[32 * 32];
    for (int k = 0; k < rect.width * rect.height; k++)
        heights[k] = height;
    assert_true(relief_terrain_write(relief_lod_terrain(set->lod), rect, heights, NULL));
}

static relief_image *shoot(studio *set, way which, relief_camera camera, relief_image **depth)
{
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = way_options(which);
    return studio_capture(set, &view, &options, depth);
}

static float depth_ahead(studio *set, way which, relief_vec3 eye, relief_vec3 look)
{
    relief_image *depth = NULL;
    relief_image_destroy(shoot(set, which, (relief_camera){eye, look, 5, false}, &depth));
    float metres = ((const float *)depth->pixels)[PIXELS / 2 + STUDIO_WIDTH / 2];
    relief_image_destroy(depth);
    return metres;
}

/* A level top at 100 m, in a sea whose bed is at -50 m. */
static relief_field *make_island(void)
{
    relief_field *field = relief_field_create(SIDE, SIDE, CELL, CELL, NULL);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            relief_field_row(field, j)[i] = abs(i - 64) < 30 && abs(j - 64) < 30 ? 100 : -50;
    return field;
}

TEST(an_islands_holes_and_towers_have_sides_down_to_its_open_sea)
{
    relief_look look = relief_look_defaults();
    look.water = 0;
    studio all = studio_open(make_island(), NULL);
    write_block(&all, (relief_rect){55, 55, 20, 20}, NAN);
    /* This fits the look: a hole leaves it an island, and a later tower must too. */
    studio first = way_open(WAY_FAST, &all, &look);
    assert_true(depth_ahead(&first, WAY_FAST, (relief_vec3){150, -300, 80},
                            (relief_vec3){150, 0, -20}) == 0);
    relief_renderer_destroy(first.renderer);
    write_block(&all, (relief_rect){10, 0, 11, 11}, 200);
    for (way which = 0; which < WAYS; which++) {
        studio set = way_open(which, &all, &look);
        /* The hole's northern side, the tower's southern one, and no side under the sea. */
        relief_vec3 in_hole = {640, 650, 50};
        assert_float_equal(depth_ahead(&set, which, in_hole, (relief_vec3){640, 750, 50}), 100, 1);
        relief_vec3 at_sea = {150, -300, 80};
        assert_float_equal(depth_ahead(&set, which, at_sea, (relief_vec3){150, 0, 80}), 300, 1);
        assert_true(depth_ahead(&set, which, at_sea, (relief_vec3){150, 0, -20}) == 0);
        relief_renderer_destroy(set.renderer);
    }
    studio_close(&all);
}

TEST(the_side_of_a_lake_follows_its_bed)
{
    relief_look look = relief_look_defaults();
    look.water = 200;
    look.background = (relief_background){RELIEF_BACKGROUND_COLOR, {0, 0, 0}};
    relief_field *field = relief_field_create(SIDE, SIDE, CELL, CELL, NULL);
    for (int k = 0; k < SIDE * SIDE; k++)
        field->heights[k] = k % SIDE / 10 % 2 ? 150 : 0;
    studio all = studio_open(field, NULL);
    relief_camera camera = {{640, -1500, 300}, {640, 0, 75}, 30, false};
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    for (way which = 0; which < WAYS; which++) {
        studio set = way_open(which, &all, &look);
        relief_image *image = shoot(&set, which, camera, NULL);
        for (int stripe = 1; stripe < 12; stripe++) {
            relief_vec3 at = relief_view_project(&view, (relief_vec3){100 * stripe + 45, 0, 75});
            const uint8_t *pixel = (uint8_t *)relief_image_row(image, (int)at.y) + 4 * (size_t)at.x;
            assert_int_equal(pixel[0] > pixel[2], stripe % 2); /* Earth is red, and water blue. */
        }
        relief_image_destroy(image);
        relief_renderer_destroy(set.renderer);
    }
    studio_close(&all);
}

/* Counts the pixels of the picture's lower half that a block of that height changes plainly. */
static int count_shifted(way which, relief_camera camera, relief_rect block, float height)
{
    relief_look look = relief_look_defaults();
    look.sun[0] = 180;
    look.sun[1] = 50;
    studio all = studio_open(test_hills(2 * SIDE, 2 * SIDE, CELL, 300, 4), NULL);
    studio set = way_open(which, &all, &look);
    relief_image *pictures[2];
    relief_image halves[2];
    for (int k = 0; k < 2; k++) {
        pictures[k] = shoot(&set, which, camera, NULL);
        halves[k] = *pictures[k];
        halves[k].height /= 2;
        halves[k].pixels = relief_image_row(pictures[k], STUDIO_HEIGHT / 2);
        write_block(&set, block, height);
    }
    assert_true(studio_count_changes(pictures[0], pictures[1], 8) > 3);
    int shifted = studio_count_changes(&halves[0], &halves[1], 8);
    relief_image_destroy(pictures[0]);
    relief_image_destroy(pictures[1]);
    relief_renderer_destroy(set.renderer);
    studio_close(&all);
    return shifted;
}

TEST(a_new_peak_moves_neither_the_beds_of_the_sides_nor_the_grain_of_the_ground)
{
    relief_camera from_outside = {{1290, -1500, 900}, {1290, 300, 150}, 60, false};
    relief_camera from_above = {{1290, 200, 1500}, {1290, 1000, 150}, 60, false};
    relief_rect block = {100, 180, 7, 7};
    for (way which = 0; which < WAYS; which++) {
        /* Chunks near an edit are built again, which moves outlines by a part of a pixel. */
        int allowed = which == WAY_GPU ? PIXELS / 300 : 0;
        assert_in_range(count_shifted(which, from_outside, block, 900), 0, allowed);
        assert_in_range(count_shifted(which, from_above, block, 500), 0, allowed);
    }
}

TEST(the_default_quality_is_high_on_a_gpu_and_otherwise_fast)
{
    relief_look look = relief_look_defaults();
    studio all = studio_open(test_hills(SIDE, SIDE, CELL, 300, 4), NULL);
    relief_camera camera = {{640, -500, 700}, {640, 500, 100}, 60, false};
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options defaults = relief_draw_defaults();
    for (way which = 0; which < WAYS; which++) {
        studio set = way_open(which, &all, &look);
        relief_image *chosen = shoot(&set, which, camera, NULL);
        relief_image *usual = studio_capture(&set, &view, &defaults, NULL);
        assert_int_equal(studio_count_changes(chosen, usual, 0) == 0, which != WAY_SOFTWARE);
        relief_image_destroy(chosen);
        relief_image_destroy(usual);
        relief_renderer_destroy(set.renderer);
    }
    studio_close(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_islands_holes_and_towers_have_sides_down_to_its_open_sea),
        cmocka_unit_test(the_side_of_a_lake_follows_its_bed),
        cmocka_unit_test(
            a_new_peak_moves_neither_the_beds_of_the_sides_nor_the_grain_of_the_ground),
        cmocka_unit_test(the_default_quality_is_high_on_a_gpu_and_otherwise_fast),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
