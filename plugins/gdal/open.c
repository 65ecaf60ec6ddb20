/* Opening a local raster in any format that is safe, and listing its parts. */
#include "gdal_plugin.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* Drivers of services and databases, and those that take a program's memory or steps for a file.
 * Any driver with a connection prefix is left out as well. */
#define UNSAFE                                                                                     \
    "HTTP WMS WMTS WCS OGCAPI STACIT STACTA EEDAI DAAS PLMOSAIC PLSCENES NGW PostGISRaster "       \
    "GeoRaster JPIPKAK TileDB GTI GDALG MEM DERIVED"

/* Formats that are one file and its sidecars, which is all that is copied to memory. */
#define ONE_FILE                                                                                   \
    "GTiff HFA AAIGrid GRASSASCIIGrid DTED PNG JPEG GIF BMP WEBP SRTMHGT Leveller Terragen "       \
    "JP2OpenJPEG GSAG GSBG GS7BG BT USGSDEM HF2 SAGA ENVI EHdr"

/* Formats that cannot name another file: all that is read where the kernel confines no thread. */
#define SELF_CONTAINED ONE_FILE " netCDF AIG"

static char **safe_drivers, **self_contained_drivers;

static void register_drivers(void)
{
    GDALAllRegister();
    char **unsafe = CSLTokenizeString(UNSAFE);
    for (int k = 0; k < GDALGetDriverCount(); k++) {
        GDALDriverH driver = GDALGetDriver(k);
        const char *name = GDALGetDriverShortName(driver);
        if (GDALGetMetadataItem(driver, GDAL_DCAP_RASTER, NULL) &&
            !GDALGetMetadataItem(driver, GDAL_DMD_CONNECTION_PREFIX, NULL) &&
            CSLFindString(unsafe, name) < 0)
            safe_drivers = CSLAddString(safe_drivers, name);
    }
    CSLDestroy(unsafe);
    self_contained_drivers = CSLTokenizeString(SELF_CONTAINED);
}

static const char *const *drivers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_drivers);
    return (const char *const *)(offline_is_enforced() ? safe_drivers : self_contained_drivers);
}

GDALDatasetH dataset_open(const char *name, unsigned flags)
{
    /* Otherwise netCDF's valid range is taken to be packed. Other drivers pass over this. */
    static const char *const options[] = {"@HONOUR_VALID_RANGE=NO", NULL};
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_RASTER | flags, drivers(), options, NULL);
    if (!dataset || !dataset_has_driver(dataset, "NWT_GRD"))
        return dataset;
    /* Unasked, a Northwood grid comes as a picture of itself. */
    GDALClose(dataset);
    return GDALOpenEx(name, GDAL_OF_RASTER | flags, drivers(),
                      (const char *const[]){"BAND_COUNT=1", NULL}, NULL);
}

/* HDF5 prints its errors, even those that netCDF expects, on each thread that is not told. */
static void silence_hdf5(GDALDriverH driver)
{
    int (*set_reporter)(int64_t stack, void *reporter, void *context) = NULL;
    void *symbol = dlsym(RTLD_DEFAULT, "H5Eset_auto2");
    memcpy(&set_reporter, &symbol, sizeof symbol);
    if (set_reporter && strstr("netCDF HDF5 HDF5Image BAG VRT", GDALGetDriverShortName(driver)))
        set_reporter(0, NULL, NULL);
}

char *dataset_name(const char *path)
{
    char *name = CPLMalloc(strlen(path) + 3);
    stpcpy(stpcpy(name, path[0] == '/' ? "" : "./"), path);
    return name;
}

bool dataset_has_driver(GDALDatasetH dataset, const char *driver)
{
    return EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), driver);
}

const char *dataset_part_name(GDALDatasetH dataset, int part)
{
    return CSLFetchNameValue(GDALGetMetadata(dataset, "SUBDATASETS"),
                             CPLSPrintf("SUBDATASET_%d_NAME", part + 1));
}

