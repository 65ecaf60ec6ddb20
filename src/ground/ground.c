/* The cache of painted tiles: Barrett, "Sparse Virtual Textures" (2008), with the needed tiles
 * found from the mesh and not read back from the picture. */
#include <relief/ground.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "field/check.h"
#include "ground/pages.h"
#include "shading/ground_painter.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

_Static_assert((int)RELIEF_TILE_SIDE == (int)PATCH_INNER, "a tile is the inside of a patch");

enum {
    TILE_BYTES = 4 * RELIEF_TILE_SIDE * RELIEF_TILE_SIDE,
    BATCH = 256,         /* Tiles painted between two rounds of storing. */
    PIXELS_A_SLOT = 450, /* The first atlas has about twice what a view is likely to need. */
    /* One thread's background job between two frames. */
    TILES_A_FRAME = 48,
    SWEPT_A_FRAME = 2000000
};

typedef struct slot {
    int page;          /* The last to have it. It is free if that one names another slot. */
    uint32_t revision; /* Of the look that it was painted in; 0 before it is. */
} slot;

/* Some tiles to paint and some bands to sweep. Between frames it runs on a thread of its own, and
 * so fills the time in which other cores wait for the thread that draws. */
typedef struct background_job {
    relief_job job;
    int tiles[BATCH], tile_count; /* Indices of pages. */
    int first_band, end_band;
    pthread_t thread;
    bool running;
    relief_canvas *canvases;
    int canvas_count;
    uint8_t pixels[BATCH][TILE_BYTES];
} background_job;

struct relief_ground {
    relief_painter *painter;
    relief_look look; /* On the grid. */
    uint32_t revision;

    relief_shadow_update shadow_update;
    bool updating_shadows;
    int next_band;    /* Of the shadow update's sweep. */
    bool sun_waiting; /* The look's sun or water is newer than the shadow update's. */

    relief_pages pages;
    int shown[MOST_SLOTS]; /* The pages whose entries the renderer has. */
    int shown_count;
    slot slots[MOST_SLOTS];
    int slot_count, next_slot;

    background_job background;
};

static relief_ground_layout lay_out(const relief_painter *painter)
{
    const relief_mipmap *heights = &painter->heights;
    double extent = painter->survey.extent + 2 * fmax(heights->step_x, heights->step_y);
    relief_ground_layout layout = {heights->west, heights->south, painter->unit / 2, 1};
    /* A table-top terrain is seen from closer than a walker's eyes. */
    while (layout.texel * 16384 > extent)
        layout.texel /= 2;
    while (ldexp(layout.texel * RELIEF_TILE_STEP, layout.level_count - 1) < extent)
        if (layout.level_count < MOST_PAGE_LEVELS)
            layout.level_count++;
        else
            layout.texel *= 2;
    return layout;
}

relief_ground *relief_ground_create(const relief_field *field, const relief_look *look,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_ground *ground = relief_job_allocate_zeroed(job, 1, sizeof *ground, error);
    if (!ground)
        return NULL;
    ground->look = relief_look_on_grid(look, field);
    ground->revision = 1;
    relief_pages *pages = &ground->pages;
    ground->painter = relief_painter_create(field, job, error);
    if (ground->painter && relief_painter_set_look(ground->painter, look, job, error) &&
        relief_painter_light(ground->painter, job, error)) {
        pages->layout = lay_out(ground->painter);
        pages->pages = relief_job_allocate_zeroed(
            job, (size_t)pages->layout.level_count * PAGES_A_LEVEL, sizeof *pages->pages, error);
    }
    if (pages->pages)
        return ground;
    relief_ground_destroy(ground);
    return NULL;
}

static void await_background_job(background_job *work)
{
    if (work->running)
        pthread_join(work->thread, NULL);
    work->running = false;
}

void relief_ground_destroy(relief_ground *ground)
{
    if (!ground)
        return;
    await_background_job(&ground->background);
    relief_painter_destroy(ground->painter);
    relief_mipmap_release(&ground->shadow_update.shadows);
    relief_free(ground->pages.pages);
    relief_free(ground->background.canvases);
    relief_free(ground);
}

relief_ground_layout relief_ground_get_layout(const relief_ground *ground)
{
    return ground->pages.layout;
}

bool relief_ground_is_island(const relief_ground *ground)
{
    return ground->painter->survey.rim <= ground->look.water;
}

bool relief_ground_set_look(relief_ground *ground, const relief_look *look, const relief_job *job,
                            relief_error *error)
{
    if (!relief_look_check(look, error))
        return false;
    bool repaint = !relief_painter_paints(ground->painter, look);
    if (repaint)
        await_background_job(&ground->background);
    relief_look on_grid = relief_look_on_grid(look, ground->painter->field);
    ground->sun_waiting |= !relief_looks_shade_alike(&ground->look, &on_grid);
    ground->look = on_grid;
    ground->revision += repaint;
    return !repaint || relief_painter_set_look(ground->painter, look, job, error);
}

