#include "datasets.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

int enter_with_cache(void **state)
{
    char folder[PATH_MAX];
    char cache[PATH_MAX + 8];
    if (test_enter_scratch(state) != 0 || !getcwd(folder, sizeof folder))
        return -1;
    snprintf(cache, sizeof cache, "%s/cache", folder);
    unsetenv("RELIEF_CACHE_MB");
    return setenv("XDG_CACHE_HOME", cache, 1);
}

static void take_note(void *listener, const char *text)
{
    char *notes = ((opened *)listener)->notes;
    snprintf(notes + strlen(notes), sizeof((opened *)0)->notes - strlen(notes), "%s\n", text);
}

static bool take_progress(void *listener, const char *stage, double done)
{
    (void)done;
    opened *found = listener;
    found->passed |= strcmp(stage, "probing") == 0;
    return strcmp(stage, "indexing") != 0 || --found->cancel_after != 0;
}

void open_dataset(opened *found, const char *path, const relief_read_options *options, bool indexed)
{
    relief_job job = relief_job_defaults();
    job.note = take_note;
    job.progress = take_progress;
    job.listener = found;
    job.threads = found->threads;
    found->dataset = (indexed ? relief_dataset_open_indexed : relief_dataset_open)(
        &path, 1, options, &found->description, &job, &found->error);
    if (found->dataset)
        found->source = relief_dataset_source(found->dataset);
}

void close_dataset(opened *found)
{
    relief_dataset_destroy(found->dataset);
    relief_description_release(&found->description);
    *found = (opened){0};
}

relief_read_options streaming(void)
{
    relief_read_options options = relief_read_defaults();
    options.memory = TINY_MEMORY;
    return options;
}

