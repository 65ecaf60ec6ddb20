#include "io/terrain/projection.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "base/naming.h"
#include "io/gis/map_edge.h"

#include <relief/source.h>
#include <relief/vec3.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MOST_CELL_VARIATION 1.05
/* Degrees of arc from the centre to a corner. There, a local map is stretched by a fifth. */
#define WIDEST_LOCAL 60.0
/* A map that tears a terrain may be so many times as long as that. */
#define LONGEST_TORN 4.0
#define LOCAL_NAME "Local azimuthal equidistant"

enum { STEP_DIGITS = 4 };

static bool is_uneven(const relief_place *place)
{
    bool uneven = false;
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY;
        float most = 0;
        for (int knot = 0; knot < RELIEF_SCALE_KNOTS; knot++) {
            least = fminf(least, place->scale.factors[knot][axis]);
            most = fmaxf(most, place->scale.factors[knot][axis]);
        }
        uneven |= most > MOST_CELL_VARIATION * least;
    }
    return uneven;
}

const char *relief_projection_cause(const relief_reading *reading)
{
    const relief_place *place = &reading->field->place;
    if (!place->crs || isnan(reading->description->latitude))
        return NULL;
    if (reading->whole.facts.counts_west)
        return "its map counts westward";
    return is_uneven(place) ? "its cell varies by over 5%" : NULL;
}

/* The most degrees of arc from the centre to a corner or to the middle of a side. */
static bool measure_arc(const relief_reading *reading, double *arc)
{
    enum { POINTS = 9 };
    const relief_field *field = reading->field;
    double x[POINTS];
    double y[POINTS];
    for (int k = 0; k < POINTS; k++) {
        div_t at = div(k, 3);
        x[k] = field->place.x + (field->width - 1) * field->place.step_x * at.rem / 2;
        y[k] = field->place.y + (field->height - 1) * field->place.step_y * at.quot / 2;
    }
    relief_crs_facts facts;
    if (!relief_gis_describe(field->place.crs, x, y, POINTS, &facts, reading->reader.error))
        return false;
    double middle = relief_radians(y[POINTS / 2]);
    *arc = 0;
    for (int k = 0; k < POINTS; k++) {
        double latitude = relief_radians(y[k]);
        double across = cos(relief_radians(x[k] - x[POINTS / 2]));
        double cosine = sin(middle) * sin(latitude) + cos(middle) * cos(latitude) * across;
        *arc = fmax(*arc, isnan(cosine) ? 180 : relief_degrees(acos(fmin(cosine, 1))));
    }
    return true;
}

/* The caller frees it. */
static char *spell_local(const relief_reading *reading)
{
    const relief_crs_facts *facts = &reading->whole.facts;
    const relief_description *description = reading->description;
    char globe[256] = "\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]]";
    locale_t locale = relief_c_locale_enter();
    if (!relief_is_earth(facts->radius))
        snprintf(globe, sizeof globe,
                 "\"unknown\",DATUM[\"unknown\",SPHEROID[\"unknown\",%.15g,%.15g]]", facts->radius,
                 facts->flattening > 0 ? 1 / facts->flattening : 0);
    char *wkt = relief_format(
        reading->reader.error,
        "PROJCS[\"" LOCAL_NAME "\",GEOGCS[%s,PRIMEM[\"Greenwich\",0],"
        "UNIT[\"degree\",0.0174532925199433]],PROJECTION[\"Azimuthal_Equidistant\"],"
        "PARAMETER[\"latitude_of_center\",%.6f],PARAMETER[\"longitude_of_center\",%.6f],"
        "PARAMETER[\"false_easting\",0],PARAMETER[\"false_northing\",0],UNIT[\"metre\",1]]",
        globe, description->latitude, remainder(description->longitude, 360));
    relief_c_locale_leave(locale);
    return wkt;
}

/* A terrain that `even_cells` cannot help is drawn as it is. */
static bool choose_local(relief_reading *reading, char **crs)
{
    relief_reader *reader = &reading->reader;
    double arc = 0;
    if (!measure_arc(reading, &arc))
        return false;
    bool asked = reading->options.crs != NULL;
    if (arc > WIDEST_LOCAL && asked)
        return relief_fail(reader->error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(reader->job,
                                        "it covers too much of the globe for `crs = local`: name "
                                        "a world map such as EPSG:8857, or give `bounds`"));
    if (arc > WIDEST_LOCAL)
        return relief_reading_assume(
            reading, "it covers too much of the globe for one true scale, and keeps its own map; "
                     "`crs` names another, and `bounds` takes a part");
    *crs = spell_local(reading);
    return *crs &&
           (asked || relief_reading_assume(reading,
                                           "%s, so it is projected about "
                                           "its centre; `crs` names another map, or its own",
                                           relief_projection_cause(reading)));
}

