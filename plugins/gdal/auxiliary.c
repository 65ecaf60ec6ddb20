/* GDAL's and ESRI's .aux.xml, beside a file that relief decodes itself. */
#include "gdal_plugin.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>

static void read_number(const CPLXMLNode *band, const char *name, double *number)
{
    const char *text = CPLGetXMLValue(band, name, NULL);
    if (text)
        *number = CPLAtofM(text);
}

static void read_name(const CPLXMLNode *band, const char *name, char text[RELIEF_NAME_SIZE])
{
    const char *value = CPLGetXMLValue(band, name, NULL);
    if (value)
        snprintf(text, RELIEF_NAME_SIZE, "%s", value);
}

static void read_band(CPLXMLNode *band, relief_raster *raster)
{
    read_number(band, "NoDataValue", &raster->nodata);
    read_number(band, "Scale", &raster->scale);
    read_number(band, "Offset", &raster->offset);
    read_name(band, "UnitType", raster->unit);
    read_name(band, "Description", raster->quantity);
    const CPLXMLNode *items = CPLGetXMLNode(band, "Metadata");
    for (const CPLXMLNode *item = items ? items->psChild : NULL; item; item = item->psNext)
        if (item->eType == CXT_Element && EQUAL(CPLGetXMLValue(item, "key", ""), "positive"))
            raster_set_positive(raster, CPLGetXMLValue(item, NULL, NULL));
}

static bool read_system(CPLXMLNode *top, char **crs, relief_error *error)
{
    const CPLXMLNode *esri = CPLSearchXMLNode(top, "WKT");
    const char *text = CPLGetXMLValue(top, "SRS", esri ? CPLGetXMLValue(esri, NULL, "") : "");
    if (!*text)
        return true;
    OGRSpatialReferenceH system = crs_parse(text, error);
    if (!system)
        return false;
    *crs = crs_spell(system, error);
    OSRRelease(system);
    return *crs != NULL;
}

bool auxiliary_read(const char *xml, relief_raster *raster, double transform[6], char **crs,
                    relief_error *error)
{
    CPLXMLNode *document = CPLParseXMLString(xml);
    if (!document)
        return fail_with_gdal(error, "damaged or cut short");
    CPLXMLNode *top = CPLSearchXMLNode(document, "=PAMDataset");
    bool done = true;
    if (top) {
        char **numbers = CSLTokenizeString2(CPLGetXMLValue(top, "GeoTransform", ""), ",", 0);
        for (int k = 0; k < 6 && CSLCount(numbers) == 6; k++)
            transform[k] = CPLAtof(numbers[k]);
        CSLDestroy(numbers);
        CPLXMLNode *band = CPLGetXMLNode(top, "PAMRasterBand");
        if (band)
            read_band(band, raster);
        done = read_system(top, crs, error);
    }
    CPLDestroyXMLNode(document);
    return done;
}
