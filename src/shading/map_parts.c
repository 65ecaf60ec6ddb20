#include "shading/map_parts.h"

#include "base/memory.h"
#include "base/pinned.h"

#include <string.h>

typedef struct painting {
    const relief_painter *painter;
    const relief_map_part *part;
    relief_subgrid patches; /* Their columns and rows, which are the whole map's. */
    relief_canvas *canvases;
    const relief_job *job;
} painting;

static relief_subgrid patches_over(relief_subgrid box)
{
    return (relief_subgrid){box.west / PATCH_INNER, box.south / PATCH_INNER,
                            (box.east - 1) / PATCH_INNER + 1, (box.north - 1) / PATCH_INNER + 1};
}

relief_subgrid relief_map_painted_box(relief_subgrid box)
{
    relief_subgrid patches = patches_over(box);
    return (relief_subgrid){patches.west * PATCH_INNER - 2, patches.south * PATCH_INNER - 2,
                            patches.east * PATCH_INNER + 2, patches.north * PATCH_INNER + 2};
}

typedef struct piece {
    relief_patch patch;
    int column, row;       /* Its first inner point, among the part's pixels. */
    relief_subgrid points; /* The inner ones that are in the part. */
} piece;

static piece find_piece(const painting *work, int item)
{
    int across = work->patches.east - work->patches.west;
    int column = (work->patches.west + item % across) * PATCH_INNER;
    int row = (work->patches.south + item / across) * PATCH_INNER;
    const relief_map_part *part = work->part;
    double step_x = relief_field_extent_x(work->painter->field) / (part->size[0] - 1);
    double step_y = relief_field_extent_y(work->painter->field) / (part->size[1] - 1);
    return (piece){{(column - 1) * step_x, (row - 1) * step_y, step_x, step_y},
                   column - part->box.west,
                   row - part->box.south,
                   relief_subgrid_within(part->box, column, row, PATCH_INNER, PATCH_INNER)};
}

/* The first pixel that a row of a piece's points sets. */
static uint8_t *piece_row(const relief_image *image, const piece *at, int j)
{
    return (uint8_t *)relief_image_row(image, image->height - 1 - at->row - j) +
           (size_t)(at->column + at->points.west) * image->channels;
}

static bool paint_piece(void *context, int item, int worker, relief_error *error)
{
    const painting *work = context;
    piece at = find_piece(work, item);
    uint8_t pixels[PATCH_INNER][PATCH_INNER][4];
    if (!relief_painter_paint(work->painter, &at.patch, work->job, &work->canvases[worker],
                              (uint8_t *)pixels))
        return relief_fail_memory(error);
    const relief_image *image = work->part->images[0];
    size_t channels = (size_t)image->channels;
    for (int j = at.points.south; j < at.points.north; j++) {
        uint8_t *out = piece_row(image, &at, j);
        for (int i = at.points.west; i < at.points.east; i++, out += channels)
            memcpy(out, pixels[j][i], 3);
    }
    relief_streamed_texture *texture = work->painter->look.streamed_texture;
    return !texture || relief_streamed_texture_check(texture, error);
}

static bool weigh_piece(void *context, int item, int worker, relief_error *error)
{
    (void)error;
    const painting *work = context;
    piece at = find_piece(work, item);
    relief_canvas *canvas = &work->canvases[worker];
    RELIEF_PICK_KERNEL(work->job, relief_canvas_lay)(work->painter, &at.patch, canvas);
    RELIEF_PICK_KERNEL(work->job, relief_canvas_cover)(work->painter, canvas);
    relief_image *const *images = work->part->images;
    size_t channels = (size_t)images[0]->channels;
    for (int j = at.points.south; j < at.points.north; j++) {
        uint8_t weights[RELIEF_MAX_LAYERS][PATCH_INNER];
        RELIEF_PICK_KERNEL(work->job, relief_canvas_weigh)(work->painter, canvas, j, weights);
        for (size_t layer = 0; layer < work->part->image_count * channels; layer++) {
            uint8_t *out = piece_row(images[layer / channels], &at, j) + layer % channels;
            for (int i = at.points.west; i < at.points.east; i++, out += channels)
                *out = weights[layer][i];
        }
    }
    return true;
}

bool relief_map_paint(const relief_painter *painter, const relief_map_part *part, bool weights,
                      const relief_job *job, relief_error *error)
{
    relief_job pinned = relief_job_pin(job);
    painting work = {painter, part, patches_over(part->box), .job = &pinned};
    int count = (int)relief_subgrid_area(work.patches);
    size_t workers = (size_t)relief_mini(pinned.threads, count);
    work.canvases = relief_job_allocate_zeroed(job, workers, sizeof *work.canvases, error);
    bool done = work.canvases &&
                relief_parallel_try(&pinned, weights ? "weighing layers" : "painting", count,
                                    weights ? weigh_piece : paint_piece, &work, error);
    relief_free(work.canvases);
    return done;
}

typedef struct marking {
    const relief_grid *heights;
    const relief_map_part *part;
} marking;

static void mark_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const marking *work = context;
    const relief_grid grid = *work->heights;
    const relief_map_part *part = work->part;
    const relief_image *image = part->images[0];
    size_t size = relief_image_stride(image) / (size_t)image->width;
    size_t alpha = size / (size_t)image->channels;
    double columns = (grid.width - 1.0) / relief_maxi(part->size[0] - 1, 1);
    int last_row = relief_maxi(part->size[1] - 1, 1);
    for (int j = first; j < end; j++) {
        int row = (int)((part->box.south + j) * (grid.height - 1.0) / last_row + 0.5);
        uint8_t *pixel = relief_image_row(image, image->height - 1 - j);
        for (int i = part->box.west; i < part->box.east; i++, pixel += size) {
            bool missing = isnan(relief_grid_float(&grid, (int)(i * columns + 0.5), row));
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

void relief_map_mark_voids(const relief_grid *heights, const relief_map_part *part,
                           const relief_job *job)
{
    const relief_image *image = part->images[0];
    relief_parallel_rows(job, NULL, image->width, image->height, mark_rows,
                         &(marking){heights, part}, NULL);
}
