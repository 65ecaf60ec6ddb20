/* A painter that follows edits, against one that is made afresh. */
#include "base/random.h"
#include "shading/ground_painter.h"
#include "support/testing.h"

enum { WIDTH = 421, HEIGHT = 330 };

static relief_canvas canvas;

static void read_field(const void *field, int row, int first, int count, float *out)
{
    assert_true(first >= 0 && first + count <= WIDTH && row >= 0 && row < HEIGHT);
    memcpy(out, relief_field_row(field, row) + first, (size_t)count * sizeof *out);
}

/* Shadows are found on that level, and the sky on the next if that is not the first. With `bare`,
 * a field with no heights, they are read. */
static relief_painter *open_painter(const relief_field *field, const relief_field *bare, int level,
                                    const relief_look *look)
{
    relief_painter *painter = relief_painter_create(bare ? bare : field, NULL, NULL);
    require(painter, "no painter");
    if (bare) {
        painter->given.read = read_field;
        painter->given.context = field;
    }
    painter->editable = true;
    painter->most_shadow_samples = 1.1 * WIDTH * HEIGHT / pow(4, level);
    painter->most_sky_samples = painter->most_shadow_samples / (level ? 4 : 1);
    assert_true(relief_painter_set_look(painter, look, NULL, NULL) &&
                relief_painter_need_sky(painter, NULL, NULL) &&
                relief_painter_need_shadows(painter, NULL, NULL));
    assert_int_equal(painter->shadow_level, level);
    return painter;
}

/* Adds a smooth hill or pit, which may pass the map's edge. */
static relief_subgrid add_hill(relief_field *field, int column, int row, int radius, double rise)
{
    relief_subgrid box = relief_subgrid_widen((relief_subgrid){column, row, column + 1, row + 1},
                                              radius, WIDTH, HEIGHT);
    for (int j = box.south; j < box.north; j++)
        for (int i = box.west; i < box.east; i++)
            relief_field_row(field, j)[i] +=
                (float)rise * relief_ease((float)(1 - hypot(i - column, j - row) / radius));
    return box;
}

static relief_subgrid edit_at_random(relief_field *field, uint64_t *seed)
{
    int column = relief_clampi((int)relief_random_between(seed, -30, WIDTH + 30), 0, WIDTH - 1);
    int row = relief_clampi((int)relief_random_between(seed, -30, HEIGHT + 30), 0, HEIGHT - 1);
    int radius = (int)relief_random_between(seed, 1, 20);
    return add_hill(field, column, row, radius, radius * relief_random_between(seed, -15, 25));
}

static void punch_hole(relief_field *field, relief_subgrid box)
{
    for (int j = box.south; j < box.north; j++)
        for (int i = box.west; i < box.east; i++)
            relief_field_row(field, j)[i] = NAN;
}

static size_t count_values(const relief_grid *grid)
{
    return (size_t)grid->width * (size_t)grid->height;
}

static void assert_same_mipmaps(const relief_mipmap *got, const relief_mipmap *wanted)
{
    assert_int_equal(got->level_count, wanted->level_count);
    for (int k = 0; k < got->level_count; k++) {
        size_t size = count_values(&got->levels[k]) * (got->floats ? sizeof(float) : 1);
        if (got->levels[k].values)
            require(memcmp(got->levels[k].values, wanted->levels[k].values, size) == 0,
                    "level %d differs", k);
    }
}

static double mean_difference(const relief_grid *a, const relief_grid *b, relief_subgrid box)
{
    double sum = 0;
    for (int j = box.south; j < box.north; j++)
        for (int i = box.west; i < box.east; i++)
            sum += abs(*relief_grid_byte(a, i, j) - *relief_grid_byte(b, i, j));
    return sum / relief_subgrid_area(box);
}

/* Mends the shadows, and checks that all that changes lies in the boxes that views are told of. */
static void mend_shadows(relief_painter *painter)
{
    static uint8_t before[WIDTH * HEIGHT];
    const relief_grid *grid = painter->shadows.levels;
    memcpy(before, grid->values, count_values(grid));
    uint64_t seen = painter->shadow_state.change_count;
    assert_true(relief_painter_need_shadows(painter, NULL, NULL));
    relief_subgrid box;
    while (relief_painter_next_shadow_change(painter, &seen, &box))
        for (int j = box.south; j < box.north; j++)
            for (int i = box.west; i < box.east; i++)
                before[j * grid->width + i] = *relief_grid_byte(grid, i, j);
    assert_memory_equal(before, grid->values, count_values(grid));
}

