#include "shading/lighting.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "field/size.h"
#include "shading/bands.h"

/* Steps. */
enum { SKY_LEAD = 128, FAR_RUN = 512 };
/* Samples. Bands reach past a box by about this margin. */
enum { LEAST_SIDE = 256, MOST_SIDE = 2048, MARGIN = 300, MOST_OVERVIEW_SIDE = 2048 };
/* The overview is asked about one of so many lines, at distances that grow by this share. */
enum { FAR_LINE_PACE = 5 };
#define FAR_GROWTH (1.0 / 48)

static size_t light_size(const relief_lighting *lighting)
{
    return lighting->sky ? sizeof(uint16_t) : sizeof(uint8_t);
}

static int choose_side(const relief_lighting *lighting)
{
    double copies = (lighting->stats.voids > 0 ? 2 : 1) * (lighting->plan.origins ? 2.3 : 1);
    double samples = 0.8e6 * lighting->megabytes / (copies * sizeof(float) + 3);
    int side = MOST_SIDE;
    while (side > LEAST_SIDE && side + 2 * (MARGIN + SKY_LEAD) > sqrt(samples))
        side /= 2;
    return side;
}

static bool make_overview(relief_lighting *lighting, const relief_field *grid,
                          const relief_job *job, relief_error *error)
{
    double share = lighting->megabytes / 5;
    int side = relief_source_window_side(share, sizeof(float), MOST_OVERVIEW_SIDE);
    int size[2] = {relief_mini(side, relief_maxi(grid->width, grid->height)), 0};
    int width = 0;
    int height = 0;
    relief_field_fit_size(grid, size, &width, &height);
    lighting->overview =
        relief_terrain_source_resample(&lighting->source, width, height, 3 * share, job, error);
    return lighting->overview;
}

bool relief_lighting_prepare(relief_lighting *lighting, const relief_job *job, relief_error *error)
{
    relief_field grid = relief_terrain_source_grid(&lighting->source);
    double widening = lighting->sky ? lighting->widening : 1;
    relief_placed_grid placed = {{.grid = {.width = grid.width, .height = grid.height},
                                  .step_x = grid.cell_x * widening,
                                  .step_y = grid.cell_y * widening},
                                 &grid};
    if (!relief_conformal_plan(&lighting->plan, &placed, job, error))
        return false;
    const relief_terrain_grid *terrain = &lighting->plan.terrain;
    lighting->least_scale = 1;
    for (int j = 0; terrain->scales && j < terrain->grid.height; j++)
        lighting->least_scale = relief_minf(terrain->scales[j], lighting->least_scale);
    lighting->side = choose_side(lighting);
    lighting->sweep_count = lighting->sky ? SKY_AZIMUTHS : 1;
    for (int k = 0; k < lighting->sweep_count; k++)
        lighting->sweeps[k] =
            lighting->sky ? relief_sweep_sky(terrain, lighting->water, k)
                          : relief_sweep_shadows(terrain, lighting->sun, lighting->water, NULL);
    return !lighting->sky || make_overview(lighting, &grid, job, error);
}

void relief_lighting_release(relief_lighting *lighting)
{
    relief_conformal_release(&lighting->plan);
    relief_field_destroy(lighting->overview);
}

/* A box of the swept grid, and what holds it. */
typedef struct ground {
    relief_lit_box swept;
    relief_filled_window window;
    bool stretched;
} ground;

/* Release it, also on failure. */
static bool read_ground(ground *read, const relief_lighting *lighting, relief_subgrid box,
                        const relief_job *job, relief_error *error)
{
    const relief_conformal *plan = &lighting->plan;
    relief_filled_window *window = &read->window;
    *read = (ground){{box, .light_size = light_size(lighting)}, .stretched = plan->origins != NULL};
    relief_lit_box given = {relief_conformal_source_box(plan, box),
                            .light_size = light_size(lighting)};
    if (!relief_filled_window_read(window, &lighting->source, given.box, job, error))
        return false;
    given.heights = window->filled.heights;
    given.casters = window->stats.voids > 0 ? window->holed.field.heights : NULL;
    if (read->stretched)
        return relief_conformal_stretch(plan, &given, &read->swept, job, error);
    read->swept = given;
    return true;
}

