/* The map is cut into tiles of four colors. Drops from tiles of one color cannot meet, so those
 * tiles run side by side with the same result as in turn. The rain comes in many light rounds, so
 * that the order of the colors leaves no seams. */
#include "erode/droplets.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"
#include "erode/window.h"

enum {
    LEAST_TILE = 96, /* Samples: over two margins. The widest is under twice this. */
    WINDOW_FLOATS = RELIEF_DROPLET_STRIDE * RELIEF_DROPLET_STRIDE,
    SAMPLES_PER_DROP = 8 /* In a round. */
};
_Static_assert(LEAST_TILE >= 2 * RELIEF_DROPLET_MARGIN, "tiles of a color must not meet");
_Static_assert(2 * (LEAST_TILE + RELIEF_DROPLET_MARGIN) <= RELIEF_DROPLET_STRIDE,
               "a tile must fit");

typedef struct rainfall {
    relief_field *field;
    const relief_droplets *rule;
    const relief_job *job;
    int columns, rows;
    int color;
    uint64_t drops; /* In this round. */
    uint32_t seed;
    float *windows; /* Two for each worker. */
} rainfall;

static int count_tiles(int side, bool wrap)
{
    int count = relief_maxi(side / LEAST_TILE, 1);
    return wrap && count > 1 ? count & ~1 : count;
}

/* Of the tiles along one side, those whose index is even or odd. */
static int count_of_parity(int tiles, int parity)
{
    return (tiles + 1 - parity) / 2;
}

static void add_change(const rainfall *rain, relief_erosion_window window, const float *before,
                       const float *after)
{
    const relief_field *field = rain->field;
    bool wrap = rain->rule->wrap;
    for (int row = 0; row < window.height; row++) {
        int y = relief_wrap_index(window.y + row, field->height);
        for (int k = 0, count = 0; k < window.width; k += count) {
            int x = relief_wrap_index(window.x + k, field->width);
            count = relief_mini(window.width - k, field->width - x);
            if (!wrap && (y != window.y + row || x != window.x + k))
                continue;
            float *heights = relief_field_row(field, y) + x;
            int from = row * window.stride + k;
#pragma omp simd
            for (int i = 0; i < count; i++)
                heights[i] += after[from + i] - before[from + i];
        }
    }
}

static void rain_on_tile(void *context, int item, int worker)
{
    const rainfall *rain = context;
    const relief_field *field = rain->field;
    int across = count_of_parity(rain->columns, rain->color % 2);
    int column = item % across * 2 + rain->color % 2;
    int row = item / across * 2 + rain->color / 2;
    int x = field->width * column / rain->columns;
    int y = field->height * row / rain->rows;
    int width = field->width * (column + 1) / rain->columns - x;
    int height = field->height * (row + 1) / rain->rows - y;

    /* The tile's drops are those of its stretch of the map's area, so the total is exact. */
    uint64_t samples = relief_field_samples(field);
    uint64_t start = (uint64_t)y * (uint64_t)field->width + (uint64_t)x * (uint64_t)height;
    uint64_t end = start + (uint64_t)width * (uint64_t)height;
    relief_droplet_batch batch = {
        (int)(rain->drops * end / samples - rain->drops * start / samples),
        width,
        height,
        {(float)field->cell_x, (float)field->cell_y},
        rain->rule->sea,
        relief_hash_point((uint32_t)column, (uint32_t)row, rain->seed)};
    if (batch.count == 0)
        return;
    enum { MARGIN = RELIEF_DROPLET_MARGIN };
    relief_erosion_window window = {x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN,
                                    RELIEF_DROPLET_STRIDE};
    float *before = rain->windows + (size_t)worker * 2 * WINDOW_FLOATS;
    float *after = before + WINDOW_FLOATS;
    relief_beyond beyond = rain->rule->wrap ? RELIEF_BEYOND_WRAP : RELIEF_BEYOND_LEVEL;
    relief_erosion_window_read(field, window, beyond, before);
    relief_erosion_window_read(field, window, beyond, after);
    RELIEF_PICK_KERNEL(rain->job, relief_droplet_batch_fall)(&batch, after);
    add_change(rain, window, before, after);
}

bool relief_droplets_run(relief_field *field, const relief_droplets *rule, const char *stage,
                         const relief_job *job, relief_error *error)
{
    rainfall rain = {.field = field,
                     .rule = rule,
                     .job = job,
                     .columns = count_tiles(field->width, rule->wrap),
                     .rows = count_tiles(field->height, rule->wrap)};
    int workers = relief_mini(relief_job_threads(job), rain.columns * rain.rows);
    rain.windows =
        relief_job_allocate(job, (size_t)workers * 2, WINDOW_FLOATS * sizeof(float), error);
    uint64_t count = (uint64_t)rule->count;
    uint64_t rounds = count / (relief_field_samples(field) / SAMPLES_PER_DROP + 1) + 1;
    uint64_t random = rule->seed;
    bool going = rain.windows;
    for (uint64_t turn = 0; going && turn < 4 * rounds; turn++) {
        uint64_t round = turn / 4;
        rain.drops = count * (round + 1) / rounds - count * round / rounds;
        rain.color = (int)((turn ^ round) % 4);
        rain.seed = (uint32_t)relief_random_next(&random);
        int tiles = count_of_parity(rain.columns, rain.color % 2) *
                    count_of_parity(rain.rows, rain.color / 2);
        relief_parallel_for(job, tiles, rain_on_tile, &rain);
        going = relief_job_progress(job, stage, (double)(turn + 1) / (double)(4 * rounds), error);
    }
    relief_free(rain.windows);
    return going;
}
