#include "io/gis/gis.h"

#include <stdio.h>
#include <string.h>

bool relief_gis_describe(const char *crs, double *x, double *y, size_t count,
                         relief_crs_facts *facts, relief_error *error)
{
    if (relief_gis_describe_known(relief_gis_code_of(crs), x, y, count, facts))
        return true;
    const relief_gis_plugin *plugin = relief_gis_load(error);
    return plugin && plugin->describe(crs, x, y, count, facts, error);
}

bool relief_gis_transform(const char *from, const char *to, double *x, double *y, size_t count,
                          relief_error *error)
{
    if (strcmp(from, to) == 0)
        return true;
    const relief_gis_plugin *plugin = relief_gis_load(error);
    return plugin && plugin->transform(from, to, x, y, count, error);
}

bool relief_gis_same_map(const relief_place *place, const char *crs, bool *same,
                         relief_error *error)
{
    *same = !place->crs && !crs;
    if (!place->crs || !crs)
        return true;
    double x = place->x;
    double y = place->y;
    if (!relief_gis_transform(place->crs, crs, &x, &y, 1, error))
        return error->status == RELIEF_ERROR_DATA; /* No conversion leads from one to the other. */
    /* Degrees may come back a turn away. */
    double east = fabs(x - place->x);
    *same = hypot(fmin(east, fabs(east - 360)), y - place->y) < place->step_x;
    return true;
}

bool relief_place_identify(const relief_place *place, relief_crs_name *found, relief_error *error)
{
    if (!place->crs)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the place has no coordinate system");
    relief_crs_facts facts;
    found->epsg = relief_gis_code_of(place->crs);
    if (relief_gis_describe_known(found->epsg, NULL, NULL, 0, &facts)) {
        snprintf(found->name, sizeof found->name, "%s", facts.name);
        return true;
    }
    const relief_gis_plugin *plugin = relief_gis_load(error);
    return plugin && plugin->identify(place->crs, found, error);
}

double relief_gis_nearest_x(const relief_place *place, int width, double x)
{
    double middle = place->x + (width - 1) * place->step_x / 2;
    bool on_grid = fabs(x - middle) <= (width - 1) * place->step_x / 2;
    return on_grid || fabs(x - middle) <= 180 ? x : middle + remainder(x - middle, 360);
}

static bool from_lonlat(const relief_field *field, double *x, double *y, size_t count,
                        relief_error *error)
{
    const relief_place *place = &field->place;
    relief_crs_facts facts;
    if (!relief_gis_describe(place->crs, NULL, NULL, 0, &facts, error) ||
        !relief_gis_transform(RELIEF_CRS_LONLAT, place->crs, x, y, count, error))
        return false;
    for (size_t k = 0; k < count && facts.geographic; k++)
        x[k] = relief_gis_nearest_x(place, field->width, x[k]);
    return true;
}

static bool check_coordinates(const relief_field *field, relief_coordinates kind,
                              relief_error *error)
{
    if (kind != RELIEF_COORDINATES_LOCAL && field->place.step_x == 0)
        return relief_fail(error, RELIEF_ERROR_DATA, "the terrain has no place on a map");
    if (kind == RELIEF_COORDINATES_LONLAT && !field->place.crs)
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the terrain has no coordinate system, so no longitude and latitude");
    return true;
}

/* Samples from the first along one axis. Rounding must not push an edge's samples off the map. */
static double index_at(double map, double origin, double step, int count)
{
    const double slack = 1e-4;
    double index = (map - origin) / step;
    return index > -slack && index < count - 1 + slack ? fmin(fmax(index, 0), count - 1) : index;
}

bool relief_field_convert_points(const relief_field *field, relief_coordinates from,
                                 relief_coordinates to, double *x, double *y, size_t count,
                                 relief_error *error)
{
    const relief_place *place = &field->place;
    if (!check_coordinates(field, from, error) || !check_coordinates(field, to, error))
        return false;
    if (from == to || count == 0)
        return true;
    if (from == RELIEF_COORDINATES_LONLAT && !from_lonlat(field, x, y, count, error))
        return false;
    for (size_t k = 0; k < count && from == RELIEF_COORDINATES_LOCAL; k++) {
        x[k] = place->x + x[k] / field->cell_x * place->step_x;
        y[k] = place->y + y[k] / field->cell_y * place->step_y;
    }
    for (size_t k = 0; k < count && to == RELIEF_COORDINATES_LOCAL; k++) {
        x[k] = index_at(x[k], place->x, place->step_x, field->width) * field->cell_x;
        y[k] = index_at(y[k], place->y, place->step_y, field->height) * field->cell_y;
    }
    return to != RELIEF_COORDINATES_LONLAT ||
           relief_gis_transform(place->crs, RELIEF_CRS_LONLAT, x, y, count, error);
}
