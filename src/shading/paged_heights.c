#include "shading/paged_heights.h"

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

static void close_window(relief_paged_heights *paged)
{
    relief_mipmap_release(&paged->near);
    relief_filled_window_release(&paged->window);
}

/* Widens a range to whole blocks, and to two of them at the map's end, which is extended from its
 * last two values. */
static void align(int *first, int *end, int block, int samples)
{
    *end = relief_mini((*end + block - 1) / block * block, samples);
    *first = relief_maxi(relief_mini(*first, *end - block - 1), 0) / block * block;
}

static bool open_window(relief_paged_heights *paged, relief_subgrid box, int level,
                        const relief_job *job, relief_error *error)
{
    close_window(paged);
    align(&box.west, &box.east, 1 << level, paged->source.width);
    align(&box.south, &box.north, 1 << level, paged->source.height);
    if (!relief_filled_window_read(&paged->window, &paged->source, box, job, error))
        return false;
    const relief_field *filled = &paged->window.filled;
    paged->near = (relief_mipmap){
        .floats = true, .borrowed = true, .edge = EDGE_SLOPE, .levels[0].values = filled->heights};
    if (!relief_mipmap_allocate(&paged->near, filled->width, filled->height, job, error))
        return false;
    relief_mipmap_reduce(&paged->near, job);
    return true;
}

bool relief_paged_heights_move(relief_paged_heights *paged, relief_subgrid box, int coarsest,
                               const relief_job *job, relief_error *error)
{
    int level = relief_mini(coarsest, paged->held_level - 1);
    int margin = relief_maxi(FILTER_MARGIN << level, FILLING_MARGIN);
    box = relief_subgrid_widen(box, margin, paged->source.width, paged->source.height);
    return open_window(paged, box, level, job, error);
}

/* A run of a level in the window; NULL unless all of it is there. */
static const float *find_near(const relief_paged_heights *paged, int level, int column, int row,
                              int count)
{
    if (paged->near.level_count == 0)
        return NULL;
    const relief_grid *grid = &paged->near.levels[relief_mini(level, paged->near.level_count - 1)];
    column -= paged->window.holed.column >> level;
    row -= paged->window.holed.row >> level;
    if (column < 0 || row < 0 || column + count > grid->width || row >= grid->height)
        return NULL;
    return (const float *)grid->values + (size_t)row * (size_t)grid->width + (size_t)column;
}

/* NULL unless the survey looks there. */
static float *find_probe(const relief_paged_level *level, int column, int row)
{
    div_t x = div(column, level->paces[0]);
    div_t y = div(row, level->paces[1]);
    if (x.rem >= PROBES_PER_PLACE || y.rem >= PROBES_PER_PLACE)
        return NULL;
    int at = (y.quot * PROBES_PER_PLACE + y.rem) * PROBE_SIDE + x.quot * PROBES_PER_PLACE + x.rem;
    return level->probes + at;
}

static size_t overview_index(const relief_paged_heights *paged, int level, int column, int row)
{
    int shift = paged->held_level - level;
    return (size_t)(row >> shift) * (size_t)paged->overview->width + (size_t)(column >> shift);
}

static float read_value(const relief_paged_level *level, int column, int row)
{
    const relief_paged_heights *paged = level->paged;
    const float *value = find_near(paged, level->level, column, row, 1);
    value = value ? value : find_probe(level, column, row);
    if (value && !isnan(*value))
        return *value;
    return paged->overview->heights[overview_index(paged, level->level, column, row)];
}

static void read_level(const void *context, int row, int first, int count, float *out)
{
    const relief_paged_level *level = context;
    const float *run = find_near(level->paged, level->level, first, row, count);
    if (run)
        memcpy(out, run, (size_t)count * sizeof *out);
    for (int k = 0; !run && k < count; k++)
        out[k] = read_value(level, first + k, row);
}

/* The first level with its voids. */
static void read_given(const void *context, int row, int first, int count, float *out)
{
    const relief_paged_heights *paged = context;
    read_level(paged->levels, row, first, count, out);
    for (int k = 0; paged->casters && k < count; k++) {
        const float *near = find_near(paged, 0, first + k, row, 1);
        const float *holed =
            near ? paged->window.holed.field.heights + (near - paged->window.filled.heights)
                 : paged->casters + overview_index(paged, 0, first + k, row);
        out[k] = isnan(*holed) ? NAN : out[k];
    }
}

static void keep_probes(relief_paged_heights *paged, int k, relief_subgrid box, bool empty)
{
    const relief_paged_level *level = &paged->levels[k];
    relief_subgrid values = relief_subgrid_coarsen(box, k);
    for (int j = values.south; j < values.north; j++) {
        if (j % level->paces[1] >= PROBES_PER_PLACE)
            continue;
        for (int i = values.west; i < values.east; i++) {
            float *probe = find_probe(level, i, j);
            if (probe)
                *probe = empty ? NAN : *find_near(paged, k, i, j, 1);
        }
    }
}

