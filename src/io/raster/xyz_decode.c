/* Lines of X, Y and Z that lie on a regular grid, in any order and with any gaps. One pass finds
 * the grid and a second fills it, so that no point is held. */
#include "io/raster/text_lines.h"

#include "base/memory.h"
#include "io/decimal.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_FIELDS = 16, MOST_HEADER_LINES = 100, MOST_SAMPLES_PER_POINT = 256 };

#define ALIGNMENT 0.25 /* How far, in cells, a point may lie from the grid. */

typedef struct axis {
    double low, high, last;
    double gap,
        gaps; /* The mean of the smallest gaps between successive points, and their count. */
} axis;

typedef struct xyz_input {
    relief_text_lines lines;
    int fields[3]; /* Those of X, Y and Z. */
    double points;
    axis axes[2];
} xyz_input;

/* A comma separates, unless something else does: it is then a decimal comma. */
static const char *separators_of(const char *line)
{
    const char *comma = strchr(line, ',');
    if (strchr(line, ';'))
        return ";";
    if (strchr(line, '\t') && !(comma && comma[1] == '\t'))
        return "\t";
    if (!comma)
        return " ";
    const char *space = strchr(line, ' ');
    return !strchr(line, '.') && isdigit((unsigned char)comma[1]) && space &&
                   isdigit((unsigned char)space[1]) && isdigit((unsigned char)space[-1])
               ? " "
               : ",";
}

/* Ends each field with a NUL, and returns how many there are. */
static int split(char *line, char *fields[MOST_FIELDS])
{
    line += strspn(line, " \t");
    char separator = *separators_of(line);
    int count = 0;
    for (char *end = line; count < MOST_FIELDS && end && *line; line = end ? end + 1 : line) {
        line += strspn(line, " \t\"");
        fields[count++] = line;
        end = strchr(line, separator);
        if (end)
            *end = '\0';
    }
    return count;
}

static bool read_field(const char *field, double *number)
{
    const char *end = relief_take_decimal(field, number);
    return end != field && !end[strspn(end, " \t\"")];
}

/* 0 for X, 1 for Y and 2 for Z; -1 for any other name. */
static int role_of(const char *name)
{
    static const char *const names[][3] = {
        {"lon", "lat", "alt"}, {"east", "north", "elev"}, {"rechts", "hoch", "height"}};
    for (int role = 0; role < 3; role++) {
        if (tolower((unsigned char)name[0]) == 'x' + role && !isalpha((unsigned char)name[1]))
            return role;
        for (size_t k = 0; k < RELIEF_COUNT_OF(names); k++)
            if (strncasecmp(name, names[k][role], strlen(names[k][role])) == 0)
                return role;
    }
    return -1;
}

static void read_names(xyz_input *in, char *const *fields, int count)
{
    int found[3] = {-1, -1, -1};
    for (int k = count - 1; k >= 0; k--)
        if (role_of(fields[k]) >= 0)
            found[role_of(fields[k])] = k;
    if (found[0] >= 0 && found[1] >= 0 && found[2] >= 0)
        memcpy(in->fields, found, sizeof found);
}

static bool is_void(const char *field)
{
    return !field[strspn(field, "\"")] || strncasecmp(field, "nan", 3) == 0 ||
           strcasecmp(field, "NA") == 0;
}

