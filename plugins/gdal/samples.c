/* Which bands make a pixel, and reading them. */
#include "gdal_plugin.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

/* The band that has this role, counted from 1; or 0. */
static int find_band(GDALDatasetH dataset, GDALColorInterp role)
{
    for (int k = 1; k <= GDALGetRasterCount(dataset); k++)
        if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, k)) == role)
            return k;
    return 0;
}

/* A satellite's bands are often only described as their colors, which then outranks their order. */
static int find_color(GDALDatasetH dataset, GDALColorInterp role)
{
    for (int k = 1; k <= GDALGetRasterCount(dataset); k++)
        if (EQUAL(GDALGetDescription(GDALGetRasterBand(dataset, k)),
                  GDALGetColorInterpretationName(role)))
            return k;
    return find_band(dataset, role);
}

bool file_is_color(const relief_gis_file *file)
{
    return GDALGetRasterCount(file->dataset) >= 3 &&
           (!file->request.heights || find_band(file->dataset, GCI_RedBand) ||
            GDALGetRasterDataType(GDALGetRasterBand(file->dataset, 1)) == GDT_Byte);
}

static void read_palette(relief_gis_file *file, GDALColorTableH table)
{
    file->indexed = true;
    file->channels = 4;
    for (int k = 0; k < relief_mini(GDALGetColorEntryCount(table), PALETTE_SIZE); k++) {
        const GDALColorEntry *color = GDALGetColorEntry(table, k);
        const short parts[4] = {color->c1, color->c2, color->c3, color->c4};
        for (int c = 0; c < 4; c++)
            file->palette[k][c] = (uint8_t)parts[c];
    }
}

static void choose_bands(relief_gis_file *file, int band)
{
    bool color = band < 0 && file_is_color(file);
    file->band_count = color ? 3 : 1;
    file->bands[0] = relief_maxi(band, 0) + 1;
    bool named = color;
    for (int c = 0; c < 3 && color; c++) {
        file->bands[c] = find_color(file->dataset, GCI_RedBand + c);
        named &= file->bands[c] > 0;
    }
    for (int c = 0; c < 3 && color && !named; c++)
        file->bands[c] = c + 1;

    GDALRasterBandH first = GDALGetRasterBand(file->dataset, file->bands[0]);
    int alpha = find_band(file->dataset, GCI_AlphaBand);
    if (alpha && (color || !file->request.heights))
        file->bands[file->band_count++] = alpha;
    else if (alpha)
        file->mask = GDALGetRasterBand(file->dataset, alpha);
    else if (GDALGetMaskFlags(first) == GMF_PER_DATASET || GDALGetMaskFlags(first) == 0)
        file->mask = GDALGetMaskBand(first);
    file->channels = file->band_count;
}

static double read_item(GDALRasterBandH band, const char *key, double otherwise)
{
    const char *text = GDALGetMetadataItem(band, key, NULL);
    return text ? CPLAtof(text + (*text == '{')) : otherwise;
}

static void read_limits(relief_gis_file *file, GDALRasterBandH band)
{
    const char *range = GDALGetMetadataItem(band, "valid_range", NULL);
    const char *comma = range ? strchr(range, ',') : NULL;
    file->missing = read_item(band, "missing_value", NAN);
    file->valid[0] = read_item(band, comma ? "valid_range" : "valid_min", -INFINITY);
    file->valid[1] = comma ? CPLAtof(comma + 1) : read_item(band, "valid_max", INFINITY);
    /* A converted file keeps the attributes, whether or not they still hold. */
    file->limited =
        dataset_has_driver(file->dataset, "netCDF") && file->channels == 1 &&
        (isfinite(file->valid[0]) || isfinite(file->valid[1]) ||
         (!isnan(file->missing) && file->missing != GDALGetRasterNoDataValue(band, NULL)));
}

/* Writers give the valid range of packed values either packed or not. */
static void apply_limits(const relief_gis_file *file, size_t count, double *values)
{
    GDALRasterBandH band = GDALGetRasterBand(file->dataset, file->bands[0]);
    double scale = GDALGetRasterScale(band, NULL);
    double offset = GDALGetRasterOffset(band, NULL);
    double slack = 1e-6 * fmin(file->valid[1] - file->valid[0], 1e4); /* They are rounded text. */
    double low = file->valid[0] - slack;
    double high = file->valid[1] + slack;
    for (size_t k = 0; k < count; k++) {
        double unpacked = values[k] * scale + offset;
        bool valid =
            (values[k] >= low && values[k] <= high) || (unpacked >= low && unpacked <= high);
        if (!valid || (float)values[k] == (float)file->missing)
            values[k] = NAN;
    }
}

