/* A map's cells as they are on the ellipsoid. */
#include "base/naming.h"
#include "io/gis/gis.h"

#include <relief/vec3.h>

/* A projection's own cell is kept if it is this near the true one. */
#define KEPT_SCALE_ERROR 0.01

enum { WEST, EAST, SOUTH, NORTH, SIDES };
enum { KNOTS = RELIEF_SCALE_KNOTS, CENTRE = KNOTS / 2 };

/* Round each knot of the middle column, the middles of its cell's sides. */
typedef struct crosses {
    double x[KNOTS][SIDES], y[KNOTS][SIDES];
    relief_crs_facts facts;
} crosses;

/* Metres from the ellipsoid's centre. */
static relief_vec3 position(const crosses *all, int knot, int side)
{
    double longitude = relief_radians(all->x[knot][side]);
    double latitude = relief_radians(all->y[knot][side]);
    double squared_eccentricity = all->facts.flattening * (2 - all->facts.flattening);
    double sine = sin(latitude);
    double normal = all->facts.radius / sqrt(1 - squared_eccentricity * sine * sine);
    double ring = normal * cos(latitude);
    return (relief_vec3){ring * cos(longitude), ring * sin(longitude),
                         normal * (1 - squared_eccentricity) * sine};
}

/* Across the cell, along x or y. */
static relief_vec3 chord(const crosses *all, int knot, int axis)
{
    return relief_vec3_sub(position(all, knot, 2 * axis + 1), position(all, knot, 2 * axis));
}

static double true_north(const crosses *all)
{
    /* The polar axis, seen along the grid's two. At a pole it has no direction. */
    double along[2];
    for (int axis = 0; axis < 2; axis++) {
        relief_vec3 side = chord(all, CENTRE, axis);
        along[axis] = side.z / relief_vec3_length(side);
    }
    bool known = !all->facts.geographic && hypot(along[0], along[1]) > 1e-6;
    return known ? relief_degrees(atan2(along[0], along[1])) : 0;
}

static void find_scale(const crosses *all, relief_grounding *ground)
{
    relief_row_scale *scale = &ground->scale;
    double widest = 0;
    for (int knot = 0; knot < KNOTS; knot++) {
        for (int axis = 0; axis < 2; axis++) {
            double factor = relief_vec3_length(chord(all, knot, axis)) / ground->cell[axis];
            /* A row may lie off the globe, and the one at a pole has no width. */
            factor = isnan(factor) ? 1 : fmax(factor, 1e-3);
            scale->factors[knot][axis] = (float)factor;
            widest = fmax(widest, fabs(factor - 1));
        }
    }
    if (widest <= (all->facts.geographic ? 0 : KEPT_SCALE_ERROR))
        *scale = (relief_row_scale){0};
}

bool relief_gis_ground(const relief_place *place, int width, int height, relief_grounding *ground,
                       const relief_job *job, relief_error *error)
{
    const double steps[2] = {place->step_x, place->step_y};
    double middle = place->x + (width - 1) * steps[0] / 2;
    double span = (height - 1) * steps[1];
    *ground = (relief_grounding){.scale = {.south = place->y, .north = place->y + span}};
    crosses all;
    for (int knot = 0; knot < KNOTS; knot++) {
        for (int side = 0; side < SIDES; side++) {
            double half = side % 2 ? 0.5 : -0.5;
            all.x[knot][side] = middle + (side <= EAST ? half * steps[0] : 0);
            all.y[knot][side] =
                place->y + span * knot / (KNOTS - 1) + (side <= EAST ? 0 : half * steps[1]);
        }
    }
    const relief_crs_facts *facts = &all.facts;
    if (!relief_gis_describe(place->crs, (double *)all.x, (double *)all.y, (size_t)KNOTS * SIDES,
                             &all.facts, error))
        return false;
    ground->longitude = facts->radius > 0 ? all.x[CENTRE][SOUTH] : NAN;
    if (!facts->geographic)
        ground->longitude = remainder(ground->longitude, 360);
    ground->latitude = facts->radius > 0 ? all.y[CENTRE][WEST] : NAN;
    bool nominal = !facts->geographic;
    bool measured = true;
    for (int axis = 0; axis < 2; axis++) {
        double length = relief_vec3_length(chord(&all, CENTRE, axis));
        measured &= length > 0;
        ground->cell[axis] = length;
        nominal &= fabs(steps[axis] * facts->unit / length - 1) <= KEPT_SCALE_ERROR;
    }
    double farthest = fmax(fabs(all.y[0][NORTH]), fabs(all.y[KNOTS - 1][SOUTH]));
    if (facts->geographic && !(farthest <= 90 + steps[1] && measured))
        return relief_fail(
            error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(
                job, "its coordinates are said to be degrees, but a latitude is %g; give `cell`"),
            farthest);
    for (int axis = 0; axis < 2 && (nominal || !measured); axis++)
        ground->cell[axis] = steps[axis] * facts->unit;
    if (measured) {
        ground->north = true_north(&all);
        find_scale(&all, ground);
    } else {
        ground->scale = (relief_row_scale){0};
    }
    return true;
}
