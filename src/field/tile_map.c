/* Linear probing, at most a third full. */
#include "field/tile_map.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 64, SLOTS_A_VALUE = 3 };

static void put(relief_tile_map *map, relief_tile_slot slot)
{
    size_t at = relief_tile_map_home(map, slot.key);
    while (map->slots[at].value)
        at = (at + 1) & (map->capacity - 1);
    map->slots[at] = slot;
}

bool relief_tile_map_reserve(relief_tile_map *map, size_t more, const relief_job *job,
                             relief_error *error)
{
    relief_tile_map grown = {NULL, map->capacity ? map->capacity : FIRST_CAPACITY, map->count};
    while (grown.capacity < SLOTS_A_VALUE * (map->count + more))
        grown.capacity *= 2;
    if (grown.capacity == map->capacity)
        return true;
    grown.slots = relief_job_allocate_zeroed(job, grown.capacity, sizeof *grown.slots, error);
    if (!grown.slots)
        return false;
    for (size_t k = 0; k < map->capacity; k++)
        if (map->slots[k].value)
            put(&grown, map->slots[k]);
    relief_free(map->slots);
    *map = grown;
    return true;
}

void relief_tile_map_add(relief_tile_map *map, relief_node node, void *value)
{
    put(map, (relief_tile_slot){relief_node_key(node), value});
    map->count++;
}

void relief_tile_map_remove(relief_tile_map *map, relief_node node)
{
    size_t last = map->capacity - 1;
    uint64_t key = relief_node_key(node);
    size_t at = relief_tile_map_home(map, key);
    while (map->slots[at].key != key)
        at = (at + 1) & last;
    map->slots[at].value = NULL;
    map->count--;
    /* Those that probed past it must be found without it. */
    for (at = (at + 1) & last; map->slots[at].value; at = (at + 1) & last) {
        relief_tile_slot moved = map->slots[at];
        map->slots[at].value = NULL;
        put(map, moved);
    }
}

void relief_tile_map_release(relief_tile_map *map)
{
    relief_free(map->slots);
    *map = (relief_tile_map){0};
}

void relief_tile_map_release_all(relief_tile_map *map)
{
    for (size_t k = 0; k < map->capacity; k++)
        relief_free(map->slots[k].value);
    relief_tile_map_release(map);
}