static bool list_parts(const relief_gis_file *file, relief_gis_parts *parts, relief_error *error)
{
    int bands = GDALGetRasterCount(file->dataset);
    parts->bands = bands > 0;
    parts->color = file_is_color(file);
    bool done = true;
    for (int k = 1; k <= bands && bands > 1 && done; k++) {
        GDALRasterBandH band = GDALGetRasterBand(file->dataset, k);
        if (k < bands || GDALGetRasterColorInterpretation(band) != GCI_AlphaBand)
            done = relief_lines_add(&parts->names, error, "%s", GDALGetDescription(band));
    }
    for (int k = 0; bands == 0 && done; k++) {
        const char *name = dataset_part_name(file->dataset, k);
        if (!name)
            break;
        const char *own = strrchr(name, ':');
        own = own ? own + 1 : name;
        done = relief_lines_add(&parts->names, error, "%s", own + strspn(own, "/"));
    }
    return done && (bands > 0 || parts->names.count > 0 ||
                    relief_fail(error, RELIEF_ERROR_DATA, "it holds no raster"));
}

/* A folder in GDAL's memory that no other open file has. The text lasts for a few calls of GDAL's.
 */
static const char *memory_folder(const relief_gis_file *file)
{
    return CPLSPrintf("/vsimem/relief-%p", (const void *)file);
}

/* Shows GDAL the request's copies, and returns its name for the first. */
static char *mount_copies(const relief_gis_file *file)
{
    const relief_memory_file *copies = file->request.copies;
    for (const relief_memory_file *copy = copies; copy->name; copy++) {
        const char *name = CPLSPrintf("%s/%s", memory_folder(file), copy->name);
        VSILFILE *stream = VSIFileFromMemBuffer(name, (GByte *)copy->bytes, copy->size, FALSE);
        if (stream)
            VSIFCloseL(stream);
    }
    return CPLStrdup(CPLSPrintf("%s/%s", memory_folder(file), copies->name));
}

static bool check_opens_from_copies(GDALDriverH driver, relief_error *error)
{
    const char *word = CPLSPrintf(" %s ", GDALGetDriverShortName(driver));
    return strstr(" " ONE_FILE " ", word) ||
           relief_fail(error, RELIEF_ERROR_DATA,
                       "its format (%s) is read only from disk, not from the job's files: convert "
                       "it to GeoTIFF",
                       GDALGetDriverShortName(driver));
}

bool file_open(relief_gis_file *file, relief_gis_parts *parts, relief_error *error)
{
    if (file->request.bare) {
        CPLSetThreadLocalConfigOption("GDAL_GEOREF_SOURCES", "INTERNAL");
        CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    }
    file->name = file->request.copies ? mount_copies(file) : dataset_name(file->request.path);
    /* A format that is a folder is named by the file that marks it. */
    char *last = strrchr(file->name, '/');
    if (EQUAL(last, "/.zgroup") || EQUAL(last, "/.zarray") || EQUAL(last, "/attrib"))
        *last = '\0';
    /* relief reads tables itself, so that they mean the same wherever they come from. */
    GDALDriverH driver = GDALIdentifyDriverEx(file->name, GDAL_OF_RASTER, drivers(), NULL);
    if (driver && EQUAL(GDALGetDriverShortName(driver), "XYZ"))
        driver = NULL;
    if (driver && file->request.copies && !check_opens_from_copies(driver, error))
        return false;
    if (driver)
        silence_hdf5(driver);
    file->dataset = driver ? dataset_open(file->name, 0) : NULL;
    if (!file->dataset && driver && CPLGetLastErrorType() >= CE_Failure)
        return fail_with_gdal(error, "damaged or cut short");
    if (!file->dataset)
        return relief_fail(error, RELIEF_ERROR_UNSUPPORTED, "not a format that GDAL knows");
    return file_survey(file, error) && file_check_length(file, error) &&
           list_parts(file, parts, error);
}

void file_close(relief_gis_file *file)
{
    if (file->source)
        GDALClose(file->source);
    if (file->dataset)
        GDALClose(file->dataset);
    if (file->request.copies)
        VSIRmdirRecursive(memory_folder(file));
    CPLFree(file->name);
    free(file->crs);
}
