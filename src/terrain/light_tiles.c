/* A window's tree of light: which tiles it wants, and what the painter needs of the source. */
#include "terrain/window.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, BLOCKS = RELIEF_TILE_BLOCKS, MARGIN = RELIEF_LIGHT_MARGIN };

void relief_light_read_means(relief_window *window, relief_node node, relief_light_means means)
{
    float points[RELIEF_LIGHT_POINTS][RELIEF_LIGHT_POINTS];
    int west = node.column * CELLS - MARGIN;
    int south = node.row * CELLS - MARGIN;
    relief_window_read(
        window, node.level,
        (relief_subgrid){west, south, west + RELIEF_LIGHT_POINTS, south + RELIEF_LIGHT_POINTS},
        (float *)points);
    RELIEF_PICK_KERNEL(&window->job, relief_light_find_means)(points, node.level, means);
}

void relief_light_read_span(relief_window *window, relief_tree_tile *start)
{
    relief_light_tile *tile = (relief_light_tile *)start;
    relief_span spans[BLOCKS][BLOCKS];
    float errors[BLOCKS][BLOCKS];
    relief_window_read_bounds(window, tile->tree.node, spans, errors);
    tile->span = (relief_span){INFINITY, -INFINITY};
    for (int k = 0; k < BLOCKS * BLOCKS; k++)
        tile->span = relief_span_join(tile->span, spans[k / BLOCKS][k % BLOCKS]);
}

/* What the source fails to give is filled as any void is. */
static bool read_tile(void *context, relief_tree_tile *start)
{
    relief_light_tile *tile = (relief_light_tile *)start;
    relief_light_read_means(context, start->node, tile->means);
    relief_light_read_span(context, start);
    tile->lit = false;
    tile->stale = true;
    return true;
}

static float find_urgency(void *context, const relief_tree_tile *start)
{
    const relief_window *window = context;
    const relief_sight *sight = window->sight;
    const relief_field *field = window->terrain->field;
    relief_span span = ((const relief_light_tile *)start)->span;
    if (!sight->shaded)
        return 0;
    float depth = relief_window_depth(window, relief_node_samples(start->node), span);
    float cell = (float)ldexp(sqrt(field->cell_x * field->cell_y), start->node.level);
    return cell / (window->light_cell * depth);
}

static void after_split(void *context, relief_tree_tile *tile)
{
    relief_window *window = context;
    window->paged.has_stale_tiles = true;
    relief_window_tell(window, RELIEF_CHANGE_LIGHT, tile->node, 0, tile->node.level - 1);
}

static void before_merge(void *context, relief_tree_tile *tile)
{
    relief_window *window = context;
    relief_terrain_before_write(window->terrain);
    relief_window_tell(window, RELIEF_CHANGE_LIGHT, tile->node, 0, tile->node.level - 1);
}

const relief_tile_kind relief_light_kind = {sizeof(relief_light_tile), read_tile, find_urgency,
                                            after_split, before_merge};

void relief_light_refresh(relief_window *window, relief_tree_tile *tile)
{
    relief_light_tile *light = (relief_light_tile *)tile;
    relief_light_means means;
    relief_light_read_means(window, tile->node, means);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any change of bits will do. */
    if (memcmp(means, light->means, sizeof means) == 0)
        return;
    memcpy(light->means, means, sizeof means);
    light->stale = window->paged.has_stale_tiles = true;
}

/* Finer levels read a tile's light only where it has no children. */
static void tell_of_new_light(void *context, const relief_tree_tile *tile)
{
    relief_window *window = context;
    if (!tile)
        relief_window_tell(window, RELIEF_CHANGE_LIGHT, window->paged.tree.root->node, 0,
                           RELIEF_PYRAMID_LEVELS);
    else
        relief_window_tell(window, RELIEF_CHANGE_LIGHT, tile->node,
                           relief_tile_is_split(tile) ? tile->node.level : 0, tile->node.level);
}

static bool read_site(void *context, relief_rect samples, float *heights)
{
    const relief_window *window = context;
    const relief_store *store = &window->streamed->streaming->store;
    if (!store->source.read(store->source.context, 0, samples, heights, &(relief_error){0}))
        return false;
    relief_field site = {samples.width, samples.height, 1, 1, .heights = heights};
    relief_field_scale(&site, store->scale, 0, &window->job);
    return true;
}

void relief_light_connect(relief_window *window)
{
    relief_paged *paged = &window->paged;
    paged->streamed = window->streamed->field;
    paged->fitted = &window->streamed->painting.span;
    paged->read_site = read_site;
    paged->tell = tell_of_new_light;
}
