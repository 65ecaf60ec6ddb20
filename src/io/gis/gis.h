/* Coordinate systems. The commonest are worked out here, which spares loading the plug-in. */
#ifndef RELIEF_IO_GIS_H
#define RELIEF_IO_GIS_H

#include "io/gis/plugin.h"

#define RELIEF_CRS_LONLAT "EPSG:4326"

typedef enum relief_crs_kind {
    RELIEF_CRS_OTHER,
    RELIEF_CRS_GEOGRAPHIC,
    RELIEF_CRS_PROJECTED
} relief_crs_kind;

/* N for "EPSG:N"; otherwise, also for NULL, 0. */
int relief_gis_code_of(const char *crs);

/* OTHER unless the system is one of those worked out here. */
relief_crs_kind relief_gis_kind_of(int code);

/* As the plug-in's `describe`; false for a system of kind OTHER. */
bool relief_gis_describe_known(int code, double *x, double *y, size_t count,
                               relief_crs_facts *facts);

/* Loads the plug-in, which then stays. */
const relief_gis_plugin *relief_gis_load(relief_error *error);

/* A file that the plug-in keeps open, for one thread at a time to read pieces of. */
typedef struct relief_gis_input relief_gis_input;

/* Of the reader's source, whose header the reader has from an earlier run. */
relief_gis_input *relief_gis_input_open(relief_reader *reader);
/* As the plug-in's `read`. */
bool relief_gis_input_read(relief_gis_input *input, relief_rectangle piece, void *pixels,
                           relief_error *error);
void relief_gis_input_close(relief_gis_input *input);

/* As the plug-in's `describe`, which it loads only if it must. */
bool relief_gis_describe(const char *crs, double *x, double *y, size_t count,
                         relief_crs_facts *facts, relief_error *error);

/* How a grid with a coordinate system lies on the ground. */
typedef struct relief_grounding {
    double cell[2];             /* True metres between samples, at the centre. */
    double longitude, latitude; /* Of the centre; NaN if the system is on no ellipsoid. */
    double north;               /* As a place's. */
    relief_row_scale scale;     /* Over `cell`. */
} relief_grounding;

bool relief_gis_ground(const relief_place *place, int width, int height, relief_grounding *ground,
                       const relief_job *job, relief_error *error);

/* Whether both systems, either of which may be NULL, put the place's first sample on one spot. */
bool relief_gis_same_map(const relief_place *place, const char *crs, bool *same,
                         relief_error *error);

/* For a grid in degrees, `width` samples wide: `x`, unless a whole turn brings it nearer. Some
 * grids count from 0 to 360, or cross the antimeridian. */
double relief_gis_nearest_x(const relief_place *place, int width, double x);

/* Converts points in place; those that cannot be become NaN. */
bool relief_gis_transform(const char *from, const char *to, double *x, double *y, size_t count,
                          relief_error *error);

#endif
