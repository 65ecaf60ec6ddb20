/* From options to a plan: which grid is meshed, and how much of it is held. */
#include <relief/vec3.h>

#include "base/naming.h"
#include "base/report.h"
#include "mesh/mesher.h"

enum { MOST_WINDOW_SIDE = 4096, TILES_ACROSS_WINDOW = 4 };

/* With fewer, the corners of tiles that fit in a window would take too many of them. */
enum { LEAST_TRIANGLES_PER_TILE = 6 };

/* A coarser copy has enough samples if it has both of these. */
#define SAMPLES_PER_TRIANGLE 32.0
#define AMPLE_SAMPLES (4097.0 * 4097.0)

static void set_grid(relief_mesher *mesher, relief_terrain_source grid, relief_field_stats stats)
{
    relief_mesh_plan *plan = &mesher->plan;
    plan->grid = grid;
    plan->stats = stats;
    plan->frame.cells[0] = grid.width - 1;
    plan->frame.cells[1] = grid.height - 1;
    plan->frame.most_side = relief_terrain_source_field(&grid)
                                ? RELIEF_DELAUNAY_MAX_SIDE
                                : plan->window_side / TILES_ACROSS_WINDOW;
}

/* Takes `grid` over, which may be NULL after a failure. */
static bool hold(relief_mesher *mesher, relief_field *grid, const relief_job *job)
{
    if (!grid)
        return false;
    relief_field_destroy(mesher->held);
    mesher->held = grid;
    set_grid(mesher, relief_field_as_source(grid), relief_field_measure(grid, job));
    return true;
}

static bool hold_all(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    const relief_terrain_source *ground = &mesher->ground;
    relief_rect all = relief_rect_of(relief_source_whole(ground));
    return relief_terrain_source_field(&mesher->plan.grid) ||
           hold(mesher, relief_terrain_source_crop(ground, all, job, error), job);
}

static bool hold_coarse(relief_mesher *mesher, const int cells[2], const relief_job *job,
                        relief_error *error)
{
    int side = mesher->plan.window_side;
    return hold(mesher, relief_grid_coarsen(&mesher->ground, cells, side, job, error), job);
}

/* Scales the grid's cells, to a number that the pieces share evenly. */
static void scale_cells(const relief_tiling_frame *frame, double scale, int cells[2])
{
    for (int k = 0; k < 2; k++) {
        int most = relief_mini((int)(frame->cells[k] * scale), RELIEF_MAX_SIDE - 1);
        cells[k] = relief_maxi(most / frame->pieces[k], 1) * frame->pieces[k];
    }
}

/* Makes the grid a copy of `field` whose outline leaves half of the triangles to the ground within
 * it. The field's own takes `outline`. */
static bool coarsen_outline(relief_mesher *mesher, const relief_field *field, double outline,
                            const relief_job *job, relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    const relief_tiling_frame *frame = &plan->frame;
    double goal = mesher->options.triangles / 2.0;
    for (bool can_shrink = true; can_shrink && plan->stats.voids > 0 && outline > goal;) {
        int cells[2];
        scale_cells(frame, relief_clamp(goal / outline, 0.5, 0.9), cells);
        if (!hold(mesher, relief_outline_coarsen(field, cells, job, error), job) ||
            !relief_mesh_simplify(plan, true, &outline, job, error))
            return false;
        can_shrink = cells[0] > frame->pieces[0] || cells[1] > frame->pieces[1];
    }
    return true;
}

static bool follow_outline_coarsely(relief_mesher *mesher, double *outline, const relief_job *job,
                                    relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    relief_field *finer = mesher->held;
    mesher->held = NULL;
    double exact = *outline;
    bool done =
        coarsen_outline(mesher, relief_terrain_source_field(&plan->grid), exact, job, error) &&
        relief_mesh_simplify(plan, false, outline, job, error);
    relief_field_destroy(finer);
    if (done && *outline == 0)
        relief_job_note(job,
                        "the exact outline takes %.0f triangles, so this mesh follows it in steps "
                        "of %.4g m",
                        exact, fmax(plan->grid.cell_x, plan->grid.cell_y));
    return done;
}

static bool check_outline(double outline, const relief_job *job, relief_error *error)
{
    return outline == 0 ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(job, "`triangles`: this terrain's outline alone takes %.0f"),
                       outline);
}

/* For a mesh that has kept the exact outline. */
static bool note_costly_outline(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    double outline = 0;
    if (mesher->plan.stats.voids > 0 &&
        !relief_mesh_simplify(&mesher->plan, true, &outline, job, error))
        return false;
    if (outline > mesher->options.triangles / 2.0)
        relief_job_note(job,
                        "the outline and the rims of holes take %.0f of the %d triangles, which "
                        "leaves few for the ground; give more `triangles`, or `voids = fill`",
                        outline, mesher->options.triangles);
    return true;
}

/* For a number of triangles, on a grid that is held. */
static bool search_held(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    double outline = 0;
    if (!relief_mesh_simplify(&mesher->plan, false, &outline, job, error))
        return false;
    if (outline == 0)
        return note_costly_outline(mesher, job, error);
    return (mesher->plan.stats.voids == 0 ||
            follow_outline_coarsely(mesher, &outline, job, error)) &&
           check_outline(outline, job, error);
}

static double count_samples(const relief_terrain_source *source)
{
    return relief_subgrid_area(relief_source_whole(source));
}

