#include "shading/windowed_heights.h"

#include "base/memory.h"
#include "field/create.h"
#include "field/voids.h"

#include <string.h>

/* Values past a box: what the cubic reads, and in samples what voids are filled from. */
enum { FILTER_MARGIN = 4, FILLING_MARGIN = 32 };
enum { PROBES_PER_PLACE = 3, PROBE_SIDE = PROBES_PER_PLACE * SURVEY_SIDE };

static int level_size(int samples, int level)
{
    return ((samples - 1) >> level) + 1;
}

static void close_window(relief_windowed_heights *windowed)
{
    relief_mipmap_release(&windowed->near);
    relief_filled_window_release(&windowed->window);
}

/* Widens a range to whole blocks, and to two of them at the map's end, which is extended from its
 * last two values. */
static void align(int *first, int *end, int block, int samples)
{
    *end = relief_mini((*end + block - 1) / block * block, samples);
    *first = relief_maxi(relief_mini(*first, *end - block - 1), 0) / block * block;
}

static bool open_window(relief_windowed_heights *windowed, relief_subgrid box, int level,
                        const relief_job *job, relief_error *error)
{
    close_window(windowed);
    align(&box.west, &box.east, 1 << level, windowed->source.width);
    align(&box.south, &box.north, 1 << level, windowed->source.height);
    if (!relief_filled_window_read(&windowed->window, &windowed->source, box, job, error))
        return false;
    const relief_field *filled = &windowed->window.filled;
    windowed->near = (relief_mipmap){
        .floats = true, .borrowed = true, .edge = EDGE_SLOPE, .levels[0].values = filled->heights};
    if (!relief_mipmap_allocate(&windowed->near, filled->width, filled->height, job, error))
        return false;
    relief_mipmap_reduce(&windowed->near, job);
    return true;
}

bool relief_windowed_heights_move(relief_windowed_heights *windowed, relief_subgrid box,
                                  int coarsest, const relief_job *job, relief_error *error)
{
    int level = relief_mini(coarsest, windowed->held_level - 1);
    int margin = relief_maxi(FILTER_MARGIN << level, FILLING_MARGIN);
    box = relief_subgrid_widen(box, margin, windowed->source.width, windowed->source.height);
    return open_window(windowed, box, level, job, error);
}

/* A run of a level in the window; NULL unless all of it is there. */
static const float *find_near(const relief_windowed_heights *windowed, int level, int column,
                              int row, int count)
{
    if (windowed->near.level_count == 0)
        return NULL;
    const relief_grid *grid =
        &windowed->near.levels[relief_mini(level, windowed->near.level_count - 1)];
    column -= windowed->window.holed.column >> level;
    row -= windowed->window.holed.row >> level;
    if (column < 0 || row < 0 || column + count > grid->width || row >= grid->height)
        return NULL;
    return (const float *)grid->values + (size_t)row * (size_t)grid->width + (size_t)column;
}

/* NULL unless the survey looks there. */
static float *find_probe(const relief_windowed_level *level, int column, int row)
{
    div_t x = div(column, level->paces[0]);
    div_t y = div(row, level->paces[1]);
    if (x.rem >= PROBES_PER_PLACE || y.rem >= PROBES_PER_PLACE)
        return NULL;
    int at = (y.quot * PROBES_PER_PLACE + y.rem) * PROBE_SIDE + x.quot * PROBES_PER_PLACE + x.rem;
    return level->probes + at;
}

static size_t overview_index(const relief_windowed_heights *windowed, int level, int column,
                             int row)
{
    int shift = windowed->held_level - level;
    return (size_t)(row >> shift) * (size_t)windowed->overview->width + (size_t)(column >> shift);
}

static float read_value(const relief_windowed_level *level, int column, int row)
{
    const relief_windowed_heights *windowed = level->windowed;
    const float *value = find_near(windowed, level->level, column, row, 1);
    value = value ? value : find_probe(level, column, row);
    if (value && !isnan(*value))
        return *value;
    return windowed->overview->heights[overview_index(windowed, level->level, column, row)];
}

static void read_level(const void *context, int row, int first, int count, float *out)
{
    const relief_windowed_level *level = context;
    const float *run = find_near(level->windowed, level->level, first, row, count);
    if (run)
        memcpy(out, run, (size_t)count * sizeof *out);
    for (int k = 0; !run && k < count; k++)
        out[k] = read_value(level, first + k, row);
}

/* The first level with its voids. */
static void read_given(const void *context, int row, int first, int count, float *out)
{
    const relief_windowed_heights *windowed = context;
    read_level(windowed->levels, row, first, count, out);
    for (int k = 0; windowed->casters && k < count; k++) {
        const float *near = find_near(windowed, 0, first + k, row, 1);
        const float *holed =
            near ? windowed->window.holed.field.heights + (near - windowed->window.filled.heights)
                 : windowed->casters + overview_index(windowed, 0, first + k, row);
        out[k] = isnan(*holed) ? NAN : out[k];
    }
}

static void keep_probes(relief_windowed_heights *windowed, int k, relief_subgrid box, bool empty)
{
    const relief_windowed_level *level = &windowed->levels[k];
    relief_subgrid values = relief_subgrid_coarsen(box, k);
    for (int j = values.south; j < values.north; j++) {
        if (j % level->paces[1] >= PROBES_PER_PLACE)
            continue;
        for (int i = values.west; i < values.east; i++) {
            float *probe = find_probe(level, i, j);
            if (probe)
                *probe = empty ? NAN : *find_near(windowed, k, i, j, 1);
        }
    }
}

