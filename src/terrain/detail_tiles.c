/* A window's tree of detail: which tiles it wants, and how their errors follow it. */
#include "terrain/detail_tile.h"
#include "terrain/window.h"

enum { CELLS = RELIEF_TILE_CELLS, BLOCKS = RELIEF_TILE_BLOCKS };

/* In cells: the error that a hole's rim counts for, and that ground with no index may hide. */
#define RIM_ERROR 0.5F
#define UNSEEN_ERROR 0.1F

/* Toward the neighbors, in the order of a square's parts. */
static const int sides[4][2] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};

static void gather(const relief_window *window, relief_detail_tile *tile)
{
    relief_node node = tile->tree.node;
    relief_subgrid cells = relief_subgrid_coarsen(window->detail.cells, node.level);
    RELIEF_PICK_KERNEL(&window->job, relief_detail_gather)
    (tile, cells.east - node.column * CELLS, cells.north - node.row * CELLS);
    tile->peak = tile->own_peak;
    for (int k = 0; k < 4; k++)
        if (tile->tree.children[k])
            tile->peak =
                relief_maxf(((relief_detail_tile *)tile->tree.children[k])->peak, tile->peak);
}

static bool read_ground(relief_window *window, relief_detail_tile *tile)
{
    relief_node node = tile->tree.node;
    relief_terrain_tile *ground = &tile->ground;
    relief_subgrid points = {node.column * CELLS, node.row * CELLS, (node.column + 1) * CELLS + 1,
                             (node.row + 1) * CELLS + 1};
    bool read = relief_window_read(window, node.level, points, (float *)ground->heights);
    read &= relief_window_read_bounds(window, node, ground->spans, ground->errors);
    tile->span = (relief_span){INFINITY, -INFINITY};
    tile->error = 0;
    for (int y = 0; y < BLOCKS; y++) {
        for (int x = 0; x < BLOCKS; x++) {
            tile->span = relief_span_join(tile->span, ground->spans[y][x]);
            tile->error = relief_maxf(ground->errors[y][x], tile->error);
        }
    }
    int voids = 0;
    float peak = -INFINITY;
#pragma omp simd reduction(| : voids) reduction(max : peak)
    for (int k = 0; k < (CELLS + 1) * (CELLS + 1); k++) {
        float height = ((const float *)ground->heights)[k];
        voids |= isnan(height);
        peak = relief_maxf(height, peak);
    }
    tile->own_peak = peak;
    tile->has_rim = voids && tile->span.low <= tile->span.high;
    return read;
}

/* It is made as if it lay by itself, which is all that the root needs. */
static bool read_tile(void *context, relief_tree_tile *start)
{
    relief_window *window = context;
    relief_detail_tile *tile = (relief_detail_tile *)start;
    bool read = read_ground(window, tile);
    gather(window, tile);
    RELIEF_PICK_KERNEL(&window->job, relief_detail_share)
    (tile, (const relief_detail_tile *[4]){0}, (const bool[4]){true, true, true, true});
    tile->changed_inside = false;
    return read;
}

/* Of the first block whose error breaks the bound, or leaves the mesh too little of it. The mesh
 * can afford all the cells of a few such blocks, so a lone spike loads nothing that it need not.
 * No block is nearer than `depth`. */
static float find_rough_block(const relief_window *window, const relief_detail_tile *tile,
                              float depth)
{
    relief_subgrid samples = relief_node_samples(tile->tree.node);
    int side = (samples.east - samples.west) / BLOCKS;
    float breaking = relief_maxf(window->sight->tolerance / window->detail_error, 1);
    int few = 4 + 2 * window->economy;
    int rough = 0;
    for (int y = 0; y < BLOCKS; y++) {
        for (int x = 0; x < BLOCKS; x++) {
            float within = tile->ground.errors[y][x] / window->detail_error;
            relief_span span = tile->ground.spans[y][x];
            if (within <= depth || span.high < window->sight->water)
                continue;
            int west = samples.west + x * side;
            int south = samples.south + y * side;
            relief_subgrid block = {west, south, west + side, south + side};
            float urgency = within / relief_window_depth(window, block, span);
            if (urgency > breaking || (urgency > 1 && ++rough > few))
                return urgency;
        }
    }
    return 0;
}

