/* What a dataset says of its place and its values. */
#include "gdal_plugin.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

void raster_set_positive(relief_raster *raster, const char *attribute)
{
    if (attribute && (EQUAL(attribute, "up") || EQUAL(attribute, "down")))
        raster->positive = EQUAL(attribute, "up") ? RELIEF_POSITIVE_UP : RELIEF_POSITIVE_DOWN;
}

/* The first of these attributes that is set, or "". */
static const char *first_item(GDALMajorObjectH object, const char *const *keys)
{
    for (; *keys; keys++) {
        const char *value = GDALGetMetadataItem(object, *keys, NULL);
        if (value && *value)
            return value;
    }
    return "";
}

/* Fills in what is still unsaid. */
static void read_values(GDALDatasetH dataset, int index, relief_raster *raster)
{
    static const char *const units[] = {"units", "unit", "GRIB_UNIT", NULL};
    static const char *const names[] = {"standard_name", "long_name", NULL};
    GDALRasterBandH band = GDALGetRasterBand(dataset, index);
    const char *unit = GDALGetRasterUnitType(band);
    if (!raster->unit[0])
        snprintf(raster->unit, sizeof raster->unit, "%s", *unit ? unit : first_item(band, units));
    const char *variable = GDALGetMetadataItem(band, "NETCDF_VARNAME", NULL);
    const char *title =
        *first_item(band, names) ? first_item(band, names) : GDALGetDescription(band);
    if (!raster->quantity[0] && (variable || *title))
        snprintf(raster->quantity, sizeof raster->quantity, "%s %s", variable ? variable : "",
                 title);
    if (raster->positive == RELIEF_POSITIVE_AUTO)
        raster_set_positive(raster, GDALGetMetadataItem(band, "positive", NULL));
    /* Only where relief puts it: a program that copies it elsewhere may have rescaled the values.
     */
    const char *key = dataset_has_driver(dataset, "PNG") ? "relief" : "TIFFTAG_IMAGEDESCRIPTION";
    const char *metadata = GDALGetMetadataItem(dataset, key, NULL);
    if (!raster->metadata && metadata && STARTS_WITH(metadata, "{\"relief\":"))
        raster->metadata = metadata;
}

static void read_transform(GDALDatasetH dataset, double t[6])
{
    static const double none[6] = {0, 1, 0, 0, 0, 1}; /* What some drivers give for no place. */
    bool sized = dataset_has_driver(dataset, "Terragen") || dataset_has_driver(dataset, "Leveller");
    bool placed = GDALGetGeoTransform(dataset, t) == CE_None;
    bool trivial = true;
    for (int k = 0; k < 6; k++)
        trivial &= t[k] == none[k];
    if (!placed || (trivial && !sized))
        memset(t, 0, sizeof none);
    /* GDAL gives Terragen's northern row first, although its transform says the opposite. */
    if (dataset_has_driver(dataset, "Terragen")) {
        t[3] += GDALGetRasterYSize(dataset) * t[5];
        t[5] = -t[5];
    }
}

static bool reopen(relief_gis_file *file, const char *name, relief_error *error)
{
    GDALDatasetH dataset = dataset_open(name, 0);
    if (dataset && GDALGetRasterCount(dataset) > 0) {
        GDALClose(file->dataset);
        file->dataset = dataset;
        return true;
    }
    if (dataset)
        GDALClose(dataset);
    return fail_with_gdal(error, "damaged or cut short");
}

/* GDAL knows a netCDF variable's axes only by a few names and in one order, and turns the rows over
 * by a guess. Where the variable has coordinates, they decide, and the rows come as stored. */
static bool place_variable(relief_gis_file *file, const char *name, relief_gis_header *header,
                           relief_error *error)
{
    const char *variable = strstr(name, "\":");
    variable =
        variable ? variable + 2
                 : GDALGetMetadataItem(GDALGetRasterBand(file->dataset, 1), "NETCDF_VARNAME", NULL);
    if (variable && !netcdf_read_axes(file->name, variable, header, error))
        return false;
    double unused[6];
    if (header->transform[1] == 0)
        return !GDALGetMetadata(file->dataset, "GEOLOCATION") ||
               GDALGetGeoTransform(file->dataset, unused) == CE_None ||
               relief_fail(error, RELIEF_ERROR_DATA,
                           "each sample has its own longitude and latitude; gdalwarp -geoloc puts "
                           "them on a regular grid");
    CPLSetThreadLocalConfigOption("GDAL_NETCDF_BOTTOMUP", "NO");
    return reopen(file, name, error);
}

static bool open_part(relief_gis_file *file, int part, relief_gis_header *header,
                      relief_error *error)
{
    bool separate = GDALGetRasterCount(file->dataset) == 0;
    char *name = CPLStrdup(separate ? dataset_part_name(file->dataset, part) : file->name);
    bool done =
        (!separate || reopen(file, name, error)) &&
        (!dataset_has_driver(file->dataset, "netCDF") || place_variable(file, name, header, error));
    CPLFree(name);
    if (done && header->transform[1] == 0)
        read_transform(file->dataset, header->transform);
    if (done)
        file_choose_samples(file, separate ? -1 : part, header);
    return done;
}

bool file_select(relief_gis_file *file, int part, relief_gis_header *header, relief_error *error)
{
    *header = (relief_gis_header){.raster = relief_raster_of("", 0, 0, 1, RELIEF_SAMPLE_U8)};
    if (!open_part(file, part, header, error))
        return false;
    relief_raster *raster = &header->raster;
    GDALDriverH driver = GDALGetDatasetDriver(file->dataset);
    GDALRasterBandH band = GDALGetRasterBand(file->dataset, file->bands[0]);
    raster->format = GDALGetDriverLongName(driver);
    raster->width = GDALGetRasterXSize(file->dataset);
    raster->height = GDALGetRasterYSize(file->dataset);
    raster->from_gdal = true;
    raster->rotated = !file->request.heights && GDALGetGCPCount(file->dataset) > 0;
    int has_nodata = 0;
    double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    raster->nodata = has_nodata ? nodata : NAN;
    raster->scale = GDALGetRasterScale(band, NULL);
    raster->offset = GDALGetRasterOffset(band, NULL);
    GDALGetBlockSize(band, &header->block[0], &header->block[1]);
    read_values(file->dataset, file->bands[0], raster);
    if (file->source && GDALGetRasterCount(file->source) == 1)
        read_values(file->source, 1, raster);

    const char *kind = GDALGetMetadataItem(driver, GDAL_DMD_MIMETYPE, NULL);
    bool placed = header->transform[1] != 0 || header->transform[2] != 0;
    raster->elevation = !(kind && STARTS_WITH(kind, "image/")) ||
                        (placed && dataset_has_driver(file->dataset, "GTiff"));
    OGRSpatialReferenceH system = placed ? GDALGetSpatialRef(file->dataset) : NULL;
    if (!system || !OSRGetName(system)) /* An empty one has no name. */
        return true;
    raster->place.crs = file->crs = crs_spell(system, error);
    return file->crs != NULL;
}
