
#include "io/text/points.h"
#include "base/memory.h"
#include "io/text/table.h"

enum { LONGEST_LINE = 1 << 20 };

struct relief_point_reader {
    const char *name;
    bool degrees;
    relief_table table;
    double *axes[2];
    size_t capacities[2];
};

static int rank_name(const void *context, const char *name, int column)
{
    return relief_name_rank_axis(name, column, ((const relief_point_reader *)context)->degrees);
}

static const relief_columns columns = {
    .count = 2, .titles = {"X", "Y"}, .summary = "X and Y", .rank = rank_name, .ragged = true};

relief_point_reader *relief_point_reader_create(const char *name, bool degrees, relief_error *error)
{
    /* On the C heap, as there is no job. */
    relief_point_reader *reader = relief_allocate(1, sizeof *reader, error);
    if (reader)
        *reader = (relief_point_reader){
            .name = name, .degrees = degrees, .table = {.columns = &columns, .context = reader}};
    return reader;
}

void relief_point_reader_destroy(relief_point_reader *reader)
{
    if (!reader)
        return;
    relief_free(reader->table.text.buffer);
    relief_free(reader->axes[0]);
    relief_free(reader->axes[1]);
    relief_free(reader);
}

static bool take_rows(relief_point_reader *reader, size_t *count)
{
    relief_table *table = &reader->table;
    relief_error *error = table->text.error;
    for (double point[2]; relief_table_next(table, point); ++*count) {
        for (int axis = 0; axis < 2; axis++) {
            /* On the C heap, as there is no job. */
            if (!relief_reserve(&reader->axes[axis], &reader->capacities[axis], *count + 1,
                                sizeof(double), error))
                return false;
            reader->axes[axis][*count] = point[axis];
        }
    }
    if (!relief_table_check(table))
        return false;
    table->line = table->text.number + 1;
    return table->text.end - table->text.next < LONGEST_LINE ||
           relief_fail(error, RELIEF_ERROR_LIMIT, "the line is too long");
}

static relief_point_names names_of(const relief_table *table)
{
    const char *name = table->named ? table->heading.names[0] : "x";
    if (relief_name_is_degrees(name))
        return RELIEF_POINTS_LONLAT;
    return relief_name_has(name, "x") ? RELIEF_POINTS_XY : RELIEF_POINTS_EASTING_NORTHING;
}

bool relief_point_reader_take(relief_point_reader *reader, const char *bytes, size_t size,
                              relief_points *points, relief_error *error)
{
    relief_table *table = &reader->table;
    table->text.error = error;
    table->line = 0;
    size_t count = 0;
    *points = (relief_points){0};
    if (!relief_text_feed(&table->text, bytes, size) || !take_rows(reader, &count))
        return relief_table_fail_in(table, reader->name);
    *points = (relief_points){reader->axes[0], reader->axes[1], count, names_of(table),
                              relief_name_metres(table->heading.names[0])};
    return true;
}
