#include "field/check.h"

#include "base/report.h"
#include "field/pyramid.h"

#include <math.h>

bool relief_grid_check(const relief_field *field, int most_side, relief_error *error)
{
    if (field->width < 2 || field->height < 2)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a terrain needs at least 2x2 samples, not %dx%d", field->width,
                           field->height);
    if (field->width > most_side || field->height > most_side)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%dx%d samples is past the limit of %d a side", field->width,
                           field->height, most_side);
    if (!(field->cell_x > 0 && field->cell_y > 0 && isfinite(field->cell_x + field->cell_y)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the cell size must be above zero");
    return true;
}

bool relief_surface_check(const relief_field *field, relief_error *error)
{
    return relief_field_pager(field) || relief_grid_check(field, RELIEF_MAX_SIDE, error);
}

bool relief_field_check(const relief_field *field, relief_error *error)
{
    if (!field->heights && field->tiles)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "this needs one array of heights, and the terrain is in tiles: "
                           "relief_field_copy makes one");
    return relief_surface_check(field, error);
}
