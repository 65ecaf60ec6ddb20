/* What the plug-in's files share. All but the offline thread's own functions are called on it. */
#ifndef RELIEF_GDAL_PLUGIN_H
#define RELIEF_GDAL_PLUGIN_H

#include "io/gis/plugin.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/* A thread that can open no socket and start no program, with GDAL's messages silenced and numbers
 * in the C locale. */
typedef struct offline offline;

offline *offline_start(relief_error *error);
void offline_stop(offline *thread);

/* Calls `work` on the thread, waits for it, and returns its result. */
bool offline_call(offline *thread, bool (*work)(void *context), void *context);

/* Whether the kernel enforces the limits on this thread. */
bool offline_is_enforced(void);

/* Fails with GDAL's last message, after `otherwise`. */
bool fail_with_gdal(relief_error *error, const char *otherwise);

enum { PALETTE_SIZE = 256 };

struct relief_gis_file {
    offline *thread;
    relief_gis_request request;
    char *name; /* Its path, as GDAL takes it. */
    GDALDatasetH dataset;
    GDALDatasetH source; /* A mosaic's first, if its values pass through unchanged; or NULL. */
    char *crs;

    /* How the selected part is read. */
    int channels;      /* Of a pixel that is handed over. */
    int bands[4];      /* Those that are read, counted from 1. */
    int band_count;    /* A mask or a palette gives the other channels. */
    GDALDataType type; /* As it is read. */
    double white;
    bool indexed, signed_bytes;
    GDALRasterBandH mask; /* Or NULL. */
    /* netCDF's other ways to mark voids, beside its fill value. */
    bool limited;
    double missing, valid[2];
    uint8_t palette[PALETTE_SIZE][4];
};

/* Opens a name of GDAL's with any driver that is safe. NULL, and GDAL's error, on failure. */
GDALDatasetH dataset_open(const char *name, unsigned flags);

/* To GDAL, some relative paths are connection strings. The caller frees the name with CPLFree. */
char *dataset_name(const char *path);

bool dataset_has_driver(GDALDatasetH dataset, const char *driver);

/* The name that opens one of its variables or tables; NULL past the last. */
const char *dataset_part_name(GDALDatasetH dataset, int part);

bool file_open(relief_gis_file *file, relief_gis_parts *parts, relief_error *error);
void file_close(relief_gis_file *file);

/* Reports the files that it draws on, and refuses any that is not local. Sets `source`. */
bool file_survey(relief_gis_file *file, relief_error *error);

/* The folder from which a VRT's relative names count. The caller frees it with CPLFree. */
char *mosaic_folder(const char *name);

/* Whether a source's name is the path of a file or of a ZIP's member, and none of GDAL's other
 * ways. */
bool mosaic_is_path(const char *name);

bool mosaic_list_sources(const char *path, relief_gis_sources *sources, relief_error *error);

bool file_select(relief_gis_file *file, int part, relief_gis_header *header, relief_error *error);

/* For an index of the parts or a negative one: sets how it is read, and the raster's samples. */
void file_choose_samples(relief_gis_file *file, int band, relief_gis_header *header);

bool file_is_color(const relief_gis_file *file);
bool file_read(relief_gis_file *file, relief_rectangle piece, uint8_t *pixels, relief_error *error);

/* Fails if the file is shorter than its header says, where its driver would read zeros. */
bool file_check_length(const relief_gis_file *file, relief_error *error);

/* Sets the header's axes and transform from a netCDF variable's coordinates, as they are stored.
 * Leaves the transform zero if it has none. */
bool netcdf_read_axes(const char *name, const char *variable, relief_gis_header *header,
                      relief_error *error);

bool auxiliary_read(const char *xml, relief_raster *raster, double transform[6], char **crs,
                    relief_error *error);

/* Sets `positive` from the attribute of that name, which may be NULL. */
void raster_set_positive(relief_raster *raster, const char *attribute);

/* NULL on failure. The caller releases it. */
OGRSpatialReferenceH crs_parse(const char *crs, relief_error *error);

/* As a place holds it. The caller frees it with free(). */
char *crs_spell(OGRSpatialReferenceH system, relief_error *error);

bool crs_describe(const char *crs, double *x, double *y, size_t count, relief_crs_facts *facts,
                  relief_error *error);
bool crs_transform(const char *from, const char *to, double *x, double *y, size_t count,
                   relief_error *error);
bool crs_identify(const char *crs, relief_crs_name *found, relief_error *error);
bool crs_spell_unkeyed(const char *crs, char **wkt, relief_error *error);
bool crs_label(const char *path, const char *crs, relief_error *error);

#endif