/* The most samples that a search for so many triangles may hold. */
static double holdable_samples(const relief_mesher *mesher, double triangles)
{
    double spare = mesher->megabytes - relief_source_megabytes(&mesher->given);
    double room = fmax(spare / 2, spare - triangles * RELIEF_TRIANGLE_MEGABYTES);
    double fitting = room * 0.8e6 / sizeof(float);
    if (relief_terrain_source_field(&mesher->given) && fitting >= count_samples(&mesher->given))
        return INFINITY;
    double ample = fmax(SAMPLES_PER_TRIANGLE * triangles, AMPLE_SAMPLES);
    return fmax(fmin(fitting, ample), 2 * triangles);
}

static bool can_hold_all(const relief_mesher *mesher, double triangles)
{
    const relief_terrain_source *ground = &mesher->ground;
    return relief_terrain_source_field(&mesher->plan.grid) ||
           (count_samples(ground) <= holdable_samples(mesher, triangles) &&
            relief_maxi(ground->width, ground->height) <= RELIEF_MAX_SIDE);
}

static bool search_coarse(relief_mesher *mesher, double triangles, const relief_job *job,
                          relief_error *error)
{
    int cells[2];
    double share = holdable_samples(mesher, triangles) / count_samples(&mesher->ground);
    scale_cells(&mesher->plan.frame, sqrt(fmin(share, 1)), cells);
    if (!hold_coarse(mesher, cells, job, error))
        return false;
    relief_job_note(job,
                    "so few triangles are chosen on a copy with cells of %.4g m; the error is "
                    "measured at every sample",
                    fmax(mesher->held->cell_x, mesher->held->cell_y));
    return search_held(mesher, job, error);
}

static bool plan_triangles(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    const relief_tiling_frame *frame = &plan->frame;
    double cells = (double)frame->cells[0] * frame->cells[1];
    double triangles = fmin(mesher->options.triangles, 2 * cells);
    if (!relief_mesh_check_size(plan, triangles, job, error))
        return false;
    if (can_hold_all(mesher, triangles))
        return hold_all(mesher, job, error) && search_held(mesher, job, error);
    double tiles = ceil((double)frame->cells[0] / frame->most_side) *
                   ceil((double)frame->cells[1] / frame->most_side);
    double outline = INFINITY;
    if (triangles >= LEAST_TRIANGLES_PER_TILE * tiles &&
        !relief_mesh_simplify(plan, false, &outline, job, error))
        return false;
    return outline == 0 ? note_costly_outline(mesher, job, error)
                        : search_coarse(mesher, triangles, job, error);
}

/* Where the guess at an error takes more triangles than fit, they are counted instead. */
static bool plan_default(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    double excess = 0;
    if ((can_hold_all(mesher, RELIEF_DEFAULT_MOST_TRIANGLES) && !hold_all(mesher, job, error)) ||
        !relief_mesh_simplify(&mesher->plan, false, &excess, job, error))
        return false;
    if (excess == 0)
        return true;
    relief_tiling_release(&mesher->plan.tiling);
    mesher->options.triangles = (int)RELIEF_DEFAULT_MOST_TRIANGLES;
    return plan_triangles(mesher, job, error);
}

static bool check_pieces(const relief_tiling_frame *frame, const int cells[2],
                         const relief_job *job, relief_error *error)
{
    return (frame->pieces[0] <= cells[0] && frame->pieces[1] <= cells[1]) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(job, "`tiles`: more than the mesh's %dx%d cells"), cells[0],
                       cells[1]);
}

static bool plan_grid(relief_mesher *mesher, const relief_job *job, relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    const relief_tiling_frame *frame = &plan->frame;
    int cells[2] = {relief_mini(mesher->options.grid[0], frame->cells[0]),
                    relief_mini(mesher->options.grid[1], frame->cells[1])};
    bool coarse = cells[0] < frame->cells[0] || cells[1] < frame->cells[1];
    double triangles = 2.0 * cells[0] * cells[1];
    double each = triangles / frame->pieces[0] / frame->pieces[1];
    /* A coarser copy is held whole, however small the pieces are. */
    double copy = coarse ? triangles / 2 * sizeof(float) / 1e6 / RELIEF_TRIANGLE_MEGABYTES : 0;
    plan->rules.every_cell = true;
    return check_pieces(frame, cells, job, error) &&
           relief_mesh_check_size(plan, fmax(each, copy), job, error) &&
           (!coarse || hold_coarse(mesher, cells, job, error)) &&
           relief_tiling_create(&plan->tiling, frame, triangles, job, error);
}

bool relief_mesher_plan(relief_mesher *mesher, const int tiles[2], const relief_job *job,
                        relief_error *error)
{
    relief_mesh_plan *plan = &mesher->plan;
    const relief_mesh_options *options = plan->options = &mesher->options;
    plan->frame.pieces[0] = relief_maxi(tiles[0], 1);
    plan->frame.pieces[1] = relief_maxi(tiles[1], 1);
    plan->held_megabytes = relief_source_megabytes(&mesher->given);
    double spare = mesher->megabytes - plan->held_megabytes;
    plan->window_side = relief_source_window_side(spare / 3, sizeof(float), MOST_WINDOW_SIDE);
    plan->most_triangles = relief_clamp(spare / RELIEF_TRIANGLE_MEGABYTES,
                                        RELIEF_DEFAULT_MOST_TRIANGLES, RELIEF_MESH_MAX_TRIANGLES);
    set_grid(mesher, mesher->ground, mesher->stats);
    if (isinf(mesher->stats.max - mesher->stats.min))
        return relief_fail(error, RELIEF_ERROR_DATA, "the terrain has an infinite height");
    if (!check_pieces(&plan->frame, plan->frame.cells, job, error))
        return false;
    if (options->grid[0])
        return plan_grid(mesher, job, error);
    if (options->triangles)
        return plan_triangles(mesher, job, error);
    if (isnan(options->max_error))
        return plan_default(mesher, job, error);
    return relief_mesh_simplify(plan, false, &(double){0}, job, error);
}
