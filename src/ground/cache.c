#include "ground/cache.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"

#include <math.h>
#include <string.h>

_Static_assert((int)RELIEF_TILE_SIDE == (int)PATCH_INNER, "a tile is the inside of a patch");

enum {
    PIXELS_A_SLOT = 560, /* The first atlas has half as much again as a view may need. */
    /* One thread's background job between two frames. */
    TILES_A_FRAME = 48,
    SWEPT_A_FRAME = 2000000
};

static void await_background_job(background_job *work)
{
    if (work->running)
        pthread_join(work->thread, NULL);
    work->running = false;
}

static void store_entry(const relief_ground_frame *frame, int index, uint32_t entry)
{
    frame->store_entry(frame->context, index / PAGES_A_LEVEL, index % RELIEF_PAGE_SIDE,
                       index % PAGES_A_LEVEL / RELIEF_PAGE_SIDE, entry);
}

static bool grow_atlas(relief_tile_cache *cache, const relief_ground_frame *frame,
                       relief_error *error)
{
    for (int k = 0; k < cache->slot_count; k++) {
        relief_page *page = &cache->pages.pages[cache->slots[k].page];
        page->slot = 0;
        page->shown = false;
    }
    double likely = (double)frame->view->width * frame->view->height / PIXELS_A_SLOT;
    int count = (int)fmin(fmax(1.5 * cache->pages.needed_count, likely), frame->most_slots);
    cache->slot_count = cache->next_slot = 0;
    if (!frame->resize(frame->context, count, error))
        return false;
    memset(cache->slots, 0, (size_t)count * sizeof *cache->slots);
    cache->slot_count = count;
    return true;
}

/* Slots are taken in turn, which spares the newest, passing over those in use. */
static void find_slot(relief_tile_cache *cache, int index)
{
    relief_pages *pages = &cache->pages;
    while (!pages->pages[index].slot) {
        int taken = cache->next_slot;
        cache->next_slot = (taken + 1) % cache->slot_count;
        relief_page *holder = &pages->pages[cache->slots[taken].page];
        if (holder->slot == taken + 1 && holder->frame == pages->frame)
            continue;
        if (holder->slot == taken + 1)
            holder->slot = 0;
        cache->slots[taken] = (slot){index, 0, false};
        pages->pages[index].slot = (uint16_t)(taken + 1);
    }
}

static relief_patch patch_of(const relief_pages *pages, int index)
{
    const relief_ground_layout *layout = &pages->layout;
    const relief_page *page = &pages->pages[index];
    double texel = ldexp(layout->texel, index / PAGES_A_LEVEL);
    return (relief_patch){layout->west + ((double)page->x * RELIEF_TILE_STEP - 1.5) * texel,
                          layout->south + ((double)page->y * RELIEF_TILE_STEP - 1.5) * texel, texel,
                          texel};
}

static void paint_tile(void *context, int item, int worker)
{
    relief_tile_cache *cache = context;
    background_job *work = &cache->background;
    relief_patch patch = patch_of(&cache->pages, work->tiles[item]);
    if (!relief_painter_paint(cache->painter, &patch, &work->job, &work->canvases[worker],
                              work->pixels[item]))
        work->starved = true;
}

static void run_background_job(relief_tile_cache *cache)
{
    const background_job *work = &cache->background;
    relief_parallel_for(&work->job, work->tile_count, paint_tile, cache);
    if (work->sweeps)
        relief_painter_advance_shadow_update(cache->painter,
                                             (double)SWEPT_A_FRAME * work->job.threads, &work->job);
}

/* Ends a reading of the painter that was begun for it. */
static void *run_and_end_reading(void *context)
{
    relief_tile_cache *cache = context;
    run_background_job(cache);
    relief_gate_end_reading(&cache->painter->gate);
    return NULL;
}

void relief_tile_cache_collect(relief_tile_cache *cache, const relief_ground_frame *frame)
{
    background_job *work = &cache->background;
    await_background_job(work);
    for (int k = 0; k < work->tile_count; k++)
        frame->store_tile(frame->context, cache->pages.pages[work->tiles[k]].slot - 1,
                          work->pixels[k]);
    work->tile_count = 0;
    work->sweeps = false;
}

/* A tile is put off until its part of a streamed texture has come, and its parent shows meanwhile.
 */
static bool can_paint(relief_tile_cache *cache, int index)
{
    if (!cache->wishes || index / PAGES_A_LEVEL == cache->pages.layout.level_count - 1)
        return true;
    relief_patch patch = patch_of(&cache->pages, index);
    return relief_painter_has_texels(cache->painter, &patch, &cache->background.job, cache->wishes);
}

