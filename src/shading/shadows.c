#include "base/parallel.h"
#include "shading/conformal.h"
#include "shading/ground_painter.h"
#include "shading/paged.h"

relief_terrain_grid relief_painter_casters(const relief_painter *painter)
{
    relief_terrain_grid terrain = relief_heights_level(&painter->heights, painter->shadow_level);
    const relief_height_state *state = &painter->height_state;
    if (state->has_voids)
        terrain.casters = state->casters ? state->casters : painter->given.values;
    return terrain;
}

static void add_edit(relief_shadow_edits *edits, relief_subgrid box)
{
    if (edits->count < MOST_SHADOW_EDITS) {
        edits->boxes[edits->count++] = box;
        return;
    }
    relief_subgrid *nearest = edits->boxes;
    double least_growth = INFINITY;
    for (relief_subgrid *other = edits->boxes; other < edits->boxes + edits->count; other++) {
        double growth =
            relief_subgrid_area(relief_subgrid_join(*other, box)) - relief_subgrid_area(*other);
        if (growth < least_growth) {
            least_growth = growth;
            nearest = other;
        }
    }
    *nearest = relief_subgrid_join(*nearest, box);
}

void relief_painter_edit_shadows(relief_painter *painter, relief_subgrid box)
{
    relief_shadow_state *state = &painter->shadow_state;
    box = relief_mipmap_box_at(&painter->heights, box, painter->shadow_level);
    if (painter->lit)
        add_edit(&state->edits, box);
    if (state->update.running)
        add_edit(&state->update.edits, box);
}

/* A sweep for the sun that the painter's shadows have. */
static relief_sweep current_sweep(const relief_painter *painter)
{
    relief_terrain_grid terrain = relief_painter_casters(painter);
    return relief_sweep_shadows(&terrain, painter->light.direction, painter->shadow_state.sun.water,
                                painter->shadows.levels[0].values);
}

static void mend_edit(relief_painter *painter, relief_subgrid box, const relief_job *job)
{
    relief_shadow_state *state = &painter->shadow_state;
    relief_sweep sweep = current_sweep(painter);
    relief_span ever = painter->height_state.ever;
    int first_band = 0;
    int end_band = 0;
    relief_sweep_narrow(&sweep, box, (double)ever.high - ever.low, &first_band, &end_band);
    relief_subgrid changed = {0};
    sweep.changed = &changed;
    for (int band = first_band; band < end_band; band++)
        RELIEF_PICK_KERNEL(job, relief_sweep_band)(&sweep, band);
    if (relief_subgrid_is_empty(changed))
        return;
    relief_mipmap_reduce_box(&painter->shadows, changed, job);
    state->changes[state->change_count++ % KEPT_SHADOW_CHANGES] = changed;
}

void relief_painter_mend_shadows(relief_painter *painter, const relief_job *job)
{
    relief_shadow_edits *edits = &painter->shadow_state.edits;
    if (edits->count == 0)
        return;
    relief_gate_await_readers(&painter->gate);
    painter->shadow_state.mended = true;
    for (int k = 0; k < edits->count; k++)
        mend_edit(painter, edits->boxes[k], job);
    edits->count = 0;
}

bool relief_painter_next_shadow_change(const relief_painter *painter, uint64_t *seen,
                                       relief_subgrid *box)
{
    const relief_shadow_state *state = &painter->shadow_state;
    if (*seen == state->change_count)
        return false;
    if (state->change_count - *seen > KEPT_SHADOW_CHANGES) {
        *box = relief_grid_whole(&painter->heights.levels[painter->shadow_level]);
        *seen = state->change_count;
        return true;
    }
    *box = state->changes[(*seen)++ % KEPT_SHADOW_CHANGES];
    return true;
}

static bool cast_all(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_shadow_state *state = &painter->shadow_state;
    relief_gate_await_readers(&painter->gate);
    state->mended |= state->edits.count > 0;
    state->edits.count = 0;
    /* Views with different suns cannot be told where edits moved their shadows, so all falls due.
     */
    if (state->mended)
        state->change_count += KEPT_SHADOW_CHANGES + 1;
    state->mended = false;
    state->update.running = false;
    state->sun = relief_sun_of(&painter->look);
    painter->light = relief_look_light(&painter->look);
    relief_placed_grid grid = {relief_painter_casters(painter),
                               painter->true_cells ? painter->field : NULL};
    painter->lit =
        relief_painter_lay_bytes(painter, painter->shadow_level, &painter->shadows, job, error) &&
        relief_placed_shadows(&grid, painter->light.direction, painter->look.water,
                              painter->shadows.levels[0].values, job, error);
    if (painter->lit)
        relief_mipmap_reduce(&painter->shadows, job);
    return painter->lit;
}

bool relief_painter_need_shadows(relief_painter *painter, const relief_job *job,
                                 relief_error *error)
{
    relief_gate_lock(&painter->gate);
    bool done = true;
    if (painter->paged)
        done = relief_paged_light(painter, job, error);
    else if (painter->lit &&
             relief_same_sun(painter->shadow_state.sun, relief_sun_of(&painter->look)))
        relief_painter_mend_shadows(painter, job);
    else
        done = cast_all(painter, job, error);
    relief_gate_unlock(&painter->gate);
    return done;
}

bool relief_painter_begin_shadow_update(relief_painter *painter, const relief_job *job,
                                        relief_error *error)
{
    relief_shadow_update *update = &painter->shadow_state.update;
    if (!relief_painter_lay_bytes(painter, painter->shadow_level, &update->shadows, job, error))
        return false;
    relief_terrain_grid terrain = relief_painter_casters(painter);
    update->sun = relief_sun_of(&painter->look);
    update->light = relief_look_light(&painter->look);
    update->sweep = relief_sweep_shadows(&terrain, update->light.direction, update->sun.water,
                                         update->shadows.levels[0].values);
    update->edits.count = 0;
    update->bands_taken = 0;
    update->bands_done = 0;
    update->done = false;
    update->running = true;
    return true;
}

void relief_painter_advance_shadow_update(relief_painter *painter, double samples,
                                          const relief_job *job)
{
    relief_shadow_update *update = &painter->shadow_state.update;
    const relief_sweep *sweep = &update->sweep;
    int share = (int)fmin(ceil(samples / SWEEP_LINES / sweep->length), sweep->band_count);
    int first = atomic_fetch_add(&update->bands_taken, share);
    int count = relief_mini(share, sweep->band_count - first);
    if (count <= 0)
        return;
    relief_sweep_run(sweep, first, first + count, NULL, job, NULL);
    if (atomic_fetch_add(&update->bands_done, count) + count < sweep->band_count)
        return;
    relief_mipmap_reduce(&update->shadows, job);
    update->done = true;
}

void relief_painter_end_shadow_update(relief_painter *painter)
{
    relief_shadow_state *state = &painter->shadow_state;
    relief_shadow_update *update = &state->update;
    if (!update->running || !update->done)
        return;
    relief_gate_await_readers(&painter->gate);
    relief_mipmap old = painter->shadows;
    painter->shadows = update->shadows;
    update->shadows = old;
    painter->light = update->light;
    state->sun = update->sun;
    state->edits = update->edits;
    update->running = false;
}
