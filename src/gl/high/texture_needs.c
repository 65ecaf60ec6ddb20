#include "gl/high/texture_needs.h"

#include "base/memory.h"
#include "shading/ground_painter.h"
#include "terrain/terrain.h"

#include <string.h>

/* Rounding must not take a pixel to a level that was not foreseen. */
#define DEPTH_MARGIN 0.99

typedef struct walk {
    relief_texture_needs *needs;
    const relief_frame *frame;
    const relief_streamed_texture *texture;
    const relief_mipmap *laid;
    double extent[2];        /* The terrain's. */
    double texels_per_depth; /* Of level 0. */
    size_t most;
    bool overflowed;
} walk;

/* A tile of the plane that the copies of the image cover. Those of the first copy are its own. */
typedef struct square {
    int level;
    int64_t column, row;
} square;

static void need(walk *work, relief_node node)
{
    relief_texture_needs *needs = work->needs;
    if (relief_tile_map_find(&needs->listed, node))
        return;
    if (node.level < work->texture->top)
        need(work, relief_node_parent(node));
    work->overflowed |= needs->count == work->most;
    if (work->overflowed)
        return;
    needs->nodes[needs->count++] = node;
    relief_tile_map_add(&needs->listed, node, needs);
}

static relief_tile_runs find_runs(const walk *work, int64_t index, int level, int side)
{
    int64_t step = (int64_t)TEXTURE_TILE_STEP << level;
    relief_tile_runs runs =
        relief_texture_runs(work->laid->edge, index * step, (index + 1) * step - 1, side);
    for (int k = 0; k < runs.count; k++) {
        runs.first[k] >>= level;
        runs.last[k] >>= level;
    }
    return runs;
}

static void need_square(walk *work, square at)
{
    relief_tile_runs x = find_runs(work, at.column, at.level, work->texture->source.width);
    relief_tile_runs y = find_runs(work, at.row, at.level, work->texture->source.height);
    for (int k = 0; k < x.count * y.count; k++)
        for (int row = y.first[k / x.count]; row <= y.last[k / x.count]; row++)
            for (int column = x.first[k % x.count]; column <= x.last[k % x.count]; column++)
                need(work, (relief_node){at.level, column, row});
}

/* Its part of the terrain, which may be empty. */
static relief_box outline_of(const walk *work, square at)
{
    const relief_mipmap *laid = work->laid;
    double width = ldexp(laid->step_x * TEXTURE_TILE_STEP, at.level);
    double height = ldexp(laid->step_y * TEXTURE_TILE_STEP, at.level);
    double west = (double)at.column * width;
    double south = laid->south + (double)at.row * height;
    return (relief_box){
        {west, fmax(south, 0), 0},
        {fmin(west + width, work->extent[0]), fmin(south + height, work->extent[1]), 0}};
}

/* `span` holds its heights, and `planes` are those of the frustum that it may cross. */
static void visit(walk *work, square at, relief_span span, int planes)
{
    relief_box box = outline_of(work, at);
    if (work->overflowed || box.low.x > box.high.x || box.low.y > box.high.y)
        return;
    relief_span depths;
    planes = relief_frame_clip_ground(work->frame, box, span, planes, &depths);
    if (planes == RELIEF_HIDDEN)
        return;
    double texels = depths.low * work->texels_per_depth;
    int finest = texels < 2 ? 0 : ilogb(texels);
    if (finest > at.level || finest >= work->texture->top)
        return;
    if (at.level < work->texture->top)
        need_square(work, at);
    if (finest == at.level)
        return;
    span = relief_pyramid_bounds(relief_terrain_pyramid(work->frame->terrain), box.low.x, box.low.y,
                                 box.high.x, box.high.y);
    for (int k = 0; k < 4; k++)
        visit(work, (square){at.level - 1, 2 * at.column + k % 2, 2 * at.row + k / 2}, span,
              planes);
}

static void list(walk *work)
{
    relief_texture_needs *needs = work->needs;
    const relief_mipmap *laid = work->laid;
    needs->count = needs->listed.count = 0;
    memset(needs->listed.slots, 0, needs->listed.capacity * sizeof *needs->listed.slots);
    work->overflowed = false;
    for (int level = work->texture->top; level < work->texture->level_count; level++)
        need(work, (relief_node){level, 0, 0});

    double per_metre = needs->coarsening / fmax(laid->step_x, laid->step_y);
    needs->texels_per_metre = (float)per_metre;
    work->texels_per_depth = DEPTH_MARGIN * per_metre / work->frame->view->focal;
    /* The first copy lies in the north-west, so the others run south of its row. */
    double texels = fmax(laid->levels[0].width, laid->levels[0].height) *
                    fmax(work->frame->look->texture_repeat, 1);
    int level = relief_maxi((int)ceil(log2(texels / TEXTURE_TILE_STEP)), 0);
    relief_span span = relief_pyramid_span(relief_terrain_pyramid(work->frame->terrain));
    for (int row = -1; row <= 0; row++)
        visit(work, (square){level, 0, row}, span, RELIEF_ALL_PLANES);
}

static int compare_nodes(const void *first, const void *second)
{
    const uint64_t keys[2] = {relief_node_key(*(const relief_node *)first),
                              relief_node_key(*(const relief_node *)second)};
    return (keys[0] < keys[1]) - (keys[0] > keys[1]);
}

bool relief_texture_needs_find(relief_texture_needs *needs, const relief_frame *frame, size_t most,
                               relief_error *error)
{
    const relief_field *field = relief_terrain_field(frame->terrain);
    walk work = {needs,
                 frame,
                 frame->look->streamed_texture,
                 &relief_terrain_painter(frame->terrain)->streamed_drape,
                 {relief_field_extent_x(field), relief_field_extent_y(field)},
                 .most = most};
    needs->listed.count = 0;
    if (!relief_job_reserve(frame->job, &needs->nodes, &needs->capacity, most, sizeof *needs->nodes,
                            error) ||
        !relief_tile_map_reserve(&needs->listed, most, frame->job, error))
        return false;
    for (needs->coarsening = 1;; needs->coarsening *= 1.2F) {
        list(&work);
        if (!work.overflowed)
            break;
    }
    qsort(needs->nodes, needs->count, sizeof *needs->nodes, compare_nodes);
    return true;
}

void relief_texture_needs_release(relief_texture_needs *needs)
{
    relief_free(needs->nodes);
    relief_tile_map_release(&needs->listed);
}
