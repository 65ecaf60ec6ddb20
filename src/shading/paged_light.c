/* Keeping the tiles' light up to date, a level at a time from the top. */
#include "shading/paged.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "shading/ground_painter.h"

#include <string.h>

typedef struct lighting {
    const relief_painter *painter;
    relief_light_tile **tiles;
    const relief_job *job;
} lighting;

static void light_tile(void *context, int item, int worker)
{
    (void)worker;
    const lighting *work = context;
    relief_light_tile *tile = work->tiles[item];
    relief_tile_light light;
    RELIEF_PICK_KERNEL(work->job, relief_light_tile_find)(work->painter, tile, &light);
    const relief_tile_light *old = &tile->light;
    tile->looks_anew =
        tile->lit && (memcmp(light.open, old->open, sizeof light.open) != 0 ||
                      memcmp(light.clearance, old->clearance, sizeof light.clearance) != 0);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any change of bits will do. */
    tile->casts_anew = tile->lit && memcmp(&light, old, sizeof light) != 0;
    tile->light = light;
    tile->lit = true;
    tile->stale = false;
}

/* Those that read the tile's light: its children, and the ring around them. */
static void mark_below(const relief_tile_tree *tree, const relief_tree_tile *tile)
{
    relief_node first = relief_node_child(tile->node, 0);
    for (int row = first.row - 1; row <= first.row + 2; row++) {
        for (int column = first.column - 1; column <= first.column + 2; column++) {
            relief_light_tile *below =
                relief_tile_map_find(&tree->tiles, (relief_node){first.level, column, row});
            if (below)
                below->stale = true;
        }
    }
}

/* Lists every tile after those of the level above. */
static void list_tiles(const relief_tile_tree *tree, relief_light_tile **tiles)
{
    size_t count = 1;
    tiles[0] = (relief_light_tile *)tree->root;
    for (size_t k = 0; k < count; k++)
        for (int quarter = 0; quarter < 4; quarter++)
            if (tiles[k]->tree.children[quarter])
                tiles[count++] = (relief_light_tile *)tiles[k]->tree.children[quarter];
}

/* It reorders `tiles`, which are all those of one level. */
static void light_level(const relief_painter *painter, relief_light_tile **tiles, size_t count,
                        bool all, const relief_job *job)
{
    enum { FEW = 8 }; /* They are done sooner than threads can be woken. */
    relief_paged *paged = painter->paged;
    int stale = 0;
    for (size_t k = 0; k < count; k++) {
        tiles[k]->lit &= !all;
        if (all || tiles[k]->stale)
            tiles[stale++] = tiles[k];
    }
    lighting work = {painter, tiles, job};
    relief_parallel_for(stale > FEW ? job : paged->tree.job, stale, light_tile, &work);
    for (int k = 0; k < stale; k++) {
        if (tiles[k]->casts_anew && tiles[k]->tree.node.level > 0)
            mark_below(&paged->tree, &tiles[k]->tree);
        if (tiles[k]->looks_anew)
            paged->tell(paged->tree.context, &tiles[k]->tree);
    }
}

bool relief_paged_light(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_paged *paged = painter->paged;
    relief_sun sun = relief_sun_of(&painter->look);
    const relief_light_tile *root = (const relief_light_tile *)paged->tree.root;
    bool all = !painter->lit || !relief_same_sun(sun, paged->sun) ||
               paged->sky_widening != painter->sky_widening;
    if (!root || (!all && !paged->has_stale_tiles && root->lit && painter->sky.level_count))
        return true;
    size_t count = paged->tree.tiles.count;
    relief_light_tile **tiles =
        (relief_light_tile **)relief_job_allocate(job, count, sizeof(void *), error);
    if (!tiles)
        return false;
    relief_gate_await_readers(&painter->gate);
    relief_paged_lay(painter, PLANE_SHADOWS, &painter->shadows);
    relief_paged_lay(painter, PLANE_SKY, &painter->sky);
    painter->shadow_state.sun = paged->sun = sun;
    paged->sky_widening = painter->sky_widening;
    painter->light = relief_look_light(&painter->look);
    painter->lit = true;

    list_tiles(&paged->tree, tiles);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tiles[end]->tree.node.level == tiles[first]->tree.node.level)
            end++;
        light_level(painter, tiles + first, end - first, all, job);
    }
    relief_free((void *)tiles);
    paged->has_stale_tiles = false;
    if (all)
        paged->tell(paged->tree.context, NULL);
    return true;
}