void file_choose_samples(relief_gis_file *file, int band, relief_gis_header *header)
{
    static const GDALDataType types[] = {
        [RELIEF_SAMPLE_U8] = GDT_Byte,     [RELIEF_SAMPLE_U16] = GDT_UInt16,
        [RELIEF_SAMPLE_F32] = GDT_Float32, [RELIEF_SAMPLE_I16] = GDT_Int16,
        [RELIEF_SAMPLE_U32] = GDT_UInt32,  [RELIEF_SAMPLE_I32] = GDT_Int32,
        [RELIEF_SAMPLE_F64] = GDT_Float64};
    relief_raster *raster = &header->raster;
    choose_bands(file, band);
    GDALRasterBandH first = GDALGetRasterBand(file->dataset, file->bands[0]);
    GDALDataType stored = GDALGetRasterDataType(first);
    const char *pixel_type = GDALGetMetadataItem(first, "PIXELTYPE", "IMAGE_STRUCTURE");
    file->signed_bytes = stored == GDT_Byte && pixel_type && EQUAL(pixel_type, "SIGNEDBYTE");
    /* In a GIS file of heights, a palette only says how to show them. */
    GDALColorTableH table = GDALGetRasterColorTable(first);
    bool gray_heights = file->request.heights && file->channels == 1;
    if (table && stored == GDT_Byte && file->channels < 3 &&
        (!file->request.heights || header->transform[1] == 0)) {
        read_palette(file, table);
        file->mask = NULL;
    }
    /* A mask is the alpha of a picture, and otherwise makes NaN. */
    bool as_alpha = file->mask && !gray_heights && (stored == GDT_Byte || stored == GDT_UInt16);
    file->channels += as_alpha;

    read_limits(file, first);
    raster->channels = file->channels;
    raster->type = RELIEF_SAMPLE_F64;
    for (size_t k = 0; k < RELIEF_COUNT_OF(types); k++)
        if (types[k] == stored && !file->signed_bytes && !file->limited &&
            (!file->mask || as_alpha))
            raster->type = (relief_sample_type)k;
    const char *bits = GDALGetMetadataItem(first, "NBITS", "IMAGE_STRUCTURE");
    if (bits && !file->indexed && raster->type <= RELIEF_SAMPLE_U16)
        raster->white = exp2(strtod(bits, NULL)) - 1;
    file->type = types[raster->type];
    file->white = relief_raster_white(raster);
}

static void apply_mask(const relief_gis_file *file, const uint8_t *mask, size_t count, void *pixels)
{
    size_t channels = (size_t)file->channels;
    for (size_t k = 0; k < count; k++) {
        size_t last = (k + 1) * channels - 1;
        if (file->type == GDT_Byte)
            ((uint8_t *)pixels)[last] = mask[k] ? (uint8_t)file->white : 0;
        else if (file->type == GDT_UInt16)
            ((uint16_t *)pixels)[last] = mask[k] ? (uint16_t)file->white : 0;
        else
            for (size_t c = 0; c < channels && !mask[k]; c++)
                ((double *)pixels)[last - c] = NAN;
    }
}

bool file_read(relief_gis_file *file, relief_rectangle piece, uint8_t *pixels, relief_error *error)
{
    size_t count = (size_t)piece.width * (size_t)piece.height;
    int sample_bytes = GDALGetDataTypeSizeBytes(file->type);
    int pixel_bytes = sample_bytes * file->channels;
    uint8_t *extra = pixels + count * (size_t)pixel_bytes;
    CPLErr status = CE_None;
    if (!file->indexed)
        status = GDALDatasetRasterIOEx(file->dataset, GF_Read, piece.column, piece.row, piece.width,
                                       piece.height, pixels, piece.width, piece.height, file->type,
                                       file->band_count, file->bands, pixel_bytes, 0, sample_bytes,
                                       NULL);
    GDALRasterBandH bytes =
        file->indexed ? GDALGetRasterBand(file->dataset, file->bands[0]) : file->mask;
    if (status == CE_None && bytes)
        status = GDALRasterIO(bytes, GF_Read, piece.column, piece.row, piece.width, piece.height,
                              extra, piece.width, piece.height, GDT_Byte, 0, 0);
    if (status != CE_None || CPLGetLastErrorType() >= CE_Failure)
        return fail_with_gdal(error, "damaged or cut short");
    GDALFlushCache(file->dataset);
    for (size_t k = 0; k < count && file->indexed; k++)
        memcpy(pixels + 4 * k, file->palette[extra[k]], 4);
    for (size_t k = 0; k < count * (size_t)file->channels && file->signed_bytes; k++)
        if (((double *)pixels)[k] > INT8_MAX)
            ((double *)pixels)[k] -= UINT8_MAX + 1;
    if (file->limited)
        apply_limits(file, count, (double *)pixels);
    if (file->mask)
        apply_mask(file, extra, count, pixels);
    return true;
}
