/* The cache of painted tiles: Barrett, "Sparse Virtual Textures" (2008), with the needed tiles
 * found from the mesh and not read back from the picture. */
#include <relief/ground.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "field/check.h"
#include "ground/pages.h"
#include "ground/quads.h"
#include "shading/ground_painter.h"
#include "terrain/terrain.h"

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
    bool edited;       /* It shows ground that has changed since. */
} slot;

/* Some tiles to paint and some bands to sweep. Between frames it runs on a thread of its own, and
 * so fills the time in which other cores wait for the thread that draws. */
typedef struct background_job {
    relief_job job;
    int tiles[BATCH], tile_count; /* Indices of pages. */
    bool sweeps;
    pthread_t thread;
    bool running;
    relief_canvas *canvases;
    int canvas_count;
    uint8_t pixels[BATCH][TILE_BYTES];
} background_job;

struct relief_ground {
    relief_terrain *terrain; /* NULL if the painter is the ground's own. */
    relief_painter *painter;
    relief_look look;
    uint64_t fingerprint;
    uint32_t revision;
    bool island;

    /* The suns of the shadows that its tiles show, and of those that it last waited for. */
    relief_sun shown_sun, awaited_sun;
    bool waiting; /* The look's sun or water is newer than its tiles' shadows. */
    uint64_t changes_seen, shadow_changes_seen;
    bool edited; /* Some slot is. */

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

/* Whether the ground may show shadows of that sun while it waits for newer ones. Any other is the
 * sun of another view. */
static bool is_own_sun(const relief_ground *ground, relief_sun sun)
{
    return relief_same_sun(sun, relief_sun_of(&ground->painter->look)) ||
           relief_same_sun(sun, ground->awaited_sun);
}

/* Brings the shadows up to date with edits, and either with the sun or a step toward it. */
static bool follow_sun(relief_ground *ground, bool at_once, const relief_job *job,
                       relief_error *error)
{
    relief_painter *painter = ground->painter;
    const relief_shadow_state *state = &painter->shadow_state;
    relief_sun wanted = relief_sun_of(&painter->look);
    if (is_own_sun(ground, state->update.sun))
        relief_painter_end_shadow_update(painter);
    bool usable = painter->lit && (relief_same_sun(state->sun, ground->shown_sun) ||
                                   is_own_sun(ground, state->sun));
    bool blocked = state->update.running && !is_own_sun(ground, state->update.sun);
    if ((at_once || !usable || blocked) && !relief_painter_need_shadows(painter, job, error))
        return false;
    relief_painter_mend_shadows(painter, job);

    if (!relief_same_sun(state->sun, ground->shown_sun))
        ground->revision++;
    ground->shown_sun = ground->awaited_sun = state->sun;
    ground->waiting = !relief_same_sun(state->sun, wanted);
    if (!ground->waiting)
        return true;
    if (!state->update.running && !relief_painter_begin_shadow_update(painter, job, error))
        return false;
    ground->awaited_sun = state->update.sun;
    return true;
}

/* Gives the painter, which is locked, the ground's look and its light. */
static bool prepare_painter(relief_ground *ground, bool at_once, const relief_job *job,
                            relief_error *error)
{
    relief_painter *painter = ground->painter;
    if (!relief_painter_set_look(painter, &ground->look, job, error))
        return false;
    ground->island = relief_painter_is_island(painter);
    return relief_painter_need_sky(painter, job, error) && follow_sun(ground, at_once, job, error);
}

static bool set_up(relief_ground *ground, const relief_look *look, const relief_job *job,
                   relief_error *error)
{
    relief_painter *painter = ground->painter;
    relief_pages *pages = &ground->pages;
    ground->revision = 1;
    relief_gate_lock(&painter->gate);
    bool prepared = relief_ground_set_look(ground, look, job, error) &&
                    prepare_painter(ground, true, job, error);
    if (prepared)
        pages->layout = lay_out(painter);
    ground->shadow_changes_seen = painter->shadow_state.change_count;
    relief_gate_unlock(&painter->gate);
    if (prepared)
        pages->pages = relief_job_allocate_zeroed(
            job, (size_t)pages->layout.level_count * PAGES_A_LEVEL, sizeof *pages->pages, error);
    return pages->pages;
}

relief_ground *relief_ground_create(const relief_field *field, const relief_look *look,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_surface_check(field, error))
        return NULL;
    relief_ground *ground = relief_job_allocate_zeroed(job, 1, sizeof *ground, error);
    if (!ground)
        return NULL;
    ground->painter = relief_painter_create(field, job, error);
    if (ground->painter && set_up(ground, look, job, error))
        return ground;
    relief_ground_destroy(ground);
    return NULL;
}

