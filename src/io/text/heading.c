/* Which line above a table is its header, and where that puts each column. */
#include "base/naming.h"
#include "io/text/table.h"

#include <string.h>

/* In "Point ID x y elevation (ft)", "ID" and the unit belong to the names before them. */
static void join_words(relief_fields *fields)
{
    int kept = 0;
    bool open = false;
    for (int k = 0; k < fields->count; k++) {
        char *field = fields->items[k];
        bool label = kept == 1 && relief_name_has(fields->items[0], "point pt station") &&
                     relief_name_has(field, "id no nr name number");
        bool joined = kept > 0 && (open || label || *field == '(' || *field == '[');
        open = (open || strpbrk(field, "([")) && !strpbrk(field, ")]");
        if (joined)
            fields->items[kept - 1][strlen(fields->items[kept - 1])] = ' ';
        else
            fields->items[kept++] = field;
    }
    fields->count = kept;
}

/* Tabs that only line the names up leave empty fields between them. */
static bool is_aligned(const char *line)
{
    return strstr(line + strspn(line, "\t"), "\t\t");
}

static bool is_taken(const relief_heading *heading, int columns, int field)
{
    for (int column = 0; column < columns; column++)
        if (heading->fields[column] == field)
            return true;
    return false;
}

/* Each column takes the field that ranks highest of those that are left, unless two tie. */
static void find_columns(const relief_table *table, const relief_fields *names,
                         relief_heading *heading)
{
    const relief_columns *columns = table->columns;
    for (int column = 0; column < columns->count; column++) {
        int *best = &heading->ranks[column];
        heading->fields[column] = -1;
        for (int k = 0; k < names->count; k++) {
            int rank = is_taken(heading, column, k)
                           ? 0
                           : columns->rank(table->context, names->items[k], column);
            heading->contrary |= rank < 0 && k == column;
            if (rank > 0 && rank >= *best)
                heading->fields[column] = rank > *best ? k : -1;
            *best = rank > *best ? rank : *best;
        }
        if (heading->fields[column] < 0)
            continue;
        heading->score += *best;
        snprintf(heading->names[column], RELIEF_NAME_SIZE, "%s",
                 names->items[heading->fields[column]]);
    }
    heading->numbered =
        !is_taken(heading, columns->count, 0) && relief_name_rank_height(names->items[0]) == 0;
}

/* Whether the line lies right under the heading and gives its columns' units, which join their
 * names. */
static bool take_units(relief_table *table, const relief_fields *units)
{
    relief_heading *heading = &table->heading;
    bool all = heading->line + 1 == table->text.number && heading->width == units->count;
    for (int column = 0; all && column < table->columns->count; column++) {
        const char *unit =
            heading->fields[column] >= 0 ? units->items[heading->fields[column]] : "?";
        all = relief_name_metres(unit) > 0 || !unit[strspn(unit, "-()[]")] ||
              relief_name_has(unit, "deg degree degrees s ms");
    }
    for (int column = 0; all && column < table->columns->count; column++) {
        char *name = heading->names[column];
        snprintf(name + strlen(name), RELIEF_NAME_SIZE - strlen(name), " %s",
                 units->items[heading->fields[column]]);
    }
    return all;
}

void relief_heading_consider(relief_table *table, char *line, bool commented)
{
    relief_separator separator = relief_fields_separator(line, !is_aligned(line));
    relief_fields names;
    relief_fields_split(line, separator, &names);
    if (take_units(table, &names))
        return;
    if (separator == RELIEF_SEPARATOR_BLANKS)
        join_words(&names);
    while (names.count > 0 && !*names.items[names.count - 1])
        names.count--;
    if (names.count < table->columns->count)
        return;
    relief_heading heading = {.width = names.count,
                              .separator = separator,
                              .commented = commented,
                              .line = table->text.number};
    find_columns(table, &names, &heading);
    if (heading.score >= table->heading.score)
        table->heading = heading;
}

/* A header that leaves columns unnamed is passed over only if it says nothing against their order.
 */
static bool check_unnamed(relief_table *table, int missing)
{
    const relief_heading *heading = &table->heading;
    const relief_columns *columns = table->columns;
    bool wider = heading->width > columns->count;
    bool against = heading->contrary || (wider && heading->numbered);
    for (int column = 0; column < columns->count; column++)
        if (heading->fields[column] >= 0 && heading->ranks[column] >= RELIEF_RANK_SURE)
            against |= heading->fields[column] != column || (wider && column < missing);
    if (!against)
        return true;
    table->line = heading->line;
    return relief_fail(table->text.error, RELIEF_ERROR_DATA,
                       "the header names %s as %s; the columns are found by the names %s%s",
                       heading->ranks[missing] > 0 ? "several columns" : "no column",
                       columns->titles[missing], columns->summary,
                       RELIEF_NAMED(table->text.job, columns->advice ? columns->advice : ""));
}

/* A header with spaces in its names cannot be matched to the fields. It must not be passed over if
 * it says that they are in another order. */
static bool check_unfit(relief_table *table, int width)
{
    const relief_heading *heading = &table->heading;
    bool sure = heading->ranks[0] >= RELIEF_RANK_SURE && heading->ranks[1] >= RELIEF_RANK_SURE &&
                heading->line + 1 == table->text.number && !heading->commented;
    if (!sure || (heading->fields[0] < heading->fields[1] && width == table->columns->count))
        return true;
    table->line = heading->line;
    return relief_fail(table->text.error, RELIEF_ERROR_DATA,
                       "the header has %d names for %d fields; put quotes round a name with spaces",
                       heading->width, width);
}

bool relief_heading_settle(relief_table *table, const relief_fields *row, bool labeled)
{
    relief_heading *heading = &table->heading;
    int count = table->columns->count;
    int width = row->count;
    while (width > heading->width && width > count && !*row->items[width - 1])
        width--;
    /* R leaves the column of row labels out of the header. */
    int shift = labeled && width == heading->width + 1;
    bool fits = width == heading->width + shift;
    int missing = 0;
    while (missing < count && heading->width > 0 && heading->fields[missing] >= 0 &&
           heading->fields[missing] < width)
        missing++;
    /* A title or a comment may hold the columns' names by chance, but hardly in as many fields. */
    bool prose = heading->commented || heading->separator == RELIEF_SEPARATOR_BLANKS;
    table->named = missing == count && (fits || !prose);
    table->width = table->named ? heading->width + shift : width;
    if (missing < count && fits && !heading->commented && !check_unnamed(table, missing))
        return false;
    if (!table->named && !fits && !check_unfit(table, width))
        return false;
    if (!table->named)
        *heading = (relief_heading){0};
    for (int column = 0; column < count; column++) {
        const char *name = heading->names[column];
        heading->negated[column] =
            relief_name_is_degrees(name) && relief_name_has(name, "w west s south");
        heading->fields[column] =
            table->named ? heading->fields[column] + shift : table->skipped + column;
    }
    return true;
}
