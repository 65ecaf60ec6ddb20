#include "gl/high/chunk_tree.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "lod/curve.h"
#include "terrain/terrain.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = RELIEF_LATTICE_CELLS, NONE = -1, BATCH = 16, CHANGE_REACH = 4 /* Cells. */ };

/* Indices that may be built ahead, and kept before the store starts afresh. */
enum { STOCKED_INDICES = 18 << 20, KEPT_INDICES = 64 << 20 };

/* Cells from the first eye within which views are built ahead for. */
enum { STOCKED_TRAVEL = 1024 };

/* Errors are rounded down to a float with one bit of fraction: two steps to an octave. */
enum { ERROR_STEP_BITS = 22 };

/* Under this share of its parent's error, a leaf has nearly all of its cells anyway. */
#define FULL_DETAIL 0.125F

/* Water with no shore errs only by its sag, which errors overstate by more than this. */
#define OPEN_WATER_SLACK 2

#define MOST_EXCESS 1e4F /* Skirts then reach the base. */

struct relief_chunk_node {
    relief_span span;
    float error; /* NaN until it is measured. */
    int children, chunk;
};

struct relief_chunk_request {
    relief_node place;
    int node, chunk;
    float threshold;
    int passes;   /* A bit for each relief_chunk_pass. */
    float travel; /* Metres that the eye must go to need it. */
};

typedef struct walk {
    relief_chunk_tree *tree;
    const relief_frame *frame;
    relief_terrain_shape shape;
    float tolerance, water, base;
    bool failed;
    relief_error *error;
} walk;

/* A window may hold no tile but its top one. */
static relief_node root_of(const relief_terrain *terrain, relief_terrain_shape shape)
{
    relief_node root = {.level = terrain->window ? terrain->pyramid->top : 0};
    while (CELLS << root.level < relief_maxi(shape.width, shape.height) - 1)
        root.level++;
    return root;
}

static bool add_nodes(walk *work, size_t count)
{
    relief_chunk_tree *tree = work->tree;
    work->failed |= !relief_job_reserve(work->frame->job, &tree->nodes, &tree->node_capacity,
                                        tree->node_count + count, sizeof *tree->nodes, work->error);
    for (size_t k = 0; k < count && !work->failed; k++)
        tree->nodes[tree->node_count++] =
            (relief_chunk_node){.error = NAN, .children = NONE, .chunk = NONE};
    return !work->failed;
}

/* The index of the first of a node's four, or NONE if memory runs out. */
static int children_of(walk *work, int index)
{
    if (work->tree->nodes[index].children == NONE && add_nodes(work, 4))
        work->tree->nodes[index].children = (int)work->tree->node_count - 4;
    return work->tree->nodes[index].children;
}

static relief_chunk_node measured(const walk *work, int index, relief_node place)
{
    relief_chunk_node *node = &work->tree->nodes[index];
    if (isnan(node->error)) {
        bool on_map = place.column * CELLS << place.level < work->shape.width - 1 &&
                      place.row * CELLS << place.level < work->shape.height - 1;
        const relief_terrain *terrain = work->frame->terrain;
        node->span = on_map ? relief_node_span(terrain, place) : (relief_span){1, 0};
        node->error = on_map ? relief_node_error(terrain, place) : 0;
        if (on_map && place.level > 0)
            node->error += relief_sag_error(work->tree->curvature, work->shape.cell_x,
                                            work->shape.cell_y, 2 * place.level - 1);
    }
    return *node;
}

static void forget_changed(relief_chunk_tree *tree, int index, relief_node place, relief_rect rect)
{
    int west = (place.column * CELLS - CHANGE_REACH) * (1 << place.level);
    int south = (place.row * CELLS - CHANGE_REACH) * (1 << place.level);
    int side = (CELLS + 2 * CHANGE_REACH) << place.level;
    if (rect.column > west + side || rect.column + rect.width <= west || rect.row > south + side ||
        rect.row + rect.height <= south)
        return;
    relief_chunk_node *node = &tree->nodes[index];
    node->error = NAN;
    node->chunk = NONE;
    for (int k = 0; place.level > 0 && node->children != NONE && k < 4; k++)
        forget_changed(tree, node->children + k, relief_node_child(place, k), rect);
}

