#include "ways.h"

#include "base/random.h"
#include "terrain/lattice.h"

const char *const way_names[WAYS] = {"fast", "high in software", "high on a GPU"};

studio way_open(way which, const studio *set, const relief_look *look)
{
    relief_error error;
    setenv("RELIEF_TUNING", which == WAY_GPU ? "gpu" : "software", 1);
    studio made = *set;
    made.renderer = relief_renderer_create(set->lod, NULL, &error);
    assert_ok(made.renderer && (!look || relief_renderer_set_look(made.renderer, look, &error)),
              error);
    return made;
}

relief_draw_options way_options(way which)
{
    relief_draw_options options = relief_draw_defaults();
    options.quality = which == WAY_FAST ? RELIEF_QUALITY_FAST : RELIEF_QUALITY_HIGH;
    return options;
}

relief_image *way_draw(studio *set, const relief_view *view, const relief_draw_options *options)
{
    relief_error error;
    relief_image *image =
        relief_image_create(view->width, view->height, 4, RELIEF_PIXEL_U8, &error);
    assert_ok(image && relief_renderer_draw(set->renderer, view, options, NULL, &error), error);
    for (int row = 0; row < view->height; row++)
        glReadPixels(0, view->height - 1 - row, view->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     relief_image_row(image, row));
    return image;
}

static int below(uint64_t *seed, int count)
{
    return (int)relief_random_between(seed, 0, count);
}

/* Where `length` samples start: they end at, straddle or start at a border or a seam, or not. */
static int choose_start(uint64_t *seed, int samples, int length)
{
    int anywhere = below(seed, samples);
    int seam = anywhere - anywhere % RELIEF_LATTICE_CELLS;
    const int lines[] = {anywhere, seam, seam, samples - 1};
    const int offsets[] = {-length, 1 - length, -length / 2, 0, 1};
    int line = lines[below(seed, 4)];
    return line + offsets[below(seed, 5)];
}

relief_vec3 edit_at_random(relief_terrain *terrain, uint64_t *seed)
{
    enum { CRATER, SPIKE, PIT, HOLE, SMALL_HOLE, PLATEAU, KINDS, WIDEST = 40 };
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    int kind = below(seed, KINDS);
    int widest = kind == SPIKE || kind == SMALL_HOLE ? 1 : (int)fmin(WIDEST, shape.width / 3.0);
    relief_rect rect;
    rect.width = 1 + below(seed, widest);
    rect.height = 1 + below(seed, widest);
    rect.column = choose_start(seed, shape.width, rect.width);
    rect.row = choose_start(seed, shape.height, rect.height);
    float heights[WIDEST * WIDEST];
    relief_terrain_read(terrain, rect, heights);
    float size = (float)(shape.cell_x * relief_random_between(seed, 2, 14));
    float low = shape.span.low <= shape.span.high ? shape.span.low : 0;
    for (int k = 0; k < rect.width * rect.height; k++) {
        int row = k / rect.width;
        float bowl = (float)(sin(RELIEF_PI * (k % rect.width + 0.5) / rect.width) *
                             sin(RELIEF_PI * (row + 0.5) / rect.height));
        const float made[KINDS] = {
            heights[k] - size * bowl, heights[k] + size, low - 2 * size, NAN, NAN, size};
        heights[k] = made[kind];
    }
    relief_error error;
    assert_ok(relief_terrain_write(terrain, rect, heights, &error), error);
    relief_vec3 middle = {(rect.column + rect.width / 2.0) * shape.cell_x,
                          (rect.row + rect.height / 2.0) * shape.cell_y, 0};
    middle.z = fmax(relief_terrain_height(terrain, middle.x, middle.y), 0);
    return middle;
}
