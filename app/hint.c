#include "hint.h"

#include <math.h>

#define METRES_PER_DEGREE 111e3

bool hint_only_on_map(const relief_field *field, double x, double y)
{
    const relief_place *place = &field->place;
    bool local =
        x >= 0 && x <= relief_field_extent_x(field) && y >= 0 && y <= relief_field_extent_y(field);
    return !local && place->step_x > 0 && x >= place->x && y >= place->y &&
           x <= place->x + (field->width - 1) * place->step_x &&
           y <= place->y + (field->height - 1) * place->step_y;
}

/* By its distance from the centre, which spares loading the plug-in for a hint. */
static bool near_in_degrees(const relief_description *source, const relief_field *field,
                            double longitude, double latitude)
{
    double east = remainder(longitude - source->longitude, 360) * cos(relief_radians(latitude));
    double distance = hypot(east, latitude - source->latitude) * METRES_PER_DEGREE;
    return fabs(longitude) <= 360 && fabs(latitude) <= 90 && (longitude != 0 || latitude != 0) &&
           distance < hypot(relief_field_extent_x(field), relief_field_extent_y(field));
}

const char *hint_coordinates(const relief_description *source, const relief_field *field, double x,
                             double y)
{
    if (field->place.crs && near_in_degrees(source, field, x, y))
        return "lonlat";
    return hint_only_on_map(field, x, y) ? "map" : NULL;
}
