/* Laying one or more files out as one grid, and loading it. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "io/inputs/inputs.h"

#include <stdlib.h>

/* How far, in cells, a tile's samples may lie from the first tile's grid. */
#define ALIGNMENT 0.05
#define LONGEST_MOSAIC 1e9

/* Tiles that are laid out by name have no window until they are joined. */
static bool create_field(relief_reading *reading)
{
    if (!reading->by_name && !relief_reading_find_window(reading))
        return false;
    reading->loaded = reading->by_name || relief_reading_needs_whole(reading)
                          ? (relief_rectangle){0, 0, reading->whole.width, reading->whole.height}
                          : reading->window;
    reading->field = relief_reading_create(reading, reading->loaded);
    return reading->field != NULL;
}

/* Where the tile in hand has its north-west sample, in the whole's columns and rows. */
static void tile_corner(const relief_reading *reading, double corner[2])
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    int index[2];
    if (reading->by_name && relief_tile_named(reading->reader.source->name, index)) {
        for (int axis = 0; axis < 2; axis++)
            corner[axis] = reading->lines[axis].starts[index[axis] - reading->lines[axis].first];
        return;
    }
    double west = tile->place.x;
    double half = (tile->width - 1) * tile->place.step_x / 2;
    if (whole->facts.geographic)
        west = relief_gis_nearest_x(&whole->place, whole->width, west + half) - half;
    corner[0] = (west - whole->place.x) / whole->place.step_x;
    corner[1] =
        whole->height - tile->height - (tile->place.y - whole->place.y) / whole->place.step_y;
}

static void aim(relief_reading *reading, int column, int row, bool merge)
{
    relief_rectangle window = reading->loaded;
    int west = relief_maxi(column, window.column);
    int north = relief_maxi(row, window.row);
    int width = relief_mini(column + reading->tile.width, window.column + window.width) - west;
    int height = relief_mini(row + reading->tile.height, window.row + window.height) - north;
    if (width > 0 && height > 0)
        reading->reader.target = (relief_destination){
            {west - column, north - row, width, height},
            relief_field_row(reading->field, window.height - 1 - (north - window.row)) +
                (west - window.column),
            -window.width,
            merge};
}

static bool adopt_tile(relief_reading *reading)
{
    reading->whole = reading->tile;
    reading->whole.place.crs = NULL;
    return relief_place_copy(&reading->whole.place, &reading->tile.place, reading->reader.error);
}

/* One file is read as soon as its header is known, unless the window wraps round the globe. */
static bool begin_only_file(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    if (!relief_reading_interpret(reading, width, height) || !adopt_tile(reading) ||
        !create_field(reading))
        return false;
    if (reading->turn == 0)
        aim(reading, 0, 0, false);
    return true;
}

static bool refuse_tile(const relief_reading *reading, const char *cause)
{
    return relief_fail(reading->reader.error, RELIEF_ERROR_DATA, "cannot be joined to %s: %s",
                       reading->first_file, cause);
}

static bool check_values(const relief_reading *reading)
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    bool both_heights = tile->values > RELIEF_VALUES_SHADES && whole->values > RELIEF_VALUES_SHADES;
    if (tile->packed != whole->packed || tile->has_alpha != whole->has_alpha ||
        (!both_heights && (tile->type != whole->type || tile->values != whole->values)))
        return refuse_tile(reading, "they hold different kinds of value");
    if ((tile->positive == RELIEF_POSITIVE_DOWN) != (whole->positive == RELIEF_POSITIVE_DOWN))
        return refuse_tile(reading, "one holds heights, and the other depths");
    return true;
}

/* Of tiles with no system, those far from the origin show that none is in degrees. */
static void agree_on_degrees(relief_reading *reading)
{
    relief_terrain_header *sides[2] = {&reading->whole, &reading->tile};
    for (int k = 0; k < 2; k++) {
        if (sides[k]->maybe_degrees && !sides[1 - k]->place.crs) {
            relief_free(sides[k]->place.crs);
            sides[k]->place.crs = NULL;
            sides[k]->facts = (relief_crs_facts){0};
            sides[k]->maybe_degrees = false;
        }
    }
}

