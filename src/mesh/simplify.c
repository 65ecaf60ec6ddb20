/* Choosing the tolerance: as given, by default, or by searching for a number of triangles. */
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/outline.h"
#include "mesh/scan.h"
#include "mesh/stages.h"

#include <float.h>

#define DEFAULT_SHARE 0.001  /* Of the height range. */
#define COLLAPSED_SHARE 0.25 /* Of the default's most triangles: fewer were misjudged. */
#define LEAST_SHARE 1e-7     /* A float's heights are no finer. */

/* Of its limit: where an attempt that reads windows stops. */
#define ABANDONED_SHARE 2
/* A search ends once it has used this share of the triangles that it may. */
#define GOOD_ENOUGH 0.98
/* On terraced ground the count leaps at half a step. Dither makes that leap a ramp. */
#define DITHER_SHARE 0.02

enum { ESTIMATE_LINES = 8, MOST_TRIES = 16 };

typedef struct simplifying {
    relief_mesh_plan *plan;  /* Gets the best attempt. */
    relief_tile_rules rules; /* Of the one in hand. */
    double range;            /* Metres from the lowest sample to the highest. */
    double least;            /* Metres: the finest tolerance to search. */
    double limit;            /* The triangles that an attempt may have. */
    double too_fine;         /* The coarsest tolerance that has taken more. */
    double excess;           /* The triangles of the coarsest mesh, if they are too many. */
    float *lines;            /* A few rows, then a few columns... */
    uint8_t *marks;          /* ...and the vertices of one. */
    relief_error *error;
} simplifying;

/* Where a line needs a vertex every n samples, ground that is alike in all directions needs about
 * this many triangles in n × n cells. */
#define TRIANGLES_PER_SQUARE 5.0

static int count_lines(const relief_terrain_source *grid, bool columns)
{
    return relief_mini(columns ? grid->width : grid->height, ESTIMATE_LINES);
}

static float *find_line(const simplifying *work, bool columns, int k)
{
    const relief_terrain_source *grid = &work->plan->grid;
    return columns ? work->lines + (size_t)ESTIMATE_LINES * grid->width + (size_t)k * grid->height
                   : work->lines + (size_t)k * grid->width;
}

static bool read_lines(simplifying *work, bool columns)
{
    const relief_terrain_source *grid = &work->plan->grid;
    int lines = count_lines(grid, columns);
    for (int k = 0; k < lines; k++) {
        int place = (2 * k + 1) * (columns ? grid->width : grid->height) / (2 * lines);
        relief_rect rect = columns ? (relief_rect){place, 0, 1, grid->height}
                                   : (relief_rect){0, place, grid->width, 1};
        if (!relief_terrain_source_read(grid, rect, find_line(work, columns, k), NULL,
                                        work->rules.job, work->error))
            return false;
    }
    return true;
}

/* Triangles a cell, as a few rows or columns suggest. A stretch that ends in a void has none. */
static double density_along(simplifying *work, double tolerance, bool columns)
{
    const relief_terrain_source *grid = &work->plan->grid;
    int length = columns ? grid->height : grid->width;
    int lines = count_lines(grid, columns);
    double sum = 0;
    for (int k = 0; k < lines; k++) {
        const float *line = find_line(work, columns, k);
        for (int i = 0; i < length; i++)
            work->marks[i] = i == 0 || i == length - 1 || isunordered(line[i - 1], line[i + 1]);
        relief_line_simplify(line, 1, length, (float)tolerance, work->marks);
        for (int start = 0, i = 1; i < length; i++) {
            if (!work->marks[i])
                continue;
            if (!isunordered(line[start], line[i]))
                sum += fmin(TRIANGLES_PER_SQUARE / (i - start), 2.0 * (i - start));
            start = i;
        }
    }
    return sum / lines / (length - 1);
}

/* Guesses the number of triangles. Ridges that run one way take few, whatever a line across needs.
 */
static double estimate(simplifying *work, double tolerance)
{
    const int *cells = work->plan->frame.cells;
    return sqrt(density_along(work, tolerance, false) * density_along(work, tolerance, true)) *
           cells[0] * cells[1];
}

/* Makes the tiling, for the rules in hand, the plan's. */
static void keep(simplifying *work, relief_tiling tiling)
{
    relief_tiling_release(&work->plan->tiling);
    work->plan->tiling = tiling;
    work->plan->rules = work->rules;
}

typedef struct counting {
    relief_tiling *tiling;
    double most;
    relief_tile_sums sums;
    double cells; /* Of the ranges so far. */
} counting;