static void store_entry(const relief_ground_frame *frame, int index, uint32_t entry)
{
    frame->store_entry(frame->context, index / PAGES_A_LEVEL, index % RELIEF_PAGE_SIDE,
                       index % PAGES_A_LEVEL / RELIEF_PAGE_SIDE, entry);
}

static bool grow_atlas(relief_ground *ground, const relief_ground_frame *frame, relief_error *error)
{
    for (int k = 0; k < ground->slot_count; k++) {
        relief_page *page = &ground->pages.pages[ground->slots[k].page];
        page->slot = 0;
        page->shown = false;
    }
    double likely = (double)frame->view->width * frame->view->height / PIXELS_A_SLOT;
    int count = (int)fmin(fmax(1.5 * ground->pages.needed_count, likely), frame->most_slots);
    ground->slot_count = ground->next_slot = 0;
    if (!frame->resize(frame->context, count, error))
        return false;
    memset(ground->slots, 0, (size_t)count * sizeof *ground->slots);
    ground->slot_count = count;
    return true;
}

/* Slots are taken in turn, which spares the newest, passing over those in use. */
static void find_slot(relief_ground *ground, int index)
{
    relief_pages *pages = &ground->pages;
    while (!pages->pages[index].slot) {
        int taken = ground->next_slot;
        ground->next_slot = (taken + 1) % ground->slot_count;
        relief_page *holder = &pages->pages[ground->slots[taken].page];
        if (holder->slot == taken + 1 && holder->frame == pages->frame)
            continue;
        if (holder->slot == taken + 1)
            holder->slot = 0;
        ground->slots[taken] = (slot){index, 0};
        pages->pages[index].slot = (uint16_t)(taken + 1);
    }
}

static void paint_tile(void *context, int item, int worker)
{
    relief_ground *ground = context;
    background_job *work = &ground->background;
    const relief_ground_layout *layout = &ground->pages.layout;
    const relief_page *page = &ground->pages.pages[work->tiles[item]];
    double texel = ldexp(layout->texel, work->tiles[item] / PAGES_A_LEVEL);
    relief_patch patch = {layout->west + ((double)page->x * RELIEF_TILE_STEP - 1.5) * texel,
                          layout->south + ((double)page->y * RELIEF_TILE_STEP - 1.5) * texel, texel,
                          texel};
    relief_painter_paint(ground->painter, &patch, &work->job, &work->canvases[worker],
                         work->pixels[item]);
}

static void *run_background_job(void *context)
{
    relief_ground *ground = context;
    const background_job *work = &ground->background;
    relief_parallel_for(&work->job, work->tile_count, paint_tile, ground);
    relief_sweep_run(&ground->shadow_update.sweep, work->first_band, work->end_band, NULL,
                     &work->job, NULL);
    if (work->end_band > 0 && work->end_band == ground->shadow_update.sweep.band_count)
        relief_mipmap_reduce(&ground->shadow_update.shadows, &work->job);
    return NULL;
}

/* Takes in what the background job has done, and empties it. */
static void end_background_job(relief_ground *ground, const relief_ground_frame *frame)
{
    background_job *work = &ground->background;
    await_background_job(work);
    for (int k = 0; k < work->tile_count; k++)
        frame->store_tile(frame->context, ground->pages.pages[work->tiles[k]].slot - 1,
                          work->pixels[k]);
    if (work->end_band > 0 && work->end_band == ground->shadow_update.sweep.band_count) {
        relief_painter_end_shadow_update(ground->painter, &ground->shadow_update);
        ground->updating_shadows = false;
        ground->revision++;
    }
    work->tile_count = work->first_band = work->end_band = 0;
}

/* Gives the background job up to `budget` needed tiles: the missing, then the stalest. */
static void choose_tiles(relief_ground *ground, int budget)
{
    const relief_pages *pages = &ground->pages;
    background_job *work = &ground->background;
    for (uint32_t oldest = 0, next = 0; oldest != ground->revision; oldest = next) {
        next = ground->revision;
        for (int k = 0; k < pages->needed_count && work->tile_count < budget; k++) {
            int index = pages->needed[k];
            int held = pages->pages[index].slot;
            uint32_t revision = held ? ground->slots[held - 1].revision : 0;
            if (revision != oldest) {
                next = revision < next ? revision : next;
                continue;
            }
            find_slot(ground, index);
            ground->slots[pages->pages[index].slot - 1].revision = ground->revision;
            work->tiles[work->tile_count++] = index;
        }
    }
}

/* Gives the background job bands of about that many samples. A sweep that has begun runs to its
 * end, so shadows follow even a sun that never stops. */
static bool choose_bands(relief_ground *ground, double samples, relief_error *error)
{
    if (ground->sun_waiting && !ground->updating_shadows) {
        if (!relief_painter_begin_shadow_update(ground->painter, &ground->look,
                                                &ground->shadow_update, &ground->background.job,
                                                error))
            return false;
        ground->sun_waiting = false;
        ground->updating_shadows = true;
        ground->next_band = 0;
    }
    if (ground->updating_shadows) {
        const relief_sweep *sweep = &ground->shadow_update.sweep;
        ground->background.first_band = ground->next_band;
        ground->next_band = (int)fmin(
            ground->next_band + ceil(samples / SWEEP_LINES / sweep->length), sweep->band_count);
        ground->background.end_band = ground->next_band;
    }
    return true;
}

