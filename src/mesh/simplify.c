/* Choosing the tolerance: as given, by default, or by searching for a number of triangles. */
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/outline.h"
#include "mesh/scan.h"
#include "mesh/stages.h"
#include "mesh/tiling.h"

#include <float.h>
#include <string.h>

#define DEFAULT_SHARE 0.001 /* Of the height range. */
#define DEFAULT_MOST_TRIANGLES 2e6
#define COLLAPSED_SHARE 0.25 /* Of those: a mesh with fewer was misjudged. */
#define LEAST_SHARE 1e-7     /* A float's heights are no finer. */

/* A search ends once it has used this share of the triangles that it may. */
#define GOOD_ENOUGH 0.98
/* On terraced ground the count leaps at half a step. Dither makes that leap a ramp. */
#define DITHER_SHARE 0.02

enum { ESTIMATE_LINES = 8, MOST_TRIES = 16 };

typedef struct simplifying {
    relief_tile_rules rules;
    const relief_mesh_options *options;
    double range;    /* Metres from the lowest sample to the highest. */
    double least;    /* Metres: the finest tolerance to search. */
    double limit;    /* The triangles that an attempt may have. */
    double too_fine; /* The coarsest tolerance that has taken more. */
    double outline;  /* The triangles of the coarsest mesh, if they are too many. */
    float *line;     /* Room for a row or a column... */
    uint8_t *marks;  /* ...and its vertices. */
    relief_tiling best;
    relief_error *error;
} simplifying;

/* Where a line needs a vertex every n samples, ground that is alike in all directions needs about
 * this many triangles in n × n cells. */
#define TRIANGLES_PER_SQUARE 5.0