static inline int find_chunk(const relief_chunk_tree *tree, int node, float threshold)
{
    const relief_stored_chunk *chunks = tree->store.chunks;
    int index = tree->nodes[node].chunk;
    while (index != NONE &&
           !(chunks[index].error <= threshold && threshold < chunks[index].next_error))
        index = chunks[index].next;
    return index;
}

static inline void request(walk *work, int node, relief_node place, float threshold, int passes)
{
    relief_chunk_tree *tree = work->tree;
    if (tree->request_count == tree->request_capacity)
        work->failed |=
            !relief_job_reserve(work->frame->job, &tree->requests, &tree->request_capacity,
                                tree->request_count + 1, sizeof *tree->requests, work->error);
    if (!work->failed)
        tree->requests[tree->request_count++] = (relief_chunk_request){
            place, node, find_chunk(tree, node, threshold), threshold, passes, 0};
}

/* The error that many steps above the last step that is not over `error`. */
static inline float error_step(float error, int steps)
{
    int32_t bits = 0;
    memcpy(&bits, &error, sizeof bits);
    bits = ((bits >> ERROR_STEP_BITS) + steps) << ERROR_STEP_BITS;
    memcpy(&error, &bits, sizeof error);
    return error;
}

/* So that views share chunks, only a few thresholds are used for each node. */
static inline float threshold_for(float allowed, float own_error, float parent_error)
{
    float threshold = error_step(relief_minf(allowed, FLT_MAX), 0);
    bool is_full = threshold < FULL_DETAIL * parent_error && parent_error < INFINITY;
    return is_full ? own_error : relief_maxf(threshold, own_error);
}

static inline relief_box box_of(const walk *work, relief_node place, relief_span span)
{
    const relief_terrain_shape *shape = &work->shape;
    int side = CELLS << place.level;
    return (relief_box){
        {place.column * side * shape->cell_x, place.row * side * shape->cell_y, span.low},
        {relief_mini((place.column + 1) * side, shape->width - 1) * shape->cell_x,
         relief_mini((place.row + 1) * side, shape->height - 1) * shape->cell_y,
         relief_maxf(span.high, work->water)}};
}

/* `parent_error` is infinite beside a hole. */
static void visit(walk *work, int index, relief_node place, float parent_error, int planes)
{
    relief_chunk_node node = measured(work, index, place);
    if (node.span.low > node.span.high)
        return;
    const relief_frame *frame = work->frame;
    const relief_terrain_shape *shape = &work->shape;
    int side = CELLS << place.level;
    relief_box box = box_of(work, place, node.span);
    bool has_sides = place.column == 0 || place.row == 0 ||
                     (place.column + 1) * side >= shape->width - 1 ||
                     (place.row + 1) * side >= shape->height - 1 || isinf(parent_error);
    relief_vec3 eye = frame->view->eye;
    float curvature = frame->frustum.curvature;
    relief_bounds bounds = relief_bounds_fallen(box, eye, curvature);
    if (planes) {
        box.low.z = has_sides ? work->base : box.low.z;
        relief_bounds solid = has_sides ? relief_bounds_fallen(box, eye, curvature) : bounds;
        planes = relief_frustum_clip(&frame->frustum, &solid, planes);
    }
    if (planes == RELIEF_HIDDEN || relief_bounds_are_beyond(&bounds, frame->frustum.farthest))
        return;

    bool drowned = node.span.high < work->water;
    float allowed = work->tolerance * relief_frustum_depths(&frame->frustum, &bounds).low;
    bool only_water = drowned && !has_sides && node.error < INFINITY;
    allowed *= only_water ? OPEN_WATER_SLACK : 1;
    bool too_coarse = place.level > 0 && node.error > allowed && (!only_water || curvature > 0);
    if (too_coarse && !relief_node_has_children(frame->terrain, place)) {
        work->tree->excess = relief_clampf(node.error / allowed, work->tree->excess, MOST_EXCESS);
        node.error = 0; /* Its roughest part may be out of view, so the rest must do what it can. */
    } else if (too_coarse) {
        int children = children_of(work, index);
        int nearest = (eye.x > (place.column + 0.5) * side * shape->cell_x) |
                      (eye.y > (place.row + 0.5) * side * shape->cell_y) << 1;
        for (int k = 0; k < 4 && !work->failed; k++)
            visit(work, children + (nearest ^ k), relief_node_child(place, nearest ^ k), node.error,
                  planes);
        return;
    }
    float threshold = threshold_for(allowed, node.error, parent_error);
    if (!only_water)
        request(work, index, place, threshold, (drowned ? 0 : 1 << PASS_GROUND) | 1 << PASS_SIDES);
    /* Curved water has the ground's own triangles, so that the two sag alike and meet. */
    if (node.span.low < work->water)
        request(work, index, place, curvature > 0 ? threshold : FLT_MAX, 1 << PASS_WATER);
}