relief_ground *relief_ground_create_on(relief_terrain *terrain, const relief_look *look,
                                       const relief_job *job, relief_error *error)
{
    relief_ground *ground = relief_job_allocate_zeroed(job, 1, sizeof *ground, error);
    if (!ground)
        return NULL;
    ground->terrain = terrain;
    ground->painter = relief_terrain_painter(terrain);
    ground->changes_seen = terrain->changes.count;
    if (set_up(ground, look, job, error))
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
    if (!ground->terrain)
        relief_painter_destroy(ground->painter);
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
    return ground->island;
}

bool relief_ground_set_look(relief_ground *ground, const relief_look *look, const relief_job *job,
                            relief_error *error)
{
    relief_painter *painter = ground->painter;
    relief_gate_lock(&painter->gate);
    bool done = relief_painter_set_look(painter, look, job, error);
    if (done) {
        bool same = ground->fingerprint == painter->fingerprint &&
                    relief_same_water(relief_look_water(&ground->look), painter->look.water);
        ground->revision += !same;
        ground->look = *look;
        ground->fingerprint = painter->fingerprint;
        ground->island = relief_painter_is_island(painter);
    }
    relief_gate_unlock(&painter->gate);
    return done;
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
        ground->slots[taken] = (slot){index, 0, false};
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
    relief_ground *ground = context;
    background_job *work = &ground->background;
    relief_patch patch = patch_of(&ground->pages, work->tiles[item]);
    relief_painter_paint(ground->painter, &patch, &work->job, &work->canvases[worker],
                         work->pixels[item]);
}

static void run_background_job(relief_ground *ground)
{
    const background_job *work = &ground->background;
    relief_parallel_for(&work->job, work->tile_count, paint_tile, ground);
    if (work->sweeps)
        relief_painter_advance_shadow_update(ground->painter,
                                             (double)SWEPT_A_FRAME * work->job.threads, &work->job);
}