/* Gives the background job up to `budget` needed tiles: the missing, then the stalest. */
static void choose_tiles(relief_tile_cache *cache, int budget)
{
    const relief_pages *pages = &cache->pages;
    background_job *work = &cache->background;
    for (uint32_t oldest = 0, next = 0; oldest != cache->revision; oldest = next) {
        next = cache->revision;
        for (int k = 0; k < pages->needed_count && work->tile_count < budget; k++) {
            int index = pages->needed[k];
            int held = pages->pages[index].slot;
            uint32_t revision = held ? cache->slots[held - 1].revision : 0;
            if (revision != oldest) {
                next = revision > oldest && revision < next ? revision : next;
                continue;
            }
            if (!can_paint(cache, index))
                continue;
            find_slot(cache, index);
            cache->slots[pages->pages[index].slot - 1].revision = cache->revision;
            work->tiles[work->tile_count++] = index;
        }
    }
}

/* Paints all that is needed, on the caller's job. */
static bool catch_up(relief_tile_cache *cache, const relief_ground_frame *frame,
                     relief_error *error)
{
    bool long_mesh = frame->mesh->triangle_count > RELIEF_LONG_MESH;
    for (bool more = true; more; relief_tile_cache_collect(cache, frame)) {
        if (long_mesh && !relief_job_progress(&cache->background.job, "drawing", 0, error))
            return false;
        choose_tiles(cache, BATCH);
        more = cache->background.tile_count == BATCH;
        run_background_job(cache);
    }
    return true;
}

/* Marks the tiles that lie within their level's reach, in metres, of a box of values at a level of
 * the heights. A negative reach spares a level. */
static void mark_slots(relief_tile_cache *cache, relief_subgrid box, int level,
                       const double reaches[MOST_PAGE_LEVELS], bool at_once)
{
    const relief_mipmap *heights = &cache->painter->heights;
    const relief_pages *pages = &cache->pages;
    relief_terrain_grid grid = relief_heights_level(heights, level);
    double west = heights->west + box.west * grid.step_x - pages->layout.west;
    double east = heights->west + box.east * grid.step_x - pages->layout.west;
    double south = heights->south + box.south * grid.step_y - pages->layout.south;
    double north = heights->south + box.north * grid.step_y - pages->layout.south;
    relief_subgrid near[MOST_PAGE_LEVELS] = {0}; /* Of tiles. */
    for (int k = 0; k < pages->layout.level_count; k++) {
        double texel = ldexp(pages->layout.texel, k);
        double reach = reaches[k] + 1.5 * texel; /* A patch starts outside its tile. */
        double side = RELIEF_TILE_STEP * texel;
        if (reaches[k] >= 0)
            near[k] = (relief_subgrid){
                (int)fmax((west - reach) / side, 0), (int)fmax((south - reach) / side, 0),
                (int)((east + reach) / side) + 1, (int)((north + reach) / side) + 1};
    }
    for (int k = 0; k < cache->slot_count; k++) {
        slot *held = &cache->slots[k];
        relief_subgrid tiles = near[held->page / PAGES_A_LEVEL];
        const relief_page *page = &pages->pages[held->page];
        if (tiles.east == 0 || page->slot != k + 1 || !relief_subgrid_has(tiles, page->x, page->y))
            continue;
        held->edited |= at_once;
        held->revision = at_once ? held->revision : 0;
    }
    cache->edited |= at_once;
}

void relief_tile_cache_edit(relief_tile_cache *cache, relief_subgrid box, int level, bool heights)
{
    double reaches[MOST_PAGE_LEVELS];
    for (int k = 0; k < cache->pages.layout.level_count; k++) {
        double step = ldexp(cache->pages.layout.texel, k);
        reaches[k] = heights ? relief_painter_reach(cache->painter, step)
                             : relief_painter_filter_reach(cache->painter, level, step);
    }
    mark_slots(cache, box, level, reaches, true);
}

void relief_tile_cache_age(relief_tile_cache *cache, relief_subgrid box, int finest_level,
                           int coarsest_level)
{
    double reaches[MOST_PAGE_LEVELS];
    for (int k = 0; k < cache->pages.layout.level_count; k++) {
        double step = ldexp(cache->pages.layout.texel, k);
        int read = relief_mipmap_level(&cache->painter->heights, step, step);
        bool shows = read >= finest_level && read <= coarsest_level;
        reaches[k] = shows ? relief_painter_filter_reach(cache->painter, coarsest_level, step) : -1;
    }
    mark_slots(cache, box, 0, reaches, false);
}

/* Paints the edited tiles that this frame needs, and drops the others. */
static void repaint_edited_tiles(relief_tile_cache *cache, const relief_ground_frame *frame)
{
    background_job *work = &cache->background;
    for (int k = 0; k < cache->slot_count; k++) {
        slot *held = &cache->slots[k];
        relief_page *page = &cache->pages.pages[held->page];
        if (!held->edited || page->slot != k + 1)
            continue;
        *held = (slot){held->page, cache->revision, false};
        if (page->frame != cache->pages.frame)
            page->slot = 0;
        else if (can_paint(cache, held->page))
            work->tiles[work->tile_count++] = held->page;
        else
            held->revision = 0;
        if (work->tile_count == BATCH) {
            run_background_job(cache);
            relief_tile_cache_collect(cache, frame);
        }
    }
    run_background_job(cache);
    relief_tile_cache_collect(cache, frame);
    cache->edited = false;
}