static bool count_range(void *context, relief_subgrid range, const relief_tile_rules *rules,
                        relief_error *error)
{
    counting *all = context;
    all->cells += relief_subgrid_area(relief_tiling_cells(all->tiling, range));
    return relief_tiling_mesh(all->tiling, range, rules, all->most, &all->sums, error) &&
           (double)all->sums.triangles <= all->most;
}

/* Gives a tiling its triangles, and counts them; NaN on failure. A count that is far too high is a
 * guess, from the first windows. */
static double count_triangles(simplifying *work, relief_tiling *tiling, bool with_walls)
{
    const relief_mesh_plan *plan = work->plan;
    bool held = relief_terrain_source_field(&plan->grid);
    double ample = ABANDONED_SHARE * fmax(work->limit, RELIEF_DEFAULT_MOST_TRIANGLES);
    counting all = {tiling, .most = held ? RELIEF_MESH_MAX_TRIANGLES : ample};
    relief_subgrid cells = {0, 0, plan->frame.cells[0], plan->frame.cells[1]};
    const relief_tile_sums *sums = &all.sums;
    relief_error cause = {0};
    if (relief_mesh_visit_tiles(plan, tiling, cells, &work->rules, count_range, &all, &cause))
        return (double)(with_walls ? relief_solid_triangles(sums->triangles, sums->open_edges,
                                                            plan->stats.voids > 0)
                                   : sums->triangles);
    if (cause.status == RELIEF_OK)
        return all.most * relief_subgrid_area(cells) / all.cells;
    relief_fail(work->error, cause.status, "%s", cause.message);
    return NAN;
}

static void dither(simplifying *work, double tolerance)
{
    work->rules.tolerance = (float)tolerance;
    work->rules.dither = (float)(tolerance * DITHER_SHARE);
}

static bool lay_out(simplifying *work, relief_tiling *tiling, double expected)
{
    return relief_tiling_create(tiling, &work->plan->frame, expected, work->rules.job, work->error);
}

/* Meshes the field and counts the triangles, keeping the mesh if they fit; NaN on failure. */
static double attempt(simplifying *work, double tolerance)
{
    relief_tiling tiling;
    dither(work, tolerance);
    if (!lay_out(work, &tiling, work->limit))
        return NAN;
    double count = count_triangles(work, &tiling, work->plan->options->solid);
    if (count <= work->limit) {
        keep(work, tiling);
    } else {
        work->too_fine = fmax(work->too_fine, tolerance);
        relief_tiling_release(&tiling);
    }
    return count;
}

typedef struct trial {
    double tolerance, count;
} trial;

/* Counts go roughly as a power of the tolerance, so this interpolates between logarithms. It only
 * takes square roots, which unlike libm's logarithm are the same on every processor. */
static double interpolate(trial fine, trial coarse, double goal)
{
    for (int halving = 0; halving < 4; halving++) {
        trial middle = {sqrt(fine.tolerance * coarse.tolerance), sqrt(fine.count * coarse.count)};
        *(middle.count > goal ? &fine : &coarse) = middle;
    }
    return sqrt(fine.tolerance * coarse.tolerance);
}

/* Looks for the least tolerance that `count` says takes at most `limit` triangles, starting from a
 * guess. Returns that, or the coarsest trial if none fits. */
static trial search(simplifying *work, double (*count)(simplifying *, double), double guess,
                    double limit, double enough)
{
    double least = fmax(work->least, FLT_MIN);
    double most = fmax(work->range * 2, least);
    double goal = limit * (1 + enough) / 2;
    trial fine = {0, 0};
    trial coarse = {0, 0};
    double boldness = 1;
    for (int tries = 1;; tries++, boldness *= 1.5) {
        trial now = {fmin(fmax(guess, least), most), 0};
        now.count = count(work, now.tolerance);
        bool fits = now.count <= limit;
        *(fits ? &coarse : &fine) = now;
        if (isnan(now.count) || now.tolerance == (fits ? least : most) ||
            (fits && (now.count >= limit * enough || now.count == 0)))
            return now;
        if (coarse.tolerance > 0 && tries >= MOST_TRIES)
            return coarse;
        if (coarse.tolerance > 0 && fine.tolerance > 0) {
            guess = interpolate(fine, coarse, goal);
        } else {
            /* As if the count went as the tolerance to the power -4/3, and further if that fails.
             */
            double root = sqrt(sqrt(fits ? goal / now.count : now.count / goal));
            double factor = 1 + (fmin(root * root * root, 8) - 1) * boldness;
            guess = fits ? now.tolerance / factor : now.tolerance * factor;
        }
    }
}

static double estimate_tolerance(simplifying *work, double triangles)
{
    return search(work, estimate, work->range * DEFAULT_SHARE, triangles, 0.9).tolerance;
}

