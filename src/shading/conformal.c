#include "shading/conformal.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

/* Cells whose sizes differ by less than this ratio count as one size, and likewise their shapes.
 * Either errs by a hundredth of a shadow's length at most. */
#define SIZE_SPREAD 1.01
#define SHAPE_SPREAD 1.03
/* The most rows that one becomes. Mercator's would never reach a pole. */
#define MOST_STRETCH 16.0

/* A row's cell, as shares of the field's own. A pole's has no width. */
static void find_factors(const relief_placed_grid *grid, double row, double factors[2])
{
    relief_field_row_cell(grid->field, ldexp(row, grid->terrain.level), factors);
    factors[0] = fmax(factors[0] / grid->field->cell_x, 1e-6);
    factors[1] = fmax(factors[1] / grid->field->cell_y, 1e-6);
}

/* The lowest and highest of the rows' sizes, and of their depths over their widths. */
typedef struct spread {
    double sizes[2], shapes[2];
} spread;

static spread measure_cells(const relief_placed_grid *grid)
{
    spread found = {{INFINITY, 0}, {INFINITY, 0}};
    for (int j = 0; j < grid->terrain.grid.height; j++) {
        double factors[2];
        find_factors(grid, j, factors);
        found.sizes[0] = fmin(found.sizes[0], sqrt(factors[0] * factors[1]));
        found.sizes[1] = fmax(found.sizes[1], sqrt(factors[0] * factors[1]));
        found.shapes[0] = fmin(found.shapes[0], factors[1] / factors[0]);
        found.shapes[1] = fmax(found.shapes[1], factors[1] / factors[0]);
    }
    return found;
}

/* How many new rows a row needs for their cells to have that shape. */
static double find_stretch(const relief_placed_grid *grid, double row, double shape)
{
    double factors[2];
    find_factors(grid, row, factors);
    return fmin(factors[1] / factors[0] / shape, MOST_STRETCH);
}

static bool space_rows(relief_conformal *plan, const relief_placed_grid *source, double shape,
                       const relief_job *job, relief_error *error)
{
    int height = plan->source_rows;
    double *places = plan->places = relief_job_allocate(job, (size_t)height, sizeof *places, error);
    if (!places)
        return false;
    places[0] = 0;
    for (int j = 1; j < height; j++)
        places[j] = places[j - 1] + find_stretch(source, j - 0.5, shape);
    int count = plan->terrain.grid.height = (int)ceil(places[height - 1]) + 1;
    plan->origins = relief_job_allocate(job, (size_t)count, sizeof *plan->origins, error);
    for (int k = 0, j = 0; plan->origins && k < count; k++) {
        while (j < height - 2 && places[j + 1] <= k)
            j++;
        plan->origins[k] = j + (k - places[j]) / (places[j + 1] - places[j]);
    }
    return plan->origins;
}

/* Sets the scales, for cells of that shape. */
static bool scale_rows(relief_conformal *plan, const relief_placed_grid *source, double shape,
                       const relief_job *job, relief_error *error)
{
    int count = plan->terrain.grid.height;
    plan->terrain.step_y *= shape;
    plan->terrain.scales = plan->scales =
        relief_job_allocate(job, (size_t)count, sizeof(float), error);
    for (int k = 0; plan->scales && k < count; k++) {
        double row = plan->origins ? plan->origins[k] : k;
        double stretch = plan->origins ? find_stretch(source, row, shape) : 1;
        double factors[2];
        find_factors(source, row, factors);
        plan->scales[k] = (float)sqrt(factors[0] * factors[1] / stretch / shape);
    }
    return plan->scales;
}

