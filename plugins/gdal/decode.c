/* A dataset's header, and its samples in pieces that follow its blocks. */
#include "gdal_plugin.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_SAMPLES = 1 << 18, PALETTE_SIZE = 256 };

typedef struct decoding {
    relief_reader *reader;
    const relief_gis_host *host;
    GDALDatasetH dataset;
    GDALRasterBandH band; /* The first. */
    GDALDataType type;    /* As it is read. */
    bool indexed;
    GDALRasterBandH mask; /* Whose zeros become NaN, or NULL. */
    uint8_t palette[PALETTE_SIZE][4];
    relief_raster raster;
} decoding;

static double metres_in(const char *unit)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {
        {"m", 1},
        {"metre", 1},
        {"metres", 1},
        {"meter", 1},
        {"meters", 1},
        {"ft", 0.3048},
        {"foot", 0.3048},
        {"feet", 0.3048},
        {"US survey foot", 1200.0 / 3937},
        {"US survey feet", 1200.0 / 3937},
        {"Foot_US", 1200.0 / 3937},
        {"us-ft", 1200.0 / 3937},
        {"ftUS", 1200.0 / 3937},
        {"dm", 0.1},
        {"decimetre", 0.1},
        {"cm", 0.01},
        {"centimetre", 0.01},
        {"centimeter", 0.01},
        {"mm", 0.001},
        {"millimetre", 0.001},
        {"millimeter", 0.001},
        {"km", 1000},
        {"kilometre", 1000},
    };
    for (size_t k = 0; unit && k < RELIEF_COUNT_OF(units); k++)
        if (EQUAL(unit, units[k].name))
            return units[k].metres;
    return 0;
}

static void read_palette(decoding *in, GDALColorTableH table)
{
    in->indexed = true;
    in->raster.channels = 4;
    for (int k = 0; k < relief_mini(GDALGetColorEntryCount(table), PALETTE_SIZE); k++) {
        const GDALColorEntry *color = GDALGetColorEntry(table, k);
        const short parts[4] = {color->c1, color->c2, color->c3, color->c4};
        for (int c = 0; c < 4; c++)
            in->palette[k][c] = (uint8_t)parts[c];
    }
}

static void choose_samples(decoding *in)
{
    static const GDALDataType types[] = {
        [RELIEF_SAMPLE_U8] = GDT_Byte,     [RELIEF_SAMPLE_U16] = GDT_UInt16,
        [RELIEF_SAMPLE_F32] = GDT_Float32, [RELIEF_SAMPLE_I16] = GDT_Int16,
        [RELIEF_SAMPLE_U32] = GDT_UInt32,  [RELIEF_SAMPLE_I32] = GDT_Int32};
    relief_raster *raster = &in->raster;
    int bands = GDALGetRasterCount(in->dataset);
    GDALDataType stored = GDALGetRasterDataType(in->band);
    bool heights = in->reader->heights;
    bool color = bands >= 3 && (!heights || stored == GDT_Byte ||
                                GDALGetRasterColorInterpretation(in->band) == GCI_RedBand);
    raster->channels = color ? 3 : 1;
    GDALRasterBandH next =
        bands > raster->channels ? GDALGetRasterBand(in->dataset, raster->channels + 1) : NULL;
    GDALRasterBandH alpha =
        next && GDALGetRasterColorInterpretation(next) == GCI_AlphaBand ? next : NULL;
    raster->channels += alpha && (color || !heights);
    /* In a GIS file of heights, a palette only says how to show them. */
    GDALColorTableH table = GDALGetRasterColorTable(in->band);
    if (table && stored == GDT_Byte && !color && (!heights || in->raster.place.step_x == 0))
        read_palette(in, table);
    if (heights && raster->channels == 1)
        in->mask = !alpha && (GDALGetMaskFlags(in->band) & GMF_PER_DATASET)
                       ? GDALGetMaskBand(in->band)
                       : alpha;
    const char *bits = GDALGetMetadataItem(in->band, "NBITS", "IMAGE_STRUCTURE");
    if (bits && !in->indexed && (stored == GDT_Byte || stored == GDT_UInt16))
        raster->white = exp2(strtod(bits, NULL)) - 1;

    raster->type = RELIEF_SAMPLE_F64;
    in->type = GDT_Float64;
    for (size_t k = 0; k < RELIEF_COUNT_OF(types) && !in->mask; k++) {
        if (types[k] == stored) {
            raster->type = (relief_sample_type)k;
            in->type = stored;
        }
    }
}

