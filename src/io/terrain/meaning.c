/* What a file's header and its sidecars mean for a terrain. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "base/naming.h"
#include "io/decimal.h"
#include "io/raster/metadata.h"

#include <stdio.h>
#include <string.h>

#define STANDARD_GRAVITY 9.80665

static bool nearly(double a, double b, double step)
{
    return fabs(a - b) <= 1e-6 * step;
}

/* Other programs copy text chunks and tags into files that they have resized, moved or put on
 * another map. */
static bool check_metadata(const relief_metadata *data, const relief_terrain_header *tile,
                           bool *holds, relief_error *error)
{
    const relief_place *found = &tile->place;
    relief_place place = data->place;
    if (place.step_x == 0)
        place = (relief_place){.step_x = data->cell[0], .step_y = data->cell[1]};
    *holds = data->width == tile->width && data->height == tile->height &&
             (found->step_x == 0 ||
              (nearly(found->x, place.x, place.step_x) && nearly(found->y, place.y, place.step_y) &&
               nearly(found->step_x, place.step_x, place.step_x) &&
               nearly(found->step_y, place.step_y, place.step_y)));
    return !*holds || !found->crs || relief_gis_same_map(found, data->place.crs, holds, error);
}

static bool apply_metadata(relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    relief_terrain_header *tile = &reading->tile;
    relief_metadata data;
    if (!relief_metadata_parse(reader->raster.metadata, &data, reader->error))
        return relief_fail_in(reader->error, "relief's metadata");
    bool holds = false;
    bool done = check_metadata(&data, tile, &holds, reader->error);
    if (holds) {
        memcpy(tile->cell, data.cell, sizeof tile->cell);
        tile->true_cell = data.true_cell;
        if (!tile->place.crs) {
            tile->place = data.place;
            data.place.crs = NULL;
        }
    }
    relief_free(data.place.crs);

    /* Resizing or moving a file leaves the meaning of its values as it was. */
    tile->ranged = !isnan(data.range[0]) && isnan(reading->options.range[0]);
    if (tile->ranged) {
        tile->mapping.scale = (data.range[1] - data.range[0]) / tile->white;
        tile->mapping.offset = data.range[0];
    }
    if (isnan(tile->mapping.nodata))
        tile->mapping.nodata = data.nodata;
    bool floats = relief_sample_kinds[tile->type].is_float && isnan(data.range[0]);
    if (!isnan(data.range[0]))
        tile->values = RELIEF_VALUES_SHADES;
    if (!tile->ranged && !floats)
        return done;
    bool assumed = data.assumed_range[0] != data.assumed_range[1];
    tile->values = assumed && floats ? RELIEF_VALUES_LOOSE : RELIEF_VALUES_STATED;
    memcpy(tile->assumed_range, data.assumed_range, sizeof tile->assumed_range);
    if (assumed && floats)
        memcpy(tile->shades, data.assumed_range, sizeof tile->shades);
    return done;
}

/* The outermost samples may lie a cell past the poles, and past the `farthest` longitude. */
static bool fits_degrees(const relief_terrain_header *tile, double farthest)
{
    const relief_place *place = &tile->place;
    double east = place->x + (tile->width - 1) * place->step_x;
    double north = place->y + (tile->height - 1) * place->step_y;
    return place->x >= -farthest - place->step_x && east <= farthest + place->step_x &&
           east - place->x <= 360 + place->step_x && place->y >= -90 - place->step_y / 2 &&
           north <= 90 + place->step_y / 2;
}

/* `before` is the header of the file before, whose system is mostly the same. */
static bool find_map(relief_reading *reading, const relief_terrain_header *before)
{
    relief_terrain_header *tile = &reading->tile;
    relief_place *place = &tile->place;
    relief_error *error = reading->reader.error;
    const char *axis = reading->reader.raster.axis;
    bool said_degrees = relief_name_is_degrees(axis);
    double axis_unit = relief_name_metres(axis);
    if (!place->crs && place->step_x > 0 && tile->cell[0] == 0) {
        tile->map_unit = axis_unit;
        /* A column may be called "longitude" whatever it holds. */
        bool degrees = axis_unit == 0 && fits_degrees(tile, said_degrees ? 720 : 360);
        tile->maybe_degrees = degrees && !said_degrees;
        if (degrees && !(place->crs = relief_format(error, RELIEF_CRS_LONLAT)))
            return false;
    }
    if (!place->crs)
        return true;
    if (before->place.crs && strcmp(before->place.crs, place->crs) == 0)
        tile->facts = before->facts;
    else if (!relief_gis_describe(place->crs, NULL, NULL, 0, &tile->facts, error))
        /* With the cell at hand, the terrain can do without its system. */
        return error->status != RELIEF_ERROR_MEMORY &&
               (tile->cell[0] > 0 || !isnan(reading->options.cell[0]));
    /* Axes in kilometres, on a map in metres. */
    double ratio = axis_unit / tile->facts.unit;
    if (axis_unit > 0 && !tile->facts.geographic && fabs(ratio - 1) > 1e-4) {
        place->x *= ratio;
        place->y *= ratio;
        place->step_x *= ratio;
        place->step_y *= ratio;
    }
    return true;
}