TEST(heights_and_shadows_after_edits_are_those_of_a_fresh_painter)
{
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, (uint32_t)round);
        relief_look look = relief_look_defaults();
        look.sun[0] = round < 2 ? 90.0 * (double)round : relief_random_between(&seed, 0, 360);
        look.sun[1] = (const double[]){30, 3, 65, 15}[round % 4];
        look.water = round % 2 ? 40 : NAN;
        relief_painter *edited = open_painter(field, NULL, (int)(round % 3), &look);
        for (int k = 0; k < 30; k++) {
            assert_true(relief_painter_edit(edited, edit_at_random(field, &seed), NULL, NULL));
            if (k < 8 || k == 29)
                mend_shadows(edited);
        }
        relief_painter *fresh = open_painter(field, NULL, (int)(round % 3), &look);
        assert_same_mipmaps(&edited->heights, &fresh->heights);
        assert_same_mipmaps(&edited->shadows, &fresh->shadows);
        const relief_grid *sky = fresh->sky.levels;
        assert_near(mean_difference(edited->sky.levels, sky, relief_grid_whole(sky)), 0, 9);
        relief_painter_destroy(edited);
        relief_painter_destroy(fresh);
        relief_field_destroy(field);
    }
}

TEST(a_craters_sky_is_near_the_true_one_and_can_be_undone)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, 3);
    relief_field *original = relief_field_copy(field, NULL);
    relief_look look = relief_look_defaults();
    relief_painter *edited = open_painter(field, NULL, 0, &look);
    relief_painter *untouched = open_painter(original, NULL, 0, &look);
    relief_subgrid box = add_hill(field, 200, 150, 16, -90);
    assert_true(relief_painter_edit(edited, box, NULL, NULL));
    relief_painter *fresh = open_painter(field, NULL, 0, &look);
    assert_true(mean_difference(untouched->sky.levels, fresh->sky.levels, box) > 25);
    assert_near(mean_difference(edited->sky.levels, fresh->sky.levels, box), 0, 6);

    memcpy(field->heights, original->heights, relief_field_samples(field) * sizeof(float));
    assert_true(relief_painter_edit(edited, box, NULL, NULL));
    assert_same_mipmaps(&edited->sky, &untouched->sky);
    relief_painter_destroy(edited);
    relief_painter_destroy(untouched);
    relief_painter_destroy(fresh);
    relief_field_destroy(field);
    relief_field_destroy(original);
}

TEST(a_wide_edit_gets_the_true_sky)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, 3);
    relief_look look = relief_look_defaults();
    relief_painter *edited = open_painter(field, NULL, 0, &look);
    relief_subgrid box = add_hill(field, 200, 150, 90, -500);
    assert_true(relief_painter_edit(edited, box, NULL, NULL) &&
                relief_painter_need_sky(edited, NULL, NULL));
    relief_painter *fresh = open_painter(field, NULL, 0, &look);
    assert_near(mean_difference(edited->sky.levels, fresh->sky.levels, box), 0, 0);
    relief_painter_destroy(edited);
    relief_painter_destroy(fresh);
    relief_field_destroy(field);
}

/* Off the map, where nothing is drawn, the ground mirrors what is on it. That is left out. */
static uint64_t hash_patch(const relief_painter *painter, relief_patch patch)
{
    static uint8_t pixels[PATCH_INNER][PATCH_INNER][4];
    relief_painter_paint(painter, &patch, NULL, &canvas, (uint8_t *)pixels);
    for (int j = 0; j < PATCH_INNER; j++)
        for (int i = 0; i < PATCH_INNER; i++)
            if (patch.x + (i + 1) * patch.step_x > relief_field_extent_x(painter->field) ||
                patch.y + (j + 1) * patch.step_y > relief_field_extent_y(painter->field) ||
                patch.x + (i + 1) * patch.step_x < 0 || patch.y + (j + 1) * patch.step_y < 0)
                memset(pixels[j][i], 0, 4);
    return test_hash(pixels, sizeof pixels);
}

TEST(nothing_but_shadows_shows_beyond_the_reach)
{
    for (uint64_t round = 0; round < 9; round++) {
        uint64_t seed = round;
        relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, 5);
        field->cell_y = round % 2 ? 10 : 14;
        for (size_t k = 0; k < relief_field_samples(field); k++)
            field->heights[k] = round < 4 ? fmaxf(field->heights[k], 80) : field->heights[k];
        relief_look look = relief_look_defaults();
        look.water = 80;
        relief_painter *painter = open_painter(field, NULL, (int)(round % 3), &look);
        for (int edit = 0; edit < 6; edit++) {
            int column = (int)relief_random_between(&seed, 150, 250);
            int row = (int)relief_random_between(&seed, 120, 200);
            double step = 0.7 * pow(2.6, edit);
            double reach = relief_painter_reach(painter, step);
            double side = (PATCH_SIDE - 1) * step;
            double x = column * field->cell_x;
            double y = row * field->cell_y;
            const relief_patch patches[] = {{x + reach, y - side / 2, step, step},
                                            {x - reach - side, y - side / 2, step, step},
                                            {x - side / 2, y + reach, step, step},
                                            {x - side / 2, y - reach - side, step, step},
                                            {x - side / 2, y - side / 2, step, step}};
            uint64_t before[5];
            for (int k = 0; k < 5; k++)
                before[k] = hash_patch(painter, patches[k]);
            relief_field_row(field, row)[column] += 5000;
            assert_true(relief_painter_edit(
                painter, (relief_subgrid){column, row, column + 1, row + 1}, NULL, NULL));
            for (int k = 0; k < 5; k++)
                require((hash_patch(painter, patches[k]) == before[k]) == (k < 4),
                        "round %d, step %g, patch %d", (int)round, step, k);
        }
        relief_painter_destroy(painter);
        relief_field_destroy(field);
    }
}

