/* Noise on the slopes. Gullies are waves whose crests lie along the fall line, each octave turned
 * by the sides of the last, so that they branch: the idea of the "erosion filter" of clayjohn,
 * Fewes and Rune Skovbo Johansen. */
#include "generate/wilds/ground.h"

#include <math.h>

#define BEND_REACH 0.17F /* In squares of its octave. */
#define BEND_GAIN 0.75F  /* Of each octave past the least, over the one before. */
#define WAVES_A_SQUARE 1.15F
#define GULLY_SIDE 0.68F   /* The slope of the widest gullies' sides. */
#define GULLY_GAIN 0.8F    /* Each octave's over that of the one before. */
#define BRANCHING 1.2F     /* How far a gully's sides turn the next, over their due. */
#define LEVEL_GROUND 0.15F /* The squared slope at which gullies have half their depth. */
/* The summed waves swing by up to a quarter. Where they cancel to WEAK_WAVE, gullies fade. */
#define WEAK_WAVE 0.13F
#define CREASE_WAVE 0.06F /* Over this much, a gully's one side turns into its other. */
#define ON_CREASE 0.35F   /* The depth of the next octave there. */

/* An octave of bends also lifts the ground, by a share of its size and up to a limit. */
#define SWELL_SLOPE 0.006F
#define HIGHEST_SWELL 0.0012F
#define CRAG_SLOPE 0.17F
#define HIGHEST_CRAG 0.06F
#define MEAN_FOLD 0.55F /* Crags are the difference of two noises, folded into crests. */
#define FOLD_ROUNDING 0.02F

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

void RELIEF_KERNEL(relief_wilds_bend)(const relief_wilds_ground *ground, relief_wilds_batch *batch,
                                      int count)
{
    for (int k = 0; k < RELIEF_WILDS_ROOM; k++)
        batch->bend_x[k] = batch->bend_y[k] = batch->swell[k] = batch->crags[k] = 0;
    float strength = 1;
    for (int index = 0; index < ground->bend_count; index++) {
        relief_wilds_octave octave = ground->bends[index];
        float size = octave.size * strength;
        float reach = BEND_REACH * size;
        float swell = relief_minf(SWELL_SLOPE * size, HIGHEST_SWELL);
        float crag = relief_minf(CRAG_SLOPE * size, HIGHEST_CRAG);
        strength *= index + 1 < RELIEF_WILDS_LEAST_BENDS ? 1 : BEND_GAIN;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            square at = find_square(octave, batch->x[k], batch->y[k]);
            float east = value_noise(at, 0);
            float north = value_noise(at, 10);
            batch->crags[k] +=
                crag * (MEAN_FOLD - sqrtf((east - north) * (east - north) + FOLD_ROUNDING));
            batch->swell[k] += swell * east;
            batch->bend_x[k] += reach * east;
            batch->bend_y[k] += reach * north;
        }
    }
#pragma omp simd
    for (int k = 0; k < count; k++) {
        batch->x[k] += (uint32_t)(int32_t)(batch->bend_x[k] * (1 << RELIEF_WILDS_PLACE_BITS));
        batch->y[k] += (uint32_t)(int32_t)(batch->bend_y[k] * (1 << RELIEF_WILDS_PLACE_BITS));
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
    float mask[RELIEF_WILDS_ROOM]; /* Low on the creases of wider gullies, which stay clean. */
} waves;

static void find_contours(const relief_wilds_batch *batch, int count, waves *restrict out)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float x = batch->slope_x[k];
        float y = batch->slope_y[k];
        float per_slope = 1 / sqrtf(x * x + y * y + LEVEL_GROUND);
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
        WAVES_A_SQUARE / sqrtf((float)(octave.cosine * octave.cosine + octave.sine * octave.sine));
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

/* `side` is the slope of the gullies' sides. */
static void cut_octave(float size, float side, waves *made, relief_wilds_batch *restrict batch,
                       int count)
{
    float quarter_wave = size / (4 * WAVES_A_SQUARE);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float across_x = made->across_x[k];
        float across_y = made->across_y[k];
        float mask = made->mask[k];
        float sloping = across_x * across_x + across_y * across_y;
        float steepness = side * batch->upland[k] * mask * sloping;
        /* Near a triangle wave and its slope: straight sides, with sharp beds and spurs. */
        float sine = made->sine[k];
        float profile = made->cosine[k] / (fabsf(made->cosine[k]) + fabsf(sine) + WEAK_WAVE);
        float flank = sine / (fabsf(sine) + CREASE_WAVE);
        float turn = BRANCHING * steepness * flank;
        batch->height[k] += steepness * quarter_wave * profile;
        batch->slope_x[k] -= turn * across_x;
        batch->slope_y[k] -= turn * across_y;
        float clear = relief_wilds_unit(ON_CREASE + 2.5F * (1 - fabsf(profile)) * fabsf(flank));
        made->mask[k] = mask * (2 - mask) * clear;
    }
}

void RELIEF_KERNEL(relief_wilds_cut_gullies)(const relief_wilds_ground *ground,
                                             relief_wilds_batch *batch, int count)
{
    waves made;
    for (int k = 0; k < RELIEF_WILDS_ROOM; k++)
        made.mask[k] = 1;
    float side = GULLY_SIDE;
    for (int index = 0; index < ground->gully_count; index++) {
        find_contours(batch, count, &made);
        sum_waves(ground->gullies[index], batch, count, &made);
        cut_octave(ground->gullies[index].size, side, &made, batch, count);
        side *= GULLY_GAIN;
    }
}