static void keep_overview(relief_paged_heights *paged, relief_subgrid box, bool empty)
{
    int level = paged->held_level;
    const relief_source_window *holed = &paged->window.holed;
    relief_subgrid values = relief_subgrid_coarsen(box, level);
    for (int j = values.south; j < values.north; j++) {
        int middle = relief_mini((2 * j + 1) << (level - 1), box.north - 1);
        const float *samples = relief_field_row(&holed->field, middle - holed->row);
        for (int i = values.west; i < values.east; i++) {
            size_t at = overview_index(paged, level, i, j);
            float height = empty ? NAN : *find_near(paged, level, i, j, 1);
            int column = relief_mini((2 * i + 1) << (level - 1), box.east - 1);
            paged->overview->heights[at] = height;
            if (paged->casters)
                paged->casters[at] = isnan(samples[column - holed->column]) ? NAN : height;
        }
    }
}

static bool take_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    relief_paged_heights *paged = context;
    if (!open_window(paged, box, paged->held_level, job, error))
        return false;
    bool empty = isnan(paged->window.stats.min);
    for (int k = 0; k < paged->held_level; k++)
        keep_probes(paged, k, box, empty);
    keep_overview(paged, box, empty);
    return true;
}

static bool allocate(relief_paged_heights *paged, bool voids, const relief_job *job,
                     relief_error *error)
{
    const relief_terrain_source *source = &paged->source;
    int held = paged->held_level;
    for (int k = 0; k < held; k++) {
        paged->levels[k] = (relief_paged_level){
            paged,
            k,
            {relief_survey_pace(level_size(source->width, k)),
             relief_survey_pace(level_size(source->height, k))},
            relief_job_allocate(job, PROBE_SIDE, PROBE_SIDE * sizeof(float), error)};
        if (!paged->levels[k].probes)
            return false;
    }
    paged->overview = relief_job_create_field(
        job, level_size(source->width, held), level_size(source->height, held),
        ldexp(source->cell_x, held), ldexp(source->cell_y, held), error);
    if (paged->overview && voids)
        paged->casters =
            relief_job_allocate(job, relief_field_samples(paged->overview), sizeof(float), error);
    return paged->overview && (paged->casters || !voids);
}

/* Windows with no ground at all have left voids in the overview. */
static bool hold_levels(relief_paged_heights *paged, const relief_job *job, relief_error *error)
{
    if (relief_field_measure(paged->overview, job).voids > 0) {
        relief_field *filled = relief_field_extended(paged->overview, job, error);
        if (!filled)
            return false;
        relief_field_destroy(paged->overview);
        paged->overview = filled;
    }
    const relief_field *overview = paged->overview;
    paged->held = (relief_mipmap){.floats = true,
                                  .borrowed = true,
                                  .edge = EDGE_SLOPE,
                                  .levels[0].values = overview->heights};
    if (!relief_mipmap_allocate(&paged->held, overview->width, overview->height, job, error))
        return false;
    relief_mipmap_reduce(&paged->held, job);
    return true;
}

static void lend(relief_paged_heights *paged, relief_field_stats stats, relief_painter *painter)
{
    const relief_terrain_source *source = &paged->source;
    int held = paged->held_level;
    relief_mipmap *heights = &painter->heights;
    *heights = relief_heights_laid_on(painter->field);
    heights->level_count = relief_mini(held + paged->held.level_count, MIPMAP_LEVELS);
    for (int k = 0; k < heights->level_count; k++)
        heights->levels[k] =
            k >= held ? paged->held.levels[k - held]
                      : (relief_grid){level_size(source->width, k), level_size(source->height, k),
                                      .read = read_level, .context = &paged->levels[k]};
    painter->given =
        (relief_grid){source->width, source->height, .read = read_given, .context = paged};
    relief_span span = {(float)stats.min, (float)stats.max};
    painter->height_state =
        (relief_height_state){span, span, stats.voids > 0, NULL, paged->casters};
    painter->shadow_level = held;
    painter->sky_level =
        relief_maxi(relief_heights_level_within(heights, painter->most_sky_samples), held);
}

bool relief_paged_heights_lend(relief_paged_heights *paged, relief_field_stats stats,
                               relief_painter *painter, const relief_job *job, relief_error *error)
{
    int side = relief_maxi(paged->window_side, 2 << paged->held_level);
    bool done = allocate(paged, stats.voids > 0, job, error) &&
                relief_visit_boxes(relief_source_whole(&paged->source), side, "surveying", take_box,
                                   paged, job, error) &&
                hold_levels(paged, job, error);
    close_window(paged);
    if (done)
        lend(paged, stats, painter);
    return done;
}

void relief_paged_heights_release(relief_paged_heights *paged, relief_painter *painter)
{
    if (painter && paged->held.level_count) {
        painter->heights = (relief_mipmap){0};
        painter->height_state.casters = NULL;
    }
    close_window(paged);
    relief_mipmap_release(&paged->held);
    relief_field_destroy(paged->overview);
    relief_free(paged->casters);
    for (int k = 0; k < MIPMAP_LEVELS; k++)
        relief_free(paged->levels[k].probes);
}
