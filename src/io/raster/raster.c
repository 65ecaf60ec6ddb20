#include "io/raster/raster.h"
#include "io/raster/sidecars.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "io/paths.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK = 1024, ROWS_PER_REPORT = 64 };

/* A window may be cut from a file far larger than a field. */
#define LONGEST_STORED_SIDE (1 << 24)

void relief_raster_orient(relief_raster *raster, int orientation)
{
    raster->transpose = orientation >= 5 && orientation <= 8;
    raster->flip_columns =
        orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    raster->flip_rows =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

void relief_raster_place(relief_raster *raster, const double t[6])
{
    double across = hypot(t[1], t[4]);
    double down = hypot(t[2], t[5]);
    if (!(across > 0 && down > 0 && isfinite(t[0] + t[3] + across + down)))
        return;
    double width = (double)raster->width;
    double height = (double)raster->height;
    /* Straight means within a hundredth of a cell, from one side to the other. */
    bool straight = fabs(t[2]) * height <= 0.01 * across && fabs(t[4]) * width <= 0.01 * down;
    raster->transpose = fabs(t[5]) * height <= 0.01 * across && fabs(t[1]) * width <= 0.01 * down;
    raster->rotated = !straight && !raster->transpose;
    raster->flip_columns = raster->transpose ? t[4] > 0 : straight && t[1] < 0;
    raster->flip_rows = raster->transpose ? t[2] < 0
                        : straight        ? t[5] > 0
                                          : t[1] * t[5] > t[2] * t[4];
    relief_place *place = &raster->place;
    place->step_x = raster->transpose ? down : across;
    place->step_y = raster->transpose ? across : down;
    place->x = t[0] + fmin(width * t[1], 0) + fmin(height * t[2], 0) + place->step_x / 2;
    place->y = t[3] + fmin(width * t[4], 0) + fmin(height * t[5], 0) + place->step_y / 2;
}

void relief_reader_aim(relief_reader *reader)
{
    const relief_raster *raster = &reader->raster;
    relief_rectangle window = reader->target.window;
    if (raster->transpose)
        window = (relief_rectangle){window.row, window.column, window.height, window.width};
    if (raster->flip_columns)
        window.column = (int)raster->width - window.column - window.width;
    if (raster->flip_rows)
        window.row = (int)raster->height - window.row - window.height;
    reader->wanted = window.width > 0 && window.height > 0 ? window : (relief_rectangle){0};
}

static bool begin(relief_reader *reader, const relief_raster *raster)
{
    if (raster->width < 1 || raster->height < 1)
        return relief_reader_damaged(reader, raster->format, "it has no samples");
    if (raster->width > LONGEST_STORED_SIDE || raster->height > LONGEST_STORED_SIDE)
        return relief_fail(reader->error, RELIEF_ERROR_LIMIT,
                           "%" PRId64 "x%" PRId64 " samples is past the limit of %d a side",
                           raster->width, raster->height, RELIEF_MAX_SIDE);
    int width = (int)raster->width;
    int height = (int)raster->height;
    reader->raster = *raster;
    reader->target = (relief_destination){0};
    if (!reader->begin(reader, raster->transpose ? height : width,
                       raster->transpose ? width : height))
        return false;
    relief_reader_aim(reader);
    return true;
}

bool relief_reader_begin(relief_reader *reader, const relief_raster *raster)
{
    relief_raster whole = *raster;
    char *crs = NULL;
    bool done = relief_sidecars_read(reader, &whole, &crs) && begin(reader, &whole);
    relief_free(crs);
    return done;
}

/* Markers that a tile does not declare are found only later, and by then must have hidden nothing.
 */
static bool covers(float value, const char *element)
{
    float before = 0;
    memcpy(&before, element, sizeof before);
    bool marker = value == -9999 || value <= -INT16_MAX;
    return !isnan(value) && (!marker || isnan(before));
}

static void scatter(relief_reader *reader, const char *pixels, int count, char *to, ptrdiff_t pace)
{
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader->raster);
    float elements[CHUNK];
    for (int first = 0; first < count; first += CHUNK) {
        int length = relief_mini(CHUNK, count - first);
        reader->convert(reader, pixels + (size_t)first * pixel_bytes, length, elements);
        for (int k = 0; k < length; k++)
            if (!reader->target.merge || covers(elements[k], to + (first + k) * pace * 4))
                memcpy(to + (first + k) * pace * 4, &elements[k], 4);
    }
}

