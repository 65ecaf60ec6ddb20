/* A hash table from a quadtree's nodes to pointers, for trees of which little is in memory. */
#ifndef RELIEF_FIELD_TILE_MAP_H
#define RELIEF_FIELD_TILE_MAP_H

#include <relief/base.h>

/* A tile of a level, counted in that level's tiles from the origin. */
typedef struct relief_node {
    int level, column, row;
} relief_node;

static inline relief_node relief_node_parent(relief_node node)
{
    return (relief_node){node.level + 1, node.column >> 1, node.row >> 1};
}

/* Quarters are south-west, south-east, north-west and north-east. */
static inline relief_node relief_node_child(relief_node node, int quarter)
{
    return (relief_node){node.level - 1, 2 * node.column + quarter % 2, 2 * node.row + quarter / 2};
}

static inline int relief_node_quarter(relief_node node)
{
    return (node.column & 1) + 2 * (node.row & 1);
}

enum { RELIEF_NODE_BITS = 28 }; /* Of a column or a row, which may be negative. */

static inline uint64_t relief_node_key(relief_node node)
{
    uint64_t mask = (1U << RELIEF_NODE_BITS) - 1;
    uint64_t column = (uint32_t)node.column & mask;
    uint64_t row = (uint32_t)node.row & mask;
    return ((uint64_t)node.level << RELIEF_NODE_BITS | column) << RELIEF_NODE_BITS | row;
}

static inline relief_node relief_node_of_key(uint64_t key)
{
    enum { SPAN = 1 << RELIEF_NODE_BITS };
    int column = (int)(key / SPAN % SPAN);
    int row = (int)(key % SPAN);
    return (relief_node){(int)(key / SPAN / SPAN), column < SPAN / 2 ? column : column - SPAN,
                         row < SPAN / 2 ? row : row - SPAN};
}

typedef struct relief_tile_slot {
    uint64_t key;
    void *value; /* NULL in an empty slot. */
} relief_tile_slot;

/* Starts zeroed. It owns its slots, and not their values. */
typedef struct relief_tile_map {
    relief_tile_slot *slots;
    size_t capacity, count; /* The capacity is a power of two. */
} relief_tile_map;

/* Fibonacci hashing, from the product's upper half. */
static inline size_t relief_tile_map_home(const relief_tile_map *map, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 36) & (map->capacity - 1);
}

/* NULL if it is not there. */
static inline void *relief_tile_map_find(const relief_tile_map *map, relief_node node)
{
    if (map->count == 0)
        return NULL;
    uint64_t key = relief_node_key(node);
    size_t at = relief_tile_map_home(map, key);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return map->slots[at].value;
}

RELIEF_BEGIN_API

/* Makes room to add so many. */
bool relief_tile_map_reserve(relief_tile_map *map, size_t more, const relief_job *job,
                             relief_error *error);

/* There must be room for the node, which is not in the map. */
void relief_tile_map_add(relief_tile_map *map, relief_node node, void *value);

/* The node must be in the map. */
void relief_tile_map_remove(relief_tile_map *map, relief_node node);

void relief_tile_map_release(relief_tile_map *map);

/* The same, and frees the values. */
void relief_tile_map_release_all(relief_tile_map *map);

RELIEF_END_API

#endif
