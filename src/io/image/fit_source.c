/* A georeferenced image that is redrawn over a terrain a rectangle at a time.
 *
 * Level 0 is blended from the image's, as in fit.c. Any other would be blurred by that, so each of
 * its pixels is the mean over its own square of the image's next finer level. */
#include "io/image/fit.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "field/pixels.h"

#include <math.h>
#include <string.h>

/* A rectangle is drawn from a coarser level if it would take so many times its own pixels. */
enum { MOST_SHRINKING = 16 };

typedef struct fitted {
    relief_texture_source image;
    relief_fitting *fit;
    relief_job job; /* For its allocator. */
    bool covers;    /* The image reaches all of the terrain. */
} fitted;

/* Where the middle of a level's pixel is in the image: pixels from its south-west corner. */
static inline void locate(const fitted *own, int level, int column, int row, double at[2])
{
    const int *size = own->fit->size;
    double across = (column + 0.5) * (1 << level) / size[0];
    double up = (row + 0.5) * (1 << level) / size[1];
    relief_fitting_locate(own->fit, RELIEF_FIT_CELLS * (across < 1 ? across : 1),
                          RELIEF_FIT_CELLS * (up < 1 ? 1 - up : 0), at);
    at[0] += 0.5;
    at[1] = own->image.height - 0.5 - at[1];
}

/* The least and the most of that along each axis, over a rectangle's rim. */
static void find_bounds(const fitted *own, int level, relief_rect rect, double low[2],
                        double high[2])
{
    low[0] = low[1] = INFINITY;
    high[0] = high[1] = -INFINITY;
    for (int j = 0; j < rect.height; j++) {
        int step = j == 0 || j == rect.height - 1 ? 1 : relief_maxi(rect.width - 1, 1);
        for (int i = 0; i < rect.width; i += step) {
            double at[2];
            locate(own, level, rect.column + i, rect.row + j, at);
            for (int axis = 0; axis < 2; axis++) {
                low[axis] = fmin(low[axis], at[axis]);
                high[axis] = isfinite(at[axis]) ? fmax(high[axis], at[axis]) : INFINITY;
            }
        }
    }
}

/* The pixels of one of the image's levels that are blended within those bounds. */
static relief_rect find_window(const fitted *own, int level, const double low[2],
                               const double high[2])
{
    int first[2];
    int last[2];
    for (int axis = 0; axis < 2; axis++) {
        int end = relief_level_side(axis ? own->image.height : own->image.width, level) - 1;
        first[axis] = (int)fmin(fmax(ldexp(low[axis], -level) - 1, 0), end);
        last[axis] = (int)fmin(fmax(ldexp(high[axis], -level) + 1, first[axis]), end);
    }
    return (relief_rect){first[0], first[1], last[0] - first[0] + 1, last[1] - first[1] + 1};
}

/* The share of a pixel that is `width` wide, with that middle, that lies on a side of the image. */
static inline double share_inside(double middle, double width, int side)
{
    double from = middle - width / 2;
    double to = middle + width / 2;
    double inside = (to < side ? to : side) - (from > 0 ? from : 0);
    return !isnan(middle) && inside > 0 ? inside / width : 0;
}

typedef struct drawing {
    int level, image_level;
    relief_rect rect, window;
    relief_image pixels; /* The window's. */
} drawing;

/* Makes each pixel the mean of the four around its north-east corner. */
static void average_corners(const relief_image *image)
{
    size_t last = 4 * (size_t)(image->width - 1);
    for (int j = 0; j < image->height; j++) {
        uint8_t *row = relief_image_row(image, j);
        const uint8_t *north = relief_image_row(image, relief_mini(j + 1, image->height - 1));
        int rounding = 1 + j % 2; /* Or the level would be the brighter. */
#pragma omp simd
        for (size_t k = 0; k < last; k++)
            row[k] = (uint8_t)((row[k] + row[k + 4] + north[k] + north[k + 4] + rounding) / 4);
        for (size_t k = last; k < last + 4; k++)
            row[k] = (uint8_t)((row[k] + north[k] + rounding - 1) / 2);
    }
}

/* How many pixels from that column on lie in its cell of the lattice, and so in a line. */
static int count_in_cell(const fitted *own, int level, int column)
{
    double cell = ldexp(own->fit->size[0], -level) / RELIEF_FIT_CELLS;
    double end = (floor((column + 0.5) / cell) + 1) * cell - 0.5;
    return (int)fmax(ceil(end) - column, 1);
}