TEST(a_hole_casts_no_shadow_and_its_filling_does)
{
    for (int level = 0; level < 2; level++) {
        relief_field *field = test_hills(WIDTH, HEIGHT, 10, 1, 2);
        relief_look look = relief_look_defaults();
        look.sun[0] = 270;
        look.sun[1] = 10;
        relief_subgrid box = add_hill(field, 100, 100, 12, 300);
        relief_painter *painter = open_painter(field, NULL, level, &look);
        for (int k = 0; k < 2; k++) {
            assert_near(relief_painter_exposure(painter, 2000, 1000).sun, 0, 0);
            punch_hole(field, box);
            assert_true(relief_painter_edit(painter, box, NULL, NULL));
            assert_near(relief_painter_exposure(painter, 2000, 1000).sun, 1, 0);
            for (size_t at = 0; at < relief_field_samples(field); at++)
                field->heights[at] = isnan(field->heights[at]) ? 290 : field->heights[at];
            assert_true(relief_painter_edit(painter, box, NULL, NULL));
        }
        relief_painter_destroy(painter);
        relief_field_destroy(field);
    }
}

TEST(heights_that_are_read_paint_as_a_field_does)
{
    for (int round = 0; round < 6; round++) {
        uint64_t seed = 1;
        int level = round % 3;
        relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, 8);
        relief_field bare = *field;
        bare.heights = NULL;
        relief_look look = relief_look_defaults();
        look.water = 70;
        relief_painter *flat = open_painter(field, NULL, level, &look);
        relief_painter *read = open_painter(field, &bare, level, &look);
        for (int k = 0; k < 5; k++) {
            relief_subgrid box = edit_at_random(field, &seed);
            assert_true(relief_painter_edit(flat, box, NULL, NULL) &&
                        relief_painter_edit(read, box, NULL, NULL));
        }
        /* A hole is filled in another way, but far from it that does not show. */
        relief_subgrid hole = {WIDTH - 9, HEIGHT - 9, WIDTH, HEIGHT};
        if (round >= 3)
            punch_hole(field, hole);
        assert_true(relief_painter_edit(flat, hole, NULL, NULL) &&
                    relief_painter_edit(read, hole, NULL, NULL));
        mend_shadows(flat);
        mend_shadows(read);
        for (int k = 0; k < 40; k++) {
            double step = ldexp(0.9, k % 6);
            relief_patch patch = {relief_random_between(&seed, -50, 1300),
                                  relief_random_between(&seed, -50, 2000), step, step};
            assert_int_equal(hash_patch(read, patch), hash_patch(flat, patch));
        }
        const relief_grid *top = &read->heights.levels[read->heights.level_count - 1];
        assert_true(isfinite(relief_grid_float(top, 0, 0)));
        relief_painter_destroy(flat);
        relief_painter_destroy(read);
        relief_field_destroy(field);
    }
}

TEST(only_the_sun_the_air_and_the_water_leave_the_revision)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, 10, 150, 8);
    relief_look look = relief_look_defaults();
    relief_painter *painter = relief_painter_create(field, NULL, NULL);
    assert_true(relief_painter_set_look(painter, &look, NULL, NULL));
    uint32_t revision = painter->revision;
    look.sun[0] = look.sun[1] = look.haze = look.water = 20;
    assert_true(relief_painter_set_look(painter, &look, NULL, NULL) &&
                relief_painter_need_sky(painter, NULL, NULL));
    assert_int_equal(painter->revision, revision);
    assert_int_equal(painter->shadows.level_count, 0);
    assert_int_equal(painter->rules.layer_count, 5);
    look.colors = RELIEF_COLORS_BANDS;
    assert_true(relief_painter_set_look(painter, &look, NULL, NULL));
    assert_int_not_equal(painter->revision, revision);
    relief_painter_destroy(painter);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_and_shadows_after_edits_are_those_of_a_fresh_painter),
        cmocka_unit_test(a_craters_sky_is_near_the_true_one_and_can_be_undone),
        cmocka_unit_test(a_wide_edit_gets_the_true_sky),
        cmocka_unit_test(nothing_but_shadows_shows_beyond_the_reach),
        cmocka_unit_test(a_hole_casts_no_shadow_and_its_filling_does),
        cmocka_unit_test(heights_that_are_read_paint_as_a_field_does),
        cmocka_unit_test(only_the_sun_the_air_and_the_water_leave_the_revision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
