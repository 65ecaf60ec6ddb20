#include "gdal_plugin.h"

#include "base/memory.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Not OSRSetFromUserInput, which also takes the names of files and servers. */
OGRSpatialReferenceH crs_parse(const char *crs, relief_error *error)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    /* ESRI's reader also takes the old form of a .prj file, a keyword a line. */
    char **lines = CSLTokenizeString2(crs, "\n", 0);
    char *text = (char *)crs;
    OGRErr status = OGRERR_NONE;
    if (STARTS_WITH_CI(crs, "EPSG:"))
        status = OSRImportFromEPSG(system, (int)strtol(crs + 5, NULL, 10));
    else if (STARTS_WITH_CI(crs, "Projection"))
        status = OSRImportFromESRI(system, lines);
    else if (STARTS_WITH(crs, "+proj="))
        status = OSRImportFromProj4(system, crs);
    else
        status = OSRImportFromWkt(system, &text);
    CSLDestroy(lines);
    if (status == OGRERR_NONE) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
        return system;
    }
    fail_with_gdal(error, "its coordinate system is not one that GDAL knows");
    OSRRelease(system);
    return NULL;
}

static void release(OGRSpatialReferenceH system)
{
    if (system)
        OSRRelease(system);
}

static int epsg_code(OGRSpatialReferenceH system)
{
    const char *authority = OSRGetAuthorityName(system, NULL);
    const char *code = OSRGetAuthorityCode(system, NULL);
    return authority && code && EQUAL(authority, "EPSG") ? (int)strtol(code, NULL, 10) : 0;
}

static char *export_text(OGRSpatialReferenceH system, const char *format, relief_error *error)
{
    char *wkt = NULL;
    OSRExportToWktEx(system, &wkt, (const char *const[]){format, "MULTILINE=NO", NULL});
    char *text = NULL;
    if (wkt && *wkt) {
        /* Names in a .prj file from Windows are not UTF-8. */
        char *clean = CPLIsUTF8(wkt, -1) ? NULL : CPLRecode(wkt, CPL_ENC_ISO8859_1, CPL_ENC_UTF8);
        text = relief_format(error, "%s", clean ? clean : wkt);
        CPLFree(clean);
    } else {
        fail_with_gdal(error, "its coordinate system cannot be written out");
    }
    CPLFree(wkt);
    return text;
}

char *crs_spell(OGRSpatialReferenceH system, relief_error *error)
{
    /* The code alone, where it says everything, lets relief-io do without the plug-in later. */
    int code = epsg_code(system);
    return code ? relief_format(error, "EPSG:%d", code)
                : export_text(system, "FORMAT=WKT2_2019", error);
}

static bool counts_down(OGRSpatialReferenceH system)
{
    OGRAxisOrientation orientation = OAO_Other;
    if (OSRGetAxesCount(system) == 3)
        OSRGetAxis(system, NULL, 2, &orientation);
    return orientation == OAO_Down;
}

static bool counts_west(OGRSpatialReferenceH system)
{
    OGRAxisOrientation orientations[2] = {OAO_Other, OAO_Other};
    for (int axis = 0; axis < 2 && OSRIsProjected(system); axis++)
        OSRGetAxis(system, NULL, axis, &orientations[axis]);
    return orientations[0] == OAO_West || orientations[1] == OAO_West;
}

/* The degrees that a system is based on, or NULL. The caller releases them. */
static OGRSpatialReferenceH globe_of(OGRSpatialReferenceH system)
{
    bool on_globe = OSRIsGeographic(system) || OSRIsProjected(system);
    OGRSpatialReferenceH globe = on_globe ? OSRCloneGeogCS(system) : NULL;
    if (globe)
        OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    return globe;
}

static bool convert(OGRSpatialReferenceH from, OGRSpatialReferenceH to, double *x, double *y,
                    size_t count)
{
    OGRCoordinateTransformationH transformation = OCTNewCoordinateTransformation(from, to);
    for (size_t first = 0; transformation && first < count; first += INT_MAX)
        OCTTransform(transformation, count - first < INT_MAX ? (int)(count - first) : INT_MAX,
                     x + first, y + first, NULL);
    for (size_t k = 0; k < count; k++)
        if (!transformation || !isfinite(x[k] + y[k]))
            x[k] = y[k] = NAN;
    OCTDestroyCoordinateTransformation(transformation);
    return transformation != NULL;
}

bool crs_describe(const char *crs, double *x, double *y, size_t count, relief_crs_facts *facts,
                  relief_error *error)
{
    OGRSpatialReferenceH system = crs_parse(crs, error);
    if (!system)
        return false;
    *facts = (relief_crs_facts){.geographic = OSRIsGeographic(system),
                                .unit = OSRGetLinearUnits(system, NULL)};
    facts->height_unit =
        OSRIsVertical(system) ? OSRGetTargetLinearUnits(system, "VERT_CS", NULL) : 0;
    facts->counts_down = counts_down(system);
    facts->counts_west = counts_west(system);
    const char *name = OSRGetName(system);
    snprintf(facts->name, sizeof facts->name, "%s", name ? name : "unnamed");
    OGRSpatialReferenceH globe = globe_of(system);
    if (globe) {
        if (!facts->geographic && count > 0)
            convert(system, globe, x, y, count);
        double meridian = OSRGetPrimeMeridian(globe, NULL);
        double degrees = OSRGetAngularUnits(globe, NULL) * 180 / M_PI;
        for (size_t k = 0; k < count; k++) {
            x[k] = x[k] * degrees + meridian;
            y[k] *= degrees;
        }
        facts->radius = OSRGetSemiMajor(globe, NULL);
        facts->flattening = 1 - OSRGetSemiMinor(globe, NULL) / facts->radius;
    }
    release(globe);
    release(system);
    return true;
}

