#include "shading/texture_store.h"

#include "base/memory.h"
#include "base/pinned.h"

#include <string.h>

/* Of the budget. The rest is for a view's copy. */
#define STORE_SHARE 0.2

/* The least store has room for all that the loader has in hand, twice over. */
enum { LEAST_TILES = 8 * RELIEF_LOADER_SLOTS };

enum { SIDE = TEXTURE_TILE_SIDE, STEP = TEXTURE_TILE_STEP };

relief_tile_runs relief_texture_runs(relief_mipmap_edge edge, int64_t first, int64_t last, int side)
{
    int64_t period = edge == EDGE_MIRROR ? 2 * side : side;
    int64_t end = side - 1;
    if (edge == EDGE_CLAMP) {
        first = first < 0 ? 0 : first > end ? end : first;
        last = last < 0 ? 0 : last > end ? end : last;
    } else if (last - first >= side) {
        first = 0;
        last = end;
    } else {
        int64_t length = last - first;
        first = (first % period + period) % period;
        last = first + length;
    }
    int from = (int)first;
    int to = (int)last;
    if (edge == EDGE_REPEAT && to >= side)
        return (relief_tile_runs){2, {from / STEP, 0}, {(side - 1) / STEP, (to - side) / STEP}};
    if (edge == EDGE_MIRROR) {
        int ends[2] = {relief_mirror_index(from, side), relief_mirror_index(to, side)};
        bool turns_at_end = from < side && to >= side;
        from = to >= period ? 0 : relief_mini(ends[0], ends[1]);
        to = turns_at_end ? side - 1 : relief_maxi(ends[0], ends[1]);
    }
    return (relief_tile_runs){1, {from / STEP}, {to / STEP}};
}

/* Fills a tile from its own level, or from one that is so many coarser. */
static bool read_level(const relief_texture_source *source, relief_texture_tile *tile, int coarser,
                       relief_error *error)
{
    relief_node node = tile->tree.node;
    int columns[SIDE];
    int rows[SIDE];
    int width = relief_level_side(source->width, node.level);
    int height = relief_level_side(source->height, node.level);
    for (int k = 0; k < SIDE; k++) {
        columns[k] = relief_clampi(node.column * STEP - 1 + k, 0, width - 1) >> coarser;
        rows[k] = relief_clampi(node.row * STEP - 1 + k, 0, height - 1) >> coarser;
    }
    relief_rect rect = {columns[0], rows[0], columns[SIDE - 1] - columns[0] + 1,
                        rows[SIDE - 1] - rows[0] + 1};
    uint8_t *read = (uint8_t *)tile->pixels;
    if (!source->read(source->context, node.level + coarser, rect, read, error))
        return false;
    /* From the last, as no pixel moves toward the first. */
    for (int j = SIDE - 1; j >= 0 && rect.width * rect.height < SIDE * SIDE; j--) {
        const uint8_t *row = read + 4 * (size_t)(rows[j] - rect.row) * (size_t)rect.width;
        for (int i = SIDE - 1; i >= 0; i--)
            memmove(tile->pixels[j][i], row + 4 * (size_t)(columns[i] - rect.column), 4);
    }
    return true;
}

/* For when the source gives no level at all. */
static void enlarge_overview(const relief_streamed_texture *texture, relief_texture_tile *tile)
{
    relief_node node = tile->tree.node;
    int shift = texture->top - node.level;
    memset(tile->pixels, 0, sizeof tile->pixels);
    for (int j = 0; shift > 0 && j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            int a = relief_mini(((node.column * STEP - 1 + i) >> shift) + 1, SIDE - 1);
            int b = relief_mini(((node.row * STEP - 1 + j) >> shift) + 1, SIDE - 1);
            memcpy(tile->pixels[j][i], texture->overview->pixels[b][a], 4);
        }
    }
}

/* False if memory ran out, which may pass. Damage does not, so coarser pixels stand in for good. */
static bool read_tile(void *context, relief_tree_tile *start)
{
    relief_streamed_texture *texture = context;
    relief_texture_tile *tile = (relief_texture_tile *)start;
    for (int coarser = 0; start->node.level + coarser < texture->level_count; coarser++) {
        relief_error error;
        relief_fail(&error, RELIEF_ERROR_DATA, "the texture's source has failed");
        if (read_level(&texture->source, tile, coarser, &error))
            return true;
        if (error.status == RELIEF_ERROR_MEMORY)
            return false;
        pthread_mutex_lock(&texture->lock);
        if (texture->fault.status == RELIEF_OK)
            texture->fault = error;
        pthread_mutex_unlock(&texture->lock);
    }
    enlarge_overview(texture, tile);
    return true;
}

/* The next four are called with the store locked. */

static void leave_queue(relief_streamed_texture *texture, const relief_texture_tile *tile)
{
    *(tile->older ? &tile->older->newer : &texture->oldest) = tile->newer;
    *(tile->newer ? &tile->newer->older : &texture->newest) = tile->older;
}

