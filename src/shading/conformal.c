#include "shading/conformal.h"

#include "base/memory.h"
#include "base/parallel.h"

/* Cells whose sizes differ by less than this ratio count as one size, and likewise their shapes.
 * Either errs by a hundredth of a shadow's length at most. */
#define SIZE_SPREAD 1.01
#define SHAPE_SPREAD 1.03
/* The most rows that one becomes. Mercator's would never reach a pole. */
#define MOST_STRETCH 16.0

typedef struct conformal {
    const relief_placed_grid *source;
    relief_terrain_grid terrain; /* To sweep. */
    float *scales;

    /* Only if the rows are spaced anew. */
    double *places;  /* Of each of the source's rows, among the new ones, */
    double *origins; /* and the reverse. */
    float *heights, *casters;
    void *swept, *result; /* The light on the new rows, and on the source's. */
    size_t light_size;    /* Bytes a sample. */
} conformal;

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

static bool space_rows(conformal *work, double shape, const relief_job *job, relief_error *error)
{
    int height = work->source->terrain.grid.height;
    double *places = work->places = relief_job_allocate(job, (size_t)height, sizeof *places, error);
    if (!places)
        return false;
    places[0] = 0;
    for (int j = 1; j < height; j++)
        places[j] = places[j - 1] + find_stretch(work->source, j - 0.5, shape);
    int count = work->terrain.grid.height = (int)ceil(places[height - 1]) + 1;
    work->origins = relief_job_allocate(job, (size_t)count, sizeof *work->origins, error);
    for (int k = 0, j = 0; work->origins && k < count; k++) {
        while (j < height - 2 && places[j + 1] <= k)
            j++;
        work->origins[k] = j + (k - places[j]) / (places[j + 1] - places[j]);
    }
    return work->origins;
}

/* Sets the scales, for cells of that shape. */
static bool scale_rows(conformal *work, double shape, const relief_job *job, relief_error *error)
{
    int count = work->terrain.grid.height;
    work->terrain.scales = work->scales =
        relief_job_allocate(job, (size_t)count, sizeof(float), error);
    for (int k = 0; work->scales && k < count; k++) {
        double row = work->origins ? work->origins[k] : k;
        double stretch = work->origins ? find_stretch(work->source, row, shape) : 1;
        double factors[2];
        find_factors(work->source, row, factors);
        work->scales[k] = (float)sqrt(factors[0] * factors[1] / stretch / shape);
    }
    return work->scales;
}

/* The first of the two rows around `place`, and how far it is toward the second. */
typedef struct between {
    size_t first; /* The index of its first sample. */
    float t;
} between;

static between find_rows(relief_grid grid, double place)
{
    int row = relief_mini((int)place, grid.height - 2);
    return (between){(size_t)row * (size_t)grid.width, (float)(place - row)};
}

static void stretch_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const conformal *work = context;
    const relief_terrain_grid *source = &work->source->terrain;
    size_t width = (size_t)source->grid.width;
    for (int k = first; k < end; k++) {
        between at = find_rows(source->grid, work->origins[k]);
        const float *south = (const float *)source->grid.values + at.first;
        float *heights = work->heights + (size_t)k * width;
        for (size_t i = 0; i < width; i++)
            heights[i] = relief_mixf(south[i], south[i + width], at.t);
        if (!work->casters)
            continue;
        const float *nearest = source->casters + at.first + (at.t > 0.5F ? width : 0);
        float *casters = work->casters + (size_t)k * width;
        for (size_t i = 0; i < width; i++)
            casters[i] = isnan(nearest[i]) ? NAN : heights[i];
    }
}