/* Triangles a cell, as a few rows or columns suggest. A stretch that ends in a void has none. */
static double density_along(simplifying *work, double tolerance, bool columns)
{
    const relief_field *field = work->rules.field;
    int length = columns ? field->height : field->width;
    int across = columns ? field->width : field->height;
    ptrdiff_t stride = columns ? field->width : 1;
    int lines = relief_mini(across, ESTIMATE_LINES);
    double sum = 0;
    for (int k = 0; k < lines; k++) {
        ptrdiff_t place = (2 * k + 1) * across / (2 * lines);
        const float *first = field->heights + place * (columns ? 1 : field->width);
        float *line = work->line;
        for (int i = 0; i < length; i++)
            line[i] = first[i * stride];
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
    const relief_field *field = work->rules.field;
    return sqrt(density_along(work, tolerance, false) * density_along(work, tolerance, true)) *
           (field->width - 1) * (field->height - 1);
}

/* Meshes the field and counts the triangles, keeping the mesh if they fit; NaN on failure. */
static double attempt(simplifying *work, double tolerance)
{
    relief_tiling tiling;
    work->rules.tolerance = (float)tolerance;
    work->rules.dither = (float)(tolerance * DITHER_SHARE);
    if (!relief_tiling_create(&tiling, &work->rules, work->limit, work->error))
        return NAN;
    size_t count = tiling.triangle_count;
    if (work->options->solid)
        count = relief_solid_triangles(count, tiling.open_edges, work->rules.voids);
    if ((double)count <= work->limit) {
        relief_tiling_release(&work->best);
        work->best = tiling;
    } else {
        work->too_fine = fmax(work->too_fine, tolerance);
        relief_tiling_release(&tiling);
    }
    return (double)count;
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
    const relief_field *field = work->rules.field;
    double limit = work->limit = work->options->triangles;
    if (limit >= 2.0 * (field->width - 1) * (field->height - 1)) {
        double count = attempt(work, 0);
        if (!(count > limit))
            return !isnan(count);
    }
    trial found = search(work, attempt, estimate_tolerance(work, limit), limit, GOOD_ENOUGH);
    if (found.count > limit)
        work->outline = found.count;
    return !isnan(found.count);
}

static bool meet_tolerance(simplifying *work, double tolerance)
{
    float rounded = (float)fmin(tolerance, FLT_MAX);
    work->rules.tolerance = rounded > tolerance ? nextafterf(rounded, 0) : rounded;
    double expected = estimate(work, tolerance);
    /* Only what is far past the limit is refused on a guess. */
    return relief_mesh_check_size(expected / 3, work->rules.job, work->error) &&
           relief_tiling_create(&work->best, &work->rules, expected, work->error);
}

/* Lines misjudge rough ground: all of it is needed until the tolerance nears its own height, and
 * then none. So this counts real meshes. If the count leaps, the finer side of the leap is kept. */
static bool mend_collapse(simplifying *work)
{
    work->limit = DEFAULT_MOST_TRIANGLES;
    work->least = work->range * DEFAULT_SHARE;
    double guess = work->best.error * 0.8;
    trial found = search(work, attempt, guess, work->limit, 2 * COLLAPSED_SHARE);
    bool settled = found.count >= work->limit * COLLAPSED_SHARE || work->too_fine == 0;
    if (isnan(found.count) || settled)
        return !isnan(found.count);
    relief_tiling_release(&work->best);
    work->rules.tolerance = (float)work->too_fine;
    work->rules.dither = (float)(work->too_fine * DITHER_SHARE);
    return relief_tiling_create(&work->best, &work->rules, work->limit, work->error);
}

static bool choose_tolerance(simplifying *work)
{
    double usual = work->range * DEFAULT_SHARE;
    if (!(estimate(work, usual) > DEFAULT_MOST_TRIANGLES))
        return meet_tolerance(work, usual);
    double raised = estimate_tolerance(work, DEFAULT_MOST_TRIANGLES);
    if (!meet_tolerance(work, raised))
        return false;
    return (double)work->best.triangle_count >= DEFAULT_MOST_TRIANGLES * COLLAPSED_SHARE ||
           mend_collapse(work);
}

static bool triangulate(simplifying *work, bool only_outline)
{
    if (only_outline) {
        work->outline = attempt(work, fmax(work->range * 2, FLT_MIN));
        return !isnan(work->outline);
    }
    if (work->options->triangles)
        return fit_budget(work);
    if (isnan(work->options->max_error))
        return choose_tolerance(work);
    return meet_tolerance(work, work->options->max_error);
}

bool relief_mesh_simplify(relief_mesh *mesh, const relief_field *field, relief_field_stats stats,
                          const relief_mesh_options *options, double *outline,
                          const relief_job *job, relief_error *error)
{
    /* Scans run over into the next row. If that is too short, they get a copy with room after. */
    relief_field roomy = *field;
    float *copy = NULL;
    if (field->width < RELIEF_SCAN_OVERRUN) {
        size_t samples = relief_field_samples(field);
        copy = relief_job_allocate_zeroed(job, samples + RELIEF_SCAN_OVERRUN, sizeof *copy, error);
        if (!copy)
            return false;
        roomy.heights = memcpy(copy, field->heights, samples * sizeof *copy);
    }
    size_t longest = (size_t)relief_maxi(field->width, field->height);
    simplifying work = {.rules = {&roomy, job, .voids = stats.voids > 0},
                        .options = options,
                        .range = stats.max - stats.min,
                        .least = (stats.max - stats.min) * LEAST_SHARE,
                        .line = relief_job_allocate(job, longest, sizeof(float), error),
                        .marks = relief_job_allocate(job, longest, 1, error),
                        .error = error};
    bool done =
        work.line && work.marks && triangulate(&work, !mesh) &&
        (!mesh || work.outline > 0 || relief_tiling_weld(&work.best, &work.rules, mesh, error));
    *outline = work.outline;
    relief_tiling_release(&work.best);
    relief_free(work.line);
    relief_free(work.marks);
    relief_free(copy);
    return done;
}