/* False at the end, and on failure. */
static bool next_point(xyz_input *in, double point[3])
{
    for (char *line; (line = relief_text_next(&in->lines));) {
        if (!line[strspn(line, " \t,;\"\x1a")])
            continue;
        char *fields[MOST_FIELDS];
        int count = split(line, fields);
        int read = 0;
        while (read < 3 && in->fields[read] < count &&
               read_field(fields[in->fields[read]], &point[read]))
            read++;
        const char *next = read < 3 && in->fields[read] < count ? fields[in->fields[read]] : NULL;
        if (read == 2 && next && is_void(next))
            point[read++] = NAN;
        if (read == 3 && isfinite(point[0] + point[1])) {
            in->points++;
            return true;
        }
        /* A title may hold a number, but not Y and Z both. */
        bool numeric = in->fields[1] < count && read_field(fields[in->fields[1]], &point[1]) &&
                       in->fields[2] < count && read_field(fields[in->fields[2]], &point[2]);
        if (in->points > 0 || read > 0 || numeric || in->lines.number > MOST_HEADER_LINES)
            return relief_text_refuse(&in->lines, "numbers for X, Y and Z", next ? next : line);
        read_names(in, fields, count);
    }
    return false;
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

static bool find_grid(xyz_input *in)
{
    relief_reader *reader = in->lines.reader;
    for (double point[3] = {0}; next_point(in, point);)
        for (int k = 0; k < 2; k++)
            measure(&in->axes[k], point[k]);
    if (in->lines.failed)
        return false;
    const axis *x = &in->axes[0];
    const axis *y = &in->axes[1];
    double width = round((x->high - x->low) / x->gap) + 1;
    double height = round((y->high - y->low) / y->gap) + 1;
    if (!(x->gap > 0 && y->gap > 0 && width * height <= in->points * MOST_SAMPLES_PER_POINT))
        return relief_fail(
            reader->error, RELIEF_ERROR_DATA,
            "it has no X, Y and Z on a regular grid; gdal_grid makes one from scattered points");
    if (in->lines.unterminated && in->points < width * height)
        return relief_fail(
            reader->error, RELIEF_ERROR_DATA,
            "the file is cut short: its grid has gaps, and its last line has no end");
    relief_raster raster =
        relief_raster_of("XYZ", (int64_t)width, (int64_t)height, 1, RELIEF_SAMPLE_F64);
    raster.place = (relief_place){x->low, y->low, (x->high - x->low) / (width - 1),
                                  (y->high - y->low) / (height - 1), .crs = NULL};
    raster.flip_rows = true;
    return relief_text_begin(reader, raster);
}

static bool fill_grid(xyz_input *in)
{
    relief_reader *reader = in->lines.reader;
    relief_rectangle wanted = reader->wanted;
    double *voids = relief_allocate((size_t)wanted.width, sizeof *voids, reader->error);
    if (!voids)
        return false;
    for (int i = 0; i < wanted.width; i++)
        voids[i] = NAN;
    for (int row = wanted.row; row < wanted.row + wanted.height; row++)
        relief_reader_put(reader, wanted.column, row, wanted.width, 1, voids);
    free(voids);

    const relief_place *place = &reader->raster.place;
    in->lines = (relief_text_lines){
        .reader = reader, .buffer = in->lines.buffer, .capacity = in->lines.capacity};
    in->points = 0;
    for (double point[3] = {0}; next_point(in, point);) {
        double column = (point[0] - place->x) / place->step_x;
        double row = (point[1] - place->y) / place->step_y;
        if (!(fabs(column - rint(column)) < ALIGNMENT && fabs(row - rint(row)) < ALIGNMENT &&
              fabs(column) + fabs(row) < 1e9)) {
            reader->line = in->lines.number;
            return relief_fail(
                reader->error, RELIEF_ERROR_DATA,
                "the point is not on a regular grid; gdal_grid makes one from scattered points");
        }
        relief_reader_put(reader, (int)rint(column), (int)rint(row), 1, 1, &point[2]);
    }
    return !in->lines.failed;
}

bool relief_xyz_decode(relief_reader *reader)
{
    const axis empty = {INFINITY, -INFINITY, NAN, 0, 0};
    xyz_input in = {.lines = {.reader = reader}, .fields = {0, 1, 2}, .axes = {empty, empty}};
    bool done = find_grid(&in) && (reader->wanted.height == 0 || fill_grid(&in));
    free(in.lines.buffer);
    return done;
}
