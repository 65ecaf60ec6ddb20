#include "worlds.h"

static const relief_generator endless[] = {RELIEF_GENERATOR_FBM,     RELIEF_GENERATOR_RIDGED,
                                           RELIEF_GENERATOR_VORONOI, RELIEF_GENERATOR_WAVES,
                                           RELIEF_GENERATOR_FLAT,    RELIEF_GENERATOR_WILDS};
enum { METHODS = sizeof endless / sizeof *endless };

static relief_endless *open_world(relief_generate_options options)
{
    relief_error error;
    relief_endless *world = relief_endless_create(&options, NULL, &error);
    assert_ok(world, error);
    return world;
}

/* Each point is compared with a terrain of its own, made at that offset. */
static void check_level(relief_generate_options options, const relief_terrain_source *source,
                        int level, relief_rect rect)
{
    float heights[131 * 5];
    assert_true(source->read(source->context, level, rect, heights, NULL));
    /* Each terrain of wilds searches for its origin. */
    int stride = options.method == RELIEF_GENERATOR_WILDS ? 600 : 59;
    for (int k = 54; k < rect.width * rect.height; k += stride) {
        relief_generate_options tile = options;
        tile.size[0] = tile.size[1] = 2;
        tile.offset[0] += (rect.column + k % rect.width) * (1 << level);
        tile.offset[1] += (rect.row + k / rect.width) * (1 << level);
        relief_field *field = world_make(tile);
        require(field->heights[0] == heights[k], "method %d, level %d, point %d: %g, not %g",
                options.method, level, k, heights[k], field->heights[0]);
        relief_field_destroy(field);
    }
}

TEST(every_level_has_the_samples_of_the_tiles)
{
    for (int k = 0; k < 2 * METHODS; k++) {
        relief_generate_options options = world_options(endless[k % METHODS], 0, 0);
        options.warp = k < METHODS ? NAN : 0.4;
        options.offset[0] = 77;
        options.offset[1] = -1234567;
        relief_endless *world = open_world(options);
        relief_terrain_source source = relief_endless_source(world);
        assert_true(source.endless && source.width > 1000 && source.cell_x == 10);
        check_level(options, &source, 0, (relief_rect){-RELIEF_ENDLESS_REACH, 999999990, 131, 5});
        for (int level = 1; level <= 24; level++)
            check_level(options, &source, level, (relief_rect){-66, -2, 131, 5});
        relief_endless_destroy(world);
    }
}

TEST(a_finite_world_is_the_whole_terrain)
{
    for (int k = 0; k < 2 * METHODS; k++) {
        relief_generate_options options = world_options(endless[k % METHODS], 600, 40);
        options.wrap = k >= METHODS && options.method != RELIEF_GENERATOR_WILDS;
        relief_field *field = world_make(options);
        relief_endless *world = open_world(options);
        relief_terrain_source source = relief_endless_source(world);
        assert_true(!source.endless && source.width == 600 && source.height == 40);
        float heights[3][590];
        assert_true(source.read(source.context, 0, (relief_rect){7, 30, 590, 3}, *heights, NULL));
        for (int y = 0; y < 3; y++)
            assert_memory_equal(heights[y], relief_field_row(field, 30 + y) + 7, sizeof *heights);
        relief_endless_destroy(world);
        relief_field_destroy(field);
    }
}

TEST(nonsense_is_refused)
{
    relief_error error;
    relief_generate_options options = world_options(RELIEF_GENERATOR_FAULT, 9, 9);
    assert_null(relief_endless_create(&options, NULL, &error));
    assert_contains(error.message, "method");
    options = world_options(RELIEF_GENERATOR_FBM, RELIEF_MAX_STREAMED_SIDE + 1, 9);
    assert_null(relief_endless_create(&options, NULL, &error));
    assert_contains(error.message, "size");
    options.size[0]--;
    relief_endless *world = open_world(options);
    relief_terrain_source source = relief_endless_source(world);
    float height = 0;
    assert_false(source.read(source.context, 25, (relief_rect){0, 0, 1, 1}, &height, &error));
    relief_endless_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_has_the_samples_of_the_tiles),
        cmocka_unit_test(a_finite_world_is_the_whole_terrain),
        cmocka_unit_test(nonsense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