static void release_ground(ground *read)
{
    if (read->stretched) {
        relief_free(read->swept.heights);
        relief_free(read->swept.casters);
    }
    relief_free(read->swept.light);
    relief_filled_window_release(&read->window);
}

/* The steps within which anything can shade ground that is this low. */
static int find_reach(const relief_lighting *lighting, double lowest)
{
    const relief_sweep *sweep = lighting->sweeps;
    if (sweep->worth == 0 || isnan(lowest))
        return 0;
    double highest = fmax(lighting->stats.max, lighting->water);
    double reach = relief_sweep_reach(sweep, highest - lowest) / (double)lighting->least_scale;
    return (int)fmin(ceil(reach), sweep->length);
}

typedef struct box_work {
    const relief_lighting *lighting;
    relief_lit_box result;

    relief_subgrid target; /* On the swept grid. */
    int lead, reach;       /* Steps before it: in the ground that is read, and in all. */
    ground near;
    const relief_sweep *sweep;
    int first_band;
    const relief_job *job;
} box_work;

/* Brings `shadows` up to a run's first step from the samples before it. */
static bool carry_sun(const box_work *work, relief_band_run run, relief_band_shadows *shadows,
                      relief_error *error)
{
    relief_job alone = *work->job;
    alone.threads = 1;
    alone.progress = NULL;
    int first = relief_band_over(work->sweep, run.band, work->target, work->reach).first;
    for (; first < run.first; first += FAR_RUN) {
        relief_band_run before = {run.band, first, relief_mini(first + FAR_RUN, run.first)};
        relief_subgrid box = relief_band_box(work->sweep, before);
        if (relief_subgrid_is_empty(box))
            continue;
        ground far;
        bool done = read_ground(&far, work->lighting, box, &alone, error);
        if (done)
            relief_band_sweep(work->sweep, before, &far.swept, shadows, &alone);
        release_ground(&far);
        if (!done)
            return false;
    }
    return true;
}

/* Raises one line's shadows, as they are just before a run, to those of the overview. */
static void march_overview(const box_work *work, relief_band_run run, int line,
                           relief_band_shadows shadows)
{
    const relief_lighting *lighting = work->lighting;
    const relief_conformal *plan = &lighting->plan;
    const relief_sweep *sweep = work->sweep;
    double least_stride = lighting->overview->cell_x / lighting->source.cell_x / 2;
    double sunk = 0; /* Steps, each times its row's scale. */
    double back = 0;
    double stride = 0;
    while (back < run.first) {
        double at[2];
        relief_band_point(sweep, run.band, line, run.first - 1 - back, at);
        int row = (int)fmin(fmax(at[1] + 0.5, 0), plan->terrain.grid.height - 1);
        sunk += stride * (plan->scales ? plan->scales[row] : 1);
        if (lighting->stats.max - sunk * sweep->drops[0] < shadows[0][line] &&
            lighting->stats.max - sunk * sweep->drops[1] < shadows[1][line])
            return;
        double y = plan->origins ? plan->origins[row] + at[1] - row : at[1];
        double height = relief_field_height(lighting->overview, at[0] * lighting->source.cell_x,
                                            y * lighting->source.cell_y);
        for (int k = 0; k < sweep->altitudes; k++)
            shadows[k][line] =
                relief_maxf((float)(height - sunk * sweep->drops[k]), shadows[k][line]);
        stride = fmax(least_stride, back * FAR_GROWTH);
        back += stride;
    }
}