static void join_queue(relief_streamed_texture *texture, relief_texture_tile *tile)
{
    tile->older = texture->newest;
    tile->newer = NULL;
    *(texture->newest ? &texture->newest->newer : &texture->oldest) = tile;
    texture->newest = tile;
}

/* It becomes the newest. */
static relief_texture_tile *find(relief_streamed_texture *texture, relief_node node)
{
    relief_texture_tile *tile = relief_tile_map_find(&texture->tiles, node);
    if (tile && tile->holders == 0) {
        leave_queue(texture, tile);
        join_queue(texture, tile);
    }
    return tile;
}

/* Takes over the tile, also on failure. */
static bool add(relief_streamed_texture *texture, relief_texture_tile *tile)
{
    while (texture->oldest && texture->tiles.count >= texture->most_tiles) {
        relief_texture_tile *oldest = texture->oldest;
        leave_queue(texture, oldest);
        relief_tile_map_remove(&texture->tiles, oldest->tree.node);
        relief_free(oldest);
    }
    if (!relief_tile_map_reserve(&texture->tiles, 1, &texture->job, NULL)) {
        relief_free(tile);
        return false;
    }
    tile->holders = 0;
    relief_tile_map_add(&texture->tiles, tile->tree.node, tile);
    join_queue(texture, tile);
    return true;
}

static relief_texture_tile *add_empty(relief_streamed_texture *texture, relief_node node)
{
    relief_texture_tile *tile = relief_job_allocate(&texture->job, 1, sizeof *tile, NULL);
    if (!tile)
        return NULL;
    tile->tree = (relief_tree_tile){.node = node};
    tile->state = TILE_EMPTY;
    return add(texture, tile) ? tile : NULL;
}

/* Returns whether the tile, which is held, is ready. The store is locked, but for the reading. */
static bool await(relief_streamed_texture *texture, relief_texture_tile *tile)
{
    while (tile->state == TILE_READING)
        pthread_cond_wait(&texture->read, &texture->lock);
    if (tile->state == TILE_READY)
        return true;
    tile->state = TILE_READING;
    pthread_mutex_unlock(&texture->lock);
    bool ready = read_tile(texture, &tile->tree);
    pthread_mutex_lock(&texture->lock);
    tile->state = ready ? TILE_READY : TILE_EMPTY;
    pthread_cond_broadcast(&texture->read);
    return ready;
}

const relief_texture_tile *relief_texture_hold(relief_streamed_texture *texture, relief_node node)
{
    pthread_mutex_lock(&texture->lock);
    relief_texture_tile *tile = relief_tile_map_find(&texture->tiles, node);
    if (!tile)
        tile = add_empty(texture, node);
    if (tile && tile->holders++ == 0)
        leave_queue(texture, tile);
    bool ready = tile && await(texture, tile);
    pthread_mutex_unlock(&texture->lock);
    if (tile && !ready)
        relief_texture_let_go(texture, tile);
    return ready ? tile : NULL;
}

void relief_texture_let_go(relief_streamed_texture *texture, const relief_texture_tile *tile)
{
    relief_texture_tile *own = (relief_texture_tile *)tile;
    pthread_mutex_lock(&texture->lock);
    if (--own->holders == 0)
        join_queue(texture, own);
    pthread_mutex_unlock(&texture->lock);
}

static bool take_split(relief_streamed_texture *texture, relief_split *split)
{
    bool done = split->status == RELIEF_OK;
    for (int k = 0; done && k < 4; k++) {
        relief_texture_tile *tile = (relief_texture_tile *)split->children[k];
        relief_texture_tile *known = tile ? find(texture, tile->tree.node) : NULL;
        if (known && known->state == TILE_EMPTY) {
            memcpy(known->pixels, tile->pixels, sizeof known->pixels);
            known->state = TILE_READY;
        } else if (tile && !known) {
            tile->state = TILE_READY;
            split->children[k] = NULL;
            done = add(texture, tile);
        }
    }
    relief_split_drop(split);
    return done;
}

bool relief_texture_collect(relief_streamed_texture *texture, relief_error *error)
{
    bool done = true;
    relief_split split;
    pthread_mutex_lock(&texture->lock);
    while (relief_tile_loader_take(&texture->loader, &split))
        done &= take_split(texture, &split);
    pthread_mutex_unlock(&texture->lock);
    return done || relief_fail_memory(error);
}

bool relief_texture_has(relief_streamed_texture *texture, relief_node node,
                        relief_texture_wishes *wishes)
{
    pthread_mutex_lock(&texture->lock);
    const relief_texture_tile *tile = find(texture, node);
    bool ready = tile && tile->state == TILE_READY;
    pthread_mutex_unlock(&texture->lock);
    if (ready || wishes->count == RELIEF_LOADER_SLOTS)
        return ready;
    /* Its three siblings come with it. */
    relief_node parent = relief_node_parent(node);
    for (size_t k = 0; k < wishes->count; k++)
        if (relief_node_key(wishes->splits[k].node) == relief_node_key(parent))
            return false;
    float urgency = (float)(RELIEF_LOADER_SLOTS - wishes->count);
    wishes->splits[wishes->count++] =
        (relief_split){.tree = &texture->levels, .node = parent, .urgency = urgency};
    return false;
}

