#include "terrain/store.h"

#include "base/memory.h"
#include "terrain/source_tiles.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, BLOCKS = RELIEF_TILE_BLOCKS };
enum { FEWEST_TILES = 128, MOST_FAULTS = 64 };

/* A read of the source, which other threads that want the same wait for. */
typedef struct relief_load {
    uint64_t key;
    struct relief_load *next;
} relief_load;

void relief_store_init(relief_store *store, const relief_terrain_source *source, int top,
                       double bytes, const relief_job *job)
{
    *store = (relief_store){
        .source = *source,
        .job = *job,
        .samples = relief_source_samples(source),
        .top = top,
        .capacity = (size_t)fmin(fmax(bytes / sizeof(relief_stored_tile), FEWEST_TILES), 1e9),
        .scale = 1};
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->loaded, NULL);
}

void relief_store_release(relief_store *store)
{
    relief_tile_map_release_all(&store->tiles);
    relief_lines_release(&store->faults);
    pthread_cond_destroy(&store->loaded);
    pthread_mutex_destroy(&store->lock);
}

relief_subgrid relief_store_tiles(const relief_store *store, int level)
{
    return relief_source_tiles(&store->source, level);
}

static void unlist(relief_store *store, relief_stored_tile *stored)
{
    if (stored->newer)
        stored->newer->older = stored->older;
    else
        store->newest = stored->older;
    if (stored->older)
        stored->older->newer = stored->newer;
    else
        store->oldest = stored->newer;
    store->listed--;
}

static void list_as_newest(relief_store *store, relief_stored_tile *stored)
{
    stored->newer = NULL;
    stored->older = store->newest;
    if (store->newest)
        store->newest->newer = stored;
    else
        store->oldest = stored;
    store->newest = stored;
    store->listed++;
}

void relief_store_keep(relief_store *store, relief_stored_tile *stored)
{
    if (!stored->edited)
        unlist(store, stored);
    stored->edited = true;
}

static void add_fault(relief_store *store, const relief_error *error)
{
    store->first_fault = store->first_fault ? store->first_fault : error->status;
    for (size_t k = 0; k < store->faults.count; k++)
        if (strcmp(store->faults.items[k], error->message) == 0)
            return;
    if (store->faults.count < MOST_FAULTS &&
        !relief_lines_add(&store->faults, NULL, "%s", error->message))
        store->starvings++;
}

bool relief_store_next_fault(relief_store *store, size_t *seen, relief_error *error)
{
    pthread_mutex_lock(&store->lock);
    *seen = *seen > store->earlier_faults ? *seen : store->earlier_faults;
    size_t index = *seen - store->earlier_faults;
    bool found = index < store->faults.count;
    if (found)
        relief_fail(error, store->first_fault, "%s", store->faults.items[index]);
    *seen += found;
    pthread_mutex_unlock(&store->lock);
    return found;
}

static void drop_tiles(relief_store *store, bool edited)
{
    for (size_t k = 0; k < store->tiles.capacity;) {
        relief_stored_tile *stored = store->tiles.slots[k].value;
        if (!stored || !(edited ? stored->edited : stored->failed)) {
            k++;
            continue;
        }
        if (!stored->edited)
            unlist(store, stored);
        relief_tile_map_remove(&store->tiles, stored->node); /* Another may take its slot. */
        relief_free(stored);
    }
}

bool relief_store_retry(relief_store *store)
{
    pthread_mutex_lock(&store->lock);
    bool had_failed = store->faults.count > 0 || store->starvings > store->earlier_starvings;
    drop_tiles(store, false);
    store->earlier_faults += store->faults.count;
    store->earlier_starvings = store->starvings;
    store->first_fault = RELIEF_OK;
    relief_lines_release(&store->faults);
    pthread_mutex_unlock(&store->lock);
    return had_failed;
}

void relief_store_revert(relief_store *store)
{
    pthread_mutex_lock(&store->lock);
    drop_tiles(store, true);
    pthread_mutex_unlock(&store->lock);
}

/* Room for a tile that is not there, in place of the oldest if the store is full. */
static relief_stored_tile *add_tile(relief_store *store, relief_node node, relief_error *error)
{
    relief_stored_tile *stored = NULL;
    if (store->listed >= store->capacity) {
        stored = store->oldest;
        unlist(store, stored);
        relief_tile_map_remove(&store->tiles, stored->node);
    } else if (relief_tile_map_reserve(&store->tiles, 1, &store->job, error)) {
        stored = relief_job_allocate(&store->job, 1, sizeof *stored, error);
    }
    if (!stored)
        return NULL;
    stored->node = node;
    stored->edited = stored->failed = false;
    relief_tile_map_add(&store->tiles, node, stored);
    list_as_newest(store, stored);
    return stored;
}

/* Called without the lock. */
static bool take_tile(void *context, relief_node node, const relief_terrain_tile *tile,
                      relief_error *error)
{
    relief_store *store = context;
    pthread_mutex_lock(&store->lock);
    relief_stored_tile *stored = relief_tile_map_find(&store->tiles, node);
    if (!stored) {
        stored = add_tile(store, node, error);
        if (stored) {
            stored->tile = *tile;
            relief_tile_scale(&stored->tile, store->scale);
        }
    }
    pthread_mutex_unlock(&store->lock);
    return stored;
}