bool relief_conformal_plan(relief_conformal *plan, const relief_placed_grid *source,
                           const relief_job *job, relief_error *error)
{
    *plan = (relief_conformal){source->terrain, .source_rows = source->terrain.grid.height};
    if (!source->field)
        return true;
    spread cells = measure_cells(source);
    if (cells.shapes[1] > SHAPE_SPREAD * cells.shapes[0]) {
        double shape = cells.shapes[0]; /* So no row is lost. */
        return space_rows(plan, source, shape, job, error) &&
               scale_rows(plan, source, shape, job, error);
    }
    double middle[2];
    find_factors(source, (plan->source_rows - 1) / 2.0, middle);
    if (cells.sizes[1] > SIZE_SPREAD * cells.sizes[0])
        return scale_rows(plan, source, middle[1] / middle[0], job, error);
    plan->terrain.step_x *= middle[0];
    plan->terrain.step_y *= middle[1];
    return true;
}

void relief_conformal_release(relief_conformal *plan)
{
    relief_free(plan->scales);
    relief_free(plan->places);
    relief_free(plan->origins);
}

/* The first of the two rows around `place`, among so many. */
static int row_below(double place, int rows)
{
    return relief_mini((int)place, rows - 2);
}

/* The rows around a box's, where `places` puts those. */
static relief_subgrid find_box(const double *places, int rows, relief_subgrid box)
{
    if (places) {
        box.south = row_below(places[box.south], rows);
        box.north = row_below(places[box.north - 1], rows) + 2;
    }
    return box;
}

relief_subgrid relief_conformal_swept_box(const relief_conformal *plan, relief_subgrid box)
{
    return find_box(plan->places, plan->terrain.grid.height, box);
}

relief_subgrid relief_conformal_source_box(const relief_conformal *plan, relief_subgrid box)
{
    return find_box(plan->origins, plan->source_rows, box);
}

typedef struct respacing {
    const relief_conformal *plan;
    const relief_lit_box *from, *to;
    relief_subgrid part; /* Of `to`. */
} respacing;

static size_t index_in(relief_subgrid box, int column, int row)
{
    return (size_t)(row - box.south) * (size_t)(box.east - box.west) + (size_t)(column - box.west);
}

static void stretch_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const respacing *work = context;
    relief_subgrid part = work->part;
    size_t width = (size_t)(part.east - part.west);
    for (int k = part.south + first; k < part.south + end; k++) {
        int row = row_below(work->plan->origins[k], work->plan->source_rows);
        float t = (float)(work->plan->origins[k] - row);
        size_t below = index_in(work->from->box, part.west, row);
        const float *south = work->from->heights + below;
        float *heights = work->to->heights + index_in(part, part.west, k);
        for (size_t i = 0; i < width; i++)
            heights[i] = relief_mixf(south[i], south[i + width], t);
        if (!work->to->casters)
            continue;
        const float *nearest = work->from->casters + below + (t > 0.5F ? width : 0);
        float *casters = work->to->casters + index_in(part, part.west, k);
        for (size_t i = 0; i < width; i++)
            casters[i] = isnan(nearest[i]) ? NAN : heights[i];
    }
}

bool relief_conformal_stretch(const relief_conformal *plan, const relief_lit_box *source,
                              relief_lit_box *swept, const relief_job *job, relief_error *error)
{
    relief_subgrid box = swept->box;
    size_t count = (size_t)relief_subgrid_area(box);
    swept->heights = relief_job_allocate(job, count, sizeof(float), error);
    swept->casters = source->casters ? relief_job_allocate(job, count, sizeof(float), error) : NULL;
    if (!swept->heights || (source->casters && !swept->casters))
        return false;
    relief_parallel_rows(job, NULL, box.east - box.west, box.north - box.south, stretch_rows,
                         &(respacing){plan, source, swept, box}, NULL);
    return true;
}

