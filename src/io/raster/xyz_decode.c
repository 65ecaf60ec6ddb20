/* Rows of X, Y and Z that lie on a regular grid, in any order and with any gaps. One pass finds the
 * grid and a second fills it, so that no point is held. */
#include "io/raster/raster.h"

#include "base/memory.h"
#include "io/text/table.h"

#include <string.h>
#include <strings.h>

enum { X, Y, Z, MOST_SAMPLES_PER_POINT = 256 };

#define ALIGNMENT 0.25 /* How far, in cells, a point may lie from the grid. */
#define SCATTERED "gdal_grid makes one from scattered points"

typedef struct axis {
    double low, high, last;
    double gap; /* The mean of the smallest gaps between successive points. */
    double gaps;
} axis;

typedef struct xyz_input {
    relief_reader *reader;
    relief_table table;
    axis axes[2];
    bool counting; /* Every X is above the one before, as the numbers of rows are. */
} xyz_input;

static int rank_name(const void *context, const char *name, int column)
{
    const char *band = context;
    if (column != Z)
        return relief_name_rank_axis(name, column, false);
    if (band)
        return strcasecmp(name, band) == 0 ? RELIEF_RANK_SURE + 1
                                           : RELIEF_RANK_SURE * (strcasestr(name, band) != NULL);
    bool placing = relief_name_rank_axis(name, X, false) >= RELIEF_RANK_SURE ||
                   relief_name_rank_axis(name, Y, false) >= RELIEF_RANK_SURE;
    return placing ? 0 : relief_name_rank_height(name);
}

static const relief_columns columns = {.count = 3,
                                       .titles = {"X", "Y", "Z"},
                                       .summary = "X, Y and Z",
                                       .advice = ", and `band` names the column of heights",
                                       .rank = rank_name,
                                       .first_optional = Z};

static void rewind_table(xyz_input *in, int skipped)
{
    relief_reader *reader = in->reader;
    in->table = (relief_table){.text = {reader->source, reader->job, reader->error,
                                        .buffer = in->table.text.buffer,
                                        .capacity = in->table.text.capacity},
                               .columns = &columns,
                               .context = reader->band,
                               .skipped = skipped};
}

/* Coordinates are rounded, so the gap is a mean. */
static void measure(axis *line, double at)
{
    double gap = fabs(at - line->last);
    if (gap > 0 && (line->gaps == 0 || gap < line->gap * (1 - ALIGNMENT)))
        *line = (axis){line->low, line->high, at, gap, 1};
    else if (gap > 0 && gap < line->gap * (1 + ALIGNMENT))
        line->gap += (gap - line->gap) / ++line->gaps;
    line->low = fmin(line->low, at);
    line->high = fmax(line->high, at);
    line->last = at;
}

static bool measure_points(xyz_input *in, int skipped)
{
    rewind_table(in, skipped);
    in->axes[X] = in->axes[Y] = (axis){INFINITY, -INFINITY, NAN, 0, 0};
    in->counting = true;
    for (double point[3]; relief_table_next(&in->table, point);) {
        in->counting &= !(point[X] <= in->axes[X].last);
        measure(&in->axes[X], point[X]);
        measure(&in->axes[Y], point[Y]);
    }
    bool done = relief_table_check(&in->table);
    in->reader->line = in->table.line;
    in->reader->unrecognized = in->table.rows == 0 && (done || in->table.line > 0) &&
                               in->table.heading.score < 2 * RELIEF_RANK_SURE;
    return done;
}

static bool check_grid(const xyz_input *in, double samples)
{
    const relief_table *table = &in->table;
    double points = (double)table->rows;
    /* A handful of points lie near some grid by chance. */
    double sparsest = fmin(fmax(points / 4, 1.5), MOST_SAMPLES_PER_POINT);
    const char *fault = NULL;
    /* Any three columns of whole numbers lie on some grid, with many gaps. */
    if (!table->named && table->width > 4 && !(samples <= 2 * points && points <= samples))
        fault = "it has many columns, and no header that names X, Y and Z among them";
    else if (!(samples <= points * sparsest))
        fault = "it has no X, Y and Z on a regular grid; " SCATTERED;
    else if (points > 1.5 * samples)
        fault = "it has several heights for each X and Y; keep the rows of one band or time";
    else if (table->text.unterminated && points < samples)
        fault = "the file is cut short: its grid has gaps, and its last line has no end";
    return !fault || relief_fail(in->reader->error, RELIEF_ERROR_DATA, "%s", fault);
}

static bool find_grid(xyz_input *in)
{
    relief_reader *reader = in->reader;
    const relief_table *table = &in->table;
    if (!measure_points(in, 0))
        return false;
    if (in->counting && !table->named && table->width > 3 && table->rows > 3 &&
        !(measure_points(in, 1) &&
          relief_reader_assume(reader, "it has no header, and its first column counts its rows: "
                                       "the next three are taken as X, Y and Z")))
        return false;
    const axis *x = &in->axes[X];
    const axis *y = &in->axes[Y];
    double width = round((x->high - x->low) / x->gap) + 1;
    double height = round((y->high - y->low) / y->gap) + 1;
    if (!check_grid(in, x->gap > 0 && y->gap > 0 ? width * height : NAN))
        return false;
    relief_raster raster =
        relief_raster_of("XYZ", (int64_t)width, (int64_t)height, 1, RELIEF_SAMPLE_F64);
    raster.place = (relief_place){x->low, y->low, (x->high - x->low) / (width - 1),
                                  (y->high - y->low) / (height - 1), .crs = NULL};
    raster.flip_rows = true;
    raster.elevation = true;
    memcpy(raster.axis, table->heading.names[X], sizeof raster.axis);
    memcpy(raster.quantity, table->heading.names[Z], sizeof raster.quantity);
    reader->band_found |= table->named;
    return relief_reader_begin(reader, &raster);
}

static bool fill_grid(xyz_input *in)
{
    relief_reader *reader = in->reader;
    relief_rectangle wanted = reader->wanted;
    double *voids =
        relief_job_allocate(in->reader->job, (size_t)wanted.width, sizeof *voids, reader->error);
    if (!voids)
        return false;
    for (int i = 0; i < wanted.width; i++)
        voids[i] = NAN;
    for (int row = wanted.row; row < wanted.row + wanted.height; row++)
        relief_reader_put(reader, wanted.column, row, wanted.width, 1, voids);
    relief_free(voids);

    const axis *x = &in->axes[X];
    const axis *y = &in->axes[Y];
    double columns_per_unit = (double)(reader->raster.width - 1) / (x->high - x->low);
    double rows_per_unit = (double)(reader->raster.height - 1) / (y->high - y->low);
    rewind_table(in, in->table.skipped);
    for (double point[3]; relief_table_next(&in->table, point);) {
        double column = (point[X] - x->low) * columns_per_unit;
        double row = (point[Y] - y->low) * rows_per_unit;
        if (!(fabs(column - rint(column)) < ALIGNMENT && fabs(row - rint(row)) < ALIGNMENT &&
              fabs(column) + fabs(row) < 1e9)) {
            reader->line = in->table.text.number;
            return relief_fail(reader->error, RELIEF_ERROR_DATA,
                               "the point is not on a regular grid; " SCATTERED);
        }
        relief_reader_put(reader, (int)rint(column), (int)rint(row), 1, 1, &point[Z]);
    }
    return !in->table.text.failed;
}

bool relief_xyz_decode(relief_reader *reader)
{
    xyz_input in = {.reader = reader};
    bool done = find_grid(&in) && (reader->wanted.height == 0 || fill_grid(&in));
    relief_free(in.table.text.buffer);
    return done;
}