static bool is_loading(const relief_store *store, uint64_t key)
{
    for (const relief_load *load = store->loads; load; load = load->next)
        if (load->key == key)
            return true;
    return false;
}

static void end_load(relief_store *store, const relief_load *load)
{
    relief_load **link = &store->loads;
    while (*link != load)
        link = &(*link)->next;
    *link = load->next;
    pthread_cond_broadcast(&store->loaded);
}

/* A tile that the source fails to give is kept as voids, so that it is not asked again and again.
 * Returns false if memory ran out. */
static bool load_tile(relief_store *store, relief_node node, uint64_t key)
{
    relief_load load = {key, store->loads};
    store->loads = &load;
    pthread_mutex_unlock(&store->lock);
    relief_error error = {RELIEF_ERROR_DATA, "the terrain's source failed"};
    bool done = relief_source_load(&store->source, node, take_tile, store, &store->job, &error);
    pthread_mutex_lock(&store->lock);
    end_load(store, &load);
    if (done || relief_tile_map_find(&store->tiles, node))
        return true;
    relief_stored_tile *stored =
        error.status == RELIEF_ERROR_MEMORY ? NULL : add_tile(store, node, NULL);
    if (!stored) {
        store->starvings++;
        return false;
    }
    add_fault(store, &error);
    stored->failed = true;
    for (int b = 0; b <= CELLS; b++)
        for (int a = 0; a <= CELLS; a++)
            stored->tile.heights[b][a] = NAN;
    relief_terrain_tile_measure(&stored->tile, &store->job);
    return true;
}

relief_stored_tile *relief_store_fetch(relief_store *store, relief_node node)
{
    relief_stored_tile *stored = NULL;
    while (!(stored = relief_tile_map_find(&store->tiles, node))) {
        uint64_t key = relief_node_key(relief_source_unit(&store->source, node));
        if (is_loading(store, key))
            pthread_cond_wait(&store->loaded, &store->lock);
        else if (!load_tile(store, node, key))
            return NULL;
    }
    if (!stored->edited && stored != store->newest) {
        unlist(store, stored);
        list_as_newest(store, stored);
    }
    return stored;
}

/* The points from `first` up to `end` that one tile gives, and that tile's first. */
typedef struct run {
    int tile, first, end, origin;
} run;

/* Of the points up to `end`, along an axis whose tiles are from `least` to `most`. A tile that can
 * end the run with its far border does, which spares loading the next. */
static run next_run(int first, int end, int least, int most)
{
    int tile = relief_clampi(first >> RELIEF_TILE_SHIFT, least, most);
    int origin = tile * CELLS;
    bool last = tile == most || end <= origin + CELLS + 1;
    return (run){tile, first, last ? end : origin + CELLS, origin};
}

static void copy_row(const float *from, run across, float *to)
{
    int first = across.first - across.origin;
    int count = across.end - across.first;
    if (first >= 0 && first + count <= CELLS + 1) {
        memcpy(to, from + first, (size_t)count * sizeof *to);
        return;
    }
    for (int k = 0; k < count; k++)
        to[k] = from[relief_clampi(first + k, 0, CELLS)];
}

bool relief_store_read(relief_store *store, int level, relief_subgrid points, float *heights)
{
    relief_subgrid tiles = relief_store_tiles(store, level);
    ptrdiff_t stride = points.east - points.west;
    bool whole = true;
    pthread_mutex_lock(&store->lock);
    for (run up = {.end = points.south}; up.end < points.north;) {
        up = next_run(up.end, points.north, tiles.south, tiles.north - 1);
        for (run across = {.end = points.west}; across.end < points.east;) {
            across = next_run(across.end, points.east, tiles.west, tiles.east - 1);
            const relief_stored_tile *stored =
                relief_store_fetch(store, (relief_node){level, across.tile, up.tile});
            whole &= stored && !stored->failed;
            for (int b = up.first; b < up.end; b++) {
                float *to = heights + (b - points.south) * stride + (across.first - points.west);
                if (stored)
                    copy_row(stored->tile.heights[relief_clampi(b - up.origin, 0, CELLS)], across,
                             to);
                for (int k = 0; !stored && k < across.end - across.first; k++)
                    to[k] = NAN;
            }
        }
    }
    pthread_mutex_unlock(&store->lock);
    return whole;
}

bool relief_store_read_bounds(relief_store *store, int level, relief_subgrid blocks,
                              relief_span *spans, float *errors)
{
    relief_subgrid tiles = relief_store_tiles(store, level);
    bool whole = true;
    pthread_mutex_lock(&store->lock);
    for (int y = blocks.south; y < blocks.north; y++) {
        for (int x = blocks.west; x < blocks.east; x++, spans++, errors++) {
            relief_node node = {level, x >> RELIEF_BLOCK_SHIFT, y >> RELIEF_BLOCK_SHIFT};
            bool on_map = relief_subgrid_has(tiles, node.column, node.row);
            const relief_stored_tile *stored = on_map ? relief_store_fetch(store, node) : NULL;
            whole &= !on_map || (stored && !stored->failed);
            int b = y & (BLOCKS - 1);
            int a = x & (BLOCKS - 1);
            *spans = stored ? stored->tile.spans[b][a] : (relief_span){INFINITY, -INFINITY};
            *errors = stored ? stored->tile.errors[b][a] : 0;
        }
    }
    pthread_mutex_unlock(&store->lock);
    return whole;
}
