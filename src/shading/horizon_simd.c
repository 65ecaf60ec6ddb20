/* After `step` steps, line k of a band lies between its samples k and k + 1. Heights are
 * interpolated onto the lines and light back onto the samples, so shadows never diffuse.
 *
 * A few steps at a time are copied to a block and back, since a sweep that runs east or west would
 * otherwise take one value from each of hundreds of cache lines at every step. */
#include "shading/horizon.h"

#include <string.h>

enum { LANES = SWEEP_LINES + 1, STEPS = SWEEP_STEPS, SPAN = LANES + 2 * STEPS, UNSET = -1 };

static const float nothing = -1e30F;

typedef struct block {
    ptrdiff_t at; /* The index of the first step's first sample, which may be off the map. */
    int steps;
    int first, end; /* The samples of each step that are on the map. */
    float heights[STEPS][SPAN], casters[STEPS][SPAN];
    float scales[SPAN], per_scales[SPAN]; /* Of the step in hand. */
    int light[STEPS][SPAN];               /* UNSET where the sample is another band's. */
} block;

static inline void load_rows(const relief_sweep *sweep, const float *grid, ptrdiff_t sideways,
                             const block *part, float steps[][SPAN])
{
    for (int step = 0; step < part->steps; step++) {
        const float *row = grid + (part->at + step * sweep->forward + part->first * sideways);
        float *out = steps[step] + part->first;
        FOR_LANES (k, part->end - part->first)
            out[k] = row[k * sideways];
    }
}

static void load_block(const relief_sweep *sweep, const float *grid, const block *part,
                       float steps[][SPAN])
{
    if (sweep->sideways == 1) {
        load_rows(sweep, grid, 1, part, steps);
    } else if (sweep->sideways == -1) {
        load_rows(sweep, grid, -1, part, steps);
    } else {
        for (int k = part->first; k < part->end; k++) {
            const float *row = grid + (part->at + k * sweep->sideways);
            for (int step = 0; step < part->steps; step++)
                steps[step][k] = row[step * sweep->forward];
        }
    }
    /* A line that is about to enter the map must bring no shadow with it. */
    for (int step = 0; step < part->steps; step++) {
        float *heights = steps[step];
        for (int k = 0; k < part->first; k++)
            heights[k] = k == part->first - 1 ? heights[k + 1] : nothing;
        for (int k = part->end; k < SPAN; k++)
            heights[k] = heights[part->end - 1];
    }
}

/* `place` is that of the block's first sample, across the lines. */
static void load_scales(const relief_sweep *sweep, int step, int place, block *part)
{
    const float *scales = sweep->scales + (ptrdiff_t)step * sweep->rows_forward;
    if (sweep->rows_sideways == 0) {
        float scale = scales[0];
        FOR_LANES (k, SPAN) {
            part->scales[k] = scale;
            part->per_scales[k] = 1 / scale;
        }
        return;
    }
    for (int k = 0; k < SPAN; k++) {
        ptrdiff_t across = relief_clampi(place + k, 0, sweep->breadth - 1);
        part->scales[k] = scales[across * sweep->rows_sideways];
    }
    FOR_LANES (k, SPAN)
        part->per_scales[k] = 1 / part->scales[k];
}

static inline void store_run(const relief_sweep *sweep, ptrdiff_t at, ptrdiff_t stride,
                             const int *restrict light, ptrdiff_t light_stride, int count)
{
    int first = 0;
    while (first < count && light[first * light_stride] == UNSET)
        first++;
    while (count > first && light[(count - 1) * light_stride] == UNSET)
        count--;
    uint8_t *set = sweep->set;
    uint16_t *added = sweep->added;
    if (set)
        for (int k = first; k < count; k++)
            set[at + k * stride] = (uint8_t)light[k * light_stride];
    else
        for (int k = first; k < count; k++)
            added[at + k * stride] += (uint16_t)light[k * light_stride];
}

static void store_block(const relief_sweep *sweep, const block *part)
{
    ptrdiff_t sideways = sweep->sideways;
    if (sideways != 1 && sideways != -1) {
        for (int k = part->first; k < part->end; k++)
            store_run(sweep, part->at + k * sideways, sweep->forward, (const int *)part->light + k,
                      SPAN, part->steps);
        return;
    }
    for (int step = 0; step < part->steps; step++) {
        ptrdiff_t at = part->at + step * sweep->forward + part->first * sideways;
        const int *light = part->light[step] + part->first;
        if (sideways == 1) /* A constant stride makes whole vectors. */
            store_run(sweep, at, 1, light, 1, part->end - part->first);
        else
            store_run(sweep, at, -1, light, 1, part->end - part->first);
    }
}

static relief_subgrid box_of(const relief_sweep *sweep, ptrdiff_t index)
{
    int column = (int)(index % sweep->width);
    int row = (int)(index / sweep->width);
    return (relief_subgrid){column, row, column + 1, row + 1};
}

