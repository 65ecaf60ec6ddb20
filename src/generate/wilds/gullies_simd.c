/* Noise on the slopes. Gullies are waves whose crests lie along the fall line, each octave turned
 * by the sides of the last, so that they branch: the idea of the "erosion filter" of clayjohn,
 * Fewes and Rune Skovbo Johansen. */
#include "generate/wilds/slopes.h"

#include "base/scalar.h"

#include <math.h>

typedef struct corners {
    uint32_t south_west, south_east, north_west, north_east;
} corners;

/* A point in its square of an octave. */
typedef struct square {
    float east, north;
    corners hashes;
} square;

static inline uint32_t scramble(uint32_t bits)
{
    return (bits ^ bits >> 15) * 0x85ebca6bU;
}

static inline square find_square(relief_wilds_octave octave, uint32_t x, uint32_t y)
{
    uint32_t u = x * (uint32_t)octave.cosine + y * (uint32_t)octave.sine + octave.seed;
    uint32_t v = y * (uint32_t)octave.cosine - x * (uint32_t)octave.sine + octave.seed * 77;
    uint32_t side = 1U << octave.shift;
    float per_side = 1 / (float)side;
    uint32_t west = (u >> octave.shift) * 0x9e3779b1U;
    uint32_t east = ((u + side) >> octave.shift) * 0x9e3779b1U;
    uint32_t south = (v >> octave.shift) * 0x7feb352dU + octave.seed;
    uint32_t north = ((v + side) >> octave.shift) * 0x7feb352dU + octave.seed;
    return (square){(float)(int32_t)(u & (side - 1)) * per_side,
                    (float)(int32_t)(v & (side - 1)) * per_side,
                    {scramble(west ^ south), scramble(east ^ south), scramble(west ^ north),
                     scramble(east ^ north)}};
}

static inline float blend(square at, float south_west, float south_east, float north_west,
                          float north_east)
{
    float east = relief_smoothstepf(at.east);
    return relief_mixf(relief_mixf(south_west, south_east, east),
                       relief_mixf(north_west, north_east, east), relief_smoothstepf(at.north));
}

static inline float value_noise(square at, int shift)
{
    return blend(at, relief_wilds_signed(at.hashes.south_west, shift),
                 relief_wilds_signed(at.hashes.south_east, shift),
                 relief_wilds_signed(at.hashes.north_west, shift),
                 relief_wilds_signed(at.hashes.north_east, shift));
}

void RELIEF_KERNEL(relief_wilds_bend)(const relief_wilds_slopes *slopes, relief_wilds_batch *batch,
                                      int count)
{
    for (int k = 0; k < RELIEF_WILDS_ROOM; k++)
        batch->bend_x[k] = batch->bend_y[k] = 0;
    for (int index = 0; index < RELIEF_WILDS_BENDS; index++) {
        relief_wilds_octave octave = slopes->bends[index];
        float reach = 0.16F * octave.size;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            square at = find_square(octave, batch->x[k], batch->y[k]);
            batch->bend_x[k] += reach * value_noise(at, 0);
            batch->bend_y[k] += reach * value_noise(at, 10);
        }
    }
}

/* Near a sine wave, of parabolas. A whole turn is 2^32. */
static inline float wave(uint32_t phase)
{
    float half_turns = relief_wilds_signed(phase, 0);
    return half_turns * (1 - fabsf(half_turns));
}

/* An octave at a batch's points. Short loops keep more of the processor busy than one long one. */
typedef struct waves {
    _Alignas(64) float across_x[RELIEF_WILDS_ROOM], across_y[RELIEF_WILDS_ROOM]; /* The contour. */
    float cosine[RELIEF_WILDS_ROOM], sine[RELIEF_WILDS_ROOM];
} waves;

#define WAVES_A_CELL 1.1F

static void find_contours(const relief_wilds_batch *batch, int count, waves *restrict out)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float x = batch->slope_x[k];
        float y = batch->slope_y[k];
        float per_slope = 1 / sqrtf(x * x + y * y + 0.002F);
        out->across_x[k] = -y * per_slope;
        out->across_y[k] = x * per_slope;
    }
}

static inline uint32_t to_phase(float turns)
{
    return (uint32_t)(int32_t)(turns * 0x1p24F) << 8;
}

static inline float blend_waves(square at, uint32_t ahead)
{
    return blend(at, wave(at.hashes.south_west + ahead), wave(at.hashes.south_east + ahead),
                 wave(at.hashes.north_west + ahead), wave(at.hashes.north_east + ahead));
}

/* Each corner of a square sends out a wave along the contour, with a phase of its own. */
static void sum_waves(relief_wilds_octave octave, const relief_wilds_batch *batch, int count,
                      waves *restrict out)
{
    float scale =
        WAVES_A_CELL / sqrtf((float)(octave.cosine * octave.cosine + octave.sine * octave.sine));
    float cosine = (float)octave.cosine * scale;
    float sine = (float)octave.sine * scale;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        square at = find_square(octave, batch->x[k], batch->y[k]);
        float per_east = out->across_x[k] * cosine + out->across_y[k] * sine;
        float per_north = out->across_y[k] * cosine - out->across_x[k] * sine;
        at.hashes.south_east -= to_phase(per_east);
        at.hashes.north_west -= to_phase(per_north);
        at.hashes.north_east -= to_phase(per_east) + to_phase(per_north);
        uint32_t phase = to_phase(at.east * per_east + at.north * per_north);
        out->sine[k] = blend_waves(at, phase);
        out->cosine[k] = blend_waves(at, phase + (1U << 30));
    }
}

static void cut_octave(relief_wilds_octave octave, float strength, relief_wilds_batch *batch,
                       int count)
{
    waves made;
    find_contours(batch, count, &made);
    sum_waves(octave, batch, count, &made);
    float amplitude = strength * octave.size / (4 * WAVES_A_CELL);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float depth = batch->depth[k];
        float mask = batch->mask[k];
        float re = made.cosine[k], im = made.sine[k];
        float tri = re / (fabsf(re) + fabsf(im) + 0.06F);
        float sg = im / (fabsf(im) + 0.04F);
        float val = relief_mixf(batch->level[k], tri, mask);
        batch->height[k] += val * depth * amplitude;
        batch->level[k] = val * 0.5F;
        float turn = sg * depth * mask * strength * 1.0F;
        batch->slope_x[k] -= turn * made.across_x[k];
        batch->slope_y[k] -= turn * made.across_y[k];
        batch->mask[k] =
            (1 - (1 - mask) * (1 - 0.6F * mask)) * relief_wilds_unit(fabsf(sg) * 1.3F + 0.2F);
    }
}

void RELIEF_KERNEL(relief_wilds_cut_gullies)(const relief_wilds_slopes *slopes,
                                             relief_wilds_batch *batch, int count)
{
    float strength = 1;
    for (int index = 0; index < slopes->gully_count; index++) {
        cut_octave(slopes->gullies[index], strength, batch, count);
        strength *= 0.8F;
    }
}