/* Leaves `crs` NULL if the terrain stays as it is. */
static bool choose_system(relief_reading *reading, char **crs)
{
    relief_reader *reader = &reading->reader;
    const relief_place *place = &reading->field->place;
    const char *asked = reading->options.crs;
    const char *cause = relief_projection_cause(reading);
    if (!asked && !(reading->options.even_cells && cause))
        return !reading->whole.facts.counts_west ||
               relief_reading_assume(reading,
                                     "its map counts westward, so north is not at the top; "
                                     "`crs = local` turns it upright");
    if (!place->crs || isnan(reading->description->latitude))
        return relief_fail(
            reader->error, RELIEF_ERROR_ARGUMENT,
            RELIEF_NAMED(reader->job, "`crs` needs a file with a coordinate system"));
    /* A plain SRTM tile needs no plug-in, and can be drawn without it. */
    relief_error missing;
    if (!asked && !relief_gis_load(&missing))
        return relief_reading_assume(reading, "%s, but it is not projected: %s", cause,
                                     missing.message);
    if (!asked || strcasecmp(asked, "local") == 0)
        return choose_local(reading, crs);
    long code = strtol(asked + strlen("EPSG:"), NULL, 10);
    if (code == relief_gis_code_of(place->crs))
        return true;
    *crs = relief_format(reader->error, "EPSG:%ld", code);
    return *crs != NULL;
}

/* That of a square cell with the area of the source's middle one, rounded. */
static bool find_step(const relief_field *source, const relief_field *map, double *step,
                      relief_error *error)
{
    double i = (source->width - 1) / 2.0;
    double j = (source->height - 1) / 2.0;
    double x[] = {i, i + 1, i, i - 1, i};
    double y[] = {j, j, j + 1, j, j - 1};
    if (!relief_grid_convert(source, map, x, y, RELIEF_COUNT_OF(x), error))
        return false;
    /* The map's edge may pass between the middle and a neighbor. */
    double sides[2][2];
    for (int axis = 0; axis < 2; axis++) {
        int k = 1 + axis;
        if (hypot(x[k] - x[0], y[k] - y[0]) > 2 * hypot(x[k + 2] - x[0], y[k + 2] - y[0]))
            k += 2;
        sides[axis][0] = x[k] - x[0];
        sides[axis][1] = y[k] - y[0];
    }
    double side = sqrt(fabs(sides[0][0] * sides[1][1] - sides[1][0] * sides[0][1]));
    if (!(side > 0))
        return relief_fail(error, RELIEF_ERROR_DATA, "that map does not reach its centre");
    double per_unit = pow(10, STEP_DIGITS - 1 - floor(log10(side)));
    *step = round(side * per_unit) / per_unit;
    return true;
}

/* `box` is in the map's units. */
static bool check_tear(const relief_field *source, const relief_field *map, double step,
                       double box[4], const relief_reader *reader)
{
    bool torn = false;
    if (!relief_map_edge_find_tear(source, map, box, &torn, reader->error))
        return false;
    double length = fmax(box[2] - box[0], box[3] - box[1]) / step;
    return !torn || length <= LONGEST_TORN * hypot(source->width, source->height) ||
           relief_fail(reader->error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(reader->job,
                                    "the terrain lies across the edge of that map, which would "
                                    "tear it in two; `crs = local` keeps it whole"));
}

static bool lay_out(const relief_field *source, relief_field *target, bool has_edge,
                    const relief_reader *reader)
{
    relief_error *error = reader->error;
    relief_place *place = &target->place;
    place->step_x = place->step_y = 1;
    target->width = target->height = 1;
    double step = 0;
    double box[4];
    if (!find_step(source, target, &step, error) ||
        !relief_grid_bounds(source, target, box, error) ||
        (has_edge && !check_tear(source, target, step, box, reader)))
        return false;
    double sides[2];
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = ceil(box[axis] / step);
        sides[axis] = fmax(floor(box[axis + 2] / step) - box[axis] + 1, 2);
    }
    if (fmax(sides[0], sides[1]) > RELIEF_MAX_STREAMED_SIDE)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%.0fx%.0f samples is past the limit of %d a side", sides[0], sides[1],
                           RELIEF_MAX_STREAMED_SIDE);
    target->width = (int)sides[0];
    target->height = (int)sides[1];
    *place = (relief_place){box[0] * step, box[1] * step, step, step, .crs = place->crs};
    return true;
}

