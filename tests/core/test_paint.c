/* Painting a terrain, and asking what its ground is made of. */
#include "base/random.h"
#include "shading/ground_painter.h"
#include "support/testing.h"
#include "terrain/terrain.h"

#include <stdatomic.h>

enum { WIDTH = 200, HEIGHT = 150, CELL = 10 };

static relief_layer_weights layers_at(relief_terrain *terrain, double column, double row)
{
    relief_error error;
    relief_layer_weights layers;
    assert_ok(relief_terrain_layers(terrain, column * CELL, row * CELL, &layers, &error), error);
    float sum = 0;
    for (int k = 0; k < layers.count; k++)
        sum += layers.weights[k];
    assert_near(sum, 1, 1e-5);
    return layers;
}

static void paint(relief_terrain *terrain, relief_rect rect, const char *layer, float strength)
{
    static float strengths[WIDTH * HEIGHT];
    for (int k = 0; k < rect.width * rect.height; k++)
        strengths[k] = strength;
    relief_error error;
    assert_ok(layer ? relief_terrain_paint_layer(terrain, rect, layer, strengths, &error)
                    : relief_terrain_erase_paint(terrain, rect, strengths, &error),
              error);
}

TEST(layers_are_those_of_the_baked_splat_map)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 900, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    relief_look look = relief_look_defaults();
    for (int round = 0; round < 2; round++) {
        look.water = round ? 200 : NAN;
        assert_true(relief_terrain_set_look(terrain, &look, NULL));
        relief_splat *splat = relief_bake_splat(field, 1, &look, NULL, NULL, NULL);
        for (int at = 0; at < WIDTH * HEIGHT; at += 7) {
            int row = at / WIDTH;
            relief_layer_weights layers = layers_at(terrain, at % WIDTH, row);
            assert_int_equal(layers.count, splat->layer_count);
            for (int k = 0; k < layers.count; k++) {
                const uint8_t *baked = relief_image_row(splat->images[k], HEIGHT - 1 - row);
                assert_string_equal(layers.names[k], splat->names[k]);
                assert_near(255 * layers.weights[k], baked[at % WIDTH], 1.01);
                assert_true(layers.weights[k] <= layers.weights[layers.strongest]);
            }
        }
        relief_splat_destroy(splat);
    }
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(paint_takes_its_share_of_what_was_there)
{
    static const char *const names[] = {"grass", "soil", "rock", "snow", "sand"};
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 900, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        int column = (int)relief_random_between(&seed, 0, WIDTH);
        int row = (int)relief_random_between(&seed, 0, HEIGHT);
        relief_rect rect = {column - 20, row - 9, 41, 30};
        relief_layer_weights before = layers_at(terrain, column, row);
        relief_layer_weights beside = layers_at(terrain, (column + 21) % WIDTH, row);
        float strength = round % 4 ? (float)relief_random_between(&seed, 0, 1) : 1;
        paint(terrain, rect, names[round % 5], strength);
        relief_layer_weights after = layers_at(terrain, column, row);
        for (int k = 0; k < after.count; k++) {
            float added = k == round % 5 ? strength : 0;
            assert_near(after.weights[k], before.weights[k] * (1 - strength) + added, 0.02);
            assert_near(layers_at(terrain, (column + 21) % WIDTH, row).weights[k],
                        beside.weights[k], 0.005);
        }
    }
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(paint_outlasts_the_sun_the_water_and_exaggeration_until_it_is_erased)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 100, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    relief_rect rect = {60, 60, 9, 9};
    assert_true(relief_terrain_paint_layer(terrain, rect, "Sand", NULL, NULL));
    relief_look look = relief_look_defaults();
    for (int round = 0; round < 3; round++) {
        relief_layer_weights layers = layers_at(terrain, 63.5, 64.2);
        assert_string_equal(layers.names[layers.strongest], "sand");
        assert_near(layers.weights[layers.strongest], 1, 1e-6);
        assert_near(layers_at(terrain, 80, 80).weights[RELIEF_MATERIAL_SAND], 0, 0);
        relief_terrain_exaggerate(terrain, 1.5, NULL);
        look.exaggeration *= 1.5;
        look.sun[0] = look.sun[1] = 10 + round;
        look.water = round ? NAN : -50;
        assert_true(relief_terrain_set_look(terrain, &look, NULL));
    }
    paint(terrain, rect, NULL, 0.25F);
    assert_near(layers_at(terrain, 64, 64).weights[RELIEF_MATERIAL_SAND], 0.75, 0.01);
    paint(terrain, rect, NULL, 1);
    assert_near(layers_at(terrain, 64, 64).weights[RELIEF_MATERIAL_SAND], 0, 0);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(layers_follow_an_edit_and_move_elsewhere_only_when_refitted)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 900, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    float tower[8 * 8];
    for (int k = 0; k < 8 * 8; k++)
        tower[k] = 9000;
    double snow[3] = {0};
    for (int round = 0; round < 3; round++) {
        for (int row = 70; row < HEIGHT; row += 3)
            for (int column = 0; column < WIDTH; column += 3)
                snow[round] += layers_at(terrain, column, row).weights[RELIEF_MATERIAL_SNOW];
        if (round == 0)
            assert_true(relief_terrain_write(terrain, (relief_rect){5, 5, 8, 8}, tower, NULL));
        assert_int_equal(layers_at(terrain, 12, 9).strongest, RELIEF_MATERIAL_ROCK);
        if (round == 1)
            relief_terrain_refit_look(terrain);
    }
    assert_true(snow[0] > 10 && snow[1] == snow[0] && snow[2] < snow[0] / 2);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(bad_paint_is_refused_and_changes_nothing)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 20, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    relief_error error;
    relief_rect rect = {5, 5, 2, 1};
    assert_false(relief_terrain_paint_layer(terrain, rect, "lava", NULL, &error));
    assert_contains(error.message, "\"lava\", only grass, soil, rock, snow, sand");
    assert_false(relief_terrain_paint_layer(terrain, rect, NULL, NULL, &error));
    assert_false(relief_terrain_paint_layer(terrain, rect, "snow", (float[]){1, NAN}, &error));
    assert_contains(error.message, "column 6, row 5");
    assert_false(
        relief_terrain_paint_color(terrain, rect, (relief_color){0, 255, 0}, NULL, &error));
    assert_false(relief_terrain_erase_paint(terrain, (relief_rect){0, 0, -1, 4}, NULL, &error));
    assert_true(relief_terrain_paint_layer(terrain, (relief_rect){INT32_MAX - 1, -5, 9, 9}, "snow",
                                           NULL, &error));
    relief_layer_weights layers;
    assert_false(relief_terrain_layers(terrain, NAN, 0, &layers, &error));
    assert_near(layers_at(terrain, 5, 5).weights[RELIEF_MATERIAL_SNOW], 0, 0);
    assert_near(layers_at(terrain, -INFINITY, 1e9).weights[0],
                layers_at(terrain, 0, HEIGHT - 1).weights[0], 0);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

