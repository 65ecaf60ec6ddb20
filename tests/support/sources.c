#include "support/sources.h"

#include "base/report.h"
#include "base/scalar.h"

enum { INDEXED_LEVEL = 2, CELLS = RELIEF_TERRAIN_TILE_POINTS - 1 };

static bool read_samples(void *context, int level, relief_rect rect, float *heights,
                         relief_error *error)
{
    test_streamed *streamed = context;
    relief_rect broken = streamed->broken;
    if (level == 0 && rect.column < broken.column + broken.width &&
        broken.column < rect.column + rect.width && rect.row < broken.row + broken.height &&
        broken.row < rect.row + rect.height)
        return relief_fail(error, RELIEF_ERROR_FILE, "north.tif: cut short");
    streamed->samples_read += (long long)rect.width * rect.height;
    relief_terrain_source plain = test_source(streamed->field);
    return plain.read(plain.context, level, rect, heights, error);
}

static void make_tile(const relief_field *field, int level, int column, int row,
                      relief_terrain_tile *tile)
{
    enum { SIDE = (CELLS << INDEXED_LEVEL) + 1 };
    if (level == INDEXED_LEVEL) {
        float *samples = malloc(sizeof(float[SIDE][SIDE]));
        require(samples, "no memory");
        for (int k = 0; k < SIDE * SIDE; k++) {
            int i = relief_mini(column * (SIDE - 1) + k % SIDE, field->width - 1);
            int j = relief_mini(row * (SIDE - 1) + k / SIDE, field->height - 1);
            samples[k] = relief_field_row(field, j)[i];
        }
        relief_terrain_tile_subsample(tile, level, samples, SIDE, NULL);
        free(samples);
        return;
    }
    relief_terrain_tile tiles[4];
    const relief_terrain_tile *children[4] = {0};
    for (int k = 0; k < 4; k++) {
        int x = 2 * column + k % 2;
        int y = 2 * row + k / 2;
        if (x * CELLS << (level - 1) >= field->width - 1 ||
            y * CELLS << (level - 1) >= field->height - 1)
            continue;
        make_tile(field, level - 1, x, y, &tiles[k]);
        children[k] = &tiles[k];
    }
    relief_terrain_tile_join(tile, children, NULL);
}

static bool read_tile(void *context, int level, int column, int row, relief_terrain_tile *tile,
                      relief_error *error)
{
    (void)error;
    make_tile(((test_streamed *)context)->field, level, column, row, tile);
    return true;
}

relief_terrain_source test_streamed_source(test_streamed *streamed, bool indexed)
{
    relief_terrain_source source = test_source(streamed->field);
    source.read = read_samples;
    source.context = streamed;
    source.read_tile = indexed ? read_tile : NULL;
    source.indexed_level = indexed ? INDEXED_LEVEL : 0;
    return source;
}

relief_endless *test_endless_world(void)
{
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_RIDGED;
    options.size[0] = options.size[1] = 0;
    relief_error error;
    relief_endless *world = relief_endless_create(&options, NULL, &error);
    assert_ok(world, error);
    return world;
}

static bool read_butte(void *context, int level, relief_rect rect, float *heights,
                       relief_error *error)
{
    (void)context;
    (void)error;
    for (int b = rect.row; b < rect.row + rect.height; b++)
        for (int a = rect.column; a < rect.column + rect.width; a++)
            *heights++ =
                fmax(fabs(ldexp(a, level) - 6003.5), fabs(ldexp(b, level) - 6003.5)) < 3 ? 300 : 0;
    return true;
}

relief_terrain_source test_butte_source(void)
{
    return (relief_terrain_source){1025, 1025, 10, 10, .read = read_butte, .endless = true};
}
