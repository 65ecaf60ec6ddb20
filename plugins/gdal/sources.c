/* Finding every file that a raster draws on. */
#include "gdal_plugin.h"

#include "base/memory.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <string.h>

enum { DEEPEST_MOSAIC = 8 };

/* The file on disk that a name of GDAL's leads to, or NULL if it leads anywhere else. The caller
 * frees it with CPLFree. */
static char *local_file(const char *name)
{
    static const char *const archives[] = {"/vsizip/", "/vsigzip/", "/vsitar/"};
    for (size_t k = 0; k < RELIEF_COUNT_OF(archives); k++) {
        if (!STARTS_WITH(name, archives[k]))
            continue;
        char *inner = CPLStrdup(name + strlen(archives[k]) + (name[strlen(archives[k])] == '{'));
        inner[strcspn(inner, "}")] = '\0';
        char *found = local_file(inner);
        for (char *slash; !found && (slash = strrchr(inner, '/')); found = local_file(inner))
            *slash = '\0';
        CPLFree(inner);
        return found;
    }
    /* A variable of a file, such as NETCDF:"dem.nc":z. */
    const char *quote = strstr(name, ":\"");
    if (quote && quote == strchr(name, ':') && strchr(quote + 2, '"')) {
        char *inner = CPLStrdup(quote + 2);
        *strchr(inner, '"') = '\0';
        char *found = local_file(inner);
        CPLFree(inner);
        return found;
    }
    VSIStatBufL status;
    bool local =
        !STARTS_WITH_CI(name, "/vsi") && VSIStatL(name, &status) == 0 && VSI_ISREG(status.st_mode);
    return local ? CPLStrdup(name) : NULL;
}

typedef struct survey {
    relief_gis_file *file;
    relief_error *error;
    char **seen;
    bool reworked; /* A mosaic changes its sources' values. */
} survey;

static bool report(const survey *all, const char *path)
{
    relief_lines *files = all->file->request.files;
    return !files || relief_lines_add(files, all->error, "%s", path);
}

static const char *unit_of(GDALDatasetH dataset)
{
    return GDALGetRasterCount(dataset) > 0 ? GDALGetRasterUnitType(GDALGetRasterBand(dataset, 1))
                                           : "";
}

/* gdalbuildvrt drops the sources' units, so the first source speaks for them all. */
static bool keep_first(const survey *all, GDALDatasetH source)
{
    GDALDatasetH first = all->file->source;
    if (!first && !dataset_has_driver(source, "VRT")) {
        all->file->source = source;
        return true;
    }
    const char *units[2] = {first ? unit_of(first) : "", unit_of(source)};
    /* Spellings of one unit start alike. */
    bool done = !*units[0] || !*units[1] || EQUALN(units[0], units[1], 1) || all->reworked ||
                relief_fail(all->error, RELIEF_ERROR_DATA,
                            "its sources have heights in both %s and %s: name them in its place",
                            units[0], units[1]);
    GDALClose(source);
    return done;
}

static bool survey_dataset(survey *all, GDALDatasetH dataset, int depth);

/* Passes over a source if the request allows that. It is still reported, as it may come back. */
static bool lose(const survey *all, const char *name, const char *cause)
{
    relief_lines *lost = all->file->request.lost;
    char archive[PATH_MAX];
    return lost && mosaic_is_path(name) &&
           report(all, relief_gis_zip_member(name, archive) ? archive : name) &&
           relief_lines_add(lost, all->error, "%s: %s", name, cause);
}

static bool survey_source(survey *all, const char *name, bool headerless, int depth)
{
    relief_error *error = all->error;
    if (CSLFindStringCaseSensitive(all->seen, name) >= 0)
        return true;
    all->seen = CSLAddString(all->seen, name);
    char *file = local_file(name);
    if (!file && lose(all, name, "it is missing"))
        return true;
    bool done =
        file
            ? report(all, file)
            : relief_fail(error, RELIEF_ERROR_DATA,
                          "its source %s is missing or not a local file, and relief reads no other",
                          name);
    CPLFree(file);
    if (!done || headerless)
        return done;
    GDALDatasetH source = dataset_open(name, 0);
    if (!source)
        return lose(all, name, "it is damaged") ||
               relief_fail(error, RELIEF_ERROR_DATA,
                           "its source %s is damaged, or not a raster that relief knows", name);
    if (survey_dataset(all, source, depth + 1))
        return keep_first(all, source);
    GDALClose(source);
    return false;
}

/* The caller frees it with CPLFree. */
static char *name_from(const char *folder, const char *given)
{
    const char *quote = strstr(given, ":\"");
    int prefix = quote ? (int)(quote + 2 - given) : 0;
    return CPLStrdup(
        CPLSPrintf("%.*s%s", prefix, given, CPLProjectRelativeFilename(folder, given + prefix)));
}

static bool survey_nodes(survey *all, const CPLXMLNode *parent, const char *folder, int depth)
{
    bool done = true;
    for (const CPLXMLNode *node = parent->psChild; node && done; node = node->psNext) {
        if (node->eType != CXT_Element)
            continue;
        if (!EQUAL(node->pszValue, "SourceFilename") && !EQUAL(node->pszValue, "SourceDataset")) {
            done = survey_nodes(all, node, folder, depth);
            continue;
        }
        bool headerless = EQUAL(CPLGetXMLValue(parent, "subClass", ""), "VRTRawRasterBand");
        const char *given = CPLGetXMLValue(node, NULL, "");
        bool relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", headerless ? "1" : "0"));
        char *name = relative ? name_from(folder, given) : CPLStrdup(given);
        done = survey_source(all, name, headerless, depth);
        CPLFree(name);
    }
    return done;
}

static bool survey_mosaic(survey *all, const char *name, int depth)
{
    if (depth > DEEPEST_MOSAIC)
        return relief_fail(all->error, RELIEF_ERROR_LIMIT,
                           "its mosaics are nested more than %d deep", DEEPEST_MOSAIC);
    char *folder = mosaic_folder(name);
    CPLXMLNode top = {.psChild = CPLParseXMLFile(name)};
    static const char *const reworking[] = {"ScaleRatio", "Exponent", "LUT", "PixelFunctionType"};
    for (size_t k = 0; k < RELIEF_COUNT_OF(reworking); k++)
        all->reworked |= CPLSearchXMLNode(top.psChild, reworking[k]) != NULL;
    bool done = survey_nodes(all, &top, folder, depth);
    CPLDestroyXMLNode(top.psChild);
    CPLFree(folder);
    return done;
}

static bool survey_dataset(survey *all, GDALDatasetH dataset, int depth)
{
    if (dataset_has_driver(dataset, "VRT"))
        return survey_mosaic(all, GDALGetDescription(dataset), depth);
    char **names = GDALGetFileList(dataset);
    bool done = true;
    for (char **name = names; name && *name && done; name++)
        done = STARTS_WITH(*name, "/vsi") || report(all, *name);
    CSLDestroy(names);
    return done;
}

bool file_survey(relief_gis_file *file, relief_error *error)
{
    survey all = {.file = file, .error = error};
    bool done = survey_dataset(&all, file->dataset, 0);
    CSLDestroy(all.seen);
    if (all.reworked && file->source) {
        GDALClose(file->source);
        file->source = NULL;
    }
    return done;
}
