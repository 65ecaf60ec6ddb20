/* The layers' weights at a point, from a few patches that are weighed as a splat map's are. */
#include "base/memory.h"
#include "shading/ground_painter.h"
#include "terrain/probe.h"
#include "terrain/terrain.h"

#include <relief/vec3.h>

#include <string.h>

/* Patches share a row of samples with their neighbors, so that each cell is in one. */
enum { KEPT_PATCHES = 32, PATCH_CELLS = PATCH_INNER - 1 };

typedef struct weighed_patch {
    int column, row;   /* Of its first sample. */
    uint64_t last_use; /* 0 if it holds nothing. */
    uint8_t weights[PATCH_INNER][RELIEF_MAX_LAYERS][PATCH_INNER];
} weighed_patch;

typedef struct relief_layer_cache {
    relief_canvas canvas;
    weighed_patch patches[KEPT_PATCHES];
    uint64_t uses, changes_seen;
    uint32_t revision;
    double water;
} relief_layer_cache;

static void drop_patches(relief_layer_cache *cache, const relief_painter *painter, relief_rect rect)
{
    const relief_field *field = painter->field;
    double reach = relief_painter_reach(painter, fmax(field->cell_x, field->cell_y));
    double columns = reach / field->cell_x;
    double rows = reach / field->cell_y;
    for (weighed_patch *at = cache->patches; at < cache->patches + KEPT_PATCHES; at++)
        if (at->column <= rect.column + rect.width + columns &&
            at->column + PATCH_INNER + columns >= rect.column &&
            at->row <= rect.row + rect.height + rows && at->row + PATCH_INNER + rows >= rect.row)
            at->last_use = 0;
}

static void drop_stale_patches(relief_layer_cache *cache, const relief_terrain *terrain)
{
    const relief_painter *painter = terrain->painting.painter;
    if (cache->revision != painter->revision ||
        !relief_same_water(cache->water, painter->look.water))
        drop_patches(cache, painter,
                     (relief_rect){0, 0, painter->field->width, painter->field->height});
    cache->revision = painter->revision;
    cache->water = painter->look.water;
    relief_change change;
    while (relief_terrain_next_change(terrain, &cache->changes_seen, &change))
        drop_patches(cache, painter, change.rect);
}

static void weigh(weighed_patch *out, const relief_painting *painting, relief_canvas *canvas)
{
    const relief_painter *painter = painting->painter;
    const relief_field *field = painter->field;
    relief_patch patch = {(out->column - 1) * field->cell_x, (out->row - 1) * field->cell_y,
                          field->cell_x, field->cell_y};
    RELIEF_PICK_KERNEL(&painting->job, relief_canvas_lay)(painter, &patch, canvas);
    RELIEF_PICK_KERNEL(&painting->job, relief_canvas_cover)(painter, canvas);
    for (int j = 0; j < PATCH_INNER; j++)
        RELIEF_PICK_KERNEL(&painting->job, relief_canvas_weigh)
    (painter, canvas, j, out->weights[j]);
}

static const weighed_patch *find_patch(relief_painting *painting, int column, int row)
{
    relief_layer_cache *cache = painting->layer_cache;
    weighed_patch *oldest = cache->patches;
    for (weighed_patch *at = cache->patches; at < cache->patches + KEPT_PATCHES; at++) {
        if (at->last_use && at->column == column && at->row == row) {
            at->last_use = ++cache->uses;
            return at;
        }
        oldest = at->last_use < oldest->last_use ? at : oldest;
    }
    oldest->column = column;
    oldest->row = row;
    oldest->last_use = ++cache->uses;
    weigh(oldest, painting, &cache->canvas);
    return oldest;
}

static void find_weights(relief_painting *painting, double x, double y, relief_layer_weights *out)
{
    const relief_field *field = painting->painter->field;
    const relief_rules *rules = &painting->painter->rules;
    double u = relief_clamp(x / field->cell_x, 0, field->width - 1);
    double v = relief_clamp(y / field->cell_y, 0, field->height - 1);
    int i = (int)u % PATCH_CELLS;
    int j = (int)v % PATCH_CELLS;
    float across = (float)(u - floor(u));
    float up = (float)(v - floor(v));
    const weighed_patch *patch = find_patch(painting, (int)u - i, (int)v - j);
    *out = (relief_layer_weights){.count = rules->layer_count};
    memcpy(out->names, rules->names, sizeof out->names);
    for (int k = 0; k < out->count; k++) {
        const uint8_t *south = &patch->weights[j][k][i];
        const uint8_t *north = &patch->weights[j + 1][k][i];
        float bytes = relief_mixf(relief_mixf(south[0], south[1], across),
                                  relief_mixf(north[0], north[1], across), up);
        out->weights[k] = bytes / 255;
        if (out->weights[k] > out->weights[out->strongest])
            out->strongest = k;
    }
}

bool relief_terrain_layers(relief_terrain *terrain, double x, double y,
                           relief_layer_weights *layers, relief_error *error)
{
    if (isnan(x) || isnan(y))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a point's x or y is not a number");
    relief_gate *gate = &terrain->painting.painter->gate;
    relief_gate_lock(gate);
    relief_vec3 point = {x, y, 0};
    relief_terrain *probed = relief_terrain_probe(terrain, &point, error);
    relief_painting *painting = probed ? &probed->painting : NULL;
    if (painting && !painting->layer_cache)
        painting->layer_cache =
            relief_job_allocate_zeroed(&painting->job, 1, sizeof *painting->layer_cache, error);
    bool ready = painting && painting->layer_cache;
    if (ready) {
        drop_stale_patches(painting->layer_cache, probed);
        find_weights(painting, point.x, point.y, layers);
    }
    relief_gate_unlock(gate);
    return ready;
}