static void keep_overview(relief_windowed_heights *windowed, relief_subgrid box, bool empty)
{
    int level = windowed->held_level;
    const relief_source_window *holed = &windowed->window.holed;
    relief_subgrid values = relief_subgrid_coarsen(box, level);
    for (int j = values.south; j < values.north; j++) {
        int middle = relief_mini((2 * j + 1) << (level - 1), box.north - 1);
        const float *samples = relief_field_row(&holed->field, middle - holed->row);
        for (int i = values.west; i < values.east; i++) {
            size_t at = overview_index(windowed, level, i, j);
            float height = empty ? NAN : *find_near(windowed, level, i, j, 1);
            int column = relief_mini((2 * i + 1) << (level - 1), box.east - 1);
            windowed->overview->heights[at] = height;
            if (windowed->casters)
                windowed->casters[at] = isnan(samples[column - holed->column]) ? NAN : height;
        }
    }
}

static bool take_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    relief_windowed_heights *windowed = context;
    if (!open_window(windowed, box, windowed->held_level, job, error))
        return false;
    bool empty = isnan(windowed->window.stats.min);
    for (int k = 0; k < windowed->held_level; k++)
        keep_probes(windowed, k, box, empty);
    keep_overview(windowed, box, empty);
    return true;
}

static bool allocate(relief_windowed_heights *windowed, bool voids, const relief_job *job,
                     relief_error *error)
{
    const relief_terrain_source *source = &windowed->source;
    int held = windowed->held_level;
    for (int k = 0; k < held; k++) {
        windowed->levels[k] = (relief_windowed_level){
            windowed,
            k,
            {relief_survey_pace(level_size(source->width, k)),
             relief_survey_pace(level_size(source->height, k))},
            relief_job_allocate(job, PROBE_SIDE, PROBE_SIDE * sizeof(float), error)};
        if (!windowed->levels[k].probes)
            return false;
    }
    windowed->overview = relief_job_create_field(
        job, level_size(source->width, held), level_size(source->height, held),
        ldexp(source->cell_x, held), ldexp(source->cell_y, held), error);
    if (windowed->overview && voids)
        windowed->casters = relief_job_allocate(job, relief_field_samples(windowed->overview),
                                                sizeof(float), error);
    return windowed->overview && (windowed->casters || !voids);
}

/* Windows with no ground at all have left voids in the overview. */
static bool hold_levels(relief_windowed_heights *windowed, const relief_job *job,
                        relief_error *error)
{
    if (relief_field_measure(windowed->overview, job).voids > 0) {
        relief_field *filled = relief_field_extended(windowed->overview, job, error);
        if (!filled)
            return false;
        relief_field_destroy(windowed->overview);
        windowed->overview = filled;
    }
    const relief_field *overview = windowed->overview;
    windowed->held = (relief_mipmap){.floats = true,
                                     .borrowed = true,
                                     .edge = EDGE_SLOPE,
                                     .levels[0].values = overview->heights};
    if (!relief_mipmap_allocate(&windowed->held, overview->width, overview->height, job, error))
        return false;
    relief_mipmap_reduce(&windowed->held, job);
    return true;
}

static void lend(relief_windowed_heights *windowed, relief_field_stats stats,
                 relief_painter *painter)
{
    const relief_terrain_source *source = &windowed->source;
    int held = windowed->held_level;
    relief_mipmap *heights = &painter->heights;
    *heights = relief_heights_laid_on(painter->field);
    heights->level_count = relief_mini(held + windowed->held.level_count, MIPMAP_LEVELS);
    for (int k = 0; k < heights->level_count; k++)
        heights->levels[k] =
            k >= held ? windowed->held.levels[k - held]
                      : (relief_grid){level_size(source->width, k), level_size(source->height, k),
                                      .read = read_level, .context = &windowed->levels[k]};
    painter->given =
        (relief_grid){source->width, source->height, .read = read_given, .context = windowed};
    relief_span span = {(float)stats.min, (float)stats.max};
    painter->height_state =
        (relief_height_state){span, span, stats.voids > 0, NULL, windowed->casters};
    painter->shadow_level = held;
    painter->sky_level =
        relief_maxi(relief_heights_level_within(heights, painter->most_sky_samples), held);
}

bool relief_windowed_heights_lend(relief_windowed_heights *windowed, relief_field_stats stats,
                                  relief_painter *painter, const relief_job *job,
                                  relief_error *error)
{
    int side = relief_maxi(windowed->window_side, 2 << windowed->held_level);
    bool done = allocate(windowed, stats.voids > 0, job, error) &&
                relief_visit_boxes(relief_source_whole(&windowed->source), side, "surveying",
                                   take_box, windowed, job, error) &&
                hold_levels(windowed, job, error);
    close_window(windowed);
    if (done)
        lend(windowed, stats, painter);
    return done;
}

void relief_windowed_heights_release(relief_windowed_heights *windowed, relief_painter *painter)
{
    if (painter && windowed->held.level_count) {
        painter->heights = (relief_mipmap){0};
        painter->height_state.casters = NULL;
    }
    close_window(windowed);
    relief_mipmap_release(&windowed->held);
    relief_field_destroy(windowed->overview);
    relief_free(windowed->casters);
    for (int k = 0; k < MIPMAP_LEVELS; k++)
        relief_free(windowed->levels[k].probes);
}
