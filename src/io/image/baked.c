#include "io/image/baked.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "base/stretch.h"
#include "field/pixels.h"
#include "io/paths.h"

#include <string.h>

enum { LONGEST_JPEG_SIDE = 65500 };

/* The picture is baked in fixed bands, so its pixels do not depend on how they are asked for. */
typedef struct banding {
    const relief_baked_part *part;
    size_t stride;
    int rows_each, count;
    void **bands;   /* NULL unless it is held. */
    int first, end; /* Any that are held lie between these. */
    const relief_job *job;
} banding;

static void drop_bands(banding *work, int kept_first, int kept_end)
{
    for (int band = work->first; band < work->end; band++) {
        if (band >= kept_first && band < kept_end)
            continue;
        relief_free(work->bands[band]);
        work->bands[band] = NULL;
    }
    work->first = kept_first;
    work->end = kept_end;
}

/* Makes the pixels of `rect` from those of `inside`, which is the nearest of the image to it. */
static void spread(const banding *work, relief_rect inside, const char *baked, relief_rect rect,
                   char *pixels)
{
    size_t whole = relief_pixel_bytes(&relief_baker_layout(work->part->baker)->image);
    size_t size = work->stride / (size_t)rect.width;
    baked += (size_t)relief_maxi(work->part->channel - 1, 0) * size;
    for (int j = 0; j < rect.height; j++) {
        size_t row = (size_t)relief_maxi(j - (rect.height - inside.height), 0);
        const char *from = baked + row * (size_t)inside.width * whole;
        char *to = pixels + (size_t)j * work->stride;
        for (size_t byte = 0; byte < size; byte++)
            for (size_t i = 0; i < (size_t)inside.width; i++)
                to[i * size + byte] = from[i * whole + byte];
        for (size_t at = (size_t)inside.width * size; at < work->stride; at++)
            to[at] = to[at - size];
    }
}

static bool read_band(const banding *work, relief_rect rect, void *pixels, relief_error *error)
{
    const relief_baked_part *part = work->part;
    const relief_image *image = &relief_baker_layout(part->baker)->image;
    relief_rect inside = {.column = relief_mini(rect.column, image->width - 1),
                          .row = relief_mini(rect.row, image->height - 1)};
    inside.width = relief_mini(rect.width, image->width - inside.column);
    inside.height = relief_mini(rect.height, image->height - inside.row);
    if (!part->channel && inside.width == rect.width && inside.height == rect.height)
        return relief_baker_read(part->baker, part->image, inside, pixels, work->job, error);
    char *baked = relief_job_allocate(work->job, (size_t)inside.width * (size_t)inside.height,
                                      relief_pixel_bytes(image), error);
    bool done =
        baked && relief_baker_read(part->baker, part->image, inside, baked, work->job, error);
    if (done)
        spread(work, inside, baked, rect, pixels);
    relief_free(baked);
    return done;
}

static bool bake_band(banding *work, int band, relief_error *error)
{
    const relief_baked_part *part = work->part;
    relief_rect rect = part->rect;
    int top = rect.row + rect.height - band * work->rows_each;
    rect.row = relief_maxi(top - work->rows_each, rect.row);
    rect.height = top - rect.row;
    work->bands[band] = relief_job_allocate(work->job, (size_t)rect.height, work->stride, error);
    return work->bands[band] && read_band(work, rect, work->bands[band], error);
}

static bool prepare_rows(void *context, int first, int end, relief_error *error)
{
    banding *work = context;
    drop_bands(work, first / work->rows_each, (end - 1) / work->rows_each + 1);
    for (int band = work->first; band < work->end; band++)
        if (!work->bands[band] && !bake_band(work, band, error))
            return false;
    return true;
}

static const void *find_row(const void *context, int row)
{
    const banding *work = context;
    return (const char *)work->bands[row / work->rows_each] +
           (size_t)(row % work->rows_each) * work->stride;
}

static bool check_side(relief_rect rect, const char *path, const relief_job *job,
                       relief_error *error)
{
    bool jpeg = relief_path_ends_with(path, ".jpg") || relief_path_ends_with(path, ".jpeg");
    int most = jpeg                                  ? LONGEST_JPEG_SIDE
               : relief_path_ends_with(path, ".png") ? LONGEST_PNG_SIDE
                                                     : RELIEF_MAX_STREAMED_SIDE;
    return relief_maxi(rect.width, rect.height) <= most ||
           relief_fail(error, RELIEF_ERROR_LIMIT,
                       RELIEF_NAMED(job, "%s: %dx%d pixels is past this format's %d a side; use "
                                         ".tif, `tiles` or `size`"),
                       path, rect.width, rect.height, most);
}

bool relief_baked_write_pending(const relief_baked_part *part, const char *path,
                                relief_output *output, const relief_job *job, relief_error *error)
{
    *output = (relief_output){0};
    if (!check_side(part->rect, path, job, error))
        return false;
    relief_image image = relief_baker_layout(part->baker)->image;
    image.width = part->rect.width;
    image.height = part->rect.height;
    image.place = part->place;
    image.channels = part->channel ? 1 : image.channels;
    relief_stretch stretch;
    relief_job step = relief_stretch_job(&stretch, job, "writing");
    step.note = relief_stretch_note;
    relief_stretch_advance(&stretch, 1, "writing");
    banding work = {part, relief_image_stride(&image), relief_baker_band(part->baker, image.width),
                    .job = &step};
    work.count = (image.height - 1) / work.rows_each + 1;
    work.bands = relief_job_allocate_zeroed(job, (size_t)work.count, sizeof *work.bands, error);
    relief_image_feed feed = {prepare_rows, find_row, &work};
    bool done = work.bands && relief_image_write_fed(&image, &feed, path, output, &step, error);
    drop_bands(&work, 0, 0);
    relief_free((void *)work.bands);
    return relief_stretch_end(&stretch, done, error);
}
