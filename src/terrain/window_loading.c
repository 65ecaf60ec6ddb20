/* Loading what a sight needs into a window, within the budget. */
#include "base/naming.h"
#include "base/parallel.h"
#include "terrain/detail_tile.h"
#include "terrain/window.h"

#include <limits.h>

/* A leaf's own error may be this share of the tolerance. The rest is the mesh's. */
#define LEAF_ERROR_SHARE 0.25F
#define LEAF_CELL_PIXELS 1.5F

/* Ground out of view is kept as if it were this many times as far, so that a turn finds something.
 */
#define UNSEEN_DISTANCE 4

/* A small budget first takes that share up to the whole, then blurs the light as far, and only then
 * breaks the bound. Ground out of view gives way all along. */
enum {
    STEPS_AN_OCTAVE = 4,
    STILL_STEP = STEPS_AN_OCTAVE, /* A lone picture loses more by loading than by triangles. */
    WHOLE_SHARE_STEP = 2 * STEPS_AN_OCTAVE,
    LAST_STEP_IN_BOUND = 3 * STEPS_AN_OCTAVE,
    SKETCH_STEP = 6 * STEPS_AN_OCTAVE,
    LAST_STEP = 100
};

/* Between frames that do not wait: the most merges, and the rounds for which a tile is spared. */
enum { MERGES_A_FRAME = RELIEF_LOADER_SLOTS, SPARED_ROUNDS = 300 };

/* Splits that are read at once for a frame that waits. */
enum { BATCH = 64 };

#define LEAST_BYTES 64e6 /* What the restricted trees of an endless terrain take. */

static bool take_loaded(relief_window *window, relief_error *error)
{
    relief_split split;
    while (relief_tile_loader_take(&window->loader, &split)) {
        if (relief_window_is_outdated(window, &split)) {
            relief_split_drop(&split);
            continue;
        }
        if (split.tree == &window->paged.tree)
            relief_terrain_before_write(window->terrain);
        if (!relief_split_attach(&split, error))
            return false;
    }
    return true;
}

static double budget_of(const relief_window *window)
{
    const relief_streaming *streaming = window->streamed->streaming;
    return fmax(streaming->view_bytes / streaming->view_count, LEAST_BYTES);
}

static double bytes_of(size_t detail_tiles, size_t light_tiles)
{
    return (double)(detail_tiles * relief_detail_kind.size + light_tiles * relief_light_kind.size);
}

static void set_economy(relief_window *window, int economy)
{
    int beyond = relief_maxi(economy - LAST_STEP_IN_BOUND, 0);
    int detail_steps = relief_mini(economy, WHOLE_SHARE_STEP) + beyond;
    int light_steps = relief_clampi(economy - WHOLE_SHARE_STEP, 0, STEPS_AN_OCTAVE) + beyond / 2;
    window->economy = economy;
    window->unseen = window->sight->may_turn
                         ? UNSEEN_DISTANCE * exp2f((float)relief_mini(economy, WHOLE_SHARE_STEP) /
                                                   STEPS_AN_OCTAVE)
                         : INFINITY;
    window->detail_error =
        window->sight->tolerance * LEAF_ERROR_SHARE * exp2f((float)detail_steps / STEPS_AN_OCTAVE);
    window->light_cell =
        window->sight->pixel * LEAF_CELL_PIXELS * exp2f((float)light_steps / STEPS_AN_OCTAVE);
}

/* At the least economy, from `economy` on, at which what is wanted fits the budget. */
static bool plan(relief_window *window, int economy, relief_error *error)
{
    relief_tile_tree *light = &window->paged.tree;
    for (;; economy++) {
        set_economy(window, economy);
        if (!relief_tile_tree_plan(&window->detail, error) || !relief_tile_tree_plan(light, error))
            return false;
        if (bytes_of(window->detail.wanted_count, light->wanted_count) <= budget_of(window) ||
            economy == LAST_STEP)
            return true;
    }
}

static void prune(relief_window *window, uint32_t rounds, int most)
{
    relief_tile_tree_prune(&window->detail, rounds, most);
    relief_tile_tree_prune(&window->paged.tree, rounds, most);
}

static bool is_over_budget(const relief_window *window)
{
    const relief_tile_tree *detail = &window->detail;
    const relief_tile_tree *light = &window->paged.tree;
    return bytes_of(detail->tiles.count + 4 * detail->request_count,
                    light->tiles.count + 4 * light->request_count) > budget_of(window);
}

