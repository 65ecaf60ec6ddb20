/* Where one grid lies on another, and the lattice that a warp between them needs. */
#include "io/gis/warp.h"

#include "base/memory.h"
#include "io/gis/gis.h"

enum { BOUNDS_POINTS = 65, FIRST_CELLS = 8, LEAST_SHIFT = 2, MOST_NODES = 1 << 20 };

#define TOLERANCE 0.01 /* Of the source's cells, between the lattice and the projection. */
#define FARTHEST 1e9   /* Samples. */

/* The grid's columns round the globe, if it is in degrees; or 0. */
static bool find_turn(const relief_field *grid, double *turn, relief_error *error)
{
    relief_crs_facts facts = {0};
    if (grid->place.crs && !relief_gis_describe(grid->place.crs, NULL, NULL, 0, &facts, error))
        return false;
    *turn = facts.geographic ? 360 / grid->place.step_x : 0;
    return true;
}

bool relief_grid_convert(const relief_field *from, const relief_field *to, double *x, double *y,
                         size_t count, relief_error *error)
{
    for (size_t k = 0; k < count; k++) {
        x[k] = from->place.x + x[k] * from->place.step_x;
        y[k] = from->place.y + y[k] * from->place.step_y;
    }
    double turn = 0;
    if (!find_turn(to, &turn, error) ||
        (to->place.crs &&
         !relief_gis_transform(from->place.crs, to->place.crs, x, y, count, error)))
        return false;
    for (size_t k = 0; k < count; k++) {
        double east = turn > 0 ? relief_gis_nearest_x(&to->place, to->width, x[k]) : x[k];
        x[k] = (east - to->place.x) / to->place.step_x;
        y[k] = (y[k] - to->place.y) / to->place.step_y;
        if (!(fabs(x[k]) + fabs(y[k]) < FARTHEST))
            x[k] = y[k] = NAN;
    }
    return true;
}

bool relief_grid_bounds(const relief_field *from, const relief_field *to, double box[4],
                        relief_error *error)
{
    enum { POINTS = BOUNDS_POINTS * BOUNDS_POINTS };
    double x[POINTS];
    double y[POINTS];
    for (int k = 0; k < POINTS; k++) {
        div_t at = div(k, BOUNDS_POINTS);
        x[k] = (from->width - 1.0) * at.rem / (BOUNDS_POINTS - 1);
        y[k] = (from->height - 1.0) * at.quot / (BOUNDS_POINTS - 1);
    }
    double turn = 0;
    if (!find_turn(to, &turn, error) || !relief_grid_convert(from, to, x, y, POINTS, error))
        return false;
    box[0] = box[1] = INFINITY;
    box[2] = box[3] = -INFINITY;
    double middle = x[POINTS / 2];
    for (int k = 0; k < POINTS; k++) {
        double east = turn > 0 ? middle + remainder(x[k] - middle, turn) : x[k];
        box[0] = fmin(box[0], east);
        box[1] = fmin(box[1], y[k]);
        box[2] = fmax(box[2], east);
        box[3] = fmax(box[3], y[k]);
    }
    return box[0] <= box[2] ||
           relief_fail(error, RELIEF_ERROR_DATA,
                       "it lies where the other coordinate system does not reach");
}

static bool find_area(relief_warp *warp, const relief_field *source, const relief_field *target,
                      relief_error *error)
{
    double box[4];
    if (!relief_grid_bounds(source, target, box, error))
        return false;
    /* Room for the rim, and for an edge that bulges between the points that were tried. */
    double longest = fmax(box[2] - box[0], box[3] - box[1]);
    double margin = 2 + 2 * longest / fmin(source->width, source->height) + longest / 1024;
    double west = fmax(floor(box[0] - margin), 0);
    double south = fmax(floor(box[1] - margin), 0);
    double east = fmin(ceil(box[2] + margin), target->width);
    double north = fmin(ceil(box[3] + margin), target->height);
    if (east > west && north > south)
        warp->area = (relief_rect){(int)west, (int)south, (int)(east - west), (int)(north - south)};
    return true;
}

static int nodes_along(int samples, int shift)
{
    return ((samples - 1) >> shift) + 2;
}

static bool project_nodes(relief_warp *warp, const relief_field *source, const relief_field *target,
                          const relief_job *job, relief_error *error)
{
    warp->columns = nodes_along(warp->area.width, warp->shift);
    warp->rows = nodes_along(warp->area.height, warp->shift);
    size_t count = relief_warp_node_count(warp);
    relief_free(warp->nodes);
    warp->nodes = relief_job_allocate(job, 2 * count, sizeof *warp->nodes, error);
    if (!warp->nodes)
        return false;
    for (size_t k = 0; k < count; k++) {
        div_t at = div((int)k, warp->columns);
        warp->nodes[k] = warp->area.column + (at.rem << warp->shift);
        warp->nodes[count + k] = warp->area.row + (at.quot << warp->shift);
    }
    return relief_job_progress(job, "projecting", 0, error) &&
           relief_grid_convert(target, source, warp->nodes, warp->nodes + count, count, error);
}

/* How far a curve through three nodes strays from the chords between them. Where the projection
 * ends, the cells must be small. */
static double sag(const double *node, ptrdiff_t pace, double turn)
{
    double bend = node[-pace] - 2 * node[0] + node[pace];
    return isnan(bend) ? INFINITY : fabs(turn > 0 ? remainder(bend, turn) : bend) / 8;
}

/* In the source's cells, among the nodes that lie on it. */
static double measure_error(const relief_warp *warp)
{
    size_t count = relief_warp_node_count(warp);
    double worst = 0;
    for (size_t k = 0; k < count; k++) {
        div_t at = div((int)k, warp->columns);
        const double *x = warp->nodes + k;
        const double *y = x + count;
        if (!(*x > -1 && *x<warp->source_width && * y> - 1 && *y < warp->source_height))
            continue;
        double sum = 0;
        if (at.rem > 0 && at.rem < warp->columns - 1)
            sum += fmax(sag(x, 1, warp->turn), sag(y, 1, 0));
        if (at.quot > 0 && at.quot < warp->rows - 1)
            sum += fmax(sag(x, warp->columns, warp->turn), sag(y, warp->columns, 0));
        worst = fmax(worst, sum);
    }
    return worst;
}

/* The spacing that would mend this error, if the count of nodes allows it. */
static int finer_shift(const relief_warp *warp, double error)
{
    int shift = warp->shift;
    for (; error > TOLERANCE && shift > LEAST_SHIFT; shift--) {
        double nodes = (double)nodes_along(warp->area.width, shift - 1) *
                       nodes_along(warp->area.height, shift - 1);
        if (nodes > MOST_NODES)
            break;
        error = isinf(error) ? 0 : error / 4;
    }
    return shift;
}

bool relief_warp_plan(relief_warp *warp, const relief_field *source, const relief_field *target,
                      relief_warp_rim rim, const relief_job *job, relief_error *error)
{
    *warp =
        (relief_warp){.source_width = source->width, .source_height = source->height, .rim = rim};
    if (!find_turn(source, &warp->turn, error) || !find_area(warp, source, target, error))
        return false;
    int shift = LEAST_SHIFT;
    while ((double)warp->area.width * warp->area.height >
           ldexp(FIRST_CELLS * FIRST_CELLS, 2 * shift + 2))
        shift++;
    while (warp->area.width > 0 && shift != warp->shift) {
        warp->shift = shift;
        if (!project_nodes(warp, source, target, job, error))
            return false;
        shift = finer_shift(warp, measure_error(warp));
    }
    return true;
}
