#include "io/text/table.h"

#include <math.h>
#include <string.h>

enum { LONGEST_HEADING = 8192, MOST_TITLE_LINES = 100 };

/* A spreadsheet's error, such as #REF! or #N/A, must not pass for a comment. */
static bool is_spreadsheet_error(const char *mark)
{
    size_t capitals = *mark == '#' ? strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return capitals >= 3 && (mark[1 + capitals] == '!' || mark[1 + capitals] == '?' ||
                             strncmp(mark, "#N/A", strlen("#N/A")) == 0);
}

/* Where a comment starts, or NULL. After words, a '#' is part of some name. */
static char *find_comment(const relief_table *table, char *line)
{
    char *start = line + strspn(line, " \t");
    if (start[0] == '/' && start[1] == '/')
        return start;
    char *mark = strchr(start, '#');
    if (!mark || is_spreadsheet_error(mark) ||
        start + strspn(start, "0123456789+-.eE \t,;|\"") < mark)
        return NULL;
    if (mark > start && mark[-1] == '.') /* Windows writes NaN as -1.#IND. */
        return NULL;
    const relief_heading *heading = &table->heading;
    bool among_names = heading->width > table->columns->count && !heading->commented &&
                       heading->separator != RELIEF_SEPARATOR_BLANKS;
    return among_names && mark[1] && mark[1] != ' ' && mark[1] != '#' ? NULL : mark;
}

static bool is_void(const char *field)
{
    static const char *const words[] = {"",     "nan",  "inf",    "na",      "n/a",
                                        "null", "none", "1.#ind", "1.#qnan", "1.#inf"};
    field += *field == '-';
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        if (strcasecmp(field, words[k]) == 0)
            return true;
    return false;
}

static bool is_number(const char *field)
{
    double unused = 0;
    return *field && !*relief_take_decimal(field, &unused);
}

static relief_separator split_row(const relief_table *table, char *line, relief_fields *row)
{
    const relief_heading *heading = &table->heading;
    relief_separator separator = heading->separator;
    int expected = heading->width > 0 ? heading->width : table->columns->count;
    if (table->columns->exact && relief_fields_count_any(line) == expected)
        separator = RELIEF_SEPARATOR_ANY;
    else if (heading->width == 0 || heading->commented || separator == RELIEF_SEPARATOR_BLANKS ||
             !strchr(line, (char)separator))
        separator = relief_fields_separator(line, false);
    relief_fields_split(line, separator, row);
    return separator;
}

/* Above the first row, a line that is mostly words is a title or a header, unless its numbers
 * stand where the columns do. */
static bool is_title(const relief_table *table, const relief_fields *row,
                     relief_separator separator)
{
    const relief_heading *heading = &table->heading;
    int count = table->columns->count;
    int numbers = 0;
    int words = 0;
    for (int k = 0; k < row->count; k++) {
        bool number = is_number(row->items[k]) || is_spreadsheet_error(row->items[k]);
        numbers += number;
        words += !number && (!is_void(row->items[k]) || *row->items[k] == '-');
    }
    bool under_header =
        heading->width > 0 && row->count >= heading->width && heading->fields[0] >= 0;
    double unused = 0;
    const char *first = under_header ? row->items[heading->fields[0]] : "";
    bool numeric = relief_take_decimal(first, &unused) != first;
    if (row->count == 1 && count == 3) /* Point clouds may start with their count. */
        return true;
    if (words == 0 || (numeric && (numbers > 0 || heading->ranks[0] >= RELIEF_RANK_SURE)))
        return false;
    if (numbers == 0)
        return true;
    if (separator != RELIEF_SEPARATOR_BLANKS || (is_number(row->items[0]) && numbers >= count))
        return numbers < count - 1;
    return numbers <= words || numbers < count - 1;
}

static bool read_values(relief_table *table, const relief_fields *row, double *values)
{
    const relief_columns *columns = table->columns;
    for (int column = 0; column < columns->count; column++) {
        int at = table->heading.fields[column];
        if (at >= row->count)
            return relief_fail(table->text.error, RELIEF_ERROR_DATA,
                               "expected numbers for %s, and %s is missing", columns->summary,
                               columns->titles[column]);
        const char *field = row->items[at];
        const char *end = relief_take_decimal(field, &values[column]);
        if (end != field && !*end && isfinite(values[column])) {
            relief_commas_see(&table->commas, field, end, values[column], INFINITY,
                              table->text.number);
        } else if (column >= columns->first_optional &&
                   (is_void(field) || (column > 1 && strcmp(field, "#N/A") == 0))) {
            values[column] = NAN;
        } else {
            char expected[96];
            bool grouped = end != field && *end && strchr("., '", *end) && relief_is_digit(end[1]);
            snprintf(expected, sizeof expected, "a number for %s%s", columns->titles[column],
                     grouped ? " with no thousands separator" : "");
            return relief_fail_expected(table->text.error, expected, field);
        }
    }
    return true;
}