static void restore_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const conformal *work = context;
    size_t width = (size_t)work->terrain.grid.width;
    for (int j = first; j < end; j++) {
        between at = find_rows(work->terrain.grid, work->places[j]);
        if (work->light_size == sizeof(uint8_t)) {
            const uint8_t *south = (const uint8_t *)work->swept + at.first;
            uint8_t *out = (uint8_t *)work->result + (size_t)j * width;
            for (size_t i = 0; i < width; i++)
                out[i] = (uint8_t)(relief_mixf(south[i], south[i + width], at.t) + 0.5F);
        } else {
            const uint16_t *south = (const uint16_t *)work->swept + at.first;
            uint16_t *out = (uint16_t *)work->result + (size_t)j * width;
            for (size_t i = 0; i < width; i++)
                out[i] = (uint16_t)(relief_mixf(south[i], south[i + width], at.t) + 0.5F);
        }
    }
}

static bool stretch_ground(conformal *work, const relief_job *job, relief_error *error)
{
    relief_terrain_grid *terrain = &work->terrain;
    size_t count = (size_t)terrain->grid.width * (size_t)terrain->grid.height;
    work->swept = relief_job_allocate(job, count, work->light_size, error);
    terrain->grid.values = work->heights = relief_job_allocate(job, count, sizeof(float), error);
    bool holed = terrain->casters;
    if (holed)
        terrain->casters = work->casters = relief_job_allocate(job, count, sizeof(float), error);
    if (!work->swept || !work->heights || (holed && !work->casters))
        return false;
    relief_parallel_rows(job, NULL, terrain->grid.width, terrain->grid.height, stretch_rows, work,
                         NULL);
    return true;
}

/* Sets the terrain to sweep, and where its light goes. */
static bool begin(conformal *work, const relief_job *job, relief_error *error)
{
    work->terrain = work->source->terrain;
    work->swept = work->result;
    if (!work->source->field)
        return true;
    spread cells = measure_cells(work->source);
    if (cells.shapes[1] > SHAPE_SPREAD * cells.shapes[0]) {
        double shape = cells.shapes[0]; /* So no row is lost. */
        work->terrain.step_y *= shape;
        return space_rows(work, shape, job, error) && scale_rows(work, shape, job, error) &&
               stretch_ground(work, job, error);
    }
    double middle[2];
    find_factors(work->source, (work->terrain.grid.height - 1) / 2.0, middle);
    if (cells.sizes[1] > SIZE_SPREAD * cells.sizes[0]) {
        work->terrain.step_y *= middle[1] / middle[0];
        return scale_rows(work, middle[1] / middle[0], job, error);
    }
    work->terrain.step_x *= middle[0];
    work->terrain.step_y *= middle[1];
    return true;
}

static bool finish(conformal *work, bool swept, const relief_job *job)
{
    relief_grid grid = work->source->terrain.grid;
    if (work->swept != work->result) {
        if (swept)
            relief_parallel_rows(job, NULL, grid.width, grid.height, restore_rows, work, NULL);
        relief_free(work->swept);
    }
    relief_free(work->scales);
    relief_free(work->places);
    relief_free(work->origins);
    relief_free(work->heights);
    relief_free(work->casters);
    return swept;
}

bool relief_placed_shadows(const relief_placed_grid *grid, relief_vec3 sun, double water,
                           uint8_t *clearance, const relief_job *job, relief_error *error)
{
    conformal work = {.source = grid, .light_size = sizeof *clearance};
    work.result = clearance;
    if (!begin(&work, job, error))
        return finish(&work, false, job);
    relief_sweep sweep = relief_sweep_shadows(&work.terrain, sun, water, work.swept);
    bool swept = relief_sweep_run(&sweep, 0, sweep.band_count, "casting shadows", job, error);
    return finish(&work, swept, job);
}

bool relief_placed_open_sky(const relief_placed_grid *grid, double water, uint16_t *open,
                            const relief_job *job, relief_error *error)
{
    conformal work = {.source = grid, .light_size = sizeof *open};
    work.result = open;
    bool swept =
        begin(&work, job, error) && relief_open_sky(&work.terrain, water, work.swept, job, error);
    return finish(&work, swept, job);
}
