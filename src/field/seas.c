/* An expanse is a connected void that reaches the border and somewhere lies far from all valid
 * ground. A membrane across it would be a ramp from one side's hills to the next. Its rim tells
 * whether it is a sea or land that the file lacks. */
#include "field/voids.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/fill_near.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* In samples. An expanse reaches this far from land; missing land slopes to its flat over the
 * second distance. */
enum { LEAST_REACH = 12, SIDE_PER_REACH = 40, LEAST_SHORE = 6, SIDE_PER_SHORE = 128 };

enum {
    CLIFF = 5,    /* A coast's cliffs are up to this many times the shore's height. */
    STRAIGHT = 16 /* No coast keeps to a row or a column for so many samples each way. */
};

/* The sides that a void shares with valid samples. */
typedef struct rim {
    uint32_t sides;
    uint32_t shore;  /* Near 0 m. */
    uint32_t inland; /* Further from it than a cliff. */
    uint32_t sliced; /* Not near 0 m, and straight: the edge of a tile. */
} rim;

/* A connected void. */
typedef struct body {
    float lowest; /* Of the rim. */
    rim rim;      /* Only of those at the border. */
    relief_void_kind kind;
    bool at_border;
    atomic_bool wide;
} body;

typedef struct survey {
    relief_field *field;
    const relief_row_runs *voids;
    size_t *roots; /* For each run, the first of its body, */
    body *bodies;  /* at whose index that body is. */
    int *scratch;  /* A row and one more, for each worker. */
    double shore_height;
    int radius;
    bool settling;
} survey;

static float lowest_of(const float *heights, int first, int end, float lowest)
{
#pragma omp simd reduction(min : lowest)
    for (int i = first; i < end; i++)
        lowest = relief_minf(isnan(heights[i]) ? INFINITY : heights[i], lowest);
    return lowest;
}

/* Returns whether any void reaches the border. */
static bool measure_rims(const survey *all)
{
    const relief_field *field = all->field;
    bool any = false;
    for (size_t k = 0; k < all->voids->starts[field->height]; k++)
        all->bodies[k] = (body){.lowest = INFINITY, .kind = VOID_GAP};
    for (int j = 0; j < field->height; j++) {
        for (size_t k = all->voids->starts[j]; k < all->voids->starts[j + 1]; k++) {
            relief_row_run run = all->voids->runs[k];
            body *whole = &all->bodies[all->roots[k]];
            const float *row = relief_field_row(field, j);
            whole->lowest = relief_minf(row[relief_maxi(run.first - 1, 0)], whole->lowest);
            whole->lowest = relief_minf(row[relief_mini(run.end, field->width - 1)], whole->lowest);
            for (int side = relief_maxi(j - 1, 0); side <= j + 1 && side < field->height; side++)
                if (side != j)
                    whole->lowest =
                        lowest_of(relief_field_row(field, side), run.first, run.end, whole->lowest);
            whole->at_border |=
                j == 0 || j == field->height - 1 || run.first == 0 || run.end == field->width;
            any |= whole->at_border;
        }
    }
    return any;
}

double relief_shore_height(const relief_field *field, double highest, double exaggeration)
{
    /* The last sample of a coast stands higher where mountains are tall or cells are wide. */
    double metres = highest / exaggeration;
    double least = fmin(fmax(metres / 4, 2), 10);
    return exaggeration * fmax(least, fmax(0.03 * metres, fmin(field->cell_y / 20, 100)));
}

/* Whether the side between void (i, j) and its neighbor at (i + east, j + north) runs straight. */
static bool is_straight(const relief_field *field, int i, int j, int east, int north)
{
    for (int k = -STRAIGHT; k <= STRAIGHT; k++) {
        int column = relief_clampi(north ? i + k : i, 0, field->width - 1);
        int row = relief_clampi(east ? j + k : j, 0, field->height - 1);
        if (!isnan(relief_field_row(field, row)[column]) ||
            isnan(relief_field_row(field, row + north)[column + east]))
            return false;
    }
    return true;
}