static void read_place(decoding *in, const char *driver)
{
    relief_raster *raster = &in->raster;
    double t[6];
    if (GDALGetGeoTransform(in->dataset, t) != CE_None)
        return;
    double step_x = hypot(t[1], t[4]);
    double step_y = hypot(t[2], t[5]);
    if (!(step_x > 0 && step_y > 0 && isfinite(t[0] + t[3] + step_x + step_y)))
        return;
    double width = (double)raster->width;
    double height = (double)raster->height;
    raster->rotated = fabs(t[2]) * height > 0.01 * step_x || fabs(t[4]) * width > 0.01 * step_y;
    raster->place =
        (relief_place){fmin(t[0], t[0] + width * t[1]) + step_x / 2,
                       fmin(t[3], t[3] + height * t[5]) + step_y / 2, step_x, step_y, .crs = NULL};
    raster->flip_columns = t[1] < 0 && !raster->rotated;
    /* GDAL gives Terragen's northern row first, although its transform says the opposite. */
    raster->flip_rows =
        (raster->rotated ? t[1] * t[5] > t[2] * t[4] : t[5] > 0) && !EQUAL(driver, "Terragen");

    OGRSpatialReferenceH system = GDALGetSpatialRef(in->dataset);
    if (!system)
        return;
    /* The code alone, where it says everything, lets relief-io do without the plug-in later. */
    const char *authority = OSRGetAuthorityName(system, NULL);
    if (authority && EQUAL(authority, "EPSG"))
        raster->place.crs = CPLStrdup(CPLSPrintf("EPSG:%s", OSRGetAuthorityCode(system, NULL)));
    else
        OSRExportToWktEx(system, &raster->place.crs,
                         (const char *const[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL});
    char *crs = raster->place.crs;
    if (crs && !CPLIsUTF8(crs, -1)) { /* As in a .prj file from Windows. */
        raster->place.crs = CPLRecode(crs, CPL_ENC_ISO8859_1, CPL_ENC_UTF8);
        CPLFree(crs);
    }
    if (raster->unit == 0 && OSRIsVertical(system))
        raster->unit = OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
}

static void read_header(decoding *in)
{
    GDALDriverH driver = GDALGetDatasetDriver(in->dataset);
    relief_raster *raster = &in->raster;
    *raster = relief_raster_of(GDALGetDriverLongName(driver), GDALGetRasterXSize(in->dataset),
                               GDALGetRasterYSize(in->dataset), 1, RELIEF_SAMPLE_U8);
    int has_nodata = 0;
    double nodata = GDALGetRasterNoDataValue(in->band, &has_nodata);
    raster->nodata = has_nodata ? nodata : NAN;
    raster->scale = GDALGetRasterScale(in->band, NULL);
    raster->offset = GDALGetRasterOffset(in->band, NULL);
    raster->unit = metres_in(GDALGetRasterUnitType(in->band));
    read_place(in, GDALGetDriverShortName(driver));
    choose_samples(in);
    const char *kind = GDALGetMetadataItem(driver, GDAL_DMD_MIMETYPE, NULL);
    bool picture = kind && STARTS_WITH(kind, "image/");
    bool placed_tiff = raster->place.step_x > 0 && EQUAL(GDALGetDriverShortName(driver), "GTiff");
    raster->elevation = raster->channels == 1 &&
                        (!picture || placed_tiff || raster->scale != 1 || raster->offset != 0);
}

/* `samples` has room for the piece, and `extra` for a byte a pixel. */
static bool read_piece(decoding *in, relief_rectangle piece, uint8_t *samples, uint8_t *extra)
{
    size_t count = (size_t)piece.width * (size_t)piece.height;
    int pixel_bytes = (int)relief_raster_pixel_bytes(&in->raster);
    CPLErrorReset();
    CPLErr status = CE_None;
    if (!in->indexed)
        status = GDALDatasetRasterIOEx(in->dataset, GF_Read, piece.column, piece.row, piece.width,
                                       piece.height, samples, piece.width, piece.height, in->type,
                                       in->raster.channels, NULL, pixel_bytes, 0,
                                       pixel_bytes / in->raster.channels, NULL);
    if (status == CE_None && (in->indexed || in->mask))
        status = GDALRasterIO(in->indexed ? in->band : in->mask, GF_Read, piece.column, piece.row,
                              piece.width, piece.height, extra, piece.width, piece.height, GDT_Byte,
                              0, 0);
    if (status != CE_None || CPLGetLastErrorType() >= CE_Failure)
        return fail_with_gdal(in->reader->error, "damaged or cut short");
    for (size_t k = 0; k < count && in->indexed; k++)
        memcpy(samples + 4 * k, in->palette[extra[k]], 4);
    for (size_t k = 0; k < count && in->mask; k++)
        if (extra[k] == 0)
            ((double *)samples)[k] = NAN;
    for (int j = 0; j < piece.height; j++)
        in->host->put(in->reader, piece.column, piece.row + j, piece.width, 1,
                      samples + (size_t)j * (size_t)piece.width * (size_t)pixel_bytes);
    return true;
}

/* Where the piece that starts at `from` ends: on a block's edge, unless that is past `end`. */
static int piece_end(int from, int length, int end)
{
    return (int)fmin(((double)(from - from % length)) + length, end);
}

static bool read_samples(decoding *in)
{
    relief_reader *reader = in->reader;
    relief_rectangle wanted = reader->wanted;
    int block[2] = {0};
    GDALGetBlockSize(in->band, &block[0], &block[1]);
    /* Whole blocks, so that GDAL's cache can be emptied after each piece. */
    int across = block[0] * relief_clampi(PIECE_SAMPLES / block[0] / block[1], 1,
                                          (wanted.column + wanted.width) / block[0] + 1);
    int down = block[1] * relief_maxi(PIECE_SAMPLES / across / block[1], 1);
    size_t count =
        (size_t)relief_mini(across, wanted.width) * (size_t)relief_mini(down, wanted.height);
    size_t pixel_bytes = relief_raster_pixel_bytes(&in->raster);
    uint8_t *samples = relief_allocate(count, pixel_bytes + 1, reader->error);
    bool done = samples != NULL;
    double finished = 0;
    relief_rectangle piece = {0};
    for (piece.row = wanted.row; done && piece.row < wanted.row + wanted.height;
         piece.row += piece.height) {
        piece.height = piece_end(piece.row, down, wanted.row + wanted.height) - piece.row;
        for (piece.column = wanted.column; done && piece.column < wanted.column + wanted.width;
             piece.column += piece.width) {
            piece.width =
                piece_end(piece.column, across, wanted.column + wanted.width) - piece.column;
            done = relief_job_progress(reader->job, "reading",
                                       finished / wanted.width / wanted.height, reader->error) &&
                   read_piece(in, piece, samples, samples + count * pixel_bytes);
            GDALFlushCache(in->dataset);
            finished += (double)piece.width * piece.height;
        }
    }
    free(samples);
    return done;
}

/* The drivers of two uncompressed formats take a file's end for zeros. */
static bool check_length(const decoding *in)
{
    const relief_source *source = in->reader->source;
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(in->dataset));
    char start[3] = {0};
    bool peeked = pread(source->file, start, sizeof start, 0) == sizeof start;
    bool stored_whole = peeked && (memcmp(start, "CDF", 3) == 0 ||
                                   (EQUAL(driver, "ENVI") && memcmp(start, "PK", 2) != 0 &&
                                    memcmp(start, "\x1f\x8b", 2) != 0));
    double bytes = (double)in->raster.width * (double)in->raster.height *
                   GDALGetDataTypeSizeBytes(GDALGetRasterDataType(in->band));
    return !stored_whole || bytes <= (double)source->size ||
           relief_fail(in->reader->error, RELIEF_ERROR_DATA, "the file is cut short");
}

