#include "generate/noise.h"

#include "base/random.h"
#include "base/scalar.h"
#include "generate/noise_rows.h"

#include <math.h>
#include <string.h>

enum {
    WARP_OCTAVES = 4,
    LONGEST_PERIOD = 1 << 20 /* Cells: the kernels divide by it in floats. */
};

/* A little over 2, so that no two octaves' lattices line up. */
#define LACUNARITY 2.0137

static uint64_t axis_place(const relief_axis *along, int64_t sample)
{
    uint64_t at = (uint64_t)sample;
    if (!along->period)
        return along->start + at * along->step;
    uint64_t cells = at % along->samples * (uint64_t)along->period;
    return along->start + (cells / along->samples << 32) +
           (cells % along->samples << 32) / along->samples;
}

static int32_t place_cell(uint64_t place)
{
    return (int32_t)(uint32_t)(place >> 32);
}

static relief_axis axis_of(double cells_per_sample, int offset, int period_samples, uint32_t shift)
{
    if (period_samples) {
        double cells = fmin(fmax(round(cells_per_sample * period_samples), 1), LONGEST_PERIOD);
        return (relief_axis){0, shift, (int32_t)cells, (uint64_t)period_samples};
    }
    uint64_t step = (uint64_t)(fmin(cells_per_sample, 0x1p30) * 0x1p32);
    return (relief_axis){step, shift + (uint64_t)(int64_t)offset * step, 0, 0};
}

static void lay_out(relief_lattices *all, const relief_noise *noise, const int size[2])
{
    /* What brings a sum of octaves whose strengths add up to 1 to about -1..1, or 0..1. */
    static const float scales[] = {
        [RELIEF_NOISE_SMOOTH] = 1.5F, [RELIEF_NOISE_RIDGED] = 1, [RELIEF_NOISE_CELLS] = 0.6F};
    all->noise = *noise;
    uint64_t random = noise->seed;
    double frequency = 1;
    float strength = 1;
    float total = 0;
    for (int o = 0; o < noise->octaves; o++) {
        uint64_t shifts = relief_random_next(&random);
        all->x[o] = axis_of(frequency / noise->wavelength[0], noise->offset[0],
                            noise->wrap ? size[0] : 0, (uint32_t)shifts);
        all->y[o] = axis_of(frequency / noise->wavelength[1], noise->offset[1],
                            noise->wrap ? size[1] : 0, (uint32_t)(shifts >> 32));
        all->seeds[o] = (uint32_t)relief_random_next(&random);
        all->warps[o] = (float)(frequency * noise->warp);
        all->strengths[o] = strength;
        total += strength;
        strength *= noise->gain;
        frequency *= LACUNARITY;
    }
    for (int o = 0; o < noise->octaves; o++)
        all->strengths[o] *= scales[noise->kind] / total;
}

static void begin_strip(const relief_lattices *all, int level, int64_t column,
                        relief_octave *octaves)
{
    for (int o = 0; o < all->noise.octaves; o++) {
        relief_octave *octave = &octaves[o];
        for (int k = 0; k < RELIEF_STRIP; k++) {
            uint64_t place = axis_place(&all->x[o], relief_sample_at(column + k, level));
            octave->cell_x[k] = place_cell(place);
            octave->share_x[k] = relief_hash_unit((uint32_t)place);
            octave->blend_x[k] = relief_fade(octave->share_x[k]);
            uint32_t period = (uint32_t)all->x[o].period;
            uint32_t west = (uint32_t)octave->cell_x[k];
            octave->west[k] = period ? west % period : west;
            octave->east[k] = period ? (west + 1) % period : west + 1;
        }
        octave->lines_known = false;
        octave->south_line = 0;
        octave->cell_y = 0;
        octave->period[0] = all->x[o].period;
        octave->period[1] = all->y[o].period;
        octave->warp[0] = octave->warp[1] = all->warps[o];
        octave->seed = all->seeds[o];
        octave->strength = all->strengths[o];
    }
}

enum { HEIGHT, EAST, NORTH, LAYERS };

static void weigh_lines(relief_octave *octave, float strength)
{
    float *south = octave->line_weights[octave->south_line];
    float *north = octave->line_weights[octave->south_line ^ 1];
    north[0] = relief_fade(octave->share_y) * strength;
    south[0] = strength - north[0];
    south[1] = south[0] * octave->share_y;
    north[1] = north[0] * (octave->share_y - 1);
}

