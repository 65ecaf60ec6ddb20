/* True scale where the file gives it, and one that looks right where it does not. */
#include "base/memory.h"
#include "base/naming.h"
#include "io/terrain/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where scale is missing, the longer side is this many times the span. */
#define SIDE_PER_SPAN 8.0
#define UNIT_SLACK 0.25     /* How far floats may stray from 0 to 1 and still have no units. */
#define MOST_UNEARTHLY 0.01 /* The share of the samples that may be spikes. */
#define MOST_SAMPLES_FOR_SCALE 0x1p26

/* Mean slopes, as rise over run. The finer a cell, the less likely it is in metres, and the less
 * steepness it takes to show that it is in degrees. */
#define STEEPEST_USUAL 1.0
#define STEEPEST_RUGGED 3.0
#define STEEPEST_NATURAL 10.0
#define STEEPEST_CONCEIVABLE 200.0
#define FINEST_LIKELY_METRES 0.01 /* Of a cell. */

bool relief_reading_needs_whole(const relief_reading *reading)
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_sample_kind *kind = &relief_sample_kinds[whole->type];
    bool ranged = !isnan(reading->options.range[0]);
    bool has_cell =
        whole->place.step_x > 0 || whole->cell[0] > 0 || !isnan(reading->options.cell[0]);
    bool gray_shades = whole->values == RELIEF_VALUES_SHADES && !whole->color && !kind->is_float &&
                       kind->black == 0;
    bool may_be_stretched = whole->type == RELIEF_SAMPLE_U16 && !gray_shades && !whole->color &&
                            whole->values != RELIEF_VALUES_STATED;
    bool undecided = (whole->named_depth && !whole->positive) ||
                     (whole->maybe_degrees && isnan(reading->options.bounds[0]));
    return (undecided || may_be_stretched || (!has_cell && (ranged || !gray_shades))) &&
           reading->turn == 0 && (double)whole->width * whole->height <= MOST_SAMPLES_FOR_SCALE;
}

/* Whether the values are shades between black and white, and not lengths. */
static bool has_no_units(const relief_reading *reading, relief_field_stats stats, relief_lie lie)
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_sample_kind *kind = &relief_sample_kinds[whole->type];
    if (whole->values == RELIEF_VALUES_STATED)
        return false;
    /* Stretched over the type's range, as for an engine. */
    if (whole->values > RELIEF_VALUES_SHADES)
        return whole->type == RELIEF_SAMPLE_U16 && lie.unearthly > MOST_UNEARTHLY;
    if (!kind->is_float)
        return kind->black == 0;
    return stats.min >= -UNIT_SLACK && stats.max <= 1 + UNIT_SLACK &&
           isnan(reading->options.cell[0]);
}

static bool takes_range(const relief_terrain_header *whole, relief_field_stats stats)
{
    if (whole->values == RELIEF_VALUES_SHADES && relief_sample_kinds[whole->type].is_float)
        return stats.min >= -UNIT_SLACK && stats.max <= 1 + UNIT_SLACK;
    return whole->values <= RELIEF_VALUES_LOOSE;
}

/* `slope` is the mean one if the map is in metres, or 0 if that is unknown. */
static bool looks_like_degrees(const relief_place *place, double slope)
{
    /* No one picks 0.008333 m, which is a round number of seconds only as degrees. */
    double seconds = place->step_y * 3600;
    double millimetres = place->step_y * 1000;
    if (seconds > 0.99 && fabs(seconds / round(seconds) - 1) < 1e-3 &&
        fabs(millimetres * 20 - round(millimetres * 20)) > 0.1 && place->step_y < 0.1)
        return true;
    /* A model or a scan starts at its origin, where the Earth has only sea. */
    bool at_origin = fabs(place->x) <= place->step_x && fabs(place->y) <= place->step_y;
    if (at_origin)
        return slope > STEEPEST_CONCEIVABLE;
    if (place->step_y < FINEST_LIKELY_METRES)
        return !(slope > 0 && slope < STEEPEST_USUAL);
    return slope > (place->step_y < 1 ? STEEPEST_RUGGED : STEEPEST_NATURAL);
}

static bool settle_degrees(relief_reading *reading, double slope)
{
    relief_terrain_header *whole = &reading->whole;
    if (!whole->maybe_degrees)
        return true;
    if (looks_like_degrees(&whole->place, slope) || !isnan(reading->options.bounds[0]))
        return relief_reading_assume(reading,
                                     "the file names no coordinate system, and its coordinates are "
                                     "taken as degrees; `cell` overrides the cell size");
    relief_place *places[] = {&whole->place, &reading->field->place};
    for (int k = 0; k < 2; k++) {
        relief_free(places[k]->crs);
        places[k]->crs = NULL;
    }
    whole->facts = (relief_crs_facts){0};
    return true;
}

