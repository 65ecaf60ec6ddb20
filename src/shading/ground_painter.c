#include "shading/ground_painter.h"

#include "base/memory.h"
#include "shading/texture_window.h"

#include <math.h>
#include <string.h>

relief_painter *relief_painter_create(const relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    relief_painter *painter = relief_job_allocate_zeroed(job, 1, sizeof *painter, error);
    if (!painter)
        return NULL;
    painter->field = field;
    painter->given = relief_grid_of_field(field);
    painter->most_shadow_samples = MOST_SHADOW_SAMPLES;
    painter->most_sky_samples = MOST_SKY_SAMPLES;
    double cell = fmin(field->cell_x, field->cell_y);
    painter->unit = ldexp(cell, -ilogb(cell / 0.003));
    relief_gate_init(&painter->gate);
    return painter;
}

void relief_painter_reset(relief_painter *painter)
{
    relief_gate_await_readers(&painter->gate);
    relief_painter_release_sky(painter);
    relief_painter_release_heights(painter);
    relief_mipmap_release(&painter->shadows);
    relief_mipmap_release(&painter->shadow_state.update.shadows);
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
    relief_gate_release(&painter->gate);
    relief_free(painter);
}

bool relief_painter_need_heights(relief_painter *painter, const relief_job *job,
                                 relief_error *error)
{
    if (!painter->patterns[0].level_count &&
        !relief_patterns_create(painter->patterns, job, error)) {
        release_patterns(painter);
        return false;
    }
    if (painter->heights.level_count || relief_painter_take_heights(painter, job, error))
        return true;
    relief_painter_reset(painter);
    return false;
}

bool relief_painter_edit(relief_painter *painter, relief_subgrid box, const relief_job *job,
                         relief_error *error)
{
    if (!painter->heights.level_count)
        return true;
    if (!relief_painter_edit_heights(painter, box, job, error)) {
        relief_painter_reset(painter);
        return false;
    }
    relief_painter_edit_sky(painter, box, job);
    relief_painter_edit_shadows(painter, box);
    return true;
}

/* How far a value shows, in its level's steps: the cubic reaches two from its middle. */
#define FILTER_REACH 2.5

double relief_painter_filter_reach(const relief_painter *painter, int level, double step)
{
    const relief_field *field = painter->field;
    double cell = fmax(field->cell_x, field->cell_y);
    /* A patch reads a level with up to 4/3 of its own step, and slopes reach two points more. */
    double read_step = step * 4 / 3 * cell / fmin(field->cell_x, field->cell_y);
    return FILTER_REACH * fmax(ldexp(cell, level), read_step) + 2 * step;
}

double relief_painter_reach(const relief_painter *painter, double step)
{
    double sky_step =
        ldexp(fmax(painter->field->cell_x, painter->field->cell_y), painter->sky_level);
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
    float corners[2][2];
    for (int k = 0; k < 4; k++) {
        int column = (int)(k % 2 ? ceil(u) : u);
        int row = (int)(k / 2 ? ceil(v) : v);
        corners[k / 2][k % 2] = grid->read ? relief_grid_float(grid, column, row)
                                           : (float)*relief_grid_byte(grid, column, row);
    }
    float across = (float)(u - floor(u));
    return relief_mixf(relief_mixf(corners[0][0], corners[0][1], across),
                       relief_mixf(corners[1][0], corners[1][1], across), (float)(v - floor(v)));
}

float relief_painter_open_sky(const relief_painter *painter, double x, double y)
{
    return byte_at(&painter->sky, x, y) / 255;
}

relief_exposure relief_painter_exposure(relief_painter *painter, double x, double y)
{
    relief_exposure exposure = {1, 1};
    relief_gate_lock(&painter->gate);
    relief_painter_mend_shadows(painter, &(relief_job){.threads = 1});
    if (painter->lit)
        exposure.sun = relief_sunlit(byte_at(&painter->shadows, x, y));
    if (painter->sky.level_count)
        exposure.sky = relief_painter_open_sky(painter, x, y);
    relief_gate_unlock(&painter->gate);
    return exposure;
}

bool relief_painter_paint(const relief_painter *painter, const relief_patch *patch,
                          const relief_job *job, relief_canvas *canvas, uint8_t *pixels)
{
    if (painter->look.streamed_texture && !relief_painter_fetch_texels(painter, patch, job, canvas))
        return false;
    bool drowned = !RELIEF_PICK_KERNEL(job, relief_canvas_lay)(painter, patch, canvas);
    if (drowned || relief_painter_drape_hides_ground(painter)) {
        memset(canvas->color, 0, sizeof canvas->color);
        memset(canvas->tone, 0, sizeof canvas->tone);
        memset(canvas->bump_east, 0, sizeof canvas->bump_east);
        memset(canvas->bump_north, 0, sizeof canvas->bump_north);
    } else {
        RELIEF_PICK_KERNEL(job, relief_canvas_cover)(painter, canvas);
        RELIEF_PICK_KERNEL(job, relief_canvas_albedo)(painter, canvas);
    }
    RELIEF_PICK_KERNEL(job, relief_canvas_composite)(painter, canvas, pixels);
    return true;
}