/* Ends a reading of the painter that was begun for it. */
static void *run_and_end_reading(void *context)
{
    relief_ground *ground = context;
    run_background_job(ground);
    relief_gate_end_reading(&ground->painter->gate);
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
    work->tile_count = 0;
    work->sweeps = false;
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

/* Paints all that is needed, on the caller's job. */
static bool catch_up(relief_ground *ground, const relief_ground_frame *frame, relief_error *error)
{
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

/* Marks the tiles that show a box of values, at a level of the heights, or more that `heights`
 * move.
 */
static void mark_edited(relief_ground *ground, relief_subgrid box, int level, bool heights)
{
    const relief_painter *painter = ground->painter;
    const relief_pages *pages = &ground->pages;
    double reaches[MOST_PAGE_LEVELS];
    for (int k = 0; k < pages->layout.level_count; k++) {
        double step = ldexp(pages->layout.texel, k);
        reaches[k] = heights ? relief_painter_reach(painter, step)
                             : relief_painter_filter_reach(painter, level, step);
    }
    relief_terrain_grid grid = relief_heights_level(&painter->heights, level);
    double west = painter->heights.west + box.west * grid.step_x;
    double east = painter->heights.west + box.east * grid.step_x;
    double south = painter->heights.south + box.south * grid.step_y;
    double north = painter->heights.south + box.north * grid.step_y;
    for (int k = 0; k < ground->slot_count; k++) {
        int index = ground->slots[k].page;
        if (pages->pages[index].slot != k + 1)
            continue;
        relief_patch patch = patch_of(pages, index);
        double reach = reaches[index / PAGES_A_LEVEL];
        double side = (PATCH_SIDE - 1) * patch.step_x;
        ground->slots[k].edited |= patch.x <= east + reach && patch.x + side >= west - reach &&
                                   patch.y <= north + reach && patch.y + side >= south - reach;
    }
    ground->edited = true;
}

static void find_edited_tiles(relief_ground *ground)
{
    relief_change change;
    while (ground->terrain &&
           relief_terrain_next_change(ground->terrain, &ground->changes_seen, &change))
        mark_edited(ground, relief_subgrid_of(change.rect), 0, change.heights);
    relief_subgrid box;
    while (relief_painter_next_shadow_change(ground->painter, &ground->shadow_changes_seen, &box))
        mark_edited(ground, box, ground->painter->shadow_level, false);
}

/* Paints the edited tiles that this frame needs, and drops the others. */
static void repaint_edited_tiles(relief_ground *ground, const relief_ground_frame *frame)
{
    background_job *work = &ground->background;
    for (int k = 0; k < ground->slot_count; k++) {
        slot *held = &ground->slots[k];
        relief_page *page = &ground->pages.pages[held->page];
        if (!held->edited || page->slot != k + 1)
            continue;
        *held = (slot){held->page, ground->revision, false};
        if (page->frame == ground->pages.frame)
            work->tiles[work->tile_count++] = held->page;
        else
            page->slot = 0;
        if (work->tile_count == BATCH) {
            run_background_job(ground);
            end_background_job(ground, frame);
        }
    }
    run_background_job(ground);
    end_background_job(ground, frame);
    ground->edited = false;
}

/* Starts a bounded background job, on half of the job's threads. Sets `settled` if there is none to
 * run. */
static void start_background_job(relief_ground *ground, bool *settled)
{
    background_job *work = &ground->background;
    int threads = relief_job_threads(&work->job);
    work->job = (relief_job){.threads = (threads + 1) / 2,
                             .max_isa = work->job.max_isa,
                             .allocator = work->job.allocator};
    work->sweeps = ground->waiting;
    /* A fast camera gets up to twice the usual, since a missing tile shows more than a stale one.
     */
    int needed = ground->pages.needed_count;
    int hurry = TILES_A_FRAME * relief_mini(4 * (needed - ground->shown_count), needed) / needed;
    choose_tiles(ground, relief_mini((TILES_A_FRAME + hurry) * work->job.threads, BATCH));
    *settled = work->tile_count == 0 && !work->sweeps;
    if (*settled)
        return;
    relief_gate_begin_reading(&ground->painter->gate);
    work->running =
        threads > 1 && pthread_create(&work->thread, NULL, run_and_end_reading, ground) == 0;
    if (!work->running)
        run_and_end_reading(ground);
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

static bool update_tiles(relief_ground *ground, const relief_ground_frame *frame, bool *settled,
                         const relief_job *job, relief_error *error)
{
    find_edited_tiles(ground);
    relief_pages *pages = &ground->pages;
    pages->most_needed = frame->most_slots;
    double scale = 1;
    do {
        if (!relief_pages_request(pages, frame, scale, job, error))
            return false;
        scale *= 1.5;
    } while (pages->overflowed && scale < 1e9);
    bool emptied = pages->needed_count > ground->slot_count;
    if (emptied && !grow_atlas(ground, frame, error))
        return false;
    if (ground->edited)
        repaint_edited_tiles(ground, frame);
    if ((emptied || frame->complete) && !catch_up(ground, frame, error))
        return false;
    show_pages(ground, frame);
    relief_pages_find_homes(pages, frame);
    start_background_job(ground, settled);
    return true;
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

    relief_gate *gate = &ground->painter->gate;
    relief_gate_lock(gate);
    bool prepared = prepare_painter(ground, frame->complete, job, error);
    relief_gate_begin_reading(gate);
    relief_gate_unlock(gate);
    bool done = prepared && update_tiles(ground, frame, settled, job, error);
    relief_gate_end_reading(gate);
    return done;
}

void relief_ground_quad_slots(const relief_ground *ground, const relief_tile_home *home,
                              int slots[4])
{
    relief_pages_quad_slots(&ground->pages, FIRST_QUAD - home->slot, slots);
}

relief_exposure relief_ground_exposure(const relief_ground *ground, double x, double y)
{
    return relief_painter_exposure(ground->painter, x, y);
}