void relief_reader_put(relief_reader *reader, int column, int row, int count, int step,
                       const void *pixels)
{
    if (reader->divert) {
        reader->divert(reader, column, row, count, step, pixels);
        return;
    }
    const relief_raster *raster = &reader->raster;
    relief_rectangle wanted = reader->wanted;
    int skipped = relief_maxi(0, wanted.column - column + step - 1) / step;
    count = relief_mini(count, (wanted.column + wanted.width - column + step - 1) / step) - skipped;
    if (count <= 0 || row < wanted.row || row >= wanted.row + wanted.height)
        return;
    const char *first = (const char *)pixels + (size_t)skipped * relief_raster_pixel_bytes(raster);

    int i = column + skipped * step - wanted.column;
    int j = row - wanted.row;
    ptrdiff_t along = raster->transpose ? reader->target.pitch : 1;
    ptrdiff_t across = raster->transpose ? 1 : reader->target.pitch;
    ptrdiff_t start = (raster->flip_columns ? wanted.width - 1 - i : i) * along +
                      (raster->flip_rows ? wanted.height - 1 - j : j) * across;
    ptrdiff_t pace = (raster->flip_columns ? -step : step) * along;
    char *to = (char *)reader->target.corner + start * 4;
    if (pace == 1 && !reader->target.merge)
        reader->convert(reader, first, count, to);
    else
        scatter(reader, first, count, to, pace);
}

relief_rectangle relief_reader_blocks(const relief_reader *reader, int width, int height)
{
    relief_rectangle wanted = reader->wanted;
    int column = wanted.column / width;
    int row = wanted.row / height;
    return (relief_rectangle){column, row, (wanted.column + wanted.width - 1) / width + 1 - column,
                              (wanted.row + wanted.height - 1) / height + 1 - row};
}

bool relief_reader_progress(relief_reader *reader, int row)
{
    double end = reader->wanted.row + reader->wanted.height;
    return row % ROWS_PER_REPORT != 0 ||
           relief_job_progress(reader->job, "reading", fmin(row / end, 1), reader->error);
}

bool relief_reader_used(relief_reader *reader, const char *path)
{
    return !reader->files || relief_lines_add(reader->files, reader->error, "%s", path);
}

bool relief_reader_assume(relief_reader *reader, const char *format, ...)
{
    char line[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, RELIEF_NAMED(reader->job, format), arguments);
    va_end(arguments);
    relief_lines *lines = reader->assumptions;
    for (size_t k = 0; lines && k < lines->count; k++)
        if (strcmp(lines->items[k], line) == 0)
            return true;
    return !lines || relief_lines_add(lines, reader->error, "%s", line);
}

bool relief_reader_unrecognized(relief_reader *reader)
{
    const char *advice = !reader->heights ? ""
                         : relief_path_ends_with(reader->source->name, ".hgt")
                             ? "; an SRTM tile must be whole and keep its name, such as N42E001.hgt"
                             : "; for a file with no header, give `raw = WxH:TYPE`";
    reader->unrecognized = true;
    reader->line = 0;
    return relief_fail(reader->error, RELIEF_ERROR_DATA, "not a %s format that relief knows%s",
                       reader->heights ? "terrain" : "picture", RELIEF_NAMED(reader->job, advice));
}

bool relief_reader_cut_short(relief_reader *reader)
{
    return relief_fail(reader->error, RELIEF_ERROR_DATA,
                       "the file is cut short, after %" PRIu64 " bytes", reader->source->size);
}

bool relief_reader_damaged(relief_reader *reader, const char *format, const char *cause)
{
    return relief_fail(reader->error, RELIEF_ERROR_DATA, "a damaged %s file: %s", format, cause);
}