static void draw_run(const fitted *own, const drawing *work, int column, int row, int count,
                     uint8_t *out)
{
    double first[2];
    double step[2];
    locate(own, work->level, column, row, first);
    locate(own, work->level, column + count - 1, row, step);
    double scale = 1.0 / (1 << work->image_level);
    double middle = work->image_level < work->level ? 1 : 0.5; /* Of the window's first pixel. */
    double places[2][RELIEF_FIT_RUN];
    for (int axis = 0; axis < 2; axis++) {
        step[axis] = (step[axis] - first[axis]) / relief_maxi(count - 1, 1);
        double origin = (axis ? work->window.row : work->window.column) + middle;
#pragma omp simd
        for (int k = 0; k < count; k++)
            places[axis][k] = (first[axis] + k * step[axis]) * scale - origin;
    }
    RELIEF_PICK_KERNEL(&own->job, relief_image_blend)
    (&work->pixels, places[0], places[1], count, out);
    double width = 1 << work->level;
    for (int k = 0; k < count && !own->covers; k++, out += 4) {
        double share = share_inside(first[0] + k * step[0], width, own->image.width) *
                       share_inside(first[1] + k * step[1], width, own->image.height);
        for (int c = 0; c < 4 && share < 1; c++)
            out[c] = (uint8_t)(out[c] * share + 0.5);
    }
}

static void draw(const fitted *own, const drawing *work, uint8_t *out)
{
    relief_rect rect = work->rect;
    if (work->image_level < work->level)
        average_corners(&work->pixels);
    for (int i = 0, count = 0; i < rect.width; i += count) {
        count = relief_mini(count_in_cell(own, work->level, rect.column + i),
                            relief_mini(rect.width - i, RELIEF_FIT_RUN));
        for (int j = 0; j < rect.height; j++)
            draw_run(own, work, rect.column + i, rect.row + j, count,
                     out + 4 * ((size_t)j * (size_t)rect.width + (size_t)i));
    }
}

static bool read_fitted(void *context, int level, relief_rect rect, uint8_t *pixels,
                        relief_error *error)
{
    const fitted *own = context;
    const relief_texture_source *image = &own->image;
    double low[2];
    double high[2];
    find_bounds(own, level, rect, low, high);
    double reach = ldexp(1, level);
    if (low[0] > image->width + reach || low[1] > image->height + reach ||
        fmin(high[0], high[1]) < -reach) {
        memset(pixels, 0, 4 * (size_t)rect.width * (size_t)rect.height);
        return true;
    }
    int longest = relief_maxi(image->width, image->height);
    drawing work = {level, relief_maxi(level - 1, 0), rect, .pixels.channels = 4};
    while (work.image_level > 0 && relief_level_side(longest, work.image_level - 1) == 1)
        work.image_level--;
    for (;; work.image_level++) {
        work.window = find_window(own, work.image_level, low, high);
        if ((double)work.window.width * work.window.height <=
            MOST_SHRINKING * pow(relief_maxi(rect.width, rect.height) + 2, 2))
            break;
    }
    work.pixels.width = work.window.width;
    work.pixels.height = work.window.height;
    work.pixels.pixels = relief_job_allocate(&own->job, (size_t)work.window.height,
                                             relief_image_stride(&work.pixels), error);
    bool done = work.pixels.pixels && image->read(image->context, work.image_level, work.window,
                                                  work.pixels.pixels, error);
    if (done)
        draw(own, &work, pixels);
    relief_free(work.pixels.pixels);
    return done;
}

static void close_fitted(void *context)
{
    fitted *own = context;
    own->image.close(own->image.context);
    relief_free(own->fit);
    relief_free(own);
}

static bool covers_all(const fitted *own)
{
    const int *size = own->fit->size;
    bool covers = true;
    for (int k = 0; k < RELIEF_FIT_NODES * RELIEF_FIT_NODES; k++) {
        div_t node = div(k, RELIEF_FIT_NODES);
        double at[2];
        locate(own, 0, (size[0] - 1) * node.rem / RELIEF_FIT_CELLS,
               (size[1] - 1) * node.quot / RELIEF_FIT_CELLS, at);
        covers &=
            at[0] >= 0 && at[0] <= own->image.width && at[1] >= 0 && at[1] <= own->image.height;
    }
    return covers;
}

bool relief_texture_source_fit(relief_texture_source *source, relief_fitting *fit,
                               const relief_job *job, relief_error *error)
{
    fitted *own = relief_job_allocate(job, 1, sizeof *own, error);
    if (!own) {
        source->close(source->context);
        relief_free(fit);
        return false;
    }
    *own = (fitted){*source, fit, .job = job ? *job : relief_job_defaults()};
    own->covers = covers_all(own);
    *source = (relief_texture_source){fit->size[0], fit->size[1], own->covers && source->opaque,
                                      read_fitted,  close_fitted, .context = own};
    return true;
}
