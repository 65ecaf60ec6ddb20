/* A netCDF variable's coordinates, through GDAL's multidimensional interface. */
#include "gdal_plugin.h"

#include "base/memory.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

#define ALIGNMENT 0.5 /* How far, in cells, a coordinate may lie from an even grid. */

typedef struct axis {
    char name[RELIEF_NAME_SIZE];
    double edge, step; /* Before the first sample; and 0 if it has no coordinates. */
} axis;

static bool measure(const double *values, size_t count, axis *line, relief_error *error)
{
    line->step = (values[count - 1] - values[0]) / (double)(count - 1);
    line->edge = values[0] - line->step / 2;
    bool even = line->step != 0;
    for (size_t k = 0; k < count; k++)
        even &= fabs((values[k] - values[0]) / line->step - (double)k) < ALIGNMENT;
    return even || relief_fail(error, RELIEF_ERROR_DATA,
                               "its coordinates (%s) are not evenly spaced; gdalwarp -geoloc puts "
                               "it on a regular grid",
                               line->name);
}

/* Longitudes may start again at the antimeridian or the prime one. */
static void unwrap(double *values, size_t count)
{
    for (size_t k = 2; k < count; k++)
        if (fabs(values[k] - values[k - 1] - (values[1] - values[0]) + 360) <
            fabs(values[1] - values[0]) / 2)
            for (size_t later = k; later < count; later++)
                values[later] += 360;
}

static bool read_coordinates(GDALMDArrayH stored, size_t count, axis *line, relief_error *error)
{
    double *values = relief_allocate(count, sizeof *values, error);
    GDALMDArrayH array = GDALMDArrayGetUnscaled(stored);
    GDALExtendedDataTypeH type = GDALExtendedDataTypeCreate(GDT_Float64);
    bool done = values != NULL;
    if (done && array &&
        GDALMDArrayRead(array, &(GUInt64){0}, &count, NULL, NULL, type, values, NULL, 0)) {
        unwrap(values, count);
        done = measure(values, count, line, error);
    }
    GDALExtendedDataTypeRelease(type);
    GDALMDArrayRelease(array);
    free(values);
    return done;
}

static bool read_axis(GDALDimensionH dimension, axis *line, relief_error *error)
{
    GDALMDArrayH array = GDALDimensionGetIndexingVariable(dimension);
    if (!array)
        return true;
    const char *unit = GDALMDArrayGetUnit(array);
    GDALAttributeH role = GDALMDArrayGetAttribute(array, "axis");
    if (!role)
        role = GDALMDArrayGetAttribute(array, "standard_name");
    const char *said = role ? GDALAttributeReadAsString(role) : NULL;
    snprintf(line->name, sizeof line->name, "%s %s %s", GDALDimensionGetName(dimension), unit,
             said ? said : "");
    GDALAttributeRelease(role);
    GUInt64 count = GDALDimensionGetSize(dimension);
    /* A satellite's scanning angles are coordinates only by way of its height. */
    bool usable = GDALMDArrayGetDimensionCount(array) == 1 && count >= 2 && count < 1 << 25 &&
                  !STARTS_WITH_CI(unit, "rad");
    bool done = !usable || read_coordinates(array, (size_t)count, line, error);
    GDALMDArrayRelease(array);
    return done;
}

bool netcdf_read_axes(const char *name, const char *variable, relief_gis_header *header,
                      relief_error *error)
{
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_MULTIDIM_RASTER,
                                      (const char *const[]){"netCDF", NULL}, NULL, NULL);
    GDALGroupH root = dataset ? GDALDatasetGetRootGroup(dataset) : NULL;
    const char *path = CPLSPrintf("/%s", variable + strspn(variable, "/"));
    GDALMDArrayH array = root ? GDALGroupOpenMDArrayFromFullname(root, path, NULL) : NULL;
    size_t count = 0;
    GDALDimensionH *dimensions = array ? GDALMDArrayGetDimensions(array, &count) : NULL;
    axis across = {0};
    axis down = {0};
    bool done = count < 2 || (read_axis(dimensions[count - 1], &across, error) &&
                              read_axis(dimensions[count - 2], &down, error));
    if (across.step != 0 && down.step != 0) {
        const double transform[6] = {across.edge, across.step, 0, down.edge, 0, down.step};
        memcpy(header->transform, transform, sizeof transform);
        memcpy(header->raster.axis, across.name, sizeof across.name);
        memcpy(header->row_axis, down.name, sizeof down.name);
    }
    GDALReleaseDimensions(dimensions, count);
    GDALMDArrayRelease(array);
    GDALGroupRelease(root);
    if (dataset)
        GDALClose(dataset);
    return done;
}
