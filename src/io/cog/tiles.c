/* Compressing all levels in one pass over the source. The full size's tiles are dealt out in the
 * order of a quadtree. Each leaves its average in a quarter of the tile above, and the worker that
 * completes that tile goes on with it, so only a few are ever held, however large the terrain. */
#include "io/cog/cog.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/source.h"
#include "io/cog/rows.h"
#include "io/output/scratch.h"

#include <endian.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <zstd.h>

enum { SIDE = RELIEF_COG_SIDE, HALF = SIDE / 2, SAMPLES = SIDE * SIDE };

/* Of Zstandard. On real heights, levels 1 and 2 can be over a tenth larger than GDAL's 9. */
enum { LEVEL = 3 };

typedef struct worker {
    ZSTD_CCtx *zstd;
    float heights[SAMPLES];
    uint8_t stored[SAMPLES * sizeof(float)];
    uint8_t packed[RELIEF_COG_LEADER + ZSTD_COMPRESSBOUND(SAMPLES * sizeof(float)) +
                   RELIEF_COG_TRAILER];
} worker;

/* An overview's tile while its quarters arrive. */
typedef struct gathering {
    float *heights;
    atomic_int arrived;
} gathering;

typedef struct compression {
    relief_cog *cog;
    const relief_terrain_source *source;
    const relief_job *job;
    worker *workers;
    gathering *gatherings; /* For each tile past those of the full size. */
    pthread_mutex_t lock;  /* Over their `heights`. */
    int spill;
    _Atomic uint64_t spilled;
    atomic_bool needs_floats;
} compression;

/* Counted from the north-west. */
typedef struct tile_place {
    int level, column, row;
} tile_place;

typedef struct tile_heights {
    const float *north;
    ptrdiff_t pitch; /* To the next row southward. */
    int width, height;
} tile_heights;

static int index_of(const relief_cog *cog, tile_place at)
{
    const relief_cog_level *level = &cog->levels[at.level];
    return level->first + at.row * level->across + at.column;
}

/* The tiles of a level `below` that lie under a tile. */
static int count_under(const relief_cog_level *level, tile_place at, int below)
{
    return relief_clampi(level->across - (at.column << below), 0, 1 << below) *
           relief_clampi(level->down - (at.row << below), 0, 1 << below);
}

static tile_place find_in_quadtree(const relief_cog *cog, int item)
{
    tile_place at = {0};
    for (int below = RELIEF_COG_MOST_LEVELS - 1; below >= 0; below--) {
        tile_place corner = {0, 2 * at.column, 2 * at.row};
        for (int child = 0; child < 4; child++) {
            at = (tile_place){0, corner.column + child % 2, corner.row + child / 2};
            int count = count_under(cog->levels, at, below);
            if (item < count)
                break;
            item -= count;
        }
    }
    return at;
}

static tile_heights size_tile(const relief_cog *cog, tile_place at)
{
    const relief_cog_level *level = &cog->levels[at.level];
    return (tile_heights){.width = relief_mini(SIDE, level->width - at.column * SIDE),
                          .height = relief_mini(SIDE, level->height - at.row * SIDE)};
}

static bool read_tile(const compression *all, worker *own, tile_place at, tile_heights *tile,
                      relief_error *error)
{
    const relief_terrain_source *source = all->source;
    *tile = size_tile(all->cog, at);
    int top = source->height - 1 - at.row * SIDE;
    relief_rect rect = {at.column * SIDE, top + 1 - tile->height, tile->width, tile->height};
    const relief_field *field = relief_terrain_source_field(source);
    tile->pitch = field ? -field->width : -rect.width;
    tile->north = field ? relief_field_row(field, top) + rect.column
                        : own->heights + (size_t)(rect.height - 1) * (size_t)rect.width;
    return field || source->read(source->context, 0, rect, own->heights, error);
}

/* Returns the bytes that it stored. An overview's integers may be rounded. */
static size_t predict(compression *all, worker *own, tile_heights tile, bool is_overview)
{
    size_t stride = SIDE * (all->cog->integers ? sizeof(int16_t) : sizeof(float));
    bool exact = true;
    for (int j = 0; j < tile.height; j++) {
        const float *row = tile.north + j * tile.pitch;
        uint8_t *stored = own->stored + (size_t)j * stride;
        if (all->cog->integers)
            exact &=
                RELIEF_PICK_KERNEL(all->job, relief_cog_predict_integers)(row, tile.width, stored);
        else
            RELIEF_PICK_KERNEL(all->job, relief_cog_predict_floats)(row, tile.width, stored);
    }
    if (!exact && !is_overview)
        all->needs_floats = true;
    memset(own->stored + (size_t)tile.height * stride, 0, (size_t)(SIDE - tile.height) * stride);
    return SIDE * stride;
}