typedef struct batch {
    const walk *work;
    relief_chunk_request *requests[BATCH];
    int count;
} batch;

static void build_chunk(void *context, int item, int worker)
{
    (void)worker;
    const batch *some = context;
    const relief_chunk_request *wanted = some->requests[item];
    relief_chunk_build(some->work->frame->terrain, wanted->place, wanted->threshold,
                       some->work->tree->curvature, &some->work->tree->scratch[item]);
}

static bool build_batch(batch *some)
{
    relief_chunk_tree *tree = some->work->tree;
    const relief_job *job = some->work->frame->job;
    relief_error *error = some->work->error;
    if (!tree->scratch)
        tree->scratch = relief_job_allocate(job, BATCH, sizeof *tree->scratch, error);
    if (!tree->scratch)
        return false;
    /* A few are done sooner than threads can be woken. */
    relief_parallel_for(some->count > BATCH / 2 ? job : &(relief_job){.threads = 1}, some->count,
                        build_chunk, some);
    for (int k = 0; k < some->count; k++) {
        relief_chunk_request *wanted = some->requests[k];
        wanted->chunk = find_chunk(tree, wanted->node, wanted->threshold);
        if (wanted->chunk != NONE)
            continue;
        int *first = &tree->nodes[wanted->node].chunk;
        if (!relief_chunk_store_add(&tree->store, &tree->scratch[k], *first, job, error)) {
            relief_chunk_store_release(&tree->store);
            tree->node_count = 0;
            return false;
        }
        wanted->chunk = *first = (int)tree->store.count - 1;
    }
    some->count = 0;
    return true;
}

static size_t stored_indices(const relief_chunk_tree *tree)
{
    return tree->store.indices.used / sizeof(uint16_t);
}

/* Builds what the requests lack, until the store holds `most` indices. */
static bool build_missing(const walk *work, size_t most)
{
    relief_chunk_tree *tree = work->tree;
    batch some = {.work = work};
    for (size_t k = 0; k < tree->request_count && stored_indices(tree) < most; k++) {
        if (tree->requests[k].chunk == NONE)
            some.requests[some.count++] = &tree->requests[k];
        if (some.count == BATCH && !build_batch(&some))
            return false;
    }
    return some.count == 0 || build_batch(&some);
}

/* Metres that the eye must go before a view can allow no more than `error` in the bounds. */
static float travel_to(const walk *work, const relief_bounds *bounds, float error)
{
    return relief_bounds_distance(bounds) -
           error / (work->tolerance * work->frame->frustum.least_cosine);
}

static void request_ahead(walk *work, int index, relief_node place, float threshold, float travel)
{
    request(work, index, place, threshold, 0);
    if (!work->failed)
        work->tree->requests[work->tree->request_count - 1].travel = travel;
}

/* Requests the chunks that views usually take of a node: from its own error to a step past its
 * parent's. */
static void visit_ahead(walk *work, int index, relief_node place, float parent_error)
{
    relief_chunk_node node = measured(work, index, place);
    if (node.span.low > node.span.high)
        return;
    relief_bounds bounds =
        relief_bounds_from_eye(box_of(work, place, node.span), work->frame->view->eye);
    float least = relief_maxf(node.error, FULL_DETAIL * parent_error);
    if (least < INFINITY) {
        for (int step = 1; error_step(parent_error, step) > least; step--)
            request_ahead(work, index, place, error_step(parent_error, step),
                          travel_to(work, &bounds, error_step(parent_error, step + 1)));
        request_ahead(work, index, place, node.error, travel_to(work, &bounds, least));
    }
    float farthest = STOCKED_TRAVEL * (float)work->shape.cell_x;
    if (place.level == 0 || node.error == 0 || travel_to(work, &bounds, node.error) > farthest)
        return;
    int children = children_of(work, index);
    for (int k = 0; k < 4 && !work->failed; k++)
        visit_ahead(work, children + k, relief_node_child(place, k), node.error);
}

