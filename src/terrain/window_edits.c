/* How a window follows the streamed terrain's edits and paint. */
#include "shading/ground_painter.h"
#include "terrain/window.h"

/* An edit's samples among the window's. */
static relief_subgrid edited_samples(const relief_window *window, relief_rect rect)
{
    relief_subgrid samples = relief_subgrid_of(rect);
    relief_subgrid own = relief_window_samples(window);
    samples = relief_subgrid_meet(samples, own);
    if (relief_subgrid_is_empty(samples))
        return (relief_subgrid){0};
    return (relief_subgrid){samples.west - own.west, samples.south - own.south,
                            samples.east - own.west, samples.north - own.south};
}

/* Whether a tile of either kind, or one under it, reads any of the samples. */
static bool reads(relief_node node, int margin, relief_subgrid samples)
{
    relief_subgrid own = relief_node_samples(node);
    int reach = margin << node.level;
    return samples.west <= own.east + reach && samples.east > own.west - reach &&
           samples.south <= own.north + reach && samples.north > own.south - reach;
}

/* Whether any of the samples is a point of that level. Past the map, points stand for its border.
 */
static bool has_point(const relief_window *window, int level, relief_subgrid samples)
{
    relief_subgrid all = window->pager.samples;
    bool column = (samples.east - 1) >> level << level >= samples.west || samples.east == all.east;
    bool row = (samples.north - 1) >> level << level >= samples.south || samples.north == all.north;
    return column && row;
}

static void refresh(relief_window *window, relief_tree_tile *tile, bool is_light,
                    relief_subgrid samples)
{
    if (!tile || !reads(tile->node, is_light ? RELIEF_LIGHT_MARGIN : 0, samples))
        return;
    if (is_light && has_point(window, tile->node.level, samples))
        relief_light_refresh(window, tile);
    if (reads(tile->node, 0, samples))
        (is_light ? relief_light_read_span : relief_detail_refresh)(window, tile);
    for (int k = 0; k < 4; k++)
        refresh(window, tile->children[k], is_light, samples);
}

static bool is_whole(const relief_terrain *terrain, relief_rect rect)
{
    return rect.width == terrain->field->width && rect.height == terrain->field->height;
}

/* Copies the blocks that have any of the streamed terrain's samples in `box`. */
static bool copy_paint(relief_window *window, relief_subgrid box, relief_error *error)
{
    const relief_paint *paint = &window->streamed->painting.painter->paint;
    box = relief_subgrid_meet(box, relief_window_samples(window));
    for (int channel = 0; channel < PAINT_CHANNELS; channel++) {
        const relief_tile_map *blocks = relief_paint_blocks(paint, channel);
        for (size_t k = 0; blocks && k < blocks->capacity; k++) {
            const uint8_t *bytes = blocks->slots[k].value;
            relief_node block = relief_node_of_key(blocks->slots[k].key);
            if (!bytes ||
                relief_subgrid_is_empty(relief_subgrid_meet(relief_block_samples(block), box)))
                continue;
            block.column -= window->origin[0] / BLOCK_SIDE;
            block.row -= window->origin[1] / BLOCK_SIDE;
            if (!relief_painter_put_block(window->terrain->painting.painter, channel, block, bytes,
                                          &window->job, error))
                return false;
        }
    }
    return true;
}

static bool follow_change(relief_window *window, relief_change change, relief_error *error)
{
    relief_subgrid samples = edited_samples(window, change.rect);
    if (is_whole(window->streamed, change.rect)) {
        relief_window_start_afresh(window);
        relief_painter_reset(window->terrain->painting.painter);
        return true;
    }
    if (relief_subgrid_is_empty(samples))
        return true;
    relief_terrain_before_write(window->terrain);
    relief_terrain_add_change(window->terrain,
                              (relief_change){relief_rect_of(samples), .heights = change.heights});
    if (!change.heights)
        return !window->has_paint || copy_paint(window, relief_subgrid_of(change.rect), error);
    refresh(window, window->detail.root, false, samples);
    refresh(window, window->paged.tree.root, true, samples);
    return true;
}

bool relief_window_catch_up(relief_window *window, relief_error *error)
{
    relief_terrain *streamed = window->streamed;
    relief_change change;
    while (relief_terrain_next_change(streamed, &window->seen_changes, &change)) {
        if (!follow_change(window, change, error)) {
            relief_window_start_afresh(window);
            return false;
        }
    }
    window->pager.span = window->shown.pager.span = streamed->streaming->pager.span;
    window->terrain->footing = streamed->footing;
    window->terrain->painting.span = streamed->painting.span;
    if (!window->has_paint) {
        relief_paint_release(&window->terrain->painting.painter->paint);
        window->has_paint = copy_paint(window, relief_window_samples(window), error);
    }
    return window->has_paint;
}

bool relief_window_is_outdated(const relief_window *window, const relief_split *split)
{
    uint64_t seen = split->stamp;
    relief_change change;
    while (relief_terrain_next_change(window->streamed, &seen, &change))
        if (is_whole(window->streamed, change.rect) ||
            (change.heights &&
             reads(split->node, RELIEF_LIGHT_MARGIN, edited_samples(window, change.rect))))
            return true;
    return false;
}
