#include "generate/noise.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"
#include "generate/noise_rows.h"

#include <math.h>
#include <string.h>

enum {
    BAND_ROWS = 128,
    WARP_OCTAVES = 4,
    LONGEST_PERIOD = 1 << 20 /* Cells: the kernels divide by it in floats. */
};

/* A little over 2, so that no two octaves' lattices line up. */
#define LACUNARITY 2.0137

/* From samples to lattice cells along one axis, in cells × 2^32. Integers make it exact. */
typedef struct axis {
    uint64_t step, start;
    int32_t period;
    uint64_t samples; /* In a period. */
} axis;

static uint64_t axis_place(const axis *along, int sample)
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

static axis axis_of(double cells_per_sample, int offset, int period_samples, uint32_t shift)
{
    if (period_samples) {
        double cells = fmin(fmax(round(cells_per_sample * period_samples), 1), LONGEST_PERIOD);
        return (axis){0, shift, (int32_t)cells, (uint64_t)period_samples};
    }
    uint64_t step = (uint64_t)(fmin(cells_per_sample, 0x1p30) * 0x1p32);
    return (axis){step, shift + (uint64_t)(int64_t)offset * step, 0, 0};
}

/* A noise, laid over one field. */
typedef struct lattices {
    relief_noise noise;
    axis x[RELIEF_MAX_OCTAVES], y[RELIEF_MAX_OCTAVES];
    uint32_t seeds[RELIEF_MAX_OCTAVES];
    float strengths[RELIEF_MAX_OCTAVES], warps[RELIEF_MAX_OCTAVES];
} lattices;

static void lay_out(lattices *all, const relief_noise *noise, const relief_field *field)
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
                            noise->wrap ? field->width : 0, (uint32_t)shifts);
        all->y[o] = axis_of(frequency / noise->wavelength[1], noise->offset[1],
                            noise->wrap ? field->height : 0, (uint32_t)(shifts >> 32));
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

static void begin_strip(const lattices *all, int column, relief_octave *octaves)
{
    for (int o = 0; o < all->noise.octaves; o++) {
        relief_octave *octave = &octaves[o];
        for (int k = 0; k < RELIEF_STRIP; k++) {
            uint64_t place = axis_place(&all->x[o], column + k);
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

enum { HEIGHT, EAST, NORTH, LAYERS }; /* The noise, and the two that displace it. */

typedef struct filling {
    relief_field *field;
    lattices layers[LAYERS];
    bool warped;
    relief_octave *octaves; /* `octave_count` for each worker. */
    int octave_count;
    void (*trace)(relief_octave *, int, int32_t);
    void (*sum)(const relief_noise *, const relief_octave *, const float *, const float *, float *);
} filling;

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
static void move_to_row(const filling *fill, const lattices *all, int row, bool traced,
                        relief_octave *octaves)
{
    for (int o = 0; o < all->noise.octaves; o++) {
        relief_octave *octave = &octaves[o];
        uint64_t place = axis_place(&all->y[o], row);
        int32_t cell = place_cell(place);
        uint32_t crossed = (uint32_t)cell - (uint32_t)octave->cell_y;
        if (traced && (!octave->lines_known || crossed > 0)) {
            octave->south_line ^= 1;
            if (!octave->lines_known || crossed > 1)
                fill->trace(octave, octave->south_line, cell);
            fill->trace(octave, octave->south_line ^ 1, (int32_t)((uint32_t)cell + 1));
            octave->lines_known = true;
        }
        octave->cell_y = cell;
        octave->share_y = relief_hash_unit((uint32_t)place);
        weigh_lines(octave, all->noise.kind == RELIEF_NOISE_SMOOTH ? octave->strength : 1);
    }
}

static void fill_strip(const filling *fill, int column, int first, int end, relief_octave *scratch)
{
    int own = fill->layers[HEIGHT].noise.octaves;
    relief_octave *octaves[LAYERS] = {scratch, scratch + own, scratch + own + WARP_OCTAVES};
    int last = fill->warped ? NORTH : HEIGHT;
    for (int layer = HEIGHT; layer <= last; layer++)
        begin_strip(&fill->layers[layer], column, octaves[layer]);
    int count = relief_mini(fill->field->width - column, RELIEF_STRIP);
    bool displaced = fill->warped || fill->layers[HEIGHT].noise.kind == RELIEF_NOISE_CELLS;
    float rows[LAYERS][RELIEF_STRIP] = {0};
    for (int row = first; row < end; row++) {
        float *heights = relief_field_row(fill->field, row) + column;
        for (int layer = last; layer >= HEIGHT; layer--) {
            bool moved = layer == HEIGHT && displaced;
            bool direct = layer == HEIGHT && count == RELIEF_STRIP;
            move_to_row(fill, &fill->layers[layer], row, !moved, octaves[layer]);
            fill->sum(&fill->layers[layer].noise, octaves[layer], moved ? rows[EAST] : NULL,
                      moved ? rows[NORTH] : NULL, direct ? heights : rows[layer]);
        }
        if (count < RELIEF_STRIP)
            memcpy(heights, rows[HEIGHT], (size_t)count * sizeof *heights);
    }
}

static void fill_band(void *context, int band, int worker)
{
    const filling *fill = context;
    int first = band * BAND_ROWS;
    int end = relief_mini(first + BAND_ROWS, fill->field->height);
    for (int column = 0; column < fill->field->width; column += RELIEF_STRIP)
        fill_strip(fill, column, first, end, fill->octaves + (size_t)worker * fill->octave_count);
}

bool relief_noise_fill(relief_field *field, const relief_noise *noise, const char *stage,
                       const relief_job *job, relief_error *error)
{
    filling fill = {.field = field,
                    .warped = noise->warp > 0,
                    .octave_count = noise->octaves + 2 * WARP_OCTAVES,
                    .trace = RELIEF_PICK_KERNEL(job, relief_octave_trace),
                    .sum = RELIEF_PICK_KERNEL(job, relief_noise_row)};
    lay_out(&fill.layers[HEIGHT], noise, field);
    relief_noise bend = *noise;
    bend.kind = RELIEF_NOISE_SMOOTH;
    bend.octaves = WARP_OCTAVES;
    bend.gain = 0.5F;
    bend.low = -1;
    bend.high = 1;
    for (int layer = EAST; fill.warped && layer < LAYERS; layer++) {
        uint64_t random = ~bend.seed;
        bend.seed = relief_random_next(&random);
        lay_out(&fill.layers[layer], &bend, field);
    }
    fill.octaves =
        relief_job_allocate(job, (size_t)relief_job_threads(job) * (size_t)fill.octave_count,
                            sizeof *fill.octaves, error);
    int bands = (field->height + BAND_ROWS - 1) / BAND_ROWS;
    bool done = fill.octaves && relief_parallel_stage(job, stage, bands, fill_band, &fill, error);
    relief_free(fill.octaves);
    return done;
}
