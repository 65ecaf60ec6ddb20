/* Paint and layers on a streamed terrain, and packing any terrain's edits. */
#include "support/sources.h"

#include "base/random.h"

enum { WIDTH = 700, HEIGHT = 450, SIDE = 90, FAR = 100000000, HEADER_BYTES = 64 };

typedef struct ground {
    relief_field *field;
    relief_terrain *terrain;
} ground;

static ground open_hills(bool streamed, uint32_t seed)
{
    ground made = {.field = test_hills(WIDTH, HEIGHT, 10, 900, seed)};
    relief_terrain_source source = test_source(made.field);
    made.terrain = streamed ? relief_terrain_stream(&source, 1, NULL, NULL)
                            : relief_terrain_create(made.field, NULL, NULL);
    assert_non_null(made.terrain);
    return made;
}

static void close_ground(ground made)
{
    relief_terrain_destroy(made.terrain);
    relief_field_destroy(made.field);
}

/* A cone with a hole in it, sand beside that, and color, from a sample on. */
static void edit(relief_terrain *terrain, int column, int row)
{
    static float heights[SIDE * SIDE];
    static float strengths[SIDE * SIDE];
    for (int k = 0; k < SIDE * SIDE; k++) {
        strengths[k] = 1.2F - hypotf((float)(k % SIDE - 45), floorf((float)k / SIDE) - 45) / 45;
        heights[k] = k == 100 ? NAN : 500 * strengths[k];
    }
    relief_rect rect = {column, row, SIDE, SIDE};
    assert_true(relief_terrain_write(terrain, rect, heights, NULL));
    rect.column += 70;
    assert_true(relief_terrain_paint_layer(terrain, rect, "sand", strengths, NULL));
    rect.row += 70;
    assert_true(
        relief_terrain_paint_color(terrain, rect, (relief_color){1, 0, 0}, strengths, NULL));
}

static float weight_of_sand(relief_terrain *terrain, int column, int row)
{
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    relief_layer_weights layers;
    relief_error error;
    assert_ok(
        relief_terrain_layers(terrain, column * shape.cell_x, row * shape.cell_y, &layers, &error),
        error);
    return layers.count > RELIEF_MATERIAL_SAND ? layers.weights[RELIEF_MATERIAL_SAND] : 0;
}

static void carry_edits(const relief_terrain *from, relief_terrain *to)
{
    size_t size = 0;
    relief_error error;
    void *bytes = relief_terrain_pack_edits(from, &size, NULL);
    assert_ok(relief_terrain_unpack_edits(to, bytes, size, &error), error);
    free(bytes);
}

static void require_same_edits(const relief_terrain *first, const relief_terrain *second)
{
    size_t sizes[2];
    void *bytes[2] = {relief_terrain_pack_edits(first, &sizes[0], NULL),
                      relief_terrain_pack_edits(second, &sizes[1], NULL)};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    free(bytes[0]);
    free(bytes[1]);
}

TEST(streamed_layers_are_nearly_those_in_memory)
{
    ground whole = open_hills(false, 3);
    ground streamed = open_hills(true, 3);
    uint64_t seed = 1;
    double difference = 0;
    for (int k = 0; k < 200; k++) {
        double x = relief_random_between(&seed, -50, 10 * WIDTH + 50);
        double y = relief_random_between(&seed, -50, 10 * HEIGHT + 50);
        relief_layer_weights expected;
        relief_layer_weights found;
        assert_true(relief_terrain_layers(whole.terrain, x, y, &expected, NULL));
        assert_true(relief_terrain_layers(streamed.terrain, x, y, &found, NULL));
        assert_int_equal(found.count, expected.count);
        for (int layer = 0; layer < found.count; layer++)
            difference += fabsf(found.weights[layer] - expected.weights[layer]) / 2 / 200;
    }
    assert_near(difference, 0, 0.05);
    close_ground(whole);
    close_ground(streamed);
}