/* Commas that mark decimals or thousands, and stand among others, show as too many fields. */
static bool check_width(const relief_table *table, const relief_fields *row,
                        relief_separator separator)
{
    const relief_columns *columns = table->columns;
    bool exact = columns->exact && !table->named;
    int width = exact ? columns->count : table->width;
    bool checked =
        exact || (separator == RELIEF_SEPARATOR_COMMA && (table->named || !columns->ragged));
    int count = row->count;
    while (count > width && !*row->items[count - 1])
        count--;
    return !checked || count <= width ||
           relief_fail(table->text.error, RELIEF_ERROR_DATA,
                       "expected %d fields, not %d; a number with a comma in it needs quotes",
                       width, count);
}

/* Nearly every row is like the one before: as many fields, and all of them plain numbers. Returns
 * false for any other, which is then read with care. */
static bool take_plain_row(const relief_table *table, const char *at, double *values)
{
    enum { LONGEST_PLAIN = 15 };
    double numbers[RELIEF_MOST_FIELDS];
    char separator = (char)table->separator;
    for (int k = 0; k < table->width; k++) {
        while (*at == ' ')
            at++;
        const char *end = relief_take_marked_decimal(at, false, &numbers[k]);
        if (end == at || !isfinite(numbers[k]) ||
            (end - at > LONGEST_PLAIN && memchr(at, ',', (size_t)(end - at))))
            return false;
        bool parted = *end == separator || (separator == ' ' && *end == '\t');
        if (k + 1 < table->width ? !parted : *end)
            return false;
        at = end + 1;
    }
    for (int column = 0; column < table->columns->count; column++)
        values[column] = numbers[table->heading.fields[column]];
    return true;
}

/* Returns whether the line is a row. */
static bool take_line(relief_table *table, char *line, double *values)
{
    relief_text *text = &table->text;
    if (table->rows > 0 && take_plain_row(table, line, values)) {
        table->line = text->number;
        table->rows++;
        return true;
    }
    char *comment = find_comment(table, line);
    if (comment && table->rows == 0 && comment == line + strspn(line, " \t"))
        relief_heading_consider(table, comment + strspn(comment, "#/"), true);
    if (comment)
        *comment = '\0';
    if (!line[strspn(line, " \t,;|\"\x1a")])
        return false;
    char whole[LONGEST_HEADING];
    if (table->rows == 0)
        snprintf(whole, sizeof whole, "%s", line);
    relief_fields row;
    relief_separator separator = split_row(table, line, &row);
    if (table->rows == 0 && is_title(table, &row, separator) && text->number <= MOST_TITLE_LINES) {
        table->numeric_title = strpbrk(whole, "0123456789") ? text->number : 0;
        relief_heading_consider(table, whole, false);
        return false;
    }
    /* Spreadsheets write semicolons where the comma is the decimal mark. */
    table->commas.decimal |= separator == RELIEF_SEPARATOR_SEMICOLON;
    table->separator = separator;
    table->line = text->number;
    bool labeled = table->rows == 0 && whole[0] == '"' && row.count > 1 && row.items[1][-1] != '"';
    text->failed = (table->rows == 0 && !relief_heading_settle(table, &row, labeled)) ||
                   !read_values(table, &row, values) || !check_width(table, &row, separator);
    table->rows += !text->failed;
    return !text->failed;
}

bool relief_table_next(relief_table *table, double *values)
{
    for (char *line; (line = relief_text_next(&table->text));) {
        if (take_line(table, line, values)) {
            for (int column = 0; column < table->columns->count; column++)
                if (table->heading.negated[column])
                    values[column] = -fabs(values[column]);
            return true;
        }
        if (table->text.failed)
            return false;
    }
    table->line = 0;
    return false;
}

bool relief_table_check(relief_table *table)
{
    if (!table->text.failed && table->text.ended && table->rows == 0 && table->numeric_title > 0) {
        table->line = table->numeric_title;
        return relief_fail(table->text.error, RELIEF_ERROR_DATA, "expected plain numbers for %s",
                           table->columns->summary);
    }
    return !table->text.failed &&
           relief_commas_check(&table->commas, &table->line, table->text.error);
}

bool relief_table_fail_in(const relief_table *table, const char *name)
{
    relief_error *error = table->text.error;
    if (!error || table->line == 0)
        return relief_fail_in(error, name);
    return relief_fail(error, error->status, "%s:%zu: %s", name, table->line, error->message);
}