static size_t count_requests(const relief_window *window)
{
    return window->detail.request_count + window->paged.tree.request_count;
}

static void read_split(void *context, int item, int worker)
{
    (void)worker;
    relief_split_read((relief_split *)context + item);
}

static bool load_requests(relief_tile_tree *tree, const relief_job *job, relief_error *error)
{
    bool done = true;
    for (size_t first = 0; done && first < tree->request_count; first += BATCH) {
        relief_split *splits = tree->requests + first;
        int count = (int)fmin(BATCH, (double)(tree->request_count - first));
        for (int k = 0; k < count; k++)
            relief_split_allocate(&splits[k]);
        relief_parallel_for(job, count, read_split, splits);
        for (int k = 0; k < count; k++) {
            done = done && relief_split_attach(&splits[k], error);
            relief_split_drop(&splits[k]);
        }
    }
    return done;
}

static bool load_all(relief_window *window, int economy, const relief_job *job, relief_error *error)
{
    relief_terrain_before_write(window->terrain);
    for (; plan(window, economy, error); economy = window->economy) {
        if (count_requests(window) == 0 || is_over_budget(window))
            prune(window, 1, INT_MAX);
        if (count_requests(window) == 0)
            return true;
        if (count_requests(window) > BATCH && !relief_job_progress(job, "drawing", 0, error))
            return false;
        if (!load_requests(&window->detail, job, error) ||
            !load_requests(&window->paged.tree, job, error))
            return false;
    }
    return false;
}

/* So that the first frame has something to show. It reads nothing finer than an index. */
static bool load_sketch(relief_window *window, const relief_job *job, relief_error *error)
{
    const relief_terrain_source *source = &window->streamed->streaming->store.source;
    window->detail.finest = window->paged.tree.finest =
        source->read_tile ? source->indexed_level : 0;
    bool done = load_all(window, SKETCH_STEP, job, error);
    window->detail.finest = window->paged.tree.finest = window->economy = 0;
    return done;
}

static bool load_some(relief_window *window, bool is_new, const relief_job *job,
                      relief_error *error)
{
    if ((is_new && !load_sketch(window, job, error)) || !take_loaded(window, error) ||
        !plan(window, relief_maxi(window->economy - 1, 0), error))
        return false;
    prune(window, is_over_budget(window) ? 1 : SPARED_ROUNDS, MERGES_A_FRAME);
    relief_tile_tree *const trees[] = {&window->detail, &window->paged.tree};
    return relief_tile_loader_ask(&window->loader, trees, 2, window->seen_changes,
                                  (relief_job_threads(job) + 1) / 2, error);
}

static bool report(relief_window *window, const relief_job *job, relief_error *error)
{
    relief_store *store = &window->streamed->streaming->store;
    relief_error fault;
    while (relief_store_next_fault(store, &window->seen_faults, &fault))
        relief_job_note(job, "%s; the ground there is left coarse", fault.message);
    if (window->economy > LAST_STEP_IN_BOUND && !window->told_of_economy) {
        window->told_of_economy = true;
        /* Tiles go with the inverse square of the error. */
        const relief_streaming *streaming = window->streamed->streaming;
        double wanted = budget_of(window) * streaming->view_count *
                        exp2(2.0 * (window->economy - LAST_STEP_IN_BOUND) / STEPS_AN_OCTAVE);
        relief_job_note(job,
                        "`memory` is too small for this view, whose far ground may stray by "
                        "more than the pixel error; try %.0f times as much",
                        ceil(wanted / streaming->view_bytes));
    }
    uint64_t starvings = store->starvings;
    if (starvings == window->seen_starvings)
        return true;
    window->seen_starvings = starvings;
    return relief_fail_memory(error);
}

bool relief_window_update(relief_window *window, const relief_sight *sight, bool *settled,
                          const relief_job *job, relief_error *error)
{
    window->sight = sight;
    bool done = relief_window_catch_up(window, error);
    bool is_new = !window->detail.root;
    done = done && relief_tile_tree_plant(&window->detail, error) &&
           relief_tile_tree_plant(&window->paged.tree, error) &&
           (sight->complete ? load_all(window, STILL_STEP, job, error)
                            : load_some(window, is_new, job, error)) &&
           report(window, job, error);
    if (!done) {
        relief_window_start_afresh(window);
        return false;
    }
    relief_detail_settle(window);
    *settled = count_requests(window) == 0;
    return true;
}
