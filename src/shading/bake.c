#include <relief/bake.h>

#include <relief/resample.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "field/check.h"
#include "field/create.h"
#include "field/size.h"
#include "shading/ground_painter.h"
#include "shading/shape_maps.h"

#include <string.h>

relief_bake_options relief_bake_defaults(void)
{
    return (relief_bake_options){.lit = true};
}

/* What one call works with. */
typedef struct baking {
    const relief_field *field;
    relief_look look;
    relief_bake_options options;
    int width, height;
    const relief_job *job;
    relief_error *error;

    relief_painter *painter;
    relief_canvas *canvases;
    relief_image *image;
    relief_splat *splat;
} baking;

static bool begin(baking *work, const relief_look *look, const relief_bake_options *options)
{
    work->look = look ? *look : relief_look_defaults();
    work->options = options ? *options : relief_bake_defaults();
    const relief_field *field = work->field;
    const int *size = work->options.size;
    relief_field_fit_size(field, size, &work->width, &work->height);
    if ((size[0] || size[1]) && (size[0] < 2 || (size[1] && size[1] < 2)))
        return relief_fail(work->error, RELIEF_ERROR_ARGUMENT,
                           "a map needs at least 2 pixels a side");
    return relief_look_check(&work->look, work->error);
}

static relief_image *create_map(const baking *work, int channels, relief_pixel_type type)
{
    relief_image *image =
        relief_job_create_image(work->job, work->width, work->height, channels, type, work->error);
    if (!image || !relief_place_copy(&image->place, &work->field->place, work->error)) {
        relief_image_destroy(image);
        return NULL;
    }
    image->place.step_x *= (work->field->width - 1.0) / (work->width - 1);
    image->place.step_y *= (work->field->height - 1.0) / (work->height - 1);
    return image;
}

/* The pixels that one patch makes, counted from the south-west. */
typedef struct piece {
    relief_patch patch;
    int column, row, width, height;
} piece;

static int pieces_along(int pixels)
{
    return (pixels + PATCH_INNER - 1) / PATCH_INNER;
}

static piece find_piece(const baking *work, int item)
{
    int column = item % pieces_along(work->width) * PATCH_INNER;
    int row = item / pieces_along(work->width) * PATCH_INNER;
    double step_x = relief_field_extent_x(work->field) / (work->width - 1);
    double step_y = relief_field_extent_y(work->field) / (work->height - 1);
    return (piece){{(column - 1) * step_x, (row - 1) * step_y, step_x, step_y},
                   column,
                   row,
                   relief_mini(PATCH_INNER, work->width - column),
                   relief_mini(PATCH_INNER, work->height - row)};
}

static uint8_t *piece_row(const relief_image *image, const piece *at, int j)
{
    return (uint8_t *)relief_image_row(image, image->height - 1 - at->row - j) +
           (size_t)at->column * image->channels;
}

static void paint_piece(void *context, int item, int worker)
{
    const baking *work = context;
    piece at = find_piece(work, item);
    uint8_t pixels[PATCH_INNER][PATCH_INNER][4];
    relief_painter_paint(work->painter, &at.patch, work->job, &work->canvases[worker],
                         (uint8_t *)pixels);
    size_t channels = (size_t)work->image->channels;
    for (int j = 0; j < at.height; j++) {
        uint8_t *out = piece_row(work->image, &at, j);
        for (int i = 0; i < at.width; i++)
            memcpy(out + i * channels, pixels[j][i], 3);
    }
}

static void weigh_piece(void *context, int item, int worker)
{
    const baking *work = context;
    piece at = find_piece(work, item);
    relief_canvas *canvas = &work->canvases[worker];
    RELIEF_PICK_KERNEL(work->job, relief_canvas_lay)(work->painter, &at.patch, canvas);
    RELIEF_PICK_KERNEL(work->job, relief_canvas_cover)(work->painter, canvas);
    size_t channels = (size_t)work->splat->images[0]->channels;
    for (int j = 0; j < at.height; j++) {
        uint8_t weights[RELIEF_MAX_LAYERS][PATCH_INNER];
        RELIEF_PICK_KERNEL(work->job, relief_canvas_weigh)(work->painter, canvas, j, weights);
        for (size_t layer = 0; layer < work->splat->image_count * channels; layer++) {
            uint8_t *out =
                piece_row(work->splat->images[layer / channels], &at, j) + layer % channels;
            for (int i = 0; i < at.width; i++)
                out[i * channels] = weights[layer][i];
        }
    }
}

static bool prepare_painter(baking *work, bool lit)
{
    work->painter = relief_painter_create(work->field, work->job, work->error);
    if (!work->painter)
        return false;
    work->painter->true_cells = true;
    return relief_painter_set_look(work->painter, &work->look, work->job, work->error) &&
           (!lit || (relief_painter_need_sky(work->painter, work->job, work->error) &&
                     relief_painter_need_shadows(work->painter, work->job, work->error)));
}