/* Leaves `metres` 0 if the text says nothing. */
static bool read_unit(const char *text, double *metres, const relief_job *job, relief_error *error)
{
    static const char *const silent = "unknown unspecified undefined unitless none dn value* elev* "
                                      "height* dimensionless n a na";
    bool per_second = relief_name_has(text, "s") && !strstr(text, "s.");
    bool rate = per_second || strchr(text, '/') || strstr(text, "m2") || strpbrk(text, "^*");
    const char *square = strchr(text, '2');
    if (per_second && relief_name_has(text, "m") && square && strchr(square + 1, '2')) {
        *metres = 1 / STANDARD_GRAVITY; /* Weather models give the ground as geopotential. */
        return true;
    }
    double multiple = 1; /* As in "0.01 m". */
    relief_take_decimal(text, &multiple);
    *metres = rate ? 0 : multiple * relief_name_metres(text);
    if (*metres > 0 || !text[strspn(text, " 1-?[]")] || relief_name_has(text, silent))
        return true;
    return relief_fail(error, RELIEF_ERROR_DATA,
                       RELIEF_NAMED(job,
                                    "its values are in '%s', which is no length that relief knows; "
                                    "`height_unit` says what they are"),
                       text);
}

static bool find_unit(relief_reading *reading)
{
    static const double units[] = {0, 1, 0.3048, 1200.0 / 3937, 0.1, 0.01, 0.001};
    const relief_raster *raster = &reading->reader.raster;
    relief_terrain_header *tile = &reading->tile;
    double unit = units[reading->options.height_unit];
    if (unit == 0 && !tile->color &&
        !read_unit(raster->unit, &unit, reading->reader.job, reading->reader.error))
        return false;
    /* What relief wrote is metres, whatever the system that it kept from an earlier file. */
    if (unit == 0 && !raster->metadata && !tile->color)
        unit = tile->facts.height_unit > 0 ? tile->facts.height_unit
                                           : relief_name_metres(raster->quantity);
    if (unit > 0)
        tile->values = RELIEF_VALUES_STATED;
    /* Heights on a map in feet are in feet. */
    double map_unit = tile->facts.geographic ? 0
                      : tile->place.crs      ? tile->facts.unit
                                             : tile->map_unit;
    bool heights = tile->values > RELIEF_VALUES_SHADES || relief_sample_kinds[tile->type].black < 0;
    if (unit == 0 && heights && !raster->metadata && fabs(map_unit - 0.3048) < 1e-5)
        unit = map_unit;
    tile->unit = unit > 0 ? unit : 1;
    tile->mapping.scale *= tile->unit;
    tile->mapping.offset *= tile->unit;
    return true;
}

static void find_sign(relief_reading *reading)
{
    const relief_raster *raster = &reading->reader.raster;
    relief_terrain_header *tile = &reading->tile;
    tile->positive = reading->options.positive;
    if (!tile->positive && raster->metadata)
        tile->positive = RELIEF_POSITIVE_UP;
    if (!tile->positive)
        tile->positive = raster->positive;
    if (!tile->positive && relief_name_has(raster->quantity, "down downward*"))
        tile->positive = RELIEF_POSITIVE_DOWN;
    /* Surveys of the sea floor give elevations, and yet name a datum of depths. */
    if (!tile->positive && tile->facts.counts_down && !relief_name_has(raster->quantity, "elev*"))
        tile->positive = RELIEF_POSITIVE_DOWN;
    tile->named_depth = relief_name_is_depth(raster->quantity);
}

static relief_values values_of(const relief_raster *raster)
{
    if (raster->channels >= 3)
        return RELIEF_VALUES_SHADES;
    if (raster->elevation || raster->scale != 1 || raster->offset != 0)
        return raster->type == RELIEF_SAMPLE_U8 ? RELIEF_VALUES_LOOSE : RELIEF_VALUES_MEASURED;
    /* A picture with a place holds heights, if it has the bits for them. */
    bool deep = raster->type != RELIEF_SAMPLE_U8 && !relief_sample_kinds[raster->type].is_float;
    return raster->place.step_x > 0 && deep ? RELIEF_VALUES_LOOSE : RELIEF_VALUES_SHADES;
}

static void describe(relief_description *description, const relief_raster *raster)
{
    static const char *const channels[] = {"", " with alpha", " RGB", " RGBA"};
    snprintf(description->format, sizeof description->format, "%s", raster->format);
    snprintf(description->samples, sizeof description->samples, "%s%s",
             relief_sample_kinds[raster->type].name, channels[raster->channels - 1]);
    description->bits = 8 * (int)relief_sample_kinds[raster->type].bytes;
}

bool relief_reading_interpret(relief_reading *reading, int width, int height)
{
    const relief_raster *raster = &reading->reader.raster;
    relief_terrain_header *tile = &reading->tile;
    if (!reading->description->format[0])
        describe(reading->description, raster);
    relief_terrain_header before = *tile;
    double white = relief_raster_white(raster);
    *tile = (relief_terrain_header){
        .width = width,
        .height = height,
        .rotated = raster->rotated,
        .mapping = {raster->scale, raster->offset, raster->nodata},
        .values = values_of(raster),
        .shades = {relief_sample_kinds[raster->type].black, white},
        .type = raster->type,
        .white = white,
        .color = raster->channels >= 3,
        .packed = raster->channels >= 3 && raster->type == RELIEF_SAMPLE_U8 && white == UINT8_MAX,
        .has_alpha = raster->channels % 2 == 0 && raster->type <= RELIEF_SAMPLE_U16,
        .void_color = raster->nodata * 0x010101};
    bool done = relief_place_copy(&tile->place, &raster->place, reading->reader.error) &&
                (!raster->metadata || apply_metadata(reading)) && find_map(reading, &before) &&
                find_unit(reading);
    relief_free(before.place.crs);
    find_sign(reading);
    return done;
}
