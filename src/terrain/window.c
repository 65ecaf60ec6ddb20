#include "terrain/window.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/parallel.h"
#include "shading/ground_painter.h"
#include "terrain/detail_tile.h"

#include <limits.h>

/* A leaf's own error may be this share of the tolerance. The rest is the mesh's. */
#define LEAF_ERROR_SHARE 0.5F
#define LEAF_CELL_PIXELS 1.5F

/* A small budget first takes that share up to the whole, then blurs the light as far, and only then
 * breaks the bound. */
enum {
    STEPS_AN_OCTAVE = 4,
    LAST_STEP_IN_BOUND = 2 * STEPS_AN_OCTAVE,
    SKETCH_STEP = 5 * STEPS_AN_OCTAVE,
    LAST_STEP = 100
};

/* Between frames that do not wait: the most merges, and the rounds for which a tile is spared. */
enum { MERGES_A_FRAME = RELIEF_LOADER_SLOTS, SPARED_ROUNDS = 300 };

/* Splits that are read at once for a frame that waits. */
enum { BATCH = 64 };

#define LEAST_BYTES 32e6 /* What the restricted trees of an endless terrain take. */

static bool set_up(relief_window *window, relief_error *error)
{
    const relief_store *store = &window->streamed->streaming->store;
    relief_terrain_source source = store->source;
    source.place = &window->streamed->field->place;
    if (source.endless)
        source.width = source.height = (1 << RELIEF_ENDLESS_WINDOW_SHIFT) + 1;
    relief_terrain *terrain =
        relief_terrain_for_source(&source, RELIEF_MAX_STREAMED_SIDE, &window->job, error);
    window->terrain = terrain;
    if (!terrain)
        return false;
    terrain->pyramid = relief_job_allocate_zeroed(&window->job, 1, sizeof *terrain->pyramid, error);
    if (!terrain->pyramid)
        return false;
    *terrain->pyramid =
        (relief_pyramid){.field = terrain->field, .top = store->top, .pager = &window->pager};
    terrain->tiled.tiles = terrain->pyramid;
    terrain->window = window;
    terrain->footing = window->streamed->footing;
    terrain->diamonds = (relief_diamonds){terrain->pyramid, .paged = &window->detail.tiles};

    relief_subgrid cells = {0, 0, source.width - 1, source.height - 1};
    window->detail =
        (relief_tile_tree){&relief_detail_kind, window, &window->job, cells, .top = store->top};
    window->paged.tree =
        (relief_tile_tree){&relief_light_kind, window, &window->job, cells, .top = store->top};
    relief_window_connect_pager(window);
    relief_light_connect(window);
    if (!relief_painting_create(terrain, &window->job, error))
        return false;
    terrain->painting.painter->paged = &window->paged;
    return true;
}

relief_window *relief_window_create(relief_terrain *streamed, relief_error *error)
{
    const relief_job *job = &streamed->streaming->store.job;
    relief_window *window = relief_job_allocate_zeroed(job, 1, sizeof *window, error);
    if (!window)
        return NULL;
    window->streamed = streamed;
    window->job = *job;
    window->seen_changes = streamed->changes.count;
    window->seen_starvings = streamed->streaming->store.starvings;
    relief_tile_loader_init(&window->loader);
    streamed->streaming->window_count++;
    if (set_up(window, error))
        return window;
    relief_window_destroy(window);
    return NULL;
}

void relief_window_destroy(relief_window *window)
{
    if (!window)
        return;
    relief_tile_loader_release(&window->loader);
    relief_terrain_destroy(window->terrain);
    relief_tile_tree_release(&window->detail);
    relief_tile_tree_release(&window->paged.tree);
    window->streamed->streaming->window_count--;
    relief_free(window);
}

static void await_painting(const relief_window *window)
{
    relief_terrain_before_write(window->terrain);
}

/* Drops every tile. */
static void start_afresh(relief_window *window)
{
    relief_tile_loader_drain(&window->loader);
    await_painting(window);
    relief_tile_tree_clear(&window->detail);
    relief_tile_tree_clear(&window->paged.tree);
    for (int level = 0; level < RELIEF_PYRAMID_LEVELS; level++)
        window->stale[level] = NULL;
    const relief_field *field = window->terrain->field;
    relief_terrain_add_change(
        window->terrain, (relief_change){{0, 0, field->width, field->height}, .heights = true});
}

