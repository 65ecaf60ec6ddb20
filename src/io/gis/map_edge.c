#include "io/gis/map_edge.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/gis/gis.h"

/* A line is tried at POINTS places, so a gap that is narrower than their spacing may be missed. */
enum { POINTS = 65, LATTICE = POINTS * POINTS, BAND_ROWS = 2048, TEAR_HALVINGS = 16 };

#define FARTHEST_RETURN 1000.0 /* Map units: more than a change of datum and back may stray. */

/* Sets `outside` for each of a grid's points whose ground the map has elsewhere, or nowhere. */
static bool test_outside(const relief_field *grid, const double *x, const double *y, size_t count,
                         bool *outside, const relief_job *job, relief_error *error)
{
    const relief_place *place = &grid->place;
    double *east = relief_job_allocate(job, 2 * count, sizeof *east, error);
    if (!east)
        return false;
    double *north = east + count;
    for (size_t k = 0; k < count; k++) {
        east[k] = place->x + x[k] * place->step_x;
        north[k] = place->y + y[k] * place->step_y;
    }
    bool done = relief_gis_transform(place->crs, RELIEF_CRS_LONLAT, east, north, count, error) &&
                relief_gis_transform(RELIEF_CRS_LONLAT, place->crs, east, north, count, error);
    for (size_t k = 0; done && k < count; k++)
        outside[k] = !(hypot(place->x + x[k] * place->step_x - east[k],
                             place->y + y[k] * place->step_y - north[k]) <=
                       fmax(place->step_x, FARTHEST_RETURN));
    relief_free(east);
    return done;
}

static double point_along(int samples, int k)
{
    return (samples - 1.0) * k / (POINTS - 1);
}

/* A row passes the edge between two columns. */
typedef struct crossing {
    int row, west, east;
    bool leaves;
} crossing;

typedef struct tracing {
    relief_warp *warp;
    size_t capacity;
    const relief_field *grid;
    double *x, *y;
    bool *outside;
    crossing *crossings;
    size_t count;
    const relief_job *job;
    relief_error *error;
} tracing;

static bool test_points(const tracing *all, size_t count)
{
    return test_outside(all->grid, all->x, all->y, count, all->outside, all->job, all->error);
}

/* With the columns beside the grid counted as inside, each row's crossings come in pairs. */
static bool find_crossings(tracing *all, int first, int rows)
{
    int width = all->grid->width;
    for (int k = 0; k < rows * POINTS; k++) {
        div_t at = div(k, POINTS);
        all->x[k] = floor(point_along(width, at.rem));
        all->y[k] = first + at.quot;
    }
    if (!test_points(all, (size_t)rows * POINTS))
        return false;
    all->count = 0;
    for (int j = 0; j < rows; j++) {
        const bool *outside = all->outside + (ptrdiff_t)j * POINTS;
        for (int k = 0; k <= POINTS; k++) {
            bool leaves = k < POINTS && outside[k];
            if (leaves != (k > 0 && outside[k - 1]))
                all->crossings[all->count++] =
                    (crossing){first + j, k > 0 ? (int)point_along(width, k - 1) : -1,
                               k < POINTS ? (int)point_along(width, k) : width, leaves};
        }
    }
    return true;
}

static bool narrow_crossings(const tracing *all)
{
    for (int span = all->grid->width / (POINTS - 1) + 1; span > 1; span = (span + 1) / 2) {
        for (size_t k = 0; k < all->count; k++) {
            all->x[k] = floor((all->crossings[k].west + all->crossings[k].east) / 2.0);
            all->y[k] = all->crossings[k].row;
        }
        if (!test_points(all, all->count))
            return false;
        for (size_t k = 0; k < all->count; k++) {
            crossing *one = &all->crossings[k];
            if (one->east - one->west > 1)
                *(all->outside[k] == one->leaves ? &one->east : &one->west) = (int)all->x[k];
        }
    }
    return true;
}

static bool trace_band(tracing *all, int first, int rows)
{
    relief_warp *warp = all->warp;
    if (!relief_job_progress(all->job, "projecting", (double)first / all->grid->height,
                             all->error) ||
        !find_crossings(all, first, rows))
        return false;
    if (all->count == 0)
        return true;
    if (!narrow_crossings(all) || !relief_job_reserve(all->job, &warp->outside, &all->capacity,
                                                      warp->outside_count + all->count / 2,
                                                      sizeof *warp->outside, all->error))
        return false;
    for (const crossing *pair = all->crossings; pair < all->crossings + all->count; pair += 2)
        warp->outside[warp->outside_count++] =
            (relief_rect){pair[0].east, pair[0].row, pair[1].east - pair[0].east, 1};
    return true;
}