TEST(edits_carry_over_between_streamed_and_held_terrains)
{
    for (int kinds = 0; kinds < 4; kinds++) {
        ground first = open_hills(kinds % 2, 3);
        ground second = open_hills(kinds / 2, 3);
        edit(first.terrain, 100, 100);
        edit(first.terrain, WIDTH - 100, HEIGHT - 80);
        for (int again = 0; again < 2; again++)
            carry_edits(first.terrain, second.terrain);
        require_same_edits(first.terrain, second.terrain);
        assert_near(relief_terrain_height(second.terrain, 1450, 1450), 600, 1e-3);
        assert_true(isnan(relief_terrain_height(second.terrain, 1100, 1010)));
        assert_near(weight_of_sand(second.terrain, 215, 145), 1, 0.01);
        assert_near(weight_of_sand(second.terrain, 400, 145), 0, 0.01);
        close_ground(first);
        close_ground(second);
    }
}

TEST(edits_follow_exaggeration)
{
    ground first = open_hills(true, 3);
    ground second = open_hills(true, 3);
    relief_terrain_exaggerate(first.terrain, 2, NULL);
    edit(first.terrain, 100, 100);
    relief_terrain_exaggerate(second.terrain, 3, NULL);
    carry_edits(first.terrain, second.terrain);
    assert_near(relief_terrain_height(second.terrain, 1450, 1450), 900, 1e-3);
    close_ground(first);
    close_ground(second);
}