static bool run_pieces(baking *work, const char *stage, relief_item_fn *body)
{
    int count = pieces_along(work->width) * pieces_along(work->height);
    relief_job job = relief_job_pin(work->job);
    size_t workers = (size_t)relief_mini(job.threads, count);
    work->canvases =
        relief_job_allocate_zeroed(work->job, workers, sizeof *work->canvases, work->error);
    bool done =
        work->canvases && relief_parallel_stage(&job, stage, count, body, work, work->error);
    relief_free(work->canvases);
    return done;
}

static bool bake_colors(baking *work, relief_map map)
{
    if (map == RELIEF_MAP_BANDS) {
        work->look.colors = RELIEF_COLORS_BANDS;
        work->look.texture = NULL;
    }
    bool done = prepare_painter(work, map == RELIEF_MAP_COLOR && work->options.lit) &&
                run_pieces(work, "painting", paint_piece);
    relief_painter_destroy(work->painter);
    return done;
}

/* A pixel is void if its nearest sample is. */
static void mark_voids(void *context, int first, int end, int worker)
{
    (void)worker;
    const baking *work = context;
    const relief_field *field = work->field;
    relief_image *image = work->image;
    size_t size = relief_image_stride(image) / (size_t)image->width;
    size_t alpha = size / (size_t)image->channels;
    double columns = (field->width - 1.0) / (image->width - 1);
    for (int j = first; j < end; j++) {
        const float *heights =
            relief_field_row(field, (int)(j * (field->height - 1.0) / (image->height - 1) + 0.5));
        uint8_t *pixel = relief_image_row(image, image->height - 1 - j);
        for (int i = 0; i < image->width; i++, pixel += size) {
            bool missing = isnan(heights[(int)(i * columns + 0.5)]);
            if (missing && image->type == RELIEF_PIXEL_F32)
                for (int c = 0; c < image->channels; c++)
                    ((float *)pixel)[c] = NAN;
            else if (missing)
                memset(pixel, 0, size);
            else if (image->channels % 2 == 0)
                memset(pixel + size - alpha, 255, alpha);
        }
    }
}

relief_image *relief_bake(const relief_field *field, relief_map map, const relief_look *look,
                          const relief_bake_options *options, const relief_job *job,
                          relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    baking work = {.field = field, .job = job, .error = error};
    if (!begin(&work, look, options))
        return NULL;
    bool voids = relief_field_measure(field, job).voids > 0;
    bool colors = map == RELIEF_MAP_COLOR || map == RELIEF_MAP_BANDS;
    relief_pixel_type type = colors ? RELIEF_PIXEL_U8 : work.options.type;
    int channels =
        (colors || map == RELIEF_MAP_NORMAL ? 3 : 1) + (voids && type != RELIEF_PIXEL_F32);
    work.image = create_map(&work, channels, type);
    bool done = work.image && (colors ? bake_colors(&work, map)
                                      : relief_bake_shape(field, voids, map, &work.look,
                                                          &work.options, work.image, job, error));
    if (!done) {
        relief_image_destroy(work.image);
        return NULL;
    }
    if (voids)
        relief_parallel_rows(job, NULL, work.width, work.height, mark_voids, &work, NULL);
    return work.image;
}

relief_splat *relief_bake_splat(const relief_field *field, int channels, const relief_look *look,
                                const relief_bake_options *options, const relief_job *job,
                                relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    baking work = {.field = field, .job = job, .error = error};
    if (channels != 1 && channels != 4) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "a splat map has 1 or 4 channels, not %d",
                    channels);
        return NULL;
    }
    relief_splat *splat = work.splat = relief_job_allocate_zeroed(job, 1, sizeof *splat, error);
    bool done = splat && begin(&work, look, options);
    work.look.texture = NULL;
    done = done && prepare_painter(&work, false);
    if (done) {
        splat->layer_count = work.painter->rules.layer_count;
        splat->image_count = (splat->layer_count + channels - 1) / channels;
        memcpy(splat->names, work.painter->rules.names, sizeof splat->names);
    }
    for (int k = 0; done && k < splat->image_count; k++) {
        splat->images[k] = create_map(&work, channels, RELIEF_PIXEL_U8);
        done = splat->images[k];
    }
    done = done && run_pieces(&work, "weighing layers", weigh_piece);
    relief_painter_destroy(work.painter);
    if (!done)
        relief_splat_destroy(splat);
    return done ? splat : NULL;
}

void relief_splat_destroy(relief_splat *splat)
{
    for (int k = 0; splat && k < splat->image_count; k++)
        relief_image_destroy(splat->images[k]);
    relief_free(splat);
}
