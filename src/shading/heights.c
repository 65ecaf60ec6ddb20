#include "base/memory.h"
#include "field/voids.h"
#include "shading/ground_painter.h"
#include "shading/paged.h"

#include <math.h>

/* Voids in rows that are read are filled from a level this far above the shadows'. */
enum { RUN = 1024, FILLING_LEVELS = 2 };

enum { LONGEST_TEXTURE = 16384 };

int relief_heights_level_within(const relief_mipmap *heights, double most)
{
    int level = 0;
    for (const relief_grid *grid = heights->levels;
         (double)grid->width * grid->height > most ||
         relief_maxi(grid->width, grid->height) > LONGEST_TEXTURE;
         grid++)
        level++;
    return level;
}

/* Sets out[i] to the given height of column i << level, for each i of the box, in its row `row`. */
static void read_given(const relief_painter *painter, int level, relief_subgrid box, int row,
                       float *out)
{
    int per_run = relief_maxi(RUN >> level, 1);
    for (int i = box.west; i < box.east; i += per_run) {
        int count = relief_mini(per_run, box.east - i);
        float run[RUN];
        const float *heights = relief_grid_run(&painter->given, row << level, i << level,
                                               ((count - 1) << level) + 1, run);
        for (int k = 0; k < count; k++)
            out[i + k] = heights[k << level];
    }
}

void relief_painter_copy_casters(const relief_painter *painter, int level, relief_subgrid box,
                                 float *casters)
{
    relief_grid grid = painter->heights.levels[level];
    for (int j = box.south; j < box.north; j++) {
        size_t row = (size_t)j * (size_t)grid.width;
        const float *heights = (const float *)grid.values + row;
        float *out = casters + row;
        read_given(painter, level, box, j, out);
        for (int i = box.west; i < box.east; i++)
            out[i] = isnan(out[i]) ? NAN : heights[i];
    }
}

static void read_filled(const void *context, int row, int first, int count, float *out)
{
    const relief_painter *painter = context;
    painter->given.read(painter->given.context, row, first, count, out);
    if (!painter->height_state.has_voids)
        return;
    const relief_field *coarse = painter->height_state.filled;
    double y = fmin(row * painter->field->cell_y, relief_field_extent_y(coarse));
    for (int k = 0; k < count; k++) {
        if (!isnan(out[k]))
            continue;
        double x = fmin((first + k) * painter->field->cell_x, relief_field_extent_x(coarse));
        out[k] = (float)relief_field_height(coarse, x, y);
    }
}

/* Every so many of the given heights, with no voids. */
static relief_field *read_and_fill(const relief_painter *painter, int level, const relief_job *job,
                                   relief_error *error)
{
    relief_subgrid all = relief_grid_whole(&painter->heights.levels[level]);
    relief_field copy = {all.east, all.north, ldexp(painter->field->cell_x, level),
                         ldexp(painter->field->cell_y, level), .place = painter->field->place};
    size_t count = relief_field_samples(&copy);
    copy.heights = relief_job_allocate(job, count, sizeof *copy.heights, error);
    if (!copy.heights)
        return NULL;
    for (int j = 0; j < copy.height; j++)
        read_given(painter, level, all, j, relief_field_row(&copy, j));
    if (relief_field_measure(&copy, job).voids == count)
        for (size_t k = 0; k < count; k++)
            copy.heights[k] = painter->height_state.first.low;
    relief_field *filled = relief_field_extended(&copy, job, error);
    relief_free(copy.heights);
    return filled;
}

static int filling_level(const relief_painter *painter)
{
    int level =
        relief_mini(painter->shadow_level + FILLING_LEVELS, painter->heights.level_count - 1);
    const relief_grid *levels = painter->heights.levels;
    while (levels[level].width < 2 || levels[level].height < 2)
        level--;
    return level;
}

/* Makes `filled`, if it is needed and not there. */
static bool fill(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_height_state *state = &painter->height_state;
    relief_grid *first = painter->heights.levels;
    bool copied = painter->given.read && !first->read;
    if (state->filled || !(state->has_voids || copied))
        return true;
    if (painter->given.read)
        state->filled = read_and_fill(painter, copied ? 0 : filling_level(painter), job, error);
    else if (isnan(relief_field_measure(painter->field, job).min))
        state->filled = read_and_fill(painter, 0, job, error);
    else
        state->filled = relief_field_extended(painter->field, job, error);
    if (state->filled && !first->read)
        first->values = state->filled->heights;
    return state->filled;
}

