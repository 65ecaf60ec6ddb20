#include "shading/ground_painter.h"

#include "base/memory.h"
#include "field/voids.h"

#include <math.h>
#include <string.h>

/* The most samples at which shadows and the open sky are found. Larger terrains use a coarser
 * level. */
enum { MOST_SHADOW_SAMPLES = 4200 * 4200, MOST_SKY_SAMPLES = 2100 * 2100 };

relief_painter *relief_painter_create(const relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    relief_painter *painter = relief_job_allocate_zeroed(job, 1, sizeof *painter, error);
    if (!painter)
        return NULL;
    painter->given = painter->field = field;
    double cell = fmin(field->cell_x, field->cell_y);
    painter->unit = ldexp(cell, -ilogb(cell / 0.003));
    relief_guard_init(&painter->guard);
    return painter;
}

void relief_painter_reset(relief_painter *painter)
{
    relief_guard_await_readers(&painter->guard);
    relief_painter_release_sky(painter);
    relief_mipmap_release(&painter->heights);
    relief_mipmap_release(&painter->shadows);
    relief_mipmap_release(&painter->shadow_state.update.shadows);
    relief_field_destroy(painter->filled);
    relief_free(painter->casters);
    painter->field = painter->given;
    painter->filled = NULL;
    painter->casters = NULL;
    painter->survey = (relief_survey){0};
    painter->shadow_state.edits.count = 0;
    painter->shadow_state.update.running = false;
    painter->has_look = false;
    painter->lit = false;
}

static void release_patterns(relief_painter *painter)
{
    for (int k = 0; k < PATTERN_COUNT; k++)
        relief_mipmap_release(&painter->patterns[k]);
}

void relief_painter_destroy(relief_painter *painter)
{
    if (!painter)
        return;
    relief_painter_reset(painter);
    relief_painter_release_images(painter);
    release_patterns(painter);
    relief_paint_release(&painter->paint);
    relief_guard_release(&painter->guard);
    relief_free(painter);
}

/* The finest level of the heights that has few enough samples. */
static int level_within(const relief_mipmap *heights, double most)
{
    int level = 0;
    while ((double)heights->levels[level].width * heights->levels[level].height > most)
        level++;
    return level;
}

void relief_painter_copy_casters(const relief_painter *painter, int level, relief_subgrid box,
                                 float *casters)
{
    relief_grid grid = painter->heights.levels[level];
    for (int j = box.south; j < box.north; j++) {
        size_t row = (size_t)j * (size_t)grid.width;
        const float *heights = (const float *)grid.values + row;
        const float *given = relief_field_row(painter->given, j << level);
        for (int i = box.west; i < box.east; i++)
            casters[row + i] = isnan(given[i << level]) ? NAN : heights[i];
    }
}

/* Makes room for shading a terrain that has voids. It changes nothing if it fails. */
static bool fill_voids(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_field *filled = relief_field_extended(painter->given, job, error);
    if (!filled)
        return false;
    if (painter->shadow_level > 0) {
        relief_subgrid all = relief_grid_whole(&painter->heights.levels[painter->shadow_level]);
        painter->casters =
            relief_job_allocate(job, (size_t)relief_subgrid_area(all), sizeof(float), error);
        if (!painter->casters) {
            relief_field_destroy(filled);
            return false;
        }
    }
    painter->field = painter->filled = filled;
    painter->heights.levels[0].values = filled->heights;
    painter->shadow_state.update.running = false;
    return true;
}

static void update_casters(relief_painter *painter, relief_subgrid box)
{
    int level = painter->shadow_level;
    if (painter->casters)
        relief_painter_copy_casters(
            painter, level, relief_mipmap_box_at(&painter->heights, box, level), painter->casters);
}

static bool take_heights(relief_painter *painter, const relief_job *job, relief_error *error)
{
    const relief_field *field = painter->given;
    painter->stats = relief_field_measure(field, job);
    painter->lowest = (float)painter->stats.min;
    painter->highest = (float)painter->stats.max;
    painter->heights =
        (relief_mipmap){.floats = true,
                        .borrowed = true,
                        .lean = relief_field_samples(field) / 4 > MOST_SHADOW_SAMPLES,
                        .edge = EDGE_SLOPE,
                        .filter = FILTER_CUBIC,
                        .west = -field->cell_x / 2,
                        .south = -field->cell_y / 2,
                        .step_x = field->cell_x,
                        .step_y = field->cell_y,
                        .levels[0].values = field->heights};
    if (!relief_mipmap_allocate(&painter->heights, field->width, field->height, job, error))
        return false;
    painter->shadow_level = level_within(&painter->heights, MOST_SHADOW_SAMPLES);
    painter->sky_level = level_within(&painter->heights, MOST_SKY_SAMPLES);
    if (painter->stats.voids && !fill_voids(painter, job, error))
        return false;
    relief_mipmap_reduce(&painter->heights, job);
    update_casters(painter, relief_grid_whole(painter->heights.levels));
    return true;
}

bool relief_painter_need_heights(relief_painter *painter, const relief_job *job,
                                 relief_error *error)
{
    if (!painter->patterns[0].level_count &&
        !relief_patterns_create(painter->patterns, job, error)) {
        release_patterns(painter);
        return false;
    }
    if (painter->heights.level_count || take_heights(painter, job, error))
        return true;
    relief_painter_reset(painter);
    return false;
}