static bool is_same(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* False if it has none of the map's cells. */
static bool make_tile(const relief_field *field, int level, int column, int row,
                      relief_terrain_tile *tile)
{
    if ((64 * column) << level >= field->width - 1 || (64 * row) << level >= field->height - 1)
        return false;
    if (level == 3) {
        static float samples[513][513];
        for (int b = 0; b < 513; b++) {
            const float *from =
                relief_field_row(field, (int)fmin(512 * row + b, field->height - 1));
            for (int a = 0; a < 513; a++)
                samples[b][a] = from[(int)fmin(512 * column + a, field->width - 1)];
        }
        relief_terrain_tile_subsample(tile, level, (const float *)samples, 513, NULL);
        return true;
    }
    relief_terrain_tile below[4];
    const relief_terrain_tile *children[4];
    for (int k = 0; k < 4; k++)
        children[k] = make_tile(field, level - 1, 2 * column + k % 2, 2 * row + k / 2, &below[k])
                          ? &below[k]
                          : NULL;
    relief_terrain_tile_join(tile, children, NULL);
    return true;
}

static float clamped_sample(const relief_field *field, int i, int j)
{
    return relief_field_row(field, (int)fmin(j, field->height - 1))[(int)fmin(i, field->width - 1)];
}

/* On a scatter of the samples under it, but for those beside a void of the index's first level. */
static void check_errors(const relief_terrain_tile *tile, int level, int column, int row,
                         const relief_field *field)
{
    relief_field lattice = {65, 65, 1 << level, 1 << level, .heights = (float *)tile->heights};
    int side = 64 << level;
    for (int b = 1; b < side && row * side + b < field->height - 1; b += 2) {
        for (int a = 1; a < side && column * side + a < field->width - 1; a += 6) {
            int i = column * side + a;
            int j = row * side + b;
            double gap = fabs(clamped_sample(field, i, j) - relief_field_height(&lattice, a, b));
            for (int k = 0; k < 4; k++)
                gap += 0 * clamped_sample(field, (i / 8 + k % 2) * 8, (j / 8 + k / 2) * 8);
            float error = tile->errors[b / (side / 8)][a / (side / 8)];
            require(!(gap > 1.001 * error + 1e-3), "at level %d, %d,%d is off by %g, not %g", level,
                    i, j, gap, error);
        }
    }
}

static void check_index(const relief_terrain_source *source, const relief_field *field)
{
    relief_terrain_tile tiles[2];
    relief_error error;
    for (int level = source->indexed_level, count = 0; count != 1; level++) {
        count = 0;
        for (int row = 0; (64 * row) << level < field->height - 1; row++) {
            for (int column = 0; make_tile(field, level, column, row, &tiles[0]); column++) {
                assert_ok(source->read_tile(source->context, level, column, row, &tiles[1], &error),
                          error);
                float numbers[2][sizeof *tiles / sizeof(float)];
                memcpy(numbers, tiles, sizeof numbers);
                check_errors(&tiles[1], level, column, row, field);
                size_t same = level == 3 ? sizeof *tiles : offsetof(relief_terrain_tile, errors);
                for (size_t k = 0; k < same / sizeof(float); k++)
                    require(is_same(numbers[0][k], numbers[1][k]),
                            "number %zu of tile %d,%d of level %d is %g, not %g", k, column, row,
                            level, numbers[1][k], numbers[0][k]);
                count++;
            }
        }
    }
}

relief_field *read_stream(const opened *found)
{
    enum { WIDTH = 331, HEIGHT = 173 };
    static float window[WIDTH * HEIGHT];
    const relief_terrain_source *source = &found->source;
    assert_ok(found->dataset, found->error);
    assert_null(relief_dataset_take_field(found->dataset));
    relief_field *field =
        relief_field_create(source->width, source->height, source->cell_x, source->cell_y, NULL);
    assert_true(field && relief_place_copy(&field->place, source->place, NULL));
    for (int j = 0; j < field->height; j += HEIGHT) {
        for (int i = 0; i < field->width; i += WIDTH) {
            relief_rect rect = {i, j, (int)fmin(WIDTH, field->width - i),
                                (int)fmin(HEIGHT, field->height - j)};
            relief_error error;
            assert_ok(source->read(source->context, 0, rect, window, &error), error);
            for (int b = 0; b < rect.height; b++)
                memcpy(relief_field_row(field, j + b) + i, window + (ptrdiff_t)b * rect.width,
                       (size_t)rect.width * sizeof *window);
        }
    }
    relief_field_stats told = relief_dataset_stats(found->dataset);
    relief_field_stats measured = relief_field_measure(field, NULL);
    assert_near(told.min, measured.min, 0);
    assert_near(told.max, measured.max, 0);
    assert_near(told.mean, measured.mean, 1e-6);
    assert_int_equal(told.voids, measured.voids);
    if (source->read_tile)
        check_index(source, field);
    return field;
}

static void expect_lines(const relief_lines *found, const relief_lines *expected)
{
    assert_int_equal(found->count, expected->count);
    for (size_t k = 0; k < found->count; k++)
        assert_string_equal(found->items[k], expected->items[k]);
}

void expect_streamed_whole(const char *path, relief_read_options options)
{
    relief_description description;
    relief_error error;
    options.even_cells = true;
    options.memory = TINY_MEMORY;
    relief_field *whole =
        relief_field_read_described(&path, 1, &options, &description, NULL, &error);
    assert_ok(whole, error);
    for (int run = 0; run < 2; run++) {
        opened found = {0};
        open_dataset(&found, path, &options, run == 0);
        expect_terrain(read_stream(&found), whole, 0);
        require(found.passed == (run == 0), "%s: run %d", path, run);
        assert_string_equal(found.description.format, description.format);
        assert_string_equal(found.description.crs_name, description.crs_name);
        assert_near(found.description.step, description.step, 0);
        expect_lines(&found.description.assumptions, &description.assumptions);
        expect_lines(&found.description.customs, &description.customs);
        close_dataset(&found);
    }
    relief_description_release(&description);
    relief_field_destroy(whole);
}

relief_field *placed_hills(int width, int height, uint32_t seed)
{
    relief_field *field = test_hills(width, height, 10, 800, seed);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = roundf(field->heights[k]) + 100;
    relief_place place = {500005, 5000005, 10, 10, .crs = (char *)"EPSG:32632"};
    assert_true(relief_place_copy(&field->place, &place, NULL));
    return field;
}

void write_part(const relief_field *field, int column, int row, int width, int height,
                const char *path)
{
    relief_field *part = relief_field_crop(field, column, row, width, height, NULL);
    assert_non_null(part);
    write_terrain(part, path);
    relief_field_destroy(part);
}

void set_heights(relief_field *field, int column, int row, int width, int height, float value)
{
    for (int j = row; j < row + height; j++)
        for (int i = column; i < column + width; i++)
            relief_field_row(field, j)[i] = value;
}