/* Starts a bounded background job, on half of the job's threads. Sets `settled` if there is none to
 * run. */
static void start_background_job(relief_tile_cache *cache, bool sweeps, bool *settled)
{
    background_job *work = &cache->background;
    int threads = relief_job_threads(&work->job);
    work->job = (relief_job){.threads = (threads + 1) / 2,
                             .max_isa = work->job.max_isa,
                             .allocator = work->job.allocator};
    work->sweeps = sweeps;
    /* A fast camera gets up to twice the usual, since a missing tile shows more than a stale one.
     */
    int needed = cache->pages.needed_count;
    int hurry = TILES_A_FRAME * relief_mini(4 * (needed - cache->shown_count), needed) / needed;
    choose_tiles(cache, relief_mini((TILES_A_FRAME + hurry) * work->job.threads, BATCH));
    *settled = work->tile_count == 0 && !work->sweeps;
    if (*settled)
        return;
    relief_gate_begin_reading(&cache->painter->gate);
    work->running =
        threads > 1 && pthread_create(&work->thread, NULL, run_and_end_reading, cache) == 0;
    if (!work->running)
        run_and_end_reading(cache);
}

/* The renderer sees only what this frame needs, so a complete picture depends on no earlier one. */
static void show_pages(relief_tile_cache *cache, const relief_ground_frame *frame)
{
    relief_pages *pages = &cache->pages;
    for (int k = 0; k < cache->shown_count; k++) {
        relief_page *page = &pages->pages[cache->shown[k]];
        page->shown &= page->frame == pages->frame;
        if (!page->shown)
            store_entry(frame, cache->shown[k], 0);
    }
    cache->shown_count = 0;
    for (int k = 0; k < pages->needed_count; k++) {
        int index = pages->needed[k];
        relief_page *page = &pages->pages[index];
        if (!page->slot)
            continue;
        if (!page->shown)
            store_entry(frame, index,
                        (uint32_t)page->slot << 16 | (page->x >> 7 & 255) << 8 |
                            (page->y >> 7 & 255));
        page->shown = true;
        cache->shown[cache->shown_count++] = index;
    }
}

static bool make_canvases(background_job *work, const relief_job *job, relief_error *error)
{
    work->job = relief_job_pin(job);
    int threads = work->job.threads;
    if (work->canvas_count < threads) {
        relief_free(work->canvases);
        work->canvases =
            relief_job_allocate_zeroed(job, (size_t)threads, sizeof *work->canvases, error);
        work->canvas_count = work->canvases ? threads : 0;
    }
    return work->canvases;
}

static bool update(relief_tile_cache *cache, const relief_ground_frame *frame, bool sweeps,
                   bool *settled, const relief_job *job, relief_error *error)
{
    if (!make_canvases(&cache->background, job, error))
        return false;
    relief_pages *pages = &cache->pages;
    pages->most_needed = frame->most_slots;
    double scale = 1;
    do {
        if (!relief_pages_request(pages, frame, scale, job, error))
            return false;
        scale *= 1.5;
    } while (pages->overflowed && scale < 1e9);
    bool emptied = pages->needed_count > cache->slot_count;
    if (emptied && !grow_atlas(cache, frame, error))
        return false;
    if (cache->edited)
        repaint_edited_tiles(cache, frame);
    if ((emptied || frame->complete) && !catch_up(cache, frame, error))
        return false;
    show_pages(cache, frame);
    relief_pages_find_homes(pages, frame);
    start_background_job(cache, sweeps, settled);
    return true;
}

bool relief_tile_cache_update(relief_tile_cache *cache, const relief_ground_frame *frame,
                              bool sweeps, bool *settled, const relief_job *job,
                              relief_error *error)
{
    relief_streamed_texture *texture = cache->painter->look.streamed_texture;
    if (!texture)
        return update(cache, frame, sweeps, settled, job, error);
    relief_texture_wishes wishes = {0};
    cache->wishes = frame->complete ? NULL : &wishes;
    bool done = relief_texture_collect(texture, error) &&
                update(cache, frame, sweeps, settled, job, error) &&
                relief_texture_ask(texture, &wishes, job, error);
    cache->wishes = NULL;
    *settled = done && *settled && wishes.count == 0;
    if (!atomic_exchange(&cache->background.starved, false))
        return done;
    cache->revision++;
    return relief_fail_memory(error);
}

void relief_tile_cache_release(relief_tile_cache *cache)
{
    await_background_job(&cache->background);
    relief_free(cache->pages.pages);
    relief_free(cache->background.canvases);
}
