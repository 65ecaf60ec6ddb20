#include "io/gis/warp.h"

#include "base/memory.h"

enum { MOST_WINDOW_SAMPLES = 1 << 20, CORNERS = 4 };

typedef struct drawing {
    const relief_warp *warp;
    relief_window_fn *read;
    void *context;
    relief_rect rect;
    float *heights;
    const relief_job *job;
    relief_error *error;
} drawing;

/* The part of one of the lattice's cells that is being drawn. */
typedef struct cell {
    relief_rect whole, part;       /* In the target. */
    double x[CORNERS], y[CORNERS]; /* In the source: south-west, south-east and so on. */
} cell;

/* False if the projection does not reach all of it. */
static bool find_cell(const relief_warp *warp, int column, int row, relief_rect rect, cell *found)
{
    int side = 1 << warp->shift;
    found->whole =
        (relief_rect){warp->area.column + column * side, warp->area.row + row * side, side, side};
    found->part = relief_window_overlap(found->whole, rect);
    for (int k = 0; k < CORNERS; k++) {
        const double *node =
            warp->nodes + (ptrdiff_t)(row + k / 2) * warp->columns + column + k % 2;
        found->x[k] = node[0];
        found->y[k] = node[relief_warp_node_count(warp)];
        if (isnan(node[0]))
            return false;
        if (warp->turn > 0)
            found->x[k] -= warp->turn * round((found->x[k] - found->x[0]) / warp->turn);
    }
    return true;
}

/* Where the cell's row `j` of the target starts in the source, and how it goes on. */
static void find_line(const cell *in, int j, double turned, relief_warp_run *run)
{
    double north = (double)(j - in->whole.row) / in->whole.height;
    for (int axis = 0; axis < 2; axis++) {
        const double *corners = axis == 0 ? in->x : in->y;
        double west = corners[0] + (corners[2] - corners[0]) * north;
        double east = corners[1] + (corners[3] - corners[1]) * north;
        run->start[axis] = west + (axis == 0 ? turned : 0);
        run->step[axis] = (east - west) / in->whole.width;
    }
    run->first = in->part.column - in->whole.column;
    run->count = in->part.width;
}

/* The samples of the source that the cell's part draws on, if it is moved by `turned` columns. */
static relief_rect find_box(const relief_warp *warp, const cell *in, double turned)
{
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (int k = 0; k < CORNERS; k++) {
        relief_warp_run run;
        find_line(in, in->part.row + (k / 2) * (in->part.height - 1), turned, &run);
        int along = run.first + (k % 2) * (run.count - 1);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], run.start[axis] + along * run.step[axis]);
            high[axis] = fmax(high[axis], run.start[axis] + along * run.step[axis]);
        }
    }
    /* A sample more each way, for rounding. */
    double west = fmax(floor(low[0]) - 1, 0);
    double south = fmax(floor(low[1]) - 1, 0);
    double east = fmin(floor(high[0]) + 3, warp->source_width);
    double north = fmin(floor(high[1]) + 3, warp->source_height);
    if (east <= west || north <= south)
        return (relief_rect){0};
    return (relief_rect){(int)west, (int)south, (int)(east - west), (int)(north - south)};
}

static void draw_cell(const drawing *all, const cell *in, double turned, relief_warp_run *run)
{
    for (int j = in->part.row; j < in->part.row + in->part.height; j++) {
        find_line(in, j, turned, run);
        RELIEF_PICK_KERNEL(all->job, relief_warp_sample)
        (run, all->heights + relief_rect_offset(all->rect, in->part.column, j));
    }
}

/* Returns the samples of the source that the part draws on. With a `run`, it draws it. A cell that
 * lies across the seam of a globe is drawn from each side. */
static relief_rect visit_cells(const drawing *all, relief_rect part, relief_warp_run *run)
{
    const relief_warp *warp = all->warp;
    int west = part.column - warp->area.column;
    int south = part.row - warp->area.row;
    int turns = warp->turn > 0;
    relief_rect needed = {0};
    for (int row = south >> warp->shift; row <= (south + part.height - 1) >> warp->shift; row++) {
        for (int column = west >> warp->shift; column <= (west + part.width - 1) >> warp->shift;
             column++) {
            cell one;
            bool reached = find_cell(warp, column, row, part, &one);
            for (int turn = -turns; reached && turn <= turns; turn++) {
                relief_rect box = find_box(warp, &one, turn * warp->turn);
                needed = relief_window_around(needed, box);
                if (run && box.width > 0)
                    draw_cell(all, &one, turn * warp->turn, run);
            }
        }
    }
    return needed;
}

static bool draw_part(const drawing *all, relief_rect part);

static bool draw_halves(const drawing *all, relief_rect part)
{
    relief_rect first = part;
    relief_rect second = part;
    if (part.width > part.height) {
        first.width /= 2;
        second.column += first.width;
        second.width -= first.width;
    } else {
        first.height /= 2;
        second.row += first.height;
        second.height -= first.height;
    }
    return draw_part(all, first) && draw_part(all, second);
}

static bool draw_part(const drawing *all, relief_rect part)
{
    relief_rect box = visit_cells(all, part, NULL);
    size_t samples = relief_window_samples(box);
    if (samples == 0)
        return true;
    if (samples > MOST_WINDOW_SAMPLES && (part.width > 1 || part.height > 1))
        return draw_halves(all, part);
    float *window = relief_job_allocate(all->job, samples, sizeof *window, all->error);
    bool done = window && all->read(all->context, box, window, all->error);
    float least_weight = all->warp->rim == RELIEF_RIM_HALF_CELL ? 0.499F : 1e-4F;
    if (done)
        visit_cells(all, part, &(relief_warp_run){window, box, .least_weight = least_weight});
    relief_free(window);
    return done;
}

static void clear_outside(const relief_warp *warp, relief_rect rect, float *heights)
{
    size_t first = 0;
    for (size_t end = warp->outside_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (warp->outside[middle].row < rect.row)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < warp->outside_count && warp->outside[first].row < rect.row + rect.height;
         first++) {
        relief_rect run = relief_window_overlap(warp->outside[first], rect);
        if (run.width > 0)
            relief_heights_set(heights + relief_rect_offset(rect, run.column, run.row),
                               (size_t)run.width, NAN);
    }
}

bool relief_warp_draw(const relief_warp *warp, relief_window_fn *read, void *context,
                      relief_rect rect, float *heights, const relief_job *job, relief_error *error)
{
    drawing all = {warp, read, context, rect, heights, job, error};
    relief_rect part = relief_window_overlap(rect, warp->area);
    if (part.width > 0 && !draw_part(&all, part))
        return false;
    clear_outside(warp, rect, heights);
    return true;
}

void relief_warp_release(relief_warp *warp)
{
    relief_free(warp->nodes);
    relief_free(warp->outside);
    *warp = (relief_warp){0};
}
