#include "shading/patterns.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"

#include <string.h>

enum { MOST_STREWS = 5, LARGEST_SIDE = 512 };

/* Sides differ, so that patterns which lie over each other do not repeat together. None has
 * features near its own size, by which the eye would know one copy from the next. */
static const struct recipe {
    int side;
    relief_strew strews[MOST_STREWS];
} recipes[PATTERN_COUNT] = {
    [PATTERN_CLOUDS] = {512,
                        {{SHAPE_PUFF, {24, 44}, 0.8F, 3, 1},
                         {SHAPE_PUFF, {12, 22}, 0.8F, 3, 0.85F},
                         {SHAPE_PUFF, {6, 11}, 0.8F, 3, 0.7F},
                         {SHAPE_PUFF, {2.5F, 5.5F}, 0.9F, 2, 0.6F}}},
    [PATTERN_BLADES] = {384,
                        {{SHAPE_BLADE, {4, 11}, 0.15F, 2.2F, 1},
                         {SHAPE_PUFF, {6, 16}, 0.8F, 2, 0.4F}}},
    [PATTERN_TUFTS] = {512,
                       {{SHAPE_PUFF, {1.5F, 3}, 0.9F, 1.2F, 0.9F},
                        {SHAPE_DOME, {3, 9}, 0.8F, 0.6F, 0.8F},
                        {SHAPE_PUFF, {10, 28}, 0.8F, 2, 0.6F}}},
    [PATTERN_STONES] = {448,
                        {{SHAPE_DOME, {4, 13}, 0.7F, 0.16F, 0.8F},
                         {SHAPE_DOME, {1.6F, 4.5F}, 0.8F, 0.7F, 0.6F},
                         {SHAPE_PUFF, {8, 24}, 0.8F, 2, 0.5F}}},
    [PATTERN_CRAGS] = {448,
                       {{SHAPE_SHARD, {20, 44}, 0.65F, 4, 1},
                        {SHAPE_SHARD, {8, 18}, 0.6F, 3.5F, 0.45F},
                        {SHAPE_SHARD, {3, 7}, 0.7F, 2, 0.25F},
                        {SHAPE_PUFF, {1.2F, 2.2F}, 1, 0.7F, 0.2F}}},
    [PATTERN_CROWNS] = {320, {{SHAPE_DOME, {3, 7.5F}, 0.9F, 2, 1}}},
    [PATTERN_RIPPLES] = {320,
                         {{SHAPE_WAVE, {14, 30}, 0.7F, 3, 1},
                          {SHAPE_WAVE, {6, 12}, 0.7F, 2, 0.55F}}},
};

enum {
    CANVAS_FLOATS = (LARGEST_SIDE + 2 * CANVAS_MARGIN) * (LARGEST_SIDE + 2 * CANVAS_MARGIN),
    SCRATCH_FLOATS = CANVAS_FLOATS + LARGEST_SIDE * LARGEST_SIDE
};

typedef struct making {
    relief_mipmap *patterns;
    float *scratch;
    const relief_job *job;
} making;

static void make_pattern(void *context, int item, int worker)
{
    const making *work = context;
    const struct recipe *recipe = &recipes[item];
    float *canvas = work->scratch + (size_t)worker * SCRATCH_FLOATS;
    float *sum = canvas + CANVAS_FLOATS;
    memset(sum, 0, (size_t)recipe->side * (size_t)recipe->side * sizeof *sum);
    for (int k = 0; k < MOST_STREWS && recipe->strews[k].weight > 0; k++)
        RELIEF_PICK_KERNEL(work->job, relief_strew_add)
    (&recipe->strews[k], (uint32_t)(item * MOST_STREWS + k), recipe->side, canvas, sum);
    RELIEF_PICK_KERNEL(work->job, relief_pattern_finish)
    (sum, recipe->side, work->patterns[item].levels[0].values);
}

bool relief_patterns_create(relief_mipmap *patterns, const relief_job *job, relief_error *error)
{
    for (int k = 0; k < PATTERN_COUNT; k++) {
        patterns[k] =
            (relief_mipmap){.edge = EDGE_REPEAT, .filter = FILTER_CUBIC, .step_x = 1, .step_y = 1};
        if (!relief_mipmap_allocate(&patterns[k], recipes[k].side, recipes[k].side, job, error))
            return false;
    }
    relief_job pinned = relief_job_pin(job);
    size_t workers = (size_t)relief_mini(pinned.threads, PATTERN_COUNT);
    making work = {patterns,
                   relief_job_allocate(job, workers * SCRATCH_FLOATS, sizeof(float), error), job};
    if (!work.scratch)
        return false;
    relief_parallel_for(&pinned, PATTERN_COUNT, make_pattern, &work);
    relief_free(work.scratch);
    for (int k = 0; k < PATTERN_COUNT; k++)
        relief_mipmap_reduce(&patterns[k], job);
    return true;
}