/* Does all that is left, on the caller's job. */
static bool catch_up(relief_ground *ground, const relief_ground_frame *frame, relief_error *error)
{
    while (ground->sun_waiting || ground->updating_shadows) {
        if (!choose_bands(ground, INFINITY, error))
            return false;
        run_background_job(ground);
        end_background_job(ground, frame);
    }
    bool long_mesh = frame->mesh->triangle_count > RELIEF_LONG_MESH;
    for (bool more = true; more; end_background_job(ground, frame)) {
        if (long_mesh && !relief_job_progress(&ground->background.job, "drawing", 0, error))
            return false;
        choose_tiles(ground, BATCH);
        more = ground->background.tile_count == BATCH;
        run_background_job(ground);
    }
    return true;
}

/* Starts a bounded background job, on half of the job's threads. Sets `settled` if there is none to
 * run. */
static bool start_background_job(relief_ground *ground, bool *settled, relief_error *error)
{
    background_job *work = &ground->background;
    int threads = relief_job_threads(&work->job);
    work->job = (relief_job){.threads = (threads + 1) / 2,
                             .max_isa = work->job.max_isa,
                             .allocator = work->job.allocator};
    if (!choose_bands(ground, (double)SWEPT_A_FRAME * work->job.threads, error))
        return false;
    /* A fast camera gets up to twice the usual, since a missing tile shows more than a stale one.
     */
    int needed = ground->pages.needed_count;
    int hurry = TILES_A_FRAME * relief_mini(4 * (needed - ground->shown_count), needed) / needed;
    choose_tiles(ground, relief_mini((TILES_A_FRAME + hurry) * work->job.threads, BATCH));
    *settled = work->tile_count == 0 && !ground->updating_shadows;
    work->running = !*settled && threads > 1 &&
                    pthread_create(&work->thread, NULL, run_background_job, ground) == 0;
    if (!work->running)
        run_background_job(ground);
    return true;
}

/* The renderer sees only what this frame needs, so a complete picture depends on no earlier one. */
static void show_pages(relief_ground *ground, const relief_ground_frame *frame)
{
    relief_pages *pages = &ground->pages;
    for (int k = 0; k < ground->shown_count; k++) {
        relief_page *page = &pages->pages[ground->shown[k]];
        page->shown &= page->frame == pages->frame;
        if (!page->shown)
            store_entry(frame, ground->shown[k], 0);
    }
    ground->shown_count = 0;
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
        ground->shown[ground->shown_count++] = index;
    }
}

bool relief_ground_update(relief_ground *ground, const relief_ground_frame *frame, bool *settled,
                          const relief_job *job, relief_error *error)
{
    if (frame->most_slots < 64 || frame->most_slots > MOST_SLOTS || !(frame->scale > 0))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a frame's slots or scale is out of range");
    end_background_job(ground, frame);
    background_job *work = &ground->background;
    work->job = relief_job_pin(job);
    int threads = work->job.threads;
    if (work->canvas_count < threads) {
        relief_free(work->canvases);
        work->canvases =
            relief_job_allocate_zeroed(job, (size_t)threads, sizeof *work->canvases, error);
        work->canvas_count = work->canvases ? threads : 0;
    }
    if (!work->canvases)
        return false;

    relief_pages *pages = &ground->pages;
    pages->most_needed = frame->most_slots;
    double scale = 1;
    do {
        if (!relief_pages_request(pages, frame, scale, job, error))
            return false;
        scale *= 1.5;
    } while (pages->overflowed && scale < 1e9);
    bool emptied = pages->needed_count > ground->slot_count;
    if ((emptied && !grow_atlas(ground, frame, error)) ||
        ((emptied || frame->complete) && !catch_up(ground, frame, error)))
        return false;
    show_pages(ground, frame);
    relief_pages_find_homes(pages, frame);
    return start_background_job(ground, settled, error);
}

static float byte_at(const relief_mipmap *mipmap, double x, double y)
{
    const relief_grid *grid = mipmap->levels;
    double u = fmin(fmax((x - mipmap->west) / mipmap->step_x - 0.5, 0), grid->width - 1);
    double v = fmin(fmax((y - mipmap->south) / mipmap->step_y - 0.5, 0), grid->height - 1);
    const uint8_t *south = (const uint8_t *)grid->values + (size_t)v * (size_t)grid->width;
    const uint8_t *north = (const uint8_t *)grid->values + (size_t)ceil(v) * (size_t)grid->width;
    float across = (float)(u - floor(u));
    return relief_mixf(relief_mixf(south[(int)u], south[(int)ceil(u)], across),
                       relief_mixf(north[(int)u], north[(int)ceil(u)], across),
                       (float)(v - floor(v)));
}

relief_exposure relief_ground_exposure(const relief_ground *ground, double x, double y)
{
    return (relief_exposure){relief_sunlit(byte_at(&ground->painter->shadows, x, y)),
                             byte_at(&ground->painter->sky, x, y) / 255};
}