static bool find_ground(relief_reading *reading, relief_field *target)
{
    relief_reader *reader = &reading->reader;
    relief_description *description = reading->description;
    relief_grounding ground;
    if (!relief_gis_ground(&target->place, target->width, target->height, &ground, reader->job,
                           reader->error))
        return false;
    bool given = !isnan(reading->options.cell[0]);
    target->cell_x = given ? reading->options.cell[0] : ground.cell[0];
    target->cell_y = given ? reading->options.cell[1] : ground.cell[1];
    target->place.north = ground.north;
    if (!given)
        target->place.scale = ground.scale;
    description->longitude = ground.longitude;
    description->latitude = ground.latitude;
    return true;
}

static bool plan(relief_reading *reading, relief_field *target, relief_warp *warp)
{
    relief_reader *reader = &reading->reader;
    relief_description *description = reading->description;
    relief_error *error = reader->error;
    relief_crs_facts facts;
    if (!relief_gis_describe(target->place.crs, NULL, NULL, 0, &facts, error))
        return false;
    if (facts.radius == 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "that system (%s) is no map: it is geocentric, or only for heights",
                           facts.name);
    snprintf(description->crs_name, sizeof description->crs_name, "%s", facts.name);
    /* Degrees run on past 180, and a local map's edge is on the far side of the globe. */
    bool has_edge = !facts.geographic && relief_gis_code_of(target->place.crs) != 0;
    return lay_out(reading->field, target, has_edge, reader) && find_ground(reading, target) &&
           relief_warp_plan(warp, reading->field, target, RELIEF_RIM_HALF_CELL, reader->job,
                            error) &&
           (!has_edge || relief_map_edge_trace(warp, target, reader->job, error));
}

bool relief_projection_plan(relief_reading *reading, relief_field *target, relief_warp *warp)
{
    relief_reader *reader = &reading->reader;
    relief_error *error = reader->error;
    if (!choose_system(reading, &target->place.crs))
        return false;
    if (!target->place.crs || plan(reading, target, warp))
        return true;
    const char *asked = reading->options.crs;
    return error->status != RELIEF_ERROR_CANCELED &&
           relief_fail(error, error->status, RELIEF_NAMED(reader->job, "`crs = %s`: %s"),
                       asked ? asked : "local", error->message);
}

float relief_lowest_on_border(const relief_field *field)
{
    float lowest = INFINITY;
    for (int j = 0; j < field->height; j++) {
        int pace = j == 0 || j == field->height - 1 ? 1 : field->width - 1;
        for (int i = 0; i < field->width; i += pace)
            lowest = fminf(lowest, relief_field_row(field, j)[i]);
    }
    return lowest;
}

typedef struct projecting {
    relief_terrain_source source;
    const relief_warp *warp;
    float empty; /* What the corners get. */
    const relief_job *job;
} projecting;

static bool read_source(void *context, relief_rect rect, float *heights, relief_error *error)
{
    const relief_terrain_source *source = context;
    return source->read(source->context, 0, rect, heights, error);
}

static bool read_projected(void *context, int level, relief_rect rect, float *heights,
                           relief_error *error)
{
    (void)level;
    projecting *all = context;
    relief_heights_set(heights, relief_window_samples(rect), NAN);
    if (!relief_warp_draw(all->warp, read_source, &all->source, rect, heights, all->job, error))
        return false;
    relief_voids_set(heights, relief_window_samples(rect), all->empty);
    return true;
}

bool relief_projection_draw(relief_reading *reading, const relief_field *target,
                            const relief_warp *warp)
{
    relief_reader *reader = &reading->reader;
    bool filled = reading->options.voids == RELIEF_VOIDS_FILL;
    projecting all = {relief_field_as_source(reading->field), warp,
                      filled ? relief_lowest_on_border(reading->field) : NAN, reader->job};
    relief_terrain_source projected = {target->width,  target->height, target->cell_x,
                                       target->cell_y, &target->place, .read = read_projected,
                                       .context = &all};
    relief_field *field = relief_terrain_source_crop(
        &projected, (relief_rect){0, 0, target->width, target->height}, reader->job, reader->error);
    if (!field)
        return false;
    relief_field_destroy(reading->field);
    reading->field = field;
    return true;
}
