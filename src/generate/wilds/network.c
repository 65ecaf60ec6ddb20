/* Which cells of each lattice a block of points needs. */
#include "generate/wilds/network.h"

/* A reach is known only where the node's neighbors are, so each window has a rim of one cell. */
enum { RIM = 1 };

/* A child needs its parent, and the one on its other side. */
enum { PARENT_WINDOW = 2 };

/* Lists `width` cells from `first`, less those that the last run has already, and returns the
 * index of the first. `run` is the index at which the last run starts. */
static int list_window(relief_wilds_cells *list, int *run, int32_t first, int width)
{
    int64_t into_run = list->count ? (int64_t)first - list->cells[*run] : -1;
    if (into_run < 0 || into_run > list->count - *run) {
        *run = list->count;
        into_run = 0;
    }
    int at = *run + (int)into_run;
    for (; list->count < at + width; list->count++)
        list->cells[list->count] = (int32_t)((uint32_t)first + (uint32_t)(list->count - at));
    return at;
}

/* Kernels read on to the end of a vector. */
static void pad(relief_wilds_cells *list)
{
    for (int k = list->count; k < relief_wilds_padded(list->count); k++)
        list->cells[k] = 0;
}

static void list_pieces(relief_wilds_cells *list)
{
    list->piece_count = 0;
    for (int k = 0, start = 0; k < list->count; k++) {
        if (k == 0 || k - start == RELIEF_WILDS_PIECE ||
            list->halves[k] != list->halves[k - 1] + 1) {
            start = k;
            list->pieces[list->piece_count++] = k;
        }
    }
}

static void list_parents(relief_wilds_cells *children, relief_wilds_cells *parents, int rim)
{
    int run = 0;
    parents->count = 0;
    for (int k = 0; k < children->count; k++) {
        int32_t cell = children->cells[k];
        int second = cell & 1;
        int before = rim + 1 - second;
        int at = list_window(parents, &run, (cell >> 1) - before, PARENT_WINDOW + 2 * rim);
        children->halves[k] = 2 * (at + before) + second;
    }
    list_pieces(children);
    pad(parents);
}

void relief_wilds_axis_list(relief_wilds_axis *axis)
{
    const uint32_t before = RELIEF_WILDS_WINDOW / 2 - 1 + RIM;
    relief_wilds_cells *lists = axis->lattices;
    int run = 0;
    lists->count = 0;
    for (int k = 0; k < axis->count; k++) {
        int32_t first = (int32_t)((uint32_t)(axis->places[k] >> 32) - before);
        axis->windows[k] = list_window(lists, &run, first, RELIEF_WILDS_WINDOW + 2 * RIM) + RIM;
    }
    for (int k = axis->count; k < relief_wilds_padded(axis->count); k++)
        axis->windows[k] = axis->windows[k - 1];
    pad(lists);
    for (int lattice = 1; lattice < RELIEF_WILDS_LATTICES; lattice++)
        list_parents(&lists[lattice - 1], &lists[lattice],
                     lattice <= RELIEF_WILDS_FIRST_RIVERS ? RIM : 0);
}

bool relief_wilds_block_fits(const relief_wilds_axis *columns, const relief_wilds_axis *rows)
{
    bool fits = true;
    for (int k = 0; k < RELIEF_WILDS_LATTICES; k++) {
        int stride = relief_wilds_padded(columns->lattices[k].count);
        fits &= stride * rows->lattices[k].count <= RELIEF_WILDS_NODES;
    }
    return fits;
}