/* Under a new void the ground stays as it was, so its rim is no cliff. */
static void update_filled(relief_painter *painter, relief_subgrid box)
{
    for (int j = box.south; j < box.north; j++) {
        float *filled = relief_field_row(painter->height_state.filled, j);
        for (int i = box.west; i < box.east; i += RUN) {
            int count = relief_mini(RUN, box.east - i);
            float run[RUN];
            const float *given = relief_grid_run(&painter->given, j, i, count, run);
            for (int k = 0; k < count; k++)
                filled[i + k] = isnan(given[k]) ? filled[i + k] : given[k];
        }
    }
}

/* Widens the span of heights to hold a box's, and notes any voids. */
static void measure(relief_painter *painter, relief_subgrid box)
{
    relief_height_state *state = &painter->height_state;
    float low = state->ever.low;
    float high = state->ever.high;
    int voids = 0;
    for (int j = box.south; j < box.north; j++) {
        for (int i = box.west; i < box.east; i += RUN) {
            int count = relief_mini(RUN, box.east - i);
            float run[RUN];
            const float *heights = relief_grid_run(&painter->given, j, i, count, run);
            for (int k = 0; k < count; k++) {
                low = heights[k] < low ? heights[k] : low;
                high = heights[k] > high ? heights[k] : high;
                voids |= isnan(heights[k]);
            }
        }
    }
    state->ever = (relief_span){low, high};
    state->has_voids |= voids != 0;
}

/* Brings all that follows from the first level up to date with a box of it. */
static bool derive(relief_painter *painter, relief_subgrid box, const relief_job *job,
                   relief_error *error)
{
    relief_height_state *state = &painter->height_state;
    relief_mipmap_reduce_box(&painter->heights, box, job);
    if (!state->has_voids)
        return true;
    /* A void that is a sea is filled with 0. */
    state->ever = (relief_span){fminf(state->ever.low, 0), fmaxf(state->ever.high, 0)};
    int level = painter->shadow_level;
    if (level == 0 && painter->given.values)
        return true;
    box = relief_mipmap_box_at(&painter->heights, box, level);
    if (!state->casters) {
        box = relief_grid_whole(&painter->heights.levels[level]);
        state->casters =
            relief_job_allocate(job, (size_t)relief_subgrid_area(box), sizeof(float), error);
    }
    if (state->casters)
        relief_painter_copy_casters(painter, level, box, state->casters);
    return state->casters;
}

bool relief_painter_take_heights(relief_painter *painter, const relief_job *job,
                                 relief_error *error)
{
    if (painter->paged)
        return relief_paged_take_heights(painter, job, error);
    const relief_field *field = painter->field;
    relief_height_state *state = &painter->height_state;
    relief_subgrid all = relief_grid_whole(&painter->given);
    if (painter->given.read) {
        state->ever = (relief_span){INFINITY, -INFINITY};
        measure(painter, all);
    } else {
        relief_field_stats stats = relief_field_measure(field, job);
        state->ever = (relief_span){(float)stats.min, (float)stats.max};
        state->has_voids = stats.voids > 0;
    }
    if (!(state->ever.low <= state->ever.high))
        state->ever = (relief_span){0, 0}; /* Edits took all the ground. */
    state->first = state->ever;
    relief_mipmap *heights = &painter->heights;
    *heights = relief_heights_laid_on(field);
    heights->lean = relief_subgrid_area(all) / 4 > painter->most_shadow_samples;
    heights->levels[0].values = painter->given.values;
    if (!relief_mipmap_allocate(heights, field->width, field->height, job, error))
        return false;
    painter->shadow_level = relief_heights_level_within(heights, painter->most_shadow_samples);
    painter->sky_level = relief_heights_level_within(heights, painter->most_sky_samples);
    if (painter->given.read && painter->shadow_level > 0) {
        heights->levels[0].read = read_filled;
        heights->levels[0].context = painter;
    }
    return fill(painter, job, error) && derive(painter, all, job, error);
}

bool relief_painter_edit_heights(relief_painter *painter, relief_subgrid box, const relief_job *job,
                                 relief_error *error)
{
    relief_height_state *state = &painter->height_state;
    bool had_voids = state->has_voids;
    measure(painter, box);
    if (state->has_voids && !had_voids)
        painter->shadow_state.update.running = false; /* Its sweep knows of no voids. */
    if (!fill(painter, job, error))
        return false;
    if (state->filled && !painter->heights.levels[0].read)
        update_filled(painter, box);
    return derive(painter, box, job, error);
}

void relief_painter_release_heights(relief_painter *painter)
{
    if (painter->paged)
        relief_paged_release_heights(painter->paged);
    relief_mipmap_release(&painter->heights);
    relief_field_destroy(painter->height_state.filled);
    relief_free(painter->height_state.casters);
    painter->height_state = (relief_height_state){0};
}