bool dataset_decode(relief_reader *reader, const relief_gis_host *host)
{
    decoding in = {.reader = reader, .host = host, .dataset = dataset_open(reader, host)};
    if (!in.dataset)
        return false;
    bool done = GDALGetRasterCount(in.dataset) > 0 ||
                relief_fail(reader->error, RELIEF_ERROR_DATA,
                            "it holds no raster, or several; gdal_translate takes one out");
    if (done) {
        in.band = GDALGetRasterBand(in.dataset, 1);
        read_header(&in);
        done = check_length(&in) && host->begin(reader, &in.raster) &&
               (reader->wanted.height == 0 || read_samples(&in));
    }
    CPLFree(in.raster.place.crs);
    GDALClose(in.dataset);
    return done;
}

bool dataset_locate(relief_reader *reader, const relief_gis_host *host, relief_raster *raster)
{
    if (raster->metadata) /* Written by relief, so that any sidecar is an earlier file's. */
        CPLSetThreadLocalConfigOption("GDAL_GEOREF_SOURCES", "INTERNAL");
    decoding in = {.reader = reader, .host = host, .dataset = dataset_open(reader, host)};
    if (!in.dataset) /* GDAL knows no sidecars for a format that it does not know. */
        return reader->error->status == RELIEF_ERROR_UNSUPPORTED;
    in.band = GDALGetRasterBand(in.dataset, 1);
    if (in.band) {
        read_header(&in);
        const relief_raster *found = &in.raster;
        if (found->place.step_x > 0) { /* A place is that of the rows as they are stored. */
            raster->flip_columns = found->flip_columns;
            raster->flip_rows = found->flip_rows;
            raster->transpose = false;
        }
        raster->rotated = found->rotated;
        raster->nodata = found->nodata;
        raster->scale = found->scale;
        raster->offset = found->offset;
        raster->unit = found->unit;
        raster->elevation = found->elevation;
    }
    bool done = relief_place_copy(&raster->place, &in.raster.place, reader->error);
    CPLFree(in.raster.place.crs);
    GDALClose(in.dataset);
    return done;
}
