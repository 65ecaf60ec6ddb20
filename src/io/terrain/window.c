/* The part of a terrain that `crop` or `bounds` asks for. */
#include "io/terrain/reading.h"

#include "base/naming.h"
#include "base/scalar.h"
#include "field/create.h"

#include <stdlib.h>
#include <string.h>

enum { EDGE_POINTS = 17, POINTS = EDGE_POINTS * EDGE_POINTS };

static bool check_crop(relief_reading *reading)
{
    const int *crop = reading->options.crop;
    const relief_terrain_header *whole = &reading->whole;
    reading->window = (relief_rectangle){crop[0], crop[1], crop[2], crop[3]};
    if (crop[1] >= 0 && crop[2] >= 2 && crop[3] >= 2 && crop[2] <= whole->width - crop[0] &&
        crop[3] <= whole->height - crop[1])
        return true;
    return relief_fail(
        reading->reader.error, RELIEF_ERROR_ARGUMENT,
        RELIEF_NAMED(
            reading->reader.job,
            "`crop = %d,%d,%d,%d` is not a window of 2x2 or more within its %dx%d samples"),
        crop[0], crop[1], crop[2], crop[3], whole->width, whole->height);
}

/* The first of the samples from `begin` up to `end` that lie within the span, and how many do. */
static void samples_within(const double span[2], int begin, int end, int *first, int *length)
{
    const double slack = 1e-4;
    *first = (int)fmin(fmax(ceil(span[0] - slack), begin), end);
    *length = (int)fmin(fmax(floor(span[1] + slack), begin - 1), end - 1) - *first + 1;
}

/* The least and the most of the map's x, and of its y, within the bounds. */
static bool project_bounds(const relief_reading *reading, double across, double spans[2][2])
{
    const double *bounds = reading->options.bounds;
    const relief_terrain_header *whole = &reading->whole;
    /* A projection bends the edges, so their corners are not enough. */
    double asked[POINTS];
    double x[POINTS];
    double y[POINTS];
    for (int k = 0; k < POINTS; k++) {
        div_t at = div(k, EDGE_POINTS);
        asked[k] = x[k] = bounds[0] + across * at.rem / (EDGE_POINTS - 1);
        y[k] = bounds[1] + (bounds[3] - bounds[1]) * at.quot / (EDGE_POINTS - 1);
    }
    if (!relief_gis_transform(RELIEF_CRS_LONLAT, whole->place.crs, x, y, POINTS,
                              reading->reader.error))
        return false;
    spans[0][0] = spans[1][0] = INFINITY;
    spans[0][1] = spans[1][1] = -INFINITY;
    for (int k = 0; k < POINTS; k++) {
        double turns = whole->facts.geographic ? round((asked[k] - x[k]) / 360) : 0;
        const double point[2] = {x[k] + 360 * turns, y[k]};
        for (int axis = 0; axis < 2; axis++) {
            spans[axis][0] = fmin(spans[axis][0], point[axis]);
            spans[axis][1] = fmax(spans[axis][1], point[axis]);
        }
    }
    return true;
}

/* Columns of a grid in degrees. One that goes round the globe has no edge. */
static void columns_of_longitudes(relief_reading *reading, const double span[2])
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_place *place = &whole->place;
    relief_rectangle *window = &reading->window;
    double middle = (span[0] + span[1]) / 2;
    double turns = relief_gis_nearest_x(place, whole->width, middle) - middle;
    double columns[2];
    for (int k = 0; k < 2; k++)
        columns[k] = (span[k] + turns - place->x) / place->step_x;
    double turn = 360 / place->step_x;
    bool round_globe = whole->width >= turn - 0.5 && fabs(turn - round(turn)) < 0.05;
    int reach = round_globe ? (int)round(turn) : 0;
    samples_within(columns, -reach, whole->width + reach, &window->column, &window->width);
    window->width = relief_mini(window->width, whole->width);
    if (window->column >= 0 && window->column + window->width <= whole->width)
        return;
    reading->turn = reach;
    /* The longitudes are then the ones that were asked for. */
    if (fabs(turns) < 361)
        window->column -= (int)round(turns / 360) * reach;
}

