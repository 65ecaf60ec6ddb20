/* One view's ground: its look and its sun, on a painter that other views may share. */
#include <relief/ground.h>

#include "base/memory.h"
#include "field/check.h"
#include "ground/cache.h"
#include "ground/quads.h"
#include "terrain/terrain.h"

#include <math.h>

struct relief_ground {
    relief_terrain *terrain; /* NULL if the painter is the ground's own. */
    relief_painter *painter;
    relief_look look;
    uint64_t fingerprint;
    bool island;

    /* The suns of the shadows that its tiles show, and of those that it last waited for. */
    relief_sun shown_sun, awaited_sun;
    bool waiting; /* The look's sun or water is newer than its tiles' shadows. */
    uint64_t changes_seen, shadow_changes_seen;

    relief_tile_cache cache;
};

static relief_ground_layout lay_out(const relief_painter *painter)
{
    const relief_mipmap *heights = &painter->heights;
    double extent =
        fmax(relief_field_extent_x(painter->field), relief_field_extent_y(painter->field)) +
        2 * fmax(heights->step_x, heights->step_y);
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
    relief_painter_mend_shadows(painter,
                                job); /* Its tiles show these until they are painted again. */
    if (is_own_sun(ground, state->update.sun))
        relief_painter_end_shadow_update(painter);
    bool usable = painter->lit && (relief_same_sun(state->sun, ground->shown_sun) ||
                                   is_own_sun(ground, state->sun));
    bool blocked = state->update.running && !is_own_sun(ground, state->update.sun);
    at_once |= painter->paged != NULL; /* Its tiles have only one light. */
    if ((at_once || !usable || blocked) && !relief_painter_need_shadows(painter, job, error))
        return false;
    relief_painter_mend_shadows(painter, job);

    if (!relief_same_sun(state->sun, ground->shown_sun))
        ground->cache.revision++;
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
    relief_pages *pages = &ground->cache.pages;
    ground->cache.painter = painter;
    ground->cache.revision = 1;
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

static bool check_held(const relief_field *field, relief_error *error)
{
    return !relief_field_pager(field) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       "a streamed terrain is painted by relief-gl alone");
}

relief_ground *relief_ground_create(const relief_field *field, const relief_look *look,
                                    const relief_job *job, relief_error *error)
{
    if (!relief_surface_check(field, error) || !check_held(field, error))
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
    if (!terrain->window && !check_held(terrain->field, error))
        return NULL;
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

void relief_ground_destroy(relief_ground *ground)
{
    if (!ground)
        return;
    relief_tile_cache_release(&ground->cache);
    if (!ground->terrain)
        relief_painter_destroy(ground->painter);
    relief_free(ground);
}

relief_ground_layout relief_ground_get_layout(const relief_ground *ground)
{
    return ground->cache.pages.layout;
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
        ground->cache.revision += !same;
        ground->look = *look;
        ground->fingerprint = painter->fingerprint;
        ground->island = relief_painter_is_island(painter);
    }
    relief_gate_unlock(&painter->gate);
    return done;
}

static void find_edited_tiles(relief_ground *ground)
{
    relief_change change;
    while (ground->terrain &&
           relief_terrain_next_change(ground->terrain, &ground->changes_seen, &change))
        if (change.kind == RELIEF_CHANGE_EDIT)
            relief_tile_cache_edit(&ground->cache, relief_subgrid_of(change.rect), 0,
                                   change.heights);
        else if (change.kind == RELIEF_CHANGE_LIGHT)
            relief_tile_cache_age(&ground->cache, relief_subgrid_of(change.rect),
                                  change.finest_level, change.coarsest_level);
    relief_subgrid box;
    while (relief_painter_next_shadow_change(ground->painter, &ground->shadow_changes_seen, &box))
        relief_tile_cache_edit(&ground->cache, box, ground->painter->shadow_level, false);
}

bool relief_ground_update(relief_ground *ground, const relief_ground_frame *frame, bool *settled,
                          const relief_job *job, relief_error *error)
{
    if (frame->most_slots < 64 || frame->most_slots > MOST_SLOTS || !(frame->scale > 0))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a frame's slots or scale is out of range");
    relief_tile_cache_collect(&ground->cache, frame);
    relief_gate *gate = &ground->painter->gate;
    relief_gate_lock(gate);
    bool prepared = prepare_painter(ground, frame->complete, job, error);
    relief_gate_begin_reading(gate);
    relief_gate_unlock(gate);
    if (prepared)
        find_edited_tiles(ground);
    bool done = prepared && relief_tile_cache_update(&ground->cache, frame, ground->waiting,
                                                     settled, job, error);
    relief_gate_end_reading(gate);
    return done;
}

void relief_ground_quad_slots(const relief_ground *ground, const relief_tile_home *home,
                              int slots[4])
{
    relief_pages_quad_slots(&ground->cache.pages, FIRST_QUAD - home->slot, slots);
}

relief_exposure relief_ground_exposure(const relief_ground *ground, double x, double y)
{
    return relief_painter_exposure(ground->painter, x, y);
}