static float find_urgency(void *context, const relief_tree_tile *start)
{
    const relief_window *window = context;
    const relief_detail_tile *tile = (const relief_detail_tile *)start;
    const relief_field *field = window->terrain->field;
    float depth = relief_window_depth(window, relief_node_samples(start->node), tile->span);
    float cell = (float)ldexp(fmax(field->cell_x, field->cell_y), start->node.level);
    bool unseen = window->pager.estimated && tile->span.high >= window->sight->water;
    float assumed = cell * (tile->has_rim ? RIM_ERROR : unseen ? UNSEEN_ERROR : 0);
    assumed += ldexpf(window->sight->sag, 2 * start->node.level);
    float urgency = assumed / (window->detail_error * depth);
    if (urgency > 1 || tile->error <= window->detail_error * depth)
        return urgency;
    return find_rough_block(window, tile, depth);
}

/* Has the next settling share its borders, and first gather its inside if that has changed. */
static void mark(relief_window *window, relief_tree_tile *tile, bool inside)
{
    if (!tile)
        return;
    ((relief_detail_tile *)tile)->changed_inside |= inside;
    if (tile->link)
        return;
    tile->link = &window->stale[tile->node.level];
    tile->next = *tile->link;
    if (tile->next)
        tile->next->link = &tile->next;
    *tile->link = tile;
}

static void unmark(const relief_tree_tile *tile)
{
    if (!tile->link)
        return;
    *tile->link = tile->next;
    if (tile->next)
        tile->next->link = tile->link;
}

static void mark_neighbors(relief_window *window, const relief_tree_tile *tile)
{
    for (int side = 0; side < 4; side++)
        mark(window, relief_tile_neighbor(&window->detail, tile, sides[side][0], sides[side][1]),
             false);
}

static void after_split(void *context, relief_tree_tile *tile)
{
    relief_window *window = context;
    mark(window, tile, true);
    for (int k = 0; k < 4; k++) {
        mark(window, tile->children[k], false);
        if (tile->children[k])
            mark_neighbors(window, tile->children[k]);
    }
    relief_window_tell(window, RELIEF_CHANGE_DETAIL, tile->node, 0, 0);
}

static void before_merge(void *context, relief_tree_tile *tile)
{
    after_split(context, tile);
    for (int k = 0; k < 4; k++)
        if (tile->children[k])
            unmark(tile->children[k]);
}

const relief_tile_kind relief_detail_kind = {sizeof(relief_detail_tile), read_tile, find_urgency,
                                             after_split, before_merge};

void relief_detail_refresh(relief_window *window, relief_tree_tile *tile)
{
    read_ground(window, (relief_detail_tile *)tile);
    mark(window, tile, true);
}

static void gather_again(relief_window *window, relief_detail_tile *tile)
{
    relief_diamond before[4][RELIEF_TILE_SQUARES];
    memcpy(before, tile->borders, sizeof before);
    gather(window, tile);
    for (int side = 0; side < 4; side++)
        if (memcmp(before[side], tile->borders[side], sizeof before[side]) != 0)
            mark(window,
                 relief_tile_neighbor(&window->detail, &tile->tree, sides[side][0], sides[side][1]),
                 false);
}

/* Returns whether any center has changed. */
static bool share(const relief_window *window, relief_detail_tile *tile)
{
    relief_node node = tile->tree.node;
    relief_subgrid on_map = relief_tile_tree_level(&window->detail, node.level);
    const relief_detail_tile *neighbors[4];
    bool open[4];
    for (int side = 0; side < 4; side++) {
        const int *toward = sides[side];
        neighbors[side] = (const relief_detail_tile *)relief_tile_neighbor(
            &window->detail, &tile->tree, toward[0], toward[1]);
        open[side] = !relief_subgrid_has(on_map, node.column + toward[0], node.row + toward[1]);
    }
    return RELIEF_PICK_KERNEL(&window->job, relief_detail_share)(tile, neighbors, open);
}

void relief_detail_settle(relief_window *window)
{
    for (int level = 0; level <= window->detail.top; level++) {
        /* The neighbors that this marks go to the head of the list, and need no gathering. */
        for (relief_tree_tile *tile = window->stale[level]; tile; tile = tile->next)
            if (((relief_detail_tile *)tile)->changed_inside)
                gather_again(window, (relief_detail_tile *)tile);
        for (relief_tree_tile *start = window->stale[level]; start; start = start->next) {
            relief_detail_tile *tile = (relief_detail_tile *)start;
            if (share(window, tile) || tile->changed_inside)
                mark(window, start->parent, true);
            start->link = NULL;
            tile->changed_inside = false;
        }
        window->stale[level] = NULL;
    }
    /* With no index, the terrain's span is only that of its overview. */
    float peak = ((const relief_detail_tile *)window->detail.root)->peak;
    window->pager.span.high = relief_maxf(peak, window->pager.span.high);
}
