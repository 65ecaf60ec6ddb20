/* Tiles with no place, which their names lay out. Programs differ in whether rows count from the
 * north or the south, and in whether neighbors share their border, so the samples decide both. */
#include "io/terrain/reading.h"

#include "base/scalar.h"
#include "io/inputs/inputs.h"

#include <string.h>

bool relief_named_tiles_plan(relief_reading *reading, const relief_lines *paths)
{
    int low[2] = {INT_MAX, INT_MAX};
    int high[2] = {INT_MIN, INT_MIN};
    for (size_t k = 0; k < paths->count; k++) {
        int index[2];
        if (!relief_tile_named(paths->items[k], index))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = relief_mini(low[axis], index[axis]);
            high[axis] = relief_maxi(high[axis], index[axis]);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        if (high[axis] - low[axis] >= RELIEF_MAX_NAMED_TILES)
            return false;
        reading->lines[axis] =
            (relief_tile_line){.first = low[axis], .count = high[axis] - low[axis] + 1};
    }
    return true;
}

/* Until they are laid out, `starts` holds the size of each after the place of its start. */
bool relief_named_tiles_add(relief_reading *reading)
{
    int index[2];
    relief_tile_named(reading->reader.source->name, index);
    const int sizes[2] = {reading->tile.width, reading->tile.height};
    for (int axis = 0; axis < 2; axis++) {
        relief_tile_line *line = &reading->lines[axis];
        int *size = &line->starts[index[axis] - line->first + 1];
        if (sizes[axis] < 2 || sizes[axis] > RELIEF_MAX_SIDE ||
            (*size != 0 && *size != sizes[axis]))
            return relief_fail(reading->reader.error, RELIEF_ERROR_DATA,
                               "its size does not fit that of the other tiles in its %s",
                               axis == 0 ? "column" : "row");
        *size = sizes[axis];
    }
    return true;
}

bool relief_named_tiles_lay_out(relief_reading *reading)
{
    for (int axis = 0; axis < 2; axis++) {
        relief_tile_line *line = &reading->lines[axis];
        for (int k = 1; k <= line->count; k++) {
            if (line->starts[k] == 0)
                return relief_fail(reading->reader.error, RELIEF_ERROR_DATA,
                                   "no tile is named for %s %d", axis == 0 ? "column" : "row",
                                   line->first + k - 1);
            line->starts[k] += line->starts[k - 1];
        }
    }
    reading->whole.width = reading->lines[0].starts[reading->lines[0].count];
    reading->whole.height = reading->lines[1].starts[reading->lines[1].count];
    return true;
}

/* The summed change between two columns, or between two rows counted from the north. */
static double mismatch(const relief_field *field, int axis, int first, int second)
{
    ptrdiff_t along = axis == 0 ? field->width : 1;
    ptrdiff_t across = axis == 0 ? 1 : -field->width;
    const float *origin = relief_field_row(field, axis == 0 ? 0 : field->height - 1);
    double sum = 0;
    for (int k = 0; k < (axis == 0 ? field->height : field->width); k++) {
        float change = origin[k * along + first * across] - origin[k * along + second * across];
        sum += isnan(change) ? 0 : fabsf(change);
    }
    return sum;
}

typedef struct seams {
    double forward, backward; /* The mismatch in the order of the numbers, and in the other. */
    double inner;             /* That between the samples next to them, within a tile. */
} seams;

static seams measure_seams(const relief_reading *reading, int axis)
{
    const int *starts = reading->lines[axis].starts;
    seams found = {0};
    for (int k = 1; k < reading->lines[axis].count; k++) {
        found.forward += mismatch(reading->field, axis, starts[k] - 1, starts[k]);
        found.backward += mismatch(reading->field, axis, starts[k - 1], starts[k + 1] - 1);
        found.inner += mismatch(reading->field, axis, starts[k] - 2, starts[k] - 1);
    }
    return found;
}

static void copy_tiles(const relief_reading *reading, bool from_south, int shared,
                       relief_field *joined)
{
    const relief_tile_line *columns = &reading->lines[0];
    const relief_tile_line *rows = &reading->lines[1];
    int j = joined->height;
    for (int k = 0; k < rows->count; k++) {
        int tile = from_south ? rows->count - 1 - k : k;
        for (int row = rows->starts[tile] + (k > 0) * shared; row < rows->starts[tile + 1]; row++) {
            const float *from = relief_field_row(reading->field, reading->field->height - 1 - row);
            float *to = relief_field_row(joined, --j);
            for (int c = 0; c < columns->count; c++) {
                int first = columns->starts[c] + (c > 0) * shared;
                to = mempcpy(to, from + first,
                             (size_t)(columns->starts[c + 1] - first) * sizeof *to);
            }
        }
    }
}

bool relief_named_tiles_join(relief_reading *reading)
{
    seams across = measure_seams(reading, 0);
    seams down = measure_seams(reading, 1);
    bool from_south = 3 * down.backward < down.forward;
    /* Level seams tell nothing, but tiles that share their borders have an odd size. */
    bool telling = across.inner + down.inner > 0;
    int shared = across.forward + (from_south ? down.backward : down.forward) == 0 &&
                 (telling || reading->lines[0].starts[1] % 2 == 1);
    if (!relief_reading_assume(reading,
                               "the tiles have no place, and are laid out by the numbers in their "
                               "names, from the %s-west%s",
                               from_south ? "south" : "north",
                               shared ? ", sharing their borders" : ""))
        return false;
    if (!from_south && !shared)
        return true;
    relief_terrain_header *whole = &reading->whole;
    whole->width -= shared * (reading->lines[0].count - 1);
    whole->height -= shared * (reading->lines[1].count - 1);
    reading->loaded = (relief_rectangle){0, 0, whole->width, whole->height};
    relief_field *joined = relief_reading_create(reading, reading->loaded);
    if (!joined)
        return false;
    copy_tiles(reading, from_south, shared, joined);
    relief_field_destroy(reading->field);
    reading->field = joined;
    return true;
}