static bool spill_tile(compression *all, worker *own, tile_place at, tile_heights tile,
                       relief_error *error)
{
    size_t stored = predict(all, own, tile, at.level > 0);
    if (all->needs_floats)
        return true;
    uint8_t *body = own->packed + RELIEF_COG_LEADER;
    size_t size =
        ZSTD_compressCCtx(own->zstd, body, ZSTD_compressBound(stored), own->stored, stored, LEVEL);
    if (ZSTD_isError(size))
        return relief_fail_memory(error);
    memcpy(own->packed, &(uint32_t){htole32((uint32_t)size)}, RELIEF_COG_LEADER);
    memcpy(body + size, body + size - RELIEF_COG_TRAILER, RELIEF_COG_TRAILER);
    relief_cog_tile *kept = &all->cog->tiles[index_of(all->cog, at)];
    kept->size = (uint32_t)(RELIEF_COG_LEADER + size + RELIEF_COG_TRAILER);
    kept->spilled = atomic_fetch_add(&all->spilled, kept->size);
    return relief_write_at(all->spill, own->packed, kept->size, kept->spilled, error);
}

/* NULL if the overview has rounded this tile's few samples away, or there is none. */
static gathering *gathering_at(const compression *all, tile_place at)
{
    const relief_cog *cog = all->cog;
    if (at.level == cog->level_count || at.column == cog->levels[at.level].across ||
        at.row == cog->levels[at.level].down)
        return NULL;
    return &all->gatherings[index_of(cog, at) - cog->levels[1].first];
}

static bool add_quarter(compression *all, gathering *above, tile_place at, tile_heights tile,
                        relief_error *error)
{
    pthread_mutex_lock(&all->lock);
    if (!above->heights)
        above->heights = relief_job_allocate(all->job, SAMPLES, sizeof(float), error);
    float *halved = above->heights;
    pthread_mutex_unlock(&all->lock);
    if (!halved)
        return false;
    halved += at.row % 2 * HALF * SIDE + at.column % 2 * HALF;
    for (int j = 0; j < tile.height; j += 2, halved += SIDE) {
        const float *north = tile.north + j * tile.pitch;
        const float *south = j + 1 < tile.height ? north + tile.pitch : north;
        RELIEF_PICK_KERNEL(all->job, relief_cog_halve)(north, south, tile.width, halved);
    }
    return true;
}

static void release_gathering(gathering *each)
{
    relief_free(each->heights);
    each->heights = NULL;
    each->arrived = 0;
}

static bool compress_tile(void *context, int item, int index, relief_error *error)
{
    compression *all = context;
    worker *own = &all->workers[index];
    if (all->needs_floats)
        return true;
    tile_place at = find_in_quadtree(all->cog, item);
    tile_heights tile;
    if (!read_tile(all, own, at, &tile, error))
        return false;
    for (gathering *held = NULL;;) {
        tile_place up = {at.level + 1, at.column / 2, at.row / 2};
        gathering *above = gathering_at(all, up);
        if (!spill_tile(all, own, at, tile, error) ||
            (above && !add_quarter(all, above, at, tile, error)))
            return false;
        if (held)
            release_gathering(held);
        if (!above || ++above->arrived < count_under(&all->cog->levels[at.level], up, 1))
            return true;
        held = above;
        at = up;
        tile = size_tile(all->cog, at);
        tile.north = held->heights;
        tile.pitch = SIDE;
    }
}

static bool compress_all(compression *all, bool integers, relief_error *error)
{
    relief_cog *cog = all->cog;
    int count = cog->levels->across * cog->levels->down;
    cog->integers = integers;
    all->needs_floats = false;
    all->spilled = 0;
    bool done = relief_parallel_try(all->job, "writing", count, compress_tile, all, error);
    for (int k = 0; k < cog->tile_count - count; k++)
        release_gathering(&all->gatherings[k]);
    return done;
}

bool relief_cog_compress(relief_cog *cog, const relief_terrain_source *source, int spill,
                         const relief_job *job, relief_error *error)
{
    int count = cog->levels->across * cog->levels->down;
    relief_job pinned = relief_job_pin(job);
    pinned.threads = relief_mini(pinned.threads, count);
    compression all = {cog, source, &pinned, .lock = PTHREAD_MUTEX_INITIALIZER, .spill = spill};
    all.workers = relief_job_allocate(job, (size_t)pinned.threads, sizeof *all.workers, error);
    all.gatherings = relief_job_allocate_zeroed(job, (size_t)(cog->tile_count - count) + 1,
                                                sizeof *all.gatherings, error);
    int ready = 0;
    while (all.workers && ready < pinned.threads && (all.workers[ready].zstd = ZSTD_createCCtx()))
        ready++;
    /* Floats show in the first tile as a rule, so trying integers costs less than a survey. */
    bool done = ready == pinned.threads && all.gatherings
                    ? compress_all(&all, true, error) &&
                          (!all.needs_floats || compress_all(&all, false, error))
                    : relief_fail_memory(error);
    for (int k = 0; k < ready; k++)
        ZSTD_freeCCtx(all.workers[k].zstd);
    relief_free(all.workers);
    relief_free(all.gatherings);
    return done;
}
