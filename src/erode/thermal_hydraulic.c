/* Each tile is copied out with a margin and taken through several iterations while it is in the
 * cache. The margin repeats the neighbors' work exactly, so there are no seams. */
#include "erode/thermal_hydraulic.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "erode/window.h"

#include <string.h>

enum {
    ITERATIONS_A_PASS = 8,
    MARGIN = 2 * ITERATIONS_A_PASS,
    TILE_WIDTH = RELIEF_EROSION_TILE_STRIDE - 2 * MARGIN,
    TILE_HEIGHT = 128,
    /* A row more at each end, for the kernel's reads to the west and east. */
    TILE_FLOATS = RELIEF_EROSION_TILE_STRIDE * (TILE_HEIGHT + 2 * MARGIN + 2)
};

enum { GROUND, WATER, LAYERS };

typedef struct pass {
    const relief_erosion_rule *rule;
    const relief_job *job;
    relief_field from[LAYERS];
    float *to[LAYERS];
    int layers, iterations, columns;
    bool first, last;
    float *tiles; /* `layers` for each worker. */
} pass;

static void read_tile(const pass *run, relief_erosion_window window, float *const tile[LAYERS])
{
    bool wrap = run->rule->wrap;
    /* Water must be able to leave the map; ground must not. */
    relief_beyond edge = run->layers > WATER ? RELIEF_BEYOND_SLOPE : RELIEF_BEYOND_MIRROR;
    relief_erosion_window_read(&run->from[GROUND], window, wrap ? RELIEF_BEYOND_WRAP : edge,
                               tile[GROUND]);
    if (run->layers > WATER && run->first)
        memset(tile[WATER], 0, (size_t)window.height * RELIEF_EROSION_TILE_STRIDE * sizeof(float));
    else if (run->layers > WATER)
        relief_erosion_window_read(&run->from[WATER], window,
                                   wrap ? RELIEF_BEYOND_WRAP : RELIEF_BEYOND_LEVEL, tile[WATER]);
}

static void erode_tile(void *context, int item, int worker)
{
    const pass *run = context;
    const relief_field *field = &run->from[GROUND];
    int x = item % run->columns * TILE_WIDTH;
    int y = item / run->columns * TILE_HEIGHT;
    int width = relief_mini(field->width - x, TILE_WIDTH);
    int height = relief_mini(field->height - y, TILE_HEIGHT);
    int reach = 2 * run->iterations;
    float *own =
        run->tiles + (size_t)worker * run->layers * TILE_FLOATS + RELIEF_EROSION_TILE_STRIDE;
    float *const tile[LAYERS] = {own, own + (size_t)(run->layers - 1) * TILE_FLOATS};
    relief_erosion_window window = {x - MARGIN, y - reach, width + 2 * MARGIN, height + 2 * reach,
                                    RELIEF_EROSION_TILE_STRIDE};
    read_tile(run, window, tile);

    relief_erosion_tile work = {tile[GROUND],
                                tile[WATER],
                                (window.width + MARGIN - 1) / MARGIN * MARGIN,
                                {(float)field->cell_x, (float)field->cell_y}};
    void (*iterate)(const relief_erosion_rule *, const relief_erosion_tile *, int, int) =
        RELIEF_PICK_KERNEL(run->job, relief_thermal_hydraulic_iterate);
    for (int spoiled = 2; spoiled <= reach; spoiled += 2)
        iterate(run->rule, &work, spoiled, window.height - spoiled);

    for (int row = 0; row < height; row++) {
        size_t from = (size_t)(row + reach) * RELIEF_EROSION_TILE_STRIDE + MARGIN;
        size_t to = (size_t)(y + row) * (size_t)field->width + (size_t)x;
        for (int layer = 0; layer < run->layers && row + 2 < height; layer++)
            relief_prefetch(run->to[layer] + to + 2 * (size_t)field->width, width);
        if (run->layers > WATER && run->last) /* What water is left dries, and drops its load. */
            for (size_t k = from; k < from + (size_t)width; k++)
                tile[GROUND][k] -= tile[WATER][k] * (1 - RELIEF_SOLUBILITY);
        else if (run->layers > WATER)
            memcpy(run->to[WATER] + to, tile[WATER] + from, (size_t)width * sizeof(float));
        memcpy(run->to[GROUND] + to, tile[GROUND] + from, (size_t)width * sizeof(float));
    }
}

bool relief_thermal_hydraulic_run(relief_field *field, const relief_erosion_rule *rule,
                                  float *spare, const char *stage, const relief_job *job,
                                  relief_error *error)
{
    size_t samples = relief_field_samples(field);
    bool wet = rule->kind == RELIEF_RULE_HYDRAULIC;
    pass run = {.rule = rule,
                .job = job,
                .from = {*field, *field},
                .to = {spare},
                .layers = wet ? LAYERS : 1,
                .columns = (field->width + TILE_WIDTH - 1) / TILE_WIDTH};
    int tiles = run.columns * ((field->height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    size_t workers = (size_t)relief_mini(relief_job_threads(job), tiles);
    run.tiles =
        relief_job_allocate_zeroed(job, workers * run.layers, TILE_FLOATS * sizeof(float), error);
    float *water =
        wet && run.tiles ? relief_job_allocate(job, samples, 2 * sizeof(float), error) : NULL;
    bool going = run.tiles && (water || !wet);
    run.from[WATER].heights = water;
    run.to[WATER] = water ? water + samples : NULL;

    for (int done = 0; going && done < rule->iterations; done += run.iterations) {
        run.iterations = relief_mini(rule->iterations - done, ITERATIONS_A_PASS);
        run.first = done == 0;
        run.last = done + run.iterations == rule->iterations;
        relief_parallel_for(job, tiles, erode_tile, &run);
        for (int layer = 0; layer < run.layers; layer++) {
            float *written = run.to[layer];
            run.to[layer] = run.from[layer].heights;
            run.from[layer].heights = written;
        }
        double share = (double)(done + run.iterations) / rule->iterations;
        going = !stage || relief_job_progress(job, stage, share, error);
    }
    if (going && run.from[GROUND].heights == spare)
        memcpy(field->heights, spare, samples * sizeof *spare);
    relief_free(water);
    relief_free(run.tiles);
    return going;
}
