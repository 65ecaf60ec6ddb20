/* A source is written to the bytes that its field is, within a budget. */
#include "terrain_files.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct gauge {
    atomic_size_t held, most;
} gauge;

static void *take(void *context, size_t size)
{
    gauge *count = context;
    size_t held = atomic_fetch_add(&count->held, size) + size;
    for (size_t most = count->most; most < held;)
        atomic_compare_exchange_weak(&count->most, &most, held);
    return malloc(size);
}

static void give_back(void *context, void *block, size_t size)
{
    ((gauge *)context)->held -= size;
    free(block);
}

static relief_field *holed_hills(int width, int height)
{
    relief_field *field = test_hills(width, height, 10, 900, 8);
    for (int k = 0; k < 20 * 30; k++)
        relief_field_row(field, 100 + k / 30)[200 + k % 30] = NAN;
    mkdir("whole", S_IRWXU);
    mkdir("streamed", S_IRWXU);
    return field;
}

TEST(each_format_gets_the_fields_bytes)
{
    static const char *const names[] = {"a.png", "a.tif", "a.exr", "a.r16", "a.r32", "cog.tif"};
    relief_field *field = holed_hills(1300, 1100);
    relief_terrain_source source = test_source(field);
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        relief_write_options options = relief_write_defaults();
        options.cog = *names[k] == 'c';
        options.south_first = k == 3;
        options.memory = 1;
        char path[32];
        relief_error error;
        snprintf(path, sizeof path, "whole/%s", names[k]);
        assert_ok(relief_field_write(field, path, &options, NULL, &error), error);
        snprintf(path, sizeof path, "streamed/%s", names[k]);
        relief_job job = {.threads = 1 + (int)k % 2};
        assert_ok(relief_terrain_source_write(&source, path, &options, &job, &error), error);
    }
    run_tool("diff", "-r", "whole", "streamed");
    relief_field_destroy(field);
}

static void export_both_ways(relief_field *field, const char *name, relief_export_options options)
{
    char path[32];
    relief_error error;
    snprintf(path, sizeof path, "whole/%s", name);
    relief_export *result = relief_field_export(field, path, &options, NULL, &error);
    assert_ok(result, error);
    relief_export_destroy(result);
    snprintf(path, sizeof path, "streamed/%s", name);
    relief_terrain_source source = test_source(field);
    options.writing.memory = 1;
    result = relief_terrain_source_export(&source, path, &options, NULL, &error);
    assert_ok(result, error);
    relief_export_destroy(result);
    run_tool("diff", "-r", "whole", "streamed");
}

TEST(tiles_get_the_fields_bytes_whether_one_fits_or_not)
{
    relief_field *field = holed_hills(900, 700);
    relief_export_options options = relief_export_defaults();
    for (options.tiles[0] = 2; options.tiles[0] <= 5; options.tiles[0] += 3) {
        export_both_ways(field, "a.png", options);
        export_both_ways(field, "b.r32", options);
    }
    relief_field_destroy(field);
}

TEST(an_engine_gets_the_fields_bytes)
{
    static const char *const names[] = {"a.png", "b.raw", "c.exr"};
    relief_field *field = holed_hills(700, 420);
    relief_field_fill_voids(field, NULL, NULL, NULL);
    relief_export_options options = relief_export_defaults();
    options.tiles[0] = 2;
    for (options.engine = 0; options.engine <= RELIEF_ENGINE_GODOT; options.engine++)
        export_both_ways(field, names[options.engine], options);
    relief_image *weights = relief_image_create(2, 2, 4, RELIEF_PIXEL_U8, NULL);
    memcpy(weights->pixels, (uint8_t[16]){255, [5] = 255, [10] = 255, [15] = 255}, 16);
    relief_look look = relief_look_defaults();
    look.splats[0] = weights;
    options.look = &look;
    options.engine = RELIEF_ENGINE_UNREAL;
    export_both_ways(field, "painted.png", options);
    relief_image_destroy(weights);
    relief_field_destroy(field);
}

TEST(voids_that_an_engine_needs_filled_are_refused_with_the_memory_for_that)
{
    relief_field *field = holed_hills(700, 420);
    relief_terrain_source source = test_source(field);
    relief_export_options options = relief_export_defaults();
    options.engine = RELIEF_ENGINE_UNREAL;
    options.writing.memory = 1;
    relief_error error;
    assert_null(relief_terrain_source_export(&source, "a.png", &options, NULL, &error));
    assert_contains(error.message, "`memory = 9`");
    options.writing.memory = 9;
    relief_export *result = relief_terrain_source_export(&source, "a.png", &options, NULL, &error);
    assert_ok(result, error);
    relief_export_destroy(result);
    relief_field_destroy(field);
}

static bool read_ramp(void *context, int level, relief_rect rect, float *heights,
                      relief_error *error)
{
    (void)context, (void)level, (void)error;
    for (int j = 0; j < rect.height; j++)
        for (int i = 0; i < rect.width; i++)
            *heights++ = (float)((rect.column + i) % 1000 + rect.row + j);
    return true;
}

TEST(a_wide_source_takes_little_memory)
{
    relief_terrain_source source = {70001, 600, 1, 1, .read = read_ramp}; /* 168 MB. */
    for (int cog = 0; cog < 2; cog++) {
        gauge count = {0};
        relief_job job = {.threads = 2, RELIEF_ISA_AVX512, .allocator = {take, give_back, &count}};
        relief_write_options options = relief_write_defaults();
        options.cog = cog;
        options.memory = 8;
        relief_error error;
        assert_ok(
            relief_terrain_source_write(&source, cog ? "a.tif" : "a.png", &options, &job, &error),
            error);
        assert_in_range(count.most, 1, 36000000);
    }
    assert_string_equal(PROCESS_RUN("gdallocationinfo", "-valonly", "a.tif", "69999", "0").out,
                        "1598\n");
}

TEST(what_a_format_or_the_disk_cannot_hold_is_refused_at_once)
{
    relief_terrain_source source = {2000001, 2000001, 1, 1, .read = read_ramp};
    relief_error error;
    assert_false(relief_terrain_source_write(&source, "a.png", NULL, NULL, &error));
    assert_contains(error.message, "a.png: 2000001 samples a side pass a PNG's limit of 1000000");
    assert_false(relief_terrain_source_write(&source, "a.r32", NULL, NULL, &error));
    assert_contains(error.message, "a.r32: takes 16000.0 GB");
    assert_int_equal(test_count_files(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_format_gets_the_fields_bytes),
        scratch_test(tiles_get_the_fields_bytes_whether_one_fits_or_not),
        scratch_test(an_engine_gets_the_fields_bytes),
        scratch_test(voids_that_an_engine_needs_filled_are_refused_with_the_memory_for_that),
        scratch_test(a_wide_source_takes_little_memory),
        scratch_test(what_a_format_or_the_disk_cannot_hold_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
