#include "base/memory.h"
#include "base/parallel.h"
#include "shading/conformal.h"
#include "shading/ground_painter.h"
#include "shading/paged.h"

/* An edit is swept anew if it is this many radii across, and is this share of the map. So a sweep
 * costs no more than a multiple of what was written. */
enum { SWEPT_RADII = 4 };
#define SWEPT_SHARE (1.0 / 64)

int relief_painter_sky_radius(const relief_painter *painter)
{
    return relief_maxi(MOST_SKY_RADIUS >> painter->sky_level, 2);
}

static relief_terrain_grid sky_grid(const relief_painter *painter)
{
    relief_terrain_grid terrain = relief_heights_level(&painter->heights, painter->sky_level);
    terrain.step_x *= painter->sky_widening;
    terrain.step_y *= painter->sky_widening;
    return terrain;
}

static void mark_flats(relief_painter *painter, relief_subgrid box, const relief_job *job)
{
    relief_grid grid = painter->heights.levels[painter->sky_level];
    float flat = (float)painter->survey.flat;
    for (int j = box.south; j < box.north; j++) {
        size_t row = (size_t)j * (size_t)grid.width;
        const float *heights = (const float *)grid.values + row;
        uint8_t *marks = (uint8_t *)painter->flats.levels[0].values + row;
        for (int i = box.west; i < box.east; i++)
            marks[i] = heights[i] == flat ? 255 : 0;
    }
    relief_mipmap_reduce_box(&painter->flats, box, job);
}

bool relief_painter_need_flats(relief_painter *painter, const relief_job *job, relief_error *error)
{
    if (painter->flats.level_count || isnan(painter->survey.flat))
        return true;
    relief_gate_await_readers(&painter->gate);
    if (painter->paged) {
        relief_paged_lay(painter, PLANE_FLATS, &painter->flats);
        return true;
    }
    if (!relief_painter_lay_bytes(painter, painter->sky_level, &painter->flats, job, error))
        return false;
    mark_flats(painter, relief_grid_whole(painter->flats.levels), job);
    return true;
}

typedef struct near_work {
    relief_near_sky sky;
    relief_subgrid box;
    bool set_open;
    const relief_job *job;
} near_work;

static void find_near_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const near_work *work = context;
    relief_subgrid rows = work->box;
    rows.south = work->box.south + first;
    rows.north = work->box.south + end;
    RELIEF_PICK_KERNEL(work->job, relief_near_sky_find)(&work->sky, rows, work->set_open);
}

static void find_near(relief_painter *painter, relief_subgrid box, bool set_open,
                      const relief_job *job)
{
    near_work work = {{sky_grid(painter), relief_painter_sky_radius(painter),
                       painter->sky.levels[0].values, painter->sky_state.remainders},
                      box,
                      set_open,
                      job};
    relief_parallel_rows(job, NULL, box.east - box.west, box.north - box.south, find_near_rows,
                         &work, NULL);
}

/* Returns each sample's share of OPEN_SKY, for the caller to free. */
static uint16_t *sweep(const relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_placed_grid grid = {sky_grid(painter), painter->true_cells ? painter->field : NULL};
    relief_subgrid all = relief_grid_whole(&grid.terrain.grid);
    size_t count = (size_t)relief_subgrid_area(all);
    float *casters = NULL;
    if (painter->height_state.has_voids && painter->sky_level == painter->shadow_level) {
        grid.terrain.casters = relief_painter_casters(painter).casters;
    } else if (painter->height_state.has_voids) {
        casters = relief_job_allocate(job, count, sizeof *casters, error);
        if (!casters)
            return NULL;
        relief_painter_copy_casters(painter, painter->sky_level, all, casters);
        grid.terrain.casters = casters;
    }
    uint16_t *open = relief_job_allocate(job, count, sizeof *open, error);
    bool done = open && relief_placed_open_sky(&grid, NAN, open, job, error);
    relief_free(casters);
    if (!done)
        relief_free(open);
    return done ? open : NULL;
}

/* How many samples `index` lies outside a range. */
static int distance_from(int index, int first, int end)
{
    return relief_maxi(relief_maxi(first - index, index - (end - 1)), 0);
}