static bool window_of_bounds(relief_reading *reading)
{
    const double *bounds = reading->options.bounds;
    relief_terrain_header *whole = &reading->whole;
    const relief_place *place = &whole->place;
    relief_error *error = reading->reader.error;
    if (!place->crs || whole->rotated)
        return relief_fail(
            error, RELIEF_ERROR_ARGUMENT,
            RELIEF_NAMED(reading->reader.job,
                         "`bounds` needs a file with a coordinate system; use `crop`"));
    if (!(bounds[0] != bounds[2] && bounds[1] < bounds[3] && bounds[1] >= -90 && bounds[3] <= 90))
        return relief_fail(
            error, RELIEF_ERROR_ARGUMENT,
            RELIEF_NAMED(reading->reader.job,
                         "`bounds` must be west, south, east and north, in degrees"));
    /* A west that lies east of the east crosses the antimeridian. */
    double across = bounds[2] - bounds[0] + (bounds[2] < bounds[0] ? 360 : 0);
    if (bounds[2] < bounds[0] && !(across > 0 && across < 180))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(reading->reader.job,
                                        "`bounds` has its west and east the wrong way round"));
    double spans[2][2];
    if (!project_bounds(reading, across, spans))
        return false;
    relief_rectangle *window = &reading->window;
    double columns[2];
    double rows[2];
    for (int k = 0; k < 2; k++) {
        columns[k] = (spans[0][k] - place->x) / place->step_x;
        rows[1 - k] = whole->height - 1 - (spans[1][k] - place->y) / place->step_y;
    }
    if (whole->facts.geographic)
        columns_of_longitudes(reading, spans[0]);
    else
        samples_within(columns, 0, whole->width, &window->column, &window->width);
    samples_within(rows, 0, whole->height, &window->row, &window->height);
    return (window->width >= 2 && window->height >= 2) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(reading->reader.job,
                                    "`bounds` holds fewer than 2x2 of its samples; "
                                    "relief info shows where it lies"));
}

bool relief_reading_find_window(relief_reading *reading)
{
    const relief_terrain_header *whole = &reading->whole;
    bool cropped = reading->options.crop[0] >= 0;
    bool bounded = !isnan(reading->options.bounds[0]);
    reading->description->width = whole->width;
    reading->description->height = whole->height;
    reading->window = (relief_rectangle){0, 0, whole->width, whole->height};
    if (cropped && bounded)
        return relief_fail(reading->reader.error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(reading->reader.job, "give `crop` or `bounds`, not both"));
    bool found = cropped ? check_crop(reading) : !bounded || window_of_bounds(reading);
    reading->description->cropped =
        reading->window.width < whole->width || reading->window.height < whole->height;
    return found;
}

bool relief_reading_place(const relief_reading *reading, relief_rectangle part, relief_place *place)
{
    const relief_terrain_header *whole = &reading->whole;
    if (!relief_place_copy(place, &whole->place, reading->reader.error))
        return false;
    place->x += part.column * whole->place.step_x;
    place->y += (whole->height - part.row - part.height) * whole->place.step_y;
    return true;
}

relief_field *relief_reading_create(const relief_reading *reading, relief_rectangle part)
{
    relief_error *error = reading->reader.error;
    relief_field *field =
        relief_job_create_field(reading->reader.job, part.width, part.height, 1, 1, error);
    if (!field && error->status == RELIEF_ERROR_ARGUMENT)
        relief_fail(error, RELIEF_ERROR_DATA, "%s", error->message);
    else if (!field && !reading->by_name)
        relief_fail(error, error->status,
                    RELIEF_NAMED(reading->reader.job, "%s; `crop` reads a part"), error->message);
    if (field && relief_reading_place(reading, part, &field->place))
        return field;
    relief_field_destroy(field);
    return NULL;
}

bool relief_reading_trim(relief_reading *reading)
{
    relief_rectangle window = reading->window;
    if (memcmp(&window, &reading->loaded, sizeof window) == 0)
        return true;
    relief_field *part = relief_reading_create(reading, window);
    if (!part)
        return false;
    int south = reading->whole.height - window.row - window.height;
    for (int j = 0; j < window.height; j++)
        memcpy(relief_field_row(part, j),
               relief_field_row(reading->field, south + j) + window.column,
               (size_t)window.width * sizeof(float));
    relief_field_destroy(reading->field);
    reading->field = part;
    return true;
}
