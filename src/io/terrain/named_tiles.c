/* Tiles with no place, which their names lay out. Programs differ in whether rows count from the
 * north or the south, and in whether neighbors share their border, so the samples decide both. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <relief/source.h>

#include <string.h>

#define WEB_MAP_SIDE (2 * M_PI * 6378137) /* Metres. */

bool relief_named_tiles_plan(relief_reading *reading, const relief_lines *paths)
{
    int low[2] = {INT_MAX, INT_MAX};
    int high[2] = {INT_MIN, INT_MIN};
    for (size_t k = 0; k < paths->count; k++) {
        int index[2];
        if (!relief_tile_named(paths->items[k], index) ||
            relief_tile_zoom(paths->items[k]) != relief_tile_zoom(paths->items[0]))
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

void relief_named_tile_corner(const relief_reading *reading, const char *path, int corner[2])
{
    int index[2] = {0};
    relief_tile_named(path, index);
    for (int axis = 0; axis < 2; axis++) {
        const relief_tile_line *line = &reading->lines[axis];
        int own = index[axis] - line->first;
        bool reversed = axis == 1 && reading->from_south;
        int tiles_before = reversed ? line->count - 1 - own : own;
        int start =
            reversed ? line->starts[line->count] - line->starts[own + 1] : line->starts[own];
        corner[axis] = start - (reading->shared ? tiles_before : 0);
    }
}

typedef struct matching {
    const relief_terrain_source *source;
    float *lines; /* Room for two. */
    relief_error *error;
} matching;

/* Adds the change between two columns, or between two rows counted from the north. */
static bool add_mismatch(const matching *all, int axis, int first, int second, double *sum)
{
    const relief_terrain_source *source = all->source;
    int length = axis == 0 ? source->height : source->width;
    for (ptrdiff_t k = 0; k < 2; k++) {
        int at = k == 0 ? first : second;
        relief_rect line = axis == 0 ? (relief_rect){at, 0, 1, length}
                                     : (relief_rect){0, source->height - 1 - at, length, 1};
        if (!source->read(source->context, 0, line, all->lines + k * length, all->error))
            return false;
    }
    for (int k = 0; k < length; k++) {
        float change = all->lines[k] - all->lines[length + k];
        *sum += isnan(change) ? 0 : fabsf(change);
    }
    return true;
}

typedef struct seams {
    double forward, backward; /* The mismatch in the order of the numbers, and in the other. */
    double inner;             /* That between the samples next to them, within a tile. */
} seams;

static bool measure_seams(const relief_reading *reading, const matching *all, int axis,
                          seams *found)
{
    const int *starts = reading->lines[axis].starts;
    int count = reading->lines[axis].count;
    bool done = true;
    for (int k = 1; done && k < count; k++)
        done = relief_job_progress(reading->reader.job, "matching tiles", (double)k / count,
                                   all->error) &&
               add_mismatch(all, axis, starts[k] - 1, starts[k], &found->forward) &&
               add_mismatch(all, axis, starts[k] - 2, starts[k] - 1, &found->inner) &&
               (axis == 0 ||
                add_mismatch(all, axis, starts[k - 1], starts[k + 1] - 1, &found->backward));
    return done;
}

/* Whether all tiles are squares of one size, whose cells are a power of two. */
static bool are_web_sized(const relief_reading *reading)
{
    int side = reading->lines[0].starts[1];
    int cells = side - reading->shared;
    bool sized = (cells & (cells - 1)) == 0;
    for (int axis = 0; axis < 2; axis++)
        for (int k = 1; k <= reading->lines[axis].count; k++)
            sized &= reading->lines[axis].starts[k] == k * side;
    return sized;
}

static bool place_on_web_map(relief_reading *reading, int zoom)
{
    relief_terrain_header *whole = &reading->whole;
    relief_error *error = reading->reader.error;
    const relief_tile_line *columns = &reading->lines[0];
    const relief_tile_line *rows = &reading->lines[1];
    double tile = ldexp(WEB_MAP_SIDE, -zoom);
    double step = tile / (columns->starts[1] - reading->shared);
    double corner = (reading->shared ? 0 : step / 2) - WEB_MAP_SIDE / 2;
    int tiles_south = reading->from_south ? rows->first : (1 << zoom) - rows->first - rows->count;
    relief_free(whole->place.crs);
    whole->place = (relief_place){corner + columns->first * tile, corner + tiles_south * tile, step,
                                  step, .crs = relief_format(error, "EPSG:3857")};
    return whole->place.crs &&
           relief_gis_describe(whole->place.crs, NULL, NULL, 0, &whole->facts, error) &&
           relief_reading_assume(reading,
                                 "the tiles are placed as a Web Mercator map's z/x/y, with y "
                                 "counted from the %s",
                                 reading->from_south ? "south" : "north");
}

bool relief_named_tiles_match(relief_reading *reading, const relief_terrain_source *side_by_side)
{
    relief_terrain_header *whole = &reading->whole;
    relief_error *error = reading->reader.error;
    size_t longest = (size_t)relief_maxi(whole->width, whole->height);
    matching all = {side_by_side,
                    relief_job_allocate(reading->reader.job, 2 * longest, sizeof(float), error),
                    error};
    seams across = {0};
    seams down = {0};
    bool measured = all.lines && measure_seams(reading, &all, 0, &across) &&
                    measure_seams(reading, &all, 1, &down);
    relief_free(all.lines);
    if (!measured)
        return false;
    reading->from_south = 3 * down.backward < down.forward;
    /* Level seams tell nothing, but tiles that share their borders have an odd size. */
    bool telling = across.inner + down.inner > 0;
    reading->shared = across.forward + (reading->from_south ? down.backward : down.forward) == 0 &&
                      (telling || reading->lines[0].starts[1] % 2 == 1);
    whole->width -= reading->shared * (reading->lines[0].count - 1);
    whole->height -= reading->shared * (reading->lines[1].count - 1);
    reading->loaded = (relief_rectangle){0, 0, whole->width, whole->height};
    int zoom = relief_tile_zoom(reading->inputs.rasters.items[0]);
    if (zoom >= 0 && are_web_sized(reading))
        return place_on_web_map(reading, zoom);
    return relief_reading_assume(
        reading,
        "the tiles have no place, and are laid out by the numbers in their "
        "names, from the %s-west%s",
        reading->from_south ? "south" : "north", reading->shared ? ", sharing their borders" : "");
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
    relief_terrain_source loaded = relief_field_as_source(reading->field);
    if (!relief_named_tiles_match(reading, &loaded))
        return false;
    if (!reading->from_south && !reading->shared)
        return relief_reading_place(reading, reading->loaded, &reading->field->place);
    relief_field *joined = relief_reading_create(reading, reading->loaded);
    if (!joined)
        return false;
    copy_tiles(reading, reading->from_south, reading->shared, joined);
    relief_field_destroy(reading->field);
    reading->field = joined;
    return true;
}