/* The eye stays in the middle half, but for a margin that keeps the window from moving to and fro.
 */
relief_vec3 relief_window_follow(relief_window *window, relief_vec3 eye)
{
    enum { STEP = 1 << (RELIEF_ENDLESS_WINDOW_SHIFT - 1), LAST = RELIEF_ENDLESS_REACH / STEP - 1 };
    const relief_field *field = window->streamed->field;
    if (!relief_field_is_endless(field))
        return (relief_vec3){0, 0, 0};
    const double steps[2] = {eye.x / field->cell_x / STEP, eye.y / field->cell_y / STEP};
    for (int axis = 0; axis < 2; axis++) {
        int origin = ((int)round(fmin(fmax(steps[axis], -LAST), LAST)) - 1) * STEP;
        if (origin == window->origin[axis] ||
            fabs(steps[axis] - ((double)window->origin[axis] / STEP + 1)) < 0.51)
            continue;
        start_afresh(window);
        window->origin[axis] = origin;
    }
    return (relief_vec3){window->origin[0] * field->cell_x, window->origin[1] * field->cell_y, 0};
}

static relief_subgrid in_store(const relief_window *window, int shift, relief_subgrid box)
{
    int east = window->origin[0] >> shift;
    int north = window->origin[1] >> shift;
    return (relief_subgrid){box.west + east, box.south + north, box.east + east, box.north + north};
}

bool relief_window_read(relief_window *window, int level, relief_subgrid points, float *heights)
{
    return relief_store_read(&window->streamed->streaming->store, level,
                             in_store(window, level, points), heights);
}

bool relief_window_read_bounds(relief_window *window, relief_node node,
                               relief_span spans[RELIEF_TILE_BLOCKS][RELIEF_TILE_BLOCKS],
                               float errors[RELIEF_TILE_BLOCKS][RELIEF_TILE_BLOCKS])
{
    enum { BLOCKS = RELIEF_TILE_BLOCKS };
    relief_subgrid blocks = {node.column * BLOCKS, node.row * BLOCKS, (node.column + 1) * BLOCKS,
                             (node.row + 1) * BLOCKS};
    return relief_store_read_bounds(&window->streamed->streaming->store, node.level,
                                    in_store(window, node.level + RELIEF_BLOCK_SHIFT, blocks),
                                    (relief_span *)spans, (float *)errors);
}

relief_box relief_window_box(const relief_window *window, relief_subgrid samples, relief_span span)
{
    const relief_field *field = window->terrain->field;
    return (relief_box){{samples.west * field->cell_x, samples.south * field->cell_y, span.low},
                        {relief_mini(samples.east, field->width - 1) * field->cell_x,
                         relief_mini(samples.north, field->height - 1) * field->cell_y,
                         relief_maxf(span.high, window->sight->water)}};
}

void relief_window_tell(relief_window *window, relief_change_kind kind, relief_node node,
                        int finest_level, int coarsest_level)
{
    relief_subgrid samples = relief_subgrid_meet(relief_node_samples(node), window->detail.cells);
    relief_rect rect = {samples.west, samples.south, samples.east - samples.west + 1,
                        samples.north - samples.south + 1};
    relief_terrain_add_change(window->terrain,
                              (relief_change){rect, false, kind, finest_level, coarsest_level});
}

/* An edit's samples among the window's. */
static relief_subgrid edited_samples(const relief_window *window, relief_rect rect)
{
    relief_subgrid samples = relief_subgrid_of(rect);
    relief_subgrid own = in_store(window, 0, window->pager.samples);
    samples = relief_subgrid_meet(samples, own);
    if (relief_subgrid_is_empty(samples))
        return (relief_subgrid){0};
    return (relief_subgrid){samples.west - own.west, samples.south - own.south,
                            samples.east - own.west, samples.north - own.south};
}