static inline void count_side(const survey *all, int i, int j, int east, int north, rim *counts)
{
    float height = fabsf(relief_field_row(all->field, j + north)[i + east]);
    if (isnan(height))
        return;
    bool shore = height <= all->shore_height;
    counts->sides++;
    counts->shore += shore;
    counts->inland += height > CLIFF * all->shore_height;
    counts->sliced += !shore && is_straight(all->field, i, j, east, north);
}

/* Counts the sides toward the row at j + north, skipping what is void there too. */
static void count_row_sides(const survey *all, relief_row_run run, int j, int north, size_t *next,
                            rim *counts)
{
    const relief_row_run *others = all->voids->runs;
    size_t end = all->voids->starts[j + north + 1];
    for (int i = run.first; i < run.end; i++) {
        while (*next < end && others[*next].end <= i)
            ++*next;
        if (*next < end && others[*next].first <= i)
            i = others[*next].end - 1;
        else
            count_side(all, i, j, 0, north, counts);
    }
}

static void count_rims(const survey *all)
{
    const relief_field *field = all->field;
    const size_t *starts = all->voids->starts;
    for (int j = 0; j < field->height; j++) {
        size_t below = starts[relief_maxi(j - 1, 0)];
        size_t above = starts[j + 1];
        for (size_t k = starts[j]; k < starts[j + 1]; k++) {
            relief_row_run run = all->voids->runs[k];
            body *whole = &all->bodies[all->roots[k]];
            if (!whole->at_border)
                continue;
            if (run.first > 0)
                count_side(all, run.first, j, -1, 0, &whole->rim);
            if (run.end < field->width)
                count_side(all, run.end - 1, j, 1, 0, &whole->rim);
            if (j > 0)
                count_row_sides(all, run, j, -1, &below, &whole->rim);
            if (j < field->height - 1)
                count_row_sides(all, run, j, 1, &above, &whole->rim);
        }
    }
}

/* A coast may have cliffs, but a watershed, a frontier or a tile's edge runs far up the hills. */
static bool is_coast(const rim *counts)
{
    double sides = counts->sides;
    return counts->shore >= 0.5 * sides && counts->inland <= 0.15 * sides &&
           counts->sliced <= 0.1 * sides;
}

/* Where there is a sea, the bays that the border cuts off from it are sea too, however narrow. */
static void classify(const survey *all)
{
    size_t count = all->voids->starts[all->field->height];
    bool has_sea = false;
    for (size_t k = 0; k < count; k++)
        has_sea |= all->bodies[k].wide && is_coast(&all->bodies[k].rim);
    for (size_t k = 0; k < count; k++) {
        body *whole = &all->bodies[k];
        if (has_sea && whole->at_border && is_coast(&whole->rim))
            whole->kind = VOID_SEA;
        else if (whole->wide)
            whole->kind = VOID_MISSING_LAND;
    }
}

static void level_seas(void *context, int first, int end, int worker)
{
    (void)worker;
    const survey *all = context;
    for (int j = first; j < end; j++) {
        float *row = relief_field_row(all->field, j);
        for (size_t k = all->voids->starts[j]; k < all->voids->starts[j + 1]; k++)
            if (all->bodies[all->roots[k]].kind == VOID_SEA)
                for (int i = all->voids->runs[k].first; i < all->voids->runs[k].end; i++)
                    row[i] = 0;
    }
}

/* Sets near[i] to nonzero where valid ground lies within the radius of sample (i, j). */
static void find_near(const survey *all, int j, int *near)
{
    int width = all->field->width;
    const size_t *starts = all->voids->starts;
    memset(near, 0, ((size_t)width + 1) * sizeof *near);
    for (int row = relief_maxi(j - all->radius, 0);
         row <= j + all->radius && row < all->field->height; row++) {
        int reach = (int)sqrt(all->radius * all->radius - (row - j) * (row - j));
        for (size_t k = starts[row]; k <= starts[row + 1]; k++) { /* The ground before each run. */
            int first = k > starts[row] ? all->voids->runs[k - 1].end : 0;
            int end = k < starts[row + 1] ? all->voids->runs[k].first : width;
            if (first < end) {
                near[relief_maxi(first - reach, 0)]++;
                near[relief_mini(end + reach, width)]--;
            }
        }
    }
    for (int i = 1; i < width; i++)
        near[i] += near[i - 1];
}

