/* A streamed terrain's probe is a window with no trees, which reads a tile when it is asked for. */
#include "terrain/probe.h"

#include "base/memory.h"
#include "shading/ground_painter.h"
#include "terrain/window.h"

#include <relief/vec3.h>

enum { KEPT_TILES = 4 }; /* A patch meets no more on one level. */

struct relief_probe {
    relief_window *window;
    relief_light_tile tiles[KEPT_TILES];
    int read_count;
};

static const relief_light_tile *fetch_tile(void *context, relief_node node)
{
    relief_window *window = context;
    relief_probe *probe = window->probe;
    if (node.level > window->paged.tree.top)
        node = (relief_node){.level = window->paged.tree.top};
    for (int k = 0; k < relief_mini(probe->read_count, KEPT_TILES); k++)
        if (relief_node_key(probe->tiles[k].tree.node) == relief_node_key(node))
            return &probe->tiles[k];
    relief_light_tile *tile = &probe->tiles[probe->read_count++ % KEPT_TILES];
    tile->tree.node = node;
    relief_light_read_means(window, node, tile->means);
    return tile;
}

static relief_probe *create_probe(relief_terrain *terrain, relief_error *error)
{
    relief_probe *probe =
        relief_job_allocate_zeroed(&terrain->painting.job, 1, sizeof *probe, error);
    if (probe)
        probe->window = relief_window_create(terrain, probe, error);
    if (!probe || !probe->window) {
        relief_free(probe);
        return NULL;
    }
    probe->window->paged.fetch = fetch_tile;
    return probe;
}

void relief_probe_destroy(relief_probe *probe)
{
    if (probe)
        relief_window_destroy(probe->window);
    relief_free(probe);
}

relief_terrain *relief_terrain_probe(relief_terrain *terrain, relief_vec3 *point,
                                     relief_error *error)
{
    relief_look look = terrain->painting.look;
    relief_streaming *streaming = terrain->streaming;
    if (streaming) {
        if (!streaming->probe)
            streaming->probe = create_probe(terrain, error);
        if (!streaming->probe)
            return NULL;
        relief_window *window = streaming->probe->window;
        *point = relief_vec3_sub(*point, relief_window_follow(window, *point));
        streaming->probe->read_count = 0;
        if (!relief_window_catch_up(window, error))
            return NULL;
        terrain = window->terrain;
        look.texture = NULL;
    }
    relief_painting *painting = &terrain->painting;
    return relief_painter_set_look(painting->painter, &look, &painting->job, error) ? terrain
                                                                                    : NULL;
}
