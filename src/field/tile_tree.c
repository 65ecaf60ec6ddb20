#include "field/tile_tree.h"

#include "base/memory.h"

static relief_tree_tile *allocate_tile(const relief_tile_tree *tree, relief_node node,
                                       relief_error *error)
{
    relief_tree_tile *tile = relief_job_allocate(tree->job, 1, tree->kind->size, error);
    if (tile)
        *tile = (relief_tree_tile){.node = node};
    return tile;
}

bool relief_tile_tree_plant(relief_tile_tree *tree, relief_error *error)
{
    if (tree->root)
        return true;
    if (!relief_tile_map_reserve(&tree->tiles, 1, tree->job, error))
        return false;
    tree->root = allocate_tile(tree, (relief_node){tree->top, 0, 0}, error);
    if (!tree->root)
        return false;
    tree->kind->read(tree->context, tree->root);
    relief_tile_map_add(&tree->tiles, tree->root->node, tree->root);
    return true;
}

void relief_tile_tree_clear(relief_tile_tree *tree)
{
    relief_tile_map_release_all(&tree->tiles);
    tree->root = NULL;
    tree->request_count = tree->wanted_count = 0;
}

void relief_tile_tree_release(relief_tile_tree *tree)
{
    relief_tile_tree_clear(tree);
    relief_free(tree->requests);
}

static bool has_neighbors(const relief_tile_tree *tree, const relief_tree_tile *tile)
{
    relief_subgrid on_map = relief_tile_tree_level(tree, tile->node.level);
    for (int north = -1; north <= 1; north++)
        for (int east = -1; east <= 1; east++)
            if (relief_subgrid_has(on_map, tile->node.column + east, tile->node.row + north) &&
                !relief_tile_neighbor(tree, tile, east, north))
                return false;
    return true;
}

/* Also wants what must be split for the tile to have its neighbors. */
static void want_split(relief_tile_tree *tree, relief_tree_tile *tile, float urgency)
{
    if (!tile || tile->wanted_in == tree->round)
        return;
    tile->wanted_in = tree->round;
    tree->wanted_count += 4;
    int east = tile->node.column & 1 ? 1 : -1;
    int north = tile->node.row & 1 ? 1 : -1;
    for (int k = 0; tile->parent && k < 4; k++)
        want_split(tree, relief_tile_neighbor(tree, tile->parent, k % 2 * east, k / 2 * north),
                   urgency);
    if (!relief_tile_is_split(tile) && !tile->stuck && has_neighbors(tree, tile))
        tree->requests[tree->request_count++] =
            (relief_split){.tree = tree, .node = tile->node, .urgency = urgency};
}

static void visit(relief_tile_tree *tree, relief_tree_tile *tile)
{
    float urgency = tile->node.level > tree->finest ? tree->kind->urgency(tree->context, tile) : 0;
    if (!(urgency > 1))
        return;
    want_split(tree, tile, urgency);
    for (int k = 0; k < 4; k++)
        if (tile->children[k])
            visit(tree, tile->children[k]);
}

bool relief_tile_tree_plan(relief_tile_tree *tree, relief_error *error)
{
    tree->request_count = 0;
    if (!relief_job_reserve(tree->job, &tree->requests, &tree->request_capacity, tree->tiles.count,
                            sizeof *tree->requests, error))
        return false;
    tree->round++;
    tree->wanted_count = 1;
    visit(tree, tree->root);
    return true;
}

/* Whether any of the tile's children, or of their neighbors, is split. */
static bool is_leaned_on(const relief_tile_tree *tree, const relief_tree_tile *tile)
{
    for (int north = -1; north <= 2; north++) {
        for (int east = -1; east <= 2; east++) {
            const relief_tree_tile *near =
                relief_tile_neighbor(tree, tile->children[0], east, north);
            if (near && relief_tile_is_split(near))
                return true;
        }
    }
    return false;
}

static void merge(relief_tile_tree *tree, relief_tree_tile *tile)
{
    tree->kind->merge(tree->context, tile);
    for (int k = 0; k < 4; k++) {
        if (tile->children[k])
            relief_tile_map_remove(&tree->tiles, tile->children[k]->node);
        relief_free(tile->children[k]);
        tile->children[k] = NULL;
    }
}

static int prune(relief_tile_tree *tree, relief_tree_tile *tile, uint32_t rounds, int most)
{
    if (!tile || !relief_tile_is_split(tile))
        return 0;
    int count = 0;
    for (int k = 0; k < 4 && tile->node.level > 1; k++)
        count += prune(tree, tile->children[k], rounds, most - count);
    if (count == most || tree->round - tile->wanted_in < rounds || is_leaned_on(tree, tile))
        return count;
    merge(tree, tile);
    return count + 1;
}

int relief_tile_tree_prune(relief_tile_tree *tree, uint32_t rounds, int most)
{
    /* One pass may free what leaned on a tile that it has passed. */
    int count = 0;
    for (int merged = 1; merged > 0 && count < most; count += merged)
        merged = prune(tree, tree->root, rounds, most - count);
    return count;
}

void relief_split_allocate(relief_split *split)
{
    relief_subgrid on_map = relief_tile_tree_level(split->tree, split->node.level - 1);
    for (int k = 0; k < 4; k++) {
        relief_node child = relief_node_child(split->node, k);
        if (!relief_subgrid_has(on_map, child.column, child.row))
            continue;
        split->children[k] = allocate_tile(split->tree, child, NULL);
        if (!split->children[k])
            split->status = RELIEF_ERROR_MEMORY;
    }
}

void relief_split_read(relief_split *split)
{
    const relief_tile_tree *tree = split->tree;
    for (int k = 0; k < 4 && split->status == RELIEF_OK; k++)
        if (split->children[k] && !tree->kind->read(tree->context, split->children[k]))
            split->status = RELIEF_ERROR_DATA;
}

void relief_split_drop(relief_split *split)
{
    for (int k = 0; k < 4; k++) {
        relief_free(split->children[k]);
        split->children[k] = NULL;
    }
}

bool relief_split_attach(relief_split *split, relief_error *error)
{
    relief_tile_tree *tree = split->tree;
    relief_tree_tile *tile = relief_tile_map_find(&tree->tiles, split->node);
    bool has_room = split->status == RELIEF_ERROR_MEMORY
                        ? relief_fail_memory(error)
                        : relief_tile_map_reserve(&tree->tiles, 4, tree->job, error);
    bool fits = has_room && tile && !relief_tile_is_split(tile) && has_neighbors(tree, tile);
    if (fits)
        tile->stuck = split->status != RELIEF_OK;
    if (!fits || tile->stuck || !split->children[0]) {
        relief_split_drop(split);
        return has_room;
    }
    for (int k = 0; k < 4; k++) {
        relief_tree_tile *child = split->children[k];
        tile->children[k] = child;
        split->children[k] = NULL;
        if (child) {
            child->parent = tile;
            relief_tile_map_add(&tree->tiles, child->node, child);
        }
    }
    tree->kind->split(tree->context, tile);
    return true;
}
