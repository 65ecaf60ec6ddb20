#include "io/raster/sidecars.h"

#include "base/memory.h"
#include "io/decimal.h"
#include "io/gis/gis.h"
#include "io/lookup.h"
#include "io/writing.h"

#include <string.h>
#include <strings.h>

enum { LARGEST_NOTE = 1 << 16, LARGEST_AUXILIARY = 1 << 26 };

#define BLANKS " \t\n\x1a"

const char *const relief_sidecar_endings[] = {".aux.xml",
                                              ".aux",
                                              ".ovr",
                                              ".rrd",
                                              ".msk",
                                              ".prj",
                                              ".wld",
                                              ".tfw",
                                              ".tifw",
                                              ".tiffw",
                                              ".pgw",
                                              ".pngw",
                                              ".jgw",
                                              ".jpgw",
                                              ".bpw",
                                              ".gfw",
                                              ".j2w",
                                              ".blw",
                                              ".hdr",
                                              ".stx",
                                              ".sgrd",
                                              ".rdc",
                                              RELIEF_SIDECAR_SUFFIX,
                                              NULL};

bool relief_sidecar_named(const char *name)
{
    size_t length = strlen(name) - (relief_path_ends_with(name, ".gz") ? strlen(".gz") : 0);
    for (const char *const *ending = relief_sidecar_endings; *ending; ending++) {
        size_t size = strlen(*ending);
        if (size <= length && strncasecmp(name + length - size, *ending, size) == 0)
            return true;
    }
    return false;
}

/* The caller frees the text. */
static char *read_text(relief_reader *reader, const char *path, size_t limit)
{
    return relief_reader_used(reader, path)
               ? relief_job_read_text(reader->job, path, limit, NULL, reader->error)
               : NULL;
}

static bool read_auxiliary(relief_reader *reader, relief_raster *raster, char **crs)
{
    static const char *const telling[] = {"<SRS",         "<WKT",         "<GeoTransform",
                                          "<NoDataValue", "<Scale",       "<Offset",
                                          "<UnitType",    "<Description", "\"positive\""};
    char path[PATH_MAX];
    if (raster->from_gdal || !relief_source_find_sidecar(reader->source, true, ".aux.xml", path))
        return true;
    char *text = read_text(reader, path, LARGEST_AUXILIARY);
    if (!text)
        return false;
    /* Most hold only statistics, which are not worth loading the plug-in for. */
    bool tells = false;
    for (size_t k = 0; k < RELIEF_COUNT_OF(telling); k++)
        tells |= strstr(text, telling[k]) != NULL;
    const relief_gis_plugin *plugin = tells ? relief_gis_load(reader->error) : NULL;
    double transform[6] = {0};
    bool done =
        !tells || (plugin && plugin->read_auxiliary(text, raster, transform, crs, reader->error));
    relief_free(text);
    relief_raster_place(raster, transform);
    if (*crs)
        raster->place.crs = *crs;
    return done || relief_fail_in(reader->error, path);
}

static bool find_world_file(const relief_source *source, char path[PATH_MAX])
{
    const char *dot = relief_path_extension(source->name);
    if (strlen(dot) < 2)
        return false;
    const char brief[] = {'.', dot[1], dot[strlen(dot) - 1], 'w', '\0'}; /* Such as ".pgw". */
    return relief_source_find_sidecar(source, false, brief, path) ||
           relief_source_find_sidecar(source, true, "w", path) ||
           relief_source_find_sidecar(source, false, ".wld", path);
}

/* Its six numbers are the steps along a row, those down a column, and the first pixel's centre. */
static bool read_world_file(relief_reader *reader, relief_raster *raster)
{
    char path[PATH_MAX];
    if (raster->place.step_x > 0 || !find_world_file(reader->source, path))
        return true;
    char *text = read_text(reader, path, LARGEST_NOTE);
    if (!text)
        return false;
    double n[6] = {0};
    const char *at = text;
    for (int k = 0; k < 6 && at; k++) {
        const char *start = at + strspn(at, BLANKS);
        at = relief_take_decimal(start, &n[k]);
        at = at != start && (!*at || strchr(BLANKS, *at)) ? at : NULL;
    }
    if (at)
        relief_raster_place(raster, (const double[]){n[4] - (n[0] + n[2]) / 2, n[0], n[2],
                                                     n[5] - (n[1] + n[3]) / 2, n[1], n[3]});
    relief_free(text);
    return raster->place.step_x > 0 ||
           relief_fail(reader->error, RELIEF_ERROR_DATA,
                       "%s: a world file is six numbers, with steps above zero", path);
}

static bool find_projection(const relief_source *source, char path[PATH_MAX])
{
    if (!relief_path_ends_with(source->name, ".adf"))
        return relief_source_find_sidecar(source, false, ".prj", path) ||
               relief_source_find_sidecar(source, true, ".prj", path);
    const char *slash = strrchr(source->name, '/');
    snprintf(path, PATH_MAX, "%.*sprj.adf", slash ? (int)(slash + 1 - source->name) : 0,
             source->name);
    return relief_job_finds(source->job, path);
}

/* In the old form of a .prj, a keyword a line. A number there counts units to the metre. */
static void read_height_unit(const char *text, relief_raster *raster)
{
    const char *at = strcasestr(text, "\nZunits");
    if (!at || raster->unit[0])
        return;
    at += strlen("\nZunits");
    at += strspn(at, " \t");
    double per_metre = 0;
    if (relief_take_decimal(at, &per_metre) != at && per_metre > 0)
        stpcpy(relief_put_float(raster->unit, (float)(1 / per_metre)), " m");
    else if (strncasecmp(at, "NO", 2) != 0)
        snprintf(raster->unit, sizeof raster->unit, "%.*s", (int)strcspn(at, "\n"), at);
}

static bool read_projection(relief_reader *reader, relief_raster *raster, char **crs)
{
    char path[PATH_MAX];
    bool wanted = !raster->place.crs || (raster->from_gdal && !raster->unit[0]);
    if (!wanted || raster->place.step_x == 0)
        return true;
    if (!find_projection(reader->source, path))
        return raster->place.crs ||
               !relief_source_find_sidecar(reader->source, false, ".prj.gz", path) ||
               relief_fail(reader->error, RELIEF_ERROR_DATA,
                           "its coordinate system is compressed, and it is not: unpack %s", path);
    char *text = read_text(reader, path, LARGEST_NOTE);
    if (!text)
        return false;
    read_height_unit(text, raster);
    size_t blanks = strspn(text, BLANKS);
    if (raster->place.crs || !text[blanks]) {
        relief_free(text);
        return true;
    }
    /* Mostly these are bytes of a Windows code page, in names that nothing depends on. */
    for (char *letter = text; *letter; letter++)
        *letter = (unsigned char)*letter < 128 ? *letter : '_';
    *crs = text;
    raster->place.crs = text + blanks;
    return true;
}

bool relief_sidecars_read(relief_reader *reader, relief_raster *raster, char **crs)
{
    /* What relief recorded in a file outranks any sidecar, which an earlier file may have left. */
    if (raster->metadata || !relief_source_is_file(reader->source))
        return true;
    return read_auxiliary(reader, raster, crs) && read_world_file(reader, raster) &&
           read_projection(reader, raster, crs);
}
