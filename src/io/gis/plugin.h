/* What passes between relief-io and its GDAL plug-in. The plug-in reports what files say, and never
 * decides what that means or calls back. */
#ifndef RELIEF_IO_GIS_PLUGIN_H
#define RELIEF_IO_GIS_PLUGIN_H

#include "io/raster/raster.h"

#include <stdio.h>
#include <string.h>

/* The plug-in's one export. Its number changes whenever these structs or a raster's do. */
#define RELIEF_GIS_PLUGIN relief_gis_plugin_5

typedef struct relief_crs_facts {
    char name[128];
    bool geographic;
    double unit;   /* Metres in a map unit, unless it is geographic. */
    double radius; /* The ellipsoid's at the equator, in metres; 0 if the system is on none. */
    double flattening;
    double height_unit; /* In metres, if the system has a vertical part; or 0. */
    bool counts_down;   /* That part measures depths. */
    bool counts_west;   /* An axis does, so a grid along the axes has no north at its top. */
} relief_crs_facts;

static inline bool relief_is_earth(double radius)
{
    return radius > 6.3e6 && radius < 6.4e6;
}

typedef struct relief_gis_file relief_gis_file;

typedef struct relief_gis_request {
    const char *path;
    bool heights;        /* As a reader's. */
    bool bare;           /* Sidecars do not count. */
    relief_lines *files; /* If not NULL, gets the path of each file that it draws on. */
    /* If not NULL, a mosaic's local source that is missing or damaged gets a line here, and is no
     * reason to fail. */
    relief_lines *lost;
    /* If not NULL, these stand in for the disk: the file and then its sidecars, up to one with no
     * name. They must outlive the open file. */
    const relief_memory_file *copies;
} relief_gis_request;

/* The rasters of a file that holds several. */
typedef struct relief_gis_parts {
    relief_lines names; /* The caller releases them. */
    bool bands;         /* They are bands, and not variables or tables. */
    bool color;         /* The bands make a picture. */
} relief_gis_parts;

typedef struct relief_gis_header {
    relief_raster raster; /* Of its place, only the system. Its text lasts as long as the file. */
    double transform[6];  /* As for relief_raster_place. */
    char row_axis[RELIEF_NAME_SIZE]; /* As the raster's `axis`, for the way down the rows. */
    int block[2];                    /* The width and height in which it is stored. */
} relief_gis_header;

/* Where a VRT puts one of its sources. */
typedef struct relief_gis_placing {
    int from[2];         /* The source's column and row at the north-west corner of `to`. */
    relief_rectangle to; /* In the VRT. */
    bool skips_voids;
} relief_gis_placing;

#define RELIEF_GIS_ZIP_PREFIX "/vsizip/"

/* Splits GDAL's name of a ZIP's member into `archive` and the member. NULL for any other name. */
static inline const char *relief_gis_zip_member(const char *name, char archive[PATH_MAX])
{
    size_t prefix = strlen(RELIEF_GIS_ZIP_PREFIX);
    bool zipped = strncmp(name, RELIEF_GIS_ZIP_PREFIX, prefix) == 0 && name[prefix] != '{';
    const char *ending = zipped ? strcasestr(name + prefix, ".zip/") : NULL;
    if (!ending)
        return NULL;
    const char *slash = ending + strlen(".zip");
    snprintf(archive, PATH_MAX, "%.*s", (int)(slash - name - prefix), name + prefix);
    return slash + 1;
}

/* The sources of a VRT that only copies samples, in the order in which they cover one another. The
 * caller releases the paths and frees the placings. */
typedef struct relief_gis_sources {
    relief_lines paths;
    relief_gis_placing *placings;
    size_t capacity;
    bool has_nodata;
} relief_gis_sources;

/* A coordinate system is WKT or "EPSG:N". Points that cannot be converted become NaN. Text that is
 * handed back is the caller's to free. */
typedef struct relief_gis_plugin {
    /* Fails with RELIEF_ERROR_UNSUPPORTED if it knows no such format. */
    relief_gis_file *(*open)(const relief_gis_request *request, relief_gis_parts *parts,
                             relief_error *error);
    /* Picks the part to read, once. A negative one is the picture, or else the first band. */
    bool (*select)(relief_gis_file *file, int part, relief_gis_header *header, relief_error *error);
    /* `pixels` has room for the piece, and a byte a pixel more. */
    bool (*read)(relief_gis_file *file, relief_rectangle piece, void *pixels, relief_error *error);
    void (*close)(relief_gis_file *file);
    /* Fails with RELIEF_ERROR_UNSUPPORTED if the VRT does more than copy its sources' samples. */
    bool (*list_sources)(const char *path, relief_gis_sources *sources, relief_error *error);
    /* Sets what the text of an .aux.xml file says, and leaves the rest. */
    bool (*read_auxiliary)(const char *xml, relief_raster *raster, double transform[6], char **crs,
                           relief_error *error);

    /* Also turns the points into degrees on the system's own ellipsoid. */
    bool (*describe)(const char *crs, double *x, double *y, size_t count, relief_crs_facts *facts,
                     relief_error *error);
    /* On another body than the Earth, EPSG:4326 stands for that body's degrees. */
    bool (*transform)(const char *from, const char *to, double *x, double *y, size_t count,
                      relief_error *error);
    bool (*identify)(const char *crs, relief_crs_name *found, relief_error *error);
    /* Sets `wkt` to ESRI's spelling of a system for which GeoTIFF has no keys; else leaves it. */
    bool (*spell_unkeyed)(const char *crs, char **wkt, relief_error *error);
    /* Adds any other system to a GeoTIFF. */
    bool (*label)(const char *path, const char *crs, relief_error *error);
} relief_gis_plugin;

#endif
