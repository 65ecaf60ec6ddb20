/* ESRI's and GRASS's ASCII grids. GDAL's reader takes a word that is no number for a height of 0.
 */
#include "io/raster/raster.h"

#include "base/memory.h"
#include "io/text/commas.h"
#include "io/text/lines.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\f\v\x1a"

enum {
    COLUMNS,
    ROWS,
    X_CORNER,
    Y_CORNER,
    X_CENTER,
    Y_CENTER,
    CELL,
    CELL_X,
    CELL_Y,
    NODATA,
    NORTH,
    EAST,
    MULTIPLIER,
    KEYS
};

#define HIGHEST_FEET 30000

static const struct {
    const char *name;
    int key;
} keys[] = {
    {"ncols", COLUMNS},
    {"nrows", ROWS},
    {"xllcorner", X_CORNER},
    {"yllcorner", Y_CORNER},
    {"xllcenter", X_CENTER},
    {"yllcenter", Y_CENTER},
    {"xllcentre", X_CENTER},
    {"yllcentre", Y_CENTER},
    {"cellsize", CELL},
    {"dx", CELL_X},
    {"dy", CELL_Y},
    {"xdim", CELL_X},
    {"ydim", CELL_Y},
    {"nodata_value", NODATA},
    {"nodata", NODATA},
    {"cols:", COLUMNS},
    {"rows:", ROWS},
    {"west:", X_CORNER},
    {"south:", Y_CORNER},
    {"east:", EAST},
    {"north:", NORTH},
    {"null:", NODATA},
    {"multiplier:", MULTIPLIER},
};

typedef struct ascii_input {
    relief_reader *reader;
    relief_text text;
    relief_commas commas;
} ascii_input;

static int key_of(const char *word, size_t length)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(keys); k++)
        if (length == strlen(keys[k].name) && strncasecmp(word, keys[k].name, length) == 0)
            return keys[k].key;
    return -1;
}

/* Also in UTF-16, so that the message can name that. */
bool relief_ascii_recognized(const relief_source *source)
{
    char start[1024];
    size_t size = relief_source_read(source, 0, start, sizeof start - 1);
    bool wide = relief_text_recognized(source);
    size_t kept = 0;
    for (size_t k = 0; k < size; k++)
        if (start[k] || !wide)
            start[kept++] = start[k];
    start[kept] = '\0';
    return (strcasestr(start, "ncols") && strcasestr(start, "nrows") &&
            strcasestr(start, "xllc")) ||
           (strstr(start, "north:") && strstr(start, "west:") && strstr(start, "cols:"));
}

static bool refuse(ascii_input *in, const char *expected, const char *found)
{
    in->reader->line = in->text.number;
    return relief_fail_expected(in->reader->error, expected, found);
}

/* Moves past a whole word that is a number, or that stands for a void. */
static bool take_number(char **at, double *number)
{
    char *word = *at;
    *at = (char *)relief_take_decimal(word, number);
    if (*at != word && (**at == ' ' || strchr(BLANKS, **at)))
        return true;
    size_t length = strcspn(word, BLANKS);
    *at = word + length;
    *number = NAN;
    const char *bare = word + (*word == '-');
    size_t letters = (size_t)(*at - bare);
    return (letters == 1 && *word == '*') ||
           (letters == 3 &&
            (strncasecmp(bare, "nan", 3) == 0 || strncasecmp(bare, "inf", 3) == 0)) ||
           (letters == 4 && strncasecmp(bare, "null", 4) == 0);
}

