/* Tiles with a place. Those that share a grid are a sheet, and the sheets are joined on the grid of
 * the finest. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "io/gis/warp.h"

#include <string.h>

/* How far, in cells, a tile's samples may lie from its sheet's grid. */
#define ALIGNMENT 0.05
#define LONGEST_MOSAIC 1e9
#define FINER 0.98 /* A cell's area over another's: zones of one survey differ by less. */

enum { MOST_SHEETS = 256 };

void relief_sheet_corner(const relief_terrain_header *sheet, const relief_tile_file *file,
                         double corner[2])
{
    double west = file->x;
    double half = (file->width - 1) * file->step_x / 2;
    if (sheet->facts.geographic)
        west = relief_gis_nearest_x(&sheet->place, sheet->width, west + half) - half;
    corner[0] = (west - sheet->place.x) / sheet->place.step_x;
    corner[1] = sheet->height - file->height - (file->y - sheet->place.y) / sheet->place.step_y;
}

static void forget_degrees(relief_terrain_header *header)
{
    relief_free(header->place.crs);
    header->place.crs = NULL;
    header->facts = (relief_crs_facts){0};
    header->maybe_degrees = false;
}

/* Of tiles with no system, those far from the origin show that none is in degrees. */
static void agree_on_degrees(relief_reading *reading)
{
    relief_terrain_header *tile = &reading->tile;
    for (size_t k = 0; k < reading->sheet_count; k++) {
        relief_terrain_header *sheet = &reading->sheets[k];
        if (sheet->maybe_degrees && !tile->place.crs)
            forget_degrees(sheet);
        if (tile->maybe_degrees && !sheet->place.crs)
            forget_degrees(tile);
    }
}

static bool has_same_cell(const relief_terrain_header *sheet, const relief_terrain_header *tile)
{
    return fabs(tile->place.step_x / sheet->place.step_x - 1) * tile->width <= ALIGNMENT &&
           fabs(tile->place.step_y / sheet->place.step_y - 1) * tile->height <= ALIGNMENT;
}

static bool is_spelled_alike(const relief_place *first, const relief_place *second)
{
    return first->crs && second->crs ? strcmp(first->crs, second->crs) == 0
                                     : first->crs == second->crs;
}

/* Sets `found` to the sheet's index, or to the count of them. Spellings are compared first, as
 * anything more takes the plug-in milliseconds. */
static bool find_sheet(const relief_reading *reading, size_t *found)
{
    const relief_terrain_header *tile = &reading->tile;
    for (int thorough = 0; thorough < 2; thorough++) {
        for (*found = 0; *found < reading->sheet_count; ++*found) {
            const relief_terrain_header *sheet = &reading->sheets[*found];
            if (!has_same_cell(sheet, tile))
                continue;
            bool same = is_spelled_alike(&sheet->place, &tile->place);
            if (thorough &&
                !relief_gis_same_map(&tile->place, sheet->place.crs, &same, reading->reader.error))
                return false;
            if (same)
                return true;
        }
    }
    return true;
}

static bool start_sheet(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    const relief_terrain_header *tile = &reading->tile;
    const relief_terrain_header *first = reading->sheet_count > 0 ? reading->sheets : tile;
    if (!first->place.crs != !tile->place.crs || first->maybe_degrees != tile->maybe_degrees)
        return relief_reading_refuse_tile(
            reading, "their coordinate systems differ, as only one of them names any");
    if (reading->sheet_count == MOST_SHEETS)
        return relief_reading_refuse_tile(
            reading, "the tiles lie on too many different grids; gdalwarp joins such files");
    if (!relief_job_reserve(reader->job, &reading->sheets, &reading->sheet_capacity,
                            reading->sheet_count + 1, sizeof *reading->sheets, reader->error))
        return false;
    relief_terrain_header *sheet = &reading->sheets[reading->sheet_count++];
    *sheet = *tile;
    sheet->place.crs = NULL;
    return relief_place_copy(&sheet->place, &tile->place, reader->error);
}

static bool is_near(const relief_terrain_header *grid, const double corner[2])
{
    return fabs(corner[0]) + grid->width < LONGEST_MOSAIC &&
           fabs(corner[1]) + grid->height < LONGEST_MOSAIC;
}

/* `part` is in the grid's own columns and rows. */
static void grow(relief_terrain_header *grid, relief_rectangle part)
{
    int west = relief_mini(part.column, 0);
    int south = relief_maxi(part.row + part.height, grid->height);
    grid->place.x += west * grid->place.step_x;
    grid->place.y -= (south - grid->height) * grid->place.step_y;
    grid->width = relief_maxi(part.column + part.width, grid->width) - west;
    grid->height = south - relief_mini(part.row, 0);
}

