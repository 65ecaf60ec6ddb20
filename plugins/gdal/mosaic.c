/* A VRT that only sets its sources side by side, which relief then reads faster by itself. */
#include "gdal_plugin.h"

#include "base/memory.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <string.h>

#define SLACK 1e-3 /* Samples: gdalbuildvrt's offsets are not quite whole. */

char *mosaic_folder(const char *name)
{
    /* As GDAL does, names are taken from where a symbolic link leads. */
    char *resolved = realpath(name, NULL);
    char *folder = CPLStrdup(CPLGetPath(resolved ? resolved : name));
    free(resolved);
    return folder;
}

bool mosaic_is_path(const char *name)
{
    char archive[PATH_MAX];
    const char *file = relief_gis_zip_member(name, archive) ? archive : name;
    return !STARTS_WITH_CI(file, "/vsi") && !strchr(name, ':');
}

/* `names` has a space before and after each. */
static bool has_only(const CPLXMLNode *parent, const char *names)
{
    for (const CPLXMLNode *node = parent->psChild; node; node = node->psNext)
        if (node->eType == CXT_Element && !strstr(names, CPLSPrintf(" %s ", node->pszValue)))
            return false;
    return true;
}

static bool read_rectangle(const CPLXMLNode *source, const char *name, relief_rectangle *rectangle)
{
    static const char *const keys[] = {"xOff", "yOff", "xSize", "ySize"};
    int numbers[4];
    for (int k = 0; k < 4; k++) {
        double number = CPLAtof(CPLGetXMLValue(source, CPLSPrintf("%s.%s", name, keys[k]), "nan"));
        if (!(fabs(number - round(number)) < SLACK && fabs(number) < 1e8))
            return false;
        numbers[k] = (int)round(number);
    }
    *rectangle = (relief_rectangle){numbers[0], numbers[1], numbers[2], numbers[3]};
    return true;
}

static bool is_same_nodata(const char *first, const char *second)
{
    return second && (EQUAL(first, second) || CPLAtof(first) == CPLAtof(second));
}

static bool read_placing(const CPLXMLNode *source, const char *nodata, relief_gis_placing *placing)
{
    relief_rectangle from;
    if (!has_only(source, " SourceFilename SourceBand SourceProperties SrcRect DstRect NODATA ") ||
        !EQUAL(CPLGetXMLValue(source, "SourceBand", "1"), "1") ||
        !read_rectangle(source, "SrcRect", &from) ||
        !read_rectangle(source, "DstRect", &placing->to))
        return false;
    const char *skipped = CPLGetXMLValue(source, "NODATA", NULL);
    placing->from[0] = from.column;
    placing->from[1] = from.row;
    placing->skips_voids = skipped && EQUAL(source->pszValue, "ComplexSource");
    return from.width == placing->to.width && from.height == placing->to.height &&
           (!skipped || is_same_nodata(skipped, nodata));
}

static bool refuse(relief_error *error)
{
    return relief_fail(error, RELIEF_ERROR_UNSUPPORTED, "it does more than copy its sources");
}

static bool list_band(const CPLXMLNode *band, const char *folder, relief_gis_sources *sources,
                      relief_error *error)
{
    const char *nodata = CPLGetXMLValue(band, "NoDataValue", NULL);
    sources->has_nodata = nodata != NULL;
    for (const CPLXMLNode *node = band->psChild; node; node = node->psNext) {
        if (!EQUAL(node->pszValue, "SimpleSource") && !EQUAL(node->pszValue, "ComplexSource"))
            continue;
        size_t count = sources->paths.count;
        if (!relief_reserve(&sources->placings, &sources->capacity, count + 1,
                            sizeof *sources->placings, error))
            return false;
        const char *name = CPLGetXMLValue(node, "SourceFilename", "");
        if (!mosaic_is_path(name) || !read_placing(node, nodata, &sources->placings[count]))
            return refuse(error);
        if (CPLTestBool(CPLGetXMLValue(node, "SourceFilename.relativeToVRT", "0")))
            name = CPLProjectRelativeFilename(folder, name);
        if (!relief_lines_add(&sources->paths, error, "%s", name))
            return false;
    }
    return true;
}

/* Its one band, if that has nothing but sources and what the header has told. */
static const CPLXMLNode *find_plain_band(const CPLXMLNode *root)
{
    const CPLXMLNode *band = NULL;
    for (const CPLXMLNode *node = root->psChild; node; node = node->psNext) {
        if (EQUAL(node->pszValue, "MaskBand") || EQUAL(node->pszValue, "subClass") ||
            (band && EQUAL(node->pszValue, "VRTRasterBand")))
            return NULL;
        band = EQUAL(node->pszValue, "VRTRasterBand") ? node : band;
    }
    bool plain = band && !CPLGetXMLValue(band, "subClass", NULL) &&
                 has_only(band, " SimpleSource ComplexSource NoDataValue ColorInterp Metadata "
                                "UnitType Offset Scale Description Histograms Overview ");
    return plain ? band : NULL;
}

bool mosaic_list_sources(const char *path, relief_gis_sources *sources, relief_error *error)
{
    char *name = dataset_name(path);
    char *folder = mosaic_folder(name);
    CPLXMLNode *tree = CPLParseXMLFile(name);
    const CPLXMLNode *root = tree ? CPLGetXMLNode(tree, "=VRTDataset") : NULL;
    const CPLXMLNode *band = root ? find_plain_band(root) : NULL;
    bool done = band ? list_band(band, folder, sources, error) : refuse(error);
    CPLDestroyXMLNode(tree);
    CPLFree(folder);
    CPLFree(name);
    return done;
}