static bool fit_budget(simplifying *work)
{
    const int *cells = work->plan->frame.cells;
    double limit = work->limit = work->plan->options->triangles;
    if (limit >= 2.0 * cells[0] * cells[1]) {
        double count = attempt(work, 0);
        if (!(count > limit))
            return !isnan(count);
    }
    trial found = search(work, attempt, estimate_tolerance(work, limit), limit, GOOD_ENOUGH);
    if (found.count > limit)
        work->excess = found.count;
    return !isnan(found.count);
}

/* Plans for the rules in hand, and leaves the meshing for later. */
static bool plan_for(simplifying *work, double expected)
{
    relief_tiling tiling;
    if (!lay_out(work, &tiling, expected))
        return false;
    keep(work, tiling);
    return true;
}

static bool meet_tolerance(simplifying *work, double tolerance)
{
    const relief_mesh_plan *plan = work->plan;
    float rounded = (float)fmin(tolerance, FLT_MAX);
    work->rules.tolerance = rounded > tolerance ? nextafterf(rounded, 0) : rounded;
    double expected = estimate(work, tolerance);
    double each = expected / plan->frame.pieces[0] / plan->frame.pieces[1];
    /* Only what is far past the limit is refused on a guess. */
    return (each / 3 <= plan->most_triangles ||
            relief_mesh_check_size(plan, each, work->rules.job, work->error)) &&
           plan_for(work, expected);
}

/* Lines misjudge rough ground: all of it is needed until the tolerance nears its own height, and
 * then none. So this counts real meshes. If the count leaps, the finer side of the leap is kept. */
static bool mend_collapse(simplifying *work)
{
    const relief_tiling *best = &work->plan->tiling;
    float reached = 0;
    for (int k = 0; k < best->columns * best->rows; k++)
        reached = relief_maxf(best->tiles[k].error, reached);
    work->limit = RELIEF_DEFAULT_MOST_TRIANGLES;
    work->least = work->range * DEFAULT_SHARE;
    trial found = search(work, attempt, reached * 0.8, work->limit, 2 * COLLAPSED_SHARE);
    bool settled = found.count >= work->limit * COLLAPSED_SHARE || work->too_fine == 0;
    if (isnan(found.count) || settled)
        return !isnan(found.count);
    dither(work, work->too_fine);
    work->plan->most_triangles = RELIEF_MESH_MAX_TRIANGLES; /* Nobody asked for so many. */
    return plan_for(work, work->limit);
}

static bool choose_tolerance(simplifying *work)
{
    const relief_mesh_plan *plan = work->plan;
    double tolerance = work->range * DEFAULT_SHARE;
    bool raised = estimate(work, tolerance) > RELIEF_DEFAULT_MOST_TRIANGLES;
    if (raised)
        tolerance = estimate_tolerance(work, RELIEF_DEFAULT_MOST_TRIANGLES);
    if (!meet_tolerance(work, tolerance))
        return false;
    double count = count_triangles(work, &work->plan->tiling, false);
    bool abandoned = count >= ABANDONED_SHARE * RELIEF_DEFAULT_MOST_TRIANGLES &&
                     !relief_terrain_source_field(&plan->grid);
    if (abandoned || count > plan->most_triangles)
        work->excess = count;
    if (raised && count < RELIEF_DEFAULT_MOST_TRIANGLES * COLLAPSED_SHARE)
        return mend_collapse(work);
    return !isnan(count);
}

static bool triangulate(simplifying *work, bool only_outline)
{
    const relief_mesh_options *options = work->plan->options;
    if (only_outline) {
        work->excess = attempt(work, fmax(work->range * 2, FLT_MIN));
        return !isnan(work->excess);
    }
    if (options->triangles)
        return fit_budget(work);
    if (isnan(options->max_error))
        return choose_tolerance(work);
    return meet_tolerance(work, options->max_error);
}

bool relief_mesh_simplify(relief_mesh_plan *plan, bool only_outline, double *excess,
                          const relief_job *job, relief_error *error)
{
    size_t sides = (size_t)plan->grid.width + (size_t)plan->grid.height;
    double range = plan->stats.max - plan->stats.min;
    simplifying work = {plan,
                        {.job = job},
                        .range = range,
                        .least = range * LEAST_SHARE,
                        .lines =
                            relief_job_allocate(job, ESTIMATE_LINES * sides, sizeof(float), error),
                        .marks = relief_job_allocate(job, sides, 1, error),
                        .error = error};
    bool done = work.lines && work.marks && read_lines(&work, false) && read_lines(&work, true) &&
                triangulate(&work, only_outline);
    *excess = work.excess;
    relief_free(work.lines);
    relief_free(work.marks);
    return done;
}