static void *count_bytes(void *taken, size_t size)
{
    *(atomic_size_t *)taken += size;
    return malloc(size);
}

static void release(void *taken, void *block, size_t size)
{
    (void)taken, (void)size;
    free(block);
}

TEST(paint_takes_memory_only_where_it_lies)
{
    atomic_size_t taken = 0;
    relief_job job = relief_job_defaults();
    job.allocator = (relief_allocator){count_bytes, release, &taken};
    relief_field *field = test_hills(2049, 1025, CELL, 20, 3);
    relief_terrain *terrain = relief_terrain_create(field, &job, NULL);
    taken = 0;
    assert_true(relief_terrain_paint_color(terrain, (relief_rect){700, 700, 32, 32},
                                           (relief_color){0}, NULL, NULL));
    assert_in_range(taken, 1, 500000);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

/* The byte that is stored for a sample. */
static int stored(const relief_mipmap *mipmap, int column, int row)
{
    return mipmap->level_count ? *relief_grid_byte(mipmap->levels, column, row) : 0;
}

TEST(faint_strokes_add_up_evenly_and_never_pass_a_whole)
{
    static const char *const names[] = {"grass", "soil", "rock", "snow", NULL};
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 20, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    const relief_mipmap *layers = relief_terrain_painter(terrain)->paint.layers;
    double exact[4] = {0};
    for (int round = 0; round < 10; round++) {
        float strength = round < 5 ? 0.001F : 0.01F;
        int strokes = round < 8 ? 300 : 1500;
        for (int stroke = 0; stroke < strokes; stroke++) {
            paint(terrain, (relief_rect){10, 10, 2, 1}, names[round % 5], strength);
            int sum = 0;
            for (int k = 0; k < 4; k++) {
                exact[k] += strength * ((k == round % 5 ? 255 : 0) - exact[k]);
                assert_int_equal(stored(&layers[k], 10, 10), stored(&layers[k], 11, 10));
                sum += stored(&layers[k], 10, 10);
            }
            assert_true(sum <= 255);
        }
        for (int k = 0; k < 4; k++)
            assert_near(stored(&layers[k], 10, 10), exact[k], round < 8 ? 5 : 0.01);
    }
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(faint_color_adds_up_and_wears_away)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 20, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    const relief_mipmap *color = relief_terrain_painter(terrain)->paint.color;
    relief_rect rect = {10, 10, 2, 1};
    for (int stroke = 0; stroke < 1000; stroke++)
        assert_true(relief_terrain_paint_color(terrain, rect, (relief_color){0.2F, 0, 1},
                                               (float[]){0.0003F, 0.01F}, NULL));
    assert_near(stored(&color[0], 10, 10), 51 * 0.259, 2);
    assert_near(stored(&color[3], 10, 10), 255 * 0.259, 2);
    assert_int_equal(stored(&color[0], 11, 10), 51);
    assert_int_equal(stored(&color[3], 11, 10), 255);
    for (int stroke = 0; stroke < 300; stroke++)
        paint(terrain, rect, NULL, 0.001F);
    assert_near(stored(&color[3], 11, 10), 255 * 0.741, 2);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(refitting_brings_the_foot_of_the_sides_back_up)
{
    relief_field *field = test_hills(WIDTH, HEIGHT, CELL, 20, 3);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    double foot = relief_terrain_base(terrain);
    float height = field->heights[0];
    assert_true(relief_terrain_write(terrain, (relief_rect){0, 0, 1, 1}, &(float){-1e5F}, NULL));
    assert_true(relief_terrain_write(terrain, (relief_rect){0, 0, 1, 1}, &height, NULL));
    assert_true(relief_terrain_base(terrain) < -1e5);
    relief_terrain_refit_look(terrain);
    assert_near(relief_terrain_base(terrain), foot, 0);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_are_those_of_the_baked_splat_map),
        cmocka_unit_test(paint_takes_its_share_of_what_was_there),
        cmocka_unit_test(paint_outlasts_the_sun_the_water_and_exaggeration_until_it_is_erased),
        cmocka_unit_test(layers_follow_an_edit_and_move_elsewhere_only_when_refitted),
        cmocka_unit_test(bad_paint_is_refused_and_changes_nothing),
        cmocka_unit_test(paint_takes_memory_only_where_it_lies),
        cmocka_unit_test(faint_strokes_add_up_evenly_and_never_pass_a_whole),
        cmocka_unit_test(faint_color_adds_up_and_wears_away),
        cmocka_unit_test(refitting_brings_the_foot_of_the_sides_back_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
