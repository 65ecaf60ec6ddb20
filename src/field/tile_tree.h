/* The part of a quadtree of tiles that one view holds.
 *
 * A tile is split into all its children at once, and only while its eight neighbors are there. So
 * whatever lies within a tile's width of any tile is there on the level above. */
#ifndef RELIEF_FIELD_TILE_TREE_H
#define RELIEF_FIELD_TILE_TREE_H

#include "field/pyramid.h"
#include "field/tile_map.h"

/* Every kind of tile starts with this. */
typedef struct relief_tree_tile {
    relief_node node;
    struct relief_tree_tile *parent, *children[4]; /* A child off the map is NULL. */
    uint32_t wanted_in;                            /* The last round that wanted it split. */
    bool stuck;                                    /* Its children could not be read. */
    /* For the kind's own use: what points to it in a list, if it is in one, and the next there. */
    struct relief_tree_tile **link, *next;
} relief_tree_tile;

static inline bool relief_tile_is_split(const relief_tree_tile *tile)
{
    return tile->children[0];
}

typedef struct relief_tile_kind {
    size_t size;
    /* Fills in all that follows a tile's start, from its node. Called on any thread. */
    bool (*read)(void *context, relief_tree_tile *tile);
    /* Over 1 if the tile should be split, and the more so the sooner. */
    float (*urgency)(void *context, const relief_tree_tile *tile);
    /* Told that a tile has just been split, or is about to lose its children. */
    void (*split)(void *context, relief_tree_tile *tile);
    void (*merge)(void *context, relief_tree_tile *tile);
} relief_tile_kind;

typedef struct relief_tile_tree relief_tile_tree;

/* The children of one tile, on their way into the tree. */
typedef struct relief_split {
    relief_tile_tree *tree;
    relief_node node;
    float urgency;
    relief_tree_tile *children[4];
    relief_status status; /* Of reading them. */
    uint64_t stamp;       /* For the tree's owner. */
} relief_split;

/* Set the first five members, and leave the rest zero. */
struct relief_tile_tree {
    const relief_tile_kind *kind;
    void *context;
    const relief_job *job; /* For its allocator. */
    relief_subgrid cells;  /* The map's. */
    int top;

    int finest; /* No round wants tiles below this level. */
    relief_tree_tile *root;
    relief_tile_map tiles;
    uint32_t round;
    size_t wanted_count; /* Of tiles, as far as those that are there tell. */
    /* What this round wants split and can be, in the tree's order. */
    relief_split *requests;
    size_t request_count, request_capacity;
};

static inline relief_subgrid relief_tile_tree_level(const relief_tile_tree *tree, int level)
{
    return relief_subgrid_coarsen(tree->cells, level + RELIEF_TILE_SHIFT);
}

/* The tile at the node, or else its nearest ancestor that is there. */
static inline relief_tree_tile *relief_tile_tree_nearest(const relief_tile_tree *tree,
                                                         relief_node node)
{
    for (; node.level < tree->top; node = relief_node_parent(node)) {
        relief_tree_tile *tile = relief_tile_map_find(&tree->tiles, node);
        if (tile)
            return tile;
    }
    return tree->root;
}

/* The tile that lies so many columns and rows from `tile`; NULL if it is not there. */
static inline relief_tree_tile *relief_tile_neighbor(const relief_tile_tree *tree,
                                                     const relief_tree_tile *tile, int east,
                                                     int north)
{
    relief_node node = tile->node;
    return relief_tile_map_find(&tree->tiles,
                                (relief_node){node.level, node.column + east, node.row + north});
}

/* Reads the root, unless it is there. */
bool relief_tile_tree_plant(relief_tile_tree *tree, relief_error *error);

/* Drops every tile, and tells nobody. */
void relief_tile_tree_clear(relief_tile_tree *tree);
void relief_tile_tree_release(relief_tile_tree *tree);

/* Starts a round: finds the tiles that are wanted, and the requests that lead to the missing. */
bool relief_tile_tree_plan(relief_tile_tree *tree, relief_error *error);

/* Merges up to `most` tiles that no round has wanted split for `rounds`. Returns how many. */
int relief_tile_tree_prune(relief_tile_tree *tree, uint32_t rounds, int most);

/* Makes room for the children, or sets the status. Call it on the tree's own thread: the C heap
 * keeps apart what each thread takes, and would grow by a share of the tree for each. */
void relief_split_allocate(relief_split *split);

/* Then reads them, on any thread, and sets the status. */
void relief_split_read(relief_split *split);

/* Puts them in the tree if they still fit there, or else drops them. */
bool relief_split_attach(relief_split *split, relief_error *error);
void relief_split_drop(relief_split *split);

#endif