/* Whether a tile of either kind, or one under it, reads any of the samples. */
static bool reads(relief_node node, int margin, relief_subgrid samples)
{
    relief_subgrid own = relief_node_samples(node);
    int reach = margin << node.level;
    return samples.west <= own.east + reach && samples.east > own.west - reach &&
           samples.south <= own.north + reach && samples.north > own.south - reach;
}

static void refresh(relief_window *window, relief_tree_tile *tile, bool is_light,
                    relief_subgrid samples)
{
    if (!tile || !reads(tile->node, is_light ? RELIEF_LIGHT_MARGIN : 0, samples))
        return;
    (is_light ? relief_light_refresh : relief_detail_refresh)(window, tile);
    for (int k = 0; k < 4; k++)
        refresh(window, tile->children[k], is_light, samples);
}

static bool is_whole(const relief_terrain *terrain, relief_rect rect)
{
    return rect.width == terrain->field->width && rect.height == terrain->field->height;
}

static void follow_edits(relief_window *window)
{
    relief_terrain *streamed = window->streamed;
    relief_change change;
    while (relief_terrain_next_change(streamed, &window->seen_changes, &change)) {
        relief_subgrid samples = edited_samples(window, change.rect);
        if (is_whole(streamed, change.rect)) {
            start_afresh(window);
            relief_painter_reset(window->terrain->painting.painter);
        } else if (!relief_subgrid_is_empty(samples)) {
            await_painting(window);
            refresh(window, window->detail.root, false, samples);
            refresh(window, window->paged.tree.root, true, samples);
            change.rect = (relief_rect){samples.west, samples.south, samples.east - samples.west,
                                        samples.north - samples.south};
            relief_terrain_add_change(window->terrain, change);
        }
    }
    window->pager.span = streamed->streaming->pager.span;
    window->terrain->footing = streamed->footing;
    window->terrain->painting.span = streamed->painting.span;
}

/* Whether the ground under a split has been edited since it was asked for. */
static bool is_outdated(const relief_window *window, const relief_split *split)
{
    uint64_t seen = split->stamp;
    relief_change change;
    while (relief_terrain_next_change(window->streamed, &seen, &change))
        if (is_whole(window->streamed, change.rect) ||
            reads(split->node, RELIEF_LIGHT_MARGIN, edited_samples(window, change.rect)))
            return true;
    return false;
}

static bool take_loaded(relief_window *window, relief_error *error)
{
    relief_split split;
    while (relief_tile_loader_take(&window->loader, &split)) {
        if (is_outdated(window, &split)) {
            relief_split_drop(&split);
            continue;
        }
        if (split.tree == &window->paged.tree)
            await_painting(window);
        if (!relief_split_attach(&split, error))
            return false;
    }
    return true;
}

static double budget_of(const relief_window *window)
{
    const relief_streaming *streaming = window->streamed->streaming;
    return fmax(streaming->view_bytes / streaming->window_count, LEAST_BYTES);
}

static double bytes_of(size_t detail_tiles, size_t light_tiles)
{
    return (double)(detail_tiles * relief_detail_kind.size + light_tiles * relief_light_kind.size);
}

static void set_economy(relief_window *window, int economy)
{
    int beyond = relief_maxi(economy - LAST_STEP_IN_BOUND, 0);
    int detail_steps = relief_mini(economy, STEPS_AN_OCTAVE) + beyond;
    int light_steps = relief_clampi(economy - STEPS_AN_OCTAVE, 0, STEPS_AN_OCTAVE) + beyond / 2;
    window->economy = economy;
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
    await_painting(window);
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
        relief_job_note(job, "`memory` is too small for this view, whose far ground may stray by "
                             "more than the pixel error");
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
    follow_edits(window);
    bool is_new = !window->detail.root;
    bool done = relief_tile_tree_plant(&window->detail, error) &&
                relief_tile_tree_plant(&window->paged.tree, error) &&
                (sight->complete ? load_all(window, 0, job, error)
                                 : load_some(window, is_new, job, error)) &&
                report(window, job, error);
    if (!done) {
        start_afresh(window);
        return false;
    }
    relief_detail_settle(window);
    *settled = count_requests(window) == 0;
    return true;
}