bool relief_sheets_add(relief_reading *reading)
{
    relief_tile_file *file = &reading->files[reading->in_hand];
    size_t found = 0;
    agree_on_degrees(reading);
    if (!find_sheet(reading, &found))
        return false;
    file->sheet = (int)found;
    if (found == reading->sheet_count)
        return start_sheet(reading);
    relief_terrain_header *sheet = &reading->sheets[found];
    double corner[2];
    relief_sheet_corner(sheet, file, corner);
    if (!is_near(sheet, corner))
        return relief_reading_refuse_tile(reading, "they lie too far apart");
    if (fabs(corner[0] - round(corner[0])) > ALIGNMENT ||
        fabs(corner[1] - round(corner[1])) > ALIGNMENT)
        return relief_reading_refuse_tile(
            reading, "their samples are not on one grid; gdalbuildvrt joins such files");
    grow(sheet, (relief_rectangle){(int)lround(corner[0]), (int)lround(corner[1]), file->width,
                                   file->height});
    return true;
}

/* In square metres; but in degrees as at the equator, so that a sheet is no finer for lying nearer
 * to a pole. */
static double cell_area(const relief_terrain_header *sheet)
{
    const relief_crs_facts *facts = &sheet->facts;
    double unit = facts->geographic ? facts->radius * M_PI / 180
                  : facts->unit > 0 ? facts->unit
                                    : 1;
    return sheet->place.step_x * sheet->place.step_y * unit * unit;
}

static int compare_cells(const void *first, const void *second, void *sheets)
{
    const int indices[2] = {*(const int *)first, *(const int *)second};
    const relief_terrain_header *all = sheets;
    double ratio = cell_area(&all[indices[0]]) / cell_area(&all[indices[1]]);
    return ratio < FINER ? -1 : 1 / ratio < FINER ? 1 : indices[0] - indices[1];
}

/* Puts the sheets in order from the finest, and tells their files. */
static bool sort_sheets(relief_reading *reading)
{
    size_t count = reading->sheet_count;
    int order[MOST_SHEETS];
    int ranks[MOST_SHEETS] = {0};
    for (size_t k = 0; k < count; k++)
        order[k] = (int)k;
    qsort_r(order, count, sizeof *order, compare_cells, reading->sheets);
    relief_terrain_header *sorted =
        relief_job_allocate(reading->reader.job, count, sizeof *sorted, reading->reader.error);
    if (!sorted)
        return false;
    for (size_t k = 0; k < count; k++) {
        sorted[k] = reading->sheets[order[k]];
        ranks[order[k]] = (int)k;
    }
    relief_free(reading->sheets);
    reading->sheets = sorted;
    reading->sheet_capacity = count;
    for (size_t k = 0; k < reading->inputs.rasters.count; k++)
        reading->files[k].sheet = ranks[reading->files[k].sheet];
    return true;
}

static bool cover(relief_reading *reading, const relief_terrain_header *sheet)
{
    const double slack = 1e-4;
    relief_terrain_header *whole = &reading->whole;
    relief_error *error = reading->reader.error;
    relief_field from = {sheet->width, sheet->height, .place = sheet->place};
    relief_field to = {whole->width, whole->height, .place = whole->place};
    double box[4];
    if (!relief_grid_bounds(&from, &to, box, error))
        return false;
    if (!is_near(whole, box) || !is_near(whole, box + 2))
        return relief_fail(error, RELIEF_ERROR_DATA, "they lie too far apart");
    int west = (int)ceil(box[0] - slack);
    int south = (int)ceil(box[1] - slack);
    int east = (int)floor(box[2] + slack);
    int north = (int)floor(box[3] + slack);
    grow(whole,
         (relief_rectangle){west, whole->height - 1 - north, east - west + 1, north - south + 1});
    return true;
}

bool relief_sheets_join(relief_reading *reading)
{
    if (reading->sheet_count > 1 && !sort_sheets(reading))
        return false;
    relief_terrain_header *whole = &reading->whole;
    const relief_terrain_header *finest = reading->sheets;
    whole->width = finest->width;
    whole->height = finest->height;
    whole->facts = finest->facts;
    whole->maybe_degrees = finest->maybe_degrees;
    whole->true_cell = finest->true_cell;
    memcpy(whole->cell, finest->cell, sizeof whole->cell);
    bool done = relief_place_copy(&whole->place, &finest->place, reading->reader.error);
    for (size_t k = 1; done && k < reading->sheet_count; k++)
        done = cover(reading, &reading->sheets[k]);
    return done && (reading->sheet_count == 1 ||
                    relief_reading_assume(
                        reading,
                        "its tiles lie on %zu different grids, and are resampled to the "
                        "finest%s",
                        reading->sheet_count,
                        reading->options.crs
                            ? ""
                            : RELIEF_NAMED(reading->reader.job, "; `crs` reprojects them all")));
}