/* Nearly every grid lies far from the edge. */
static bool reaches_edge(const tracing *all, bool *reaches)
{
    for (int k = 0; k < LATTICE; k++) {
        all->x[k] = point_along(all->grid->width, k % POINTS);
        all->y[k] = point_along(all->grid->height, k / POINTS);
    }
    bool done = test_points(all, LATTICE);
    for (int k = 0; done && k < LATTICE; k++)
        *reaches |= all->outside[k];
    return done;
}

bool relief_map_edge_trace(relief_warp *warp, const relief_field *target, const relief_job *job,
                           relief_error *error)
{
    size_t most = (size_t)relief_clampi(target->height, POINTS, BAND_ROWS) * (POINTS + 1);
    tracing all = {warp,
                   .grid = target,
                   .x = relief_job_allocate(job, most, sizeof *all.x, error),
                   .y = relief_job_allocate(job, most, sizeof *all.y, error),
                   .outside = relief_job_allocate(job, most, sizeof *all.outside, error),
                   .crossings = relief_job_allocate(job, most, sizeof *all.crossings, error),
                   .job = job,
                   .error = error};
    bool reaches = false;
    bool done = all.x && all.y && all.outside && all.crossings && reaches_edge(&all, &reaches);
    for (int first = 0; done && reaches && first < target->height; first += BAND_ROWS)
        done = trace_band(&all, first, relief_mini(BAND_ROWS, target->height - first));
    relief_free(all.x);
    relief_free(all.y);
    relief_free(all.outside);
    relief_free(all.crossings);
    return done;
}

/* Two near points of a grid, which land on opposite sides of the map. */
typedef struct tear {
    double from[2][2], to[2][2];
} tear;

enum { MOST_TEARS = 4 * POINTS };

static int find_tears(const relief_field *from, const double *x, const double *y, double least,
                      tear tears[MOST_TEARS])
{
    int count = 0;
    for (int k = 0; k < 2 * LATTICE && count < MOST_TEARS; k++) {
        int first = k / 2;
        const int ends[2] = {first, first + (k % 2 ? POINTS : 1)};
        bool paired = k % 2 ? ends[1] < LATTICE : ends[1] % POINTS > 0;
        if (!paired || !(hypot(x[ends[1]] - x[first], y[ends[1]] - y[first]) > least))
            continue;
        for (int end = 0; end < 2; end++) {
            tears[count].from[end][0] = point_along(from->width, ends[end] % POINTS);
            tears[count].from[end][1] = point_along(from->height, ends[end] / POINTS);
            tears[count].to[end][0] = x[ends[end]];
            tears[count].to[end][1] = y[ends[end]];
        }
        count++;
    }
    return count;
}

/* The middle, which lands on `point`, takes the place of the end on its side. */
static void halve_tear(tear *one, const double point[2], double box[4])
{
    int end = hypot(point[0] - one->to[1][0], point[1] - one->to[1][1]) <
              hypot(point[0] - one->to[0][0], point[1] - one->to[0][1]);
    for (int axis = 0; axis < 2; axis++) {
        one->from[end][axis] = (one->from[0][axis] + one->from[1][axis]) / 2;
        one->to[end][axis] = point[axis];
        box[axis] = fmin(box[axis], point[axis]);
        box[axis + 2] = fmax(box[axis + 2], point[axis]);
    }
}

bool relief_map_edge_find_tear(const relief_field *from, const relief_field *to, double box[4],
                               bool *torn, relief_error *error)
{
    double x[LATTICE];
    double y[LATTICE];
    for (int k = 0; k < LATTICE; k++) {
        x[k] = point_along(from->width, k % POINTS);
        y[k] = point_along(from->height, k / POINTS);
    }
    if (!relief_grid_convert(from, to, x, y, LATTICE, error))
        return false;
    tear tears[MOST_TEARS];
    int count = find_tears(from, x, y, fmax(box[2] - box[0], box[3] - box[1]) / 2, tears);
    *torn = count > 0;
    for (int halving = 0; *torn && halving < TEAR_HALVINGS; halving++) {
        for (int k = 0; k < count; k++) {
            x[k] = (tears[k].from[0][0] + tears[k].from[1][0]) / 2;
            y[k] = (tears[k].from[0][1] + tears[k].from[1][1]) / 2;
        }
        if (!relief_grid_convert(from, to, x, y, (size_t)count, error))
            return false;
        for (int k = 0; k < count; k++)
            halve_tear(&tears[k], (const double[]){x[k], y[k]}, box);
    }
    return true;
}