static void visit_open_parts(void *context, int first, int end, int worker)
{
    const survey *all = context;
    int width = all->field->width;
    int *near = all->scratch + (size_t)worker * ((size_t)width + 1);
    for (int j = first; j < end; j++) {
        bool found = false;
        float *row = relief_field_row(all->field, j);
        for (size_t k = all->voids->starts[j]; k < all->voids->starts[j + 1]; k++) {
            relief_row_run run = all->voids->runs[k];
            body *whole = &all->bodies[all->roots[k]];
            bool wanted =
                all->settling ? whole->kind == VOID_MISSING_LAND : whole->at_border && !whole->wide;
            if (!wanted || run.end - run.first < relief_mini(all->radius, width))
                continue;
            if (!found)
                find_near(all, j, near);
            found = true;
            bool open = false;
            for (int i = run.first; i < run.end; i++) {
                open |= !near[i];
                row[i] = all->settling && !near[i] ? whole->lowest : NAN;
            }
            if (open)
                whole->wide = true;
        }
    }
}

static int slope_width(int side)
{
    return relief_clampi(side / SIDE_PER_SHORE, LEAST_SHORE, RELIEF_WIDEST_SLOPE);
}

static bool settle(survey *all, const relief_job *job, relief_error *error)
{
    const relief_field *field = all->field;
    int side = relief_maxi(field->width, field->height);
    all->radius = relief_maxi(side / SIDE_PER_REACH, LEAST_REACH);
    if (!relief_parallel_rows(job, "finding seas", field->width, field->height, visit_open_parts,
                              all, error))
        return false;
    count_rims(all);
    classify(all);
    relief_parallel_rows(job, NULL, field->width, field->height, level_seas, all, NULL);
    all->radius = slope_width(side);
    all->settling = true;
    return relief_parallel_rows(job, "leveling voids", field->width, field->height,
                                visit_open_parts, all, error);
}

uint8_t *relief_settle_expanses(relief_field *field, const relief_row_runs *voids,
                                double shore_height, const relief_job *job, relief_error *error)
{
    relief_job pinned = relief_job_pin(job);
    size_t count = voids->starts[field->height];
    survey all = {.field = field, .voids = voids, .shore_height = shore_height};
    all.roots = relief_row_runs_join(voids, field, false, job, error);
    all.bodies = relief_job_allocate(job, count, sizeof *all.bodies, error);
    all.scratch = relief_job_allocate(job, (size_t)pinned.threads * ((size_t)field->width + 1),
                                      sizeof(int), error);
    bool done = all.roots && all.bodies && all.scratch &&
                (!measure_rims(&all) || settle(&all, &pinned, error));
    uint8_t *kinds = done ? relief_job_allocate(job, count, sizeof *kinds, error) : NULL;
    for (size_t k = 0; kinds && k < count; k++)
        kinds[k] = (uint8_t)all.bodies[all.roots[k]].kind;
    relief_free(all.roots);
    relief_free(all.bodies);
    relief_free(all.scratch);
    return kinds;
}

bool *relief_field_find_flats(const relief_field *window, int side, const relief_job *job,
                              relief_error *error)
{
    relief_row_runs voids;
    relief_field field = *window;
    survey all = {&field, &voids, .radius = slope_width(side)};
    int *near = relief_void_runs_find(&voids, window, job, error)
                    ? relief_job_allocate(job, (size_t)window->width + 1, sizeof *near, error)
                    : NULL;
    bool *flats =
        near ? relief_job_allocate(job, relief_field_samples(window), sizeof *flats, error) : NULL;
    for (int j = 0; flats && j < window->height; j++) {
        find_near(&all, j, near);
        for (int i = 0; i < window->width; i++)
            flats[(ptrdiff_t)j * window->width + i] = !near[i];
    }
    relief_free(near);
    relief_row_runs_release(&voids);
    return flats;
}