static void note_changes(const relief_sweep *sweep, const block *part)
{
    for (int step = 0; step < part->steps; step++) {
        ptrdiff_t at = part->at + step * sweep->forward;
        int first = SPAN;
        int last = -1;
        for (int k = part->first; k < part->end; k++) {
            int light = part->light[step][k];
            if (light != UNSET && light != sweep->set[at + k * sweep->sideways]) {
                first = relief_mini(first, k);
                last = k;
            }
        }
        if (last < 0)
            continue;
        relief_subgrid run = relief_subgrid_join(box_of(sweep, at + first * sweep->sideways),
                                                 box_of(sweep, at + last * sweep->sideways));
        *sweep->changed = relief_subgrid_join(*sweep->changed, run);
    }
}

/* The lines' heights among the samples. Beside a NaN they are NaN. */
static inline void meet_ground(const float *restrict samples, float lowest, float t,
                               float *restrict heights)
{
    FOR_LANES (k, LANES) {
        float height =
            relief_mixf(relief_maxf(lowest, samples[k]), relief_maxf(lowest, samples[k + 1]), t);
        heights[k] = samples[k] <= nothing ? nothing : height;
    }
}

/* Sinks a line's shadow by one step, and returns the light on its ground. */
static inline float shine(float *shadow, float top, float height, float drop, float sharpness)
{
    float sunk = *shadow - drop;
    *shadow = relief_maxf(top, sunk); /* A NaN top leaves it sunk. */
    return relief_saturate(0.5F + (height - sunk) * sharpness);
}

/* Moves the lines onto a step's samples from `offset` on. Sets the light of all but the first and
 * the last. */
static void advance(const relief_sweep *sweep, float shadows[restrict][LANES], block *restrict part,
                    int step, int offset, float t)
{
    const float *samples = part->heights[step] + offset;
    const float *casters = part->casters[step] + offset;
    const float *scales = part->scales + offset;
    const float *per_scales = part->per_scales + offset;
    int *out = part->light[step] + offset;
    float heights[LANES];
    float solid[LANES];
    float light[LANES];
    FOR_LANES (k, LANES)
        light[k] = 0;
    meet_ground(samples, sweep->floor, t, heights);
    if (sweep->casters)
        meet_ground(casters, sweep->floor, t, solid);
    const float *tops = sweep->casters ? solid : heights;
    for (int altitude = 0; altitude < sweep->altitudes; altitude++) {
        float *shadow = shadows[altitude];
        float drop = sweep->drops[altitude];
        float sharpness = sweep->sharpness[altitude];
        if (sweep->scales) {
            FOR_LANES (k, LANES)
                light[k] += shine(&shadow[k], tops[k], heights[k], drop * scales[k],
                                  sharpness * per_scales[k]);
        } else {
            FOR_LANES (k, LANES)
                light[k] += shine(&shadow[k], tops[k], heights[k], drop, sharpness);
        }
    }
    float worth = sweep->worth;
    FOR_LANES (k, SWEEP_LINES)
        out[k + 1] = (int)(relief_mixf(light[k + 1], light[k], t) * worth + 0.5F);
}

void RELIEF_KERNEL(relief_sweep_band)(const relief_sweep *sweep, int band)
{
    relief_band_shadows shadows;
    for (int altitude = 0; altitude < SWEEP_ALTITUDES; altitude++)
        FOR_LANES (k, LANES)
            shadows[altitude][k] = nothing;
    if (sweep->carried)
        memcpy(shadows, sweep->carried, sizeof shadows);
    int origin = relief_band_origin(sweep, band);
    block part;
    for (int start = sweep->first_step; start < sweep->end_step; start += STEPS) {
        int moved = (int)(start * sweep->shear);
        int place = origin + moved;
        part.at = sweep->start + start * sweep->forward + place * sweep->sideways;
        part.steps = relief_mini(STEPS, sweep->length - start);
        part.first = relief_maxi(0, -place);
        part.end = relief_mini(LANES + STEPS + 1, sweep->breadth - place);
        if (part.first >= part.end)
            continue;
        load_block(sweep, sweep->heights, &part, part.heights);
        if (sweep->casters)
            load_block(sweep, sweep->casters, &part, part.casters);
        memset(part.light, UNSET, sizeof part.light);
        for (int step = 0; step < part.steps; step++) {
            double shift = (start + step) * sweep->shear;
            int offset = (int)shift - moved;
            if (sweep->scales && (step == 0 || sweep->rows_forward))
                load_scales(sweep, start + step, place, &part);
            advance(sweep, shadows, &part, step, offset, (float)(shift - (int)shift));
        }
        if (start < sweep->first_stored)
            continue;
        if (sweep->changed)
            note_changes(sweep, &part);
        store_block(sweep, &part);
    }
    if (sweep->carried)
        memcpy(sweep->carried, shadows, sizeof shadows);
}
