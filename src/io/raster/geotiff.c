/* GeoTIFF's tags in their commonest form: a north-up grid in a system that gis.h knows by its code.
 * Such files then open in a few milliseconds, where GDAL takes tens to load. */
#include "io/gis/gis.h"
#include "io/raster/metadata.h"
#include "io/raster/tiff_file.h"

#include "base/c_locale.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_CITATION = 1026,
    KEY_GEOGRAPHIC = 2048,
    KEY_GEOGRAPHIC_CITATION = 2049,
    KEY_ANGULAR_UNIT = 2054,
    KEY_SEMI_MAJOR_AXIS = 2057,
    KEY_INVERSE_FLATTENING = 2059,
    KEY_PROJECTED = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_LINEAR_UNIT = 3076
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, MODEL_USER_DEFINED = 32767 };
enum { PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };
enum { UNIT_METRE = 9001, UNIT_DEGREE = 9102 };

const void *relief_tiff_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    const void *values = NULL;
    uint16_t short_count = 0;
    *count = 0;
    if (!field)
        return NULL;
    if (!TIFFFieldPassCount(field))
        *count = TIFFGetField(tiff, tag, &values) ? (uint32_t)strlen(values) + 1 : 0;
    else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, count, &values);
    else if (TIFFGetField(tiff, tag, &short_count, &values))
        *count = short_count;
    if (TIFFFieldDataType(field) != type || !values)
        *count = 0;
    return values;
}

/* `code` stays 0 if the keys name no system. */
static bool read_keys(const uint16_t *keys, uint32_t count, int *code, bool *points)
{
    int model = 0;
    int codes[3] = {0};
    for (uint32_t k = 4; k + 4 <= count && k <= 4U * keys[3]; k += 4) {
        int value = keys[k + 1] == 0 ? keys[k + 3] : -1;
        switch (keys[k]) {
        case KEY_MODEL:
            model = value;
            break;
        case KEY_RASTER:
            *points = value == PIXEL_IS_POINT;
            break;
        case KEY_GEOGRAPHIC:
        case KEY_PROJECTED:
            codes[keys[k] == KEY_PROJECTED ? MODEL_PROJECTED : MODEL_GEOGRAPHIC] = value;
            break;
        case KEY_ANGULAR_UNIT:
        case KEY_LINEAR_UNIT:
            if (value != UNIT_DEGREE && value != UNIT_METRE)
                return false;
            break;
        case KEY_CITATION:
        case KEY_GEOGRAPHIC_CITATION:
        case KEY_PROJECTED_CITATION:
        case KEY_SEMI_MAJOR_AXIS:
        case KEY_INVERSE_FLATTENING:
            break;
        default:
            return false;
        }
    }
    if (model != MODEL_PROJECTED && model != MODEL_GEOGRAPHIC)
        return count == 0;
    *code = codes[model];
    return relief_gis_kind_of(*code) ==
           (model == MODEL_PROJECTED ? RELIEF_CRS_PROJECTED : RELIEF_CRS_GEOGRAPHIC);
}

static bool read_place(TIFF *tiff, relief_raster *raster, char crs[16])
{
    uint32_t counts[4];
    const double *scale = relief_tiff_tag(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &counts[0]);
    const double *tie = relief_tiff_tag(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &counts[1]);
    const uint16_t *keys = relief_tiff_tag(tiff, TAG_GEO_KEYS, TIFF_SHORT, &counts[2]);
    if (relief_tiff_tag(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &counts[3]))
        return false;
    if (!scale && !tie && !keys)
        return true;
    int code = 0;
    bool points = false;
    if (!scale || !tie || counts[0] < 2 || counts[1] != 6 ||
        !read_keys(keys, counts[2], &code, &points))
        return false;
    double centre = points ? 0 : 0.5;
    relief_place place = {tie[3] + (centre - tie[0]) * scale[0],
                          tie[4] - ((double)raster->height - 1 + centre - tie[1]) * scale[1],
                          scale[0], scale[1], .crs = code ? crs : NULL};
    if (!(place.step_x > 0 && place.step_y > 0 &&
          isfinite(place.x + place.y + place.step_x + place.step_y)))
        return false;
    snprintf(crs, 16, "EPSG:%d", code);
    relief_raster_orient(raster, ORIENTATION_TOPLEFT);
    raster->place = place;
    raster->elevation = raster->channels <= 2;
    return true;
}

/* Takes the band's unit from GDAL's list of items. False if the list says more of a band than that
 * and its statistics. */
static bool read_items(const char *text, size_t size, relief_raster *raster)
{
    static const char unit[] = "role=\"unittype\">";
    for (const char *end = text + size, *item; (item = memmem(text, end - text, "<Item ", 6));) {
        text = memmem(item, (size_t)(end - item), "</Item>", 7);
        if (!text)
            return false;
        size_t length = (size_t)(text - item);
        const char *value = memmem(item, length, unit, sizeof unit - 1);
        if (value) {
            value += sizeof unit - 1;
            snprintf(raster->unit, sizeof raster->unit, "%.*s", (int)(text - value), value);
        } else if (memmem(item, length, "sample=", 7) && !memmem(item, length, "STATISTICS_", 11)) {
            return false;
        }
    }
    return true;
}

