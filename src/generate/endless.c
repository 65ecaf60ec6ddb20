/* The endless methods, as a whole field or as a source of rectangles. */
#include "base/memory.h"
#include "base/scalar.h"
#include "base/sine.h"
#include "field/rows.h"
#include "generate/methods.h"
#include "generate/resolve.h"
#include "generate/wilds/wilds.h"

#include <math.h>

enum {
    OVERVIEW_SIDE = 4097, /* Samples. */
    HIGHEST_LEVEL = 24,
    WAVE_COLUMNS = 512 /* Whose sines are kept at a time. */
};

struct relief_endless {
    relief_generate_options options; /* Resolved. */
    relief_sampler sampler;
    union {
        relief_noise_plan noise;
        relief_wilds wilds;
    };
    bool edgeless;
    double exaggeration;
    relief_job job;
};

/* Turns of the wave from the origin to a point along an axis. */
static double wave_turns(const relief_generate_options *o, int axis, int64_t point, int level)
{
    double per_sample = o->cell[axis] / o->wavelength;
    if (o->wrap)
        per_sample = fmax(round(per_sample * o->size[axis]), 1) / o->size[axis];
    return (double)(o->offset[axis] + relief_sample_at(point, level)) * per_sample;
}

static void fill_waves(const void *plan, const relief_patch *patch, void *scratch)
{
    const relief_generate_options *options = plan;
    const double *range = options->range;
    double half = (range[1] - range[0]) / 2;
    double *sines = scratch;
    relief_rect rect = patch->rect;
    for (int first = 0; first < rect.width; first += WAVE_COLUMNS) {
        int count = relief_mini(rect.width - first, WAVE_COLUMNS);
        int64_t column = (int64_t)rect.column + first;
        for (int x = 0; x < count; x++)
            sines[x] = relief_sine(wave_turns(options, 0, column + x, patch->level));
        for (int y = 0; y < rect.height; y++) {
            float *row = relief_patch_row(patch, y) + first;
            double turns = wave_turns(options, 1, (int64_t)rect.row + y, patch->level);
            double swing = half * relief_cosine(turns);
            for (int x = 0; x < count; x++)
                row[x] = relief_clampf((float)(range[0] + half + swing * sines[x]), (float)range[0],
                                       (float)range[1]);
        }
    }
}

static void fill_flat(const void *plan, const relief_patch *patch, void *scratch)
{
    (void)scratch;
    float level = (float)((const relief_generate_options *)plan)->range[0];
    float *end = relief_patch_row(patch, patch->rect.height);
    for (float *height = patch->heights; height < end; height++)
        *height = level;
}

static relief_sampler sample_noise(relief_endless *world, relief_noise_kind kind,
                                   const relief_job *job)
{
    const relief_generate_options *options = &world->options;
    relief_noise noise = relief_noise_of(options, options->cell[0], options->cell[1]);
    noise.kind = kind;
    noise.warp = options->warp;
    noise.offset[0] = options->offset[0];
    noise.offset[1] = options->offset[1];
    noise.low = (float)options->range[0];
    noise.high = (float)options->range[1];
    return relief_noise_sampler(&world->noise, &noise, options->size, job);
}

static relief_sampler sample_formula(relief_endless *world, const relief_job *job)
{
    switch (world->options.method) {
    case RELIEF_GENERATOR_FBM:
        return sample_noise(world, RELIEF_NOISE_SMOOTH, job);
    case RELIEF_GENERATOR_RIDGED:
        return sample_noise(world, RELIEF_NOISE_RIDGED, job);
    case RELIEF_GENERATOR_VORONOI:
        return sample_noise(world, RELIEF_NOISE_CELLS, job);
    case RELIEF_GENERATOR_WAVES:
        return (relief_sampler){fill_waves, &world->options, WAVE_COLUMNS * sizeof(double)};
    default:
        return (relief_sampler){fill_flat, &world->options, 0};
    }
}

static bool choose_sampler(relief_endless *world, const relief_job *job, relief_error *error)
{
    if (world->options.method == RELIEF_GENERATOR_WILDS)
        return relief_wilds_sampler(&world->wilds, &world->options, &world->sampler, job, error);
    world->sampler = sample_formula(world, job);
    return true;
}

bool relief_make_endless(relief_field *field, const relief_generate_options *options,
                         const relief_job *job, relief_error *error)
{
    relief_endless world = {.options = *options};
    return choose_sampler(&world, job, error) &&
           relief_sampler_fill(&world.sampler, field, "generating", job, error);
}

relief_endless *relief_endless_create(const relief_generate_options *options, const relief_job *job,
                                      relief_error *error)
{
    relief_generate_options resolved = options ? *options : relief_generate_defaults();
    bool edgeless = resolved.size[0] == 0 && resolved.size[1] == 0 && !resolved.wrap;
    if (edgeless)
        resolved.size[0] = resolved.size[1] = OVERVIEW_SIDE;
    if (!relief_endless_resolve(&resolved, job, error))
        return NULL;
    relief_endless *world = relief_job_allocate(job, 1, sizeof *world, error);
    if (!world)
        return NULL;
    *world = (relief_endless){.options = resolved,
                              .edgeless = edgeless,
                              .exaggeration = 1,
                              .job = job ? *job : relief_job_defaults()};
    if (choose_sampler(world, job, error))
        return world;
    relief_free(world);
    return NULL;
}

void relief_endless_destroy(relief_endless *world)
{
    relief_free(world);
}

void relief_endless_exaggerate(relief_endless *world, double factor)
{
    world->exaggeration = factor;
}

static bool read_rectangle(void *context, int level, relief_rect rect, float *heights,
                           relief_error *error)
{
    const relief_endless *world = context;
    if (level < 0 || level > HIGHEST_LEVEL || rect.width < 0 || rect.height < 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a generated world has no rectangle of %dx%d at level %d", rect.width,
                           rect.height, level);
    void *scratch = relief_job_allocate(&world->job, 1, world->sampler.scratch_bytes, error);
    if (!scratch)
        return false;
    relief_patch patch = {level, rect, heights};
    world->sampler.fill(world->sampler.plan, &patch, scratch);
    relief_free(scratch);
    size_t count = (size_t)rect.width * (size_t)rect.height;
    if (world->exaggeration != 1)
        RELIEF_PICK_KERNEL(&world->job, relief_heights_scale)
    (heights, count, world->exaggeration, 0);
    return true;
}

relief_terrain_source relief_endless_source(relief_endless *world)
{
    const relief_generate_options *options = &world->options;
    return (relief_terrain_source){.width = options->size[0],
                                   .height = options->size[1],
                                   .cell_x = options->cell[0],
                                   .cell_y = options->cell[1],
                                   .read = read_rectangle,
                                   .context = world,
                                   .endless = world->edgeless};
}
