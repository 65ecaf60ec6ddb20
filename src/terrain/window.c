#include "terrain/window.h"

#include "base/memory.h"
#include "shading/ground_painter.h"
#include "terrain/detail_tile.h"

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

relief_window *relief_window_create(relief_terrain *streamed, struct relief_probe *probe,
                                    relief_error *error)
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
    window->probe = probe;
    streamed->streaming->view_count += !probe;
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
    window->streamed->streaming->view_count -= !window->probe;
    relief_free(window);
}

void relief_window_start_afresh(relief_window *window)
{
    relief_tile_loader_drain(&window->loader);
    relief_terrain_before_write(window->terrain);
    relief_tile_tree_clear(&window->detail);
    relief_tile_tree_clear(&window->paged.tree);
    for (int level = 0; level < RELIEF_PYRAMID_LEVELS; level++)
        window->stale[level] = NULL;
    window->has_paint = false;
    relief_terrain_change_all(window->terrain);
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
        relief_window_start_afresh(window);
        window->origin[axis] = origin;
    }
    return (relief_vec3){window->origin[0] * field->cell_x, window->origin[1] * field->cell_y, 0};
}

float relief_window_depth(const relief_window *window, relief_subgrid samples, relief_span span)
{
    if (span.low > span.high)
        return INFINITY;
    const relief_field *field = window->terrain->field;
    const relief_sight *sight = window->sight;
    relief_box box = {{samples.west * field->cell_x, samples.south * field->cell_y, span.low},
                      {relief_mini(samples.east, field->width - 1) * field->cell_x,
                       relief_mini(samples.north, field->height - 1) * field->cell_y,
                       relief_maxf(span.high, sight->water)}};
    return sight->depth(sight->context, box, window->unseen,
                        window->pager.estimated ? RELIEF_UNSEEN_RISE : 0);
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