static void restore_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const respacing *work = context;
    const relief_conformal *plan = work->plan;
    relief_subgrid part = work->part;
    size_t size = work->from->light_size;
    size_t width = (size_t)(part.east - part.west);
    size_t next = (size_t)(work->from->box.east - work->from->box.west);
    for (int j = part.south + first; j < part.south + end; j++) {
        int row = plan->places ? row_below(plan->places[j], plan->terrain.grid.height) : j;
        float t = plan->places ? (float)(plan->places[j] - row) : 0;
        void *below = (char *)work->from->light + size * index_in(work->from->box, part.west, row);
        void *restored = (char *)work->to->light + size * index_in(work->to->box, part.west, j);
        if (!plan->places) {
            memcpy(restored, below, width * size);
        } else if (size == sizeof(uint8_t)) {
            const uint8_t *south = below;
            uint8_t *out = restored;
            for (size_t i = 0; i < width; i++)
                out[i] = (uint8_t)(relief_mixf(south[i], south[i + next], t) + 0.5F);
        } else {
            const uint16_t *south = below;
            uint16_t *out = restored;
            for (size_t i = 0; i < width; i++)
                out[i] = (uint16_t)(relief_mixf(south[i], south[i + next], t) + 0.5F);
        }
    }
}

void relief_conformal_restore(const relief_conformal *plan, const relief_lit_box *swept,
                              const relief_lit_box *source, relief_subgrid part,
                              const relief_job *job)
{
    relief_parallel_rows(job, NULL, part.east - part.west, part.north - part.south, restore_rows,
                         &(respacing){plan, swept, source, part}, NULL);
}

/* A sweep over all of a grid. */
typedef struct whole_sweep {
    relief_conformal plan;
    relief_lit_box source, swept;
} whole_sweep;

/* Sets the terrain to sweep, and where its light goes. */
static bool begin(whole_sweep *work, const relief_placed_grid *grid, void *light, size_t light_size,
                  const relief_job *job, relief_error *error)
{
    const relief_terrain_grid *given = &grid->terrain;
    work->swept = work->source =
        (relief_lit_box){relief_grid_whole(&given->grid), given->grid.values,
                         (float *)given->casters, light, light_size};
    if (!relief_conformal_plan(&work->plan, grid, job, error))
        return false;
    if (!work->plan.origins)
        return true;
    relief_terrain_grid *terrain = &work->plan.terrain;
    relief_lit_box *swept = &work->swept;
    *swept = (relief_lit_box){relief_grid_whole(&terrain->grid), .light_size = light_size};
    swept->light =
        relief_job_allocate(job, (size_t)relief_subgrid_area(swept->box), light_size, error);
    if (!swept->light || !relief_conformal_stretch(&work->plan, &work->source, swept, job, error))
        return false;
    terrain->grid.values = swept->heights;
    terrain->casters = swept->casters;
    return true;
}

static bool finish(whole_sweep *work, bool swept, const relief_job *job)
{
    if (work->swept.light != work->source.light) {
        if (swept)
            relief_conformal_restore(&work->plan, &work->swept, &work->source, work->source.box,
                                     job);
        relief_free(work->swept.light);
        relief_free(work->swept.heights);
        relief_free(work->swept.casters);
    }
    relief_conformal_release(&work->plan);
    return swept;
}

bool relief_placed_shadows(const relief_placed_grid *grid, relief_vec3 sun, double water,
                           uint8_t *clearance, const relief_job *job, relief_error *error)
{
    whole_sweep work;
    if (!begin(&work, grid, clearance, sizeof *clearance, job, error))
        return finish(&work, false, job);
    relief_sweep sweep = relief_sweep_shadows(&work.plan.terrain, sun, water, work.swept.light);
    bool swept = relief_sweep_run(&sweep, 0, sweep.band_count, "casting shadows", job, error);
    return finish(&work, swept, job);
}

bool relief_placed_open_sky(const relief_placed_grid *grid, double water, uint16_t *open,
                            const relief_job *job, relief_error *error)
{
    whole_sweep work;
    bool swept = begin(&work, grid, open, sizeof *open, job, error) &&
                 relief_open_sky(&work.plan.terrain, water, work.swept.light, job, error);
    return finish(&work, swept, job);
}