/* The rows keep their true cells, unless the cell was set to something else. */
static void keep_row_scale(const relief_reading *reading, const relief_grounding *ground,
                           const double cell[2])
{
    relief_row_scale *scale = &reading->field->place.scale;
    const double ratios[2] = {ground->cell[0] / cell[0], ground->cell[1] / cell[1]};
    bool near = fabs(ratios[0] - 1) < 0.01 && fabs(ratios[1] - 1) < 0.01;
    if (!near && !(reading->whole.true_cell && isnan(reading->options.cell[0])))
        return;
    *scale = ground->scale;
    for (int knot = 0; knot < RELIEF_SCALE_KNOTS; knot++)
        for (int axis = 0; axis < 2; axis++)
            scale->factors[knot][axis] *= (float)ratios[axis];
}

/* Leaves the cell 0 if nothing gives it. */
static bool find_cell(relief_reading *reading, double cell[2])
{
    const relief_terrain_header *whole = &reading->whole;
    relief_field *field = reading->field;
    relief_place *place = &field->place;
    relief_description *description = reading->description;
    relief_error *error = reading->reader.error;
    const double *set = isnan(reading->options.cell[0]) ? whole->cell : reading->options.cell;
    double unit = whole->map_unit > 0 ? whole->map_unit : 1;
    relief_grounding ground = {.cell = {place->step_x * unit, place->step_y * unit}};
    bool grounded = place->crs && relief_gis_ground(place, field->width, field->height, &ground,
                                                    reading->reader.job, error);
    if (place->crs && !grounded && (set[0] == 0 || error->status == RELIEF_ERROR_MEMORY))
        return false;
    memcpy(cell, set[0] > 0 ? set : ground.cell, sizeof ground.cell);
    snprintf(description->crs_name, sizeof description->crs_name, "%s", whole->facts.name);
    description->longitude = grounded ? ground.longitude : NAN;
    description->latitude = grounded ? ground.latitude : NAN;
    if (grounded) {
        place->north = ground.north;
        keep_row_scale(reading, &ground, cell);
    }
    return set[0] > 0 || place->crs || cell[0] == 0 || whole->map_unit > 0 ||
           relief_reading_assume(reading, "the file names no coordinate system, and its cells are "
                                          "taken as metres; `cell` overrides them");
}

/* Refuses a reading that no ground could have. */
static bool check_lie(const relief_reading *reading, relief_lie lie, const double cell[2])
{
    const relief_terrain_header *whole = &reading->whole;
    const relief_read_options *options = &reading->options;
    relief_error *error = reading->reader.error;
    if (whole->values == RELIEF_VALUES_MEASURED && relief_is_earth(whole->facts.radius) &&
        lie.unearthly > MOST_UNEARTHLY)
        return relief_fail(
            error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reading->reader.job,
                         "it names no unit of height, and in %s its values pass any on Earth; give "
                         "`height_unit`"),
            whole->unit == 1 ? "metres" : "feet");
    bool from_map = cell[0] > 0 && whole->cell[0] == 0 && isnan(options->cell[0]);
    if (from_map && !options->height_unit &&
        lie.rise > STEEPEST_CONCEIVABLE * fmax(cell[0], cell[1]))
        return relief_fail(
            error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reading->reader.job,
                         "its ground would rise %.3g m in a cell of %.3g m, so its coordinates or "
                         "its heights are in another unit, or latitude comes first; give `cell` "
                         "or `height_unit`"),
            lie.rise, cell[0]);
    return true;
}

static relief_mapping from_range(const relief_terrain_header *whole, double low, double high)
{
    double scale = (high - low) / (whole->shades[1] - whole->shades[0]);
    return (relief_mapping){scale / whole->unit, low - whole->shades[0] * scale, NAN};
}

static bool assume_range(relief_reading *reading, double cell[2], relief_mapping *mapping)
{
    const relief_terrain_header *whole = &reading->whole;
    relief_description *description = reading->description;
    description->heights_assumed = true;
    description->cell_assumed = cell[0] == 0;
    if (description->cell_assumed)
        cell[0] = cell[1] = 1;
    double span = fmax((whole->width - 1) * cell[0], (whole->height - 1) * cell[1]) / SIDE_PER_SPAN;
    *mapping = from_range(whole, 0, span);
    description->assumed_range[1] = span;
    return relief_reading_assume(
        reading,
        description->cell_assumed ? "the file has no units: assumed 1 m cells and %.6g m from "
                                    "black to white; `cell` and `range` set them"
                                  : "the file's heights have no units: assumed %.6g m from black "
                                    "to white; `range` sets them",
        span);
}

static bool tell_unit(relief_reading *reading)
{
    const relief_terrain_header *whole = &reading->whole;
    relief_description *description = reading->description;
    if (whole->assumed_range[0] != whole->assumed_range[1] && !reading->options.height_unit) {
        description->heights_assumed = true;
        memcpy(description->assumed_range, whole->assumed_range, sizeof whole->assumed_range);
        return relief_lines_add(
            &description->customs, reading->reader.error,
            RELIEF_NAMED(reading->reader.job,
                         "its heights were assumed when it was written; `range` sets them"));
    }
    if (whole->values == RELIEF_VALUES_STATED ||
        (whole->values == RELIEF_VALUES_SHADES && relief_sample_kinds[whole->type].is_float))
        return true;
    description->heights_assumed = true;
    if (whole->unit != 1)
        return relief_reading_assume(reading,
                                     "the file names no unit of height: assumed feet, as on "
                                     "its map; `height_unit` overrides this");
    return relief_lines_add(
        &description->customs, reading->reader.error,
        RELIEF_NAMED(
            reading->reader.job,
            "the file names no unit of height: assumed metres; `height_unit` overrides this"));
}

