/* Laying one or more files out as one grid, and loading it. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <stdlib.h>

/* Tiles that are laid out by name have no window until they are joined. */
static bool create_field(relief_reading *reading)
{
    if (!reading->by_name && !relief_reading_find_window(reading))
        return false;
    relief_rectangle *loaded = &reading->loaded;
    *loaded = reading->by_name || relief_reading_needs_whole(reading)
                  ? (relief_rectangle){0, 0, reading->whole.width, reading->whole.height}
                  : reading->window;
    if (reading->inputs.rasters.count == 1 && !relief_reading_weigh_losses(reading))
        return false;
    reading->deferred = reading->sheet_count > 1 || reading->lost.count > 0 ||
                        !relief_terrain_fits(loaded->width, loaded->height, reading->memory);
    if (!reading->deferred)
        reading->field = relief_reading_create(reading, *loaded);
    return reading->deferred || reading->field;
}

relief_tile_file relief_reading_tile_file(const relief_reading *reading)
{
    const relief_raster *raster = &reading->reader.raster;
    const relief_terrain_header *tile = &reading->tile;
    return (relief_tile_file){.width = tile->width,
                              .height = tile->height,
                              .channels = raster->channels,
                              .type = tile->type,
                              .white = tile->white,
                              .flip_columns = raster->flip_columns,
                              .flip_rows = raster->flip_rows,
                              .transpose = raster->transpose,
                              .color = tile->color,
                              .packed = tile->packed,
                              .has_alpha = tile->has_alpha,
                              .mapping = tile->mapping,
                              .access = reading->reader.access,
                              .x = tile->place.x,
                              .y = tile->place.y,
                              .step_x = tile->place.step_x};
}

void relief_reading_corner(const relief_reading *reading, size_t file, int corner[2])
{
    const relief_tile_file *tile = &reading->files[file];
    double found[2] = {0, 0};
    if (reading->by_name) {
        relief_named_tile_corner(reading, reading->inputs.rasters.items[file], corner);
        return;
    }
    if (reading->sheet_count > 0)
        relief_sheet_corner(tile->sheet == 0 ? &reading->whole : &reading->sheets[tile->sheet],
                            tile, found);
    for (int axis = 0; axis < 2; axis++)
        corner[axis] = (int)lround(found[axis]);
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

static bool take_header(relief_reading *reading, int width, int height)
{
    if (!relief_reading_interpret(reading, width, height))
        return false;
    reading->files[reading->in_hand] = relief_reading_tile_file(reading);
    if (reading->whole.width > 0)
        return true;
    reading->whole = reading->tile;
    reading->whole.place.crs = NULL;
    return relief_place_copy(&reading->whole.place, &reading->tile.place, reading->reader.error);
}

/* One file is read as soon as its header is known, unless the window wraps round the globe. */
static bool begin_only_file(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    if (!take_header(reading, width, height) || !create_field(reading))
        return false;
    if (reading->turn == 0 && !reading->deferred)
        aim(reading, 0, 0, false);
    return true;
}

bool relief_reading_refuse_tile(const relief_reading *reading, const char *cause)
{
    return relief_fail(reading->reader.error, RELIEF_ERROR_DATA, "cannot be joined to %s: %s",
                       reading->inputs.rasters.items[0], cause);
}

static bool check_values(const relief_reading *reading)
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    bool both_heights = tile->values > RELIEF_VALUES_SHADES && whole->values > RELIEF_VALUES_SHADES;
    if (tile->packed != whole->packed || tile->has_alpha != whole->has_alpha ||
        (!both_heights && (tile->type != whole->type || tile->values != whole->values)))
        return relief_reading_refuse_tile(reading, "they hold different kinds of value");
    if ((tile->positive == RELIEF_POSITIVE_DOWN) != (whole->positive == RELIEF_POSITIVE_DOWN))
        return relief_reading_refuse_tile(reading, "one holds heights, and the other depths");
    return true;
}

static bool survey_tile(relief_reading *reading, int width, int height)
{
    relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *tile = &reading->tile;
    if (!take_header(reading, width, height))
        return false;
    reading->by_name &= whole->place.step_x == 0;
    if (!reading->by_name && (tile->place.step_x == 0 || tile->rotated))
        return relief_fail(reading->reader.error, RELIEF_ERROR_DATA,
                           "has no upright place on a map, and the names do not number the tiles "
                           "as in NAME_x0_y0, so it cannot be joined to other files");
    if (!check_values(reading))
        return false;
    whole->values = tile->values > whole->values ? tile->values : whole->values;
    return reading->by_name ? relief_named_tiles_add(reading) : relief_sheets_add(reading);
}