static void carry_sky(const box_work *work, relief_band_run run, relief_band_shadows shadows)
{
    _Static_assert(SWEEP_LINES % FAR_LINE_PACE == 0, "the first and last lines are marched");
    for (int line = 0; line <= SWEEP_LINES; line += FAR_LINE_PACE)
        march_overview(work, run, line, shadows);
    for (int k = 0; k < SWEEP_ALTITUDES; k++) {
        for (int line = 0; line < SWEEP_LINES; line++) {
            const float *marched = &shadows[k][line - line % FAR_LINE_PACE];
            float t = (float)(line % FAR_LINE_PACE) / FAR_LINE_PACE;
            shadows[k][line] = relief_mixf(marched[0], marched[FAR_LINE_PACE], t);
        }
    }
}

static bool sweep_band(void *context, int item, int worker, relief_error *error)
{
    (void)worker;
    const box_work *work = context;
    const relief_sweep *sweep = work->sweep;
    relief_band_run run =
        relief_band_over(sweep, work->first_band + item, work->target, work->lead);
    if (run.end == 0)
        return true;
    /* Far enough below all ground that no soft edge reaches it. */
    double lowest = fmin(work->lighting->stats.min, 0);
    double softest = 1 / sweep->sharpness[sweep->altitudes - 1];
    float none = (float)(2 * lowest - 100 * softest - 1);
    relief_band_shadows shadows;
    for (int k = 0; k < SWEEP_ALTITUDES; k++)
        for (int line = 0; line <= SWEEP_LINES; line++)
            shadows[k][line] = none;
    if (work->lighting->sky)
        carry_sky(work, run, shadows);
    else if (!carry_sun(work, run, &shadows, error))
        return false;
    relief_band_sweep(sweep, run, &work->near.swept, &shadows, work->job);
    return true;
}

/* All that the sweeps' bands touch on their way over the target. */
static relief_subgrid find_near(const box_work *work)
{
    relief_subgrid near = work->target;
    for (int k = 0; k < work->lighting->sweep_count; k++) {
        const relief_sweep *sweep = &work->lighting->sweeps[k];
        int band = 0;
        int end = 0;
        for (relief_bands_over(sweep, work->target, &band, &end); band < end; band++)
            near = relief_subgrid_join(
                near,
                relief_band_box(sweep, relief_band_over(sweep, band, work->target, work->lead)));
    }
    return near;
}

static bool sweep_near(box_work *work, const relief_job *job, relief_error *error)
{
    const relief_lighting *lighting = work->lighting;
    relief_lit_box *swept = &work->near.swept;
    swept->light = relief_job_allocate_zeroed(job, (size_t)relief_subgrid_area(swept->box),
                                              swept->light_size, error);
    relief_job pinned = relief_job_pin(job);
    work->job = &pinned;
    work->reach = find_reach(lighting, work->near.window.stats.min);
    bool done = swept->light;
    for (int k = 0; done && k < lighting->sweep_count; k++) {
        int end = 0;
        work->sweep = &lighting->sweeps[k];
        relief_bands_over(work->sweep, work->target, &work->first_band, &end);
        done = relief_parallel_try(&pinned, "lighting", end - work->first_band, sweep_band, work,
                                   error);
    }
    work->job = NULL;
    return done;
}

static bool light_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    box_work *work = context;
    const relief_lighting *lighting = work->lighting;
    work->target = relief_conformal_swept_box(&lighting->plan, box);
    work->lead = lighting->sky
                     ? SKY_LEAD
                     : relief_mini(find_reach(lighting, lighting->stats.min), lighting->side / 2);
    bool done = read_ground(&work->near, lighting, find_near(work), job, error) &&
                sweep_near(work, job, error);
    if (done)
        relief_conformal_restore(&lighting->plan, &work->near.swept, &work->result, box, job);
    release_ground(&work->near);
    return done;
}

bool relief_lighting_read(const relief_lighting *lighting, relief_subgrid box, void *light,
                          const relief_job *job, relief_error *error)
{
    box_work work = {lighting, .result = {box, .light = light, light_size(lighting)}};
    return relief_visit_boxes(box, lighting->side, "lighting", light_box, &work, job, error);
}
