/* Tables of numbers as people save and type them: XYZ grids, points and camera paths. Columns are
 * found by their names, or by their order where there is no header. docs/tables.md has the rules.
 */
#ifndef RELIEF_IO_TEXT_TABLE_H
#define RELIEF_IO_TEXT_TABLE_H

#include "io/text/commas.h"
#include "io/text/fields.h"
#include "io/text/lines.h"
#include "io/text/names.h"

enum { RELIEF_MOST_COLUMNS = 7 };

/* What one kind of table holds. */
typedef struct relief_columns {
    int count;
    const char *titles[RELIEF_MOST_COLUMNS]; /* For messages. */
    const char *summary;                     /* Such as "X and Y". */
    const char *advice; /* Ends the message on a header that is unclear; or NULL. */
    /* How surely `name` is that of a column, as in names.h; negative if it says that the
     * column holds something else. */
    int (*rank)(const void *context, const char *name, int column);
    int first_optional; /* From this column on, an empty field or a word such as NaN gives NaN. */
    bool exact;         /* With no header, a row has no other fields. */
    bool ragged;        /* With no header, rows may differ in length. */
} relief_columns;

/* A line above the first row that may name the columns. */
typedef struct relief_heading {
    int width; /* Its fields; 0 if there is no such line. */
    relief_separator separator;
    bool commented;
    bool numbered; /* Its first field names none of the columns, and no measure either. */
    bool contrary; /* A name says that the column in its place holds something else. */
    bool negated[RELIEF_MOST_COLUMNS]; /* Degrees west or south. */
    size_t line;
    int score;
    int fields[RELIEF_MOST_COLUMNS]; /* Where each column stands; -1 if that is unclear. */
    int ranks[RELIEF_MOST_COLUMNS];
    char names[RELIEF_MOST_COLUMNS][RELIEF_NAME_SIZE];
} relief_heading;

/* Starts with `text`, `columns` and maybe `context` and `skipped` set. Free `text.buffer`
 * afterwards. */
typedef struct relief_table {
    relief_text text;
    const relief_columns *columns;
    const void *context; /* For `rank`. */
    int skipped;         /* Fields to pass over at the start of a row, if there is no header. */

    size_t rows;
    size_t line;                /* Where a failure lies; or 0. */
    size_t numeric_title;       /* The last title, if it has a digit in it; or 0. */
    int width;                  /* The fields of a row. */
    relief_separator separator; /* Of the last row. */
    bool named;                 /* From the first row on: `heading` is the table's header. */
    relief_heading heading;     /* Its names are empty unless the table is named. */
    relief_commas commas;
} relief_table;

/* Reads the next row. False at the end of the text, until more is fed, and if `text.failed`. */
bool relief_table_next(relief_table *table, double *values);

/* Fails if the rows so far leave their commas in doubt, or if the text has ended and all that
 * looked like rows was passed over. */
bool relief_table_check(relief_table *table);

/* Puts "NAME:LINE", or the name alone, before the message of a failure. Returns false. */
bool relief_table_fail_in(const relief_table *table, const char *name);

/* For table.c: keeps `line` as the heading if it names the columns better than any before it. */
void relief_heading_consider(relief_table *table, char *line, bool commented);

/* For table.c: settles where the columns stand, given the first row. */
bool relief_heading_settle(relief_table *table, const relief_fields *row, bool labeled);

#endif