static bool begin_survey(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    reading->refused = !survey_tile(reading, width, height);
    return !reading->refused;
}

static bool begin_tile(relief_reader *reader, int width, int height)
{
    relief_reading *reading = (relief_reading *)reader;
    int corner[2];
    if (!relief_reading_interpret(reading, width, height))
        return false;
    relief_reading_corner(reading, reading->in_hand, corner);
    aim(reading, corner[0] + reading->shift, corner[1], true);
    return true;
}

static void clear_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const relief_field *field = context;
    for (float *at = relief_field_row(field, first); at < relief_field_row(field, end); at++)
        *at = NAN;
}

static bool read_each(relief_reading *reading)
{
    const relief_lines *paths = &reading->inputs.rasters;
    for (reading->in_hand = 0; reading->in_hand < paths->count; reading->in_hand++)
        if (!relief_reader_run_file(&reading->reader, paths->items[reading->in_hand]))
            return false;
    return true;
}

/* Once for each turn of the globe that reaches into the window. */
static bool read_tiles(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    relief_parallel_rows(reader->job, NULL, reading->field->width, reading->field->height,
                         clear_rows, reading->field, NULL);
    reader->begin = begin_tile;
    reader->files = NULL;
    reader->warnings = NULL;
    relief_rectangle window = reading->loaded;
    int most = reading->turn > 0 ? RELIEF_MOST_TURNS : 0;
    for (int turns = -most; turns <= most; turns++) {
        reading->shift = turns * reading->turn;
        if (reading->shift < window.column + window.width &&
            reading->shift + reading->whole.width > window.column && !read_each(reading))
            return false;
    }
    return true;
}

/* After a failure among the samples. Read by windows, the terrain loses only what is damaged. */
static bool defer_damage(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    if (!reader->lost || !reading->field || !relief_is_damage(reader->error))
        return false;
    relief_field_destroy(reading->field);
    reading->field = NULL;
    reading->deferred = true;
    reader->files = &reading->description->files;
    return true;
}

static bool load_only_file(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    reader->begin = begin_only_file;
    /* A VRT's lost sources may turn out to lie outside the window. */
    if (reading->options.crop[0] >= 0 || !isnan(reading->options.bounds[0]))
        reader->lost = &reading->lost;
    bool done =
        read_each(reading) && (reading->deferred || reading->turn == 0 || read_tiles(reading));
    reader->lost = reading->tolerant ? &reading->lost : NULL;
    reading->files[0].access = reader->access;
    return done || (reader->access.is_vrt && defer_damage(reading));
}

static bool survey(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    const relief_lines *paths = &reading->inputs.rasters;
    reader->begin = begin_survey;
    for (size_t k = 0; k < paths->count; k++) {
        reading->in_hand = k;
        if (relief_reader_run_file(reader, paths->items[k])) {
            reading->files[k].access = reader->access;
            continue;
        }
        reading->files[k].width = 0;
        if (!reader->lost || reading->refused || !relief_is_damage(reader->error) ||
            !relief_lines_add(reader->lost, reader->error, "%s", reader->error->message))
            return false;
    }
    return reading->whole.width > 0; /* Or else the last failure stands. */
}

bool relief_reading_load(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    const relief_lines *paths = &reading->inputs.rasters;
    reading->files = relief_job_allocate_zeroed(reader->job, paths->count, sizeof *reading->files,
                                                reader->error);
    if (!reading->files)
        return false;
    if (paths->count == 1)
        return load_only_file(reading);
    reading->by_name = relief_named_tiles_plan(reading, paths);
    if (!survey(reading))
        return false;
    bool laid_out =
        (reading->by_name ? relief_named_tiles_lay_out(reading) : relief_sheets_join(reading)) &&
        create_field(reading);
    if (laid_out && !reading->deferred && !read_tiles(reading) && !defer_damage(reading))
        return false;
    bool to_join = reading->by_name && !reading->deferred;
    return (laid_out && (!to_join || (relief_named_tiles_join(reading) &&
                                      relief_reading_find_window(reading)))) ||
           relief_fail(reader->error, reader->error->status, "%s and its neighbors: %s",
                       reading->name, reader->error->message);
}