/* Whether the line is a name and one value, such as "byteorder LSBFIRST". */
static bool is_setting(char *line, size_t length)
{
    double unused = 0;
    char *value = line + length + strspn(line + length, BLANKS);
    char *rest = value + strcspn(value, BLANKS);
    return length > 3 &&
           strspn(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_:") == length &&
           !take_number(&line, &unused) && rest > value && !rest[strspn(rest, BLANKS)];
}

/* Returns the first line after the header. A title may come before it. */
static char *read_header(ascii_input *in, double values[KEYS])
{
    bool begun = false;
    for (char *line; (line = relief_text_next(&in->text));) {
        line += strspn(line, BLANKS);
        size_t length = strcspn(line, BLANKS);
        const char *colon = memchr(line, ':', length);
        length = colon ? (size_t)(colon + 1 - line) : length;
        int key = key_of(line, length);
        if (key < 0 && begun && *line && !is_setting(line, length))
            return line;
        if (key < 0)
            continue;
        begun = true;
        char *at = line + length + strspn(line + length, BLANKS);
        if (!take_number(&at, &values[key])) {
            refuse(in, "a number after the name", line);
            return NULL;
        }
    }
    if (!in->text.failed)
        relief_reader_cut_short(in->reader);
    return NULL;
}

static bool begin(relief_reader *reader, const double values[KEYS])
{
    relief_place place = {.step_x = isnan(values[CELL]) ? values[CELL_X] : values[CELL],
                          .step_y = isnan(values[CELL]) ? values[CELL_Y] : values[CELL]};
    bool grass = !isnan(values[NORTH]);
    if (grass) {
        place.step_x = (values[EAST] - values[X_CORNER]) / values[COLUMNS];
        place.step_y = (values[NORTH] - values[Y_CORNER]) / values[ROWS];
    }
    place.x = isnan(values[X_CENTER]) ? values[X_CORNER] + place.step_x / 2 : values[X_CENTER];
    place.y = isnan(values[Y_CENTER]) ? values[Y_CORNER] + place.step_y / 2 : values[Y_CENTER];
    if (!(fabs(values[COLUMNS]) < 1e15 && fabs(values[ROWS]) < 1e15 && place.step_x > 0 &&
          place.step_y > 0 && isfinite(place.x + place.y + place.step_x + place.step_y)))
        return relief_reader_damaged(
            reader, "ESRI ASCII",
            "its header needs ncols, nrows, xllcorner, yllcorner and a cellsize above zero");
    relief_raster raster =
        relief_raster_of(grass ? "GRASS ASCII grid" : "ESRI ASCII grid", (int64_t)values[COLUMNS],
                         (int64_t)values[ROWS], 1, RELIEF_SAMPLE_F64);
    raster.place = place;
    raster.nodata = values[NODATA];
    raster.scale = isnan(values[MULTIPLIER]) ? 1 : values[MULTIPLIER];
    raster.elevation = true;
    return relief_reader_begin(reader, &raster);
}

/* Lines need not be rows. */
static bool read_rows(ascii_input *in, char *line, double *samples)
{
    relief_reader *reader = in->reader;
    int width = (int)reader->raster.width;
    int end = reader->wanted.row + reader->wanted.height;
    int column = 0;
    int row = 0;
    for (; line; line = relief_text_next(&in->text)) {
        bool has_commas = strchr(line, ',');
        while (*(line += strspn(line, BLANKS))) {
            char *word = line;
            if (row == end)
                return end < reader->raster.height ||
                       refuse(in, "no more than ncols x nrows heights", word);
            if (!take_number(&line, &samples[column]))
                return refuse(in, "a height", word);
            if (has_commas)
                relief_commas_see(&in->commas, word, line, samples[column], HIGHEST_FEET,
                                  in->text.number);
            if (++column == width) {
                relief_reader_put(reader, 0, row++, width, 1, samples);
                column = 0;
            }
        }
    }
    return !in->text.failed && (row == end || relief_reader_cut_short(reader));
}

bool relief_ascii_decode(relief_reader *reader)
{
    ascii_input in = {
        .reader = reader,
        .text = {.source = reader->source, .job = reader->job, .error = reader->error}};
    double values[KEYS];
    for (int k = 0; k < KEYS; k++)
        values[k] = NAN;
    char *line = read_header(&in, values);
    double *samples = line && begin(reader, values)
                          ? relief_job_allocate(reader->job, (size_t)reader->raster.width,
                                                sizeof *samples, reader->error)
                          : NULL;
    bool done = samples && (reader->wanted.height == 0 || read_rows(&in, line, samples)) &&
                relief_commas_check(&in.commas, &reader->line, reader->error);
    relief_free(samples);
    relief_free(in.text.buffer);
    return done;
}