/* Lattice lines are traced only when a row crosses one, which is where the speed comes from. */
static void move_to_row(const relief_noise_plan *plan, const relief_lattices *all, int64_t row,
                        bool traced, relief_octave *octaves)
{
    for (int o = 0; o < all->noise.octaves; o++) {
        relief_octave *octave = &octaves[o];
        uint64_t place = axis_place(&all->y[o], row);
        int32_t cell = place_cell(place);
        uint32_t crossed = (uint32_t)cell - (uint32_t)octave->cell_y;
        if (traced && (!octave->lines_known || crossed > 0)) {
            octave->south_line ^= 1;
            if (!octave->lines_known || crossed > 1)
                plan->trace(octave, octave->south_line, cell);
            plan->trace(octave, octave->south_line ^ 1, (int32_t)((uint32_t)cell + 1));
            octave->lines_known = true;
        }
        octave->cell_y = cell;
        octave->share_y = relief_hash_unit((uint32_t)place);
        weigh_lines(octave, all->noise.kind == RELIEF_NOISE_SMOOTH ? octave->strength : 1);
    }
}

static void fill_strip(const relief_noise_plan *plan, const relief_patch *patch, int first,
                       relief_octave *scratch)
{
    int own = plan->layers[HEIGHT].noise.octaves;
    relief_octave *octaves[LAYERS] = {scratch, scratch + own, scratch + own + WARP_OCTAVES};
    int last = plan->warped ? NORTH : HEIGHT;
    relief_rect rect = patch->rect;
    for (int layer = HEIGHT; layer <= last; layer++)
        begin_strip(&plan->layers[layer], patch->level, (int64_t)rect.column + first,
                    octaves[layer]);
    int count = relief_mini(rect.width - first, RELIEF_STRIP);
    bool displaced = plan->warped || plan->layers[HEIGHT].noise.kind == RELIEF_NOISE_CELLS;
    float rows[LAYERS][RELIEF_STRIP] = {0};
    for (int y = 0; y < rect.height; y++) {
        float *heights = relief_patch_row(patch, y) + first;
        int64_t row = relief_sample_at((int64_t)rect.row + y, patch->level);
        for (int layer = last; layer >= HEIGHT; layer--) {
            bool moved = layer == HEIGHT && displaced;
            bool direct = layer == HEIGHT && count == RELIEF_STRIP;
            move_to_row(plan, &plan->layers[layer], row, !moved, octaves[layer]);
            plan->sum(&plan->layers[layer].noise, octaves[layer], moved ? rows[EAST] : NULL,
                      moved ? rows[NORTH] : NULL, direct ? heights : rows[layer]);
        }
        if (count < RELIEF_STRIP)
            memcpy(heights, rows[HEIGHT], (size_t)count * sizeof *heights);
    }
}

static void fill_patch(const void *plan, const relief_patch *patch, void *scratch)
{
    for (int first = 0; first < patch->rect.width; first += RELIEF_STRIP)
        fill_strip(plan, patch, first, scratch);
}

relief_sampler relief_noise_sampler(relief_noise_plan *plan, const relief_noise *noise,
                                    const int size[2], const relief_job *job)
{
    *plan = (relief_noise_plan){.warped = noise->warp > 0,
                                .trace = RELIEF_PICK_KERNEL(job, relief_octave_trace),
                                .sum = RELIEF_PICK_KERNEL(job, relief_noise_row)};
    lay_out(&plan->layers[HEIGHT], noise, size);
    relief_noise bend = *noise;
    bend.kind = RELIEF_NOISE_SMOOTH;
    bend.octaves = WARP_OCTAVES;
    bend.gain = 0.5F;
    bend.low = -1;
    bend.high = 1;
    for (int layer = EAST; plan->warped && layer < LAYERS; layer++) {
        uint64_t random = ~bend.seed;
        bend.seed = relief_random_next(&random);
        lay_out(&plan->layers[layer], &bend, size);
    }
    size_t octaves = (size_t)noise->octaves + (size_t)2 * WARP_OCTAVES;
    return (relief_sampler){fill_patch, plan, octaves * sizeof(relief_octave)};
}

bool relief_noise_fill(relief_field *field, const relief_noise *noise, const char *stage,
                       const relief_job *job, relief_error *error)
{
    relief_noise_plan plan;
    int size[2] = {field->width, field->height};
    relief_sampler sampler = relief_noise_sampler(&plan, noise, size, job);
    return relief_sampler_fill(&sampler, field, stage, job, error);
}