/* Takes a sweep's result in `box`, and less and less of it toward the sides of `window`. */
static void take_sweep(relief_painter *painter, const uint16_t *open, relief_subgrid box,
                       relief_subgrid window)
{
    const relief_grid *grid = painter->sky.levels;
    float per_sample = 1 / (float)relief_painter_sky_radius(painter);
    for (int j = window.south; j < window.north; j++) {
        size_t row = (size_t)j * (size_t)grid->width;
        uint8_t *bytes = (uint8_t *)grid->values + row;
        int rows_out = distance_from(j, box.south, box.north);
        for (int i = window.west; i < window.east; i++) {
            int out = relief_maxi(rows_out, distance_from(i, box.west, box.east));
            float swept = (float)(open[row + i] >> 8);
            float kept = relief_ease((float)out * per_sample);
            bytes[i] = (uint8_t)(relief_mixf(swept, bytes[i], kept) + 0.5F);
        }
    }
}

static bool sweep_edits(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_subgrid box = painter->sky_state.unswept;
    if (relief_subgrid_is_empty(box))
        return true;
    uint16_t *open = sweep(painter, job, error);
    if (!open)
        return false;
    relief_gate_await_readers(&painter->gate);
    const relief_grid *grid = painter->sky.levels;
    relief_subgrid window =
        relief_subgrid_widen(box, relief_painter_sky_radius(painter), grid->width, grid->height);
    take_sweep(painter, open, box, window);
    relief_free(open);
    find_near(painter, window, false, job);
    relief_mipmap_reduce_box(&painter->sky, window, job);
    painter->sky_state.unswept = (relief_subgrid){0};
    return true;
}

static bool make_sky(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_gate_await_readers(&painter->gate);
    relief_subgrid all = relief_grid_whole(&painter->heights.levels[painter->sky_level]);
    size_t count = (size_t)relief_subgrid_area(all);
    relief_sky_state *state = &painter->sky_state;
    uint16_t *open = sweep(painter, job, error);
    if (!open ||
        !relief_painter_lay_bytes(painter, painter->sky_level, &painter->sky, job, error)) {
        relief_free(open);
        return false;
    }
    uint8_t *bytes = painter->sky.levels[0].values;
    for (size_t k = 0; k < count; k++)
        bytes[k] = (uint8_t)(open[k] >> 8);
    relief_mipmap_reduce(&painter->sky, job);
    if (!painter->editable) {
        relief_free(open);
        return true;
    }
    state->remainders = (int16_t *)open;
    find_near(painter, all, false, job);
    return true;
}

bool relief_painter_need_sky(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_gate_lock(&painter->gate);
    bool swept = painter->paged ? relief_paged_light(painter, job, error)
                                : (painter->sky.level_count || make_sky(painter, job, error)) &&
                                      sweep_edits(painter, job, error);
    bool done = swept && relief_painter_need_flats(painter, job, error);
    relief_gate_unlock(&painter->gate);
    return done;
}

void relief_painter_edit_sky(relief_painter *painter, relief_subgrid box, const relief_job *job)
{
    box = relief_mipmap_box_at(&painter->heights, box, painter->sky_level);
    if (painter->flats.level_count)
        mark_flats(painter, box, job);
    if (!painter->sky.level_count)
        return;
    const relief_grid *grid = painter->sky.levels;
    int radius = relief_painter_sky_radius(painter);
    relief_subgrid window = relief_subgrid_widen(box, radius, grid->width, grid->height);
    find_near(painter, window, true, job);
    relief_mipmap_reduce_box(&painter->sky, window, job);

    double whole = relief_subgrid_area(relief_grid_whole(grid));
    bool wide = relief_mini(box.east - box.west, box.north - box.south) >= SWEPT_RADII * radius;
    bool large = wide && relief_subgrid_area(box) >= SWEPT_SHARE * whole;
    relief_subgrid *unswept = &painter->sky_state.unswept;
    /* Joined boxes would shift the ground between them, so of two only the larger is swept. */
    if ((large || relief_subgrid_area(box) == whole) &&
        relief_subgrid_area(box) >= relief_subgrid_area(*unswept))
        *unswept = box;
}

void relief_painter_release_sky(relief_painter *painter)
{
    relief_mipmap_release(&painter->sky);
    relief_mipmap_release(&painter->flats);
    relief_free(painter->sky_state.remainders);
    painter->sky_state = (relief_sky_state){0};
}