static int compare_travel(const void *first, const void *second)
{
    const relief_chunk_request *a = first;
    const relief_chunk_request *b = second;
    return (a->travel > b->travel) - (a->travel < b->travel);
}

/* Builds ahead, what may be needed soonest first, so that most frames to come build nothing. */
static bool stock(walk *work, relief_node root)
{
    relief_chunk_tree *tree = work->tree;
    tree->stocked = true;
    tree->request_count = 0;
    visit_ahead(work, 0, root, INFINITY);
    if (tree->request_count > 0)
        qsort(tree->requests, tree->request_count, sizeof *tree->requests, compare_travel);
    return !work->failed && build_missing(work, STOCKED_INDICES);
}

static bool list_draws(const walk *work)
{
    relief_chunk_tree *tree = work->tree;
    for (int pass = 0; pass < CHUNK_PASSES; pass++)
        if (!relief_chunk_draws_begin(&tree->draws[pass], tree->request_count + 1, work->frame->job,
                                      work->error))
            return false;
    tree->triangles = 0;
    for (size_t k = 0; k < tree->request_count; k++) {
        const relief_chunk_request *wanted = &tree->requests[k];
        const relief_stored_chunk *chunk = &tree->store.chunks[wanted->chunk];
        for (int pass = PASS_GROUND; pass <= PASS_WATER; pass++)
            if (wanted->passes >> pass & 1)
                tree->triangles += relief_chunk_draws_add(&tree->draws[pass], chunk, false);
        if (wanted->passes >> PASS_SIDES & 1 && chunk->side_count > 0)
            relief_chunk_draws_add(&tree->draws[PASS_SIDES], chunk, true);
    }
    return true;
}

bool relief_chunk_tree_select(relief_chunk_tree *tree, const relief_frame *frame,
                              relief_error *error)
{
    double water = frame->look->water;
    walk work = {.tree = tree,
                 .frame = frame,
                 .shape = relief_terrain_get_shape(frame->terrain),
                 .tolerance = (float)frame->tolerance,
                 .water = water < frame->view->eye.z ? (float)water : -INFINITY,
                 .base = (float)frame->mesh->base,
                 .error = error};
    relief_node root = root_of(frame->terrain, work.shape);
    /* Chunks serve for less curvature than their own, as the eye draws back and the map unrolls. */
    float curvature = frame->frustum.curvature;
    bool reshaped = curvature > tree->curvature || (curvature == 0 && tree->curvature > 0);
    if (reshaped || stored_indices(tree) > KEPT_INDICES + 6 * tree->triangles) {
        tree->curvature = curvature > 0 ? error_step(curvature, 1) : 0;
        relief_chunk_store_empty(&tree->store);
        tree->node_count = 0;
    }
    if (tree->node_count == 0 && !add_nodes(&work, 1))
        return false;
    relief_change change;
    while (relief_terrain_next_change(frame->terrain, &tree->seen_changes, &change))
        if (change.heights || change.kind == RELIEF_CHANGE_DETAIL)
            forget_changed(tree, 0, root, change.rect);
    bool ahead = frame->more_to_come && !frame->view->ortho && !frame->terrain->window;
    if (ahead && !tree->stocked && !stock(&work, root))
        return false;
    tree->request_count = 0;
    tree->excess = 1;
    visit(&work, 0, root, INFINITY, RELIEF_ALL_PLANES);
    return !work.failed && build_missing(&work, SIZE_MAX) && list_draws(&work);
}

void relief_chunk_tree_release(relief_chunk_tree *tree)
{
    relief_chunk_store_release(&tree->store);
    for (int pass = 0; pass < CHUNK_PASSES; pass++)
        relief_chunk_draws_release(&tree->draws[pass]);
    relief_free(tree->nodes);
    relief_free(tree->requests);
    relief_free(tree->scratch);
}