/* Widens the range of heights to hold a box's. Returns whether it has voids. */
static bool measure_edit(relief_painter *painter, relief_subgrid box)
{
    float lowest = painter->lowest;
    float highest = painter->highest;
    bool voids = false;
    for (int j = box.south; j < box.north; j++) {
        const float *row = relief_field_row(painter->given, j);
        for (int i = box.west; i < box.east; i++) {
            lowest = row[i] < lowest ? row[i] : lowest;
            highest = row[i] > highest ? row[i] : highest;
            voids |= isnan(row[i]) != 0;
        }
    }
    painter->lowest = lowest;
    painter->highest = highest;
    return voids;
}

/* Under a new void the ground stays as it was, so its rim is no cliff. */
static void update_filled(relief_painter *painter, relief_subgrid box)
{
    for (int j = box.south; j < box.north; j++) {
        const float *given = relief_field_row(painter->given, j);
        float *filled = relief_field_row(painter->filled, j);
        for (int i = box.west; i < box.east; i++)
            filled[i] = isnan(given[i]) ? filled[i] : given[i];
    }
}

bool relief_painter_edit(relief_painter *painter, relief_subgrid box, const relief_job *job,
                         relief_error *error)
{
    if (!painter->heights.level_count)
        return true;
    bool first_voids = measure_edit(painter, box) && !painter->filled;
    if (first_voids && !fill_voids(painter, job, error)) {
        relief_painter_reset(painter);
        return false;
    }
    if (painter->filled)
        update_filled(painter, box);
    relief_mipmap_reduce_box(&painter->heights, box, job);
    update_casters(painter, first_voids ? relief_grid_whole(painter->heights.levels) : box);
    relief_painter_edit_sky(painter, box, job);
    relief_painter_edit_shadows(painter, box);
    return true;
}

/* How far a value shows, in its level's steps: the cubic reaches two from its middle. */
#define FILTER_REACH 2.5

double relief_painter_filter_reach(const relief_painter *painter, int level, double step)
{
    const relief_field *field = painter->given;
    double cell = fmax(field->cell_x, field->cell_y);
    /* A patch reads a level with up to 4/3 of its own step, and slopes reach two points more. */
    double read_step = step * 4 / 3 * cell / fmin(field->cell_x, field->cell_y);
    return FILTER_REACH * fmax(ldexp(cell, level), read_step) + 2 * step;
}

double relief_painter_reach(const relief_painter *painter, double step)
{
    double sky_step =
        ldexp(fmax(painter->given->cell_x, painter->given->cell_y), painter->sky_level);
    double sky = (relief_painter_sky_radius(painter) + 1) * sky_step +
                 relief_painter_filter_reach(painter, painter->sky_level, step);
    int blur = relief_curvature_levels[CURVATURE_SCALES - 1];
    if (painter->flats.level_count)
        blur = relief_maxi(blur, painter->sky_level + FLATS_BLUR);
    return fmax(sky, relief_painter_filter_reach(painter, blur, step));
}

bool relief_painter_lay_bytes(const relief_painter *painter, int level, relief_mipmap *mipmap,
                              const relief_job *job, relief_error *error)
{
    if (mipmap->level_count)
        return true;
    const relief_mipmap *heights = &painter->heights;
    relief_terrain_grid terrain = relief_heights_level(heights, level);
    *mipmap = (relief_mipmap){.edge = EDGE_CLAMP,
                              .filter = FILTER_CUBIC,
                              .west = heights->west,
                              .south = heights->south,
                              .step_x = terrain.step_x,
                              .step_y = terrain.step_y};
    if (relief_mipmap_allocate(mipmap, terrain.grid.width, terrain.grid.height, job, error))
        return true;
    relief_mipmap_release(mipmap);
    return false;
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

relief_exposure relief_painter_exposure(relief_painter *painter, double x, double y)
{
    relief_exposure exposure = {1, 1};
    relief_guard_lock(&painter->guard);
    relief_painter_mend_shadows(painter, &(relief_job){.threads = 1});
    if (painter->lit)
        exposure.sun = relief_sunlit(byte_at(&painter->shadows, x, y));
    if (painter->sky.level_count)
        exposure.sky = byte_at(&painter->sky, x, y) / 255;
    relief_guard_unlock(&painter->guard);
    return exposure;
}

void relief_painter_paint(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *pixels)
{
    bool drowned = !RELIEF_PICK_KERNEL(job, relief_canvas_lay)(painter, patch, canvas);
    const relief_channels *drape = &painter->drape;
    bool draped = drape->source.pixels && !drape->mipmaps[3].level_count &&
                  painter->look.texture_mode != RELIEF_TEXTURE_BLEND;
    if (drowned || draped) {
        memset(canvas->color, 0, sizeof canvas->color);
        memset(canvas->tone, 0, sizeof canvas->tone);
        memset(canvas->bump_east, 0, sizeof canvas->bump_east);
        memset(canvas->bump_north, 0, sizeof canvas->bump_north);
    } else {
        RELIEF_PICK_KERNEL(job, relief_canvas_cover)(painter, canvas);
        RELIEF_PICK_KERNEL(job, relief_canvas_albedo)(painter, canvas);
    }
    RELIEF_PICK_KERNEL(job, relief_canvas_composite)(painter, canvas, pixels);
}