static void require_refusal(relief_terrain *terrain, const void *bytes, size_t size,
                            const char *words)
{
    relief_error error;
    size_t left = 0;
    assert_false(relief_terrain_unpack_edits(terrain, bytes, size, &error));
    require(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
    free(relief_terrain_pack_edits(terrain, &left, NULL));
    assert_int_equal(left, HEADER_BYTES);
}

TEST(wrong_edits_change_nothing)
{
    ground edited = open_hills(true, 3);
    ground same = open_hills(true, 3);
    ground other = open_hills(true, 4);
    edit(edited.terrain, 100, 100);
    size_t size = 0;
    uint8_t *bytes = relief_terrain_pack_edits(edited.terrain, &size, NULL);
    require_refusal(other.terrain, bytes, size, "other ground");
    require_refusal(same.terrain, bytes, size - 1, "cut short");
    require_refusal(same.terrain, bytes + 1, size - 1, "not a terrain's edits");
    relief_field *small = test_hills(50, 40, 10, 900, 3);
    relief_terrain *smaller = relief_terrain_create(small, NULL, NULL);
    require_refusal(smaller, bytes, size,
                    "700x450 samples with cells of 10x10 m, and this is one of 50x40");
    close_ground((ground){small, smaller});
    for (size_t k = 16; k < size; k += k / 4) {
        bytes[k] ^= 128;
        require_refusal(same.terrain, bytes, size, "damaged");
        bytes[k] ^= 128;
    }
    bytes[12]++;
    require_refusal(same.terrain, bytes, size, "newer relief");
    free(bytes);
    close_ground(edited);
    close_ground(same);
    close_ground(other);
}

TEST(an_endless_world_keeps_edits_far_apart)
{
    relief_endless *world = test_endless_world();
    relief_terrain_source source = relief_endless_source(world);
    relief_terrain *first = relief_terrain_stream(&source, 1, NULL, NULL);
    relief_terrain *second = relief_terrain_stream(&source, 1, NULL, NULL);
    const int corners[][2] = {{-100, -100}, {FAR, -FAR}};
    for (int k = 0; k < 2; k++)
        edit(first, corners[k][0], corners[k][1]);
    carry_edits(first, second);
    require_same_edits(first, second);
    for (int k = 0; k < 2; k++) {
        int column = corners[k][0] + 45;
        int row = corners[k][1] + 45;
        assert_near(relief_terrain_height(second, column * source.cell_x, row * source.cell_y), 600,
                    1e-3);
        assert_near(weight_of_sand(second, column + 70, row), 1, 0.01);
    }
    relief_rect near = {-200, -200, 400, 400};
    assert_true(relief_terrain_erase_paint(second, near, NULL, NULL));
    assert_near(weight_of_sand(second, 15, -55), 0, 0.01);
    relief_error error;
    relief_rect vast = {0, 0, 100000, 100000};
    assert_false(relief_terrain_paint_layer(second, vast, "rock", NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
    relief_terrain_destroy(first);
    relief_terrain_destroy(second);
    relief_endless_destroy(world);
}

TEST(a_tower_in_a_saved_game_leaves_the_snow_where_it_was)
{
    ground games[2] = {open_hills(false, 3), open_hills(false, 3)};
    relief_layer_weights layers[2];
    assert_true(relief_terrain_layers(games[0].terrain, 0, 0, layers, NULL));
    assert_true(
        relief_terrain_write(games[0].terrain, (relief_rect){0, 0, 1, 1}, &(float){9000}, NULL));
    carry_edits(games[0].terrain, games[1].terrain);
    for (int k = 10; k < 45; k++) {
        for (int game = 0; game < 2; game++)
            assert_true(relief_terrain_layers(games[game].terrain, 150.0 * k, 100.0 * k,
                                              &layers[game], NULL));
        assert_memory_equal(layers[0].weights, layers[1].weights, sizeof layers->weights);
    }
    close_ground(games[0]);
    close_ground(games[1]);
}

TEST(a_streamed_terrain_goes_back_to_its_source)
{
    ground streamed = open_hills(true, 3);
    ground fresh = open_hills(true, 3);
    ground held = open_hills(false, 3);
    edit(streamed.terrain, 100, 100);
    edit(held.terrain, 100, 100);
    assert_near(weight_of_sand(streamed.terrain, 215, 145), 1, 0.01);
    assert_true(relief_terrain_revert(streamed.terrain, NULL));
    require_same_edits(streamed.terrain, fresh.terrain);
    assert_near(relief_terrain_height(streamed.terrain, 1450, 1450),
                relief_field_height(fresh.field, 1450, 1450), 0);
    assert_near(weight_of_sand(streamed.terrain, 215, 145), 0, 0);
    assert_false(relief_terrain_revert(held.terrain, NULL));
    close_ground(streamed);
    close_ground(fresh);
    close_ground(held);
}

/* The format, byte for byte: a terrain of 2x2 samples whose first was raised from 0 to 2 m. */
TEST(the_first_format_is_read)
{
    static uint8_t bytes[HEADER_BYTES + 24 + 64 * 64 * 4] =
        "relief edits\1\0\0\0\xaa\x9b\xc1\x4a\x4c\xb5\xbe\xc2\2\0\0\0\2\0\0\0"
        "\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\xf0\x3f\1\0\0\0\0\0\0\0"
        "\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        "\0\0\0\x40";
    float heights[4] = {0};
    relief_field field = {2, 2, 1, 1, .heights = heights};
    relief_terrain *terrain = relief_terrain_create(&field, NULL, NULL);
    assert_true(relief_terrain_unpack_edits(terrain, bytes, sizeof bytes, NULL));
    assert_memory_equal(heights, ((float[]){2, 0, 0, 0}), sizeof heights);
    relief_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streamed_layers_are_nearly_those_in_memory),
        cmocka_unit_test(edits_carry_over_between_streamed_and_held_terrains),
        cmocka_unit_test(edits_follow_exaggeration),
        cmocka_unit_test(wrong_edits_change_nothing),
        cmocka_unit_test(an_endless_world_keeps_edits_far_apart),
        cmocka_unit_test(a_tower_in_a_saved_game_leaves_the_snow_where_it_was),
        cmocka_unit_test(a_streamed_terrain_goes_back_to_its_source),
        cmocka_unit_test(the_first_format_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