bool relief_texture_ask(relief_streamed_texture *texture, relief_texture_wishes *wishes,
                        const relief_job *job, relief_error *error)
{
    relief_tile_tree asking = {.requests = wishes->splits, .request_count = wishes->count};
    pthread_mutex_lock(&texture->lock);
    bool done = wishes->count == 0 ||
                relief_tile_loader_ask(&texture->loader, (relief_tile_tree *const[]){&asking}, 1, 0,
                                       (relief_job_threads(job) + 1) / 2, error);
    bool is_news = texture->fault.status != RELIEF_OK && !texture->noted;
    texture->noted |= is_news;
    pthread_mutex_unlock(&texture->lock);
    if (is_news)
        relief_job_note(job, "%s; the texture there is left coarse", texture->fault.message);
    return done;
}

bool relief_streamed_texture_check(relief_streamed_texture *texture, relief_error *error)
{
    pthread_mutex_lock(&texture->lock);
    bool sound = texture->fault.status == RELIEF_OK;
    if (!sound && error)
        *error = texture->fault;
    pthread_mutex_unlock(&texture->lock);
    return sound;
}

const relief_texture_source *relief_streamed_texture_source(const relief_streamed_texture *texture)
{
    return &texture->source;
}

static bool check_source(const relief_texture_source *source, double megabytes, relief_error *error)
{
    if (!source->read)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "the texture's source has no function to read");
    if (source->width < 1 || source->height < 1 || !(megabytes > 0))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a texture's sides and memory must be above zero");
    return relief_maxi(source->width, source->height) <= RELIEF_MAX_TEXTURE_SIDE ||
           relief_fail(error, RELIEF_ERROR_LIMIT, "%dx%d pixels is past the limit of %d a side",
                       source->width, source->height, RELIEF_MAX_TEXTURE_SIDE);
}

static bool set_up(relief_streamed_texture *texture, double megabytes, relief_error *error)
{
    static const relief_tile_kind kind = {sizeof(relief_texture_tile), .read = read_tile};
    const relief_texture_source *source = &texture->source;
    int longest = relief_maxi(source->width, source->height);
    while (relief_texture_tiles_along(longest, texture->top) > 1)
        texture->top++;
    while (relief_level_side(longest, texture->level_count++) > 1)
        continue;
    double bytes = 1e6 * fmin(fmax(megabytes, RELIEF_LEAST_TEXTURE_MEMORY), 1e6);
    texture->most_tiles = (size_t)fmax(STORE_SHARE * bytes / (double)kind.size, LEAST_TILES);
    texture->view_bytes = (1 - STORE_SHARE) * bytes;
    relief_subgrid cells = {0, 0, relief_texture_tiles_along(source->width, 0) * RELIEF_TILE_CELLS,
                            relief_texture_tiles_along(source->height, 0) * RELIEF_TILE_CELLS};
    texture->levels = (relief_tile_tree){&kind, texture, &texture->job, cells, .top = texture->top};
    for (int level = texture->level_count - 1; level >= texture->top; level--) {
        texture->overview = relief_texture_hold(texture, (relief_node){level, 0, 0});
        if (!texture->overview)
            return relief_fail_memory(error);
    }
    return relief_streamed_texture_check(texture, error);
}

relief_streamed_texture *relief_texture_stream(const relief_texture_source *source,
                                               double megabytes, const relief_job *job,
                                               relief_error *error)
{
    relief_streamed_texture *texture =
        check_source(source, megabytes, error)
            ? relief_job_allocate_zeroed(job, 1, sizeof *texture, error)
            : NULL;
    if (!texture) {
        if (source->close)
            source->close(source->context);
        return NULL;
    }
    relief_job given = relief_job_pin(job);
    texture->source = *source;
    texture->job =
        (relief_job){.threads = 1, .max_isa = given.max_isa, .allocator = given.allocator};
    pthread_mutex_init(&texture->lock, NULL);
    pthread_cond_init(&texture->read, NULL);
    relief_tile_loader_init(&texture->loader);
    if (set_up(texture, megabytes, error))
        return texture;
    relief_streamed_texture_destroy(texture);
    return NULL;
}

void relief_streamed_texture_destroy(relief_streamed_texture *texture)
{
    if (!texture)
        return;
    relief_tile_loader_release(&texture->loader);
    relief_tile_map_release_all(&texture->tiles);
    pthread_cond_destroy(&texture->read);
    pthread_mutex_destroy(&texture->lock);
    if (texture->source.close)
        texture->source.close(texture->source.context);
    relief_free(texture);
}