static bool check_fit(const relief_reading *reading, const double corner[2])
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    bool same = false;
    if (!relief_gis_same_map(&tile->place, whole->place.crs, &same, reading->reader.error))
        return false;
    if (!same)
        return refuse_tile(reading, "their coordinate systems differ; gdalwarp joins such files");
    if (fabs(tile->place.step_x / whole->place.step_x - 1) * tile->width > ALIGNMENT ||
        fabs(tile->place.step_y / whole->place.step_y - 1) * tile->height > ALIGNMENT)
        return refuse_tile(reading, "their cell sizes differ; gdalbuildvrt joins such files");
    if (!(fabs(corner[0]) + whole->width < LONGEST_MOSAIC &&
          fabs(corner[1]) + whole->height < LONGEST_MOSAIC))
        return refuse_tile(reading, "they lie too far apart");
    if (fabs(corner[0] - round(corner[0])) > ALIGNMENT ||
        fabs(corner[1] - round(corner[1])) > ALIGNMENT)
        return refuse_tile(reading,
                           "their samples are not on one grid; gdalbuildvrt joins such files");
    return true;
}

static bool grow_to_tile(relief_reading *reading)
{
    relief_terrain_header *whole = &reading->whole;
    double corner[2];
    agree_on_degrees(reading);
    tile_corner(reading, corner);
    if (!check_fit(reading, corner))
        return false;
    int column = (int)lround(corner[0]);
    int row = (int)lround(corner[1]);
    int west = relief_mini(column, 0);
    int south = relief_maxi(row + reading->tile.height, whole->height);
    whole->place.x += west * whole->place.step_x;
    whole->place.y -= (south - whole->height) * whole->place.step_y;
    whole->width = relief_maxi(column + reading->tile.width, whole->width) - west;
    whole->height = south - relief_mini(row, 0);
    return true;
}

static bool begin_survey(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    bool first = whole->width == 0;
    if (!relief_reading_interpret(reading, width, height) || (first && !adopt_tile(reading)))
        return false;
    reading->by_name &= whole->place.step_x == 0;
    if (!reading->by_name && (tile->place.step_x == 0 || tile->rotated))
        return relief_fail(reader->error, RELIEF_ERROR_DATA,
                           "has no upright place on a map, and the names do not number the tiles "
                           "as in NAME_x0_y0, so it cannot be joined to other files");
    if (!check_values(reading))
        return false;
    whole->values = tile->values > whole->values ? tile->values : whole->values;
    return reading->by_name ? relief_named_tiles_add(reading) : first || grow_to_tile(reading);
}

static bool begin_tile(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    double corner[2];
    if (!relief_reading_interpret(reading, width, height))
        return false;
    tile_corner(reading, corner);
    aim(reading, (int)lround(corner[0]) + reading->shift, (int)lround(corner[1]), true);
    return true;
}

static void clear_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const relief_field *field = context;
    for (float *at = relief_field_row(field, first); at < relief_field_row(field, end); at++)
        *at = NAN;
}

static bool read_each(relief_reader *reader, const relief_lines *paths)
{
    for (size_t k = 0; k < paths->count; k++)
        if (!relief_reader_run_file(reader, paths->items[k]))
            return false;
    return true;
}

/* Once for each turn of the globe that reaches into the window. */
static bool read_tiles(relief_reading *reading, const relief_lines *paths)
{
    relief_reader *reader = &reading->reader;
    relief_parallel_rows(reader->job, NULL, reading->field->width, reading->field->height,
                         clear_rows, reading->field, NULL);
    reader->begin = begin_tile;
    reader->files = NULL;
    reader->warnings = NULL;
    relief_rectangle window = reading->loaded;
    int most = reading->turn > 0 ? 2 : 0;
    for (int turns = -most; turns <= most; turns++) {
        reading->shift = turns * reading->turn;
        if (reading->shift < window.column + window.width &&
            reading->shift + reading->whole.width > window.column && !read_each(reader, paths))
            return false;
    }
    return true;
}

bool relief_reading_load(relief_reading *reading, const relief_lines *paths)
{
    relief_reader *reader = &reading->reader;
    reading->first_file = paths->items[0];
    bool single = paths->count == 1;
    reader->begin = single ? begin_only_file : begin_survey;
    reading->by_name = !single && relief_named_tiles_plan(reading, paths);
    if (!read_each(reader, paths))
        return false;
    if (single)
        return reading->turn == 0 || read_tiles(reading, paths);
    bool laid_out =
        (!reading->by_name || relief_named_tiles_lay_out(reading)) && create_field(reading);
    if (laid_out && !read_tiles(reading, paths))
        return false;
    return (laid_out && (!reading->by_name || (relief_named_tiles_join(reading) &&
                                               relief_reading_find_window(reading)))) ||
           relief_fail(reader->error, reader->error->status, "%s and its neighbors: %s",
                       reading->name, reader->error->message);
}