/* Depths count down, but many a variable of that name holds heights. */
static bool find_sign(relief_reading *reading, relief_field_stats stats, relief_mapping *mapping)
{
    const relief_terrain_header *whole = &reading->whole;
    bool by_name = !whole->positive && whole->named_depth && stats.mean > 0;
    if (whole->positive == RELIEF_POSITIVE_DOWN || by_name)
        *mapping = (relief_mapping){-mapping->scale, -mapping->offset, NAN};
    return !by_name ||
           relief_reading_assume(reading, "its values are named as depths, and are taken "
                                          "to count down; `positive` overrides this");
}

static bool apply(relief_reading *reading, relief_field_stats stats, const double cell[2],
                  relief_mapping mapping)
{
    relief_field *field = reading->field;
    relief_description *description = reading->description;
    double exaggerate = reading->options.exaggerate;
    double scale = mapping.scale * exaggerate;
    double offset = mapping.offset * exaggerate;
    field->cell_x = cell[0];
    field->cell_y = cell[1];
    if (!(fmax(fabs(stats.min), fabs(stats.max)) * fabs(scale) + fabs(offset) < 1e30 &&
          cell[0] + cell[1] < 1e30))
        return relief_fail(reading->reader.error, RELIEF_ERROR_DATA,
                           "its heights or cells are too large to hold");
    reading->rule.scale = scale;
    reading->rule.offset = offset;
    if (field->heights && (scale != 1 || offset != 0))
        relief_field_scale(field, scale, offset, reading->reader.job);
    for (int k = 0; k < 2; k++)
        description->assumed_range[k] *= exaggerate;
    description->step = relief_sample_kinds[reading->whole.type].is_float
                            ? 0
                            : fabs(reading->whole.mapping.scale * scale);
    if (!reading->whole.rotated)
        return true;
    relief_free(field->place.crs);
    field->place = (relief_place){0};
    return relief_reading_assume(reading,
                                 "the grid is turned on its map: its top is taken as north, and "
                                 "its place is dropped; gdalwarp turns it upright");
}

static bool assume_cell(relief_reading *reading, double span, double cell[2])
{
    int side = reading->loaded.width > reading->loaded.height ? reading->loaded.width
                                                              : reading->loaded.height;
    cell[0] = cell[1] = span > 0 ? span * SIDE_PER_SPAN / (side - 1) : 1;
    reading->description->cell_assumed = true;
    return relief_reading_assume(
        reading, "the file gives no cell size: assumed %.6g m; `cell` sets it", cell[0]);
}

static bool trim(relief_reading *reading, relief_field_stats stats)
{
    const relief_field *loaded = reading->field;
    size_t samples = relief_field_samples(loaded);
    if (!relief_reading_trim(reading))
        return false;
    if (stats.voids > 0 && relief_field_samples(reading->field) < samples)
        stats = relief_field_measure(reading->field, reading->reader.job);
    return !isnan(stats.min) ||
           relief_fail(reading->reader.error, RELIEF_ERROR_DATA, "every sample is a void");
}

bool relief_reading_scale(relief_reading *reading, relief_field_stats stats)
{
    relief_lie lie = relief_probe_lie(reading->field, -INFINITY, INFINITY);
    return trim(reading, stats) && relief_reading_scale_by(reading, stats, lie);
}

bool relief_reading_scale_by(relief_reading *reading, relief_field_stats stats, relief_lie lie)
{
    const relief_terrain_header *whole = &reading->whole;
    const double *range = reading->options.range;
    bool ranged = !isnan(range[0]);
    bool unitless = has_no_units(reading, stats, lie);
    if (ranged && !unitless && !takes_range(whole, stats))
        return relief_fail(
            reading->reader.error, RELIEF_ERROR_ARGUMENT,
            RELIEF_NAMED(reading->reader.job,
                         "its heights are in metres, which `range` does not scale; "
                         "`relief_write_options.range` sets the range of an output, and "
                         "`exaggerate` multiplies heights"));
    relief_mapping mapping =
        ranged ? from_range(whole, range[0], range[1]) : (relief_mapping){1, 0, NAN};
    double rise = unitless && !ranged ? 0 : lie.rise * fabs(mapping.scale);
    double cell[2];
    if (!settle_degrees(reading, rise / whole->place.step_y) || !find_cell(reading, cell))
        return false;
    bool scaled = ranged || (unitless ? assume_range(reading, cell, &mapping)
                                      : check_lie(reading, lie, cell) && tell_unit(reading));
    return scaled && find_sign(reading, stats, &mapping) &&
           (cell[0] > 0 ||
            assume_cell(reading, (stats.max - stats.min) * fabs(mapping.scale), cell)) &&
           apply(reading, stats, cell, mapping);
}