bool relief_geotiff_read(TIFF *tiff, relief_raster *raster, char crs[16])
{
    static const char opening[] = "{\"" RELIEF_METADATA_KEY "\":";
    const char *description = NULL;
    if (TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description) &&
        strncmp(description, opening, sizeof opening - 1) == 0)
        raster->metadata = description;
    uint32_t count = 0;
    const char *text = relief_tiff_tag(tiff, TAG_GDAL_NODATA, TIFF_ASCII, &count);
    if (count > 0) {
        char number[64];
        snprintf(number, sizeof number, "%.*s",
                 count < sizeof number ? (int)count : (int)sizeof number - 1, text);
        locale_t locale = relief_c_locale_enter();
        raster->nodata = strtod(number, NULL);
        relief_c_locale_leave(locale);
    }
    text = relief_tiff_tag(tiff, TAG_GDAL_METADATA, TIFF_ASCII, &count);
    return read_place(tiff, raster, crs) && (count == 0 || read_items(text, count, raster));
}

bool relief_geotiff_names_colors(TIFF *tiff)
{
    uint32_t count = 0;
    const char *text = relief_tiff_tag(tiff, TAG_GDAL_METADATA, TIFF_ASCII, &count);
    return count > 0 &&
           (memmem(text, count, "colorinterp", 11) || memmem(text, count, "\"description\"", 13));
}

static void declare_tags(TIFF *tiff)
{
    static const TIFFFieldInfo fields[] = {
        {TAG_PIXEL_SCALE, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, true, true, (char *)"PixelScale"},
        {TAG_TIE_POINTS, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, true, true, (char *)"TiePoints"},
        {TAG_GEO_KEYS, -1, -1, TIFF_SHORT, FIELD_CUSTOM, true, true, (char *)"GeoKeys"},
        {TAG_GEO_TEXT, -1, -1, TIFF_ASCII, FIELD_CUSTOM, true, false, (char *)"GeoText"},
        {TAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, true, false, (char *)"Metadata"},
        {TAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, true, false, (char *)"NoData"},
    };
    TIFFMergeFieldInfo(tiff, fields, RELIEF_COUNT_OF(fields));
}

void relief_geotiff_write_values(TIFF *tiff, bool nan_is_void, bool in_metres)
{
    declare_tags(tiff);
    if (nan_is_void)
        TIFFSetField(tiff, TAG_GDAL_NODATA, "nan");
    if (in_metres)
        TIFFSetField(tiff, TAG_GDAL_METADATA,
                     "<GDALMetadata><Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">metre"
                     "</Item></GDALMetadata>");
}

static void write_keys(TIFF *tiff, int model, int key, int tag, size_t count, int value)
{
    const uint16_t keys[4][4] = {{1, 1, 0, 3},
                                 {KEY_MODEL, 0, 1, (uint16_t)model},
                                 {KEY_RASTER, 0, 1, PIXEL_IS_AREA},
                                 {(uint16_t)key, (uint16_t)tag, (uint16_t)count, (uint16_t)value}};
    TIFFSetField(tiff, TAG_GEO_KEYS, 16, keys);
}

/* A projection for which GeoTIFF has no keys goes in a citation, as ESRI writes it and GDAL reads
 * it. */
static bool cite_system(TIFF *tiff, const char *crs, bool *labeled, relief_error *error)
{
    const relief_gis_plugin *plugin = relief_gis_load(error);
    char *wkt = NULL;
    if (!plugin || !plugin->spell_unkeyed(crs, &wkt, error))
        return false;
    *labeled = wkt != NULL;
    char *text = wkt ? relief_format(error, "ESRI PE String = %s|", wkt) : NULL;
    if (text) {
        TIFFSetField(tiff, TAG_GEO_TEXT, text);
        write_keys(tiff, MODEL_USER_DEFINED, KEY_PROJECTED_CITATION, TAG_GEO_TEXT, strlen(text), 0);
    }
    bool done = text || !wkt;
    relief_free(text);
    relief_free(wkt);
    return done;
}

bool relief_geotiff_write_place(TIFF *tiff, const relief_place *place, int height, bool *labeled,
                                relief_error *error)
{
    *labeled = true;
    if (place->step_x == 0)
        return true;
    declare_tags(tiff);
    const double scale[3] = {place->step_x, place->step_y, 0};
    const double tie[6] = {
        0, 0, 0, place->x - place->step_x / 2, place->y + (height - 0.5) * place->step_y, 0};
    TIFFSetField(tiff, TAG_PIXEL_SCALE, 3, scale);
    TIFFSetField(tiff, TAG_TIE_POINTS, 6, tie);
    int code = relief_gis_code_of(place->crs);
    relief_crs_kind kind = relief_gis_kind_of(code);
    if (kind == RELIEF_CRS_PROJECTED)
        write_keys(tiff, MODEL_PROJECTED, KEY_PROJECTED, 0, 1, code);
    else if (kind == RELIEF_CRS_GEOGRAPHIC)
        write_keys(tiff, MODEL_GEOGRAPHIC, KEY_GEOGRAPHIC, 0, 1, code);
    return kind != RELIEF_CRS_OTHER || !place->crs || cite_system(tiff, place->crs, labeled, error);
}