/* Off the Earth, longitude and latitude are those of the other system's own body. */
static void move_to_body(const char *crs, OGRSpatialReferenceH *system, OGRSpatialReferenceH other)
{
    if (strcmp(crs, "EPSG:4326") != 0 || relief_is_earth(OSRGetSemiMajor(other, NULL)))
        return;
    OGRSpatialReferenceH globe = globe_of(other);
    if (globe) {
        release(*system);
        *system = globe;
    }
}

bool crs_transform(const char *from, const char *to, double *x, double *y, size_t count,
                   relief_error *error)
{
    OGRSpatialReferenceH source = crs_parse(from, error);
    OGRSpatialReferenceH target = source ? crs_parse(to, error) : NULL;
    if (target) {
        move_to_body(from, &source, target);
        move_to_body(to, &target, source);
    }
    bool done = target && (convert(source, target, x, y, count) ||
                           fail_with_gdal(error, "the coordinate systems cannot be converted"));
    release(source);
    release(target);
    return done;
}

bool crs_identify(const char *crs, relief_crs_name *found, relief_error *error)
{
    enum { EQUIVALENT = 70 }; /* PROJ's confidence in a match whose names differ. */
    OGRSpatialReferenceH system = crs_parse(crs, error);
    if (!system)
        return false;
    OGRSpatialReferenceH *matches = NULL;
    int *confidences = NULL;
    int count = 0;
    if (!epsg_code(system) && OSRIsCompound(system))
        OSRDemoteTo2D(system, NULL);
    if (!epsg_code(system))
        OSRAutoIdentifyEPSG(system);
    /* The search is slow, and in vain for a datum that has no name. */
    const char *datum = OSRGetAttrValue(system, "DATUM", 0);
    if (!epsg_code(system) && datum && !STARTS_WITH_CI(datum, "unknown"))
        matches = OSRFindMatches(system, NULL, &count, &confidences);
    found->epsg = epsg_code(system);
    for (int k = 0; k < count && confidences[k] >= EQUIVALENT && !found->epsg; k++)
        found->epsg = epsg_code(matches[k]);
    if (found->epsg)
        OSRImportFromEPSG(system, found->epsg);
    const char *name = OSRGetName(system);
    /* A system made of parameters has only its projection to go by. */
    if (!name || EQUAL(name, "unnamed") || EQUAL(name, "unknown"))
        name = OSRIsGeographic(system) ? "longitude and latitude"
                                       : OSRGetAttrValue(system, "PROJECTION", 0);
    snprintf(found->name, sizeof found->name, "%s", name ? name : "a custom system");
    for (char *mark = found->name; (mark = strchr(mark, '_'));)
        *mark = ' ';
    OSRFreeSRSArray(matches);
    CPLFree(confidences);
    release(system);
    return true;
}

/* relief's heights are metres and count up, which a vertical part must not contradict. */
static OGRSpatialReferenceH parse_for_output(const char *crs, relief_error *error)
{
    OGRSpatialReferenceH system = crs_parse(crs, error);
    if (system && OSRIsVertical(system) &&
        (OSRGetTargetLinearUnits(system, "VERT_CS", NULL) != 1 || counts_down(system)))
        OSRDemoteTo2D(system, NULL);
    return system;
}

bool crs_spell_unkeyed(const char *crs, char **wkt, relief_error *error)
{
    OGRSpatialReferenceH system = parse_for_output(crs, error);
    if (!system)
        return false;
    /* GDAL makes the keys from WKT 1, which lacks the same projections. */
    char *old = NULL;
    bool keyed =
        OSRExportToWktEx(system, &old, (const char *const[]){"FORMAT=WKT1", NULL}) == OGRERR_NONE &&
        !strstr(old, "custom_proj4");
    CPLFree(old);
    if (!keyed && OSRIsProjected(system))
        *wkt = export_text(system, "FORMAT=WKT1_ESRI", error);
    bool done = keyed || !OSRIsProjected(system) || *wkt;
    release(system);
    return done;
}

bool crs_label(const char *path, const char *crs, relief_error *error)
{
    OGRSpatialReferenceH system = parse_for_output(crs, error);
    if (!system)
        return false;
    /* GDAL would keep what GeoTIFF cannot say in a sidecar, under the temporary name. */
    CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    char *name = dataset_name(path);
    GDALDatasetH dataset = dataset_open(name, GDAL_OF_UPDATE);
    CPLFree(name);
    CPLErrorReset();
    bool done = dataset && GDALSetSpatialRef(dataset, system) == CE_None;
    if (dataset)
        GDALClose(dataset);
    release(system);
    return (done && CPLGetLastErrorType() < CE_Failure) ||
           fail_with_gdal(error, "the coordinate system could not be written");
}
